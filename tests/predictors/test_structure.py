"""The most probable tree, stationary laws, entropy rates, merging and exact draws."""

from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactinduct as ei
from exactinduct.exact import RATIONALS
from exactinduct.predictors import dice, sampling
from exactinduct.predictors.forms import state_after
from tests.predictors import textbook

B = [ei.Bernoulli("1/4"), ei.Bernoulli("3/4")]


@given(st.data(), textbook.alphabets)
def test_the_most_probable_tree_is_the_smallest_of_the_best(data, alphabet):
    model, twin = data.draw(textbook.ctws(alphabet))
    x = data.draw(textbook.sequences(alphabet, 5)) * data.draw(st.integers(1, 5))
    trees = textbook.trees(alphabet, model.depth, Fraction(str(model.stop)))
    weight, _, (prior, leaves) = max((w, -len(t[1]), t) for w, t in zip(twin.parts(x), trees, strict=True))
    tree = model.most_probable_tree(x)
    assert (tree.contexts, tree.prior, tree.posterior) == (leaves, prior, weight / twin.probability(x))
    assert ei.Best(model).probability(x) == weight


@given(textbook.alphabets.flatmap(textbook.chains))
def test_stationary_laws_are_fixed_and_cover_the_closed_classes(pair):
    chain, _ = pair
    table = {
        s: [(Fraction(str(p)), to) for p, to in moves.values() if p] for s, moves in chain._call[0][0].items()
    }
    reach = {state: {state} for state in table}
    for _ in table:
        reach = {s: reach[s].union(*(reach[to] for _, to in table[s])) for s in table}
    closed = {frozenset(seen) for s, seen in reach.items() if all(s in reach[other] for other in seen)}
    laws = chain.stationary()
    assert Counter(frozenset(s for s in law if law[s]) for law in laws) == Counter(closed)
    for law in laws:
        assert sum(law.values()) == 1
        assert law == {t: sum(law[s] * p for s in table for p, to in table[s] if to == t) for t in table}


def test_the_entropy_rate_weighs_each_closed_class_by_its_chance():
    chain = ei.Chain(
        {
            "start": {"0": ("1/3", "stuck"), "1": ("2/3", "toss")},
            "stuck": {"0": (1, "stuck")},
            "toss": {"0": ("1/2", "rest"), "1": ("1/2", "rest")},
            "rest": {"0": (1, "toss")},
        }
    )
    assert [chain.given(x).entropy_rate() for x in ("", "0", "1")] == [ei.ln(2) / 3, 0, ei.ln(2) / 2]


@given(textbook.iids("abc"))
def test_the_entropy_rate_of_a_die_is_its_entropy(pair):
    die, twin = pair
    assert die.entropy_rate() == sum(-p * ei.ln(p) for p in twin.row("") if p)


def test_contexts_that_cannot_occur_are_left_out_of_the_laws():
    source = ei.Markov({"a": {"a": "1/2", "b": "1/2"}, "b": {"a": 1}, "c": {"d": 1}})
    assert source.stationary() == [{"a": Fraction(2, 3), "b": Fraction(1, 3)}]
    assert source.entropy_rate() == ei.ln(2) * Fraction(2, 3)


@pytest.mark.parametrize(
    ("predictor", "first", "second"),
    [
        (ei.MDL(B), "01", ""),
        (ei.FixedShare(B, "1/2"), "011", "0"),
        (ei.HiddenMarkov([[1, 0], [0, 1]], [["1/4", "3/4"], ["3/4", "1/4"]], ["1/2", "1/2"]), "0110", ""),
        (ei.PTW(3), "0011", "1100"),
        (ei.LZ78(), "01", "10"),
        (
            ei.Pushdown(
                {"q": {top: {"0": ("1/2", "q", top + "X"), "1": ("1/2", "q", "")} for top in ["", "X"]}}
            ),
            "0" * 600 + "1" * 344,
            "0" * 256,
        ),
    ],
)
def test_equal_outlooks_are_equal_states(predictor, first, second):
    assert (
        len({state_after(predictor, RATIONALS, predictor.alphabet.encode(x)) for x in (first, second)}) == 1
    )


@pytest.mark.parametrize(
    ("predictor", "length"),
    [
        (ei.IID(["1/3", 0, "1/6", "1/2"], "abcd"), 2),
        (ei.CTW(1), 2),
        (ei.MDL(B), 2),
        (ei.PTW(2), 2),
        (ei.NML(3), 2),
        (ei.NML(2, "abc"), 2),
        (ei.Consensus([B[0], ei.Consensus([B[1], ei.Bernoulli(1)])], ["1/3", "2/3"]), 3),
        (ei.Dirichlet(["1/2", "3/2"], order=1, past="1"), 4),
        (ei.Dirichlet(["1/6", "1/6", "1/3"], alphabet="abc"), 2),
        (ei.HiddenMarkov([[0, 1], ["1/4", "3/4"]], [["1/4", "3/4"], [1, 0]], ["3/4", "1/4"]), 3),
    ],
    ids=repr,
)
def test_a_draw_is_where_a_uniform_number_falls(predictor, length, monkeypatch):
    """With two bits at a time, most draws need more, and every way to supply them is followed."""

    class Exhausted(Exception):
        pass

    class Scripted:
        def __init__(self, seed):
            self.left = list(script[::-1])

        def randrange(self, ways):
            if not self.left:
                raise Exhausted(ways)
            return self.left.pop()

        def getrandbits(self, bits):
            return self.randrange(2**bits)

    monkeypatch.setattr(dice, "BITS", 2)
    monkeypatch.setattr(sampling, "Random", Scripted)
    found, waiting, unresolved = Counter(), [((), Fraction(1))], 0
    for script, chance in waiting:
        try:
            found[predictor.sample(length)] += chance
        except Exhausted as stop:
            [ways] = stop.args
            if chance > Fraction(1, 4**9):
                waiting += [((*script, digit), chance / ways) for digit in range(ways)]
            else:
                unresolved += chance
    assert unresolved < Fraction(1, 1000)
    for x in textbook.strings(predictor.alphabet, length):
        assert found[x] <= predictor.probability(x) <= found[x] + unresolved
