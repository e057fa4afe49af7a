"""One value for each of many classes of sequences, decided a whole array at a time.

Code that works on such values is written as if for one. When it asks a question whose answer differs by
class, `Split` is raised, and `cases` runs that code again on each group. A sign is sought by the float
filter, then by the filter after cancelling, then in Arb's balls, then in exact columns, and last one class at a time.
"""

from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush
from math import lcm
from typing import Any

import numpy as np

from exactinduct import limits
from exactinduct.errors import TooLarge, Undecided
from exactinduct.exact import leaves, nodes, signs
from exactinduct.exact.arithmetic import Arithmetic, Ball, Balls, ball_sign, balls
from exactinduct.exact.ball_columns import BallColumn, BallColumns
from exactinduct.exact.cancellation import cancel
from exactinduct.exact.columns import COLUMNS, Array, Column, integers
from exactinduct.exact.enclosures import LN2, UNKNOWN, Enclosure, Enclosures
from exactinduct.exact.leaves import Choice, Entries
from exactinduct.exact.nodes import Ln, Log1p, Node, Sum
from exactinduct.exact.rational import Q
from exactinduct.exact.rounding import POWER_BITS

_SHARP = 2.0**-16  # an enclosure wider than this is worth cancelling for


class Split(Exception):
    """A question has different answers, given here, for the classes at hand."""

    def __init__(self, answers: Array) -> None:
        self.answers = answers


def agreed(answers: Array) -> Any:
    """The one answer of all classes, or `Split`."""
    if (answers != answers[0]).any():
        raise Split(answers)
    return answers[:1].tolist()[0]


def cases[T](size: int, work: Callable[[Array], T]) -> Iterator[tuple[Array, T]]:
    """Run `work` on the indices of all classes, in as many groups as it asks for, by their first members."""
    waiting = [(0, np.arange(size))]
    while waiting:
        limits.check_time()
        _, indices = heappop(waiting)
        try:
            result = work(indices)
        except Split as split:
            order = np.argsort(split.answers, kind="stable")
            ordered = split.answers[order]
            for group in np.split(indices[order], np.flatnonzero(ordered[1:] != ordered[:-1]) + 1):
                heappush(waiting, (int(group[0]), group))
        else:
            yield indices, result


def at(node: Node, index: int) -> Node:
    """The value of one class."""
    return leaves.take(node, np.array([index]))


def _some(node: Node, indices: Array) -> Node:
    return node if len(indices) == node.size else leaves.take(node, indices)


def _computed[T](root: Node, arithmetic: Arithmetic, single: Callable[[Node], T]) -> T:
    """A node in an arithmetic of arrays. `single` gives the parts that all classes share."""

    def visit(node: Node, values: list[T]) -> Any:
        limits.check_time()
        return node.compute(arithmetic, values)

    return nodes.fold(root, visit, lambda node: None if node.size else single(node))


def exact(root: Node) -> Column:
    """The fractions of a node that is built from rationals alone."""
    return _computed(root, COLUMNS, lambda node: COLUMNS.number(signs.expand(node)))


def in_balls(root: Node, arithmetic: Balls) -> BallColumn:
    """A ball for each class."""
    return _computed(
        root, BallColumns(arithmetic), lambda node: BallColumn([signs.ball(node, arithmetic.bits)])
    )


def _fair_ball(node: Node) -> Ball:
    """A ball around a single value, with one more effort if the first is blurred."""
    for ball in signs.narrowing(node):
        if ball.rel_accuracy_bits() >= 24:
            return ball
    if any(child.children for child in node.children):
        return signs.ball(signs.simpler(node, signs.CANCELLED))
    return signs.ball(node, 16 * signs.FIRST_BITS)


def _enclose_single(node: Node) -> Enclosure:
    if node.enclosure is None:
        node.enclosure = Enclosure.from_ball(_fair_ball(node))
    return node.enclosure


def enclose(root: Node) -> Enclosure:
    """The float filter's view of a node."""
    arithmetic = Enclosures()

    def visit(node: Node, values: list[Enclosure]) -> Enclosure:
        if isinstance(node, Sum):  # the terms that all classes share are added first, in Arb
            common = nodes.linear([part for part in nodes.summands(node) if not part[0].size])
            terms = [
                value if factor == 1 else -value if factor == -1 else value * arithmetic.number(factor)
                for (term, factor), value in zip(node.terms.items(), values, strict=True)
                if term.size
            ]
            node.enclosure = arithmetic.sum(
                terms if common is nodes.ZERO else [*terms, _enclose_single(common)]
            )
        else:
            node.enclosure = node.compute(arithmetic, values)
        return node.enclosure

    with np.errstate(all="ignore"):  # an infinite or NaN error is how an enclosure says that it does not know
        return nodes.fold(root, visit, lambda node: node.enclosure if node.size else _enclose_single(node))


def check_power(logarithm: Node) -> None:
    """Refuse a power whose natural logarithm is surely this far from 0."""
    if logarithm.size:
        view = enclose(logarithm)
        size = np.max(abs(view.shifted(0)) * np.less(view.error, 0.5))
    else:
        size = float(_fair_ball(logarithm).abs_lower())
    if size > 1:
        POWER_BITS.check(int(min(size, 2.0**62) / LN2), "The size in bits of a power")


def _filtered(enclosure: Enclosure, size: int) -> Array:
    return np.broadcast_to(enclosure.signs(), size).copy()


def likely_largest(terms: Sequence[Node]) -> Array:
    """For each class, the place of the term that looks largest. A guide only."""
    views = [enclose(term) for term in terms]
    lowest = min(np.min(view.exponent) for view in views)
    ranks = [view.rank(lowest) for view in views]
    best, places = ranks[0], np.zeros(max(1, *(term.size for term in terms)), np.int64)
    for place, rank in enumerate(ranks[1:], 1):
        np.putmask(places, np.broadcast_to(rank > best, len(places)), place)
        best = np.maximum(best, rank)
    return places


def _largest(terms: tuple[Node, ...]) -> int | None:
    place: int = agreed(likely_largest(terms))
    return place if agreed(np.atleast_1d(enclose(terms[place]).signs() == 1)) else None


def _cancelled(node: Node, indices: Array) -> Iterator[tuple[Array, Node]]:
    def opened(part: Node, _: list[object]) -> None:
        if isinstance(part, Choice) and any(option.size for option in part.children):
            agreed(part.places)  # with one choice for all, it is that option, whose terms can cancel

    def work(group: Array) -> Node:
        nodes.fold(some := _some(node, indices[group]), opened, lambda part: None if part.size else part)
        return cancel(some, _largest)

    for group, form in cases(len(indices), work):
        yield indices[group], form


def _sharpened(node: Node) -> Enclosure:
    """The filter's view, with like terms cancelled wherever they blur it."""
    view = enclose(node)
    if not node.sharp:
        node.sharp = True
        blurred = np.flatnonzero(
            np.broadcast_to(~np.less(view.error, _SHARP) & (view.mantissa != 0), node.size)
        )
        for indices, form in _cancelled(node, blurred) if len(blurred) else ():
            better, old = enclose(form), view.take(indices)
            view = view.put(node.size, indices, better.where(~np.greater(better.error, old.error), old))
        node.enclosure = view
    return view


def _as_rational(node: Node) -> Node | None:
    """A value built from rationals alone that has the same sign, if `node` is one or a sum of their logarithms."""
    if node.rational:
        return node
    logarithms = []
    for term, coefficient in nodes.summands(node):
        factors = nodes.factors_of(term)
        logged = [factor for factor, power in factors if isinstance(factor, Ln | Log1p) and power == 1]
        if len(logged) != 1 or not logged[0].children[0].rational:
            return None
        weight = nodes.linear([(nodes.divide(term, logged[0]), coefficient)])
        if not weight.rational:
            return None
        argument = nodes.linear([(logged[0].children[0], 1)], Q(isinstance(logged[0], Log1p)))
        logarithms.append((argument, exact(weight).reduced()))
    scale = COLUMNS.number(
        Q(lcm(*{int(d) for _, weight in logarithms for d in np.unique(weight.denominators)}))
    )
    powers = [(base, (weight * scale).reduced().numerators) for base, weight in logarithms]
    if any(abs(exponents).max() > 2**16 for _, exponents in powers):
        return None
    return nodes.subtract(
        nodes.multiply(*(leaves.power(b, e.astype(np.int64)) for b, e in powers)), nodes.ONE
    )


def _close_signs(node: Node) -> Array:
    """Signs that the filter could not give."""
    factors = nodes.factors_of(node)
    if len(factors) > 1 or not node.size:
        return _product_signs(factors, max(node.size, 1))
    found = np.full(node.size, UNKNOWN, np.int8)
    for bits in (signs.FIRST_BITS, 16 * signs.FIRST_BITS):
        left = np.flatnonzero(found == UNKNOWN)
        # Ties are common and no ball settles one, so a few classes are tried before all.
        if len(left) and (_ball_signs(_some(node, left[:: len(left) // 4 + 1]), bits) != UNKNOWN).any():
            found[left] = _ball_signs(_some(node, left), bits)
    if len(left := np.flatnonzero(found == UNKNOWN)):
        rest = _some(node, left)
        found[left] = _exact_signs(rest) if rest.size else UNKNOWN
    return found


def _ball_signs(node: Node, bits: int) -> Array:
    with balls(bits) as arithmetic:
        found = map(ball_sign, in_balls(node, arithmetic).balls)
        return np.array([UNKNOWN if side is None else side for side in found], np.int8)


def _exact_signs(node: Node) -> Array | int:
    try:
        rational = _as_rational(node)
        return UNKNOWN if rational is None else exact(rational).signs()
    except TooLarge:
        limits.check_time()
        return UNKNOWN


def _product_signs(factors: list[tuple[Node, nodes.Exponent]], size: int) -> Array:
    found, unknown = np.ones(size, np.int8), np.zeros(size, bool)
    for factor, exponent in factors:
        each = _array_signs(factor) if factor.size else np.array([_sign_or_unknown(factor)], np.int8)
        unknown |= each == UNKNOWN
        found *= np.sign(each if exponent.numerator % 2 else abs(each))
    return np.where(unknown & (found != 0), np.int8(UNKNOWN), found)


def _sign_or_unknown(node: Node) -> int:
    limits.check_time()
    try:
        return signs.sign(node)
    except Undecided:
        return UNKNOWN


def _array_signs(node: Node) -> Array:
    if node.sign == nodes.POSITIVE:
        return np.ones(node.size, np.int8)
    if isinstance(node, Entries):
        return node.column.signs()
    found = _filtered(enclose(node), node.size)
    if (found == UNKNOWN).any():
        found = _filtered(_sharpened(node), node.size)
    if (found == UNKNOWN).any():
        for indices, form in _cancelled(node, np.flatnonzero(found == UNKNOWN)):
            found[indices] = _close_signs(form)
    return found


def all_signs(node: Node) -> Array:
    """The sign of each class's value, or UNKNOWN."""
    found, precision = _array_signs(node), signs.PRECISION_BITS.value
    for index in np.flatnonzero(found == UNKNOWN).tolist():
        with limits.raised(precision_bits=precision):
            found[index] = _sign_or_unknown(at(node, index))
        if found[index] == UNKNOWN:  # it took the full precision, and the others are likely the same
            precision = min(precision, 2**11)
    if node.enclosure is not None and not found.all():
        node.enclosure = node.enclosure.put(node.size, np.flatnonzero(found == 0), Enclosure(0.0, 0, 0.0))
    return found


def sign(node: Node, classify: Callable[[Any], Any] = lambda found: found) -> Any:
    """What `classify` makes of the sign of a value, if all classes agree on that."""
    if not node.size:
        return classify(signs.sign(node))
    if node.sign == nodes.POSITIVE:
        return classify(1)
    found = _known_signs(node, np.arange(node.size), node.size)
    if found.min() > 0:
        node.sign = nodes.POSITIVE
    return agreed(classify(found))


def maximum(options: list[Node]) -> Node:
    """The largest of some values, for each class. The classes are not split, so many options cost little."""
    places, settled = likely_largest(options), False
    while not settled:
        best, settled, guess = leaves.choice(options, places), True, places.copy()
        for rival, option in enumerate(options):
            with np.errstate(all="ignore"):
                found = _filtered(enclose(best) + -enclose(option), len(guess))
            doubts = np.flatnonzero(((found < 0) | (found == UNKNOWN)) & (guess != rival))
            for leader in np.unique(guess[doubts]).tolist():
                here = doubts[guess[doubts] == leader]
                beaten = here[_known_signs(nodes.subtract(options[leader], option), here, len(guess)) < 0]
                places[beaten], settled = rival, settled and not len(beaten)
    return best


def _known_signs(node: Node, indices: Array, size: int) -> Array:
    """The signs of some of the classes. Any that are unknown are split off, to raise `Undecided` by themselves."""
    some = _some(node, indices)
    found = np.broadcast_to(all_signs(some) if some.size else _sign_or_unknown(some), len(indices))
    if (found == UNKNOWN).any():
        agreed(np.isin(np.arange(size), indices[found == UNKNOWN]))
        signs.sign(at(node, 0))  # raises, with the reason, unless full precision helps
        raise Split(np.arange(size) > 0)
    return found


def floor(node: Node) -> Node:
    """The greatest integer not above each value."""
    if not node.size:
        return nodes.number(Q(signs.floor(node)[0]))
    view = enclose(node)
    with np.errstate(all="ignore"):
        values = np.broadcast_to(view.shifted(0), node.size)
        close = (np.max(view.weights()) <= 50) & (abs(values) * view.error < 0.25)
    if not close.all():
        return leaves.entries(Column.whole(integers([signs.floor(at(node, i))[0] for i in range(node.size)])))
    nearest = np.rint(values).astype(np.int64)
    gap = nodes.subtract(node, leaves.entries(Column.whole(nearest)))
    found = _known_signs(gap, np.arange(node.size), node.size)
    return leaves.entries(Column.whole(nearest - (found < 0)))


def first_least(node: Node, bound: Node | None) -> tuple[int, Node, bool] | None:
    """The first class with the least value, that value, and whether it equals `bound`. None if all exceed it."""
    if not node.size:
        side = -1 if bound is None else signs.sign(nodes.subtract(node, bound))
        return None if side > 0 else (0, node, side == 0)
    view = _sharpened(node)

    def value(index: int) -> Node:
        return at(node, index) if view.take(index).mantissa else nodes.ZERO

    pivot = -1  # the class whose value is the bound
    if bound is None:
        bound = value(pivot := _likely_least(view, node.size))
    alive = np.flatnonzero(~np.broadcast_to(view.far_above(_enclose_single(bound)), node.size))
    while len(alive):
        guide = view.take(alive)
        with np.errstate(all="ignore"):
            found = _filtered(guide + -_enclose_single(bound), len(alive))
        found[alive == pivot] = 0
        if len(close := np.flatnonzero(found == UNKNOWN)) and not (found < 0).any():
            gap = nodes.subtract(_some(node, alive[close]), bound)
            found[close] = all_signs(gap) if gap.size else signs.sign(gap)
            if (found == UNKNOWN).any():
                raise Undecided("Two values agree very closely, and no rule shows which is less.")
            guide = guide.put(len(alive), close, enclose(gap)) if (found < 0).any() else guide
        lower = np.flatnonzero(found < 0)
        if not len(lower):
            return (int(alive[found == 0][0]), bound, pivot < 0) if (found == 0).any() else None
        bound = value(pivot := alive[lower[_likely_least(guide.take(lower), len(lower))]])
        alive = alive[(found < 0) | (found == UNKNOWN)]
    return None


def _likely_least(view: Enclosure, size: int) -> int:
    ranks = np.broadcast_to(view.rank(), size)
    least = np.flatnonzero(ranks == ranks.min())
    return int(least[len(least) // 2])  # where floats cannot tell, halve the field
