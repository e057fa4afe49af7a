"""Rationals on the way in and on the way out. Inside the package a rational is a `Q`."""

import numbers
import re
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq, fmpz

from exactinduct.errors import InexactInput, InvalidInput, brief
from exactinduct.limits import Limit

# A `Q` never equals a Fraction, and is slow to hash: convert, or key on `ratio`.
# These are called, which a `type` statement would not allow.
Q: TypeAlias = fmpq  # noqa: UP040
Z: TypeAlias = fmpz  # noqa: UP040
type RationalLike = Any  # whatever `rational` accepts

ZERO, ONE, HALF = Q(0), Q(1), Q(1, 2)
LITERAL_DIGITS = Limit("literal_digits")
EXACT_BITS = Limit("exact_bits")

_PLAIN = re.compile(r"([0-9]{1,18})(?:/([1-9][0-9]{0,17}))?")
_DECIMAL = r"([0-9]*)(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]{1,18}))?"
_NUMBER = re.compile(rf"([+-]?){_DECIMAL}(?:\s*/\s*{_DECIMAL})?")


class Ratio(Fraction):
    """A `Fraction` that prints at any size. Python's own stops at 4,300 digits."""

    __slots__ = ()

    def __str__(self) -> str:
        whole = str(Z(self.numerator))
        return whole if self.denominator == 1 else f"{whole}/{Z(self.denominator)}"

    def __repr__(self) -> str:
        return f"Fraction({Z(self.numerator)}, {Z(self.denominator)})"

    def __format__(self, spec: str, /) -> str:
        return super().__format__(spec) if spec else str(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (hex(self.numerator), hex(self.denominator))

    def latex(self) -> str:
        """Bare LaTeX for a paper, with huge parts abbreviated."""
        top, bottom = (
            abbreviate(Z(abs(part))).replace("...", r"\ldots ") for part in self.as_integer_ratio()
        )
        text = top if self.denominator == 1 else rf"\frac{{{top}}}{{{bottom}}}"
        return re.sub(r"\[(.*?)\]", r"\\,[\\text{\1}]", f"-{text}" if self < 0 else text)

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"


def _unpickle(numerator: str, denominator: str) -> Ratio:
    return fraction(Q(int(numerator, 16), int(denominator, 16)))


def abbreviate(integer: Z, width: int = 60) -> str:
    """The digits of an integer, without the middle ones if there are more than `width`."""
    text = str(integer)
    return text if len(text) <= width else f"{text[:12]}...{text[-12:]}[{len(text.lstrip('-'))} digits]"


def ratio(value: Q) -> tuple[int, int]:
    """Numerator and denominator as Python integers, which hash quickly."""
    return int(value.p), int(value.q)


def fraction(value: Q | int) -> Ratio:
    """The public form of a rational."""
    result = object.__new__(Ratio)
    # The parts are coprime already, and Fraction's own gcd would be quadratic in their length.
    result._numerator, result._denominator = ratio(Q(value))  # type: ignore[attr-defined]
    return result


def from_float(value: float) -> Fraction:
    """The exact binary value of a float.

    >>> from_float(0.75)
    Fraction(3, 4)
    """
    if not isinstance(value, float | np.floating) or not np.isfinite(value):
        raise InvalidInput(f"from_float needs a finite float, not {brief(value)}.")
    return fraction(Q(*value.as_integer_ratio()))


def rational(value: RationalLike, name: str = "x") -> Q:
    """The exact rational that a user means by `value`, the argument called `name`.

    >>> rational("0.1"), rational(" -2/6"), rational("1e-3")
    (1/10, -1/3, 1/1000)
    """
    if isinstance(value, fmpq):
        return value
    if isinstance(value, int | fmpz):
        return Q(value)
    if type(value) is Fraction or isinstance(value, numbers.Rational):
        return Q(int(value.numerator), int(value.denominator))
    if isinstance(value, str | Decimal):
        return _parse(str(value), name)
    if isinstance(value, numbers.Real):
        raise InexactInput(_refusal(float(value), name))
    if hasattr(value, "as_rational") and (exact := value.as_rational()) is not None:
        return exact
    raise InvalidInput(f'{name}={brief(value)} is not a rational. Write one like 2, "1/3" or "0.25".')


def integer(value: object, name: str, *, least: int = 0) -> int:
    """The whole number that a user means by `value`, the argument called `name`."""
    exact = None if isinstance(value, bool | float) or value is None else rational(value, name)
    if exact is None or exact.q != 1 or exact < least:
        raise InvalidInput(f"{name}={brief(value)} must be an integer, {least} or more.")
    return int(exact.p)


def _parse(text: str, name: str) -> Q:
    if plain := _PLAIN.fullmatch(text):  # what a user's function returns for each of a million histories
        return Q(int(plain[1]), int(plain[2] or 1))
    LITERAL_DIGITS.check(len(text), f"The length of {name}={brief(text)}")
    match = _NUMBER.fullmatch(text.strip())
    if match is None or not (match[2] or match[3]) or ("/" in text and not (match[5] or match[6])):
        raise InvalidInput(f'{name}={brief(text)} is not a number. Write one like "1/3", "0.25" or "1e-9".')

    def decimal(whole: str, part: str | None, exponent: str | None) -> Q:
        shift = int(exponent or 0) - len(part or "")
        LITERAL_DIGITS.check(abs(shift), f"The number of digits of {name}={brief(text)}")
        return Q(Z(whole + (part or ""))) * Q(10) ** shift

    value, divisor = decimal(*match.group(2, 3, 4)), decimal(*match.group(5, 6, 7)) if "/" in text else ONE
    if divisor == 0:
        raise InvalidInput(f"{name}={brief(text)} divides by zero. Give a denominator other than 0.")
    return (-value if match[1] == "-" else value) / divisor


def _refusal(value: float, name: str) -> str:
    if not np.isfinite(value):
        return f"{name}={value} is a float, and not a finite one. Write a rational, or ei.inf for infinity."
    typed, simple = Fraction(repr(value)), Fraction(value).limit_denominator(10**6)
    meant = simple if float(simple) == value else typed
    forms = [str(meant)] * (meant is simple) + [repr(value)] * (meant == typed)
    ways = " or ".join(f'"{form}"' for form in forms)
    if meant == Fraction(value):
        return f"{name}={value!r} is a float, and floats are never taken as exact. Write {ways}."
    return f"{name}={value!r} is a float, so it is not exactly {forms[0]}. Write {ways}."
