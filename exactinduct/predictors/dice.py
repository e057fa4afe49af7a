"""Exact draws: an outcome is where a uniform number falls, and its bits are drawn until that is certain."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from random import Random

from exactinduct.exact import Q, Value
from exactinduct.exact.arithmetic import ball_bounds

BITS = 64  # drawn at once


def _cuts(row: Sequence[Value], bits: int) -> list[int]:
    """Integers just below and just above each border between two outcomes, on a scale of 2^bits."""
    cuts: list[int] = []
    for border in accumulate(row[:-1]):
        low, high = (border, border) if type(border) is Q else ball_bounds(border)
        cuts += [(int(low.p) << bits) // int(low.q), -(-(int(high.p) << bits) // int(high.q))]
    cuts[::2] = list(accumulate(cuts[-2::-2], min))[::-1]
    return list(accumulate(cuts, max))  # where borders overlap, the outcomes between get no sure ground


class Die:
    """Draws a place in a row, with the probability that stands there."""

    def __init__(self, row: Sequence[Value]) -> None:
        self.row, self._cuts = row, _cuts(row, BITS)

    def roll(self, generator: Random, exactly: Callable[[], Sequence[Q]] | None = None) -> int:
        """One draw. A row of balls needs a way to get it `exactly`, for the rare draw that they leave open."""
        draw, bits = generator.getrandbits(BITS), BITS
        place = bisect_right(self._cuts, draw)
        while place % 2:
            draw, bits = draw << BITS | generator.getrandbits(BITS), bits + BITS
            place = bisect_right(_cuts(exactly() if exactly else self.row, bits), draw)
        return place // 2
