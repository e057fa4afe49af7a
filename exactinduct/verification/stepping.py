"""The tracker of a stepped predictor: its state, and the probability that it has accumulated."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from exactinduct.errors import TooLarge
from exactinduct.exact import RATIONALS, Q, Real, classes
from exactinduct.exact.columns import Array, Column
from exactinduct.exact.real import by_class
from exactinduct.limits import check_time
from exactinduct.predictors.base import RuledOut
from exactinduct.predictors.forms import Stepped
from exactinduct.verification.batch import Batch, Fields, Tracker, identities, numbered
from exactinduct.verification.faults import RowFault

_CHUNK = 8192


@contextmanager
def _blaming(*passed: type[Exception]) -> Iterator[None]:
    """Hold back whatever a user's function raises, until its history is known, unless that is to be `passed` on."""
    try:
        yield
    except Exception as error:
        if isinstance(error, (TooLarge, *passed)):
            raise
        raise RowFault(error) from None


def _in_chunks(size: int, work: Callable[[slice], Any], stand_in: Any) -> tuple[list[Any], Array]:
    """The results of `work` on slices, and which places were ruled out and got `stand_in`."""
    results, ruled_out = [], np.zeros(size, bool)
    waiting = [slice(start, min(start + _CHUNK, size)) for start in range(0, size, _CHUNK)][::-1]
    while waiting:
        check_time()
        part = waiting.pop()
        try:
            with _blaming(RuledOut):
                results.append(work(part))
        except RuledOut:
            if part.stop - part.start > 1:
                waiting += [slice(place, place + 1) for place in range(part.start, part.stop)][::-1]
            else:
                ruled_out[part] = True
                results.append(stand_in)
    return results, ruled_out


class StepTracker(Tracker):
    """Fields: the state, whether there is one, and the numerator and denominator of the probability."""

    def __init__(self, predictor: Stepped, *, probability: bool, ahead: bool) -> None:
        self.predictor, self.merges, self.symbols = predictor, predictor.merges, len(predictor.alphabet)
        self.probability, self.ahead = probability, ahead

    def initial(self) -> Fields:
        one = np.ones(1, np.int64)
        return np.fromiter([self.predictor.start(RATIONALS)], object, 1), np.ones(1, bool), one, one

    def _distinct(self, states: Array, wanted: Array) -> tuple[Array, Array]:
        """The different objects among the wanted states, and for each class its place among them, or -1."""
        chosen, places = states[wanted], np.full(len(states), -1)
        if not self.merges:
            places[wanted] = np.arange(len(chosen))
            return chosen, places
        _, firsts, places[wanted] = np.unique(identities(chosen), return_index=True, return_inverse=True)
        return chosen[firsts], places

    def _rows(self, states: Array, wanted: Array) -> tuple[Column, Array, Array]:
        """Rows end to end, where each class's row starts, and whether it has one. The last row is of zeros."""
        distinct, places = self._distinct(states, wanted)
        zeros = Column.of([Q(0)] * self.symbols)
        parts, ruled_out = _in_chunks(
            len(distinct), lambda at: self.predictor.rows(distinct[at].tolist()), zeros
        )
        column = Column(
            *map(np.concatenate, zip(*(part.spread(len(part)) for part in [*parts, zeros]), strict=True))
        )
        return column, places * self.symbols, ~np.append(ruled_out, True)[places]

    def extend(self, before: Batch, parents: Array, symbols: Array, after: Batch) -> Fields:
        states, alive, tops, bottoms = before.fields(self)
        so_far = Column(tops[parents], bottoms[parents])
        going = alive[parents]
        if self.probability:
            rows, starts, has_row = self._rows(states, alive & (possible := tops != 0))
            if (possible & ~has_row)[parents].any():
                raise RowFault(RuledOut())  # by a part of the predictor, so its probability has no value
            chances = rows.take(starts[parents] + symbols)
            so_far = so_far.reduced_product(chances) if self.merges else so_far * chances
            # A state that nobody will ask about only keeps classes apart.
            going &= self.ahead | (so_far.numerators != 0)
        following = np.empty(len(parents), object)
        if after.lengths.min() == after.plan.horizon:
            return following, going, *so_far.spread(len(parents))  # nothing follows these states
        distinct, places = self._distinct(states, alive)
        moves = places[parents[going]] * self.symbols + symbols[going]
        moves, repeats = np.unique(moves, return_inverse=True) if self.merges else (moves, slice(None))
        sources, by = distinct[moves // self.symbols], moves % self.symbols
        parts, ruled_out = _in_chunks(
            len(moves), lambda at: self.predictor.successors(sources[at], by[at]), [None]
        )
        following[going] = np.concatenate([*parts, np.empty(0, object)])[repeats]
        going[going] = ~ruled_out[repeats]
        return following, going, *so_far.spread(len(parents))

    def along(self, before: Batch, symbols: Array, run: Batch) -> Fields:
        [state], [going], tops, bottoms = before.fields(self)
        [so_far] = Column(tops, bottoms).entries()
        states, alive, products = [state], [going], [so_far]
        with _blaming():
            for symbol in symbols.tolist():
                check_time()
                if self.probability and so_far:
                    if not going:
                        raise RuledOut
                    so_far *= self.predictor.row(RATIONALS, state)[symbol]
                try:
                    going = going and (self.ahead or so_far != 0)
                    state = self.predictor.advance(RATIONALS, state, symbol) if going else None
                except RuledOut:
                    state, going = None, False
                states.append(state)
                alive.append(going)
                products.append(so_far)
        return np.fromiter(states, object), np.array(alive), *Column.of(products).spread(run.size)

    def keys(self, fields: Fields) -> list[Array]:
        states, alive, tops, bottoms = fields
        distinct, places = self._distinct(states, np.ones(len(states), bool))
        numbers = numbered(distinct)[places]
        states[:] = distinct[numbers]  # equal states become one object, and are never hashed again
        return [numbers, alive, numbered(tops), numbered(bottoms)]

    def accumulated(self, batch: Batch) -> Real:
        """See `History.accumulated`."""
        return by_class(Column(*batch.fields(self)[2:]))

    def entry(self, batch: Batch, symbol: int) -> Real:
        """See `History.entry`."""
        rows, starts, has_row = batch.once(self, lambda: self._rows(*batch.fields(self)[:2]))
        if not classes.agreed(has_row):
            raise RuledOut
        return by_class(rows.take(starts + symbol))
