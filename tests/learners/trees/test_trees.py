"""The trees that are grown level by level, against the recursive definitions."""

import math
import sys
from collections import Counter
from functools import cache
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2, chi2_contingency, entropy
from sklearn.metrics import mutual_info_score

import learners
from learners import ID3, CandidateElimination, CurrentBest, Data, SmallestTree, Table
from learners.data.dataset import Dataset
from tests.learners.online.test_online import trained
from verify.strategies import concept_classes

number = st.sampled_from([0.5, 1, 2, 7, None])
row = st.tuples(
    st.tuples(st.sampled_from("abc?"), number, st.sampled_from("ab"), number), st.integers(0, 2)
)
tables = st.lists(row, min_size=1, max_size=14)


def bits(sizes):
    return entropy(list(sizes), base=2)


def tests_on(rows, i):
    """Each way to part the rows by attribute i, which is numeric if i is odd."""
    values = sorted({x[i] for x, _ in rows}, key=lambda v: math.inf if v is None else v)
    sides = [lambda v: v] * (len(values) > 1)
    if i % 2:
        sides = [lambda v, t=t: v if v is None else v > t for t, _ in pairwise(values)]
    for side in sides:
        yield [
            [r for r in rows if side(r[0][i]) is s or (s and side(r[0][i]) == s)]
            for s in {side(v) for v in values}
        ]


tests_on.__test__ = False


def gain_of(rows, parts):
    def impurity(part):
        return len(part) / len(rows) * bits(Counter(y for _, y in part).values())

    return impurity(rows) - sum(map(impurity, parts))


def first_best(options, score):
    return next((x for x in options if score(x) > max(map(score, options)) - 1e-9), None)


def plain_leaves(rows, criterion, prune):
    """The rows at each leaf."""

    def score(parts):
        return gain_of(rows, parts) / (bits(map(len, parts)) if criterion == "ratio" else 1)

    cuts = [first_best(list(tests_on(rows, i)), lambda p: gain_of(rows, p)) for i in range(4)]
    parts = first_best([cut for cut in cuts if cut], score)
    if len(classes := {y for _, y in rows}) == 1 or not parts:
        return [rows]
    leaves = [leaf for part in parts for leaf in plain_leaves(part, criterion, prune)]
    if prune == "chi2" and len(leaves) == len(parts):
        test = chi2_contingency(
            [[sum(y == c for _, y in p) for c in classes] for p in parts], False
        )
        return [rows] if test.statistic < chi2.ppf(0.8, test.dof) else leaves
    return leaves


@given(tables, st.sampled_from(["gain", "ratio"]), st.sampled_from(["none", "chi2"]))
def test_id3_follows_its_definition(rows, criterion, prune):
    tree = ID3(criterion, prune, level=0.2).fit(*zip(*rows, strict=True))
    leaves = plain_leaves(rows, criterion, prune)
    assert tree.leaves_ == len(leaves)
    for leaf in leaves:
        shares = [sum(y == c for _, y in leaf) / len(leaf) for c in tree.classes_]
        assert np.allclose(tree.predict_proba([x for x, _ in leaf]), shares)


@given(st.lists(row, min_size=1, max_size=7))
def test_the_smallest_tree(rows):
    @cache
    def least(rows):
        """Errors, then leaves."""
        options = [(len(rows) - max(Counter(y for _, y in rows).values()), 1)]
        for parts in (parts for i in range(4) for parts in tests_on(rows, i)):
            options.append(tuple(np.sum([least(tuple(part)) for part in parts], axis=0)))
        return min(options)

    X, y = zip(*rows, strict=True)
    tree = SmallestTree().fit(X, y)
    assert (np.sum(tree.predict(X) != y), tree.leaves_) == least(tuple(rows))


@pytest.mark.parametrize("learner", [ID3(), ID3("ratio", "chi2"), SmallestTree()], ids=repr)
@given(st.lists(row, min_size=1, max_size=6), st.data())
def test_many_weighted_samples_at_once(learner, rows, data):
    counts = st.lists(st.integers(0, 3), min_size=len(rows), max_size=len(rows)).filter(any)
    samples = np.array(data.draw(st.lists(counts, min_size=1, max_size=3)))
    examples = Dataset.of(*zip(*rows, strict=True))
    for sample, said in zip(samples, learner.labels_after(examples, samples), strict=True):
        alone = learner.grow(examples.taking(np.repeat(range(len(rows)), sample)))
        assert said.tolist() == alone.labels(examples.numbers()).tolist()


def test_a_deep_tree():
    n = sys.getrecursionlimit() + 100
    X, y = np.arange(n)[:, None], np.arange(n) % 2
    tree = ID3().fit(X, y)
    assert tree.leaves_ == n and (tree.predict(X) == y).all() and f"[depth {n - 1}]" in str(tree)


def test_a_threshold_between_adjacent_floats_and_infinities():
    X = [[-math.inf], [1.0], [math.nextafter(1, 2)], [math.nextafter(1, 2) + 2e-16], [math.inf]]
    assert ID3().fit(X, list("ababa")).predict(X).tolist() == list("ababa")


def test_data_frames():
    frame = pd.DataFrame(
        {
            "code": pd.Categorical([1, 2, 3, 2]),
            "size": pd.array([1, None, 3, 4], dtype="Int64"),
            "word": ["None", None, "x", "x"],
        }
    )
    tree = ID3().fit(frame, pd.Series([True, False, True, False]))
    assert str(tree).splitlines() == [
        "code = 1: True (1)",
        "code = 2: False (2)",
        "code = 3: True (1)",
    ]
    assert tree.predict(frame[["word", "size", "code"]]).tolist() == [True, False, True, False]
    assert str(ID3().fit(frame[["word"]], [0, 1, 2, 2])).count("word = ") == 3


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: ID3().predict([[1]]), "not been fitted"),
        (lambda: ID3().fit([[1], [2]], [0]), "one class for each row"),
        (lambda: ID3().fit([[1], [2, 3]], [0, 1]), "same length"),
        (lambda: ID3().fit([[1], [2]], [0, None]), "example 2 has no class"),
        (lambda: ID3(categorical=["z"]).fit([[1]], [0]), "'z', which is not a column"),
        (lambda: ID3().fit([[1], [2]], [0, 1]).predict([["a"]]), "is numeric"),
        (lambda: ID3().fit([[1], [2]], [0, 1]).predict([[1, 2]]), "2 columns"),
        (lambda: ID3().fit([["3"], ["9"]], [0, 1]).predict([[3]]), "another type"),
        (lambda: Data(["01:1", "1:0"]), "different numbers"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@given(
    st.lists(st.tuples(st.tuples(st.integers(0, 11)), st.integers(0, 2)), min_size=1, max_size=30)
)
def test_exact_gain_is_mutual_information(rows):
    D, values, labels = Data(rows), [x for (x,), _ in rows], [y for _, y in rows]
    expected = mutual_info_score(values, labels) / math.log(2)
    assert float(learners.gain(D, 1)) == pytest.approx(expected, abs=1e-12)
    assert eval(repr(D)) == D
    if len(set(values)) > 1:
        ratio = expected / bits(Counter(values).values())
        assert float(learners.gain_ratio(D, 1)) == pytest.approx(ratio, abs=1e-12)


def test_exact_figures():
    one_in_five = Data(["0:0", "1:1", "2:1", "3:1", "4:1"])
    assert [learners.expected_error(ID3(), one_in_five, m) * 125 for m in (1, 2)] == [40, 44]
    assert learners.split_chance(ID3(prune="chi2"), Data(["0:0", "0:0", "1:0", "1:0"])) == 1 / 8
    assert [learners.shortest_formula(learners.TruthTable("parity", n)) for n in (1, 2, 3)] == [
        1,
        4,
        10,
    ]
    assert learners.questions(Data([":0", ":0", ":1", ":2"])) == 1.5


@given(concept_classes(4), st.lists(st.tuples(st.integers(0, 3), st.integers(0, 1)), max_size=5))
def test_the_boundaries_are_the_extreme_consistent_concepts(C, examples):
    state, _ = trained(CandidateElimination(C), examples)
    ones = {i: {x for x in C.domain if c(x)} for i, c in enumerate(C)}
    fits = [i for i, c in enumerate(C) if all(c(x) == y for x, y in examples)]
    assert state.specific == sum(1 << i for i in fits if not any(ones[j] < ones[i] for j in fits))
    assert state.general == sum(1 << i for i in fits if not any(ones[j] > ones[i] for j in fits))


def test_current_best_generalises_specialises_and_backtracks():
    learner = CurrentBest(Table(["100", "111", "110", "001"]))
    for examples, row, backtracks in [
        ([(1, 1)], "110", 0),
        ([(2, 1), (1, 0)], "001", 0),
        ([(0, 0)], "001", 1),
    ]:
        state, _ = trained(learner, examples)
        assert "".join(str(learner.predict(state, x)) for x in range(3)) == row
        assert state.backtracks == backtracks
