"""What a term means on a sequence, or on any sequence at all."""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property, reduce
from itertools import product
from math import comb, factorial, floor, inf
from typing import Any, cast

from . import algebra as a
from .algebra import ONE, ZERO, Number
from .cells import CONSTANTS, Cell, Range
from .errors import Undefined, Unsupported, limit

RUNNING = ("total", "product", "ever")
_VARYING = {"n", "count", "outcome", "P", "next", "step", "E", "parameter", *RUNNING}
_TRUTHS = {"compare", "and", "or", "not", "implies", "ever"}
# For each relation, the signs of right - left that make it true.
_ALLOWED = {"<": {1}, "<=": {0, 1}, "==": {0}, "!=": {-1, 1}, ">=": {-1, 0}, ">": {-1}}


class Term:
    """An `op`, its `parts`, and a `detail`: a number, a symbol's place, a predictor, a relation or a name.

    A reader makes one object of equal terms. `uses` holds the ops in it that vary.
    """

    def __init__(self, op: str, parts: tuple[Term, ...], detail: Any, serial: int) -> None:
        self.op, self.parts, self.detail, self.serial = op, parts, detail, serial
        inner = frozenset[str]().union(*(part.uses for part in parts)) - {"outcome" * (op in RUNNING)}
        self.uses: frozenset[str] = inner | ({op} & _VARYING)
        self.ahead: int = max((part.ahead for part in parts), default=0) + (op == "step")
        self.is_truth: bool = op in _TRUTHS or (op == "if" and parts[-1].is_truth)

    @cached_property
    def constant(self) -> Any:
        """The value of a term that varies with nothing."""
        return Past(CONSTANTS, 0).evaluate(self, None)


def contents(*roots: Term) -> tuple[list[Term], list[Any]]:
    """Every term and every predictor in some terms, to any depth."""
    found: list[Any] = list(dict.fromkeys(roots))
    seen = set(found)
    for x in found:
        more = [x.detail[0] if x.op == "next" else x.detail] if isinstance(x, Term) else x.formulas
        found += (
            fresh := [y for y in dict.fromkeys([*x.parts, *more]) if hasattr(y, "parts") and y not in seen]
        )
        seen.update(fresh)
    return [x for x in found if isinstance(x, Term)], [x for x in found if not isinstance(x, Term)]


class Classes:
    """The sequences that a term cannot tell apart: those with the same counts on each automaton, if it `merges`."""

    def __init__(self, term: Term, size: int) -> None:
        terms, fs = contents(term)
        self.merges = all(f.is_counted for f in fs) and not any(x.op in RUNNING for x in terms)
        self.automata = [
            *{(f.start, id(f.table)): f for f in fs if self.merges and f.start is not None}.values()
        ]
        self.size, self.levels = size, [[(tuple[int, ...](), 1)]]
        self.keys: list[Any] = [([f.start for f in self.automata], ())]  # of the last level

    def up_to(self, last: int) -> list[list[tuple[tuple[int, ...], int]]]:
        """For each length, the first word of each class and the number of its words."""
        few = min(max(self.size, 2), 8)
        limit(
            comb(min(last, 10**6) + few, few) if self.merges else few ** min(last, 64), "classes of sequences"
        )
        while len(self.levels) <= last:
            found, before = dict[Any, Any](), sum(map(len, self.levels))
            for ((states, tally), (word, many)), y in product(
                zip(self.keys, self.levels[-1], strict=True), range(self.size)
            ):
                limit(before + len(found), "classes of sequences")
                counts = Counter(dict(tally))
                counts.update((edge, y) for edge in [None if self.merges else len(word), *enumerate(states)])
                after = tuple(f.advance(s, y) for f, s in zip(self.automata, states, strict=True))
                first, others = found.get(key := (after, frozenset(counts.items())), ((*word, y), 0))
                found[key] = first, others + many
            self.keys, self.levels = list(found), [*self.levels, list(found.values())]
        return self.levels[: last + 1]


def compare(cell: Cell, left: Number, relation: str, right: Number) -> bool:
    """Whether a relation holds all over a cell, or fails all over it. Equal infinities are equal."""
    if isinstance(left, float) or isinstance(right, float):
        left, right = (Fraction(1 if x > 0 else -1) if isinstance(x, float) else ZERO for x in (left, right))
    return bool(cell.decide(right - left, _ALLOWED[relation].__contains__))


def apply(cell: Cell, op: str, *xs: Number) -> Number:
    """One operation on numbers, which may be infinite."""
    limit(sum(a.size(x) - 1 for x in xs if isinstance(x, Fraction)), "bits in a number")
    x, infinite = xs[0] if xs else ZERO, {x for x in xs if isinstance(x, float)}
    match op:
        case "sum" if len(infinite) > 1:
            raise Undefined("inf - inf")
        case "sum":
            return infinite.pop() if infinite else sum(xs, ZERO)
        case "multiply" if infinite:
            if not (side := cell.decide(x) * cell.decide(xs[1])):
                raise Undefined("0 * inf")
            return side * inf
        case "multiply":
            return x * xs[1]
        case "divide":
            if not cell.decide(xs[1], bool):
                raise Undefined("a division by zero")
            return apply(cell, "multiply", x, ZERO if isinstance(xs[1], float) else 1 / xs[1])
        case "negate":
            return -x
        case "abs":
            return apply(cell, "max", x, -x)
        case "min" | "max":
            return reduce(lambda p, q: p if compare(cell, p, "<=", q) == (op == "min") else q, xs)
        case "ln":
            return cell.ln(x)
        case "exp":
            return (x if x > 0 else ZERO) if infinite else a.exp(x)
        case "floor":
            return x if infinite else _floor(cell, x)
        case "factorial" if isinstance(x, a.Quotient):
            raise Unsupported("No rule takes the factorial of what is not seen to be rational.")
        case "factorial":
            if infinite or x < 0 or x.denominator != 1:
                raise Undefined("the factorial of anything but 0, 1, 2, ...")
            limit(int(x) * a.size(x), "bits in a number")
            return Fraction(factorial(int(x)))
    return _power(cell, *xs)


def _floor(cell: Cell, x: Number) -> Fraction:
    if isinstance(x, Fraction):
        return Fraction(floor(x))
    top, bottom = (
        a.interval(p, lambda y: a.around_constant(y, 256) if y.constant else None) for p in a.split(x)
    )
    for guess in [round(top[0] / bottom[0]) - k for k in (0, 1)] if top and bottom and bottom[0] else ():
        if compare(cell, Fraction(guess), "<=", x) and compare(cell, x, "<", Fraction(guess + 1)):
            return Fraction(guess)
    raise Unsupported("A floor could not be found.")


def _power(cell: Cell, base: Number, exponent: Number) -> Number:
    if isinstance(exponent, Fraction) and exponent.denominator == 1 and not isinstance(base, float):
        return a.power(base if exponent >= 0 else apply(cell, "divide", ONE, base), abs(exponent.numerator))
    if (side := cell.decide(base)) < 0:
        if isinstance(exponent, a.Quotient) or isinstance(base, float):
            raise Unsupported("No rule takes this power of a negative number.")
        raise Undefined("a power of a negative number")
    if not side or isinstance(base, float):
        return [ONE, base][k] if (k := cell.decide(exponent)) >= 0 else apply(cell, "divide", ONE, base)
    return apply(cell, "exp", apply(cell, "multiply", exponent, cell.ln(base)))


class Past:
    """A `word` of symbols' places. With the `states` of its chains, it comes after a past that is unknown."""

    def __init__(
        self, cell: Cell, size: int, states: Any = None, word: tuple[int, ...] = (), kin: Any = None
    ) -> None:
        self.cell, self.size, self.states, self.word = cell, size, states, word
        self.kin: dict[Any, Past] = {word: self} if kin is None else kin  # shared by all words after one past
        self._answers: dict[Any, Any] = {}

    def once[T](self, question: Any, answer: Callable[[], T]) -> T:
        """The answer to a question, computed at its first asking."""
        if question not in self._answers:
            self._answers[question] = answer()
        return cast(T, self._answers[question])

    def at(self, word: tuple[int, ...]) -> Past:
        """Another word after the same past."""
        if word not in self.kin:
            self.kin[word] = Past(self.cell, self.size, self.states, word, self.kin)
        return self.kin[word]

    def then(self, symbol: int) -> Past:
        """One symbol later."""
        return self.at((*self.word, symbol))

    def steps(self) -> Iterator[tuple[Past, int]]:
        """The history before each symbol of the word, and that symbol."""
        for t, symbol in enumerate(self.word):
            limit(len(self.word), "symbols taken one by one")
            yield self.at(self.word[:t]), symbol

    def count(self, y: int) -> Number:
        """How often a symbol has come."""
        earlier = ZERO if self.states is None else self.cell.unknown(f"count {y}", Range(ZERO, whole=True))
        return earlier + self.word.count(y)

    def check(self, row: list[Number], relation: str = ">=", whole: bool = True) -> list[Number]:
        """Some numbers, which must be rational, none below 0, and if `whole` must sum to 1."""
        if any(isinstance(x, float) or any(y.function for p in a.split(x) for y in a.atoms(p)) for x in row):
            raise Unsupported("A predictor has a number that is not built from rationals and parameters.")
        positive = all(compare(self.cell, x, relation, ZERO) for x in row)
        if not positive or (whole and not compare(self.cell, sum(row, ZERO), "==", ONE)):
            raise Undefined("a predictor whose numbers are not probabilities that sum to 1")
        return row

    def likelihood(self, f: Any) -> Number:
        """The probability that a predictor gave to all of it."""
        if len(self.word) > f.longest:
            raise Undefined("a sequence that is longer than its predictor allows")
        return self.once(("P", f), lambda: (f.likelihood if self.states is None else f.after_unknown)(self))

    def row(self, f: Any) -> list[Number]:
        """The probability of each next symbol."""
        if len(self.word) >= f.longest:
            raise Undefined("a prediction past the length that its predictor allows")
        known = self.states is None or f.has_symbolic_rows
        return self.once(("row", f), lambda: list(f.row(self) if known else f.any_row(self)))

    def values(self, terms: Any) -> list[Number]:
        """The values of some terms."""
        return list(map(self.value, terms))

    def value(self, term: Term, met: int | None = None) -> Any:
        """A number or a truth. `met` is the symbol of the step, inside a total or a product."""
        if not term.uses:
            return term.constant
        return self.once((term, met if "outcome" in term.uses else None), lambda: self.evaluate(term, met))

    def evaluate(self, term: Term, met: int | None) -> Any:
        """The same, from the values of its parts."""
        op, parts, detail, cell = term.op, term.parts, term.detail, self.cell
        values = (self.value(part, met) for part in parts)  # each is found only when it is needed
        match op:
            case "number":
                return detail
            case "and" | "or":
                return (all if op == "and" else any)(values)
            case "not":
                return not next(values)
            case "implies":
                return not next(values) or next(values)
            case "if":
                return self.value(parts[1 if next(values) else 2], met)
            case "compare":
                return compare(cell, next(values), detail, next(values))
            case "irrational":
                return a.PI.value if detail == "pi" else inf
            case "parameter":
                return cell.unknown(f"parameter {detail}")
            case "n" | "count":
                return sum(map(self.count, range(self.size) if op == "n" else [detail]))
            case "outcome":
                return Fraction(met == detail)
            case "P":
                return self.likelihood(detail)
            case "next":
                return self.row(detail[0])[detail[1]]
            case "step":
                limit(self.size ** min(term.ahead, 64), "classes of sequences")
                return self._mean(parts[0], ((p, self.then(y)) for y, p in enumerate(self.row(detail))))
            case "E":
                return self.at(()).once((term, len(self.word)), lambda: self._expectation(term))
            case "total" | "product" | "ever":
                return self._running(term)
        return apply(cell, op, *values)

    def _mean(self, term: Term, pairs: Any) -> Number:
        """A mean, which leaves out what has probability 0."""
        found = ZERO
        for weight, past in pairs:
            try:
                value = past.value(term) if weight else ZERO
            except Undefined:
                value = None
            if value is None or isinstance(value, float):
                value = past.value(term) if self.cell.decide(weight, bool) else ZERO
            found = apply(self.cell, "sum", found, apply(self.cell, "multiply", weight, value))
        return found

    def _expectation(self, term: Term) -> Number:
        if self.states is not None:
            raise Unsupported("No rule for every length takes a sum over sequences.")
        classes = self.at(()).once((term, "classes"), lambda: Classes(term, self.size))
        every = ((self.at(word), many) for word, many in classes.up_to(len(self.word))[-1])
        return self._mean(
            term.parts[0], ((past.likelihood(term.detail) * many, past) for past, many in every)
        )

    def so_far(self, term: Term) -> Number:
        """A running value before the word. After an unknown past, "defined" has shown that it is finite."""
        if self.states is None:
            return Fraction(term.op == "product")
        return self.cell.unknown(f"running {term.serial}", Range(ZERO) if term.op == "ever" else None)

    def _running(self, term: Term) -> Any:
        found, [x], op = self.so_far(term), term.parts, "sum" if term.op == "total" else "multiply"
        if term.op == "ever":
            return self.cell.decide(found, bool) or any(past.then(y).value(x) for past, y in self.steps())
        for past, y in self.steps():
            found = apply(self.cell, op, found, past.value(x, y))
        return found
