"""One Turing machine, in the text form of the busy-beaver searches."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from string import ascii_uppercase
from typing import Any

import numpy as np
lazy from numba import njit

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import integer
from exactinduct.limits import Limit, check_time
from exactinduct.parallel import Progress
from exactinduct.predictors.results import Result

_ENTRY = re.compile(r"([0-9])([LR])([A-Z])|---")
_HALT = -1
_PLAIN_STEPS = 10**5  # a run this short is over before Numba could be loaded
_STRIDE = 10**7


@dataclass(frozen=True)
class TuringRun(Result):
    """The end of a run. `output` is every cell that was read, and `ones` counts the cells that are not 0."""

    halted: bool
    steps: int
    ones: int
    output: str = field(repr=False)


class TuringMachine:
    """`1RB1LB_1LA1RZ`: for each state A, B, ... and each symbol read, what to write, the move and the next state.

    `Z` halts, and so does `H` unless it is a state. `---` is undefined: it halts and leaves the cell as it is.

    >>> TuringMachine("1RB1LB_1LA1RZ").run()
    TuringRun(halted=True, steps=6, ones=4)
    """

    def __init__(self, text: str) -> None:
        def malformed(why: str) -> InvalidInput:
            return InvalidInput(f"{brief(text)} is no Turing machine: {why}. Write one like 1RB1LB_1LA1RZ.")

        if not isinstance(text, str):
            raise malformed("it is not text")
        rows = text.strip().upper().split("_")
        self.text, self.states, self.symbols = "_".join(rows), len(rows), len(rows[0]) // 3
        if not 2 <= self.symbols <= 10 or self.states > 25:
            raise malformed("it needs 2 to 10 entries of three characters a state, and at most 25 states")
        names, table = ascii_uppercase[: self.states], []
        for name, row in zip(names, rows, strict=True):
            if len(row) != 3 * self.symbols:
                raise malformed(
                    f"state {name} is {brief(row)}, not {self.symbols} entries of three characters"
                )
            for read in range(self.symbols):
                entry = row[3 * read : 3 * read + 3]
                if not (match := _ENTRY.fullmatch(entry)):
                    raise malformed(f"{entry!r} in state {name} is not a digit, L or R, and a state")
                write, move, following = match.groups() if match[1] else (str(read), "R", "Z")
                if int(write) >= self.symbols or following not in names + "ZH":
                    raise malformed(
                        f"{entry} in state {name} names a symbol or a state that it does not have"
                    )
                to = names.index(following) * self.symbols if following in names else _HALT
                table.append((int(write), 1 if move == "R" else -1, to))
        self._table = np.array(table)

    def __repr__(self) -> str:
        return f"TuringMachine({self.text!r})"

    def run(self, *, steps: int = 10**8, blank: int = 0, progress: Progress | None = None) -> TuringRun:
        """Run from state A on a tape of `blank`, to a halt, to `steps`, or until the tape meets the limit `length`."""
        steps = integer(steps, "steps", least=1)
        if (blank := integer(blank, "blank")) >= self.symbols:
            raise InvalidInput(f"blank={blank} is not among the machine's symbols, 0 to {self.symbols - 1}.")
        tape = np.full(65, blank, np.uint8)
        state, head, low, high, done = 0, 32, 32, 32, 0
        while state != _HALT and done < steps and high - low < Limit("length").value:
            check_time()
            if not 0 <= head < len(tape):
                more = len(tape) // 2
                tape = np.pad(tape, more, constant_values=blank)
                head, low, high = head + more, low + more, high + more
            advance, stride = (_advance, _PLAIN_STEPS) if done < _PLAIN_STEPS else (_compiled(), _STRIDE)
            state, head, low, high, taken = advance(
                self._table, tape, state, head, low, high, min(stride, steps - done)
            )
            done += taken
            if progress:
                progress(done, steps)
        cells = tape[low : high + 1]
        return TuringRun(
            bool(state == _HALT), done, int(np.count_nonzero(cells)), (cells + ord("0")).tobytes().decode()
        )


def _advance(
    table: Any, tape: Any, state: int, head: int, low: int, high: int, steps: int
) -> tuple[int, ...]:
    taken = 0
    while taken < steps and state != _HALT and 0 <= head < len(tape):
        low, high, entry = min(low, head), max(high, head), state + int(tape[head])
        tape[head], state = table[entry, 0], int(table[entry, 2])
        head += int(table[entry, 1])
        taken += 1
    return state, head, low, high, taken


@cache
def _compiled() -> Callable[..., tuple[int, ...]]:
    compiled: Callable[..., tuple[int, ...]] = njit(cache=True)(_advance)
    return compiled
