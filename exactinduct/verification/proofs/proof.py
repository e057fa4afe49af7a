"""What `prove` returns: a verdict with the numbered steps of its argument."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from exactinduct.display import joined, to_latex
from exactinduct.exact import Real
from exactinduct.predictors.figures import both_ways
from exactinduct.verification.proofs.latex import formula
from exactinduct.verification.verdict import Verdict


@dataclass(frozen=True)
class Step:
    """A sentence, and perhaps a statement in the claim language that ends it."""

    text: str
    statement: str | None = None

    def __str__(self) -> str:
        return self.text if self.statement is None else f"{self.text} {self.statement}."


class Argument(NamedTuple):
    """One argument, for the rechecker and for a reader."""

    body: dict[str, Any]
    steps: list[Step]
    figures: Mapping[str, Any] = {}  # attributes of the `Proof` that came with it


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Proof(Verdict):
    """A `Verdict`, with its `steps`.

    For one inequality between chains, with every term that varies moved to the left, `best_constant` is the
    right side that makes it tight, and `rate` is the worst growth of the left side per symbol.
    """

    steps: tuple[Step, ...] = ()
    best_constant: Real | None = None
    rate: Real | None = None
    where: str | None = None
    argument: dict[str, Any] | None = field(default=None, metadata={"json": False})

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | {"steps": list(map(str, self.steps))}

    def headline(self) -> str:
        first = (self.question and self.question.at_least) or 0
        doubtful = self.witness is not None and not self.minimal and len(self.witness) > first
        return (
            joined(super().headline(), " (not known to be the shortest)") if doubtful else super().headline()
        )

    def lines(self) -> list[tuple[str, str]]:
        lines = super().lines()
        if self.best_constant is not None:
            lines.append(("best", f"the constant {both_ways(self.best_constant)}"))
        if self.rate is not None:
            lines.append(("rate", f"{both_ways(self.rate)} per symbol, at worst"))
        return lines + [("proof" * (k == 1), f"{k}. {step}") for k, step in enumerate(self.steps, 1)]

    def latex(self) -> str:
        """The claim, the verdict and the steps, for a paper. It needs `amsmath`."""
        lines = [
            rf"\textbf{{Claim.}} \[ {formula(self.claim)} \]",
            to_latex(f"The claim is {self.headline()}."),
        ]
        lines[1] = lines[1].replace("claim is holds", "claim holds", 1)
        lines += [to_latex(self.reason)] if self.reason else []
        items = [
            rf"\item {to_latex(step.text)}"
            + (rf" \[ {formula(step.statement)}. \]" if step.statement else "")
            for step in self.steps
        ]
        return "\n".join(lines + [r"\begin{enumerate}", *items, r"\end{enumerate}"] * bool(items))
