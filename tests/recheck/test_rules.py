"""Each rule with unknowns, on the smallest argument that it accepts, and on forgeries that one check stops."""

import pytest

from tests.recheck.forging import REPLAY, answer

NAMES = {
    "p": "Between(0, 1)",
    "q": "Between(0, 1)",
    "r": "Between(0, 1, open=True)",
    "f": "Markov({'0': [1/3, 2/3], '1': [3/4, 1/4]})",
    "fair": "Uniform()",
    "zeros": "Bernoulli(0)",
    "stops": "Chain({'a': {'0': (1, 'a')}})",
}


def split(sign, *cases):
    return {"sign": sign, "cases": list(cases or [{}] * 3)}


def cases(tree):
    return {"rule": "cases", "cases": [["0", tree]]}


def direct(tree=None, states=1):
    return {"rule": "direct", "defined": [{}] * states, "cases": [tree or {}] * states}


def induction(using, start, tree=None, ending=None, **changes):
    step = {"step": [[tree or {}]] * 2, "ending": [ending or {}]}
    rest = {"defined": [{}], "below": [], "base": []} | step | changes
    return {"rule": "induction", "using": using, "itself": ending is None, "from": start} | rest


def witness(sequence, **values):
    return {"rule": "witness", "sequence": sequence, "values": values}


def root(polynomial, low="0", high="1"):
    return {"rule": "root", "sequence": "0", "polynomial": polynomial, "low": low, "high": high}


ONE, EMPTY = {"on": "0"}, {"at_least": 0}
EVER, SUM = "(1 if ever(count('1') > 0) else 0)", "total(outcome('1'))"
SEEN = split(EVER, {}, split("count('1')"), split("count('1')"))
KEPT = split(f"{SUM} - count('1')")


@pytest.mark.parametrize(
    ("claim", "argument", "scope"),
    [
        ("2 <= n <= 3", REPLAY, {"at_least": 2, "up_to": 3}),
        ("count('1') == 0", REPLAY, ONE),
        ("P(Rule('p')) >= 0", cases(split("P(Rule('p', {'p': 'Between(0, 1)'}))")), ONE),
        ("exp(r/(1 + pi)) > 0", REPLAY, ONE),
        ("0 < r < 1 and 0 <= p <= 1", REPLAY, ONE),
        ("abs(2*p - 1) <= 1", cases(split("2*p - 1")), ONE),
        ("p < 1/2", cases(split("2*p - 1")), ONE | {"where": "2*p < 1"}),
        ("P(Bernoulli(2*p)) <= 1", cases(split("2*p - 1")), ONE | {"where": "2*p <= 1"}),
        ("(p - q)**2 >= 0", cases({"factors": ["1/0", "1/(2*p - 1)", "inf", "1", "p*(p - q)"]}), ONE),
        ("E(1/p if count('1') > 0 else 0, under=Bernoulli(p)) <= 1", cases(split("p")), ONE),
        ("E(Ent(zeros), under=Bernoulli(p)) >= 0", cases(split("p")), ONE),
        ("P(Dirichlet([p + 1, 1])) == (p + 1)/(p + 3)", REPLAY, {"on": "00"}),
        ("n >= 2", direct(), {"at_least": 2}),
        ("n >= 0", direct(), EMPTY),
        ("n >= 0 and n >= 1", {"rule": "parts", "parts": [direct()] * 2}, {}),
        ("next(f, '1') >= 1/4", direct(states=2), {}),
        ("P(f) > 0 and P(KT(order=1)) > 0 and P(MaxLikelihood()) > 0", direct(states=2), {}),
        ("P(Bernoulli(r)) > 0 and P(zeros) >= 0", direct(), {}),
        ("P(stops) >= 0", direct(states=2), {}),
        ("0 < next(LZ78(), '0') < 1 and 0 < next(LZ78(), '1') < 1", direct(), {}),
        ("next(KT(), '1') == (count('1') + 1/2)/(n + 1)", direct(), {}),
        ("next(Rule('1/3'), '1') == 1/3", direct(), {}),
        ("step(P(LZ78())/P(fair), under=fair) == P(LZ78())/P(fair)", direct(), {}),
        ("P(Consensus([fair, KT()])) > P(fair)/2", direct(), {}),
        ("next(Consensus([fair, Bernoulli(3/4)]), '1') < 3/4", direct(), {}),
        ("implies(P(MDL([zeros])) > 0, next(MDL([zeros]), '1') <= 1)", direct(split("P(MDL([zeros]))")), {}),
        (f"step({SUM}, under=fair) == {SUM} + 1/2", direct(), {}),
        (f"{SUM} == count('1')", induction(None, 0, KEPT), {}),
        (f"{SUM} <= n", induction(f"{SUM} == count('1')", 2, KEPT, KEPT), {}),
        ("n >= 3", induction("True", 0, {}, {}), {"at_least": 3}),
        ("n != 0", induction("True", 1, {}, {}), {}),
        ("n >= 0", induction("P(Bernoulli(p)) >= 0", 0), {}),
        (f"{EVER} <= count('1')", induction(None, 0, SEEN, defined=[SEEN]), {}),
        ("count('1') < 2", witness("11"), {"at_least": 2, "up_to": 2}),
        ("count('1') < 2", witness("11"), {"on": "11"}),
        ("p != 1/3 or q != 1", witness("0", p="1/3", q="1"), {"where": "p < q"}),
        ("p*p != 1/2", root("2*p*p - 1"), {}),
        ("p*p != 1/2", root("2*p*p - 1", "1e-5000"), {}),
    ],
)
def test_an_argument_that_is_confirmed(claim, argument, scope):
    assert answer(claim, argument, NAMES, **scope).startswith("confirmed")


@pytest.mark.parametrize(
    ("claim", "argument", "scope", "reason"),
    [
        ("n > 2", REPLAY, {"at_least": 2, "up_to": 3}, "On '00': it is false"),
        ("count('1') < 3", REPLAY, {"at_least": 2, "up_to": 3}, "On '111': it is false"),
        ("n > 0", REPLAY, {}, "only a bounded scope"),
        ("n > 0", direct(), ONE, "One sequence"),
        ("n > 0", {"rule": "cases", "cases": [["0", {}], ["0"]]}, ONE, "malformed"),
        ("n > 0", {"rule": "cases", "cases": ["01"]}, ONE, "malformed"),
        ("n > 0", REPLAY, ONE | {"at_least": 1}, "malformed"),
        ("n > 0", REPLAY, ONE | {"where": "n > 1"}, "malformed"),
        ("n > 0", REPLAY, {"at_least": 2, "up_to": 1}, "malformed"),
        ("p >= 0", REPLAY, ONE | {"names": {"p": "Between(1, 0)"}}, "malformed"),
        ("p < 0", REPLAY, ONE | {"names": {"p": "Between(1, 1, open=True)"}}, "malformed"),
        ("p > 0", REPLAY, ONE | {"names": {"p": "Between(0, 1, open=False)"}}, "not settled"),
        ("p < 1", REPLAY, ONE, "not settled"),
        ("2*p >= 1", cases(split("2*p - 1")), ONE, "it is false"),
        ("2*p != 1", cases(split("2*p - 1")), ONE, "it is false"),
        ("2*p <= 1", cases(split("2*p - 1")), ONE, "it is false"),
        ("2*p <= 1", cases(split("2*p - 1", {}, {})), ONE, "three cases"),
        ("2*p <= 1", cases(split("inf")), ONE, "three cases"),
        ("p >= 0", cases(split("q")), ONE, "foreign"),
        ("p >= 0", cases(split("P(f)")), ONE, "foreign"),
        ("P(Rule('p')) >= 0", cases(split("P(Rule('p', {'p': 'Between(0, 2)'}))")), ONE, "foreign"),
        ("p >= 0", cases(split(SUM)), ONE, "foreign"),
        ("len([Bernoulli(2*p)]) > 0", cases(split("2*p - 1")), ONE, "no value"),
        ("E(1/0 if count('1') > 0 else 0, under=Bernoulli(r)) <= 1", REPLAY, ONE, "no value"),
        ("exp(1/r) > 0", REPLAY, ONE, "cannot be rechecked"),
        ("P(Dirichlet([p, p])) > 0", cases(split("next(Dirichlet([p, p]), '1')")), ONE, "not settled"),
        ("floor(r) == 0", REPLAY, ONE, "cannot be rechecked"),
        ("floor(1/r) > 0", REPLAY, ONE, "cannot be rechecked"),
        ("p >= 0", cases({"factors": [1]}), ONE, "must be a string"),
        ("2*p < 1", witness("0", p="1/2/3"), {}, "not a rational"),
        ("n > 0", REPLAY, ONE | {"alphabet": ["0", ""]}, "different strings"),
        ("n > 0", REPLAY, ONE | {"alphabet": ["0", 1]}, "different strings"),
        ("n > 0", REPLAY, {"alphabet": [], "up_to": 1}, "different strings"),
        ("n > 0", {"rule": "faith"}, {}, "no rule"),
        ("n >= 2", direct(), {}, "not settled"),
        ("n <= 1", direct(), {}, "not settled"),
        ("n >= 0 and n >= 2", {"rule": "parts", "parts": [direct()] * 2}, {}, "not settled"),
        ("n >= 0 and n >= 2", {"rule": "parts", "parts": [direct()]}, {}, "needs an argument"),
        ("next(f, '1') > 1/4", direct(states=2), {}, "it is false"),
        ("next(f, '1') > 1/4", direct(), {}, "needs a tree"),
        ("next(stops, '1') == 0", direct(states=2), {}, "no value"),
        ("P(zeros) > 0", direct(), {}, "not settled"),
        ("P(Bernoulli(p)) > 0", direct(), {}, "not settled"),
        ("P(fair) >= 1", direct(), {}, "not settled"),
        ("P(Rule('0')) > 0", direct(), {}, "not settled"),
        ("next(KT(order=1), '1') == 1/2", direct(), {}, "not settled"),
        ("next(LZ78(), '1') == 1/2", direct(), {}, "not settled"),
        ("next(MDL([zeros]), '1') <= 1", direct(), {}, "not settled"),
        ("next(MDL([zeros]), '1') <= 1", direct(split("P(MDL([zeros]))")), {}, "may have no row"),
        (
            "implies(P(MDL([zeros])) > 0, next(MDL([zeros]), '1') > 0)",
            direct(split("P(MDL([zeros]))")),
            {},
            "not settled",
        ),
        ("step(P(MaxLikelihood()), under=fair) > 0", direct(), {}, "yardstick"),
        ("E(n, under=fair) == 0", direct(), {}, "sum over sequences"),
        ("P(PTW(3)) >= 0", direct(), {}, "after every history"),
        ("P(FixedShare([stops, fair], 1/2)) >= 0", direct(states=2), {}, "after every history"),
        ("P(Rule('n/3')) >= 0", direct(), {}, "every value exists"),
        ("P(Rule('1/3')) + P(Rule('n/3')) >= 0", direct(), {}, "every value exists"),
        ("total(1/(n - 3)) < inf", direct(), {}, "every value exists"),
        ("total(1/n) < inf", direct(), {}, "every value exists"),
        ("total(inf if outcome('1') else 0) < inf", direct(), {}, "every value exists"),
        (f"{SUM} == 0", direct(), {}, "not settled"),
        (f"{EVER} == 1", direct(split(EVER)) | {"defined": [SEEN]}, {}, "it is false"),
        (f"{EVER} == 0", direct(split(EVER)) | {"defined": [SEEN]}, {}, "it is false"),
        (
            f"{SUM} == count('1') + 1",
            induction(None, 0, split(f"{SUM} - count('1') - 1")),
            {},
            "On '': it is",
        ),
        (f"{SUM} == 0", induction(None, 0, split(SUM)), {}, "step by '1'"),
        (f"{SUM} == 0", induction(None, 0, step=[[split(SUM)]]), {}, "each symbol"),
        (f"{SUM} == n", induction(f"{SUM} == count('1')", 0, KEPT, KEPT), {}, "gives the claim"),
        ("n >= 2", induction(None, 2), {}, "On '0': it is false"),
        ("n >= 2", induction("True", 1, {}, {}), EMPTY, "On '': it is false"),
        ("n >= 2", induction("True", 0, {}, {}), {}, "gives the claim"),
        ("n >= 0", induction("P(Bernoulli(2*p)) >= 0", 0), {}, "every value exists"),
        ("n >= 0", induction("True", 0, split("q")), {}, "foreign"),
        ("count('1') < 2", witness("11"), {"at_least": 3}, "not in scope"),
        ("count('1') < 2", witness("11"), {"up_to": 1}, "not in scope"),
        ("count('1') < 2", witness("11"), {"on": "01"}, "not in scope"),
        ("count('1') < 2", witness("10"), {}, "is true of"),
        ("r > 0", witness("0", r="0"), {}, "not in its range"),
        ("p <= 1", witness("0", p="2"), {}, "not in its range"),
        ("p > 0", witness("0", p="0"), {"where": "p > 0"}, "do not meet"),
        ("P(Bernoulli(2*p)) >= 0", witness("0", p="1"), {}, "no value"),
        ("p*p != 2", root("p*p - 2"), {}, "no root"),
        ("p*p != 2", root("p*p - 2", "0", "2"), {}, "not in the parameter's range"),
        ("p*p != 2", root("p*p - 2", "-2"), {}, "not in the parameter's range"),
        ("2*p != 1", root("2*p - 1", "1/2", "1/2"), {}, "not in the parameter's range"),
        ("r != 0", root("r"), {}, "no root"),
        ("r != 1", root("r - 1"), {}, "no root"),
        ("p != 2", root("p - p"), {}, "no polynomial"),
        ("p != 2", root("p + inf"), {}, "no polynomial"),
        ("p != 2", root("p - pi/4"), {}, "no polynomial"),
        ("p != 2", root("2*p - 1 + n"), {}, "one parameter"),
        ("p != q", root("2*p - 1"), {}, "one parameter"),
        ("p*p == 1/2", root("2*p*p - 1"), {}, "is true of"),
    ],
)
def test_each_check_stops_a_forgery(claim, argument, scope, reason):
    assert reason in answer(claim, argument, **{"names": NAMES} | scope)


def test_a_free_row_over_three_symbols_is_a_distribution_and_no_more():
    def said(claim):
        return answer(
            claim, direct(split("P(g)")), {"g": "MDL([IID([1, 0, 0], 'abc')])", "h": "LZ78('abc')"}, "abc"
        )

    assert said("implies(P(g) > 0, next(g, 'c') >= 0 and next(h, 'c') > 0)").startswith("confirmed")
    assert "it is false" in said("next(h, 'c') < 0 and P(g) > 0")
    for claim in ("next(g, 'c') > 0", "next(g, 'c') <= 0", "next(h, 'c') > 1/9"):
        assert "not settled" in said(f"implies(P(g) > 0, {claim})")


@pytest.mark.parametrize(
    ("argument", "scope", "alphabet", "statement"),
    [
        (direct(), {}, "01", "holds\nevery sequence over '01' of length 1 or more"),
        (REPLAY, {"up_to": 2}, "01", "holds\nevery sequence over '01' of length 1 to 2"),
        (REPLAY, {"up_to": 1}, ["a", "bc"], "holds\nevery sequence over ['a', 'bc'] of length 1"),
        (REPLAY, {"on": ["bc"]}, ["a", "bc"], "holds\nthe one sequence ['bc'] over ['a', 'bc']"),
        (REPLAY, {"on": "0" * 60}, "0", f"holds\nthe one sequence '{'0' * 60}' over '0'"),
        (REPLAY, {"on": "0" * 61}, "0", f"holds\nthe one sequence '{'0' * 60}'... (61 symbols) over '0'"),
        (
            witness("", p=" 1/2"),
            {"on": "", "where": "p > 0"},
            "01",
            "is not true of '', with p = 1/2\nthe one sequence '' over '01', and every value of p with p > 0",
        ),
    ],
)
def test_the_report_is_the_whole_statement(argument, scope, alphabet, statement):
    verdict, scope_text = statement.split("\n")
    assert answer("n > 0", argument, {"p": "Between(0, 1)", "x": None}, alphabet, **scope).split("\n") == [
        f"confirmed: the claim {verdict}",
        "  claim    n > 0",
        f"  scope    {scope_text}",
        "  let      p = Between(0, 1)",
    ]
