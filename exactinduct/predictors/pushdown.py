"""The paper's stochastic deterministic pushdown automata."""

from collections.abc import Hashable, Mapping
from typing import Any

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import Arithmetic
from exactinduct.predictors.alphabet import AlphabetLike
from exactinduct.predictors.base import RuledOut
from exactinduct.predictors.forms import Stepped
from exactinduct.predictors.registry import family
from exactinduct.predictors.rows import Row, alphabet_of, listed
from exactinduct.predictors.states import as_moves, as_table, start_number, state_number

# A stack is its top page, then the stack below or None. All pages below the top are full, so equal stacks are
# equal tuples, and a step copies one page however deep the stack is.
type _Stack = tuple[tuple[str, ...], Any]
type _State = tuple[int, _Stack] | None  # None after a symbol that has no move
_PAGE = 256


def _word(value: object, what: str) -> tuple[str, ...]:
    word = tuple(value if isinstance(value, str) else listed(value, what))
    if not all(isinstance(symbol, str) and symbol for symbol in word):
        raise InvalidInput(
            f'{what} is {brief(value)}, but must be stack symbols, like "XZ" or ["open", "end"].'
        )
    return word


def _stacked(word: tuple[str, ...], below: _Stack | None) -> _Stack:
    while len(word) > _PAGE:
        word, below = word[:-_PAGE], (word[-_PAGE:], below)
    return (word, below) if word or below is None else below


@family
class Pushdown(Stepped):
    """A chain with a stack: `{state: {top: {symbol: (probability, next state, what replaces the top)}}}`.

    A stack is written top first, and the top of an empty one is "". This one emits "1" no more often than "0":

    >>> moves = {"": {"0": (1, "q", "X")}, "X": {"0": ("1/3", "q", "XX"), "1": ("2/3", "q", "")}}
    >>> Pushdown({"q": moves}, "q").probability("00110")
    Fraction(4, 27)
    """

    def __init__(
        self,
        transitions: Mapping[Any, Any],
        start: Hashable = None,
        stack: str | list[str] = "",
        alphabet: AlphabetLike | None = None,
    ) -> None:
        shape = "{top: {symbol: (probability, next state, what replaces the top)}}"
        transitions = as_table(transitions, "A pushdown automaton", f"{{state: {shape}}}")
        for name, tops in transitions.items():
            as_table(tops, f"State {brief(name)}", shape)
        symbols = alphabet_of([moves for tops in transitions.values() for moves in tops.values()], alphabet)
        self.names = tuple(transitions)
        numbers = {name: number for number, name in enumerate(self.names)}
        self._moves: dict[tuple[int, str], tuple[Row, dict[int, tuple[int, tuple[str, ...]]]]] = {}
        written: dict[Any, Any] = {name: {} for name in self.names}
        for name, tops in transitions.items():
            for top, moves in tops.items():
                where = f"the row of state {brief(name)} with top {brief(top)}"
                if not isinstance(top, str):
                    raise InvalidInput(f"In {where}, the top must be a string. Put it in quotes.")
                row, found = as_moves(moves, symbols, where, ["next state", "what replaces the top"])
                targets = {
                    y: (
                        state_number(target, numbers, f"In {where}, the next state"),
                        _word(pushed, f"In {where}, what replaces the top"),
                    )
                    for y, (target, pushed) in found.items()
                }
                self._moves[numbers[name], top] = row, targets
                written[name][top] = {
                    symbols[y]: (row[y], self.names[target], list(word))
                    for y, (target, word) in targets.items()
                }
        first = start_number(start, numbers)
        self._first = first, _stacked(word := _word(stack, "stack="), None)
        self.define(symbols, written, self.names[first], list(word), alphabet=symbols)

    def _here(self, state: _State) -> tuple[Row, Mapping[int, tuple[int, tuple[str, ...]]]]:
        if state is None:
            raise RuledOut
        number, (page, _) = state
        if (key := (number, page[0] if page else "")) not in self._moves:
            raise InvalidInput(
                f"The pushdown automaton reaches state {brief(self.names[number])} with top {brief(key[1])}, "
                'which has no row. Give it one. The top of an empty stack is "".'
            )
        return self._moves[key]

    def start(self, ar: Arithmetic) -> _State:
        return self._first

    def row(self, ar: Arithmetic, state: _State) -> Row:
        return self._here(state)[0]

    def advance(self, ar: Arithmetic, state: _State, symbol: int) -> _State:
        if state is None or (move := self._here(state)[1].get(symbol)) is None:
            return None
        page, below = state[1]
        return move[0], _stacked(move[1] + page[1:], below)
