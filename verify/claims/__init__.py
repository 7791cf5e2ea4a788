"""Step 1: from a claim to its points, and from a point to a learner, a game and a relation."""
