"""Concept classes, their domains and their dimensions."""
