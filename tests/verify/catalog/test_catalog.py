import json

from bounds import THEOREMS
from verify.catalog import catalog_claims


def test_every_misstatement_is_caught_and_replays(shell, tmp_path):
    """.ci/run checks and replays the whole catalog, from the wheel."""
    done = shell("catalog", "false-", "--out", "catalog.json")
    assert done.returncode == 0, done.stderr
    report = json.loads((tmp_path / "catalog.json").read_text())
    refuted = {result["claim"] for result in report["results"] if result["verdict"] == "refuted"}
    outgrown = {
        claim["name"]: [e["parameter"] for e in claim["growth"]["exponents"] if e["outgrown"]]
        for claim in report["claims"]
        if claim["growth"]
    }
    caught = refuted | {name for name, parameters in outgrown.items() if parameters}
    assert caught == {claim.name for claim in catalog_claims(["false-"])}
    replayed = shell("replay", "catalog.json")
    assert replayed.returncode == 0, replayed.stdout


def test_every_misstatement_has_its_repair():
    assert all(claim.note.startswith("Repair: ") for claim in catalog_claims(["false-"]))


def test_every_theorem_is_checked():
    checked = {name for claim in catalog_claims() for name in (claim.theorem, claim.name)}
    assert set(THEOREMS) <= checked


def test_the_overview_has_a_line_for_each_claim(cli, monkeypatch):
    few = catalog_claims(["find-s-has", "false-ceiling"])
    monkeypatch.setattr("verify.cli.check.catalog_claims", lambda names, full: few)
    _, _, *lines = cli()[1].partition("\n\n")[0].splitlines()
    assert [line.split()[:3] for line in lines] == [
        ["find-s-has-no-false-positives", "verified", "1"],
        ["false-ceiling", "refuted", "as"],
    ]
    assert "c=3" in cli("--points")[1]
