"""Attempts: unfinished games of dailies, kept so that they can go on from another device."""
