"""`exactinduct table`."""

import re
from base64 import b64decode, b64encode
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from exactinduct.cli import answering, asking, options, output
from exactinduct.cli.options import option
from exactinduct.errors import InvalidInput, brief
from exactinduct.files import write_atomically
from exactinduct.formats import questions, sources
from exactinduct.verification import Table
lazy from exactinduct.plots import canvas, worst_by_length

_SUFFIXES = {"csv": "csv", "tex": "latex", "txt": "text"}


def _columns(items: list[str]) -> dict[str, str]:
    columns = {}
    for item in items:
        titled = re.fullmatch(r"([^=()<>!]+)=(?!=)(.+)", item, re.DOTALL)
        title, text = (part.strip() for part in (titled.groups() if titled else (item, item)))
        if title in columns:
            raise InvalidInput(
                f"Two columns have the title {brief(title)}. Give each its own, as TITLE=EXPR."
            )
        columns[title] = text
    return columns


def _show(
    format: str, digits: int, picture: str | None, question: questions.Question, table: Table
) -> answering.Shown:
    if format == "text":
        header, *rows = table.cells(digits)
        units = {title: cells[0].unit for title, cells in table.columns.items() if cells[0].unit}
        notes = (f"\nThe entropies of {brief(title)} are in {unit}." for title, unit in units.items())
        one = set(units.values())
        text = output.aligned(header, rows) + (
            f"\nEntropies are in {one.pop()}." if len(one) == 1 else "".join(notes)
        )
    else:
        text = table.to_csv(digits).rstrip("\n") if format == "csv" else table.latex(digits)
    shown = {"text": text, "bare": format != "text", "objects": table.as_dicts()}
    if picture is not None:  # what a worker sends back, and a checkpoint keeps, is JSON
        shown["picture"] = b64encode(canvas.encoded(worst_by_length(table), picture)).decode()
    return shown


def command(
    columns: Annotated[list[str], typer.Argument(help="Each EXPR or TITLE=EXPR; or a TOML problem file.")],
    *,
    lengths: Annotated[str | None, option("Such as 10,100,1000 or 1..20 or 10..100:10.", "LIST")] = None,
    up_to: Annotated[int | None, option("The lengths 1 to N.", "N", min=1)] = None,
    format: Annotated[str | None, option("text, csv or latex.", "FORMAT", "--format")] = None,
    to: Annotated[
        Path | None, option("Write to this .csv, .tex or .txt file.", "FILE", "--output", "-o")
    ] = None,
    plot: options.Plot = None,
    force: options.Force = False,
    digits: options.Digits = 10,
    ask: asking.Asking,
) -> output.Status:
    """Tabulate the largest value of some expressions at each length.

    --plot draws the columns by length, and dashes those with "bound" in their title.

    Example:
      exactinduct table "KT=regret(KT(), MaxLikelihood())" "bound=ln(n)/2 + ln(2)" --lengths 1,10,100
    """
    if lengths is not None and up_to is not None:
        raise InvalidInput("--lengths and --up-to each give the lengths. Keep one.")
    lengths = lengths if up_to is None else f"1..{up_to}"
    wanted = None if lengths is None else questions.lengths(lengths)
    text = columns[0] if len(columns) == 1 and asking.is_file(columns[0]) else _columns(columns)
    asked = ask.questions("table", text, lengths=wanted)
    asking.need_scope(asked, "lengths")
    format = sources.choice(format or _SUFFIXES.get(sources.suffix_of(to or ""), "text"), _SUFFIXES.values())
    if len(asked) > 1 and (to is not None or plot is not None or format == "csv"):
        raise InvalidInput(f"There are {len(asked)} tables, and a file holds one. Choose it with --only.")
    options.check_outputs(to, plot=plot, checkpoints=[ask.workers.checkpoint], force=force)

    def save(_: int, shown: answering.Shown) -> None:
        if to is not None:
            write_atomically(to, shown["text"] + "\n", overwrite=force)
        if plot is not None:
            write_atomically(plot, b64decode(shown["picture"]), overwrite=force)

    show = partial(_show, format, digits, None if plot is None else plot.suffix)
    return answering.run(asked, show, ask, after=save, quiet=to is not None)
