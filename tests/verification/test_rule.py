"""A `Rule` a symbol at a time, and the names that it takes."""

from fractions import Fraction
from itertools import pairwise

import pytest

import exactinduct as ei
from exactinduct.exact import RATIONALS, Q
from exactinduct.predictors.forms import chances, state_after

NAMES = {
    "kt": ei.KT(order=1),
    "stuck": ei.Chain({"a": {"0": ("1/3", "a"), "1": ("2/3", "b")}, "b": {"1": (1, "b")}}, "a"),
    "user": ei.Dependent(lambda x: [Fraction(1, 2 + x.count("10")), 1 - Fraction(1, 2 + x.count("10"))]),
    "hidden": ei.Pushdown({"a": {"": {"0": (1, "a", "")}}}, "a"),
    "G": ei.Consensus([ei.KT(), ei.Bernoulli("1/3")]),
}
NUMBERS = [
    "(count('1') + 1/3) / (n + 2/3) - abs(1 - count('0')) + floor(n / -2)",
    "min(2, max(1/2, count('0'), n/2)) + sum([]) + (-2)**(1 - n) + 0**count('1') + 4**(count('1')/2)",
    "1 if count('1') > count('0') else 2 if count('1') >= count('0') else 3 if n != 1 else 4",
    "1 if not (n < 2 or n == 3) and implies(n <= 4, count('0') < 2) else 2",
    "floor(3*ln(n + 1)) + (1 if sqrt(n) < 3/2 else 0) + factorial(count('1')) + (1 if n < inf else 0)",
    "total(outcome('1') * (n + 1) + total(outcome('0'))) + product(2 - outcome('1') * count('0'))",
    "total(sum(k * outcome('1') for k in range(n + 1))) + max(k * count('0') for k in range(n + 1))",
    "(1 if ever(total(outcome('1')) == 2 and not ever(count('0') > 1)) else 0) + total(1 if ever(n > 1) else 3)",
    "floor(total(ln(2 + outcome('1')))) + (1 if total(ln(outcome('1'))) < 0 else 0)",
    "next(kt, '1') + 2*next(user, '0') + total(next(kt, '0')) + next(G, '1')",
    "P(kt) + step(count('1') + total(outcome('0')), under=user) + E(count('1'), under=kt) + total(P(user))",
    "sum(step(k * count('1'), under=kt) for k in range(n))",
    "1 if (n + 1) * inf <= inf else 0",
    "next(stuck, '1')",
    "next(hidden, '0')",
    "1 / (count('1') - 2) + (n - 1)**-2",
    "total(1 / (count('1') - 1)) if count('0') != 1 else 0",
    "(1 + count('1') / 3**6000) * product(1 + outcome('0') / 3**3000)",
]


def _or_undefined(work):
    try:
        return work()
    except ei.Undefined:
        return None


@pytest.mark.parametrize("number", NUMBERS)
def test_stepping_gives_the_value_of_the_formula_on_the_sequence(number):
    names = {**NAMES, "x": number}
    rule = ei.Rule("1 / (2 + abs(x) + (1 if x < 0 else 0)/7)", names)
    for sequence in ("01101", "1000"):
        state = rule.start(RATIONALS)
        for at, symbol in enumerate(sequence):
            x = _or_undefined(lambda at=at: ei.Real(ei.evaluate("x", names, on=sequence[:at])).as_rational())  # noqa: B023
            expected = None if x is None else 1 / (2 + abs(x) + Q(int(x < 0), 7))
            assert _or_undefined(lambda state=state: rule.row(RATIONALS, state)[1]) == expected
            state = rule.advance(RATIONALS, state, int(symbol))


@pytest.mark.parametrize(
    ("number", "alike", "unlike"),
    [
        ("count('1')", ["01", "10", "100"], ["11"]),
        ("n", ["01", "11"], ["0"]),
        ("floor(total(ln(2 + outcome('1'))))", ["01", "10"], ["11"]),
        ("(1 if total(ln(1 - outcome('1'))) < 0 else 0)", ["01", "1"], ["0"]),
        ("next(kt, '1')", ["0100", "0010"], ["0001"]),
        ("P(KT())", ["01", "10"], ["11"]),
        ("mass(kt)", ["01", "11"], ["1"]),
    ],
)
def test_states_are_equal_only_where_the_formula_cannot_tell_them_apart(number, alike, unlike):
    rule = ei.Rule(f"1 / (2 + {number})", NAMES)
    start, states = rule.start(RATIONALS), []
    for sequence in alike + unlike:
        states.append(start)
        for symbol in sequence:
            states[-1] = rule.advance(RATIONALS, states[-1], int(symbol))
    assert [a == b for a, b in pairwise(states)] == [True] * (len(alike) - 1) + [False]
    assert len(set(states)) == 2 and states[0] != 0


@pytest.mark.parametrize("number", [NUMBERS[k] for k in (5, 7, 8, 9)])
def test_a_long_sequence_has_the_product_of_its_steps(number):
    rule, sequence = ei.Rule(f"1 / (2 + abs({number}))", NAMES), "0110001" * 10
    product = Q(1)
    for chance in chances(rule, RATIONALS, rule.alphabet.encode(sequence)):
        product *= chance
    assert ei.Real(rule.probability(sequence)) == product


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("n", 'gives "1" a probability above 1'),
        ("1 - n", "gives '1' a negative"),
        ("[1 - n, n]", "gives '0' a negative"),
        ("[1/2, 1/(n + 2)]", "sums to 3/4"),
        ("1/2 if n < 2 else inf", "not built from rationals"),
        ("[1/2, 1/2] [0] if n < 2 else 1/pi", "not built from rationals"),
        ("next(f, '1')", "over by 1"),
        ("1/2 + 0 * P(f) * step(P(f), under=KT())", "over by 1"),
    ],
)
def test_a_bad_row_is_refused_when_it_is_stepped_to(formula, message):
    rule = ei.Rule(formula, {"f": ei.Oblivious(lambda i: [1, int(i == 2)])})
    with pytest.raises(ei.InvalidInput, match=message):
        rule.row(RATIONALS, state_after(rule, RATIONALS, rule.alphabet.encode("00")))


def test_a_short_sequence_names_where_a_rule_has_no_value():
    with pytest.raises(ei.Undefined, match="On the sequence 01, a division by zero"):
        ei.Rule("1 / (2 - n)").probability("0110")


def test_a_value_that_doubles_in_length_meets_a_limit():
    names = {"a0": "n + 2/3"} | {f"a{k + 1}": f"a{k} * a{k}" for k in range(40)}
    for formula in ("a40", "(n + 2/3)**(10**9)"):
        with ei.limits.raised(exact_bits=10**5), pytest.raises(ei.TooLarge):
            ei.Rule(formula, names).sample(1, seed=0)


@pytest.mark.parametrize("x", ["b", ["b"], {"key": ("1/4 + b",)}, ei.Rule("b"), ei.Rule("c + d", {"c": "b"})])
def test_a_rule_cannot_change_what_a_name_of_the_claim_means(x):
    value = (
        "next(x, '1')" if isinstance(x, ei.Rule) else {str: "x", list: "x[0]", dict: "x['key'][0]"}[type(x)]
    )
    names = {"x": x, "b": "1/2", "d": 0}
    assert ei.verify(f"next(f, '1') == {value}", {**names, "f": ei.Rule(f"{value} + z", {"z": 0})}, up_to=1)
    with pytest.raises(ei.InvalidInput, match=r"b has one meaning in Rule.*Rename one"):
        ei.verify(f"next(f, '1') == {value}", {**names, "f": ei.Rule(value, {"b": "1/4"})}, up_to=1)


@pytest.mark.parametrize(
    "rule", ["Rule('x', {'x': '1/k'})", "Rule('x[0]', {'x': ['1/k']})", """Rule("next(Rule('1/k'), '1')")"""]
)
def test_a_rule_cannot_reach_past_a_generators_variable(rule):
    assert ei.verify(f"all(next({rule}, '1') == 1/5 for j in [2])", {"k": 5}, up_to=1)
    with pytest.raises(ei.InvalidInput, match="k has one meaning in Rule"):
        ei.verify(f"all(next({rule}, '1') == 1/5 for k in [2])", {"k": 5}, up_to=1)


def test_a_long_sum_among_a_rules_names():
    names = {"c": sum(ei.sqrt(k) for k in range(2, 40))}  # about 164.3
    assert ei.Rule("1/floor(c) if n < 2*c else 0", names).probability("11") == Fraction(1, 164**2)


def test_a_generator_gives_a_rule_its_strings_as_strings():
    claim = "all(next(Rule('1/2 if y == z else 1/3'), '1') == 1/3 for y in ['00'] for z in ['0'])"
    assert ei.verify(claim, up_to=1)
    claim = "all(next(Rule('(count(y) + y) / (n + 1)'), '1') == (count(y) + y) / (n + 1) for y in w)"
    assert ei.verify(claim, {"w": ["0", "1"]}, up_to=2)
    assert ei.verify("all(next(Rule('count(y) / (n + 1)'), '1') < 1 for y in 'y1'[1])", up_to=2)


def test_a_number_with_no_text_cannot_name_a_rule():
    with pytest.raises(ei.InvalidInput, match="too long to write down"):
        ei.Rule("1/3 if a > 0 else 1/2", {"a": ei.Real("1/3") ** (2 * 10**8)})


@pytest.mark.parametrize(
    "names",
    [
        {"a0": "1*L[0]", "L": ["next(Rule('L[0]'), '1')"]},
        {f"a{k}": f"next(Rule('a{k + 1}'), '1')" for k in range(99)},
    ],
)
def test_rules_inside_rules_count_toward_the_nesting(names):
    with pytest.raises(ei.TooLarge, match="claim_nesting"):
        ei.evaluate("a0", names, on="1")
