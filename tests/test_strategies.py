from fractions import Fraction
from itertools import count, groupby

import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

import exactinduct as ei
from exactinduct import strategies as es

PATIENT = settings(max_examples=2000)


def smallest(strategy, condition):
    return find(strategy, condition, settings=PATIENT)


@given(
    st.fractions(-3, 3, max_denominator=40), st.fractions(0, 1, max_denominator=300), st.booleans(), st.data()
)
def test_rationals_stay_in_their_interval_from_its_least_denominator_on(low, width, open, data):
    high, open = low + width, open and width > 0

    def inside(x):
        return low < x < high if open else low <= x <= high

    least = next(q for q in count(1) if any(inside(Fraction(low * q // 1 + p, q)) for p in (0, 1)))
    assert inside(data.draw(es.rationals(low, high, open=open)))
    assert data.draw(es.rationals(low, high, open=open, max_denominator=least)).denominator == least
    with pytest.raises(ei.InvalidInput, match="max_denominator"):
        es.rationals(low, high, open=open, max_denominator=least - 1)


@pytest.mark.parametrize("wanted", ["0", "1", "3/7", "7/8"])
def test_rationals_reach_ends_and_inner_points(wanted):
    assert smallest(es.rationals(max_denominator=8), lambda x: x == Fraction(wanted)) == Fraction(wanted)


@given(es.rows("abc", max_denominator=7), es.rows("abc", positive=True), es.weights(5))
def test_rows_and_weights_sum_to_one(row, positive, weights):
    assert sum(row) == sum(positive) == sum(weights) == 1
    assert min(row) >= 0 < min(positive + weights)
    assert max(p.denominator for p in row) <= 7
    assert (len(row), len(weights)) == (3, 5)


@pytest.mark.parametrize("kind", [es.uniform_sequences, es.runs, es.periodic, es.regimes, es.sequences])
@settings(max_examples=15)
@given(data=st.data())
def test_sequences_keep_to_their_alphabet_and_lengths(kind, data):
    text = data.draw(kind("ACGT", min_length=3, max_length=20_000))
    words = data.draw(kind(["sun", "rain"], min_length=0, max_length=5))
    assert isinstance(text, str) and 3 <= len(text) <= 20_000 and set(text) <= set("ACGT")
    assert isinstance(words, list) and len(words) <= 5 and set(words) <= {"sun", "rain"}


@given(es.runs(max_length=500), es.periodic(max_length=500))
def test_runs_are_few_and_periods_short(runs, periodic):
    assert len(list(groupby(runs))) <= 6
    assert any(periodic.startswith(periodic[period:]) for period in range(1, 9))


@given(es.chains("abc").flatmap(lambda f: st.tuples(st.just(f), es.samples(f, max_length=12))))
def test_samples_are_possible(pair):
    chain, sequence = pair
    assert chain.probability(sequence) > 0


@given(
    es.mixtures(es.predictors("ab", positive=True) | es.markov_sources("ab", positive=True), min_experts=2)
)
def test_positive_experts_rule_nothing_out(mixture):
    assert 2 <= len(mixture.experts) <= 4
    assert all(expert.probability("aababbba") > 0 for expert in mixture.experts)


def test_values_shrink_to_simple_ones():
    assert smallest(es.rationals(), lambda x: 0 < x < 1) == Fraction(1, 2)
    assert smallest(es.rationals(), lambda x: Fraction(3, 5) < x < Fraction(4, 5)).denominator <= 4
    assert smallest(es.weights(3), lambda _: True) == [Fraction(1, 3)] * 3
    assert smallest(es.sequences(), lambda s: s.count("1") >= 3) == "111"
    assert smallest(es.runs(max_length=1000), lambda s: "0" * 100 in s) == "0" * 100
    assert smallest(es.coins(positive=True), lambda _: True) == ei.Bernoulli("1/2")
    assert len(smallest(es.chains(), lambda f: f.probability("01") != f.probability("10")).names) == 2
    assert len(smallest(es.experts(es.coins()), lambda found: len(set(found)) > 1)) == 2


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: es.rationals(1, 0), "no number between"),
        (lambda: es.rationals(1, 1, open=True), "no number between"),
        (lambda: es.rationals(0.1), "is a float"),
        (lambda: es.weights(4, max_denominator=3), "max_denominator=3 must be an integer, 4 or more"),
        (lambda: es.sequences(min_length=5, max_length=4), "max_length=4"),
        (lambda: es.samples(ei.MaxLikelihood()), "yardstick"),
        (lambda: es.samples(es.coins()), "flatmap"),
        (lambda: es.experts([ei.KT()]), "must be a strategy"),
    ],
)
def test_an_empty_or_mistyped_space_is_refused_at_once(build, message):
    with pytest.raises(ei.InvalidInput, match=message):
        build()


@pytest.mark.parametrize(
    "call",
    ["chains(max_states=3)", "rationals('1/3', 2, open=True)", "mixtures(coins(positive=True))", "runs()"],
)
def test_a_strategy_shows_as_its_call(call):
    assert repr(eval(call, vars(es))) == call


def test_an_order_with_too_many_contexts_is_refused_at_once():
    with pytest.raises(ei.TooLarge, match="max_order"):
        es.markov_sources(max_order=40)


def test_chains_often_go_round_all_their_states():
    rounds = []

    @settings(max_examples=200)
    @given(es.chains(min_states=5, max_states=5))
    def follow(chain):
        state, seen = chain.automaton.start, set()
        while state not in seen and state in chain.rows:
            seen.add(state)
            state = chain.automaton.advance(state, chain.rows[state].index(max(chain.rows[state])))
        rounds.append(len(seen) == 5 and state == chain.automaton.start)

    follow()
    assert len(rounds) / 20 < sum(rounds) < len(rounds)  # with next states at random, it is 4!/5^5 of them
