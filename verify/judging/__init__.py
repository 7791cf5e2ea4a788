"""Step 3: searching one point for its worst run, and giving the verdict."""
