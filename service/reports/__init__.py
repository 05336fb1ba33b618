"""Players' reports of a win or of a name. They go to staff, and change nothing by themselves."""
