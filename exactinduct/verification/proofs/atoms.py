"""The variables of a symbolic value: parameters, counts, likelihoods, irrational constants, logarithms, powers."""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from operator import mul

from exactinduct.exact import Q, Real, ln
from exactinduct.exact.lattice import logged, summands
from exactinduct.exact.multivariate import GENERATORS, MOST_VARIABLES, constant, quotient, terms, variables
from exactinduct.exact.polynomials import Polynomial, RationalFunction
from exactinduct.exact.real import total
from exactinduct.verification.proofs.models import OutOfReach

type Number = Real | RationalFunction  # a `Real` wherever no variable is left in it
_LARGEST_DEGREE = 2000


@dataclass(frozen=True)
class Range:
    """The values of a variable. An end that is None is infinite, and a range with no `low` has no `high`."""

    low: Fraction | None = None
    high: Fraction | None = None
    low_open: bool = False
    high_open: bool = False
    whole: bool = False

    @property
    def empty(self) -> bool:
        """Whether it has no value."""
        if self.low is None or self.high is None:
            return False
        return self.low > self.high or (self.low == self.high and (self.low_open or self.high_open))

    def __contains__(self, x: Fraction) -> bool:
        above = self.low is None or x > self.low or (x == self.low and not self.low_open)
        below = self.high is None or x < self.high or (x == self.high and not self.high_open)
        return above and below and not (self.whole and x.denominator != 1)

    def side(self, x: Fraction, sign: int) -> Range:
        """The part of it that is below x, at x or above x."""
        assert self.low is not None
        if not sign:
            return Range(x, x, low_open=x not in self, whole=self.whole)
        if sign > 0 and x >= self.low:
            low = Fraction(x // 1 + 1) if self.whole else x
            return Range(low, self.high, not self.whole, self.high_open, self.whole)
        if sign < 0 and (self.high is None or x <= self.high):
            high = Fraction(-(-x // 1) - 1) if self.whole else x
            return Range(self.low, high, self.low_open, not self.whole, self.whole)
        return self


POSITIVE = Range(Fraction(0), low_open=True)


@dataclass(frozen=True)
class Atom:
    """One variable, with its text in the claim language, if it has one."""

    text: str | None
    range: Range = Range()
    value: Real | None = None  # of a constant
    log_of: Polynomial | None = None
    exp_of: Polynomial | None = None
    needs: frozenset[int] = frozenset()  # the variables that it is a function of


class Atoms:
    """The variables of one argument, numbered as they are met."""

    def __init__(self) -> None:
        self.all: list[Atom] = []
        self._numbers: dict[Hashable, int] = {}

    def copy(self) -> Atoms:
        """The same variables, to which more can be added apart."""
        found = Atoms()
        found.all, found._numbers = list(self.all), dict(self._numbers)
        return found

    def number(self, key: Hashable, atom: Atom) -> int:
        """The number of the variable with this key, which is `atom` if it is new."""
        if key not in self._numbers:
            if len(self.all) == MOST_VARIABLES:
                raise OutOfReach(
                    f"The claim has more than {MOST_VARIABLES} unknowns and irrational constants."
                )
            self._numbers[key] = len(self.all)
            self.all.append(atom)
        return self._numbers[key]

    def unknowns(self, p: Polynomial) -> list[int]:
        """The variables of a polynomial, without the constants."""
        return [x for x in variables(p) if self.all[x].value is None]

    def needs(self, p: Polynomial) -> frozenset[int]:
        """The same, with the variables that those are functions of."""
        return frozenset(y for x in self.unknowns(p) for y in (x, *self.all[x].needs))

    def lifted(self, x: Number) -> RationalFunction:
        """A finite number as a rational function of the variables."""
        if isinstance(x, RationalFunction):
            return x
        if x.node.rational:
            return quotient(constant(x.as_rational()))
        found = constant(0)
        for term, factor in summands(x):
            for part, times in [(term, 1)] if (inner := logged(term)) is None else _logarithms(inner):
                if part.node.rational:
                    found += constant(part.as_rational()) * factor * times
                else:
                    atom = Atom(f"({part.exact(abbreviated=False)})", value=part)
                    found += GENERATORS[self.number(part.node, atom)] * factor * times
        return quotient(found)

    def real(self, p: Polynomial) -> Real:
        """The value of a polynomial in constants alone."""
        values = {x: atom.value for x, atom in enumerate(self.all) if atom.value is not None}
        return total(
            reduce(mul, (values[x] ** power for x, power in monomial), Real(coefficient))
            for monomial, coefficient in terms(p)
        )

    def lowered(self, x: RationalFunction) -> Number:
        """A `Real` if no variable is left."""
        if self.unknowns(x.top) or self.unknowns(x.bottom):
            return x
        return self.real(x.top) if x.bottom.is_one() else self.real(x.top) / self.real(x.bottom)

    def text(self, p: Polynomial) -> str | None:
        """A polynomial in the claim language, if all of its variables can be written there."""
        if any(self.all[x].text is None for x in variables(p)):
            return None
        parts = []
        for monomial, coefficient in terms(p):
            factors = [f"{self.all[x].text}{f'**{power}' * (power > 1)}" for x, power in monomial]
            factors[:0] = [str(abs(coefficient))] * (abs(coefficient) != 1 or not factors)
            parts.append(f"{'-' if coefficient < 0 else '+'} {'*'.join(factors)}")
        return " ".join(parts).removeprefix("+ ") or "0"

    def factored_text(self, x: RationalFunction) -> str:
        """A rational function as a reader would write it."""
        (above, tops), (below, bottoms) = x.top.factor(), x.bottom.factor()
        sides = []
        for whole, parts in (((above / below).p, tops), ((above / below).q, bottoms)):
            texts = [f"({self.text(f)})" if len(f) > 1 else str(self.text(f)) for f, _ in parts]
            texts = [text + f"**{k}" * (k > 1) for text, (_, k) in zip(texts, parts, strict=True)]
            sides.append([str(whole)] * (whole != 1) + texts)
        top, bottom = ("*".join(side).replace("-1*", "-", side[:1] == ["-1"]) for side in sides)
        return (top or "1") + (f"/({bottom})" if len(sides[1]) > 1 else f"/{bottom}" * bool(bottom))


def _logarithms(x: Q) -> list[tuple[Real, int]]:
    """ln x with the small primes split off, so that like terms meet."""
    found = []
    for whole, side in ((x.p, 1), (x.q, -1)):
        for prime in (2, 3, 5, 7):
            times = 0
            while not whole % prime:
                whole, times = whole // prime, times + 1
            found += [(ln(prime), side * times)] * (times > 0)
        found += [(ln(whole), side)] * (whole > 1)
    return found


def raised(x: RationalFunction, exponent: int) -> RationalFunction:
    """A whole power. For a negative one, x must not vanish."""
    top, bottom = (x.top, x.bottom) if exponent >= 0 else (x.bottom, x.top)
    degree = abs(exponent) * max(top.total_degree(), bottom.total_degree(), 1)
    if degree > _LARGEST_DEGREE or (abs(exponent) > 1 and degree ** len(variables(top * bottom)) > 10**9):
        raise OutOfReach(f"A power of degree {degree} is too high to expand.")
    return RationalFunction(top ** abs(exponent), bottom ** abs(exponent))
