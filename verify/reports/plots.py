"""The style and the saving of pictures. Users' text is never typeset as mathematics."""

import io
import warnings
from collections.abc import Callable
from typing import Any

from verify.formatting import printable

ENDINGS = (".svg", ".png", ".pdf")
# Okabe and Ito's palette, which readers with any colour vision can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_STYLE = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "tightbound",
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "font.size": 9,
}


def shortened(text: str, most: int) -> str:
    return printable(text if len(text) <= most else f"{text[: most - 1]}…")


def new_figure(width: float, height: float) -> Any:
    from matplotlib.figure import Figure

    return Figure((width, height), layout="constrained")


def picture(ending: str, draw: Callable[..., Any], *arguments: Any) -> bytes:
    """The figure `draw(*arguments)` as a file's bytes. It has no date, so it is reproducible."""
    import matplotlib  # slow to import

    undated = {".svg": {"Date": None, "Creator": None}, ".pdf": {"CreationDate": None}}
    file = io.BytesIO()
    # The warnings are about letters that the font lacks, and numbers near 1e308.
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):  # type: ignore[arg-type]
        draw(*arguments).savefig(file, format=ending[1:], dpi=150, metadata=undated.get(ending))
    return file.getvalue()
