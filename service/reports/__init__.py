"""Players' reports of a win or a name."""
