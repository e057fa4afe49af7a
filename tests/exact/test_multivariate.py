from fractions import Fraction
from itertools import count, pairwise
from math import floor, isqrt, prod

from hypothesis import given
from hypothesis import strategies as st

from exactinduct.exact.algebraic import Algebraic
from exactinduct.exact.multivariate import (
    GENERATORS,
    coefficients,
    constant,
    line,
    quotient,
    simplest_between,
    substituted,
)

X = GENERATORS[0]
fractions = st.fractions(0, 3, max_denominator=40)


@given(fractions, fractions.filter(bool))
def test_the_simplest_rational_is_the_first_that_a_scan_finds(low, width):
    candidates = (Fraction(floor(low * bottom) + 1, bottom) for bottom in count(1))
    expected = next(x for x in candidates if x < low + width)
    assert simplest_between(low, low + width) == expected == -simplest_between(-low - width, -low)


@given(st.lists(st.lists(st.integers(0, 10), max_size=3), min_size=1, max_size=3))
def test_a_line_has_every_joint_sign_and_no_other(squares):
    polynomials = [prod((X * X - k for k in each), start=constant(1)) for each in squares]
    values = ([prod(Fraction(twice, 2) - k for k in each) for each in squares] for twice in range(2, 19))
    expected = {tuple((x > 0) - (x < 0) for x in row) for row in values}
    assert {tuple(signs) for _, signs in line(polynomials, Fraction(1), Fraction(3))} == expected


def test_the_simplest_rational_around_zero():
    assert [simplest_between(Fraction(-1, 2), high) for high in (Fraction(1, 9), Fraction(0))] == [
        0,
        Fraction(-1, 3),
    ]


def test_a_line_has_no_point_outside_its_ends():
    root = Fraction(isqrt(2 * 10**80), 10**40)  # just below the square root of 2
    edge = Algebraic((-2, 0, 1), 1).bounds(64)[0]
    for low, high, size in ((edge, 2, 5), (1, root, 3), (root, 2, 5), (root + Fraction(1, 10**40), 2, 3)):
        points = [point for point, _ in line([X * X - 2], Fraction(low), Fraction(high))]
        assert (
            len(points) == size
            and all(a < b for a, b in pairwise(points))
            and (points[0], points[-1]) == (low, high)
        )


def test_coefficients_and_substitution():
    y, t = GENERATORS[1:3]
    parts = [3 * y, constant(0), y * y - 1, constant(5)]
    assert coefficients(sum(part * X**k for k, part in enumerate(parts)), 0) == parts
    assert (
        coefficients(constant(0), 0) == [0]
        and quotient(y) * 2 == quotient(2 * y)
        and quotient(constant(3)) == 3
    )
    top, bottom = 2 + y * t, y + 7 * t
    expected = sum(part * top**k * bottom ** (3 - k) for k, part in enumerate(parts))
    p = sum(part * X**k for k, part in enumerate(parts))
    assert substituted(p, 0, coefficients(top, 2), coefficients(bottom, 2)) == coefficients(expected, 2)
    one = constant(1)  # x - 1 at x = (2 + t)/(1 + t) loses its term in t
    assert substituted(X - 1, 0, [2 * one, one], [one, one]) == [1, 0]
