"""The built-in claims: ordinary claim files, read in the order of their names."""

from collections.abc import Sequence
from pathlib import Path

from bounds.formulas.syntax import suggestion
from verify.claims.claim import Claim
from verify.claims.toml_file import load
from verify.errors import BadInput

_FOLDER = Path(__file__).parent


def catalog_claims(prefixes: Sequence[str] = (), *, full: bool = False) -> list[Claim]:
    files = [file for file in sorted(_FOLDER.glob("*.toml")) if full or "sweeps" not in file.name]
    claims = [claim for file in files for claim in load(file)]
    names = [claim.name for claim in claims]
    for prefix in prefixes:
        if not any(name.startswith(prefix) for name in names):
            raise BadInput(f"no claim's name starts with `{prefix}`. {suggestion(prefix, names)}")
    return [claim for claim in claims if claim.name.startswith(tuple(prefixes) or "")]
