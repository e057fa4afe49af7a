"""Some terms followed along one sequence, a symbol at a time, in plain rationals: how a `Rule` is stepped.

An array or a `Real` costs tens of microseconds an operation, however little it holds. So what is made of short
fractions is computed on those, and all else is left to `Meaning`, on a batch of one class.
"""

import operator
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from typing import Any

import numpy as np

from exactinduct.claims.evaluation import OPERATIONS, RELATIONS, Evaluation
from exactinduct.claims.terms import RUNNING, Term
from exactinduct.errors import Error
from exactinduct.exact import RATIONALS, Q, Real
from exactinduct.exact.rational import ONE, ZERO
from exactinduct.predictors import Alphabet, Dirichlet, Predictor
from exactinduct.predictors.base import RuledOut
from exactinduct.predictors.chains import FiniteState
from exactinduct.predictors.forms import LOST, Stepped, advanced
from exactinduct.verification.batch import Batch
from exactinduct.verification.faults import RowFault
from exactinduct.verification.meaning import Meaning, plan_for
from exactinduct.verification.running import SHORT_BITS, Scalar, are_short, as_scalar, carried, given


def _power(base: Q, exponent: Q) -> Q | None:
    plain = base and exponent.q == 1 and base.height_bits() * abs(exponent) <= SHORT_BITS
    return base ** int(exponent) if plain else None


# Each gives None where the answer is for `Real` to give, or to refuse.
_QUICK: dict[str, Callable[..., Q | None]] = {
    "sum": lambda *values: reduce(operator.add, values) if values else ZERO,
    "multiply": operator.mul,
    "divide": lambda top, bottom: top / bottom if bottom else None,
    "power": _power,
    "negate": operator.neg,
    "abs": abs,
    "floor": lambda value: Q(value.floor()),
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
}


def _has_short_rows(f: Predictor | None) -> bool:
    return isinstance(f, Dirichlet | FiniteState) or (isinstance(f, Stepped) and not f.rows_grow)


@contextmanager
def _unblamed() -> Iterator[None]:
    try:
        yield
    except RowFault as fault:  # there is one class, and the caller knows its history
        raise fault.cause from None


class Walk:
    """What must be kept about one sequence, in order to give some terms their values."""

    def __init__(self, terms: Sequence[Term], alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        self.batched: dict[Term, None] = {}
        found, seen = list(terms), set(terms)
        for term in found:
            if term.op in ("P", "step", "E") or (term.op == "next" and not _has_short_rows(term.predictor)):
                self.batched[term] = None
            else:
                found += (fresh := [x for x in dict.fromkeys(term.arguments) if x not in seen])
                seen.update(fresh)
        own = sorted((term for term in found if term not in self.batched), key=lambda term: term.depth)
        self.fixed = {term for term in own if not term.uses}
        self.constants: dict[Term, Scalar] = {}  # those of the fixed terms, once they are known
        self.counts = [term for term in own if term.op in ("n", "count")]
        self.running = [term for term in own if term.op in RUNNING]  # the inner ones first
        self.predictors = dict.fromkeys(term.detail[0] for term in own if term.op == "next")

    def start(self) -> Point:
        """The empty sequence."""
        batch = plan_for(list(self.batched), self.alphabet, 2**31 - 2**20).empty() if self.batched else None
        values = {term: ONE if term.op == "product" else ZERO for term in self.running}
        states = {f: f.start(RATIONALS) for f in self.predictors}
        return Point(self, dict.fromkeys(self.counts, ZERO), values, states, batch)


@dataclass(eq=False)
class Point:
    """One sequence, as far as a `Walk` tells it from others. It is not changed once it is made."""

    walk: Walk
    counts: dict[Term, Q]
    running: dict[Term, Scalar | Error]
    states: dict[Predictor, Any]
    batch: Batch | None

    def values(self, terms: Sequence[Term]) -> list[Scalar]:
        """The values of some of the walk's terms."""
        return list(map(_Scalars(self).scalar, terms))

    def after(self, symbol: int) -> Point:
        """This sequence, one symbol later."""
        met, batch = self.walk.alphabet[symbol], self.batch
        counts = {term: k + 1 if term.detail in (None, met) else k for term, k in self.counts.items()}
        if batch is not None:
            with _unblamed():
                batch = batch.grown(np.zeros(1, np.int64), np.array([symbol])).settled()
        states = {f: advanced(f, RATIONALS, state, symbol) for f, state in self.states.items()}
        later = Point(self.walk, counts, {}, states, batch)
        if self.running:
            at_step, after_step = _Scalars(self, met=met), _Scalars(later)
            for term, value in self.running.items():
                inner = partial((after_step if term.op == "ever" else at_step).scalar, *term.arguments)
                later.running[term] = carried(term, value, inner)
        return later

    @cached_property
    def _key(self) -> Hashable:
        values = [(x.node, x.infinite) if isinstance(x, Real) else x for x in self.running.values()]
        arrays = []
        if (batch := self.batch) is not None:
            arrays = [batch.lengths, *(field for t in batch.plan.trackers for field in batch.fields(t))]
        fields = [tuple(array.ravel().tolist()) for array in arrays]
        return self.walk, *self.counts.values(), *values, *self.states.values(), *fields

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Point) and self._key == other._key


class _Scalars(Evaluation):
    """The values of terms at a `Point`. `met` is the symbol of the step, inside a `total` or a `product`."""

    def __init__(self, point: Any, bound: dict[Term, Real] | None = None, met: str | None = None) -> None:
        super().__init__(point, bound)
        self.point: Point = point
        self.met, self.known = met, self.point.walk.constants | self.point.counts

    def scalar(self, term: Term) -> Scalar:
        """The value of a number, or 1 or 0 for a truth."""
        if (found := self.known.get(term)) is None:
            found = self.known[term] = self._scalar(term)
            if term in self.point.walk.fixed:
                self.point.walk.constants[term] = found
        return found

    def _scalar(self, term: Term) -> Scalar:
        op, point = term.op, self.point
        if op in OPERATIONS:
            values = list(map(self.scalar, term.arguments))
            found = _QUICK[op](*values) if op in _QUICK and are_short(values) else None
            if found is not None and found.height_bits() <= SHORT_BITS:
                return found
            return as_scalar(OPERATIONS[op](*map(Real, values)))
        if term in point.walk.batched:
            with _unblamed():
                return as_scalar(Meaning(point.batch, self.bound).number(term))
        if op in RUNNING:
            return given(point.running[term])
        if term.is_truth:
            return ONE if self.truth(term) else ZERO
        if op == "if":
            return self.scalar(self.branch(term))
        if op == "outcome":
            return ONE if term.detail == self.met else ZERO
        if op == "next":
            f, symbol = term.detail
            if point.states[f] is LOST:
                raise RuledOut
            return f.row(RATIONALS, point.states[f])[f.alphabet.place(symbol)]
        return as_scalar(super().computed(term))  # a constant, a loop or its variable

    def computed(self, term: Term) -> Real:
        return Real(self.scalar(term))

    def running(self, term: Term) -> Real:
        return self.computed(term)

    def within(self, bound: dict[Term, Real]) -> _Scalars:
        return _Scalars(self.point, bound, self.met)

    def judged(self, term: Term) -> list[Real] | None:
        if term.op == "compare":
            left, right = map(self.scalar, term.arguments)
            if are_short((left, right)):
                margin = left - right if ">" in term.detail else right - left
                return [] if RELATIONS[term.detail.replace(">", "<")](margin) else None
        return super().judged(term)
