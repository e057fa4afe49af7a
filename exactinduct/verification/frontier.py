"""The frontier: all sequences of one length, in classes that no term of the claim can ever tell apart.

Two sequences merge only if every tracker agrees on them. Classes are kept in the alphabetical order of
their first members, so the first class that fails holds the minimal witness.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from exactinduct.errors import InvalidInput, TooLarge
from exactinduct.exact.columns import Array
from exactinduct.exact.real import by_class
from exactinduct.limits import OutOfTime, check_time
from exactinduct.predictors import Predictor
from exactinduct.predictors.forms import Counted
from exactinduct.verification.batch import Batch, Level
from exactinduct.verification.faults import RowFault, results
from exactinduct.verification.listing import Listing
from exactinduct.verification.memory import OutOfMemory, bytes_of, check_memory
from exactinduct.verification.plan import Plan


@dataclass(frozen=True)
class _Members:
    """The last few symbols of each first member, as a number, after a chain of earlier numbers that it shares."""

    symbols: int
    chains: Array
    places: Array
    recent: Array
    digits: int

    def extended(self, parents: Array, symbols: Array) -> _Members:
        chains, places, recent, digits = self.chains, self.places, self.recent, self.digits
        if (digits + 1) * (self.symbols - 1).bit_length() > 62:
            links = zip(chains[places].tolist(), recent.tolist(), [digits] * len(recent), strict=True)
            chains, places, recent, digits = np.fromiter(links, object), np.arange(len(recent)), recent * 0, 0
        return _Members(
            self.symbols, chains, places[parents], recent[parents] * self.symbols + symbols, digits + 1
        )

    def __call__(self, index: int) -> list[int]:
        backwards, link = [], (self.chains[self.places[index]], int(self.recent[index]), self.digits)
        while link is not None:
            link, number, digits = link
            backwards += [number // self.symbols**place % self.symbols for place in range(digits)]
        return backwards[::-1]


def _groups(keys: list[Array], size: int) -> tuple[Array, Array]:
    """An order that brings equal classes together, and where each run of them starts.

    They are sorted by a hash, and then compared in full: a collision can only keep equal classes apart.
    """
    mixed = keys[0].astype(np.uint64) if keys else np.zeros(size, np.uint64)
    for key in keys[1:]:
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
        mixed += key.astype(np.uint64)
    order, fresh = mixed.argsort(), np.zeros(size, bool)
    fresh[0] = True
    for key in keys:
        ordered = key[order]
        fresh[1:] |= ordered[1:] != ordered[:-1]
    return order, np.flatnonzero(fresh)


class Frontier:
    """Gives the classes of any length: grown a symbol at a time, or by its `listing` if it has one.

    With a `support`, the sequences that it has ruled out may be left out, and class sizes are kept.
    With a `prefix`, it holds only the sequences that start with that.
    """

    def __init__(self, plan: Plan, support: Predictor | None = None, prefix: Sequence[int] = ()) -> None:
        self.plan, self.support, self.prefix = plan, support, list(prefix)
        self.listing = None if self.prefix else Listing.of(plan)
        self.length = -1
        self._batch: Batch
        self._members: _Members
        self._sizes: Array

    def level(self, length: int) -> Level:
        """The classes of a length. Asking for lengths in rising order is cheapest."""
        if self.listing is not None:
            return self.listing.level([length])
        if not 0 <= self.length <= length:
            self._start()
        while self.length < length:
            self._grow()
        members, sizes = self._members, self._sizes
        return Level(
            length, self._batch, lambda at: self.prefix + members(at), lambda at: by_class(sizes[at])
        )

    def keep(self, indices: Array) -> None:
        """Go on from these classes of the last level alone, in their order. It must have no `support`."""
        members = self._members
        self._members = replace(members, places=members.places[indices], recent=members.recent[indices])
        self._batch = self._batch.take(indices).settled()

    def _start(self) -> None:
        zero, batch = np.zeros(1, np.int64), self.plan.empty()
        if self.prefix:
            batch = batch.along(np.array(self.prefix)).take(zero - 1).settled()
        self._members = _Members(self.plan.symbols, np.empty(1, object), zero, zero, 0)
        self._batch, self._sizes, self.length = batch, zero + 1, len(self.prefix)

    def _grow(self) -> None:
        check_time()
        plan, batch, sizes, trackers = self.plan, self._batch, self._sizes, self.plan.trackers
        fields = [sizes, *(field for tracker in trackers for field in batch.fields(tracker))]
        check_memory((1 + 2 * plan.symbols) * (sum(map(bytes_of, fields)) + 48 * batch.size), self.length + 1)
        try:
            grown, parents, symbols = batch.branched()
        except OutOfTime, OutOfMemory:
            raise
        except RowFault, TooLarge:
            self._blame()
            raise
        if self.support is not None:
            sizes = (sizes if int(sizes.max()) * len(parents) < 2**62 else sizes.astype(object))[parents]
        kept: Any = slice(None)
        if all(tracker.merges for tracker in trackers):
            order, starts = _groups([key for t in trackers for key in t.keys(grown.fields(t))], len(parents))
            firsts = np.minimum.reduceat(order, starts)
            if self.support is not None:
                sizes[firsts] = np.add.reduceat(sizes[order], starts)
            kept = np.sort(firsts)
        if self.support is not None:
            kept = np.arange(len(parents))[kept]
            kept = kept[_possible(grown.take(kept), self.support)]
            sizes = sizes[kept]
        batch, members = grown.take(kept).settled(), self._members.extended(parents[kept], symbols[kept])
        self.length, self._batch, self._members, self._sizes = self.length + 1, batch, members, sizes

    def _blame(self) -> None:
        """Raise the error of the first class that a predictor fails on."""
        member, decode = self.level(self.length).member, self.plan.alphabet.decode
        for _ in results(self._batch, Batch.branched, lambda index: decode(member(index))):
            pass


def _possible(batch: Batch, predictor: Predictor) -> Array:
    keep = np.ones(batch.size, bool)
    if isinstance(predictor, Counted) and predictor.positive:
        return keep

    def is_possible(group: Batch) -> bool:
        try:
            return bool(group.likelihood(predictor))
        except InvalidInput:  # kept, so that the sum reports it
            return True

    for indices, possible in batch.cases(is_possible):
        keep[indices] = possible
    keep[0] |= not keep.any()  # a semimeasure can run out, and a batch is never empty
    return keep
