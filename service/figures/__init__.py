"""How many played, won, joined and came back, day by day."""
