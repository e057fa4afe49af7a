"""Limits of ratios of sequences whose terms are known in closed form."""

from fractions import Fraction

import pytest

from exactinduct import inf, sqrt
from exactinduct.exact import Q
from exactinduct.exact.algebraic import Algebraic
from exactinduct.exact.asymptotics import E, T, _between, least_pole, ratio_limits


def powers(base, period=1, start=0):
    """The generating function with base^k as its term numbered start + period * k."""
    step = T * T if period == 2 else T * T * T if period == 3 else T
    return [1, T, T * T][start] / (1 - base * step)


FIBONACCI = 1 / (1 - T - T * T)
HALF, TINY, GOLDEN = Q(1, 2), Q(1, 10**40), (sqrt(5) - 1) / 2
FADING = 1 / (1 - E * T - E * E * T * T)  # its pole goes to infinity as e goes to 0
OVERTAKEN = powers(1 + E, 2) * powers(1 + 99 * E * E, 2)  # its least pole changes at e = 1/99


def race(first, second):
    """Two sequences whose ratio tends to 1 where the first base is the larger, and to 2 where the second is."""
    return powers(first) + 2 * powers(second), powers(first) + powers(second)


def interleaved(*parts):
    """The sequence whose terms go round some others, each a sum of weight * base^k."""
    period = len(parts)
    return sum(
        weight * powers(base, period, start) for start, part in enumerate(parts) for weight, base in part
    )


@pytest.mark.parametrize(
    ("u", "w", "period", "expected", "agree"),
    [
        (3 * powers(2) + powers(1), 2 * powers(2), 1, ["3/2"], True),
        (powers(1), powers(2), 1, [0], True),
        (powers(2), powers(1), 1, [inf], True),
        (powers(2) * powers(2), powers(2), 1, [inf], True),
        (powers(2), T * T, 1, [inf], True),
        (powers(2), 0 * T, 1, [inf], True),
        (T, T * T, 1, [None], False),
        (T * FIBONACCI, FIBONACCI, 1, [GOLDEN], True),
        (powers(4, 2) + 6 * powers(4, 2, 1), powers(2), 2, [1, 3], False),
        (powers(4, 2) + 2 * powers(4, 2, 1), powers(2), 2, [1, 1], True),
        (powers(2, 3, 2), 5 * powers(2, 3, 2) + powers(2, 3), 3, [0, None, "1/5"], False),
        ((1 + E) * powers(1 + E), (2 + E) * powers(1 + E), 1, ["1/2"], True),
        (powers(1 + E), powers(1), 1, [inf], True),
        (powers(1), powers(1 + E), 1, [0], True),
        (powers(1 + 1000 * E * E), powers(1 + E), 1, [0], True),
        (3 * powers(E) + powers(E * E), 2 * powers(E), 1, ["3/2"], True),
        (powers(E), E * powers(E), 1, [inf], True),
        (E * powers(E), powers(E), 1, [0], True),
        ((1 + 5000 * E) * powers(E) + 2 * powers(E * E), powers(E) + powers(E * E), 1, [1], True),
        (E * T * FADING, FADING, 1, [GOLDEN], True),
        (FADING, E * T * FADING, 1, [1 + GOLDEN], True),
        *(
            (FADING * (3 + nudge * E * T), FADING, 1, [3 + nudge * GOLDEN], True)
            for nudge in (1, -1, TINY, -TINY)
        ),
        (*race(1 + E, 1 + 2 * E * E), 1, [1], True),
        (*race(1 - E, 1 - 2 * E * E), 1, [2], True),
        ((1 + T) * powers(1 / E) * powers(1), powers(1 / E) * powers(1), 1, [1], True),
        (interleaved([(1, 1)], [(1, 1)], [(1 + E, 1)]), powers(1), 3, [1, 1, 1], False),
        (
            interleaved([(1, 1 + E)], [(1, 1)], []),
            interleaved([(1, 1 + E)], [(1, 1)], []),
            3,
            [1, 1, None],
            False,
        ),
        ((1 + E) * T * T * OVERTAKEN + powers(1, 2, 1), OVERTAKEN + powers(1, 2, 1), 2, [1, 1], True),
        ((1 + E) * powers(1, 2) + powers(1, 2, 1), powers(1), 2, [1, 1], False),
        (powers(1, 2) + (1 + E) * powers(1, 2, 1), powers(1), 2, [1, 1], False),
        (powers(1, 2) + (1 + E * (E - HALF) * (E - HALF)) * powers(1, 2, 1), powers(1), 2, [1, 1], False),
        ((1 + E) * powers(1) + powers(HALF, 2), powers(1), 2, [1, 1], True),
    ],
)
def test_the_limit_along_each_residue_class(u, w, period, expected, agree):
    found = ratio_limits(u, w, period, HALF)
    assert found.by_residue == [Fraction(x) if isinstance(x, str) else x for x in expected]
    assert found.agree == agree


def test_a_fence_lies_strictly_between_two_close_roots():
    root = Algebraic((-2, 0, 0, 1), 0)
    for bits in (4, 400):
        below, above = (Algebraic((-end.numerator, end.denominator), 0) for end in root.bounds(bits))
        assert below < _between(below, root) < root < _between(root, above) < above


def test_the_radius_of_convergence():
    assert least_pole(FIBONACCI * powers(1)) == GOLDEN
