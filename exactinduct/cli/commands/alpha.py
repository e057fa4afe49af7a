"""`exactinduct alpha`."""

from typing import Annotated

import typer

from exactinduct.cli import options, output
lazy from exactinduct.claims import alpha
lazy from exactinduct.verification.verdict import in_full

Bias = Annotated[str, typer.Argument(help="The coin's chance of heads.")]
Gap = Annotated[str, typer.Argument(help="How far the other coin's chance lies above it.")]


def command(
    q: Bias, delta: Gap, *, names: options.Names, digits: options.Digits = 12, as_json: options.Json = False
) -> None:
    """Give the frequency of heads at which the coins Q and Q + DELTA are equally likely.

    Example:
      exactinduct alpha 1/2 1/10
    """
    found = alpha(names.constant(q), names.constant(delta))
    if as_json:
        output.json_line({"alpha": found, "exact": in_full(found)}, digits)
    else:
        output.say(output.number(found, digits))
