"""Reading sequences: as text, words, a CSV column, FASTA records or raw bytes."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice

import numpy as np

from exactinduct.errors import InvalidInput, brief, did_you_mean
from exactinduct.exact.columns import Array
from exactinduct.formats.sources import FILE_BYTES, Report, Source, blocks, choice, name_of, suffix_of, warn
from exactinduct.formats.symbols import Piece, Speller, is_separator, pieces, plain_word
from exactinduct.formats.tables import Table
from exactinduct.predictors.alphabet import CHUNK, Alphabet, AlphabetLike, Symbols, abbreviated
from exactinduct.predictors.history import Recorded

type Batch = tuple[list[str], Callable[[int], str]]  # some words, and where each is in the file

FORMATS = ("text", "words", "csv", "fasta", "raw")
SUFFIXES = {"csv": "csv", "tsv": "csv", "bin": "raw"} | dict.fromkeys(
    ("fasta", "fa", "fna", "fas", "faa"), "fasta"
)
_DEFAULT_HEADINGS = ("0", "x")  # of pandas and of R
_LONGEST_WORD = 2**16
_SHORTEST_LINE = 20  # with no alphabet to tell, shorter runs of characters are words


class Record(Recorded):
    """A sequence from a file, accepted wherever a sequence is. `skipped` counts the symbols left out of it."""

    def __init__(self, name: str, alphabet: Alphabet, symbols: Array, skipped: int = 0) -> None:
        super().__init__(alphabet, symbols)
        self.name, self.skipped = name, skipped

    @property
    def text(self) -> Symbols:
        """A string where the symbols are characters, and otherwise a list."""
        if not self.alphabet.of_characters:
            return self.alphabet.decode(self.symbols)
        codes = np.array([*map(ord, self.alphabet)], "<u4")
        parts = (self.symbols[start : start + CHUNK] for start in range(0, len(self), CHUNK))
        return "".join(codes[part].tobytes().decode("utf-32-le", "surrogatepass") for part in parts)

    def __repr__(self) -> str:
        start = abbreviated(self.alphabet.decode(self.symbols[:24])) + " ..." * (len(self) > 24)
        return f"<Record {self.name!r}: {len(self):,} symbols, {start}>"


def typed(text: str) -> Source:
    """Symbols typed by the user, as a source."""
    stream = io.StringIO(text)
    stream.name = "the sequence"
    return stream


def read_sequence(
    source: Source,
    alphabet: AlphabetLike | None = None,
    *,
    format: str | None = None,
    column: str | None = None,
    record: str | None = None,
    skip_unknown: bool = False,
    report: Report = warn,
) -> Record:
    """The one sequence in a file. The arguments are those of `read_sequences`."""
    options = {"format": format, "column": column, "record": record}
    return only(read_sequences(source, alphabet, skip_unknown=skip_unknown, report=report, **options))


def only(records: list[Record]) -> Record:
    """The record of a file that should have one. Records are never joined."""
    if len(records) > 1:
        raise InvalidInput(
            f"The file has {len(records):,} records, {brief([record.name for record in records], 100)}, and one "
            "is needed. Choose it with --record NAME (record=)."
        )
    return records[0]


def read_sequences(
    source: Source,
    alphabet: AlphabetLike | None = None,
    *,
    format: str | None = None,
    column: str | None = None,
    record: str | None = None,
    skip_unknown: bool = False,
    report: Report = warn,
) -> list[Record]:
    """The sequences in a file or a stream, gzipped or not: one for each FASTA record, and otherwise one.

    With no `alphabet`, it is the symbols that occur. With no `format`, the name and the first lines tell.
    `column` chooses in a CSV file and `record` in a FASTA file. `report` is told of anything left out.

    >>> from io import StringIO
    >>> [(r.name, r.text) for r in read_sequences(StringIO(">a first\\nAC\\ngt\\n>b\\nTT\\n"), "ACGT")]
    [('a', 'ACGT'), ('b', 'TT')]
    """
    name, stated = name_of(source), None if alphabet is None else Alphabet(alphabet)
    endless = None if stated is None or stated.finite else stated
    symbols = None if endless else stated  # over an infinite alphabet, the words that occur are read first
    kind = choice(format, FORMATS) if format else "csv" if column else SUFFIXES.get(suffix_of(source))
    if format is None and suffix_of(source) in ("fastq", "fq"):
        raise InvalidInput(f"{name} is FASTQ, whose quality lines are no symbols. Convert it to FASTA.")
    stream = blocks(source, FILE_BYTES, raw=kind == "raw")
    head = next(stream, "")
    kind, text = kind or ("words" if endless else _guess(head, symbols, name, report)), chain([head], stream)
    for given, value, needed in (("column", column, "csv"), ("record", record, "fasta")):
        if value is not None and kind != needed:
            raise InvalidInput(f"A {given} is chosen in {needed.upper()} only, and {name} is read as {kind}.")
    if kind in ("csv", "words"):
        found: Iterable[Batch]
        if kind == "csv":
            table = Table("".join(text), name, heading=column, report=report)
            found = [_column(table, column, stated, report)]
        else:
            found = _words(text, symbols, name)
        if symbols is None:
            found = list(found)
            seen = {*map(plain_word, set().union(*(words for words, _ in found)))} - {""}
            seen = {word for word in seen if word in endless} if endless and skip_unknown else seen
            symbols = Alphabet.inferred(sorted(seen, key=lambda word: (len(word) * word.isdigit(), word)))
        speller = Speller(symbols, name, skip_unknown=skip_unknown)
        records = _gather(speller, chain([name], (speller.words(*batch) for batch in found)))
    else:
        parts: Iterable[str | Piece]
        parts = _fasta(text, name, record) if kind == "fasta" else chain([name], pieces(text))
        if symbols is None:
            parts = list(parts)
            seen = set().union(*(part.text for part in parts if isinstance(part, Piece)))
            seen = {c.upper() if kind == "fasta" and c.isascii() else c for c in seen}
            symbols = Alphabet.inferred(c for c in seen if kind == "raw" or not is_separator(c))
        speller = Speller(symbols, name, skip_unknown=skip_unknown, raw=kind == "raw")
        records = _gather(speller, (p if isinstance(p, str) else speller.characters(p) for p in parts))
    speller.account(report, case_matters=kind != "fasta")
    if not any(records) and kind != "raw" and name != "the sequence":
        raise InvalidInput(f"{name} holds no symbols. Check that it was saved whole.")
    if endless:
        places = np.array([endless.place(symbol, f" in {name}") for symbol in symbols], endless.dtype)
        return [Record(one.name, endless, places[one.symbols], one.skipped) for one in records]
    return records


def _gather(speller: Speller, parts: Iterable[str | Array]) -> list[Record]:
    """Records from a stream in which a name opens one, and places follow. Nothing is held twice."""
    opened: list[tuple[str, bytearray, int]] = []
    for part in parts:
        if isinstance(part, str):
            opened.append((part, bytearray(), speller.skipped))
        else:
            opened[-1][1].extend(part.data.cast("B") if len(part) else b"")
    ends = [skipped for _, _, skipped in opened[1:]] + [speller.skipped]
    return [
        Record(name, speller.alphabet, np.frombuffer(places, speller.alphabet.dtype), end - skipped)
        for (name, places, skipped), end in zip(opened, ends, strict=False)
    ]


def _guess(head: str, alphabet: Alphabet | None, name: str, report: Report) -> str:
    """The format that the start of a file shows."""
    spelled = set("".join(alphabet or ()))
    if ">" not in spelled and (head.startswith(">") or "\n>" in head):
        return "fasta"
    if alphabet is not None and not alphabet.of_characters:
        return "words"
    if any(map(is_separator, spelled)):
        return "text"
    words = re.findall(r"[^\s,;]+", head[:4096])
    if words and plain_word(words[0]) != words[0] and not spelled & set('".'):
        return "words"
    whole = words[:-1] if len(head) > 4096 else words
    lengths, longest = set(map(len, whole[:-1])), max(map(len, whole), default=0)
    commas = re.search(r"[,;] *\S", head[:4096]) is not None
    if alphabet is None and len(whole) > 1 and 1 < longest < _SHORTEST_LINE:
        report(
            f"{name}: read {brief(max(whole, key=len))} as one symbol. "
            'If each character is one, pass --read-as text (format="text").'
        )
        return "words"
    in_blocks = lengths <= {longest} and not commas  # equal ones, and a shorter last
    if alphabet is None or longest <= 1 or in_blocks:
        return "text"
    if longest <= 3 and (commas or 1 in lengths):
        odd = next(word for word in whole if len(word) > 1)
        if spelled.issuperset(odd):
            raise InvalidInput(
                f"In {name}, {brief(odd)} may be one symbol or {len(odd)}. If it is one, give an alphabet that "
                'has it. If not, pass --read-as text (format="text").'
            )
    return "text"


def _fasta(text: Iterable[str], name: str, wanted: str | None) -> Iterator[str | Piece]:
    """The name of each record that is wanted, and then its pieces."""
    names: list[str] = []
    title: str | None = None  # the part so far of a line that opens a record
    for piece in pieces(text):
        # Split at each ">", so that Python loops over records and not over lines.
        for at, part in enumerate(piece.text.split(">")):
            piece = piece.part(len(piece.text))._replace(text=f">{part}") if at else piece._replace(text=part)
            body = piece
            if at and title is None:
                if piece.column > 1:
                    raise InvalidInput(
                        f"{name}, {piece.place}: '>' opens a record. Start a new line before it."
                    )
                title = ""
            if title is not None:
                line, ended, _ = piece.text.partition("\n")
                title += line[: max(0, _LONGEST_WORD - len(title))]
                if not ended:
                    continue
                names.append(_record_name(title, names))
                title, body = None, piece.part(len(line) + 1)
                if wanted in (None, names[-1]):
                    yield names[-1]
            if not names and body.text.strip():
                place = body.part(len(body.text) - len(body.text.lstrip())).place
                raise InvalidInput(
                    f"{name}, {place}: FASTA starts with a line like '>name'. Add one or remove what comes "
                    'before it, or pass --read-as text (format="text").'
                )
            if names and wanted in (None, names[-1]):
                yield body
    if title is not None:
        names.append(_record_name(title, names))
        if wanted in (None, names[-1]):
            yield names[-1]
    if wanted is not None and wanted not in names:
        hint = did_you_mean(wanted, names[:10_000])
        raise InvalidInput(
            f"{name} has no record {brief(wanted)}.{hint} Its records are {brief(names, 100)}."
        )


def _record_name(title: str, earlier: list[str]) -> str:
    return next(iter(title[1:].split(maxsplit=1)), f"record{len(earlier) + 1}")


def _words(text: Iterable[str], alphabet: Alphabet | None, name: str) -> Iterator[Batch]:
    """The words of each block."""
    kept = "".join(sorted(set(filter(is_separator, "".join(alphabet or ()))) - {"\n"}))
    parting = re.escape("".join(c for c in "\n\t\v\f\xa0 ,;" if c not in kept))
    pattern = re.compile(
        rf"[^ {parting}](?:[^{parting}]*[^ {parting}])?" if " " in kept else f"[^{parting}]+"
    )
    last_gap = re.compile(rf"(?s:.*)[{parting}]")

    def place(piece: Piece, at: int) -> str:
        return piece.part(next(islice(pattern.finditer(piece.text), at, None)).start()).place

    def whole_words() -> Iterator[str]:
        rest = ""
        for block in text:
            cut = gap.end() if (gap := last_gap.match(block := rest + block)) else 0
            yield block[:cut]
            if len(rest := block[cut:]) > _LONGEST_WORD:
                raise InvalidInput(
                    f"In {name}, {brief(rest)} is too long for a word. Part the words by spaces."
                )
        yield rest

    return ((pattern.findall(piece.text), partial(place, piece)) for piece in pieces(whole_words()))


def _column(table: Table, column: str | None, alphabet: Alphabet | None, report: Report) -> Batch:
    """The cells that hold the symbols."""
    if column is None and table.width == 1:
        cells = table.column(0, header=False)
        named = _has_heading(table, cells, alphabet, report)
        return cells[named:], lambda at: f"line {table.line(at, header=named)}"
    if column is not None:
        place = table.place(column)
    elif next(islice(table.rows(), 1, None), None) is None:  # symbols parted by commas
        return next(table.rows()).cells, lambda at: f"line {table.first.line}, cell {at + 1}"
    elif table.width == 2 and not table.header[0]:  # the row labels of pandas or R, and one column
        place = 1
    else:
        raise InvalidInput(
            f"{table.name} has the columns {brief(table.header, 200)}. Choose one with --column NAME (column=), "
            'or if all the cells are symbols pass --read-as words (format="words").'
        )
    return table.column(place), lambda at: f"line {table.line(at)}"


def _has_heading(table: Table, cells: list[str], alphabet: Alphabet | None, report: Report) -> bool:
    """Whether the first cell of a lone column is its name."""
    cell, word = cells[0], plain_word(cells[0]).casefold()
    known: Iterable[str] = alphabet or set(islice(cells, 1, None))
    if alphabet and not alphabet.finite:
        known = [word] if word in alphabet else []
    if not any(plain_word(symbol).casefold() == word for symbol in known):
        report(
            f"{table.at(table.first)}: read {brief(cell)} as the column's name. If it is a title, pass --column NAME."
        )
        return True
    if cell in _DEFAULT_HEADINGS:
        raise InvalidInput(
            f"{table.at(table.first)}: {brief(cell)} may be a symbol, or the name that pandas or R gave the column. "
            f'Pass --read-as words (format="words") if it is a symbol, or --column {cell} (column=) if a name.'
        )
    return False
