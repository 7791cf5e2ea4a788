"""Searches that cover every run."""
