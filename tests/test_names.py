"""A reader who meets the name of a class can tell which class it is."""

import ast
from collections import defaultdict
from pathlib import Path

from verify.usercode.own_packages import PACKAGES

ROOT = Path(__file__).parents[1]


def test_no_two_classes_share_a_name():
    files = defaultdict(list)
    for file in (file for package in PACKAGES for file in (ROOT / package).rglob("*.py")):
        for node in ast.parse(file.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                files[node.name].append(file.relative_to(ROOT).as_posix())
    assert "Winnow" in files
    assert {name: places for name, places in files.items() if len(places) > 1} == {}
