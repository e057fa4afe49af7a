"""A machine given by its table."""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from typing import Any

from exactinduct.errors import InvalidInput, brief
from exactinduct.predictors.alphabet import Alphabet, AlphabetLike
from exactinduct.predictors.chains import FiniteState
from exactinduct.predictors.registry import family
from exactinduct.predictors.rows import listed
from exactinduct.predictors.states import as_table, state_number
from exactinduct.solomonoff.machine import Machine
from exactinduct.solomonoff.rules import Move, Rules


class _Table(Rules):
    """States are numbered first. An output of several symbols passes through states of its own."""

    def __init__(self, rows: list[list[tuple[str, int]]], start: int, halting: set[int]) -> None:
        self.start, self._halting = start, halting
        self._moves: list[list[Move]] = [[] for _ in rows]
        for state, row in enumerate(rows):
            for bit, (output, following) in zip("01", row, strict=True):
                for symbol in output[:0:-1]:
                    self._moves.append([("", symbol, following)])
                    following = len(self._moves) - 1
                self._moves[state].append((bit, output[:1], following))

    def moves(self, configuration: int) -> Sequence[Move]:
        return self._moves[configuration]

    def halts(self, configuration: int) -> bool:
        return configuration in self._halting


@family
class Transducer(Machine):
    """`{state: {"0": (output, next), "1": (output, next)}}`. An output is any number of symbols; "" is silence.

    It halts when its input ends: in any state, or only in those listed as `halting`.

    >>> m = Transducer({"S": {"0": ("a", "S"), "1": ("bb", "S")}}, "S")
    >>> m.probability("ab"), m.shortest("abb")
    (Fraction(1, 4), '01')
    """

    def __init__(
        self,
        transitions: Mapping[Any, Any],
        start: Hashable = None,
        *,
        halting: Iterable[Hashable] | None = None,
        alphabet: AlphabetLike | None = None,
        source: FiniteState | None = None,
        prefix: str = "",
    ) -> None:
        table = as_table(transitions, "A transducer", '{state: {"0": (output, next), "1": (output, next)}}')
        numbers = {name: number for number, name in enumerate(table)}
        given = None if alphabet is None else Alphabet(alphabet)
        table = {name: _row(name, row, given) for name, row in table.items()}
        mentioned = dict.fromkeys(y for row in table.values() for output, _ in row.values() for y in output)
        self.alphabet = given or Alphabet.inferred(mentioned)
        self._open_alphabet = given is None and len(mentioned) < 2
        rows = [
            [
                (
                    "".join(chr(self.alphabet.place(y, f" of state {brief(name)}")) for y in output),
                    state_number(following, numbers, f"In state {brief(name)}, the next state on {bit}"),
                )
                for bit, (output, following) in row.items()
            ]
            for name, row in table.items()
        ]
        start = next(iter(table)) if start is None and None not in numbers else start
        if halting is not None:
            halting = list(halting) if isinstance(halting, Set) else listed(halting, "halting=")
        ends = {
            state_number(name, numbers, "A halting state") for name in (table if halting is None else halting)
        }
        halting = halting and [name for name in table if numbers[name] in ends]  # equal in any order
        own = _Table(rows, state_number(start, numbers, "The start"), ends)
        self._define(own, source, prefix, table, start, halting=halting, alphabet=given and given.written)


def _row(state: Hashable, row: object, alphabet: Alphabet | None) -> dict[str, tuple[Any, Any]]:
    """A state's two entries, each output a string of one-character symbols or a list of symbols."""
    if not isinstance(row, Mapping) or len(row) != 2 or set(map(str, row)) != {"0", "1"}:
        raise InvalidInput(
            f'State {brief(state)} is {brief(row)}, but needs exactly the entries "0" and "1", '
            "each a pair (output, next state)."
        )
    entries = {}
    for bit, pair in sorted(((str(bit), pair) for bit, pair in row.items()), key=lambda entry: entry[0]):
        where = f"In state {brief(state)}, the entry for {bit} is {brief(pair)}"
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise InvalidInput(f"{where}, but must be a pair (output, next state).")
        output, following = pair
        if not isinstance(output, str | list | tuple) or not all(isinstance(y, str) and y for y in output):
            raise InvalidInput(
                f'{where}, but its output must be a string or a list of symbols. Silence is "".'
            )
        if alphabet and not alphabet.of_characters and output in alphabet:
            output = [output]
        entries[bit] = output if isinstance(output, str) else list(output), following
    return entries
