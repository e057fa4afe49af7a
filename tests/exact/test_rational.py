import copy
import pickle
from decimal import Decimal
from fractions import Fraction

import flint
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import exactinduct as ei
from exactinduct.exact import Q, fraction, integer, rational
from exactinduct.exact.rational import HALF, ONE, ZERO


@given(st.fractions())
def test_every_kind_of_rational_comes_in_and_goes_out(q):
    pair = q.as_integer_ratio()
    for value in (
        q,
        str(q),
        f" {pair[0]} / {pair[1]} ",
        sympy.Rational(*pair),
        flint.fmpq(*pair),
        ei.Real(q),
    ):
        found = fraction(rational(value))
        assert (
            found == q and hash(found) == hash(q) and type(found.numerator) is type(found.denominator) is int
        )


@given(st.decimals(allow_nan=False, allow_infinity=False, places=6), st.integers(-500, 500))
def test_decimals_are_exact(decimal, exponent):
    assert fraction(rational(decimal)) == Fraction(decimal)
    assert fraction(rational(f"{decimal:f}e{exponent}")) == Fraction(decimal) * Fraction(10) ** exponent


def test_other_integers_do_not_wrap():
    assert fraction(rational(np.int64(2**62))) * 4 == 2**64
    assert fraction(rational(pytest.importorskip("gmpy2").mpq(2, 6))) == Fraction(1, 3)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (0.1, 'p=0.1 is a float, so it is not exactly 1/10. Write "1/10" or "0.1".'),
        (3 / 7, 'p=0.42857142857142855 is a float, so it is not exactly 3/7. Write "3/7".'),
        (np.float32(0.5), 'p=0.5 is a float, and floats are never taken as exact. Write "1/2" or "0.5".'),
    ],
)
def test_a_float_is_refused_with_what_to_write(value, message):
    with pytest.raises(ei.InexactInput) as caught:
        ei.Bernoulli(value)
    assert str(caught.value) == message


@pytest.mark.parametrize(
    "value",
    [
        "",
        "1/0",
        "1/",
        "/2",
        ".",
        "1/-3",
        "1_0",
        "٣",
        "e5",
        "1,5",
        None,
        [1],
        float("nan"),
        Decimal("inf"),
        ei.pi,
    ],
)
def test_what_is_no_rational(value):
    with pytest.raises(ei.InvalidInput, match="p="):
        rational(value, "p")


def test_limits():
    with pytest.raises(ei.TooLarge, match="literal_digits"):
        rational("1e99999999999")
    with ei.limits.raised(literal_digits=2 * 10**6):
        assert rational("1e-1500000") > 0
    with (
        pytest.raises(ei.InvalidInput, match="Did you mean literal_digits"),
        ei.limits.raised(literal_digit=1),
    ):
        pass


def test_whole_numbers():
    assert integer("1e3", "k") == 1000
    for value in (True, 2.0, -1, "1/2", None):
        with pytest.raises(ei.InvalidInput, match="k="):
            integer(value, "k")


def test_a_huge_fraction_prints_and_pickles():
    huge = fraction(Q(3, 7) ** 20_000)
    assert fraction(rational(str(huge))) == fraction(rational(f"{huge}")) == huge == copy.deepcopy(huge)
    assert all(pickle.loads(pickle.dumps(huge, protocol)) == huge for protocol in (0, 5))
    assert repr(huge).startswith("Fraction(2") and len(huge.latex()) < 200
    assert ei.from_float(0.1) == Fraction(0.1)


def test_small_things_in_and_out():
    assert (ZERO, ONE, HALF, integer(0, "k"), rational("2.5"), ei.Real().sign()) == (
        0,
        1,
        Q(1, 2),
        0,
        Q(5, 2),
        0,
    )
    assert [str(fraction(x)) for x in (3, Q(-3, 2))] == ["3", "-3/2"]
    for value in (1, "0.5", float("nan"), float("inf")):
        with pytest.raises(ei.InvalidInput, match="finite float"):
            ei.from_float(value)
