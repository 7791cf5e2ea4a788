"""The formula language: parsing, evaluating and printing."""
