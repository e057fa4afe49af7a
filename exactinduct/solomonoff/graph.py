"""A machine under random input, as a weighted graph, and the sums over its paths.

A node is a configuration with a state of the input source. A vector gives some nodes a weight: that of the
inputs that lead there. Inside this package an output is text, with the character `chr(place)` for a symbol.
"""

import threading
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cached_property, partial
from typing import Any, NamedTuple

from exactinduct.errors import TooLarge
from exactinduct.exact import RATIONALS, Value, linear
from exactinduct.exact.polynomials import RationalFunction
from exactinduct.exact.rational import EXACT_BITS, HALF, ONE, ZERO
from exactinduct.limits import Limit, check_time
from exactinduct.parallel import Progress
from exactinduct.predictors.chains import Bernoulli, FiniteState
from exactinduct.solomonoff.rules import Rules

type Vector = dict[int, Value]
type Steps = dict[int, Vector]

ANY = "\U0010ffff"  # in an output, this stands for the sum over all symbols
CONFIGURATIONS = Limit("configurations")
FAIR = Bernoulli(HALF)
_FEW = 32  # up to this many nodes at once, the ways out of each are solved once and kept
_SMALL_GRAPH = 500
_progress: ContextVar[Progress | None] = ContextVar("progress", default=None)


@contextmanager
def watching(progress: Progress | None) -> Iterator[None]:
    """Report how many configurations are explored, by whatever is asked of a machine inside the block."""
    token = _progress.set(progress)
    try:
        yield
    finally:
        _progress.reset(token)


class TooManyConfigurations(TooLarge):
    """A machine is too large to be solved exactly."""

    def __init__(self, message: str = "") -> None:  # pickling hands the message back
        super().__init__(
            message
            or f"The machine has more configurations than the limit configurations={CONFIGURATIONS.value:,}. "
            f"Give it less memory, or ask for bounds at a modest effort. {CONFIGURATIONS.advice}"
        )


class Edge(NamedTuple):
    """One move, with the probability of the bits that it reads. Silence is ""."""

    weight: Value
    symbol: str
    to: int
    bits: str


def mix(vector: Vector, row: Callable[[int], Vector]) -> Vector:
    """A vector times a matrix."""
    check_time()
    result: Vector = {}
    for node, weight in vector.items():
        for to, factor in row(node).items():
            result[to] = result[to] + weight * factor if to in result else weight * factor
    return result


def dot(vector: Vector, values: Vector) -> Value:
    """The sum of weight times value. A missing value is 0."""
    return sum((weight * values[node] for node, weight in vector.items() if node in values), ZERO)


def _summed(pairs: Iterable[tuple[int, Value]]) -> Vector:
    result: Vector = {}
    for node, weight in pairs:
        result[node] = result[node] + weight if node in result else weight
    return result


class Graph:
    """The nodes met so far. Node 0 is the start. `epsilon` is a rational or a variable."""

    def __init__(self, rules: Rules, source: FiniteState, epsilon: Value) -> None:
        self.rules, self.source, self.epsilon = rules, source, epsilon
        self._edges: dict[int, list[Edge]] = {}
        self._nodes: list[tuple[Hashable, Any]] = []
        self._numbers: dict[Hashable, int] = {}
        self._size = 0
        self._lock = threading.Lock()  # a machine keeps its graph, and threads may share a machine
        self._reads: dict[Hashable, tuple[Value, Any]] = {}
        self._exits: dict[int, dict[str, Vector]] = {}
        self._number(rules.start, source.start(RATIONALS))

    def _number(self, configuration: Hashable, state: Any) -> int:
        node = configuration, state
        if (number := self._numbers.get(node)) is None:
            if (size := self._size + self.rules.size(configuration)) > CONFIGURATIONS.value:
                raise TooManyConfigurations
            self._nodes.append(node)
            number = self._numbers[node] = len(self._nodes) - 1
            self._size = size
        return number

    def _read(self, state: Any, bits: str) -> tuple[Value, Any]:
        """The probability that the input goes on with these bits, and the source's state after them."""
        if (key := (state, bits)) not in self._reads:
            weight = ONE
            for bit in map(int, bits):
                row = self.source.row(RATIONALS, state)
                if not row[bit]:
                    weight = ZERO
                    break
                # The input ends with probability epsilon, which the possible bits give up in equal shares.
                weight = weight * (row[bit] - self.epsilon / (2 if row[1 - bit] else 1))
                state = self.source.advance(RATIONALS, state, bit)
            self._reads[key] = None if weight == 0 else weight, state
        return self._reads[key]

    @cached_property
    def _reads_anything(self) -> bool:
        """Whether every input has a positive weight."""
        return self.source.positive and all(
            self._read(state, bit)[0] is not None for state in self.source.rows for bit in "01"
        )

    def edges(self, node: int) -> list[Edge]:
        """The moves from a node that have a positive weight."""
        if (edges := self._edges.get(node)) is None:
            check_time()
            configuration, state = self._nodes[node]
            edges = []
            for bits, symbol, following in self.rules.moves(configuration):
                weight, after = self._read(state, bits)
                if weight is not None:
                    with self._lock:
                        edges.append(Edge(weight, symbol, self._number(following, after), bits))
            self._edges[node] = edges
            if progress := _progress.get():
                progress(len(self._edges), None)
        return edges

    def halts(self, node: int) -> bool:
        """Whether the machine halts if the input ends here."""
        return self.rules.halts(self._nodes[node][0])

    def steps(self, starts: Iterable[int], emission: Value | None, ends: Callable[[int], bool]) -> Steps:
        """The matrix of moves on the paths from `starts` to `ends`.

        A move that gives output has its weight multiplied by `emission`, or is left out if that is None.
        """
        matrix: Steps = {}
        most = CONFIGURATIONS.value

        def row(node: int) -> Vector:
            if self.rules.fewest_after(self._nodes[node][0]) > most and self._reads_anything:
                raise TooManyConfigurations  # at once, and not after a million are explored
            matrix[node] = _summed(
                (to, weight * emission if symbol else weight)
                for weight, symbol, to, _ in self.edges(node)
                if not symbol or emission is not None
            )
            return matrix[node]

        live = linear.reaching(matrix, filter(ends, linear.reachable(starts, row)))
        steps = {node: row for node, row in matrix.items() if node in live}
        if variables := sum(isinstance(value, RationalFunction) for value in (self.epsilon, emission)):
            # The degree of the answer, in each variable, grows with the largest component.
            size = max(map(len, linear.components(steps)), default=0) * variables**2
            Limit("order").check(size, "The order of the system to be solved symbolically")
        return steps

    def _solve_exits(self, vector: Vector) -> dict[str, Vector]:
        silent = self.steps(vector, None, lambda node: any(edge.symbol for edge in self.edges(node)))
        found: dict[str, list[tuple[int, Value]]] = {}
        for node, visits in linear.fixed_point(linear.transpose(silent), vector).items():
            for weight, symbol, to, _ in self.edges(node):
                if symbol:
                    found.setdefault(symbol, []).append((to, visits * weight))
        found[ANY] = [pair for pairs in found.values() for pair in pairs]
        return {symbol: _summed(pairs) for symbol, pairs in found.items()}

    def _exit(self, node: int, symbol: str) -> Vector:
        if node not in self._exits:
            self._exits[node] = self._solve_exits({node: ONE})
        return self._exits[node].get(symbol, {})

    def exits(self, vector: Vector, symbols: Iterable[str]) -> list[Vector]:
        """For each symbol, the vector just after the next output, if that is this symbol."""
        if len(vector) > _FEW or len(self._nodes) > _SMALL_GRAPH:
            solved = self._solve_exits(vector)
            return [solved.get(symbol, {}) for symbol in symbols]
        return [mix(vector, partial(self._exit, symbol=symbol)) for symbol in symbols]

    @cached_property
    def resting(self) -> list[int] | None:
        """The start and the nodes that follow an output, if the whole graph is small."""

        def successors(node: int) -> Iterator[int]:
            if len(self._nodes) > _SMALL_GRAPH:
                raise TooManyConfigurations
            return (edge.to for edge in self.edges(node))

        with suppress(TooManyConfigurations):
            edges = [edge for node in linear.reachable([0], successors) for edge in self.edges(node)]
            return list(dict.fromkeys([0, *(edge.to for edge in edges if edge.symbol)]))
        return None

    def blocks(self) -> Callable[..., Vector]:
        """A function from a node and an output to the vector after it, which works by halves and remembers."""
        known: dict[tuple[int, str], Vector] = {}

        def block(node: int, output: str) -> Vector:
            if len(output) == 1:
                return self._exit(node, output)
            if (node, output) not in known:
                first, second = output[: len(output) // 2], output[len(output) // 2 :]
                known[node, output] = _checked(mix(block(node, first), lambda to: block(to, second)))
            return known[node, output]

        return block

    def after(self, output: str, vector: Vector | None = None) -> Vector:
        """The vector just after the last symbol of an output, from the start or from `vector`."""
        vector = {0: ONE} if vector is None else vector
        if len(output) > 64 and self.resting and len(output) > 8 * len(self.resting) ** 2:
            block = self.blocks()  # multiplying numbers of like size keeps the cost near linear
            return mix(vector, lambda node: block(node, output))
        for symbol in output:
            vector = _checked(self.exits(vector, symbol)[0])
        return vector

    def endings(self, vectors: Sequence[Vector], *, more_output: bool) -> tuple[list[Value], bool]:
        """For each vector, the weight of the inputs that go on from it and end in a halt.

        At epsilon = 0 a weight may be infinite. Then the flag is set, and each result is instead the limit of
        epsilon times the weight, which is the probability of halting when a very long input ends.
        """
        starts = (node for vector in vectors for node in vector)
        steps = self.steps(starts, ONE if more_output else None, self.halts)
        shares = self._halting_shares(steps) if self.epsilon == 0 else {}
        if shares:
            passing = {node: row for node, row in steps.items() if node not in shares}
            values = linear.fixed_point(passing, {node: dot(row, shares) for node, row in passing.items()})
        else:
            values = linear.fixed_point(steps, {node: ONE for node in steps if self.halts(node)})
        return [dot(vector, values | shares) for vector in vectors], bool(shares)

    def _halting_shares(self, steps: Steps) -> Vector:
        """For the nodes of each class that is never left, its share of reads at which the input may end."""
        shares: Vector = {}
        for part in linear.components(steps):
            inside = dict.fromkeys(part, ONE)
            if all(dot(steps[node], inside) == 1 for node in part):
                reads = {
                    node: sum(edge.weight * len(edge.bits) for edge in self.edges(node)) for node in part
                }
                halts = {node: ONE for node in part if self.halts(node)}
                law = inside if halts == reads else linear.stationary(steps, part)
                shares |= dict.fromkeys(part, dot(law, halts) / dot(law, reads))
        return shares


def _checked(vector: Vector) -> Vector:
    weight: Value = next(iter(vector.values()), None)
    if hasattr(weight, "height_bits"):
        EXACT_BITS.check(weight.height_bits() * len(vector), "The size in bits of the exact weights")
    return vector
