"""`exactinduct odds`."""

from typing import Annotated, Any

import typer

from exactinduct.cli import machines, options, output
from exactinduct.errors import InvalidInput
lazy from exactinduct.solomonoff import Algebraic

_EQUATIONS: dict[str, Any] = {"1": 1, "4": 4, "5": 5, "repaired": "repaired", "m": "M"}


def command(
    machine: machines.MachineText,
    history: Annotated[str, typer.Argument(help='The symbols so far; "" for none.')],
    a: Annotated[str, typer.Argument(help="One next symbol.")],
    b: Annotated[str, typer.Argument(help="The other.")],
    *,
    equation: Annotated[
        str | None, options.option("1, 4, 5, repaired or M. By default 4, or M with --effort.", "NAME")
    ] = None,
    epsilon: Annotated[
        str, options.option("The chance that the input ends at a bit; 0 is the limit.", "P")
    ] = "0",
    n: Annotated[
        int | None, options.option("Equation 5 at this n, not in the limit.", "N", "--n", "-n")
    ] = None,
    function: Annotated[
        bool, options.option("Give the odds as a function of epsilon.", None, "--function")
    ] = False,
    effort: machines.Effort = None,
    feed: machines.Input,
    names: options.Names,
    digits: options.Digits = 12,
    as_json: options.Json = False,
) -> None:
    """Give the odds of one next symbol against another, by one of Solomonoff's equations.

    Example:
      exactinduct odds "Computer(3)" 0101 0 1 --equation M
    """
    m = feed.machine(machine, names)
    name = equation or ("M" if effort else "4")
    asked, which = (machines.symbols(history, m), a, b), _EQUATIONS.get(name.lower(), name)
    if (effort and (function or n is not None)) or (function and epsilon != "0"):
        raise InvalidInput("--function goes with neither --epsilon nor --effort, and --effort not with --n.")
    found: dict[str, Any]
    with machines.progress():
        if function:
            found = {"function": m.odds_function(*asked, equation=which, n=n)}
            shown = str(found["function"])
        elif effort:
            ends = m.odds_bounds(*asked, equation=which, epsilon=epsilon, effort=effort)
            found, shown = {"low": ends[0], "high": ends[1]}, machines.interval(ends, digits)
        else:
            odds = m.odds(*asked, equation=which, epsilon=epsilon, n=n)
            found, shown = {"odds": odds}, machines.number(odds, digits)
            if isinstance(odds, Algebraic):
                found = {
                    "odds": odds.digits(digits),
                    "polynomial": list(map(output.jsonable, odds.polynomial)),
                }
    if as_json:
        output.json_line({"equation": which, **found}, digits)
    else:
        output.say(f"odds of {a} to {b} by {'M' if which == 'M' else f'equation {which}'}: {shown}")
