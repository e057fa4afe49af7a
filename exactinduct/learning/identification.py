"""Corollary 5: the most valid rational chain, by branch and bound over shapes and then over rows.

The bounds are integers with a known error. Whatever they cannot separate from the leaders is ranked exactly.
"""

from bisect import insort
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial

import numpy as np

from exactinduct.errors import TooLarge
from exactinduct.exact import Real, fraction, integer
from exactinduct.exact.aggregates import ranked
from exactinduct.learning.arguments import recorded
from exactinduct.learning.rational_chains import (
    NOWHERE,
    Candidate,
    Counts,
    Numerators,
    Shape,
    completions,
    likelihood,
)
from exactinduct.learning.scores import NEVER, Logarithms, Rows
from exactinduct.learning.work import Work
from exactinduct.limits import time_limit
from exactinduct.predictors.alphabet import AlphabetLike, SequenceLike
from exactinduct.predictors.chains import Chain
from exactinduct.predictors.history import Recorded
from exactinduct.predictors.results import Result
from exactinduct.predictors.states import STATES
lazy from exactinduct.learning import shape_kernel as kernel

_NEAR = 16  # nats


@dataclass(frozen=True, eq=False)
class Identification(Result):
    """The most valid chain and the next best. They are equally valid if `odds` is 1."""

    chain: Chain
    runner_up: Chain
    odds: Real  # the chain's validity over the runner-up's: a rational, kept unexpanded
    prior: Fraction
    validity: Real
    tied: list[Chain]  # every chain that is as valid as `chain`, itself first

    shown = "chain", "runner_up", "odds", "prior"

    def __repr__(self) -> str:
        return f"Identification(chain={self.chain!r}, odds={self.odds.digits(6)})"


class _Search:
    """Keeps every chain that may be among the two most valid."""

    def __init__(self, past: Recorded, max_states: int) -> None:
        self.past, self.size, self.work = past, len(past.alphabet), Work()
        self.logs = Logarithms(len(past), self.size, max_states)
        self.floor = NEVER // 2  # a chain whose bound is lower is surely worse than two that were found
        self.kept: list[tuple[int, Candidate, Counts]] = []
        self.offered: set[Candidate] = set()
        self.postponed: list[tuple[int, Callable[[], None]]] = []

    def offer(self, score: int, candidate: Candidate, counts: Counts) -> None:
        self.offered.add(candidate)
        insort(self.kept, (score, candidate, counts), key=lambda entry: -entry[0])
        if len(self.kept) > 1:
            # One error for the runner-up's score, one for a bound, and one for the order of `Rows`.
            self.floor = self.kept[1][0] - 3 * self.logs.error
            while self.kept[-1][0] < self.floor:
                self.kept.pop()

    def cheapest(self, k: int) -> list[int]:
        """The best score of a state's prior, for each number of symbols that it must allow."""
        rows, target = self.logs.of_denominators(self.size), int(self.logs.upto(k)[k])
        return [int(rows[used]) - used * target for used in [1, *range(1, self.size + 1)]]

    def shapes(self, k: int) -> Iterator[tuple[Shape, Counts]]:
        """The shapes that the data can trace on k states, less those that surely fall short of the floor."""
        m, symbols = self.size, self.past.symbols
        if k == 1 or not len(symbols):
            seen = tuple(np.bincount(symbols, minlength=m).tolist())
            yield (tuple(0 if c else NOWHERE for c in seen),) * k, [seen] * k
            return
        block = min(range(1, 15), key=lambda b: len(symbols) // b + 2 * k * m ** (b + 1) // (m - 1))
        blocks = symbols[: len(symbols) // block * block].reshape(-1, block)
        codes = np.zeros(len(blocks), np.int32)
        for column in blocks.T:
            codes = codes * m + column
        tree = np.zeros((2, k * (m ** (block + 1) - 1) // (m - 1)), np.int32)
        fixed = symbols, codes, block, tree, self.logs.upto(len(symbols)), np.array(self.cheapest(k))
        levels = min(k * m, len(symbols)) + 1
        STATES.check(levels * k * m // 64, "The size of the search's stack, in states")
        shape, counts = np.full(k * m, NOWHERE), np.zeros((levels, k * m), np.int64)
        stack, depth, status = np.zeros((levels, 3), np.int64), 0, kernel.PAUSED
        stack[0] = 0, symbols[0], 1
        of_states = self.logs.of_states(k)
        while status != kernel.FINISHED:
            status, depth, steps = kernel.walk(*fixed, self.floor - of_states, shape, counts, stack, depth)
            self.work.spend(steps + 2000)
            if status == kernel.FOUND:
                moves, taken = (
                    list(map(tuple, t.reshape(k, m).tolist())) for t in (shape, counts[depth + 1])
                )
                yield tuple(moves), taken

    def with_states(self, k: int) -> None:
        """Offer each minimal chain with k states that may reach the floor."""

        @lru_cache(maxsize=512)
        def rows_for(counts: tuple[int, ...]) -> Rows:
            return Rows(counts, k, self.logs, self.work)

        for shape, counts in self.shapes(k):
            rows = list(map(rows_for, counts))
            top = self.logs.of_states(k) + sum(options.top for options in rows)
            # Rows far below a shape's best can be slow to find, and a later shape will often make them needless.
            self._complete(shape, counts, rows, top, near := top - _NEAR * self.logs.nat)
            if near > self.floor:
                self.postponed.append((near, partial(self._complete, shape, counts, rows, top, NEVER)))

    def finish(self) -> None:
        """Go back to the shapes whose further rows may still matter."""
        for near, complete in sorted(self.postponed, key=lambda entry: -entry[0]):
            if near > self.floor:
                complete()

    def _complete(self, shape: Shape, counts: Counts, rows: list[Rows], top: int, least: int) -> None:
        # bounds[j] is the score with the rows chosen for the first j states, and the best for the others.
        bounds = [top] * (len(shape) + 1)

        def options(chosen: tuple[Numerators, ...]) -> Iterator[Numerators]:
            state = len(chosen)
            others = bounds[state] - rows[state].top
            for score, row in rows[state].above(lambda: max(self.floor, least) - others):
                self.work.spend(3000)
                bounds[state + 1] = others + score
                yield row

        for candidate in completions(shape, max(0, *map(max, shape)) + 1, options):
            self.work.spend(3000)
            if bounds[-1] >= self.floor and candidate not in self.offered and candidate.is_minimal():
                self.offer(bounds[-1], candidate, counts)

    def leaders(self) -> list[list[tuple[Candidate, Real]]]:
        """The chains kept, with their validities: best first, in groups that tie exactly."""
        kept = [
            (found.standard(), likelihood(found.rows, counts) * found.weight())
            for _, found, counts in self.kept
        ]
        groups = ranked([validity for _, validity in kept])
        return [sorted((kept[place] for place in group), key=lambda entry: entry[0]) for group in groups]


def identify(
    sequence: SequenceLike,
    alphabet: AlphabetLike = "01",
    max_states: int = 3,
    *,
    seconds: float | None = None,
) -> Identification:
    """The most valid of all minimal rational chains with up to `max_states` states, and the runner-up.

    A chain with k states has the prior (k-1)!/(k(k+1)) times, for each row, 1/(d(d+1) C(d+m-1, m-1) k^s). Here m
    is the size of the alphabet, d the row's least common denominator, and s its number of positive entries.

    >>> identify("011" * 20).chain.sample(9)
    '011011011'
    """
    past, most = recorded(sequence, alphabet), integer(max_states, "max_states", least=1)
    # Each state costs a factor of 2m or more. A chain with more states than this is below the two best coins.
    search = _Search(past, min(most, 2 * len(past) + 4 * len(past.alphabet)))
    known = "No chain is known to be best yet."
    try:
        with time_limit(seconds):
            for k in range(1, most + 1):
                if search.logs.of_states(k) + k * search.cheapest(k)[0] < search.floor:
                    break  # this bound on the prior falls as k grows
                search.with_states(k)
                best = search.leaders()[0][0][0].chain(past.alphabet)
                known = f"Up to max_states={k}, the most valid chain is {best!r}."
            search.finish()
    except TooLarge as error:
        raise type(error)(f"{known} {error}") from None
    groups = search.leaders()
    (first, validity), (second, next_best), *_ = (entry for group in groups for entry in group)
    tied = [found.chain(past.alphabet) for found, _ in groups[0]]
    odds = Real(1) if len(tied) > 1 else validity / next_best
    return Identification(
        tied[0], second.chain(past.alphabet), odds, fraction(first.weight()), validity, tied
    )
