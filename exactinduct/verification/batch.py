"""Many classes of sequences at once, as a `History`. Each tracker keeps one part of what tells them apart."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from exactinduct.claims import Term
from exactinduct.exact import Q, Real, classes
from exactinduct.exact.columns import Array
from exactinduct.exact.real import by_class
from exactinduct.predictors.automata import Automaton, Counts, State
from exactinduct.predictors.forms import Stepped
from exactinduct.predictors.history import History
lazy from exactinduct.verification.plan import Plan

type Fields = tuple[Array, ...]  # each has one entry, or one row, for each class


class Tracker:
    """One thing that is carried from a sequence to its extensions."""

    merges = True  # False if no two sequences ever agree on it

    def initial(self) -> Fields:
        """The fields of the empty sequence."""
        raise NotImplementedError

    def extend(self, before: Batch, parents: Array, symbols: Array, after: Batch) -> Fields:
        """The fields of `after`, whose classes are these parents followed by these symbols."""
        raise NotImplementedError

    def along(self, before: Batch, symbols: Array, run: Batch) -> Fields:
        """The fields of `run`: the one class of `before`, and then each of its extensions along these symbols."""
        raise NotImplementedError

    def keys(self, fields: Fields) -> list[Array]:
        """Integer arrays, which are all equal for two classes only if their fields mean the same."""
        raise NotImplementedError

    def joined(self, parts: Sequence[Fields]) -> Fields:
        """The fields of several batches, end to end."""
        return tuple(map(np.concatenate, zip(*parts, strict=True)))

    @property
    def width(self) -> int:
        """About how many arrays a formula makes of it."""
        return 1


class Batch(History):
    """Classes of sequences, perhaps of several lengths. A tracker's fields are made when they are first read."""

    def __init__(
        self,
        plan: Plan,
        lengths: Array,
        source: Callable[[Batch, Tracker], Fields] | None,
        outcomes: Array | None = None,
    ) -> None:
        super().__init__(plan.alphabet)
        self.plan, self.lengths, self.size, self.outcomes = plan, lengths, len(lengths), outcomes
        self._source = source
        self._fields: dict[Tracker, Fields] = {}

    def fields(self, tracker: Tracker) -> Fields:
        """What a tracker keeps for these classes."""
        if tracker not in self._fields:
            assert self._source is not None
            self._fields[tracker] = self._source(self, tracker)
        return self._fields[tracker]

    def settled(self) -> Batch:
        """This batch with all of its fields made, so that it no longer holds the one that it came from."""
        for tracker in self.plan.trackers:
            self.fields(tracker)
        self._source = None
        self._answers.clear()
        return self

    def take(self, indices: Array | slice, outcomes: Array | None = None) -> Batch:
        """Some of the classes, each about to meet one of `outcomes` if those are given."""
        if outcomes is None and self.outcomes is not None:
            outcomes = self.outcomes[indices]
        return Batch(
            self.plan, self.lengths[indices], lambda _, t: tuple(f[indices] for f in self.fields(t)), outcomes
        )

    def grown(self, parents: Array, symbols: Array) -> Batch:
        """Each of these parents followed by its symbol."""
        return Batch(
            self.plan, self.lengths[parents] + 1, lambda new, t: t.extend(self, parents, symbols, new)
        )

    def moves(self, symbols: int) -> tuple[Array, Array]:
        """Each class with each of the first few symbols, in order: the places of the classes, and the symbols."""
        return np.arange(self.size).repeat(symbols), np.tile(np.arange(symbols), self.size)

    def branched(self) -> tuple[Batch, Array, Array]:
        """Each class followed by each symbol, in order, with the parents and the symbols."""
        parents, symbols = self.moves(self.plan.symbols)
        return self.grown(parents, symbols).settled(), parents, symbols

    def along(self, symbols: Array) -> Batch:
        """This one class, and then each of its extensions along some symbols."""
        lengths = self.lengths + np.arange(len(symbols) + 1)
        return Batch(self.plan, lengths, lambda run, t: t.along(self, symbols, run))

    @staticmethod
    def joined(parts: Sequence[Batch]) -> Batch:
        """Several batches end to end."""
        lengths = np.concatenate([part.lengths for part in parts])
        return Batch(parts[0].plan, lengths, lambda _, t: t.joined([part.fields(t) for part in parts]))

    def cases[T](self, work: Callable[[Batch], T]) -> Iterator[tuple[Array, T]]:
        """Run `work` on groups of classes, small enough for the cache, that answer all its questions alike."""
        for start in range(0, self.size, block := self.plan.block):
            part = self.take(slice(start, start + block))

            def attempt(indices: Array, part: Batch = part) -> T:
                group = part.take(indices if len(indices) < part.size else slice(None))
                try:
                    return work(group)
                finally:
                    group._answers.clear()  # an extension refers back to it, and such a cycle would linger

            for indices, result in classes.cases(part.size, attempt):
                yield indices + start, result

    def length(self) -> Real:
        return by_class(self.lengths)

    def counts(self, automaton: Automaton) -> Counts:
        return self.once(automaton, lambda: self.plan.counted[automaton].counts(self))

    def of_state(self, automaton: Automaton, value: Callable[[State], Q | None]) -> Real | None:
        return self.plan.counted[automaton].of_state(self, value)

    def counts_here(self, automaton: Automaton, symbol: int | None = None) -> Real:
        return self.once((automaton, symbol), lambda: self.plan.counted[automaton].counts_here(self, symbol))

    def accumulated(self, predictor: Stepped) -> Real:
        return self.plan.stepped[predictor].accumulated(self)

    def entry(self, predictor: Stepped, symbol: int) -> Real:
        return self.once((predictor, symbol), lambda: self.plan.stepped[predictor].entry(self, symbol))

    def running(self, term: Term) -> Real:
        """The value so far of a `total`, a `product` or an `ever`."""
        return self.once(term, lambda: self.plan.running[term].value(self))

    def extended(self, symbol: int) -> Batch:
        return self.once(
            ("extended", symbol), lambda: self.grown(np.arange(self.size), np.full(self.size, symbol))
        )


@dataclass(frozen=True)
class Level:
    """The classes of a length, and perhaps of some before it.

    `member(i)` is the first sequence of class i, and `sizes(indices)` counts the sequences of some classes.
    """

    length: int
    batch: Batch
    member: Callable[[int], Iterable[int]]
    sizes: Callable[[Array], Real]


def numbered(values: Array) -> Array:
    """Integers that are equal exactly where the values are."""
    if values.dtype != object:
        return values
    numbers: dict[Any, int] = {}
    return np.fromiter(
        map(numbers.setdefault, values.tolist(), range(len(values)), strict=True), np.int64, len(values)
    )


def identities(objects: Array) -> Array:
    """Integers that are equal exactly where two entries are one object."""
    return np.fromiter(map(id, objects.tolist()), np.int64, len(objects))
