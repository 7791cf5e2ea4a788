"""Searches for games in which the adversary makes all its choices at once."""
