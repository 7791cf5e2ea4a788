"""The study of one table, which the command `tree` reports."""
