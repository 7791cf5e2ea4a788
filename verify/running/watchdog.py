"""Inside a worker: limits on time and memory, so that users' code harms only its own point."""

import faulthandler
import gc
import mmap
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.util import Finalize
from pathlib import Path

import psutil

from learners.safety.guard import WATCH, Interruption

CALL_SECONDS = 20
"""How long one call into foreign code may take, unless --timeout says otherwise."""
MEMORY = 4_000_000_000
TICK = 0.2


class CrashRecord:
    """Files that outlive a worker: its process id, its count of calls, and its crash log."""

    def __init__(self, stem: Path) -> None:
        self.counters, self.log = stem.with_suffix(".calls"), stem.with_suffix(".log")

    def open(self) -> memoryview:
        self.counters.write_bytes(bytes(16))
        with self.counters.open("r+b") as file:
            counters = memoryview(mmap.mmap(file.fileno(), 16)).cast("q")
        counters[1] = os.getpid()
        return counters

    def read(self) -> tuple[int, int]:
        """The count of calls, odd during one, and the process id; zeros if it never began."""
        with suppress(OSError, ValueError):
            calls, pid = memoryview(self.counters.read_bytes()).cast("q")
            return calls, pid
        return 0, 0

    def traceback(self) -> str:
        """The foreign frames that faulthandler saw, outermost first."""
        text = self.log.read_text(errors="replace") if self.log.exists() else ""
        frames = []
        for line in text.splitlines():
            if "guard.py" in line:
                break
            if line.startswith("  File") and f"{os.sep}adapters{os.sep}" not in line:
                frames.append(line + "\n")
        return "".join(reversed(frames))


def detach(scratch: str) -> None:
    """Cut a new worker off from the terminal, so that only the parent gets Ctrl-C and prints."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "setpgid"):
        os.setpgid(0, 0)  # so that processes a learner starts can be stopped with the worker
    sink = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(sink, descriptor)
    sys.stdout = sys.stderr = os.fdopen(sink, "w", encoding="utf-8", errors="replace")
    os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = scratch
    Finalize(None, os._exit, [0], exitpriority=0)  # or a thread left running would keep it alive
    gc.freeze()  # what the parent made stays shared, and is not scanned again
    gc.set_threshold(700)  # back to the default, since copies of a learner may be large cycles


@contextmanager
def watching(record: CrashRecord | None, timeout: float | None) -> Iterator[None]:
    """Interrupt a call that hangs, and end the worker if its parent is gone."""
    if not hasattr(signal, "setitimer"):
        yield
        return
    parent, started = os.getppid(), time.monotonic()
    patience = timeout or CALL_SECONDS
    log = record and record.log.open("w")
    call, since, slowest = 0, started, 0.0

    def tick(*_: object) -> None:
        nonlocal call, since, slowest
        if os.getppid() != parent:
            os.killpg(0, signal.SIGKILL)
        now = time.monotonic()
        # After the time limit only the final replays remain. Their calls get their usual time.
        is_overdue = timeout and now > started + timeout and now - since > 1 + 2 * slowest
        if WATCH.calls[0] != call or not call % 2:
            slowest = max(slowest, now - since - TICK)
            call, since = WATCH.calls[0], now
            if log:  # for compiled code that never returns to Python, or swallows interruptions
                faulthandler.dump_traceback_later(patience + 3, file=log, exit=True)
        elif now - since > patience or is_overdue:
            raise Interruption(f"did not return within {max(1, round(now - since))} s")

    if log:
        faulthandler.enable(log, all_threads=False)
    signal.signal(signal.SIGALRM, tick)
    signal.setitimer(signal.ITIMER_REAL, TICK, TICK)
    tick()
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        faulthandler.cancel_dump_traceback_later()


def limit_memory() -> None:
    with suppress(ImportError, ValueError, OSError):
        import resource  # not on Windows

        limit = psutil.Process().memory_info().vms + MEMORY
        resource.setrlimit(resource.RLIMIT_AS, (limit, resource.getrlimit(resource.RLIMIT_AS)[1]))
