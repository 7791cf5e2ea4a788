import pytest

GOOD = {
    "claim": '"mistakes <= n + 1"',
    "learner": '"FindS(n)"',
    "against": '"Online(Monomials(n))"',
    "for": "{ n = 2 }",
}
EXPERTS = {"claim": None, "theorem": '"weighted-majority"', "learner": '"WeightedMajority(n, 1/2)"'}


@pytest.mark.parametrize(
    "changes, cause",
    [
        ({"agianst": '"x"'}, "Did you mean `against`?"),
        ({"claim": '"mistaks <= n"'}, "Did you mean `mistakes`?"),
        ({"claim": '"mistakes <= n/2n"'}, "ambiguous"),
        ({"claim": '"mistakes"'}, "expected a relation"),
        ({"claim": '"n <= 3"'}, "mentions nothing that the game measures"),
        ({"claim": '"mistakes <= worst(mistakes)"'}, "mixes worst"),
        ({"claim": '"mistakes <= 9^9^9"'}, "100,000 digits"),
        ({"claim": '"mistakes <= ldim(Monomials(30))"'}, "limit is 1,000,000"),
        ({"claim": '"mistakes <= 2E-1"', "let": "{ E = 1 }"}, "`2*10^-1` or `2 E - 1`"),
        ({"claim": '"mistakes <= 2e+1"'}, "ambiguous"),
        ({"assume": '"(n == 0 or n > 3)"'}, "inside brackets"),
        ({"claim": "5"}, "must be text"),
        ({"learner": '"Finds(n)"'}, "Did you mean `FindS`?"),
        ({"learner": '"Winnow(n, alfa=2, theta=1)"'}, "Did you mean `alpha`?"),
        ({"learner": '"Winnow(n)"'}, "it takes (n, alpha, theta)"),
        ({"learner": '"Winnow(n, 2, sqrt(2))"'}, "write a decimal such as 1.41421"),
        ({"learner": '"WeightedMajority(n, 1.5)"'}, "beta=1.5 is outside [0, 1)"),
        ({"learner": '"FindS(n + 1)"'}, "takes 3 bits"),
        ({"learner": '"FindS(n/4)"'}, "n=0.5 must be a whole number"),
        ({"learner": '"Monomials(n)"'}, "is not a learner"),
        ({"learner": '"absent.py:Mine(n)"'}, "there is no file"),
        ({"against": '"Monomials(n)"'}, "is not a game"),
        ({"against": '"Online(3)"'}, "is not a concept class"),
        ({"against": None}, "give both or neither"),
        ({"for": '{ n = "1..10^9" }'}, "limited to 100,000 points"),
        ({"for": '{ n = "3..1" }'}, "is empty"),
        ({"for": "{ n = 1/2 }"}, "go in quotes"),
        ({"for": "{ n = nan }"}, "not a number"),
        ({"let": '{ a = "b", b = "a" }'}, "in terms of itself"),
        ({"let": "{ n = 3 }"}, "defined twice"),
        ({"expect": '"refuuted"'}, "Give verified or refuted"),
        ({"against": '"Online(Concepts(3, 4))"'}, "do not fit"),
        ({"let": f"{{ a = {'[' * 300}{']' * 300} }}"}, "nested too deeply"),
        ({"effort": "0"}, "above 0"),
        ({"theorem": '"find-s"'}, "not both"),
        ({"claim": None, "theorem": '"winow"'}, "Did you mean `winnow`?"),
        ({"claim": None, "theorem": '"winnow"'}, "`alpha` has no value"),
        ({**EXPERTS, "against": '"Experts(n, 1)"'}, "`m` has no value"),
        ({**EXPERTS, "against": '"Experts(n, 1)"', "let": "{ m = 0 }"}, "but 1 in `best`"),
    ],
)
def test_bad_input_is_refused_with_its_cause(cli, write, changes, cause):
    keys = "\n".join(f"{key} = {value}" for key, value in {**GOOD, **changes}.items() if value)
    status, output, message = cli("check", write("c.toml", f"[mine]\n{keys}\n"))
    assert (status, output) == (2, "")
    assert cause in message and "c.toml" in message
    assert "[mine]" in message or "TOML" in message


@pytest.mark.parametrize(
    "text, cause",
    [("", "no claim"), ('claim = "1 < 2"', "reserved"), ("format = 2", "reads format 1")],
)
def test_files_that_hold_no_claims(cli, write, text, cause):
    status, _, message = cli("check", write("c.toml", text))
    assert status == 2 and cause in message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_saved_forms_read_like_the_clean_file(cli, tmp_path, encoding):
    text = '[a]\r\nclaim = “n² – 2·n == 3”\r\nfor = { n = –1 }\r\nexpect = "verified"\r\n'
    (tmp_path / "c.toml").write_bytes(text.encode(encoding))
    status, output, _ = cli("check", "c.toml")
    assert status == 0 and "n=-1" in output
