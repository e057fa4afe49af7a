import math
from contextlib import suppress
from fractions import Fraction
from itertools import product
from operator import mul

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactinduct as ei
from exactinduct.claims import constant
from exactinduct.exact import Q
from exactinduct.exact.lattice import Lattice, TooClose, _fixed_point, logged, summands

VALUES = [
    ei.ln(4),
    ei.ln("6/35"),
    ei.ln("9/10") / 3,
    ei.ln(15) - Fraction(1, 2),
    ei.Real(2),
    ei.pi,
    ei.ln(14),
]


@given(st.lists(st.integers(-3, 3), min_size=len(VALUES), max_size=len(VALUES)))
def test_sums_of_integers_stand_for_sums_of_values(multiples):
    lattice = Lattice(VALUES, reach=21, bits=64)
    integer = sum(k * x for k, x in zip(multiples, lattice.integers, strict=True))
    value = sum((k * x for k, x in zip(multiples, VALUES, strict=True)), ei.Real(0))
    assert lattice.sign(integer) == value.sign()
    assert lattice.real(integer, 3) * 3 == value == constant(lattice.text(integer))


def test_a_near_tie_is_never_guessed():
    values = [ei.ln(2**100 + 1), 100 * ei.ln(2)]
    coarse, fine = Lattice(values, reach=2, bits=64), Lattice(values, reach=2, bits=128)
    with pytest.raises(TooClose):
        coarse.sign(coarse.integers[0] - coarse.integers[1])
    assert fine.sign(fine.integers[0] - fine.integers[1]) == 1


@pytest.mark.parametrize("bits", [0, 3, 8])
def test_a_coarse_lattice_is_right_or_says_too_close(bits):
    values = [ei.Real(1), ei.ln(2), ei.ln("3/2") * 7]
    lattice, decided = Lattice(values, reach=90, bits=bits), 0
    for multiples in product((-30, -13, 0, 1, 29), repeat=3):
        integer, value = (sum(map(mul, multiples, xs, strict=True)) for xs in (lattice.integers, values))
        assert lattice.real(integer) == value
        with suppress(TooClose):
            assert lattice.sign(integer) == value.sign()
            decided += 1
    assert decided > (100 if bits == 8 else 0)


def test_the_worst_rounding_at_full_reach_is_within_the_doubt():
    lattice = Lattice([ei.ln(7), ei.Real(1)], reach=3000, bits=0)  # ln 7 is 1.95, and is held as 1
    with pytest.raises(TooClose):
        lattice.sign(1000 * lattice.integers[0] - 1900 * lattice.integers[1])
    with pytest.raises(TooClose):  # two units for each term in reach
        lattice.sign(6000 * lattice.integers[1])
    tiny = Lattice([ei.exp(-99)], reach=1, bits=8)
    with pytest.raises(TooClose):
        tiny.sign(tiny.integers[0])


def test_a_fixed_point_is_within_two_units_at_any_size_and_after_any_loss():
    lossy = (ei.pi * 2**k - math.floor(ei.pi * 2**k) for k in range(50, 70))
    for value in (ei.exp(200), -ei.exp(200), *lossy):
        assert abs(_fixed_point(value, 64) - value * 2**64) < 2


def test_terms_meet_in_the_simplest_form_and_are_written_in_full():
    values = [ei.ln(2 * ei.pi) + 1, ei.ln(ei.pi) + ei.ln(2) + 1, ei.ln(10**70 + 7)]
    lattice = Lattice(values, reach=2, bits=64)
    assert (
        lattice.integers[0] == lattice.integers[1]
        and constant(lattice.text(lattice.integers[2])) == values[2]
    )
    assert [(logged(term), factor) for term, factor in summands(ei.ln(12) / 2 + 3)] == [
        (12, Q(1, 2)),
        (None, 3),
    ]
