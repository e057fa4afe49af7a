"""Rational chains in integers: their prior weight, their standard form, and the ways to complete a shape."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from math import comb, factorial
from typing import NamedTuple

from exactinduct.exact import Q, Real, ratio
from exactinduct.exact.linear import reachable
from exactinduct.predictors.alphabet import Alphabet
from exactinduct.predictors.chains import Chain
from exactinduct.predictors.forms import product_of_powers

type Numerators = tuple[int, ...]  # a row in lowest terms: its denominator is their sum
type Shape = tuple[tuple[int, ...], ...]  # the next state, for each state and symbol
type Counts = list[tuple[int, ...]]  # for each state, how often it gave each symbol
NOWHERE = -1


def row_weight(row: Numerators, states: int) -> Q:
    """The prior weight of one state's row, and of the next state of each symbol that it allows."""
    d, m = sum(row), len(row)
    return Q(1, d * (d + 1) * comb(d + m - 1, m - 1) * states ** (m - row.count(0)))


def likelihood(rows: tuple[Numerators, ...], counts: Counts) -> Real:
    """The probability that some rows give to data with these counts, unexpanded."""
    powers: Counter[tuple[int, int]] = Counter()
    for row, seen in zip(rows, counts, strict=True):
        for a, times in zip(row, seen, strict=True):
            powers[ratio(Q(a, sum(row)))] += times
    return product_of_powers(+powers)


class Candidate(NamedTuple):
    """A chain that starts in state 0 and can reach all its states. A symbol of probability 0 leads NOWHERE."""

    rows: tuple[Numerators, ...]
    shape: Shape

    def weight(self) -> Q:
        """The prior: the chance of drawing k, then each row, then each next state, under any numbering."""
        k = len(self.rows)
        weight = Q(factorial(k - 1), k * (k + 1))
        for row in self.rows:
            weight *= row_weight(row, k)
        return weight

    def is_minimal(self) -> bool:
        """Whether no two states predict alike for ever (Moore's refinement)."""
        kinds: list[object] = list(self.rows)
        while (distinct := len(set(kinds))) < len(kinds):
            kinds = [
                (kinds.index(kind), *(kinds.index(kinds[to]) for to in moves if to != NOWHERE))
                for kind, moves in zip(kinds, self.shape, strict=True)
            ]
            if len(set(kinds)) == distinct:
                return False
        return True

    def standard(self) -> Candidate:
        """The same chain with its states numbered breadth first, in alphabet order."""
        order = reachable([0], lambda state: (to for to in self.shape[state] if to != NOWHERE))
        number = {NOWHERE: NOWHERE} | {state: place for place, state in enumerate(order)}
        shape = tuple(tuple(number[to] for to in self.shape[state]) for state in order)
        return Candidate(tuple(self.rows[state] for state in order), shape)

    def chain(self, alphabet: Alphabet) -> Chain:
        """The predictor, with the states 0, 1, ..."""
        transitions = {
            state: {
                symbol: (Q(a, sum(row)), to) for symbol, a, to in zip(alphabet, row, moves, strict=True) if a
            }
            for state, (row, moves) in enumerate(zip(self.rows, self.shape, strict=True))
        }
        return Chain(transitions, 0, alphabet)


def completions(
    shape: Shape, reached: int, options: Callable[[tuple[Numerators, ...]], Iterable[Numerators]]
) -> Iterator[Candidate]:
    """Each chain that extends a partial shape, once. The shape reaches its first `reached` states so far.

    `options(rows)` gives the rows to try for the state after `rows`. They allow each edge that the shape has.
    """

    def moves(row: Numerators, fixed: tuple[int, ...], reached: int) -> Iterator[tuple[tuple[int, ...], int]]:
        free = next((y for y, to in enumerate(fixed) if to == NOWHERE and row[y]), None)
        if free is None:
            yield fixed, reached
            return
        for to in range(min(reached + 1, len(shape))):
            yield from moves(row, (*fixed[:free], to, *fixed[free + 1 :]), max(reached, to + 1))

    def extend(rows: tuple[Numerators, ...], done: Shape, reached: int) -> Iterator[Candidate]:
        if len(rows) == len(shape):
            yield Candidate(rows, done)
        elif len(rows) < reached:
            for row in options(rows):
                for chosen, now in moves(row, shape[len(rows)], reached):
                    yield from extend((*rows, row), (*done, chosen), now)

    return extend((), (), reached)
