"""`exactinduct distance`."""

from exactinduct.cli import options, output
from exactinduct.exact import sqrt
lazy from exactinduct.learning import distance


def command(
    f: options.Model,
    g: options.Model,
    sequence: options.Source,
    *,
    reading: options.Reading,
    names: options.Names,
    digits: options.Digits = 12,
    as_json: options.Json = False,
) -> None:
    """Give the L2 distance between two predictors along a sequence.

    Example:
      exactinduct distance "KT()" "Laplace()" 0010
    """
    first = names.model(f)
    past = reading.sequence(sequence, first.alphabet)
    squared = distance(first, names.model(g), past, squared=True)
    if as_json:
        output.json_line({"length": len(past), "distance": sqrt(squared), "squared": squared}, digits)
    else:
        output.say(f"distance: {sqrt(squared).digits(digits)}")
        output.say(f"squared: {output.number(squared, digits)}")
