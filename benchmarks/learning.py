"""`distinguish` against Storm's exact engine, and the searches of the 1988 paper."""

import random
import tempfile
from collections.abc import Iterator
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path

import exactinduct as ei
from benchmarks.harness import DATA, Result, growth, race, timed


def rivals(states: int, seed: int) -> tuple[dict, dict]:
    """Two chains of one random shape, so that they pass through `states` transient pairs.

    A tenth of the states have a way out: to a state where the two agree for ever, or to one where they never do.
    """
    draw = random.Random(seed)
    shape = [
        [(state + 1) % states, draw.randrange(states), draw.randrange(states)] for state in range(states)
    ]
    for state in range(0, states, 10):
        shape[state][2] = draw.choice(["agree", "differ"])

    def chain(last: list[int]) -> dict:
        weights = {state: [draw.randint(1, 9) for _ in "abc"] for state in range(states)}
        moves = dict(enumerate(shape)) | {end: [end] * 3 for end in ("agree", "differ")}
        return {
            state: {y: (Fraction(w, sum(row)), to) for y, w, to in zip("abc", row, moves[state], strict=True)}
            for state, row in (weights | {"agree": [1, 1, 1], "differ": last}).items()
        }

    return chain([1, 1, 2]), chain([2, 1, 1])


def storm_model(table: dict, folder: str):
    """The product chain under one generator, as an exact model, with the question to ask of it."""
    import stormpy

    number = {state: place for place, state in enumerate(table)}
    lines = ["dtmc", "module pairs", f"s : [0..{len(table) - 1}] init 0;"]
    for state, row in table.items():
        lines.append(
            f"[] s={number[state]} -> " + " + ".join(f"{p}:(s'={number[to]})" for p, to in row.values()) + ";"
        )
    (path := Path(folder) / "pairs.prism").write_text("\n".join([*lines, "endmodule"]))
    program = stormpy.parse_prism_program(str(path))
    questions = stormpy.parse_properties(f"P=? [F s={number['differ']}]", program)
    return stormpy.build_model[stormpy.Rational](program, questions), questions[0]


def against_storm(states: int, seed: int) -> Result:
    """Storm is handed the product and its target class ready made. We find both inside the timing."""
    import stormpy

    tables = rivals(states, seed)
    f, g = (ei.Chain(table, 0) for table in tables)
    with tempfile.TemporaryDirectory() as folder:
        models = [storm_model(table, folder) for table in tables]

    def ours() -> list[Fraction]:
        found = ei.distinguish(f, g)
        return [found.under_f, found.under_g]

    def storm() -> list[Fraction]:
        answers = (
            stormpy.model_checking(model, question, only_initial_states=True).get_value(
                model.initial_states[0]
            )
            for model, question in models
        )
        return [Fraction(str(answer)) for answer in answers]

    return race(f"`distinguish`, {states} transient pairs", ours, "Storm's default exact engine", storm, 20)


def results() -> Iterator[Result]:
    if find_spec("stormpy"):
        yield against_storm(500, seed=1)
    coins = ei.Bernoulli("1/2"), ei.Bernoulli("51/100")
    yield Result("`sample_size`, 1/2 against 51/100", timed(lambda: ei.sample_size(*coins))[0])
    bases = ei.Uniform("ACGT"), ei.IID({"A": "0.30", "C": "0.18", "G": "0.20", "T": "0.32"})
    yield Result("`sample_size`, two laws on four symbols", timed(lambda: ei.sample_size(*bases))[0])
    source = ei.Chain({0: [("1/3", 1), ("2/3", 2)], 1: [("3/4", 0), ("1/4", 1)], 2: [("1/2", 1), ("1/2", 0)]})
    short, long = source.sample(10**4, seed=1), source.sample(10**6, seed=1)
    ei.identify(short, max_states=2)  # the first call compiles the search
    for states in 3, 5:
        seconds, _ = timed(lambda states=states: ei.identify(short, max_states=states))
        yield Result(f"`identify`, 10^4 bits, up to {states} states", seconds)
    yield growth(
        "`identify`, 10^6 bits, up to 3 states",
        lambda: ei.identify(long[: 10**5]),
        lambda: ei.identify(long),
        12,
    )
    if (path := DATA / "phage_lambda.txt").exists():
        genome = "".join(path.read_text().split())
        yield Result(
            "`identify`, phage lambda, up to 3 states", timed(lambda: ei.identify(genome, "ACGT"))[0]
        )
    yield Result(
        "`most_valid`, rational coins, 10^6 bits", timed(lambda: ei.RationalCoins().most_valid(long))[0]
    )
    yield Result("`bounds`, rational coins, 10 bits", timed(lambda: ei.RationalCoins().bounds("1101"))[0])
    yield Result(
        "`cylinder`, CTW(2), position 20", timed(lambda: ei.cylinder(ei.CTW(2), {0: "1", 20: "1"}))[0]
    )
