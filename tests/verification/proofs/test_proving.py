import json
import pickle
import time
from fractions import Fraction

import pytest
import sympy

import exactinduct as ei
from exactinduct.limits import check_time
from exactinduct.recheck import Unsupported, recheck
from exactinduct.verification.proofs.patience import GivenUp, at_most

UNIT, INSIDE = ei.Between(0, 1), ei.Between(0, 1, open=True)
NAMES = {
    "fair": "Bernoulli(1/2)",
    "biased": "Bernoulli(3/4)",
    "G": "Consensus([fair, biased], weights=[1/3, 2/3])",
    "sure": "Consensus([Bernoulli(0), Bernoulli(1)])",
    "f": ei.Markov({"0": ["1/3", "2/3"], "1": ["1/2", "1/2"]}),
    "ML": "MaxLikelihood()",
    "W": "P(KT())/P(fair)",
    "listed": ["Bernoulli(p)", "fair"],
    "p": UNIT,
    "q": UNIT,
    "r": INSIDE,
    "s": INSIDE,
    "w": INSIDE,
    "a": ei.Between("1/2", 3),
    "H": "Consensus([Bernoulli(r), Bernoulli(s)], weights=[w, 1 - w])",
}
CHANCES = "outcome('1')*next(H, '1') + outcome('0')*next(H, '0')"
TELESCOPE = f"product({CHANCES}) == w*P(Bernoulli(r)) + (1 - w)*P(Bernoulli(s))"


def proved(claim, status="holds", names=NAMES, **options):
    proof = ei.prove(claim, names, **options)
    assert proof.status == status, proof
    if status != "undecided":
        assert recheck(json.loads(json.dumps(proof.certificate()))).startswith("confirmed")
    return proof


@pytest.mark.parametrize(
    "claim",
    [
        "regret(f, fair) <= n*ln(3/2)",
        "P(f) <= (2/3)**n",
        "Ent(fair) == n*ln(2)",
        "implies(P(Bernoulli(0)) > 0, Ent(Bernoulli(0)) <= 0)",
        "theorem1(sure) and theorem2(sure)",
        "theorem1(H)",
        "regret(G, Uniform()) <= ln(3)",
        "regret(G, f) <= ln(3) + n*ln(4/3)",
        "Ent(G) <= min(Ent(fair), Ent(biased)) + ln(3)",
        "implies(P(Bernoulli(1)) > 0, regret(sure, Bernoulli(1)) <= ln(2))",
        "regret(Consensus([CTW(2), G]), KT(order=1)) <= 4*ln(2)",
        "all(bits(regret(CTW(2), MaxLikelihood(contexts=t))) <= 3 + len(t)*(log2(n)/2 + 1) for t in trees(2))",
        "regret(Laplace(), ML) <= ln(n + 1)",
        "regret(Laplace(), ML) < ln(n + 2)",
        "regret(Laplace(), ML) < ln(n + 1) + 1/n",
        "regret(Laplace(), ML) <= sqrt(n + 1)",
        "regret(KT(), ML) <= ln(n)/2 + 0.6 + 1/(4*n + 4)",
        "regret(KT(), ML) <= sqrt(2*n + 3)/2 + (n + 1)**-2",
        "bits(regret(KT(), ML)) <= log2(n)/2 + 1",
        "regret(KT(), ML) <= sqrt(n)",
        "regret(KT(), ML) <= n/10 + 1",
        "regret(KT(), ML)/n <= ln(n)/(2*n) + 1/n",
        "bits(regret(G, fair))/(2*n) <= min(1, 1/n)",
        "abs(regret(f, fair)/n) <= ln(3/2)",
        "implies(n >= 100, regret(KT(), ML) <= ln(n)/2 + 0.58)",
        "P(KT()) >= P(ML)/(2*sqrt(n))",
        "regret(KT(), Bernoulli(p)) <= ln(n)/2 + ln(2)",
        "regret(Laplace('abc'), MaxLikelihood('abc')) <= ln((n + 1)*(n + 2)/2)",
        "regret(Dirichlet([2/3, 5/4]), ML) <= 5/4*ln(n) + ln(23/8)",
        "step(P(G)/P(f), under=f) <= P(G)/P(f)",
        "step(P(CTW(2))/P(Bernoulli(r)), under=Bernoulli(r)) == P(CTW(2))/P(Bernoulli(r))",
        "step(sqrt(P(biased)/P(fair)), under=fair) <= sqrt(P(biased)/P(fair))",
        "step(exp(count('1') - 5*n/8), under=fair) <= exp(count('1') - 5*n/8)",
        "step(regret(KT(), fair), under=fair) >= regret(KT(), fair)",
        "ln(n + 1) <= total(1/(n + 1)) <= 1 + ln(n)",
        "(next(KT(), '1') > 1/2) == (count('1') > count('0'))",
        "P(Laplace()) <= 1/(n + 1)",
        "implies(count('1') > count('0'), next(KT(), '1') > 1/2)",
        "implies(ever(count('1') > 0), count('1') > 0)",
        "P(Rule('(count(\"1\") + a)/(n + 2*a)')) == P(Dirichlet([a, a]))",
        TELESCOPE,
    ],
)
def test_every_length(claim):
    proof = proved(claim)
    assert proof.steps and proof.checked_up_to is None and "or more" in proof.scope


@pytest.mark.parametrize(
    ("claim", "witness"),
    [
        ("regret(Laplace(), ML) < ln(n + 1)", "0"),
        ("regret(KT(), ML) < ln(n)/2 + ln(2)", "0"),
        ("regret(Laplace(), ML) <= ln(n)/2 + 2", "0" * 53),
        ("regret(Dirichlet([1/10, 1/10]), ML) <= ln(n)/2 + ln(2)", "01"),
        ("regret(G, fair) <= 1", "00000"),
        ("step(P(KT())/P(ML), under=fair) <= P(KT())/P(ML)", "000"),
        ("P(Bernoulli(0)) > 0", "1"),
        ("Ent(Bernoulli(0)) < Ent(Bernoulli(0)) + 1", "1"),
        ("regret(f, fair) <= 1000", "0" * 2467),
        ("regret(Bernoulli(500/999), fair) < 3", "0" * 2996),
        ("P(fair) >= 1/1024", "0" * 11),
        ("P(fair) > 1/1024", "0" * 10),
        ("regret(f, fair)/n <= 1000/n", "0" * 2467),
        ("regret(Laplace(), ML)/n < ln(n + 1)/n", "0"),
    ],
    ids=lambda value: value[:40],
)
def test_minimal_witnesses(claim, witness):
    proof = proved(claim, "refuted")
    assert proof.witness == witness and proof.minimal


def test_the_best_constant_and_the_worst_rate():
    lagging = ei.Chain(
        {"A": {"0": ("1/8", "B"), "1": ("7/8", "B")}, "B": {"0": ("1/2", "B"), "1": ("1/2", "B")}}, "A"
    )
    proof = proved("bits(regret(c, Uniform())) <= 5", names={"c": lagging})
    assert (proof.best_constant, proof.rate, proof.slack, proof.tightest) == (2, 0, 3, "0")
    assert proved("regret(c, Uniform()) >= -1", names={"c": lagging}).best_constant == ei.ln("4/7")
    proof = proved("regret(f, fair) <= 10**9", "refuted")
    assert (proof.witness, proof.best_constant, proof.rate) == (None, None, ei.ln("3/2"))


def test_a_gain_far_below_the_first_precision_is_found():
    proof = ei.prove("regret(Bernoulli(1/2 + 10**-200), Uniform()) <= 1")
    assert proof.status == "refuted" and proof.rate == -ei.ln(1 - Fraction(2, 10**200))


def test_a_late_failure_is_not_proved():
    proof = proved("regret(Laplace(), ML) <= ln(n)/2 + 3.5", "refuted")
    assert not proof.minimal and proof.checked_up_to > 100
    assert proof.headline().endswith(" (not known to be the shortest)") and "not known" in proof.latex()


@pytest.mark.parametrize("options", [{}, {"on": "000"}])
def test_a_witness_with_no_shorter_rival_is_not_doubted(options):
    assert "not known" not in str(proved("P(fair) >= 1/4", "refuted", **options))


def test_a_cause_is_given_once():
    proof = proved("Pr(count('1') > n, under=fair) <= 0", "undecided")
    assert proof.reason == "No rule for every length takes a sum over sequences: E, Pr, KL or mass."


def test_what_holds_at_every_length_is_not_undecided_up_to_one(monkeypatch):
    monkeypatch.setattr("exactinduct.verification.proofs.proving._PATIENCE", 0)
    proof = proved("theorem1(Consensus([Bernoulli(p), Bernoulli(q)]))", up_to=4)
    assert proof.argument["rule"] == "parts"
    assert (proof.checked_up_to, proof.sequences) == (4, 30) and "1 to 4" in proof.scope


@pytest.mark.parametrize("word", ["000", "11111"])
def test_a_factor_has_the_sign_that_its_product_leaves_it(word):
    proved("theorem1(Consensus([Bernoulli(p), Bernoulli(q)]))", on=word)


def test_a_bound_per_symbol_has_no_slack_from_its_multiple():
    proof = proved("regret(f, fair)/n <= 1")
    assert proof.slack is None and proof.rate == ei.ln("3/2") - 1 and "n times the margin" in str(proof)


def test_constants_too_long_to_write_do_not_make_two_predictors_one():
    huge = {"p": UNIT, "a": ei.Real("1/3") ** (2 * 10**8), "b": ei.Real("1/5") ** (2 * 10**8)}
    claim = "P(Bernoulli(p if a > b else 0)) == P(Bernoulli(p if b > a else 0))"
    assert ei.prove(claim, huge, up_to=1).status == "refuted"


def test_waiting_for_the_processor_uses_no_patience():
    with at_most(0.01):
        time.sleep(0.03)
        check_time()
    with pytest.raises(GivenUp), at_most(0.01):
        while True:
            check_time()


@pytest.mark.parametrize(
    ("claim", "options"),
    [
        ("regret(Bernoulli(0), Bernoulli(0)) <= 1", {}),
        ("regret(sure, Bernoulli(1)) <= ln(2)", {}),
        ("ln(n) <= n", {"at_least": -1}),
        ("n/n == 1", {"at_least": 0}),
        ("Ent(fair)/n <= 1", {"at_least": 0}),
        ("next(KT(), '1') >= count('1')/n - 1", {}),
        ("total(1/(n - 3)) == total(1/(n - 3))", {}),
        ("theorem1(Consensus([fair, Rule('n/3')]))", {}),
        ("theorem1(Consensus([fair, biased], weights=[p, 1 - p]))", {}),
        ("P(Bernoulli(2*p)) >= 0", {"up_to": 2}),
        ("p/p == 1", {"up_to": 1}),
        ("p < 2", {"up_to": 1, "where": "p + q > 2"}),
        ("p < 2", {"up_to": 1, "where": "n > 2"}),
        ("n >= 0", {"where": "1/p < 0"}),
        ("P(PTW(3)) > 0", {}),
        ("P(fair)", {}),
        ("n > 0", {"using": "n"}),
        ("n > 0", {"using": "n > 0", "up_to": 3}),
    ],
)
def test_what_has_no_value_is_an_error(claim, options):
    with pytest.raises(ei.InvalidInput):
        ei.prove(claim, NAMES, **options)


def test_a_value_that_is_undefined_only_far_out_is_never_a_pass(monkeypatch):
    monkeypatch.setattr("exactinduct.verification.proofs.unbounded._LOOK", 8)
    for claim in (
        "(n - 5000)/(n - 5000) == 1",
        "total(1/(n - 5000)) == total(1/(n - 5000))",
        "ln(5000 - n) <= 10",
    ):
        with pytest.raises(ei.Error):
            bool(ei.prove(claim))


def test_an_invariant_is_checked_and_not_believed(monkeypatch):
    monkeypatch.setattr("exactinduct.verification.proofs.unbounded._LOOK", 8)
    monkeypatch.setattr("exactinduct.verification.proofs.unbounded._probe", lambda _: None)
    claim = "total(1/(n + 1)**2) <= 2"
    assert "changed by 1/(n*(n + 1)**2)" in str(proved(claim, using="total(1/(n + 1)**2) <= 2 - 1/n"))
    for using in ("False", "total(1/(n + 1)**2) <= 1", "n >= 0"):
        proof = proved(claim, "undecided", using=using)
        assert proof.checked_up_to == 9 and "invariant" in proof.reason


@pytest.mark.parametrize(
    "rule",
    [
        ei.Rule("p", {"p": "Between(0, 1)"}),
        ei.Rule("q", {"q": "p", "p": UNIT}),
        ei.Consensus([ei.Rule("p", {"p": UNIT})]),
        "Rule('p', {'h': 1})",
        ei.Rule("L[0]", {"L": ["p"], "p": UNIT}),
        ei.Rule("L", {"L": ["1 - p", "p"], "p": UNIT}),
    ],
)
def test_a_rules_own_parameter_is_not_taken_for_the_claims(rule):
    with pytest.raises(ei.InvalidInput, match=r"of its own|one meaning"):
        ei.prove("next(R, '1') <= 1/2 + 0*p", {"R": rule, "h": "1/2", "p": "Between(0, h)"})


def test_a_rule_inside_a_predictor_has_the_claims_parameter_only_if_it_takes_it_from_there():
    claim, own = "next(Rule('p'), '1') == next(R, '1')", ei.Rule("p", {"p": UNIT})
    proved(claim.replace("R,", """Rule("next(Rule('p'), '1')"),"""))
    for outer in (ei.Consensus([own]), ei.Rule("c*next(own, '1')", {"own": own})):
        with pytest.raises(ei.InvalidInput, match="of its own"):
            ei.prove(claim, {"R": outer, "c": 1, "p": UNIT})


@pytest.mark.parametrize(
    "claim", ["(p - 2)**((sqrt(2) + 1)*(sqrt(2) - 1)*2) <= 1", "P(Bernoulli(p).given('0')) < 1"]
)
def test_a_false_claim_outside_the_rules_does_not_hold(claim):
    assert ei.prove(claim, NAMES, up_to=1).status != "holds"


def test_a_pushdown_that_runs_out_of_rows_is_not_passed():
    tops = {
        top: {"0": ("1/2", "q", pushed), "1": ("1/2", "q", "")} for top, pushed in (("", "X"), ("X", "Y"))
    }
    with pytest.raises(ei.InvalidInput):
        ei.prove("P(D) <= 1", {"D": ei.Pushdown({"q": tops})})


@pytest.mark.parametrize(("missing", "fine"), [(None, True), ("Y", False), ("", False), ("Z", True)])
def test_a_pushdown_needs_rows_only_where_it_can_come(missing, fine):
    def rows(*tops):
        return {top: {"0": (1, "down", "")} for top in tops if top != missing}

    up = {top: {"0": ("1/2", "up", "X" + top), "1": ("1/2", "down", top)} for top in "XY"}
    names = {"D": ei.Pushdown({"up": up, "down": rows("X", "Y", "Z", "")}, stack="XXXXXXY")}
    if fine:
        assert ei.prove("theorem1(Consensus([KT(), D]))", names).status == "holds"
    else:
        with pytest.raises(ei.InvalidInput, match="has no row"):
            ei.prove("theorem1(Consensus([KT(), D]))", names)


def test_an_absolute_value_is_decided_in_both_directions():
    assert proved("abs(regret(f, fair)) <= n*ln(3/2)").certificate()["argument"]["rule"] == "linear"
    for claim in ("abs(regret(biased, fair)) <= 300", "abs(regret(fair, biased)) <= 300"):
        proof = proved(claim, "refuted")
        assert (proof.witness, proof.minimal) == ("0" * 433, True)


def test_a_bounded_proof_with_parameters_gives_up_by_itself(monkeypatch):
    monkeypatch.setattr("exactinduct.verification.proofs.proving._PATIENCE", 0.05)
    assert "seconds=" in proved("KL(Bernoulli(r), Bernoulli(s)) >= 0", "undecided", up_to=9).reason


def test_a_walk_refutes_a_claim_with_parameters():
    assert proved("n < 300 and p >= 0", "refuted").witness == "0" * 300


def test_the_parametric_traps():
    proof = proved("P(Bernoulli(p)) > 0", "refuted", up_to=5)
    assert (proof.witness, proof.values, proof.minimal) == ("0", {"p": 1}, True)
    assert proved("P(Bernoulli(r)) > 0", up_to=5).sequences == 62
    proved("P(Bernoulli(p)) <= P(ML)", up_to=7)
    assert proved("p*p != 1/2", "refuted", up_to=1).values["p"] == ei.sqrt("1/2")
    assert ei.prove("p*p != 1/2", NAMES).status == "refuted"
    proved("p > 7/10", up_to=1, where="p*p == 1/2")


@pytest.mark.parametrize(
    ("claim", "where", "values"),
    [
        ("(p - 0.3)*(p - 0.34) >= 0", None, {"p": "1/3"}),
        ("(p - 355/1130)**2 > 0", None, {"p": "71/226"}),
        ("(p - 0.41)*(p - 0.42)*(p - 0.66)*(p - 0.67) >= 0", None, {"p": "2/3"}),
        ("p*q < 1/4", "p + q <= 1", {"p": "1/2", "q": "1/2"}),
        ("r < s", "r + s == 1/5", {"r": "1/10", "s": "1/10"}),
        ("ln(1 + r) >= r/2 + 1/5", None, {"r": "1/2"}),
    ],
)
def test_the_simplest_point(claim, where, values):
    proof = proved(claim, "refuted", up_to=1, where=where)
    assert proof.values == {name: Fraction(value) for name, value in values.items()}


@pytest.mark.parametrize(
    ("claim", "options"),
    [
        ("regret(KT(), Bernoulli(p)) <= ln(n)/2 + 1", {"up_to": 3}),
        ("theorem2(Consensus([Bernoulli(r), Bernoulli(s)]))", {"up_to": 3}),
        ("P(IID([p, q, 1 - p - q], 'abc')) <= P(MaxLikelihood('abc'))", {"up_to": 2, "where": "p + q <= 1"}),
        ("P(Markov({'0': [1 - p, p], '1': [1 - q, q]})) <= P(MaxLikelihood(order=1))", {"up_to": 3}),
        ("P(Chain({'A': {'0': (p, 'A'), '1': (1 - p, 'B')}, 'B': {'0': (1, 'A')}})) <= 1", {"up_to": 3}),
        ("P(FixedShare([Bernoulli(q), KT()], p)) >= (1 - p)**(n - 1)*P(KT())/2", {"up_to": 2}),
        ("next(FixedShare([fair, biased], p), '1') > 1/2", {"up_to": 2}),
        ("P(Consensus(listed)) >= P(Bernoulli(p))/2", {"up_to": 2}),
        ("P(CTW(1, stop=p)) >= p*P(KT())", {"up_to": 3}),
        ("E(count('1'), under=Bernoulli(p)) == n*p", {"up_to": 16, "at_least": 15}),
        (TELESCOPE, {"up_to": 3}),
    ],
)
def test_every_parameter(claim, options):
    assert proved(claim, **options).checked_up_to == options["up_to"]


def test_every_parameter_on_one_sequence():
    assert "one sequence of length 30" in proved("P(Bernoulli(p)) <= P(ML)", on="011" * 10).scope
    assert proved("P(Bernoulli(p)) < P(ML)", "refuted", on="011" * 10).values == {"p": Fraction(2, 3)}


def test_likelihoods_as_formulas():
    p, w, r, s = sympy.symbols("p w r s")
    assert ei.symbolic("P(Bernoulli(p))", NAMES, on="110").equals(p**2 * (1 - p))
    assert ei.symbolic("next(H, '1')", NAMES, on="1").equals(
        (w * r**2 + (1 - w) * s**2) / (w * r + (1 - w) * s)
    )
    assert sympy.latex(ei.symbolic("Ent(Bernoulli(p))", NAMES, on="1")) == r"- \log{\left(p \right)}"


def test_a_python_function_is_an_assumption_and_cannot_be_rechecked():
    mixture = ei.Consensus([ei.KT(), ei.Dependent(lambda past: ["1/3", "2/3"], "01")])
    proof = ei.prove("theorem1(G)", {"G": mixture})
    assert proof.status == "holds" and "Python function" in proof.reason
    with pytest.raises(Unsupported, match="Python object"):
        recheck(proof.certificate())


def test_no_time_gives_no_verdict_and_no_certificate():
    proof = ei.prove("P(Bernoulli(p)) <= P(ML)", NAMES, up_to=500, seconds=0.05)
    assert proof.status == "undecided" and "time limit" in proof.reason
    with pytest.raises(ei.InvalidInput, match="no certificate"):
        proof.certificate()


def test_a_proof_prints_and_travels():
    proof = proved("regret(G, fair) <= ln(3)")
    assert "1. Dominance" in str(proof) and r"\operatorname{Ent}(G) \le" in proof.latex()
    assert r"\sum_{0 \le j < n}" in ei.prove("regret(KT(), ML) <= n", NAMES).latex()
    assert json.dumps(proof.as_dict()) and str(pickle.loads(pickle.dumps(proof))) == str(proof)
    hostile = ei.prove(r"count('\\input{x}') >= 0", alphabet=[r"\input{x}", "%"]).latex()
    assert r"\input" not in hostile and "%" not in hostile.replace(r"\%", "")
