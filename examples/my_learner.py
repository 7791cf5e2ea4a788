"""My own learner: any object with `predict` and `update`."""


class MyWinnow:
    def __init__(self, n, promotion=2):
        self.weights, self.theta, self.promotion = [1] * n, n / 2, promotion

    def predict(self, x):
        return sum(w for w, on in zip(self.weights, x, strict=True) if on) > self.theta

    def update(self, x, y):
        if self.predict(x) != y:
            factor = self.promotion if y else 0
            self.weights = [w * factor if on else w for w, on in zip(self.weights, x, strict=True)]

    @property
    def heaviest(self):
        return max(self.weights)
