"""Running jobs in worker processes, so that a crash or a hang loses only one point."""

import importlib
import multiprocessing
import os
import signal
import sys
import tempfile
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, nullcontext, redirect_stdout, suppress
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
from verify.running.job import Job, Jobs, Outcome, Outcomes
from verify.running.settings import GRACE_SECONDS
from verify.running.watchdog import CrashRecord, detach, limit_memory, watching
from verify.usercode.loader import ignore_users_bytecode, load
from verify.usercode.namesakes import beside_the_callers_code, watching_the_path
from verify.usercode.reads import record_users_reads

START_METHOD = "fork" if sys.platform == "linux" else "spawn"
CONSTS.sleep_unit = 0.02  # seconds that pebble waits to replace a worker, and to stop

Fatal = tuple[int, str]
"""The number of the call into users' code that killed a worker, and how the worker ended."""


_inherited: dict[int, Job] = {}
"""A forked worker finds its job here, so that users' objects reach it without being copied."""


def run_in_forks(jobs: Jobs, processes: int | None, *, may_import: bool = False) -> Outcomes:
    """Run the jobs. With `may_import`, their libraries are imported once, before forking."""
    if may_import:
        _import_libraries(jobs)
    with tempfile.TemporaryDirectory(prefix="tightbound-", ignore_cleanup_errors=True) as scratch:
        for isolated in (False, True):
            if group := {key: job for key, job in jobs.items() if job.is_isolated == isolated}:
                size = min(processes or _cores(), len(group))
                yield from _Pool(group, size, isolated, Path(scratch)).run()


def _import_libraries(jobs: Jobs) -> None:
    lists = {id(job.libraries): job.libraries for job in jobs.values()}  # many jobs share one
    for name in dict.fromkeys(chain.from_iterable(lists.values())):
        with suppress(Exception), redirect_stdout(sys.stderr):
            sys.modules.get(name) or importlib.import_module(name)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Pool:
    """Workers for one group of jobs. If they are `isolated`, each worker runs a single job.

    A job whose worker dies in a call into users' code is run a second time. That run stops just
    before the fatal call, and so can report the rounds that led to it.
    """

    def __init__(self, jobs: Jobs, size: int, isolated: bool, scratch: Path) -> None:
        self.jobs, self.size = jobs, size
        self.records = {
            key: CrashRecord(scratch / str(i)) for i, key in enumerate(jobs) if isolated
        }
        self.running: dict[Future[Outcome], Any] = {}
        self.done: SimpleQueue[Future[Outcome]] = SimpleQueue()
        self.deaths: dict[Any, Result] = {}
        """For each job that is being run a second time, the error that ended its first run."""
        _inherited.update({id(job): job for job in jobs.values()})
        context: Any = multiprocessing.get_context(START_METHOD)
        self.pool = ProcessPool(size, int(isolated), detach, [str(scratch)], context)

    def run(self) -> Outcomes:
        waiting = list(self.jobs)[::-1]
        try:
            # A fork inherits its thread's state, such as being inside a Hypothesis test, so the
            # workers are started from a new thread.
            (starter := Thread(target=lambda: self.pool.active)).start()
            starter.join()
            while waiting or self.running:
                while waiting and len(self.running) < 4 * self.size:
                    self._start(waiting.pop())
                key = self.running.pop(future := self._next_done())
                self._stop_descendants(key)
                if outcome := self._outcome(key, future):
                    yield key, outcome
        finally:
            self.pool.stop()  # type: ignore[no-untyped-call]
            self.pool.join()
            for key in self.running.values():
                self._stop_descendants(key)
            for job in self.jobs.values():
                _inherited.pop(id(job), None)

    def _start(self, key: Any, fatal: Fatal | None = None) -> None:
        job = self.jobs[key]
        if record := self.records.get(key):
            record.counters.unlink(missing_ok=True)
        arguments = [id(job) if START_METHOD == "fork" else cloudpickle.dumps(job), record, fatal]
        loading = job.import_seconds if job.references else 0
        timeout: Any = job.timeout and job.timeout + GRACE_SECONDS + loading
        future = self.pool.schedule(_work, arguments, timeout=timeout)
        self.running[future] = key
        future.add_done_callback(self.done.put)

    def _next_done(self) -> Future[Outcome]:
        """Wait for a job to end. Pebble misses an exit with status 0, so that job is cancelled."""
        gone: set[Future[Outcome]] = set()
        while True:
            with suppress(Empty):
                return self.done.get(timeout=0.5)
            earlier, gone = gone, {f for f, key in self.running.items() if self._is_gone(key)}
            for future in earlier & gone:  # pebble has had time to report any other exit
                future.cancel()

    def _is_gone(self, key: Any) -> bool:
        """True if the job's worker has ended in the middle of a call into users' code."""
        calls, pid = self.records[key].read() if key in self.records else (0, 0)
        return calls % 2 == 1 and not psutil.pid_exists(pid)

    def _outcome(self, key: Any, future: Future[Outcome]) -> Outcome | None:
        """The outcome of a job that has ended, or None if it has been started a second time."""
        death = self.deaths.get(key)
        try:
            outcome = future.result()
        except TimeoutError:
            message = "the point timed out before any run was found"
            return Outcome(death or self.jobs[key].failure(message))
        except (ProcessExpired, CancelledError) as problem:
            return Outcome(death) if death else self._died(key, getattr(problem, "exitcode", 0))
        except Exception as problem:
            message = f"the worker could not run this point: {problem!r}"
            return Outcome(self.jobs[key].failure(message))
        if not death:
            return outcome
        is_error = isinstance(outcome.value, Result) and outcome.value.verdict is Verdict.ERROR
        return Outcome(replace(outcome.value, traceback=death.traceback) if is_error else death)

    def _died(self, key: Any, status: int) -> Outcome | None:
        record = self.records.get(key)
        hung = record and record.log.exists() and b"Timeout" in record.log.read_bytes()
        how = "did not return" if hung else _how_it_ended(status)
        death = self.jobs[key].failure(f"the worker {how}", record.traceback() if record else "")
        if not record or not (call := record.read()[0]) % 2:
            return Outcome(death)
        self.deaths[key] = death
        self._start(key, (call, how))
        return None

    def _stop_descendants(self, key: Any) -> None:
        """Kill any process that the job's learner has started. The worker exits by itself."""
        worker = self.records[key].read()[1] if key in self.records else 0
        if worker and hasattr(os, "killpg"):
            with suppress(OSError):
                _kill_group_but_leader(worker)


def _kill_group_but_leader(leader: int) -> None:
    for pid in psutil.pids():
        with suppress(OSError):
            if pid != leader and os.getpgid(pid) == leader:
                os.kill(pid, signal.SIGKILL)


def _how_it_ended(code: int) -> str:
    if code < 0:
        return f"was killed by {signal.Signals(-code).name}"
    return f"ended the process with status {code}"


def _work(sent: int | bytes, record: CrashRecord | None, fatal: Fatal | None) -> Outcome:
    job: Job = _inherited[sent] if isinstance(sent, int) else cloudpickle.loads(sent)
    originals.ARE_AT_HAND = isinstance(sent, int)
    WATCH.fatal = fatal
    if record:
        WATCH.calls = record.open()
        ignore_users_bytecode()
        record_users_reads()
    with ExitStack() as watches:

        def prepare() -> None:
            if job.references:
                beside = beside_the_callers_code() if job.holds_objects else nullcontext()
                with watching(record, job.import_seconds), watching_import(), beside:
                    load(job.references, folder_of(job.claim))
            if record:
                limit_memory()
            watches.enter_context(watching(record, job.timeout))

        try:
            with watching_the_path():
                return job.run(prepare)
        except LearnerFault as fault:
            return Outcome(job.failure(str(fault), fault.traceback))
