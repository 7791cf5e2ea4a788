"""Sweeps that are interrupted, or spread over a cluster."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from collections import Counter

import pytest

LEARNER = """
import importlib, os, time

class Slow:
    def __init__(self, n, log):
        self.n = n
        if not os.path.exists(mark := f"{log}/{n}-{os.getpid()}"):
            open(mark, "w").close()
            time.sleep(0.15)

    def predict(self, x):
        return importlib.import_module("helper").GUESS if self.n != 3 else 1 / 0

    def update(self, x, y):
        pass
"""


@pytest.fixture
def sweep(write, tmp_path):
    """A claim file of ten points, each of which leaves a mark in `log` when it is run."""
    (tmp_path / "log").mkdir()
    write("code/slow.py", LEARNER)
    write("code/helper.py", "GUESS = 0")
    write("code/table.csv", "0,1\n1,1\n1,0\n")
    return write(
        "code/sweep.toml",
        f"""
        [sweep]
        claim   = "mistakes <= 6"
        learner = 'slow.py:Slow(n, "{tmp_path / "log"}")'
        against = 'Online(Table("table.csv"), rounds=n)'
        for     = {{ n = "1..10" }}
        """,
    )


def runs(tmp_path):
    return Counter(int(mark.name.split("-")[0]) for mark in (tmp_path / "log").iterdir())


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def started(*arguments):
    command = [sys.executable, "-m", "verify", "check", *map(str, arguments), "--format", "json"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def timeless(output):
    return [{**result, "seconds": 0} for result in json.loads(output)["results"]]


def saved(journal):
    with sqlite3.connect(journal, timeout=60) as database:
        return database.execute("SELECT count(*) FROM points").fetchone()[0]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_resuming_loses_no_point_and_repeats_none(sweep, shell, tmp_path, stop):
    options = [sweep, "--jobs", 1, "--journal", tmp_path / "journal"]
    process = started(*options)
    wait_for(lambda: len(runs(tmp_path)) >= 5 and saved(tmp_path / "journal") >= 4)
    process.send_signal(stop)
    process.communicate()
    done = saved(tmp_path / "journal")  # without the point n = 3, which is an error
    resumed = shell("check", *options, "--resume", "--format", "json")
    assert done < 10 and f"{done} of 10 points done" in resumed.stderr
    assert [runs(tmp_path)[n] for n in range(1, done + 2)] == [1, 1, 2, *[1] * (done - 2)]
    assert timeless(resumed.stdout) == timeless(shell("check", sweep, "--format", "json").stdout)


def test_nothing_stale_is_reused(sweep, cli, write):
    sweep.write_text(sweep.read_text().replace("1..10", "1..1"))

    def reused(*options):
        return "1 of 1 point done" in cli("check", sweep, "--resume", *options)[2]

    assert [reused(), reused(), reused("--seed", 1), reused("--effort", 2)] == [0, 1, 0, 0]
    for name, addition, expected in [
        ("sweep.toml", 'note = "only words"', True),
        ("sweep.toml", 'assume = "n > 0"', False),
        ("slow.py", "# changed", False),
        ("helper.py", "# changed", False),
        ("table.csv", "0,0", False),
    ]:
        file = sweep.with_name(name)
        file.write_text(f"{file.read_text()}\n{addition}\n")
        assert reused() == expected, name


def test_another_file_is_not_taken_for_a_journal(cli, write):
    other = write("notes.txt", "precious " * 100)
    status, _, message = cli("check", "--claim", "1 < 2", "--journal", other)
    assert status == 2 and "as a journal" in message and other.read_text() == "precious " * 100


def test_a_cluster_that_loses_a_worker_gives_the_same_results(sweep, shell, tmp_path):
    from distributed import LocalCluster

    expected = timeless(shell("check", sweep, "--jobs", 1, "--format", "json").stdout)
    assert {result["verdict"] for result in expected} == {"verified", "refuted", "error"}
    layout = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with LocalCluster(**layout, dashboard_address="127.0.0.1:0", silence_logs=50) as cluster:
        process = started(sweep, "--scheduler", cluster.scheduler_address)
        wait_for(lambda: runs(tmp_path).total() >= 13)
        sweep.parent.rename(tmp_path / "gone")  # the workers have only what they were sent
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        output, messages = process.communicate(timeout=200)
    assert process.returncode == 1 and timeless(output) == expected, messages


def test_a_scheduler_that_is_no_address(cli):
    status, _, message = cli("check", "--claim", "1 < 2", "--scheduler", "nonsense://")
    assert status == 2 and "cannot reach a Dask scheduler" in message


def test_a_file_that_changes_stops_the_run(sweep, tmp_path):
    process = started(sweep, "--jobs", 1)
    wait_for(lambda: len(runs(tmp_path)) >= 2)
    sweep.with_name("helper.py").write_text("GUESS = 1")
    output, messages = process.communicate()
    assert process.returncode == 130 and "helper.py' changed" in messages
    assert all(result["worst"] in (None, result["params"]["n"]) for result in timeless(output))


def test_an_import_inside_a_function_finds_its_own_neighbour(write, shell):
    learner = "class Mine:\n    def update(self, x, y): pass\n    def predict(self, x):\n"
    claims = ""
    for folder, guess in (("a", 1), ("b", 0)):
        write(
            f"{folder}/mine.py", learner + "        from helper import GUESS\n        return GUESS"
        )
        write(f"{folder}/helper.py", f"GUESS = {guess}")
        claims += f"[{folder}]\nclaim = 'mistakes <= 0'\nlearner = '{folder}/mine.py:Mine()'\n"
        claims += "against = 'Online(Singletons(1))'\n"
    write("helper.py", "GUESS = 7")
    results = shell("check", write("both.toml", claims), "--format", "json").results()
    assert [result["verdict"] for result in results] == ["verified", "refuted"]


def test_a_cluster_with_another_version_is_refused(cli, monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr("verify.running.cluster.own_source", lambda: "another")
    layout = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**layout, silence_logs=50) as cluster:
        address = cluster.scheduler_address
        status, _, message = cli("check", "--claim", "1 < 2", "--scheduler", address)
    assert status == 2 and "another version" in message
