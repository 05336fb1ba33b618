"""Bringing players and their streaks over from another backend."""
