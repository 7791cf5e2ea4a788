"""A verdict is about the code that is on disk, whatever Python or the journal has kept."""

import importlib
import os
import sys

import pytest

from verify import Claim, check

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


def test_a_patched_module_is_used_by_its_objects_and_not_by_references(write, tmp_path):
    write("edited.py", "import edited_helper as h" + LEARNER.replace("GUESS", "h.GUESS"))
    write("edited_helper.py", "GUESS = 0")
    write("edited_other.py", "GUESS = 1" + LEARNER)
    sys.path.insert(0, str(tmp_path))
    theirs = importlib.import_module("edited")
    theirs.h.GUESS = 1
    learners = [
        "edited:Mine()",
        theirs.Mine(),
        "edited_other.py:Mine()",
        theirs.Mine,
        "edited.py:Mine()",
    ]
    expected = ["refuted", "verified", "verified", "verified", "refuted"]
    assert list(map(verdict, learners)) == expected
    together = check([Claim(KEYS[1], learner=x, against=KEYS[3]) for x in learners], jobs=1)
    assert [result.verdict for result in together] == expected
    assert importlib.reload(theirs).h.GUESS == 1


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
