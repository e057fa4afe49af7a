"""How far a claim is from being false, in floats. It steers a search, and decides nothing.

A distance is kept as its logarithm, since a slack can be far below the least float. It has two rows: the
plain slack, by which the closest case is chosen, and the one that a climb steers by, in its own `Style`.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np

from exactinduct.claims import Term
from exactinduct.errors import Error
from exactinduct.exact import Real, classes
from exactinduct.exact.columns import Array
from exactinduct.exact.enclosures import LN2
from exactinduct.limits import check_time
from exactinduct.verification.faults import RowFault
from exactinduct.verification.meaning import Meaning

MET, TIED, FAR = -1e15, -1e14, 25.0  # no distance; an exact tie that is not enough; an infinite distance
_SIGNS = {"<": (1,), "<=": (0, 1), "==": (0,), "!=": (-1, 1)}  # of a margin, where its relation holds


class Style(NamedTuple):
    """No one measure suits every claim, so each climb takes its own."""

    relative: bool = False  # to what is compared, so that making both sides small gains nothing
    shun_ties: bool = False  # a bound that is tight somewhere draws every climb to that place
    in_order: bool = True  # meet a premise first, and only then look at the conclusion
    focus: int | None = None  # the one part of an `and` to break: the least slack would hide the others


def _level(distance: float) -> Array:
    return np.full((2, 1), distance)


def _logarithm(value: Real) -> tuple[Any, Any]:
    """The likely sign of each finite value, and the logarithm of its size."""
    view = classes.enclose(value.node)
    known = np.less(view.error, 1) & (view.mantissa != 0)
    size = np.log(np.where(known, abs(view.mantissa), 1.0)) + view.exponent * LN2
    return np.sign(view.mantissa) * known, np.where(known, size, TIED)


def _summands(term: Term, side: int) -> Iterator[tuple[Term, int]]:
    if term.op in ("sum", "negate"):
        for part in term.arguments:
            yield from _summands(part, -side if term.op == "negate" else side)
    else:
        yield term, side


class Guide(Meaning):
    """The exact values of terms, and distances besides."""

    @cached_property
    def _distances(self) -> dict[tuple[Term, bool], Array]:
        return {}

    def distance(self, term: Term, wanted: bool, style: Style) -> Array:
        """How far a truth is from being `wanted`, for each class."""
        if (key := (term, wanted)) not in self._distances:
            try:
                self._distances[key] = self._distance(term, wanted, style)
            except Error, RowFault:  # a guard in the claim has kept the exact judgement away from this part
                check_time()
                self._distances[key] = _level(0.0)
        return self._distances[key]

    def _distance(self, term: Term, wanted: bool, style: Style) -> Array:
        op, arguments = term.op, term.arguments
        if op == "compare":
            return self._comparison(term, wanted, style)
        if op == "if":
            return self.distance(self.branch(term), wanted, style)
        if op == "not":
            return self.distance(arguments[0], not wanted, style)
        if op == "ever":  # the last prefix is the one that a search can still change
            if self.truth(term) == wanted:
                return _level(MET)
            return np.maximum(self.distance(arguments[0], wanted, style), TIED if wanted else 0.0)
        if op == "implies" and not wanted:
            premise, conclusion = (
                self.distance(arguments[0], True, style),
                self.distance(arguments[1], False, style),
            )
            first = np.where(premise > MET / 2, 4 * FAR + np.maximum(premise, -2 * FAR), conclusion)
            return first if style.in_order else np.array([first[0], np.logaddexp(premise, conclusion)[1]])
        parts: Iterable[tuple[Any, Term, bool]] = ((self, part, wanted) for part in arguments)
        if op == "implies":
            op, parts = "or", zip((self, self), arguments, (False, True), strict=True)
        elif op == "loop":
            op, parts = term.detail[0], ((inner, arguments[2], wanted) for inner in self.passes(term))
        distances = (guide.distance(part, aim, style) for guide, part, aim in parts)
        if (op == "and") == wanted:
            return reduce(np.logaddexp, distances, _level(MET))
        ways = list(distances)
        nearest = reduce(np.minimum, ways, _level(np.inf))
        if style.focus is None or wanted or not ways:
            return nearest
        return np.array(np.broadcast_arrays(nearest[0], ways[style.focus % len(ways)][1]))

    def _comparison(self, term: Term, wanted: bool, style: Style) -> Array:
        lesser, greater = term.arguments[:: -1 if ">" in term.detail else 1]
        margin = self.number(lesser).margin(self.number(greater))
        sign, size = (np.array(margin.infinite), FAR) if margin.infinite else _logarithm(margin)
        steer = size
        if style.relative and not margin.infinite:
            steer = self._relative(size, [*_summands(greater, 1), *_summands(lesser, -1)])
        if style.shun_ties or wanted:
            steer = np.where(sign == 0, 0.0 if wanted else FAR, steer)
        holds = reduce(np.logical_or, (sign == each for each in _SIGNS[term.detail.replace(">", "<")]))
        return np.where(holds == wanted, MET, np.reshape(np.broadcast_arrays(size, steer), (2, -1)))

    def _relative(self, size: Any, summands: list[tuple[Term, int]]) -> Any:
        """The size of a margin a - b, where a and b are sums of positive terms, as that of ln(a/b)."""
        above: Any = TIED
        below: Any = TIED
        for term, side in summands:
            if not (value := self.number(term)).infinite:
                sign, logarithm = _logarithm(value)
                above = np.maximum(above, np.where(sign == side, logarithm, TIED))
                below = np.maximum(below, np.where(sign == -side, logarithm, TIED))
        scale = np.minimum(above, below)
        ratio = size - np.where(scale > TIED, scale, 0.0)
        return np.where(ratio < -30, ratio, np.log(np.logaddexp(0.0, np.maximum(ratio, -30))))
