import operator
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactinduct as ei
from exactinduct.exact.algebraic import Algebraic, quotient_at, real_roots
from exactinduct.exact.polynomials import variable

x = variable()
coefficients = st.lists(st.integers(-3, 3), min_size=1, max_size=4).filter(any)
POINT = Fraction(7, 11)  # no such small polynomial vanishes here


def at(point, top, bottom=(1,)):
    return sum(c * power(point, i) for i, c in enumerate(top)) / sum(
        c * power(point, i) for i, c in enumerate(bottom)
    )


def power(base, exponent):
    return base * power(base, exponent - 1) if exponent else 0 * base + 1


@given(*[coefficients] * 4, st.sampled_from([operator.add, operator.sub, operator.mul, operator.truediv]))
def test_arithmetic_commutes_with_evaluation(a, b, c, d, operation):
    f, g = at(x, a, b), at(POINT, c, d)
    result = operation(f, at(x, c, d))
    assert result(POINT) == operation(f(POINT), g) == operation(f, g)(POINT)
    assert operation(g, f)(POINT) == operation(g, f(POINT))
    assert ei.evaluate(repr(result), {"x": POINT}) == result(POINT)


def test_the_variable():
    assert (variable("p")(5), repr(variable("p"))) == (5, "p")


def test_sympy():
    assert str((x / (2 - 2 * x)).to_sympy()) == "-x/(2*x - 2)"


def test_poles():
    with pytest.raises(ei.Undefined, match="pole at x=1"):
        (x / (1 - x))(1)


@given(coefficients)
def test_real_roots_are_where_the_sign_changes(polynomial):
    for root in real_roots(at(x, polynomial).top):
        low, high = root.bounds(40)
        assert at(low, root.polynomial) * at(high, root.polynomial) <= 0
        assert low <= root <= high
        assert ei.Real(low).digits(5) == root.digits(5)
        if not isinstance(simple := root.simplest(), Algebraic):
            assert at(ei.Real(simple), polynomial) == 0


def test_a_quotient_at_a_root():
    cube_root = Algebraic((-2, 0, 0, 1), 0)
    assert quotient_at((x * x).top, (x * x * x).top, cube_root) == Algebraic((-1, 0, 0, 2), 0)
    assert quotient_at((x * x * x).top, (x / x).top, cube_root) == 2
    assert quotient_at(x.top, (x * x * x - 2).top, cube_root) is None


def test_roots_are_ordered_among_themselves_and_among_reals():
    close = Fraction(1, 10**30)
    line = [-ei.sqrt(2), ei.Real(0), ei.Real("1/2"), ei.Real(2) ** "1/3", ei.sqrt(2), ei.sqrt(2 + close)]
    roots = [
        ((-2, 0, 1), 0),
        ((0, 1), 0),
        ((-1, 2), 0),
        ((-2, 0, 0, 1), 0),
        ((-2, 0, 1), 1),
        ((-2 * 10**30 - 1, 0, 10**30), 1),
    ]
    for i, root in enumerate(Algebraic(*each) for each in roots):
        for j, value in enumerate(line):
            for other in (value, Algebraic(*roots[j])):
                assert (root < other, root <= other, root == other) == (i < j, i <= j, i == j)
                assert (root > other, root >= other, other == root) == (i > j, i >= j, i == j)
        assert root.simplest() == line[i] and isinstance(root.simplest(), Algebraic) == (i == 3)
        assert float(root) == float(line[i]) and root != "one"
        assert all(root.digits(50, mode) == line[i].digits(50, mode) for mode in ("up", "down"))
        for bits in (1, 100, 500):
            low, high = root.bounds(bits)
            assert low <= line[i] <= high and high - low <= abs(low) / 2**bits


def test_a_root_beside_a_rational_inside_its_first_bounds():
    root = Algebraic((-2, 0, 0, 1), 0)
    below, above = (Algebraic((-end.numerator, end.denominator), 0) for end in root.bounds(400))
    assert (below < root, root < below, above < root, root < above) == (True, False, False, True)
    for bits in range(70, 300, 3):
        low, high = root.bounds(bits)
        assert low**3 < 2 < high**3 and high - low <= low / 2**bits


def test_a_root_that_a_square_root_writes():
    assert [str(Algebraic((-1, -2, 1), i).simplest()) for i in (0, 1)] == ["1 - sqrt(2)", "sqrt(2) + 1"]
    assert [at(Algebraic((-7, 3, 5), i).simplest(), (-7, 3, 5)) for i in (0, 1)] == [0, 0]
    assert repr(Algebraic((-2, 0, 0, 1), 0)) == "<the root of x**3 - 2 near 1.2599210498948731648>"


def test_quotients_at_each_root_even_where_two_are_close():
    for top, bottom in (
        ((1, 1), (3, -1, 2)),
        ((10**40, 1), (1,)),
        ((0, 0, 1), (1,)),
        ((1,), (-141421356237309504880, 10**20)),
    ):
        for i, point in enumerate([-ei.sqrt(2), ei.sqrt(2)]):
            found = quotient_at(at(x, top).top, at(x, bottom).top, Algebraic((-2, 0, 1), i))
            assert found.digits(60) == at(point, top, bottom).digits(60)
    third = quotient_at((x + 1).top, (x * x + 2).top, Algebraic((-2, 0, 0, 3), 0))
    assert third.digits(30) == at(ei.Real("2/3") ** "1/3", (1, 1), (2, 0, 1)).digits(30)


def test_equality_and_text_of_rational_functions():
    assert x / (2 * x) == Fraction(1, 2) and (x + 1) / (x * x - 1) == 1 / (x - 1) != 1 / x and x != "x"
    found = [x - x, -x, x * x - x + 1, 2 * x / 3, 3 / (2 * x), (x - 1) / x, 1 / (x * x), 1 / x + 1 / x]
    assert list(map(repr, found)) == [
        "0",
        "-x",
        "x**2 - x + 1",
        "(2*x)/3",
        "3/(2*x)",
        "(x - 1)/x",
        "1/(x**2)",
        "2/x",
    ]
    with pytest.raises(ei.Undefined):
        x / (x - x)
