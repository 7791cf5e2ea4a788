"""Learners as the experts of Weighted Majority."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from learners.adapters.adapter import as_classifier
from learners.arguments import Ratio
from learners.online.weighted_majority import WeightedMajority
from learners.online.weights import Weights
from learners.wrappers.base import OnlineWrapper


class Committee(NamedTuple):
    weights: Weights
    states: tuple[Any, ...]


class WeightedMajorityOver(OnlineWrapper[Committee]):
    """Weighted Majority whose experts are online learners of labels, each shown every round."""

    def __init__(self, learners: Sequence[Any], beta: Ratio, update: str = "always") -> None:
        if not isinstance(learners, list | tuple) or not learners:
            raise ValueError(f"learners={learners!r} must be a list of online learners")
        members = list(map(as_classifier, learners))
        self.vote = WeightedMajority(len(learners), beta, update)
        super().__init__(members, learners=tuple(learners), beta=self.vote.beta, update=update)
        domains = [member.domain for member in self.members if member.domain]
        shared = [a for a in domains if all(b.includes(a) for b in domains)]
        if domains and not shared:
            raise ValueError(f"the learners take {' and '.join(dict.fromkeys(map(str, domains)))}")
        self.domain = shared[0] if shared else None

    def around(self, *members: Any) -> WeightedMajorityOver:
        return WeightedMajorityOver(members, self.vote.beta, self.arguments["update"])

    def fingerprint(self, committee: Committee) -> object:
        pairs = zip(self.members, committee.states, strict=True)
        return committee.weights, *[member.fingerprint(state) for member, state in pairs]

    def start(self) -> Committee:
        return Committee(self.vote.start(), tuple(member.start() for member in self.members))

    def _advice(self, committee: Committee, x: Any) -> tuple[int, ...]:
        pairs = zip(self.members, committee.states, strict=True)
        return tuple([member.predict(state, x) for member, state in pairs])

    def predict(self, committee: Committee, x: Any) -> int:
        return self.vote.predict(committee.weights, self._advice(committee, x))

    def knowledge(self, committee: Committee) -> dict[str, Any]:
        return self.vote.knowledge(committee.weights)

    def update(self, committee: Committee, x: Any, y: int) -> Committee:
        weights = self.vote.update(committee.weights, self._advice(committee, x), y)
        pairs = zip(self.members, committee.states, strict=True)
        return Committee(weights, tuple([member.update(state, x, y) for member, state in pairs]))
