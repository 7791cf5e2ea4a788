"""A verdict is about the code that is on disk, whatever Python or the journal has kept."""

import importlib
import os
import subprocess
import sys
import time
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from types import ModuleType

import pytest

from verify import BadInput, Claim, check
from verify.usercode import freshness

LEARNER = """
class Mine:
    def predict(self, x): return GUESS
    def update(self, x, y): pass
"""
KEYS = ["--claim", "mistakes <= 0", "--against", "Online(Singletons(1))"]


@pytest.fixture(autouse=True)
def own_modules(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    monkeypatch.chdir(tmp_path)
    yield
    for name in [name for name in sys.modules if name.startswith("edited")]:
        del sys.modules[name]


def verdict(learner):
    (result,) = check(Claim(KEYS[1], learner=learner, against=KEYS[3]))
    return result.verdict


@pytest.mark.parametrize("learner", ["edited.py:Mine()", "edited:Mine()"])
@pytest.mark.parametrize("changed", ["edited.py", "edited_helper.py"])
def test_an_edit_between_two_checks_in_one_process(write, learner, changed):
    write("edited.py", "from edited_helper import GUESS" + LEARNER)
    write("edited_helper.py", "GUESS = 1")
    assert verdict(learner) == "verified"
    write(changed, "GUESS = 0" + LEARNER * (changed == "edited.py"))
    assert verdict(learner) == "refuted"


def test_the_callers_own_import_is_neither_used_nor_disturbed(write, tmp_path):
    write("edited.py", "GUESS = 1" + LEARNER)
    sys.path.insert(0, str(tmp_path))
    theirs = importlib.import_module("edited")
    write("edited.py", "GUESS = 0" + LEARNER)
    assert verdict("edited:Mine()") == "refuted"
    assert sys.modules["edited"] is theirs and theirs.GUESS == 1


def test_an_edit_that_keeps_the_size_and_the_time_stamp(write, shell, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    write("edited.py", "from edited_helper import GUESS" + LEARNER)
    statuses = []
    for guess in (1, 0):
        os.utime(write("edited_helper.py", f"GUESS = {guess}"), (10**9, 10**9))
        statuses.append(shell("check", *KEYS, "--learner", "edited.py:Mine()").returncode)
    assert statuses == [0, 1]


@pytest.mark.parametrize(
    "loading, helper",
    [
        ("GUESS = __import__('edited_' + str(1 + 1)).GUESS", "edited_2.py"),
        ("from edited_outer.link.helper import GUESS", "real/helper.py"),
    ],
)
def test_resuming_sees_a_helper_that_is_hard_to_find(write, cli, tmp_path, loading, helper):
    write("edited.py", loading + LEARNER)
    (tmp_path / "edited_outer").mkdir()
    (tmp_path / "edited_outer" / "link").symlink_to(tmp_path / "real")
    (tmp_path / "edited_outer" / "loop").symlink_to(tmp_path / "edited_outer")
    statuses = []
    for guess in (1, 0):
        write(helper, f"GUESS = {guess}")
        statuses.append(cli("check", *KEYS, "--learner", "edited.py:Mine()", "--resume")[0])
    assert statuses == [0, 1]


MODES = """
import enum

class Mode(enum.Enum):
    OFF, ON = 0, 1
"""
BY_MODE = """
from edited_modes import Mode

class Mine:
    def __init__(self, mode): self.mode = mode
    def predict(self, x): return self.mode is Mode.ON
    def update(self, x, y): pass
"""


@pytest.mark.parametrize("learner", ["edited.py:Mine", "edited:Mine"])
@pytest.mark.parametrize("mode", ["edited_modes.py:Mode(1)", "edited_modes:Mode(1)"])
def test_a_file_and_its_name_are_one_module(write, learner, mode):
    write("edited.py", BY_MODE)
    for _ in range(2):  # the second time with copies
        write("edited_modes.py", MODES)
        assert verdict(f"{learner}({mode})") == "verified"


def test_a_file_within_a_package(write):
    write("edited/__init__.py", "")
    write("edited/guess.py", "GUESS = 1")
    write("edited/mine.py", "from .guess import GUESS" + LEARNER)
    assert verdict("edited/mine.py:Mine()") == "verified"
    modules = [sys.modules["edited"], sys.modules["edited.mine"]]
    assert verdict("edited.mine:Mine()") == verdict("edited/mine.py:Mine()") == "verified"
    assert modules == [sys.modules["edited"], sys.modules["edited.mine"]]


def test_a_file_in_a_package_that_cannot_be_imported(write):
    write("edited/__init__.py", "import something_absent")
    write("edited/mine.py", "GUESS = 1" + LEARNER)
    assert verdict("edited/mine.py:Mine()") == "verified"


def test_a_file_named_like_a_library_that_it_uses(write):
    write("colorsys.py", "GUESS = 1" + LEARNER)
    assert verdict("colorsys.py:Mine()") == "verified"
    assert hasattr(importlib.import_module("colorsys"), "rgb_to_hls")


def test_objects_meet_references_only_in_one_version_of_their_module(write, tmp_path, monkeypatch):
    write("edited.py", BY_MODE)
    write("edited_modes.py", MODES)
    monkeypatch.setattr(freshness, "_STARTED", time.time() + 60)  # as if they had long been there
    sys.path.insert(0, str(tmp_path))
    theirs = importlib.import_module("edited")
    mixed = Claim(KEYS[1], learner="edited:Mine(m)", against=KEYS[3], let={"m": theirs.Mode.ON})
    assert check(mixed).results[0].verdict == "verified"

    write("edited_modes.py", MODES.replace("0, 1", "1, 0"))
    with pytest.raises(BadInput, match=r"edited_modes\.py has changed"):
        check(mixed)
    learners = ["edited:Mine(edited:Mode(1))", theirs.Mine(theirs.Mode(1))] * 2
    report = check([Claim(KEYS[1], learner=x, against=KEYS[3]) for x in learners], jobs=1)
    assert [result.verdict for result in report] == ["refuted", "verified"] * 2
    assert "edited_modes.py has changed" in report.results[1].notes[-1]
    assert importlib.reload(theirs) is sys.modules["edited"]


def test_an_edit_to_a_package_with_compiled_parts_is_refused(write):
    write("edited/__init__.py", "GUESS = 1" + LEARNER)
    assert verdict("edited:Mine()") == "verified"
    sys.modules["edited.fast"] = compiled = ModuleType("edited.fast")
    compiled.__file__ = str(Path.cwd() / "edited" / f"fast{EXTENSION_SUFFIXES[0]}")
    write("edited/__init__.py", "GUESS = 0" + LEARNER)
    with pytest.raises(BadInput, match="restart Python"):
        verdict("edited:Mine()")


def test_a_name_that_an_edit_adds(write):
    write("edited.py", "GUESS = 1" + LEARNER)
    assert verdict("edited.py:Mine()") == "verified"
    write("edited.py", "GUESS = 0" + LEARNER.replace("Mine", "Newer"))
    assert verdict("edited.py:Newer()") == "refuted"


def test_exported_tests_keep_same_named_files_apart(write, cli):
    claims = ""
    for folder in "ab":
        write(f"{folder}/edited.py", "GUESS = 0" + LEARNER)
        claims += f"[{folder}]\nclaim = '{KEYS[1]}'\nagainst = '{KEYS[3]}'\n"
        claims += f"learner = '{folder}/edited.py:Mine()'\n"
    cli("check", write("both.toml", claims), "--out", "test_both.py")
    write("a/edited.py", "GUESS = True" + LEARNER)
    script = "import test_both as t; t.test_1_a(); print('mended'); t.test_2_b()"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "mended\n" and done.stderr.endswith("AssertionError\n")


def test_a_helper_in_another_folder_is_read_again_and_hashed(write, tmp_path, cli):
    write("code/edited.py", "from edited_helper import GUESS" + LEARNER)
    sys.path.insert(0, str(tmp_path / "elsewhere"))
    found = []
    for guess in (1, 0):
        write("elsewhere/edited_helper.py", f"GUESS = {guess}")
        status, *_ = cli("check", *KEYS, "--learner", "code/edited.py:Mine()", "--resume")
        found.append((status, verdict("code/edited.py:Mine()")))
    assert found == [(0, "verified"), (1, "refuted")]


def test_an_edit_in_a_folder_that_is_no_package(write):
    write("edited.py", "from edited_folder import helper\nGUESS = helper.GUESS" + LEARNER)
    verdicts = []
    for guess in (1, 0):
        write("edited_folder/helper.py", f"GUESS = {guess}")
        verdicts.append(verdict("edited.py:Mine()"))
    assert verdicts == ["verified", "refuted"]
