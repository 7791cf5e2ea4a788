"""Wall time and memory of whole commands: start-up, many small points, and a second job."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tabulate import tabulate

from verify import load
from verify.plan import Plan

EXAMPLES = Path(__file__).parents[1] / "examples"
SMALL = """[small]
claim   = "mistakes <= j + 1"
learner = "FindS(1)"
against = "Online(Monomials(1))"
for     = { j = "1..10000" }
"""
LONG = """[long]
theorem = "winnow-standard"
learner = "Winnow(n, alpha=2, theta=n/2)"
against = "Online(Disjunctions(n, k))"
for     = { n = [64, 96, 128, 192], k = "2..7" }
effort  = 0.4
"""


def command(folder, *arguments):
    started, environment = time.perf_counter(), {**os.environ, "XDG_CACHE_HOME": str(folder)}
    words = [sys.executable, "-m", "verify", *map(str, arguments)]
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) > 1:
        raise SystemExit(f"{words} failed")
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1000


def in_a_plain_loop(file):
    """The baseline: the same points here, with no vetting, workers, journal or report."""
    tasks, started = Plan(load(file)[0], 0, 1, None).tasks, time.perf_counter()
    for task in tasks:
        task.run()
    return time.perf_counter() - started, None, None


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (small := folder / "small.toml").write_text(SMALL)
        (long := folder / "long.toml").write_text(LONG)
        rows = {
            "--help": command(folder, "--help"),
            "first.toml": command(folder, "check", EXAMPLES / "first.toml"),
            "tutorial.toml": command(folder, "check", EXAMPLES / "tutorial.toml"),
            "the catalog": command(folder),
            "a long sweep, 1 job": command(folder, "check", long, "--jobs", 1),
            "a long sweep, 2 jobs": command(folder, "check", long, "--jobs", 2),
            "10,000 points, 1 job": command(folder, "check", small, "--jobs", 1),
            "10,000 points, 2 jobs": command(folder, "check", small, "--jobs", 2),
            "10,000 points, a plain loop": in_a_plain_loop(small),
        }
    lines = [(what, *row) for what, row in rows.items()]
    print(tabulate(lines, ["", "wall s", "CPU s", "largest process, MB"], floatfmt=".2f"))
