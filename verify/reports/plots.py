"""The style and the saving of pictures. Users' text is never typeset as mathematics."""

import io
import warnings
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


def styled() -> Any:
    """A context in which to draw and save, which leaves a notebook's own settings alone."""
    import matplotlib  # slow to import

    return matplotlib.rc_context(_STYLE)  # type: ignore[arg-type]


def shortened(text: str, most: int) -> str:
    return printable(text if len(text) <= most else f"{text[: most - 1]}…")


def new_figure(width: float, height: float) -> Any:
    from matplotlib.figure import Figure

    return Figure((width, height), layout="constrained")


def picture(figure: Any, ending: str) -> bytes:
    """The figure as a file's bytes. It holds no date, so equal results give equal files."""
    undated = {".svg": {"Date": None, "Creator": None}, ".pdf": {"CreationDate": None}}
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # about letters that the font lacks
        figure.savefig(file, format=ending[1:], dpi=150, metadata=undated.get(ending))
    return file.getvalue()
