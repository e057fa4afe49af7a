"""What the command line prints. Rich loads on a terminal only, and never reads users' text as markup."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from enum import IntEnum
from fractions import Fraction
from typing import Any

lazy from rich import box
lazy from rich import progress as parts
lazy from rich.console import Console
lazy from rich.table import Table
lazy from rich.text import Text

from exactinduct.exact import Q, Real, fraction

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NUMERIC = re.compile(r"|inf|-inf|[-+]?[0-9][-+0-9.,/E%]*")
_QUIET_SECONDS = 0.4  # a run shorter than this shows no progress, and so never loads Rich
_REFRESH_SECONDS = 0.1


class Status(IntEnum):
    """The exit statuses."""

    DONE = 0
    REFUTED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    FAULT = 70
    BROKEN_PIPE = 141

    @staticmethod
    def of(*verdicts: str) -> Status:
        """The status for some verdicts, each "holds", "refuted" or "undecided"."""
        if "refuted" in verdicts:
            return Status.REFUTED
        return Status.DONE if all(verdict == "holds" for verdict in verdicts) else Status.UNDECIDED


def inert(text: object) -> str:
    """Text with its control characters spelled out, so that a name from a file cannot drive the terminal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], str(text))


def say(text: object = "") -> None:
    """Print a result on standard output."""
    print(inert(text), flush=True)


def note(text: object) -> None:
    """Print something that is not the result, on standard error."""
    print(inert(text), file=sys.stderr)


def number(value: Any, digits: int = 12) -> str:
    """An exact number for a reader: as it is if that is short, and its first digits unless it is whole."""
    real = Real(value)
    exact = real.exact()
    if exact is None or len(exact) > 100:
        return f"about {real.digits(digits)}"
    return exact if real.infinite or exact.lstrip("-").isdigit() else f"{exact} (about {real.digits(digits)})"


def jsonable(value: Any, digits: int = 20) -> Any:
    """A value for `json.dumps`. Rationals and huge integers become text in full, and a `Real` its digits."""
    if isinstance(value, Mapping):
        return {str(key): jsonable(item, digits) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(item, digits) for item in value]
    if isinstance(value, Real):
        return value.digits(digits)
    if isinstance(value, Fraction | Q) or (isinstance(value, int) and abs(value) > 2**53):
        return str(fraction(Q(int(value.numerator), int(value.denominator))))
    return value if value is None or isinstance(value, str | int | float) else str(value)


def json_line(value: Mapping[str, Any], digits: int = 20) -> None:
    """Print one JSON object on one line."""
    print(json.dumps(jsonable(value, digits)), flush=True)


def _cells(header: Sequence[object], rows: Iterable[Sequence[object]]) -> tuple[list[list[str]], list[bool]]:
    """The cells as text, and which columns hold numbers, to be set flush right."""
    cells = [[" ".join(inert(cell).splitlines()) for cell in row] for row in (header, *rows)]
    return cells, [all(map(_NUMERIC.fullmatch, column[1:])) for column in zip(*cells, strict=True)]


def aligned(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """A table as plain text."""
    cells, right = _cells(header, rows)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    padded = (
        [c.rjust(w) if r else c.ljust(w) for c, w, r in zip(row, widths, right, strict=True)] for row in cells
    )
    return "\n".join("  ".join(row).rstrip() for row in padded)


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """Print a table. No cell is ever cut short."""
    if len(listed := list(rows)) <= 1000 and sys.stdout.isatty():
        _rich_table(*_cells(header, listed))
    else:
        say(aligned(header, listed))


def _rich_table(cells: list[list[str]], right: list[bool]) -> None:
    shown = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title, flush_right in zip(cells[0], right, strict=True):
        shown.add_column(Text(title), justify="right" if flush_right else "left", overflow="fold")
    for row in cells[1:]:
        shown.add_row(*map(Text, row))
    Console().print(shown)


@contextmanager
def progress(what: str) -> Iterator[Callable[[int, int | None], None] | None]:
    """A callback `(done, total)` that draws a bar on standard error, or None if that is no terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    due, bar = time.monotonic() + _QUIET_SECONDS, None

    def report(done: int, total: int | None) -> None:
        nonlocal due, bar
        if time.monotonic() >= due:
            bar = bar or stack.enter_context(_bar(what))
            bar.update(bar.task_ids[0], completed=done, total=total, refresh=True)
            due = time.monotonic() + _REFRESH_SECONDS

    with ExitStack() as stack:
        yield report


def _bar(what: str) -> Any:
    # It has no thread of its own, since workers may be forked while it shows.
    bar = parts.Progress(
        parts.TextColumn("{task.description}", markup=False),
        parts.BarColumn(),
        parts.MofNCompleteColumn(),
        parts.TimeElapsedColumn(),
        console=Console(stderr=True, soft_wrap=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    )
    bar.add_task(inert(what), total=None)
    return bar
