"""Clubs: groups of players with boards of their own. To a stranger, a club does not exist."""
