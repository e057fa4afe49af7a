"""A `Between` parameter. Every value that is tried is the simplest fraction of some small window."""

from collections.abc import Iterator
from fractions import Fraction
from random import Random
from typing import Any

from exactinduct.exact import Q, fraction
from exactinduct.exact.multivariate import simplest_between
from exactinduct.verification.between import Between

_FINEST = 2**-70  # of the interval: a climb toward an open end, or an irrational, would never stop


def simplest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction from `low` to `high` with the least denominator, and then the nearest to 0.

    >>> simplest(Fraction(314, 100), Fraction(315, 100))
    Fraction(22, 7)
    """
    inside = simplest_between(low, high) if low < high else low
    return min((low, inside, high), key=lambda x: (x.denominator, abs(x)))


class Interval:
    """Distances are given as floats, in widths of the interval."""

    def __init__(self, between: Between) -> None:
        self.low, self.high, self.open = Fraction(between.low), Fraction(between.high), between.open
        self.width = self.high - self.low

    def __contains__(self, x: Fraction) -> bool:
        return self.low < x < self.high if self.open else self.low <= x <= self.high

    def apart(self, x: Fraction, y: Fraction) -> float:
        """The distance from x to y."""
        return float((y - x) / self.width) if self.width else 0.0

    def moved(self, x: Fraction, distance: float, give: float = 0.25) -> Fraction:
        """A simple fraction at that distance from x, give or take a share of it."""
        if abs(distance) < _FINEST:
            return x
        steps = sorted((distance * (1 - give), distance * (1 + give)))
        low, high = (min(max(x + self.width * Fraction(step), self.low), self.high) for step in steps)
        if (found := simplest(low, high)) in self:
            return found
        return self.moved(x, self.apart(x, found) * 0.7)

    def sample(self, random: Random) -> Fraction:
        """Any value: often an end, near an end, or a simple fraction."""
        kind, (end, inward) = random.random(), random.choice(((self.low, 1), (self.high, -1)))
        if kind < 0.12 and not self.open:
            return end
        if kind < 0.24:
            return self.moved(end, inward * 2 ** -random.uniform(2, 30))
        return self.moved(end, inward * random.uniform(0.001, 1), 0.3 if kind < 0.45 else 0.01)

    def varied(self, x: Fraction, random: Random) -> Fraction:
        """A value many times nearer to an end, or farther from it; or one at any scale of distance."""
        if random.random() < 0.5:
            return self.moved(x, random.choice((-1, 1)) * 2 ** -random.uniform(0, 14))
        end = self.low if x - self.low < self.high - x else self.high
        return self.moved(x, self.apart(end, x) * (2 ** random.uniform(-8, 4) - 1), 2**-10)

    def simpler(self, x: Fraction) -> Iterator[Any]:
        """Simpler values, as they are stored: the ends, and the simplest of ever narrower windows beside x."""
        near, reach = {self.low, self.high}, self.width
        while reach * 2 * x.denominator**2 > 1:  # no simpler fraction is nearer than that
            for side in (-reach, reach):
                ends = sorted(
                    min(max(x + side * share, self.low), self.high) for share in (1, Fraction(1, 2))
                )
                near.add(simplest(*ends))
            reach /= 2
        ranked = sorted((self.complexity(y), y) for y in near if y in self)
        return (self.stored(y) for complexity, y in ranked if complexity <= self.complexity(x) and y != x)

    def complexity(self, x: Fraction) -> int:
        """What shrinking lowers."""
        return x.denominator + max(abs(x.numerator) - 1, 0) // x.denominator

    def value(self, x: Fraction) -> Fraction:
        """What the name stands for."""
        return fraction(Q(x.numerator, x.denominator))

    def stored(self, x: Fraction) -> Any:
        """A value as JSON. Python reads hexadecimal at any size."""
        return [hex(x.numerator), hex(x.denominator)]

    def restored(self, stored: Any) -> Fraction:
        """The value that was `stored`."""
        return Fraction(*(int(part, 16) for part in stored))
