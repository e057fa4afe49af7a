"""`exactinduct evidence`."""

from typing import Annotated

from exactinduct.cli import options, output
lazy from exactinduct.solomonoff import conflicting_evidence, withdrawn_equation6

Table = tuple[str, str, str]


def command(
    *,
    first: Annotated[
        Table, options.option("The chance of an attribute, and of the outcome with and without it.", "S P R")
    ],
    second: Annotated[Table, options.option("The same for the other attribute.", "S P R")],
    v_over_r: Annotated[str, options.option("p(V)/p(R), for the withdrawn Equation (6).", "RATIO")] = "0",
    digits: options.Digits = 6,
    as_json: options.Json = False,
) -> output.Status:
    """Choose between two conflicting tables by Solomonoff's Preface C, corrected. The status is 3 on a tie.

    Example:
      exactinduct evidence --first 1/2 9/10 1/2 --second 1/2 4/5 3/5
    """
    found, withdrawn = conflicting_evidence(first, second), withdrawn_equation6(first[1], second[1], v_over_r)
    if as_json:
        output.json_line(vars(found) | {"equation6": withdrawn}, digits)
    else:
        choice = f"table {found.table} is the more informative" if found.table else "the tables tie"
        output.say(choice if found.probability is None else f"probability {found.probability}: {choice}")
        output.say(f"  A = {found.a.digits(digits)} and B = {found.b.digits(digits)}, in nats")
        output.say(f"  the withdrawn Equation (6) gives {output.number(withdrawn, digits)}, which is odds")
    return output.Status.UNDECIDED if found.probability is None else output.Status.DONE
