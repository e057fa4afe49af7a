import json
from fractions import Fraction as F
from pathlib import Path

import pytest

import exactinduct as ei

V1 = Path(__file__).parents[1] / "formats" / "problem_v1.toml"
LAPLACE = "regret(f, MaxLikelihood()) <= ln(n)/2 + 2"


def problem(*claims):
    Path("p.toml").write_text("let.k = 3\n" + "".join(f"[[claim]]\nup_to = 9\n{claim}\n" for claim in claims))
    return "p.toml"


@pytest.mark.parametrize(("up_to", "status"), [(52, 0), (60, 1)])
def test_verify_prints_what_python_returns(cli, up_to, status):
    verdict = ei.verify(LAPLACE, {"f": ei.Laplace()}, up_to=up_to)
    arguments = ["verify", LAPLACE, "--let", "f = Laplace()", "--up-to", up_to]
    assert cli(*arguments) == (status, f"{verdict}\n", "")
    assert cli(*arguments, "--json").objects == [verdict.as_dict()]


def test_a_limit_on_time_is_undecided(cli):
    assert cli("verify", "Ent(KT()) <= n + 1", "--up-to", 10**6, "--seconds", 0.05).status == 3
    assert cli("worst", "Ent(KT())", "--up-to", 10**6, "--seconds", 0.05).status == 3


def test_a_claim_may_start_with_a_minus(cli):
    assert cli("verify", "-ln(P(KT())) <= 3", "--on", "0110").status == 1
    assert cli("evaluate", "-(n)", "--length", 3).out == "-3\n"


def test_one_sequence_typed_in_a_file_or_piped(cli):
    Path("s.txt").write_text("01\n10\n")
    for source in ("0110", "s.txt", "-"):
        assert cli("evaluate", "P(KT())", "--on", source, stdin=b"0 1 1 0").out == "3/128 = 0.0234375\n"
    assert cli("evaluate", "count('sun')", "--alphabet", "sun,rain", "--on", "sun rain sun").out == "2\n"
    assert cli("evaluate", "P(KT()) == 1", "--on", "", "--json").objects[0]["value"] is True


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["verify", "n > 0"], "--up-to or --on"),
        (["verify", "n^2 > 0", "--up-to", 3], "** for a power"),
        (["verify", "P(f) > 0", "--up-to", 3, "--let", "f"], "NAME=VALUE"),
        (["verify", "n > a", "--up-to", 3, "--let", "a=1", "--let", "a=2"], "twice"),
        (["verify", "n > 0", "--up-to", 3, "--on", "0"], "each give a scope"),
        (["verify", "n > 0", "--on", "data.txt"], "no file data.txt"),
        (["verify", "n > 0", "--on", "data"], "no file 'data'"),
        (["verify", "n > 0", "--up-to", 3, "--record", "a"], "--record"),
        (["prove", "n > 0", "--record", "a"], "--record"),
        (["search", "n > 0", "--up-to", 3, "--emit", "a.py", "--certificate", "a.py"], "its own file"),
        (["verify", "missing.toml"], "no file missing.toml"),
        (["verify", "2**2**2**2**2**2 > n", "--up-to", 3], "limit"),
        (["verify", V1, "--let", "thrid=1"], "Did you mean third"),
        (["verify", V1, "--only", "exakt"], "Did you mean exact"),
        (["evaluate", "Ent(KT())"], "--on or --length"),
        (["table", "n", "--up-to", 2, "-o", "a", "--checkpoint", "a", "--force"], "its own file"),
        (["table", "n"], "--lengths"),
        (["table", "n", "n", "--up-to", 2], "Two columns"),
        (["table", "n", "--up-to", 2, "--format", "tex"], "Did you mean"),
    ],
)
def test_bad_input(cli, arguments, message):
    ran = cli(*arguments)
    assert (ran.status, ran.out) == (2, "") and message in ran.err and "Traceback" not in ran.err


@pytest.mark.parametrize(
    ("claims", "status", "summary"),
    [
        (['that = "n < 99"'] * 2, 0, "2 hold"),
        (['that = "n < k"', 'that = "n < 99"'], 1, "1 holds, 1 refuted"),
        (['that = "n < k"\nexpect = "refuted"', 'that = "n < 99"'], 0, "1 holds, 1 refuted; all as expected"),
        (['that = "n < 99"\nexpect = "refuted"'] * 2, 1, "2 hold; 2 NOT as expected"),
        (['that = "n < 99"', 'that = "n < k"\nexpect = "refuted"\nseconds = 0'], 3, "1 holds, 1 undecided"),
    ],
)
def test_the_status_of_a_file(cli, claims, status, summary):
    ran = cli("verify", problem(*claims))
    assert (ran.status, ran.out.splitlines()[-1]) == (status, f"2 claims: {summary}")


def test_options_replace_those_of_a_file(cli):
    path = problem('that = "n < k"')
    statuses = [
        cli("verify", path, *more).status for more in ([], ["--up-to", 2], ["--let", "k=10"], ["--on", "0"])
    ]
    assert statuses == [1, 0, 0, 0]


def test_verify_passes_over_the_effort_of_a_search_but_no_condition(cli):
    assert cli("verify", problem('that = "n > 0"\nseed = 1\nexamples = 5')).status == 0
    assert (
        "claim 1: where is not for this verb" in cli("verify", problem('that = "n > 0"\nwhere = "k < 2"')).err
    )


def test_an_error_names_its_claim_and_keeps_earlier_answers(cli):
    ran = cli("verify", problem('that = "n > 0"', 'that = "m > 0"'))
    assert ran.status == 2 and ran.out.startswith("holds") and "p.toml, claim 2: The name m" in ran.err


def test_workers_and_checkpoints_change_no_answer(cli):
    path = problem(*(f'that = "P(KT()) > 1/(k * {j})"' for j in (1, 10, 10**5)))
    plain = cli("verify", path, "--json")
    assert cli("verify", path, "--json", "--jobs", 2, "--checkpoint", "saved") == plain
    assert json.loads(Path("saved").read_text())["done"] == 3
    assert cli("verify", path, "--json", "--checkpoint", "saved") == plain
    for change in (["--let", "k=4"], ["--on", "0"]):
        assert "another problem" in cli("verify", path, "--checkpoint", "saved", *change).err


def test_a_sequence_of_numbers_has_a_checkpoint(cli):
    arguments = ["verify", "P(Geometric(1/2)) > 0", "--checkpoint", "saved", "--on"]
    assert [cli(*arguments, on).status for on in ("3,0", "3,0", "3,1")] == [0, 0, 2]


def test_certificates_are_saved_and_never_overwritten(cli):
    arguments = ["verify", "P(KT()) > 1/9", "--up-to", 9, "--certificate", "c.json"]
    assert cli(*arguments).status == 1
    assert json.loads(Path("c.json").read_text()) == ei.verify("P(KT()) > 1/9", up_to=9).certificate()
    assert (cli(*arguments).status, cli(*arguments, "--force").status) == (2, 1)
    cli("verify", problem('that = "n < k"', 'that = "n > 0"'), "--certificate", "c.json")
    assert sorted(map(str, Path().glob("c*"))) == ["c-1.json", "c-2.json", "c.json"]


def test_each_verb_runs_its_part_of_a_file(cli):
    for verb, count in {"verify": 3, "evaluate": 2, "worst": 1, "table": 3}.items():
        ran = cli(verb, V1, "--json")
        assert (ran.status, len(ran.objects)) == (0, count) and "also has" in ran.err
    assert cli("evaluate", V1, "--let", "p=1/5").status == 1


def test_json_has_a_huge_value_in_full(cli):
    [found] = cli("evaluate", "P(Bernoulli(1/3))", "--on", "1" * 2000, "--json").objects
    assert F(found["exact"]) == F(1, 3**2000)


def test_worst(cli):
    [found] = cli("worst", "regret(KT(), MaxLikelihood())", "--length", 2, "--json").objects
    assert (found["exact"], found["witness"], found["unit"]) == ("ln(8/3)", "00", "nats")


def test_table(cli):
    arguments = ["table", "half n=n/2", "+n", "--lengths", "1,4..8:4"]
    assert cli(*arguments, "--format", "csv").out == "n,half n,'+n\n1,0.5,1\n4,2,4\n8,4,8\n"
    assert cli(*arguments, "-o", "t.tex") == (0, "", "")
    assert (
        Path("t.tex").read_text() == ei.table({"half n": "n/2", "+n": "+n"}, lengths=[1, 4, 8]).latex() + "\n"
    )
    assert cli(*arguments, "-o", "t.tex").status == 2
