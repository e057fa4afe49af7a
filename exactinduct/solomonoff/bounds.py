"""Certified bounds for a machine with too many configurations to solve: follow the heavy ones, and count the rest.

Probability is moved along the graph in whole units and always rounded down, so what arrives is a lower bound.
What is still on its way when the effort is spent, or was lost to rounding, might all arrive: that is the gap.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Literal

from exactinduct.exact import Q, linear, ratio
from exactinduct.exact.rational import ONE, ZERO
from exactinduct.limits import check_time
from exactinduct.solomonoff.graph import Graph

type Ending = Literal["any", "halt", "halt later"]
type Masses = dict[int, int]
# A probability's two parts, where it leads, and whether it arrives.
type Way = tuple[int, int, int, bool]

_BITS = 96


def enclose(graph: Graph, output: str, ending: Ending, effort: int) -> tuple[Q, Q]:
    """Bounds on the probability of an output and then an ending. `effort` is the moves to follow a symbol."""

    def to_symbol(wanted: str) -> Callable[[int], Iterable[Way]]:
        return lambda node: (
            (*ratio(weight), to, bool(symbol))
            for weight, symbol, to, _ in graph.edges(node)
            if symbol in ("", wanted)
        )

    def to_halt(node: int) -> Iterable[Way]:
        if graph.halts(node):
            yield *ratio(graph.epsilon), 0, True
        for weight, symbol, to, _ in graph.edges(node):
            if not symbol or ending == "halt later":
                yield *ratio(weight), to, False

    masses, unit, gap = {0: 1}, ONE, ZERO
    for ways in [*map(to_symbol, output), *[to_halt] * (ending != "any")]:
        shift = max(0, _BITS - sum(masses.values()).bit_length())
        unit /= 2**shift
        masses, unsettled = _push({node: mass << shift for node, mass in masses.items()}, ways, effort)
        gap += unit * unsettled
        if not masses:
            break
    arrived = unit * sum(masses.values())
    return arrived, arrived + gap


def _push(start: Masses, ways: Callable[[int], Iterable[Way]], effort: int) -> tuple[Masses, int]:
    """The mass that arrives, by node, and how much more might."""
    pending, arrived = defaultdict(int, start), defaultdict[int, int](int)
    known: dict[int, list[Way]] = {}
    rounded = 0
    # Ever lighter nodes get their turn, and the heavy ones ever more turns, so that no endless run takes all.
    for level in range(_BITS + 1):
        least, spent = 1 << (_BITS - level), effort
        heavy = [node for node, mass in pending.items() if mass >= least]
        for _ in range(2 << level // 2):
            check_time()
            turn, heavy = heavy[:effort], []
            if not turn:
                break
            effort -= len(turn)
            for node in turn:
                if node not in known:
                    known[node] = list(ways(node))
                mass = pending.pop(node)
                for top, bottom, to, arrives in known[node]:
                    share, rest = divmod(mass * top, bottom)
                    rounded += rest > 0
                    if arrives:
                        arrived[to] += share
                        continue
                    if pending[to] < least <= pending[to] + share:
                        heavy.append(to)
                    pending[to] += share
        for node in _hopeless(known) & pending.keys() if spent > effort else ():
            del pending[node]
        if not effort:
            break
    return dict(arrived), rounded + sum(pending.values())


def _hopeless(known: dict[int, list[Way]]) -> set[int]:
    """The nodes from which every way has been followed, and none arrives."""
    graph = {node: [to for *_, to, _ in found] for node, found in known.items()}
    doors = (node for node, found in known.items() if any(way[3] or way[2] not in known for way in found))
    return known.keys() - linear.reaching(graph, doors)
