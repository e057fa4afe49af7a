"""Values for many classes at once, against mpmath on each class; and what each node believes of its own sign."""

import random
from fractions import Fraction
from itertools import islice

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactinduct import Real, TooLarge, Undecided, Undefined, exp, inf, limits, ln, pi, sqrt
from exactinduct.exact import balls, classes, leaves, nodes, rational, signs
from exactinduct.exact.aggregates import largest
from exactinduct.exact.arithmetic import Ball
from exactinduct.exact.columns import Column
from exactinduct.exact.enclosures import UNKNOWN
from exactinduct.exact.real import by_class, floor, unexpanded, wrap
from exactinduct.exact.sums import WeightedSum, canonical, summed

SIZE, BITS, TINY = 4, 2000, Fraction(1, 10**40)
SMALL = st.sampled_from(
    [Fraction(x) for x in ("0", "1", "-1", "2", "1/2", "-3/2", "6", "4/9")] + [TINY, 1 + TINY]
)
KINDS = ["+", "-", "*", "/", "square", "cube", "power", "ln", "mixture", "exp", "root", "max", "hidden"]
more = settings(max_examples=4 * settings.default.max_examples)


def real(x):
    return mpmath.mpf(x.numerator) / x.denominator


@st.composite
def trees(draw, depth=3):
    """A function from some classes to their value, and one from a class to its value in mpmath."""
    kind = draw(st.sampled_from(["column", "column", "number", "pi", *KINDS * bool(depth)]))
    if kind in ("column", "number"):
        xs = draw(st.lists(SMALL, min_size=SIZE, max_size=SIZE)) if kind == "column" else [draw(SMALL)] * SIZE
        return lambda at: by_class(Column.of(map(rational, xs)).take(at)), lambda i: real(xs[i])
    if kind == "pi":
        return lambda at: pi - 4, lambda i: mpmath.pi - 4
    (x, u), (y, v) = draw(trees(depth - 1)), draw(trees(depth - 1))
    ks = np.array(draw(st.lists(st.integers(0, 3), min_size=SIZE, max_size=SIZE)))

    def both(formula):
        return lambda at: formula(x(at), y(at), ln, exp, sqrt), lambda i: formula(
            u(i), v(i), mpmath.log, mpmath.exp, mpmath.sqrt
        )

    return {
        "+": both(lambda a, b, *_: a + b),
        "-": both(lambda a, b, *_: a - b),
        "*": both(lambda a, b, *_: a * b),
        "/": both(lambda a, b, *_: a / (-b * b - 1)),
        "square": both(lambda a, b, *_: a**2),
        "cube": both(lambda a, b, *_: a**3),
        "ln": both(lambda a, b, log, *_: log((a * a + 1) * (b * b + 2))),
        "mixture": both(lambda a, b, log, *_: log(a * a + b * b + 1) - log(b * b + 1)),
        "exp": both(lambda a, b, log, e, _: e(a / (a * a + 1) + log(b * b + 1) / 2)),
        "root": both(lambda a, b, log, e, root: root(a * a + 2) * b),
        "hidden": both(lambda a, b, *_: (a + b) * (a - b) + b * b),
        "power": (lambda at: x(at) ** by_class(ks[at]), lambda i: u(i) ** int(ks[i])),
        "max": (lambda at: largest([x(at), y(at), Real(0)]), lambda i: max(u(i), v(i), 0)),
    }[kind]


def exactly(value):
    """A Fraction within 2^-1500 of an mpmath number."""
    return Fraction(int(mpmath.nint(mpmath.ldexp(value, 1500))), 2**1500)


def each(tree, work):
    """What `work` gives for each class, with the value that mpmath gives."""
    with mpmath.workprec(BITS):
        expected = [exactly(tree[1](i)) for i in range(SIZE)]
    for indices, found in classes.cases(SIZE, lambda at: work(tree[0](at), len(at))):
        yield found, [expected[i] for i in indices]


def near(node, value):
    with balls(BITS) as ar:
        return abs(signs.ball(node, BITS) - ar.number(rational(value))) < ar.number(rational(2)) ** -1400


def believes_truly(root):
    def visit(node, _):
        with balls(BITS) as ar:
            for ball in classes.in_balls(node, ar).balls:
                assert not (node.sign >= nodes.NON_NEGATIVE and ball < 0)
                assert node.sign != nodes.POSITIVE or ball > 0

    nodes.fold(root, visit, lambda _: None)


@more
@given(trees())
def test_each_form_of_a_value_is_that_value(tree):
    for value, expected in each(tree, lambda value, _: value):
        believes_truly(value.node)
        for index, x in enumerate(expected):
            single = classes.at(value.node, index)
            for form in (single, canonical(single), *(signs.simpler(single, effort) for effort in range(3))):
                assert near(form, x)
                believes_truly(form)
        if value.node.rational:
            column = Column(*classes.exact(value.node).spread(len(expected)))
            assert all(near(nodes.number(q), x) for q, x in zip(column.entries(), expected, strict=True))


@more
@given(trees(2))
def test_signs_floors_and_the_least(tree):
    def work(value, size):
        return value.sign(), floor(value), classes.first_least(value.node, None)

    for (side, whole, (first, least, _)), expected in each(tree, work):
        assert {(x > 0) - (x < 0) for x in expected} == {side}
        assert [wrap(classes.at(whole.node, i)) for i in range(len(expected))] == [x // 1 for x in expected]
        assert first == expected.index(min(expected)) and near(least, min(expected))


@given(trees(2), st.lists(st.integers(1, 9), min_size=SIZE, max_size=SIZE))
def test_a_weighted_sum_at_each_precision(tree, weights):
    for value, expected in each(tree, lambda value, _: value):
        part = WeightedSum(by_class(np.array(weights[: len(expected)])), value, len(expected))
        whole = sum(w * x for w, x in zip(weights, expected, strict=False))

        def again(bits, part=part):
            return summed([part, Real(1)], bits, again)

        assert near(again(None).node, whole + 1) and near(again(0).node, whole + 1)
        with balls(BITS) as ar:
            assert (signs.ball(again(0).node) + Ball(0, "1e-400")).contains(ar.number(rational(whole + 1)))


def test_a_least_value_that_cannot_be_told_is_undecided():
    tie = (
        by_class(np.array([0, 1, 0])) * (sqrt(3 + 2 * sqrt(2)) - 1 - sqrt(2))
        + by_class(np.array([0, 0, 1])) * TINY
        + 1
    )
    with limits.raised(precision_bits=2048), pytest.raises(Undecided):
        classes.first_least(tie.node, Real(1).node)


def test_a_choice_takes_each_class_from_its_own_option():
    options = [by_class(np.array([1, 2, 3, 4])).node, pi.node, by_class(np.array([5, 6, 7, 8])).node]
    node = leaves.choice(options, np.array([2, 1, 0, 2]))
    assert [wrap(classes.at(node, i)) for i in range(4)] == [5, pi, 3, 8]
    assert classes.all_signs(nodes.subtract(node, Real(3).node)).tolist() == [1, 1, 0, 1]


GAPS = [Fraction(0), *(Fraction(side, 2**bits) for bits in (1, 30, 70, 500, 5000) for side in (1, -1))]


def column(xs):
    return by_class(Column.of(map(rational, xs)))


def coin(ar, counts):
    return ar.powers([rational("2/3")], [counts.tolist() if counts.ndim == 0 else counts])


def disguises(gaps):
    """Values with the signs and the order of some gaps, each hidden behind terms that cancel."""
    ks, gap = np.arange(len(gaps)) % 4 + 2, column(gaps)
    k, near = by_class(ks), column([int(k) * (1 + gap) for k, gap in zip(ks, gaps, strict=True)])
    chance = unexpanded(coin, ks, len(ks), positive=True)
    yield gap
    yield near / k - 1
    yield ln(near) - ln(k)
    yield (2 * ln(near) - ln(by_class(ks * ks))) / 3
    yield (ln(k) - ln(near)) / ln("1/2")
    yield (near / k - 1) ** 3 * pi
    yield ln(chance + gap * chance) - k * ln("2/3")
    yield ln(near + 3 * k) - ln(k) - ln(4)
    yield (sqrt(k) + gap) - sqrt(by_class(4 * ks)) / 2
    yield exp(gap) - 1


@pytest.mark.parametrize("gaps", [GAPS, GAPS[:0:-1], GAPS[7::2] * 3, [GAPS[0], GAPS[9], GAPS[0], GAPS[5]]])
def test_signs_and_floors_at_each_depth_of_a_near_tie(gaps):
    sides = [(gap > 0) - (gap < 0) for gap in gaps]
    for value in disguises(gaps):
        assert classes.all_signs(value.node).tolist() == sides
        assert classes.all_signs((value * value).node).tolist() == list(map(abs, sides))
        found = classes.enclose(value.node).signs()
        assert np.all((found == sides) | (found == UNKNOWN))
    for value in islice(disguises(gaps), 4):
        for offset in (0, 5, -(2**49), 2**70):
            whole = classes.exact(floor(value + offset).node).spread(len(gaps))[0]
            assert whole.tolist() == [offset - (side < 0) for side in sides]


@pytest.mark.parametrize("seed", range(4))
def test_the_first_least_among_near_ties(seed):
    gaps = random.Random(seed).choices(GAPS[: 9 + seed % 2 * 2][seed:] + GAPS[:1], k=7)
    first = gaps.index(min(gaps))
    for value in islice(disguises(gaps), 4):
        for node in (value.node, (value + 5).node):
            least = wrap(classes.at(node, first))
            for bound in (None, least, least + 1, least + GAPS[7]):
                place, found, tied = classes.first_least(node, None if bound is None else bound.node)
                assert (place, wrap(found), tied) == (first, least, bound is least)
            assert classes.first_least(node, (least - GAPS[7]).node) is None
            assert classes.first_least(node, (least - 100).node) is None


def test_the_least_of_one_value():
    found = [classes.first_least(pi.node, bound) for bound in (None, Real(3).node, pi.node, Real(4).node)]
    assert found == [(0, pi.node, False), None, (0, pi.node, True), (0, pi.node, False)]


@pytest.mark.parametrize("seed", range(3))
def test_the_largest_among_near_ties(seed):
    pick = random.Random(seed)
    rows = [[1 + gap for gap in pick.choices(GAPS[3 * seed : 9], k=12)] for _ in range(4)]
    expected = [max(*xs, 1) for xs in zip(*rows, strict=True)]
    best = largest([*map(column, rows), Real(1), -inf])
    assert best == column(expected)
    assert largest([*(ln(column(row)) for row in rows), Real(0)]) == ln(column(expected))


def test_a_question_splits_the_classes_by_its_answer():
    xs = np.array([3, -1, 0, 3, -2, 0])

    def split(question):
        return [(at.tolist(), found) for at, found in classes.cases(6, lambda at: question(by_class(xs[at])))]

    assert split(Real.sign) == [([0, 3], 1), ([1, 4], -1), ([2, 5], 0)]
    assert split(lambda x: x >= 0) == [([0, 2, 3, 5], True), ([1, 4], False)]
    assert split(lambda x: (x * x >= 0, x * x > 0)) == [([0, 1, 3, 4], (True, True)), ([2, 5], (True, False))]
    square = by_class(xs) ** 2
    assert square >= 0 and classes.all_signs(square.node).tolist() == [1, 1, 0, 1, 1, 0]


def test_only_the_classes_that_cannot_be_told_are_undecided():
    tie, xs = sqrt(3 + 2 * sqrt(2)) - 1 - sqrt(2), np.array([0, 1, 0, 2])

    def answer(at, question):
        try:
            return question(by_class(xs[at]) + by_class(at + 1) * tie)
        except Undecided:
            return None

    with limits.raised(precision_bits=1024):
        for question, expected in (
            (Real.sign, [None, 1, None, 1]),
            (lambda x: x >= 0, [None, True, None, True]),
            (lambda x: largest([x, Real(0)]) > 0, [None, True, None, True]),
        ):
            found = {
                i: side for at, side in classes.cases(4, lambda at, q=question: answer(at, q)) for i in at
            }
            assert [found[i] for i in range(4)] == expected
        assert classes.all_signs((by_class(xs) * tie).node).tolist() == [0, UNKNOWN, 0, UNKNOWN]


def test_powers_that_differ_by_class():
    bases, exponents = (
        ["4", "-2", "0", "0", "1/4", "9", "-1", "2", "0"],
        ["1/2", "-3", "0", "2", "-3/2", "0", str(2**70 + 1), "-1", "-1"],
    )

    def power(at):
        try:
            value = column(np.take(bases, at)) ** column(np.take(exponents, at))
            return [wrap(classes.at(value.node, i)) for i in range(len(at))]
        except Undefined:
            return [None] * len(at)

    found = {i: x for at, xs in classes.cases(9, power) for i, x in zip(at, xs, strict=True)}
    assert [found[i] for i in range(9)] == [2, "-1/8", 1, 0, 8, 1, -1, "1/2", None]
    for work in (
        lambda: exp(column([1, 10**10])),
        lambda: column([1, 3]) ** 10**10,
        lambda: 3 ** column([1, 10**10]),
    ):
        with pytest.raises(TooLarge, match="power_bits"):
            work()
    assert column([1, 3]) ** 10**8 > 0 and exp(column([1, -(10**8)])) > 0


def test_two_classes_keep_their_own_likelihoods():
    chance = unexpanded(coin, np.array([1, 2]), 2, positive=True)
    assert chance == column(["2/3", "4/9"]) and chance.sign() == 1
    assert largest([-chance, -inf]) == -chance and largest([chance, inf]) == inf


def test_a_tie_among_logarithms_with_huge_coefficients():
    k, near = column([2, 3, 5]), column([2, 3, 5 + GAPS[10]])
    value = column([1, 2**70, 1]) * (ln(near) - ln(k)) + ln(column([4, 9, 25])) - 2 * ln(k)
    assert classes.all_signs(value.node).tolist() == [0, 0, -1]


def test_a_class_that_the_filter_cannot_place_among_others_that_it_can():
    def value(offsets):  # the two middle classes are just under their offsets minus 100
        k, scale = column([2, 3, 7, 5]), column([0, 2**90, 2**90, 0])
        near = column([2, 3 - Fraction(300, 2**90), 7 - Fraction(700, 2**90), 5])
        return scale * (ln(near) - ln(k)) + column(offsets)

    for bound in (None, Real(10).node):
        assert classes.first_least(value([1, 5, 6, 2]).node, bound)[0] == 1
        assert classes.first_least(value([2, 200, 300, 1]).node, bound)[0] == 3
    assert floor(value(["1/2", 5, 6, "5/2"])) == column([0, -96, -95, 2])
    assert floor(column(["1/2", 2**70 + Fraction(1, 2)])) == column([0, 2**70])


def test_a_choice_or_a_power_knows_only_what_holds_in_every_class():
    node = leaves.choice([column([1, 2]).node, column([-3, -4]).node], np.array([0, 1]))
    assert classes.all_signs(node).tolist() == [1, -1] and classes.exact(node).entries() == [1, -4]
    assert node.rational and (column([2, 3]) ** column([1, 2])).node.rational


def test_exact_arrays_take_rational_logarithms_and_leave_all_others():
    x, y = by_class(np.array([2, 3, 5])), by_class(np.array([4, 8, 26]))
    assert classes._exact_signs((2 * ln(x) - ln(y)).node).tolist() == [0, 1, -1]
    for other in (pi * ln(x), ln(x + pi), ln(x) ** 2, ln(x) * ln(y)):
        assert classes._exact_signs((other - ln(y)).node) == UNKNOWN
