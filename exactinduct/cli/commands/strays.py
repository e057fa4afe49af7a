"""`exactinduct strays`."""

from typing import Annotated, Literal

from exactinduct.cli import options, output
from exactinduct.cli.commands.alpha import Bias, Gap
from exactinduct.exact import Real
lazy from exactinduct.learning import ever_strays, strays


def command(
    q: Bias,
    delta: Gap,
    *,
    length: Annotated[int, options.option("The number of tosses.", "N", min=1)],
    alpha: Annotated[bool, options.option("Ask about reaching alpha(Q, DELTA).", None, "--alpha")] = False,
    names: options.Names,
    digits: options.Digits = 6,
    as_json: options.Json = False,
) -> None:
    """Give the chance that a coin's frequency is further than DELTA from Q, and bound its ever being so later.

    With --alpha, a negative DELTA asks about the upper coin. Put it after --.

    Example:
      exactinduct strays 1/2 1/10 --length 100
      exactinduct strays --length 100 --alpha -- 3/5 -1/10
    """
    past: Literal["alpha", "delta"] = "alpha" if alpha else "delta"
    coins = names.constant(q), names.constant(delta)
    now, later = strays(*coins, length, past), ever_strays(*coins, length, past)
    if as_json:
        output.json_line({"past": past, "length": length, "chance": now, "ever_after_at_most": later})
    else:
        output.say(f"at {length} tosses: {output.number(now, digits)}")
        output.say(f"ever after that: at most {Real(later).digits(digits, 'up')}")
