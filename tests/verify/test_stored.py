"""What an earlier release wrote still opens. The files in tests/stored are never regenerated."""

import json
from pathlib import Path

import pytest

from verify.options import FORMATS

STORED = Path(__file__).parents[1] / "stored"


def test_a_report_of_format_1_replays(cli):
    status, output, _ = cli("replay", STORED / "report-format-1.json")
    done, _, total, *_ = output.split()
    assert status == 0 and done == total and int(total) > 25


@pytest.mark.parametrize("format", FORMATS)
def test_a_report_of_format_1_shows(cli, format):
    status, output, _ = cli("report", STORED / "report-format-1.json", "--format", format)
    assert status == 0 and "false-halving-is-optimal" in output


def test_a_report_of_format_1_opens_whole(cli):
    stored = STORED / "report-format-1.json"
    again, then = (
        json.loads(cli("report", stored, "--format", "json")[1]),
        json.loads(stored.read_text()),
    )
    assert again["results"] == then["results"] and again["version"] == then["version"]
