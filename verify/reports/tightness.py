"""How close a claim's worst case comes to its bound."""

import math
from dataclasses import replace

from verify.results.result import Result, Section, Verdict


def played_links(result: Result) -> list[Result]:
    """The result's links that have a run or are refuted; if there are none, the result itself."""
    links = (link for link in result.links if link.witness or link.verdict is Verdict.REFUTED)
    return [replace(link, params=result.params) for link in links] or [result]


def tightest(section: Section) -> Result | None:
    """The refutation that is furthest from its bound, or else the point that is nearest.

    For a claim with O(...), it is the point that needs the largest constant.
    """

    def rank(result: Result) -> tuple[bool, float]:
        if result.asymptotic:
            return False, _ratio(result) or 0
        is_refuted, distance = result.verdict is Verdict.REFUTED, abs((_ratio(result) or 0) - 1)
        return is_refuted, distance if is_refuted else -distance

    links = (link for result in section.results for link in played_links(result))
    return max((link for link in links if _ratio(link) is not None), key=rank, default=None)


def _ratio(result: Result) -> float | None:
    worst, bound = result.worst, result.bound
    if worst is None or bound is None or not (0 < bound < math.inf and worst >= 0):
        return None
    return worst / bound


def ratio_text(result: Result | None) -> str:
    value = _ratio(result) if result else None
    return "" if value is None else f"{value:.2f}" if value < 1e5 else f"{value:.2g}"
