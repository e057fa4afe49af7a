"""An enclosure must contain the exact answer, and be tight enough to be of use."""

from fractions import Fraction
from math import comb, prod

import mpmath
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from exactinduct.exact import Q, balls, rational
from exactinduct.exact.arithmetic import Ball
from exactinduct.exact.columns import COLUMNS, Column
from exactinduct.exact.enclosures import UNKNOWN, Enclosure, Enclosures
from exactinduct.exact.rational import Z

ENCLOSURES = Enclosures()
scales = st.sampled_from([0, 0, 0, 1, -1, 30, -30, -60, 1100, -1100])
values = st.builds(lambda x, k: x * Fraction(2) ** k, st.fractions(-9, 9, max_denominator=10**18), scales)
positives = values.map(abs).filter(bool)
errors = st.sampled_from([0, 0, 2**-40, 2**-10, 0.375, 0.5, 0.75, 1, 3])
counts = st.lists(st.integers(0, 40) | st.integers(990, 2100), min_size=1, max_size=4)


@pytest.fixture(autouse=True)
def _quiet():
    with np.errstate(all="ignore"):
        yield


def enclosed(xs):
    return ENCLOSURES.column(Column.of(map(rational, xs)))


@st.composite
def blurred(draw, source=values):
    """An enclosure of one entry, and a value at its very edge."""
    centre, error = enclosed([draw(source)]), draw(errors)
    exact = Fraction(centre.mantissa[0]) * Fraction(2) ** int(centre.exponent[0])
    form = draw(st.sampled_from([float, lambda e: np.array([e], float)]))
    return Enclosure(centre.mantissa, centre.exponent, form(error)), exact * (
        1 + draw(st.sampled_from([-1, 1])) * Fraction(error)
    )


def check(enclosure, xs, tight=None):
    fields = np.broadcast_arrays(
        enclosure.mantissa, enclosure.exponent, enclosure.error, enclosure.signs(), range(len(xs))
    )
    for x, mantissa, exponent, error, sign, _ in zip(xs, *(field.tolist() for field in fields), strict=True):
        centre = Fraction(mantissa) * Fraction(2) ** exponent
        assert mantissa == 0 or 0.5 <= abs(mantissa) < 1
        assert (mantissa and not error < np.inf) or abs(x - centre) <= (
            abs(centre) * Fraction(error) if mantissa else 0
        )
        assert sign in (UNKNOWN, (x > 0) - (x < 0))
        assert tight is None or not mantissa or error < tight


def precisely(function, x, bits=4000):
    with mpmath.workprec(bits):
        sign, mantissa, exponent, _ = function(mpmath.mpf(x.numerator) / x.denominator)._mpf_
    return (-1) ** sign * int(mantissa) * Fraction(2) ** exponent


@given(st.lists(values, min_size=1, max_size=5))
def test_rationals(xs):
    check(enclosed(xs), xs, tight=1e-14)
    check(enclosed(xs).total(len(xs)), [sum(xs)])
    check(ENCLOSURES.number(rational(xs[0])), xs[:1], tight=1e-15)
    with balls(80) as ar:
        check(Enclosure.from_ball(ar.number(rational(xs[0]))), xs[:1], tight=1e-15)
        assert ENCLOSURES.number(rational(xs[0])).to_ball().contains(ar.number(rational(xs[0])))


@given(values, st.sampled_from(["1e-9", "0.05", "0.3", "1", "40"]))
def test_wide_balls(x, radius):
    with balls(80) as ar:
        ball = ar.number(rational(x)) * Ball(1, radius)
    for side in (-1, 1):
        check(Enclosure.from_ball(ball), [x * (1 + side * Fraction(radius))])


@given(st.lists(blurred(), min_size=2, max_size=4))
def test_field_operations(pairs):
    views, xs = zip(*pairs, strict=True)
    check(ENCLOSURES.sum(views), [sum(xs)])
    check(ENCLOSURES.sum([views[0], -views[0], views[1]]), [xs[1]])
    check(ENCLOSURES.product(views), [prod(xs)])
    check(views[0] * views[1], [xs[0] * xs[1]])
    if xs[1]:
        check(views[0] / views[1], [xs[0] / xs[1]])
    if np.all(views[0].far_above(views[1].take(0))):
        assert xs[0] > xs[1]


@given(st.lists(blurred(positives), min_size=2, max_size=4))
def test_positive_operations(pairs):
    views, xs = zip(*pairs, strict=True)
    check(ENCLOSURES.sum(views), [sum(xs)])
    check(ENCLOSURES.max(views), [max(xs)])


@given(blurred(positives | st.fractions("0.69", "1.42", max_denominator=10**18)))
def test_logarithms(pair):
    view, x = pair
    if x > 0:
        check(view.log(), [precisely(mpmath.log, x)], tight=1e-12 if np.max(view.error) == 0 else None)
        check(view.log1p(), [precisely(mpmath.log1p, x)], tight=1e-6 if np.max(view.error) == 0 else None)


@given(blurred(st.fractions(-5000, 5000, max_denominator=10**12) | values.filter(lambda x: abs(x) < 20)))
def test_exponential(pair):
    view, x = pair
    check(view.exp(), [precisely(mpmath.exp, x)], tight=1e-10 if np.max(view.error) == 0 else None)


def test_the_series_at_the_ends_of_their_ranges():
    xs = [Fraction(k, 2**12) for k in range(2860, 5800, 7)] + [Fraction(0.7), Fraction(1.3999999999999997)]
    exact = enclosed(xs)
    exact = Enclosure(exact.mantissa, exact.exponent, 0.0)
    with mpmath.workprec(200):
        for view, function in ((exact.log(), mpmath.log), (exact.exp(), mpmath.exp)):
            found = [function(float(x)) for x in xs]
            check(view, [int(mpmath.ldexp(y, 150)) * Fraction(2) ** -150 for y in found], tight=1e-13)


@given(blurred(), st.lists(st.integers(-9, 9), min_size=1, max_size=4))
def test_powers(pair, exponents):
    view, x = pair
    exponents = exponents if x else list(map(abs, exponents))
    check(ENCLOSURES.power(view, np.array(exponents)), [x**k for k in exponents])
    check(ENCLOSURES.power(view, exponents[0]), [x ** exponents[0]])


@given(st.fractions(0, 3, max_denominator=50), counts)
@example(Fraction(1, 2), [0, 999, 1000, 1001, 2000, 2001])
def test_functions_of_counts(p, ks):
    array, top = np.array(ks), max(ks)
    expected = [
        (lambda ar: ar.powers([rational(p)], [array]), [p**k for k in ks]),
        (lambda ar: ar.self_power(array), [k**k for k in ks]),
        (lambda ar: ar.binomial(array * 0 + top, array), [comb(top, k) for k in ks]),
        (
            lambda ar: ar.rising(rational(p + 1), array),
            [
                Fraction(prod(p.numerator + p.denominator * (i + 1) for i in range(k)), p.denominator**k)
                for k in ks
            ],
        ),
    ]
    for formula, xs in expected:
        check(formula(ENCLOSURES), xs, tight=1e-9)
        assert Column(*formula(COLUMNS).spread(len(ks))).entries() == list(map(rational, xs))


def test_what_is_out_of_range_is_unknown():
    assert ENCLOSURES.power(enclosed([3]), 2**45).signs() == UNKNOWN
    assert enclosed([2**31]).exp().signs() == UNKNOWN
    assert enclosed([-1]).log().signs() == UNKNOWN
    check(ENCLOSURES.product([enclosed([Fraction(1, 2)])] * 2500), [Fraction(1, 2**2500)], tight=1e-9)


words = st.integers(-9, 9) | st.sampled_from([2**31, 2**61, 2**62 - 1, -(2**62), 2**63, 3**50])


@given(st.lists(st.tuples(*[st.builds(Fraction, words, words.filter(bool))] * 2), min_size=1, max_size=3))
def test_columns_never_overflow(pairs):
    a, b = (Column.of(map(rational, side)) for side in zip(*pairs, strict=True))

    def same(column, function):
        assert Column(*column.spread(len(pairs))).entries() == [rational(function(*pair)) for pair in pairs]
        assert column.denominators.min() > 0

    same(a + b + a + b + a, lambda x, y: 3 * x + 2 * y)
    same(a * b, lambda x, y: x * y)
    same(a.reduced_product(b), lambda x, y: x * y)
    same(COLUMNS.power(a, 3), lambda x, y: x**3)
    same(COLUMNS.max([a, b]), max)
    if all(y for _, y in pairs):
        same(a / b, lambda x, y: x / y)
        same(COLUMNS.power(b, -3), lambda x, y: y**-3)


def doubles(seed, low, high, error, size=60):
    """An enclosure of random doubles times powers of two, and for each a value at the very edge."""
    pick = np.random.default_rng(seed)
    view = Enclosure(pick.uniform(0.5, 1, size), pick.integers(low, high + 1, size), error)
    parts = zip(
        view.mantissa.tolist(), view.exponent.tolist(), pick.choice([-1, 1], size).tolist(), strict=True
    )
    return view, [Fraction(m) * Fraction(2) ** k * (1 + side * Fraction(error)) for m, k, side in parts]


@pytest.mark.parametrize("error", [0.0, 2.0**-50, 0.01, 0.4999, 0.5, 0.99, 1.0, 2.5])
def test_each_bound_covers_rounding_and_the_worst_input(error):
    (a, xs), (b, ys), (c, zs) = doubles(1, -2, 2, error), doubles(2, -2, 2, error), doubles(3, -70, 70, 0.0)
    rows, tight = list(zip(xs, ys, zs, strict=True)), 8 * error + 1e-13 if error < 0.1 else None
    check(a * b, [x * y for x, y, _ in rows], tight)
    check(c / a, [z / x if x else 0 for x, _, z in rows], tight)
    check(a + b, [x + y for x, y, _ in rows], tight)
    check(-a + -b, [-x - y for x, y, _ in rows], tight)
    check(a + -b, [x - y for x, y, _ in rows])
    check(ENCLOSURES.sum([c, a, -c]), xs)
    check(ENCLOSURES.sum([a, b, c] * 9), [9 * sum(row) for row in rows], tight)
    check(ENCLOSURES.product([a, b, c]), list(map(prod, rows)), tight)
    check(a.total(len(xs)), [sum(xs)], tight)
    check(c.total(len(zs)), [sum(zs)], 1e-13)
    check((-a.take(0)).total(5), [-5 * xs[0]], tight)
    if error <= 1:
        check(ENCLOSURES.max([a, c, b]), list(map(max, rows)), tight)
    for i, y in enumerate(ys):
        assert all(xs[j] > y for j in np.flatnonzero(a.far_above(b.take(i))))
        assert not np.any((-c).far_above(b.take(i)))


@pytest.mark.parametrize("error", [0.0, 0.01, 0.5, 0.9])
@pytest.mark.parametrize("exponents", [(-2, 2), (-35, -20), (-1100, -990), (3, 9)])
def test_each_function_covers_rounding_and_the_worst_input(exponents, error):
    view, xs = doubles(4, *exponents, error, size=25)
    tight = 1e-6 if not error else None
    check(view.log(), [precisely(mpmath.log, x, 1300) for x in xs], tight)
    check(view.log1p(), [precisely(mpmath.log1p, x, 1300) for x in xs], tight)
    check(view.exp(), [precisely(mpmath.exp, x, 200) for x in xs], tight)
    check((-view).exp(), [precisely(mpmath.exp, -x, 200) for x in xs], tight)
    check(ENCLOSURES.power(view, Fraction(-2, 3)), [precisely(mpmath.cbrt, x**-2, 200) for x in xs], tight)


def test_zeros_stay_exact_and_hide_nothing():
    tiny = Fraction(1, 2**3000)
    a, b = enclosed([0, 0, tiny, 1]), enclosed([0, -tiny, 0, -1])
    assert (a + b).signs().tolist() == [0, -1, 1, UNKNOWN] and (a * b).signs().tolist() == [0, 0, 0, -1]
    check(a + b, [0, -tiny, tiny, 0])
    check(ENCLOSURES.max([a, -b]), [0, tiny, tiny, 1], tight=1e-14)
    check(b.take(np.arange(3)).total(3), [-tiny], tight=1e-14)
    check(a.take(np.arange(2)).total(2), [0])
    check(a.log1p().take(np.arange(2)), [0, 0])
    assert a.log().signs().tolist() == [UNKNOWN, UNKNOWN, -1, UNKNOWN]
    assert a.far_above(b.take(0)).tolist() == a.far_above(b.take(3)).tolist() == [False, False, True, True]


def test_what_is_unknown_stays_unknown():
    with balls(64):
        for ball in (Ball("nan"), Ball(1, "inf"), Ball((1, 2**50)), Ball((1, -(2**50)))):
            lost, one = Enclosure.from_ball(ball), enclosed([1])
            found = [lost, lost + one, lost * one, one / lost, lost.log(), lost.log1p(), lost.exp()]
            for view in (*found, lost.total(2), ENCLOSURES.max([one, lost])):
                assert np.all(view.signs() == UNKNOWN) and not view.take(0).to_ball().is_finite()
    for base in (3, Fraction(1, 3)):
        assert ENCLOSURES.power(enclosed([base]), np.array([2**61, 1])).signs().tolist() == [UNKNOWN, 1]


def test_integers_of_any_size_and_kind():
    xs = [0, 1, -(2**53) - 1, 3**40, 3**700, -(3**700), 2**1100 - 1]
    for kind in (int, Z):
        for some in (xs[:4], xs):
            check(Enclosure.from_integers(np.array(list(map(kind, some)), object)), some, tight=1e-15)


def test_balls_of_every_width():
    with balls(200):
        for bits in range(-3, 70):
            for centre in (1, 2**80 - 1, -(3**60)):
                radius = abs(centre) * Fraction(63, 64) / Fraction(2) ** bits
                view = Enclosure.from_ball(Ball(centre, rational(radius)))
                check(view, [centre - radius, centre + radius], tight=1e-14 if bits > 55 else None)
        check(Enclosure.from_ball(Ball(0)), [0], tight=0)


def test_a_table_serves_counts_in_any_order():
    enclosures = Enclosures()
    for ks in ([300, 310], [299, 305], [305, 311], [305, 306], [0, 63], [64, 1], [999, 0], [1500]):
        check(enclosures.powers([Q(2, 3)], [np.array(ks)]), [Fraction(2, 3) ** k for k in ks], tight=1e-11)
        check(enclosures.rising(Q(2), np.array(ks)), [prod(range(2, k + 2)) for k in ks], tight=1e-10)


def test_entries_that_differ_in_sign_and_in_error():
    (a, xs), (b, ys), (one, [z]) = (
        doubles(5, 0, 1, 0.01),
        doubles(6, 0, 1, 0.01),
        doubles(7, 0, 0, 0.0, size=1),
    )
    flips = np.arange(len(xs)) % 2 == 0
    mixed = Enclosure(np.where(flips, a.mantissa, -a.mantissa), a.exponent, a.error)
    check(mixed + b, [x * (1 if flip else -1) + y for x, y, flip in zip(xs, ys, flips, strict=True)])
    check(
        a.where(flips, a) + Enclosure(one.mantissa, one.exponent, np.zeros(1)),
        [x + z for x in xs],
        tight=0.02,
    )
    wide = Enclosure(0.5, 1, np.array([0.0, 0.984375]))
    check(wide.log(), [0, precisely(mpmath.log, Fraction(1, 64), 100)])
    for error in (1.0, np.array([0.0, 1.0])):
        check(Enclosure(np.array([0.5, 0.5]), 1, error), [1, 0])
    for error in (1.0, 1.25):
        check(ENCLOSURES.max([Enclosure(-0.5, 2, error), enclosed([1])]), [1])


def test_the_rounding_of_a_sum_is_allowed_for_at_any_length():
    pair, xs = doubles(8, -9, 0, 0.0, size=2)
    check(pair.total(2), [sum(xs)], tight=1e-14)
    check(ENCLOSURES.sum([Enclosure(0.5, 1, 100.0)] * 5000), [101 * 5000])
    lost = [Enclosure(-0.5, -53, 0.99)] * 20_000  # each is rounded away beside -1
    check(
        ENCLOSURES.sum([Enclosure(-0.5, 1, 0.99), *lost]),
        [-(1 + Fraction(0.99)) * (1 + Fraction(20_000, 2**54))],
    )


def test_an_exponent_never_wraps_around():
    for far in (1 + 2**30, 1 - 2**30):
        assert ENCLOSURES.power(Enclosure(0.5, np.array([far, 1]), 0.0), 2**35).signs().tolist() == [
            UNKNOWN,
            1,
        ]


@pytest.mark.parametrize("far", [2**41, -(2**41)])
def test_only_the_entry_that_is_out_of_range_is_given_up(far):
    assert Enclosure(0.5, np.array([far, 1]), 0.0).tamed().signs().tolist() == [UNKNOWN, 1]
