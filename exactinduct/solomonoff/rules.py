"""What a machine does in one configuration, and a run of it on one input."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple, Protocol

from exactinduct.limits import check_time

# The bits read, the symbol given (as `chr(place)`, or "" for none), and the next configuration.
type Move = tuple[str, str, Hashable]


class Rules(Protocol):
    """A deterministic machine with one-way input and output."""

    start: Hashable

    def moves(self, configuration: Any) -> Sequence[Move]:
        """One move that reads nothing, or one for each word of a complete prefix code, or none at all."""

    def halts(self, configuration: Any) -> bool:
        """Whether the machine halts if its input ends here. Never true where the one move reads nothing."""

    def size(self, configuration: Any) -> int:
        """How many configurations this one counts for against the limit: more than 1 if it is bulky."""
        return 1

    def fewest_after(self, configuration: Any) -> int:
        """A low estimate of how many configurations this one leads to with no output, if any bits can come."""
        return 1


class Prefixed(Rules):
    """A machine that has some bits put in front of every input."""

    def __init__(self, rules: Rules, prefix: str) -> None:
        self.rules, self.prefix, self.start = rules, prefix, (0, rules.start)

    def moves(self, configuration: tuple[int, Hashable]) -> Sequence[Move]:
        at, inner = configuration
        found = []
        for bits, symbol, following in self.rules.moves(inner):
            if bits.startswith(given := self.prefix[at : at + len(bits)]):
                found.append((bits[len(given) :], symbol, (at + len(given), following)))
        return found

    def halts(self, configuration: tuple[int, Hashable]) -> bool:
        return configuration[0] == len(self.prefix) and self.rules.halts(configuration[1])

    def size(self, configuration: tuple[int, Hashable]) -> int:
        return self.rules.size(configuration[1])

    def fewest_after(self, configuration: tuple[int, Hashable]) -> int:
        return self.rules.fewest_after(configuration[1]) if configuration[0] == len(self.prefix) else 1


class Run(NamedTuple):
    """What a machine did with one input. The input describes the output only if the status is "halted".

    The others are "waiting" (it needs more input), "stopped" (it crashed, or halted with input left over),
    "looping" (it is proved to run for ever without reading) and "running" (it made `steps` moves and read nothing).
    """

    output: Any
    status: str


def run(rules: Rules, program: str, steps: int) -> Run:
    """Feed a machine its whole input."""
    configuration, at, output = rules.start, 0, list[str]()
    snapshot, due, idle = None, 0, 0  # a loop reads nothing, so it is looked for only since the last read

    def result(status: str) -> Run:
        return Run("".join(output), status)

    while idle < steps:
        if not len(output) % 1024:
            check_time()
        if at == len(program) and rules.halts(configuration):
            return result("halted")
        for bits, symbol, following in (moves := rules.moves(configuration)):  # noqa: B007
            if program.startswith(bits, at):
                break
        else:
            return result("waiting" if moves else "stopped")
        if bits:
            at, snapshot, due, idle = at + len(bits), None, 0, 0
        elif snapshot == configuration:
            return result("looping")
        else:
            if idle >= due:
                snapshot, due = configuration, 2 * idle
            idle += 1
        configuration = following
        output.append(symbol)
    return result("running")
