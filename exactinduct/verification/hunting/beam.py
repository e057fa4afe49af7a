"""The frontier, cut back to its most promising classes whenever it grows too large."""

from exactinduct.claims import Claim, Term
from exactinduct.exact.columns import Array
from exactinduct.verification.frontier import Frontier
from exactinduct.verification.meaning import plan_for
from exactinduct.verification.plan import Plan


def symbols_per_example(claim: Claim) -> int:
    """About how many symbols of one sequence cost as much as one example."""
    for term in claim.term.walk():
        # Unless its classes can be listed at once, it grows a frontier through every length.
        if term.op == "E":
            inner = plan_for([*term.arguments, Term("P", detail=term.detail)], claim.alphabet, 1)
            if Frontier(inner).listing is None:
                return 1
    return 20_000 if plan_for([claim.term], claim.alphabet, 1).only_counts else 100


class Beam(Frontier):
    """All sequences that start with a `prefix`, until `keep` is first called.

    If the classes of `length` can be listed at once, for these `examples`, `listed` is their number.
    """

    def __init__(self, plan: Plan, prefix: Array, length: int, examples: int) -> None:
        super().__init__(plan, prefix=prefix.tolist())
        self.listed = 0 if self.listing is None or plan.width > 64 else self.listing.size(length)
        if not 0 < self.listed <= self.rate * examples:
            self.listing, self.listed = None, 0

    @property
    def rate(self) -> int:
        """About how many classes cost as much as one example."""
        return min(400 if self.plan.only_counts else 24, 4 + 16_000 // max(self.plan.width, 1))

    @property
    def overhead(self) -> int:
        """The examples that judging a batch costs, however small it is."""
        return 2 + self.plan.width // 4

    def cost(self, classes: int) -> float:
        """The examples that one length costs."""
        return classes / self.rate + (0.25 if self.plan.only_counts else 1) + 2 * self.plan.has_sums
