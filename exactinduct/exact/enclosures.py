"""The float filter: whole arrays of enclosures, with an exponent that cannot underflow.

An entry stands for a real number `mantissa * 2**exponent * (1 + d)` with `|d| <= error`. So a zero
mantissa is an exact zero, a sign is known where `error < 1`, and an infinite or NaN error says nothing.

Every bound below rests on IEEE `+ - * /` (relative error at most U each), on exact scaling by powers
of two, and on Arb. No library logarithm or exponential is called. SAFE covers the rounding of the
few operations that compute a bound itself.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from math import factorial
from operator import methodcaller
from typing import Any

import numpy as np

from exactinduct.exact.arithmetic import Arithmetic, Ball, Balls, Count, balls
from exactinduct.exact.columns import Array, Column
from exactinduct.exact.rational import Q, ratio

U = 2.0**-53
SAFE = 1 + 2.0**-40
UNKNOWN = 2  # in place of a sign
LN2 = 0.6931471805599453  # the double nearest to ln 2
_FAR = 2**40  # past this exponent an entry is given up, so that exponents never wrap
_BOTTOM = -(2**61)  # the weight of a zero
_DEEPEST = -1000  # a shift stops here, short of underflow; what that adds is far below U
_MOST_FACTORS = 1000  # a product of this many mantissas cannot underflow
_bit_lengths: Any = np.frompyfunc(methodcaller("bit_length"), 1, 1)


@dataclass(frozen=True, eq=False, slots=True)
class Enclosure:
    """Each field is an array, or one number that serves for every entry."""

    mantissa: Any  # 0, or from 1/2 to 1 in size
    exponent: Any
    error: Any

    @staticmethod
    def of(value: Any, exponent: Any, error: Any) -> Enclosure:
        """`value * 2**exponent`, to this relative error."""
        mantissa, shift = np.frexp(value)
        return Enclosure(mantissa, np.add(exponent, shift, dtype=np.int64), error)

    @staticmethod
    def around(value: Any, exponent: Any, radius: Any) -> Enclosure:
        """`(value +- radius) * 2**exponent`."""
        size = abs(value)
        error = radius / np.maximum(size, 2.0**-1020) * SAFE
        blurred = ~(size >= radius)
        if blurred.any():  # the true value lies within two radii of 0, so within three of the radius
            finite = radius < np.inf
            value = np.where(blurred, np.where(finite, radius, 1.0), value)
            error = np.where(blurred, np.where(finite, 3.0, np.inf), error)
        return Enclosure.of(value, exponent, error)

    @staticmethod
    def from_ball(ball: Ball) -> Enclosure:
        """One entry that contains the ball."""
        if ball.is_zero():
            return Enclosure(0.0, 0, 0.0)
        accuracy = ball.rel_accuracy_bits() if ball.is_finite() else 0
        centre, error = ball.mid(), 2.0 ** (2 - min(accuracy, 55)) + 2 * U if accuracy > 3 else 3.0
        if accuracy <= 3:
            if not ball.is_finite():
                return Enclosure(0.5, 0, np.inf)
            centre = ball.abs_upper()
        mantissa, exponent = map(int, centre.man_exp())
        bits = mantissa.bit_length()
        if abs(exponent + bits) > _FAR:
            return Enclosure(0.5, 0, np.inf)
        return Enclosure.of(mantissa / (1 << bits), exponent + bits, error)

    @staticmethod
    def from_integers(values: Array) -> Enclosure:
        """Integers of any size. Dropping all but 63 bits and rounding once costs under 2 U."""
        try:
            return Enclosure.of(values.astype(np.float64), 0, 2 * U)
        except OverflowError:
            shifts = np.maximum(_bit_lengths(values).astype(np.int64) - 63, 0)
            return Enclosure.of((values >> shifts.astype(object)).astype(np.float64), shifts, 2 * U)

    def to_ball(self) -> Ball:
        """The ball of a single entry. Call it inside `balls`."""
        if not self.error < np.inf:
            return Ball("nan")
        return Ball((int(self.mantissa * 2**53), int(self.exponent) - 53)) * Ball(1, float(self.error))

    def fields(self) -> tuple[Any, Any, Any]:
        """The mantissa, the exponent and the error."""
        return self.mantissa, self.exponent, self.error

    def take(self, indices: Array | int) -> Enclosure:
        """The entries at these places."""
        return Enclosure(*(field.take(indices) if np.size(field) > 1 else field for field in self.fields()))

    def put(self, size: int, indices: Array, other: Enclosure) -> Enclosure:
        """A copy of full `size`, with `other` at these places."""
        fields = [np.broadcast_to(field, size).copy() for field in self.fields()]
        for field, values in zip(fields, other.fields(), strict=True):
            field[indices] = values
        return Enclosure(*fields)

    def where(self, keep: Any, other: Enclosure) -> Enclosure:
        """This where `keep` is true, and `other` elsewhere."""
        return Enclosure(*(np.where(keep, a, b) for a, b in zip(self.fields(), other.fields(), strict=True)))

    def signs(self) -> Array:
        """-1, 0, 1 or UNKNOWN for each entry."""
        found = np.asarray(
            np.greater(self.mantissa, 0).view(np.int8) - np.less(self.mantissa, 0).view(np.int8)
        )
        return (
            found
            if np.max(self.error) < 1
            else np.where((self.error < 1) | (found == 0), found, np.int8(UNKNOWN))
        )

    def far_above(self, other: Enclosure) -> Any:
        """Where a glance at the exponents shows these values to exceed one other value."""
        if not other.error < 0.5:
            return np.False_
        # A positive entry is above 2^(exponent - 2), and the other is below 2^(its exponent + 1).
        larger = self.exponent >= other.exponent + 3 if other.mantissa > 0 else True
        return np.greater(self.mantissa, 0) & (self.error < 0.5) & larger

    def rank(self, lowest: Any = None) -> Any:
        """Floats in about the order of the values, given an exponent that none is below. A guide only."""
        lowest = np.min(self.exponent) if lowest is None else lowest
        return np.sign(self.mantissa) * (self.exponent - (lowest + 0.5)) + 2 * self.mantissa

    def __neg__(self) -> Enclosure:
        return Enclosure(-self.mantissa, self.exponent, self.error)

    def __add__(self, other: Enclosure) -> Enclosure:
        return Enclosures().sum([self, other])

    def __mul__(self, other: Enclosure) -> Enclosure:
        error = _compounded(self.error, other.error)
        return Enclosure.of(self.mantissa * other.mantissa, self.exponent + other.exponent, error)

    def __truediv__(self, other: Enclosure) -> Enclosure:
        # 1/(1 + d) is within |d|/(1 - |d|) of 1. A divisor is never an exact zero: that is checked first.
        inverse = np.where(other.error < 0.5, np.divide(other.error, 1 - other.error), np.inf)[()]
        error = _compounded(self.error, inverse)
        return Enclosure.of(self.mantissa / other.mantissa, self.exponent - other.exponent, error)

    def tamed(self) -> Enclosure:
        """Give up the entries whose exponents are out of range."""
        if np.min(self.exponent) >= -_FAR and np.max(self.exponent) <= _FAR:
            return self
        return self.where(abs(self.exponent) <= _FAR, Enclosure(self.mantissa, 0, np.inf))

    def weights(self) -> Any:
        """The exponents, with a zero's below all others."""
        return (
            self.exponent if np.all(self.mantissa) else np.where(self.mantissa == 0, _BOTTOM, self.exponent)
        )

    def shifted(self, exponent: Any) -> Any:
        """The floats `value / 2**exponent`, none of which may exceed 2^60."""
        shift = np.subtract(self.exponent, exponent, dtype=np.int64).clip(_DEEPEST, 60)
        return self.mantissa * (shift + 1023 << 52).view(np.float64)  # the bits of 2.0 ** shift

    def total(self, size: int) -> Enclosure:
        """The sum of `size` entries. In any order, adding k floats errs by under k U times their total size."""
        top = np.max(self.weights())
        terms = np.broadcast_to(self.shifted(top), size)
        allowance = 2 * (size + 2) * U
        radius = np.sum(abs(terms) * (self.error + allowance)) * (SAFE + allowance)
        return Enclosure.around(np.sum(terms), 0 if top == _BOTTOM else top, radius)

    def log(self) -> Enclosure:
        """The natural logarithm of positive values.

        With m between 0.7 and 1.4 and z = (m - 1)/(m + 1), ln m = 2 (z + z^3/3 + ...) and z^2 < 0.032.
        Eleven terms leave under U/10. Rounding costs under 7 U of ln m, 3 U of the exponent's share, and
        U of their sum. An input error e <= 1/2 moves the logarithm by at most 2 e.
        """
        low = self.mantissa < 0.7
        m = self.mantissa + self.mantissa * low
        z = (m - 1) / (m + 1)
        near, far = 2 * z * _horner(_ATANH, z * z), (self.exponent - low) * LN2
        radius = 16 * U * (abs(near) + abs(far)) + 2 * self.error
        if not (np.max(self.error) <= 0.5 and np.min(self.mantissa) > 0):
            radius = np.where((self.error <= 0.5) & (self.mantissa > 0), radius, np.inf)
        return Enclosure.around(near + far, 0, radius)

    def log1p(self) -> Enclosure:
        """ln(1 + x) for x >= 0, which is x (1 - t) with 0 <= t <= x/2."""
        small = (self.weights() < -26) & (self.error < 1)
        close = Enclosure(self.mantissa, self.exponent, _compounded(self.error, 2 * abs(self.shifted(0))))
        return close if np.all(small) else close.where(small, (self + _ONE).log())

    def exp(self) -> Enclosure:
        """e to the power of each value.

        x = k ln 2 + r with |r| < 0.35, and r is computed to within 4 U (|x| + 1). Sixteen terms of the
        series, rounding included, are within 64 U. A shift a <= 1/2 in r is a relative error under 1.3 a.
        """
        usable = self.weights() <= 30
        x = np.where(usable, self.shifted(0), 0.0)
        k = np.rint(x / LN2)
        shift = abs(x) * self.error + 4 * U * (abs(x) + 1)
        error = np.where(usable & (shift <= 0.5), 2 * shift + 64 * U, np.inf)
        return Enclosure.of(_horner(_EXP, x - k * LN2), k.astype(np.int64), error)


_ONE = Enclosure(0.5, 1, 0.0)
_ATANH = [1 / (2 * k + 1) for k in range(11)]
_EXP = [1 / factorial(k) for k in range(16)]


def _horner(coefficients: list[float], x: Any) -> Any:
    value = coefficients[-1] * x
    for coefficient in coefficients[-2:0:-1]:
        value += coefficient
        value *= x
    return value + coefficients[0]


def _compounded(first: Any, second: Any) -> Any:
    """The relative error of a rounded product: (1 + first)(1 + second)(1 + 2 U) - 1."""
    return (first + second + first * second) * SAFE + 2 * U


def _running_products(terms: Enclosure, size: int) -> Enclosure:
    """The products of the first 0, 1, ..., `size` terms, which share one error."""
    width = min(size + 1, _MOST_FACTORS)
    rows = size // width + 1
    mantissas, exponents = np.ones(rows * width), np.zeros(rows * width, np.int64)
    mantissas[1 : size + 1], exponents[1 : size + 1] = terms.mantissa, terms.exponent
    step = float(np.max(terms.error)) + 4 * U
    within = Enclosure.of(np.cumprod(mantissas.reshape(rows, width), axis=1), 0, 0.0)
    mantissas, shifts = within.mantissa, within.exponent
    if rows > 1:
        before = _running_products(Enclosure(mantissas[:-1, -1], shifts[:-1, -1], 0.0), rows - 1)
        mantissas, shifts = mantissas * before.mantissa[:, None], shifts + before.exponent[:, None]
    # A product has at most `size` terms and 2 size roundings, and (1 + s)^k - 1 <= 2 k s while k s <= 1.
    error = 2 * size * step if size * step <= 1 else np.inf
    return Enclosure.of(mantissas.ravel(), shifts.ravel() + np.cumsum(exponents), error)


class Enclosures(Arithmetic):
    """Arithmetic on enclosures. Counts repeat, so a function of a count is tabulated and looked up."""

    def __init__(self) -> None:
        self._tables: dict[Hashable, tuple[int, int, Enclosure]] = {}

    def number(self, value: Q) -> Enclosure:
        top, bottom = ratio(value)
        shift = top.bit_length() - bottom.bit_length()
        return Enclosure.of((top << max(-shift, 0)) / (bottom << max(shift, 0)), shift, 2 * U)

    def column(self, column: Column) -> Enclosure:
        return Enclosure.from_integers(column.numerators) / Enclosure.from_integers(column.denominators)

    def _looked_up(self, name: Hashable, count: Array, table: Callable[[int, int], Enclosure]) -> Enclosure:
        """A function at each count. `table(low, high)` gives its values from one count to another."""
        low, high = int(count.min()), int(count.max())
        known = self._tables.get(name)
        if known is None or low < known[0] or high > known[1]:
            low, high = (0, high | 63) if low <= high - low + 64 else (low, high + 1)
            known = self._tables[name] = low, high, table(low, high)
        return known[2].take(count - known[0] if known[0] else count)

    def _running(self, first: Callable[[Balls], Ball], terms: Enclosure, low: int, high: int) -> Enclosure:
        table = _running_products(terms, high - low)
        if not low:
            return table
        with balls(128) as arithmetic:
            return table * Enclosure.from_ball(first(arithmetic))

    def powers(self, bases: Any, counts: Any) -> Enclosure:
        def raised(base: Q, count: Array) -> Enclosure:
            def table(low: int, high: int) -> Enclosure:
                return self._running(lambda ar: ar.power(ar.number(base), low), self.number(base), low, high)

            return self._looked_up(("power", ratio(base)), count, table)

        return self.product(raised(base, count) for base, count in zip(bases, counts, strict=True))

    def rising(self, start: Q, count: Array) -> Enclosure:
        def table(low: int, high: int) -> Enclosure:
            terms = self.number(start) + Enclosure.from_integers(np.arange(low, high))
            return self._running(lambda ar: ar.rising(start, low), terms, low, high)

        return self._looked_up(("rising", ratio(start)), count, table)

    def self_power(self, count: Array) -> Enclosure:
        def table(low: int, high: int) -> Enclosure:
            counts = Enclosure.from_integers(np.maximum(np.arange(low, high + 1), 1))
            found = (counts * counts.log()).exp()
            return Enclosure(found.mantissa, found.exponent, float(np.max(found.error)))

        return self._looked_up("self", count, table)

    def power(self, base: Enclosure, exponent: Count) -> Enclosure:
        if isinstance(exponent, Fraction):
            return (base.log() * self.number(Q(*exponent.as_integer_ratio()))).exp()
        if isinstance(exponent, int) and exponent == -1:  # every quotient comes this way
            return _ONE / base
        result, remaining = _ONE, abs(exponent)
        while np.any(remaining):
            result = (result * base).where(remaining % 2 == 1, result).tamed()
            base, remaining = (base * base).tamed(), remaining // 2
        return (_ONE / result).where(exponent < 0, result) if np.any(exponent < 0) else result

    def product(self, values: Iterable[Enclosure]) -> Enclosure:
        factors, place = iter(values), 0
        mantissa, exponent, error = (first := next(factors, _ONE)).fields()
        for place, factor in enumerate(factors, 1):
            mantissa, exponent = mantissa * factor.mantissa, exponent + factor.exponent
            error = _compounded(error, factor.error)
            if place % _MOST_FACTORS == 0:
                mantissa, exponent, error = Enclosure.of(mantissa, exponent, error).fields()
        return (Enclosure.of(mantissa, exponent, error) if place else first).tamed()

    def sum(self, values: Iterable[Enclosure]) -> Enclosure:
        terms = list(values) or [Enclosure(0.0, 0, 0.0)]
        if len(terms) == 1:
            return terms[0]
        top = reduce(np.maximum, (term.weights() for term in terms))
        allowance, total, radius = 2 * (len(terms) + 2) * U, 0.0, 0.0  # as in `Enclosure.total`
        if all(np.ndim(term.error) == 0 and np.min(term.mantissa) > 0 for term in terms):  # nothing cancels
            error = (np.max([term.error for term in terms]) + allowance) * (SAFE + allowance)
            return Enclosure.of(reduce(np.add, (term.shifted(top) for term in terms)), top, error)
        for term in terms:
            aligned = term.shifted(top)
            total, radius = total + aligned, radius + abs(aligned) * (term.error + allowance)
        return Enclosure.around(total, np.where(top == _BOTTOM, 0, top), radius * (SAFE + allowance))

    def max(self, values: Iterable[Enclosure]) -> Enclosure:
        def larger(left: Enclosure, right: Enclosure) -> Enclosure:
            a, b = left.weights(), right.weights()
            chosen = left.where((a > b) | ((a == b) & (left.mantissa >= right.mantissa)), right)
            error = np.maximum(left.error, right.error)  # both values lie within it, so their maximum does
            return Enclosure(chosen.mantissa, chosen.exponent, np.where(error < 1, error, np.inf))

        return reduce(larger, values)
