"""Step 2: running the points in worker processes or on a cluster, and saving progress."""
