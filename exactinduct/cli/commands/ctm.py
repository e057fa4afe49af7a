"""`exactinduct ctm`."""

from itertools import islice
from typing import Annotated

import typer

from exactinduct.cli import options, output
lazy from exactinduct.solomonoff import ctm
lazy from exactinduct.solomonoff.coding_theorem import check_output


def command(
    states: Annotated[int, typer.Argument(help="The number of states.")],
    strings: Annotated[
        list[str] | None, typer.Argument(help="Show these outputs, not the commonest.")
    ] = None,
    *,
    steps: Annotated[int | None, options.option("Stop each machine here. 5 states need it.", "N")] = None,
    top: Annotated[int, options.option("Show this many of the commonest outputs.", "K", min=0)] = 20,
    every: Annotated[bool, options.option("Show every output.", None, "--all")] = False,
    workers: options.Workers,
    digits: options.Digits = 7,
    as_json: options.Json = False,
) -> None:
    """Count the outputs of all small Turing machines, and give each string's complexity in bits.

    Example:
      exactinduct ctm 4 0101 0110
      exactinduct ctm 5 --steps 500 --checkpoint ctm5.json --all --json
    """
    wanted = list(map(check_output, strings or ()))  # a slip is reported before the long run
    with output.progress("parts") as progress:
        found = ctm(states, steps=steps, progress=progress, **vars(workers))
    shown = wanted or islice(found.counts, None if every else top)
    rows = ((x, found.counts[x], found.complexity(x).digits(digits)) for x in shown)
    if as_json:
        totals = {name: getattr(found, name) for name in ("states", "steps", "machines", "halting")}
        output.json_line(totals | {"outputs": len(found.counts)})
        for row in rows:
            output.json_line(dict(zip(("output", "count", "complexity"), row, strict=True)))
    else:
        output.say(
            f"{found.machines:,} machines, each on two blank tapes: {found.halting:,} runs halt by step "
            f"{found.steps:,}, with {len(found.counts):,} outputs"
        )
        output.table(["output", "runs", "bits"], ([x, f"{count:,}", bits] for x, count, bits in rows))
