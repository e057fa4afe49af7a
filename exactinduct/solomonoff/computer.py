"""A programmable machine that reads its program as a stream. docs/solomonoff-machines.md is its manual."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import integer
from exactinduct.predictors.alphabet import Alphabet, AlphabetLike
from exactinduct.predictors.chains import FiniteState
from exactinduct.predictors.registry import family
from exactinduct.solomonoff.machine import Machine
from exactinduct.solomonoff.rules import Move, Rules

# "]" is likelier than "[", so that a random program soon closes its loops.
OPCODES = {".": "00", "+": "010", "]": "011", ">": "100", "<": "101", ",": "110", "[": "1110", "!": "1111"}
_BLANK = "\0"
_HALTED, _CRASHED = "halted", "crashed"


class _Configuration(NamedTuple):
    """Cells are characters. `left` and `right` end at the head and have no blanks at their far ends."""

    left: str = ""
    cell: str = _BLANK
    right: str = ""
    code: str = ""  # the instructions since the outermost loop that is being run began
    at: int = 0  # the place of the next instruction in `code`, or past its end if that is still to be read
    unclosed: int = 0  # the loops being run whose "]" is not yet read
    skipping: int = 0  # the loops being passed over whose "]" is not yet read


@lru_cache(maxsize=2**14)
def _partner(code: str, at: int) -> int:
    """The place of the bracket that matches the one `at`. It has been read: only a closed loop is come to again."""
    direction, depth = 1 if code[at] == "[" else -1, 0
    while depth := depth + (code[at] == "[") - (code[at] == "]"):
        at += direction
    return at


class _Interpreter(Rules):
    def __init__(self, memory: float, cells: float, values: int) -> None:
        self.memory, self.cells, self.values, self.start = memory, cells, values, _Configuration()
        # Outside all loops it can write any tape, and then store any loop. Each unit of memory past the second
        # multiplies the loops by a little over 5, and a "," in one loses what its cell held.
        span, room = int(min(cells, 99)), int(min(memory, 99))
        tapes = span * values**span - (span - 1) * values ** (span - 1)
        self._fewest = 2 * tapes // values * 5 ** max(room - 2, 0)

    def moves(self, configuration: _Configuration | str) -> Sequence[Move]:
        if isinstance(configuration, str):
            return ()
        left, _, right, code, at, unclosed, _ = configuration
        if at == len(code):
            return [(bits, *self._fetch(configuration, op)) for op, bits in OPCODES.items()]
        if code[at] == ",":
            return [(bit, *self._execute(left, chr(int(bit)), right, code, at + 1, unclosed)) for bit in "01"]
        return [("", *self._execute(*configuration[:-1]))]

    def halts(self, configuration: _Configuration | str) -> bool:
        if isinstance(configuration, str):
            return configuration == _HALTED
        _, cell, _, code, at, _, skipping = configuration
        return cell == _BLANK if code[at : at + 1] == "," else not code and not skipping

    def size(self, configuration: _Configuration | str) -> int:
        if isinstance(configuration, str):
            return 1
        return 1 + (len(configuration.left) + len(configuration.right) + len(configuration.code)) // 256

    def fewest_after(self, configuration: _Configuration | str) -> int:
        return 1 if isinstance(configuration, str) or configuration.code else self._fewest

    def _fetch(self, configuration: _Configuration, op: str) -> tuple[str, _Configuration | str]:
        left, cell, right, code, at, unclosed, skipping = configuration
        if skipping:
            code += op if code else ""
            skipping += (op == "[") - (op == "]")
            return "", self._pause(left, cell, right, code, len(code), unclosed, skipping)
        if op == "]" and not unclosed:
            return "", configuration
        if op == "[" and cell == _BLANK:
            code += op if code else ""
            return "", self._pause(left, cell, right, code, len(code), unclosed, 1)
        return self._execute(left, cell, right, code + op, at, unclosed + (op == "[") - (op == "]"))

    def _execute(
        self, left: str, cell: str, right: str, code: str, at: int, unclosed: int
    ) -> tuple[str, _Configuration | str]:
        """Run stored instructions as far as a read, a second output, or a jump back."""
        output = ""
        while at < len(code) and (op := code[at]) != "," and not (op == "." and output):
            if op == ".":
                output = cell
            elif op == "+":
                cell = chr((ord(cell) + 1) % self.values)
            elif op == ">":
                left, cell, right = (left + cell).lstrip(_BLANK), right[-1:] or _BLANK, right[:-1]
            elif op == "<":
                left, cell, right = left[:-1], left[-1:] or _BLANK, (right + cell).lstrip(_BLANK)
            elif op == "!":
                return output, _HALTED
            elif (op == "[") == (cell == _BLANK):
                at = _partner(code, at)
                if op == "]":
                    return output, self._pause(left, cell, right, code, at + 1, unclosed, 0)
            if len(left) + len(right) >= self.cells:
                return output, _CRASHED
            at += 1
        return output, self._pause(left, cell, right, code, at, unclosed, 0)

    def _pause(
        self, left: str, cell: str, right: str, code: str, at: int, unclosed: int, skipping: int
    ) -> _Configuration | str:
        if at == len(code) and not unclosed:
            code, at = "", 0
        if at >= self.memory or skipping > self.memory:  # there is no room for the next instruction
            return _CRASHED
        return _Configuration(left, cell, right, code, at, unclosed, skipping)


@family
class Computer(Machine):
    """A machine with eight instructions, which is universal if `memory` is None.

    It can hold a loop of `memory` instructions and a tape of `cells` cells (as many, by default), and crashes
    if it needs more. So its `probability` of any output rises with memory, toward that of the universal one.

    >>> Computer(4).run(assemble("+..+."))
    Run(output='110', status='halted')
    """

    def __init__(
        self,
        memory: int | None = None,
        *,
        cells: int | None = None,
        alphabet: AlphabetLike = "01",
        source: FiniteState | None = None,
        prefix: str = "",
    ) -> None:
        self.alphabet = Alphabet(alphabet)
        if len(self.alphabet) < 2:
            raise InvalidInput(
                f"alphabet={brief(alphabet)} is too small for a Computer. Give two symbols or more."
            )
        self.memory = None if memory is None else integer(memory, "memory", least=1)
        self.cells = self.memory if cells is None else integer(cells, "cells", least=1)
        self._define(
            _Interpreter(self.memory or inf, self.cells or inf, len(self.alphabet)),
            source,
            prefix,
            *[self.memory] * (memory is not None),
            cells=None if self.cells == self.memory else self.cells,
            alphabet=None if self.alphabet.written == "01" else self.alphabet.written,
        )


def assemble(program: str) -> str:
    """The bits of a program for a `Computer`. A 0 or 1 stands for itself, as data, and spaces are ignored.

    >>> assemble(", 1 .")
    '110100'
    """
    if not isinstance(program, str) or set("".join(program.split())) - {*OPCODES, "0", "1"}:
        raise InvalidInput(
            f"program={brief(program)} must be a string of the instructions {' '.join(OPCODES)} and data bits."
        )
    return "".join(OPCODES.get(op, op) for op in "".join(program.split()))
