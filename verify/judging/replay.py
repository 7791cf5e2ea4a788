"""Playing a saved report's witnesses again, with no search."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from adversaries.core.moves import IllegalMove
from adversaries.core.referee import referee
from adversaries.games.queries.teacher import Deviation
from bounds.formulas.printing import to_plain
from learners.safety.faults import LearnerFault
from verify.claims.claim import Claim, folder_of
from verify.claims.points import Point
from verify.claims.problem import Setup
from verify.claims.toml_file import from_table
from verify.errors import BadInput
from verify.judging.relation_status import BROKEN, sides, standing
from verify.results.json_file import as_a_report, flaw, read_report
from verify.results.result import Result, Verdict, to_data
from verify.running.job import error, labelled
from verify.usercode.hashes import fingerprint

OTHER_QUERIES = "the learner now asks other queries"


@dataclass(frozen=True)
class Replay:
    """A task whose result is `verified` if the run reproduces, and `error` if it does not."""

    point: Point
    relation: str
    witness: Mapping[str, Any]
    reported: Mapping[str, Any]
    refutes: bool
    foreign: bool
    timeout: float | None

    def run(self) -> Result:
        try:
            problem = self._problem()
        except Deviation:
            problem = OTHER_QUERIES
        except (IllegalMove, LearnerFault, ValueError) as fault:
            problem = str(fault)
        except (KeyError, TypeError, IndexError) as fault:
            problem = f"the witness is malformed: {flaw(fault)}"
        return labelled(error(problem) if problem else Result(verdict=Verdict.VERIFIED), self.point)

    def _problem(self) -> str:
        setup = Setup(self.point)
        link = next((link for link in setup.links if link.text == self.relation), None)
        if link is None:
            return f"the claim has no link `{self.relation}` at this point"
        measured = {}
        if link.names:
            assert setup.game and setup.learner
            match = setup.game.seat(setup.learner)
            quantity = {name: setup.scope.suprema.get(name, name) for name in sorted(link.names)}
            transcript = referee(match, match.restore(self.witness), sorted(set(quantity.values())))
            if difference := _difference(self.witness, to_data(transcript.witness)):
                return difference
            if link.names <= set(setup.scope.suprema) and len(link.names) > 1:
                return ""  # one run cannot attain several suprema
            measured = {name: transcript.measured[q] for name, q in quantity.items()}
        for side, now in zip(("worst", "bound"), map(to_plain, sides(link, measured)), strict=True):
            if not math.isclose(now, float(self.reported[side]), rel_tol=1e-9):
                return f"it gives {side} = {now}, but the report says {self.reported[side]}"
        breaks = not setup.asymptotic and standing(link, measured) == BROKEN
        if self.refutes and not breaks:
            return "it does not break the claim"
        if breaks and self.reported.get("verdict") == Verdict.VERIFIED:
            return "it breaks the claim, which the report calls verified"
        return ""


def _difference(saved: Mapping[str, Any], played: Mapping[str, Any]) -> str:
    pairs = zip(saved.get("rounds", ()), played.get("rounds", ()), strict=True)
    for number, (then, now) in enumerate(pairs, start=1):
        if not math.isclose(then["prediction"], now["prediction"], rel_tol=1e-9, abs_tol=1e-12):
            return f"in round {number} the learner now predicts {now['prediction']}"
    if saved.get("dialogue") != played.get("dialogue"):
        return OTHER_QUERIES
    return ""


def replays(path: Path, timeout: float | None) -> tuple[list[Replay], list[Path]]:
    """A task for each run of a saved report, and the files that have changed since it was made."""
    tasks, changed = [], []
    for section in read_report(path)[0]:
        # If the claim's folder is gone, its code is looked for beside the report.
        file = Path(section.file) if section.file else None
        file = path.parent / file.name if file and not file.parent.is_dir() else file
        with as_a_report(path):
            claim = from_table(section.name, section.declaration, file)
            tasks += [task for result in section.results for task in _of(claim, result, timeout)]
            then = {folder_of(claim) / name: digest for name, digest in section.hashes.items()}
        changed += [f for f in then if f.is_file() and fingerprint(f) != then[f]]
    return tasks, list(dict.fromkeys(changed))


def _of(claim: Claim, result: Result, timeout: float | None) -> Iterator[Replay]:
    if result.verdict in (Verdict.SKIPPED, Verdict.ERROR):
        return
    others = (link for link in result.links if link.witness and link.witness != result.witness)
    runs: list[tuple[str, Any, Any, bool]] = [
        (r.relation, r.witness or {}, vars(r), r.verdict is Verdict.REFUTED)
        for r in (result, *others)
    ]
    if smallest := result.smallest:
        runs.append((smallest.get("relation", result.relation), smallest, smallest, True))
    for relation, run, reported, refutes in runs:
        point = _point(claim, run.get("params", result.params))
        foreign = Setup(point, dry=True).is_foreign
        yield Replay(point, relation, run, reported, refutes, foreign, timeout)


def _point(claim: Claim, params: Mapping[str, Any]) -> Point:
    declared = (claim.learner, claim.against, *params.values(), *claim.let.values())
    if any(isinstance(text, str) and text.startswith("<") for text in declared):
        raise BadInput(
            f"[{claim.name}] was checked with a Python object, which a report cannot hold; "
            "refer to it as 'file.py:Name(...)' to make it replayable"
        )
    bare = Point(claim, {}, {})
    return replace(bare, settings={name: bare.read(value) for name, value in params.items()})
