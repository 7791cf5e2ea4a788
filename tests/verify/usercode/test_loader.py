"""A verdict is about the code that is on disk, whatever Python or the journal has kept."""

import importlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from verify import BadInput, Claim, check
from verify.usercode import objects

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
    write("edited_modes.py", MODES)
    assert verdict(f"{learner}({mode})") == "verified"


def test_a_file_within_a_package(write):
    write("edited/__init__.py", "")
    write("edited/guess.py", "GUESS = 1")
    write("edited/mine.py", "from .guess import GUESS" + LEARNER)
    assert verdict("edited/mine.py:Mine()") == "verified"
    assert verdict("edited.mine:Mine()") == "verified"
    assert "edited" not in sys.modules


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
    time.sleep(0.05)  # the clock of files is coarse
    monkeypatch.setattr(objects, "_STARTED", time.time())  # as if Python had started after them
    time.sleep(0.05)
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


def test_a_patch_reaches_an_object_and_no_reference(write, tmp_path, monkeypatch):
    write("edited.py", "GUESS = 1" + LEARNER)
    sys.path.insert(0, str(tmp_path))
    monkeypatch.setattr(theirs := importlib.import_module("edited"), "GUESS", 0)
    assert [verdict("edited:Mine()"), verdict(theirs.Mine)] == ["verified", "refuted"]


def test_an_edit_to_an_objects_base_class_is_noted(write, tmp_path):
    write("edited_base.py", "GUESS = 1" + LEARNER)
    write("edited.py", "import edited_base\nclass Child(edited_base.Mine): pass")
    sys.path.insert(0, str(tmp_path))
    child = importlib.import_module("edited").Child()
    write("edited_base.py", "GUESS = 0" + LEARNER)
    (result,) = check(Claim(KEYS[1], learner=child, against=KEYS[3]))
    assert any("edited_base.py has changed" in note for note in result.notes)


@pytest.mark.parametrize(
    "guess",
    [
        "int(open('says.txt').read())",
        "int(__import__('numpy').loadtxt(__file__.replace('edited.py', 'says.txt')))",
        "int(__import__('subprocess').check_output(['cat', 'says.txt']))",
        "int(not __import__('os').path.exists('marks/0'))",
        "len(list(__import__('pkgutil').iter_modules(['marks']))) % 2",
        "int(__import__('importlib.util').util.find_spec('extra_0') is None)",
        "1 - __import__('os').path.getsize('size.txt')",
        "len(__import__('glob').glob('marks/?')) % 2",
    ],
)
def test_resuming_sees_the_data_that_a_learner_reads_as_it_plays(write, cli, guess):
    cached = f"import functools\nguess = functools.cache(lambda: {guess})"
    write("edited.py", cached + LEARNER.replace("GUESS", "guess()"))
    found = []
    for says in (1, 1, 0):
        write("says.txt", str(says))
        write("size.txt", "." * (1 - says))
        for mark in (f"marks/{says}", f"extra_{says}.py", f"marks/m{says}.py"):
            write(mark, "")
        status, _, message = cli("check", *KEYS, "--learner", "edited.py:Mine()", "--resume")
        found.append((status, "1 of 1" in message))
    assert found == [(0, False), (0, True), (1, False)]


def test_a_log_that_a_learner_writes_does_not_stop_resuming(write, cli):
    write("edited.py", "GUESS = 1\nprint(1, file=open('log', 'a'))" + LEARNER)
    messages = [cli("check", *KEYS, "--learner", "edited.py:Mine()", "--resume")[2] for _ in "12"]
    assert "1 of 1" in messages[1]


@pytest.mark.parametrize(
    "top, expected",
    [
        (
            "import threading, time; threading.Thread(target=time.sleep, args=[900]).start()",
            "verified",
        ),
        ("import time; time.sleep(900)", "error"),
        ("import os; os.abort()", "error"),
        ("import random; random.random()", "unrefuted"),
        ("import random; random.seed(1); random.random()", "verified"),
    ],
)
def test_what_an_import_does_touches_only_its_own_points(write, cli, monkeypatch, top, expected):
    monkeypatch.setattr("verify.running.settings.IMPORT_SECONDS", 1)
    write("odd/edited.py", f"{top}\nGUESS = 1" + LEARNER)
    write("plain/edited.py", "GUESS = 1" + LEARNER)
    both = ["--learner", "L", "--for", "L=odd/edited.py:Mine(),plain/edited.py:Mine()"]
    results = json.loads(cli("check", *KEYS, *both, "--jobs", 1, "--format", "json")[1])["results"]
    assert [result["verdict"] for result in results] == [expected, "verified"]


HELPERS = ["edited_helper", "edited_folder.helper"]  # the folder has no __init__.py


def write_learners(write, folder, helper, guess):
    """A helper, and learners that import it at the top of their file and as they play."""
    write(f"{folder}/top.py", f"from {helper} import GUESS" + LEARNER)
    late = f"__import__('importlib').import_module('{helper}').GUESS"
    write(f"{folder}/lazy.py", LEARNER.replace("GUESS", late))
    write(f"{folder}/{helper.replace('.', '/')}.py", f"GUESS = {guess}")


@pytest.mark.parametrize("helper", HELPERS)
def test_one_point_with_two_helpers_of_one_name(write, helper):
    write_learners(write, "a", helper, 0)
    write_learners(write, "b", helper, 1)
    game = "\nclass C: domain, concepts = [0], [lambda x: GUESS]"
    write("b/game.py", f"from {helper} import GUESS" + game)
    top, lazy = check(
        Claim(KEYS[1], learner=f"a/{name}.py:Mine()", against="Online(b/game.py:C())")
        for name in ("top", "lazy")
    )
    assert top.verdict == "refuted"
    place = "edited_folder" if "." in helper else "edited_helper.py"
    assert f"a/{place} or b/{place}" in lazy.message


@pytest.mark.parametrize("top", ["", "import edited_folder"])
def test_a_late_import_prefers_the_references_folder_to_the_working_one(write, shell, top):
    write_learners(write, "a", "edited_folder.helper", 0)
    write_learners(write, ".", "edited_folder.helper", 1)
    lazy = Path("a/lazy.py")
    lazy.write_text(f"{top}\n{lazy.read_text()}")
    assert shell("check", *KEYS, "--learner", "a/lazy.py:Mine()").returncode == 1


ADDS_SRC = "import sys; sys.path.insert(0, __file__[:-6] + 'src'); from edited_helper import GUESS"


def test_two_folders_that_each_extend_the_path(write, cli):
    claims = ""
    for folder in "ab":
        write(f"{folder}/top.py", ADDS_SRC + LEARNER)
        write(f"{folder}/src/edited_helper.py", "GUESS = 0")
        claims += f"[{folder}]\nclaim = '{KEYS[1]}'\nagainst = '{KEYS[3]}'\n"
        claims += f"learner = '{folder}/top.py:Mine()'\n"
    cli("check", write("both.toml", claims), "--out", "test_both.py")
    write("a/src/edited_helper.py", "GUESS = True")
    script = "import test_both as t; t.test_1_a(); print('mended'); t.test_2_b()"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "mended\n" and done.stderr.endswith("AssertionError\n")
    keys = {"learner": "a/top.py:Mine()", "like": "b/top.py:Mine()", "against": KEYS[3]}
    (result,) = check(Claim("disagreements <= 0", **keys))
    assert result.verdict == "error" and "changes sys.path" in result.message


class OnlyOne:
    domain, concepts = [0], [lambda x: 1]


@pytest.mark.parametrize("helper", HELPERS)
def test_a_reference_beside_an_object_never_gets_the_callers_helper(write, monkeypatch, helper):
    write_learners(write, "a", helper, 0)
    write_learners(write, "callers", helper, 1)
    monkeypatch.syspath_prepend("callers")
    monkeypatch.setattr(objects, "_STARTED", time.time() + 60)
    importlib.import_module(helper)
    keys = {"against": "Online(C)", "let": {"C": OnlyOne()}}
    top, lazy = check(Claim(KEYS[1], learner=f"a/{x}.py:Mine()", **keys) for x in ("top", "lazy"))
    assert (top.verdict, lazy.verdict) == ("refuted", "error") and "could be" in lazy.message


def test_a_reference_beside_an_object_never_gets_an_old_helper(write, monkeypatch):
    write_learners(write, "a", "edited_helper", 1)
    monkeypatch.syspath_prepend("a")
    importlib.import_module("edited_helper")
    write("a/edited_helper.py", "GUESS = 0")
    keys = {"against": "Online(C)", "let": {"C": OnlyOne()}}
    (result,) = check(Claim(KEYS[1], learner="a/lazy.py:Mine()", **keys))
    assert result.verdict == "error" and "has changed since Python started" in result.message


def test_a_file_with_a_dot_in_its_name(write):
    write("edited.v2.py", "import tempfile; tempfile.mktemp(); GUESS = 1" + LEARNER)
    assert verdict("edited.v2.py:Mine()") == "verified"


def test_a_reference_beside_an_object_is_refused_if_its_data_is_newer(write, tmp_path, monkeypatch):
    write("edited.py", "GUESS = int(open('says.txt').read())" + LEARNER)
    write("says.txt", "1")
    sys.path.insert(0, str(tmp_path))
    theirs = importlib.import_module("edited")
    time.sleep(0.05)
    monkeypatch.setattr(objects, "_STARTED", time.time())
    time.sleep(0.05)
    write("says.txt", "0")
    with pytest.raises(BadInput, match=r"says\.txt has changed"):
        check(Claim(KEYS[1], learner="edited:Mine()", against=KEYS[3], let={"x": theirs.Mine}))


def test_a_name_that_an_edit_adds(write):
    write("edited.py", "GUESS = 1" + LEARNER)
    assert verdict("edited.py:Mine()") == "verified"
    write("edited.py", "GUESS = 0" + LEARNER.replace("Mine", "Newer"))
    assert verdict("edited.py:Newer()") == "refuted"


@pytest.mark.parametrize("helper", HELPERS)
def test_exported_tests_keep_same_named_files_apart(write, cli, helper):
    claims = ""
    for folder in "ab":
        write_learners(write, folder, helper, 0)
        claims += f"[{folder}]\nclaim = '{KEYS[1]}'\nagainst = '{KEYS[3]}'\n"
        claims += f"learner = '{folder}/top.py:Mine()'\n"
    cli("check", write("both.toml", claims), "--out", "test_both.py")
    write_learners(write, "a", helper, True)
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
