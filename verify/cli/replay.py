"""The command `replay`."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from verify.cli.saved import Consent
from verify.errors import BadInput
from verify.formatting import point_text
from verify.judging.replay import SavedProof, SavedRun, saved_proofs, saved_runs
from verify.reports.formats.text import paragraph
from verify.results.json_file import as_a_report, read_report
from verify.running.job import Job
from verify.running.pool import run_in_forks
from verify.running.settings import Settings


def run(arguments: Namespace) -> int:
    settings = Settings(timeout=arguments.timeout, jobs=arguments.jobs)
    consent, jobs, what = Consent(arguments.files, arguments), [], "witnesses"
    sections, made_with = read_report(arguments.report)
    is_other = made_with.get("version") != settings.reported["version"]
    for section in sections:
        with as_a_report(arguments.report):
            claim = consent.claim_of(section)
            proofs = [x for r in section.results for x in saved_proofs(r, claim, section.statement)]
            runs = [saved for result in section.results for saved in saved_runs(result)]
            runs = [replace(saved, is_from_another_version=is_other) for saved in runs]
            evidence: list[SavedRun | SavedProof] = [*runs, *proofs]
            for saved in evidence:
                references = consent.references(claim, saved.params)
                job = Job(
                    saved.difference,
                    claim,
                    references,
                    is_isolated=bool(references),
                    timeout=settings.timeout,
                    import_seconds=settings.import_seconds,
                    params=saved.params,
                )
                jobs.append(job)
        what = "witnesses and proofs" if proofs else what
    consent.require()
    failures = _failures(jobs, settings)
    for failure in dict.fromkeys(failures):
        print(paragraph(failure, ""))
    print(f"{len(jobs) - len(failures)} of {len(jobs)} {what} reproduced.")
    return int(bool(failures))


def _failures(jobs: Sequence[Job], settings: Settings) -> list[str]:
    outcomes = dict(run_in_forks(dict(enumerate(jobs)), settings.jobs))
    failures = []
    for number, job in enumerate(jobs):
        if isinstance(difference := outcomes[number].value, BadInput):
            raise difference
        if difference:
            place = f"{job.claim.name} {point_text(job.params)}".strip()
            failures.append(f"FAILED {place}: {getattr(difference, 'message', difference)}")
    return failures
