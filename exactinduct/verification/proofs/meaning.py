"""What a term means when parameters, or the past itself, are unknown. Each sign is asked of a cell."""

import copy
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from operator import add
from typing import Any, cast

import numpy as np

from exactinduct import predictors as p
from exactinduct.claims.evaluation import OPERATIONS, Evaluation
from exactinduct.claims.terms import Term
from exactinduct.errors import Undefined, brief
from exactinduct.exact import Real
from exactinduct.exact.polynomials import RationalFunction
from exactinduct.exact.real import ONE, ZERO
from exactinduct.limits import check_time
from exactinduct.predictors import Alphabet, Predictor
from exactinduct.predictors.automata import State
from exactinduct.predictors.chains import FiniteState
from exactinduct.predictors.history import Recorded
from exactinduct.verification.between import Between
from exactinduct.verification.proofs.algebra import Algebra
from exactinduct.verification.proofs.atoms import Atom, Number, Range
from exactinduct.verification.proofs.cells import ABOVE, NOT_NEGATIVE
from exactinduct.verification.proofs.joint import Word, classes
from exactinduct.verification.proofs.models import (
    OutOfReach,
    Parametric,
    is_mixture,
    is_positive,
    parts_of,
    shape,
)
from exactinduct.verification.proofs.writing import written
from exactinduct.verification.rule import Rule

COUNT = Range(Fraction(0), whole=True)
_MOST_SUMMANDS = 2**14


@dataclass(frozen=True)
class Setting:
    """What is the same along a sequence. With `states`, it starts after an unknown past that ends in those."""

    algebra: Algebra
    alphabet: Alphabet
    parameters: dict[str, Between]
    states: dict[Predictor, State] | None = None


def parameter_range(between: Between) -> Range:
    """The values of a parameter."""
    return Range(between.low, between.high, between.open, between.open)


class Past:
    """Some known symbols, after the empty sequence or after an unknown one."""

    def __init__(self, setting: Setting, before: Past | None = None, word: Word = ()) -> None:
        self.setting, self.before, self.word = setting, before, word
        self.alphabet, self.algebra, self.cell = setting.alphabet, setting.algebra, setting.algebra.cell
        self.known = setting.states is None
        self._answers: dict[Hashable, Any] = {}

    def once[T](self, question: Hashable, answer: Callable[[], T]) -> T:
        """The answer to a question, computed at its first asking."""
        if question not in self._answers:
            self._answers[question] = answer()
        return cast(T, self._answers[question])

    def extended(self, symbol: int) -> Past:
        """This history, one symbol later."""
        return self.once(symbol, lambda: Past(self.setting, self, (*self.word, symbol)))

    def after(self, word: Iterable[int]) -> Past:
        """This history, some symbols later."""
        return reduce(Past.extended, word, self)

    def steps(self) -> list[tuple[Past, int]]:
        """The history before each known symbol, and that symbol."""
        found, past = [], self
        while past.before is not None:
            found.append((past.before, past.word[-1]))
            past = past.before
        return found[::-1]

    @property
    def recorded(self) -> Recorded:
        """The known symbols."""
        return self.once(
            "recorded", lambda: Recorded(self.alphabet, np.array(self.word, self.alphabet.dtype))
        )

    def count(self, symbol: int) -> Number:
        """How often a symbol has come."""
        atom = Atom(f"count({self.alphabet[symbol]!r})", COUNT)
        earlier = ZERO if self.known else self.cell.variable(("count", symbol), atom)
        return self.algebra.apply("sum", earlier, Real(self.word.count(symbol)))

    def length(self) -> Number:
        """The number of symbols."""
        return self.algebra.apply("sum", *map(self.count, range(len(self.alphabet))))

    def numbers(self, f: Predictor, name: str) -> Any:
        """A predictor's `rows`, `weights`, `pseudocounts`, `stop` or `rate`."""

        def value(x: Any) -> Any:
            if isinstance(x, dict):
                return {key: value(item) for key, item in x.items()}
            if isinstance(x, list | tuple):
                return list(map(value, x))
            return Symbolic(self).number(x) if isinstance(x, Term) else Real(x)

        return self.once(
            (f, name), lambda: value(f.numbers[name] if isinstance(f, Parametric) else getattr(f, name))
        )

    def check_row(self, row: Sequence[Number], relation: str = ">=", *, whole: bool = True) -> None:
        """Refuse numbers that are not probabilities, or weights, or if not `whole` pseudocounts."""
        if not all(map(self.algebra.is_rational, row)):
            raise OutOfReach("A predictor has a number that is not built from rationals and parameters.")
        if not all(self.algebra.compare(x, relation, ZERO) for x in row) or (
            whole and not self.algebra.compare(self.algebra.apply("sum", *row), "==", ONE)
        ):
            raise Undefined("a predictor's numbers are not probabilities that sum to 1")

    def check_numbers(self, f: Parametric) -> None:
        """Refuse the values of the parameters at which a predictor does not exist."""
        [name] = f.numbers
        found = self.numbers(f, name)
        if name in ("stop", "rate"):
            self.check_row([found, self.algebra.less(ONE, found)])
            return
        for row in found.values() if name == "rows" else [found]:
            self.check_row(row, ">=" if name == "rows" else ">", whole=name != "pseudocounts")

    def likelihood(self, f: Predictor) -> Number:
        """The probability that a predictor gave to all of it."""
        return self.once(("P", f), lambda: self._likelihood(f))

    def _likelihood(self, f: Predictor) -> Number:
        apply = self.algebra.apply
        if self.known and not isinstance(f, Parametric | Rule):
            return self.recorded.likelihood(f)
        if is_mixture(f):
            pairs = zip(self.numbers(f, "weights"), parts_of(f), strict=True)
            return apply("sum", *(apply("multiply", w, self.likelihood(part)) for w, part in pairs))
        if self.known and isinstance(f, Parametric):
            return self._formula(f)
        if self.known:
            found: Number = ONE
        elif self.word and f.kind != "distribution":
            raise OutOfReach(f"{brief(f)} has no rows, so no rule follows it from one step to the next.")
        elif isinstance(chain := shape(f), FiniteState) and self._first_state(f) not in chain.rows:
            return ZERO
        else:
            atom = Atom(f"P({f!r})", Range(Fraction(0)))
            found = self.cell.variable(("P", f), atom, positive=is_positive(f) or self._has_positive_rows(f))
        for past, symbol in self.steps():
            if isinstance(found, Real) and not found:
                break
            found = apply("multiply", found, past.row(f)[symbol])
        return found

    def _first_state(self, chain: Any) -> State:
        """A chain's state before the known symbols."""
        states = self.setting.states
        return cast(FiniteState, shape(chain)).automaton.start if states is None else states[chain]

    def _has_positive_rows(self, f: Predictor) -> bool:
        if not isinstance(f, Parametric) or "rows" not in f.numbers:
            return False
        chances = (self.cell.atoms.lifted(x) for row in self.numbers(f, "rows").values() for x in row)
        return all(0 not in self.cell.plain(x.top) for x in chances)

    def _formula(self, f: Parametric) -> Number:
        """The family's own formula, over rational functions."""
        member = self._member(f)
        if not self.word:
            return ONE
        if isinstance(member, p.FixedShare):
            return self.cell.atoms.lowered(member.total(self.algebra, self.recorded.symbols, add))
        return self.cell.atoms.lowered(member.formula(self.algebra, *self.recorded.counts(member.automaton)))

    def _member(self, f: Predictor) -> Any:
        """A copy of a predictor's shape, with rational functions for its numbers."""
        if not isinstance(f, Parametric):
            return f
        [name], member, lifted = f.numbers, copy.copy(f.shape), self.cell.atoms.lifted
        value = self.numbers(f, name)
        if name == "rows":
            value = {state: tuple(map(lifted, row)) for state, row in value.items()}
        else:
            value = tuple(map(lifted, value)) if name == "pseudocounts" else lifted(value)
        vars(member)[name] = value
        if name == "rate":
            vars(member)["experts"] = tuple(map(self._member, f.experts))
        return member

    def row(self, f: Predictor) -> Sequence[Number]:
        """The probability of each next symbol."""
        return self.once(("row", f), lambda: self._row(f))

    def _row(self, f: Predictor) -> Sequence[Number]:
        apply, member, symbols = self.algebra.apply, shape(f), range(len(self.alphabet))
        if isinstance(f, Rule):
            self.check_row(row := list(map(Symbolic(self).number, f.terms)))
            return row
        if isinstance(member, FiniteState):
            if (
                state := reduce(member.automaton.advance, self.word, self._first_state(f))
            ) not in member.rows:
                raise Undefined("a prediction after a history that was ruled out is undefined")
            return list(self.numbers(f, "rows")[state])
        if isinstance(member, p.Dirichlet) and not member.order:
            shares = [apply("sum", self.count(y), a) for y, a in enumerate(self.numbers(f, "pseudocounts"))]
            return [apply("divide", share, apply("sum", *shares)) for share in shares]
        if is_mixture(f) or (self.known and isinstance(f, Parametric)):
            return [apply("divide", self.extended(y).likelihood(f), self.likelihood(f)) for y in symbols]
        if self.known:
            return [f.conditional(self.recorded, y) for y in symbols]
        return self._any_row(f)

    def _any_row(self, f: Predictor) -> list[Number]:
        """A row of which nothing is known but that it is one."""
        positive = is_positive(f)
        if f.kind != "distribution" or not (positive or self.cell.decide(self.likelihood(f), bool)):
            raise OutOfReach(f"{brief(f)} may have no row after a history of probability 0. Guard it.")
        chances = Range(Fraction(0), Fraction(1), positive, positive)
        row = [
            self.cell.variable((f, self.word, y), Atom(None if self.word else f"next({f!r}, {y!r})", chances))
            for y in self.alphabet[:-1]
        ]
        last = self.algebra.less(ONE, self.algebra.apply("sum", *row))
        if len(row) > 1 and isinstance(last, RationalFunction):
            fact = last.top, ABOVE if positive else NOT_NEGATIVE
            self.cell.facts += [fact] * (fact not in self.cell.facts)
        return [*row, last]

    def running(self, term: Term) -> Number:
        """A `total` or a `product`, or 1 or 0 for an `ever`."""
        found: Number = ONE if term.op == "product" else ZERO
        if not self.known and term.op == "ever":
            atom = Atom(f"(1 if {written(term)} else 0)", Range(Fraction(0), Fraction(1), whole=True))
            found = Real(self.cell.decide(self.cell.variable(term, atom)))
        elif not self.known:
            found = self.cell.variable(term, Atom(written(term)))
        for past, symbol in self.steps():
            if term.op == "ever":
                found = ONE if found or Symbolic(past.extended(symbol)).truth(term.arguments[0]) else ZERO
            else:
                value = past.of_step(term.arguments[0], symbol)
                found = self.algebra.apply("sum" if term.op == "total" else "multiply", found, value)
        return found

    def of_step(self, term: Term, symbol: int) -> Number:
        """The value of a term at the next step, if that gives this symbol."""
        return self.once(("step", term, symbol), lambda: Symbolic(self, met=symbol).number(term))


class Symbolic(Evaluation):
    """The values of terms on a `Past`. `met` is the symbol of the step, inside a `total` or a `product`."""

    def __init__(self, history: Past, bound: dict[Term, Real] | None = None, met: int | None = None) -> None:
        super().__init__(bound=bound)
        self.history, self.met = history, met

    def computed(self, term: Term) -> Any:
        past: Past = self.history
        apply = past.algebra.apply
        check_time()
        if term.op in OPERATIONS:
            return apply(term.op, *map(self.number, term.arguments))
        match term.op:
            case "parameter":
                atom = Atom(term.detail, parameter_range(past.setting.parameters[term.detail]))
                return past.cell.variable(term.detail, atom)
            case "n":
                return past.length()
            case "count":
                return past.count(past.alphabet.place(term.detail))
            case "outcome":
                return Real(self.met == past.alphabet.place(term.detail))
            case "P":
                return past.likelihood(term.detail)
            case "next":
                return past.row(term.detail[0])[past.alphabet.place(term.detail[1])]
            case "step":
                later = (self.later(y) for y in range(len(past.alphabet)))
                return self._weighed(term, zip(past.row(term.detail), later, strict=True))
            case "E":
                return self.expectation(term)
            case "loop":
                values = [inner.number(term.arguments[2]) for inner in self.passes(term)]
                if not values and term.detail[0] != "sum":
                    raise Undefined(f"the {term.detail[0]} of an empty range is undefined")
                return apply(term.detail[0], *values)
        return super().computed(term)

    def expectation(self, term: Term) -> Any:
        past: Past = self.history
        if not past.known:
            raise OutOfReach("No rule for every length takes a sum over sequences: E, Pr, KL or mass.")
        empty, length = past.steps()[0][0] if past.word else past, len(past.word)

        def pairs() -> Iterator[tuple[Number, Evaluation]]:
            *_, sizes = classes([term], len(past.alphabet), length)
            if len(sizes) > _MOST_SUMMANDS:
                raise OutOfReach(f"A sum over all sequences of length {length} is too long to expand.")
            for word, size in sizes.items():
                other = empty.after(word)
                yield (
                    past.algebra.apply("multiply", other.likelihood(term.detail), Real(size)),
                    Symbolic(other),
                )

        return empty.once((term, length), lambda: self._weighed(term, pairs()))

    def _weighed(self, term: Term, pairs: Iterator[tuple[Number, Evaluation]]) -> Number:
        """A mean, which leaves out what has probability 0."""
        algebra: Algebra = self.history.algebra
        parts = []
        for weight, evaluation in pairs:
            if isinstance(weight, Real) and not weight:
                continue
            try:
                value = evaluation.number(term.arguments[0])
            except Undefined:
                value = None
            if value is None or (isinstance(value, Real) and value.infinite):
                if not algebra.cell.decide(weight, bool):
                    continue
                value = evaluation.number(term.arguments[0])
            parts.append(algebra.apply("multiply", weight, value))
        return algebra.apply("sum", *parts)

    def running(self, term: Term) -> Any:
        return self.history.once(term, lambda: self.history.running(term))

    def passes(self, term: Term) -> Iterator[Evaluation]:
        if not all(isinstance(self.number(end), Real) for end in term.arguments[:2]):
            raise OutOfReach("No rule runs over a range whose end is unknown.")
        return super().passes(term)

    def within(self, bound: dict[Term, Real]) -> Evaluation:
        return Symbolic(self.history, bound, self.met)

    def judged(self, term: Term) -> list[Real] | None:
        if term.op != "compare":
            return super().judged(term)
        left, right = map(self.number, term.arguments)
        return [] if self.history.algebra.compare(left, term.detail, right) else None
