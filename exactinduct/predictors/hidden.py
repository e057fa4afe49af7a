"""Hidden Markov models."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, reduce
from operator import mul
from random import Random
from typing import Any

import numpy as np

from exactinduct.display import Layout, joined
from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import Arithmetic, Q, Value
from exactinduct.exact.columns import Array
from exactinduct.exact.rational import ONE, ZERO
from exactinduct.predictors.alphabet import CHUNK, AlphabetLike
from exactinduct.predictors.dice import Die
from exactinduct.predictors.figures import called, chance, named
from exactinduct.predictors.forms import each_symbol
from exactinduct.predictors.long_run import stationary_laws
from exactinduct.predictors.paths import Forward, Join, PathMixture, common_denominator
from exactinduct.predictors.registry import family
from exactinduct.predictors.rows import Row, alphabet_of, as_row, check_total, listed, probability
from exactinduct.predictors.states import STATES, state_number


@family
class HiddenMarkov(PathMixture):
    """A hidden state emits a symbol by its row of `emissions`, and then moves by its row of `transitions`.

    Each is a list of rows, or a mapping from the states' names. `start` is a state, or a row over the states.

    >>> HiddenMarkov([["3/4", "1/4"], [0, 1]], emissions=[[1, 0], ["1/2", "1/2"]], start=0).probability("001")
    Fraction(5, 32)
    """

    def __init__(
        self,
        transitions: Mapping[Any, Any] | Sequence[Any],
        emissions: Mapping[Any, Any] | Sequence[Any],
        start: Any,
        alphabet: AlphabetLike | None = None,
    ) -> None:
        self.names = tuple(
            transitions
            if isinstance(transitions, Mapping)
            else range(len(listed(transitions, "transitions=")))
        )
        STATES.check(len(self.names), "The number of states")
        if not self.names:
            raise InvalidInput("transitions= is empty. Give a row for each hidden state.")
        self._places = {name: place for place, name in enumerate(self.names)}
        self.moves = [
            self._law(row, f"the transitions from state {brief(self.names[i])}")
            for i, row in self._by_state(transitions, "transitions=").items()
        ]
        given = self._by_state(emissions, "emissions=")
        if missing := [name for name, place in self._places.items() if place not in given]:
            raise InvalidInput(f"emissions= has no row for state {brief(missing[0])}. Give one for each.")
        symbols = alphabet_of(given.values(), alphabet)
        self.emissions = [
            as_row(given[i], symbols, f"the emissions of state {brief(name)}")
            for name, i in self._places.items()
        ]
        one_state = not isinstance(start, Iterable) or isinstance(start, str)
        one_state = one_state or (isinstance(start, tuple) and any(start == name for name in self.names))
        if one_state:
            start = {self.names[state_number(start, self._places, "The start")]: ONE}
        self.first = self._law(start, "the start")
        self._into: list[list[tuple[int, Q]]] = [[] for _ in self.names]
        for source, row in enumerate(self.moves):
            for target, p in row.items():
                self._into[target].append((source, p))
        self.denominator = common_denominator(p for row in self.moves for p in row.values())
        self.define(
            symbols,
            {name: self._named(row) for name, row in zip(self.names, self.moves, strict=True)},
            {name: list(row) for name, row in zip(self.names, self.emissions, strict=True)},
            self._named(self.first),
            alphabet=symbols,
        )

    def layout(self) -> Layout:
        def law(names: Sequence[Any], row: Iterable[tuple[int, Q]]) -> str:
            parts = [part for at, p in row if p for part in (", ", named(names[at]), ": ", chance(p))]
            return joined(*parts[1:])

        return Layout(
            joined("HiddenMarkov over ", called(self.alphabet)),
            [("start", law(self.names, self.first.items()))],
            header=["state", "emits", "moves to"],
            align="lll",
            items=range(len(self.names)),
            cells=lambda at: [
                named(self.names[at]),
                law(self.alphabet, enumerate(self.emissions[at])),
                law(self.names, self.moves[at].items()),
            ],
        )

    def _by_state(self, values: object, what: str) -> dict[int, Any]:
        if isinstance(values, Mapping):
            return {
                state_number(name, self._places, f"A state in {what}"): value
                for name, value in values.items()
            }
        if len(items := listed(values, what)) != len(self.names):
            raise InvalidInput(
                f"There are {len(items)} entries in {what} for {len(self.names)} states. Give one for each."
            )
        return dict(enumerate(items))

    def _law(self, row: object, what: str) -> dict[int, Q]:
        given = sorted(self._by_state(row, what).items())
        law = {i: probability(p, f"In {what}, P({brief(self.names[i])})") for i, p in given}
        check_total(law.values(), what)
        return {i: p for i, p in law.items() if p}

    def _named(self, law: Mapping[int, Q]) -> dict[Any, Q]:
        return {self.names[i]: p for i, p in law.items()}

    def stationary(self) -> list[dict[Any, Fraction]]:
        """The stationary laws of the hidden state: one for each closed class."""
        return stationary_laws(dict(enumerate(self.moves)), self.names.__getitem__)

    def draws(self, ar: Arithmetic, generator: Random) -> Iterator[int]:
        @cache
        def dice(state: int) -> tuple[Die, Die, list[int]]:
            return Die(self.emissions[state]), Die(list(self.moves[state].values())), list(self.moves[state])

        state = list(self.first)[Die(list(self.first.values())).roll(generator)]
        while True:
            emission, move, targets = dice(state)
            yield emission.roll(generator)
            state = targets[move.roll(generator)]

    def start(self, ar: Arithmetic) -> Forward:
        weights = tuple(ar.number(self.first.get(i, ZERO)) for i in range(len(self.names)))
        return Forward(ar.number(ONE), weights, None)

    def emitted(self, ar: Arithmetic, state: Forward) -> Sequence[Row]:
        return self.emissions

    def moved(self, ar: Arithmetic, weights: Sequence[Value], join: Join) -> Iterable[Value]:
        return [reduce(join, [weights[i] * p for i, p in into] or [ar.number(ZERO)]) for into in self._into]

    def total(self, ar: Arithmetic, symbols: Array, join: Join) -> Value:
        # A word acts on the weights as a matrix, so a long sequence goes by the matrices of all short words.
        size, count, width = len(self.alphabet), len(self.names), 1
        while width < 16 and 16 * count * (width + 1) * size ** (width + 1) <= min(
            len(symbols), 2**20 // count
        ):
            width += 1
        if width == 1 or count**2 > width * (count + sum(map(len, self._into))):
            return super().total(ar, symbols, join)
        one, zero = ar.number(ONE), ar.number(ZERO)
        words = [
            [Forward(one, tuple(one if i == j else zero for j in range(count)), None) for i in range(count)]
        ]
        for _ in range(width):
            words = [[self.push(ar, row, y, join) for row in word] for word in words for y in range(size)]
        matrices = [list(zip(*(row.weights for row in word), strict=True)) for word in words]
        state, end = self.start(ar), (len(symbols) - 1) // width * width
        weights: Sequence[Value] = state.weights
        for begin in range(0, end, CHUNK * width):
            piece = symbols[begin : min(begin + CHUNK * width, end)].reshape(-1, width)
            for code in each_symbol(piece @ size ** np.arange(width - 1, -1, -1)):
                weights = [reduce(join, map(mul, weights, column, strict=True)) for column in matrices[code]]
        state = state._replace(weights=tuple(weights))
        for symbol in symbols[end:].tolist():
            state = self.push(ar, state, symbol, join)
        return state.mass
