"""`exactinduct retrieve`."""

from itertools import islice
from typing import Annotated

import typer

from exactinduct.cli import machines, options, output
from exactinduct.errors import brief
from exactinduct.exact import log2
lazy from exactinduct.formats.sources import read_text
lazy from exactinduct.solomonoff import retrieve


def command(
    query: Annotated[str, typer.Argument(help="The new data, a character a symbol.")],
    items: Annotated[list[str] | None, typer.Argument(help="The stored items.")] = None,
    *,
    file: Annotated[
        str | None, options.option("More items, one a line; - for standard input.", "FILE")
    ] = None,
    order: Annotated[int, options.option("The length of the contexts.", "K", min=0)] = 1,
    alphabet: options.Symbols = None,
    top: Annotated[int | None, options.option("Keep only the best so many.", "K", min=1)] = None,
    digits: options.Digits = 6,
    as_json: options.Json = False,
) -> None:
    """Rank stored items by the bits that each saves in coding a query.

    Example:
      exactinduct retrieve ababa abababab aabbaabb aaaaaaaa
    """
    lines = [] if file is None else [line.strip() for line in read_text(file).split("\n")]
    with output.progress("items") as progress:
        stored, symbols = [*(items or ()), *filter(None, lines)], options.alphabet(alphabet)
        scores = retrieve(query, stored, order=order, alphabet=symbols, progress=progress)
    best = [(item, score, log2(score).digits(digits)) for item, score in islice(scores.items(), top)]
    if as_json:
        for row in best:
            output.json_line(dict(zip(("item", "score", "bits"), row, strict=True)))
    else:
        rows = ([brief(item), machines.number(score, digits), bits] for item, score, bits in best)
        output.table(["item", "score", "bits saved"], rows)
