"""The claims of a saved report, and the user's consent to run their code."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from verify.catalog import catalog_claims
from verify.claims.claim import Claim, declaration, folder_of
from verify.claims.points import declared_values
from verify.claims.references import as_reported, references_in
from verify.claims.toml_file import from_table, load
from verify.errors import BadInput
from verify.reports.formats.text import paragraph
from verify.results.result import Section
from verify.running.trust import was_checked
from verify.usercode.reads import REWRITTEN, digest


class Consent:
    """Collects the code that a command would run, and refuses what the user has not agreed to."""

    def __init__(self, files: Sequence[Path], arguments: Namespace) -> None:
        self.known = [claim for file in files for claim in load(file)] + catalog_claims(full=True)
        self.arguments, self.allowed, self.untrusted = arguments, dict[Claim, Any](), set[str]()
        self._noted: set[Path] = set()

    def claim_of(self, section: Section) -> Claim:
        """The section's claim. Prints a note for each of its files that has changed."""
        file = Path(section.file) if section.file else None
        claim = from_table(section.name, section.declaration, file)
        claim = as_reported(replace(claim, folder=Path(section.folder)))
        named = (as_reported(known) for known in self.known if known.name == claim.name)
        same = next((known for known in named if declaration(known) == declaration(claim)), None)
        claim = same or claim
        self.allowed[claim] = references_in(claim) if same or was_checked(claim) else ()
        for changed in _changed_files(claim, section):
            if changed not in self._noted:
                self._noted.add(changed)
                note = f"note: {changed} has changed since the report was made"
                print(paragraph(note, ""), file=sys.stderr)
        return claim

    def references(self, claim: Claim, params: Mapping[str, Any]) -> tuple[str, ...]:
        """The references that this point runs. Any that lack consent are kept for `require`."""
        values = declared_values(claim, params)
        texts = (claim.learner, claim.like, claim.against, *values.values(), *claim.let.values())
        if any(isinstance(text, str) and text.startswith("<") for text in texts):
            raise BadInput(
                f"[{claim.name}] was checked with a Python object, which a report cannot hold; "
                "refer to it as 'file.py:Name(...)' to make it replayable"
            )
        references = references_in(claim, values)
        unasked = set(references).difference(self.allowed[claim])
        self.untrusted |= {f"{reference}   (from {folder_of(claim)})" for reference in unasked}
        return references

    def require(self) -> None:
        """Raise BadInput if any reference lacks consent, unless --trust was given."""
        if self.untrusted and not self.arguments.trust:
            raise BadInput(
                f"to {self.arguments.command} this report would run the code below. If you trust "
                "it, add --trust, or name the claim file after the report.\n    "
                + "\n    ".join(sorted(self.untrusted))
            )


def _changed_files(claim: Claim, section: Section) -> Iterable[Path]:
    then = {folder_of(claim) / name: x for name, x in section.hashes.items() if x != REWRITTEN}
    return [file for file in then if file.is_file() and digest(file) != then[file]]
