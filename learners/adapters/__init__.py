"""Adapters that make users' and third-party learners follow the protocols."""
