"""Turning claims into one job for each point, after checking that every point can be built."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from learners.safety.ownership import is_users_file
from verify.claims.claim import Claim, declaration, folder_of, located, statement_of
from verify.claims.folders import Matches
from verify.claims.references import as_reported, references_in
from verify.errors import BadInput
from verify.results.result import Result, Section
from verify.running.job import Job, Jobs, Outcome, Runner
from verify.running.point import checked
from verify.running.settings import Settings
from verify.running.vetting import ListedPoint, listed_points, vetted
from verify.usercode.objects import edited, loaded_files, modules_behind

_OLD_OBJECT = "{0.name} has changed since Python started, so your object may be of an older version"


@dataclass
class PlannedPoint:
    job: Job
    hashes: Mapping[str, str]
    """The hash of each file that was read to list and vet the point."""
    outcome: Outcome | None = None


@dataclass
class Plan:
    claim: Claim
    settings: Settings
    notes: Sequence[str] = ()
    points: list[PlannedPoint] = field(default_factory=list)

    @property
    def hashes(self) -> dict[str, str]:
        """The hash of each of the user's files that has been read so far."""
        found = {name: x for point in self.points for name, x in point.hashes.items()}
        found |= {n: x for p in self.points if p.outcome for n, x in p.outcome.hashes.items()}
        files = {name: (folder_of(self.claim) / name).resolve() for name in sorted(found)}
        return {n: found[n] for n, file in files.items() if is_users_file(file) and file.is_file()}

    def section(self) -> Section:
        """The claim's part of the report, with the results so far."""
        claim, declared = self.claim, declaration(self.claim)
        results = [point.outcome.value for point in self.points if point.outcome]
        return Section(
            name=claim.name,
            declaration=declared,
            statement=statement_of(claim),
            file=str(Path(claim.file).resolve()) if claim.file else None,
            folder=str(folder_of(claim)),
            hashes=self.hashes,
            points=len(self.points),
            results=[replace(result, notes=[*result.notes, *self.notes]) for result in results],
        )


def plans_of(claims: Sequence[Claim], settings: Settings, run: Runner) -> list[Plan]:
    """A plan for each claim. Raises BadInput.

    Listing and vetting the points may import users' code, so both are done as jobs. An import that
    hangs or crashes in vetting is not bad input: it gives its points the verdict `error`.
    """
    claim_jobs = [_listing_job(as_reported(claim), settings) for claim in claims]
    for job in claim_jobs:
        _require_one_version(job, run)
    plans = [Plan(job.claim, settings, _notes_on_objects(job)) for job in claim_jobs]
    listings = _outcomes(dict(enumerate(claim_jobs)), run)

    # The points of a claim that have the same references are vetted by one job.
    groups: defaultdict[tuple[int, tuple[str, ...]], list[ListedPoint]] = defaultdict(list)
    for number, listing in listings.items():
        if isinstance(listing.value, Result):
            with located(plans[number].claim, "for"):
                raise ValueError(listing.value.message)
        for point in listing.value:
            groups[number, point.references].append(point)
    group_jobs = {key: _vetting_job(claim_jobs[key[0]], points) for key, points in groups.items()}
    vettings = _vettings(group_jobs, run)
    may_preload = all(getattr(v.value, "libraries", ()) is not None for v in vettings.values())

    for number, listing in listings.items():
        for point in listing.value:
            job, vetting = group_jobs[number, point.references], vettings[number, point.references]
            job, outcome = replace(job, params=point.params, timeout=settings.timeout), None
            if isinstance(vetting.value, Result):
                outcome = Outcome(replace(vetting.value, params=point.params))
            else:
                job = _checking_job(job, point, settings, point.choices in vetting.value.foreign)
                job = replace(job, libraries=vetting.value.libraries if may_preload else ())
            hashes = {**listing.hashes, **vetting.hashes}
            plans[number].points.append(PlannedPoint(job, hashes, outcome))
    return plans


def _listing_job(claim: Claim, settings: Settings) -> Job:
    references = references_in(claim)
    with located(claim):
        holds_objects = bool(modules_behind(claim)) or any("__main__:" in r for r in references)
    job = Job(listed_points, claim, is_isolated=bool(references), holds_objects=holds_objects)
    return replace(job, import_seconds=settings.import_seconds)


def _vetting_job(job: Job, points: Sequence[ListedPoint]) -> Job:
    work, references = partial(vetted, points=points), points[0].references
    return replace(job, work=work, references=references, is_isolated=bool(references))


def _checking_job(job: Job, point: ListedPoint, settings: Settings, is_foreign: bool) -> Job:
    """The job that checks one point, from the job that vetted it."""
    work = partial(checked, choices=point.choices, settings=settings, is_foreign=is_foreign)
    return replace(job, work=work, is_isolated=job.is_isolated or is_foreign)


def _require_one_version(job: Job, run: Runner) -> None:
    """Raise BadInput if a claim's objects and references may use two versions of one file.

    With objects, references run on the modules that the caller has already imported. Loading the
    references in a fresh process shows which files they depend on.
    """
    references = [r for r in references_in(job.claim) if "__main__:" not in r]
    if not (job.holds_objects and references):
        return
    bare = Claim("0 <= 0", folder=(folder := folder_of(job.claim)))
    loading = replace(job, work=id, claim=bare, references=references, holds_objects=False)
    ((_, outcome),) = run({0: loading})
    files, loaded = {(folder / name).resolve() for name in outcome.hashes}, loaded_files()
    data = {file for file in files if file.suffix != ".py"}
    if files & loaded and (changed := edited(files & loaded | data)):
        with located(job.claim):
            raise ValueError(
                f"{changed[0]} has changed since Python started, so your objects and the claim's "
                "references might use different versions of it. Give all your code as objects, "
                "or all of it as references"
            )


def _notes_on_objects(job: Job) -> list[str]:
    files = edited(loaded_files()) if job.holds_objects else []
    return [_OLD_OBJECT.format(file) for file in files]


def _vettings(jobs: Jobs, run: Runner) -> dict[Any, Outcome]:
    """The outcomes of the vetting jobs. Raises the first BadInput, with one exception.

    If a pattern matched several files and one of them passes, a bad one only gets the verdict
    `error`.
    """
    graded = {k: job for k, job in jobs.items() if Matches in map(type, job.claim.for_.values())}
    outcomes = _outcomes({key: job for key, job in jobs.items() if key not in graded}, run)
    outcomes |= dict(run(graded))
    refused = [key for key in graded if isinstance(outcomes[key].value, BadInput)]
    passing = {graded[key].claim for key in graded.keys() - refused}
    for key in refused:
        if graded[key].claim not in passing:
            raise outcomes[key].value
        cause = str(outcomes[key].value)
        cause = cause.partition(f"[{graded[key].claim.name}] ")[2].partition("): ")[2] or cause
        outcomes[key] = outcomes[key]._replace(value=graded[key].failure(cause))
    return outcomes


def _outcomes(jobs: Jobs, run: Runner) -> dict[Any, Outcome]:
    """The jobs' outcomes, in order. Only isolated jobs go to workers. Raises the first BadInput."""
    from_workers = dict(run({key: job for key, job in jobs.items() if job.is_isolated}))
    outcomes = {}
    for key, job in jobs.items():
        outcomes[key] = from_workers.get(key) or job.run()
        if isinstance(outcomes[key].value, BadInput):
            raise outcomes[key].value
    return outcomes
