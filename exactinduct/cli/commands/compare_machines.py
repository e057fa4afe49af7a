"""`exactinduct compare-machines`."""

from typing import Annotated

from exactinduct.cli import machines, options, output
from exactinduct.predictors.alphabet import abbreviated
lazy from exactinduct.solomonoff import difference


def command(
    first: machines.MachineText,
    second: machines.MachineText,
    *,
    up_to: Annotated[int, options.option("Compare on every output up to this length.", "N", min=1)] = 6,
    normalized: Annotated[
        bool, options.option("Compare the normalized priors, and not M.", None, "--normalized")
    ] = False,
    names: options.Names,
    digits: options.Digits = 12,
    as_json: options.Json = False,
) -> None:
    """Find the most bits by which each of two machines' priors is ahead of the other's.

    Example:
      exactinduct compare-machines "Computer(2)" "Computer(3)" --up-to 6
    """
    pair = machines.machine(first, names), machines.machine(second, names)
    with output.progress("lengths") as progress:
        leads = difference(*pair, up_to=up_to, normalized=normalized, progress=progress)._asdict()
    if as_json:
        for which, lead in leads.items():
            output.json_line({"machine": which, "bits": lead.value, "witness": lead.witness}, digits)
    else:
        rows = (
            [which, lead.value.digits(digits), abbreviated(lead.witness)] for which, lead in leads.items()
        )
        output.table(["machine", f"greatest lead in bits, up to length {up_to}", "at"], rows)
