"""Sections 4 and 9: how far two machines' priors differ."""

from typing import NamedTuple

from exactinduct.parallel import Progress
from exactinduct.predictors.results import Result
from exactinduct.solomonoff.machine import Machine
from exactinduct.solomonoff.prior import MachinePrior
lazy from exactinduct.verification import Worst, worst


class Difference(Result, NamedTuple("Difference", [("first", "Worst"), ("second", "Worst")])):
    """The most bits by which each machine's prior is ahead of the other's, and the first output where it is."""

    __slots__ = ()
    shown = "first", "second"


def difference(
    first: Machine, second: Machine, *, up_to: int, normalized: bool = False, progress: Progress | None = None
) -> Difference:
    """The largest log2 of M1(x)/M2(x), and of its reciprocal, over the outputs x up to a length.

    If the first machine can run the second by a prefix, the second is never ahead by more than that prefix's length.
    """
    names = {"M1": MachinePrior(first, normalized), "M2": MachinePrior(second, normalized)}
    leads = (
        f"log2(P({f})/P({g})) if P({g}) > 0 else inf if P({f}) > 0 else -inf"
        for f, g in (names, [*names][::-1])
    )
    return Difference(*(worst(lead, names, up_to=up_to, progress=progress) for lead in leads))
