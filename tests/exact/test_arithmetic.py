"""Each arithmetic computes a formula as Fractions do."""

from fractions import Fraction
from math import comb, prod

import numpy as np
import pytest

from exactinduct import TooLarge, limits
from exactinduct.exact import RATIONALS, Arithmetic, Q, balls, fraction, rational
from exactinduct.exact.arithmetic import Ball, ball_bounds, ball_sign
from exactinduct.exact.ball_columns import BallColumns
from exactinduct.exact.columns import COLUMNS, Column, integers, times
from exactinduct.exact.enclosures import Enclosures

HALF, THIRD = Fraction(1, 2), Fraction(1, 3)
FORMULAS = [
    (lambda ar, k: ar.powers([Q(2, 3), Q(1, 5)], [k, 2 * k]), lambda k: Fraction(2, 75) ** k),
    (lambda ar, k: ar.powers([Q(0), Q(1), Q(1, 2)], [k % 2, k, k]), lambda k: 0 ** (k % 2) * HALF**k),
    (lambda ar, k: ar.power(ar.number(Q(-1)), k), lambda k: (-1) ** k),
    (lambda ar, k: ar.power(ar.number(Q(0)), k), lambda k: 0**k),
    (lambda ar, k: ar.power(ar.number(Q(-2, 3)), 3 - k), lambda k: Fraction(-2, 3) ** (3 - k)),
    (lambda ar, k: ar.power(ar.self_power(k), k % 3 - 1), lambda k: Fraction(k**k) ** (k % 3 - 1)),
    (lambda ar, k: ar.power(ar.self_power(k), -2), lambda k: Fraction(k**k) ** -2),
    (lambda ar, k: ar.rising(Q(2, 3), k), lambda k: prod(2 * THIRD + i for i in range(k))),
    (lambda ar, k: ar.binomial(2 * k + 1, k), lambda k: comb(2 * k + 1, k)),
    (lambda ar, k: ar.sum([]), lambda k: 0),
    (lambda ar, k: ar.product([]), lambda k: 1),
    (
        lambda ar, k: ar.sum(ar.self_power(k + i) for i in range(7)),
        lambda k: sum(i**i for i in range(k, k + 7)),
    ),
    (lambda ar, k: ar.product(ar.number(Q(i, 3)) for i in range(1, 8)), lambda k: 5040 * THIRD**7),
    (lambda ar, k: ar.self_power(k) * ar.number(Q(3)) / ar.number(Q(-5)), lambda k: Fraction(-3 * k**k, 5)),
    (
        lambda ar, k: ar.max([ar.powers([Q(1, 2)], [k]), ar.number(Q(1, 7)), ar.power(ar.number(Q(0)), k)]),
        lambda k: max(HALF**k, Fraction(1, 7)),
    ),
]
COUNTS = [[0, 1, 2, 3, 5, 2], [33, 70, 64], [201, 200, 203]]


def holds(ball, x, bits=30):
    low, high = map(fraction, ball_bounds(ball))
    return low <= x <= high and high - low <= abs(x) * HALF**bits


@pytest.mark.parametrize("counts", COUNTS)
def test_each_arithmetic_agrees_with_fractions(counts):
    array, size, enclosures = np.array(counts), len(counts), Enclosures()
    for formula, definition in FORMULAS:
        expected = list(map(definition, counts))
        assert [fraction(formula(RATIONALS, k)) for k in counts] == expected
        assert list(map(fraction, Column(*formula(COLUMNS, array).spread(size)).entries())) == expected
        with balls(100) as ar, np.errstate(all="ignore"):
            assert all(map(holds, [formula(ar, k) for k in counts], expected, strict=True))
            assert all(
                map(
                    holds, np.broadcast_to(formula(BallColumns(ar), array).balls, size), expected, strict=True
                )
            )
            view = formula(enclosures, array)
            assert all(map(holds, [view.take(i).to_ball() for i in range(size)], expected, strict=True))


def test_the_plain_definitions_that_an_arithmetic_inherits():
    class Plain(Arithmetic):
        def number(self, value):
            return value

    for formula, definition in FORMULAS:
        assert [fraction(formula(Plain(), k)) for k in range(5)] == list(map(definition, range(5)))
    left, right = [Q(1), Q(2), Q(3)], [Q(5), Q(7), Q(11)]
    assert Plain().convolution(left, right) == RATIONALS.convolution(left, right) == [5, 17, 40]
    with balls(64) as ar:
        assert ar.convolution(list(map(Ball, left)), list(map(Ball, right))) == [5, 17, 40]


def test_a_running_product():
    for size in (0, 1, 64, 65, 450):
        assert RATIONALS.running_product(map(Q, range(2, size + 2))) == prod(range(2, size + 2))


def test_powers_and_signs_of_balls_around_zero():
    with balls(64) as ar:
        for ball, x in ((Ball(1, 3), 4), (Ball(1, 3), -2), (Ball(0, 0.25), -0.25), (Ball(0), 0)):
            assert all(ar.power(ball, k).is_finite() and ar.power(ball, k).contains(x**k) for k in range(5))
        assert holds(ar.power(Ball(8), Fraction(2, 3)), 4)
        found = map(
            ball_sign, [Ball(0.5), Ball(-0.5), Ball(0), Ball(0, 1), Ball(1, 1), Ball(-1, 1), Ball("nan")]
        )
        assert list(found) == [1, -1, 0, None, None, None, None]


def test_machine_words_never_wrap():
    edges = [0, 1, -1, 2, -3, 2**31, -(2**32), 2**61, 2**62 - 1, 1 - 2**62, 2**62, -(2**63), 2**63 - 1]
    one = Column(integers([2**31]), integers([2**31]))
    assert (one + one).entries() == [2]
    for a in edges:
        column = Column.of([Q(a), Q(1)])
        assert (column + column + column + column + column).entries() == [5 * a, 5]
        assert [times(integers([a, 0]), integers([b, 1]))[0] for b in edges] == [a * b for b in edges]
        for k in (0, 1, 2, 3, 39, 40, 62, 63, 64, 70):
            assert COLUMNS.power(column, k).entries() == [a**k, 1]
            assert COLUMNS.power(Column.of([Q(a)]), np.array([k, 1, k])).entries() == [a**k, a, a**k]


def test_columns_in_lowest_terms():
    for big in (1, 3**50):
        a = Column(integers([6 * big, -4, 0]), integers([4 * big, 6, 5])).reduced()
        assert [part.tolist() for part in a.fields()] == [[3, -2, 0], [2, 3, 1]]
        assert a.signs().tolist() == [1, -1, 0]
        product = a.reduced_product(Column.of([Q(2, 9)]))
        assert [part.tolist() for part in product.fields()] == [[1, -4, 0], [3, 27, 1]]
    long = COLUMNS.power(Column.of([Q(2, 3), Q(3)]), 3000).reduced()
    assert {type(x) for part in long.fields() for x in part} == {int}
    halves = Column(integers([1]), integers([2, 4, 6]))
    assert (
        halves.take(np.array([2, 0])).entries() == [Q(1, 6), Q(1, 2)] and halves.signs().tolist() == [1] * 3
    )
    assert Column.whole(np.array([True, False])).entries() == [1, 0]
    assert Column.whole(integers([3**50, 1])).entries() == [rational(3**50), 1]


@pytest.mark.parametrize(
    "work",
    [
        lambda: RATIONALS.power(Q(255), -2000),
        lambda: RATIONALS.powers([Q(3), Q(255)], [10, 2000]),
        lambda: RATIONALS.rising(Q(1), 2000),
        lambda: RATIONALS.product([Q(255)] * 2000),
        lambda: COLUMNS.power(Column.of([Q(255)]), 2000),
        lambda: COLUMNS.power(Column.of([Q(255)] * 1000), 100),
        lambda: COLUMNS.rising(Q(1), np.array([0, 1000])),
        lambda: ball_bounds(Ball((1, -20_000))),
    ],
)
def test_a_fraction_too_large_is_refused_before_it_is_built(work):
    with limits.raised(exact_bits=8000), pytest.raises(TooLarge, match="exact_bits"):
        work()


@pytest.mark.parametrize("first", [1, 2**70])
def test_an_array_of_integers_never_rounds_a_float(first):
    with pytest.raises(TypeError):
        integers([first, 0.5])
