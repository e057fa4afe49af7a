"""Transition matrices in CSV, with a header, row labels, both or neither. A row holds the moves out of a state."""

import re
from itertools import islice

from exactinduct.errors import InvalidInput, brief
from exactinduct.formats.diagrams import Diagram, numbered, written
from exactinduct.formats.sources import Report, located
from exactinduct.formats.symbols import plain_word
from exactinduct.formats.tables import Table, cell_text, is_number, text_cell
from exactinduct.predictors.alphabet import Alphabet


def read(text: str, name: str, report: Report) -> Diagram:
    """The chain of a matrix. A square one has one row more than columns for a header, and one fewer for labels."""
    table = Table(text, name, report=report)
    rows = list(islice(table.rows(), table.width + 2))
    header, width = table.header, table.width
    header = [header[0].removeprefix("# "), *header[1:]]  # as NumPy marks its header
    edge = [*header[1:], *(row.cells[0] for row in rows[1:])]
    # A corner that is no number is a bad first entry, if numbers that name no states stand beside it and below it.
    entries = (
        all(map(is_number, edge)) and set(edge[: width - 1]) != set(edge[width - 1 :]) and _fractional(edge)
    )
    both = len(rows) == width > 1 and not is_number(header[0]) and not entries
    has_header, has_labels = both or len(rows) == width + 1, both or len(rows) == width - 1
    body = rows[has_header:]
    for row in body:
        table.check_width(row)
    columns, labels = header[has_labels:] * has_header, [row.cells[0] for row in body if has_labels]
    if len(body) != width - has_labels or (
        not both and (_fractional(columns + labels) or "" in columns + labels)
    ):
        raise InvalidInput(
            f"{name} has {sum(1 for _ in table.rows()):,} row(s) of {width:,} cell(s), counting labels, and that is "
            "no square matrix. Give one row and one column for each state, any labels first, and no totals or notes."
        )
    found = numbered(len(body), text)
    order = list(range(len(body)))
    if columns or labels:
        columns, labels = _names(columns, table), _names(labels, table)
        found.names = labels or columns
        found.symbols, found.start = list(found.names), _usual_start(found.names)
        order = _order(columns, labels, table) if both else order
    for state, row in enumerate(body):
        found.lines[state] = row.line
        cells = zip(order, row.cells[has_labels:], strict=True)
        with located(table.at(row)):
            found.moves[state] = {target: table.number(cell) for target, cell in cells if cell != "0"}
    return found


def _usual_start(names: list[str]) -> int:
    """A matrix starts as a `Markov` source does, after the first symbol of its own alphabet."""
    return names.index(next(symbol for symbol in Alphabet.inferred(names) if symbol in names))


def _fractional(cells: list[str]) -> bool:
    """Whether some cell looks more like a probability than a label."""
    return any(is_number(cell) and not plain_word(cell).isdigit() for cell in cells)


def _whole(names: list[str]) -> list[str]:
    """Labels such as 0.0 and 1.0, which pandas takes from a column of floats, as 0 and 1."""
    whole = all(is_number(name) and plain_word(name).isdigit() for name in names)
    return [*map(plain_word, names)] if whole else names


def _names(cells: list[str], table: Table) -> list[str]:
    names = _whole([cell_text(cell) for cell in cells])
    if "" in names or len(set(names)) < len(names):
        raise InvalidInput(f"In {table.name}, the labels {brief(names, 100)} must differ, and none be empty.")
    return names


def _order(columns: list[str], labels: list[str], table: Table) -> list[int]:
    """The row of the state that each column names."""
    unprefixed = [re.sub(r"^[VX](?=[0-9])", "", column) for column in columns]  # R's own names
    for spelling in (str, str.casefold):
        rows = {spelling(label): at for at, label in enumerate(labels)}
        for names in (columns, unprefixed):
            if len(rows) == len(labels) and rows.keys() == set(map(spelling, names)):
                return [rows[spelling(name)] for name in names]
    raise InvalidInput(
        f"In {table.name}, the columns are {brief(columns, 100)} but the rows are {brief(labels, 100)}. "
        "Label both with the same states."
    )


def write(chain: Diagram, report: Report) -> str:
    """A matrix as pandas writes one."""
    if chain.names != chain.symbols:
        raise InvalidInput(
            "A matrix has one state for each symbol, and this chain's last symbol does not tell its state. "
            "Write it as DRN or DOT."
        )
    pairs = zip(chain.names, _whole(chain.names), strict=True)
    if odd := [name for name, read_as in pairs if name != read_as.strip() or not name.isprintable()]:
        raise InvalidInput(f"CSV cannot hold the symbol {brief(odd[0])}. Write the chain as DRN or DOT.")
    read_back = Alphabet.inferred(chain.names)
    if read_back != chain.alphabet:
        report(f"CSV keeps no alphabet. Read it back with alphabet={brief(chain.alphabet)}.")
    if chain.start != _usual_start(chain.names) and len({tuple(row.items()) for row in chain.moves}) > 1:
        report(f"CSV keeps no start. Read it back with start={brief(chain.names[chain.start])}.")
    lines = [",".join(["", *map(text_cell, chain.names)])]
    for name, moves in zip(chain.names, chain.moves, strict=True):
        cells = (written(moves[target]) if target in moves else "0" for target in range(len(chain.names)))
        lines.append(",".join([text_cell(name), *cells]))
    return "\n".join(lines) + "\n"
