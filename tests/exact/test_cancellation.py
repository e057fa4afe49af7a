"""Ties that algebra must see, and that rewriting keeps every value and every belief about a sign true."""

import pickle
import random
from fractions import Fraction

import mpmath
import pytest

import exactinduct as ei
from exactinduct import Real, exp, ln, pi, sqrt
from exactinduct.claims import constant
from exactinduct.exact import nodes, signs
from exactinduct.exact.real import total, wrap

TIES = """
    ln(12) + ln(35/18) == ln(70/3)
    ln(4*pi**3) == 2*ln(2) + 3*ln(pi)
    ln(pi/sqrt(2)) == ln(pi) - ln(2)/2
    ln(2*exp(pi)) == ln(2) + pi
    ln(exp(1)*exp(ln(4)/ln(2))) == 3
    ln(2*pi + 2) == ln(pi + 1) + ln(2)
    ln(pi + pi**2) == ln(pi) + ln(1 + pi)
    ln(exp(-9) + pi*exp(-9)) == ln(1 + pi) - 9
    ln((pi + 1)*(pi - 1) + 1) == 2*ln(pi)
    exp(2*pi + 1) == exp(pi)**2*e
    exp((pi + 1)*(pi - 1)) == exp(pi**2)/e
    exp(ln(3)/2 + 1) == e*sqrt(3)
    (pi + 1)**3 == pi**3 + 3*pi**2 + 3*pi + 1
    (pi + 1)**(3/2) == pi*sqrt(pi + 1) + sqrt(pi + 1)
    1/(pi + 1) + 1/(pi - 1) == 2*pi/(pi**2 - 1)
    1/(pi + 1)**2 + pi/(pi + 1)**2 == 1/(pi + 1)
    1/sqrt(pi + 1) + pi/sqrt(pi + 1) == sqrt(pi + 1)
    ln(2)/ln(6) + ln(3)/ln(6) == 1
    sqrt(8)*sqrt(3) == 2*sqrt(6)
    sqrt(2/3)*3 == sqrt(6)
    4**(1/4) == sqrt(2)
    27**(1/6) == sqrt(3)
    (4/9)**(-3/2) == 27/8
    2**(1/3)*2**(5/3) == 4
    sqrt(pi**2) == pi
    sqrt((3 - pi)**2) == pi - 3
    sqrt((3 - pi)*(1 - pi))**2 == pi**2 - 4*pi + 3
    sqrt(-2*(3 - pi)**3)**2 == 2*(pi - 3)**3
    (pi + 1)**(1/3)*sqrt(4*pi) == 2*sqrt(pi)*(pi + 1)**(1/3)
""".strip().splitlines()


@pytest.mark.parametrize("tie", [tie.strip() for tie in TIES])
def test_a_tie_is_seen_and_a_near_tie_is_not_taken_for_one(tie):
    with ei.limits.raised(precision_bits=2048, exact_bits=2**15):
        left, right = (Real(constant(side)) for side in tie.split("=="))
        assert left == right and right <= left and not left < right
        nudge = abs(right) * exp(-300)
        assert right - nudge < left < right + nudge


def grown(seed, steps):
    """Values built from earlier ones, so that like terms meet often, each with its value in mpmath."""
    pick = random.Random(seed)
    pool = [
        (Real(q), mpmath.mpf(q.numerator) / q.denominator)
        for q in map(Fraction, ("1", "-1", "2", "4/9", "-3/2", "6"))
    ]
    pool += [(pi, +mpmath.pi), (3 - pi, 3 - mpmath.pi), (ln("2/3"), mpmath.log(mpmath.mpf(2) / 3))]
    for _ in range(steps):
        (x, u), (y, v) = pick.choice(pool[-5:]), pick.choice(pool)
        k, root = pick.choice([-2, -1, 2, 3]), pick.choice([Fraction(1, 2), Fraction(-1, 2), Fraction(4, 3)])
        choices = [
            (x + y, u + v),
            (x - y, u - v),
            (x * y, u * v),
            (x / y, u / v),
            (x**k, u**k),
            (abs(x), abs(u)),
        ]
        if u > 0:
            choices += [
                (ln(x), mpmath.log(u)),
                (x**root, mpmath.root(u, root.denominator) ** root.numerator),
            ] * 2
        if abs(u) < 5:
            choices.append((exp(x), mpmath.exp(u)))
        if 1e-9 < abs((new := pick.choice(choices))[1]) < 1e9:
            pool.append(new)
            yield new


def value_of(node):
    return mpmath.mpf(tuple(map(int, signs.ball(node, 300).mid().man_exp())))


def believes_truly(node, _):
    value = value_of(node)
    assert node.sign != nodes.POSITIVE or value > 1e-70
    assert node.sign != nodes.NON_NEGATIVE or value > -1e-70
    assert not node.rational or abs(value_of(nodes.number(signs.expand(node))) - value) < 1e-50


@pytest.mark.parametrize("seed", range(4))
def test_each_rewriting_keeps_the_value(seed):
    with mpmath.workprec(300):
        for x, expected in (pair for run in range(6) for pair in grown(6 * seed + run, 9)):
            again = pickle.loads(pickle.dumps(x)), Real(constant(x.exact(abbreviated=False)))
            for form in (x.node, signs.simpler(x.node, signs.CANCELLED), *(y.node for y in again)):
                assert abs(value_of(form) / expected - 1) < 1e-50
                nodes.fold(form, believes_truly)


def test_a_hidden_zero_is_never_believed_positive():
    zero = ln(6) - ln(2) - ln(3)
    for x in (
        zero**2,
        zero**2 + zero**4,
        pi * zero**2,
        abs(zero),
        ln(1 + zero),
    ):
        assert x.sign() == 0 and (x + 1).sign() == 1 and (x - Fraction(1, 2)).sign() == -1
    assert ln(zero**2 * pi + zero**4 + 2) == ln(2) and sqrt(zero**2) == 0 and ln(zero**2) == -ei.inf


def test_huge_powers_tie_without_being_expanded():
    k = 10**7
    with ei.limits.raised(precision_bits=2048, exact_bits=2**15):
        assert (
            Real(6) ** k == Real(2) ** k * Real(3) ** k and 5 * Real(-6) ** (2 * k + 1) == -30 * Real(36) ** k
        )
        assert Real("2/3") ** (2 * k) * pi == Real("4/9") ** k * pi


def test_two_products_that_differ_are_not_cancelled():
    a, b = Real(2) ** 10**6, Real(4) ** (10**6 // 2)
    for x, side in (
        (a + b, 1),
        (-a - b, -1),
        (a - 2 * b, -1),
        (a * (3 - pi) + b * (pi - 3), 0),
        (a * pi - b * pi + 1, 1),
    ):
        assert wrap(signs.simpler(x.node, signs.CANCELLED)).sign() == side


def test_a_sum_too_long_to_multiply_out_keeps_its_value():
    terms = [sqrt(k + pi) for k in range(12)]
    with mpmath.workprec(300):
        for x in (total(terms) ** 4 - 1, total(1 / (k + pi) for k in range(150))):
            assert abs(value_of(signs.simpler(x.node, signs.CANCELLED)) / value_of(x.node) - 1) < 1e-50


def test_a_likelihood_is_opened_or_expanded_as_far_as_a_tie_needs():
    coin, long = ei.Bernoulli("1/3"), "011" * 100_000
    with ei.limits.raised(exact_bits=2**15):
        assert coin.entropy(long) == 300_000 * ln(3) - 100_000 * ln(2)
        assert (coin.entropy(long) - 100_000 * ln("27/2")).as_fraction() == 0
    for text in ("0110", "011" * 2000):
        loss, chance = ei.KT().entropy(text), ei.KT().probability(text)
        assert loss == -ln(chance) and exp(-loss).as_fraction() == chance
        assert loss < -ln(chance * (1 - Fraction(1, 2**5000)))
    with ei.limits.raised(exact_bits=2000), pytest.raises(ei.Undecided, match="exact_bits"):
        assert ei.KT().entropy("01" * 3000) == ei.KT().entropy("01" * 3000 + "0") - ln(2)


def test_a_logarithm_is_taken_apart_only_where_its_parts_are_positive():
    a, b = ln(pi / 4), ln(pi / 5)
    with mpmath.workprec(300):
        for inside in (a * b * pi, pi - 1, pi + a, 3 * pi - exp(1) + 1, pi * a + 1, 2 * a * b + pi):
            form = signs.simpler(nodes.ln(inside.node), signs.CANCELLED)
            assert abs(value_of(form) - mpmath.log(value_of(inside.node))) < 1e-50
            nodes.fold(form, believes_truly)


def test_a_coefficient_meets_a_huge_power_only_in_a_difference():
    a, b = 9 * Real(3) ** 10**6, Real(3) ** (10**6 + 2)
    for x, side in (
        (a - b, 0),
        ((a - b) * pi * ln(3), 0),
        (a + b, 1),
        (-a - b, -1),
        ((a + b) / 81, 1),
        ((-a - b) / 81, -1),
    ):
        form = signs.simpler(x.node, signs.CANCELLED)
        assert (form is nodes.ZERO) == (side == 0) and signs.sign(form) == side
    assert signs.simpler(((a - b) ** 3 * pi).node, signs.CANCELLED) is nodes.ZERO


def test_a_tie_that_cannot_be_told_stops_at_the_precision_limit():
    tie = sqrt(3 + 2 * sqrt(2)) - 1 - sqrt(2)
    with ei.limits.raised(precision_bits=1024):
        assert tie**2 + 1 > 0
        with pytest.raises(ei.Undecided):
            (tie * pi).sign()
