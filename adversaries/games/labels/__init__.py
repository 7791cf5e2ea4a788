"""Games in which the learner predicts a label, 0 or 1."""
