"""What differs between two reports."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from verify.formatting import numbers_apart, point_text, points
from verify.reports.blocks import Block, TableBlock
from verify.results.result import Result, Section, Verdict

Saved = tuple[Sequence[Section], Mapping[str, Any]]
_STRENGTH = {Verdict.VERIFIED: 2, Verdict.UNREFUTED: 1}
_OF_THE_BOUND = ("claim", "theorem", "let")


def changes(old: Saved, new: Saved) -> Iterator[Block]:
    """The differences, apart from times. Claims are matched by name, and points by parameters."""
    yield from _differing("The setting", old[1], new[1])
    before, after = (_numbered([(s.name, s) for s in sections]) for sections, _ in (old, new))
    rows, same = [], 0
    for key in {**before, **after}:
        then, now, name = before.get(key), after.get(key), key[0]
        if not (then and now):
            yield f"The claim {name} is {'gone' if then else 'new'}."
        else:
            yield from _differing(f"In {name}, the key", then.declaration, now.declaration)
            files = (f for f in now.hashes if then.hashes.get(f, now.hashes[f]) != now.hashes[f])
            yield from (f"In {name}, the file {file} has changed." for file in files)
            if _status(then) != _status(now):
                yield f"The claim {name} now {_status(now)}."
        was, is_ = (
            _numbered([(_point(r), r) for r in (s.results if s else ())]) for s in (then, now)
        )
        for point in {**was, **is_}:
            if found := list(_compared(was.get(point), is_.get(point))):
                rows += [[name, point[0] or "-", *difference] for difference in found]
            same += not found
    if rows:
        yield TableBlock(("claim", "point", "what", "before", "after"), rows)
    changed = len({tuple(row[:2]) for row in rows})
    yield f"{points(changed)} changed, and {same:,} did not."


def worsenings(old: Sequence[Section], new: Sequence[Section]) -> Iterator[str]:
    """A line for each point whose verdict weakened or whose worst case rose, even under its bound.

    A claim that was removed is not worse, but a point that a claim has lost is.
    """
    before, after = (_numbered([(s.name, s) for s in sections]) for sections in (old, new))
    for key in filter(after.__contains__, before):
        was, is_ = (_numbered([(_point(r), r) for r in s[key].results]) for s in (before, after))
        if after[key].unmet and not before[key].unmet and after[key].is_joint:
            yield f"WORSE {key[0]}: {after[key].unmet}"
        expects_a_refutation = after[key].declaration.get("expect") == Verdict.REFUTED
        has_one_bound = all(
            before[key].declaration.get(k) == after[key].declaration.get(k) for k in _OF_THE_BOUND
        )
        for point, then in was.items():
            if how := _how_worse(then, is_.get(point), expects_a_refutation, has_one_bound):
                yield f"WORSE {key[0]} {point[0]}".strip() + f": {how}"


def _how_worse(
    old: Result, new: Result | None, expects_a_refutation: bool, has_one_bound: bool
) -> str:
    if new is None:
        return "it is no longer checked"
    is_welcome = expects_a_refutation and new.verdict is Verdict.REFUTED
    if _STRENGTH.get(new.verdict, 0) < _STRENGTH.get(old.verdict, 0) and not is_welcome:
        return f"{old.verdict} became {new.verdict}"
    if new.verdict is Verdict.ERROR and old.verdict is not Verdict.ERROR:
        return f"{old.verdict} became an error"
    if (old.verdict, new.verdict) == (Verdict.SKIPPED, Verdict.REFUTED) and not is_welcome:
        return "skipped became refuted"
    earlier = {link.relation: link for link in (old, *old.links)}
    pairs = [(earlier[x.relation], x) for x in (new, *new.links) if x.relation in earlier]
    for then, now in pairs or [(old, new)]:
        # Where the bound depends on the run, `tightness` may rise although `worst` does not.
        fields: Sequence[str] = ("worst", "tightness") if has_one_bound else ("worst",)
        # With `fit`, those two are taken at the fitted constant, so only that can be compared.
        fields = ("fitted",) if then.fitted and now.fitted and has_one_bound else fields
        for field, a, b in _moved(then, now, fields):
            if b > a:
                return f"{field} rose from {' to '.join(numbers_apart(a, b))}"
    return ""


def _moved(old: Result, new: Result, fields: Sequence[str]) -> Iterator[tuple[str, float, float]]:
    """Each of these numbers that both results have and that differs, with its two values."""
    for field in fields:
        a, b = (r.fitted_value if field == "fitted" else getattr(r, field) for r in (old, new))
        if a is not None and b is not None and not math.isclose(a, b, rel_tol=1e-9):
            yield field, a, b


def _status(section: Section) -> str:
    if section.unmet:
        return f"fails: {section.unmet}"
    if section.missing:
        return f"is unfinished, with {points(section.missing)} still to check"
    return f"goes unchecked: {section.trouble}" if section.trouble else "passes"


def _numbered(pairs: list[tuple[str, Any]]) -> dict[tuple[str, int], Any]:
    """The things by name and occurrence, so that equal names stay apart."""
    seen: Counter[str] = Counter()
    numbered = {}
    for name, thing in pairs:
        seen[name] += 1
        numbered[name, seen[name]] = thing
    return numbered


def _point(result: Result) -> str:
    return point_text(dict(sorted(result.fixed_params.items())))


def _differing(what: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    for key in {**old, **new}:
        if old.get(key) != new.get(key):
            then, now = ("not given" if x.get(key) is None else f"`{x[key]}`" for x in (old, new))
            yield f"{what} {key} was {then}, and is {now}."


def _compared(old: Result | None, new: Result | None) -> Iterator[tuple[str, str, str]]:
    if not (old and new) or old.verdict != new.verdict:
        yield "verdict", old.verdict if old else "absent", new.verdict if new else "absent"
    if not (old and new):
        return
    moved = list(_moved(old, new, ("worst", "bound", "fitted")))
    for field, a, b in moved or _moved(old, new, ("tightness",)):
        yield field, *numbers_apart(a, b)
    earlier = {link.relation: link for link in old.links if link.relation != old.relation}
    for link in (link for link in new.links if link.relation in earlier):
        for what, then, now in _compared(earlier[link.relation], link):
            yield f"{what} in {link.relation}", then, now
    if old.verdict == new.verdict and old.exact != new.exact:
        yield "exact", "yes" if old.exact else "no", "yes" if new.exact else "no"
    if old.verdict == new.verdict and old.message != new.message:
        yield "message", old.message, new.message
