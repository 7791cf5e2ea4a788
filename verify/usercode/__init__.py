"""Loading the code that a claim refers to, and recording which files it reads."""
