"""Numbers: Fractions, and quotients of polynomials in atoms. The sign of a constant is found by enclosures."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from hashlib import sha256
from math import gcd, isqrt
from typing import Any

from mpmath import libmp

from .errors import LIMITS, Unsupported, limit, on_time

type Monomial = tuple[tuple[Atom, int], ...]  # atoms in falling order, so that tuples compare
type Poly = dict[Monomial, Fraction]  # with no coefficient of 0
type Number = Any  # a Fraction or a `Quotient`; in a claim, also a float that is infinite
type Interval = tuple[Fraction, Fraction]
ZERO, ONE = Fraction(0), Fraction(1)
UNIT: Poly = {(): ONE}
_FUNCTIONS: Any = {"ln": libmp.mpf_ln if hasattr(libmp, "mpf_ln") else libmp.mpf_log, "exp": libmp.mpf_exp}


class Atom(str):
    """An unknown, pi, or the `function` "ln" or "exp" of a polynomial. Equal atoms have equal names."""

    function: str | None = None
    inner: Poly
    constant = False

    @staticmethod
    def of(function: str, inner: Poly) -> Atom:
        """The atom of a function."""
        content = sorted((monomial, hex(c.numerator), hex(c.denominator)) for monomial, c in inner.items())
        atom = Atom(f"{function} {sha256(ascii(content).encode()).hexdigest()}")
        atom.function, atom.inner, atom.constant = function, inner, not unknowns(inner)
        return atom

    @property
    def value(self) -> Quotient:
        """The atom as a number."""
        return Quotient({((self, 1),): ONE}, UNIT)


def atoms(p: Poly) -> set[Atom]:
    """The atoms that occur."""
    return {x for monomial in p for x, _ in monomial}


def unknowns(p: Poly) -> list[Atom]:
    """Those that are not constants."""
    return sorted(x for x in atoms(p) if not x.constant)


def size(x: Fraction) -> int:
    """The bits of a Fraction."""
    return max(x.numerator.bit_length(), x.denominator.bit_length())


def _joined(left: Monomial, right: Monomial, side: int = 1) -> Monomial:
    if not right:
        return left
    powers = dict(left)
    for x, k in right:
        powers[x] = powers.get(x, 0) + side * k
    return tuple(sorted(((x, k) for x, k in powers.items() if k), reverse=True))


def collect(terms: Iterable[tuple[Monomial, Fraction]], start: Poly | None = None) -> Poly:
    """The sum of some terms, added to a polynomial."""
    found = dict(start or {})
    for monomial, c in terms:
        if total := found.pop(monomial) + c if monomial in found else c:
            found[monomial] = total
    return found


def times(p: Poly, q: Poly) -> Poly:
    """A product."""
    if p is UNIT or q is UNIT or not p or not q:
        return q if p is UNIT or not q else p
    bits = max(map(size, p.values())) + max(map(size, q.values()))
    limit(bits, "bits in a number")
    limit(len(p) * len(q) * (1 + bits // 2048), "terms in a polynomial")
    limit(sum(max(sum(k for _, k in m) for m in side) for side in (p, q)), "the degree of a polynomial")
    return collect((_joined(m, n), a * b) for m, a in p.items() for n, b in q.items())


def divided(p: Poly, q: Poly) -> Poly | None:
    """p/q, if that is a polynomial."""
    lead, found = max(q), dict[Monomial, Fraction]()
    while p:
        limit(len(p) + len(found), "terms in a polynomial")
        monomial, c = _joined(top := max(p), lead, -1), p[top] / q[lead]
        if any(k < 0 for _, k in monomial) or _joined(monomial, min(q)) < min(p):
            return None
        found[monomial], p = c, collect(((_joined(n, monomial), -c * b) for n, b in q.items()), p)
    return found


def coefficients(p: Poly, x: Atom) -> list[Poly]:
    """The coefficient of each power of an atom, the constant first."""
    found: list[Poly] = [{}]
    for monomial, c in p.items():
        k = dict(monomial).get(x, 0)
        found += [{} for _ in range(k + 1 - len(found))]
        found[k][tuple(pair for pair in monomial if pair[0] != x)] = c
    return found


def quotient(top: Poly, bottom: Poly = UNIT) -> Number:
    """A number: a Fraction if it is one. The bottom must not vanish."""
    if bottom is not UNIT and (exact := divided(top, bottom)) is not None:
        top, bottom = exact, UNIT
    return top.get((), ZERO) if bottom is UNIT and top.keys() <= {()} else Quotient(top, bottom)


def split(x: Number) -> tuple[Poly, Poly]:
    """The top and the bottom of a finite number."""
    return (x.top, x.bottom) if isinstance(x, Quotient) else ({(): Fraction(x)} if x else {}, UNIT)


class Quotient:
    """A quotient of polynomials. Common factors cancel only where one side divides another. `/` checks nothing."""

    def __init__(self, top: Poly, bottom: Poly) -> None:
        self.top, self.bottom = top, bottom

    def __add__(self, other: Number) -> Number:
        (a, b), (c, d) = split(self), split(other)
        if b != d:  # their ratio in its lowest terms brings both to one bottom
            mine, theirs = (UNIT, ratio) if (ratio := divided(b, d)) else split(quotient(d, b))
            a, b, c = times(a, mine), times(b, mine), times(c, theirs)
        return quotient(collect(c.items(), a), b)

    def __mul__(self, other: Number) -> Number:
        (a, b), (c, d) = split(self), split(other)
        (a, d), (c, b) = split(quotient(a, d)), split(quotient(c, b))
        return quotient(times(a, c), times(b, d))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Number:
        return Quotient({monomial: -c for monomial, c in self.top.items()}, self.bottom)

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other

    def __truediv__(self, other: Number) -> Number:
        return self * quotient(*split(other)[::-1])

    def __rtruediv__(self, other: Number) -> Number:
        return quotient(self.bottom, self.top) * other


def product(values: Iterable[Number]) -> Number:
    """A product, in pairs so that big numbers meet late."""
    found = [ONE, *values]
    limit(sum(size(x) - 1 for x in found if isinstance(x, Fraction)), "bits in a number")
    while len(found) > 1:
        found = [a * b for a, b in zip(found[::2], [*found[1::2], ONE], strict=False)]
    return found[0]


def power(x: Number, k: int) -> Number:
    """A whole power. For a negative one, x must not vanish."""
    if isinstance(x, Fraction):
        limit((size(x) - 1) * abs(k), "bits in a number")
        return x**k
    limit(abs(k), "the degree of a polynomial")
    if k <= 1:
        return power(1 / x, -k) if k < 0 else x if k else ONE
    half = power(x, k // 2)
    return half * half * x if k % 2 else half * half


def substituted(p: Poly, value: Callable[[Atom, int], Number]) -> Number:
    """A polynomial with each power of an atom replaced."""
    return sum((product([c, *(value(x, k) for x, k in monomial)]) for monomial, c in p.items()), ZERO)


def _without(whole: int, factor: int) -> tuple[int, int]:
    if whole % factor:
        return whole, 0
    rest, pairs = _without(whole // factor, factor * factor)
    return (rest, 2 * pairs + 1) if rest % factor else (rest // factor, 2 * pairs + 2)


@lru_cache(maxsize=2**14)
def rational_log(x: Fraction, base: tuple[int, ...] = ()) -> Number:
    """The logarithm of a positive Fraction, as those of whole numbers: first of the `base`, then of what is left."""
    terms = []
    for whole, side in ((x.numerator, ONE), (x.denominator, -ONE)):
        for factor in (*(base or (2, 3, 5, 7, 11, 13) * (whole.bit_length() < 4096)), None):
            rest, k = (1, int(whole > 1)) if factor is None else _without(whole, factor)
            terms += [(((Atom.of("ln", {(): Fraction(factor or whole)}), 1),), side * k)] if k else []
            whole = rest
    return quotient(collect(terms))


def exp(x: Number) -> Number:
    """e to a finite power. A sum becomes a product, and exp(k ln y) a power of y."""
    top, bottom = split(x)
    if bottom is not UNIT:
        if unknowns(bottom):
            raise Unsupported("An exponent is divided by an unknown.")
        inverse = Atom.of("inverse", bottom)
        top = times(top, inverse.value.top)
    factors = []
    for monomial, c in top.items():
        if len(monomial) == 1 == monomial[0][1] and monomial[0][0].function == "ln":
            base, whole = quotient(monomial[0][0].inner), c // 1
            factors.append(power(base, whole))
            if (c := c - whole) == 0.5 and isinstance(base, Fraction) and isqrt(base // 1) ** 2 == base:
                factors, c = [*factors, Fraction(isqrt(base // 1))], ZERO
        if abs(c.numerator) > 64:  # a power so high is left whole
            factors.append(Atom.of("exp", {monomial: c}).value)
        elif c:
            factors.append(power(Atom.of("exp", {monomial: Fraction(1, c.denominator)}).value, c.numerator))
    return product(factors)


PI = Atom.of("pi", {})


def interval(p: Poly, of_atom: Callable[[Atom], Interval | None]) -> Interval | None:
    """An interval around a polynomial, from one around each atom."""
    low = high = ZERO
    for monomial, c in p.items():
        ends = [c]
        for x, k in monomial:
            if (around := of_atom(x)) is None:
                return None
            if k > 1:
                powers = [power(end, k) for end in around] + [ZERO] * (around[0] < 0 < around[1])
                around = min(powers), max(powers)
            products = sorted(a * b for a in ends for b in around)
            ends = [products[0], products[-1]]
        low, high = low + ends[0], high + ends[-1]
    return low, high


def enclosure(function: str | None, around: Interval | None, bits: int) -> Interval | None:
    """An interval around a function of an interval. mpmath rounds outward, and is still not trusted in 16 bits."""
    if around is None or (function == "ln" and around[0] <= 0):
        return None
    if function == "inverse":
        return None if around[0] <= 0 <= around[1] else (1 / around[1], 1 / around[0])
    limit(int(max(map(abs, around))) * 2 if function == "exp" else 0, "bits in a number")
    ends = []
    for end, way, side in zip(around, "fc", (-1, 1), strict=True):
        x = libmp.from_rational(end.numerator, end.denominator, bits + 16, way)
        y = libmp.mpf_pi(bits + 16, way) if function == "pi" else _FUNCTIONS[function](x, bits + 16, way)
        value = Fraction(*map(int, libmp.to_rational(y)))
        ends.append(value + side * abs(value) / 2**bits)
    return ends[0], ends[1]


@lru_cache(maxsize=2**14)
def around_constant(x: Atom, bits: int) -> Interval | None:
    """An interval around a constant atom."""
    return enclosure(x.function, interval(x.inner, lambda y: around_constant(y, bits)), bits)


def _cancelled(p: Poly) -> Poly:
    """A multiple of a constant, with its logarithms over coprime numbers and the powers of its roots taken."""
    waiting = [int(x.inner[()]) for x in atoms(p) if x.function == "ln" and x.inner.keys() == {()}]
    base: list[int] = []
    while waiting:
        on_time()
        if (whole := waiting.pop()) > 1:
            known = next((known for known in base if gcd(known, whole) > 1), None)
            base = [*base, whole] if known is None else [other for other in base if other != known]
            if known is not None:
                common = gcd(known, whole)
                waiting += [_without(known, common)[0], _without(whole, common)[0], common]

    def value(x: Atom, k: int) -> Number:
        if x.function == "ln" and x.inner.keys() == {()}:
            return power(rational_log(x.inner[()], tuple(base)), k)
        return exp(quotient(x.inner) * k) if x.function == "exp" else power(x.value, k)

    return split(substituted(p, value))[0]


def constant_sign(p: Poly) -> int:
    """The sign of a polynomial in constants."""
    bits = 64
    while p.keys() - {()}:
        around = interval(p, lambda x: around_constant(x, bits))
        if around is not None and not around[0] <= 0 <= around[1]:
            return 1 if around[0] > 0 else -1
        if bits == 64 and not _cancelled(p):
            return 0
        if (bits := 4 * bits) > LIMITS["bits of precision"]:
            raise Unsupported("Two values agree very closely, and no rule shows that they are equal.")
    return (p[()] > 0) - (p[()] < 0) if p else 0
