"""Other people's code, made to follow the protocols."""
