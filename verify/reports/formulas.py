"""A claim's statement and conditions, ready to be typeset."""

from typing import NamedTuple

from bounds import THEOREMS
from bounds.formulas.parser import parse
from bounds.formulas.printing import to_text
from bounds.formulas.tokens import canonical
from bounds.formulas.typesetting import typeset
from verify.claims.registry import CALLABLES
from verify.results.result import Section

MAX_LENGTH = 400


class Formula(NamedTuple):
    text: str
    latex: str | None
    """The LaTeX source, or None if the formula is better shown as it was typed."""


def statement(section: Section) -> Formula:
    return _formula(section.statement, section)


def conditions(section: Section) -> list[Formula]:
    name = section.declaration.get("theorem", "")
    of_the_theorem = THEOREMS[name].conditions if name in THEOREMS else ()
    texts = [*section.declaration.get("assume", ()), *map(to_text, of_the_theorem)]
    return [_formula(str(text), section) for text in texts]


def _formula(text: str, section: Section) -> Formula:
    """The text with its LaTeX. Parsing does not load any code that the formula refers to."""
    taken = {canonical(name) for key in ("for", "let") for name in section.declaration.get(key, ())}
    try:
        is_short = len(text) <= MAX_LENGTH
        return Formula(text, typeset(parse(text, CALLABLES - taken, taken)) if is_short else None)
    except ValueError:
        return Formula(text, None)
