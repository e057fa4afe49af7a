"""Lightest walks in a graph whose weights are integers of a `Lattice`. Each vertex has one edge for each symbol."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isqrt
from typing import Any

from exactinduct.exact.lattice import Lattice
from exactinduct.limits import check_time

type Edge = tuple[int, int]  # a vertex and a symbol
type Trail = Any  # a word: None if it is empty, or else the trail before its last symbol, and that symbol


@dataclass(frozen=True)
class Graph:
    """`weights[v][y]` leads to `following[v][y]`. Only edges between `alive` vertices count.

    The walks in scope start at vertex 0, and have `first` edges or more.
    """

    following: Sequence[Sequence[int]]
    weights: Sequence[Sequence[int]]
    alive: Sequence[bool]
    lattice: Lattice
    first: int

    def less(self, total: int, steps: int) -> Graph:
        """The graph with total/steps taken off each weight, and then each multiplied by `steps`."""
        if (total, steps) == (0, 1):
            return self
        weights = [[w * steps - total for w in row] for row in self.weights]
        return replace(self, weights=weights)

    def weight(self, edges: Sequence[Edge]) -> int:
        """The weight of some edges."""
        return sum(self.weights[v][y] for v, y in edges)

    @cached_property
    def layer(self) -> dict[int, tuple[int, Trail]]:
        """For each vertex that a word of length `first` reaches, the least weight, and the first word that has it.

        They are in the order of those words.
        """
        found: dict[int, tuple[int, Trail]] = {0: (0, None)}
        for _ in range(self.first):
            check_time()
            before, found = found, {}
            for v, (weight, trail) in before.items():
                for y, u in enumerate(self.following[v]):
                    longer = weight + self.weights[v][y]
                    if u not in found or self.lattice.sign(longer - found[u][0]) < 0:
                        found.pop(u, None)
                        found[u] = longer, (trail, y)
        return found

    def potential(self) -> dict[int, int] | list[Edge]:
        """The least weight with which a word in scope ends at each vertex, or a cycle that gains for ever."""
        return self.settle({v: weight for v, (weight, _) in self.layer.items() if self.alive[v]})

    def settle(self, sources: dict[int, int]) -> dict[int, int] | list[Edge]:
        """The least weight of a walk to each vertex, or else a cycle of negative weight (Bellman and Ford)."""
        least, before = dict(sources), dict[int, Edge]()
        waiting, queued, changes = deque(least), set(least), 0
        while waiting:
            queued.remove(v := waiting.popleft())
            for y, u in enumerate(self.following[v]):
                weight = least[v] + self.weights[v][y]
                if self.alive[u] and (u not in least or weight < least[u]):
                    least[u], before[u], changes = weight, (v, y), changes + 1
                    if u not in queued:
                        queued.add(u)
                        waiting.append(u)
            if changes >= len(least):
                check_time()
                if cycle := self._lightest_cycle(before):
                    self.lattice.sign(self.weight(cycle))
                    return cycle
                changes = 0
        for v, weight in least.items():  # the comparisons above only guided: these are the ones that prove
            for y, u in enumerate(self.following[v]):
                if self.alive[u]:
                    self.lattice.sign(weight + self.weights[v][y] - least[u])
            self.lattice.sign(sources.get(v, weight) - weight)
        return least

    def _lightest_cycle(self, before: dict[int, Edge]) -> list[Edge]:
        """Among the last edges of the best walks so far, where every cycle is negative, that of least mean."""
        best: list[Edge] = []
        seen: dict[int, int] = {}
        for origin in before:
            v = origin
            while v in before and v not in seen:
                seen[v], v = origin, before[v][0]
            if seen.get(v) == origin:
                cycle = [before[v]]
                while cycle[-1][0] != v:
                    cycle.append(before[cycle[-1][0]])
                if not best or self.weight(cycle) * len(best) < self.weight(best) * len(cycle):
                    best = cycle[::-1]
        return best

    def lightest_mean(self) -> list[Edge]:
        """A cycle of least mean weight. Some edge leaves each alive vertex, but perhaps no cycle is alive."""
        everywhere = {v: 0 for v, alive in enumerate(self.alive) if alive}
        best: list[Edge] = []
        ceiling = abs(max(map(max, self.weights))) + 4 * self.lattice.doubt
        while isinstance(
            found := self.less(self.weight(best) if best else ceiling, len(best) or 1).settle(everywhere),
            list,
        ):
            best = found
        return best

    def first_tight(self, least: dict[int, int], ends: set[int]) -> list[int]:
        """The minimal word in scope that reaches one of `ends` with its `least` weight."""
        trails = {v: trail for v, (weight, trail) in self.layer.items() if least.get(v) == weight}
        waiting = list(trails)
        for v in waiting:
            if v in ends:
                break
            for y, u in enumerate(self.following[v]):
                if u not in trails and least.get(u) == least[v] + self.weights[v][y]:
                    trails[u] = trails[v], y
                    waiting.append(u)
        backwards, trail = [], trails[v]
        while trail is not None:
            trail, y = trail
            backwards.append(y)
        return backwards[::-1]

    def first_failing(self, ends: list[int], lengths: range, *, strict: bool) -> list[int] | None:
        """The minimal word whose weight, plus `ends` at its vertex, is negative, or if `strict` not positive."""
        columns = list(zip(zip(*self.weights, strict=True), zip(*self.following, strict=True), strict=True))
        doubt = self.lattice.doubt

        def longer(rest: list[int]) -> list[int]:
            """From the least that k more symbols can add at each vertex, the least for k + 1."""
            check_time()
            best, *others = ([w + rest[u] for w, u in zip(*column, strict=True)] for column in columns)
            for other in others:
                best = [
                    a if (gap := b - a) > doubt or (gap >= -doubt and self.lattice.sign(gap) == 0) else b
                    for a, b in zip(best, other, strict=True)
                ]
            return best

        # Only some rows are kept. Those between are made again on the way back.
        stride, rest, kept = isqrt(lengths.stop) + 1, ends, []
        for length in range(lengths.stop):
            if not length % stride:
                kept.append(rest)
            if length in lengths and self.lattice.sign(rest[0]) < strict:
                break
            rest = longer(rest)
        else:
            return None
        word: list[int] = []
        v = weight = 0
        while len(word) < length:
            block, last = divmod(length - len(word) - 1, stride)
            rows = [rest := kept[block], *(rest := longer(rest) for _ in range(last))]
            for row in reversed(rows):
                options = enumerate(zip(self.weights[v], self.following[v], strict=True))
                y = next(y for y, (w, u) in options if self.lattice.sign(weight + w + row[u]) < strict)
                weight, v = weight + self.weights[v][y], self.following[v][y]
                word.append(y)
        return word
