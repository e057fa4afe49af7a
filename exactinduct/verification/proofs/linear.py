"""A claim as linear inequalities in log-likelihoods, counts, and simple functions of the length."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import prod
from typing import Any

from exactinduct.claims import Term
from exactinduct.claims.evaluation import Evaluation
from exactinduct.errors import Undefined
from exactinduct.exact import Real, RealLike, ln
from exactinduct.exact.real import ONE, ZERO, total
from exactinduct.predictors import Alphabet, Predictor
from exactinduct.verification.proofs.models import OutOfReach

CONSTANT = ("constant",)
_MOST_FORMS = 4096
_NOT_LINEAR = "The claim is not linear in entropies, counts, n, powers of n and logarithms of n."


@dataclass(frozen=True)
class Form:
    """A sum of multiples of `CONSTANT`, ln P(f) under the key f, ("count", y), ("ln", s) for ln(n + s),
    ("power", s, q) for (n + s)^q, and ("worst", a, b) for ln (b)_n/(a)_n.

    `infinite` says what it becomes when a predictor gives 0: 1 or -1 for an infinity, and 0 for no value. Like
    terms do not cancel there. The predictor None always gives 0.
    """

    parts: dict[Any, Real]
    infinite: frozenset[tuple[Predictor | None, int]] = frozenset()

    def __getitem__(self, key: Hashable) -> Real:
        return self.parts.get(key, ZERO)

    @staticmethod
    def sum(forms: Iterable[Form]) -> Form:
        """The sum of some forms."""
        gathered: dict[Any, list[Real]] = {}
        infinite: set[tuple[Predictor | None, int]] = set()
        for form in forms:
            infinite |= form.infinite
            for key, value in form.parts.items():
                gathered.setdefault(key, []).append(value)
        sums = ((key, total(values)) for key, values in gathered.items())
        return Form({key: value for key, value in sums if key == CONSTANT or value}, frozenset(infinite))

    def times(self, factor: RealLike) -> Form:
        """A multiple. That of an infinity by 0 has no value."""
        side = Real(factor).sign()
        tidy = Real if Real(factor).node.rational else _tidy  # only an irrational factor can cancel
        parts = {key: tidy(value * factor) for key, value in self.parts.items() if side}
        return Form(parts, frozenset((f, direction * side) for f, direction in self.infinite))

    def below_the_line(self) -> Form:
        """The logarithm of a divisor, which must not vanish."""
        return Form(self.parts, frozenset((f, 0) for f, _ in self.infinite))

    @property
    def predictors(self) -> list[Predictor]:
        """Those that are left in it."""
        return [key for key in self.parts if isinstance(key, Predictor)]


def _tidy(value: Real) -> Real:
    exact = value.as_rational()
    return value if exact is None else Real(exact)


class Reading(Enum):
    """How a comparison is made linear, and what its right side less its left then is."""

    PLAIN = "the margin"
    LOGGED = "the logarithm of the ratio of the two sides"
    TIMES_N = "n times the margin"


@dataclass(frozen=True)
class Goal:
    """left <= right, or left < right, from length `first` on, wherever each predictor of `guards` is positive."""

    left: Form
    right: Form
    strict: bool
    first: int
    guards: tuple[Predictor, ...]
    term: Term
    reading: Reading

    @cached_property
    def mentioned(self) -> dict[Predictor, None]:
        """Its predictors, even those that cancel."""
        every = (f for side in (self.left, self.right) for f, _ in side.infinite if f is not None)
        return dict.fromkeys([*every, *self.guards])

    @cached_property
    def margin(self) -> Form:
        """right - left, where both are finite."""
        return Form.sum([self.right, self.left.times(-1)])

    def outcome(self, vanished: Iterable[Predictor]) -> bool | None:
        """Whether it is true when just these predictors give 0, or None if that depends on the margin."""
        dead = {None, *vanished}
        if dead.intersection(self.guards):
            return True
        sides = [{d for f, d in side.infinite if f in dead} for side in (self.left, self.right)]
        if any(len(side) > 1 or 0 in side for side in sides):
            return False
        left, right = map(sum, sides)
        return None if not any(sides) else left < right or (left == right and not self.strict)


def conjuncts(term: Term) -> Iterator[Term]:
    """The parts of a claim that must all be true."""
    if term.op == "and":
        for argument in term.arguments:
            yield from conjuncts(argument)
    else:
        yield term


def goals(term: Term, alphabet: Alphabet, first: int, guards: tuple[Predictor, ...] = ()) -> Iterator[Goal]:
    """Inequalities that together give a claim."""
    for part in conjuncts(term):
        if part.op == "implies":
            inner, alive = first, guards
            for test in conjuncts(part.arguments[0]):
                x, strict, bound = _guard(test)
                if x.op == "n":
                    inner = max(inner, int(bound // 1 + 1 if strict else -(-bound // 1)))
                elif x.op == "P" and strict and not bound:
                    alive += (x.detail,)
                else:
                    raise OutOfReach("A guard of a linear claim must be like P(f) > 0 or n >= 10.")
            yield from goals(part.arguments[1], alphabet, inner, alive)
        elif part.op != "compare" or part.detail == "!=":
            raise OutOfReach(_NOT_LINEAR)
        else:
            pair = part.arguments[:: -1 if ">" in part.detail else 1]
            for low, high in [pair, pair[::-1]][: 1 + (part.detail == "==")]:
                sides, reading = _Linear(alphabet, first).sides(low, high)
                yield from (
                    Goal(a, b, "=" not in part.detail, first, guards, part, reading) for a, b in sides
                )


def _guard(test: Term) -> tuple[Term, bool, Fraction]:
    if test.op == "compare" and test.detail in ("<", "<=", ">", ">="):
        bound, x = test.arguments[:: -1 if ">" in test.detail else 1]
        if not bound.uses and (exact := _constant(bound).as_fraction()) is not None:
            return x, "=" not in test.detail, exact
    return test, False, Fraction(0)


def _constant(term: Term) -> Real:
    try:
        return Evaluation().number(term)
    except Undefined as error:
        raise OutOfReach(f"A constant has no value: {error}.") from None


type Read = Callable[[Term, int], list[Form]]


def _fixed(value: Real) -> Form:
    return Form({}, frozenset({(None, value.infinite)})) if value.infinite else Form({CONSTANT: value})


@dataclass(frozen=True)
class _Linear:
    """A term as the least of some forms if `side` is 1, or the greatest if it is -1."""

    alphabet: Alphabet
    first: int

    def sides(self, low: Term, high: Term) -> tuple[list[tuple[Form, ...]], Reading]:
        """The pairs of forms that must all be in order, by the first reading that applies."""
        obstacles = []
        for reading, read in zip(Reading, (self.plain, self.logged, self.times_n), strict=True):
            try:
                return self._choices([read(low, -1), read(high, 1)]), reading
            except OutOfReach as error:
                obstacles.append(str(error))
        raise OutOfReach(next((text for text in obstacles if text != _NOT_LINEAR), _NOT_LINEAR))

    @staticmethod
    def _choices(lists: list[list[Form]]) -> list[tuple[Form, ...]]:
        if prod(map(len, lists)) > _MOST_FORMS:
            raise OutOfReach("The claim has too many minima and maxima.")
        return list(product(*lists))

    def _scaled(self, read: Read, term: Term, factor: Real, side: int) -> list[Form]:
        if factor.infinite:
            raise OutOfReach(_NOT_LINEAR)
        return [form.times(factor) for form in read(term, side * factor.sign())]

    def _combined(self, read: Read, term: Term, side: int) -> list[Form]:
        """The forms of a sum, an extreme or a multiple, from those that `read` gives its parts."""
        op, parts = term.op, term.arguments
        if op == "sum":
            return list(map(Form.sum, self._choices([read(x, side) for x in parts])))
        if op == ("min" if side > 0 else "max"):
            return [form for x in parts for form in read(x, side)]
        if op == "abs" and side < 0:
            return [*read(parts[0], side), *self._scaled(read, parts[0], -ONE, side)]
        if op == "negate":
            return self._scaled(read, parts[0], -ONE, side)
        if op == "multiply" and not all(x.uses for x in parts):
            factor, rest = sorted(parts, key=lambda x: bool(x.uses))
            return self._scaled(read, rest, _constant(factor), side)
        if op == "divide" and not parts[1].uses and _constant(parts[1]):
            return self._scaled(read, parts[0], 1 / _constant(parts[1]), side)
        raise OutOfReach(_NOT_LINEAR)

    def _length(self, factor: Real) -> Form:
        return Form({("count", y): factor for y in self.alphabet})

    def plain(self, term: Term, side: int) -> list[Form]:
        """The forms of a term."""
        op, parts = term.op, term.arguments
        if not term.uses:
            return [_fixed(_constant(term))]
        if op in ("n", "count"):
            return [self._length(ONE) if op == "n" else Form({("count", term.detail): ONE})]
        if op == "ln":
            return self.logged(parts[0], side)
        exponent = _constant(parts[1]).as_fraction() if op == "power" and not parts[1].uses else None
        if exponent is not None and exponent > 0 and parts[0].op == "n":
            return [Form({("power", Fraction(0), exponent): ONE})]
        if side > 0 and exponent:
            return [self._power(ONE, parts[0], exponent)]
        if side > 0 and op == "divide" and not parts[0].uses and (top := _constant(parts[0]).as_fraction()):
            return [self._power(Real(top), parts[1], Fraction(-1))]
        return self._combined(self.plain, term, side)

    def times_n(self, term: Term, side: int) -> list[Form]:
        """The forms of n times a term. One that varies has a division by n in it, so n is not 0."""
        if not term.uses:
            return [_fixed(value) if (value := _constant(term)).infinite else self._length(value)]
        if term.op != "divide" or not term.arguments[1].uses:
            return self._combined(self.times_n, term, side)
        slope, shift = self._line(term.arguments[1])
        if shift:
            raise OutOfReach(_NOT_LINEAR)
        return self._scaled(self.plain, term.arguments[0], 1 / slope, side)

    def logged(self, term: Term, side: int) -> list[Form]:
        """The forms of the logarithm of a term, which is not negative."""
        op, parts = term.op, term.arguments
        if not term.uses:
            if _constant(term) < 0:
                raise OutOfReach(_NOT_LINEAR)
            return [_fixed(ln(_constant(term)))]
        if op == "P":
            return [Form({term.detail: ONE}, frozenset({(term.detail, -1)}))]
        if op == "multiply":
            return list(map(Form.sum, self._choices([self.logged(x, side) for x in parts])))
        if op == "divide":
            below = [form.times(-1).below_the_line() for form in self.logged(parts[1], -side)]
            return list(map(Form.sum, self._choices([self.logged(parts[0], side), below])))
        if op == ("min" if side > 0 else "max"):
            return [form for x in parts for form in self.logged(x, side)]
        if op == "exp":
            return self.plain(parts[0], side)
        if op == "power" and not parts[1].uses:
            found = self._scaled(self.logged, parts[0], exponent := _constant(parts[1]), side)
            return found if exponent > 0 else [form.below_the_line() for form in found]
        if op == "power" and not parts[0].uses and _constant(parts[0]) > 0:
            return self._scaled(self.plain, parts[1], ln(_constant(parts[0])), side)
        lines = map(self._of_length, self.plain(term, side))
        return [Form({CONSTANT: ln(slope), ("ln", shift): ONE}) for slope, shift in lines]

    def _power(self, factor: Real, base: Term, exponent: Fraction) -> Form:
        """A positive multiple of (a n + b)^q."""
        if factor < 0:
            raise OutOfReach(_NOT_LINEAR)
        slope, shift = self._line(base)
        return Form({("power", shift, exponent): factor * slope**exponent})

    def _line(self, term: Term) -> tuple[Real, Fraction]:
        if len(forms := self.plain(term, 1)) > 1:
            raise OutOfReach(_NOT_LINEAR)
        return self._of_length(forms[0])

    def _of_length(self, form: Form) -> tuple[Real, Fraction]:
        """The a and s of a form a (n + s), which is positive at every length in scope."""
        slope, counts = form["count", self.alphabet[0]], [("count", y) for y in self.alphabet]
        even = all(form[key] == slope for key in counts) and form.parts.keys() <= {CONSTANT, *counts}
        shift = (form[CONSTANT] / slope).as_fraction() if even and slope > 0 and not form.infinite else None
        if shift is None or self.first + shift <= 0:
            raise OutOfReach(_NOT_LINEAR)
        return slope, shift
