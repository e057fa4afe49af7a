from fractions import Fraction as F
from itertools import product
from math import prod

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import exactinduct as ei

FIGURE = {
    0: {"a": ("1/2", 1), "b": ("1/3", 2), "c": ("1/6", 1)},
    1: {"a": ("1/6", 0), "b": ("1/3", 2), "c": ("1/2", 3)},
    2: {"a": ("1/2", 2), "b": ("1/4", 2), "c": ("1/4", 3)},
    3: {"a": ("1/4", 3), "b": ("1/4", 3), "c": ("1/2", 2)},
}
f, g = ei.Chain(FIGURE, 0), ei.Chain(FIGURE, 1)
ROWS = [(F(1, 2), F(1, 2)), (F(1, 2), F(1, 2)), (F(1, 3), F(2, 3)), (F(1), F(0)), (F(0), F(1))]
tables = st.lists(
    st.tuples(st.sampled_from(ROWS), st.tuples(st.integers(0, 3), st.integers(0, 3))), min_size=4, max_size=4
)


def chain(table, start):
    return ei.Chain({state: list(zip(*entry, strict=True)) for state, entry in enumerate(table)}, start)


def test_figure_1():
    found = ei.distinguish(f, g)
    assert (found.under_f, found.under_g, found.distinguishable) == (F(3441, 8228), F(1055, 2057), False)
    assert (found.g_ruled_out, found.f_ruled_out, found.g_rejected) == (0, 0, found.under_f)
    for [part] in found.classes_under_f, found.classes_under_g:
        assert (sorted(part.pairs), part.word) == ([(2, 3), (3, 2)], "cb")
    assert ei.distinguish(f, g, after="cb").distinguishable
    merged = ei.distinguish(f, g, after="b")
    assert (merged.under_f, merged.under_g, merged.classes_under_f) == (0, 0, [])
    assert (f.probability("cb"), g.probability("cb")) == (F(1, 18), F(1, 8))
    assert ei.distance(f.given("cb"), g.given("cb"), "abcabcab") == 1  # 1/8 at every step


def test_figure_1_has_fourteen_pairs():
    with ei.limits.raised(states=14):
        assert ei.distinguish(f, g).under_f == F(3441, 8228)
    with ei.limits.raised(states=13), pytest.raises(ei.TooLarge, match="pairs of states is 14"):
        repr(ei.distinguish(f, g))


def test_definition_18_has_no_answer_after_a_prefix_that_one_rules_out():
    assert ei.distinguish(ei.Bernoulli(0), ei.Uniform(), after="1").distinguishable is None


def by_definition(table, start, *, distinguishable, ruled_out):
    """The least solution of the one-step equations, from reachability sets and SymPy's solver."""

    def edges(pair):
        (ours, here), (theirs, there) = table[pair[0]], table[pair[1]]
        if not any(p * q for p, q in zip(ours, theirs, strict=True)):
            return [(1, "won")]
        return [
            (ours[y], "won" if ruled_out and not theirs[y] else (here[y], there[y]))
            for y in (0, 1)
            if ours[y]
        ]

    def reach(pair):
        seen = [pair]
        for state in seen:
            seen += [] if state == "won" else {to for _, to in edges(state)} - set(seen)
        return set(seen)

    def wins(pair):
        later = reach(pair)
        recurrent = all(pair in reach(other) for other in later)
        return pair == "won" or (
            distinguishable and recurrent and any(table[a][0] != table[b][0] for a, b in later)
        )

    x = {pair: sympy.Dummy() for pair in reach(start)}
    equations = [
        x[pair]
        - (1 if wins(pair) else sum(p * x[to] for p, to in edges(pair)) if any(map(wins, reach(pair))) else 0)
        for pair in x
    ]
    [solution] = sympy.linsolve(equations, list(x.values()))
    return F(str(solution[list(x).index(start)]))


@settings(max_examples=30)
@given(tables)
def test_against_the_definition(table):
    found = ei.distinguish(chain(table, 0), chain(table, 1))
    for start, chances in (
        ((0, 1), (found.under_f, found.g_ruled_out, found.g_rejected)),
        (
            (1, 0),
            (found.under_g, found.f_ruled_out, found.f_rejected),
        ),
    ):
        events = (True, False), (False, True), (True, True)
        assert chances == tuple(
            by_definition(table, start, distinguishable=a, ruled_out=b) for a, b in events
        )
    assert bool(found.classes_under_f) == (found.under_f > 0)


@settings(max_examples=30)
@given(tables)
def test_prefixes_add_up(table):
    first, second = chain(table, 0), chain(table, 1)
    after = [
        (p, ei.distinguish(first, second, s)) for s in product("01", repeat=3) if (p := first.probability(s))
    ]
    for name in "under_f", "g_ruled_out", "g_rejected":
        assert sum(p * getattr(found, name) for p, found in after) == getattr(
            ei.distinguish(first, second), name
        )


def test_a_rival_that_is_ruled_out_is_reported_apart():
    table = {
        "A": {"a": (1, "A"), "b": (0, "C")},
        "B": {"a": ("1/2", "B"), "b": ("1/2", "C")},
        "C": {"a": ("1/2", "C"), "b": ("1/2", "C")},
    }
    pair = ei.Chain(table, "A"), ei.Chain(table, "B")
    found = ei.distinguish(*pair, after="aaa")
    assert (found.under_f, found.under_g, found.g_ruled_out, found.f_ruled_out) == (1, 0, 0, 1)
    assert not found.distinguishable and found.along("a") and not found.along("ab")
    found = ei.distinguish(*pair, after="ab")
    assert (found.under_f, found.under_g, found.f_ruled_out, found.classes_under_f) == (None, 0, 1, [])


def test_a_rival_with_no_row_left_is_told_apart():
    found = ei.distinguish(ei.Uniform(), ei.Chain({"A": {"0": (1, "A")}}))
    assert (found.under_f, found.g_ruled_out) == (1, 1)
    assert found.classes_under_f[0].pairs == [("", None)]


def test_rows_that_differ_only_at_every_other_step():
    def cycle(p):
        return ei.Chain({0: [("1/2", 1), ("1/2", 1)], 1: [(1 - p, 0), (p, 0)]})

    pair = cycle(F(1, 2)), cycle(F(3, 4))
    assert [ei.distance(*pair, "0" * n, squared=True) for n in range(5)] == [0, 0, F(1, 8), F(1, 8), F(1, 4)]
    assert ei.distinguish(*pair).distinguishable


def test_example_3():
    fair = [("1/2", "fair"), ("1/2", "fair")]
    rival = ei.Chain(
        {
            "start": [("1/2", "fair"), ("1/2", "bent")],
            "fair": fair,
            "bent": [("1/4", "bent"), ("3/4", "bent")],
        }
    )
    assert ei.distinguish(ei.Uniform(), rival).under_f == F(1, 2)
    assert [ei.distinguish(ei.Uniform(), rival, after=s).along("01") for s in "01"] == [False, True]


@given(st.text("abc", max_size=3), st.text("abc", min_size=1, max_size=3))
def test_along_a_cycle_the_distance_grows_or_stops(prefix, cycle):
    grows = ei.distance(f, g, prefix + cycle * 40) > ei.distance(f, g, prefix + cycle * 20)
    assert ei.distinguish(f, g, after=prefix).along(cycle) == grows


PREDICTORS = [ei.KT(), ei.CTW(1), ei.Bernoulli("1/3"), ei.Markov({"0": ["1/3", "2/3"], "1": [1, 0]})]
PREDICTORS += [ei.Consensus([ei.Bernoulli(0), ei.Laplace()]), ei.Dependent(lambda s: ROWS[s.count("01") % 5])]
predictors = st.sampled_from(PREDICTORS)


@given(
    predictors, predictors, st.text("01", max_size=6), st.text("01", max_size=2), st.text("01", max_size=9)
)
def test_distance_and_derived_rows(first, second, s, cycle, other):
    rows = [(first.predict(s[:i]), second.predict(s[:i])) for i in range(len(s))]
    squared = sum((p[y] - q[y]) ** 2 for p, q in rows for y in "01")
    assert ei.distance(first, second, s, squared=True) == squared
    assert ei.distance(first, second, s) == ei.sqrt(squared)
    other = other if cycle else other[: len(s) + 1]
    wanted = prod(first.predict((s + cycle * 9)[:i])[y] for i, y in enumerate(other))
    assert ei.Derived(first, s, cycle).probability(other) == wanted


def test_a_long_distance_is_computed_in_balls():
    s = "0010" * 25
    rows = [(ei.CTW(1).predict(s[:i])["1"], ei.KT().predict(s[:i])["1"]) for i in range(len(s))]
    assert ei.distance(ei.CTW(1), ei.KT(), s, squared=True) == sum(2 * (p - q) ** 2 for p, q in rows)
    assert ei.distance(ei.CTW(1), ei.CTW(1), s) == 0


def test_a_finite_distance_does_not_stop_two_sources_being_told_apart():
    first, second = (ei.Oblivious(lambda i, c=c: [1 - F(c, i + 5), F(c, i + 5)]) for c in (1, 4))
    gap = 3 * ei.pi**2 - F(205, 8) - ei.distance(first, second, "0" * 1000, squared=True)
    assert F(18, 1005) < gap < F(18, 1004)
    overlaps = [
        sum(ei.sqrt(first.predict("0" * i)[y] * second.predict("0" * i)[y]) for y in "01") for i in range(100)
    ]
    assert all(overlap <= F(2 * i + 9, 2 * i + 10) for i, overlap in enumerate(overlaps))
    assert ei.Real(prod(F(2 * i + 9, 2 * i + 10) for i in range(100))).digits(5) == "0.20208"
    assert ei.Real(F(prod(range(9, 20008, 2)), prod(range(10, 20009, 2)))).digits(5) == "0.020629"  # k = 9999
    fading = ei.Oblivious(lambda i: [F(1, 2) - F(1, 2 ** (i + 2)), F(1, 2) + F(1, 2 ** (i + 2))])
    assert ei.distance(fading, ei.Uniform(), "0" * 30, squared=True) == (1 - F(1, 4**30)) / 6


@given(predictors, st.dictionaries(st.integers(0, 5), st.sampled_from(["", "0", "1", "01", ["1"]])))
def test_cylinders_add_up_their_sequences(source, allowed):
    sequences = product(*(allowed.get(i, "01") for i in range(max(allowed, default=-1) + 1)))
    assert ei.cylinder(source, allowed) == sum(map(source.probability, sequences))


@given(tables, st.integers(0, 70), st.integers(1, 70))
def test_a_chain_leaps_to_where_it_would_step(table, first, gap):
    law = {0: F(1)}
    for position in range(first + gap + 1):
        before, law = law, dict.fromkeys(range(4), F(0))
        for (state, mass), y in product(before.items(), [1] if position in (first, first + gap) else [0, 1]):
            law[table[state][1][y]] += mass * table[state][0][y]
    assert ei.cylinder(chain(table, 0), {first: "1", first + gap: "1"}) == sum(law.values())


def test_a_far_cylinder_of_a_chain_that_never_settles():
    source, n = ei.Markov({"0": ["2/3", "1/3"], "1": ["1/3", "2/3"]}), 50_000
    assert ei.cylinder(source, {n: "1"}) == F((3 ** (n + 1) - 1) // 2, 3 ** (n + 1))
    assert ei.cylinder(ei.Markov({"0": [0, 1], "1": [1, 0]}), {10**7: "1"}) == 1


def test_far_cylinders_and_word_symbols():
    assert ei.cylinder(ei.Uniform(["sun", "rain", "fog"]), {0: "sun", 10**7: ["rain", "fog"]}) == F(2, 9)


def test_the_small_witnesses():
    with pytest.raises(ei.InvalidInput, match="negative"):
        ei.IID(["5/4", "-1/4"])
    with pytest.raises(ei.InvalidInput, match="-1/10"):
        ei.Bernoulli(7 * F(1, 2) - 6 * F(3, 5))
    assert ei.Consensus([ei.Bernoulli(0), ei.Bernoulli(1)]).predict("0")["1"] == 0
    blend = {"h": ei.Bernoulli("11/20")}
    assert [
        ei.evaluate(f"Pr(regret(Bernoulli({p}), h) > 0, under=h)", blend, length=1) for p in ("3/5", "1/2")
    ] == [
        F(9, 20),
        F(11, 20),
    ]
    fair = [("1/2", 1), ("1/2", 1)]
    opposite = [ei.Chain({0: [(1 - p, 1), (p, 1)], 1: fair}) for p in (0, 1, F(1, 3), F(2, 3))]
    assert ei.distinguish(*opposite[:2]).distinguishable
    assert ei.distinguish(*opposite[2:]).under_f == 0
    assert opposite[2].entropy("1011") - opposite[3].entropy("1011") == ei.ln(2)
    assert ei.cylinder(f, {0: "a"}) == F(1, 2)  # position 0 needs one symbol, not none


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: ei.distinguish(ei.KT(), ei.Uniform()), "Give a Chain"),
        (lambda: ei.distinguish(f, ei.Uniform()), "share one alphabet"),
        (lambda: ei.distinguish(ei.Bernoulli(0), ei.Bernoulli(0), after="1"), "Both chains rule out"),
        (lambda: ei.distinguish(f, g).along(""), "empty"),
        (lambda: ei.distance(ei.Chain({0: {"0": (1, 0)}}), ei.KT(), "10" * 50), "no row after it"),
        (lambda: ei.distance(ei.MaxLikelihood(), ei.KT(), "1"), "yardstick"),
        (lambda: ei.Derived(ei.KT(), "1").probability("111"), "up to length 2"),
        (lambda: ei.Derived(ei.Chain({0: {"0": (1, 0)}}), "1").probability("00"), "ruled out 1"),
        (lambda: ei.cylinder(f, {-1: "a"}), "0 or more"),
        (lambda: ei.cylinder(f, {1: "d"}), "not in the alphabet"),
        (lambda: ei.cylinder(ei.KT(), {1: 1}), "in quotes"),
        (lambda: ei.cylinder(f, "ab"), "must map positions"),
    ],
)
def test_bad_input(use, message):
    with pytest.raises(ei.InvalidInput, match=message):
        use()


def test_a_cycle_that_both_chains_rule_out_does_not_tell_them_apart():
    zeros = ei.Chain({0: {"0": (1, 0)}}, 0, "01")
    with pytest.raises(ei.Undefined, match="Both chains rule out"):
        ei.distinguish(zeros, zeros).along("1")
    assert ei.distinguish(zeros, ei.Uniform()).along("1")
    assert ei.distinguish(ei.Uniform(), zeros).along("1")


@pytest.mark.parametrize("source", [ei.CTW(2, past="10"), ei.Dirichlet([1, "1/3"], order=1), ei.NML(10)])
@pytest.mark.parametrize("allowed", [{8: "1"}, {0: "1", 3: "01", 4: "0", 9: "1"}, {2: "", 9: "1"}])
def test_a_learners_cylinder_is_summed_by_counts(source, allowed):
    sequences = product(*(allowed.get(i, "01") for i in range(max(allowed) + 1)))
    assert ei.cylinder(source, allowed) == sum(map(source.probability, sequences))


def test_cylinders_of_exchangeable_sources_do_not_depend_on_the_positions():
    words = ei.KT(["sun", "rain", "fog"])
    wanted = words.probability(["sun", "sun"]) + words.probability(["fog", "sun"])
    assert ei.cylinder(words, {3: ["sun", "fog"], 30: "sun"}) == wanted
    coins = ei.Consensus([ei.Bernoulli("1/3"), ei.Bernoulli("4/5")], ["1/4", "3/4"])
    assert ei.cylinder(coins, {5: "1", 10**7: "0"}) == coins.probability("10")


def test_a_cylinder_with_too_many_classes_is_refused():
    with ei.limits.raised(states=1000), pytest.raises(ei.TooLarge, match="states=1,000"):
        ei.cylinder(ei.CTW(8), {60: "1"})
