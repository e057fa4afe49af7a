"""Sums and products over classes, against the same taken one class at a time."""

import math
import pickle
from fractions import Fraction

import numpy as np
import pytest

from exactinduct import Real, Undefined, exp, inf, ln, pi, sqrt
from exactinduct.exact import Q, balls, classes, rational, signs
from exactinduct.exact.columns import Column
from exactinduct.exact.real import by_class, total, unexpanded, wrap
from exactinduct.exact.sums import WeightedSum, canonical, product_of, summed

KS = np.array([1, 2, 2, 5, 3])


def coin(ar, counts):
    return ar.powers([Q(2, 3)], [counts.tolist() if counts.ndim == 0 else counts])


def column(*texts):
    return by_class(Column.of(map(rational, texts)))


def members(value, size):
    return [value if value.infinite else wrap(classes.at(value.node, i)) for i in range(size)]


def long_sum(*parts):
    def again(bits):
        return summed([part(bits) if callable(part) else part for part in parts], bits, again)

    return again


def test_a_weighted_sum_is_the_sum_of_its_members():
    chance, k = unexpanded(coin, KS, len(KS), positive=True), by_class(KS)
    constant = unexpanded(lambda ar, _: ar.number(Q(2)), KS, len(KS), positive=True)
    for weights in (chance, Real(3), column("1/2", "1/3", "1/2", "5", "1/3")):
        for values in (
            Real(2),
            pi,
            constant,
            k - 3,
            k * pi / chance,
            1 / (k + 1),
            sqrt(k) * k,
            ln(chance + k) * 2 + 1,
        ):
            expected = total(map(Real.__mul__, members(weights, 5), members(values, 5), strict=True))
            again = long_sum(WeightedSum(weights, values, 5))
            for bits in (0, 300):
                with balls(400):
                    ball = signs.ball(again(bits).node)
                    assert ball.overlaps(signs.ball(expected.node, 400)) and ball.rad() < 2.0 ** -(
                        bits - 20 if bits else 30
                    )
            assert again(None) == expected == again(0) and again(0).node.rational == values.node.rational


def test_a_sum_of_many_sizeand_of_other_sums():
    k = by_class(np.arange(1, 1101))
    inner = long_sum(WeightedSum(k, k, 1100), Real(1))
    squares = 1100 * 1101 * 2201 // 6
    assert inner(0).as_fraction() == squares + 1 == pickle.loads(pickle.dumps(inner(0)))
    outer = long_sum(inner, pi, WeightedSum(Real(2), ln(3), 7))
    assert (
        outer(0).digits(60) == (squares + 1 + pi + 14 * ln(3)).digits(60) and outer(0).as_fraction() is None
    )
    assert outer(0) - pi - ln(3**14) == squares + 1 and str(inner(0)) == str(squares + 1)
    assert squares + 1 - exp(-2000) < inner(0) < squares + 1 + exp(-2000)


def test_a_sum_of_thousands_is_not_written_out_for_a_reader():
    k = by_class(np.arange(1, 3001))
    for values, size in ((k, 3000), (ln(3), 200)):
        inner = long_sum(WeightedSum(Real(1), values, size))
        for x in (pi + inner(0), long_sum(inner, Real(1))(0)):
            assert x.exact() is None and str(x).startswith("about")


def test_an_infinity_in_a_sum():
    for bits in (None, 0, 300):
        assert long_sum(WeightedSum(by_class(KS), -inf, 5), pi)(bits) == -inf
        assert long_sum(WeightedSum(by_class(KS), pi, 5), inf)(bits) == inf
        with pytest.raises(Undefined):
            long_sum(WeightedSum(Real(1), -inf, 5), inf)(bits)


def test_a_product_is_the_product_of_its_members():
    groups = [
        (column("-1/2", "3", "5/7"), 3),
        (Real("-2/3"), 3),
        (Real("1/2"), 2),
        (by_class(KS) - pi, 5),
        (pi, 2),
    ]
    groups += [(column("0", "1"), 2), (-inf, 1), (-inf, 2), (inf, 3)]
    for parts in [[], *([a] for a in groups), *([a, b] for a in groups for b in groups[:5])]:
        expected = math.prod((x for part in parts for x in members(*part)), start=Real(1))
        found = product_of(parts)
        assert found == expected and found.sign() == expected.sign()
    assert product_of([(inf, 1), (-inf, 1), (-inf, 2)]) == -inf
    with pytest.raises(Undefined):
        product_of([(inf, 1), (column("0", "1"), 2)])


def test_equal_totals_of_small_logarithms_are_one_node():
    x, y = 2 * ln(Fraction(4, 15)) + ln(9) + pi, pi + 4 * ln(2) - ln(25)
    assert canonical(x.node) is canonical(y.node) and wrap(canonical(x.node)) == x
    assert wrap(canonical((x + ln(2**70 + 1)).node)) == y + ln(2**70 + 1)
