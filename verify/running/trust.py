"""A record of the claims that this user has checked, which `replay` may run without --trust."""

import json
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path

from verify.claims.claim import Claim, declaration, folder_of
from verify.claims.references import references_in


def remember(claims: Iterable[Claim]) -> None:
    for mark in map(_mark, filter(references_in, claims)):
        with suppress(OSError):  # then `replay` will ask for --trust
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.touch()


def was_checked(claim: Claim) -> bool:
    """Whether this user has checked the same declaration, on the code in the same folder."""
    return _mark(claim).exists()


def _mark(claim: Claim) -> Path:
    identity = json.dumps([str(folder_of(claim)), declaration(claim)], sort_keys=True)
    return user_cache_path("tightbound") / "checked" / sha256(identity.encode()).hexdigest()
