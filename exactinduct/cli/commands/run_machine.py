"""`exactinduct run-machine`."""

from typing import Annotated

import typer

from exactinduct.cli import machines, options, output
lazy from exactinduct.solomonoff import Computer, assemble


def command(
    machine: machines.MachineText,
    program: Annotated[str, typer.Argument(help="The input: bits, or a Computer's instructions and bits.")],
    *,
    steps: Annotated[
        int, options.option("Give up after this many moves in a row that read nothing.", "N", min=1)
    ] = 100_000,
    names: options.Names,
    as_json: options.Json = False,
) -> output.Status:
    """Run a machine on one input. The status is 3 if it is still running at the end.

    Example:
      exactinduct run-machine "Computer()" "+.>.<."
    """
    m = machines.machine(machine, names)
    run = m.run(assemble(program) if isinstance(m, Computer) else program, steps=steps)
    if as_json:
        output.json_line(run._asdict())
    else:
        output.say(f"{run.status}, with the output {run.output!r}")
    return output.Status.UNDECIDED if run.status == "running" else output.Status.DONE
