"""Exact linear systems, and the questions about a finite Markov chain that reduce to them.

A matrix is sparse and keyed by any hashable labels: `{row: {column: value}}`. A chain is such a matrix of
transition probabilities, with a row for every state. Entries are `Q`.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from flint import fmpq_mat, fmpz_mat

from exactinduct.errors import Undefined
from exactinduct.exact.rational import EXACT_BITS, ONE, ZERO, Q
from exactinduct.limits import check_time

type Matrix[S: Hashable] = Mapping[S, Mapping[S, Any]]

_SINGULAR = "The linear system has no single solution."
_CHEAP_FILL = 64  # past this many new entries a pivot, FLINT's dense solver is quicker than eliminating


def reachable[S: Hashable](starts: Iterable[S], successors: Callable[[S], Iterable[S]]) -> list[S]:
    """The starts and all that they lead to, nearest first."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for state in found:
        for following in successors(state):
            if following not in seen:
                seen.add(following)
                found.append(following)
    return found


def reaching[S: Hashable](graph: Mapping[S, Iterable[S]], targets: Iterable[S]) -> set[S]:
    """The targets, and the states that have a path to one."""
    before: defaultdict[S, list[S]] = defaultdict(list)
    for state, successors in graph.items():
        for following in successors:
            before[following].append(state)
    return set(reachable(targets, before.__getitem__))


def components[S: Hashable](graph: Mapping[S, Iterable[S]]) -> list[list[S]]:
    """The strongly connected components, each after all that it leads to. Edges out of `graph` are ignored.

    >>> components({"a": "b", "b": "ac", "c": "c"})
    [['c'], ['a', 'b']]
    """
    done = len(graph)
    low: dict[S, int] = {}  # the least place on `pending` that a state is known to reach
    pending: list[S] = []
    path: list[tuple[S, int, Iterator[S]]] = []
    found: list[list[S]] = []

    def enter(state: S) -> None:
        low[state] = len(pending)
        path.append((state, len(pending), iter(graph[state])))
        pending.append(state)

    for root in graph:
        if root not in low:
            enter(root)
        while path:
            state, place, edges = path[-1]
            for following in edges:
                if following in low:
                    low[state] = min(low[state], low[following])
                elif following in graph:
                    enter(following)
                    break
            else:
                path.pop()
                if low[state] == place:
                    found.append(pending[place:])
                    low.update(dict.fromkeys(found[-1], done))
                    del pending[place:]
                else:
                    low[path[-1][0]] = min(low[path[-1][0]], low[state])
    return found


def support[S: Hashable](matrix: Matrix[S]) -> dict[S, dict[S, Any]]:
    """The matrix without its zero entries."""
    return {state: {to: value for to, value in row.items() if value != 0} for state, row in matrix.items()}


def closed_classes[S: Hashable](chain: Matrix[S]) -> list[list[S]]:
    """The recurrent classes: the components that no positive transition leaves."""
    graph = support(chain)
    return [part for part in components(graph) if {to for state in part for to in graph[state]} <= set(part)]


def solve(rows: Sequence[Mapping[int, Q]], right: Sequence[Q]) -> list[Q]:
    """The x with `sum(rows[i][j] * x[j]) == right[i]` for every i. The system is square.

    >>> solve([{0: Q(2), 1: Q(1)}, {1: Q(3)}], [Q(1), Q(1)])
    [1/3, 1/3]
    """
    size = len(rows)
    # Each unknown is a ratio of two determinants, which take some bits for every row.
    EXACT_BITS.check(
        16 * size * size, f"The likely size in bits of the solution for {size:,} coupled unknowns"
    )
    matrix = fmpq_mat(size, size)
    for i, row in enumerate(rows):
        for j, value in row.items():
            matrix[i, j] = value
    try:
        return list(matrix.solve(fmpq_mat(size, 1, list(right))).entries()) if size else []
    except ZeroDivisionError:
        raise Undefined(_SINGULAR) from None


def inverse(rows: Sequence[Sequence[Q | int]]) -> list[list[Q]]:
    """The inverse of a small dense matrix."""
    try:
        return list(fmpq_mat(rows).inv().tolist())
    except ZeroDivisionError:
        raise Undefined(_SINGULAR) from None


def lattice_reduction(rows: Sequence[Sequence[int]]) -> list[list[int]]:
    """The unimodular matrix that, multiplied by independent integer rows, makes them short and near orthogonal."""
    return [list(map(int, row)) for row in fmpz_mat(rows).lll(transform=True)[1].tolist()]


def fixed_point[S: Hashable](step: Matrix[S], gain: Mapping[S, Any]) -> dict[S, Any]:
    """The x with `x[s] == gain[s] + sum(step[s][t] * x[t])` for each row s: the total gain along all paths.

    `step` is non-negative and its powers tend to 0. A missing gain is 0, and so is x where there is no row.
    Entries may be rational functions as well as rationals.

    >>> fixed_point({"tossing": {"tossing": Q(5, 6)}}, {"tossing": Q(1)})
    {'tossing': 6}
    """
    x: dict[S, Any] = {}
    for part in components(step):
        check_time()
        rows = {
            state: {to: p for to, p in step[state].items() if to in step and to not in x} for state in part
        }
        right = {s: sum((p * x[to] for to, p in step[s].items() if to in x), gain.get(s, ZERO)) for s in part}
        x.update(_solve_component(rows, right) if rows[part[0]] else right)
    return x


def _solve_component[S: Hashable](rows: dict[S, dict[S, Any]], right: dict[S, Any]) -> dict[S, Any]:
    """Eliminate states, least fill first, while that is cheap; solve the rest densely; substitute back."""
    users: dict[S, dict[S, None]] = {state: {} for state in rows}
    for state, row in rows.items():
        for to in row:
            users[to][state] = None
    entries = [*right.values(), *(p for row in rows.values() for p in row.values())]
    all_rational = all(isinstance(entry, Q | int) for entry in entries)

    def fill(state: S) -> int:
        return len(rows[state]) * len(users[state])

    queue = [(fill(state), i, state) for i, state in enumerate(rows)]
    heapq.heapify(queue)
    eliminated = []
    while queue:
        check_time()
        cost, i, state = heapq.heappop(queue)
        if cost != fill(state):
            heapq.heappush(queue, (fill(state), i, state))
            continue
        if all_rational and cost > max(_CHEAP_FILL, len(rows)):
            break
        row = rows.pop(state)
        if state in row:
            del users[state][state]
            leaving = ONE - row.pop(state)
            if leaving == 0:
                raise Undefined(_SINGULAR)
            row = {to: p / leaving for to, p in row.items()}
            right[state] /= leaving
        for to in row:
            del users[to][state]
        for user in users[state]:
            target = rows[user]
            weight = target.pop(state)
            right[user] += weight * right[state]
            for to, p in row.items():
                target[to] = target[to] + weight * p if to in target else weight * p
                users[to][user] = None
        eliminated.append((state, row))

    place = {state: i for i, state in enumerate(rows)}
    system = [
        {place[to]: -p for to, p in row.items()} | {place[state]: ONE - row.get(state, ZERO)}
        for state, row in rows.items()
    ]
    x = dict(zip(rows, solve(system, [right[state] for state in rows]), strict=True))
    for state, row in reversed(eliminated):
        x[state] = sum((p * x[to] for to, p in row.items()), right[state])
    return x


def transpose[S: Hashable](matrix: Matrix[S]) -> dict[S, dict[S, Any]]:
    """The transpose, over the labels that have a row."""
    columns: dict[S, dict[S, Any]] = {state: {} for state in matrix}
    for state, row in matrix.items():
        for to, value in row.items():
            if to in columns:
                columns[to][state] = value
    return columns


def absorption[S: Hashable](chain: Matrix[S], targets: Collection[S]) -> dict[S, Q]:
    """From each state, the probability of ever being in `targets`. A target needs no row.

    >>> absorption({0: {0: Q(1)}, 1: {0: Q(1, 4), 1: Q(1, 4), 2: Q(1, 2)}}, {2})
    {0: 0, 1: 2/3, 2: 1}
    """
    certain = dict.fromkeys(targets, ONE)
    graph = support({state: row for state, row in chain.items() if state not in certain})
    hopeful = reaching(graph, certain)
    leaking = (s for s, row in graph.items() if sum(p for to, p in row.items() if to in hopeful) != 1)
    unsure = reaching(graph, leaking)
    certain |= {state: ONE for state in graph if state not in unsure}  # these need no solving
    step = {state: row for state, row in graph.items() if state in hopeful and state in unsure}
    gain = {state: sum((p for to, p in row.items() if to in certain), ZERO) for state, row in step.items()}
    return dict.fromkeys(chain, ZERO) | fixed_point(step, gain) | certain


def hitting_times[S: Hashable](chain: Matrix[S], targets: Collection[S]) -> dict[S, Q]:
    """The expected number of steps to `targets`, from each state that is sure to get there."""
    there = dict.fromkeys(targets, ZERO)
    graph = support({state: row for state, row in chain.items() if state not in there})
    unsure = reaching(graph, graph.keys() - reaching(graph, there))
    step = {state: row for state, row in graph.items() if state not in unsure}
    return fixed_point(step, dict.fromkeys(step, ONE)) | there


def stationary[S: Hashable](chain: Matrix[S], closed_class: Sequence[S]) -> dict[S, Q]:
    """The stationary law on one of `closed_classes(chain)`.

    >>> stationary({"a": {"a": Q(1, 3), "b": Q(2, 3)}, "b": {"a": Q(1)}}, "ab")
    {'a': 3/5, 'b': 2/5}
    """
    home, *others = closed_class
    # A state's share is its expected number of visits between two visits home.
    visits = {home: ONE} | fixed_point(transpose({state: chain[state] for state in others}), chain[home])
    total = sum(visits.values(), ZERO)
    return {state: visits[state] / total for state in closed_class}


def law_after[S: Hashable](chain: Matrix[S], law: Mapping[S, Q], steps: int) -> dict[S, Q]:
    """The positive entries of a law some steps later, by repeated squaring of the dense matrix.

    >>> law_after({"a": {"a": Q(1, 2), "b": Q(1, 2)}, "b": {"b": Q(1)}}, {"a": Q(1)}, 5)
    {'a': 1/32, 'b': 31/32}
    """
    leap = fmpq_mat([[row.get(to, 0) for to in chain] for row in chain.values()])
    masses = fmpq_mat([[law.get(state, 0) for state in chain]])
    while steps:
        check_time()
        EXACT_BITS.check(
            sum(p.height_bits() for p in leap.entries()), "The size in bits of a power of the chain"
        )
        if steps % 2:
            masses *= leap
        if steps := steps // 2:
            leap *= leap
    return {state: mass for state, mass in zip(chain, masses.entries(), strict=True) if mass}
