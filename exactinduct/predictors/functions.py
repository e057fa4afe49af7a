"""Predictors given by a user's own Python functions. Every row that they return is checked."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any

import numpy as np

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import Arithmetic
from exactinduct.exact.columns import Array, Column
from exactinduct.predictors.alphabet import Alphabet, AlphabetLike
from exactinduct.predictors.forms import Stepped
from exactinduct.predictors.rows import Row, RowLike, as_column, as_row


def _function(value: object, name: str) -> Callable[..., Any]:
    if not callable(value):
        raise InvalidInput(f"{name}={brief(value)} must be a function.")
    return value


class _FromFunction(Stepped):
    function: Callable[[Any], RowLike]

    def row(self, ar: Arithmetic, state: Any) -> Row:
        return as_row(self.function(state), self.alphabet)

    def rows(self, states: list[Any]) -> Column:
        return as_column(self.function, states, self.alphabet)


class Oblivious(_FromFunction):
    """The paper's oblivious prediction function: `function(i)` is the row for position i, counted from 0.

    >>> Oblivious(lambda i: [f"1/{i + 2}", f"{i + 1}/{i + 2}"]).probability("11")
    Fraction(1, 3)
    """

    def __init__(self, function: Callable[[int], RowLike], alphabet: AlphabetLike = "01") -> None:
        self.function = _function(function, "function")
        self.define(symbols := Alphabet(alphabet), function, symbols)

    def start(self, ar: Arithmetic) -> int:
        return 0

    def advance(self, ar: Arithmetic, state: int, symbol: int) -> int:
        return state + 1


class Dependent(_FromFunction):
    """The paper's dependent prediction function: `function(history)` is the next row.

    The history is a string where the symbols are characters, and otherwise a tuple.
    """

    merges = False

    def __init__(self, function: Callable[[Any], RowLike], alphabet: AlphabetLike = "01") -> None:
        self.function = _function(function, "function")
        self.define(symbols := Alphabet(alphabet), function, symbols)

    @cached_property
    def _endings(self) -> Array:
        return np.fromiter((s if self.alphabet.of_characters else (s,) for s in self.alphabet), object)

    def start(self, ar: Arithmetic) -> Any:
        return "" if self.alphabet.of_characters else ()

    def advance(self, ar: Arithmetic, state: Any, symbol: int) -> Any:
        return state + self._endings[symbol]

    def successors(self, states: Array, symbols: Array) -> Array:
        return states + self._endings[symbols]


class Stateful(_FromFunction):
    """A user's own machine: `predict(state)` is a row, and `advance(state, symbol)` is the next state.

    States are hashable, and the two functions depend on their arguments alone. Equal states are merged.
    """

    def __init__(
        self,
        start: Hashable,
        predict: Callable[[Any], RowLike],
        advance: Callable[[Any, str], Hashable],
        alphabet: AlphabetLike = "01",
    ) -> None:
        self.first = _hashable(start)
        self.function, self.following = _function(predict, "predict"), _function(advance, "advance")
        self.define(symbols := Alphabet(alphabet), start, predict, advance, symbols)

    def __reduce__(self) -> tuple[Any, ...]:
        return Stateful, (self.first, self.function, self.following, self.alphabet)

    def start(self, ar: Arithmetic) -> Hashable:
        return self.first

    def advance(self, ar: Arithmetic, state: Hashable, symbol: int) -> Hashable:
        return _hashable(self.following(state, self.alphabet[symbol]))


def _hashable(state: Any) -> Hashable:
    try:
        hash(state)
    except TypeError:
        raise InvalidInput(
            f"The state {brief(state)} must be hashable. Use a tuple in place of a list."
        ) from None
    return state  # type: ignore[no-any-return]
