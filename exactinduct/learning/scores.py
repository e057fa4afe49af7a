"""Log validities as scaled integers, and the rational rows for some counts, best first.

Every score is a sum of integer multiples of entries of one table of logarithms, each within 1 of the true value.
So a score is within `Logarithms.error` of the truth, and integer sums add nothing to that.
"""

import heapq
from collections.abc import Callable, Iterator
from itertools import count
from math import gcd
from typing import NamedTuple

import numpy as np

from exactinduct.exact.columns import Array
from exactinduct.exact.enclosures import Enclosure
from exactinduct.learning.rational_chains import Numerators
from exactinduct.learning.work import Work

NEVER = -(2**61)  # below every score, and still safe to add to one


class Logarithms:
    """ln c times 2^bits, for the chains with `states` states over `size` symbols, on `length` symbols of data."""

    def __init__(self, length: int, size: int, states: int) -> None:
        # A score takes two entries for each symbol of data, and those of the prior.
        self.size, self.error = size, 2 * length + states * (3 * size + 3) + 2
        self.nat = 2 ** min(40, 55 - self.error.bit_length())
        self._table = np.zeros(1, np.int64)

    def upto(self, largest: int) -> Array:
        """The table, at least this far. `Enclosure.log` errs by under 2^-43 here, and rounding by 1/2."""
        if largest >= len(self._table):
            pieces, end = [self._table], max(largest + 1, min(2 * len(self._table), largest + 2**16))
            for start in range(len(self._table), end, 2**16):
                logs = Enclosure.of(np.arange(start, min(start + 2**16, end), dtype=np.float64), 0, 0.0).log()
                pieces.append(np.rint(logs.shifted(0) * self.nat).astype(np.int64))
            self._table = np.concatenate(pieces)
        return self._table

    def of_states(self, k: int) -> int:
        """The score of having k states, under any numbering."""
        ln = self.upto(k + 1)
        return int(ln[1:k].sum() - ln[k] - ln[k + 1])

    def of_denominators(self, largest: int) -> Array:
        """The score of a row with each denominator from 0, which none has, to `largest`."""
        ln = self.upto(largest + self.size)
        scores: Array = ln[1 : self.size].sum() - ln[: largest + 1] - ln[1 : largest + 2]
        for shift in range(1, self.size):
            scores -= ln[shift : largest + 1 + shift]
        scores[0] = NEVER
        return scores


class Choice(NamedTuple):
    """The start of a row: its denominator and first numerators, their score, and a bound on the whole row's."""

    bound: int
    score: int
    path: tuple[int, ...]


class Rows:
    """The rows in lowest terms that allow some counts, best first.

    A row's score is the log of its weight, of its next states' weight, and of its likelihood. A row is chosen as a
    denominator and then its numerators in turn. With the denominator fixed, the likelihood is a sum of concave
    terms, so no row gains more than the largest steps of those terms.
    """

    def __init__(self, counts: tuple[int, ...], states: int, logs: Logarithms, work: Work) -> None:
        self.counts, self.logs, self.work = counts, logs, work
        ln = logs.upto(max(sum(counts), states))
        self._target = int(ln[states])
        self._hindsight = sum(c * int(ln[c] - ln[sum(counts)]) - self._target for c in counts if c)
        self._found: list[tuple[int, Numerators]] = []
        # [y][r] bounds the score of the symbols from y on, if their numerators sum to r.
        self._best: list[Array] = []
        self._waiting: list[tuple[int, int, Choice, Iterator[Choice]]] = []
        self._order = count(0, -1)  # among equal bounds the newest comes first, so a row is finished soon
        self._widen(0, max(64, 2 * len(counts)))
        self.top = next(self.above(lambda: NEVER))[0]

    def _tabulate(self, largest: int) -> None:
        self.work.spend(20 * len(self.counts) * (largest + 500))
        ln, positive = self.logs.upto(largest)[: largest + 1], np.arange(largest + 1) > 0
        self._gains = [np.where(positive, c * ln - self._target, NEVER if c else 0) for c in self.counts]
        earlier, self._best = self._best, [np.where(positive, NEVER, 0)]
        steps, seen = np.zeros(largest, np.int64), 0
        for c in reversed(self.counts):
            if c:
                steps, seen = np.sort(np.concatenate([steps, c * np.diff(ln[1:])]))[-largest:], seen + 1
            best = np.full(largest + 1, NEVER)
            best[seen:] = np.cumsum(np.append(-seen * self._target, steps[::-1]))[: largest + 1 - seen]
            self._best.insert(0, best)
        for old, new in zip(earlier, self._best, strict=False):
            new[: len(old)] = old  # the search resumes from these, so rounding must not move them

    def _widen(self, done: int, largest: int) -> None:
        """Take in the denominators past `done` as far as `largest`, and one choice that stands for the rest."""
        self._tabulate(largest)
        ln, priors = self.logs.upto(largest)[: largest + 1], self.logs.of_denominators(largest + 1)
        scores = priors[:-1] - sum(self.counts) * ln
        bounds = scores + self._best[0]
        # In lowest terms, a lone symbol has all of no denominator but 1.
        if 0 < sum(self.counts) == max(self.counts):
            bounds[2:] = scores[2:] + self._best[0][1:-1] - self._target
        order = done + 1 + np.argsort(-bounds[done + 1 :], kind="stable")
        self._offer(Choice(int(bounds[d]), int(scores[d]), (int(d),)) for d in order)
        self._offer(iter([Choice(int(priors[-1]) + self._hindsight, 0, ())]))

    def _numerator(self, parent: Choice, last: Choice | None) -> Choice:
        """The best next numerator after `last`. Nothing is stored, as there may be very many."""
        y, left = len(parent.path) - 1, parent.path[0] - sum(parent.path[1:])
        bounds = self._gains[y][: left + 1] + self._best[y + 1][left::-1]
        self.work.spend(left)
        if last is not None:
            level, place = last.bound - parent.score, last.path[-1] + 1
            bounds[:place][bounds[:place] >= level] = NEVER
            bounds[place:][bounds[place:] > level] = NEVER
        a = int(bounds.argmax())
        return Choice(parent.score + int(bounds[a]), parent.score + int(self._gains[y][a]), (*parent.path, a))

    def _numerators(self, parent: Choice) -> Iterator[Choice]:
        if len(parent.path) == len(self.counts):
            left = parent.path[0] - sum(parent.path[1:])
            score = parent.score + int(self._gains[-1][left])
            yield Choice(score, score, (*parent.path, left))
            return
        last = None
        while True:
            yield (last := self._numerator(parent, last))

    def _offer(self, choices: Iterator[Choice]) -> None:
        if (choice := next(choices, None)) and choice.bound > NEVER // 2:
            heapq.heappush(self._waiting, (-choice.bound, next(self._order), choice, choices))

    def above(self, floor: Callable[[], int]) -> Iterator[tuple[int, Numerators]]:
        """Rows with their scores, while those reach `floor()`.

        No row's true score exceeds that of an earlier one, or the floor that left it out, by more than the error.
        """
        for place in count():
            while place == len(self._found) and -self._waiting[0][0] >= floor():
                self.work.spend(5000)
                _, _, choice, siblings = heapq.heappop(self._waiting)
                self._offer(siblings)
                if not choice.path:
                    self._widen(done := len(self._best[0]) - 1, 2 * done)
                elif len(choice.path) <= len(self.counts):
                    self._offer(self._numerators(choice))
                elif gcd(*choice.path) == 1:
                    self._found.append((choice.score, choice.path[1:]))
            if place == len(self._found) or self._found[place][0] < floor():
                return
            yield self._found[place]
