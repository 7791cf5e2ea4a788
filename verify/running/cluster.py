"""Running tasks on a Dask cluster, which need share no files with this machine."""

from __future__ import annotations

import importlib
import logging
import pickle
import sys
from collections.abc import Collection, Generator, Sequence
from concurrent.futures import CancelledError
from dataclasses import replace
from pathlib import Path
from typing import Any

import cloudpickle

from verify.claims.claim import folder_of
from verify.errors import BadInput
from verify.results.result import Result, from_data
from verify.running import host
from verify.running.job import Task, error, labelled
from verify.usercode.hashes import own_source

PATIENCE = 20
"""Seconds to wait for the scheduler, and then for its first worker."""


def run_on_cluster(
    tasks: Sequence[Task], address: str, files: Collection[Path]
) -> Generator[tuple[int, Result], None, None]:
    """Each task's number and result, as they finish. Dask reruns a dead worker's tasks."""
    try:
        distributed: Any = importlib.import_module("distributed")
    except ImportError:
        raise BadInput(
            '--scheduler needs Dask: install the extra, as in pip install ".[dask]"'
        ) from None
    with _connected(distributed, address) as client:
        _require_this_version(client, address)
        content = {str(file): file.read_bytes() for file in files}
        bundle = client.submit(bytes, pickle.dumps(content))
        pickled = [cloudpickle.dumps(_with_its_folder(task)) for task in tasks]
        futures = client.map(host.run, pickled, bundle=bundle, source=own_source(), pure=False)
        numbers = {future.key: number for number, future in enumerate(futures)}
        for future in distributed.as_completed(futures, loop=client.loop):
            number = numbers[future.key]
            try:
                result = from_data(future.result())
            except distributed.KilledWorker:
                result = labelled(
                    error("every worker that took this point died"), tasks[number].point
                )
            except (CancelledError, OSError) as problem:
                print(f"note: the cluster was lost: {problem}", file=sys.stderr)
                return
            except Exception as problem:
                raise BadInput(f"a worker of {address} cannot run tightbound: {problem}") from None
            yield number, result


def _connected(distributed: Any, address: str) -> Any:
    for name in ("distributed", "distributed.client"):  # we say what went wrong ourselves
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as problem:
        raise BadInput(f"cannot reach a Dask scheduler at {address}: {problem}") from None
    try:
        client.wait_for_workers(1, timeout=PATIENCE)
    except TimeoutError:
        client.close()
        raise BadInput(f"the scheduler at {address} has no workers") from None
    return client


def _require_this_version(client: Any, address: str) -> None:
    """The scheduler unpickles each task, so it needs the package as the workers do."""

    # Made within a function, this is sent as code, and so runs where the package is missing.
    def source_there() -> str:
        try:
            return str(__import__("verify.usercode.hashes").usercode.hashes.own_source())
        except Exception as problem:
            return f"cannot import tightbound ({problem})"

    try:
        found = {f"the scheduler at {address}": client.run_on_scheduler(source_there)}
        found |= {f"the worker {name}": x for name, x in client.run(source_there).items()}
    except Exception as problem:
        raise BadInput(
            f"the cluster at {address} cannot run this Python's code: {problem}"
        ) from None
    for machine, source in found.items():
        if source != own_source():
            cause = source if source.startswith("cannot") else "has another version of tightbound"
            raise BadInput(f"{machine} {cause}; install this one on every machine")


def _with_its_folder(task: Task) -> Task:
    """A worker has another working directory."""
    claim = task.point.claim
    placed = replace(claim, file=folder_of(claim) / Path(claim.file or "-").name)
    return replace(task, point=replace(task.point, claim=placed))
