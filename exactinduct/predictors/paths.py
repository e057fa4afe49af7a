"""Mixtures over more parts than could be listed, which are summed a symbol at a time."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from math import lcm
from operator import add, mul
from typing import Any, NamedTuple

from exactinduct.exact import RATIONALS, Arithmetic, Q, Real, Value
from exactinduct.exact.columns import Array
from exactinduct.exact.leaves import Partial
from exactinduct.exact.rational import ONE
from exactinduct.exact.real import unexpanded
from exactinduct.predictors.base import Predictor, RuledOut
from exactinduct.predictors.forms import Stepped, each_symbol, naming
from exactinduct.predictors.history import History, Recorded
from exactinduct.predictors.rows import Row

type Join = Callable[[Value, Value], Value]  # of two parts: their sum, or for `Best` the larger


def larger(ar: Arithmetic) -> Join:
    """The join that keeps the better of two parts."""
    return lambda left, right: ar.max((left, right))


def common_denominator(values: Iterable[Q]) -> int:
    """The least one."""
    return lcm(*(int(value.q) for value in values))


class Summed(Stepped):
    """A state holds the weight of all parts, joined. A row is that weight after each symbol, over that before."""

    rows_grow = True

    def mass(self, ar: Arithmetic, state: Any, join: Join) -> Value:
        """The joined weight of all parts."""
        raise NotImplementedError

    def push(self, ar: Arithmetic, state: Any, symbol: int, join: Join) -> Any:
        """The state after a symbol, in which each part is weighed by the chance that it gave."""
        raise NotImplementedError

    def row(self, ar: Arithmetic, state: Any, join: Join = add) -> tuple[Value, ...]:
        raise NotImplementedError

    def advance(self, ar: Arithmetic, state: Any, symbol: int, join: Join = add) -> Any:
        return self.push(ar, state, symbol, join)

    def total(self, ar: Arithmetic, symbols: Array, join: Join) -> Value:
        """The mass after a sequence."""
        return self.mass(ar, self.after(ar, symbols, partial(self.push, join=join)), join)

    def after(self, ar: Arithmetic, symbols: Array, push: Callable[[Arithmetic, Any, int], Any]) -> Any:
        """The state after a sequence, by some way to push each symbol."""
        state, step = self.start(ar), 0
        with naming(lambda: self.alphabet.decode(symbols[:step])):
            for step, symbol in enumerate(each_symbol(symbols)):  # noqa: B007
                state = push(ar, state, symbol)
        return state

    def along(self, past: Recorded, *, best: bool = False) -> Real:
        return unexpanded(Partial(_total, self, best), past.symbols, positive=False)

    def conditional(self, history: History, symbol: int) -> Real:
        form = Predictor if isinstance(history, Recorded) else Stepped  # a ratio stays unexpanded
        return form.conditional(self, history, symbol)


def _total(mixture: Summed, best: bool, ar: Arithmetic, symbols: Array) -> Value:
    return mixture.total(ar, symbols, larger(ar) if best else add)


class Forward(NamedTuple):
    """The forward algorithm's state."""

    mass: Value
    weights: tuple[Value, ...]  # of the paths whose next step is in each hidden state
    memory: Any  # what the hidden states need to know of the past


class PathMixture(Summed):
    """The mixture of all paths through some hidden states, each of which gives a row."""

    denominator: int  # a common one of the probabilities in `moved`

    def emitted(self, ar: Arithmetic, state: Forward) -> Sequence[Row]:
        """The row of each hidden state."""
        raise NotImplementedError

    def remembered(self, ar: Arithmetic, memory: Any, symbol: int) -> Any:
        """The memory after a symbol."""
        return memory

    def moved(self, ar: Arithmetic, weights: Sequence[Value], join: Join) -> Iterable[Value]:
        """The weights after one transition."""
        raise NotImplementedError

    def mass(self, ar: Arithmetic, state: Forward, join: Join) -> Value:
        return state.mass

    def row(self, ar: Arithmetic, state: Forward, join: Join = add) -> tuple[Value, ...]:
        if state.mass == 0:
            raise RuledOut
        shares = [[w * p for p in row] for w, row in zip(state.weights, self.emitted(ar, state), strict=True)]
        return tuple([reduce(join, column) / state.mass for column in zip(*shares, strict=True)])

    def push(
        self, ar: Arithmetic, state: Forward, symbol: int, join: Join, scales: list[Q] | None = None
    ) -> Forward:
        """With `scales`, exact weights are kept whole by a factor, which is added to that list."""
        if state.mass == 0:
            return state
        chances = [row[symbol] for row in self.emitted(ar, state)]
        if scales is not None:
            scales.append(scale := Q(common_denominator(chances) * self.denominator))
            chances = [chance * scale for chance in chances]
        weights = list(map(mul, state.weights, chances, strict=True))
        if (mass := reduce(join, weights)) == 0:
            return Forward(mass, tuple(weights), None)
        return Forward(mass, tuple(self.moved(ar, weights, join)), self.remembered(ar, state.memory, symbol))

    def total(self, ar: Arithmetic, symbols: Array, join: Join) -> Value:
        if ar is not RATIONALS:
            return super().total(ar, symbols, join)
        scales: list[Q] = []  # adding long fractions costs a long gcd each time, and adding integers does not
        state = self.after(ar, symbols, partial(self.push, join=join, scales=scales))
        return state.mass / ar.product(scales)

    def advance(self, ar: Arithmetic, state: Forward, symbol: int, join: Join = add) -> Forward:
        mass, weights, memory = state = self.push(ar, state, symbol, join)
        # Scaled to 1, equal outlooks are equal states. Balls are left alone, since their radii would blow up.
        return Forward(ONE, tuple([w / mass for w in weights]), memory) if ar is RATIONALS and mass else state
