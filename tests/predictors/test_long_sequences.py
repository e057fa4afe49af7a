"""The paths that only a long sequence takes, against steps taken one at a time."""

import random
from collections import Counter
from fractions import Fraction
from itertools import pairwise
from math import comb, prod

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactinduct as ei
from exactinduct import strategies as es
from exactinduct.exact import RATIONALS, Q, balls, fraction
from exactinduct.predictors import automata, leaders, mdl, pushdown
from exactinduct.predictors.automata import Contexts, Table
from exactinduct.predictors.forms import chances, pooled
from tests.predictors import textbook

seeds = st.integers(0, 2**32)
few = settings(max_examples=settings().max_examples // 3)


def noise(alphabet, length, seed):
    return "".join(random.Random(seed).choices(alphabet, k=length))


def counted_by_steps(automaton, symbols):
    state, counts = automaton.start, Counter()
    for symbol in symbols.tolist():
        counts[state, symbol] += 1
        state = automaton.advance(state, symbol)
    return counts, state


def counted_at_once(automaton, symbols, chunk):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(automata, "CHUNK", chunk)
        (edges, table), state = automaton.run(symbols)
    assert len(set(edges.pairs)) == len(table)
    return dict(zip(edges.pairs, table.tolist(), strict=True)), state


def random_symbols(size, length, seed):
    return np.random.default_rng(seed).integers(size, size=length).astype(np.min_scalar_type(size - 1))


chunks, lengths = st.sampled_from([3, 50, 4097, 2**16]), st.sampled_from([0, 1, 2, 7, 300, 9001])


@settings(max_examples=settings().max_examples * 2)
@given(st.sampled_from([1, 2, 3, 4, 16, 256, 300]), st.sampled_from([0, 1, 2, 5, 70]), lengths, chunks, seeds)
def test_contexts_are_counted_as_by_steps(size, order, length, chunk, seed):
    automaton = Contexts(size, tuple(random_symbols(size, order, seed + 1).tolist()))
    symbols = random_symbols(size, length if order < 70 else length % 500, seed)
    assert counted_at_once(automaton, symbols, chunk) == counted_by_steps(automaton, symbols)


@given(st.integers(1, 5), st.integers(1, 6), lengths, chunks, seeds)
def test_tables_are_counted_as_by_steps(size, states, length, chunk, seed):
    following = random_symbols(states, states * size, seed + 1).reshape(states, size).tolist()
    automaton, symbols = (
        Table(tuple(map(tuple, following)), (seed % states,)),
        random_symbols(size, length, seed),
    )
    assert counted_at_once(automaton, symbols, chunk) == counted_by_steps(automaton, symbols)


@pytest.mark.parametrize("name", [name for name in textbook.FAMILIES if name not in textbook.BOUNDED])
@settings(max_examples=settings().max_examples // 10)
@given(st.data(), seeds)
def test_a_long_sample_scores_as_the_product_of_its_steps(name, data, seed):
    alphabet = data.draw(textbook.alphabets)
    options = [textbook.BOUNDED] if name in textbook.MIXERS else []
    predictor, _ = data.draw(textbook.FAMILIES[name](alphabet, *options))
    x = predictor.sample(150, seed)
    product = fraction(prod(chances(predictor, RATIONALS, predictor.alphabet.encode(x))))
    assert predictor.probability(x) == product
    assert predictor.entropy(x).digits(30) == (-ei.ln(product)).digits(30)


@few
@given(textbook.alphabets.flatmap(textbook.hidden_markovs), st.integers(300, 1500), seeds)
def test_hidden_markov_by_words_is_the_forward_algorithm_and_viterbis(pair, length, seed):
    model, twin = pair
    x = model.sample(length, seed)[: -(seed % 2) or None] + twin.alphabet[0] * (seed % 2)
    for predictor in (model, ei.Best(model)):
        [steps] = predictor._priors if predictor is not model else [model]
        product = RATIONALS.running_product(chances(steps, RATIONALS, model.alphabet.encode(x)))
        assert predictor.probability(x) == fraction(product)
        assert predictor.entropy(x).digits(20) == (-ei.ln(product)).digits(20)


@few
@given(st.lists(textbook.iids() | textbook.markovs(), min_size=2, max_size=4), textbook.sequences("01", 6))
def test_mdl_in_balls_settles_each_tie(pairs, period):
    experts, twins = zip(*pairs, strict=True)
    x = period * 12
    exact = textbook.mdl(twins, [Fraction(1, len(twins))] * len(twins)).probability(x)
    for each in (experts, [ei.Consensus([f]) for f in experts]):  # as chains, and step by step
        assert ei.MDL(each).entropy(x).digits(30) == (-ei.ln(exact)).digits(30)


@given(st.data(), st.sampled_from(["01", "abc"]), st.sampled_from([1, 7, 150]), seeds)
def test_mdl_of_chains_follows_the_leader_of_each_step(data, alphabet, period, seed):
    kinds = (
        es.memoryless(alphabet, positive=True)
        | es.markov_sources(alphabet, positive=True)
        | es.chains(alphabet, positive=True)
    )
    experts = data.draw(st.lists(kinds, min_size=1, max_size=4))
    model = ei.MDL(experts, data.draw(st.none() | es.weights(len(experts))))
    x = (noise(alphabet, period, seed) * 300)[:300]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(leaders, "_CELLS", 1)
        assert model.probability(x) == fraction(prod(chances(model, RATIONALS, model.alphabet.encode(x))))


@pytest.mark.parametrize("gap", [Fraction(1, 10**15), Fraction(1, 10**40)])
def test_mdl_of_chains_needs_no_fractions_where_there_is_no_tie(gap, monkeypatch):
    half, x = Fraction(1, 2), noise("01", 600, 0)
    model = ei.MDL(
        [ei.Bernoulli(half), ei.Bernoulli("1/100"), ei.Bernoulli(half + gap)],
        [half - gap / 9, gap / 9, half],
    )
    # The last coin leads unless the zeros are ahead.
    ahead = Counter(y for t, y in enumerate(x) if 2 * x[:t].count("1") >= t)
    assert 0 < ahead.total() < len(x)
    monkeypatch.setattr(leaders, "_CELLS", 1)
    monkeypatch.setattr(mdl._Record, "best", lambda *_: pytest.fail("The sequence was replayed."))
    expected = (half + gap) ** ahead["1"] * (half - gap) ** ahead["0"] * half ** (len(x) - ahead.total())
    assert model.probability(x) == expected


either_way = pytest.mark.parametrize("coin", [ei.Bernoulli, lambda p: ei.Consensus([ei.Bernoulli(p)])])


@pytest.mark.parametrize("bias", [0, Fraction(1, 10**60), -Fraction(1, 10**60)])
@either_way
def test_mdl_sees_a_lead_too_small_for_balls(bias, coin):
    coins = [coin("1/4"), coin("3/4")]
    model = ei.MDL(coins, [Fraction(1, 2) + bias, Fraction(1, 2) - bias])
    pair = Fraction(1, 16) if bias < 0 else Fraction(3, 16)
    assert model.entropy("01" * 1000).digits(20) == (-1000 * ei.ln(pair)).digits(20)


@either_way
def test_mdl_tells_apart_experts_whose_rows_are_too_close_for_balls(coin):
    close = Fraction(1, 2) + Fraction(1, 10**60)
    model = ei.MDL([coin("1/2"), coin(close)])
    assert model.entropy("1" * 50).digits(90) == (ei.ln(2) - 49 * ei.ln(close)).digits(90)


def test_mdl_states_in_balls_may_fork():
    model = ei.MDL([ei.Bernoulli("1/4"), ei.Bernoulli("3/4"), ei.Bernoulli("1/3"), ei.Bernoulli("2/3")])
    with balls(128) as ar:
        states = {"": model.start(ar)}
        for x in textbook.strings_up_to("01", 6)[1:]:
            states[x] = model.advance(ar, states[x[:-1]], int(x[-1]))
        for x, state in [*states.items(), *reversed(states.items())]:
            assert fraction(model.row(ar, state)[1]) == model.predict(x)["1"]


@few
@given(textbook.alphabets, st.integers(0, 7), st.integers(0, 128), seeds)
def test_ptw_follows_its_recursion(alphabet, depth, length, seed):
    def weighted(x, depth, join):
        if not depth:
            return textbook.kt(alphabet, x)
        half = 2 ** (depth - 1)
        halves = weighted(x[:half], depth - 1, join) * weighted(x[half:], depth - 1, join)
        return join([textbook.kt(alphabet, x), halves]) / 2

    x, model = "".join(sorted(noise(alphabet, length, seed)))[: 2**depth], ei.PTW(depth, alphabet)
    assert (model.probability(x), ei.Best(model).probability(x)) == (
        weighted(x, depth, sum),
        weighted(x, depth, max),
    )


@few
@given(textbook.alphabets, st.integers(0, 60), seeds)
def test_lz78_parses_as_its_textbook(alphabet, length, seed):
    x = noise(alphabet, length, seed)
    assert ei.LZ78(alphabet).probability(x) == textbook.lz78(alphabet).probability(x)


@given(textbook.pushdowns(), seeds)
def test_a_stack_of_many_pages_is_one_stack(pair, seed):
    model, twin = pair
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pushdown, "_PAGE", 2)
        x = model.sample(40, seed)
        assert model.probability(x) == twin.probability(x)


@pytest.mark.parametrize("length", [1, 32, 33, 100])
def test_shtarkov_sums_are_sums_over_counts(length):
    def total(size, left):
        if size == 1:
            return left**left
        return sum(comb(left, k) * k**k * total(size - 1, left - k) for k in range(left + 1))

    for alphabet in ["a", "ab", "abc", "abcd"][: 3 + (length < 100)]:
        exact, found = (
            Fraction(total(len(alphabet), length), length**length),
            ei.NML(length, alphabet).shtarkov_sum(),
        )
        assert (found.digits(25), found.as_fraction()) == (ei.Real(exact).digits(25), exact)


@pytest.mark.parametrize("alphabet", ["01", "ACGT"])
def test_nml_marginals_add_up_far_from_the_horizon(alphabet):
    model, x = ei.NML(150, alphabet), noise(alphabet, 60, 0)
    assert sum(model.probability(x + y) for y in alphabet) == model.probability(x)
    assert sum(map(model.probability, alphabet)) == 1
    assert model.entropy(x).digits(25) == (-ei.ln(model.probability(x))).digits(25)


@given(st.lists(st.integers(1, 9), max_size=600))
def test_a_running_product_is_the_product(factors):
    assert RATIONALS.running_product(map(Q, factors * 7)) == prod(factors) ** 7


@given(st.sets(st.integers(1, 5)), st.sampled_from([(), (1,), (1024,), (1025,)]), seeds)
def test_runs_of_counts_are_added_up(later, classes, seed):
    counts, starts = np.random.default_rng(seed).integers(99, size=(6, *classes)), [0, *sorted(later)]
    expected = [sum(counts[first:last]).tolist() for first, last in pairwise([*starts, 6])]
    assert pooled(counts, np.array(starts)).tolist() == expected
