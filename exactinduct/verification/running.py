"""The tracker of a `total`, a `product` or an `ever`: its exact value so far."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from exactinduct.claims.evaluation import Evaluation
from exactinduct.claims.terms import Term
from exactinduct.errors import Error, InvalidInput, Undecided
from exactinduct.exact import Q, Real, classes, inf, leaves, rational
from exactinduct.exact.columns import Array, Column
from exactinduct.exact.nodes import Number
from exactinduct.exact.real import ONE, ZERO, by_class, wrap
from exactinduct.exact.sums import canonical
from exactinduct.verification.batch import Batch, Fields, Tracker, identities, numbered
from exactinduct.verification.faults import outcomes

RATIONAL, IRRATIONAL, INFINITE, MINUS_INFINITE, FAULT = range(5)
SHORT_BITS = 2**13
type Scalar = Q | Real  # one value: a `Q` while it is short, since a `Real` costs more but has limits


def as_scalar(value: Real) -> Scalar:
    """One value as a `Q`, if it is a short fraction that is written out."""
    node = value.node
    if isinstance(node, Number) and not value.infinite and node.value.height_bits() <= SHORT_BITS:
        return node.value
    return value


def are_short(values: Iterable[Scalar]) -> bool:
    """Whether all of some values are `Q`s."""
    return {Q}.issuperset(map(type, values))


def _without_traceback(error: Error) -> Error:
    return type(error)(*error.args)  # a traceback would hold every array


def _followed(term: Term, before: Scalar, inner: Callable[[], Scalar]) -> Scalar:
    """The value one step on, from that of its argument at that step, which is asked for only if it matters."""
    if term.op == "ever":
        return before or inner()
    if term.op == "total":
        return before + inner()
    return before if term.detail and not before else before * inner()


def carried(term: Term, before: Scalar | Error, inner: Callable[[], Scalar]) -> Scalar | Error:
    """The value on one sequence a step later, or the error that has left it without one."""
    if isinstance(before, Error):
        return before
    try:
        value = _followed(term, before, inner)
    except (InvalidInput, Undecided) as error:
        return _without_traceback(error)
    if not isinstance(value, Real) and value.height_bits() <= SHORT_BITS:
        return value
    return as_scalar(wrap(canonical(Real(value).node), Real(value).infinite))


def given(value: Scalar | Exception) -> Scalar:
    """A value that was kept, or the error that was kept in its place."""
    if isinstance(value, Exception):
        raise _without_traceback(value) if isinstance(value, Error) else value
    return value


def _fields(values: list[Scalar | Error]) -> Fields:
    """The fields of a class for each value."""
    kinds, others, rationals = np.zeros(len(values), np.int8), np.empty(len(values), object), []
    for place, value in enumerate(values):
        if isinstance(value, Error):
            kinds[place], others[place] = FAULT, value
        elif isinstance(value, Real) and value.infinite:
            kinds[place] = INFINITE if value.infinite > 0 else MINUS_INFINITE
        elif isinstance(value, Real) and not isinstance(value.node, Number):
            kinds[place], others[place] = IRRATIONAL, value.node
        rationals.append(Q(0) if kinds[place] else rational(value))
    return kinds, *Column.of(rationals).spread(len(values)), others


class RunningTracker(Tracker):
    """Fields: the kind of value, the numerator and denominator of a rational, and any other value or error.

    An error is kept, not raised, because a guard in the claim may never ask for this value.
    """

    def __init__(self, term: Term, evaluation: Callable[[Batch], Evaluation]) -> None:
        self.term, self.evaluation = term, evaluation

    def initial(self) -> Fields:
        start = np.array([int(self.term.op == "product")])
        return np.zeros(1, np.int8), start, np.ones(1, np.int64), np.empty(1, object)

    def value(self, batch: Batch) -> Real:
        """The value so far."""
        kinds, tops, bottoms, others = batch.fields(self)
        kind = classes.agreed(kinds)
        if kind == RATIONAL:
            return by_class(Column(tops, bottoms))
        if kind == FAULT:
            classes.agreed(identities(others))
            raise _without_traceback(others[0])
        if kind != IRRATIONAL:
            return inf if kind == INFINITE else -inf
        return wrap(leaves.choice(others.tolist(), numbered(others)))

    def extend(self, before: Batch, parents: Array, symbols: Array, after: Batch) -> Fields:
        steps = before.take(parents, symbols)
        if self.term.op == "ever":  # it looks at the longer sequence, from the value of the shorter
            earlier = steps
            steps = Batch(after.plan, after.lengths, lambda _, t: (earlier if t is self else after).fields(t))
        size = len(parents)
        kinds, others = np.zeros(size, np.int8), np.empty(size, object)
        parts = [np.zeros(size, np.int64), np.ones(size, np.int64)]
        for indices, result in steps.cases(self._step):
            if isinstance(result, Column):
                for place, values in enumerate((result.numerators, result.denominators)):
                    parts[place] = parts[place].astype(np.result_type(parts[place], values), copy=False)
                    parts[place][indices] = values
            else:
                kinds[indices], others[indices] = result
        return kinds, *parts, others

    def _inner(self, batch: Batch) -> Real:
        evaluation, [inner] = self.evaluation(batch), self.term.arguments
        return (ONE if evaluation.truth(inner) else ZERO) if inner.is_truth else evaluation.number(inner)

    def _step(self, batch: Batch) -> Column | tuple[int, Any]:
        try:
            before = self.value(batch)
            if self.term.op == "product" and (not self.term.detail or before):
                factor = self._inner(batch)
                if all(x.node.rational and not x.infinite for x in (before, factor)):
                    return classes.exact(before.node).reduced_product(classes.exact(factor.node).reduced())
                return self._stored(before * factor)
            return self._stored(_followed(self.term, before, partial(self._inner, batch)))
        except (InvalidInput, Undecided) as error:
            return FAULT, _without_traceback(error)

    @staticmethod
    def _stored(value: Real) -> Column | tuple[int, Any]:
        if value.infinite:
            return INFINITE if value.infinite > 0 else MINUS_INFINITE, None
        if value.node.rational:
            return classes.exact(value.node).reduced()
        singles = (canonical(classes.at(value.node, index)) for index in range(value.node.size or 1))
        return IRRATIONAL, np.fromiter(singles, object)

    def along(self, before: Batch, symbols: Array, run: Batch) -> Fields:
        steps = run.take(slice(1, None)) if self.term.op == "ever" else run.take(slice(-1), symbols)
        inner = np.empty(len(symbols), object)
        for indices, found in outcomes(steps, self._inner):
            if not isinstance(found, Real):
                inner[indices] = [found]
            elif found.node.rational and not found.infinite:
                inner[indices] = np.fromiter(classes.exact(found.node).entries(), object)
            else:
                singles = (wrap(classes.at(found.node, at), found.infinite) for at in range(len(indices)))
                inner[indices] = np.fromiter(singles, object)
        kinds, _, _, others = before.fields(self)
        values = [others[0] if kinds[0] == FAULT else as_scalar(self.value(before))]
        for found in inner.tolist():
            values.append(carried(self.term, values[-1], partial(given, found)))
        return _fields(values)

    def keys(self, fields: Fields) -> list[Array]:
        kinds, tops, bottoms, others = fields
        return [numbered(tops), numbered(bottoms), *([kinds, identities(others)] if kinds.any() else [])]
