"""Searches that look for a bad run in a game too large to cover."""
