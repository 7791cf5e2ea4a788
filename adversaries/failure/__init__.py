"""The chance that a learner fails on a random sample: calculated, or else estimated."""
