"""A machine's prior as a predictor."""

from functools import cached_property, partial

from exactinduct.errors import InvalidInput, Undefined, brief
from exactinduct.exact import RATIONALS, Arithmetic, Real, Value
from exactinduct.exact.columns import Array
from exactinduct.exact.leaves import Partial
from exactinduct.exact.rational import ONE, ZERO
from exactinduct.exact.real import unexpanded
from exactinduct.predictors.base import RuledOut
from exactinduct.predictors.forms import Stepped
from exactinduct.predictors.history import Recorded
from exactinduct.predictors.registry import family
from exactinduct.solomonoff.graph import ANY, mix
from exactinduct.solomonoff.machine import Machine

# The weight of each node that the output so far may have left.
type State = tuple[tuple[int, Value], ...]

_BLOCK_BITS = 10  # a long sequence is scored in blocks, of which there are about 2^10 kinds


@family
class MachinePrior(Stepped):
    """Predicts by M(history + symbol), over the sum of those for all symbols if `normalized`, else over M(history).

    >>> from exactinduct.solomonoff import Transducer
    >>> m = Transducer({"S": {"0": ("a", "S"), "1": ("", "T")}, "T": {"0": ("b", "S"), "1": ("", "stuck")},
    ...                 "stuck": {"0": ("", "stuck"), "1": ("", "stuck")}})
    >>> MachinePrior(m).predict()["a"], MachinePrior(m, normalized=False).predict()["a"]
    (Fraction(2, 3), Fraction(1, 2))
    """

    rows_grow = True

    def __init__(self, machine: Machine, normalized: bool = True) -> None:
        if not isinstance(machine, Machine):
            raise InvalidInput(f"machine={brief(machine)} is no machine. Give a Transducer or a Computer.")
        if not isinstance(normalized, bool):
            raise InvalidInput(f"normalized={brief(normalized)} must be True or False.")
        self.machine, self.normalized = machine, normalized
        self.kind = "distribution" if normalized else "semimeasure"
        self._symbols = "".join(map(chr, range(len(machine.alphabet))))
        self.define(machine.alphabet, machine, **{} if normalized else {"normalized": False})

    def start(self, ar: Arithmetic) -> State:
        return ((0, ar.number(ONE)),)

    def row(self, ar: Arithmetic, state: State) -> tuple[Value, ...]:
        if not state:
            raise RuledOut
        vectors = self.machine.endless.exits(dict(state), self._symbols)
        if self.normalized and not any(vectors):
            raise Undefined(
                "the machine gives no more output, so its prior cannot be normalized. Use normalized=False."
            )
        masses = [ar.sum(vector.values()) for vector in vectors]
        whole = ar.sum(masses if self.normalized else (weight for _, weight in state))
        return tuple(mass / whole if vector else ZERO for mass, vector in zip(masses, vectors, strict=True))

    def advance(self, ar: Arithmetic, state: State, symbol: int) -> State:
        [vector] = self.machine.endless.exits(dict(state), chr(symbol))
        if ar is not RATIONALS:  # dividing at each step would blow a ball's radius up
            return tuple(vector.items())
        whole = ar.sum(vector.values())  # so that equal beliefs are equal states
        return tuple((node, vector[node] / whole) for node in sorted(vector))

    @cached_property
    def _is_m(self) -> bool:
        """Whether the graph is small, and the probability of a sequence is M itself."""
        graph = self.machine.endless
        if not graph.resting:
            return False
        onward = (sum(graph.after(ANY, {node: ONE}).values()) for node in graph.resting)
        return not self.normalized or all(mass == 1 for mass in onward)

    def along(self, past: Recorded) -> Real:
        return (
            unexpanded(Partial(_monotone, self.machine), past.symbols, positive=False)
            if self._is_m
            else super().along(past)
        )


def _monotone(machine: Machine, ar: Arithmetic, symbols: Array) -> Value:
    graph, output = machine.endless, "".join(map(chr, symbols.tolist()))
    if ar is RATIONALS:
        return ar.sum(graph.after(output).values())
    block, vector = graph.blocks(), {0: ar.number(ONE)}
    few = len(graph.resting or ()) ** 2 * 2**_BLOCK_BITS < len(output)
    width = max(1, few * _BLOCK_BITS // max(1, (len(machine.alphabet) - 1).bit_length()))
    for start in range(0, len(output), width):
        vector = mix(vector, partial(block, output=output[start : start + width]))
    return ar.sum(vector.values())
