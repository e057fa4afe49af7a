"""Which of some chains leads at each step of a long sequence, found for many steps at once."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from exactinduct.exact import Q, balls, ratio
from exactinduct.exact.columns import Array
from exactinduct.limits import check_time
from exactinduct.predictors.chains import FiniteState

_CELLS = 2**17  # experts times steps in one piece
_BITS = 256  # after the point, in the fine logarithms


class _Walker:
    """Numbers the edges of a chain's automaton, and follows a sequence on it a piece at a time."""

    def __init__(self, chain: FiniteState) -> None:
        automaton, self.states = chain.automaton, list(chain.rows)
        firsts = {state: number * automaton.size for number, state in enumerate(self.states)}
        self._following = [
            firsts[automaton.advance(s, y)] for s in self.states for y in range(automaton.size)
        ]
        self._here = firsts[automaton.start]
        self.counts = np.zeros(len(self._following), np.int64)  # of the edges taken so far

    def edges(self, piece: Array) -> Array:
        following, here = self._following, self._here
        *firsts, self._here = here, *[here := following[here + y] for y in piece.tolist()]
        edges: Array = np.array(firsts) + piece
        np.add.at(self.counts, edges, 1)
        return edges


def _close(sums: Array, steps: Array) -> Array:
    """Which chains may lead after each of these numbers of steps, by their sums of rounded logarithms."""
    close: Array = sums.max(axis=0) - sums < 2 * (steps + 1)
    return close


def leaders_chances(
    chains: Sequence[FiniteState], weights: Sequence[Q], symbols: Array, best: Callable[[list[int], int], int]
) -> Counter[tuple[int, int]]:
    """How often the most valid chain gave each probability to the next symbol. No chain has a probability of 0.

    Logarithms are added as integers, each less than one unit off, so after t steps two sums that are 2 (t + 1)
    apart are in the true order. That is tried in machine words, and then in far finer units. Among chains that
    are still closer, `best(their places, t)` decides.
    """
    walkers = {automaton: _Walker(f) for automaton, f in {f.automaton: f for f in chains}.items()}
    chances = [[ratio(p) for state in walkers[f.automaton].states for p in f.rows[state]] for f in chains]
    priors = list(map(ratio, weights))
    longest = max(bottom.bit_length() for table in [priors, *chances] for _, bottom in table)
    units = 2**62 // (longest * (len(symbols) + 1))  # in one nat, so that no sum overflows

    with balls(_BITS + 64) as ar:

        @cache
        def logarithm(p: tuple[int, int]) -> int:
            return int((ar.number(Q(*p)).log() * 2**_BITS + Q(1, 2)).mid().floor().unique_fmpz())

        fine = [np.fromiter(map(logarithm, table), object) for table in [*chances, priors]]
    *tables, standing = (((table * units + 2 ** (_BITS - 1)) >> _BITS).astype(np.int64) for table in fine)

    def fine_sums(j: int, piece: Array) -> Array:
        """A chain's sums before each edge of the piece that it has just walked."""
        after = fine[-1][j] + fine[j] @ walkers[chains[j].automaton].counts
        sums: Array = after - fine[j][piece[::-1]].cumsum()[::-1]
        return sums

    found, stride = Counter[tuple[int, int]](), max(_CELLS // len(chains), 256)
    for start in range(0, len(symbols), stride):
        check_time()
        walked = {automaton: w.edges(symbols[start : start + stride]) for automaton, w in walkers.items()}
        edges = np.array([walked[f.automaton] for f in chains])
        logs = np.array(list(map(np.take, tables, edges, strict=True)))
        sums = np.column_stack([standing, logs]).cumsum(axis=1)
        sums, standing = sums[:, :-1], sums[:, -1]
        steps = np.arange(sums.shape[1])
        close = _close(sums, start + steps)
        if len(doubts := np.flatnonzero(close.sum(axis=0) > 1)):
            rivals = np.flatnonzero(close[:, doubts].any(axis=1))
            finer = np.array([fine_sums(j, edges[j])[doubts] for j in rivals.tolist()])
            close[np.ix_(rivals, doubts)] &= _close(finer, start + doubts)
        leaders = close.argmax(axis=0)
        for step in np.flatnonzero(close.sum(axis=0) > 1).tolist():
            leaders[step] = best(np.flatnonzero(close[:, step]).tolist(), start + step)
        taken, counts = np.unique(edges[leaders, steps] * len(chains) + leaders, return_counts=True)
        for code, count in zip(taken.tolist(), counts.tolist(), strict=True):
            found[chances[code % len(chains)][code // len(chains)]] += count
    return found
