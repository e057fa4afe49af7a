"""A Hypothesis strategy as a function of a list of integers, which a search can vary, store and shrink.

Hypothesis's own generator mixes in constants from whatever modules are loaded, so it would draw differently
on each worker. This module alone drives strategies from the inside.
"""

import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from hypothesis.control import BuildContext
from hypothesis.errors import InvalidArgument, StopTest, UnsatisfiedAssumption
from hypothesis.internal.conjecture.data import ConjectureData
from hypothesis.internal.conjecture.providers import PrimitiveProvider
from hypothesis.strategies import SearchStrategy

from exactinduct.errors import InvalidInput

_WIDE = 2**64  # stands for a missing bound
_FLOAT_STEPS = 2**52


class Choice(NamedTuple):
    """One integer that a strategy asked for."""

    value: int
    low: int
    high: int
    simplest: int
    boolean: bool = False  # a list asks for one before each of its items


class _Tape(PrimitiveProvider):
    """Answers from a list of integers, and past its end at random, or else as simply as it can."""

    def __init__(self, values: Sequence[int], random: Random | None) -> None:
        super().__init__(None)
        self.values, self.random = values, random
        self.made: list[Choice] = []
        # Rare shapes, such as a large chain with no chance in it, need many unusual choices at once.
        self.longer = random is not None and random.random() < 0.4
        self.leanings: dict[tuple[int, int], tuple[int, ...]] | None = None
        if random is not None and random.random() < 0.6:
            self.leanings = {}

    def _integer(self, random: Random, low: int, high: int, simplest: int) -> int:
        """All choices from one wide range may lean to the same end of it, or to both."""
        if self.leanings is not None and 8 < high - low < _WIDE:
            ends = self.leanings.setdefault(
                (low, high), random.choice([(), (low,), (high,), (high,), (low, high), (low, high)])
            )
            if ends and random.random() < 0.9:
                return random.choice(ends)
        return _any(random, low, high, simplest, 0.1)

    def _choose(self, low: int, high: int, simplest: int = 0, p: float | None = None) -> int:
        simplest = min(max(simplest, low), high)
        if len(self.made) < len(self.values):
            value = min(max(self.values[len(self.made)], low), high)
        elif self.random is None:
            value = simplest
        elif p is None:
            value = self._integer(self.random, low, high, simplest)
        else:
            value = int(self.random.random() < (p**0.3 if self.longer else p))
        self.made.append(Choice(value, low, high, simplest, p is not None))
        return value

    def draw_boolean(self, p: float = 0.5) -> bool:
        return bool(self._choose(int(p >= 1), int(p > 0), p=p))

    def draw_integer(
        self, min_value: int | None = None, max_value: int | None = None, *, shrink_towards: int = 0, **_: Any
    ) -> int:
        low = min(max_value or 0, 0) - _WIDE if min_value is None else min_value
        return self._choose(low, max(low, 0) + _WIDE if max_value is None else max_value, shrink_towards)

    def draw_float(self, *, min_value: float = -math.inf, max_value: float = math.inf, **_: Any) -> float:
        low = max(min_value, min(max_value, 0) - _WIDE, -sys.float_info.max)
        high = min(max_value, max(low, 0) + _WIDE, sys.float_info.max)
        share = self._choose(0, _FLOAT_STEPS) / _FLOAT_STEPS
        return float(min(max(low * (1 - share) + high * share, low), high))

    def _items(self, kinds: int, least: int, most: int) -> list[int]:
        size = self._choose(least, min(most, least + 64) if kinds else 0)
        return [self._choose(0, kinds - 1) for _ in range(size)]

    def draw_string(self, intervals: Any, *, min_size: int = 0, max_size: int = _WIDE) -> str:
        return "".join(map(intervals.char_in_shrink_order, self._items(len(intervals), min_size, max_size)))

    def draw_bytes(self, min_size: int = 0, max_size: int = _WIDE) -> bytes:
        return bytes(self._items(256, min_size, max_size))


def _near(random: Random, value: int, low: int, high: int) -> int:
    """An integer at any scale of distance from `value`."""
    step = 1 + random.getrandbits(random.randrange((high - low).bit_length() or 1))
    return min(max(value + random.choice((-step, step)), low), high)


def _any(random: Random, low: int, high: int, simplest: int, extreme: float = 0.3) -> int:
    kind = random.random()
    if random.random() < extreme and high - low > 8:
        return random.choice((low, high)) if high - low < _WIDE else simplest
    if high - low >= _WIDE or (kind < 0.15 and high - low > 8):
        return _near(random, simplest, low, high)
    return random.randint(low, high)


def as_name(value: Any) -> Any:
    """A drawn value, to stand among the names. A bare string there is a definition, and a drawn one is data."""
    return repr(value) if isinstance(value, str) else value


@dataclass(frozen=True)
class Draw:
    """A value of a strategy, and the choices that make it."""

    value: Any
    choices: tuple[Choice, ...]

    @property
    def tape(self) -> list[int]:
        """The integers that draw it again."""
        return [choice.value for choice in self.choices]


class Drawn:
    """A parameter whose values come from a strategy. A draw is None where the strategy's filters reject it."""

    def __init__(self, name: str, strategy: SearchStrategy[Any]) -> None:
        self.name, self.strategy = name, strategy

    def _draw(self, values: Sequence[int], random: Random | None = None) -> Draw | None:
        data = ConjectureData(random=Random(0), provider=(tape := _Tape(values, random)))
        try:
            with BuildContext(data, wrapped_test=self._draw):
                value = data.draw(self.strategy)
        except StopTest, UnsatisfiedAssumption:
            return None
        except InvalidArgument as error:
            raise InvalidInput(f"The strategy of {self.name} is not valid: {error}") from None
        return Draw(as_name(value), tuple(tape.made))

    def __contains__(self, draw: Draw | None) -> bool:
        return draw is not None

    def sample(self, random: Random) -> Draw | None:
        """Any value."""
        return self._draw([], random)

    def varied(self, draw: Draw, random: Random) -> Draw | None:
        """A value that differs in a few choices."""
        tape = draw.tape
        if not tape:
            return draw
        if random.random() < 0.15:
            return self.sample(random)
        if random.random() < 0.15:
            first, last = sorted(random.choices(_seams(draw), k=2))
            tape[first:last] = tape[first:last] * random.choice((0, 2))
            return self._draw(tape if first < last else tape[:first], random)
        for place in random.choices(range(len(tape)), k=random.choice((1, 1, 1, 2, 3))):
            value, low, high, simplest, _ = draw.choices[place]
            for _ in range(4):
                near = random.random() < 0.5
                tape[place] = _near(random, value, low, high) if near else _any(random, low, high, simplest)
                if tape[place] != value:
                    break
        return self._draw(tape, random)

    def simpler(self, draw: Draw) -> Iterator[Any]:
        """Values, as they are stored, with fewer choices and then with smaller ones."""
        tape, seams = draw.tape, _seams(draw)
        yield []
        for width in (3, 2, 1):
            for first, last in zip(seams, seams[width:], strict=False):
                yield tape[:first] + tape[last:]
        for place, (value, _, _, simplest, _) in enumerate(draw.choices):
            gap, side = abs(value - simplest), 1 if value > simplest else -1
            nearer = {*range(min(gap, 5)), *(gap - (gap >> k) for k in range(gap.bit_length()))}
            for offset in sorted(nearer):
                yield [*tape[:place], simplest + side * offset, *tape[place + 1 :]]

    def complexity(self, draw: Draw) -> int:
        """What shrinking lowers."""
        return sum(_WIDE + abs(choice.value - choice.simplest) for choice in draw.choices)

    def value(self, draw: Draw) -> Any:
        """What the name stands for."""
        return draw.value

    def stored(self, draw: Draw) -> Any:
        """A value as JSON."""
        return draw.tape

    def restored(self, stored: Any) -> Draw | None:
        """The value that was `stored`."""
        return self._draw(stored)


def _seams(draw: Draw) -> list[int]:
    """The places where an item of a list may start or end."""
    return sorted({0, len(draw.choices), *(at for at, choice in enumerate(draw.choices) if choice.boolean)})
