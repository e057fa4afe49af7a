"""A claim as inequalities that are linear in log-likelihoods, counts and functions of the length.

A form maps a key to its coefficient. The keys are 1; a predictor f, for ln P(f); ("count", y); ("ln", s), for
ln(n + s); ("power", s, q), for (n + s)^q; and ("worst", a, b), for ln of b ... (b+n-1) over a ... (a+n-1).
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import ceil, floor, prod
from typing import Any, NamedTuple

from .algebra import ONE, ZERO, Number
from .cells import CONSTANTS
from .errors import Rejected, limit, require
from .meaning import Term, apply
from .reader import Reader

sign, ln = CONSTANTS.decide, CONSTANTS.ln
_READINGS = ("plain", "logged", "times n")  # each keeps the order of an inequality's sides
_NOT_SIMPLE = "A guard is neither P(f) > 0 nor a least length."


class NotLinear(Exception):
    """A term is not linear in one reading."""


class Form(NamedTuple):
    """`infinite` pairs a predictor with what the form is when it gives 0: an infinity of sign 1 or -1, or 0 for
    no value. Nothing cancels there. The predictor None always gives 0."""

    parts: dict[Any, Number]
    infinite: frozenset[tuple[Any, int]] = frozenset()

    def times(self, x: Number, *, divisor: bool = False) -> Form:
        """A multiple. The logarithm of a `divisor` has no value where it is infinite."""
        infinite = frozenset((f, 0 if divisor else way * sign(x)) for f, way in self.infinite)
        return Form({key: c * x for key, c in self.parts.items()}, infinite)


def added(forms: Iterable[Form]) -> Form:
    """A sum."""
    parts, infinite = dict[Any, Number](), set[Any]()
    for form in forms:
        parts.update({key: parts.get(key, ZERO) + c for key, c in form.parts.items()})
        infinite |= form.infinite
    return Form({key: c for key, c in parts.items() if key == 1 or sign(c)}, frozenset(infinite))


def _choices(lists: list[list[Form]]) -> Iterator[tuple[Form, ...]]:
    limit(prod(map(len, lists)), "contexts")
    return product(*lists)


def forms(r: Reader, term: Term, side: int, reading: str, first: int) -> list[Form]:
    """A term in one of the `_READINGS`, as the least of some forms if `side` is 1, and otherwise as the greatest."""
    op, parts, logged, size = term.op, term.parts, reading == "logged", len(r.alphabet)
    fixed: Any = [None if part.uses else part.constant for part in parts]
    length = Form({("count", y): ONE for y in range(size)})

    def inner(place: int, x: Number = ONE, how: str = reading, divisor: bool = False) -> list[Form]:
        if isinstance(x, float):
            raise NotLinear
        found = forms(r, parts[place], side * sign(x), how, first)
        return [form.times(x, divisor=divisor) for form in found]

    r.spend(4)
    if not term.uses and not (logged and sign(term.constant) < 0):
        x = ln(term.constant) if logged else term.constant
        if isinstance(x, float):
            return [Form({}, frozenset({(None, sign(x))}))]
        return [length.times(x) if reading == "times n" else Form({1: x})]
    if op == ("min" if side > 0 else "max"):
        return [form for place in range(len(parts)) for form in inner(place)]
    if op == ("multiply" if logged else "sum"):
        return list(map(added, _choices([inner(place) for place in range(len(parts))])))
    if logged:
        if op == "P":
            return [Form({term.detail: ONE}, frozenset({(term.detail, -1)}))]
        if op == "divide":
            return list(map(added, _choices([inner(0), inner(1, -ONE, divisor=True)])))
        if op == "exp":
            return inner(0, how="plain")
        if op == "power" and fixed[1] is not None:
            return inner(0, fixed[1], divisor=sign(fixed[1]) < 0)
        if op == "power" and fixed[0] is not None and sign(fixed[0]) > 0:
            return inner(1, ln(fixed[0]), "plain")
        lines = (_of_length(form, size, first) for form in forms(r, term, side, "plain", first))
        return [Form({1: ln(slope), ("ln", shift): ONE}) for slope, shift in lines]
    if op == "negate":
        return inner(0, -ONE)
    if op == "abs" and side < 0:
        return inner(0) + inner(0, -ONE)
    if op == "multiply" and fixed != [None, None]:
        return inner(0, fixed[1]) if fixed[0] is None else inner(1, fixed[0])
    if op == "divide" and fixed[1] is not None and sign(fixed[1]):
        return inner(0, apply(CONSTANTS, "divide", ONE, fixed[1]))
    if reading == "times n":
        if op == "divide" and len(bases := inner(1, how="plain")) == 1:
            slope, shift = _of_length(bases[0], size, first)  # so n is not 0
            if not shift:
                return inner(0, 1 / slope, "plain")
    elif op in ("n", "count"):
        return [length if op == "n" else Form({("count", term.detail): ONE})]
    elif op == "ln":
        return inner(0, how="logged")
    elif op == "power" and parts[0].op == "n" and isinstance(fixed[1], Fraction) and fixed[1] > 0:
        return [Form({("power", ZERO, fixed[1]): ONE})]
    elif side > 0 and op in ("power", "divide"):  # c (a n + b)^q
        c, place, q = (ONE, 0, fixed[1]) if op == "power" else (fixed[0], 1, -ONE)
        rational = isinstance(c, Fraction) and isinstance(q, Fraction)
        if rational and c > 0 and q and len(bases := inner(place)) == 1:
            slope, shift = _of_length(bases[0], size, first)
            return [Form({("power", shift, q): c * apply(CONSTANTS, "power", slope, q)})]
    raise NotLinear


def _of_length(form: Form, size: int, first: int) -> tuple[Number, Fraction]:
    """The c and s of a form c (n + s), which must be positive at every length in scope."""
    rest = dict(form.parts)
    slope, *others = (rest.pop(("count", y), ZERO) for y in range(size))
    start = rest.pop(1, ZERO)
    even = not rest and not form.infinite and sign(slope) > 0 and not any(sign(c - slope) for c in others)
    if even and isinstance(shift := start / slope, Fraction) and first + shift > 0:
        return slope, shift
    raise NotLinear


class Goal(NamedTuple):
    """left <= right, or left < right, from length `first` on, wherever each of the `guards` is positive."""

    left: Form
    right: Form
    strict: bool
    first: int
    guards: frozenset[Any]

    @property
    def mentioned(self) -> set[Any]:
        """Its predictors."""
        return {f for f, _ in self.left.infinite | self.right.infinite if f} | self.guards

    def outcome(self, dead: Iterable[Any]) -> bool | None:
        """Whether it is true when just these predictors give 0, or None if both sides are finite."""
        dead = {None, *dead}
        sides = [{way for f, way in side.infinite if f in dead} for side in (self.left, self.right)]
        if dead & self.guards or any(len(side) > 1 or 0 in side for side in sides):
            return bool(dead & self.guards)
        return sum(sides[1]) - sum(sides[0]) >= self.strict if any(sides) else None


def conjuncts(term: Term) -> list[Term]:
    """The parts of a claim that must all be true."""
    found, waiting = list[Term](), [term]
    while waiting:
        limit(len(found) + len(waiting), "steps in reading one expression")
        waiting += part.parts[::-1] if (part := waiting.pop()).op == "and" else ()
        found += [part] * (part.op != "and")
    return found


def _sides(r: Reader, low: Term, high: Term, first: int) -> list[list[Form]]:
    for reading in _READINGS:
        with suppress(NotLinear):
            return [forms(r, low, -1, reading, first), forms(r, high, 1, reading, first)]
    raise Rejected("The claim is not linear in entropies, counts, n, powers of n and logarithms of n.")


def goals(r: Reader, term: Term, first: int, guards: frozenset[Any] = frozenset()) -> Iterator[Goal]:
    """Inequalities that together give a claim."""
    for part in conjuncts(term):
        if part.op == "implies":
            start, alive = first, guards
            for test in conjuncts(part.parts[0]):
                require(test.op == "compare" and test.detail[0] in "<>", _NOT_SIMPLE)
                (low, x), strict = test.parts[:: -1 if ">" in test.detail else 1], "=" not in test.detail
                require(not low.uses and isinstance(bound := low.constant, Fraction), _NOT_SIMPLE)
                require(x.op == "n" or (x.op == "P" and strict and not bound), _NOT_SIMPLE)
                start = max(start, floor(bound) + 1 if strict else ceil(bound)) if x.op == "n" else start
                alive |= {x.detail} - {None}
            yield from goals(r, part.parts[1], start, alive)
            continue
        require(part.op == "compare" and part.detail != "!=", "The claim is not made of inequalities.")
        pair = part.parts[:: -1 if ">" in part.detail else 1]
        for low, high in [pair, pair[::-1]][: 1 + (part.detail == "==")]:
            sides = _sides(r, low, high, first)
            yield from (Goal(x, y, "=" not in part.detail, first, guards) for x, y in _choices(sides))
