"""The limit of u[n]/w[n], for two sequences that sum non-negative weights over the paths of a finite graph.

Along one residue class of n, modulo the graph's period, each sequence is 0 in the end or grows like
c n^k / rho^n with c > 0, where rho is the least positive pole of its generating function. So u[n]/w[n] tends
to what U(t)/W(t) tends to as t rises to the least positive pole of either: an algebraic number, or infinity.
The weights may be polynomials in a parameter e, and then e tends to 0 from above once n has gone to infinity.
"""

from collections.abc import Iterable
from fractions import Fraction
from itertools import combinations, pairwise
from math import prod
from typing import NamedTuple

from flint import fmpq_mpoly_ctx, fmpq_poly

from exactinduct.exact.algebraic import Algebraic, quotient_at, real_roots
from exactinduct.exact.polynomials import Polynomial, RationalFunction
from exactinduct.exact.rational import ZERO, Q, rational
from exactinduct.exact.real import Real, inf
from exactinduct.limits import check_time

_RING = fmpq_mpoly_ctx.get(("t", "e", "y"), "lex")
_t, _e, _y = _RING.gens()
_ONE = _RING.constant(1)
T, E = RationalFunction(_t, _ONE), RationalFunction(_e, _ONE)

type Number = Fraction | Real | Algebraic


class RatioLimits(NamedTuple):
    """The limit along each residue class (None where the ratio is 0/0 in the end), and if they are one limit.

    With a parameter, they are one limit only if they agree for all small e, and not merely as e tends to 0.
    """

    by_residue: list[Number | None]
    agree: bool


class _Class(NamedTuple):
    """One residue class: its limit is top/bottom at the least positive root of the product of `poles`."""

    top: Polynomial
    bottom: Polynomial
    poles: list[Polynomial]

    def pole(self, e: Q) -> tuple[Algebraic, int]:
        """That root, and which of `poles` it belongs to."""
        roots = ((root, i) for i, f in enumerate(self.poles) for root in real_roots(_in("t", f, e=e)))
        return min(found for found in roots if found[0] > 0)

    def value(self, e: Q) -> Algebraic | None:
        return quotient_at(_in("t", self.top, e=e), _in("t", self.bottom, e=e), self.pole(e)[0])


def ratio_limits(u: RationalFunction, w: RationalFunction, period: int, largest: Q) -> RatioLimits:
    """The limits for generating functions in `T`, and perhaps in `E`, which is valid up to `largest`."""
    classes = list(map(_class, _sections(u, period), _sections(w, period), strict=True))
    defined = [each for each in classes if each.poles]
    values = [_limit(each, largest) for each in defined]
    agree = len(defined) == period and all(value == values[0] for value in values)
    if agree and any(map(_has_parameter, defined)) and any(each != defined[0] for each in defined):
        agree = _same_near_zero(defined, largest)
    shown = iter(inf if value is None else value.simplest() for value in values)
    return RatioLimits([next(shown) if each.poles else None for each in classes], agree)


def least_pole(f: RationalFunction) -> Algebraic:
    """The radius of convergence of a generating function in `T` alone, which has a pole."""
    return min(root for root in real_roots(_in("t", f.bottom)) if root > 0)


def _sections(f: RationalFunction, period: int) -> list[RationalFunction]:
    """For each r, the generating function of the terms numbered period * n + r."""
    if period == 1:
        return [f]
    bottom = f.bottom.compose(_y, _e, _y).resultant(_y**period - _t, "y")
    tops: list[dict[tuple[int, int, int], Q]] = [{} for _ in range(period)]
    for (t, e, _), c in (f.top * (bottom.compose(_t**period, _e, _y) / f.bottom)).terms():
        tops[t % period][t // period, e, 0] = c
    return [RationalFunction(_RING.from_dict(top), bottom) for top in tops]


def _class(u: RationalFunction, w: RationalFunction) -> _Class:
    check_time()
    factors = [f for f, _ in (u.bottom * (w.bottom / u.bottom.gcd(w.bottom))).factor()[1] if f.degrees()[0]]
    if w == 0:
        return _Class(_ONE, w.top, factors)
    ratio = u / w
    return _Class(ratio.top, ratio.bottom, factors)


def _has_parameter(each: _Class) -> bool:
    return any(f.degrees()[1] > 0 for f in (each.top, each.bottom, *each.poles))


def _in(name: str, f: Polynomial, **values: Q) -> fmpq_poly:
    """`f` as a polynomial in one variable, once the others have these values."""
    place = _RING.variable_to_index(name)
    terms = {powers[place]: c for powers, c in f.subs(values).terms()}
    return fmpq_poly([terms.get(power, 0) for power in range(max(terms, default=0) + 1)])


def _limit(each: _Class, largest: Q) -> Algebraic | None:
    """The limit along one class, as e tends to 0 if there is an e. None is infinity."""
    at_zero = prod((_in("t", f, e=ZERO) for f in each.poles), start=fmpq_poly([1]))
    if at_zero[0] != 0 and at_zero.degree() > 0:  # the pole moves continuously all the way to e = 0
        pole = fmpq_poly(list(each.pole(ZERO)[0].polynomial))
        if any(_in("t", f, e=ZERO) % pole != 0 for f in (each.top, each.bottom)):
            return each.value(ZERO)
    # The value y solves curve(y, e) = 0, so its limit is infinite or solves curve(y, 0) = 0. Fence those
    # solutions apart, and take e so small that y crosses no fence on the rest of its way.
    curve, small = _curve(each, largest)
    roots = sorted(real_roots(_in("y", curve / _e ** min(powers[1] for powers in curve.monoms()), e=ZERO)))
    if not roots:
        return None
    fences = [*(_between(a, b) for a, b in pairwise(roots)), rational(roots[-1].bounds()[1]) + 1]
    value = each.value(_below_roots((curve.subs({"y": fence}) for fence in fences), small))
    if value is None:
        return None
    return next((root for root, fence in zip(roots, fences, strict=True) if value < fence), None)


def _curve(each: _Class, largest: Q) -> tuple[Polynomial, Q]:
    """A polynomial in y and e that vanishes at the class's value, and an e up to which it does."""
    small = _below_roots((f.resultant(g, "t") for f, g in combinations(each.poles, 2)), largest)
    check_time()
    return each.poles[each.pole(small)[1]].resultant(_y * each.bottom - each.top, "t"), small


def _same_near_zero(classes: list[_Class], largest: Q) -> bool:
    """Whether the classes have one value for all small e. They do if they have where no two branches meet."""
    curves, smalls = zip(*(_curve(each, largest) for each in classes), strict=True)
    factors = [f for f, _ in prod(curves, start=_ONE).factor()[1]]
    meetings = [f.resultant(f.derivative("y"), "y") if f.degrees()[2] else f for f in factors]
    meetings += [f.resultant(g, "y") for f, g in combinations(factors, 2)]
    small = _below_roots(meetings, min(smalls))
    first, *others = (each.value(small) for each in classes)
    return all(other == first for other in others)


def _below_roots(polynomials: Iterable[Polynomial], largest: Q) -> Q:
    """A positive number, at most `largest`, below every positive root of these polynomials in e."""
    small = largest
    for f in polynomials:
        sizes = [abs(c) for c in _in("e", f).coeffs()]
        lowest = next(power for power, size in enumerate(sizes) if size)
        rest = fmpq_poly([0, *sizes[lowest + 1 :]])
        while rest(small) >= sizes[lowest]:
            small /= 4
    return small


def _between(low: Algebraic, high: Algebraic) -> Q:
    bits = 4
    while (left := low.bounds(bits)[1]) >= (right := high.bounds(bits)[0]):
        bits *= 2
    return rational((left + right) / 2)
