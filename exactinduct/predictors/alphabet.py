"""Alphabets, and sequences over them. Inside the package a sequence is an array of places in its alphabet."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact.columns import Array
from exactinduct.limits import Limit

type AlphabetLike = str | Iterable[str]
type SequenceLike = Any  # a string, a list of symbols, integers that index the alphabet, or a `Recorded`
type Symbols = str | list[str]

ALPHABET_SIZE = Limit("alphabet_size")
CHUNK = 2**16  # long sequences are read in pieces that stay in the processor's cache


class Alphabet(tuple[str, ...]):
    """An ordered set of strings.

    >>> Alphabet("ACGT").encode("GAT").tolist()
    [2, 0, 3]
    """

    finite = True  # whether its symbols can be listed

    def __new__(cls, symbols: AlphabetLike = "01") -> Alphabet:
        if isinstance(symbols, Alphabet):
            return symbols
        listed = tuple(symbols) if isinstance(symbols, Iterable) and not isinstance(symbols, Set) else ()
        ALPHABET_SIZE.check(len(listed), "The number of symbols")
        if not listed or not all(isinstance(symbol, str) and symbol for symbol in listed):
            raise InvalidInput(
                f"alphabet={brief(symbols)} must list at least one symbol, in order, each a non-empty string. "
                'Write it like "ACGT" or ["sun", "rain"].'
            )
        if len(set(listed)) < len(listed):
            [(repeated, _)] = Counter(listed).most_common(1)
            raise InvalidInput(
                f"alphabet={brief(symbols)} has {brief(repeated)} twice. List each symbol once."
            )
        return super().__new__(cls, map(str, listed))

    @staticmethod
    def inferred(mentioned: Iterable[object]) -> Alphabet:
        """The alphabet of a table that names its symbols: characters sorted, and words as they first appear."""
        symbols: list[Any] = list(dict.fromkeys(mentioned))
        if set(symbols) <= {"0", "1"}:
            return BINARY
        return Alphabet(
            sorted(symbols) if all(isinstance(s, str) and len(s) == 1 for s in symbols) else symbols
        )

    @cached_property
    def places(self) -> Mapping[str, int]:
        """Each symbol's place."""
        return {symbol: place for place, symbol in enumerate(self)}

    @cached_property
    def of_characters(self) -> bool:
        """Whether a sequence can be written as a string."""
        return all(len(symbol) == 1 for symbol in self)

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        """The smallest integer type for a place."""
        return np.min_scalar_type(len(self) - 1)

    @property
    def written(self) -> Symbols:
        """The alphabet as a user would type it."""
        return "".join(self) if self.of_characters else list(self)

    def __repr__(self) -> str:
        return repr(self.written)

    def place(self, symbol: object, where: str = "") -> int:
        """The place of a symbol, or an error that says `where` it was met."""
        if isinstance(symbol, str) and symbol in self.places:
            return self.places[symbol]
        advice = "Correct it, or give an alphabet that has it."
        if not isinstance(symbol, str):
            advice = "A symbol is a string: put it in quotes."
        elif not self.of_characters:
            advice += " A sequence of words is a list."
        raise InvalidInput(
            f"The symbol {brief(symbol)}{where} is not in the alphabet {brief(self)}. {advice}"
        )

    def encode(self, sequence: SequenceLike) -> Array:
        """A sequence as a new array of places."""
        if isinstance(sequence, str):
            return self._from_text(sequence)
        if isinstance(sequence, bytes | bytearray):
            return self._from_text(sequence.decode("latin-1"))
        if isinstance(sequence, Set | Mapping) or not isinstance(sequence, Iterable):
            raise InvalidInput(
                f'{brief(sequence)} is not a sequence. Give a string such as "0110", or a list.'
            )
        items = np.asarray(sequence) if hasattr(sequence, "__array__") else list(sequence)
        if isinstance(items, np.ndarray) and items.ndim != 1:
            raise InvalidInput(f"An array of shape {items.shape} is not a sequence. Give one dimension.")
        if len(items) and isinstance(items[0], int | np.integer | np.bool_):
            if isinstance(items, np.ndarray) and items.dtype != object:
                return self._from_integers(items)
            if all(issubclass(kind, int | np.integer | np.bool_) for kind in set(map(type, items))):
                return self._from_integers(np.array(items))
        try:
            return np.fromiter(map(self.places.__getitem__, items), self.dtype, len(items))
        except KeyError, TypeError:
            return np.array([self.place(item, f" at position {at}") for at, item in enumerate(items)])

    @cached_property
    def _by_code(self) -> Array:
        codes = {ord(symbol): place for symbol, place in self.places.items() if len(symbol) == 1}
        table = np.full(max(codes, default=0) + 2, len(self), np.min_scalar_type(len(self)))
        table[list(codes)] = list(codes.values())
        return table

    @cached_property
    def _by_byte(self) -> bytes:
        return self._by_code.take(range(256), mode="clip").tobytes()

    def _from_text(self, text: str) -> Array:
        places = np.empty(len(text), self.dtype)
        for start in range(0, len(text), CHUNK):
            piece = text[start : start + CHUNK]
            if piece.isascii() and len(self) < 256:
                found = np.frombuffer(piece.encode().translate(self._by_byte), np.uint8)
            else:
                codes = np.frombuffer(piece.encode("utf-32-le", "surrogatepass"), np.uint32)
                found = self._by_code.take(codes, mode="clip")
            if found.max() == len(self):
                at = start + int(found.argmax())
                self.place(text[at], f" at position {at}")
            places[start : start + CHUNK] = found
        return places

    def _from_integers(self, places: Array) -> Array:
        if any(re.fullmatch(r"[+-]?\d+", symbol) and symbol != str(at) for at, symbol in enumerate(self)):
            raise InvalidInput(
                f"Integers are ambiguous over the alphabet {brief(self)}: they could be its symbols or places in it. "
                "Give the symbols as strings."
            )
        if places.min() < 0 or places.max() >= len(self):
            at = int(((places < 0) | (places >= len(self))).argmax())
            raise InvalidInput(
                f"The integer {brief(int(places[at]))} at position {at} is no place in the alphabet {brief(self)}. "
                f"Places run from 0 to {len(self) - 1}."
            )
        return places.astype(self.dtype)

    @cached_property
    def _codes(self) -> Array:
        return np.array(list(map(ord, self)), "<u4")

    def decode(self, places: Iterable[int]) -> Symbols:
        """A string where the symbols are characters, and otherwise a list."""
        if self.of_characters and isinstance(places, np.ndarray) and places.dtype.kind in "iu":
            return self._codes[places].tobytes().decode("utf-32-le", "surrogatepass")
        symbols = [self[place] for place in (places.tolist() if isinstance(places, np.ndarray) else places)]
        return "".join(symbols) if self.of_characters else symbols


BINARY = Alphabet("01")


def abbreviated(sequence: Symbols, width: int = 72) -> str:
    """A sequence for a reader: long runs as powers, and its middle left out if it is still too long.

    >>> abbreviated("0" * 53 + "101")
    '0^53 101'
    """
    characters = isinstance(sequence, str)
    if len(sequence) > 10**5:
        ends = abbreviated(sequence[:12]), abbreviated(sequence[-12:])
        return f"{ends[0]} ... {ends[1]} ({len(sequence):,} symbols)"
    parts = []
    for symbol, run in groupby(sequence):
        shown = symbol if symbol.isprintable() and " " not in symbol else repr(symbol).replace(" ", r"\x20")
        length = len(list(run))
        parts.append(
            f" {shown}^{length} " if length > 12 else (shown if characters else f" {shown} ") * length
        )
    text = " ".join("".join(parts).split()) or "the empty sequence"
    if len(text) > width:
        return f"{text[: width // 3]} ... {text[-width // 3 :]} ({len(sequence):,} symbols)"
    return text
