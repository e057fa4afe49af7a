"""Real roots of polynomials with integer coefficients."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import pairwise
from typing import Literal

from flint import arb_poly, fmpq_poly, fmpz_poly

from exactinduct.exact.arithmetic import Ball, ball_bounds, balls
from exactinduct.exact.notation import decimal_latex
from exactinduct.exact.polynomials import polynomial_text
from exactinduct.exact.rational import LITERAL_DIGITS, Q, fraction, integer
from exactinduct.exact.real import Real, RealLike, sqrt
from exactinduct.limits import check_time

_FIRST_BITS = 72


@dataclass(frozen=True, eq=False)
class Algebraic:
    """The real root number `index`, from the least, of an irreducible polynomial (its constant first).

    >>> root = Algebraic((-2, 0, 0, 1), 0)
    >>> root.digits(6), root < "1.26"
    ('1.25992', True)
    """

    polynomial: tuple[int, ...]
    index: int

    def ball(self, bits: int) -> Ball:
        """A ball around the root, with at least this many right bits."""
        return _real_roots(self.polynomial, max(bits, _FIRST_BITS))[self.index]

    def bounds(self, bits: int = 64) -> tuple[Fraction, Fraction]:
        """Two fractions around the value, apart by at most 2^-bits of its size."""
        LITERAL_DIGITS.check((bits := integer(bits, "bits", least=1)) // 4, "The number of digits")
        if len(self.polynomial) == 2:
            return (fraction(Q(-self.polynomial[0], self.polynomial[1])),) * 2
        low, high = ball_bounds(self.ball(bits + 4))
        return fraction(low), fraction(high)

    def _settled(self, view: Callable[[Fraction], object]) -> Fraction:
        """A fraction that `view`, which is monotone and steps only at rationals, cannot tell from the root."""
        return next(low for low, high in map(self.bounds, _precisions()) if view(low) == view(high))

    def digits(self, k: int = 20, rounding: Literal["half-even", "up", "down"] = "half-even") -> str:
        """`k` significant digits, correctly rounded."""
        return Real(self._settled(lambda end: Real(end).digits(k, rounding))).digits(k, rounding)

    def __float__(self) -> float:
        return float(self._settled(float))

    def _side(self, other: RealLike) -> int:
        """The sign of the root minus a value. The bounds hold no other root, so a root between them is this."""
        point = Real(other)
        for low, high in map(self.bounds, _precisions()):
            if not low <= point <= high:
                break
            if reduce(lambda value, c: value * point + c, reversed(self.polynomial), Real(0)) == 0:
                return 0
        return 1 if point < low else -1

    def __lt__(self, other: Algebraic | RealLike) -> bool:
        if not isinstance(other, Algebraic):
            return self._side(other) < 0
        pairs = ((self.bounds(bits), other.bounds(bits)) for bits in _precisions())
        return self != other and next(a < b for a, b in pairs if a[1] < b[0] or b[1] < a[0])

    def __gt__(self, other: Algebraic | RealLike) -> bool:
        return other < self if isinstance(other, Algebraic) else self._side(other) > 0

    def __le__(self, other: Algebraic | RealLike) -> bool:
        return not self > other

    def __ge__(self, other: Algebraic | RealLike) -> bool:
        return not self < other

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Algebraic):
            return (self.polynomial, self.index) == (other.polynomial, other.index)
        return self._side(other) == 0 if isinstance(other, int | Fraction | Q | Real) else NotImplemented

    def simplest(self) -> Fraction | Real | Algebraic:
        """A `Fraction` if the root is rational, a `Real` if a square root writes it, and else itself."""
        if len(self.polynomial) == 3:
            c, b, a = self.polynomial
            return ((2 * self.index - 1) * _square_root(b * b - 4 * a * c) - b) / (2 * a)
        return self.bounds()[0] if len(self.polynomial) == 2 else self

    def latex(self) -> str:
        """Bare LaTeX for a paper: the first digits."""
        return decimal_latex(self.digits())

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"

    _sympy_ = Real._sympy_

    def __str__(self) -> str:
        return f"the root of {polynomial_text(list(self.polynomial))} near {self.digits()}"

    def __repr__(self) -> str:
        return f"<{self}>"


def _square_root(whole: int) -> Real:
    outside = 1
    for factor in range(2, 100):  # for the eye alone, so small squares are enough
        while whole % factor**2 == 0:
            whole, outside = whole // factor**2, outside * factor
    return outside * sqrt(whole)


def _precisions() -> Iterator[int]:
    bits = 64
    while True:
        check_time()
        yield bits
        bits *= 2


@lru_cache(maxsize=64)
def _real_roots(polynomial: tuple[int, ...], bits: int) -> list[Ball]:
    with balls(bits):  # Arb gives the real roots in order, with imaginary parts that are exactly 0
        return [root.real for root, _ in fmpz_poly(list(polynomial)).complex_roots() if root.imag.is_zero()]


def real_roots(polynomial: fmpq_poly) -> list[Algebraic]:
    """The distinct real roots of a polynomial that is not zero, in no particular order."""
    factors = [tuple(map(int, factor.coeffs())) for factor, _ in polynomial.numer().factor()[1]]
    return [Algebraic(factor, i) for factor in factors for i in range(len(_real_roots(factor, _FIRST_BITS)))]


def quotient_at(top: fmpq_poly, bottom: fmpq_poly, root: Algebraic) -> Algebraic | None:
    """top/bottom at a root where they do not both vanish, or None if that is infinite."""
    modulus = fmpq_poly(list(root.polynomial))
    top, bottom = top % modulus, bottom % modulus
    if bottom.is_zero():
        return None
    # The value is a root y of the resultant of `modulus` and y * bottom - top. With a monic modulus that is the
    # product over its roots, whatever the degree of the other, so it can be interpolated from its values.
    points, monic = range(modulus.degree() + 1), modulus / modulus.leading_coefficient()
    differences = [monic.resultant(y * bottom - top) for y in points]
    resultant, binomial = fmpq_poly([]), fmpq_poly([1])
    for k in points:
        check_time()
        resultant, binomial = resultant + differences[0] * binomial, binomial * fmpq_poly([-k, 1]) / (k + 1)
        differences = [b - a for a, b in pairwise(differences)]
    candidates, precisions = real_roots(resultant), _precisions()
    while len(candidates) > 1:
        with balls(bits := next(precisions)):
            point = root.ball(bits)
            near = arb_poly(top)(point) / arb_poly(bottom)(point)
            if near.is_finite():
                candidates = [each for each in candidates if each.ball(bits).overlaps(near)]
    return candidates[0]
