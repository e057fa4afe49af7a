"""The arithmetics that a formula can be computed in: here, exact rationals and Arb balls.

A family writes its formula once, with `+ * /` and the methods of `Arithmetic`. In an arithmetic of
arrays a count is an integer array, one entry for each class of sequences.
"""

import operator
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce
from itertools import batched
from math import prod
from typing import Any, TypeAlias

from flint import arb, arb_poly, ctx, fmpq_poly

from exactinduct.exact.rational import EXACT_BITS, Q, Z
from exactinduct.limits import check_time

type Value = Any  # a number of whichever arithmetic is in use
type Count = Any  # an integer, or an array of them
Ball: TypeAlias = arb  # noqa: UP040


def _in_pairs(
    combine: Callable[[Value, Value], Value], values: Iterable[Value], empty: Callable[[], Value]
) -> Value:
    """Combine values as they come, always two of like size, which keeps the cost of big numbers near linear."""
    partial: list[Value] = []  # one for each binary 1 of the count
    for count, value in enumerate(values, 1):
        if not count % 4:
            check_time()
        while not count % 2:
            value, count = combine(partial.pop(), value), count // 2
        partial.append(value)
    return reduce(combine, reversed(partial)) if partial else empty()


class Arithmetic:
    """What a formula may ask for, beyond `+ * /`."""

    def number(self, value: Q) -> Value:
        """A rational constant."""
        raise NotImplementedError

    def column(self, column: Any) -> Value:
        """A `Column` of rational constants, in an arithmetic of arrays."""
        raise NotImplementedError

    def power(self, base: Value, exponent: Count) -> Value:
        """`base ** exponent`, with 0 ** 0 = 1."""
        return base**exponent

    def rising(self, start: Q, count: Count) -> Value:
        """start (start + 1) ... (start + count - 1), for a positive start."""
        return self.product(self.number(start + step) for step in range(count))

    def self_power(self, count: Count) -> Value:
        """`count ** count`, with 0 ** 0 = 1."""
        return self.power(self.number(Q(count)), count)

    def binomial(self, whole: Count, part: Count) -> Value:
        """The number of ways to choose `part` things from `whole`."""
        return self.rising(Q(1), whole) / (self.rising(Q(1), part) * self.rising(Q(1), whole - part))

    def powers(self, bases: Sequence[Q], counts: Sequence[Count]) -> Value:
        """The product of each probability raised to its count."""
        return self.product(self.power(self.number(p), k) for p, k in zip(bases, counts, strict=True))

    def sum(self, values: Iterable[Value]) -> Value:
        """The sum; 0 of nothing."""
        return _in_pairs(operator.add, values, lambda: self.number(Q(0)))

    def product(self, values: Iterable[Value]) -> Value:
        """The product; 1 of nothing."""
        return _in_pairs(operator.mul, values, lambda: self.number(Q(1)))

    def running_product(self, factors: Iterable[Value]) -> Value:
        """The product of many small factors, which are never all held at once. Rationals may be among them."""
        batches = batched(factors, 64, strict=False)
        parts = (prod(others, start=self.number(first)) for first, *others in batches)
        return _in_pairs(lambda *pair: self.product(pair), parts, lambda: self.number(Q(1)))

    def convolution(self, left: Sequence[Value], right: Sequence[Value]) -> list[Value]:
        """The first `len(left)` coefficients of the product of two polynomials with that many each."""
        return [self.sum(left[i] * right[k - i] for i in range(k + 1)) for k in range(len(left))]

    def max(self, values: Iterable[Value]) -> Value:
        """The largest of some numbers, none of them negative."""
        return max(values)


class Rationals(Arithmetic):
    """Exact, and expanded. Sizes are checked first, because GMP aborts the process when memory runs out."""

    def number(self, value: Q) -> Q:
        return value

    def power(self, base: Q, exponent: int) -> Q:
        if base.height_bits() <= 1 and exponent > 0:  # 0, 1 or -1
            return base ** (2 - exponent % 2)
        _check_size(base.height_bits() * abs(exponent))
        return base**exponent

    def rising(self, start: Q, count: int) -> Q:
        _check_size((start + count).height_bits() * count)
        top, step = int(start.p), int(start.q)
        return Q(_progression(top, step, count), Z(step) ** count)

    def powers(self, bases: Sequence[Q], counts: Sequence[int]) -> Q:
        _check_size(sum((p.height_bits() - 1) * k for p, k in zip(bases, counts, strict=True)))
        return super().powers(bases, counts)

    def product(self, values: Iterable[Q]) -> Q:
        factors = list(values)
        _check_size(sum(factor.height_bits() for factor in factors))
        return super().product(factors)

    def convolution(self, left: Sequence[Q], right: Sequence[Q]) -> list[Q]:
        product = fmpq_poly(list(left)) * fmpq_poly(list(right))
        return [product[k] for k in range(len(left))]


def _check_size(bits: int) -> None:
    if bits > 2**12:
        EXACT_BITS.check(bits, "The size in bits of an exact fraction")


def _progression(first: int, step: int, count: int) -> Z:
    if count <= 32:
        product = 1
        for term in range(first, first + step * count, step):
            product *= term
        return Z(product)
    check_time()
    half = count // 2
    return _progression(first, step, half) * _progression(first + step * half, step, count - half)


class Balls(Arithmetic):
    """Arb's enclosures. Get one from `balls`, which sets the precision."""

    def __init__(self, bits: int) -> None:
        self.bits = bits

    def number(self, value: Q) -> Ball:
        return arb(value)

    def power(self, base: Ball, exponent: int | Fraction) -> Ball:
        if isinstance(exponent, Fraction):
            return base ** arb(Q(*exponent.as_integer_ratio()))
        if exponent > 0 and base.contains(0):  # where Arb's own power is NaN
            return arb(0, base.abs_upper() ** exponent)
        return base**exponent

    def rising(self, start: Q, count: int) -> Ball:
        return arb(start).rising(count)

    def powers(self, bases: Sequence[Q], counts: Sequence[int]) -> Ball:
        logarithm = arb(0)
        for base, count in zip(bases, counts, strict=True):
            if count:
                if not base:
                    return arb(0)
                logarithm += arb(base).log() * count
        return logarithm.exp()

    def sum(self, values: Iterable[Ball]) -> Ball:
        return sum(values, arb(0))

    def max(self, values: Iterable[Ball]) -> Ball:
        return reduce(arb.max, values)

    def convolution(self, left: Sequence[Ball], right: Sequence[Ball]) -> list[Ball]:
        product = arb_poly(list(left)) * arb_poly(list(right))
        return [product[k] for k in range(len(left))]


RATIONALS = Rationals()
_precision_lock = threading.RLock()


@contextmanager
def balls(bits: int) -> Iterator[Balls]:
    """Compute in balls of this precision. Arb's precision is global, so other threads wait their turn."""
    with _precision_lock:
        before = ctx.prec
        try:
            ctx.prec = bits
            yield Balls(bits)
        finally:
            ctx.prec = before


def ball_sign(ball: Ball) -> int | None:
    """The sign that every number in the ball has, if there is one."""
    return 1 if ball > 0 else -1 if ball < 0 else 0 if ball.is_zero() else None


def ball_bounds(ball: Ball) -> tuple[Q, Q]:
    """The two ends of a finite ball."""
    middle, radius = ball.mid(), ball.rad()
    _check_size(int(max(abs(end.man_exp()[1]) for end in (middle, radius))))
    return middle.fmpq() - radius.fmpq(), middle.fmpq() + radius.fmpq()
