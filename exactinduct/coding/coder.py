"""The arithmetic coder: a sequence is a point in an interval about as wide as its probability.

Each step keeps more than 1 - (size + 2) / 2^64 of the exact width, so under 2^40 steps over at most 2^22 symbols
keep more than half of it. An interval of width w holds a point of ceil(-log2 w) bits, so the code has at most
ceil(entropy in bits) + 1 bits. docs/compression.md gives the definition in full.
"""

import gc
from array import array
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import numpy as np

from exactinduct.coding.cursors import GRID, Cursor, Unsure, cursor
from exactinduct.errors import InvalidInput, Undecided, brief
from exactinduct.exact import RATIONALS, balls
from exactinduct.exact.columns import Array
from exactinduct.limits import Limit, check_time
from exactinduct.parallel import Progress
from exactinduct.predictors import Predictor
from exactinduct.predictors.forms import naming

_WORD = 16  # bytes that enter or leave the coder at once
_LEAST = 2 ** (8 * _WORD)  # the width is at least this before each step
_FIRST_BITS = 128  # Arb keeps a ball of this size in one piece of memory
_STRIDE = 1024


class NoCode(InvalidInput):
    """Some bits are not the code of any sequence of the length, under the model."""

    def __str__(self) -> str:
        return "These bits were not written by this model. Give the model that wrote them."


class Walk:
    """A cursor that is never unsure: it starts again in finer balls, and at last in rationals. See `walking`."""

    def __init__(self, model: Predictor, contexts: ExitStack) -> None:
        self.model, self.symbols = model, array(model.alphabet.dtype.char)
        self._contexts, self._bits = contexts, _FIRST_BITS // 2
        self._passed = 0
        self._restart()

    def _restart(self) -> None:
        self._bits *= 2
        exact = self._bits > Limit("precision_bits").value
        self.cursor = cursor(
            self.model, RATIONALS if exact else self._contexts.enter_context(balls(self._bits))
        )
        self._passed = 0

    def ask[T](self, question: Callable[[Cursor], T]) -> T:
        """The answer to a question about the row after `symbols`."""
        while True:
            try:
                for symbol in self.symbols[self._passed :]:
                    self.cursor.advance(symbol)
                self._passed = len(self.symbols)
                return question(self.cursor)
            except Unsure, Undecided:
                if self.cursor.ar is RATIONALS:
                    raise
                check_time()
                self._restart()

    def allows(self, symbol: int, width: int) -> bool:
        """Whether a symbol with a span this wide has a positive probability."""
        return width > 1 or self.ask(lambda here: here.allows(symbol))


@contextmanager
def walking(model: Predictor) -> Iterator[Walk]:
    """A walk from the empty history. Append each symbol to its `symbols`."""
    with ExitStack() as contexts:
        walk = Walk(model, contexts)
        with naming(lambda: model.alphabet.decode(walk.symbols)):
            yield walk
        del walk.cursor  # so that the garbage collector never has to go over its contexts


@contextmanager
def _strides(length: int, progress: Progress | None) -> Iterator[Iterator[range]]:
    """The positions, some at a time. Meanwhile the garbage collector looks only at the last stride's objects.

    A model's contexts all live to the end, and going over them again and again would make long inputs slow.
    """
    collecting = gc.isenabled()

    def strides() -> Iterator[range]:
        for start in range(0, length, _STRIDE):
            check_time()
            if progress:
                progress(start, length)
            if collecting and start:
                gc.collect(0)
            yield range(start, min(start + _STRIDE, length))

    gc.disable()
    try:
        yield strides()
    finally:
        if collecting:
            gc.enable()


def _bits(words: int, width: int) -> int:
    """The length of the code, once the interval is `width` wide in units of its last word."""
    return 8 * _WORD * words - (width.bit_length() - 1)


def encode(model: Predictor, symbols: Array, progress: Progress | None = None) -> tuple[bytes, int]:
    """The code of a sequence, padded with zeros to whole bytes, and its length in bits."""
    whole, low, width = GRID + len(model.alphabet), 0, _LEAST
    # A word leaves with all that it carries into the word before. The carries are added up once, at the end.
    words: list[bytes] = []
    with _strides(len(symbols), progress) as strides, walking(model) as walk:
        for symbol in (y for steps in strides for y in symbols[steps].tolist()):
            start, end = walk.ask(lambda here: here.span(symbol))  # noqa: B023
            if not walk.allows(symbol, end - start):
                break
            walk.symbols.append(symbol)
            unit = width // whole
            low, width = low + unit * start, unit * (end - start)
            if width < _LEAST:
                words.append(low.to_bytes(2 * _WORD))
                low, width = 0, width * _LEAST
    if len(walk.symbols) < len(symbols):
        raise InvalidInput(
            f"{brief(model)} gives the probability 0 to the symbol {brief(model.alphabet[symbol])} at position "
            f"{len(walk.symbols)}, so the sequence has no code. Use a model that rules nothing out, or mix one in."
        )
    words.append(low.to_bytes(2 * _WORD))
    low = int.from_bytes(b"".join(words[::-2][::-1])) + int.from_bytes(b"".join(words[-2::-2][::-1])) * _LEAST
    bits = _bits(len(words), width)
    point = -(-low >> (width.bit_length() - 1))
    return (point << (-bits % 8)).to_bytes((bits + 7) // 8), bits


def decode(model: Predictor, code: bytes, bits: int, length: int, progress: Progress | None = None) -> Array:
    """The sequence of this length that has this code. It raises `NoCode` if there is none."""
    padded = code + bytes(2 * _WORD)
    whole, offset, width, read = GRID + len(model.alphabet), int.from_bytes(padded[:_WORD]), _LEAST, _WORD
    with _strides(length, progress) as strides, walking(model) as walk:
        for _ in (step for steps in strides for step in steps):
            unit = width // whole
            point = offset // unit
            symbol, start, end = walk.ask(lambda here: here.find(point))  # noqa: B023
            if point >= end or read > len(padded) or not walk.allows(symbol, end - start):
                break
            walk.symbols.append(symbol)
            offset, width = offset - unit * start, unit * (end - start)
            if width < _LEAST:
                offset, width = offset * _LEAST + int.from_bytes(padded[read : read + _WORD]), width * _LEAST
                read += _WORD
    if (
        len(walk.symbols) < length
        or _bits(read // _WORD, width) != bits
        or offset >> (width.bit_length() - 1)
    ):
        raise NoCode
    return np.array(walk.symbols, model.alphabet.dtype)
