"""A chain's graph, with its states on a circle."""

import cmath
from collections.abc import Hashable
from math import pi, sin
from typing import Any, NamedTuple

import numpy as np
lazy from matplotlib.patches import Circle, FancyArrowPatch
lazy from matplotlib.path import Path

from exactinduct.display import printable
from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import Q, Real
from exactinduct.exact.columns import Array
from exactinduct.plots.canvas import COLOURS, GREY, LITERAL, Axes, Figure, axes, figure_of
from exactinduct.predictors.base import Predictor
from exactinduct.predictors.chains import FiniteState, Memoryless
from exactinduct.predictors.figures import exactly, named, rounded
from exactinduct.predictors.hidden import HiddenMarkov

MOST_STATES = 16  # more cannot be read on one circle
_MOST_LINES = 6  # of one label
_APART = 5.5  # between neighbouring states, each of which has radius 1
_BEND = 0.11  # of an edge's length, to its left, so that two opposite edges part
_INCHES = 0.34  # to a radius


class Graph(NamedTuple):
    """The lines of text on each state, on each edge, and on each arrow that marks a start."""

    states: dict[Hashable, list[str]]
    edges: dict[tuple[Hashable, Hashable], list[str]]
    starts: dict[Hashable, str]


def _chance(p: Q) -> str:
    return exactly(p, 9) or f"≈{rounded(Real(p), 3)}"


def _name(label: object) -> str:
    return printable(named(label), 16)


def graph_of(f: Predictor) -> Graph:
    """What there is to draw of a predictor."""
    if not isinstance(f, FiniteState | HiddenMarkov):
        raise InvalidInput(
            f"{brief(f)} has no table of states to draw. Give a Chain, Markov, HiddenMarkov or IID source."
        )
    if (count := len(f.rows if isinstance(f, FiniteState) else f.names)) > MOST_STATES:
        raise InvalidInput(
            f"The chain has {count:,} states, and a picture holds {MOST_STATES}. "
            "Write it to a .dot file with `exactinduct convert`, and lay that out with Graphviz."
        )
    if isinstance(f, HiddenMarkov):
        return Graph(
            {
                name: [
                    "state " * isinstance(name, int) + _name(name),
                    *(f"{_name(y)}: {_chance(p)}" for y, p in zip(f.alphabet, row, strict=True) if p),
                ]
                for name, row in zip(f.names, f.emissions, strict=True)
            },
            {
                (f.names[i], f.names[j]): [_chance(p)]
                for i, row in enumerate(f.moves)
                for j, p in row.items()
                if p
            },
            {f.names[j]: "start" + f" {_chance(p)}" * (p != 1) for j, p in f.first.items() if p},
        )
    graph = Graph({}, {}, {f.state_name(f.automaton.start): "start"})
    moves = f.moves()
    for state in [move[0] for move in moves] + [move[3] for move in moves]:
        graph.states[state] = [] if isinstance(f, Memoryless) else [_name(state)]
    for source, symbol, p, target in moves:
        said = "" if target in (symbol, (symbol,)) else f"{_name(symbol)}: "
        graph.edges.setdefault((source, target), []).append(said + _chance(p))
    return graph


def _xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag


def _write(ax: Axes, at: complex, lines: list[str], **style: Any) -> None:
    if len(lines) > _MOST_LINES:
        lines = [*lines[: _MOST_LINES - 1], f"and {len(lines) - _MOST_LINES + 1:,} more"]
    style = {"ha": "center", "va": "center", "fontsize": 9, **LITERAL, **style}
    ax.text(at.real, at.imag, "\n".join(lines), **style)


def _arrow(ax: Axes, points: list[complex]) -> None:
    """A Bezier curve of three or four points."""
    codes = [Path.MOVETO, *[Path.CURVE3 if len(points) == 3 else Path.CURVE4] * (len(points) - 1)]
    path = Path(list(map(_xy, points)), codes)
    ax.add_patch(FancyArrowPatch(path=path, arrowstyle="-|>", mutation_scale=12, color=GREY, linewidth=1))


def _beyond(direction: complex) -> dict[str, str]:
    """The alignment of a label that lies in a direction from its point."""
    x, y = (round(part * 1.3) for part in _xy(direction))
    return {"ha": ("center", "left", "right")[x], "va": ("center", "bottom", "top")[y]}


def _clearest(curves: dict[Any, Array]) -> dict[Any, complex]:
    """For each curve, a point for its label: far from the other curves and labels, and else near its middle."""
    found: dict[Any, complex] = {}
    for key, curve in curves.items():
        spots = curve[len(curve) // 7 : -(len(curve) // 7)]
        room = np.full(len(spots), 1.0)
        for points, needed in ([c for k, c in curves.items() if k != key], 1), ([[*found.values()]], 2):
            if len(others := np.concatenate([[], *points])):
                room = np.minimum(room, abs(spots[:, None] - others).min(axis=1) / needed)
        found[key] = complex(spots[(room - 0.05 * abs(np.linspace(-1, 1, len(spots)))).argmax()])
    return found


def chain(f: Predictor, *, ax: Axes | None = None) -> Figure:
    """The graph of a chain, a Markov source or a hidden Markov model.

    An edge has its symbol, unless the state that it enters is named for it, and its probability.
    """
    graph = graph_of(f)
    count = len(graph.states)
    radius = 0 if count == 1 else (_APART + 1.5 * (count <= 5)) / (2 * sin(pi / count))
    outward = {state: -cmath.exp(-2j * pi * at / count) for at, state in enumerate(graph.states)}
    centre = {state: radius * direction for state, direction in outward.items()}
    loops = [line for (source, target), lines in graph.edges.items() if source == target for line in lines]
    width = 2 * (radius + 3.2 + 0.22 * max(map(len, [*loops, "start"])))
    height = 2 * (radius + 4) if count > 2 else 6.5
    ax = axes(ax, (width * _INCHES, height * _INCHES))
    for state, lines in graph.states.items():
        ax.add_patch(Circle(_xy(centre[state]), 1, facecolor="#E8F1F8", edgecolor=COLOURS[0], linewidth=1.3))
        fitting = min(11, 66 / max(map(len, [*lines, " "])), 30 / min(len(lines) or 1, _MOST_LINES))
        _write(ax, centre[state], lines, fontsize=max(fitting, 5))
    curves, t = {}, np.linspace(0, 1, 41)
    for (source, target), lines in graph.edges.items():
        a, b, out = centre[source], centre[target], outward[source]
        if source == target:
            left, right = out * cmath.exp(0.45j), out * cmath.exp(-0.45j)
            _arrow(ax, [a + left, a + 3 * left, a + 3 * right, a + right])
            _write(ax, a + 2.45 * out, lines, **_beyond(out))
            continue
        control = (a + b) / 2 + 1j * _BEND * (b - a) * ((target, source) in graph.edges)
        first, last = (end + (control - end) / abs(control - end) for end in (a, b))
        _arrow(ax, [first, control, last])
        curves[source, target] = (1 - t) ** 2 * first + 2 * t * (1 - t) * control + t**2 * last
    for (source, target), at in _clearest(curves).items():
        lines, side = graph.edges[source, target], 1j * outward[target]
        if count == 2:
            _write(ax, curves[source, target][len(t) // 2] + 0.15 * side, lines, **_beyond(side))
        else:
            _write(ax, at, lines, bbox={"facecolor": "white", "edgecolor": "none", "pad": 1})
    for state, text in graph.starts.items():
        a, side = centre[state], outward[state] * cmath.exp(-1.05j)
        _arrow(ax, [a + 2.2 * side, a + 1.6 * side, a + side])
        _write(ax, a + 2.3 * side, [text], color=GREY, **_beyond(side))
    ax.set(xlim=(-width / 2, width / 2), ylim=(-height / 2, height / 2), aspect="equal")
    ax.set_axis_off()
    return figure_of(ax)
