"""Whole arrays of exact rationals: in machine words while they fit, then in big integers."""

import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import index
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactinduct.exact.arithmetic import RATIONALS, Arithmetic, Count
from exactinduct.exact.rational import EXACT_BITS, Q, Z, ratio

type Array = NDArray[Any]
_WORD = 2**62


def integers(values: Sequence[Any]) -> Array:
    """Integers of any kind, as an array that cannot overflow unnoticed."""
    try:
        words = np.frombuffer(bytearray(struct.pack(f"{len(values)}q", *values)), np.int64)
    except struct.error:
        return np.fromiter(map(index, values), object)
    return words if _largest(words) < _WORD else words.astype(object)


def _largest(values: Array) -> int:
    return max(int(values.max(initial=0)), -int(values.min(initial=0)))


def times(left: Array, right: Array) -> Array:
    """The exact product of two integer arrays."""
    if left.dtype != object and right.dtype != object and _largest(left) * _largest(right) < _WORD:
        return left * right
    product: Array = left.astype(object, copy=False) * right.astype(object, copy=False)
    return product


@dataclass(frozen=True, eq=False, slots=True)
class Column:
    """Rationals, not always in lowest terms. An array of one entry stands for that entry in every place."""

    numerators: Array
    denominators: Array  # positive

    @staticmethod
    def of(values: Iterable[Q]) -> Column:
        """A column of these rationals."""
        pairs = integers([part for value in values for part in ratio(value)]).reshape(-1, 2)
        return Column(pairs[:, 0], pairs[:, 1])

    @staticmethod
    def whole(values: Array) -> Column:
        """A column of these integers or truth values."""
        return Column(values if values.dtype == object else values.astype(np.int64), np.ones(1, np.int64))

    def __len__(self) -> int:
        return max(len(self.numerators), len(self.denominators))

    def fields(self) -> tuple[Array, Array]:
        """The arrays that it is made of."""
        return self.numerators, self.denominators

    def spread(self, size: int) -> tuple[Array, Array]:
        """Numerators and denominators, each of full length."""
        tops, bottoms = (part if len(part) == size else part.repeat(size) for part in self.fields())
        return tops, bottoms

    def take(self, indices: Array) -> Column:
        """The entries at these places."""
        return Column(*(part if len(part) == 1 else part[indices] for part in self.fields()))

    def entries(self) -> list[Q]:
        """Each entry as a rational."""
        return list(map(Q, *(part.tolist() for part in self.spread(len(self))), strict=True))

    def signs(self) -> Array:
        """-1, 0 or 1 for each entry."""
        return np.sign(self.spread(len(self))[0]).astype(np.int8)

    def reduced(self) -> Column:
        """The same values in lowest terms, and in Python's own integers."""
        divisors = np.gcd(self.numerators, self.denominators)
        parts = (self.numerators // divisors, self.denominators // divisors)
        return Column(
            *(np.fromiter(map(int, part), object) if part.dtype == object else part for part in parts)
        )

    def reduced_product(self, other: Column) -> Column:
        """The product of two columns in lowest terms, in lowest terms. It is quick if one of them is short."""
        left, right = Column(self.numerators, other.denominators), Column(other.numerators, self.denominators)
        return left.reduced() * right.reduced()

    def __add__(self, other: Column) -> Column:
        # A product in words is below 2^62, so the sum of two cannot wrap.
        crossed = times(self.numerators, other.denominators), times(other.numerators, self.denominators)
        return Column(np.add(*crossed), times(self.denominators, other.denominators))

    def __mul__(self, other: Column) -> Column:
        return Column(times(self.numerators, other.numerators), times(self.denominators, other.denominators))

    def __truediv__(self, other: Column) -> Column:
        signs = np.sign(other.numerators)
        return self * Column(other.denominators * signs, other.numerators * signs)


def _check_size(bits: int, entries: int) -> None:
    EXACT_BITS.check(max(bits, bits * entries // 16), "The size in bits of an array of exact fractions")


def _raised(bases: Array, exponents: Array) -> Array:
    largest, highest = _largest(bases), _largest(exponents)
    bits = largest.bit_length() * highest if largest > 1 else 1
    if bits <= 62 and bases.dtype != object and exponents.dtype != object:
        return bases**exponents
    _check_size(bits, max(len(bases), len(exponents)))
    if bits > 2**11:  # where FLINT's products overtake Python's
        bases = np.fromiter(map(Z, bases.tolist()), object)
    distinct, places = np.unique(exponents, return_inverse=True) if len(bases) == 1 else (exponents, ...)
    powers: Array = bases.astype(object) ** distinct.astype(object)
    return powers[places]


class Columns(Arithmetic):
    """Exact arithmetic on columns."""

    def number(self, value: Q) -> Column:
        return Column.of([value])

    def column(self, column: Column) -> Column:
        return column

    def power(self, base: Column, exponent: Count) -> Column:
        exponents = exponent if isinstance(exponent, np.ndarray) else integers([exponent])
        above, below = np.maximum(exponents, 0), np.maximum(-exponents, 0)
        result = Column(_raised(base.numerators, above), _raised(base.denominators, above))
        if not below.any():
            return result
        return result / Column(_raised(base.numerators, below), _raised(base.denominators, below))

    def rising(self, start: Q, count: Array) -> Column:
        low, high = int(count.min()), int(count.max())
        _check_size((start + high).height_bits() * high, max(len(count), high - low))
        top, step = ratio(start)
        first = int((RATIONALS.rising(start, low) * Q(step) ** low).p)
        table = np.cumprod(np.array([first, *range(top + step * low, top + step * high, step)], dtype=object))
        return Column(table[count - low], _raised(integers([step]), count))

    def binomial(self, whole: Array, part: Array) -> Column:
        _check_size(int(whole.max()), len(whole))
        return Column.whole(np.fromiter(map(Z.bin_uiui, whole.tolist(), part.tolist(), strict=True), object))

    def self_power(self, count: Array) -> Column:
        distinct, places = np.unique(count, return_inverse=True)
        return Column.whole(_raised(distinct, distinct)[places])

    def max(self, values: Iterable[Column]) -> Column:
        def larger(left: Column, right: Column) -> Column:
            wins = times(left.numerators, right.denominators) >= times(right.numerators, left.denominators)
            return Column(
                np.where(wins, left.numerators, right.numerators),
                np.where(wins, left.denominators, right.denominators),
            )

        return reduce(larger, values)


COLUMNS = Columns()
