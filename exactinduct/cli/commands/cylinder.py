"""`exactinduct cylinder`."""

from typing import Annotated, Any

import typer

from exactinduct.cli import options, output
from exactinduct.limits import time_limit
lazy from exactinduct.learning import cylinder


def command(
    f: options.Model,
    allowed: Annotated[
        list[str], typer.Argument(help="POSITION=SYMBOLS, counted from 0: 5=ab, or 5=sun,fog.")
    ],
    *,
    names: options.Names,
    seconds: options.Seconds = None,
    digits: options.Digits = 12,
    as_json: options.Json = False,
) -> None:
    """Give the chance that each of some positions holds one of its allowed symbols.

    Example:
      exactinduct cylinder "Laplace()" 0=1 5=1
    """
    model = names.model(f)
    wanted: dict[Any, Any] = {
        position: text if text in model.alphabet else options.alphabet(text)
        for position, text in options.assignments(allowed, "A position", "5=01").items()
    }
    with time_limit(seconds):
        chance = cylinder(model, wanted)
    if as_json:
        output.json_line({"probability": chance})
    else:
        output.say(output.number(chance, digits))
