"""From claims to tasks that are known to be runnable, one for each point."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from bounds import THEOREMS
from learners.safety.ownership import is_users_file
from verify.claims.claim import Claim, declaration, folder_of, located
from verify.claims.references import references_in, with_relative_paths
from verify.errors import BadInput
from verify.results.result import Result, Section
from verify.running.job import Job, Outcome, Runner
from verify.running.point import checked
from verify.running.settings import Settings
from verify.running.vetting import ListedPoint, listed_points, vetted
from verify.usercode.objects import edited, loaded_files, modules_behind

_OLD_OBJECT = "{0.name} has changed since Python started, so your object may be of an older version"


@dataclass
class Task:
    job: Job
    hashes: Mapping[str, str]
    """Of the files that its vetting read."""
    outcome: Outcome | None = None


@dataclass
class Plan:
    claim: Claim
    settings: Settings
    notes: Sequence[str] = ()
    tasks: list[Task] = field(default_factory=list)

    @property
    def hashes(self) -> dict[str, str]:
        """Of the users' files that have been read so far."""
        found = {name: x for task in self.tasks for name, x in task.hashes.items()}
        found |= {n: x for t in self.tasks if t.outcome for n, x in t.outcome.hashes.items()}
        files = {name: (folder_of(self.claim) / name).resolve() for name in sorted(found)}
        return {n: found[n] for n, file in files.items() if is_users_file(file) and file.is_file()}

    def section(self) -> Section:
        """The claim with the results that are in."""
        claim, declared = self.claim, declaration(self.claim)
        results = [task.outcome.value for task in self.tasks if task.outcome]
        return Section(
            name=claim.name,
            declaration=declared,
            statement=THEOREMS[claim.theorem].text if claim.theorem else declared["claim"],
            file=str(Path(claim.file).resolve()) if claim.file else None,
            folder=str(folder_of(claim)),
            hashes=self.hashes,
            points=len(self.tasks),
            results=[replace(result, notes=[*result.notes, *self.notes]) for result in results],
        )


def plans_of(claims: Sequence[Claim], settings: Settings, run: Runner) -> list[Plan]:
    """List each claim's points, then vet those with the same references together.

    Raises BadInput. An import that hangs or crashes instead gives its points an `error`.
    """
    listing = [_listing_job(with_relative_paths(claim), settings) for claim in claims]
    for job in listing:
        _require_one_version(job, run)
    plans = [Plan(job.claim, settings, _notes_on_objects(job)) for job in listing]
    groups: list[tuple[Plan, Job, dict[int, ListedPoint], Outcome]] = []
    for plan, job, listed in zip(plans, listing, _outcomes(listing, run), strict=True):
        if isinstance(listed.value, Result):
            with located(plan.claim, "for"):
                raise ValueError(listed.value.message)
        by_references: defaultdict[tuple[str, ...], dict[int, ListedPoint]] = defaultdict(dict)
        for number, point in enumerate(listed.value):
            by_references[point.references][number] = point
        for references, points in by_references.items():
            work = partial(vetted, points=list(points.values()))
            group = replace(job, work=work, references=references, is_isolated=bool(references))
            groups.append((plan, group, points, listed))

    vettings = _outcomes([job for _, job, _, _ in groups], run)
    may_preload = all(getattr(v.value, "libraries", ()) is not None for v in vettings)
    tasks: defaultdict[int, dict[int, Task]] = defaultdict(dict)
    for (plan, job, points, listed), vetting in zip(groups, vettings, strict=True):
        job = replace(job, libraries=getattr(vetting.value, "libraries", ()) if may_preload else ())
        vetting = vetting._replace(hashes={**listed.hashes, **vetting.hashes})
        tasks[id(plan)] |= zip(
            points, _tasks(job, list(points.values()), vetting, settings), strict=True
        )
    return [replace(p, tasks=[task for _, task in sorted(tasks[id(p)].items())]) for p in plans]


def _listing_job(claim: Claim, settings: Settings) -> Job:
    references = references_in(claim)
    with located(claim):
        holds_objects = bool(modules_behind(claim)) or any("__main__:" in r for r in references)
    job = Job(listed_points, claim, is_isolated=bool(references), holds_objects=holds_objects)
    return replace(job, import_seconds=settings.import_seconds)


def _require_one_version(job: Job, run: Runner) -> None:
    """Beside objects, references share the caller's modules, which must then be up to date.

    Loading them in a fresh process shows which files they depend on.
    """
    references = [r for r in references_in(job.claim) if "__main__:" not in r]
    if not (job.holds_objects and references):
        return
    bare = Claim("0 <= 0", folder=(folder := folder_of(job.claim)))
    loading = replace(job, work=id, claim=bare, references=references, holds_objects=False)
    ((_, outcome),) = run([loading])
    files, loaded = {(folder / name).resolve() for name in outcome.hashes}, loaded_files()
    data = {file for file in files if file.suffix != ".py"}
    for file in edited(files & loaded | data) if files & loaded else ():
        with located(job.claim):
            raise ValueError(
                f"{file} has changed since Python started, so your objects and the claim's "
                "references might use different versions of it. Give all your code as objects, "
                "or all of it as references"
            )


def _notes_on_objects(job: Job) -> list[str]:
    return (
        [_OLD_OBJECT.format(file) for file in edited(loaded_files())] if job.holds_objects else []
    )


def _outcomes(jobs: Sequence[Job], run: Runner) -> list[Outcome]:
    """Jobs without references are done here. Raises the BadInput of the first job that has one."""
    elsewhere = [number for number, job in enumerate(jobs) if job.is_isolated]
    done = {elsewhere[i]: outcome for i, outcome in run([jobs[n] for n in elsewhere])}
    for number, job in enumerate(jobs):
        done[number] = done.get(number) or job.run()
        if isinstance(done[number].value, BadInput):
            raise done[number].value
    return [done[number] for number in range(len(jobs))]


def _tasks(job: Job, points: list[ListedPoint], vetting: Outcome, settings: Settings) -> list[Task]:
    jobs = [replace(job, params=point.params, timeout=settings.timeout) for point in points]
    if isinstance(death := vetting.value, Result):
        return [Task(j, vetting.hashes, Outcome(replace(death, params=j.params))) for j in jobs]
    tasks = []
    for job, point, is_foreign in zip(jobs, points, vetting.value.is_foreign, strict=True):
        work = partial(checked, choices=point.choices, settings=settings, is_foreign=is_foreign)
        job = replace(job, work=work, is_isolated=job.is_isolated or is_foreign)
        tasks.append(Task(job, vetting.hashes))
    return tasks
