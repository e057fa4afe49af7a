"""The tracker of counted predictors: an automaton's state, and its counts packed into machine words."""

from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate

import numpy as np

from exactinduct.exact import Q, Real, classes
from exactinduct.exact.columns import Array, Column
from exactinduct.exact.real import by_class
from exactinduct.predictors.automata import Automaton, Counts, Edges, State
from exactinduct.verification.batch import Batch, Fields, Tracker


class CountTracker(Tracker):
    """States and counters are numbered as they are met, so a huge automaton costs only what is visited.

    Edges that no user tells apart share a counter, which the formulas see as the count of the first of them.
    """

    def __init__(
        self, automaton: Automaton, tallies: Sequence[Callable[[State, int], Hashable]], horizon: int
    ) -> None:
        self.automaton, self.tallies, self.symbols = automaton, tallies, automaton.size
        self.bits = max(horizon, 1).bit_length()
        self.per_word, self.mask = 63 // self.bits, (1 << self.bits) - 1
        self.states, self.numbers = [automaton.start], {automaton.start: 0}
        self.edges: list[tuple[int, ...]] = []  # the first edge of each counter
        self.labels: dict[Hashable, int] = {}
        # The next state and the counter of each edge, which is state * symbols + symbol; -1 until it is met.
        self.following, self.counter = np.full((2, self.symbols), -1)

    @property
    def width(self) -> int:
        return len(self.edges)

    def explore(self, edges: Array) -> None:
        """Number the states and the counters that these edges lead to."""
        if self.following[edges].min() >= 0:
            return
        for edge in np.unique(edges[self.following[edges] < 0]).tolist():
            self._explore(edge)

    def _explore(self, edge: int) -> int:
        state, symbol = self.states[edge // self.symbols], edge % self.symbols
        label = tuple([tally(state, symbol) for tally in self.tallies])
        if label not in self.labels:
            self.labels[label] = len(self.edges)
            self.edges.append((*state, symbol))
        if (target := self.automaton.advance(state, symbol)) not in self.numbers:
            self.numbers[target] = len(self.states)
            self.states.append(target)
        if len(self.states) * self.symbols > len(self.following):
            more = np.full(len(self.following), -1)
            self.following, self.counter = np.append(self.following, more), np.append(self.counter, more)
        self.following[edge], self.counter[edge] = self.numbers[target], self.labels[label]
        return self.numbers[target]

    def _widened(self, words: Array) -> Array:
        missing = max(-(-len(self.edges) // self.per_word), 1) - words.shape[1]
        return np.pad(words, ((0, 0), (0, missing))) if missing else words

    def packed(self, counts: Array) -> Fields:
        """The fields of classes in the start state, from a row for each counter."""
        words = self._widened(np.zeros((counts.shape[1], 1), np.int64))
        for counter, row in enumerate(counts):
            words[:, counter // self.per_word] += row << counter % self.per_word * self.bits
        return np.zeros(len(words), np.int64), words

    def _add(self, words: Array, edges: Array) -> Array:
        words, counters = self._widened(words), self.counter[edges]
        if words.shape[1] == 1:
            words[:, 0] += 1 << counters * self.bits
        else:
            words[np.arange(len(words)), counters // self.per_word] += (
                1 << counters % self.per_word * self.bits
            )
        return words

    def initial(self) -> Fields:
        return self.packed(np.zeros((0, 1), np.int64))

    def extend(self, before: Batch, parents: Array, symbols: Array, after: Batch) -> Fields:
        states, words = before.fields(self)
        self.explore(edges := states[parents] * self.symbols + symbols)
        return self.following[edges], self._add(words.take(parents, axis=0), edges)

    def along(self, before: Batch, symbols: Array, run: Batch) -> Fields:
        def following(state: int, symbol: int) -> int:
            known = self.following.item(edge := state * self.symbols + symbol)
            return known if known >= 0 else self._explore(edge)

        [first], words = before.fields(self)
        states = np.array(list(accumulate(symbols.tolist(), following, initial=int(first))))
        steps = self._add(np.zeros((len(symbols), 1), np.int64), states[:-1] * self.symbols + symbols)
        return states, np.cumsum(np.concatenate([self._widened(words), steps]), axis=0)

    def keys(self, fields: Fields) -> list[Array]:
        return [fields[0], *fields[1].T] if len(self.states) > 1 else list(fields[1].T)

    def joined(self, parts: Sequence[Fields]) -> Fields:
        return super().joined([(states, self._widened(words)) for states, words in parts])

    def counts(self, batch: Batch) -> Counts:
        """See `History.counts`."""
        words = self._widened(batch.fields(self)[1])
        places, shifts = np.divmod(np.arange(len(self.edges)), self.per_word)
        used = np.flatnonzero(np.bitwise_or.reduce(words, axis=0)[places] >> shifts * self.bits & self.mask)
        table = words.T[places[used]] >> (shifts[used] * self.bits)[:, None] & self.mask
        edges = np.array([self.edges[counter] for counter in used.tolist()], np.int64)
        return Counts(Edges(edges.reshape(len(used), len(self.automaton.start) + 1)), table)

    def of_state(self, batch: Batch, value: Callable[[State], Q | None]) -> Real | None:
        """See `History.of_state`."""
        distinct, places = np.unique(batch.fields(self)[0], return_inverse=True)
        values = [value(self.states[state]) for state in distinct.tolist()]
        if classes.agreed(np.array([found is None for found in values])[places]):
            return None
        return by_class(Column.of(values).take(places))

    def counts_here(self, batch: Batch, symbol: int | None) -> Real:
        """See `History.counts_here`. Its user's tally must count these edges apart."""
        states, words = batch.fields(self)
        words, found = self._widened(words), np.zeros(batch.size, np.int64)
        for y in range(self.symbols) if symbol is None else [symbol]:
            counters = self.counter[states * self.symbols + y]
            places, shifts = np.divmod(np.maximum(counters, 0), self.per_word)
            counts = words[np.arange(batch.size), places] >> shifts * self.bits & self.mask
            found += counts * (counters >= 0)
        return by_class(found)
