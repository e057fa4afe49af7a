"""What a term means. It is written as if for one sequence, and serves whole classes too: see `exact.classes`."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any, cast
from weakref import WeakKeyDictionary

import numpy as np

from exactinduct.claims.terms import RUNNING, Term
from exactinduct.errors import InvalidInput, Undefined
from exactinduct.exact import Arithmetic, Q, Real, RealLike, Value, classes, exp, ln
from exactinduct.exact.aggregates import largest
from exactinduct.exact.columns import Array
from exactinduct.exact.real import ONE, ZERO, floor, total, unexpanded
from exactinduct.limits import Limit, check_time
from exactinduct.predictors import Predictor
from exactinduct.predictors.automata import Contexts
from exactinduct.predictors.history import History

CLAIM_TERMS = Limit("claim_terms")
_partial_sums: WeakKeyDictionary[Term, tuple[range, Real]] = WeakKeyDictionary()


def alpha(q: RealLike, delta: RealLike) -> Real:
    """Example 1's threshold: the frequency of heads at which the coins q and q + delta are equally likely.

    >>> alpha("1/2", delta="1/10").digits(10)
    '0.5503397132'
    """
    q, delta = Real(q), Real(delta)
    if not ZERO < q < q + delta < ONE:
        raise Undefined("alpha(q, delta) is undefined unless 0 < q < q + delta < 1")
    tails = ln((1 - q) / (1 - q - delta))
    return tails / (tails + ln((q + delta) / q))


def _factorial_of(ar: Arithmetic, counts: Array) -> Value:
    return ar.rising(Q(1), counts[0] if counts.ndim > 1 else int(counts[0]))


def _factorial(x: Real) -> Real:
    if x.infinite or x < 0 or (whole := floor(x)) != x:
        raise Undefined("the factorial of anything but 0, 1, 2, ... is undefined")
    counts = classes.exact(whole.node).numerators
    Limit("length").check(int(counts.max()), "The argument of a factorial")
    return unexpanded(_factorial_of, counts.astype(np.int64)[None], len(counts), positive=True)


OPERATIONS: dict[str, Callable[..., Real]] = {
    "sum": lambda *values: total(values),
    "multiply": lambda *values: reduce(operator.mul, values, ONE),
    "max": lambda *values: largest(values),
    "min": lambda *values: -largest([-value for value in values]),
    "negate": operator.neg,
    "divide": operator.truediv,
    "power": operator.pow,
    "abs": abs,
    "ln": ln,
    "exp": exp,
    "floor": floor,
    "factorial": _factorial,
    "alpha": alpha,
}
# Each is asked of the sign of the margin.
RELATIONS: dict[str, Callable[[Any], Any]] = {
    "<": lambda sign: sign > 0,
    "<=": lambda sign: sign >= 0,
    "==": lambda sign: sign == 0,
    "!=": lambda sign: sign != 0,
}


@dataclass(frozen=True)
class Comparison:
    """One comparison that was made, with both of its sides."""

    term: Term
    left: Real
    right: Real
    holds: bool


class Evaluation:
    """The values of terms on a history. Without one, it gives those of constants."""

    def __init__(self, history: History | None = None, bound: dict[Term, Real] | None = None) -> None:
        self.history: Any = history
        self.bound = bound or {}
        self._numbers: dict[Term, Real] = {}
        self._truths: dict[Term, list[Real] | None] = {}
        self._after: dict[int, Evaluation] = {}
        self.comparisons: list[Comparison] = []

    def outcome(self, symbol: int) -> Real:
        """1 if the step gives this symbol, else 0."""
        raise NotImplementedError

    def running(self, term: Term) -> Real:
        """The value of a `total` or `product`, or 1 or 0 for an `ever`."""
        raise NotImplementedError

    def expectation(self, term: Term) -> Real:
        """The value of an `E` at this length."""
        raise NotImplementedError

    def number(self, term: Term) -> Real:
        """The value of a number."""
        if term not in self._numbers:
            self._numbers[term] = self.computed(term)
        return self._numbers[term]

    def computed(self, term: Term) -> Real:
        """What `number` remembers."""
        op, history = term.op, cast(History, self.history)
        if op in OPERATIONS:
            return OPERATIONS[op](*map(self.number, term.arguments))
        if op in RUNNING:
            return self.running(term)
        match op:
            case "constant":
                return Real(term.detail)
            case "variable":
                return self.bound[term]
            case "if":
                return self.number(self.branch(term))
            case "loop" if term.detail[0] == "sum" and term.arguments[2].uses <= {term.detail[1]}:
                return self._series(term)
            case "loop":
                values = [inner.number(term.arguments[2]) for inner in self.passes(term)]
                if not values and term.detail[0] != "sum":
                    raise Undefined(f"the {term.detail[0]} of an empty range is undefined")
                return OPERATIONS[term.detail[0]](*values)
            case "n":
                return history.once("n", history.length)
            case "count":
                memoryless = Contexts(len(history.alphabet), ())
                return history.counts_here(memoryless, history.alphabet.place(term.detail))
            case "outcome":
                return self.outcome(history.alphabet.place(term.detail))
            case "P":
                return history.likelihood(term.detail)
            case "next":
                return self._next(term.detail[0], history.alphabet.place(term.detail[1]))
            case "chance":
                met = {symbol: self.outcome(symbol) for symbol in range(len(history.alphabet))}
                return total(
                    x * self._next(term.detail, y) for y, x in met.items() if x.node is not ZERO.node
                )
            case "step":
                chances = [self._next(term.detail, symbol) for symbol in range(len(history.alphabet))]
                return total(p * self.later(y).number(term.arguments[0]) for y, p in enumerate(chances) if p)
            case "E":
                return self.expectation(term)
        raise InvalidInput(f"A {op} has no single value. Give it one, or use prove or search.")

    def _next(self, predictor: Predictor, symbol: int) -> Real:
        history: History = self.history
        return history.once(("next", predictor, symbol), lambda: predictor.conditional(history, symbol))

    def later(self, symbol: int) -> Evaluation:
        """The values after one more symbol."""
        check_time()
        if symbol not in self._after:
            self._after[symbol] = type(self)(self.history.extended(symbol), self.bound)
        return self._after[symbol]

    def branch(self, term: Term) -> Term:
        """The side that an `if` takes."""
        return term.arguments[1 if self.truth(term.arguments[0]) else 2]

    def _range(self, term: Term) -> range:
        first, stop = (self._whole(self.number(end)) for end in term.arguments[:2])
        CLAIM_TERMS.check(stop - first, "The length of a range")
        return range(first, max(first, stop))

    def _series(self, term: Term) -> Real:
        """A sum whose terms are the same for every sequence goes on from where it last stopped."""
        wanted = self._range(term)
        done, value = _partial_sums.get(term, (range(0), ZERO))
        if not done or done.start != wanted.start or done.stop > wanted.stop:
            done, value = wanted[:0], ZERO
        passes = self._each(term, wanted[len(done) :])
        value = total([value, *(inner.number(term.arguments[2]) for inner in passes)])
        _partial_sums[term] = wanted, value
        return value

    def passes(self, term: Term) -> Iterator[Evaluation]:
        """The values in each pass of a `loop`."""
        return self._each(term, self._range(term))

    def within(self, bound: dict[Term, Real]) -> Evaluation:
        """The values on the same history, with these variables."""
        return type(self)(self.history, bound)

    def _each(self, term: Term, values: range) -> Iterator[Evaluation]:
        for value in values:
            check_time()
            inner = self.within({**self.bound, term.detail[1]: Real(value)})
            inner.comparisons = self.comparisons
            yield inner

    @staticmethod
    def _whole(value: Real) -> int:
        if value.infinite or (whole := floor(value)) != value:
            raise Undefined("a range whose end is not an integer is undefined")
        return int(classes.agreed(classes.exact(whole.node).numerators))

    def truth(self, term: Term) -> bool:
        """The value of a truth."""
        return self.judge(term) is not None

    def judge(self, term: Term) -> list[Real] | None:
        """None if a truth is false, and otherwise the margins of the inequalities that it asserts."""
        if term not in self._truths:
            self._truths[term] = self.judged(term)
        return self._truths[term]

    def judged(self, term: Term) -> list[Real] | None:
        """What `judge` remembers."""
        if term.op == "compare":
            left, right = map(self.number, term.arguments)
            margin = left.margin(right) if ">" not in term.detail else right.margin(left)
            holds = bool(margin.sign(RELATIONS[term.detail.replace(">", "<")]))
            self.comparisons.append(Comparison(term, left, right, holds))
            return None if not holds else [] if term.detail in ("==", "!=") else [margin]
        if term.op == "if":
            return self.judge(self.branch(term))
        if term.op == "implies":
            return self.judge(term.arguments[1]) if self.truth(term.arguments[0]) else []
        if term.op == "not":
            return None if self.truth(term.arguments[0]) else []
        if term.op == "ever":
            return [] if self.running(term) else None
        op, parts = term.op, (self.judge(argument) for argument in term.arguments)
        if term.op == "loop":
            op, parts = term.detail[0], (inner.judge(term.arguments[2]) for inner in self.passes(term))
        if op == "or":
            return [] if any(part is not None for part in parts) else None
        margins: dict[int, Real] = {}
        for part in parts:
            if part is None:
                return None
            margins.update((id(margin), margin) for margin in part)
        return list(margins.values())
