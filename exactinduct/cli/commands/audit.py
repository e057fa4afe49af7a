"""`exactinduct audit`."""

from typing import Annotated

import typer

from exactinduct.cli import options, output
from exactinduct.cli.options import option
lazy from exactinduct.testing import Command, audit

UpTo = Annotated[int | None, option("The greatest length. By default 4096.", "N")]
Seed = Annotated[int, option("The seed that picks the longer sequences.", "K")]


def command(
    model: options.Model,
    program: Annotated[list[str], typer.Argument(help="The program and its arguments, after --.")],
    *,
    gives: Annotated[
        str, option("log-probability, entropy, probability, row, log-row, rows or log-rows.", "WHAT")
    ] = "log-probability",
    unit: Annotated[str, option("nats or bits.", "UNIT", "--unit")] = "nats",
    integers: Annotated[
        bool, option("Write places in the alphabet, parted by spaces.", None, "--integers")
    ] = False,
    up_to: UpTo = None,
    atol: Annotated[str | None, option("The absolute tolerance: 1e-9, or 0 for a probability.", "X")] = None,
    rtol: Annotated[str, option("The relative tolerance.", "X")] = "1e-9",
    exhaustive: Annotated[int | None, option("Try every sequence up to this length.", "N")] = None,
    examples: Annotated[int | None, option("How many longer sequences to try. By default 200.", "N")] = None,
    seconds: options.Seconds = None,
    seed: Seed = 0,
    timeout: Annotated[float, option("Seconds to wait for one answer.", "S")] = 10,
    allow_undecided: Annotated[
        bool, option("Exit with 0, and not 3, if no fault is found.", None, "--allow-undecided")
    ] = False,
    names: options.Names,
    as_json: options.Json = False,
) -> output.Status:
    """Check a program's floats against an exact model.

    The program reads one sequence a line, and answers each with one line of numbers. The status is 1 if it is
    wrong, 0 if it was right on every sequence, and 3 if it was right on all that were tried. For CI, pass
    --allow-undecided.

    Example:
      exactinduct audit "CTW(1)" --gives entropy --unit bits -- ./my_ctw --depth 1
    """
    with Command(program, timeout=timeout) as function, output.progress("sequences") as progress:
        found = audit(
            function,
            names.model(model),
            up_to=up_to,
            gives=gives,
            unit=unit,
            takes="list" if integers else "string",
            atol=atol,
            rtol=rtol,
            exhaustive=exhaustive,
            examples=examples,
            seconds=seconds,
            seed=seed,
            progress=progress,
        )
    if as_json:
        output.json_line(found.as_dict())
    else:
        output.say(found)
    return (
        output.Status.DONE
        if allow_undecided and found.status == "undecided"
        else output.Status.of(found.status)
    )
