"""A coprime base: what stands in for primes, since gcds are cheap and factoring is not."""

from collections.abc import Iterable, Iterator

from exactinduct.exact.rational import Q, Z
from exactinduct.limits import check_time

_BLOCK = 64  # one gcd with a block's product passes over this many factors


def without(value: Z, factor: Z) -> tuple[Z, int]:
    """Divide out a factor as often as it goes, by repeated squaring, and say how often that was."""
    quotient, remainder = divmod(value, factor)
    if remainder:
        return value, 0
    rest, pairs = without(quotient, factor * factor)
    quotient, remainder = divmod(rest, factor)
    return (rest, 2 * pairs + 1) if remainder else (quotient, 2 * pairs + 2)


def least_root(value: Z) -> Z:
    """The least integer of which this one, above 1, is a power."""
    degree = 2
    while value.is_perfect_power():
        while value.root(degree) ** degree != value:
            degree += 1
        value = value.root(degree)
    return value


class CoprimeBase:
    """Pairwise coprime integers above 1 whose powers multiply to each of some positive integers.

    >>> base = CoprimeBase([Z(12), Z(18), Z(35)])
    >>> sorted(base), sorted(base.powers(Q(35, 132)))
    ([2, 3, 35], [(1/11, 1), (2, -2), (3, -1), (35, 1)])
    """

    def __init__(self, values: Iterable[Z] = ()) -> None:
        self._blocks: list[list[Z]] = []
        self._products: list[Z] = []
        waiting = sorted(values, reverse=True)
        while waiting:
            if (value := waiting.pop()) != 1:
                waiting += self._admit(value)

    def __iter__(self) -> Iterator[Z]:
        return (factor for block in self._blocks for factor in block)

    def _sharing(self, value: Z) -> Iterator[tuple[int, Z]]:
        """The factors that are not coprime to a value, each with the place of its block."""
        for place, product in enumerate(self._products):
            if (common := value.gcd(product)) != 1:
                check_time()
                yield from ((place, factor) for factor in self._blocks[place] if factor.gcd(common) != 1)

    def _admit(self, value: Z) -> list[Z]:
        """Add a value that shares nothing, or else give the smaller pieces that must be added in its place."""
        if not (shared := list(self._sharing(value))):
            if not self._blocks or len(self._blocks[-1]) >= _BLOCK:
                self._blocks.append([])
                self._products.append(Z(1))
            self._blocks[-1].append(value)
            self._products[-1] *= value
            return []
        pieces = []
        for place, factor in shared:
            value = without(value, factor)[0]
            if (common := value.gcd(factor)) != 1:
                self._blocks[place].remove(factor)
                self._products[place] //= factor
                pieces += [without(factor, common)[0], common]
        return [value, *pieces]

    def powers(self, value: Q) -> list[tuple[Q, int]]:
        """A positive rational as powers of the base. What the base does not reach stays whole."""
        top, bottom, found = value.p, value.q, []
        for _, factor in self._sharing(top * bottom):
            (top, above), (bottom, below) = without(top, factor), without(bottom, factor)
            found.append((Q(factor), above - below))
        return found if top == bottom else [*found, (Q(top, bottom), 1)]
