"""Step 4: what a check found, as plain data."""
