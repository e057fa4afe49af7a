"""The law of the evidence for a memoryless source f against a rival g: the sum of ln f/g over n symbols from f.

Symbols with one likelihood ratio form a kind. The count of each kind is binomial, given those of the rarer kinds.

`enclosure` works in floats, and its error has three parts.
- Truncation. Each binomial is conditioned on a window that holds all but `lost` of it (Bernstein's inequality),
  which moves the answer by at most `lost`. The light branches that are dropped are added to the upper end.
- Rounding of weights. They are sums, products and quotients of positive floats. One table entry takes at most
  4 roundings for each step from the mode, and its normaliser 6, so 16 for each step covers a level; the final sums
  take under 2^22 more. Underflow adds under 2^-900 in all.
- Rounding of the evidence. With r kinds it takes at most 3 r + 10 roundings, those of the logarithms included, and
  no partial result exceeds the margin plus each kind's largest count times its logarithms, in size. Outcomes within
  the resulting guard of the margin count for the upper end only.
"""

from math import comb, floor, inf, isqrt

import numpy as np

from exactinduct.exact import RATIONALS, Q, Real, ln, ratio
from exactinduct.exact.columns import Array
from exactinduct.exact.rational import ONE, ZERO
from exactinduct.learning.binomial import at_most
from exactinduct.learning.work import Work
from exactinduct.predictors.rows import Row

_BATCH = 2**20  # entries of a table, at most


class Evidence:
    """The chance under f that the evidence after n symbols is short of a margin."""

    def __init__(self, f: Row, g: Row, work: Work) -> None:
        kinds: dict[tuple[int, int], Q] = {}
        for p, q in zip(f, g, strict=True):
            if p and q:
                kinds[ratio(p / q)] = kinds.get(ratio(p / q), ZERO) + p
        self.work, self.finite = work, sum(kinds.values(), ZERO)  # any other symbol rules g out
        listed = sorted((p, Q(*value)) for value, p in kinds.items()) or [(ONE, ONE)]
        if len(listed) == 1:  # a kind that never occurs makes this case binomial too
            listed.insert(0, (ZERO, 2 * listed[0][1]))
        self.logs = [ln(value) for _, value in listed]
        self.shares = [p / sum((q for q, _ in listed[at:]), ZERO) for at, (p, _) in enumerate(listed[:-1])]
        self.slope = ln(listed[-2][1] / listed[-1][1])
        self._logs, self._slope = list(map(float, self.logs)), float(self.slope)
        self._odds = [float(Real(share / (1 - share))) for share in self.shares]

    @property
    def steps(self) -> tuple[float, float]:
        """At least the most that one symbol can take from the evidence, and the most that it can add."""
        loss, gain = (max(x, 0.0) * (1 + 2.0**-40) + 2.0**-1000 for x in (-min(self._logs), max(self._logs)))
        return loss, gain if self.finite == 1 else inf

    def short_of(self, margin: Real, n: int) -> Q:
        """The exact chance."""
        return RATIONALS.power(self.finite, n) * self._exactly(0, margin, n) if self.finite else ZERO

    def _exactly(self, kind: int, margin: Real, n: int) -> Q:
        share = self.shares[kind]
        if kind + 1 < len(self.shares):
            terms = (
                comb(n, h) * share**h * (1 - share) ** (n - h)
                * self._exactly(kind + 1, margin - h * self.logs[kind], n - h)
                for h in range(n + 1)
            )  # fmt: skip
            return RATIONALS.sum(terms)
        self.work.spend(10**5 + 500 * n)
        if self.slope > 0:  # the evidence rises with this kind's count
            return at_most(-floor((n * self.logs[-1] - margin) / self.slope) - 1, n, share)
        return 1 - at_most(floor((margin - n * self.logs[-1]) / self.slope), n, share)

    def enclosure(self, margin: float, n: int, bits: int) -> tuple[float, float]:
        """Two floats around the chance, for any margin within a few roundings of this one. `lost` is 2^-bits."""
        if not self.finite:
            return 0.0, 0.0
        if abs(self._slope) < 2.0**-500:
            return 0.0, 1.0
        level = 7 * (bits + 1) // 10 + 1  # at least ln(2 / lost)
        reaches = [min(isqrt(int((2 * level * n * p * (1 - p)).ceil())) + level + 4, n) for p in self.shares]
        counts = [int((n * p).ceil()) + reach + 2 for p, reach in zip(self.shares, reaches, strict=True)]
        sizes = (
            count * (abs(log) + abs(self._logs[-1])) for count, log in zip(counts, self._logs, strict=False)
        )
        largest = abs(margin) + n * abs(self._logs[-1]) + sum(sizes)
        guard = (len(self.logs) + 4) * 2.0**-50 * largest + 2.0**-900
        lost = 2.0**-bits
        low, high = self._summed(reaches, np.array([n]), np.array([margin]), np.ones(1), guard, lost)
        relative, absolute = (16 * sum(reaches) + 2**22) * 2.0**-52, len(reaches) * lost + 2.0**-900
        alive = 1.0 if self.finite == 1 else float(Real(self.finite) ** n)
        return alive * low * (1 - relative) - absolute, alive * high * (1 + relative) + absolute

    def _summed(
        self, reaches: list[int], trials: Array, needs: Array, weights: Array, guard: float, lost: float
    ) -> tuple[float, float]:
        """Over branches that have `trials` symbols still to draw, and `needs` of evidence still to gain."""
        kind, reach = len(self.shares) - len(reaches), reaches[0]
        width, last = 2 * reach + 1, len(reaches) == 1
        fewest, entries = int(trials.min()), len(trials) * (1 if last else width)
        if len(trials) > 1 and max(entries, (trials.max() - fewest) * width) > _BATCH:
            halves = zip(*(np.array_split(column, 2) for column in (trials, needs, weights)), strict=True)
            first, second = (self._summed(reaches, t, x, w, guard, lost / 2) for t, x, w in halves)
            return first[0] + second[0], first[1] + second[1]
        lowest, table = _binomials(np.arange(fewest, trials.max() + 1), self._odds[kind], reach)
        rows = trials - fewest
        self.work.spend(20_000 + 5 * table.size + 10 * entries)
        if last:
            rising = self._slope > 0
            start = trials * self._logs[-1] + (lowest[rows] + (0 if rising else width - 1)) * self._slope
            below = np.zeros((len(table), width + 1))
            np.cumsum(table if rising else table[:, ::-1], axis=1, out=below[:, 1:])
            ends = (
                np.ceil((needs + side - start) / abs(self._slope)).clip(0, width) for side in (-guard, guard)
            )
            low, high = (float((weights * below[rows, end.astype(np.intp)]).sum()) for end in ends)
            return low, high
        shares = weights[:, None] * table[rows]
        heavy = shares > lost / shares.size
        branch, column = np.nonzero(heavy)
        counts, light = lowest[rows[branch]] + column, float(shares[~heavy].sum())
        if not len(counts):
            return 0.0, light
        rest = trials[branch] - counts, needs[branch] - counts * self._logs[kind], shares[heavy]
        low, high = self._summed(reaches[1:], *rest, guard, lost)
        return low, high + light


def _binomials(trials: Array, odds: float, reach: int) -> tuple[Array, Array]:
    """For each number of trials, the least count within `reach` of the mode, and the law on that window."""
    mode = np.floor((trials + 1) * (odds / (1 + odds))).astype(np.int64).clip(0, trials)
    heads, tails, steps = mode[:, None] * 1.0, (trials - mode)[:, None] * 1.0, np.arange(1.0, reach + 1)
    up = np.cumprod(np.maximum(tails + 1 - steps, 0) / (heads + steps) * odds, axis=1)
    down = np.cumprod(np.maximum(heads + 1 - steps, 0) / (tails + steps) / max(odds, 2.0**-1000), axis=1)
    table = np.concatenate([down[:, ::-1], np.ones_like(heads), up], axis=1)
    return mode - reach, table / table.sum(axis=1, keepdims=True)
