"""Making paths relative, so that a report reveals nothing of this machine's folders."""

import os
import re
from functools import lru_cache
from pathlib import Path

from learners.safety.ownership import LIBRARIES, OURS


def relative(path: Path | str, folder: Path) -> str:
    """The path relative to the folder, with ".." if need be."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on Windows, no way leads to another drive
        return Path(path).as_posix()


def without_absolute_paths(text: str, folder: Path) -> str:
    """The text with its paths relative to the folder. Those of libraries start at the package."""
    if os.sep not in text:
        return text
    pattern, short_forms = _prefixes(folder)
    return pattern.sub(lambda prefix: short_forms[prefix[0]], text)


@lru_cache(maxsize=64)
def _prefixes(folder: Path) -> tuple[re.Pattern[str], dict[str, str]]:
    top_level = filter(os.path.isdir, Path(folder.anchor).iterdir())
    places = {p: relative(p, folder) for p in (*top_level, *list(folder.parents)[:-1], folder)}
    if not folder.is_relative_to(Path.home()):
        places[Path.home()] = "~"  # the way there would spell out the user's name
    places |= dict.fromkeys(LIBRARIES, ".") | {package: package.name for package in OURS}
    short_forms = {}
    for place, short in places.items():
        short_forms[str(place)] = short
        short_forms[f"{place}{os.sep}"] = "" if short == "." else f"{short}/"
    longest_first = sorted(short_forms, key=len, reverse=True)
    whole = (re.escape(x) + ("" if x.endswith(os.sep) else r"(?![\w.-])") for x in longest_first)
    return re.compile(rf"(?:(?<![\w./)~-])|(?<=file://))(?:{'|'.join(whole)})"), short_forms
