"""`exactinduct most-valid`."""

from typing import Annotated

import typer

from exactinduct.cli import options, output
from exactinduct.errors import InvalidInput, brief
lazy from exactinduct.learning import Countable

Collection = Annotated[str, typer.Argument(help="RationalCoins(), RationalChains() or DeterministicRules().")]


def countable(text: str, names: options.Names) -> Countable:
    """The collection that an argument means."""
    if not isinstance(meant := names.constant(text), Countable):
        raise InvalidInput(f"{brief(text)} is no countable collection. Give one like RationalCoins().")
    return meant


def command(
    collection: Collection,
    sequence: options.Source,
    *,
    reading: options.Reading,
    names: options.Names,
    seconds: options.Seconds = None,
    as_json: options.Json = False,
) -> None:
    """Find the most valid experts among all those of a countable collection.

    Example:
      exactinduct most-valid "RationalCoins()" examples/learning/even.txt
    """
    experts = countable(collection, names)
    past = reading.sequence(sequence, experts.alphabet)
    best = experts.most_valid(past, seconds=seconds)
    if as_json:
        found = {"most_valid": best, "experts": list(map(experts.expert, best))}
        output.json_line({"length": len(past), **found, "validity": experts.validity(best[0], past)})
    else:
        output.table(["index", "expert"], [[i, experts.expert(i)] for i in best])
