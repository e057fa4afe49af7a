"""The least of some values, with the first sequence that has it: a slack, or a worst case with its sign turned."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from exactinduct.exact import Real, classes, leaves, nodes
from exactinduct.exact.columns import Array
from exactinduct.exact.enclosures import UNKNOWN, Enclosure
from exactinduct.exact.real import wrap
from exactinduct.predictors.alphabet import Symbols
from exactinduct.verification.sweep import Stretch


@dataclass
class Least:
    """The least value offered so far, with the first class that has it."""

    value: Real | None = None
    index: int = 0
    stretch: Stretch | None = None

    def offer(self, values: Real, stretch: Stretch, indices: Array) -> None:
        """Take in the values of some classes. Stretches come in order, and their groups in any."""
        best = self.value
        if values.infinite or (best is not None and best.infinite < 0):
            side = -1 if best is None else values.infinite - best.infinite
            found = None if side > 0 else (0, values.node, side == 0)
        else:
            found = classes.first_least(values.node, None if best is None or best.infinite else best.node)
        if found is not None:
            place, node, tied = found
            if not tied or (stretch is self.stretch and indices[place] < self.index):
                self.value, self.index, self.stretch = (
                    wrap(node, values.infinite),
                    int(indices[place]),
                    stretch,
                )

    @property
    def sequence(self) -> Symbols | None:
        """The minimal sequence with the least value."""
        return None if self.stretch is None else self.stretch.member(self.index)


def contenders(values: Real, lengths: Array) -> Iterator[tuple[Array, Real]]:
    """For each of the rising lengths of some classes, those that may be its first least, with their values.

    The classes of a length are all compared with its likely least, and all lengths at once. So the ties of
    mirror images, which most lengths have, are settled in one array.
    """
    node, firsts = values.node, _starts(lengths)
    kept, runs = np.zeros(len(lengths), bool), np.searchsorted(lengths[firsts], lengths)
    alive, guide = np.arange(node.size), classes.enclose(node) if node.size else None
    while guide is not None and len(alive):
        starts = _starts(runs[alive])
        signs, guide = _compared(node, alive, _likely_least(guide, starts, len(alive)))
        tied, lower = np.flatnonzero(signs == 0), np.flatnonzero(signs < 0)
        firsts[runs[alive[starts]]] = alive[tied[np.searchsorted(tied, starts)]]
        kept[alive[signs == UNKNOWN]] = True
        alive, guide = alive[lower], guide.take(lower)
    kept[firsts] = True
    places = np.flatnonzero(kept)
    for some in np.split(places, _starts(lengths[places])[1:]):
        yield some, wrap(leaves.take(node, some), values.infinite)


def _starts(rising: Array) -> Array:
    """Where each run of equal numbers starts."""
    return np.flatnonzero(np.diff(rising, prepend=-1))


def _likely_least(guide: Enclosure, starts: Array, size: int) -> Array:
    """For each entry, the place of the one that looks least in its run."""
    ranks, widths = np.broadcast_to(guide.rank(), size), np.diff(starts, append=size)
    least = np.flatnonzero(~(ranks > np.minimum.reduceat(ranks, starts).repeat(widths)))
    ends = np.searchsorted(least, [starts, starts + widths])
    middles: Array = least[ends.sum(axis=0) // 2]  # where floats cannot tell, halve the field
    return middles.repeat(widths)


def _compared(node: nodes.Node, alive: Array, rivals: Array) -> tuple[Array, Enclosure]:
    """How far each of some classes is above its rival among them: the sign or UNKNOWN, and a view."""
    view = classes.enclose(node).take(alive)
    with np.errstate(all="ignore"):
        gaps = view + -view.take(rivals)
    signs = np.broadcast_to(gaps.signs(), len(alive)).copy()
    signs[rivals] = 0
    if len(close := np.flatnonzero(signs == UNKNOWN)):
        gap = nodes.subtract(leaves.take(node, alive[close]), leaves.take(node, alive[rivals[close]]))
        if gap.size:
            signs[close] = classes.all_signs(gap)
            gaps = gaps.put(len(alive), close, classes.enclose(gap))
    return signs, gaps
