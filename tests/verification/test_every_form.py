"""Each form of the language against its meaning on strings, through every route that the engine has for it."""

import math
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

import exactinduct as ei
from exactinduct import solomonoff
from exactinduct.claims import parse
from exactinduct.exact import RATIONALS, Q
from exactinduct.predictors.base import RuledOut
from exactinduct.predictors.forms import Stepped, state_after
from exactinduct.verification import stepping
from exactinduct.verification.frontier import Frontier
from exactinduct.verification.meaning import Meaning, plan_for
from tests.predictors.textbook import strings

F = Fraction


def lopsided(x):
    """It rules out 110, and has no row after that."""
    assert "110" not in x
    p = F(1) if x.endswith("11") else F(1 + x.count("01"), 3 + len(x))
    return [1 - p, p]


def counter(state):
    return [F(1, 3), F(2, 3)] if state else [F(3, 4), F(1, 4)]


ROWS = {
    "kt": lambda x: [F(2 * x.count(y) + 1, 2 * len(x) + 2) for y in "01"],
    "chain": lambda x: [F(1, 5), F(4, 5)] if x.endswith("1") else [F(2, 3), F(1, 3)],
    "user": lopsided,
    "parity": lambda x: counter(x.count("1") % 2),
    "never00": lambda x: [F(0), F(1)] if x.endswith("0") else [F(1, 3), F(2, 3)],
}
NAMES = {
    "rule": ei.Rule("(count('1') + 1/2) / (n + 1)"),
    "ones": "total(outcome('1'))",
    "kt": ei.KT(),
    "chain": ei.Markov({"0": ["2/3", "1/3"], "1": ["1/5", "4/5"]}),
    "user": ei.Dependent(lopsided),
    "parity": ei.Stateful(0, counter, lambda state, y: (state + int(y)) % 2),
    "never00": ei.Stateful("1", ROWS["never00"], lambda _, y: y),
}


@cache
def chance(f, x):
    return F(1) if not x else (before := chance(f, x[:-1])) and before * ROWS[f](x[:-1])[int(x[-1])]


def mean(f, x, value):
    return sum(chance(f, z) * value(z) for z in strings("01", len(x)) if chance(f, z))


def steps(x):
    return [(x[:at], int(x[at])) for at in range(len(x))]


def lead(x):
    return x.count("1") - x.count("0")


def ever(x, holds):
    return any(holds(x[: at + 1]) for at in range(len(x)))


def weighed(x):
    return sum((len(z) + 1) * y for z, y in steps(x))


FORMS = {
    "P(user) - P(chain)": lambda x: chance("user", x) - chance("chain", x),
    "P(never00) + next(never00, '1') * P(parity)": lambda x: (
        chance("never00", x) + ROWS["never00"](x)[1] * chance("parity", x)
    ),
    "total(P(user) + P(never00) * outcome('1') - next(parity, '0'))": lambda x: sum(
        chance("user", z) + chance("never00", z) * y - ROWS["parity"](z)[0] for z, y in steps(x)
    ),
    "total(total((n + 1) * outcome('1')) - product(outcome('0') - 1/2))": lambda x: sum(
        weighed(z) - math.prod(F(1, 2) - y for _, y in steps(z)) for z, _ in steps(x)
    ),
    "product(count('1') - 1 + outcome('0') / 2) + total(next(chain, '1') * count('0'))": lambda x: (
        math.prod(z.count("1") - 1 + F(1 - y, 2) for z, y in steps(x))
        + sum(ROWS["chain"](z)[1] * z.count("0") for z, _ in steps(x))
    ),
    "total(1 if ever(count('1') - count('0') == 1) else 0) + (n if ever(P(kt) == 1/8) else 0)": lambda x: (
        sum(ever(z, lambda w: lead(w) == 1) for z, _ in steps(x))
        + len(x) * ever(x, lambda w: chance("kt", w) == F(1, 8))
    ),
    "total(exp(total(ln(2 + outcome('1')))))": lambda x: sum(
        2 ** z.count("0") * 3 ** z.count("1") for z, _ in steps(x)
    ),
    "total(max(-1, min(2, total((n - 3/2) * inf if outcome('1') > count('1') else 0))))": lambda x: sum(
        0 if "1" not in z else 2 if z.index("1") > 1 else -1 for z, _ in steps(x)
    ),
    "total(total(1 / (1 - outcome('1'))) if count('1') == 0 else -1)": lambda x: sum(
        -1 if "1" in z else len(z) for z, _ in steps(x)
    ),
    "step(step(count('1') * P(user), under=never00), under=chain)": lambda x: sum(
        p * q * (x + y + z).count("1") * chance("user", x + y + z)
        for y, p in zip("01", ROWS["chain"](x), strict=True)
        for z, q in zip("01", ROWS["never00"](x + y), strict=True)
    ),
    "sum(step(k * count('1'), under=kt) for k in range(1, count('0') + 1))": lambda x: sum(
        k * (x.count("1") + ROWS["kt"](x)[1]) for k in range(1, x.count("0") + 1)
    ),
    "min(sum(j*k for j in range(k)) - k for k in range(-1, n + 1)) + max(k for k in range(n + 1))": lambda x: (
        min(sum(j * k for j in range(k)) - k for k in range(-1, len(x) + 1)) + len(x)
    ),
    "sum(k**2 for k in range(count('1'), count('0') + 1))": lambda x: sum(
        k**2 for k in range(x.count("1"), x.count("0") + 1)
    ),
    "1 if all(k < 2 for k in range(count('1'))) and any(k == 1 for k in range(count('0'))) else 0": lambda x: (
        int(x.count("1") < 3 and x.count("0") > 1)
    ),
    "E(count('1')**2 / P(user), under=user) + Pr(ever(count('0') == 2), under=never00)": lambda x: (
        mean("user", x, lambda z: z.count("1") ** 2 / chance("user", z))
        + mean("never00", x, lambda z: z.count("0") >= 2)
    ),
    "E(1 - 3 * total((n + 1) * outcome('1')) / (n + 2), under=user)": lambda x: mean(
        "user", x, lambda z: 1 - F(3 * weighed(z), len(z) + 2)
    ),
    "E(ones * ones + total(1) * count('1') + 2 / total(outcome('1') + 1), under=kt) if n > 0 else 0": lambda x: (
        len(x)
        and mean("kt", x, lambda z: z.count("1") * (z.count("1") + len(z)) + F(2, z.count("1") + len(z)))
    ),
    "total(E(count('1'), under=chain) * outcome('1'))": lambda x: sum(
        mean("chain", z, lambda w: w.count("1")) * y for z, y in steps(x)
    ),
    "exp(total(ln(3))) * count('1')": lambda x: 3 ** len(x) * x.count("1"),
    "total(P(rule))": lambda x: sum(chance("kt", z) for z, _ in steps(x)),
    "total(next(user, '1') if P(user) > 0 else 2) + (next(user, '0') if P(user) > 0 else 3)": lambda x: (
        sum(lopsided(z)[1] if chance("user", z) else 2 for z, _ in steps(x))
        + (lopsided(x)[0] if chance("user", x) else 3)
    ),
    "factorial(count('1')) - binom(n, count('0'))": lambda x: (
        math.factorial(x.count("1")) - math.comb(len(x), x.count("0"))
    ),
}
EACH = pytest.mark.parametrize("text", FORMS, ids=range(len(FORMS)))


@EACH
def test_the_extremes_at_each_length_and_their_first_sequences(text):
    table = ei.table({"most": text, "least": f"-({text})"}, NAMES, lengths=range(5))
    for title, side in (("most", 1), ("least", -1)):
        for n, cell in enumerate(table.columns[title]):
            first = max(strings("01", n), key=lambda x, side=side: side * FORMS[text](x))
            assert (cell.value, cell.witness) == (side * FORMS[text](first), first)


@EACH
def test_the_value_on_one_sequence(text):
    for x in ("", "1", "0010", "01101"):
        assert ei.evaluate(text, NAMES, on=x) == FORMS[text](x)


@pytest.mark.parametrize("text", list(FORMS)[2:9], ids=range(7))
def test_the_value_on_a_sequence_of_several_runs(text):
    x = "0010" * 16 + "01101"
    assert ei.evaluate(text, NAMES, on=x) == FORMS[text](x)


def transitions(x):
    return tuple(sum(("0" + x)[at:].startswith(pair) for at in range(len(x))) for pair in ("00", "01", "10"))


@pytest.mark.parametrize(
    ("text", "alphabet", "tells_apart"),
    [
        ("n", "abc", len),
        ("count('b')", "abc", lambda x: x.count("b")),
        ("count('a') + count('c')", "abcd", lambda x: (x.count("a"), x.count("c"))),
        ("P(KT(order=1))", "01", lambda x: (transitions(x), x[-1:])),
        ("next(chain, '1')", "01", lambda x: x[-1:] == "1"),
        ("next(parity, '1')", "01", lambda x: x.count("1") % 2),
        ("P(never00)", "01", lambda x: (p := chance("never00", x)) and (p, x[-1:])),
        ("P(user) + count('1')", "01", lambda x: x),
        ("total((n + 1) * outcome('1'))", "01", weighed),
        ("total(ln(2 + outcome('1')))", "01", lambda x: x.count("1")),
        ("total(ln(outcome('1')))", "01", lambda x: "0" in x),
        ("product(outcome('1') / 2 + 1/3)", "01", lambda x: x.count("1")),
    ],
)
def test_the_classes_their_first_members_and_their_sizes(text, alphabet, tells_apart):
    claim = parse(text, NAMES, alphabet)
    frontier = Frontier(plan_for([claim.term], claim.alphabet, 5), ei.KT(alphabet))
    for n in (3, 4, 0, 2):
        expected = {}
        for x in strings(alphabet, n):
            expected.setdefault(tells_apart(x), []).append(x)
        level = frontier.level(n)
        places = level.batch.moves(1)[0]
        found = [(claim.alphabet.decode(level.member(i)), level.sizes(places[i : i + 1])) for i in places]
        assert found == [(members[0], len(members)) for members in expected.values()]


@pytest.mark.parametrize("text", ["P(KT(order=1))", "total((n + 1) * outcome('1')) + P(parity)"])
def test_a_frontier_from_a_prefix_and_from_some_of_its_classes(text):
    claim = parse(text, NAMES)
    frontier = Frontier(plan_for([claim.term], claim.alphabet, 9), prefix=[1, 1, 0])
    frontier.keep(frontier.level(5).batch.moves(1)[0][1::2])
    level = frontier.level(6)
    members = [claim.alphabet.decode(level.member(i)) for i in range(level.batch.size)]
    assert members == ["110010", "110011", "110110", "110111"]
    for i, x in enumerate(members):
        assert Meaning(level.batch.take(slice(i, i + 1))).number(claim.term) == ei.evaluate(text, NAMES, on=x)


@pytest.mark.parametrize("alphabet", ["01", "abc", "abcd"])
def test_a_witness_longer_than_a_machine_word(alphabet):
    second = alphabet[1]
    claim = f"n < 70 or ever(n <= 65 and next(f, {second!r}) == 0)"
    f = ei.Markov({y: {y: 1} for y in alphabet}, alphabet=alphabet)
    assert ei.verify(claim, {"f": f}, up_to=70).witness == second * 65 + alphabet[0] * 5


def test_counts_that_fill_several_machine_words():
    f, x = ei.KT("abc", order=2), "cabbcacbaabccbbac"
    chances = [f.predict(x[:at])["b"] for at in range(len(x))]
    assert ei.evaluate("total(next(f, 'b') + P(f))", {"f": f}, on=x) == sum(chances) + sum(
        f.probability(x[:at]) for at in range(len(x))
    )
    worst = ei.worst("-P(f) + next(f, 'c') / 1000", {"f": f}, length=4)
    value = {x: f.predict(x)["c"] / 1000 - f.probability(x) for x in strings("abc", 4)}
    assert (worst.value, worst.witness) == (max(value.values()), max(value, key=value.get))


def test_a_mean_over_a_few_of_many_symbols():
    assert ei.evaluate("Pr(count('b') == 1, under=Uniform('abc'))", length=4) == F(32, 81)


def test_a_mean_past_machine_words_on_a_larger_alphabet():
    f = ei.Stateful(0, lambda _: ["1/40"] * 40, lambda *_: 0, [str(k) + "." for k in range(40)])
    assert ei.verify("mass(f) == 1", {"f": f}, up_to=14)


def test_steps_past_the_last_length_have_room_in_their_counters():
    text = "step(step(step(count('1'), under=f), under=f), under=f)"
    assert ei.worst(text, {"f": "Bernoulli(1)"}, length=1).value == 4


def test_a_product_that_is_zero_still_needs_its_later_factors():
    for on in ({"on": "0110"}, {"up_to": 4}):
        with pytest.raises(ei.Undefined, match="division by zero"):
            ei.verify("total(product(0 / (2 - n))) < 9", **on)


class Brittle(Stepped):
    """It starts with 1, and never gives 00. It has no state after a first 0, and no row after a 00."""

    def __init__(self):
        self.define(ei.Alphabet("01"))

    def start(self, ar):
        return ""

    def row(self, ar, state):
        if "00" in state:
            raise RuledOut
        return (Q(1, 3), Q(2, 3)) if state.endswith("1") else (Q(0), Q(1))

    def advance(self, ar, state, symbol):
        if not state and not symbol:
            raise RuledOut
        return state + str(symbol)


@pytest.mark.parametrize("chunk", [2, 3, 8192])
def test_histories_with_no_state_or_no_row_among_others(chunk, monkeypatch):
    monkeypatch.setattr(stepping, "_CHUNK", chunk)
    names = {"f": Brittle(), "g": ei.Markov({"0": [0, 1], "1": ["1/3", "2/3"]})}
    assert ei.verify("P(f) == P(g) and implies(P(g) > 0, next(f, '1') == next(g, '1'))", names, up_to=5)
    assert ei.verify("mass(user) == 1", NAMES, up_to=5)
    for guard, x in (("n < 2", "00"), ("n < 3 or ever(n == 1 and count('0') == 1)", "100")):
        with pytest.raises(RuledOut, match=f"On the sequence {x},"):
            ei.verify(f"{guard} or next(f, '1') >= 0", names, up_to=5)
    for x in ("1101", "0110", "10011"):
        assert ei.verify("total(P(f)) == total(P(g))", names, on=x)
        assert ei.verify("total(next(f, '1') - next(g, '1') if P(f) > 0 else 0) == 0", names, on=x)
    for call in (
        lambda: ei.evaluate("total(next(f, '1') if n > 1 else 0)", names, on="011"),
        lambda: ei.Rule("1/2 if n < 2 else next(f, '1')", names).given("0").probability("11"),
        lambda: state_after(rule := ei.Rule("next(f, '1')", names), RATIONALS, np.array([0])).values(
            rule.terms
        ),
    ):
        with pytest.raises(RuledOut):
            call()


@pytest.mark.parametrize("f", ["r.given('1')", "MDL([Uniform(), r], [9/10, 1/10])"])
def test_a_probability_with_no_value_is_not_zero(f):
    names = {"f": f, "r": ei.Rule("1/4 + next(b, '1') / 2", {"b": Brittle()})}
    for claim, scope in (("P(f) <= 1", {"up_to": 3}), ("total(P(f)) <= 9", {"on": "00000"})):
        with pytest.raises(ei.Undefined, match=r"On the sequence 0+, a prediction"):
            ei.verify(claim, names, **scope)


def test_a_semimeasure_may_run_out():
    silent = {"0": ("", "end"), "1": ("", "end")}
    machine = solomonoff.Transducer(
        {
            "go": {"0": ("0", "end"), "1": ("1", "one")},
            "one": {"0": ("1", "end"), "1": ("", "end")},
            "end": silent,
        },
        "go",
    )
    names = {"M": machine.predictor(normalized=False)}
    assert ei.table({"mass": "mass(M)"}, names, lengths=range(5))["mass"] == [1, 1, F(1, 4), 0, 0]
    assert [ei.evaluate("next(M, '1')", names, on=x) for x in "01"] == [0, F(1, 2)]
    assert ei.evaluate("KL(Bernoulli(1), M)", names, length=2) == ei.ln(4)
    assert ei.evaluate("total(P(M))", names, on="1101") == 1 + F(1, 2) + F(1, 4)
    with pytest.raises(ei.Undefined, match="On the sequence 00, a prediction"):
        ei.verify("next(M, '1') >= 0", names, up_to=3)
    with pytest.raises(ei.Undefined, match="On the sequence 110, a prediction"):
        ei.evaluate("total(next(M, '1'))", names, on="11011")


def test_a_mean_reports_what_has_no_value_wherever_it_has_weight():
    with pytest.raises(ei.Undefined, match="a division by zero"):
        ei.evaluate("mass(f)", {"f": ei.Rule("1 / 2 / (0 if count('1') == 2 else 1)")}, length=4)
    for text in ("E(total(0) * inf, under=kt)", "E(total(1) / (n - 2), under=kt)"):
        with pytest.raises(ei.Undefined):
            ei.evaluate(text, NAMES, length=2)
    with pytest.raises(ei.Undefined, match=r"On the sequence 00, 0 \* inf"):
        ei.evaluate("E(total(outcome('1')) * inf, under=kt)", NAMES, length=2)
    assert ei.evaluate("E(total(outcome('1')) / inf, under=kt)", NAMES, length=2) == 0


@pytest.mark.parametrize(
    "text",
    [
        "regret(KT(), MaxLikelihood())",
        "regret(Consensus([Bernoulli(1/100000000), Bernoulli(1/2)]), Bernoulli(1/100000000))",
        "1 + 1e-40 * abs(3 * count('1') - n) * (-1)**count('0')",
        "min(count('1'), 2) + 1e-30 * P(KT()) * (1 if count('1') > 1 else 0)",
        "Ent(Bernoulli(1)) if n > 3 else -Ent(Bernoulli(1))",
        "-Ent(Bernoulli(1)) - inf",
        "inf if count('1') == n - 1 else 2 * inf",
        "min(count('1'), 2) if n != 2 else count('1')",
        "count('1') * count('0') if count('1') > 2 else count('1') * count('0') + 0 * n",
    ],
)
def test_a_table_has_the_first_of_the_worst_among_ties_and_near_ties(text):
    cells = ei.table({"x": text}, lengths=range(1, 8)).columns["x"]
    overall = None
    for n, cell in enumerate(cells, 1):
        values = {
            x: ei.Real(ei.evaluate(text, on=x)) for x in ("0" * (n - k) + "1" * k for k in range(n + 1))
        }
        first = max(values, key=values.get)
        assert (cell.value, cell.witness) == (values[first], first)
        assert cell.scope == f"every sequence over '01' of length {n}"
        overall = cell if overall is None or cell.value > overall.value else overall
    found = ei.worst(text, up_to=7)
    assert (found.value, found.witness) == (overall.value, overall.witness)


def test_a_table_does_not_guess_between_values_that_it_cannot_order():
    tie = "(sqrt(3 + 2*sqrt(2)) - sqrt(2) - 1) * count('1') + 5"
    with ei.limits.raised(precision_bits=512), pytest.raises(ei.Undecided):
        ei.table({"x": tie}, lengths=[2, 3])
