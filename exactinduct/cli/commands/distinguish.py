"""`exactinduct distinguish`."""

from dataclasses import asdict
from typing import Annotated

from exactinduct.cli import options, output
from exactinduct.errors import brief
from exactinduct.predictors.alphabet import abbreviated
lazy from exactinduct.learning import distinguish

_CHANCES = {
    "distinguishable": ("under_f", "under_g"),
    "rival ruled out by a zero": ("g_ruled_out", "f_ruled_out"),
    "either": ("g_rejected", "f_rejected"),
}


def command(
    f: options.Model,
    g: options.Model,
    *,
    after: Annotated[str | None, options.option("A prefix: its symbols, or a file.", "SEQUENCE")] = None,
    reading: options.Reading,
    names: options.Names,
    digits: options.Digits = 6,
    as_json: options.Json = False,
) -> None:
    """Give the exact chances that two chains end up distinguishable.

    Example:
      exactinduct distinguish "Bernoulli(1/2)" "Markov({'0': [1/2, 1/2], '1': [1, 0]})" --after 01
    """
    first, second = names.model(f), names.model(g)
    found = distinguish(first, second, reading.sequence(after, first.alphabet) if after else "")
    chances = {name: getattr(found, name) for pair in _CHANCES.values() for name in pair}
    classes = {"f": found.classes_under_f, "g": found.classes_under_g}
    if as_json:
        listed = {f"classes_under_{side}": list(map(asdict, parts)) for side, parts in classes.items()}
        output.json_line({**chances, "distinguishable": found.distinguishable, **listed})
        return
    shown = {
        name: "prefix impossible" if p is None else output.number(p, digits) for name, p in chances.items()
    }
    output.table(
        ["chance", "under f", "under g"], [[what, shown[a], shown[b]] for what, (a, b) in _CHANCES.items()]
    )
    for side, parts in classes.items():
        for part in parts:
            where = f"after {abbreviated(part.word)}" if part.word else "from here on"
            output.say(f"under {side}, {where}, the states stay among {brief(part.pairs, 200)}")
