"""The nodes that hold data: a likelihood's counts, or something for each class of sequences."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from exactinduct.exact.arithmetic import Arithmetic, Value
from exactinduct.exact.columns import Array, Column
from exactinduct.exact.nodes import (
    ANY_SIGN,
    NON_NEGATIVE,
    POSITIVE,
    Node,
    Number,
    fold,
    monomial,
    number,
    shared,
)
from exactinduct.exact.rational import Q


class Partial(partial[Value]):
    """`function(*fixed, arithmetic, counts)` for a `Formula`. Equal ones are equal, so that their formulas cancel."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Partial) and (self.func, self.args, self.keywords) == (
            other.func,
            other.args,
            other.keywords,
        )

    def __hash__(self) -> int:
        return hash((self.func, self.args))


class Formula(Node):
    """A rational that is not negative, given by `function(arithmetic, counts)`: a likelihood, unexpanded.

    With a `size`, the last axis of `counts` runs over classes. `of_powers` says that the function is a
    product of powers of rationals, which is cheap to open up.
    """

    __slots__ = ("counts", "function", "of_powers")

    def __init__(
        self, function: Callable[..., Value], counts: Array, size: int, sign: int, of_powers: bool
    ) -> None:
        super().__init__(rational=True, sign=sign)
        self.function, self.counts, self.size, self.of_powers = function, counts, size, of_powers

    def compute(self, arithmetic: Arithmetic, values: list[Value]) -> Value:
        return self.function(arithmetic, self.counts)

    def rebuilt(self, children: list[Node], indices: Array | None = None) -> Node:
        if indices is None:
            return self
        return formula(
            self.function, self.counts.take(indices, axis=-1), len(indices), self.sign, self.of_powers
        )


def formula(function: Callable[..., Value], counts: Array, size: int, sign: int, of_powers: bool) -> Node:
    """A `Formula`. Equal functions of equal counts are one node, where there is a single class."""
    if size > 1:
        return Formula(function, counts, size, sign, of_powers)
    single = counts[..., 0] if size else counts
    key = Formula, function, single.shape, single.dtype.str, single.tobytes()
    return shared(key, lambda: Formula(function, single, 0, sign, of_powers))


class Entries(Node):
    """A rational for each class."""

    __slots__ = ("column",)

    def __init__(self, column: Column, least: int) -> None:
        super().__init__(
            rational=True, sign=POSITIVE if least > 0 else NON_NEGATIVE if least == 0 else ANY_SIGN
        )
        self.column, self.size = column, len(column)

    def compute(self, arithmetic: Arithmetic, values: list[Value]) -> Value:
        return arithmetic.column(self.column)

    def rebuilt(self, children: list[Node], indices: Array | None = None) -> Node:
        return self if indices is None else entries(self.column.take(indices))


def entries(column: Column) -> Node:
    """The node of a column: a plain `Number` if its entries are written alike."""
    tops, bottoms = column.fields()
    if all(part[0] == part[-1] and (len(part) == 1 or (part == part[0]).all()) for part in (tops, bottoms)):
        return number(Q(int(tops[0]), int(bottoms[0])))
    return Entries(column, tops.min())


class Power(Node):
    """A value raised to an integer that differs by class. Where that is negative, the value is not zero."""

    __slots__ = ("exponents",)

    def __init__(self, base: Node, exponents: Array) -> None:
        super().__init__([base], rational=True, sign=base.sign)
        self.exponents, self.size = exponents, len(exponents)

    def compute(self, arithmetic: Arithmetic, values: list[Value]) -> Value:
        return arithmetic.power(values[0], self.exponents)

    def rebuilt(self, children: list[Node], indices: Array | None = None) -> Node:
        return power(children[0], self.exponents if indices is None else self.exponents[indices])


def power(base: Node, exponents: Array) -> Node:
    """`base` raised to an integer for each class."""
    return monomial([(base, int(exponents[0]))]) if np.ptp(exponents) == 0 else Power(base, exponents)


class Choice(Node):
    """For each class, its value in one of some options."""

    __slots__ = ("places",)

    def __init__(self, options: list[Node], places: Array) -> None:
        super().__init__(options, rational=True, sign=min(option.sign for option in options))
        self.places, self.size = places, len(places)

    def compute(self, arithmetic: Arithmetic, values: list[Value]) -> Value:
        return type(values[0])(*map(self._chosen, zip(*(value.fields() for value in values), strict=True)))

    def _chosen(self, field: Sequence[Any]) -> Value:
        """Each class's entry among those of the options, where one entry may serve all classes."""
        arrays = list(map(np.atleast_1d, field))
        lengths = np.array(list(map(len, arrays)))
        within = np.arange(self.size) * (lengths > 1)[self.places]
        return np.concatenate(arrays)[(np.cumsum(lengths) - lengths)[self.places] + within]

    def rebuilt(self, children: list[Node], indices: Array | None = None) -> Node:
        return choice(children, self.places if indices is None else self.places[indices])


def choice(options: list[Node], places: Array) -> Node:
    """`options[place]` for each place."""
    used, places = np.unique(places, return_inverse=True)
    options = [options[place] for place in used.tolist()]
    if len(options) == 1:
        return options[0]
    numbers = [option.value for option in options if isinstance(option, Number)]
    return (
        entries(Column.of(numbers).take(places)) if len(numbers) == len(options) else Choice(options, places)
    )


def take(root: Node, indices: Array, taken: dict[Node, Node] | None = None) -> Node:
    """A node restricted to the classes at `indices`, with what is known of it. One class gives a single value."""
    done = {} if taken is None else taken

    def visit(node: Node, children: list[Node]) -> Node:
        result = done[node] = node.rebuilt(children, indices)
        result.sign = max(result.sign, node.sign)
        if result.size and result.enclosure is None and node.enclosure is not None:
            result.enclosure = node.enclosure.take(indices)
        return result

    return fold(root, visit, lambda node: done.get(node) if node.size else node)
