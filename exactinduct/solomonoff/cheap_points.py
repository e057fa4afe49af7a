"""Branch and bound over integer points z, for those where the integers `offset + matrix @ z` are cheap to write.

Boxes are bisected many at a time. Their ends are exact: floats while every value is a whole number below 2^52,
and Python integers beyond. A box is dropped on a float product of N costs, which IEEE rounding leaves within a
factor 1 + 4N/2^52 of the truth; the test allows for that, and each point that survives it is costed exactly.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from math import isqrt
from typing import cast

import numpy as np

from exactinduct.errors import Undefined
from exactinduct.exact import RATIONALS, Q, linear
from exactinduct.exact.columns import Array
from exactinduct.exact.rational import Z
from exactinduct.limits import check_time

_BATCH = 2**15  # values bounded at once
_SLOW = 30  # Python integers cost about this many floats
_OVERHEAD = 5000  # and so does handling a batch
_to_integers = cast(Callable[[Array], Array], np.frompyfunc(int, 1, 1))


def position(k: int) -> int:
    """The place of an integer in the list 0, 1, -1, 2, -2, ..., counting from 1."""
    return 2 * k if k > 0 else 1 - 2 * k


def cost(values: Sequence[int] | Array) -> int:
    """The raw cost of some integers: u(u + 1) for each, where u is its position. The reciprocals sum to 1."""
    return int(RATIONALS.product(Q(u * (u + 1)) for u in map(position, values)))


def search(
    matrix: Array,
    offset: Array,
    groups: list[list[int]],
    ceiling: Callable[[], int],
    *,
    in_order: bool = False,
) -> Iterator[tuple[int, list[Array]]]:
    """Batches of the work done and some points, among which is every point that costs at most `ceiling()`.

    The ceiling may fall as the search goes on. `groups` are disjoint sets of as many rows as there are columns,
    and at least one is independent. Coordinates are settled `in_order`, or else the widest is split first.
    """
    rows, size = matrix.shape
    reach = abs(matrix).max(axis=0)
    exact = np.hstack([np.maximum(matrix, 0), np.minimum(matrix, 0)]), offset[:, None]
    rough = [np.clip(part, -(2**60), 2**60).astype(float) for part in exact]
    spans = np.minimum(abs(matrix).sum(axis=0), 2**400).astype(float)[:, None]
    room, most = 2**51 - abs(offset).max(), max(1, _BATCH // rows)
    stack = [_first_box(matrix, offset, groups, ceiling())]
    while stack:
        check_time()
        boxes = stack.pop()  # each column is a box: its least coordinates, then its greatest
        while stack and boxes.shape[1] + stack[-1].shape[1] <= most and stack[-1].dtype == boxes.dtype:
            boxes = np.hstack([boxes, stack.pop()])
        extent = _to_integers(abs(boxes).max(axis=1).reshape(2, size).max(axis=0))
        small = (extent + 1) @ np.maximum(reach, 1) < room
        boxes = boxes.astype(float) if small else _to_integers(boxes)
        signed, shift = rough if small else exact
        work = _OVERHEAD + rows * boxes.shape[1] * (1 if small else _SLOW)
        shares = _shares(shift + signed @ boxes, shift + signed @ np.roll(boxes, size, axis=0), ceiling())
        order = np.argsort(shares)
        boxes = boxes[:, order[: np.count_nonzero(shares <= 1 + rows * 2.0**-49)]]

        widths = boxes[size:] - boxes[:size]
        single = (widths == 0).all(axis=0)
        points = list(boxes[:size, single].T)
        boxes, widths = boxes[:, ~single], widths[:, ~single]
        if boxes.size:
            centres = boxes[:size, :32] + widths[:, :32] // 2  # a good one brings the ceiling down early
            values = shift + signed[:, :size] @ centres + signed[:, size:] @ centres
            if (tried := _shares(values, values, ceiling())).min() < 1 - 2.0**-20:
                points.append(centres[:, tried.argmin()])
            urgency = widths > 0 if in_order else np.minimum(widths, 2**400).astype(float) * spans
            which, each = urgency.argmax(axis=0), np.arange(boxes.shape[1])
            middles = boxes[which, each] + widths[which, each] // 2
            halves = np.repeat(boxes, 2, axis=1)
            halves[size + which, 2 * each], halves[which, 2 * each + 1] = middles, middles + 1
            stack += [halves[:, start : start + most] for start in range(0, 2 * len(each), most)][::-1]
        yield work + _SLOW * rows * len(points), [_to_integers(point) for point in points]


def _shares(low: Array, high: Array, ceiling: int) -> Array:
    """For each column of ranges, its least cost as a share of the ceiling."""
    u = np.maximum(np.maximum(2 * low, 1 - 2 * high), 1)
    u = u if u.dtype == float else np.minimum(u, 2**400).astype(float)
    mantissas, exponents = np.frexp(u * (u + 1))
    exponent = exponents.sum(axis=0, dtype=np.int64) - ceiling.bit_length()
    product = np.ones(u.shape[1])
    for start in range(0, len(u), 512):  # so few mantissas cannot underflow
        product, more = np.frexp(product * mantissas[start : start + 512].prod(axis=0))
        exponent += more
    shares: Array = np.ldexp(product, exponent.clip(-1000, 1000))
    return shares / (ceiling / (1 << ceiling.bit_length()))


def _first_box(matrix: Array, offset: Array, groups: list[list[int]], ceiling: int) -> Array:
    """A box around every point within the ceiling. In such a point some group has at most its share of the cost."""
    solvers = []
    for group in groups:
        with suppress(Undefined):
            solvers.append((np.array(linear.inverse(matrix[group].tolist())), offset[group]))
    # Every integer costs at least 2, and k costs more than 4 k^2.
    share = int(Z(ceiling >> len(matrix)).root(len(solvers))) + 1
    largest = isqrt(share // 2)
    ends = [(-solver @ values, abs(solver).sum(axis=1) * largest) for solver, values in solvers]
    low = np.min([centre - radius for centre, radius in ends], axis=0)
    high = np.max([centre + radius for centre, radius in ends], axis=0)
    return np.array([[int(end.floor())] for end in low] + [[int(end.ceil())] for end in high], object)
