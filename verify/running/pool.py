"""Running jobs in worker processes. Whatever happens to a worker costs one point."""

import importlib
import multiprocessing
import os
import signal
import sys
import tempfile
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, redirect_stdout, suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

import cloudpickle
import psutil
from pebble import CONSTS, ProcessExpired, ProcessPool

from learners.safety import originals
from learners.safety.faults import LearnerFault
from learners.safety.guard import WATCH
from learners.safety.randomness import watching_import
from verify.claims.claim import folder_of
from verify.results.result import Result, Verdict
from verify.running.job import Job, Outcome, Outcomes
from verify.running.settings import GRACE_SECONDS
from verify.running.watchdog import BlackBox, detach, limit_memory, watching
from verify.usercode.loader import ignore_users_bytecode, load
from verify.usercode.reads import record_users_reads

START_METHOD = "fork" if sys.platform == "linux" else "spawn"
CONSTS.sleep_unit = 0.02  # the pool waits so long to replace a worker, and again to stop

Fatal = tuple[int, str]


_inherited: dict[int, Job] = {}
"""A forked worker finds its job here, so that users' objects reach it without being copied."""


def run_in_forks(
    jobs: Sequence[Job], processes: int | None, *, may_import: bool = False
) -> Outcomes:
    """With `may_import`, this process first imports the jobs' libraries, so that no fork need."""
    if may_import:
        _import_all({id(job.libraries): job.libraries for job in jobs}.values())
    with tempfile.TemporaryDirectory(prefix="tightbound-", ignore_cleanup_errors=True) as scratch:
        for isolated in (False, True):
            if group := {i: job for i, job in enumerate(jobs) if job.is_isolated == isolated}:
                size = min(processes or _cores(), len(group))
                yield from _Crew(group, size, isolated, Path(scratch)).run()


def _import_all(lists: Iterable[Sequence[str]]) -> None:
    for name in dict.fromkeys(chain.from_iterable(lists)):
        with suppress(Exception), redirect_stdout(sys.stderr):
            sys.modules.get(name) or importlib.import_module(name)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Crew:
    def __init__(self, jobs: dict[int, Job], size: int, isolated: bool, scratch: Path) -> None:
        self.jobs, self.size = jobs, size
        self.boxes = {i: BlackBox(scratch / str(i)) for i in jobs if isolated}
        self.done: SimpleQueue[tuple[int, Future[Outcome]]] = SimpleQueue()
        self.deaths: dict[int, Result] = {}
        self.running: set[int] = set()
        self.futures: dict[int, Future[Outcome]] = {}
        self.vanished: set[tuple[int, int]] = set()
        _inherited.update({id(job): job for job in jobs.values()})
        context: Any = multiprocessing.get_context(START_METHOD)
        self.pool = ProcessPool(size, int(isolated), detach, [str(scratch)], context)

    def run(self) -> Outcomes:
        waiting = list(self.jobs)[::-1]
        try:
            # A fork inherits its thread's settings, such as the Hypothesis test that it is inside.
            (starter := Thread(target=lambda: self.pool.active)).start()
            starter.join()
            while waiting or self.running:
                while waiting and len(self.running) < 4 * self.size:
                    self._start(waiting.pop())
                number, future = self._next_done()
                self.running.remove(number)
                self._stop_descendants(number)
                if outcome := self._outcome(number, future):
                    yield number, outcome
        finally:
            self.pool.stop()  # type: ignore[no-untyped-call]
            self.pool.join()
            for number in self.running:
                self._stop_descendants(number)
            for job in self.jobs.values():
                _inherited.pop(id(job), None)

    def _next_done(self) -> tuple[int, Future[Outcome]]:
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
        job = self.jobs[number]
        if box := self.boxes.get(number):
            box.counters.unlink(missing_ok=True)
        arguments = [id(job) if START_METHOD == "fork" else cloudpickle.dumps(job), box, fatal]
        loading = job.import_seconds if job.references else 0
        timeout: Any = job.timeout and job.timeout + GRACE_SECONDS + loading
        future = self.pool.schedule(_work, arguments, timeout=timeout)
        self.futures[number] = future
        future.add_done_callback(lambda done: self.done.put((number, done)))
        self.running.add(number)

    def _outcome(self, number: int, future: Future[Outcome]) -> Outcome | None:
        """None if the job was started again, to learn the rounds that killed its worker."""
        try:
            outcome = future.result()
        except (ProcessExpired, TimeoutError) as problem:
            death = self.deaths.get(number) or self._died(number, problem)
            return Outcome(death) if death else None
        except Exception as problem:
            message = f"the worker could not run this point: {problem!r}"
            return Outcome(self.jobs[number].failure(message))
        if not (death := self.deaths.get(number)):
            return outcome
        is_retold = isinstance(outcome.value, Result) and outcome.value.verdict is Verdict.ERROR
        return Outcome(replace(outcome.value, traceback=death.traceback) if is_retold else death)

    def _died(self, number: int, problem: ProcessExpired | TimeoutError) -> Result | None:
        box, job = self.boxes.get(number), self.jobs[number]
        if isinstance(problem, TimeoutError):
            return job.failure("the point timed out before any run was found")
        hung = box and box.last_words.exists() and b"Timeout" in box.last_words.read_bytes()
        how = "did not return" if hung else _how_it_ended(problem.exitcode)
        death = job.failure(f"the worker {how}", box.traceback() if box else "")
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


def _work(sent: int | bytes, box: BlackBox | None, fatal: Fatal | None) -> Outcome:
    job: Job = _inherited[sent] if isinstance(sent, int) else cloudpickle.loads(sent)
    originals.ARE_AT_HAND = isinstance(sent, int)
    WATCH.fatal = fatal
    if box:
        WATCH.calls = box.open()
        ignore_users_bytecode()
        record_users_reads()
    with ExitStack() as watches:

        def prepare() -> None:
            if job.references:
                with watching(box, job.import_seconds), watching_import():
                    load(job.references, folder_of(job.claim))
            if box:
                limit_memory()
            watches.enter_context(watching(box, job.timeout))

        try:
            return job.run(prepare)
        except LearnerFault as fault:
            return Outcome(job.failure(str(fault), fault.traceback))
