"""Calling users' code safely: catching its faults, copying it and detecting randomness."""
