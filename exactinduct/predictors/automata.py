"""The automata of counted predictors, and how a long sequence is counted on one, in constant extra memory."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import integer
from exactinduct.exact.columns import Array
from exactinduct.limits import Limit, check_time
from exactinduct.predictors.alphabet import CHUNK, Alphabet, SequenceLike

type State = tuple[int, ...]
ORDER = Limit("order")


@dataclass(frozen=True, eq=False)
class Edges:
    """Some transitions of an automaton, one a row: the state's integers, and then the symbol."""

    table: Array

    @property
    def states(self) -> Array:
        """The state that each edge leaves, one a row."""
        return self.table[:, :-1]

    @property
    def symbols(self) -> Array:
        """The symbol of each edge."""
        return self.table[:, -1]

    @cached_property
    def pairs(self) -> list[tuple[State, int]]:
        """Each edge as a state and a symbol."""
        return list(zip(map(tuple, self.states.tolist()), self.symbols.tolist(), strict=True))

    @cached_property
    def _key(self) -> Hashable:
        return self.table.shape, self.table.dtype.str, self.table.tobytes()

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Edges) and self._key == other._key


class Counts(NamedTuple):
    """How often each edge was taken. For many classes of sequences, `table` has a second axis over them."""

    edges: Edges
    table: Array


class Automaton:
    """A deterministic automaton over `size` symbols. Equal automata are counted once for all their users."""

    size: int
    start: State

    def advance(self, state: State, symbol: int) -> State:
        """The state after one more symbol."""
        raise NotImplementedError

    def run(self, symbols: Array) -> tuple[Counts, State]:
        """The counts of a sequence, and the state that it ends in."""
        raise NotImplementedError


@dataclass(frozen=True)
class Contexts(Automaton):
    """The state is the last few symbols, oldest first."""

    size: int
    start: State

    @staticmethod
    def of(alphabet: Alphabet, order: object, past: SequenceLike | None, name: str = "order") -> Contexts:
        """The automaton for a user's `order` and `past`."""
        ORDER.check(order := integer(order, name), f"The {name}")
        before = [0] * order if past is None else alphabet.encode(past).tolist()
        if len(before) < order:
            raise InvalidInput(f"past={brief(past)} is too short for {name}={order}. Give {order} symbols.")
        return Contexts(len(alphabet), tuple(before[len(before) - order :]))

    def past(self, alphabet: Alphabet) -> dict[str, Any]:
        """The argument that gives this start, unless it is the default."""
        return {"past": alphabet.decode(self.start)} if any(self.start) else {}

    def advance(self, state: State, symbol: int) -> State:
        return (*state, symbol)[1:]

    def run(self, symbols: Array) -> tuple[Counts, State]:
        order = len(self.start)
        end = (*self.start, *symbols[max(len(symbols) - order, 0) :].tolist())
        dense = self.size ** (order + 1) <= min(4 * len(symbols), 2**22)
        return (self._count_densely if dense else self._count_sparsely)(symbols), end[len(end) - order :]

    def _pieces(self, symbols: Array, length: int) -> Iterator[Array]:
        """The sequence in pieces, each with the context before it."""
        before = np.array(self.start, symbols.dtype)
        for start in range(0, len(symbols), length):
            check_time()
            piece = np.concatenate([before, symbols[start : start + length]])
            before = piece[len(piece) - len(before) :]
            yield piece

    def _codes(self, piece: Array, first: int, last: int) -> Array:
        """Columns `first` to `last` of each edge of a piece, read as a number."""
        length = len(piece) - len(self.start)
        codes = piece[first : first + length].astype(np.min_scalar_type(self.size ** (last - first)))
        for column in range(first + 1, last):
            codes *= self.size
            codes += piece[column : column + length]
        return codes

    def _decoded(self, codes: Array, width: int) -> list[Array]:
        columns = []
        for _ in range(width):
            codes, column = np.divmod(codes, codes.dtype.type(self.size))
            columns.append(column.astype(np.min_scalar_type(self.size - 1)))
        return columns[::-1]

    def _count_densely(self, symbols: Array) -> Counts:
        width = len(self.start) + 1
        table = np.zeros(self.size**width, np.int64)
        for piece in self._pieces(symbols, max(CHUNK, len(table))):
            table += _histogram(self._codes(piece, 0, width), len(table))
        taken = np.flatnonzero(table)
        return Counts(Edges(np.stack(self._decoded(taken, width), axis=1)), table[taken])

    def _count_sparsely(self, symbols: Array) -> Counts:
        width, per_word = len(self.start) + 1, 62 // self.size.bit_length()
        spans = [(first, min(first + per_word, width)) for first in range(0, width, per_word)]
        found = [(np.empty((0, len(spans)), np.int64), np.empty(0, np.int64))]
        for piece in self._pieces(symbols, 16 * CHUNK):
            words = np.stack([self._codes(piece, *span).astype(np.int64) for span in spans], axis=1)
            found.append((words, np.ones(len(words), np.int64)))
            if sum(len(table) for _, table in found) >= 2 * len(
                found[0][1]
            ):  # so each row is sorted few times
                found = [_pooled(found)]
        words, table = _pooled(found) if len(found) > 1 else found[0]
        columns = [c for word, (a, b) in zip(words.T, spans, strict=True) for c in self._decoded(word, b - a)]
        return Counts(Edges(np.stack(columns, axis=1)), table)


def _histogram(codes: Array, size: int) -> Array:
    if codes.itemsize > 1 or len(codes) < 512 * size:
        return np.bincount(codes, minlength=size)
    even = len(codes) & ~1  # bytes are counted two at a time, which halves the work
    pairs = np.bincount(codes[:even].view(np.uint16), minlength=256 * size).reshape(size, 256)[:, :size]
    table: Array = pairs.sum(axis=0) + pairs.sum(axis=1) + np.bincount(codes[even:], minlength=size)
    return table


def _pooled(found: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    words, tables = map(np.concatenate, zip(*found, strict=True))
    order, starts = grouped(words)
    return words[order[starts]], np.add.reduceat(tables[order], starts)


def grouped(rows: Array) -> tuple[Array, Array]:
    """An order that sorts the rows of a matrix by its last column first, and where each run of equal rows starts."""
    if not rows.shape[1]:
        return np.arange(len(rows)), np.arange(min(len(rows), 1))
    order = np.lexsort(rows.T) if rows.shape[1] > 1 else rows[:, 0].argsort()
    ordered = rows[order]
    fresh = np.ones(len(rows), bool)
    fresh[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    return order, np.flatnonzero(fresh)


@dataclass(frozen=True)
class Table(Automaton):
    """Numbered states, with `following[state][symbol]` written out."""

    following: tuple[tuple[int, ...], ...]
    start: State = (0,)

    @property
    def size(self) -> int:  # type: ignore[override]
        """The number of symbols."""
        return len(self.following[0])

    def advance(self, state: State, symbol: int) -> State:
        return (self.following[state[0]][symbol],)

    def run(self, symbols: Array) -> tuple[Counts, State]:
        # Python walks from block to block on a table of whole blocks, and NumPy fills in the steps between.
        following = np.array(self.following)
        jumps, block = following, 1
        while jumps.size * self.size <= min(len(symbols) // 32, 2**17) and block < 16:
            jumps, block = following[jumps].reshape(len(following), -1), block + 1
        rows, [state] = jumps.tolist(), self.start
        table = np.zeros(following.size, np.int64)
        for start in range(0, len(symbols), CHUNK * block):
            check_time()
            piece = symbols[start : start + CHUNK * block]
            blocks = piece[: len(piece) // block * block].reshape(-1, block)
            codes = blocks @ self.size ** np.arange(block - 1, -1, -1)
            states = np.array([state, *[state := rows[state][code] for code in codes.tolist()]])[:-1]
            for column in blocks.T:
                edges = states * self.size + column
                table += np.bincount(edges, minlength=len(table))
                states = following.take(edges)
            for symbol in piece[blocks.size :].tolist():
                table[state * self.size + symbol] += 1
                state = self.following[state][symbol]
        taken = np.flatnonzero(table)
        return Counts(Edges(np.stack(np.divmod(taken, self.size), axis=1)), table[taken]), (state,)
