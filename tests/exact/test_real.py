import math
import operator
import pickle
import sys
import threading
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from itertools import accumulate, product

import flint
import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import exactinduct as ei
from exactinduct import Real, exp, inf, ln, log2, pi, sqrt
from exactinduct.claims import constant
from exactinduct.exact import Q
from exactinduct.exact.aggregates import largest, ranked, weighted
from exactinduct.exact.real import by_class, floor, plain

small = st.fractions(-6, 6, max_denominator=6)
smooth = st.builds(
    lambda *powers: math.prod(map(pow, map(Fraction, (2, 3, 10)), powers, strict=True)),
    *[st.integers(-3, 3)] * 3,
)


def sign(x):
    return (x > 0) - (x < 0)


@st.composite
def expressions(draw, depth=3):
    """A Real, and a function that computes it in mpmath."""
    kind = draw(
        st.sampled_from(["number", "pi", *(["+", "-", "*", "/", "ln", "exp", "root", "cube"] * bool(depth))])
    )
    if kind == "number":
        q = draw(small)
        return Real(q), lambda: mpmath.mpf(q.numerator) / q.denominator
    if kind == "pi":
        return pi, lambda: +mpmath.pi
    (x, u), (y, v) = draw(expressions(depth - 1)), draw(expressions(depth - 1))
    return {
        "+": lambda: (x + y, lambda: u() + v()),
        "-": lambda: (x - y, lambda: u() - v()),
        "*": lambda: (x * y, lambda: u() * v()),
        "/": lambda: (x / (y * y + 1), lambda: u() / (v() ** 2 + 1)),
        "ln": lambda: (ln(x * x + 2), lambda: mpmath.log(u() ** 2 + 2)),
        "exp": lambda: (exp(x / (1 + x * x)), lambda: mpmath.exp(u() / (1 + u() ** 2))),
        "root": lambda: (sqrt(x * x + 3), lambda: mpmath.sqrt(u() ** 2 + 3)),
        "cube": lambda: (x**3, lambda: u() ** 3),
    }[kind]()


def test_the_ties_that_must_be_decided():
    assert ln(2) + ln(3) >= ln(6) and not ln(2) + ln(3) > ln(6)
    assert 20 + ln("1.0000000001") > 20
    assert 1 / (4 - ln(35)) > Fraction(1, 10)
    assert ln(2) / ln(16) == Fraction(1, 4)
    assert (sqrt(4), sqrt(12), sqrt(2) * sqrt(3), 1 / (1 + sqrt(2))) == (2, 2 * sqrt(3), sqrt(6), sqrt(2) - 1)
    assert (exp(1) * exp(2), 2 ** log2(7), ln(exp(pi)), Real(8) ** "2/3") == (exp(3), 7, pi, 4)
    assert (math.ceil(log2(1024)), math.floor(log2(1024)), math.floor(-log2(1025))) == (10, 10, -11)
    assert Real(4) ** 10**8 == Real(2) ** (2 * 10**8) != Real(2) ** (2 * 10**8 + 1)
    assert (ln("5/4") / ln("3/2")).digits(10) == "0.5503397132"


def test_roots_and_logarithms_of_products_mind_the_signs():
    a, b = 1 - sqrt(2), 3 - pi
    assert sqrt(a * a) == -a
    assert sqrt(a * b) > 0 and sqrt(a * b) ** 2 == a * b and sqrt(a * b) ** 2 / a == b
    assert ln(a * b) < 0 and exp(ln(a * b)) == a * b
    assert (Real(-3) ** 100_001).sign() == -1 and Real(-3) ** 100_000 == Real(9) ** 50_000
    assert Real(-2) ** log2(8) == -8


@given(st.lists(st.tuples(small, smooth), max_size=4), st.booleans(), st.booleans())
def test_linear_forms_in_logarithms(terms, tie, in_bits):
    whole = math.prod((x ** int(60 * q) for q, x in terms), start=Fraction(1))
    log = log2 if in_bits else ln
    form = sum((q * log(x) for q, x in terms), Real(0))
    assert form.sign() == sign(whole - 1)
    nudge = 1 if tie else 1 + Fraction(1, 10**400)
    assert (form - log(whole * nudge) / 60).sign() == sign(1 - nudge)


def test_a_linear_form_is_decided_past_the_precision_limit():
    with ei.limits.raised(precision_bits=256):
        assert ln(Fraction(2**40_000 + 1, 3)) + ln(3) > 40_000 * ln(2)
        assert log2(2**40_000 - 1) < 40_000


def test_what_cannot_be_decided_says_so():
    with pytest.raises(ei.Undecided, match="precision_bits"):
        assert sqrt(3 + 2 * sqrt(2)) == 1 + sqrt(2)
    with ei.limits.raised(precision_bits=4096), pytest.raises(ei.Undecided):
        assert sqrt(3 + 2 * sqrt(2) + exp(-5000)) > 1 + sqrt(2)
    assert sqrt(3 + 2 * sqrt(2) + exp(-5000)) > 1 + sqrt(2)


@given(expressions(), expressions())
def test_algebra_keeps_the_value(first, second):
    (x, u), (y, _) = first, second
    with mpmath.workprec(400):
        expected = Fraction(int(mpmath.ldexp(u(), 300)), 2**300)
    slack = Fraction(1, 2**250)
    hidden = (
        x + (y + 1) * (y - 1) - y * y + 1 + (ln(6) - ln(2) - ln(3)) * 10**5000
    )  # only cancelling finds x again
    for value in (x, hidden, pickle.loads(pickle.dumps(x)), Real(constant(x.exact(abbreviated=False)))):
        assert expected - slack < value < expected + slack
    if abs(expected) > slack:
        low, high = hidden.bounds(200)
        assert low - slack <= expected <= high + slack and high - low <= abs(low) / 2**200
        assert float(x) == float(expected) or x.as_fraction() is not None


@given(
    st.fractions() | st.builds(Fraction, st.integers(-9999, 9999), st.sampled_from([8, 100, 2000])),
    st.integers(1, 6),
)
def test_digits_round_as_decimal_does(q, k):
    modes = {"half-even": ROUND_HALF_EVEN, "up": ROUND_CEILING, "down": ROUND_FLOOR}
    for x in (Real(q), q * log2(8) / 3):
        for name, mode in modes.items():
            found = Decimal(x.digits(k, rounding=name))
            assert found == Context(prec=k, rounding=mode).divide(q.numerator, q.denominator)
            assert len(found.as_tuple().digits) == (k if q else 1)
        assert float(x) == float(q)
        assert (math.floor(x), math.ceil(x), x.as_fraction()) == (math.floor(q), math.ceil(q), q)
        assert Fraction(f"{x:.{k}f}") == round(q, k) == round(x, k)
        assert (round(x), int(x)) == (round(q), int(q))


def test_like_terms_cancel_before_a_ball_is_taken():
    small, large = Real(Fraction(1, 3)) ** 10**8, Real(Fraction(1, 2)) ** 10**8
    with mpmath.workdps(50):
        expected = mpmath.nstr((mpmath.mpf(2) / 3) ** 10**8, 20).upper()
    with ei.limits.raised(precision_bits=256, exact_bits=10**5):
        assert (ln(small + large) - ln(large)).digits(20) == (small / large).digits(20) == expected
        assert (1 - large / (small + large)).digits(5) == "1.2429E-17609126"


def test_infinity():
    assert inf <= inf and inf == inf and not inf < inf and -inf < 0 < inf and -ln(0) == inf
    assert (1 / inf, exp(-inf), inf * -2, inf / -2, ln(inf), sqrt(inf), inf**-1, inf + 1) == (
        0,
        0,
        -inf,
        -inf,
        inf,
        inf,
        0,
        inf,
    )
    assert (Real("1/2") ** inf, Real(0) ** 0, Real(0) ** pi) == (0, 1, 0)
    assert (float(-inf), inf.digits(3), str(inf), pickle.loads(pickle.dumps(-inf))) == (
        -math.inf,
        "inf",
        "inf",
        -inf,
    )


@pytest.mark.parametrize(
    "work",
    [
        lambda: inf - inf,
        lambda: inf * 0,
        lambda: inf / inf,
        lambda: 1 / (ln(6) - ln(2) - ln(3)),
        lambda: 0 / Real(0),
        lambda: Real(0) ** -1,
        lambda: Real(0) ** "-1/2",
        lambda: ln(-1),
        lambda: sqrt(3 - pi),
        lambda: Real(-8) ** "1/3",
        lambda: inf.bounds(),
    ],
)
def test_undefined(work):
    with pytest.raises(ei.Undefined):
        work()


@pytest.mark.parametrize(
    "work",
    [lambda: Real(9) ** 9**9, lambda: Real("1/2") ** 2**40, lambda: exp(exp(100)), lambda: pi**10**400],
)
def test_a_power_too_large_is_refused(work):
    with pytest.raises(ei.TooLarge, match="power_bits"):
        work()


def test_a_float_is_refused_on_either_side():
    for work in (lambda: pi < 3.0, lambda: 3.0 + pi, lambda: pi == 3.5, lambda: ln(2.0)):
        with pytest.raises(ei.InexactInput):
            work()
    assert pi != "three" and pi != None  # noqa: E711
    with pytest.raises(TypeError):
        hash(pi)


def test_digits_near_a_round_number_need_no_tie():
    for x in (exp(-(Real(2) ** -(10**6))), sqrt(3 + 2 * sqrt(2)) - sqrt(2)):
        assert (x.digits(5), float(x), f"{x:.2f}") == ("1.0000", 1.0, "1.00")
    assert [(1 - exp(-500)).digits(3, mode) for mode in ("up", "down")] == ["1.00", "0.999"]
    assert [(Real("0.125") + side * exp(-500)).digits(2) for side in (1, -1)] == ["0.13", "0.12"]
    assert [float(1 + Real(2) ** -53 + side * exp(-500)) for side in (1, -1)] == [1 + 2**-52, 1]


def test_star_import_gives_the_public_names():
    exec("from exactinduct import *", found := {})
    assert {"verify", "prove", "KT", "ln", "Countable", "Error"} <= found.keys() and "Any" not in found


def test_formats_show_only_true_digits():
    assert [format(pi, spec) for spec in (">13", ".3", "+.2%", "E")] == [
        "  3.141592654",
        "3.14",
        "+314.16%",
        "3.141593E+0",
    ]
    assert (f"{Real(10**15 + 7):,.0f}", f"{Real(0):.1e}") == ("1,000,000,000,000,007", "0.0e+00")
    with pytest.raises(ei.InvalidInput, match="format 'd'"):
        format(pi, "d")


def test_conversions():
    x = ln(53) / 2 + 2
    assert (str(x), x.latex()) == ("ln(53)/2 + 2", r"\frac{\ln\left(53\right)}{2} + 2")
    assert x.to_sympy() == sympy.log(53) / 2 + 2 and (-sqrt(2) / pi).to_sympy() == -sympy.sqrt(2) / sympy.pi
    with mpmath.workprec(300):
        assert pi.to_mpmath() == +mpmath.pi
    assert str(Real(3) ** -(10**7)) == "about 2.8366344674462686543E-4771213"
    assert (float(Real(2) ** 1024), float(Real(2) ** -1074), float(Real(2) ** -5000)) == (math.inf, 5e-324, 0)


def test_a_deep_value_needs_no_recursion():
    x = Real(1)
    for _ in range(1500):
        x = sqrt(x + 2)
    assert pickle.loads(pickle.dumps(x)).digits(5) == "2.0000"


def test_threads_agree_and_leave_no_setting_changed():
    def settings():
        return flint.ctx.prec, mpmath.mp.prec, sys.get_int_max_str_digits(), sys.getrecursionlimit()

    def work(k):
        claim = f"regret(CTW(1), MaxLikelihood(order=1)) <= ln(n) + {k}/3"
        return (
            (ln(k + 2) * pi).digits(40 * k + 5),
            str(ei.verify(claim, up_to=25)),
            ei.CTW(2).sample(40, seed=k),
        )

    before, found, interval = settings(), {}, sys.getswitchinterval()
    threads = [threading.Thread(target=lambda k=k: found.update({k: work(k)})) for k in range(8)]
    sys.setswitchinterval(1e-5)
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert found == {k: work(k) for k in range(8)} and settings() == before


def test_comparisons_follow_the_order_of_the_line():
    line = [-inf, -pi, Real("-1/2"), Real(0), ln(2), Real(1), inf]
    for (i, x), (j, y) in product(enumerate(line), repeat=2):
        assert (x < y, x <= y, x == y, x != y, x >= y, x > y) == (
            i < j,
            i <= j,
            i == j,
            i != j,
            i >= j,
            i > j,
        )
        assert x.margin(y).sign() == sign(j - i) and largest([x, y]) == line[max(i, j)]
    assert [x.sign() for x in line] == [-1, -1, -1, 0, 1, 1, 1] and list(map(bool, line)).count(False) == 1
    assert [abs(x) for x in line[:4]] == [inf, pi, "1/2", 0] and +pi == pi and Real() == 0


def test_arithmetic_with_infinities_is_that_of_floats():
    values = {-math.inf: -inf, -2.0: Real(-2), 0.0: Real(0), 0.5: Real("1/2"), math.inf: inf}
    for (u, x), (v, y) in product(values.items(), repeat=2):
        for operation in (operator.add, operator.sub, operator.mul, operator.truediv):
            if (operation is operator.truediv and not v) or math.isnan(operation(u, v)):
                with pytest.raises(ei.Undefined):
                    operation(x, y)
            else:
                assert float(operation(x, y)) == operation(u, v)
    assert (exp(inf), (-inf) ** 2, (-inf) ** 3, (-inf) ** -1, inf**0, 2**inf, 2**-inf, 0**inf) == (
        inf,
        inf,
        -inf,
        0,
        1,
        inf,
        0,
        0,
    )
    assert (floor(-inf), floor(-pi), weighted([inf, pi], [Q(1), Q(2)]), plain(inf)) == (-inf, -4, inf, inf)
    for work in (lambda: 1**inf, lambda: (-2) ** inf, lambda: 0**-pi, lambda: ln(-inf), lambda: (-2) ** pi):
        with pytest.raises(ei.Undefined):
            work()


def test_whole_powers_are_those_of_fractions():
    for q, k in product(
        map(Fraction, ("-1", "1", "-2/3", "5", "0")), (0, 1, 2, 3, -1, -2, 5001, -5001, 9000)
    ):
        if q or k >= 0:
            assert (Real(q) ** k).as_fraction() == q**k and (Real(q) ** k).sign() == sign(q**k)
            assert abs(k) > 3 or Real(q) ** (k * log2(4) / 2) == q**k
    assert (Real(-1) ** (10**30 + 1), Real(0) ** 10**30, Real(0) ** "1/2", Real(1) ** "1/3") == (-1, 0, 0, 1)


def test_a_long_sum_is_built_a_term_at_a_time():
    logs = [ln(k) for k in range(2, 80)]
    partial = list(accumulate(logs))
    assert partial[-1] == ln(math.factorial(79)) == sum(logs) and partial[40] == ln(math.factorial(42))
    assert partial[-1] - logs[0] - 1 + inf == inf and 1 - (partial[-1] - partial[-2] + 1) == -ln(79)
    assert pickle.loads(pickle.dumps(sum(logs) - pi)) == partial[-1] - pi and isinstance(sum(logs), Real)


def test_a_long_sum_stands_on_either_side_of_each_operator():
    x = sum(ln(k) for k in range(2, 40))
    same = ln(math.factorial(39))
    for other in (Real(5), 5, same, x + 1):
        for operation in (
            operator.lt,
            operator.le,
            operator.eq,
            operator.gt,
            operator.ge,
            operator.add,
            operator.sub,
        ):
            assert operation(x, other) == operation(same, other) and operation(other, x) == operation(
                other, same
            )
    assert (pi * x, 5 / x, pi / x, (Real(2) ** x).digits()) == (
        pi * same,
        5 / same,
        pi / same,
        (2**same).digits(),
    )


def test_ranking_separates_near_ties_and_groups_exact_ones():
    values = [ln(6), ln(6) + exp(-300), Real(9), ln(2) + ln(3), ln(6) - exp(-300), Real(-1), Real(9)]
    for shift in range(7):
        groups = ranked(values[shift:] + values[:shift])
        assert [{(i + shift) % 7 for i in group} for group in groups] == [{2, 6}, {1}, {0, 3}, {4}, {5}]
    assert weighted([pi, Real(3)], [Q(2), Q(1, 3)]) == 2 * pi + 1


def test_a_plain_value_is_a_fraction_where_it_can_be():
    huge = Real(3) ** (5 * 10**8)
    assert isinstance(plain(Real(3) ** 9000), Fraction) and plain(pi) is pi and plain(huge) is huge
    assert (pi.as_fraction(), (pi / pi).as_fraction(), by_class(np.arange(2)).as_fraction()) == (
        None,
        1,
        None,
    )


def fixed_share_loss(steps, number, exp, ln):
    """A user's own recurrence. Each step widens a ball, and refers to the step before three times."""
    weights, sums = [number(1) / 3] * 3, []
    for step in range(steps):
        weighed = [w * exp(-number((step * step + j) % 5) / 8) for j, w in enumerate(weights)]
        sums.append(sum(weighed))
        weights = [w / sums[-1] * 9 / 10 + number(1) / 30 for w in weighed]
    return -sum(map(ln, sums)), math.prod(sums)


def test_a_long_recurrence_gets_more_bits_before_anything_is_cancelled(monkeypatch):
    monkeypatch.delattr("exactinduct.exact.signs.cancel")
    with mpmath.workdps(400):
        expected = mpmath.nstr(
            fixed_share_loss(300, mpmath.mpf, mpmath.exp, mpmath.log)[0], 20, strip_zeros=False
        )
    assert fixed_share_loss(300, Real, exp, ln)[0].digits(20) == expected


def test_a_tie_along_a_recurrence_is_decided():
    loss, mass = fixed_share_loss(100, Real, exp, ln)
    with ei.limits.time_limit(60):
        assert loss == -ln(mass)
    assert str(loss) == f"about {loss.digits()}"


def test_a_tie_in_the_last_step_of_a_recurrence_is_decided():
    """AdaHedge, whose mixability gap is exactly 0 in a round where all experts lose the same."""
    totals, gap, ties = [0, 0, 0], Real(1), []
    with ei.limits.time_limit(60):
        for step in range(40):
            losses, rate = [Fraction((1 + step * step + j * step) % 5, 4) for j in range(3)], ln(3) / gap
            weights = [exp(-rate * total) for total in totals]
            mean = sum(map(operator.mul, weights, losses, strict=True)) / sum(weights)
            mixed = sum(w * exp(-rate * loss) for w, loss in zip(weights, losses, strict=True)) / sum(weights)
            ties.append(mean == -ln(mixed) / rate)
            gap += 0 if ties[-1] else mean + ln(mixed) / rate
            totals = list(map(operator.add, totals, losses, strict=True))
    assert ties == [step % 5 == 0 for step in range(40)]


@given(st.integers(8, 12), st.integers(-1, 1))
def test_a_deep_value_is_zero_only_if_it_is(depth, offset):
    x = sqrt(2)
    for _ in range(depth):
        x = ln(1 + x)
    assert ((x + 1) ** 2 - x * x - 2 * x - 1 + offset * x / 10**60).sign() == offset


def test_a_factor_common_to_a_sum_leaves_its_logarithm():
    terms = [exp(k * pi) for k in (1, 3, 4)]
    assert ln(sum(term * sqrt(pi) for term in terms)) == ln(sum(terms)) + ln(pi) / 2


def test_a_fraction_takes_a_real_exponent():
    assert Fraction(1, 3) ** (ln(4) / ln(3)) == Fraction(1, 4)
