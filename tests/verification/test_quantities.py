import csv
import io
import pickle
from fractions import Fraction
from math import comb, prod

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactinduct as ei
from exactinduct.claims import constant
from tests.predictors.textbook import strings

FAIR = {"fair": "Bernoulli(1/2)"}
RULE = "(count('1') + b) / (n + 2*b)"


def test_values_from_the_literature():
    assert ei.evaluate("Pr(regret(Bernoulli(3/5), fair) < 1, under=fair)", FAIR, length=20) == Fraction(
        392313, 524288
    )
    assert ei.evaluate('Pr(ever(count("1") > count("0")), under=fair)', FAIR, length=2) == Fraction(1, 2)
    ville = "Pr(ever(P(KT())/P(fair) >= 20), under=fair)"
    assert [ei.evaluate(ville, FAIR, length=n) for n in (10, 20)] == [Fraction(1, 64), Fraction(2937, 131072)]
    shtarkov = ei.table({"sum": "mass(MaxLikelihood())"}, lengths=range(1, 6))["sum"]
    assert shtarkov == ["2", "5/2", "26/9", "103/32", "2194/625"]
    assert [ei.evaluate(f"P(NML({n}))", on="00") for n in (3, 2)] == [Fraction(31, 78), Fraction(2, 5)]
    found = ei.worst("regret(KT(), MaxLikelihood())", length=2)
    assert (found.value, found.witness) == (ei.ln("8/3"), "00")


def test_zero_times_log_zero_is_left_out():
    names = {"f": "IID([0, 1/10, 9/10], 'abc')", "g": "IID([1/10, 1/10, 4/5], 'abc')"}
    assert ei.evaluate("KL(f, g)", names, length=1) == ei.ln("9/8") * 9 / 10
    assert ei.evaluate("KL(f, g)", names, length=30) == ei.ln("9/8") * 27
    assert ei.evaluate("KL(g, f)", names, length=1) == ei.inf
    with pytest.raises(ei.Undefined, match="inf - inf"):
        ei.evaluate("E(inf if count('1') > 0 else -inf, under=Uniform())", length=2)


def test_one_length_does_not_pay_for_the_shorter_ones():
    tail = Fraction(sum(comb(5000, k) * 3**k for k in range(3800, 5001)), 4**5000)
    assert ei.evaluate("Pr(count('1') >= 3800, under=Bernoulli(3/4))", length=5000, memory="2 MB") == tail
    assert ei.evaluate("E(count('a') * count('b'), under=Uniform('abcde'))", length=60) == Fraction(
        60 * 59, 25
    )
    assert ei.worst("regret(Laplace(), MaxLikelihood())", length=20_000).value == ei.ln(20_001)


def test_class_sizes_pass_64_bits():
    chain = {"f": "Markov({'0': [1/2, 1/2], '1': [1/2, 1/2]})"}
    assert ei.evaluate("Pr(count('1') == 40, under=f)", chain, length=80) == Fraction(comb(80, 40), 2**80)
    assert ei.verify("mass(KT(order=1)) == 1", at_least=70, up_to=70)


def test_an_expected_total_needs_no_class_for_each_running_sum():
    names = {"t": "Bernoulli(3/4)", "G": "Consensus([Bernoulli(k/4) for k in range(1, 4)])"}
    errors = "E(total(sum((next(G, y) - next(t, y))**2 for y in '01')), under=t)"
    assert ei.Real(ei.evaluate(errors, names, length=10)).digits(6) == "0.600846"
    assert ei.evaluate("KL(t, G)", names, length=10).digits(6) == "0.639064"
    assert ei.verify(f"{errors} <= KL(t, G) <= ln(3)", names, up_to=60, memory="1 MB")
    assert ei.evaluate("E(2*total(next(KT(), '1'))/n - 1, under=fair)", FAIR, length=100, memory="1 MB") == 0


@given(st.text("01", min_size=60, max_size=200))
def test_along_a_long_sequence(x):
    chances = [Fraction(2 * x[:t].count(x[t]) + 1, 2 * t + 2) for t in range(len(x))]
    chance = "next(KT(), '1') if outcome('1') else next(KT(), '0')"
    assert ei.evaluate(f"total({chance})", on=x) == sum(chances)
    assert ei.evaluate(f"product(-({chance}))", on=x) == prod(-p for p in chances)
    lead = max(2 * x[:t].count("1") - t for t in range(1, len(x) + 1))
    assert [ei.evaluate(f"ever(2*count('1') - n > {k})", on=x) for k in (lead - 1, lead)] == [True, False]


def test_nested_sums_along_a_long_sequence():
    x = "0110" * 200
    assert ei.evaluate("total(total(outcome('1')))", on=x) == sum(x[:t].count("1") for t in range(len(x)))
    assert ei.evaluate("total(ln(n + 1)) == ln(product(n + 1))", on=x) is True
    assert ei.evaluate("product(sqrt(2))", on=x) == 2**400


def test_an_undefined_value_along_a_sequence_names_its_prefix():
    for text, prefix in (("total(1/(2 - n))", "01"), ("ever(1/(3 - n) < 0)", "011")):
        with pytest.raises(ei.Undefined, match=f"On the sequence {prefix}, a division"):
            ei.evaluate(text, on="01101")
    with pytest.raises(ei.Undefined, match="0 < q"):
        ei.evaluate("alpha(0, 1/2)")


def test_running_values_that_are_irrational_or_infinite():
    assert ei.verify("product(sqrt(2 + outcome('1')))**2 == 2**count('0') * 3**count('1')", up_to=6)
    assert ei.verify("total(ln(outcome('1'))) == (-inf if count('0') > 0 else 0)", up_to=4)
    assert ei.verify("total(-ln(outcome('1'))) == (inf if count('0') > 0 else 0)", up_to=4)
    for x in strings("01", 3):
        expected = (-1) ** x.count("0") * ei.inf
        assert ei.evaluate("product(inf if outcome('1') else -inf)", on=x) == expected
    assert ei.verify("product(inf if outcome('1') else -inf) == (-1)**count('0') * inf", up_to=3)


def test_evaluate_needs_the_right_scope():
    assert ei.evaluate("2**10 / 3") == Fraction(1024, 3) and ei.evaluate("alpha(1/4, 1/2)") == Fraction(1, 2)
    for text, options in (("P(KT())", {"length": 3}), ("n", {}), ("1/0", {}), ("ln(-n)", {"length": 1})):
        with pytest.raises(ei.InvalidInput):
            ei.evaluate(text, **options)
    with pytest.raises(ei.InvalidInput, match="true or false"):
        ei.worst("n > 0", length=1)


def test_a_table_keeps_titles_as_text():
    table = ei.table({"=1+1": "n", r"50% \a_b": "Ent(KT('abc'))"}, lengths=[2, 1, 2])
    rows = list(csv.reader(io.StringIO(table.to_csv(digits=4))))
    assert rows == [["n", "'=1+1", r"50% \a_b"], ["1", "1", "1.099"], ["2", "2", "2.708"]]
    assert r"50\% \textbackslash{}a\_b" in table.latex()
    assert pickle.loads(pickle.dumps(table))["=1+1"] == [1, 2]


def test_a_rule_is_its_formula():
    rule, kt = ei.Rule(RULE, {"b": "1/2"}), ei.KT()
    for x in strings("01", 4):
        assert (rule.probability(x), rule.predict(x)) == (kt.probability(x), kt.predict(x))
    assert rule.entropy("0111" * 3000) == kt.entropy("0111" * 3000)
    assert rule.sample(50, seed=2) == ei.MDL([kt]).sample(50, seed=2)  # both go row by row
    assert constant(repr(rule)) == pickle.loads(pickle.dumps(rule)) == rule
    assert rule.given("11").probability("01") == kt.given("11").probability("01")


@pytest.mark.parametrize("f", [f'Rule("{RULE}")', ei.Rule(RULE), ei.Rule(RULE, {"b": "1/2"})])
def test_a_rule_merges_by_counts_and_takes_the_names_of_its_claim(f):
    names = {"b": "1/2", "f": f, "G": "Consensus([f, Rule(r, {'b': 1/2})])", "r": repr(RULE)}
    assert ei.verify("P(f) == P(KT()) == P(G)", names, up_to=60, memory="1 MB")
    assert ei.verify("P(MDL([f, Bernoulli(1/3)])) == P(MDL([KT(), Bernoulli(1/3)]))", names, up_to=5)


@pytest.mark.parametrize("w", [[0], np.array([0])])
def test_a_rule_keeps_the_values_that_it_was_given(w):
    rules = []
    for w[0] in (1, 2, 9):
        rules.append(ei.Rule("w[0] / c", {"w": w, "c": Fraction(10)}))
    assert [rule.probability("1") for rule in rules] == [Fraction(k, 10) for k in (1, 2, 9)]
    assert [constant(repr(rule)) for rule in rules] == rules


def test_a_rule_takes_only_the_variables_that_it_names():
    names = {"x": "b", "b": "1/2"}
    assert ei.verify("all(next(Rule('abs(x)'), '1') == 1/2 for b in [1/4])", names, up_to=1)
    with pytest.raises(ei.InvalidInput, match="Rename one"):
        ei.verify("all(next(Rule('x * b'), '1') > 0 for b in [1/4])", names, up_to=1)


@given(st.integers(1, 40), st.sampled_from(["KT()", "CTW(1)", "Best(Consensus([KT(), Bernoulli(1/3)]))"]))
@settings(max_examples=12)
def test_the_digits_of_a_long_sum_are_those_of_its_exact_value(n, g):
    for text in (
        f"E(Ent({g}) * sqrt(count('1')) * (1/n)**count('0'), under=f)",
        f"E(total(exp(P({g}))), under=f)",
    ):
        first, second = (ei.evaluate(text, {"f": "Bernoulli(1/3)"}, length=n // 4 + 1) for _ in range(2))
        assert first.digits(60) == pickle.loads(pickle.dumps(second)).digits(60)


def test_rules_with_rows_and_memory():
    row = ei.Rule("{y: (count(y) + 1) / (n + 3) for y in 'abc'}")
    assert ei.verify("P(f) == P(Laplace('abc'))", {"f": row}, up_to=8)
    assert ei.verify(f'all(P(Rule("{RULE}")) == P(Dirichlet([b, b])) for b in [1/3, 2])', up_to=8)
    sticky = ei.Rule("3/4 if ever(count('1') > count('0')) else 1/2")
    assert (sticky.probability("101"), sticky.probability("011")) == (Fraction(3, 32), Fraction(1, 8))
    straight = ei.Rule(
        "0 if n == 0 else count('1') / count('0')"
    )  # undefined only where it has ruled the past out
    assert ei.verify("mass(f) == 1 and P(f) == (1 if count('1') == 0 else 0)", {"f": straight}, up_to=5)
    assert straight.probability("111") == 0


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("(count('1') + 1) / 2", "On the sequence 1+0?: .* above 1"),
        ("[1/2, 1/3]", "sums to 5/6"),
        ("1/pi", "not built from rationals"),
        ("count('1') / n", "division by zero"),
        ("b", "b is not defined"),
        ("outcome('1')", "predicts the outcome"),
        ("next(KT('abc'), 'a')", "give a row"),
    ],
)
def test_bad_rules(formula, message):
    with pytest.raises(ei.InvalidInput, match=message):
        ei.verify("P(f) >= 0", {"f": ei.Rule(formula)}, up_to=4)
