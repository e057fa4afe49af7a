"""Shtarkov's normalised maximum likelihood, for memoryless sources."""

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import accumulate
from operator import mul
from random import Random
from typing import Any

import numpy as np

from exactinduct.exact import RATIONALS, Arithmetic, Q, Real, Value, integer
from exactinduct.exact.classes import agreed
from exactinduct.exact.columns import Array
from exactinduct.exact.leaves import Partial
from exactinduct.exact.rational import EXACT_BITS, ONE
from exactinduct.exact.real import unexpanded
from exactinduct.limits import Limit, check_time
from exactinduct.predictors.alphabet import Alphabet, AlphabetLike
from exactinduct.predictors.automata import Contexts
from exactinduct.predictors.dice import Die
from exactinduct.predictors.estimators import replaced
from exactinduct.predictors.forms import Counted, listed_counts
from exactinduct.predictors.hindsight import MaxLikelihood
from exactinduct.predictors.history import History
from exactinduct.predictors.registry import family

LENGTH = Limit("length")


def shtarkov_sum(ar: Arithmetic, shape: Array) -> Value:
    """The sum of the maximum likelihoods of all sequences, where `shape` holds their length and the alphabet's size."""
    length, size = shape.tolist()

    def falling(first: int, last: int) -> tuple[Value, Value]:
        """The product of the integers length - k for k in this range, and the sum that Horner's rule needs."""
        if last - first <= 32:
            check_time()
            product, total = 1, 0
            for k in range(first, last):
                product *= length - k
                total = total * length + product
            return ar.number(Q(product)), ar.number(Q(total))
        middle = (first + last) // 2
        (head, early), (tail, late) = falling(first, middle), falling(middle, last)
        return head * tail, early * ar.power(ar.number(Q(length)), last - middle) + head * late

    # For two symbols it is the sum over k of n (n - 1) ... (n - k + 1) / n^k. For more, it follows from the
    # recurrence of Kontkanen and Myllymäki (2007).
    below, one = ar.self_power(length), ar.number(ONE)
    fewer, more = one, one + falling(0, length)[1] / below
    for symbols in range(1, size):
        fewer, more = more, more + fewer * Q(length, symbols)
    return fewer


def _completions(ar: Arithmetic, counts: Sequence[Any], left: int) -> tuple[list[Value], Value]:
    """The terms of `_completed`, by how many of the added symbols are not the first, and their denominator."""
    if ar is RATIONALS:
        length = sum(counts) + left
        bits = len(counts) * left * length * length.bit_length()
        EXACT_BITS.check(bits // 16, "The size in bits of the terms of an exact NML marginal")
    # It is a coefficient of a product of exponential generating functions, each scaled by left! to stay whole.
    scales = [*accumulate((ar.number(Q(j)) for j in range(left, 0, -1)), mul, initial=ar.number(ONE))][::-1]

    def series(count: Any) -> list[Value]:
        terms = []
        for j, scale in enumerate(scales):
            check_time()
            terms.append(ar.self_power(count + j) * scale)
        return terms

    if len(counts) == 1:
        return [ar.self_power(counts[0] + left)], ar.number(ONE)
    joint = reduce(ar.convolution, map(series, counts[1:]))
    terms = map(mul, joint, reversed(series(counts[0])), strict=True)
    return list(terms), ar.power(scales[0], len(counts) - 1)


def _completed(ar: Arithmetic, counts: Sequence[Any], left: int) -> Value:
    """Over all ways to add `left` symbols, the sum of the products of count ** count."""
    terms, denominator = _completions(ar, counts, left)
    return ar.sum(terms) / denominator


def _normalised(ar: Arithmetic, masses: list[Value]) -> tuple[Value, ...]:
    whole = ar.sum(masses)
    return tuple([mass / whole for mass in masses])


def _law_of_others(size: int, length: int, ar: Arithmetic) -> Sequence[Value]:
    """Under NML, the chance of each number of places that do not hold the first of `size` symbols."""
    return _normalised(ar, _completions(ar, (0,) * size, length)[0])


def _marginal(left: int, ar: Arithmetic, counts: Array) -> Value:
    seen = listed_counts(counts)
    return _completed(ar, seen, left) / ar.self_power(sum(seen) + left)


@family
class NML(Counted):
    """Gives each sequence of one length its maximum likelihood, over the sum of those. Shorter ones get the marginals.

    >>> NML(2).probability("00"), NML(3).probability("00")
    (Fraction(2, 5), Fraction(31, 78))
    """

    def __init__(self, length: int, alphabet: AlphabetLike = "01") -> None:
        self.length = self.longest = integer(length, "length", least=1)
        LENGTH.check(self.length, "The length of NML")
        symbols = Alphabet(alphabet)
        self.automaton, self._likeliest = Contexts(len(symbols), ()), MaxLikelihood(symbols)
        self.define(symbols, self.length, alphabet=symbols)

    def shtarkov_sum(self) -> Real:
        """The normaliser. Its logarithm is the minimax regret, which every sequence of the full length has."""
        return unexpanded(shtarkov_sum, np.array([self.length, len(self.alphabet)]), positive=True)

    def likelihood(self, history: History) -> Real:
        edges, table = history.counts(self.automaton)
        counts = np.zeros((len(self.alphabet), *table.shape[1:]), np.int64)
        counts[edges.symbols] = table
        self.check_length(seen := agreed(np.atleast_1d(counts.sum(axis=0))))
        if not seen:
            return Real(1)
        if seen == self.length:  # the same object as in a regret, so that it cancels
            return history.likelihood(self._likeliest) / self.shtarkov_sum()
        marginal = unexpanded(Partial(_marginal, self.length - seen), counts, history.size, positive=True)
        return marginal / self.shtarkov_sum()

    def draws(self, ar: Arithmetic, generator: Random) -> Iterator[int]:
        # All orders of the same counts are equally likely, so the counts are drawn first.
        left, bag = self.length, list[int]()
        for symbol in range(last := len(self.alphabet) - 1):
            law = partial(_law_of_others, len(self.alphabet) - symbol, left)
            others = Die(law(ar)).roll(generator, partial(law, RATIONALS))
            left, bag = others, bag + [symbol] * (left - others)
        bag += [last] * left
        while bag:
            place = generator.randrange(len(bag))
            bag[place], bag[-1] = bag[-1], bag[place]
            yield bag.pop()

    def start(self, ar: Arithmetic) -> tuple[int, ...]:
        return (0,) * len(self.alphabet)

    def row(self, ar: Arithmetic, state: tuple[int, ...]) -> tuple[Value, ...]:
        self.check_length(seen := sum(state) + 1)
        return _normalised(
            ar, [_completed(ar, self.advance(ar, state, y), self.length - seen) for y in range(len(state))]
        )

    def advance(self, ar: Arithmetic, state: tuple[int, ...], symbol: int) -> tuple[int, ...]:
        return replaced(state, symbol, state[symbol] + 1)
