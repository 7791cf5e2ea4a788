"""Learners from samples and from statistical queries."""
