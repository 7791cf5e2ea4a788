"""Learners that are built from other learners."""
