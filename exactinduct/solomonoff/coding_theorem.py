"""The coding theorem method: how often each string is the output of a small Turing machine."""

import os
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial

import numpy as np

from exactinduct.display import Layout
from exactinduct.errors import InvalidInput, TooLarge, brief
from exactinduct.exact import Real, log2
from exactinduct.exact.rational import Q, fraction, integer
from exactinduct.limits import Limit
from exactinduct.parallel import Progress, cores, ordered_map
from exactinduct.predictors.results import Result
lazy from exactinduct.solomonoff.ctm_kernel import walk

BUSY_BEAVER_STEPS = {1: 1, 2: 6, 3: 21, 4: 107}
# How many tasks a table is split into; primes, so that none gets only runs of one shape. Past 6 states the counts
# leave 64 bits. A checkpoint depends on these, and on the order of the walk.
_PARTS = {1: 1, 2: 1, 3: 1, 4: 7, 5: 127, 6: 8191}
_COMPLEMENT = str.maketrans("01", "10")


def check_output(output: str) -> str:
    """A string that could be an output."""
    if not isinstance(output, str) or not output or output.strip("01"):
        raise InvalidInput(f'{brief(output)} is no output of these machines. Give 0s and 1s, like "0110".')
    return output


@dataclass(frozen=True)
class OutputDistribution(Result):
    """What all two-symbol Turing machines with so many states leave on an all-0 and on an all-1 tape."""

    states: int
    steps: int
    machines: int
    halting: int  # runs, of which there are two for each machine
    counts: Mapping[str, int] = field(repr=False)  # commonest first, then shortest; 0 for any other string

    def probability(self, output: str) -> Fraction:
        """The share of the halting runs that give `output`."""
        return fraction(Q(self.counts[check_output(output)], self.halting))

    def complexity(self, output: str) -> Real:
        """Minus log2 of that share, in bits: infinite for a string that no machine gives."""
        return -log2(self.probability(output))

    def layout(self) -> Layout:
        return replace(
            super().layout(),
            header=["output", "runs", "bits"],
            align="rrr",
            items=list(self.counts),
            cells=lambda x: [x, f"{self.counts[x]:,}", self.complexity(x).digits(7)],
        )


def ctm(
    states: int,
    *,
    steps: int | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> OutputDistribution:
    """The exact output distribution of the machines with `states` states that halt within `steps`.

    Up to 4 states, `steps` defaults to the busy-beaver bound, so that every halting machine counts.
    The work uses all of this machine's cores, unless `jobs`, `executor` or `scheduler` says otherwise.

    >>> ctm(2).counts["0"], ctm(2).halting
    (2000, 6088)
    """
    states = integer(states, "states", least=1)
    if states not in _PARTS:
        raise TooLarge(
            f"states={brief(states)} makes over 10^20 machines, too many to count. Give 6 or fewer."
        )
    machines = (4 * states + 2) ** (2 * states)
    Limit("turing_machines").check(machines, f"The number of machines with {states} states")
    if steps is None and states not in BUSY_BEAVER_STEPS:
        raise InvalidInput(
            f"With {states} states some machines halt only after millions of steps, so say where to stop: "
            "steps=500 (--steps 500) is the usual choice."
        )
    steps = BUSY_BEAVER_STEPS[states] if steps is None else integer(steps, "steps", least=1)
    horizon = min(steps, BUSY_BEAVER_STEPS.get(states, steps))
    Limit("length").check(horizon, "steps")
    if jobs is None and executor is None and scheduler is None:
        jobs = cores()

    found: Counter[str] = Counter()
    for tally in ordered_map(
        partial(_tally, states, horizon),
        range(_PARTS[states]),
        jobs=jobs,
        executor=executor,
        scheduler=scheduler,
        threads=True,
        checkpoint=checkpoint,
        problem={"ctm": 1, "states": states, "steps": horizon, "parts": _PARTS[states]},
        merge=lambda total, more: dict(Counter(total) + Counter(more)),
        progress=progress,
    ):
        found.update(tally)

    # Swapping left with right reverses an output, and swapping 0 with 1 gives the run on the other blank tape.
    counts: Counter[str] = Counter()
    for output, count in found.items():
        other = output.translate(_COMPLEMENT)
        for image in (output, output[::-1], other, other[::-1]):
            counts[image] += count
    ranked = sorted(counts, key=lambda output: (-counts[output], len(output), output))
    return OutputDistribution(
        states, steps, machines, counts.total(), Counter({x: counts[x] for x in ranked})
    )


def _tally(states: int, steps: int, part: int) -> dict[str, int]:
    short, long = walk(states, steps, part, _PARTS[states])
    keys = np.flatnonzero(short != 0)
    tally = {f"{key:b}"[1:]: count for key, count in zip(keys.tolist(), short[keys].tolist(), strict=True)}
    for count, cells in long:
        output = (cells + ord("0")).tobytes().decode()
        tally[output] = tally.get(output, 0) + count
    return tally
