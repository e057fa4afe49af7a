"""Sums and products over classes of sequences, such as an expectation: enclosed, and written out on demand."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import numpy as np

from exactinduct import limits
from exactinduct.exact import nodes, signs
from exactinduct.exact.arithmetic import RATIONALS, Arithmetic, Ball, Value, balls
from exactinduct.exact.classes import at, enclose, exact, in_balls
from exactinduct.exact.columns import Array, Column
from exactinduct.exact.leaves import Formula, take
from exactinduct.exact.nodes import Node
from exactinduct.exact.rational import Q
from exactinduct.exact.real import Real, total, unexpanded, wrap

_PIECE = 512


@dataclass(frozen=True)
class WeightedSum:
    """The sum, over this many classes, of a positive rational weight times a value."""

    weights: Real
    values: Real
    classes: int

    def ball(self, bits: int) -> Ball:
        """A ball around the sum, at this precision, or by the float filter if that is 0."""
        with np.errstate(all="ignore"), balls(bits or signs.FIRST_BITS) as ar:
            if bits:
                terms = in_balls(self.weights.node, ar) * in_balls(self.values.node, ar)
                return ar.sum(np.broadcast_to(terms.balls, self.classes))
            return (enclose(self.weights.node) * enclose(self.values.node)).total(self.classes).to_ball()

    def written_out(self) -> Real:
        """The exact sum."""
        if self.values.infinite:
            return self.values
        if self.classes > _PIECE:  # so that long numbers are never held for all classes at once
            pieces = (
                np.arange(start, min(start + _PIECE, self.classes))
                for start in range(0, self.classes, _PIECE)
            )
            return total(self._of(indices).written_out() for indices in pieces)
        weights = exact(self.weights.node)
        parts = nodes.summands(self.values.node)
        return wrap(
            nodes.linear((node, w * c) for term, c in parts for node, w in self._by_class(term, weights))
        )

    def _of(self, indices: Array) -> WeightedSum:
        weights, values = (wrap(take(x.node, indices)) for x in (self.weights, self.values))
        return WeightedSum(weights, values, len(indices))

    def _by_class(self, term: Node, weights: Column) -> Iterator[tuple[Node, Q]]:
        plain = nodes.monomial(pair for pair in nodes.factors_of(term) if _adds_up_cheaply(*pair))
        rest = nodes.monomial(pair for pair in nodes.factors_of(term) if not _adds_up_cheaply(*pair))
        scaled = Column(*(weights * exact(plain)).spread(self.classes))
        if not rest.size:
            yield rest, _column_total(scaled)
            return
        for index, weight in enumerate(scaled.entries()):
            limits.check_time()
            yield at(rest, index), weight


def _adds_up_cheaply(factor: Node, exponent: nodes.Exponent) -> bool:
    """Whether to expand a factor. Fractions over many different likelihoods have no small sum."""
    if not factor.rational or not isinstance(exponent, int):
        return False
    return exponent > 0 or not nodes.fold(factor, lambda n, inner: isinstance(n, Formula) or any(inner))


def _column_total(column: Column) -> Q:
    tops, bottoms = (part.tolist() for part in column.fields())
    if (column.denominators == bottoms[0]).all():
        return Q(sum(tops), bottoms[0])
    by_denominator: dict[int, int] = {}
    for top, bottom in zip(tops, bottoms, strict=True):
        by_denominator[bottom] = by_denominator.get(bottom, 0) + top
    return RATIONALS.sum(Q(top, bottom) for bottom, top in by_denominator.items())


class _LongSum(signs.Deferred):
    __slots__ = ("again", "first", "written")

    def __init__(
        self, first: Ball, again: Callable[[int | None], Real], length: int, *, rational: bool
    ) -> None:
        super().__init__(rational=rational)
        self.first, self.again, self.length = first, again, length
        self.written: Node | None = None

    def compute(self, arithmetic: Any, values: list[Value]) -> Value:
        if self.written is not None:
            return signs.ball(self.written, arithmetic.bits)
        node = self if arithmetic.bits <= signs.FIRST_BITS else self.again(arithmetic.bits).node
        return cast(_LongSum, node).first

    def written_out(self) -> Node:
        if self.written is None:
            self.written = self.again(None).node
        return self.written


def summed(
    parts: Iterable[WeightedSum | Real], bits: int | None, again: Callable[[int | None], Real]
) -> Real:
    """The total of some sums: exactly if `bits` is None, by the float filter if it is 0, and else in balls.

    None of their classes is kept. When more is asked of the result, `again(bits)` computes it anew.
    """
    if bits is None:
        return total(part if isinstance(part, Real) else part.written_out() for part in parts)
    found, infinities, rational, length = [], [], True, 0
    for part in parts:
        values = part if isinstance(part, Real) else part.values
        rational &= values.node.rational
        length += getattr(part.node, "length", 0) if isinstance(part, Real) else part.classes
        if values.infinite:
            infinities.append(values)
        elif isinstance(part, Real):
            found.append(
                part.node.first
                if isinstance(part.node, _LongSum)
                else signs.ball(part.node, bits or signs.FIRST_BITS)
            )
        else:
            found.append(part.ball(bits))
    if infinities:
        return total(infinities)
    with balls(bits or signs.FIRST_BITS) as ar:
        return wrap(_LongSum(ar.sum(found), again, length, rational=rational))


def _product(factors: list[Q], ar: Arithmetic, _: Array) -> Value:
    return ar.product(map(ar.number, factors))


def product_of(parts: Iterable[tuple[Real, int]]) -> Real:
    """The product of all values of some groups of classes, each given with its number of classes."""
    rationals, others, result = [], [], Real(1)
    for values, classes in parts:
        if values.infinite:
            result *= values if classes % 2 else abs(values)
        elif values.node.rational:
            tops, bottoms = exact(values.node).spread(classes)
            rationals.append(
                RATIONALS.product(map(Q, tops.tolist())) / RATIONALS.product(map(Q, bottoms.tolist()))
            )
        else:
            others += [at(values.node, index) for index in range(classes)]
    sign = 0 if 0 in rationals else (-1) ** sum(value < 0 for value in rationals)
    size = unexpanded(partial(_product, list(map(abs, rationals))), np.empty(0), positive=sign != 0)
    return result * (size * wrap(nodes.multiply(*others)) * sign)


def canonical(node: Node) -> Node:
    """A single value with its small logarithms over primes, so that equal running totals are one node."""
    parts: list[tuple[Node, Q]] = []
    for term, coefficient in nodes.summands(signs.with_fractions(node)):
        if (x := nodes.logged(term)) and x.height_bits() <= 32:
            for part, side in ((x.p, coefficient), (x.q, -coefficient)):
                parts += [(nodes.ln(nodes.number(Q(prime))), side * power) for prime, power in part.factor()]
        else:
            parts.append((term, coefficient))
    return nodes.linear(parts)
