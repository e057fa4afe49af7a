"""What a node knows of itself when it is built, before any ball is taken."""

from fractions import Fraction

import numpy as np

from exactinduct import Real, exp, ln, pi, sqrt
from exactinduct.exact import Q, nodes, signs
from exactinduct.exact.leaves import Partial
from exactinduct.exact.nodes import ANY_SIGN, NON_NEGATIVE, POSITIVE
from exactinduct.exact.real import by_class, unexpanded, wrap


def constant(value, ar, counts):
    return ar.number(value) + ar.number(Q(int(counts.sum()) - 3))


def hidden(value, *, positive=True):
    return unexpanded(Partial(constant, value), np.arange(3), positive=positive)


def test_a_sign_is_known_exactly_when_the_form_shows_it():
    x, half = by_class(np.array([-1, 0, 2])), Fraction(1, 2)
    square, log1p = x * x, lambda value: wrap(nodes.log1p(value.node))
    assert {y.node.sign for y in (x, x**3, -square, x + 1, square - half, ln("10/11"), Real("-1/7"))} == {
        ANY_SIGN
    }
    assert {
        y.node.sign
        for y in (Real(0), by_class(np.arange(2)), square, square * pi, square / 2 + x**4, log1p(square))
    } == {NON_NEGATIVE}
    assert nodes.ZERO.sign == nodes.Number(Q(0)).sign == NON_NEGATIVE
    for y in (
        Real("1/7"),
        by_class(np.arange(1, 3)),
        square + half,
        square + pi / 2,
        ln("12/11"),
        log1p(pi),
        exp(x),
    ):
        assert y.node.sign == POSITIVE and y.sign() == 1


def test_equal_forms_are_one_node():
    a, b, big = ln(pi / 4), ln(pi / 5), Real(3) ** 9001
    for left, right in [
        (Real(3) ** 5, Real(243)),
        (sqrt(Fraction(4, 9)), Real("2/3")),
        (Real(-1) ** (10**30 + 1), Real(-1)),
        (wrap(nodes.monomial([(exp(ln(a * b) / 2).node, 2), (pi.node, 1)])), a * b * pi),
        (wrap(nodes.monomial([(Real(-3).node, 9001), (Real(3).node, 9001)])), -big * big),
        (hidden(Q(1, 3)) - hidden(Q(1, 3)), Real(0)),
    ]:
        assert left.node is right.node
    assert (
        hidden(Q(1, 3)) < hidden(Q(1, 2))
        and Partial(constant, 1) != Partial(constant, 2) != Partial(max, 2) != 2
    )
    assert (big + 1).as_fraction() == 3**9001 + 1 and exp(ln(a * b * pi) / 2).digits() == sqrt(
        a * b * pi
    ).digits()


def test_an_unexpanded_value_may_lie_exactly_on_a_border():
    assert (hidden(Q(1, 8)).digits(2), round(hidden(Q(5, 2))), hidden(Q(1)).digits(2, "up")) == (
        "0.12",
        2,
        "1.0",
    )
    values = [hidden(Q(3)), hidden(Q(0), positive=False), exp(-9), -exp(-9)]
    assert [signs.floor(x.node) for x in values] == [(3, True), (0, True), (0, False), (-1, False)]
    assert 3 * hidden(Q(1, 3)) == 1 == wrap(signs.simpler((3 * hidden(Q(1, 3))).node, signs.OPENED))


def test_a_part_that_is_zero_is_never_taken_for_the_largest_of_a_mixture():
    blurred = sqrt(hidden(Q(1, 3)) - Fraction(1, 3) + Fraction(1, 2**298))
    x = wrap(nodes.Ln([(hidden(Q(0), positive=False) + blurred).node]))
    nodes.fold(x.node, lambda node, _: setattr(node, "ball", (0, None)))  # forget the finer balls
    assert signs.ball(signs.simpler(x.node, signs.CANCELLED), 1000).overlaps(signs.ball((-149 * ln(2)).node))
    assert signs.ball(signs.simpler(x.node, signs.CANCELLED), 1000).is_finite()
