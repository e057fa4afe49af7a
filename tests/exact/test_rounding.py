"""Digits, floats, formats and integer parts, on and beside each border, against Decimal and Fraction."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal, localcontext
from fractions import Fraction

import mpmath
import pytest

import exactinduct as ei
from exactinduct import Real, exp, ln, log2, pi, sqrt

MODES = {"half-even": ROUND_HALF_EVEN, "up": ROUND_CEILING, "down": ROUND_FLOOR}
TEXTS = [
    "1",
    "-10",
    "0.125",
    "-0.135",
    "9.995",
    "-0.9995",
    "2.5",
    "-3.5",
    "1/3",
    "-0.5",
    "0.25",
    "1e-7",
    "7.5e30",
]
WIDE = Context(prec=200)


def beside(q, bits=400):
    """A rational and its two close neighbours, each written out and in disguise."""
    for x in (q, q + abs(q) / 2**bits, q - abs(q) / 2**bits):
        yield x, Real(x)
        yield x, x * log2(8) / 3


@pytest.mark.parametrize("text", TEXTS)
def test_digits_and_formats_on_and_beside_a_border(text):
    for q, x in beside(Fraction(text)):
        for k in (1, 2, 3, 45):
            for name, mode in MODES.items():
                found = Decimal(x.digits(k, name))
                assert found == Context(prec=k, rounding=mode).divide(*q.as_integer_ratio())
                assert len(found.as_tuple().digits) == k
        with localcontext(WIDE):
            for spec in (".0f", ".2f", ".1%", ".2e", ".0e", ".2g", ".30f"):
                expected = format(WIDE.divide(*q.as_integer_ratio()), spec)
                assert Decimal(format(x, spec).rstrip("%")) == Decimal(expected.rstrip("%"))
        assert (math.floor(x), math.ceil(x), int(x), round(x)) == (
            math.floor(q),
            math.ceil(q),
            int(q),
            round(q),
        )
        assert [round(x, k) for k in (-1, 0, 2)] == [round(q, k) for k in (-1, 0, 2)]


def test_a_value_just_below_a_power_of_ten_at_any_distance():
    for bits in range(20, 140):
        x = 1000 - sqrt(2) / 2**bits
        assert (x.digits(2), x.digits(2, "down"), f"{x:.1f}") == ("1.0E+3", "9.9E+2", "1000.0")


def test_the_nearest_float():
    ulp, least = Fraction(1, 2**53), Fraction(1, 2**1075)
    for border in (
        1 + ulp,
        -1 - 3 * ulp,
        1 - ulp / 2,
        Fraction(1, 3),
        least,
        -3 * least,
        2**1000 * (1 + ulp),
    ):
        for q, x in beside(border):
            assert float(x) == float(q)
    top = 2**1024 - 2**970
    assert [float(Real(x)) for x in (top - 1, top, -top, 0)] == [float(top - 1), math.inf, -math.inf, 0]
    assert [float(x) for x in (exp(900), -exp(900), exp(-900), ln(6) - ln(2) - ln(3))] == [
        math.inf,
        -math.inf,
        0,
        0,
    ]


def test_bounds_are_as_close_as_asked():
    with mpmath.workprec(1200):
        gap = Fraction(int(mpmath.ldexp(mpmath.pi, 1100)), 2**1100)
    for lost in range(0, 140, 3):  # so that each ball in turn is only just good enough
        near = Fraction(math.floor(gap * 2**lost), 2**lost)
        for bits in (1, 2, 3, 64, 65, 66, 104, 300):
            low, high = (near - pi).bounds(bits)
            assert low <= near - gap <= high and high - low <= abs(high) / 2**bits
    assert Real("1/3").bounds() == (Fraction(1, 3),) * 2 and (ln(6) - ln(2) - ln(3)).bounds() == (0, 0)


def test_no_digit_is_read_from_a_ball_too_wide_for_it():
    for lost in range(50, 130, 4):
        big = 2**lost * log2(8) / 3 - 2**lost  # zero, but it costs the first ball this many bits
        x = Fraction(10**6, 7) + big * 10**5
        assert (x.digits(12), float(x + big), math.floor(x - big)) == ("142857.142857", 10**6 / 7, 142857)
        assert (x + 2 * big).to_mpmath() == mpmath.mpf(10**6) / 7


def test_integer_parts_of_every_size():
    for k in range(-6, 200, 3):
        root = math.isqrt(math.floor(2 * Fraction(4) ** k))
        assert (math.floor(sqrt(2) * Real(2) ** k), math.floor(-sqrt(2) * Real(2) ** k)) == (root, -root - 1)
    for k in range(-12, 13):
        assert (math.floor(k * log2(4) / 8), round(k * log2(4) / 8)) == (k // 4, round(Fraction(k, 4)))
    assert (ln(6) - ln(2) - ln(3)).digits(3) == "0"


@pytest.mark.parametrize(
    ("work", "error"),
    [
        (lambda: pi.digits(0), ei.InvalidInput),
        (lambda: pi.digits(3, "nearest"), ei.InvalidInput),
        (lambda: pi.bounds(0), ei.InvalidInput),
        (lambda: pi.digits(10**7), ei.TooLarge),
        (lambda: pi.bounds(10**8), ei.TooLarge),
        (lambda: f"{exp(10**7):f}", ei.TooLarge),
        (lambda: math.floor(exp(2 * 10**8)), ei.TooLarge),
        (lambda: math.floor(ei.inf), ei.Undefined),
        (lambda: round(-ei.inf), ei.Undefined),
    ],
)
def test_digits_that_cannot_be_given(work, error):
    with pytest.raises(error):
        work()
