"""Checking claims: `check(Claim(...))` in Python, `python -m verify` in a shell."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from verify.claims.claim import Claim
    from verify.claims.toml_file import load
    from verify.errors import BadInput
    from verify.reports.report import Report
    from verify.results.result import Result, Verdict
    from verify.running.schedule import check
    from verify.testing import assert_holds

__all__ = ["BadInput", "Claim", "Report", "Result", "Verdict", "assert_holds", "check", "load"]

# Imported on first use: `--help` and the pytest plugin must not wait for sympy.
_HOMES = {
    "BadInput": "errors",
    "Claim": "claims.claim",
    "Report": "reports.report",
    "Result": "results.result",
    "Verdict": "results.result",
    "assert_holds": "testing",
    "check": "running.schedule",
    "load": "claims.toml_file",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'verify' has no attribute {name!r}")
    importlib.import_module("verify.usercode.own_packages").import_siblings()
    return getattr(importlib.import_module(f"verify.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
