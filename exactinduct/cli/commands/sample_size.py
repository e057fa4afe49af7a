"""`exactinduct sample-size`."""

from typing import Annotated

from exactinduct.cli import options, output
lazy from exactinduct import plots
lazy from exactinduct.learning import sample_size


def command(
    f: options.Model,
    g: options.Model,
    *,
    margin: Annotated[str, options.option("The lead that the true source must reach, in nats.", "X")] = "1",
    epsilon: Annotated[str, options.option("The chance of falling short must be below this.", "P")] = "1/100",
    seconds: options.Seconds = None,
    names: options.Names,
    plot: options.Plot = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Find the least length from which on two memoryless sources are told apart.

    --plot draws the chance of falling short by length, with k0 marked.

    Example:
      exactinduct sample-size "Bernoulli(1/2)" "Bernoulli(3/5)" --epsilon 1/20
    """
    options.check_outputs(plot=plot, force=force)
    lead, chance = names.constant(margin), names.constant(epsilon)
    found = sample_size(names.model(f), names.model(g), lead, chance, seconds=seconds)
    if as_json:
        keys = ["k0", "length", "k0_under_f", "k0_under_g", "bound_from"]
        output.json_line({key: getattr(found, key) for key in keys})
    else:
        output.say(f"k0 = {found.k0} (under f {found.k0_under_f}, under g {found.k0_under_g})")
        output.say(
            f"from {found.length} symbols on, the true source leads by {margin} nats "
            f"except with a chance below {epsilon}"
        )
    if plot is not None:
        plots.save(plots.error_probability(found), plot, overwrite=force)
