"""What a check found, as plain data."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from bounds.formulas.printing import to_plain
from learners.safety.ownership import is_users_file
from verify.formatting import points
from verify.results.growth import Growth, Observation, growth, without_a_bound
from verify.usercode.paths import relative, without_absolute_paths

FORMAT = 1


class Verdict(StrEnum):
    """What a check says of one point."""

    VERIFIED = "verified"
    UNREFUTED = "unrefuted"
    REFUTED = "refuted"
    SKIPPED = "skipped"
    ERROR = "error"


@dataclass(frozen=True, kw_only=True)
class Result:
    """One point of one claim. The fields are those of the JSON report."""

    claim: str = ""
    params: Mapping[str, Any] = field(default_factory=dict)
    searched: Sequence[str] = ()
    verdict: Verdict
    relation: str = ""
    worst: float | None = None
    exact: bool = False
    bound: float | None = None
    bound_exact: str | None = None
    gap: float | None = None
    tightness: float | None = None
    ceiling: float | None = None
    asymptotic: bool = False
    method: str = ""
    states: int = 0
    stopped: str = ""
    seconds: float = 0
    witness: Mapping[str, Any] | None = None
    smallest: Mapping[str, Any] | None = None
    tightest: Mapping[str, Any] | None = None
    links: Sequence[Result] = ()
    fitted: Mapping[str, Any] | None = None
    evidence: Sequence[Mapping[str, Any]] = ()
    proof: Mapping[str, Any] | None = None
    message: str = ""
    traceback: str = ""
    notes: Sequence[str] = ()
    test: str | None = None

    @property
    def fails(self) -> bool:
        """True if it is refuted or an error. `Section.fails_alone` also allows for `expect`."""
        return self.verdict in (Verdict.REFUTED, Verdict.ERROR)

    @property
    def gravity(self) -> int:
        """A sort key by verdict, rising from skipped through not refuted and error to refuted."""
        return {Verdict.SKIPPED: 0, Verdict.ERROR: 2, Verdict.REFUTED: 3}.get(self.verdict, 1)

    @property
    def is_in_doubt(self) -> bool:
        """True if a run breaks a theorem's bound, but a premise of it cannot be checked."""
        return self.verdict is Verdict.SKIPPED and self.worst is not None

    @property
    def is_a_measurement(self) -> bool:
        """True if the point has a worst case and, as its claim only measures, no bound."""
        return self.worst is not None and self.bound is None

    @property
    def short_message(self) -> str:
        """The message on one line, without the quoted lines that carets point into."""
        return " ".join(re.sub(r"\n.*\n *\^+ *(?=\n|$)", "", self.message).split())

    @property
    def fitted_value(self) -> float | None:
        return float(self.fitted["value"]) if self.fitted else None

    @property
    def fixed_params(self) -> dict[str, Any]:
        """The parameters, apart from those that were searched over."""
        return {name: x for name, x in self.params.items() if name not in self.searched}

    @property
    def place(self) -> Mapping[str, Any]:
        """The parameters that identify the point in a report: all but a fitted constant."""
        return self.fixed_params if self.fitted else self.params

    @property
    def telling_run(self) -> Mapping[str, Any] | None:
        """The run to show: the tightest at this point if the claim holds, and else the witness."""
        is_here = self.tightest and self.tightest.get("params", self.params) == self.params
        return self.tightest if is_here and self.verdict is not Verdict.REFUTED else self.witness

    @property
    def played_links(self) -> list[Result]:
        """The links that have a run or are refuted; if there are none, the result itself."""
        links = (link for link in self.links if link.witness or link.verdict is Verdict.REFUTED)
        return [replace(link, params=self.params) for link in links] or [self]

    def unverified(self) -> Result:
        """The result and its links with `verified` made `unrefuted`, as some points are untried."""
        verdict = Verdict.UNREFUTED if self.verdict is Verdict.VERIFIED else self.verdict
        return replace(self, verdict=verdict, links=tuple(x.unverified() for x in self.links))

    @property
    def severity(self) -> tuple[bool, float]:
        """A sort key by `tightness`. It rises as the worst case nears the bound, and then past it.

        For a claim with O(...), it rises with the constant that is needed.
        """
        if self.tightness is None:
            return False, -math.inf
        if self.asymptotic:
            return False, self.tightness
        is_refuted, distance = self.verdict is Verdict.REFUTED, abs(self.tightness - 1)
        return is_refuted, distance if is_refuted else -distance


def error(message: str, traceback: str = "", witness: dict[str, Any] | None = None) -> Result:
    return Result(verdict=Verdict.ERROR, message=message, traceback=traceback, witness=witness)


def skipped(condition: str) -> Result:
    return Result(verdict=Verdict.SKIPPED, message=f"needs {condition}")


def for_the_report(result: Result, claim: str, params: Mapping[str, Any], folder: Path) -> Result:
    """The result as a report holds it: with its point, and with paths from the claim's folder."""
    where = {"params": params, "relation": result.relation}
    return replace(
        result,
        claim=claim,
        params=params,
        smallest=result.smallest and {**where, **result.smallest},
        tightest=result.tightest and {**where, **result.tightest},
        message=without_absolute_paths(result.message, folder),
        traceback=without_absolute_paths(result.traceback, folder),
        notes=[without_absolute_paths(note, folder) for note in result.notes],
    )


@dataclass(frozen=True)
class Section:
    """One claim of a report, with its results."""

    name: str
    declaration: Mapping[str, Any]
    statement: str
    file: str | None
    folder: str
    """The folder that its references, and the paths in `hashes`, are relative to."""
    hashes: Mapping[str, str]
    points: int
    results: Sequence[Result]
    columns: Sequence[str] = ()
    """The columns that the reader chose for its table, if any."""
    pictures: Sequence[str] = ()
    """Its plot files, relative to the report, for a format that cannot embed them."""

    def seen_from(self, place: Path) -> Section:
        """The section with its paths relative to the folder that the report goes to."""
        file = self.file and without_absolute_paths(self.file, place)
        is_in_a_library = self.file and not is_users_file(self.file)
        folder = "." if is_in_a_library else relative(self.folder, place)
        return replace(self, file=file, folder=folder)

    @property
    def labelled(self) -> list[str]:
        """The names in `for` whose values have labels."""
        given = self.declaration.get("for", {})
        return [name for name, values in given.items() if isinstance(values, Mapping)]

    def count(self, verdict: Verdict) -> int:
        return sum(result.verdict is verdict for result in self.results)

    @cached_property
    def growth(self) -> Growth | None:
        """How the worst case grows, for a claim with O(...) or `measure`; else None."""
        if measured := [r for r in self.results if r.is_a_measurement]:
            return without_a_bound([Observation(r.params, r.worst or 0, 1) for r in measured])
        asymptotic = [r for r in self.results if r.asymptotic]
        seen = [Observation(r.params, r.worst or 0, r.bound or 0) for r in asymptotic]
        return growth(seen) if seen else None

    @property
    def fitted(self) -> dict[str, Any] | None:
        """The least constant that covers every point, and the point that decides it."""
        fits = [r for r in self.results if r.fitted]
        if not fits:
            return None
        deciding = max(fits, key=lambda r: float((r.fitted or {})["value"]))
        is_whole = not (self.missing or self.count(Verdict.ERROR))
        exact = is_whole and all((r.fitted or {})["exact"] for r in fits)
        where = {"name": deciding.searched[0], "point": deciding.fixed_params}
        return {**where, **(deciding.fitted or {}), "exact": exact}

    @property
    def tightest_link(self) -> Result | None:
        """The refutation that is furthest from its bound, or else the link that is nearest."""
        links = (link for result in self.results for link in result.played_links if link.tightness)
        return max(links, key=lambda link: link.severity, default=None)

    @property
    def missing(self) -> int:
        """How many points an interrupted run did not reach."""
        return self.points - len(self.results)

    @property
    def is_joint(self) -> bool:
        """True if the claim's expectation concerns all its points together, and not each one."""
        return self.declaration.get("expect") == "refuted" or self.growth is not None

    @property
    def is_all_skipped(self) -> bool:
        return self.count(Verdict.SKIPPED) == self.points

    def fails_alone(self, result: Result) -> bool:
        """True if this point fails when each point is a test of its own."""
        is_unmet = not self.is_joint and bool(replace(self, results=[result], points=1).unmet)
        return is_unmet or result.verdict is Verdict.ERROR or result.is_in_doubt

    @property
    def fails_jointly(self) -> str:
        """Why the claim fails as a whole, as opposed to at one point; empty if it does not."""
        if self.is_joint and self.unmet:
            return self.unmet
        return self.trouble if self.is_all_skipped else ""

    @property
    def unmet(self) -> str:
        """How the claim's expectation is unmet; empty if it is met."""
        expect = self.declaration.get("expect")
        outgrown = self.growth.complaint if self.growth else ""
        if expect == "refuted":
            excused = self.count(Verdict.ERROR) or self.missing
            missed = not (self.count(Verdict.REFUTED) or outgrown or excused)
            return "expected to be refuted, but no point is" if missed else ""
        if refuted := self.count(Verdict.REFUTED):
            return f"refuted at {refuted} of {points(self.points)}"
        if outgrown:
            return outgrown
        if expect == "verified" and (open_ := self.count(Verdict.UNREFUTED)):
            return f"expected to be verified, but unrefuted at {open_} of {points(self.points)}"
        return ""

    @property
    def trouble(self) -> str:
        """Why the claim was not properly checked; empty if it was."""
        if errors := self.count(Verdict.ERROR):
            return f"an error at {errors} of {points(self.points)}"
        if doubts := sum(result.is_in_doubt for result in self.results):
            return f"a condition cannot be checked at {doubts} of {points(self.points)}"
        return "every point was skipped" if self.is_all_skipped else ""


def files_of(sections: Iterable[Section]) -> set[Path]:
    """The sections' claim files, and the files of code and data that their points read."""
    return {
        Path(section.folder, name).resolve()
        for section in sections
        for name in filter(None, (section.file, *section.hashes))
    }


def exit_status(sections: Sequence[Section]) -> int:
    if any(section.missing for section in sections):
        return 130
    if any(section.unmet for section in sections):
        return 1
    return 3 if any(section.trouble for section in sections) else 0


def to_data(value: Any) -> Any:
    """Anything in a result as JSON holds it; infinities become text."""
    if isinstance(value, Result):
        data = {f.name: to_data(getattr(value, f.name)) for f in fields(value)}
        return {k: v for k, v in data.items() if k in _ALWAYS or v not in ("", [], None)}
    if isinstance(value, Growth):
        return to_data(asdict(value))
    if isinstance(value, Mapping):
        return {key: to_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [item if type(item) is int else to_data(item) for item in value]
    value = float(value) if isinstance(value, np.floating) else value
    if isinstance(value, Fraction):
        return to_data(to_plain(value))
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def from_data(data: Mapping[str, Any]) -> Result:
    """The result that `to_data` was given."""
    known = {f.name: data[f.name] for f in fields(Result) if f.name in data}
    for name in ("worst", "bound", "gap", "tightness"):
        if isinstance(known.get(name), str):
            known[name] = float(known[name])
    worst, bound = known.get("worst") or 0, known.get("bound") or 0
    if "tightness" not in data and worst > 0 and 0 < bound < math.inf:  # a report of version 0.3
        known["tightness"] = worst / bound
    links = [from_data(link) for link in data.get("links", ())]
    return Result(**{**known, "verdict": Verdict(data["verdict"]), "links": links or ()})


_ALWAYS = {"claim", "params", "worst", "bound", "bound_exact", "tightness", "witness"}
