"""Quotients against their values at a point, and constants against the engine's."""

import operator
from fractions import Fraction
from itertools import product
from math import prod

import pytest

import exactinduct as ei
from exactinduct.recheck import Unsupported
from exactinduct.recheck import algebra as a
from exactinduct.recheck.reader import Reader
from tests.recheck.forging import truth

X, Y = a.Atom("x"), a.Atom("y")
POINT = {X: Fraction(-7, 3), Y: Fraction(5, 11)}


def samples(x, y):
    return [Fraction(2, 3), x, x * y - 2, x * x - y * y, x + y, 1 / (x - y), (x + 3) / (x * x - y * y), y / x]


def at_point(number):
    top, bottom = (a.substituted(p, lambda x, k: POINT[x] ** k) for p in a.split(number))
    return top / bottom


@pytest.mark.parametrize("op", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_arithmetic_commutes_with_substitution(op):
    pairs = list(zip(samples(X.value, Y.value), samples(*POINT.values()), strict=True))
    for (p, u), (q, v) in product(pairs, pairs):
        assert at_point(op(p, q)) == op(u, v)
    assert all(at_point(a.power(p, k)) == u**k for p, u in pairs[:6] for k in range(-2, 6))


def test_what_divides_cancels():
    x, y = X.value, Y.value
    assert (x * x - y * y) / (x + y) - x + y == 0 and (x + 1) / (2 * x + 2) == Fraction(1, 2)
    assert a.split(1 / (x * y) + 1 / x)[1] == a.split(1 / x + 1 / (x * y))[1] == (x * y).top
    assert a.split(1 / (x + y) + 1 / (x * x + x * y + x + y))[1] == ((x + y) * (x + 1)).top
    assert a.divided((x * x + 1).top, (x + 1).top) is None and a.divided(x.top, y.top) is None


@pytest.mark.parametrize(
    ("polynomial", "ends"),
    [
        (lambda x, y: x * x, (0, 9)),
        (lambda x, y: y * y, (1, 4)),
        (lambda x, y: y * y * y * x, (-16, 24)),
        (lambda x, y: x * x * x, (-27, 8)),
        (lambda x, y: 5 - 2 * x * y, (-7, 13)),
        (lambda x, y: x - y, (-2, 4)),
    ],
)
def test_intervals(polynomial, ends):
    ranges = {X: (Fraction(-3), Fraction(2)), Y: (Fraction(-2), Fraction(-1))}
    assert a.interval(polynomial(X.value, Y.value).top, ranges.get) == ends
    assert a.interval(polynomial(X.value, Y.value).top, lambda _: None) is None


def test_a_square_is_0_only_around_0():
    square, half = (X.value * X.value).top, Fraction(1, 2)
    assert a.interval(square, lambda _: (half, 4 * half)) == (half / 2, 4)
    assert a.interval(square, lambda _: (-half, half)) == (0, half / 2)


@pytest.mark.parametrize("ends", [(0, 1), (-1, 0)])
def test_an_enclosure_that_touches_0_gives_no_sign(ends, monkeypatch):
    monkeypatch.setattr(a, "around_constant", lambda *_: ends)
    with pytest.raises(Unsupported):
        a.constant_sign(a.PI.value.top)


@pytest.mark.parametrize("function", ["ln", "exp"])
@pytest.mark.parametrize("bits", [8, 64])
def test_an_enclosure_is_narrow_and_has_room_for_an_error_in_mpmath(function, bits):
    ends = Fraction(1, 3), Fraction(22, 7)
    around = a.enclosure(function, ends, bits)
    for end, bound, side in zip(ends, around, (-1, 1), strict=True):
        exact = getattr(ei, function)(end)
        assert abs(exact) <= side * (bound - exact) * 2**bits <= 2 * abs(exact)


def test_no_enclosure_reaches_a_pole():
    for function, ends in product(("ln", "inverse"), ((0, 1), (-1, 0), (-1, 1))):
        assert a.enclosure(function, tuple(map(Fraction, ends)), 64) is None
    assert a.enclosure("inverse", (Fraction(1, 4), Fraction(1, 2)), 64) == (2, 4)
    assert a.enclosure("inverse", (Fraction(-4), Fraction(-2)), 64) == (Fraction(-1, 2), Fraction(-1, 4))


@pytest.mark.parametrize(
    "text",
    [
        "ln(2**5*3**6*17/7**7)",
        "ln(3/2)*pi",
        "exp(-7/3)",
        "exp(100/7 + pi)",
        "exp(1/(1 - pi))",
        "2**(7/2) + 9**(3/2) + 17**(5/2) + 289**(1/2)",
        "289**(1/3) + 289**(-1/2)",
        "exp(ln(2)**2) + exp(ln(2)*pi) + exp(e)",
        "sqrt(pi + 1)*ln((pi - 4)*(e - 3))",
        "ln(e*e/(pi/2 + 1/3)**2)",
        "1/(3 - pi)",
    ],
)
def test_a_constant_is_the_engines_to_thirty_places(text):
    low = Fraction(ei.evaluate(f"floor(({text})*10**30)", on=""), 10**30)
    assert truth(f"{low} < {text} < {low} + 1e-30") is True
    assert truth(f"{text} <= {low}") is False


@pytest.mark.parametrize(
    "tie",
    [
        "ln(17*19) == ln(17) + ln(19)",
        "ln(17**3*19) + ln(19*23**2) == 3*ln(17*23) + 2*ln(19) - ln(23)",
        "ln(17*19)**2 == (ln(17) + ln(19))**2",
        "pi*sqrt(17)**2 == 17*pi",
        "ln(pi)*sqrt(2)**2 == 2*ln(pi)",
        "ln(2*3**3000) == ln(2) + 3000*ln(3)",
        "factorial(log2(8)) == 6",
        "(2**(1/3))**3 == 2",
        "sqrt(2)*sqrt(3) == sqrt(6)",
        "exp(1/2)**2 == e",
        "exp(65)*exp(-1) == exp(64)",
        "ln(exp(pi)) == pi",
        "ln(pi + 1)*sqrt(2)**2 == 2*ln(pi + 1)",
    ],
)
def test_a_tie_is_exact(tie):
    assert truth(tie) is True and truth(f"{tie} + 1e-40") is False


@pytest.mark.parametrize("k", range(8))
def test_logarithms_cancel_in_whatever_order_their_factors_are_found(k):
    grid = [
        [17 ** (k + 1), 19, 23, 29],
        [31, 37 ** (k + 1), 41, 43],
        [47, 53, 59 ** (k + 1), 61],
        [67, 71, 73, 79],
    ]
    rows, columns = (
        " + ".join(f"ln({prod(line)})" for line in lines) for lines in (grid, zip(*grid, strict=True))
    )
    assert truth(f"{rows} == {columns}") is True
    twos, threes = 5000 + k, f"3**{3000 + k}"  # too long to be tried for small factors
    assert truth(f"ln(2**{twos})/{twos} + ln({threes}) == ln(2*{threes})") is True


def test_a_tie_that_no_rule_shows_is_not_guessed(monkeypatch):
    monkeypatch.setitem(a.LIMITS, "bits of precision", 256)
    assert truth("sqrt(3 + 2*sqrt(2)) >= 1 + sqrt(2)") == "cannot be rechecked"


def test_a_floor_is_right_or_refused_where_its_enclosure_is_too_wide():
    answers = {truth(f"floor(2**{k}*(sqrt(2)**2 - 2) + 1/4) == 0") for k in range(250, 258)}
    assert answers == {True, "cannot be rechecked"}


def test_a_whole_root_is_rational():
    assert Reader({}, ["0"]).read("289**(3/2)").constant == 17**3
