"""`exactinduct climb`."""

from typing import Annotated

import typer

from exactinduct.cli import machines, options, output
lazy from exactinduct.solomonoff import hill_climb


def command(
    target: Annotated[
        str, typer.Argument(help="The organism to reach. Fitness counts the places that match it.")
    ],
    start: Annotated[str, typer.Argument(help="The bits of the first code.")],
    *,
    code: Annotated[
        str | None,
        options.option("The machine that decodes the bits. By default they are the organism.", "MACHINE"),
    ] = None,
    names: options.Names,
    digits: options.Digits = 12,
    as_json: options.Json = False,
) -> None:
    """Give the exact expected time of hill climbing by one-bit mutations of a code.

    Example:
      exactinduct climb 11001111 0100 --code examples/solomonoff/doubling.toml
    """
    decoder = None if code is None else machines.machine(code, names)
    with output.progress("codes") as progress:
        goal = machines.symbols(target, decoder) if decoder else target
        found = hill_climb(goal, start, code=decoder, progress=progress)
    if as_json:
        output.json_line(vars(found), digits)
    else:
        chance, steps = (
            machines.number(value, digits) for value in (found.probability, found.expected_steps)
        )
        output.say(f"expected steps: {steps}\nprobability of ever reaching the target: {chance}")
