"""Games in which the adversary picks a target and a distribution."""
