"""Polynomials in numbered variables with rational coefficients, and the signs of those in one variable."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from math import floor

from flint import fmpq_mpoly_ctx, fmpq_poly

from exactinduct.exact.algebraic import Algebraic, real_roots
from exactinduct.exact.polynomials import Polynomial, RationalFunction
from exactinduct.exact.rational import Q, RationalLike, fraction, rational
from exactinduct.limits import check_time

MOST_VARIABLES = 64
_RING = fmpq_mpoly_ctx.get(("x", MOST_VARIABLES), "lex")
GENERATORS: Sequence[Polynomial] = _RING.gens()


def constant(value: RationalLike) -> Polynomial:
    """The polynomial of a rational."""
    return _RING.constant(rational(value))


def quotient(top: Polynomial) -> RationalFunction:
    """A polynomial as a rational function."""
    return RationalFunction(top, constant(1))


def variables(p: Polynomial) -> list[int]:
    """The numbers of the variables that occur."""
    return [] if p.is_constant() else [x for x, degree in enumerate(p.degrees()) if degree]


def terms(p: Polynomial) -> Iterator[tuple[list[tuple[int, int]], Q]]:
    """Each term, as its variables with their powers, and its coefficient."""
    used = variables(p)
    for powers, coefficient in p.terms():
        yield [(x, int(powers[x])) for x in used if powers[x]], coefficient


def coefficients(p: Polynomial, x: int) -> list[Polynomial]:
    """The coefficient of each power of one variable, the constant first."""
    found: list[Polynomial] = []
    while not found or not p.is_zero():
        p, rest = divmod(p, GENERATORS[x])
        found.append(rest)
    return found


def substituted(
    p: Polynomial, x: int, top: Sequence[Polynomial], bottom: Sequence[Polynomial]
) -> list[Polynomial]:
    """The coefficients in t of p bottom^degree at x = top/bottom. Both of those are a + b t, with no x in a or b."""
    above, below = (a + b * GENERATORS[x] for a, b in (top, bottom))
    parts = coefficients(p, x)
    found, scale = parts[-1], constant(1)
    for part in parts[-2::-1]:
        check_time()
        scale = scale * below
        found = found * above + part * scale
    return (coefficients(found, x) + [constant(0)] * len(parts))[: len(parts)]


def simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """The rational strictly between two that has the least denominator, and then the least size.

    >>> simplest_between(Fraction(3, 10), Fraction(1, 2))
    Fraction(1, 3)
    """
    if low < 0:
        return Fraction(0) if high > 0 else -simplest_between(-high, -low)
    wholes: list[int] = []
    above: Fraction | None = high
    while above is not None and (whole := floor(low)) + 1 >= above:
        wholes.append(whole)
        low, above = 1 / (above - whole), 1 / (low - whole) if low != whole else None
    found = Fraction(floor(low) + 1)
    for whole in reversed(wholes):
        found = whole + 1 / found
    return found


@lru_cache(maxsize=256)
def _roots(parts: tuple[Q, ...]) -> list[tuple[Algebraic, tuple[Fraction, Fraction]]]:
    return [(root, root.bounds(64)) for root in real_roots(fmpq_poly(list(parts)))]


def line(
    polynomials: Sequence[Polynomial], low: Fraction, high: Fraction
) -> Iterator[tuple[Fraction | Algebraic, list[int]]]:
    """Points from `low` to `high` at which some polynomials in one variable take all of their joint signs.

    They are the two ends, the roots, and the simplest rational in each gap. Each comes with its signs.
    """
    singles = []
    for p in polynomials:
        powers = {sum(power for _, power in monomial): c for monomial, c in terms(p)}
        singles.append(fmpq_poly([powers.get(k, 0) for k in range(max(powers, default=0) + 1)]))
    roots = {(r.polynomial, r.index): (r, b) for p in singles if p for r, b in _roots(tuple(p.coeffs()))}
    marks: dict[object, tuple[Fraction, Fraction, Algebraic | None]] = {x: (x, x, None) for x in (low, high)}
    for key, (root, (a, b)) in roots.items():
        if low < a <= b < high or (b >= low and a <= high and root > low and root < high):
            marks[key] = a, b, None if a == b else root
    ordered, bits = sorted(marks.values(), key=lambda mark: mark[0]), 64
    while any(left[1] >= right[0] for left, right in pairwise(ordered)):
        check_time()
        bits *= 2
        finer = ((a, b, None) if root is None else (*root.bounds(bits), root) for a, b, root in ordered)
        ordered = sorted(finer, key=lambda mark: mark[0])

    def signs(at: Fraction) -> list[int]:
        return [(value > 0) - (value < 0) for value in (p(rational(at)) for p in singles)]

    for place, (a, _, exact) in enumerate(ordered):
        if place:
            yield (gap := fraction(rational(simplest_between(ordered[place - 1][1], a)))), signs(gap)
        if exact is None:
            yield a, signs(a)
        else:  # one that does not vanish at this root has no root between it and the gap before
            minimal = fmpq_poly(list(exact.polynomial))
            yield exact, [sign * bool(p % minimal) for p, sign in zip(singles, signs(gap), strict=True)]
