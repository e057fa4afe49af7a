"""`exactinduct vectors`."""

import json
from typing import Annotated

from exactinduct.cli import options, output
from exactinduct.cli.commands.audit import Seed, UpTo
from exactinduct.files import write_atomically
lazy from exactinduct.testing import vectors


def command(
    model: options.Model,
    *,
    to: options.Output = None,
    up_to: UpTo = None,
    examples: Annotated[int, options.option("How many longer sequences to list.", "N")] = 100,
    digits: options.Digits = 20,
    seed: Seed = 0,
    names: options.Names,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Write exact test vectors of a model as JSON, to a file or to standard output.

    Example:
      exactinduct vectors "CTW(3)" --output ctw3.json
    """
    options.check_outputs(to, force=force)
    found = vectors(names.model(model), up_to=up_to, examples=examples, digits=digits, seed=seed)
    if to is None:
        output.json_line(found)
        return
    write_atomically(to, json.dumps(found) + "\n", overwrite=force)
    if as_json:
        output.json_line({"output": to, "cases": len(found["cases"])})
    else:
        output.say(f"{to}: {len(found['cases']):,} cases")
