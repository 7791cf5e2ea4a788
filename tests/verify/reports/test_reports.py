"""A saved run in every format, with hostile text in every place that a user can put some."""

import csv
import html
import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bounds import THEOREMS
from bounds.formulas.parser import parse
from bounds.formulas.typesetting import typeset
from verify import Claim, check, load
from verify.reports.formats import FORMATS

HOSTILE = '=1+<script>alert("x")</script> \\input{x} $a_b^{ & %#~ [1] -- é 漢 😀 \x1b[31m ]]>'
LEARNER = f"""
from pathlib import Path
Path(__file__).with_name("was-imported").touch()

class Crashes:
    def __init__(self, text): pass
    def predict(self, x): raise ValueError({HOSTILE!r})
    def update(self, x, y): pass
"""
CLAIMS = f"""
[fine]
theorem = "winnow-standard"
learner = "Winnow(n, alpha=2, theta=n/2)"
against = "Online(Disjunctions(n, k))"
for     = {{ n = [2, 4, 64], k = [1, 2] }}
effort  = 0.02

[estimated]
claim   = "samples <= 40 / eps"
learner = "FewestDisagreements(Intervals(9))"
against = 'Sample(Intervals(9), eps, 0.1, noise=0.1, distribution="uniform", target="{{2..6}}")'
for     = {{ eps = [0.05, 0.2] }}
effort  = 0.2

[{json.dumps(HOSTILE, ensure_ascii=False)}]
claim   = "mistakes <= n"
learner = "FindS(n)"
against = "Online(Monomials(n))"
for     = {{ n = [2, 3], text = ['"<i>$&</i>"', '"=A1"'] }}
assume  = "n > 1"
note    = {json.dumps(HOSTILE, ensure_ascii=False)}

[crashes]
claim   = "mistakes <= 1"
learner = "mine.py:Crashes(1)"
against = "Online(Singletons(2))"
"""


def needs(program):
    """CI installs these programs, and there a missing one is a failure."""
    if not (found := shutil.which(program)) and not os.environ.get("CI"):
        pytest.skip(f"{program} is not installed")
    return found


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "mine.py").write_text(LEARNER, encoding="utf-8")
    (folder / "claims.toml").write_text(CLAIMS, encoding="utf-8")
    report = check(load(folder / "claims.toml"), seed=7)
    report.path = folder / "saved.json"
    report.path.write_text(report.render("json"))
    return report


@pytest.mark.parametrize("format", FORMATS)
def test_a_saved_run_shows_as_the_run_did(report, cli, format):
    status, output, _ = cli("report", report.path, "--format", format)
    assert status == 0 and output == report.render(format) and "\x1b" not in output


def test_showing_a_run_loads_none_of_its_code(report, shell):
    (marker := report.path.with_name("was-imported")).unlink()
    assert shell("report", report.path, "--format", "latex").returncode == 0
    assert not marker.exists()


@pytest.mark.parametrize("width", [1300, 360])
def test_the_page_in_a_browser(report, tmp_path, width):
    from playwright.sync_api import sync_playwright

    (file := tmp_path / "report.html").write_text(report.render("html"), encoding="utf-8")
    quiet = ["--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=needs("chromium"), args=quiet)
        page, seen = browser.new_page(viewport={"width": width, "height": 800}), []
        page.on("request", lambda request: seen.append(request.url))
        page.on("console", lambda message: seen.append(message.text))
        page.goto(file.as_uri())
        assert seen == [file.as_uri()] and page.locator("script, i").count() == 0
        assert '<script>alert("x")</script>' in page.locator("tbody tr").first.inner_text()
        assert "seed 7" in page.locator("p").first.inner_text()
        assert page.locator("#claim-0 math mfrac").first.bounding_box()["height"] > 15
        assert page.locator("#claim-0 svg").count() == 3
        plot = page.locator("#claim-0 svg").first
        assert "worst, exact" in plot.text_content() and "worst, searched" in plot.text_content()
        assert 250 < plot.bounding_box()["width"] < width
        assert "estimated (95%)" in page.locator("#claim-1 svg").text_content()
        rounds = page.locator("#claim-0 details details table").first
        assert not rounds.is_visible()
        page.locator("#claim-0 summary").first.click()
        page.locator("#claim-0 details details summary").first.click()
        assert rounds.is_visible() and "mistake" in rounds.inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_an_error_bar_holds_its_estimate(report):
    for result in (r for r in report if r.claim == "estimated"):
        bar = result.witness["error_bar"]
        assert 0 < bar["low"] <= result.worst <= bar["high"] < 2 * result.worst


def compiled(source, folder):
    (folder / "report.tex").write_text(source, encoding="utf-8")
    command = [needs("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "report.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
    return subprocess.check_output([needs("pdftotext"), "report.pdf", "-"], cwd=folder, text=True)


def test_latex_compiles_and_keeps_text(report, tmp_path):
    text = "".join(compiled(report.render("latex"), tmp_path).split())
    assert r"\input{x}$a_b^{&%#~[1]--é[U+6F22]" in text and "seed7" in text


def test_latex_compiles_any_letter_and_every_theorem(tmp_path):
    letters = "".join(map(chr, [*range(1, 0x400), *range(0x2010, 0x2030), *range(0x2200, 0x2270)]))
    source = check(Claim("1 < 2", note=letters, name="*[x]")).render("latex")
    formulas = "\n\n".join(f"${t.latex}$" for t in THEOREMS.values())
    assert "ÀÁÂ" in compiled(
        source.replace(r"\end{document}", formulas + r"\end{document}"), tmp_path
    )


@pytest.mark.parametrize(
    "typed, latex",
    [
        ("a - (b - c)", r"a - \left(b - c\right)"),
        ("(a b)^2 (-c)", r"\left(a \, b\right)^{2} \, \left(- c\right)"),
        ("sum(i, i, 1, k) + 1e-30", r"\left(\sum_{i = 1}^{k} i\right) + 1 \cdot 10^{-30}"),
        ("2 * 3^k", r"2 \cdot 3^{k}"),
        ("(a^b)^c", r"\left(a^{b}\right)^{c}"),
        ("(1/2)^n != 0.25", r"\left(\frac{1}{2}\right)^{n} \neq 0.25"),
        ("⌈η_b⌉ n!", r"\left\lceil \eta_{b}\right\rceil \, n!"),
    ],
)
def test_typesetting_keeps_the_meaning(typed, latex):
    assert typeset(parse(typed)) == latex


def test_a_spreadsheet_runs_no_cell(report):
    rows = list(csv.DictReader(io.StringIO(report.render("csv").removeprefix("\ufeff"))))
    assert len(rows) == len(report.results) and rows[6]["eps"] == "0.05"
    assert rows[8]["claim"].startswith("'=1+<script>") and rows[8]["worst"] == "3"
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())


def test_xml_and_markdown_keep_text(report):
    suites = ElementTree.fromstring(report.render("junit"))
    assert "<script>" in suites[2].get("name") and "\\<script\\>" in report.render("markdown")


def test_a_notebook_gets_the_page_without_its_frame(report):
    assert report._repr_html_() in report.render("html") and "<body" not in report._repr_html_()


def test_plots_as_files(report, cli, tmp_path):
    assert cli("report", report.path, "--plots", "figures")[0] == 0
    files = sorted(file.name for file in (tmp_path / "figures").iterdir())
    assert len(files) == 12 and {"fine-n.pdf", "fine-worst-run.svg", "estimated-eps.pdf"} <= set(
        files
    )
    assert (tmp_path / "figures" / "fine-n.pdf").read_bytes().startswith(b"%PDF")


def test_what_changed(cli):
    for name, bound, values in [("old", "n + 1", "n=1,2,3"), ("new", "2n - 1", "n=1,2,4")]:
        players = ["--learner", "FindS(n)", "--against", "Online(Monomials(n))"]
        keys = ["--claim", f"mistakes <= {bound}", *players, "--for", values]
        cli("check", *keys, "--out", f"{name}.json")
    status, output, _ = cli("report", "old.json", "new.json")
    lines = [" ".join(line.split()) for line in output.splitlines()]
    assert status == 0 and lines[-1] == "3 points changed, and 1 did not."
    assert {"claim n=1 verdict verified refuted", "claim n=4 verdict absent verified"} <= set(lines)
    assert "claim n=1 bound 2 1" in lines and "now fails" in output
    assert cli("report", "new.json", "new.json")[1].strip() == "0 points changed, and 3 did not."


@pytest.mark.parametrize("content", ["", "[]", '{"format": 2}', '{"format": 1, "claims": [{}]}'])
def test_what_is_no_report(cli, write, content):
    assert cli("report", write("other.json", content))[0] == 2


def test_an_unusable_output_is_refused_and_a_failure_leaves_the_old_one(cli, write, monkeypatch):
    claims, old = write("c.txt", '[a]\nclaim = "1 < 2"'), write("old.json", "precious")
    for out in ("nowhere/r.json", ".", "c.txt", "c.txt/r.json"):
        assert cli("check", claims, "--out", out)[:2] == (2, "")

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    status, output, message = cli("check", claims, "--out", old)
    assert status == 2 and "No space" in message and json.loads(output)["results"]
    assert old.read_text() == "precious" and not list(Path().glob(".tightbound*"))


@pytest.mark.parametrize(
    "claim, tightness",
    [
        ("mistakes <= n + 1 <= 10 n", "of `mistakes <= n + 1`: the worst case is 1.00 times"),
        ("mistakes <= O(1)", "4.00 times what stands in O(...) at n=3"),
        ("worst(mistakes) >= n/2", "2.67 times the bound at n=3"),
    ],
)
def test_tightness_is_the_learners_and_the_nearest(claim, tightness):
    players = {"learner": "FindS(n)", "against": "Online(Monomials(n))", "for_": {"n": "1..3"}}
    assert tightness in html.unescape(check(Claim(claim, **players)).render("html"))


def test_a_change_in_an_earlier_link(cli):
    for n in (1, 2):
        players = ["--learner", f"FindS({n})", "--against", f"Online(Monomials({n}))"]
        cli("check", "--claim", "mistakes <= 9 <= 10", *players, "--out", f"{n}.json")
    assert "worst in mistakes <= 9 2 3" in " ".join(cli("report", "1.json", "2.json")[1].split())


def test_a_searched_interval_is_no_sweep(cli, tmp_path):
    keys = ["--claim", "n b <= n", "--for", "n=2,3", "b=(0,1)", "--effort", 0.05]
    cli("check", *keys, "--plots", "p")
    assert {file.name for file in (tmp_path / "p").iterdir()} == {"claim-n.pdf", "claim-n.svg"}


def test_a_folder_may_be_named_like_a_command(cli, tmp_path):
    assert cli("--plots", "report", "check", "--claim", "n < 9", "--for", "n=1,2")[0] == 0
    assert (tmp_path / "report" / "claim-n.svg").exists()


def test_a_claim_that_went_unchecked_is_not_said_to_pass(cli, tmp_path):
    keys = ["--claim", "n <= 1", "--for", "n=1,2"]
    cli("check", *keys, "--out", "fails.json")
    cli("check", *keys, "--assume", "n > 2", "--out", "skipped.json")
    saved = json.loads((tmp_path / "fails.json").read_text())
    (tmp_path / "cut.json").write_text(json.dumps({**saved, "results": saved["results"][:1]}))
    assert "now goes unchecked" in cli("report", "fails.json", "skipped.json")[1]
    assert "now is unfinished" in cli("report", "fails.json", "cut.json")[1]


@pytest.mark.parametrize(
    "claim, sides",
    [
        ("2^250 + 1 <= 2^250", "1.809e+75 against 1.809e+75, compared exactly."),
        ("200^200 <= 200!", "> 1e308 against > 1e308, compared exactly."),
        ("2^70 + 1 <= 2^70", f"against {2**70}."),
    ],
)
def test_huge_sides_are_not_cut(claim, sides):
    assert sides in str(check(Claim(claim)))


@pytest.mark.parametrize("base", ["binomial(n, k)", "|n|", "floor(n)", "sqrt(n)", "n!", "ln(n)"])
def test_an_exponent_is_raised_on_the_page(base):
    page = check(Claim(f"({base})^2 > 0", let={"n": 3, "k": 1})).render("html")
    formula = ElementTree.fromstring(page[page.index("<math") : page.index("</math>")] + "</math>")
    assert ["".join(child.itertext()) for child in next(formula.iter("msup"))][1:] == ["2"]


def test_a_plot_tells_close_values_apart_and_counts_what_it_leaves_out():
    page = check(Claim("x < 1", for_={"x": [0.0010001, 0.0010002, 2]}, assume="x < 2")).render(
        "html"
    )
    assert ">0.0010002<" in page and "Left out: 1 point" in page


@pytest.mark.parametrize(
    "claim, learner, game, shown",
    [
        ("mistakes <= 0", "Perceptron(2)", "Separable(2, 1, 1/2)", "The label is the side of ("),
        ("loss <= 1/2", "GradientDescent(2, 1)", "Regression(2, 1, 1)", "The best weights are ("),
        ("queries <= 2", "MonotoneDNFLearner(2)", "Teacher(MonotoneDNFs(2, 1))", "2 member"),
        ("error <= 0", "SQMonomials(2, 0.1)", "StatisticalOracle(Monomials(2))", "too small"),
        (
            "failure <= 0.1",
            "FewestDisagreements(IndependentRivals(20))",
            "Sample(IndependentRivals(20), 0.1, size=5, distribution=IndependentBits(0.2))",
            "Each bit is 1 with chance 0.2.",
        ),
    ],
)
def test_each_kind_of_witness_is_shown(claim, learner, game, shown):
    report = check(Claim(claim, learner=learner, against=game, effort=0.02))
    assert shown in " ".join(str(report).split())


@pytest.mark.parametrize("format", ["markdown", "html", "latex"])
def test_a_comparison_keeps_text_in_every_format(report, cli, tmp_path, format):
    cli("check", "--claim", "1 < 2", "--out", "other.json")
    status, output, _ = cli("report", report.path, "other.json", "--format", format)
    assert status == 0 and "is gone" in output and "is new" in output
    assert "<script>" not in output and not re.search(
        r"(?<!\\)\\input", output * (format == "latex")
    )


def test_an_unbounded_point_is_marked():
    keys = {"learner": "Winnow(n, 2, 1)", "against": "Online(Parities(n))", "for_": {"n": [1, 2]}}
    assert "unbounded" in check(Claim("mistakes <= 9", **keys)).render("html")


def test_an_interrupted_run_says_so_in_every_summary(report, cli, write):
    saved = json.loads(report.path.read_text())
    cut = write("cut.json", json.dumps({**saved, "results": saved["results"][:2]}))
    assert "INTERRUPTED with 11 points" in cli("report", cut)[1]
    assert "unfinished" in cli("report", cut, "--format", "html")[1]
    assert ElementTree.fromstring(cli("report", cut, "--format", "junit")[1]).get("errors") == "4"
