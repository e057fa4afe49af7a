"""A cell is a range for each variable, and the signs of some polynomials. It tells which signs another may have.

Every rule here can only leave a sign in that no point has. None leaves one out.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import chain
from math import gcd, lcm
from typing import Any

from exactinduct.errors import Undecided
from exactinduct.exact import Real, exp, fraction, ln, rational
from exactinduct.exact.multivariate import (
    GENERATORS,
    coefficients,
    constant,
    line,
    quotient,
    substituted,
    terms,
    variables,
)
from exactinduct.exact.polynomials import Polynomial, RationalFunction
from exactinduct.limits import check_time
from exactinduct.verification.proofs.atoms import Atom, Atoms, Number, Range, raised

type Signs = frozenset[int]
type Facts = tuple[int, ...]  # places in a cell's list of facts
ANY, NOT_NEGATIVE, ABOVE = frozenset({-1, 0, 1}), frozenset({0, 1}), frozenset({1})
_DEEPEST = 3  # how many facts one sign may rest on


class Fork(Exception):
    """The answer depends on the sign of a polynomial."""

    def __init__(self, polynomial: Polynomial) -> None:
        self.polynomial = polynomial


class Empty(Exception):
    """The cell has no point."""


def times(left: Signs, right: Signs) -> Signs:
    """The signs of a product."""
    return frozenset(a * b for a in left for b in right)


def power(signs: Signs, exponent: int) -> Signs:
    """The signs of a power."""
    return frozenset(sign**exponent for sign in signs)


def plus(parts: Iterable[Signs]) -> Signs:
    """The signs of a sum."""
    found = frozenset({0})
    for part in parts:
        found = frozenset(s for a in found for b in part for s in (ANY if a * b < 0 else [a or b]))
        if found == ANY:
            break
    return found


def factored(p: Polynomial) -> tuple[Any, list[tuple[Polynomial, int]]]:
    """A rational, and irreducible polynomials with coprime whole coefficients and their powers."""
    content, parts = p.factor()
    return content, [(f, int(exponent)) for f, exponent in parts]


class Cell:
    """Some points. `factors` notes those that its answers rested on, since the rechecker does not factor."""

    def __init__(
        self, atoms: Atoms, ranges: dict[int, Range], facts: Iterable[tuple[Polynomial, Signs]]
    ) -> None:
        self.atoms, self.ranges = atoms, ranges
        self._fixed = {x: rational(r.low) for x, r in ranges.items() if r.low is not None and r.low == r.high}
        self.facts = [(self.here(p), signs) for p, signs in facts]
        self.factors: dict[str, Polynomial] = {}
        self._known: dict[Hashable, Signs] = {}
        self._enclosures: dict[int, Range] = {}

    def range(self, x: int) -> Range:
        """The values of a variable here."""
        return self.ranges.get(x) or self.atoms.all[x].range

    def here(self, p: Polynomial) -> Polynomial:
        """A polynomial without the variables that have only one value here."""
        return p.subs(self._fixed) if self._fixed else p

    def variable(self, key: Hashable, atom: Atom, *, positive: bool = False) -> Number:
        """A variable, which may be known to be `positive` here, or its value if it has only one."""
        x = self.atoms.number(key, atom)
        if positive:
            self.ranges = {**self.ranges, x: self.range(x).side(Fraction(0), 1)}
            self._enclosures.pop(x, None)
        if self.range(x).empty:
            raise Empty
        low, high = self.range(x).low, self.range(x).high
        return Real(low) if low is not None and low == high else quotient(GENERATORS[x])

    def assuming(self, p: Polynomial, sign: int) -> Cell:
        """The part of the cell in which a polynomial has a sign."""
        single = p.total_degree() == 1 == len(variables(p))
        if single and self.range(x := variables(p)[0]).low is not None and not self.atoms.all[x].needs:
            rest, slope = (part.leading_coefficient() if part else 0 for part in coefficients(p, x))
            side = self.range(x).side(fraction(-rest / slope), sign if slope > 0 else -sign)
            return Cell(self.atoms, {**self.ranges, x: side}, self.facts)
        return Cell(self.atoms, self.ranges, [*self.facts, (p, frozenset({sign}))])

    def is_empty(self) -> bool:
        """Whether the cell is seen to have no point."""
        every = range(len(self.facts))
        return any(r.empty for r in self.ranges.values()) or any(
            not signs & self._signs(p, tuple(j for j in every if j != i), 1)
            for i, (p, signs) in enumerate(self.facts)
        )

    def decide(self, x: Number, classify: Callable[[int], Any] = lambda sign: sign) -> Any:
        """What `classify` says of the sign of x, if it says the same all over the cell."""
        if isinstance(x, Real):
            return x.sign(classify)
        every, deepest = tuple(range(len(self.facts))), min(len(self.facts), _DEEPEST)
        by_ranges = times(self._by_ranges(x.top), self._by_ranges(x.bottom) - {0})  # which saves factoring
        for signs in chain([by_ranges], (self._of_quotient(x, every, k) for k in range(deepest + 1))):
            if len(answers := set(map(classify, signs))) == 1:
                return answers.pop()
            if not answers:
                raise Empty
        raise Fork(self._open_factor(x.top * x.bottom, every, deepest))

    def _by_ranges(self, p: Polynomial) -> Signs:
        if (key := str(p)) not in self._known:
            self._known[key] = self.plain(p)
        return self._known[key]

    def _open_factor(self, p: Polynomial, facts: Facts, depth: int) -> Polynomial:
        parts = [(self._of_factor(f, facts, depth), f) for f, _ in factored(p)[1]]
        signs, f = max(parts, key=lambda part: (len(part[0]) > 1, len(part[0] - {0}), -len(part[1])))
        if len(signs) > 1 and (gathered := self._gathered(f)) and (exact := self._threshold(*gathered)):
            inner = self._open_factor(exact.top * gathered[1], facts, depth)
            return inner if len(self._of_factor(inner, facts, depth)) > 1 else f
        return f

    def _signs(self, p: Polynomial, facts: Facts, depth: int) -> Signs:
        if len(found := self._by_ranges(p)) == 1:
            return found
        content, parts = factored(p)
        product = frozenset({1 if content > 0 else -1})
        for f, exponent in parts:
            self.factors.setdefault(str(f), f)
            product = times(product, power(self._of_factor(f, facts, depth), exponent))
        return found & product

    def _of_quotient(self, x: RationalFunction, facts: Facts, depth: int) -> Signs:
        return times(self._signs(x.top, facts, depth), self._signs(x.bottom, facts, depth) - {0})

    def _of_factor(self, p: Polynomial, facts: Facts, depth: int) -> Signs:
        if (key := (str(p), facts, depth)) not in self._known:
            found = ANY
            for signs in self._rules(p, facts, depth):
                if len(found := found & signs) <= 1:
                    break
            self._known[key] = found
        return self._known[key]

    def _rules(self, p: Polynomial, facts: Facts, depth: int) -> Iterable[Signs]:
        yield self._by_ranges(p)
        for q, signs in map(self.facts.__getitem__, facts):
            if q and p * q.leading_coefficient() == q * p.leading_coefficient():
                yield times(signs, self.plain(constant(p.leading_coefficient() * q.leading_coefficient())))
        used = variables(p)
        if len(used) == 1 and self.range(used[0]).high is not None:
            yield frozenset(signs[0] for _, signs in self.points(used[0], facts, p))
        if gathered := self._gathered(p):
            yield self._by_logarithm(*gathered, facts, depth)
        for place in facts if depth else ():
            for x in sorted(set(self.atoms.unknowns(self.facts[place][0])).intersection(used), reverse=True):
                yield self._by_fact(p, x, place, tuple(j for j in facts if j != place), depth - 1)

    def plain(self, p: Polynomial) -> Signs:
        """The signs by the ranges alone: from Bernstein coefficients on an interval, and Taylor's on a ray."""
        if p.is_constant():
            return frozenset({0 if p.is_zero() else 1 if p.leading_coefficient() > 0 else -1})
        if not (unknowns := self.atoms.unknowns(p)):
            try:
                return frozenset({self.atoms.real(p).sign()})
            except Undecided:
                return ANY
        check_time()
        x = min(unknowns, key=lambda x: self._enclosure(x).high is not None)
        if (r := self._enclosure(x)).low is None:
            return plus(times(self.plain(part), power(ANY, k)) for k, part in enumerate(coefficients(p, x)))
        if r.high is not None:
            parts = substituted(p, x, (rational(r.low), rational(r.high)), (1, 1))
        else:
            parts = substituted(p, x, (rational(r.low), 1), (1, 0)) if r.low else coefficients(p, x)
        if (inside := plus(map(self.plain, parts))) == ANY:
            return ANY
        ends = [parts[0]] * (not r.low_open) + [parts[-1]] * (r.high is not None and not r.high_open)
        return inside.union(*map(self.plain, ends))

    def _enclosure(self, x: int) -> Range:
        """The range of a variable; for a constant, a logarithm or a power, one by interval arithmetic."""
        if x not in self._enclosures:
            atom, found = self.atoms.all[x], self.range(x)
            inner = atom.exp_of if atom.log_of is None else atom.log_of
            ends = [] if atom.value is None else [atom.value] * 2
            if inner is not None and (around := self._interval(inner)):
                if atom.log_of is not None and around[0] > 0:
                    ends = list(map(ln, around))
                elif atom.log_of is None and max(map(abs, around)) < 1000:
                    ends = list(map(exp, around))
            if ends:
                low, high = ends[0].bounds(40)[0], ends[1].bounds(40)[1]
                found = Range(low - abs(low) / 2**32, high + abs(high) / 2**32)
            self._enclosures[x] = found
        return self._enclosures[x]

    def _interval(self, p: Polynomial) -> list[Fraction]:
        found = [Fraction(0)] * 2
        for monomial, coefficient in terms(p):
            ends: list[Fraction] = [fraction(coefficient)]
            for x, exponent in monomial:
                if (r := self._enclosure(x)).low is None or r.high is None:
                    return []
                powers = [r.low**exponent, r.high**exponent, *[Fraction(0)] * (r.low < 0 < r.high)]
                ends = [pick(a * b for a in ends for b in powers) for pick in (min, max)]
            found = [found[0] + min(ends), found[1] + max(ends)]
        return found

    def points(self, x: int, facts: Iterable[int], *others: Polynomial) -> Iterable[tuple[Any, list[int]]]:
        """Values of one variable that meet the facts about it alone, and give `others` all of their signs."""
        about = [self.facts[place] for place in facts if variables(self.facts[place][0]) == [x]]
        r: Any = replace(self.range(x), whole=False)
        for point, signs in line([*others, *(q for q, _ in about)], r.low, r.high):
            inside = not isinstance(point, Fraction) or point in r
            if inside and all(
                s in allowed for s, (_, allowed) in zip(signs[len(others) :], about, strict=True)
            ):
                yield point, signs

    def _by_fact(self, p: Polynomial, x: int, place: int, others: Facts, depth: int) -> Signs:
        """With a fact t = a x + b, write a^degree p as a polynomial in t."""
        fact, signs = self.facts[place]
        line_ = coefficients(fact, x)
        if len(line_) != 2 or (slope := self.plain(line_[1])) not in ({1}, {-1}):
            return ANY
        parts = substituted(p, x, (-line_[0], 1), (line_[1], 0))
        found = plus(
            times(self._signs(part, others, depth), power(signs, k))
            for k, part in enumerate(parts)
            if not k or signs != {0}
        )
        return times(found, power(slope, len(parts) - 1))

    def _gathered(self, p: Polynomial) -> tuple[Polynomial, Polynomial, RationalFunction] | None:
        """A, B and X with p = A + B ln X, if p is that simple in its logarithms."""
        logs = [x for x in variables(p) if self.atoms.all[x].log_of is not None]
        slopes = [p.derivative(x) for x in logs]
        if not logs or any(set(variables(slope)) & set(logs) for slope in slopes):
            return None
        shares = [slope.leading_coefficient() / slopes[0].leading_coefficient() for slope in slopes]
        if any(slope != slopes[0] * share for slope, share in zip(slopes, shares, strict=True)):
            return None
        scale = lcm(*(int(share.q) for share in shares))
        wholes = [int(share * scale) for share in shares]
        if max(map(abs, wholes)) > 64 * gcd(*wholes):
            return None
        inner = [quotient(self.here(self.atoms.all[x].log_of)) for x in logs]
        if not all(x.top for x in inner):
            return None
        inside = reduce(RationalFunction.__mul__, (raised(x, k) for x, k in zip(inner, wholes, strict=True)))
        return p.subs(dict.fromkeys(logs, 0)), slopes[0] / scale, inside

    def _threshold(self, a: Polynomial, b: Polynomial, x: RationalFunction) -> RationalFunction | None:
        """X - exp(-A/B), which has the sign of A/B + ln X, if A/B is a constant."""
        ratio = RationalFunction(-a, b)
        if self.atoms.unknowns(ratio.top * ratio.bottom) or 0 in self.plain(ratio.bottom):
            return None
        level = exp(self.atoms.lowered(ratio))
        return x - self.atoms.lifted(level if (exact := level.as_rational()) is None else Real(exact))

    def _by_logarithm(
        self, a: Polynomial, b: Polynomial, x: RationalFunction, facts: Facts, depth: int
    ) -> Signs:
        """A + B ln X: exactly if A/B is a constant, and otherwise by 1 - 1/X <= ln X <= X - 1."""
        slope = self._signs(b, facts, depth)
        if (exact := self._threshold(a, b, x)) is not None:
            return times(slope, self._of_quotient(exact, facts, depth))
        if {-1, 1} <= slope:
            return ANY
        ends = [
            self._of_quotient(end * quotient(b) + quotient(a), facts, depth) for end in (1 - 1 / x, x - 1)
        ]
        below, above = ends[::-1] if -1 in slope else ends
        return frozenset(range(min(below, default=1), max(above, default=-1) + 1))
