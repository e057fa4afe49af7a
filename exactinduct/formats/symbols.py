"""From the characters or words of a file to places in an alphabet, a block at a time."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact.columns import Array
from exactinduct.formats.sources import Report
from exactinduct.predictors.alphabet import Alphabet

# 1.0, as pandas and NumPy save a column of floats; but 1,000 may be a thousand.
_WHOLE = re.compile(r"(?![1-9][0-9]{0,2},000$)([0-9]+)(?:[.,]0+)?(?:[eE]\+0+)?")
_ADVICE = "Correct it, give an alphabet that has it, or pass --skip-unknown (skip_unknown=True)."


class Piece(NamedTuple):
    """Some text of a file, and where it starts."""

    text: str
    line: int = 1
    column: int = 1

    def part(self, start: int, end: int | None = None) -> Piece:
        """A slice that knows its own place."""
        if lines := self.text.count("\n", 0, start):
            return Piece(self.text[start:end], self.line + lines, start - self.text.rfind("\n", 0, start))
        return Piece(self.text[start:end], self.line, self.column + start)

    @property
    def place(self) -> str:
        """Its line and column, for a message."""
        return f"line {self.line}, column {self.column}"


def pieces(blocks: Iterable[str]) -> Iterator[Piece]:
    """Blocks of text with their places."""
    piece = Piece("")
    for block in blocks:
        piece = piece.part(len(piece.text))._replace(text=block)
        yield piece


def is_separator(character: str) -> bool:
    """Whether a character parts symbols, unless it is a symbol itself."""
    return character.isspace() or character in ",;"


def plain_word(word: str) -> str:
    """A word without the quotation marks of R, or the decimal zeros of a whole number."""
    whole = _WHOLE.fullmatch(word)
    return whole[1] if whole else word[1:-1] if len(word) > 2 and word[0] == word[-1] == '"' else word


class Speller:
    """Finds the symbols of an alphabet in one file, and keeps account of what it changed."""

    def __init__(self, alphabet: Alphabet, name: str, *, skip_unknown: bool, raw: bool = False) -> None:
        self.alphabet, self.name, self._skip, self._raw = alphabet, name, skip_unknown, raw
        folded = Counter(symbol.casefold() for symbol in alphabet)
        self._by_fold = {s.casefold(): at for at, s in enumerate(alphabet) if folded[s.casefold()] == 1}
        self._unknown = len(alphabet)
        self._characters, self._words = _Cache(self._character), _Cache(self._word)
        self._skipped: dict[str, None] = {}
        self._folded: str | None = None
        self.skipped = 0

    def _word(self, word: str) -> int:
        for spelled in (word, plain_word(word)):
            if spelled in self.alphabet.places:
                return self.alphabet.places[spelled]
        if not self._raw and (spelled := plain_word(word).casefold()) in self._by_fold:
            self._folded = self._folded or f"{brief(word)} as {brief(self.alphabet[self._by_fold[spelled]])}"
            return self._by_fold[spelled]
        self._skipped[word] = None
        return self._unknown

    def _character(self, code: int) -> int | None:
        if not self._raw and is_separator(chr(code)) and chr(code) not in self.alphabet.places:
            return None
        return self._word(chr(code))

    def _refusal(self, symbol: str, place: str) -> InvalidInput:
        """The error for a symbol outside the alphabet."""
        what = (
            f"{brief(symbol)} is not in the alphabet {brief(self.alphabet)}" if symbol else "a cell is empty"
        )
        return InvalidInput(f"{self.name}, {place}: {what}. {_ADVICE}")

    def characters(self, piece: Piece) -> Array:
        """The places of a piece's characters."""
        spelled, unknown = piece.text.translate(self._characters), chr(self._unknown)
        if unknown in spelled:
            if not self._skip:
                symbol = next(iter(self._skipped))
                raise self._refusal(symbol, piece.part(piece.text.index(symbol)).place)
            self.skipped += spelled.count(unknown)
            spelled = spelled.replace(unknown, "")
        if len(self.alphabet) <= 256:
            return np.frombuffer(spelled.encode("latin-1"), np.uint8)
        return np.frombuffer(spelled.encode("utf-32-le", "surrogatepass"), "<u4").astype(self.alphabet.dtype)

    def words(self, words: list[str], where: Callable[[int], str]) -> Array:
        """The places of some words. `where` says where in the file each one stands."""
        found = np.fromiter(map(self._words.__getitem__, words), np.uint32, len(words))
        if (unknown := found == self._unknown).any():
            if not self._skip:
                at = int(unknown.argmax())
                raise self._refusal(words[at], where(at))
            self.skipped += int(unknown.sum())
        return np.asarray(found[~unknown], self.alphabet.dtype)

    def account(self, report: Report, *, case_matters: bool) -> None:
        """Say what was skipped, and what was read in another letter case."""
        if self.skipped:
            kinds = brief(list(self._skipped), 100)
            report(f"{self.name}: skipped {self.skipped:,} symbol(s) outside the alphabet, namely {kinds}.")
        if self._folded and case_matters:
            report(f"{self.name}: took no notice of letter case, and read {self._folded}.")


class _Cache(dict[Any, Any]):
    """A table that fills itself, for `str.translate`."""

    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self._compute = compute

    def __missing__(self, key: Any) -> Any:
        return self.setdefault(key, self._compute(key))
