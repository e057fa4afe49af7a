"""Partition tree weighting (Veness, White, Bowling and György 2013)."""

from functools import lru_cache
from operator import add
from typing import NamedTuple

from exactinduct.exact import Arithmetic, Q, Value, integer
from exactinduct.exact.rational import HALF, ONE
from exactinduct.predictors.alphabet import Alphabet, AlphabetLike
from exactinduct.predictors.automata import ORDER
from exactinduct.predictors.estimators import estimate, replaced
from exactinduct.predictors.paths import Join, Summed
from exactinduct.predictors.registry import family


class _Block(NamedTuple):
    level: int  # it holds 2^level symbols
    counts: tuple[int, ...]
    weighted: Value


type _Blocks = tuple[_Block, ...]  # the past in finished blocks, one for each 1 in its length's numeral


@lru_cache(4096)  # the small blocks repeat, and so do the large ones from step to step
def _kt(ar: Arithmetic, counts: tuple[int, ...]) -> Value:
    above = ar.product(ar.rising(HALF, count) for count in counts if count)
    return above / ar.rising(Q(len(counts), 2), sum(counts))


@family
class PTW(Summed):
    """The mixture of all ways to halve 2^depth steps again and again, with a fresh KT estimator in each piece.

    >>> PTW(3).probability("00001111")
    Fraction(9305, 524288)
    """

    def __init__(self, depth: int, alphabet: AlphabetLike = "01") -> None:
        self.depth = integer(depth, "depth")
        ORDER.check(self.depth, "The depth")
        self.longest = 2**self.depth
        self.define(symbols := Alphabet(alphabet), self.depth, alphabet=symbols)

    def start(self, ar: Arithmetic) -> _Blocks:
        return ()

    def push(self, ar: Arithmetic, state: _Blocks, symbol: int, join: Join) -> _Blocks:
        level, counts = 0, replaced((0,) * len(self.alphabet), symbol, 1)
        weighted = _kt(ar, counts)
        while state and state[-1].level == level:
            state, left = state[:-1], state[-1]
            level, counts = level + 1, tuple(map(add, left.counts, counts, strict=True))
            weighted = join(_kt(ar, counts), left.weighted * weighted) / 2
        return *state, _Block(level, counts, weighted)

    def _masses(self, ar: Arithmetic, state: _Blocks, join: Join, *, ahead: bool) -> list[Value]:
        """The root's weight, and if `ahead` also what it would be after each symbol."""
        self.check_length(sum(2**block.level for block in state) + ahead)
        if state and state[0].level == self.depth:
            return [state[0].weighted]
        finished = {block.level: block for block in state}
        pseudocounts, counts = (HALF,) * len(self.alphabet), (0,) * len(self.alphabet)

        def estimates() -> list[Value]:
            own = _kt(ar, counts)
            return [own, *[own * p for p in (estimate(pseudocounts, counts) if ahead else ())]]

        masses = own = estimates()
        empty = ar.number(ONE)  # the weight of a half that has not begun
        for level in range(self.depth):
            if left := finished.get(level):
                counts = tuple(map(add, left.counts, counts, strict=True))
                own = estimates()
            other = left.weighted if left else empty
            masses = [join(whole, other * half) / 2 for whole, half in zip(own, masses, strict=True)]
            empty = join(ar.number(ONE), empty * empty) / 2
        return masses

    def mass(self, ar: Arithmetic, state: _Blocks, join: Join) -> Value:
        return self._masses(ar, state, join, ahead=False)[0]

    def row(self, ar: Arithmetic, state: _Blocks, join: Join = add) -> tuple[Value, ...]:
        now, *later = self._masses(ar, state, join, ahead=True)
        return tuple([mass / now for mass in later])
