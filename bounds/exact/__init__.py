"""Exact arithmetic on real numbers, so that rounding never decides a comparison."""
