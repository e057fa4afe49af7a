"""`exactinduct turing`."""

from typing import Annotated

import typer

from exactinduct.cli import options, output
from exactinduct.predictors.alphabet import abbreviated
lazy from exactinduct.solomonoff import TuringMachine


def command(
    machine: Annotated[str, typer.Argument(help="A machine in the busy-beaver text form.")],
    *,
    steps: Annotated[int, options.option("Give up after this many steps.", "N", min=1)] = 10**8,
    blank: Annotated[int, options.option("The symbol that fills the tape.", "SYMBOL")] = 0,
    as_json: options.Json = False,
) -> output.Status:
    """Run one Turing machine. The status is 3 if it has not halted at the end.

    Example:
      exactinduct turing 1RB1LB_1LA1RZ
    """
    with output.progress("steps") as progress:
        run = TuringMachine(machine).run(steps=steps, blank=blank, progress=progress)
    if as_json:
        output.json_line(vars(run))
    else:
        end = "halted" if run.halted else "still running"
        output.say(
            f"{end} after {run.steps:,} steps, with {run.ones:,} cells not 0: {abbreviated(run.output)}"
        )
        if not run.halted and run.steps < steps:
            output.note("The tape met the limit `length`. Raise it with --limit length=...")
    return output.Status.DONE if run.halted else output.Status.UNDECIDED
