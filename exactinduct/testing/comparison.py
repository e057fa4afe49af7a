"""Calling a user's function on one sequence, and holding its answer against the exact one."""

import math
import numbers
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np

from exactinduct.coding.coder import walking
from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import Q, Real, balls, inf, ln, signs
from exactinduct.exact.real import LN2
from exactinduct.limits import OutOfTime
from exactinduct.predictors import Predictor
from exactinduct.predictors.alphabet import abbreviated
from exactinduct.predictors.history import Recorded

# What a function may give: its shape, and the sign of its logarithm, or 0 if it takes none.
GIVES = {
    "log-probability": ("number", 1),
    "entropy": ("number", -1),
    "probability": ("number", 0),
    "row": ("row", 0),
    "log-row": ("row", 1),
    "rows": ("rows", 0),
    "log-rows": ("rows", 1),
}


class Unusable(InvalidInput):
    """The thing under test cannot be audited at all. That is no refutation."""


@dataclass(frozen=True)
class Failure:
    """A wrong answer. A row's entry is that of `symbol`, after the first `position` symbols."""

    symbols: tuple[int, ...]
    symptom: str  # "exception", "nan", "underflow" or "mismatch"
    got: Any = None
    exact: Real | None = None
    position: int | None = None
    symbol: int | None = None
    row: tuple[Any, ...] = ()
    exception: Exception | None = None


def as_real(value: Any) -> Real | None:
    """The exact value of a float, or None of a NaN."""
    if value != value:
        return None
    if value in (math.inf, -math.inf):
        return inf if value > 0 else -inf
    return Real(Q(*map(int, value.as_integer_ratio())))


@dataclass(frozen=True)
class Comparison:
    """A function, the model that it should compute, and how to read it."""

    function: Callable[[Any], Any]
    model: Predictor
    gives: str
    unit: str
    takes: str
    atol: Q
    rtol: Q

    @property
    def shape(self) -> str:
        """One of "number", "row" and "rows"."""
        return GIVES[self.gives][0]

    @property
    def sign(self) -> int:
        """1 for a logarithm, -1 for minus one, and 0 for a probability as it is."""
        return GIVES[self.gives][1]

    def recorded(self, symbols: tuple[int, ...]) -> Recorded:
        """A sequence for the model."""
        return Recorded(self.model.alphabet, np.array(symbols, self.model.alphabet.dtype))

    def argument(self, symbols: tuple[int, ...]) -> Any:
        """A sequence for the function."""
        if self.takes == "string":
            return self.model.alphabet.decode(symbols)
        return np.array(symbols, np.int64) if self.takes == "array" else list(symbols)

    def expressed(self, probability: Real) -> Real:
        """A probability as the function should give it."""
        if not self.sign:
            return probability
        return self.sign * ln(probability) / (LN2 if self.unit == "bits" else 1)

    def agrees(self, got: Any, exact: Real) -> bool:
        """Whether |got - exact| <= atol + rtol |exact|, decided exactly."""
        if (value := as_real(got)) is None:
            return False
        if value.infinite or exact.infinite:
            return value.infinite == exact.infinite
        return bool(abs(value - exact) <= abs(exact) * self.rtol + self.atol)

    def in_scope(self, symbols: tuple[int, ...]) -> bool:
        """Whether there is an exact answer. A row is asked for only after a history that can occur."""
        history = symbols[:-1] if self.shape == "rows" else symbols
        always = self.shape == "number" or getattr(self.model, "positive", False)
        return always or bool(self.recorded(history).likelihood(self.model))

    def failure(self, symbols: tuple[int, ...]) -> Failure | None:
        """How the function is wrong on a sequence in scope, if it is."""
        try:
            answer = self.function(self.argument(symbols))
        except Unusable, OutOfTime:
            raise
        except Exception as error:
            exact = self.expressed(self.recorded(symbols).likelihood(self.model))
            return Failure(
                symbols, "exception", exact=exact if self.shape == "number" else None, exception=error
            )
        table = self.table(answer, symbols)
        if self.shape == "number":
            return self._judged(symbols, table[0][0], self.recorded(symbols).likelihood(self.model))
        for position, symbol, chance in self._doubtful(symbols, table):
            row = table[position if self.shape == "rows" else 0]
            if found := self._judged(symbols, row[symbol], chance):
                return replace(found, position=position, symbol=symbol, row=tuple(row))
        return None

    def _judged(self, symbols: tuple[int, ...], got: Any, probability: Real) -> Failure | None:
        with balls(signs.FIRST_BITS):
            if self._surely(got, signs.ball(probability.node)):
                return None
        if self.agrees(got, exact := self.expressed(probability)):
            return None
        nothing = -self.sign * math.inf if self.sign else 0
        return Failure(
            symbols, "nan" if got != got else "underflow" if got == nothing else "mismatch", got, exact
        )

    def _doubtful(self, symbols: tuple[int, ...], table: list[list[Any]]) -> Iterator[tuple[int, int, Real]]:
        """The entries of rows that balls do not show to be right, each with its exact probability."""
        if self.shape == "row" and len(table[0]) <= 4:  # a few entries cost less than a walk
            past, given = self.recorded(symbols), (y for y, got in enumerate(table[0]) if got is not None)
            yield from ((len(symbols), y, self.model.conditional(past, y)) for y in given)
            return
        for position, y, known in self._screened(symbols, table):
            if known is None:
                yield position, y, self.model.conditional(self.recorded(symbols[:position]), y)
            else:
                yield position, y, Real(known)

    def _screened(self, symbols: tuple[int, ...], table: list[list[Any]]) -> list[tuple[int, int, Q | None]]:
        doubtful = []
        with walking(self.model) as walk:
            walk.symbols.extend(symbols if self.shape == "row" else ())
            for position, row in enumerate(table, len(walk.symbols)):
                chances = walk.ask(lambda here: [here.chance(y) for y in range(here.size)])
                number = walk.cursor.ar.number
                for symbol, (got, chance) in enumerate(zip(row, chances, strict=True)):
                    if got is not None and not self._surely(got, number(chance)):
                        known = chance if type(chance) is Q else Q(0) if chance == 0 else None
                        doubtful.append((position, symbol, known))
                walk.symbols.extend(symbols[position : position + 1])
        return doubtful

    def _surely(self, got: Any, ball: Any) -> bool:
        """Whether an answer agrees with every probability in a ball."""
        if not isinstance(got, float) or type(ball) is Q or not math.isfinite(got):
            return False
        if self.sign:
            ball = self.sign * (ball.log() if self.unit == "nats" else ball.log_base(2))
        return bool(ball.is_finite() and abs(ball - got) <= abs(ball) * self.rtol + self.atol)

    def table(self, answer: Any, symbols: tuple[int, ...]) -> list[list[Any]]:
        """An answer as rows of numbers. Over "01", one number stands for a row, and is the entry of "1"."""
        alphabet, rows = self.model.alphabet, len(symbols) if self.shape == "rows" else 1
        size = 1 if self.shape == "number" else len(alphabet)
        try:
            listed = isinstance(answer, list | tuple)
            values = np.asarray([self._in_order(row) for row in answer] if listed else self._in_order(answer))
            entries = values.ravel().tolist()
            if values.dtype.kind != "f":
                entries = list(map(_number, entries))
        except TypeError, ValueError, LookupError:
            entries = []
        if len(entries) == rows * size and (values.ndim < 2 or values.shape[-1] == size):
            return [entries[start : start + size] for start in range(0, len(entries), size)]
        if len(entries) == rows and size == 2 and set(alphabet) == {"0", "1"}:
            return [[entry if symbol == "1" else None for symbol in alphabet] for entry in entries]
        wanted = {
            "number": "one number",
            "row": f"a row of {size} numbers",
            "rows": f"a row of {size} numbers before each symbol",
        }
        raise Unusable(
            f"On {abbreviated(alphabet.decode(symbols))} the function gave {brief(answer)}, and gives={self.gives!r} "
            f"needs {wanted[self.shape]}. Correct it, or choose among {', '.join(GIVES)}."
        )

    def _in_order(self, row: Any) -> Any:
        if hasattr(row, "filled"):  # NumPy would hand over the numbers that lie under a mask
            return row.astype(float).filled(math.nan)
        if not isinstance(row, Mapping):
            return row
        entries = [-math.inf if self.sign else 0.0] * len(self.model.alphabet)
        for key, value in row.items():
            entries[self._place(key)] = value
        return entries

    def _place(self, key: Any) -> int:
        alphabet = self.model.alphabet
        if isinstance(key, str):
            return alphabet.places[key]
        if self.takes == "string":  # over "10", say, an integer could be a symbol or a place, and is refused
            return int(alphabet.encode([key])[0])
        return range(len(alphabet)).index(key)


def _number(value: Any) -> Any:
    if isinstance(value, str | bytes | bool):
        raise TypeError
    return value if isinstance(value, numbers.Rational | Decimal) else float(value)
