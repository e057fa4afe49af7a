"""Writing sequences so that they read back the same."""

from collections.abc import Mapping

from exactinduct.errors import InvalidInput, brief
from exactinduct.formats import sources
from exactinduct.formats.sequences import FORMATS, SUFFIXES, Record
from exactinduct.formats.symbols import is_separator
from exactinduct.formats.tables import text_cell
from exactinduct.predictors.alphabet import Alphabet, AlphabetLike, SequenceLike
from exactinduct.predictors.history import Recorded

_WIDTH = 70


def _wrapped(text: str) -> str:
    return "".join([f"{text[start : start + _WIDTH]}\n" for start in range(0, len(text), _WIDTH)])


def _fits(symbol: str, format: str) -> bool:
    """Whether a format can hold a symbol."""
    if format == "raw":
        return len(symbol) == 1 and ord(symbol) < 256
    if format in ("text", "fasta"):
        return len(symbol) == 1 and symbol.isprintable() and (format == "text" or symbol != ">")
    return symbol.isprintable() and symbol == symbol.strip() and (format == "csv" or not is_separator(symbol))


def sequence_bytes(records: list[Record], format: str | None) -> bytes:
    """The content of a file that holds some records. With no format, as text or else as words."""
    alphabet = records[0].alphabet
    format = sources.choice(format or ("text" if alphabet.of_characters else "words"), FORMATS)
    if len(records) > 1 and format != "fasta":
        raise InvalidInput(
            f"There are {len(records):,} records, and only FASTA keeps them apart. Write FASTA, or choose one."
        )
    if unfit := [symbol for symbol in alphabet if not _fits(symbol, format)]:
        others = [other for other in FORMATS if all(_fits(symbol, other) for symbol in alphabet)]
        way = f"Write it as {' or '.join(others)}." if others else "Rename the symbol."
        raise InvalidInput(f"The format {format} cannot hold the symbol {brief(unfit[0])}. {way}")
    if format == "fasta":
        names = ["_".join(record.name.split()) for record in records]
        text = "".join(f">{name}\n{_wrapped(str(r.text))}" for name, r in zip(names, records, strict=True))
        return text.encode(errors="backslashreplace")
    if format in ("text", "raw"):
        text = str(records[0].text)
        return text.encode("latin-1") if format == "raw" else _wrapped(text).encode()
    lines = [f"{text_cell(symbol) if format == 'csv' else symbol}\n" for symbol in alphabet]
    # With a first column of positions, as pandas writes, the heading cannot be taken for a symbol.
    rows = map(lines.__getitem__, records[0].symbols.tolist())
    if format == "csv":
        return "".join([",symbol\n", *(f"{at},{row}" for at, row in enumerate(rows))]).encode()
    return "".join(rows).encode()


def _record(name: str, sequence: SequenceLike, alphabet: Alphabet) -> Record:
    return Record(name, alphabet, Recorded.of(sequence, alphabet).symbols)


def write_sequence(
    sequence: SequenceLike | Mapping[str, SequenceLike],
    path: sources.PathLike,
    alphabet: AlphabetLike | None = None,
    *,
    format: str | None = None,
    overwrite: bool = False,
) -> None:
    """Save a sequence, or a mapping from names to sequences as FASTA. With no `format`, the name tells."""
    named = sequence if isinstance(sequence, Mapping) else {getattr(sequence, "name", "sequence"): sequence}
    if not named:
        raise InvalidInput("There is no sequence to write. Give at least one.")
    if alphabet is None:
        own = [item.alphabet for item in named.values() if isinstance(item, Recorded)]
        listed = (sorted(set(item)) if isinstance(item, str) else item for item in named.values())
        words = (s for item in listed if isinstance(item, list | tuple) for s in item)
        alphabet = own[0] if own else Alphabet.inferred(s for s in words if isinstance(s, str))
    records = [_record(str(name), item, Alphabet(alphabet)) for name, item in named.items()]
    data = sequence_bytes(records, format or SUFFIXES.get(sources.suffix_of(path)))
    sources.write(path, data, overwrite=overwrite)
