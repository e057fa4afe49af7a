"""Section 4's question: should two states of a chain be one?"""

from collections.abc import Hashable
from dataclasses import dataclass

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import Real
from exactinduct.exact.aggregates import ranked
from exactinduct.learning.arguments import finite_state, recorded
from exactinduct.learning.rational_chains import NOWHERE, Candidate, Numerators, likelihood, row_weight
from exactinduct.learning.scores import Logarithms, Rows
from exactinduct.learning.work import Work
from exactinduct.predictors.alphabet import SequenceLike
from exactinduct.predictors.automata import Table
from exactinduct.predictors.base import Predictor
from exactinduct.predictors.chains import Chain
from exactinduct.predictors.history import Recorded
from exactinduct.predictors.results import Result


@dataclass(frozen=True, eq=False)
class Merger(Result):
    """The most valid chain of a shape as it is, and with two states merged. It is true if merging is no worse."""

    apart: Chain
    merged: Chain
    odds: Real  # the validity of `merged` over that of `apart`
    groups: list[list[Hashable]]  # the states that become one

    def __bool__(self) -> bool:
        return self.odds >= 1

    def __repr__(self) -> str:
        return f"Merger(merge={bool(self)}, odds={self.odds.digits(6)}, groups={self.groups})"


def _fitted(moves: list[list[int]], start: int, past: Recorded) -> tuple[Chain, Real]:
    """The most valid chain on the edges of a shape that the data take, and its validity."""
    m, work = len(past.alphabet), Work()
    (edges, taken), (end,) = Table(tuple(map(tuple, moves)), (start,)).run(past.symbols)
    seen = {state: [0] * m for state in [start, *edges.states[:, 0].tolist(), end]}
    for ((state,), y), times in zip(edges.pairs, taken.tolist(), strict=True):
        seen[state][y] = times
    number = {state: place for place, state in enumerate(seen)}
    k, counts, logs = len(seen), list(map(tuple, seen.values())), Logarithms(len(past), m, len(seen))

    def best(counts: tuple[int, ...]) -> Numerators:
        rows = Rows(counts, k, logs, work)
        near = sorted(row for _, row in rows.above(lambda: rows.top - 3 * logs.error))
        return near[ranked([likelihood((row,), [counts]) * row_weight(row, k) for row in near])[0][0]]

    rows = tuple(map(best, counts))
    shape = tuple(
        tuple(
            number[to] if c else 0 if a else NOWHERE
            for to, c, a in zip(moves[state], seen[state], row, strict=True)
        )
        for state, row in zip(seen, rows, strict=True)
    )
    found = Candidate(rows, shape)
    return found.standard().chain(past.alphabet), likelihood(rows, counts) * found.weight()


def should_merge(chain: Predictor, a: Hashable, b: Hashable, sequence: SequenceLike) -> Merger:
    """Whether the data favour merging two states of a chain, under the prior of `identify`.

    The states that follow them on one symbol are merged too. Only the chain's shape matters: rows are fitted anew.

    >>> from exactinduct import Markov
    >>> order_one = Markov({"0": ["1/2", "1/2"], "1": ["1/2", "1/2"]})
    >>> [bool(should_merge(order_one, "0", "1", data * 50)) for data in ("0011", "00001111")]
    [True, False]
    """
    f = finite_state(chain, "should_merge")
    past, states = recorded(sequence, f.alphabet), list(f.rows)
    names, number = [f.state_name(state) for state in states], {state: at for at, state in enumerate(states)}
    for name in (a, b):
        if name not in names:
            raise InvalidInput(f"{brief(name)} is not among the states {brief(names)}.")
    if a == b:
        raise InvalidInput(f"Both states are {brief(a)}. Name two different ones.")
    sink, symbols = len(states), range(len(f.alphabet))
    moves = [[number.get(f.automaton.advance(state, y), sink) for y in symbols] for state in states]
    moves.append([sink for _ in symbols])
    start = number[f.automaton.start]
    if Table(tuple(map(tuple, moves)), (start,)).run(past.symbols)[1] == (sink,):
        raise InvalidInput(
            f"The sequence takes a transition that {brief(f)} does not have. Give it a next state."
        )
    leaders, folded = _folded(moves, names.index(a), names.index(b))
    groups: dict[int, list[Hashable]] = {}
    for leader, name in zip(leaders, names, strict=False):
        groups.setdefault(leader, []).append(name)
    (apart, below), (merged, above) = _fitted(moves, start, past), _fitted(folded, leaders[start], past)
    return Merger(apart, merged, above / below, [group for group in groups.values() if len(group) > 1])


def _folded(moves: list[list[int]], a: int, b: int) -> tuple[list[int], list[list[int]]]:
    """Each state's representative once a and b are one, and the moves between those. The last state is a sink."""
    sink, parents, folded = len(moves) - 1, list(range(len(moves))), [list(row) for row in moves]

    def leader(state: int) -> int:
        while parents[state] != state:
            parents[state] = parents[parents[state]]
            state = parents[state]
        return state

    pending = [(a, b)]
    for pair in pending:
        kept, gone = sorted(map(leader, pair))
        if kept != gone:
            parents[gone] = kept
            pairs = list(zip(folded[kept], folded[gone], strict=True))
            pending += [pair for pair in pairs if sink not in pair]
            folded[kept] = list(map(min, pairs))
    return list(map(leader, range(len(moves)))), [list(map(leader, row)) for row in folded]
