"""A fresh interpreter that runs jobs for another process, in forks of itself.

It has imported none of the caller's modules, so that a reference means the code on disk. It is a
subprocess, since the start methods of `multiprocessing` would need scripts to guard `__main__`.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress

import cloudpickle

from learners.safety.ownership import is_users_file
from verify.running.job import Jobs, Outcomes
from verify.running.pool import run_in_forks
from verify.usercode.own_packages import HOME

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Host:
    """The caller's handle on the interpreter, which starts with the first jobs."""

    def __init__(self, processes: int | None = None) -> None:
        self.processes = processes
        self._process: subprocess.Popen[bytes] | None = None

    def run(self, jobs: Jobs) -> Outcomes:
        """Run jobs that need freshly imported modules in the host, and the others in our forks."""
        hosted = {key: job for key, job in jobs.items() if job.needs_fresh_modules}
        yield from run_in_forks({k: jobs[k] for k in jobs if k not in hosted}, self.processes)
        yield from self.send(hosted)

    def send(self, jobs: Jobs) -> Outcomes:
        """Run all the jobs in the host."""
        if not jobs:
            return
        if not self._process:
            # Users' folders come last, since they may hold files named like libraries.
            path = [str(HOME), *sorted(map(str, sys.path), key=is_users_file)]
            command, pipe = [sys.executable, "-c", _START, *path], subprocess.PIPE
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, start_new_session=True
            )
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        waiting = len(jobs)
        try:
            cloudpickle.dump((sys.path, jobs, self.processes), requests)
            requests.flush()
            while waiting:
                answer, waiting = pickle.load(answers), waiting - 1
                yield answer
        except (EOFError, BrokenPipeError):
            raise OSError("the process that runs your code ended unexpectedly") from None
        finally:
            if waiting:
                self.close()

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(BrokenPipeError), process:
                process.terminate()


def serve() -> None:
    """The host's main loop: run the jobs that it is sent, until the caller closes it or dies."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the workers are stopped
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    # Closing sends a signal and ends the requests, so the signal may come during the EOFError.
    with suppress(KeyboardInterrupt):
        with suppress(EOFError, BrokenPipeError):
            while True:
                sys.path[:], jobs, processes = pickle.load(requests)
                with closing(run_in_forks(jobs, processes, may_import=True)) as outcomes:
                    for answer in outcomes:
                        pickle.dump(answer, answers)
                        answers.flush()
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os._exit(0)  # unloading the libraries would only keep the caller waiting


def _end_with(caller: int) -> None:
    while os.getppid() == caller:
        time.sleep(1)
    os.kill(os.getpid(), signal.SIGTERM)
