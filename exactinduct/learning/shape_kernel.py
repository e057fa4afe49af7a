"""The compiled walk over the shapes of chains with k states. Importing this module loads Numba.

The next state of an edge is chosen only when the data first take it, and states are numbered as they are met, so
one walk stands for all the shapes that differ in edges it never takes. Edge number e is state * m + symbol.
All arithmetic is in integers: see `scores`.
"""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numba import njit
from numba import uint64 as at  # an unsigned index spares Numba's test for a negative one

from exactinduct.exact.columns import Array

F = TypeVar("F")
_compiled: Callable[[F], F] = njit(nogil=True, cache=True)

FINISHED, PAUSED, FOUND = range(3)
POSITION, EDGE, REACHED = range(3)  # what the stack keeps for each edge chosen
_PAUSE = 2**25  # steps between two looks at the clock


@_compiled
def _bound(counts: Array, shape: Array, m: int, ln: Array, cheapest: Array) -> int:
    """No rows do better than the counts' own frequencies, or cost less than `cheapest` for the symbols used."""
    total = 0
    for first in range(0, len(counts), m):
        visits = used = 0
        for edge in range(first, first + m):
            visits += counts[edge]
            used += shape[edge] >= 0
            total += counts[edge] * ln[counts[edge]]
        total += cheapest[used] - visits * ln[visits]
    return total


@_compiled
def _count_blocks(
    blocks: Array, width: int, shape: Array, m: int, state: int, counts: Array, tree: Array
) -> int:
    """Count whole blocks on a complete shape, and give the state after them.

    `tree` has a node for each state and each word up to a block long. Node v's child by y is k + v m + y.
    """
    k, ends, visits = len(shape) // m, tree[0], tree[1]
    first = len(ends) - k * width
    ends[:k] = np.arange(k)
    for node in range(first):
        for y in range(m):
            ends[at(k + node * m + y)] = shape[at(ends[at(node)] * m + y)]
    for leaf in range(first, len(ends)):
        ends[at(leaf)] = first + ends[at(leaf)] * width
    visits[:] = 0
    here = first + state * width
    for code in blocks:
        visits[at(here + code)] += 1
        here = ends[at(here + code)]
    for node in range(first - 1, -1, -1):
        for y in range(m):
            below = visits[at(k + node * m + y)]
            visits[at(node)] += below
            counts[at(ends[at(node)] * m + y)] += below
    return (here - first) // width


@_compiled
def walk(
    symbols: Array,
    blocks: Array,
    block: int,
    tree: Array,
    ln: Array,
    cheapest: Array,
    floor: int,
    shape: Array,
    counts: Array,
    stack: Array,
    depth: int,
) -> tuple[int, int, int]:
    """Go on to the next shape whose bound reaches `floor`. It gives a status, the depth and the steps taken.

    `counts[d]` are those before the edge `stack[d]`. When a shape is FOUND, its counts are `counts[depth + 1]`.
    """
    m, steps = len(cheapest) - 1, 0
    k = len(shape) // m
    while depth >= 0 and steps < _PAUSE:
        position, edge, reached = stack[depth, POSITION], stack[depth, EDGE], stack[depth, REACHED]
        state = shape[edge] = shape[edge] + 1
        if state > reached or state == k:
            shape[edge], depth = -1, depth - 1
            continue
        now = counts[depth + 1]
        now[:] = counts[depth]
        now[edge] += 1
        position += 1
        while position < len(symbols):
            if depth + 1 == len(shape) and position % block == 0 and len(symbols) - position > 2 * tree.size:
                state = _count_blocks(blocks[position // block :], m**block, shape, m, state, now, tree)
                steps += tree.size + len(blocks) - position // block
                position = len(blocks) * block
                continue
            edge = state * m + symbols[at(position)]
            if shape[at(edge)] < 0:
                break
            now[at(edge)] += 1
            state, position, steps = shape[at(edge)], position + 1, steps + 1
        steps += 10 + len(shape)
        if _bound(now, shape, m, ln, cheapest) >= floor:
            if position == len(symbols):
                return FOUND, depth, steps
            reached = max(reached, shape[stack[depth, EDGE]] + 1)
            depth += 1
            stack[depth, POSITION], stack[depth, EDGE], stack[depth, REACHED] = position, edge, reached
    return FINISHED if depth < 0 else PAUSED, depth, steps
