"""Checking claims: `check(Claim(...))` in Python, `python -m verify` in a shell."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from verify.api import Report, assert_holds, check
    from verify.claims.claim import Claim
    from verify.claims.toml_file import load
    from verify.errors import BadInput
    from verify.results.result import Result, Verdict

__all__ = ["BadInput", "Claim", "Report", "Result", "Verdict", "assert_holds", "check", "load"]

# Imported on first use: `--help` and the pytest plugin must not wait for sympy.
_HOMES = {
    "BadInput": "errors",
    "Claim": "claims.claim",
    "Report": "api",
    "Result": "results.result",
    "Verdict": "results.result",
    "assert_holds": "api",
    "check": "api",
    "load": "claims.toml_file",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'verify' has no attribute {name!r}")
    importlib.import_module("verify.usercode.own_packages").import_own_packages()
    return getattr(importlib.import_module(f"verify.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
