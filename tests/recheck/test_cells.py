"""The signs that a cell allows: each rule must leave out none that occurs, and these cases need it to add none."""

from fractions import Fraction
from itertools import product

import pytest

from exactinduct.recheck.algebra import Atom
from exactinduct.recheck.cells import Cell, Empty, Open, Range
from exactinduct.recheck.meaning import Past
from exactinduct.recheck.reader import Reader

NAMES = {
    "p": "Between(0, 1)",
    "q": "Between(0, 1)",
    "r": "Between(0, 1, open=True)",
    "s": "Between(0, 1, open=True)",
    "x": "Between(-2, 3)",
    "big": "Between(0, 10**7)",
    "h": "Between(1/2, 1)",
    "one": "Between(1, 1)",
    "k": "count('0')",
    "j": "count('1')",
    "t": "total(1)",
    "u": "P(KT())",
}
SIGNS = {"-": -1, "0": 0, "+": 1}


def allowed(text, facts):
    """The signs of an expression that are not ruled out, after the splits in `facts`, such as 'x - 1: +'."""
    r = Reader(NAMES, ["0", "1"])
    *splits, term = [(r.read(fact[:-3]), SIGNS[fact[-1]]) for fact in facts] + [r.read(text)]
    cell = Cell({Atom(f"parameter {name}"): between for name, between in r.parameters.items()})
    for fact, sign in splits:
        cell = cell.assuming(Past(cell, 2, {}).value(fact), sign)
    if cell.is_empty():
        return ""
    value = Past(cell, 2, {}).value(term)

    def allows(sign):
        try:
            return cell.decide(value, lambda found: found == sign)
        except Open:
            return True
        except Empty:
            return False

    return "".join(name for name, sign in SIGNS.items() if allows(sign))


CASES = """
p | 0+
p - 1 | -0
r | +
r - 1 | -
r*p - 1 | -
p*q - 1 | -0
p - q | -0+
x + 2 | 0+
x - 3 | -0
x | -0+
x*x | 0+
x**3 | -0+
one - 1 | 0
1/(r - 1) | -
-pi*r | -
k | 0+
k + j + 1 | +
k - 1 | -0+
u | +
t | -0+
t*t + 1 | +
-t*t*u | -0
t**3 + 1 | -0+
t*(sqrt(2)**2 - 2) | 0
(2*p - 1)**2 | 0+
(2*p - 1)**2 + 1e-9 | +
(2*p - 1)**2 - 1e-9 | -0+
(2*p - 1)**2*(q + 1) | -0+
exp(t) | +
exp(t) - 1 | -0+
exp(big) | +
exp(p) - 3 | -
exp(p) - 2 | -0+
exp(p) - 1/2 | +
ln(p + 2) - q/2 | +
ln(r) | -
ln(1 - r) | -
ln(h) | -0
p - ln(p + 1) | 0+
3*p/4 - ln(p + 1) | -0+
ln(k + 1)/2 + ln(k + 2)/3 - 1/5 | +
ln(k + 1)/2 + ln(k + 2)/3 - 1/4 | -0+
ln(k + 1)**2 - ln(j + 1) | -0+
ln(j + 1)**2 - ln(k + 1) | -0+
ln(k + 1)**2 + ln(k + 1) - 1 | -0+
(ln(k + 3) - 1)*(j*j + 1) | +
(2*p - 1)*(ln(k + 1) - k) + 1 | -0+ | (2*p - 1)**2: +
t | + | t/(r - 1): -
t | - | t/(r - 1): +
ln(p + 1) | 0+
ln(k + 1) | 0+
ln(k + 3) - 1 | +
ln(k + 2) - 1 | -0+
(1 - ln(k + 3))*u | -
(ln(k + 3) - 1)*(j + 1) | +
(ln(k + 3) - 1)*(j + pi) | +
(ln(k + 3) - 1)*(j - 1) | -0+
ln(k + 1)/2 - ln(k + 2)/2 | -
ln(k + 1) - 2*ln(k + 2) | -
2*ln(k + 1) - ln(k + 2) | -0+
ln(k + 1)/2 - ln(k + 1/2)/3 | +
ln(k + 1) - k | -0
k - ln(k + 1) | 0+
ln(k + 1) - k/(k + 1) | 0+
ln(k + 1) - k/2 | -0+
ln(k + 1) - k - 1 | -
k + 1 - ln(k + 1) | +
ln(k + 1) - k/(k + 1) + 1 | +
j*ln(k + 1) - j*k | -0
(j - 1)*ln(k + 1) - k | -0+
(j - 1)*ln(k + 1) + k | -0+
ln(k + 1)**2 - ln(k + 1) | -0+
ln(k + 1)**2 - 1 | -0+
ln(k + 1)*ln(j + 1) - 1 | -0+
k*ln(j + 1) - ln(k + 1) | -0+
ln((r - 2)*(s - 3)*r*r) - ln((r - 2)*(s - 3)) - 2*ln(r) | 0
ln(u*u/3/(r/2 + 1/3)) + ln(3*r + 2) - 2*ln(u) | +
ln(-r*(r - 1)) - ln(r) - ln(1 - r) | 0
ln(exp(t)**2/exp(p)) - 2*t + p | 0
k - 1 | 0+ | k: +
k - 2 | 0+ | 2*k - 3: +
k - 1 | -0 | 3 - 2*k: +
k - 2 | 0 | k - 2: 0
k |  | 2*k - 3: 0
p |  | p - 1: +
p |  | p: -
p - 1 | 0 | p - 1: 0
2*p - 1 | + | (2*p - 1)/(r - 1): -
2*p - 1 | + | (2*p - 1)/(r + 1): +
2*p - 1 | + | ln(1/2)*(2*p - 1): -
2*p - 1 | - | pi*pi*(1 - 2*p): +
2*p - 1 | -0+ | (exp(1/2)**2 - e)*(2*p - 1): 0
p | 0+ | 1: +
p |  | 1: -
p |  | 0: +
p | 0+ | 0: 0
t | + | t: +
t*u | - | t: -
t + 1 | + | t: +
t - 1 | -0+ | t: +
t - 1 | - | t: 0
2 - 2*t*t | - | t*t - 1: +
(t*t - 1)*u | + | t*t - 1: +
(t*t - 1)*(t*t - 1)*(t - 1) | -0+ | t*t - 1: +
3*p - 2 | + | 2*p*p - 1: +
3*p - 2 | + | 2*p*p - 1: 0
4*p - 3 | -0+ | 2*p*p - 1: +
4*p - 3 | - | 2*p*p - 1: -
p |  | 2*p*p - 1: + | 3*p*p - 1: -
p - q | + | p - 2*q: +
p - q | + | 2*q - p: -
p - q | -0+ | p - 2*q: -
t*t - 1 | + | t - k - 1: +
t**3 - 1 | + | k + 1 - t: -
t - 1/u | + | u*t - 1: +
t | -0+ | x*t - 1: +
t | -0+ | k*t + 1: +
t | -0+ | k*t: 0
t - k | 0 | t - k: 0 | t - j: +
t | + | t - u + k: + | u - k - j: +
t |  | t - k: + | t + j: -
t | + | t - p: + | p - 1: 0
t - 1 | + | t - p*p: + | p - 1: 0
t | + | t - ln(p + 2): + | p - 1: 0
"""


@pytest.mark.parametrize("case", CASES.strip().split("\n"))
def test_the_signs_that_are_allowed(case):
    text, signs, *facts = (part.strip() for part in case.split("|"))
    assert allowed(text, facts) == signs


R, S = Atom("r"), Atom("s")
INSIDE = dict.fromkeys((R, S), Range(Fraction(0), Fraction(1), True, True))
FACTOR = R.value * R.value - R.value * S.value + S.value * S.value  # positive, but not by its coefficients


def test_a_cell_is_empty_where_a_positive_number_has_factors_whose_product_is_negative():
    cell, cubes = Cell(INSIDE).assuming(FACTOR, -1), FACTOR * (R.value + S.value)
    for positive in (cubes, cubes * (2 - R.value)):
        with pytest.raises(Empty):
            cell.ln(positive)


def test_a_sign_that_contradicts_the_cell_shows_that_it_is_empty():
    with pytest.raises(Empty):
        Cell(INSIDE).assuming(2 * R.value * R.value - 3, 1).decide(2 * R.value - 1)


def test_what_cannot_vanish_need_only_be_seen_not_to_be_negative():
    cell, total = Cell(INSIDE, [(FACTOR.top, frozenset({0, 1}))]), R.value + S.value
    assert cell.ln(FACTOR * total) - cell.ln(total) - Atom.of("ln", FACTOR.top).value == 0
    assert cell.assuming((2 * R.value - 1) / FACTOR, 1).decide(2 * R.value - 1) == 1


def test_a_logarithm_that_a_split_has_made_infinite_gives_no_sign():
    value = Cell(INSIDE).ln(R.value / S.value) - S.value
    with pytest.raises(Open):
        Cell(INSIDE | {R: Range(Fraction(0), Fraction(0))}).decide(value)


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("high", [Fraction(3), None])
def test_a_side_of_a_range_has_the_points_on_that_side(whole, high):
    def points(r):
        return {
            x
            for x in (Fraction(k, 4) for k in range(0, 20, 4 if whole else 1))
            if (x > r.low if r.low_open else x >= r.low)
            and (r.high is None or (x < r.high if r.high_open else x <= r.high))
        }

    ends = [False] if whole else [False, True]
    for low_open, high_open, k, sign in product(ends, ends, range(8), (-1, 0, 1)):
        r, cut = Range(Fraction(1), high, low_open, high_open, whole), Fraction(k, 2)
        expected = {x for x in points(r) if (x > cut) - (x < cut) == sign}
        assert points(r.side(cut, sign)) == expected and r.side(cut, sign).is_empty() == (not expected)
