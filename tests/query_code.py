"""Query learners as users write them, and built-in ones with one planted bug each."""

import random
from contextlib import suppress
from itertools import count, product

import numpy as np

from learners import (
    Automaton,
    CDNFLearner,
    HornLearner,
    LStar,
    MonotoneDNFLearner,
    ReadOnceLearner,
    ReadTwiceLearner,
    RivestSchapire,
)
from learners.concepts.domains import flipped
from learners.concepts.expressions import And, Literal, Or


class Memorises:
    def learn(self, member, equivalent):
        ones = set()
        while (x := equivalent(lambda x: x in ones)) is not None:
            ones.add(x)


class AsksEverything:
    def __init__(self, n):
        self.n = n

    def learn(self, member, equivalent):
        xs = list(product((0, 1), repeat=self.n))
        return {x: member(np.array(x)) + 0 * member(list(x)) for x in xs}.get


class NeverLearns:
    def learn(self, member, equivalent):
        while True:
            with suppress(Exception):
                equivalent(lambda x: 0)


class AsksLongerWords:
    def learn(self, member, equivalent):
        for length in count():
            member((0,) * length)


class Misbehaves:
    def __init__(self, how):
        self.how = how

    def learn(self, member, equivalent):
        member(0)
        match self.how:
            case "stranger":
                member(99)
            case "unhashable":
                member({})
            case "no function":
                equivalent("0110")
            case "no label":
                equivalent(lambda x: 7)
            case "raises":
                equivalent(lambda x: 1 / x)
            case "crashes":
                raise KeyError("lost")
            case "swallows":
                with suppress(BaseException):
                    member(99)
                return Memorises().learn(member, equivalent)
        return lambda x: 0


class Shuffles(Memorises):
    def learn(self, member, equivalent):
        for x in random.SystemRandom().sample(range(12), 6):
            member(x)
        return super().learn(member, equivalent)


class Trivial:
    def learn(self, member, equivalent):
        return Automaton([[0]], [])


class SubmitsTwice(LStar):
    """It submits a hypothesis that it knows to be wrong once more."""

    def learn(self, member, equivalent):
        return super().learn(member, lambda h: equivalent(h) and equivalent(h))


class ScansTheCounterexample(RivestSchapire):
    def suffix(self, word, hypothesis, table):
        for i in range(len(word)):
            table.member(table.prefixes[hypothesis.after(word[:i])] + word[i:])
        return super().suffix(word, hypothesis, table)


class KeepsTheLastBit(MonotoneDNFLearner):
    def learn(self, member, equivalent):
        terms = []
        while (x := equivalent(Or(terms))) is not None:
            for i in range(self.n - 1):
                x = flipped(x, i) if x[i] and member(flipped(x, i)) else x
            terms.append(And(Literal(i) for i in range(self.n) if x[i]))
        return Or(terms)


class NeverShrinksABody(HornLearner):
    def learn(self, member, equivalent):
        return super().learn(lambda x: 1, equivalent)


class WalksOnlyHalfWay(CDNFLearner):
    def walk(self, x, anchor, member):
        return super().walk(x, (*anchor[: self.n // 2], *x[self.n // 2 :]), member)


class AsksTwiceAtTheEnd(ReadOnceLearner):
    def learn(self, member, equivalent):
        equivalent(found := super().learn(member, equivalent))
        return found


class TakesEveryLiteralToMatter(ReadTwiceLearner):
    def learn(self, member, equivalent):
        return super().learn(lambda x: member(x) * (sum(x) != 2), equivalent)
