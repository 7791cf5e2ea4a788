"""My own class: concepts as functions, and a domain."""


class Multiples:
    def __init__(self, n):
        self.domain = range(1, n + 1)
        self.concepts = [lambda x, d=d: x % d == 0 for d in self.domain]
