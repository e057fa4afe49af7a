"""A cell is a range for each unknown, and the signs of some polynomials. No rule here leaves out a possible sign."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from math import lcm
from typing import Any

from . import algebra as a
from .algebra import ONE, ZERO, Atom, Number, Poly, quotient, split
from .errors import Rejected, Undefined, Unsupported, limit, on_time

type Signs = frozenset[int]
type Facts = tuple[int, ...]  # places in a cell's list of facts
ANY = frozenset({-1, 0, 1})


@dataclass(frozen=True)
class Range:
    """An end that is None is infinite. A range with no `low` has no `high`."""

    low: Any = None
    high: Any = None
    low_open: bool = False
    high_open: bool = False
    whole: bool = False

    def is_empty(self) -> bool:
        """Whether it has no value."""
        touch = self.high is not None and self.low == self.high and (self.low_open or self.high_open)
        return touch or (self.high is not None and self.low > self.high)

    def side(self, x: Fraction, sign: int) -> Range:
        """The part of it that is below x, at x or above x."""
        found = self
        if sign >= 0 and (x > self.low or (x == self.low and sign)):
            low = (x // 1 + 1 if sign else -(-x // 1)) if self.whole else x
            found = replace(found, low=Fraction(low), low_open=bool(sign) and not self.whole)
        if sign <= 0 and (self.high is None or x < self.high or (x == self.high and sign)):
            high = (-(-x // 1) - 1 if sign else x // 1) if self.whole else x
            found = replace(found, high=Fraction(high), high_open=bool(sign) and not self.whole)
        return found


_UNBOUNDED = Range()


class Open(Rejected):
    """The cell does not settle a sign."""


class Empty(Exception):
    """The cell has no point."""


def _times(left: Signs, right: Signs, k: int = 1) -> Signs:
    return frozenset(x * y**k for x in left for y in right)


def _plus(parts: Iterable[Signs]) -> Signs:
    found = frozenset({0})
    for part in parts:
        found = frozenset(s for x in found for y in part for s in (ANY if x * y < 0 else [x or y]))
        if found == ANY:
            break
    return found


def _changed(parts: list[Poly], top: tuple[Number, Number], bottom: tuple[Number, Number]) -> list[Poly]:
    """The coefficients in t of p(top/bottom) bottom^degree, from those of p. Both others are (c, d) for c + d t."""

    def by(series: list[Number], line: tuple[Number, Number]) -> list[Number]:
        return [x * line[0] + y * line[1] for x, y in zip([*series, ZERO], [ZERO, *series], strict=True)]

    found, scale = [quotient(parts[-1])], [ONE]
    for part in parts[-2::-1]:
        limit(len(found), "the degree of a polynomial")
        scale = by(scale, bottom)
        found = [x + quotient(part) * y for x, y in zip(by(found, top), scale, strict=True)]
    return [split(x)[0] for x in found]


def _at(p: list[Fraction], x: Fraction) -> int:
    value = ZERO
    for c in p:
        value = value * x + c
    return (value > 0) - (value < 0)


def _sturm(p: list[Fraction]) -> Callable[[Fraction, Fraction], int]:
    """How many distinct roots a polynomial, highest power first, has strictly between two points."""

    def divide(top: list[Fraction], bottom: list[Fraction]) -> tuple[list[Fraction], list[Fraction]]:
        whole = []
        while len(top) >= len(bottom):
            limit(a.size(top[0]), "bits in a number")
            whole.append(top[0] / bottom[0])
            top = [x - whole[-1] * y for x, y in zip(top, bottom + [ZERO] * len(top), strict=False)][1:]
        return whole, top[next((k for k, c in enumerate(top) if c), len(top)) :]

    chain = [p, [c * (len(p) - 1 - k) for k, c in enumerate(p[:-1])]]
    while chain[-1]:
        rest = divide(chain[-2], chain[-1])[1]
        chain.append([-c / abs(rest[0]) for c in rest])
    chain = [divide(q, chain[-2])[0] for q in chain[:-1]]

    def changes(x: Fraction) -> int:
        return sum(s != t for s, t in pairwise(filter(None, (_at(q, x) for q in chain))))

    return lambda low, high: changes(low) - changes(high) - (not _at(p, high))


def line(polynomials: list[Poly], x: Atom, r: Range) -> Iterator[list[int]]:
    """The joint signs that some polynomials in x alone, none of them 0, take on an interval: all, and no others."""
    whole = split(a.product(map(quotient, polynomials)))[0]
    *parts, joint = ([c.get((), ZERO) for c in a.coefficients(p, x)[::-1]] for p in [*polynomials, whole])
    roots, waiting = _sturm(joint), [(r.low, r.high)]
    own = [roots] if len(parts) == 1 else list(map(_sturm, parts))
    yield from (
        [_at(p, end) for p in parts] for end, out in ((r.low, r.low_open), (r.high, r.high_open)) if not out
    )
    for low, high in waiting:
        limit(a.size(middle := (low + high) / 2), "bits of precision")
        if (count := roots(low, high)) == 1 and _at(joint, low) and _at(joint, high):
            yield from ([_at(p, end) for p in parts] for end in (low, high))  # as on each side of the root
            yield [0 if inside(low, high) else _at(p, low) for p, inside in zip(parts, own, strict=True)]
        else:
            yield [_at(p, middle) for p in parts]
            waiting += [(low, middle), (middle, high)] * (count > 0)


class Cell:
    """Some points. `factors` are polynomials to try dividing by: they guide, and are never trusted."""

    def __init__(self, ranges: dict[Atom, Range], facts: Iterable[tuple[Poly, Signs]] = ()) -> None:
        self.ranges, self.factors = dict(ranges), list[Poly]()
        self.facts = [(self._here(p), signs) for p, signs in facts]
        self._known: dict[Any, Signs] = {}

    def _here(self, p: Poly) -> Poly:
        return split(a.substituted(p, lambda x, k: a.power(self.unknown(x), k)))[0]

    def unknown(self, name: str, start: Range | None = None) -> Number:
        """An unknown, whose range at the `start` is given at each use, or its value if it has only one here."""
        x = name if isinstance(name, Atom) else Atom(name)
        r = self.ranges.setdefault(x, start) if start else self.ranges.get(x, _UNBOUNDED)
        return r.low if r.low is not None and r.low == r.high else x.value

    def assuming(self, value: Number, sign: int) -> Cell:
        """The part of the cell in which a number has a sign."""
        p, bottom = split(value)
        sign *= 1 if self.decide(quotient(bottom), lambda s: s >= 0) else -1  # a bottom never vanishes
        for x in a.atoms(p):  # a constant factor is taken out
            while x.constant and (rest := a.divided(p, x.value.top)) and (side := self.decide(x.value)):
                p, sign = rest, sign * side
        if len(used := [*a.atoms(p)]) == 1 and self.ranges.get(x := used[0], _UNBOUNDED).low is not None:
            start, slope, *higher = (c.get((), ZERO) for c in a.coefficients(p, x))
            if not higher:
                side = self.ranges[x].side(-start / slope, sign if slope > 0 else -sign)
                return Cell({**self.ranges, x: side}, self.facts)
        return Cell(self.ranges, [*self.facts, (p, frozenset({sign}))])

    def is_empty(self) -> bool:
        """Whether the cell is seen to have no point."""
        every = range(len(self.facts))
        return any(r.is_empty() for r in self.ranges.values()) or any(
            not signs & self._signs(p, tuple(j for j in every if j != i), 1)
            for i, (p, signs) in enumerate(self.facts)
        )

    def decide(self, x: Number, classify: Callable[[int], Any] = int) -> Any:
        """What `classify` says of the sign of x, if it says the same all over the cell."""
        if not isinstance(x, a.Quotient):
            return classify((x > 0) - (x < 0))
        if not a.unknowns(x.top) and not a.unknowns(x.bottom):
            return classify(a.constant_sign(x.top) * a.constant_sign(x.bottom))
        for depth in range(min(len(self.facts), 3) + 1):
            if len(answers := set(map(classify, self._of(x, tuple(range(len(self.facts))), depth)))) == 1:
                return answers.pop()
            if not answers:
                raise Empty
        raise Open("a sign that the claim depends on is not settled")

    def factored(self, p: Poly) -> tuple[Fraction, list[tuple[Poly, int]]]:
        """A polynomial that is not 0, as a Fraction times powers of polynomials that each lead with 1."""
        content, found = p[max(p)], []
        singles = [x.value.top for x in sorted(a.atoms(p))]
        for q in [*singles, *self.factors, *(q for q, _ in self.facts), None]:
            q, k = p if q is None else q, 0
            q = {monomial: c / q[max(q)] for monomial, c in q.items()}
            while q.keys() - {()} and (rest := a.divided(p, q)) is not None:
                p, k = rest, k + 1
            found += [(q, k)] * (k > 0)
        return content, found

    def offer(self, p: Poly) -> None:
        """Take a factor that the certificate offers, without the atoms that divide it."""
        for x in a.atoms(p):
            while rest := a.divided(p, x.value.top):
                p = rest
        self.factors.append(p)
        self._known.clear()

    def ln(self, x: Number) -> Number:
        """A logarithm, as a sum over the factors. None of those vanishes where their product is positive."""
        if (side := self.decide(x)) < 0:
            raise Undefined("the logarithm of a negative number")
        if not side or not isinstance(x, a.Quotient):
            return -float("inf") if not side else x if isinstance(x, float) else a.rational_log(x)
        found = ZERO
        for p, direction in ((x.top, 1), (x.bottom, -1)):
            content, factors = self.factored(p)
            side *= content
            found += a.rational_log(abs(content)) * direction
            for q, k in factors:
                if len(q) == 1 and (atom := max(q)[0][0]).function == "exp":
                    found += quotient(self._here(atom.inner)) * (direction * k)
                else:
                    scale = Fraction(lcm(*(c.denominator for c in q.values())))
                    way = 1 if self.decide(quotient(q), lambda s: s >= 0) else -1
                    inner, side = quotient(q) * (way * scale), side * way**k
                    found += (Atom.of("ln", inner.top).value - a.rational_log(scale)) * (direction * k)
        if side < 0:  # the signs of the factors contradict that of their product
            raise Empty
        return found

    def _of(self, x: Number, facts: Facts, depth: int) -> Signs:
        top, bottom = (self._signs(p, facts, depth) for p in split(x))
        return _times(top, bottom - {0})

    def _signs(self, p: Poly, facts: Facts, depth: int) -> Signs:
        if len(found := self.plain(p)) == 1:
            return found
        content, factors = self.factored(p)
        signs = frozenset({1 if content > 0 else -1})
        for q, k in factors:
            if (key := (frozenset(q.items()), facts, depth)) not in self._known:
                known = ANY
                for more in self._rules(q, facts, depth):
                    if len(known := known & more) <= 1:
                        break
                self._known[key] = known
            signs = _times(signs, self._known[key], k)
        return found & signs

    def _rules(self, p: Poly, facts: Facts, depth: int) -> Iterator[Signs]:
        yield self.plain(p)
        known, used = [self.facts[place] for place in facts], a.atoms(p)
        for q, signs in known:  # a fact
            if q and (ratio := a.divided(p, q)) is not None and ratio.keys() == {()}:
                yield _times(signs, self.plain(ratio))
        r = self.ranges.get(x := min(used), _UNBOUNDED)
        if len(used) == 1 and r.high is not None:
            about = [(q, signs) for q, signs in known if a.atoms(q) == used]  # Sturm's theorem
            rows = line([p, *(q for q, _ in about)], x, r)
            yield frozenset(
                s for s, *rest in rows if all(t in ok for t, (_, ok) in zip(rest, about, strict=True))
            )
        yield self._by_logarithm(p, facts, depth)
        for place, (q, signs) in zip(facts if depth else (), known, strict=False):
            others = tuple(j for j in facts if j != place)
            # With a fact t = b + c x, write c^degree p in powers of t.
            for x in used.intersection(a.unknowns(q)):
                if len(parts := a.coefficients(q, x)) == 2 and (slope := self.plain(parts[1])) in ({1}, {-1}):
                    parts = _changed(
                        a.coefficients(p, x), (-quotient(parts[0]), ONE), (quotient(parts[1]), ZERO)
                    )
                    kept = enumerate(parts[:1] if signs == {0} else parts)
                    found = _plus(_times(self._signs(part, others, depth - 1), signs, k) for k, part in kept)
                    yield _times(found, slope, len(parts) - 1)

    def _around(self, x: Atom) -> a.Interval | None:
        if x.constant:
            return a.around_constant(x, 64)
        if x.function is None:
            return None if (r := self.ranges.get(x, _UNBOUNDED)).high is None else (r.low, r.high)
        inner = a.interval(x.inner, self._around)
        huge = inner and x.function == "exp" and max(map(abs, inner)) > 1001
        return None if huge else a.enclosure(x.function, inner, 64)

    def _range(self, x: Atom) -> Range:
        if x.function is None:
            return self.ranges.get(x, _UNBOUNDED)
        if around := self._around(x):
            return Range(*around)
        return Range(ZERO, low_open=True) if x.function == "exp" else _UNBOUNDED

    def plain(self, p: Poly) -> Signs:
        """The signs by the ranges alone: from Bernstein coefficients on an interval, and Taylor's on a ray."""
        if not (unknowns := a.unknowns(p)):
            try:
                return frozenset({a.constant_sign(p)})
            except Unsupported:
                on_time()
                return ANY
        x, r = min(((x, self._range(x)) for x in unknowns), key=lambda pair: pair[1].high is not None)
        parts = a.coefficients(p, x)
        if r.low is None:
            return _plus(_times(self.plain(part), ANY, k) for k, part in enumerate(parts))
        if r.high is not None or r.low:  # x = (low + high t)/(1 + t), or low + t, for t from 0 up
            parts = _changed(
                parts, (r.low, ONE if r.high is None else r.high), (ONE, Fraction(r.high is not None))
            )
        if (inside := _plus(map(self.plain, parts))) == ANY:
            return ANY
        ends = [parts[0]] * (not r.low_open) + [parts[-1]] * (r.high is not None and not r.high_open)
        return inside.union(*map(self.plain, ends))

    def _by_logarithm(self, p: Poly, facts: Facts, depth: int) -> Signs:
        """p = A + B ln X: exactly if A/B is a constant, and otherwise by 1 - 1/X <= ln X <= X - 1."""
        logs = [x for x in a.unknowns(p) if x.function == "ln"]
        slopes = [quotient(a.coefficients(p, x)[1]) for x in logs]
        shares: list[Any] = [slope / slopes[0] for slope in slopes] if logs and all(slopes) else [None]
        inner = [quotient(self._here(x.inner)) for x in logs]
        if not all(isinstance(share, Fraction) and abs(share) <= 64 for share in shares) or not all(inner):
            return ANY
        if (scale := lcm(*(share.denominator for share in shares))) > 64:
            return ANY
        rest = quotient(p) - sum(x.value * s for x, s in zip(logs, slopes, strict=True))
        slope = slopes[0] / scale
        inside = a.product(a.power(x, int(share * scale)) for x, share in zip(inner, shares, strict=True))
        signs, bottom = self._of(slope, facts, depth), split(slope)[0]
        # If A/B is a constant, it is the ratio of their coefficients at any one monomial in the unknowns.
        top = split(rest)[0]
        for x in a.unknowns(bottom):
            k = len(a.coefficients(bottom, x)) - 1
            top, bottom = (a.coefficients(top, x)[k:] or [{}])[0], a.coefficients(bottom, x)[k]
        fixed = not a.unknowns(top) and 0 not in self.plain(bottom)
        if fixed and not rest * quotient(bottom) - slope * quotient(top):
            return _times(signs, self._of(inside - a.exp(-quotient(top, bottom)), facts, depth))
        if {-1, 1} <= signs:
            return ANY
        ends = [self._of(rest + slope * end, facts, depth) for end in (1 - 1 / inside, inside - 1)]
        below, above = ends[::-1] if -1 in signs else ends
        return frozenset(range(min(below, default=1), max(above, default=-1) + 1))


CONSTANTS = Cell({})  # for numbers with no unknown
