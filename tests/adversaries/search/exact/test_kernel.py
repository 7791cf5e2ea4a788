"""The compiled search on arbitrary tables, held to a brute force that shares no code with it."""

import math
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random

import pytest

from adversaries import Experts, Online
from adversaries.core.budget import Budget
from adversaries.core.capabilities import Ballot
from adversaries.search.exact import outcomes, packing, storage
from adversaries.search.exact.histograms import by_histograms
from adversaries.search.exact.kernel import MAY_HELP, NEVER_HELPS, NEVER_HURTS
from adversaries.search.exact.outcomes import UNLISTED, Option, RoundOutcome
from learners import Disjunctions, WeightedMajority, Winnow

BITS = (0, 1)


def random_ballot(rng):
    """Tables in which a reduction applies, or would but for one entry. Cells never decrease."""
    n, top = rng.randint(1, 4), rng.randint(1, 4)
    cells, moving = range(top + 1), rng.choice([0.3, 0.6, 0.9])
    votes = {(c, bit): rng.randint(-2, 3) for c, bit in product(cells, BITS)}
    marks = {at: int(rng.random() < 0.4) for at in product(cells, BITS, BITS)}
    after = {
        (c, *played): rng.choice([top, rng.randint(c, top)]) if rng.random() < moving else c
        for c, *played in product(cells, BITS, BITS, BITS)
    }
    legal = {at: rng.random() < 0.7 for at in product(BITS, range(n + 1))}
    threshold = Fraction(rng.randint(-2, 3 * n), 2)
    if rng.random() < 0.6:  # correct rounds change nothing
        after.update({at: at[0] for at in after if not at[3]})
    if rng.random() < 0.6:  # the others can pose as the last cell, by keeping their bit off
        for c, y in product(cells, BITS):
            votes[c, 0] = votes[top, 1] = 0
            after[c, 0, y, 0] = after[c, 0, y, 1] = c
            marks[c, 0, y], marks[c, 1, y] = 0, c < top and int(rng.random() < 0.3)
    elif rng.random() < 0.6:  # the labels mirror each other
        threshold = Fraction(rng.randint(-1, 1))
        votes.update({(c, 0): -votes[c, 1] for c in cells})
        marks.update({(c, bit, 0): marks[c, 1 - bit, 1] for c, bit, _ in marks})
        after.update({(c, bit, 0, e): after[c, 1 - bit, 1, e] for c, bit, _, e in after})
        legal.update({(0, total): legal[1, total] for _, total in legal})
    for _ in range(rng.choice([0, 0, 1, 2])):
        c, bit, y = rng.choice(cells), rng.choice(BITS), rng.choice(BITS)
        match rng.randrange(4):
            case 0:
                votes[c, bit] += rng.choice([-2, -1, 1, 2])
            case 1:
                marks[c, bit, y] ^= 1
            case 2:
                after[c, bit, y, 1] = rng.randint(c, top)
            case 3:
                legal[y, rng.randint(0, n)] ^= True
    if rng.random() < 0.2:  # a way back, and so perhaps a loop
        after[top, rng.choice(BITS), rng.choice(BITS), 1] = rng.choice(cells)
    rounds = rng.choice([None, rng.randint(0, 8)])
    starts = rng.choices(cells[:-1], k=n)
    return ballot_of(rng, rounds, starts, threshold, votes, marks, after, legal)


def wasting_ballot(rng):
    """Mistakes use up the coordinates that are on, so it matters which ones the adversary spends.

    The last cell is frozen. The others can pose as it, apart from a few flaws.
    """
    n, top = rng.randint(3, 5), rng.randint(2, 4)
    cells = range(top + 1)
    votes = {(c, bit): rng.randint(1, 4) * bit * (c < top) for c, bit in product(cells, BITS)}
    marks = dict.fromkeys(product(cells, BITS, BITS), 0)
    after = {at: at[0] for at in product(cells, BITS, BITS, BITS)}
    for c, y in product(range(top), BITS):
        after[c, 1, y, 1] = rng.choice([c + 1, top])
    legal = {(y, total): y == 0 or total > 0 for y, total in product(BITS, range(n + 1))}
    marks.update({(c, 1, 1): 1 for c in range(top)})
    for c in range(top):
        if rng.random() < 0.2:
            after[c, 0, rng.choice(BITS), 1] = c + 1
        if rng.random() < 0.2:
            marks[c, 0, 0] = marks[c, 1, 0] = 1
            legal[0, rng.randint(1, n)] = False
    if rng.random() < 0.3:  # one cell poses for a round, and then turns into an obstacle
        after[top - 2, 0, 0, 1] = top - 1
        after.update({at: top - 1 for at in after if at[0] == top - 1})
        votes[top - 1, 0] = votes[top - 1, 1] = rng.choice([-4, 4])
    threshold, starts = Fraction(rng.randint(1, 2 * n)), rng.choices(range(top), k=n)
    return ballot_of(rng, 12, starts, threshold, votes, marks, after, legal)


def ballot_of(rng, rounds, cells, threshold, votes, marks, after, legal):
    gains = rng.choice([(1, 1), (1, 1), (0, 1), (1, 0)])
    return Ballot(
        opening=(),
        rounds=rounds,
        cells=cells,
        threshold=threshold,
        tie=rng.choice(BITS),
        vote=lambda c, bit: Fraction(votes[c, bit]),
        after=lambda *at: after[at],
        can_skip=lambda c, bit, y: after[c, bit, y, 0] == c,
        counts_towards_label=lambda *at: int(marks[at]),
        is_legal=lambda *at: legal[at],
        gain=lambda y, erred: gains[y] * erred,
    )


def play(ballot, cells, x, y):
    """The gain and the next cells; None if the round is illegal."""
    pairs = list(zip(cells, x, strict=True))
    if not ballot.is_legal(y, sum(ballot.counts_towards_label(*pair, y) for pair in pairs)):
        return None
    total = sum(int(ballot.vote(*pair)) for pair in pairs)
    erred = y != (ballot.tie if total == ballot.threshold else total > ballot.threshold)
    return ballot.gain(y, erred), [ballot.after(*pair, y, erred) for pair in pairs]


def brute_force(ballot):
    @cache
    def steps(cells):
        played = (play(ballot, cells, x, y) for *x, y in product(BITS, repeat=len(cells) + 1))
        return {(gain, tuple(sorted(after))) for gain, after in filter(None, played)}

    reached, rounds = {tuple(ballot.cells): 0}, 0
    while rounds != ballot.rounds:
        before, rounds = dict(reached), rounds + 1
        for cells, total in before.items():
            for gain, after in steps(cells):
                reached[after] = max(reached.get(after, 0), total + gain)
        if reached == before:
            break
        if ballot.rounds is None and max(reached.values()) > len(reached):
            return math.inf
    return max(reached.values())


def is_solved(seed, drawn=random_ballot):
    """Whether the search finishes this random game. If so, its value and its run must be right."""
    ballot = drawn(Random(seed))
    if (found := by_histograms([ballot], Budget(math.inf))) is None:
        assert ballot.rounds is None or outcomes.MAX_KINDS < 5, seed
        return False
    cells, total = ballot.cells, 0
    for x, y in found.run.moves:
        gain, cells = play(ballot, cells, x, y)
        total += gain
    assert ballot.rounds is None or len(found.run.moves) <= ballot.rounds, seed
    assert found.exact and found.score == total == brute_force(ballot), seed
    return True


def test_random_tables():
    assert sum(map(is_solved, range(4000))) > 2000


def test_random_tables_with_a_frozen_kind():
    assert all(is_solved(seed, wasting_ballot) for seed in range(1000))


def test_keys_of_many_words_in_arrays_that_must_grow(monkeypatch):
    ballots = list(Online(Disjunctions(8, 3)).seat(Winnow(8, 2, 4)).ballots("mistakes"))
    in_one_word = by_histograms(ballots, Budget(math.inf))
    monkeypatch.setattr(packing, "WORD_BITS", 7)
    monkeypatch.setattr(storage, "FIRST_ROWS", 2)
    assert sum(map(is_solved, range(500))) > 250
    assert by_histograms(ballots, Budget(math.inf)) == in_one_word


def test_tables_with_kinds_left_out(monkeypatch):
    monkeypatch.setattr(outcomes, "MAX_KINDS", 3)
    assert sum(map(is_solved, range(1000))) > 250


@pytest.mark.parametrize(
    "kind, pose, expected",
    [
        (2, Option(0, 0, 2, 0), NEVER_HELPS),
        (2, Option(-1, 0, 2, 0), NEVER_HURTS),
        (2, Option(0, 1, 2, 0), MAY_HELP),
        (2, Option(0, 0, 0, 0), MAY_HELP),
        (UNLISTED, Option(0, 0, UNLISTED, 0), MAY_HELP),
    ],
    ids=["a true pose", "less support", "another mark", "it changes", "it is not listed"],
)
def test_a_kind_must_match_a_frozen_one_in_everything(kind, pose, expected):
    choosing, frozen = [Option(1, 0, kind, 1), Option(0, 0, 1, 0)], [Option(0, 0, 1, 0)] * 2
    outcome = RoundOutcome(0, 1, 1, [True, True], [choosing, frozen, [pose, pose]])
    assert outcomes.switching([outcome], outcome, 0) == expected


@pytest.mark.parametrize("quantity, labels", [("mistakes", [0]), ("false_negatives", [0, 1])])
def test_a_label_is_left_out_if_the_other_does_all_it_does(quantity, labels):
    (ballot,) = Experts(4, 1).seat(WeightedMajority(4, 0.5, "mistakes")).ballots(quantity)
    assert [outcome.label for outcome in outcomes.tabulated(ballot)[1]] == labels


def test_a_weight_is_set_to_zero_only_when_the_mistake_needs_it():
    (ballot,) = Online(Disjunctions(4, 0)).seat(Winnow(4, 2, 2)).ballots("mistakes")
    (one, *_), tables = outcomes.tabulated(ballot)
    false_positive = tables[0]
    zero = false_positive.options[one][0].after
    assert outcomes.switching(tables, false_positive, one) == NEVER_HURTS
    assert outcomes.switching(tables, false_positive, zero) == NEVER_HELPS
