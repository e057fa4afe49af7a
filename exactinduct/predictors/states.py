"""A user's table of named states, checked on the way in."""

from collections.abc import Mapping
from typing import Any

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact.rational import ZERO
from exactinduct.limits import Limit
from exactinduct.predictors.alphabet import Alphabet
from exactinduct.predictors.rows import Row, as_row, by_symbol

STATES = Limit("states")


def as_moves(
    moves: object, alphabet: Alphabet, where: str, fields: list[str]
) -> tuple[Row, dict[int, list[Any]]]:
    """A state's row, and the `fields` that follow the probability of each symbol that is not left out."""
    found = {y: move for y, move in enumerate(by_symbol(moves, alphabet, where)) if move is not ZERO}
    for move in found.values():
        if not isinstance(move, list | tuple) or len(move) != 1 + len(fields):
            raise InvalidInput(f"In {where}, {brief(move)} must be (probability, {', '.join(fields)}).")
    row = as_row({alphabet[y]: move[0] for y, move in found.items()}, alphabet, where)
    return row, {y: list(move[1:]) for y, move in found.items()}


def state_number(name: object, numbers: Mapping[Any, int], what: str) -> int:
    """The number of the state that a user has named."""
    try:
        return numbers[name]
    except KeyError, TypeError:
        raise InvalidInput(
            f"{what} is {brief(name)}, which is not among the states {brief(list(numbers))}."
        ) from None


def as_table(value: object, name: str, shape: str) -> Mapping[Any, Any]:
    """A mapping from states, which is not empty."""
    if not isinstance(value, Mapping) or not value:
        raise InvalidInput(f"{name} is {brief(value)}, but must be a mapping like {shape}.")
    STATES.check(len(value), "The number of states")
    return value


def start_number(start: object, numbers: Mapping[Any, int]) -> int:
    """The number of the start, which is the first state unless one is named."""
    return 0 if start is None and None not in numbers else state_number(start, numbers, "The start")
