"""`exactinduct fit-curve`."""

from typing import Annotated, Any

import typer

from exactinduct.cli import machines, options, output
from exactinduct.errors import InvalidInput
from exactinduct.exact import rational
lazy from exactinduct.formats.tables import read_table
lazy from exactinduct.solomonoff import fit_curve


def _points(file: str, x: str | None, y: str | None) -> list[list[Any]]:
    table = read_table(file, heading=x, report=output.note)
    if (x is None) != (y is None):
        raise InvalidInput("--x and --y name the two columns. Give both, or neither.")
    header = [cell.casefold() for cell in table.header]
    wanted = (x, y) if x is not None and y is not None else ("x", "y") if {"x", "y"} <= set(header) else ()
    if not wanted and table.width - (not header[0]) != 2:
        raise InvalidInput(
            f"{table.name} has {table.width} column(s), and points need two. Name them with --x and --y."
        )
    if not (points := table.numbers(*wanted)[1]):
        raise InvalidInput(f"{table.name} has a header and no points. Add a row for each point.")
    return points


def command(
    file: Annotated[str, typer.Argument(help="A CSV file of points, or - for standard input.")],
    *,
    x: Annotated[
        str | None, options.option("The column of x. By default x, or the first.", "NAME", "--x")
    ] = None,
    y: Annotated[
        str | None, options.option("The column of y. By default y, or the second.", "NAME", "--y")
    ] = None,
    at: Annotated[list[str] | None, options.option("Predict y at this x.", "X")] = None,
    mixture: Annotated[
        bool, options.option("Also bound the prediction of all curves up to the degree.", None, "--mixture")
    ] = False,
    degree: Annotated[int | None, options.option("Try this degree alone.", "D", min=0)] = None,
    max_degree: Annotated[int | None, options.option("Try every degree up to this.", "D", min=0)] = None,
    x_origin: Annotated[
        str | None, options.option("Count x from here, not from its least value.", "X")
    ] = None,
    x_unit: Annotated[str | None, options.option("The step of the grid in x.", "STEP")] = None,
    y_unit: Annotated[str | None, options.option("The step of the grid in y.", "STEP")] = None,
    effort: Annotated[int | None, options.option("How many residuals to bound.", "N", min=1)] = None,
    digits: options.Digits = 6,
    as_json: options.Json = False,
) -> output.Status:
    """Fit the polynomial of least total cost to some points, and predict from it.

    The status is 3 if the effort runs out before every degree is ruled out.

    Example:
      exactinduct fit-curve examples/solomonoff/points.csv --at 8
    """
    if mixture and not at:
        raise InvalidInput("--mixture predicts y at a new x. Give that with --at.")
    points, places = _points(file, x, y), [rational(place, "--at") for place in at or ()]
    grid = {"x_origin": x_origin, "x_unit": x_unit, "y_unit": y_unit}
    with output.progress("effort") as progress:
        fit = fit_curve(
            points, degree=degree, max_degree=max_degree, effort=effort, progress=progress, **grid
        )
    rows: list[dict[str, Any]] = []
    for place in places:
        likely = fit.predict(place).likeliest()
        rows += [{"x": place, "y": value, "probability": p} for value, p in likely.items()]
        if mixture:
            enclosed = fit.mixture(place, list(likely), max_degree=max_degree, effort=effort)
            for row, ends in zip(rows[-len(likely) :], enclosed, strict=True):
                row["mixture"] = ends
    status = output.Status.UNDECIDED if fit.undecided else output.Status.DONE
    if as_json:
        found = {
            name: getattr(fit, name)
            for name in ("polynomial", "coefficients", "bits", "optimal", "undecided")
        }
        scope = {"degrees": list(fit.degrees), "grid": fit.grid._asdict()}
        output.json_line(found | scope | {"predictions": rows}, digits)
        return status
    first, last = fit.degrees[0], fit.degrees[-1]
    rivals = (
        "any degree" if fit.optimal else f"degree {last}" if first == last else f"degree {first} to {last}"
    )
    output.say(f"{fit}\n  cost   {fit.bits.digits(digits)} bits for {len(points):,} points")
    output.say(f"  scope  no curve of {rivals} costs less")
    output.say("  grid   x from {} in steps of {}, y in steps of {}".format(*fit.grid))
    if rows:
        cells = (
            [
                row["x"],
                row["y"],
                row["probability"],
                *([machines.interval(row["mixture"], digits)] if mixture else []),
            ]
            for row in rows
        )
        output.table(["x", "y", "probability", *["by all curves"] * mixture], cells)
    return status
