"""CSV as pandas, R, NumPy and spreadsheets save it, and CSV that stays text when they open it.

>>> from io import StringIO
>>> table = read_table(StringIO("Points\\n\\nx;y\\n0,5;1/3\\n2;25%\\n"), report=print)
the text, line 1: read 'Points' as a title, not as data.
>>> table.numbers()
(['x', 'y'], [[1/2, 1/3], [2, 1/4]])
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from itertools import chain, islice
from typing import Any, NamedTuple

from exactinduct.errors import InvalidInput, brief, did_you_mean
from exactinduct.exact import Q, rational
from exactinduct.formats.sources import Report, Source, located, name_of, read_text, warn

_SEPARATORS = "\t;|, "  # the first that fits wins: the commas of a file with semicolons are decimal
_SAMPLE_ROWS = 60
_LINES = re.compile(
    r"(?s:.{1,65536}).*\n?"
)  # whole ones, some at a time: a StringIO takes four bytes a character
_NUMERIC = re.compile(r"[-+\u2212]?[.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?(?:\s*/\s*[0-9]+|\s*%)?")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")  # 1,234: a thousand, or one and a bit
_FORMULA = re.compile(r"'*[-=+@\t\r]")


class Row(NamedTuple):
    """The cells of one row, without the spaces around them."""

    line: int
    cells: list[str]


def is_number(cell: str) -> bool:
    """Whether a cell looks like a number."""
    return _NUMERIC.fullmatch(cell) is not None


def _reader(text: str, separator: str) -> Any:
    lines: Iterable[str] = chain.from_iterable(io.StringIO(found[0]) for found in _LINES.finditer(text))
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _filled(reader: Any) -> Iterator[Row]:
    """The rows that are not empty."""
    for cells in reader:
        if any(stripped := [cell.strip() for cell in cells]):
            yield Row(reader.line_num, stripped)


def _extent(cells: list[str]) -> int:
    return next((len(cells) - at for at, cell in enumerate(reversed(cells)) if cell), 0)


def _sample(text: str, separator: str) -> list[Row]:
    with suppress(csv.Error):
        return list(islice(_filled(_reader(text, separator)), _SAMPLE_ROWS))
    return []


def _matches(cells: Sequence[str], name: str) -> list[int]:
    exact = [at for at, cell in enumerate(cells) if cell == name]
    return exact or [at for at, cell in enumerate(cells) if cell.casefold() == name.strip().casefold()]


def _separator(text: str, heading: str | None) -> str:
    """The first separator that parts the later rows alike, and leaves the `heading` whole."""
    fitting = []
    unquoted = re.sub(r'"[^"\n]*"', "", text[: 2**20])
    for separator in filter(unquoted.__contains__, _SEPARATORS):
        rows = _sample(text, separator)
        later = [len(row.cells) for row in rows[len(rows) // 2 :]]
        parted = (
            len(set(later)) == 1 and later[0] > 1 if separator == " " else 2 * later.count(1) < len(later)
        )
        if parted:
            fitting.append(separator)
    fitting.append(",")
    if heading is not None:
        fitting.sort(key=lambda s: not any(_matches(row.cells, heading) for row in _sample(text, s)))
    return fitting[0]


class Table:
    """The rows of a CSV file, from its header or its first row of data on. Empty rows are left out.

    `heading` is the name of a column that the caller expects. It helps to find the header under a title.
    """

    def __init__(self, text: str, name: str, *, heading: str | None = None, report: Report = warn) -> None:
        self.name, self._report = name, report
        if declared := re.match(r'"?sep=([\t;|, ])"?(?=\n)', text):  # Excel's own line
            text = text[declared.end() :]
        self._text, self.separator = text, declared[1] if declared else _separator(text, heading)
        self._above = 0  # the lines of titles
        sample = list(islice(self._rows(), _SAMPLE_ROWS))
        if not sample:
            raise InvalidInput(f"{name} is empty. Give a file with at least one row.")
        widths = Counter(_extent(row.cells) for row in sample[len(sample) // 2 :])
        width = max(widths, key=lambda found: (widths[found], found))
        headers = [row for row in sample if heading is not None and _matches(row.cells, heading)]
        headers.sort(key=lambda row: self._is_title(row.cells, width))
        self.first: Row = next(
            iter(headers or (r for r in sample if not self._is_title(r.cells, width))), sample[0]
        )
        for row in sample[: sample.index(self.first)]:
            self._above = row.line
            title = brief(self.separator.join(row.cells[: _extent(row.cells)]))
            report(f"{self.at(row)}: read {title} as a title, not as data.")
        self.width = max(width, _extent(self.first.cells))

    def _is_title(self, cells: list[str], width: int) -> bool:
        if all(is_number(cell) for cell in cells if cell):
            return False
        if cells[0].startswith("#") and self.separator == " ":  # NumPy's comment
            return True
        cornerless = len(cells) == _extent(cells) == width - 1 > 1  # R's write.table
        return not cornerless and (_extent(cells) < width - 1 or _extent(cells) == 1 < width)

    @contextmanager
    def _reading(self) -> Iterator[Any]:
        """A `csv.reader` that stands before the first row."""
        reader = _reader(self._text, self.separator)
        try:
            while reader.line_num < self._above:
                next(reader)
            yield reader
        except csv.Error as error:
            raise InvalidInput(
                f"{self.name}, line {reader.line_num}: {error}. Check the quotation marks, or save it again."
            ) from None

    def _rows(self) -> Iterator[Row]:
        with self._reading() as reader:
            yield from _filled(reader)

    def rows(self) -> Iterator[Row]:
        """Every row, the header too, without the empty cells at its end."""
        return (Row(row.line, row.cells[: _extent(row.cells)]) for row in self._rows())

    def at(self, row: Row) -> str:
        """The place of a row, for a message."""
        return f"{self.name}, line {row.line}"

    @cached_property
    def header(self) -> list[str]:
        """The first row, with the corner cell that R's write.table leaves out."""
        cells = self.first.cells
        quoted_labels = '\n"' in self._text  # as R writes them
        if len(cells) < self.width and self.separator == "," and not quoted_labels:
            raise InvalidInput(
                f"{self.at(self.first)}: {brief(cells)} has {len(cells)} cell(s), and later rows have {self.width}. "
                "Complete it, or if those commas are decimal, write points."
            )
        return ["", *cells] if len(cells) == self.width - 1 else (cells + [""] * self.width)[: self.width]

    def place(self, name: str) -> int:
        """The place of the column with this name, in any letter case."""
        if len(found := _matches(self.header, name)) == 1:
            return found[0]
        known = [cell for cell in self.header if cell]
        problem = f"has {len(found)} columns" if found else "has no column"
        hint = "" if found else did_you_mean(name, known)
        raise InvalidInput(
            f"{self.name} {problem} called {brief(name)}.{hint} Its columns are {brief(known, 200)}."
        )

    def column(self, place: int, *, header: bool = True) -> list[str]:
        """The text in each row of data."""
        text = cache(lambda cell: cell_text(cell.strip()))
        return [text(cells[place]) for _, cells in self._data(header)]

    def line(self, at: int, *, header: bool = True) -> int:
        """The line of a row of data, counted from 0."""
        return next(islice(self._data(header), at, None))[0]

    def _data(self, header: bool) -> Iterator[tuple[int, list[str]]]:
        """The line and the unstripped cells of each row of data. A row out of step with the others is an error."""
        width, gaps, in_gap = self.width, 0, False
        with self._reading() as reader:
            first = next(_filled(reader))
            for cells in reader if header else chain([first.cells], reader):
                if len(cells) != width or not cells[0].strip():  # most rows need no second look
                    if not (extent := _extent(cells := [cell.strip() for cell in cells])):
                        in_gap = True
                        continue
                    if len(cells) < width or extent > width:
                        raise self._ragged(Row(reader.line_num, cells))
                if in_gap:
                    gaps, in_gap = gaps + 1, False
                yield reader.line_num, cells
        if gaps:
            self._report(
                f"{self.name}: passed over empty rows in {gaps:,} place(s). They may be missing values."
            )

    def _ragged(self, row: Row) -> InvalidInput:
        return InvalidInput(
            f"{self.at(row)}: {brief(row.cells)} has {_extent(row.cells)} cell(s), but the table has "
            f"{self.width} column(s). Complete the row or remove it, and quote a cell that holds a separator."
        )

    def check_width(self, row: Row) -> None:
        """Refuse a row that has more or fewer cells than the table has columns."""
        if len(row.cells) != self.width:
            raise self._ragged(row)

    @cached_property
    def _marks(self) -> set[str]:
        """The decimal marks that the file uses beyond doubt."""
        plain = (cell for row in self._rows() for cell in row.cells if is_number(cell))
        return {mark for cell in plain if not _GROUPED.fullmatch(cell) for mark in ".," if mark in cell}

    def number(self, cell: str) -> Q:
        """The exact value of a cell: a decimal with a point or a comma, a fraction or a percentage."""
        if not cell:
            raise InvalidInput("a cell is empty. Write its number, even if that is 0.")
        if not is_number(cell):
            raise InvalidInput(f"{brief(cell)} is not a number. Write one like 1/3, 0.25 or 1e-9.")
        text = cell.replace("\u2212", "-")
        if _GROUPED.fullmatch(text):
            usual = self._marks or {"," if self.separator == ";" else "."}
            if usual != {text[-4]} and not (text[-4] == "." and not self._marks):
                raise InvalidInput(
                    f"{cell} may be a decimal or have a thousands separator. "
                    f"Write {text[:-4]}{text[-3:]}, or {text}0."
                )
        if text.count(",") == 1 and "." not in text:
            text = text.replace(",", ".")
        return rational(text[:-1], "cell") / 100 if text.endswith("%") else rational(text, "cell")

    def numbers(self, *names: str) -> tuple[list[str] | None, list[list[Q]]]:
        """The header, if there is one, and the rows as exact numbers: of the columns named, or else of all.

        A first column with no name holds the row labels of pandas or R, and is left out.
        """
        named = bool(names) or not all(map(is_number, self.first.cells[: self.width]))
        places = [*map(self.place, names)] or range(int(named and not self.header[0]), self.width)
        values = []
        for line, cells in self._data(named):
            with located(f"{self.name}, line {line}"):
                values.append([self.number(cells[at].strip()) for at in places])
        return [self.header[at] for at in places] if named else None, values


def read_table(source: Source, *, heading: str | None = None, report: Report = warn) -> Table:
    """The table in a file, whatever its separator."""
    return Table(read_text(source), name_of(source), heading=heading, report=report)


def text_cell(text: str) -> str:
    """A user's name as a quoted cell, behind an apostrophe if a spreadsheet would run it as a formula."""
    return '"{}"'.format(("'" * bool(_FORMULA.match(text)) + text).replace('"', '""'))


def cell_text(cell: str) -> str:
    """The name that `text_cell` wrote."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
