"""Wall time and memory of whole commands: start-up, many small points, and a second job."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

from tabulate import tabulate

from verify import load
from verify.claims.points import points_of
from verify.running.point import checked
from verify.running.settings import Settings

EXAMPLES = Path(__file__).parents[1] / "examples"
SMALL = """[small]
claim   = "mistakes <= j + 1"
learner = "FindS(1)"
against = "Online(Monomials(1))"
for     = { j = "1..10000" }
"""
THEOREM = """[theorem]
theorem = "find-s"
learner = "FindS(3)"
against = "Online(Monomials(3))"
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
    points = points_of(claim := load(file)[0])
    started, cpu = time.perf_counter(), time.process_time()
    for point in points:
        checked(claim, choices=point.choices, settings=Settings(), is_foreign=False)
    return time.perf_counter() - started, time.process_time() - cpu, None


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (small := folder / "small.toml").write_text(SMALL)
        (long := folder / "long.toml").write_text(LONG)
        (theorem := folder / "theorem.toml").write_text(THEOREM)
        checks = {
            "first.toml": [EXAMPLES / "first.toml"],
            "a small theorem": [theorem],
            "my_learner.claims.toml": [EXAMPLES / "my_learner.claims.toml"],
            "a long sweep, 1 job": [long, "--jobs", 1],
            "a long sweep, 2 jobs": [long, "--jobs", 2],
            "10,000 points, 1 job": [small, "--jobs", 1],
            "10,000 points, 2 jobs": [small, "--jobs", 2],
        }
        ways = {
            "--help": partial(command, folder, "--help"),
            "the catalog": partial(command, folder),
            **{what: partial(command, folder, "check", *words) for what, words in checks.items()},
            "10,000 points, a plain loop": partial(in_a_plain_loop, small),
        }
        # By turns, since the speed of a shared machine drifts.
        rounds = [{what: way() for what, way in ways.items()} for _ in range(3)]
    lines = []
    for what in ways:
        walls, cpus, memories = zip(*(measured[what] for measured in rounds), strict=True)
        each = " ".join(f"{wall:.2f}" for wall in walls)
        lines.append([what, median(walls), each, median(cpus), memories[-1]])
    header = ["", "median wall s", "each", "CPU s", "largest process, MB"]
    print(tabulate(lines, header, floatfmt=".2f"))
