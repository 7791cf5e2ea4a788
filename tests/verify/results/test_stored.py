"""What an earlier release wrote still opens. The files in tests/stored are never regenerated."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from verify.reports.formats import FORMATS

STORED = Path(__file__).parents[2] / "stored"


def test_a_report_of_format_1_replays(cli):
    status, output, _ = cli("replay", STORED / "report-format-1.json")
    done, _, total, *_ = output.split()
    assert status == 0 and done == total and int(total) > 25


@pytest.mark.parametrize("format", FORMATS)
def test_a_report_of_format_1_shows(cli, format):
    status, output, _ = cli("report", STORED / "report-format-1.json", "--format", format)
    assert status == 0 and "false-halving-is-optimal" in output


@pytest.mark.parametrize("stored", sorted(STORED.glob("report-*.json")))
def test_a_report_of_format_1_opens_whole(cli, stored):
    again, then = (
        json.loads(cli("report", stored, "--format", "json")[1]),
        json.loads(stored.read_text()),
    )
    for result in again["results"]:
        for link in (result, *result.get("links", ())):
            del link["tightness"]  # which is derived from the stored fields
    assert again["results"] == then["results"] and again["version"] == then["version"]


def test_a_journal_of_format_1_opens_and_keeps_its_points(cli, tmp_path):
    """They were computed by other source, so they are run again."""
    journal = shutil.copy(STORED / "journal-format-1.sqlite", tmp_path)
    for done in (0, 1):
        status, _, message = cli(
            "check", STORED / "claims-format-1.toml", "--resume", "--journal", journal
        )
        assert status == 0 and f"{done * 4} of 4 points done" in message
    with closing(sqlite3.connect(journal)) as database:
        assert database.execute("SELECT count(*) FROM points").fetchone() == (8,)
