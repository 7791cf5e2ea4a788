"""Importing this project's own packages, even where a user's files have the same common names."""

import importlib.util
import sys
from pathlib import Path

SIBLINGS = ("bounds", "learners", "adversaries")
PACKAGES = (*SIBLINGS, "verify")
HOME = Path(__file__).resolve().parents[2]


def import_siblings() -> None:
    for name in SIBLINGS:
        ours = HOME / name / "__init__.py"
        if name in sys.modules:
            found = getattr(sys.modules[name], "__file__", None)
            if found is None or Path(found).resolve() != ours:
                raise ImportError(
                    f"tightbound needs the module name `{name}`, but {found or 'a folder'} has "
                    "been imported under it. Rename that, or refer to it as 'file.py:Name(...)'"
                )
            continue
        spec = importlib.util.spec_from_file_location(name, ours)
        assert spec and spec.loader
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
