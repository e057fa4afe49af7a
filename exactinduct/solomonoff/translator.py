"""Section 9's translation instructions: the prefix by which a `Computer` runs another machine."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import linear
from exactinduct.limits import Limit
from exactinduct.predictors.results import Result
from exactinduct.solomonoff.computer import Computer, assemble
from exactinduct.solomonoff.graph import CONFIGURATIONS, TooManyConfigurations
from exactinduct.solomonoff.machine import Machine

type Place = tuple[Hashable, str]  # a configuration, and the bits read so far toward its next move

_DATA, _ELSE, _FOREVER = -2, -1, 0  # the tape: two cells to work in, a 1 for the main loop, then the flags


@dataclass(frozen=True)
class Translation(Result):
    """`computer.run(prefix + x)` is the translated machine's run on x, as it is on any larger `Computer`."""

    computer: Computer
    program: str = field(repr=False)
    prefix: str = field(repr=False)


def translation(machine: Machine) -> Translation:
    """A program that makes a `Computer` behave as a machine with finitely many configurations does.

    >>> from exactinduct.solomonoff import Transducer
    >>> t = translation(Transducer({"S": {"0": ("a", "S"), "1": ("bb", "S")}}))
    >>> t.computer.run(t.prefix + "010")
    Run(output='abba', status='halted')
    """
    if not isinstance(machine, Machine):
        raise InvalidInput(f"{brief(machine)} is no machine. Give a Transducer or a Computer.")
    rules, values = machine.rules, len(machine.alphabet)
    if rules.fewest_after(rules.start) > CONFIGURATIONS.value:
        raise TooManyConfigurations
    branches: dict[Place, dict[str, tuple[str, Place]]] = {}

    def successors(place: Place) -> list[Place]:
        """Split moves into single bits."""
        Limit("length").check(len(branches) ** 2, "The rough length of the translation")
        configuration, read = place
        branches[place] = found = {}
        for bits, symbol, following in rules.moves(configuration):
            if bits.startswith(read):
                bit = bits[len(read) : len(read) + 1]
                found[bit] = (
                    (symbol, (following, "")) if bits == read + bit else ("", (configuration, read + bit))
                )
        return [target for _, target in found.values()]

    flags = {place: cell for cell, place in enumerate(linear.reachable([(rules.start, "")], successors), 1)}
    clear = "+" * (values - 1)  # turns 1 into 0

    def at(cell: int, home: int, code: str) -> str:
        there, back = "><" if cell > home else "<>"
        return there * abs(cell - home) + code + back * abs(cell - home)

    def take(branch: tuple[str, Place] | None, home: int) -> str:
        """From a cell that is 0: give the branch's symbol, and raise its target's flag."""
        if branch is None:
            return ""
        symbol, target = branch
        say = "+" * ord(symbol) + "." + "+" * (-ord(symbol) % values) if symbol else ""
        return say + at(flags[target], home, "+")

    def act(place: Place) -> str:
        found, halts = branches[place], not place[1] and rules.halts(place[0])
        if "" in found or not (found or halts):
            return take(found.get(""), flags[place])
        # The input may end at a "," only while the cell is 0.
        read = at(_ELSE, _DATA, "+") + "+" * (not halts) + ","
        on_one = f"[{clear}{at(_ELSE, _DATA, clear)}{take(found.get('1'), _DATA)}]"
        return at(
            _DATA, flags[place], read + on_one + at(_ELSE, _DATA, f"[{clear}{take(found.get('0'), _ELSE)}]")
        )

    # One flag is up at a time. The first is raised at the end of the first pass, by which time the whole loop has
    # been read, so every later bit is data.
    boot = len(flags) + 1
    body = "".join(f">[{clear}{act(place)}]" for place in flags) + f">[{clear}{at(1, boot, '+')}]"
    loop = f"[{body}{'<' * boot}]"
    program = at(boot, _FOREVER, "+") + "+" + loop
    computer = Computer(len(loop), cells=boot - _DATA + 1, alphabet=machine.alphabet)
    return Translation(computer, program, assemble(program))
