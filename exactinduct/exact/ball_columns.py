"""Whole arrays of Arb balls: the step between the float filter and exact fractions."""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

import numpy as np

from exactinduct.exact.arithmetic import Arithmetic, Ball, Balls, Count
from exactinduct.exact.columns import Array, Column
from exactinduct.exact.rational import Q


class BallColumn:
    """A ball for each class, or one for them all. Use it inside `balls`."""

    __slots__ = ("balls",)

    def __init__(self, balls: Iterable[Ball]) -> None:
        self.balls: Array = balls if isinstance(balls, np.ndarray) else np.fromiter(balls, object)

    def fields(self) -> tuple[Array]:
        """The arrays that it is made of."""
        return (self.balls,)

    def __add__(self, other: BallColumn) -> BallColumn:
        return BallColumn(self.balls + other.balls)

    def __mul__(self, other: BallColumn) -> BallColumn:
        return BallColumn(self.balls * other.balls)

    def __truediv__(self, other: BallColumn) -> BallColumn:
        return BallColumn(self.balls / other.balls)

    def log(self) -> BallColumn:
        """The natural logarithm."""
        return BallColumn(map(Ball.log, self.balls))

    def log1p(self) -> BallColumn:
        """ln(1 + x)."""
        return BallColumn(map(Ball.log1p, self.balls))

    def exp(self) -> BallColumn:
        """e to the power of each."""
        return BallColumn(map(Ball.exp, self.balls))


class BallColumns(Arithmetic):
    """`Balls`, for each class."""

    def __init__(self, single: Balls) -> None:
        self.single = single

    def _by_count(self, function: Callable[[int], Ball], count: Array) -> BallColumn:
        distinct, places = np.unique(count, return_inverse=True)
        return BallColumn(np.fromiter(map(function, distinct.tolist()), object)[places])

    def number(self, value: Q) -> BallColumn:
        return BallColumn([self.single.number(value)])

    def column(self, column: Column) -> BallColumn:
        tops, bottoms = (BallColumn(map(Ball, part.tolist())) for part in column.fields())
        return tops / bottoms

    def power(self, base: BallColumn, exponent: Count) -> BallColumn:
        if isinstance(exponent, np.ndarray) and len(base.balls) == 1:
            return self._by_count(lambda k: self.single.power(base.balls[0], k), exponent)
        exponents: Any = (
            exponent.tolist() if isinstance(exponent, np.ndarray) else [exponent] * len(base.balls)
        )
        return BallColumn(map(self.single.power, base.balls, exponents, strict=True))

    def rising(self, start: Q, count: Array) -> BallColumn:
        return self._by_count(lambda k: self.single.rising(start, k), count)

    def self_power(self, count: Array) -> BallColumn:
        return self._by_count(self.single.self_power, count)

    def max(self, values: Iterable[BallColumn]) -> BallColumn:
        return reduce(
            lambda a, b: BallColumn(map(Ball.max, *np.broadcast_arrays(a.balls, b.balls), strict=True)),
            values,
        )
