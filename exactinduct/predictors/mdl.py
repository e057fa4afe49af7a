"""Prediction by minimum description length: follow the most valid expert."""

from array import array
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

from exactinduct.exact import RATIONALS, Arithmetic, Q, Real, Value
from exactinduct.exact.aggregates import largest
from exactinduct.exact.arithmetic import Balls
from exactinduct.limits import check_time
from exactinduct.predictors.base import RuledOut
from exactinduct.predictors.chains import FiniteState
from exactinduct.predictors.consensus import Committee, Experts, Standing, needs_of
from exactinduct.predictors.forms import Stepped, product_of_powers
from exactinduct.predictors.history import History, Recorded
from exactinduct.predictors.leaders import leaders_chances
from exactinduct.predictors.registry import family


class _Record:
    """The symbols so far, for the ties that balls cannot see. Each pair of experts replays each symbol once."""

    def __init__(self, committee: Committee, symbols: array[int]) -> None:
        self.committee, self.symbols = committee, symbols
        self.duels: dict[tuple[int, int], tuple[int, Q, list[Any]]] = {}

    def extended(self, length: int, symbol: int) -> _Record:
        """The record of the first `length` symbols and one more. Successive states share it, unless they fork."""
        record = self if length == len(self.symbols) else _Record(self.committee, self.symbols[:length])
        record.symbols.append(symbol)
        return record

    def odds(self, i: int, j: int, length: int) -> Q:
        """The exact ratio of two validities, both positive, after `length` symbols."""
        pair, weights = (self.committee.experts[i], self.committee.experts[j]), self.committee.weights
        if (i, j) not in self.duels or self.duels[i, j][0] > length:
            self.duels[i, j] = 0, weights[i] / weights[j], [expert.start(RATIONALS) for expert in pair]
        since, odds, states = self.duels[i, j]
        states = list(states)

        def steps() -> Iterator[Q]:
            for symbol in self.symbols[since:length]:
                check_time()
                yield pair[0].row(RATIONALS, states[0])[symbol] / pair[1].row(RATIONALS, states[1])[symbol]
                states[:] = [f.advance(RATIONALS, s, symbol) for f, s in zip(pair, states, strict=True)]

        odds *= RATIONALS.running_product(steps())
        self.duels[i, j] = length, odds, states
        return odds

    def best(self, rivals: Iterable[int], length: int) -> int:
        """The most valid of some experts after `length` symbols, and the first of them on a tie."""
        return reduce(lambda leader, rival: rival if self.odds(leader, rival, length) < 1 else leader, rivals)


class _Race(NamedTuple):
    standings: tuple[Standing, ...]
    record: _Record | None = None  # these two are for balls alone
    length: int = 0


@family
class MDL(Stepped, Committee):
    """Predicts as the expert with the greatest prior times likelihood so far, the first of them on a tie.

    >>> from exactinduct import Bernoulli
    >>> MDL([Bernoulli("1/4"), Bernoulli("3/4")]).probability("10")
    Fraction(1, 16)
    """

    rows_grow = True

    def __init__(self, experts: Experts, weights: Mapping[Any, Any] | Sequence[Any] | None = None) -> None:
        written, options = self.set_experts(experts, weights)
        self.define(self.alphabet, written, **options)

    def needs(self, *, ahead: bool) -> Iterable[Hashable]:
        if not ahead:
            return super().needs(ahead=False)
        return needs_of(self.experts, ahead=False) + needs_of(self.experts, ahead=True)

    def conditional(self, history: History, symbol: int) -> Real:
        # Who leads now depends on the likelihoods alone, so the way there need not be followed.
        validities = self.validities(history)
        if not (top := largest(validities)):
            raise RuledOut
        leader = next(j for j, validity in enumerate(validities) if validity is top or validity == top)
        return self.experts[leader].conditional(history, symbol)

    def along(self, past: Recorded) -> Real:
        chains = [f for f in self.experts if isinstance(f, FiniteState) and f.positive]
        if len(chains) < len(self.experts) or len(past) < 4 * len(self.alphabet) * max(
            len(f.rows) for f in chains
        ):
            return super().along(past)
        record = _Record(self, array(past.symbols.dtype.char, past.symbols.tobytes()))
        return product_of_powers(leaders_chances(chains, self.weights, past.symbols, record.best))

    def start(self, ar: Arithmetic) -> _Race:
        if isinstance(ar, Balls):
            return _Race(self.first_standings(ar), _Record(self, array(self.alphabet.dtype.char)))
        return _Race(_scaled(self.first_standings(ar)))

    def advance(self, ar: Arithmetic, state: _Race, symbol: int) -> _Race:
        standings = self.next_standings(ar, state.standings, symbol)
        if state.record is None:
            return _Race(_scaled(standings))
        return _Race(standings, state.record.extended(state.length, symbol), state.length + 1)

    def row(self, ar: Arithmetic, state: _Race) -> tuple[Value, ...]:
        if not state.standings:
            raise RuledOut
        top = ar.max(validity for _, validity, _ in state.standings)
        close = {j: inner for j, validity, inner in state.standings if not validity < top}
        leader, *rivals = close
        if rivals and state.record is not None:
            assert isinstance(ar, Balls)
            rows = [self.experts[j].row(ar, inner) for j, inner in close.items()]
            if (common := _enclosing(ar, rows)) is not None:
                return common
            leader = state.record.best(close, state.length)
        return self.experts[leader].row(ar, close[leader])


def _scaled(standings: tuple[Standing, ...]) -> tuple[Standing, ...]:
    """Exact validities over the greatest, so that equal races are equal states."""
    top = max((validity for _, validity, _ in standings), default=None)
    return tuple([(j, validity / top, inner) for j, validity, inner in standings])


def _enclosing(ar: Balls, rows: list[tuple[Value, ...]]) -> tuple[Value, ...] | None:
    """One row of tight balls around all these rows, if they agree so well that it does not matter who leads."""
    common = []
    for first, *others in zip(*rows, strict=True):
        hull = ar.number(first)
        for other in others:
            hull = hull.union(other)
        if hull.rel_accuracy_bits() < ar.bits // 2:
            return None
        common.append(hull)
    return tuple(common)
