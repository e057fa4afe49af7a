"""`exactinduct prior`."""

from typing import Annotated, Any

import typer

from exactinduct.cli import machines, options, output


def command(
    machine: machines.MachineText,
    outputs: Annotated[list[str], typer.Argument(help="One or more strings of symbols.")],
    *,
    effort: machines.Effort = None,
    feed: machines.Input,
    names: options.Names,
    digits: options.Digits = 12,
    as_json: options.Json = False,
) -> None:
    """Give a machine's algorithmic probability M of some strings, and their shortest descriptions.

    With --effort it gives bounds on M alone, for a machine of any size.

    Example:
      exactinduct prior "Computer(4)" 0000 0101 0110
      exactinduct prior "Computer()" 0101 --effort 100000
    """
    m = feed.machine(machine, names)
    rows = []
    for text in outputs:
        x, found = machines.symbols(text, m), dict[str, Any]()
        with machines.progress():
            if effort:
                found["low"], found["high"] = ends = m.bounds(x, effort=effort)
                rows.append([text, machines.interval(ends, digits)])
            else:
                found = {"probability": m.probability(x), "shortest": (bits := m.shortest(x))}
                shortest = "none" if bits is None else bits or "the empty input"
                rows.append([text, machines.number(found["probability"], digits), shortest])
        if as_json:
            output.json_line({"output": text, **found})
    if not as_json:
        output.table(["output", "M", "shortest description"][: len(rows[0])], rows)
