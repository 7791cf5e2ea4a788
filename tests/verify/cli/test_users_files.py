"""No command loses a user's file, tells where it lies, or runs its code unasked."""

import json
import shutil
import subprocess
import sys

import pytest

from verify.reports.formats import FORMATS

LEARNER = "class L:\n    def predict(self, x): return 0\n    def update(self, x, y): pass\n"
CLAIM = """
[c]
claim   = "mistakes <= 2"
learner = "mine.py:L()"
against = 'Online(Table("table.txt"), rounds=3)'
"""


@pytest.fixture(autouse=True)
def project(write, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    write("p/mine.py", LEARNER)
    write("p/table.txt", "0,1\n1,1\n")
    write("p/c.toml", CLAIM)
    write("p/claims.txt", CLAIM)
    write("p/data.csv", "sky,play\nsun,yes\nrain,no\n")
    write("p/other.csv", "a,b\n1,2\n")
    return tmp_path / "p"


@pytest.mark.parametrize("victim", ["c.toml", "claims.txt", "mine.py", "other.csv", "table.txt"])
def test_no_command_overwrites_an_input(cli, project, victim):
    before = (project / victim).read_text()
    cli("check", "p/c.toml", "--out", "r.json")
    commands = [["check", "p/c.toml"], ["report", "r.json"], ["tree", "p/data.csv"]]
    for command in commands[: 2 if victim == "table.txt" else 3]:
        assert cli(*command, "--format", "text", "--out", project / victim)[0] == 2
    assert (project / victim).read_text() == before


@pytest.mark.parametrize("ending", [format.endings[0] for format in FORMATS.values()])
def test_a_report_may_be_written_again(cli, ending):
    assert [cli("check", "p/c.toml", "--out", f"r{ending}")[0] for _ in "12"] == [1, 1]


def test_exporting_again_only_adds(cli, project, tmp_path):
    export, tests = tmp_path / "test_bug.py", []
    for rounds in (3, 3, 2, 4):
        claim = CLAIM.replace("rounds=3", f"rounds={rounds}")
        (project / "c.toml").write_text(claim.replace("<= 2", "<= 3") if rounds == 4 else claim)
        cli("check", "p/c.toml", "--out", export)
        if not tests:
            export.write_text(export.read_text() + "\n\ndef test_mine():\n    assert True\n")
        tests.append(export.read_text().count("def test_"))
    assert tests == [2, 2, 2, 3] and "def test_2_c" in export.read_text()


def test_an_interrupted_run_keeps_the_complete_report(cli, tmp_path, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    cli("check", "p/c.toml", "--out", "r.json")
    complete = (tmp_path / "r.json").read_text()
    monkeypatch.setattr("verify.cli.check.run_plans", interrupted)
    status, _, message = cli("check", "p/c.toml", "--out", "r.json")
    assert status == 130 and "r.partial.json" in message
    assert (tmp_path / "r.json").read_text() == complete
    assert json.loads((tmp_path / "r.partial.json").read_text())["results"] == []


@pytest.mark.parametrize("kept", [0, 100, 4096])
def test_a_damaged_default_journal_is_set_aside(cli, tmp_path, kept):
    cli("check", "--claim", "1 < 2")
    journal = tmp_path / "cache/tightbound/journal.sqlite"
    journal.write_bytes(damaged := journal.read_bytes()[:kept].ljust(journal.stat().st_size, b"?"))
    message = cli("check", "--claim", "2 < 3")[2]
    (aside,) = journal.parent.glob("journal-damaged-*")
    assert str(aside) in message and aside.read_bytes() == damaged
    assert "1 of 1" in cli("check", "--claim", "2 < 3", "--resume")[2]


@pytest.mark.parametrize("format", FORMATS)
def test_no_report_holds_an_absolute_path(cli, project, tmp_path, format):
    crash = "__import__('json').load(open(__file__)) if x else open(__file__ + 'x')"
    (project / "mine.py").write_text(LEARNER.replace("return 0", f"return {crash}"))
    absolute = CLAIM.replace("mine.py", f"{project}/mine.py").replace("table", f"{project}/table")
    second = absolute.replace("[c]", "[d]").split("against")
    (project / "c.toml").write_text(absolute + second[0] + "against = 'Experts(1, rounds=1)'")
    report = cli("check", project / "c.toml", "--format", format)[1]
    assert "JSONDecodeError" in report or format in ("pytest", "latex-table")
    assert str(tmp_path) not in report and sys.base_prefix not in report


def test_a_report_and_its_export_work_in_a_clone(cli, project, tmp_path):
    (project / "out").mkdir()
    cli("check", "p/c.toml", "--out", "p/out/r.json")
    cli("report", "p/out/r.json", "--out", "p/out/test_bug.py")
    shutil.move(project, clone := tmp_path / "clone")
    assert cli("replay", "clone/out/r.json", "--trust")[:2] == (0, "2 of 2 witnesses reproduced.\n")
    script = "import runpy; runpy.run_path('clone/out/test_bug.py')['test_1_c']()"
    ends = []
    for guess in "01":
        (clone / "mine.py").write_text(LEARNER.replace("return 0", f"return {guess}"))
        done = subprocess.run([sys.executable, "-B", "-c", script], capture_output=True, text=True)
        ends.append(done.stderr.splitlines()[-1:])
    assert ends == [["AssertionError"], []]


def test_replay_runs_only_code_that_the_user_has_agreed_to(cli, tmp_path):
    cli("check", "p/c.toml", "--out", "r.json")
    assert cli("replay", "r.json")[0] == 0
    shutil.rmtree(tmp_path / "cache")
    status, _, message = cli("replay", "r.json")
    assert status == 2 and "mine.py:L" in message and "--trust" in message
    assert cli("replay", "r.json", "p/c.toml")[0] == cli("replay", "r.json", "--trust")[0] == 0


@pytest.mark.parametrize(
    "old, new",
    [
        ("mine.py:L()", "os:mkdir('made')"),
        ('"params": {}', '"params": {"n": "|os:mkdir(\'made\')|"}'),
        ('"folder": "p"', '"folder": "q"'),
    ],
)
def test_an_edited_report_runs_nothing(cli, write, project, tmp_path, old, new):
    shutil.copytree(project, tmp_path / "q")
    write("q/mine.py", "import os; os.mkdir('made')\n" + LEARNER)
    cli("check", "p/c.toml", "--out", report := tmp_path / "r.json")
    report.write_text(report.read_text().replace(old, new))
    assert cli("replay", report)[0] == 2 and not (tmp_path / "made").exists()
