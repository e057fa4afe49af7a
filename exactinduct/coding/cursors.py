"""A predictor's place in one long sequence, and the integer borders between its symbols there.

The border below symbol y is floor(2^64 C + DITHER / 2^64) + y, where C is the exact probability of the symbols
before y. That is part of the file format: balls only ever find this integer, and never stand in for it.

- Adding y gives each symbol more than 2^64 times its probability, however tiny that is.
- A mixture that settles on an expert has C exponentially near a simple fraction such as 3/4. Without the
  dither, 2^64 C would be as near to an integer, and its floor would need ever more precision.

A family's own states are immutable and its rows are whole. The cursors here change in place and add up only
what is asked for, so that a step does not cost a row of 256 rationals.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from typing import Any

from exactinduct.exact import Arithmetic, Q, Value
from exactinduct.exact.rational import ONE, ZERO
from exactinduct.predictors import CTW, Consensus, Dirichlet, Predictor
from exactinduct.predictors.base import RuledOut
from exactinduct.predictors.chains import FiniteState
from exactinduct.predictors.paths import common_denominator

GRID = 2**64
DITHER = 0x9E3779B97F4A7C15  # 2^64 over the golden ratio, which is far from every simple fraction


class Unsure(Exception):
    """A ball is too wide to settle a border, or whether a probability is 0."""


def _scaled(top: int, bottom: int) -> int:
    return ((top << 128) // bottom + DITHER) >> 64


class Cursor:
    """A predictor after the symbols that were passed to `advance`. Any answer may raise `Unsure` or `RuledOut`."""

    def __init__(self, model: Predictor, ar: Arithmetic) -> None:
        self.ar, self.size = ar, len(model.alphabet)
        self._grid, self._dither = ar.number(Q(GRID)), ar.number(Q(DITHER, GRID))

    def below(self, symbol: int) -> Value:
        """The probability of the symbols before this one, which may be one past the last."""
        raise NotImplementedError

    def chance(self, symbol: int) -> Value:
        """The probability of a symbol."""
        raise NotImplementedError

    def advance(self, symbol: int) -> None:
        """Move past a symbol of positive probability."""
        raise NotImplementedError

    def weights(self) -> Iterator[tuple[tuple[str, Any], Value]]:
        """The mixing weights behind the present row, each under a name that lasts."""
        return iter(())

    def border(self, symbol: int) -> int:
        """Where a symbol's span starts."""
        if not symbol:
            return 0
        if type(below := self.below(symbol)) is Q:
            return _scaled(int(below.p), int(below.q)) + symbol
        if (whole := (below * self._grid + self._dither).floor().unique_fmpz()) is None:
            raise Unsure
        return int(whole) + symbol

    def span(self, symbol: int) -> tuple[int, int]:
        """The borders of a symbol."""
        return self.border(symbol), self.border(symbol + 1)

    def find(self, point: int) -> tuple[int, int, int]:
        """The symbol whose span holds a point, and that span. Past the last span it is the last symbol."""
        first, last, low, high = 0, self.size, 0, None
        while last - first > 1:
            middle = (first + last) // 2
            if (border := self.border(middle)) <= point:
                first, low = middle, border
            else:
                last, high = middle, border
        return first, low, self.border(last) if high is None else high

    def allows(self, symbol: int) -> bool:
        """Whether a symbol's probability is positive."""
        chance = self.chance(symbol)
        if not (chance > 0 or chance == 0):
            raise Unsure
        return bool(chance > 0)


class Rows(Cursor):
    """Any predictor, by `start`, `row` and `advance`."""

    def __init__(self, model: Predictor, ar: Arithmetic) -> None:
        super().__init__(model, ar)
        self.model, self.state = model, model.start(ar)
        self._here: Any = None
        self._known: dict[int, Any] = {}  # a chain returns the same few rows again and again
        self._room = len(model.rows) if isinstance(model, FiniteState) else 2**16 // self.size

    def _look(self) -> Any:
        """The row, its running sums, and the borders found so far."""
        row = self.model.row(self.ar, self.state)
        if (here := self._known.get(id(row))) is None:
            here = row, [ZERO, *accumulate(row)], {}
            if len(self._known) < self._room:
                self._known[id(row)] = here
        self._here = here
        return here

    def below(self, symbol: int) -> Value:
        return (self._here or self._look())[1][symbol]

    def chance(self, symbol: int) -> Value:
        return (self._here or self._look())[0][symbol]

    def border(self, symbol: int) -> int:
        borders: dict[int, int] = (self._here or self._look())[2]
        if symbol not in borders:
            borders[symbol] = super().border(symbol)
        return borders[symbol]

    def advance(self, symbol: int) -> None:
        self.state, self._here = self.model.advance(self.ar, self.state, symbol), None


class _Tally:
    """The symbols seen in one context, in order, and an amount for each."""

    __slots__ = ("amounts", "symbols", "total")

    def __init__(self) -> None:
        self.symbols: list[int] = []
        self.amounts: list[int] = []
        self.total = 0

    def below(self, symbol: int) -> int:
        return sum(self.amounts[: bisect_left(self.symbols, symbol)])

    def of(self, symbol: int) -> int:
        place = bisect_right(self.symbols, symbol)
        return self.amounts[place - 1] if place and self.symbols[place - 1] == symbol else 0

    def add(self, symbol: int, amount: int) -> None:
        place = bisect_right(self.symbols, symbol)
        if place and self.symbols[place - 1] == symbol:
            self.amounts[place - 1] += amount
        else:
            self.symbols.insert(place, symbol)
            self.amounts.insert(place, amount)
        self.total += amount


class Counts(Cursor):
    """An add-constant estimator, in integers: everything is in units of the pseudocounts' common denominator."""

    def __init__(self, model: Dirichlet, ar: Arithmetic) -> None:
        super().__init__(model, ar)
        self.unit = common_denominator(model.pseudocounts)
        self.prior = [0, *accumulate(int((a * self.unit).p) for a in model.pseudocounts)]
        self.contexts, self.context = self.size**model.order, 0
        for symbol in model.automaton.start:
            self.context = self.context * self.size + symbol
        self.tally = _Tally()
        self.tallies = {self.context: self.tally}

    def below(self, symbol: int) -> Q:
        return Q(self.prior[symbol] + self.tally.below(symbol), self.prior[-1] + self.tally.total)

    def chance(self, symbol: int) -> Q:
        return self.below(symbol + 1) - self.below(symbol)

    def span(self, symbol: int) -> tuple[int, int]:
        tally, prior = self.tally, self.prior
        before, whole = tally.below(symbol), prior[-1] + tally.total
        low, high = prior[symbol] + before, prior[symbol + 1] + before + tally.of(symbol)
        return _scaled(low, whole) + symbol, _scaled(high, whole) + symbol + 1

    def find(self, point: int) -> tuple[int, int, int]:
        tally, prior = self.tally, self.prior
        whole = prior[-1] + tally.total
        target, before = point * whole >> 64, 0
        for symbol, amount in zip(tally.symbols, tally.amounts):  # noqa: B905  (a keyword costs a tenth here)
            if prior[symbol + 1] + before + amount > target:
                break
            before += amount
        else:
            symbol, amount = self.size - 1, 0
        if prior[symbol] + before > target:
            symbol, amount = bisect_right(prior, target - before) - 1, 0
        low = _scaled(prior[symbol] + before, whole) + symbol
        high = _scaled(prior[symbol + 1] + before + amount, whole) + symbol + 1
        # The guess left the rounding out, so it can be wrong next to a border.
        return (symbol, low, high) if low <= point < high and target < whole else super().find(point)

    def advance(self, symbol: int) -> None:
        self.tally.add(symbol, self.unit)
        self.context = context = (self.context * self.size + symbol) % self.contexts
        self.tally = self.tallies.get(context) or self.tallies.setdefault(context, _Tally())


class Tree(Cursor):
    """CTW, whose row is a mixture of the KT rows along the path of the present context."""

    def __init__(self, model: CTW, ar: Arithmetic) -> None:
        super().__init__(model, ar)
        self.model, self.path = model, model.start(ar)
        self.shares = self.path.shares()

    def below(self, symbol: int) -> Value:
        if symbol == self.size:
            return ONE
        terms = []
        for share, node in self.shares:
            amount = symbol
            for other, count in node.counts.items():
                if other < symbol:
                    amount += count
            terms.append(share * amount)
        return sum(terms)

    def chance(self, symbol: int) -> Value:
        return sum([share * (node.counts.get(symbol, 0) + 1) for share, node in self.shares])

    def advance(self, symbol: int) -> None:
        self.path = self.model.advance(self.ar, self.path, symbol)
        self.shares = self.path.shares()

    def weights(self) -> Iterator[tuple[tuple[str, Any], Value]]:
        for depth, ((node, others), (child, _)) in enumerate(pairwise(self.path.steps)):
            context = self.path.context[self.model.depth - depth :]
            yield ("stop", context), node.unit * node.mass / node.weighted
            yield ("split", context), others * child.weighted / node.weighted


class Mixture(Cursor):
    """A consensus, with a cursor for each expert that is not ruled out."""

    def __init__(self, model: Consensus, ar: Arithmetic) -> None:
        super().__init__(model, ar)
        parts = zip(model.labels, model.weights, model.experts, strict=True)
        self.parts = [(label, ar.number(weight), cursor(expert, ar)) for label, weight, expert in parts]
        self.whole = ar.number(ONE)

    def below(self, symbol: int) -> Value:
        if not self.parts:
            raise RuledOut
        return sum([validity * part.below(symbol) for _, validity, part in self.parts]) / self.whole

    def chance(self, symbol: int) -> Value:
        return sum([validity * part.chance(symbol) for _, validity, part in self.parts]) / self.whole

    def advance(self, symbol: int) -> None:
        alive = []
        for label, validity, part in self.parts:
            if (chance := part.chance(symbol)) > 0:
                part.advance(symbol)
                alive.append((label, validity * chance, part))
            elif not chance == 0:  # noqa: SIM201  (a ball that may be 0 is neither equal nor unequal to it)
                raise Unsure
        self.parts, self.whole = alive, sum([validity for _, validity, _ in alive])

    def weights(self) -> Iterator[tuple[tuple[str, Any], Value]]:
        for label, validity, part in self.parts:
            yield ("expert", label), validity / self.whole
            yield from part.weights()


_CURSORS: dict[type[Predictor], Callable[[Any, Arithmetic], Cursor]] = {
    Dirichlet: Counts,
    CTW: Tree,
    Consensus: Mixture,
}


def cursor(model: Predictor, ar: Arithmetic) -> Cursor:
    """The quickest cursor for a predictor, before the first symbol."""
    for family, kind in _CURSORS.items():
        if all(getattr(type(model), step) is getattr(family, step) for step in ("start", "row", "advance")):
            return kind(model, ar)
    return Rows(model, ar)
