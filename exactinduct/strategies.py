"""Hypothesis strategies for rationals, rows, sequences and predictors.

Every value is exact. They shrink toward small denominators, short sequences and few states.
"""

import math
import random
from collections.abc import Callable
from fractions import Fraction
from functools import wraps
from itertools import cycle, islice, pairwise, product
from typing import Any

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import RationalLike, fraction, integer, rational
from exactinduct.exact.multivariate import simplest_between
from exactinduct.limits import Limit
from exactinduct.predictors import CTW, IID, KT, Bernoulli, Chain, Consensus, Laplace, Markov, Predictor
from exactinduct.predictors.alphabet import Alphabet, AlphabetLike, Symbols

__all__ = [
    "chains",
    "coins",
    "experts",
    "markov_sources",
    "memoryless",
    "mixtures",
    "periodic",
    "predictors",
    "rationals",
    "regimes",
    "rows",
    "runs",
    "samples",
    "sequences",
    "uniform_sequences",
    "weights",
]


_SEEDS = st.integers(0, 2**24 - 1)
_SPELLED_OUT = 256  # Hypothesis gives up on an example of a few thousand choices, so longer ones use a seed


def _shown_as_called[**P, T](build: Callable[P, SearchStrategy[T]]) -> Callable[P, SearchStrategy[T]]:
    """Make a strategy's repr the call that built it, which `search` prints and writes into test files."""

    @wraps(build)
    def call(*arguments: P.args, **options: P.kwargs) -> SearchStrategy[T]:
        inner = build(*arguments, **options)

        def drawn(draw: DrawFn, /, *args: Any, **kwargs: Any) -> T:
            return draw(inner)

        drawn.__name__ = build.__name__  # a composite strategy shows as its function's name and arguments
        return st.composite(drawn)(*arguments, **options)

    return call


def _between(name: str, least: object, most: object, floor: int) -> tuple[int, int]:
    low = integer(least, f"min_{name}", least=floor)
    return low, integer(most, f"max_{name}", least=low)


def _places(count: int) -> SearchStrategy[Fraction]:
    """Points of [0, 1) that reach each of `count` parts. One stays put while a grid over it shrinks."""
    digits = st.integers(0, 255)  # wide ranges of integers are drawn mostly near 0
    size = (count.bit_length() + 7) // 8
    return st.tuples(*[digits] * size).map(lambda found: Fraction(int.from_bytes(bytes(found)), 256**size))


@_shown_as_called
def rationals(
    low: RationalLike = 0, high: RationalLike = 1, *, max_denominator: int | None = None, open: bool = False
) -> SearchStrategy[Fraction]:
    """Fractions from `low` to `high`, without the two ends if `open`.

    By default the denominators go up to 100 times the smallest that the interval has.
    """
    start, end = fraction(rational(low, "low")), fraction(rational(high, "high"))
    if start > end or (open and start == end):
        raise InvalidInput(f"There is no number between low={start} and high={end}. Give low < high.")
    simplest = ([] if open else [start, end]) + ([simplest_between(start, end)] if start < end else [])
    least = min(x.denominator for x in simplest)
    most = (
        100 * least if max_denominator is None else integer(max_denominator, "max_denominator", least=least)
    )

    def over(draw: DrawFn, denominator: int) -> Fraction:
        first = math.floor(start * denominator) + 1 if open else math.ceil(start * denominator)
        last = math.ceil(end * denominator) - 1 if open else math.floor(end * denominator)
        if first > last:
            return over(draw, denominator - denominator % least)
        return Fraction(draw(st.integers(first, last)), denominator)

    @st.composite
    def number(draw: DrawFn) -> Fraction:
        return over(draw, draw(st.integers(least, most)))

    return number()


def _shares(size: int, max_denominator: int | None, positive: bool) -> SearchStrategy[list[Fraction]]:
    each = int(positive)
    least = max(each * size, 1)
    most = 12 * size if max_denominator is None else integer(max_denominator, "max_denominator", least=least)

    def cut(denominator: int, places: list[Fraction]) -> list[Fraction]:
        spare = denominator - each * size
        cuts = sorted(math.floor(place * (spare + 1)) for place in places)
        return [Fraction(b - a + each, denominator) for a, b in pairwise([0, *cuts, spare])]

    places = st.lists(_places(most + 1), min_size=size - 1, max_size=size - 1)
    return st.builds(cut, st.integers(least, most), places)


@_shown_as_called
def rows(
    alphabet: AlphabetLike = "01", *, max_denominator: int | None = None, positive: bool = False
) -> SearchStrategy[list[Fraction]]:
    """Probabilities in alphabet order that sum to 1, with no zero if `positive`.

    By default their common denominator goes up to 12 times the number of symbols.
    """
    return _shares(len(Alphabet(alphabet)), max_denominator, positive)


@_shown_as_called
def weights(count: int, *, max_denominator: int | None = None) -> SearchStrategy[list[Fraction]]:
    """`count` positive weights that sum to 1. They shrink toward equal ones."""
    return _shares(integer(count, "count", least=1), max_denominator, positive=True)


def _sequences(
    alphabet: AlphabetLike, min_length: int, max_length: int, fill: Callable[[DrawFn, int, int], list[int]]
) -> SearchStrategy[Symbols]:
    """Sequences whose places come from `fill(draw, number of symbols, length)`."""
    symbols, (least, most) = Alphabet(alphabet), _between("length", min_length, max_length, 0)
    Limit("length").check(most, "max_length")

    @st.composite
    def sequence(draw: DrawFn) -> Symbols:
        return symbols.decode(fill(draw, len(symbols), draw(st.integers(least, most))))

    return sequence()


def _anything(draw: DrawFn, size: int, length: int) -> list[int]:
    if length > _SPELLED_OUT:
        return random.Random(draw(_SEEDS)).choices(range(size), k=length)
    return [draw(st.integers(0, size - 1)) for _ in range(length)]


def _run(draw: DrawFn, size: int, length: int) -> list[int]:
    return [draw(st.integers(0, size - 1))] * length


def _repeats(draw: DrawFn, size: int, length: int) -> list[int]:
    return list(islice(cycle(draw(st.lists(st.integers(0, size - 1), min_size=1, max_size=8))), length))


def _biased(draw: DrawFn, size: int, length: int) -> list[int]:
    odds = [draw(st.integers(1, 8)) ** 2 for _ in range(size)]
    return random.Random(draw(_SEEDS)).choices(range(size), odds, k=length)


def _pieces(*kinds: Callable[[DrawFn, int, int], list[int]]) -> Callable[[DrawFn, int, int], list[int]]:
    def fill(draw: DrawFn, size: int, length: int) -> list[int]:
        cuts = sorted(math.floor(place * length) for place in draw(st.lists(_places(length + 1), max_size=5)))
        spans = pairwise([0, *cuts, length])
        return [y for a, b in spans for y in draw(st.sampled_from(kinds))(draw, size, b - a)]

    return fill


@_shown_as_called
def uniform_sequences(
    alphabet: AlphabetLike = "01", *, min_length: int = 1, max_length: int = 64
) -> SearchStrategy[Symbols]:
    """Sequences with each symbol drawn apart: strings, or lists where the symbols are words."""
    return _sequences(alphabet, min_length, max_length, _anything)


@_shown_as_called
def runs(
    alphabet: AlphabetLike = "01", *, min_length: int = 1, max_length: int = 64
) -> SearchStrategy[Symbols]:
    """Sequences of up to six long runs, each of one symbol."""
    return _sequences(alphabet, min_length, max_length, _pieces(_run))


@_shown_as_called
def periodic(
    alphabet: AlphabetLike = "01", *, min_length: int = 1, max_length: int = 64
) -> SearchStrategy[Symbols]:
    """Sequences that repeat one pattern of up to eight symbols."""
    return _sequences(alphabet, min_length, max_length, _repeats)


@_shown_as_called
def regimes(
    alphabet: AlphabetLike = "01", *, min_length: int = 1, max_length: int = 64
) -> SearchStrategy[Symbols]:
    """Sequences that change, up to five times, between runs, repeated patterns and biased noise."""
    return _sequences(alphabet, min_length, max_length, _pieces(_run, _repeats, _biased))


@_shown_as_called
def sequences(
    alphabet: AlphabetLike = "01", *, min_length: int = 1, max_length: int = 64
) -> SearchStrategy[Symbols]:
    """Any of `uniform_sequences`, `runs`, `periodic` and `regimes`."""
    symbols, kinds = Alphabet(alphabet), (uniform_sequences, runs, periodic, regimes)
    return st.one_of([kind(symbols, min_length=min_length, max_length=max_length) for kind in kinds])


@_shown_as_called
def samples(predictor: Predictor, *, min_length: int = 1, max_length: int = 64) -> SearchStrategy[Symbols]:
    """Sequences drawn from a predictor, so never one of probability 0. They shrink to their prefixes."""
    if not isinstance(predictor, Predictor):
        raise InvalidInput(f"predictor={brief(predictor)} must be a predictor. For a strategy, use flatmap.")
    predictor.require("sample")
    least, most = _between("length", min_length, max_length, 0)
    predictor.check_length(least)
    lengths = st.integers(least, most if predictor.longest is None else min(most, predictor.longest))
    return st.builds(predictor.sample, lengths, _SEEDS)


@_shown_as_called
def coins(*, max_denominator: int | None = None, positive: bool = False) -> SearchStrategy[Bernoulli]:
    """`Bernoulli` predictors."""
    return rationals(max_denominator=max_denominator, open=positive).map(Bernoulli)


@_shown_as_called
def memoryless(
    alphabet: AlphabetLike = "01", *, max_denominator: int | None = None, positive: bool = False
) -> SearchStrategy[IID]:
    """`IID` predictors."""
    symbols = Alphabet(alphabet)
    return st.builds(IID, rows(symbols, max_denominator=max_denominator, positive=positive), st.just(symbols))


@_shown_as_called
def markov_sources(
    alphabet: AlphabetLike = "01",
    *,
    min_order: int = 1,
    max_order: int = 2,
    max_denominator: int | None = None,
    positive: bool = False,
) -> SearchStrategy[Markov]:
    """`Markov` predictors, with a row for every context."""
    symbols, orders = Alphabet(alphabet), _between("order", min_order, max_order, 1)
    Limit("states").check(len(symbols) ** min(orders[1], 64), "The number of contexts at max_order")
    row = rows(symbols, max_denominator=max_denominator, positive=positive)

    @st.composite
    def source(draw: DrawFn) -> Markov:
        contexts = product(symbols, repeat=draw(st.integers(*orders)))
        return Markov({context: draw(row) for context in contexts}, symbols)

    return source()


@_shown_as_called
def chains(
    alphabet: AlphabetLike = "01",
    *,
    min_states: int = 1,
    max_states: int = 4,
    max_denominator: int | None = None,
    positive: bool = False,
) -> SearchStrategy[Chain]:
    """`Chain` predictors of any shape, with states 0, 1, ... that start in 0. Some may be out of reach."""
    symbols, (least, most) = Alphabet(alphabet), _between("states", min_states, max_states, 1)
    row = rows(symbols, max_denominator=max_denominator, positive=positive)
    state = st.tuples(row, st.tuples(*[st.integers(0, most - 1)] * len(symbols)))

    def chain(states: list[Any], ring: bool) -> Chain:
        table = {}
        for i, (chances, targets) in enumerate(states):
            # Next states wrap around, so that dropping a state leaves a chain. Those drawn at random seldom
            # make a long cycle, so in a ring each state's likeliest symbol leads to the state after it.
            following = list(targets)
            if ring:
                following[chances.index(max(chances))] = i + 1
            table[i] = {y: (p, j % len(states)) for y, p, j in zip(symbols, chances, following, strict=True)}
        return Chain(table, 0, symbols)

    return st.builds(chain, st.lists(state, min_size=least, max_size=most), st.booleans())


@_shown_as_called
def predictors(
    alphabet: AlphabetLike = "01", *, max_denominator: int | None = None, positive: bool = False
) -> SearchStrategy[Predictor]:
    """Memoryless sources, chains, the Laplace and KT estimators, and CTW."""
    symbols, depths = st.just(alphabet := Alphabet(alphabet)), st.integers(0, 2)
    return st.one_of(
        memoryless(alphabet, max_denominator=max_denominator, positive=positive),
        chains(alphabet, max_denominator=max_denominator, positive=positive),
        st.builds(Laplace, symbols, depths),
        st.builds(KT, symbols, depths),
        st.builds(CTW, depths, symbols),
    )


@_shown_as_called
def experts(
    each: SearchStrategy[Predictor] | None = None, *, min_experts: int = 1, max_experts: int = 4
) -> SearchStrategy[list[Predictor]]:
    """Lists of experts drawn from `each`, which is `predictors()` by default."""
    least, most = _between("experts", min_experts, max_experts, 1)
    if not isinstance(each, SearchStrategy | None):
        raise InvalidInput(f"each={brief(each)} must be a strategy of predictors, such as coins().")
    return st.lists(predictors() if each is None else each, min_size=least, max_size=most)


@_shown_as_called
def mixtures(
    each: SearchStrategy[Predictor] | None = None, *, min_experts: int = 1, max_experts: int = 4
) -> SearchStrategy[Consensus]:
    """The `Consensus` of some `experts`, under some `weights`."""
    lists = experts(each, min_experts=min_experts, max_experts=max_experts)
    return lists.flatmap(lambda found: st.builds(Consensus, st.just(found), _shares(len(found), None, True)))
