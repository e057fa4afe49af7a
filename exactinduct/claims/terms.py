"""The typed tree of a claim. Generators are unrolled, and shorthands such as `regret` are spelled out.

| `op` | `arguments` | `detail` |
|---|---|---|
| `constant` | | a `Real` |
| `sum`, `multiply`, `min`, `max` | any number | |
| `negate`, `ln`, `exp`, `abs`, `floor`, `factorial` | one | |
| `divide`, `power` | two | |
| `alpha` | q, delta | |
| `if` | a truth, then two numbers or two truths | |
| `n` | | |
| `count`, `outcome` | | a symbol |
| `P` | | a predictor |
| `next` | | a predictor and a symbol |
| `chance` | | a predictor: the probability that it gives to the step's outcome |
| `step`, `E` | one | the predictor that weighs it |
| `total`, `product`, `ever` | one | for a `product`, True if it stays 0 once it is 0 |
| `loop` | first, stop, body | the `op` that joins the bodies, and the `variable` |
| `variable` | | how deep in the text it is bound |
| `parameter` | | its name |
| `compare` | two | `<`, `<=`, `==`, `!=`, `>=` or `>` |
| `and`, `or` | any number: true and false of none | |
| `not`, `implies` | one, two | |
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from exactinduct.predictors import Alphabet, Predictor

RUNNING = frozenset({"total", "product", "ever"})
OF_SEQUENCE = frozenset({"count", "outcome", "P", "next", "chance", "step", *RUNNING})
_TRUTHS = frozenset({"compare", "and", "or", "not", "implies", "ever"})


@dataclass(frozen=True, eq=False)
class Term:
    """A number or a truth value. Within one claim, equal terms are one object."""

    op: str
    arguments: tuple[Term, ...] = ()
    detail: Any = None
    depth: int = field(init=False)
    is_truth: bool = field(init=False)
    uses: frozenset[Any] = field(init=False)  # what its value varies with: ops, and `variable` terms

    def __post_init__(self) -> None:
        inner = frozenset().union(*(argument.uses for argument in self.arguments))
        if self.op == "E":
            inner = inner - OF_SEQUENCE | {"n", "E"}
        elif self.op in RUNNING:
            inner -= {"outcome", "next", "step"}  # they look at a step that the sequence has taken
        elif self.op == "loop":
            inner -= {self.detail[1]}
        own = {self} if self.op == "variable" else {self.op} & {*OF_SEQUENCE, "n", "parameter"}
        object.__setattr__(self, "uses", inner | own)
        object.__setattr__(self, "depth", 1 + max((argument.depth for argument in self.arguments), default=0))
        by_part = self.op in ("if", "loop") and self.arguments[-1].is_truth
        object.__setattr__(self, "is_truth", by_part or self.op in _TRUTHS)

    @property
    def predictor(self) -> Predictor | None:
        """The predictor that this term itself names."""
        if self.op == "next":
            return self.detail[0]  # type: ignore[no-any-return]
        return self.detail if self.op in ("P", "chance", "step", "E") else None

    def walk(self) -> Iterator[Term]:
        """Each distinct term of the tree."""
        found, seen = [self], {self}
        for term in found:
            yield term
            fresh = [argument for argument in dict.fromkeys(term.arguments) if argument not in seen]
            seen.update(fresh)
            found += fresh


@dataclass(frozen=True)
class Claim:
    """A claim or an expression, read and checked."""

    text: str
    term: Term
    alphabet: Alphabet
    names: dict[str, Any]  # the names that it uses, as the user gave them
    written: dict[Term, str]  # how each comparison was written
    unit: str | None  # of its entropies, if it has any
    hints: tuple[str, ...]

    @property
    def by_length(self) -> bool:
        """Whether it is the same for all sequences of one length."""
        return not self.term.uses & OF_SEQUENCE

    @property
    def first_length(self) -> int:
        """Lengths start at 1, or at 0 for a claim that looks one step on."""
        return 0 if self.term.uses & {"next", "step"} else 1

    def check_length(self, length: int) -> None:
        """Refuse a length past what any of its predictors is defined for."""
        waiting, seen = [(self.term, length)], {(self.term, length)}
        for term, reached in waiting:
            if term.predictor is not None:
                term.predictor.check_length(reached + (term.op in ("next", "step")))
            inner = reached + (term.op == "step") - (term.op in ("total", "product"))
            fresh = {(argument, inner) for argument in term.arguments} - seen
            seen |= fresh
            waiting += fresh
