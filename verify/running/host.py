"""A Dask worker's side. It hands each task to a process of its own, which runs it as usual.

That process has a main thread for the watchdog's signals, may start children, and can die alone.
"""

from __future__ import annotations

import json
import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

_mine = threading.local()


class Unfit(Exception):
    """This machine cannot give the results that the client's would."""


def run(task: bytes, bundle: bytes, source: str) -> Any:
    """The result as plain data. `bundle` holds the user's files, and `source` hashes our own."""
    helper = getattr(_mine, "helper", None)
    if helper is None or helper.poll() is not None or _mine.bundle != bundle:
        if helper:
            helper.communicate()
        command = [sys.executable, "-P", "-m", __name__]
        helper = _mine.helper = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        _mine.bundle = bundle
    assert helper.stdin and helper.stdout
    try:
        pickle.dump((task, bundle, source), helper.stdin)
        helper.stdin.flush()
        answer = pickle.load(helper.stdout)
    except (EOFError, OSError):
        raise Unfit("its helper process ended; the worker's log may say why") from None
    if isinstance(answer, str):
        raise Unfit(answer)
    return answer


def serve() -> None:
    """Answer until the worker closes the pipe or dies."""
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    threading.Thread(target=_outlive_no_one, args=[os.getppid()], daemon=True).start()
    with tempfile.TemporaryDirectory(prefix="tightbound-") as scratch:
        while questions.peek(1):
            task, bundle, source = pickle.load(questions)
            pickle.dump(_answer(task, bundle, source, Path(scratch).resolve()), answers)
            answers.flush()


def _outlive_no_one(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _answer(task: bytes, bundle: bytes, source: str, scratch: Path) -> Any:
    from verify.results.result import to_data
    from verify.running.pool import run_tasks
    from verify.usercode import loader
    from verify.usercode.hashes import own_source

    if source != own_source():
        return "it has another version installed"
    loader.MIRROR = scratch / "files"
    for name, content in {} if loader.MIRROR.exists() else pickle.loads(bundle).items():
        file = loader.MIRROR.joinpath(*Path(name).parts[1:])
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    ((_, result),) = run_tasks([pickle.loads(task)], 1)
    return json.loads(json.dumps(to_data(result)).replace(str(loader.MIRROR), ""))


if __name__ == "__main__":
    serve()
