"""Games in which the learner predicts a number and pays a loss."""
