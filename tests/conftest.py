import json
import subprocess
import sys
import textwrap
from random import Random

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """The default journal of a test is not the developer's."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))


@pytest.fixture(autouse=True)
def no_objects_of_other_tests(monkeypatch):
    """`judged_here` leaves them behind, as no worker process does."""
    monkeypatch.setattr("learners.safety.originals._copied", {})


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def shell(tmp_path):
    """Run `python -m verify` as a user would, in the test's folder."""

    def shell(*arguments, cwd=tmp_path):
        command = [sys.executable, "-m", "verify", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=cwd, timeout=300)
        done.results = lambda: json.loads(done.stdout)["results"]
        return done

    return shell


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """The same in this process, which is quicker: gives exit status, output and messages."""
    from verify.__main__ import main

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def cli(*arguments):
        status = main(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return cli


def pytest_addoption(parser):
    parser.addoption("--cases", type=int, default=1, help="multiply the differential tests' cases")
    parser.addoption("--first-case", type=int, default=0, help="to give them other cases")


@pytest.fixture
def cases(request):
    """Gives a seeded generator for each of so many cases."""
    times, first = (request.config.getoption(name) for name in ("--cases", "--first-case"))
    return lambda count: (Random(f"{request.node.name} {first + i}") for i in range(count * times))
