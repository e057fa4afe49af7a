"""`exactinduct should-merge`."""

from typing import Annotated

import typer

from exactinduct.cli import options, output
from exactinduct.cli.commands.identify import show
lazy from exactinduct.learning import should_merge
lazy from exactinduct.learning.arguments import finite_state

State = Annotated[str, typer.Argument(help="A state of the chain, or a context of the Markov source.")]


def command(
    chain: options.Model,
    a: State,
    b: State,
    sequence: options.Source,
    *,
    reading: options.Reading,
    names: options.Names,
    digits: options.Digits = 6,
    as_json: options.Json = False,
) -> None:
    """Say whether the data favour merging two states of a chain.

    Example:
      exactinduct should-merge "Markov({'0': [1/2, 1/2], '1': [1/2, 1/2]})" 0 1 examples/learning/even.txt
    """
    f = finite_state(names.model(chain), "should-merge")
    typed = {
        ",".join(name) if isinstance(name, tuple) else str(name): name for name in map(f.state_name, f.rows)
    }
    found = should_merge(f, typed.get(a, a), typed.get(b, b), reading.sequence(sequence, f.alphabet))
    if as_json:
        parts = {key: getattr(found, key) for key in ("odds", "groups", "apart", "merged")}
        output.json_line({"merge": bool(found), **parts}, max(digits, 20))
        return
    output.say(
        f"{'merge' if found else 'keep apart'}: the odds on merging are {found.odds.digits(digits)} to 1"
    )
    show("apart", found.apart)
    show(f"merged: {'; '.join(' = '.join(map(str, group)) for group in found.groups)}", found.merged)
