"""Rational functions with rational coefficients: a field that `linear.fixed_point` can work in."""

from fractions import Fraction
from typing import Any

from flint import fmpq_poly
lazy import sympy

from exactinduct.errors import Undefined
from exactinduct.exact.rational import Q, RationalLike, fraction, rational

type Polynomial = Any  # FLINT's fmpq_poly, or its fmpq_mpoly where there are several variables


class RationalFunction:
    """A quotient of polynomials, in lowest terms. Evaluating and printing are for one variable.

    >>> x = variable()
    >>> f = (1 - x * x) / (2 - 2 * x * x * x)
    >>> f, f(1)
    ((x + 1)/(2*x**2 + 2*x + 2), Fraction(1, 3))
    """

    __slots__ = ("bottom", "name", "top")
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, top: Polynomial, bottom: Polynomial, name: str = "x") -> None:
        if bottom.is_zero():
            raise Undefined("a division by zero is undefined")
        common = top.gcd(bottom) * bottom.leading_coefficient()
        self.top, self.bottom, self.name = top / common, bottom / common, name

    def _parts(self, other: RationalFunction | RationalLike) -> tuple[Any, Any]:
        return (other.top, other.bottom) if isinstance(other, RationalFunction) else (rational(other), 1)

    def __add__(self, other: RationalFunction | RationalLike) -> RationalFunction:
        top, bottom = self._parts(other)
        if self.bottom == bottom:
            return RationalFunction(self.top + top, self.bottom, self.name)
        return RationalFunction(self.top * bottom + top * self.bottom, self.bottom * bottom, self.name)

    def __mul__(self, other: RationalFunction | RationalLike) -> RationalFunction:
        top, bottom = self._parts(other)
        return RationalFunction(self.top * top, self.bottom * bottom, self.name)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> RationalFunction:
        return self * -1

    def __sub__(self, other: RationalFunction | RationalLike) -> RationalFunction:
        top, bottom = self._parts(other)
        return RationalFunction(self.top * bottom - top * self.bottom, self.bottom * bottom, self.name)

    def __rsub__(self, other: RationalLike) -> RationalFunction:
        return (-self).__add__(other)

    def __truediv__(self, other: RationalFunction | RationalLike) -> RationalFunction:
        top, bottom = self._parts(other)
        return RationalFunction(self.top * bottom, self.bottom * top, self.name)

    def __rtruediv__(self, other: RationalLike) -> RationalFunction:
        return RationalFunction(self.bottom * rational(other), self.top, self.name)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RationalFunction | Q | int | Fraction):
            return NotImplemented
        top, bottom = self._parts(other)
        return bool(self.top * bottom == self.bottom * top)

    def __call__(self, at: RationalLike) -> Fraction:
        """The value at a rational, or its limit there, since common factors are cancelled."""
        point = rational(at, self.name)
        if self.bottom(point) == 0:
            raise Undefined(f"The function has a pole at {self.name}={point}. Evaluate it elsewhere.")
        return fraction(self.top(point) / self.bottom(point))

    def coefficients(self) -> tuple[list[int], list[int]]:
        """Those of the numerator and of the denominator, as coprime integers, the constant first."""
        scale = self.top.denom().lcm(self.bottom.denom())
        top, bottom = ([int(c) for c in (part * scale).numer().coeffs()] for part in (self.top, self.bottom))
        return top, bottom

    def to_sympy(self) -> Any:
        """The same function as a SymPy expression."""
        top, bottom = (sympy.Poly(c[::-1], sympy.Symbol(self.name)).as_expr() for c in self.coefficients())
        return top / bottom

    def latex(self) -> str:
        """Bare LaTeX for a paper."""
        return str(sympy.latex(self.to_sympy()))

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"

    def __repr__(self) -> str:
        top, bottom = (polynomial_text(part, self.name) for part in self.coefficients())
        if bottom == "1":
            return top
        return "/".join(f"({text})" if " " in text or "*" in text else text for text in (top, bottom))


def variable(name: str = "x") -> RationalFunction:
    """The function x."""
    return RationalFunction(fmpq_poly([0, 1]), fmpq_poly([1]), name)


def polynomial_text(coefficients: list[Any], name: str = "x") -> str:
    """The polynomial with these rational coefficients, the constant first, as Python writes it.

    >>> polynomial_text([-1, 0, "1/2", -1])
    '-x**3 + 1/2*x**2 - 1'
    """
    text = ""
    for degree, c in reversed(list(enumerate(map(rational, coefficients)))):
        if c != 0:
            factors = [str(abs(c))] * (abs(c) != 1 or degree == 0)
            factors += [name if degree == 1 else f"{name}**{degree}"] * (degree > 0)
            text += f" {'-' if c < 0 else '+'} {'*'.join(factors)}"
    return "-" * text.startswith(" -") + text[3:] or "0"
