"""Sums of a few fixed reals as Python integers, so that a search over a graph adds and compares them quickly."""

from collections.abc import Iterator, Sequence
from math import floor, lcm

from exactinduct.errors import Undecided
from exactinduct.exact import nodes, signs
from exactinduct.exact.coprime import CoprimeBase
from exactinduct.exact.nodes import Node
from exactinduct.exact.rational import Q
from exactinduct.exact.real import Real, total, wrap


class TooClose(Undecided):
    """Two sums differ by less than the lattice can see. One with more bits may tell them apart."""


def summands(value: Real) -> list[tuple[Real, Q]]:
    """A finite value as a sum of rational multiples of simpler ones."""
    node = signs.with_fractions(value.node)
    if not all(term is nodes.ONE or nodes.logged(term) for term, _ in nodes.summands(node)):
        node = signs.simpler(node, signs.CANCELLED)
    return [(wrap(term), factor) for term, factor in nodes.summands(node) if factor]


def logged(value: Real) -> Q | None:
    """The x of a value that is written ln x, for a rational x."""
    return nodes.logged(value.node)


class Lattice:
    """`integers[i]` stands for `values[i]`, and so does any signed sum of at most `reach` of them for theirs.

    The low bits of an integer hold its exact coordinates over a basis, so equal integers are equal values. The
    high bits hold the value in fixed point, so one that is further than `doubt` from 0 has the value's sign.

    >>> from exactinduct import ln
    >>> lattice = Lattice([ln(4), ln(6), ln(9)], reach=10, bits=64)
    >>> a, b, c = lattice.integers
    >>> lattice.sign(a + c - 2 * b), lattice.sign(a - b), lattice.real(c - a) == ln("9/4")
    (0, -1, True)
    """

    def __init__(self, values: Sequence[Real], reach: int, bits: int) -> None:
        parts = [[(term.node, factor) for term, factor in summands(value)] for value in values]
        logs = {term: x for part in parts for term, _ in part if (x := nodes.logged(term)) is not None}
        base = CoprimeBase({end for x in logs.values() for end in (x.p, x.q)})
        spread = {
            term: [(nodes.ln(nodes.number(y)), k) for y, k in base.powers(x)] for term, x in logs.items()
        }
        places: dict[Node, int] = {}
        vectors: list[dict[int, Q]] = [{} for _ in parts]
        for vector, part in zip(vectors, parts, strict=True):
            for term, factor in part:
                for element, power in spread.get(term, [(term, 1)]):
                    place = places.setdefault(element, len(places))
                    vector[place] = vector.get(place, 0) + factor * power
        self.basis = list(map(wrap, places))
        self._names: dict[int, str] = {}
        self._scale = lcm(*(int(x.q) for vector in vectors for x in vector.values()))
        whole = [{place: int(x * self._scale) for place, x in vector.items()} for vector in vectors]
        most = reach * max((sum(map(abs, vector.values())) for vector in whole), default=0)
        self._bytes = most.bit_length() // 8 + 1
        self._low = 8 * self._bytes * len(places)
        units = [
            (_fixed_point(element, bits) << self._low) + (1 << 8 * self._bytes * place)
            for place, element in enumerate(self.basis)
        ]
        self.integers = [sum(x * units[place] for place, x in vector.items()) for vector in whole]
        self.doubt = (2 * most + 1) << self._low  # each unit is within 2 of its element, times 2^bits

    def sign(self, integer: int) -> int:
        """The sign of the value that an integer stands for."""
        if 0 < abs(integer) <= self.doubt:
            raise TooClose("Two sums agree very closely, and no rule shows that they are equal.")
        return (integer > 0) - (integer < 0)

    def _coordinates(self, integer: int, divisor: int) -> Iterator[tuple[int, Q]]:
        zero = (1 << 8 * self._bytes - 1).to_bytes(self._bytes, "little")
        offset = int.from_bytes(zero * len(self.basis), "little")
        digits = ((integer + offset) & ((1 << self._low) - 1)).to_bytes(self._low // 8, "little")
        for place in range(len(self.basis)):
            if (digit := digits[place * self._bytes : (place + 1) * self._bytes]) != zero:
                x = int.from_bytes(digit, "little") - (1 << 8 * self._bytes - 1)
                yield place, Q(x, self._scale * divisor)

    def real(self, integer: int, divisor: int = 1) -> Real:
        """The value that an integer stands for, over a divisor."""
        return total(self.basis[place] * x for place, x in self._coordinates(integer, divisor))

    def text(self, integer: int, divisor: int = 1) -> str:
        """The same in the claim language."""
        terms = []
        for place, x in self._coordinates(integer, divisor):
            if place not in self._names:
                name = self.basis[place].exact(abbreviated=False)
                self._names[place] = f"*{name}" if logged(self.basis[place]) else f"*({name})" * (name != "1")
            terms.append(f"{x}{self._names[place]}")
        return " + ".join(terms).replace("+ -", "- ") or "0"


def _fixed_point(value: Real, bits: int) -> int:
    size = floor(abs(value.bounds(8)[0])).bit_length()
    return floor(value.bounds(bits + size + 4)[0] * (1 << bits))
