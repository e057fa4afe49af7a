"""`exactinduct identify`."""

from typing import Annotated

from exactinduct.cli import options, output
from exactinduct.exact import Real
from exactinduct.predictors import Chain
lazy from exactinduct.learning import identify


def show(title: str, chain: Chain) -> None:
    """Print a chain that starts in state 0, a state to a line."""
    output.say(title)
    rows = (
        [name, *(f"{Real(p)} -> {to}" if p else "0" for p, to in zip(row, moves, strict=True))]
        for name, row, moves in zip(chain.names, chain.rows.values(), chain.automaton.following, strict=False)
    )
    output.table(["state", *chain.alphabet], rows)


def command(
    sequence: options.Source,
    *,
    max_states: Annotated[
        int, options.option("Search the chains with up to this many states.", "K", min=1)
    ] = 3,
    alphabet: options.Symbols = None,
    reading: options.Reading,
    seconds: options.Seconds = None,
    digits: options.Digits = 6,
    as_json: options.Json = False,
) -> None:
    """Find the most valid rational chain for a sequence, and the runner-up.

    Example:
      exactinduct identify examples/learning/even.txt --max-states 4
    """
    past = reading.sequence(sequence, options.alphabet(alphabet))
    found = identify(past, past.alphabet, max_states, seconds=seconds)
    if as_json:
        keys = ["chain", "runner_up", "odds", "prior", "validity", "tied"]
        output.json_line({"length": len(past), **{key: getattr(found, key) for key in keys}}, max(digits, 20))
        return
    show(f"most valid on {len(past):,} symbols, among chains with up to {max_states} states", found.chain)
    show("runner-up", found.runner_up)
    tie = f" ({len(found.tied)} chains tie exactly)" if len(found.tied) > 1 else ""
    output.say(f"odds: {found.odds.digits(digits)} to 1{tie}")
