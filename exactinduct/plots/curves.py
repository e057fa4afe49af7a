"""Quantities by length: the columns of a table, and the error probability behind a sample size."""

from collections.abc import Iterable
from itertools import cycle

import numpy as np

from exactinduct.errors import InvalidInput, Undecided, brief
from exactinduct.exact import Real
from exactinduct.plots.canvas import COLOURS, GREY, Axes, Figure, axes, finish
lazy from exactinduct.learning import SampleSize
lazy from exactinduct.learning.work import Work
lazy from exactinduct.verification import Table

_MARKED = 40  # a curve of up to this many points shows each
_POINTS = 1200  # lengths at which an error probability is computed, at most
_STEPS = 5 * 10**8  # of work for all of them, so that costly ones are fewer


def _drawn(value: Real) -> float:
    try:
        return float(value)
    except Undecided:  # it is too close to 0 to give its digits
        return 0.0


def worst_by_length(
    table: Table, *, bounds: Iterable[str] | None = None, log: bool | None = None, ax: Axes | None = None
) -> Figure:
    """Each column of a `table` by length, such as a worst regret beside its bound.

    The columns named in `bounds` are dashed: by default, those with "bound" in their title. The lengths are on a
    logarithmic axis if `log`: by default, if they span a factor of 100.
    """
    if not isinstance(table, Table):
        raise InvalidInput(f"{brief(table)} is no table. Give what ei.table returns.")
    if bounds is None:
        bounds = [title for title in table.columns if "bound" in title.lower()]
    dashed = {title: table[title] for title in ([bounds] if isinstance(bounds, str) else bounds)}
    ax, lengths, curves = axes(ax), table.lengths, []
    colours, greys = cycle(COLOURS), cycle([("#222222", "--"), (GREY, ":"), (GREY, "-.")])
    for title in table.columns:
        values = np.array(list(map(_drawn, table[title])))
        colour, dashes = next(greys) if title in dashed else (next(colours), "-")
        marker = "o" if len(lengths) <= (1 if title in dashed else _MARKED) else ""
        [line] = ax.plot(lengths, values, color=colour, linestyle=dashes, marker=marker, markersize=4)
        lost = int((~np.isfinite(values)).sum())
        curves.append((line, title + f" ({lost} off the scale)" * bool(lost)))
    if (0 < 100 * lengths[0] <= lengths[-1]) if log is None else log:
        ax.set_xscale("log" if lengths[0] else "symlog")
        ax.xaxis.set_major_formatter("{x:,.0f}")
    else:
        ax.locator_params(axis="x", integer=True)
    units = {cells[0].unit for cells in table.columns.values()} - {None}
    return finish(ax, "length n", "worst value" + (f" ({units.pop()})" if len(units) == 1 else ""), curves)


def error_probability(found: SampleSize, *, ax: Axes | None = None) -> Figure:
    """The chance of too little evidence after k + 1 symbols, under each source, with epsilon and k0 marked."""
    if not isinstance(found, SampleSize):
        raise InvalidInput(f"{brief(found)} is no sample size. Give what ei.sample_size returns.")
    last, epsilon = max(found.k0 * 5 // 4, 10), float(found.epsilon)
    work = Work()
    for k in last - 1, last:  # a tie with the margin costs more, and often comes at every other length
        found.rough_chances(k, work)
    points = max(min(_POINTS, 2 * _STEPS // max(work.steps, 1)), 20)
    spread = np.linspace(0, last, min(last + 1, points)).round().astype(int).tolist()
    ks = sorted({*spread, found.k0, max(found.k0 - 1, 0)})
    ax, curves, width = axes(ax), [], 0.55 if len(ks) > 200 else 1.3
    sides = zip(*(found.rough_chances(k, Work()) for k in ks), strict=True)
    for chances, colour, name in zip(sides, COLOURS, ["f is the source", "g is the source"], strict=False):
        [line] = ax.plot(ks, chances, color=colour, linewidth=width, alpha=0.85)
        curves.append((line, name if any(chances) else f"{name} (always 0)"))
    level = ax.axhline(epsilon, color=GREY, linestyle="--", linewidth=1)
    mark = ax.axvline(found.k0, color="#222222", linestyle=":", linewidth=1.2)
    ax.set_yscale("log")
    ax.set(xlim=(0, last), ylim=(max(ax.get_ylim()[0], epsilon * 1e-4), 1.2))
    ax.locator_params(axis="x", integer=True)
    shown = str(found.epsilon) if found.epsilon.denominator < 10**6 else f"{epsilon:.3g}"
    curves += [(level, f"epsilon = {shown}"), (mark, f"k0 = {found.k0:,}")]
    return finish(ax, "k (the sample has k + 1 symbols)", "chance of too little evidence", curves)
