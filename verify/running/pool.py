"""Running tasks in worker processes. Whatever happens to a worker costs one point."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import tempfile
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, Protocol

import cloudpickle
import psutil
from pebble import CONSTS, ProcessExpired, ProcessPool

from learners.safety import originals
from learners.safety.guard import WATCH
from verify.claims.points import Point
from verify.results.result import Result, Verdict
from verify.running.job import error, labelled
from verify.running.watchdog import BlackBox, detach, watching

START_METHOD = "fork" if sys.platform == "linux" else "spawn"
GRACE_SECONDS = 10
"""After --timeout, for the referee to replay the best run so far."""

CONSTS.sleep_unit = 0.02  # the pool waits so long to replace a worker, and again to stop

Fatal = tuple[int, str]


class Work(Protocol):
    @property
    def point(self) -> Point: ...
    @property
    def timeout(self) -> float | None: ...
    @property
    def foreign(self) -> bool: ...
    def run(self) -> Result: ...


_inherited: dict[int, Work] = {}
"""A forked worker finds its task here, so that users' objects reach it without being copied."""


def run_tasks(tasks: Sequence[Work], jobs: int | None) -> Generator[tuple[int, Result], None, None]:
    """Each task's number and result, as they finish. Closing the iterator stops the workers."""
    with tempfile.TemporaryDirectory(prefix="tightbound-", ignore_cleanup_errors=True) as scratch:
        # Foreign code may leave state behind in its module, so each such point gets a new process.
        for foreign in (False, True):
            if group := {i: task for i, task in enumerate(tasks) if task.foreign == foreign}:
                size = min(jobs or _cores(), len(group))
                yield from _Crew(group, size, foreign, Path(scratch)).run()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Crew:
    def __init__(self, tasks: dict[int, Work], jobs: int, foreign: bool, scratch: Path) -> None:
        self.tasks, self.jobs = tasks, jobs
        self.boxes = {i: BlackBox(scratch / str(i)) for i in tasks if foreign}
        self.done: SimpleQueue[tuple[int, Future[Result]]] = SimpleQueue()
        self.deaths: dict[int, Result] = {}
        self.running: set[int] = set()
        self.futures: dict[int, Future[Result]] = {}
        self.vanished: set[tuple[int, int]] = set()
        _inherited.update({id(task): task for task in tasks.values()})
        context: Any = multiprocessing.get_context(START_METHOD)
        self.pool = ProcessPool(jobs, int(foreign), detach, [str(scratch)], context)

    def run(self) -> Iterator[tuple[int, Result]]:
        waiting = list(self.tasks)[::-1]
        try:
            # A fork inherits its thread's settings, such as the Hypothesis test that it is inside.
            (starter := Thread(target=lambda: self.pool.active)).start()
            starter.join()
            while waiting or self.running:
                while waiting and len(self.running) < 4 * self.jobs:
                    self._start(waiting.pop())
                number, future = self._next_done()
                self.running.remove(number)
                self._stop_descendants(number)
                if result := self._outcome(number, future):
                    yield number, result
        finally:
            self.pool.stop()  # type: ignore[no-untyped-call]
            for number in self.running:
                self._stop_descendants(number)
            self.pool.join()
            for task in self.tasks.values():
                _inherited.pop(id(task), None)

    def _next_done(self) -> tuple[int, Future[Result]]:
        """The pool takes an exit with status 0 for a worker's retirement, so we look for those."""
        while True:
            with suppress(Empty):
                number, future = self.done.get(timeout=0.5)
                if self.futures.get(number) is future:
                    return number, future
                continue
            for number in self.running & self.boxes.keys():
                calls, pid = self.boxes[number].read()
                if calls % 2 and not psutil.pid_exists(pid) and self.done.empty():
                    if (number, pid) in self.vanished:  # the pool has had time to report a crash
                        self.futures.pop(number).cancel()
                        future = Future()
                        future.set_exception(ProcessExpired("exited", 0))  # type: ignore[no-untyped-call]
                        return number, future
                    self.vanished.add((number, pid))

    def _start(self, number: int, fatal: Fatal | None = None) -> None:
        task = self.tasks[number]
        if box := self.boxes.get(number):
            box.counters.unlink(missing_ok=True)
        arguments = [id(task) if START_METHOD == "fork" else cloudpickle.dumps(task), box, fatal]
        timeout: Any = task.timeout and task.timeout + GRACE_SECONDS
        future = self.pool.schedule(_work, arguments, timeout=timeout)
        self.futures[number] = future
        future.add_done_callback(lambda done: self.done.put((number, done)))
        self.running.add(number)

    def _outcome(self, number: int, future: Future[Result]) -> Result | None:
        """None if the task was started again, to learn the rounds that killed its worker."""
        try:
            result = future.result()
        except (ProcessExpired, TimeoutError) as problem:
            return self.deaths.get(number) or self._died(number, problem)
        except Exception as problem:
            message = f"the worker could not run this point: {problem!r}"
            return labelled(error(message), self.tasks[number].point)
        if death := self.deaths.get(number):
            same = result.verdict is Verdict.ERROR
            return replace(result, traceback=death.traceback) if same else death
        return result

    def _died(self, number: int, problem: ProcessExpired | TimeoutError) -> Result | None:
        box, point = self.boxes.get(number), self.tasks[number].point
        if isinstance(problem, TimeoutError):
            return labelled(error("the point timed out before any run was found"), point)
        hung = box and box.last_words.exists() and b"Timeout" in box.last_words.read_bytes()
        how = "did not return" if hung else _how_it_ended(problem.exitcode)
        death = labelled(error(f"the worker {how}", box.traceback() if box else ""), point)
        if not box or not (call := box.read()[0]) % 2:
            return death
        self.deaths[number] = death
        self._start(number, (call, how))
        return None

    def _stop_descendants(self, number: int) -> None:
        """A worker that finished exits by itself, but what its learner started might not."""
        pid = self.boxes[number].read()[1] if number in self.boxes else 0
        if pid and hasattr(os, "killpg"):
            with suppress(OSError):
                _kill_group_but_leader(pid)


def _kill_group_but_leader(leader: int) -> None:
    for pid in psutil.pids():
        with suppress(OSError):
            if pid != leader and os.getpgid(pid) == leader:
                os.kill(pid, signal.SIGKILL)


def _how_it_ended(code: int) -> str:
    if code < 0:
        return f"was killed by {signal.Signals(-code).name}"
    return f"ended the process with status {code}"


def _work(sent: int | bytes, box: BlackBox | None, fatal: Fatal | None) -> Result:
    task: Work = _inherited[sent] if isinstance(sent, int) else cloudpickle.loads(sent)
    originals.ARE_AT_HAND = isinstance(sent, int)
    WATCH.fatal = fatal
    with watching(box, task.timeout):
        return task.run()
