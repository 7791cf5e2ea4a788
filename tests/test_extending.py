"""The manual's additions each take one file and one export."""

import re
import shutil
from pathlib import Path

from verify.usercode.own_packages import PACKAGES

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")
EXPORTS = [
    ("learners", "__all__ = [", '"LastLabel"', "from .online.last_label import LastLabel"),
    ("adversaries", "__all__ = [", '"Switches"', "from .games.labels.switches import Switches"),
    ("adversaries", "__all__ = [", '"OneLoser"', "from .games.regret.one_loser import OneLoser"),
    (
        "adversaries/search",
        "SEARCHES: dict[Search, type] = {",
        "spite: Lookahead",
        "from .heuristic.spite import spite",
    ),
    ("bounds/theorems", "MODULES = (", '"switches"', ""),
    ("verify/reports/formats", "FORMATS = {", '"tally": ReportFormat(".tally", [".tally"])', ""),
]


def test_one_file_and_one_export(tmp_path, write, shell):
    for package in PACKAGES:
        shutil.copytree(ROOT / package, tmp_path / package)
    for file, source in re.findall(r"```python\n# (\S+)\n(.*?)```", PAGE, re.DOTALL):
        write(file, source)
    for package, listing, entry, importing in EXPORTS:
        file = tmp_path / package / "__init__.py"
        file.write_text(file.read_text().replace(listing, f"{importing}\n{listing}{entry},"))
    claims = write("claims.toml", re.search(r"```text\n(.*?)```", PAGE, re.DOTALL)[1])

    done = shell("check", claims, "--format", "json")
    assert done.returncode == 0, done.stderr
    found = [(result["worst"], result["method"]) for result in done.results()]
    assert found == [(4, "exhaustive"), (501, "spite"), (0.5, "exhaustive")]
    assert shell("replay", write("saved.json", done.stdout)).returncode == 0
    tally = shell("report", "saved.json", "--format", "tally").stdout
    assert tally == "holds: ok\nis-tight: ok\nhas-regret: ok\n"
