"""What `search` returns."""

import os
from dataclasses import dataclass, field

from exactinduct.files import write_atomically
from exactinduct.predictors.alphabet import abbreviated
from exactinduct.predictors.figures import both_ways
from exactinduct.verification.hunting.space import Space, assigned
from exactinduct.verification.verdict import Verdict, counted
lazy from exactinduct.verification.hunting.emission import source_of


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SearchVerdict(Verdict):
    """If nothing was found, `tightest`, `values` and `slack` are those of the closest case seen."""

    where: str | None  # the constraint on the parameters
    seed: int
    examples: int  # with the seed, it reproduces the run
    space: Space = field(metadata={"json": False})

    def emit(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write a pytest and Hypothesis file that goes on hunting, with this verdict's case as an example."""
        sequence = self.tightest if self.witness is None else self.witness
        write_atomically(path, source_of(self.space, self.values, sequence), overwrite=overwrite)

    def lines(self) -> list[tuple[str, str]]:
        run = ("tried", f"{self.examples:,} example{'s' * (self.examples != 1)}, with seed {self.seed}")
        lines = super().lines()
        if self.status == "refuted":
            return [*lines[: (at := [label for label, _ in lines].index("scope") + 1)], run, *lines[at:]]
        seen = []
        if self.tightest is not None:
            values = f", with {assigned(self.values)}" * bool(self.values)
            seen = [("closest", abbreviated(self.tightest) + values)]
            seen += [] if self.slack is None else [("slack", both_ways(self.slack))]
        if self.sequences:
            seen += [
                ("checked", f"it holds up to length {self.checked_up_to} ({counted(self.sequences)} in all)")
            ]
        return [lines[0], run, *seen, *(line for line in lines if line[0] in ("reason", "unit", "hint"))]
