"""Where only the counts of symbols matter, a length's classes are its ways of being shared out among counters."""

from collections.abc import Sequence
from math import comb

import numpy as np

from exactinduct.exact import Arithmetic, Q, Real, Value
from exactinduct.exact.columns import Array
from exactinduct.exact.leaves import Partial
from exactinduct.exact.real import unexpanded
from exactinduct.predictors.automata import Contexts
from exactinduct.predictors.forms import listed_counts
from exactinduct.verification.batch import Batch, Level
from exactinduct.verification.memory import check_memory
from exactinduct.verification.plan import Plan


def _arrangements(widths: tuple[int, ...], ar: Arithmetic, counts: Array) -> Value:
    """The number of sequences with these counts, where counter i stands for `widths[i]` symbols."""
    totals, parts = listed_counts(np.cumsum(counts, axis=0)), listed_counts(counts)
    choices = [ar.binomial(total, part) for total, part in zip(totals[1:], parts[1:], strict=True)]
    return ar.product(
        [*choices, *(ar.powers([Q(w)], [k]) for w, k in zip(widths, parts, strict=True) if w > 1)]
    )


class Listing:
    """Gives the classes of any lengths at once, without passing through the shorter ones."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.firsts = plan, [0]
        self.widths: tuple[int, ...] = (plan.symbols,)  # the first, and the number, of each counter's symbols
        for tracker in plan.counted.values():
            tracker.explore(np.arange(plan.symbols))
            self.firsts = [edge[-1] for edge in tracker.edges]
            self.widths = tuple(np.bincount(tracker.counter).tolist())
        self.class_bytes = 48 + 24 * len(self.firsts)

    @staticmethod
    def of(plan: Plan) -> Listing | None:
        """The listing of a plan's classes, if they have one."""
        memoryless = plan.only_counts and set(plan.counted) <= {Contexts(plan.symbols, ())}
        return Listing(plan) if memoryless else None

    def size(self, length: int) -> int:
        """How many classes a length has."""
        return comb(length + len(self.firsts) - 1, length)

    def level(self, lengths: Sequence[int]) -> Level:
        """The classes of some rising lengths."""
        check_memory(self.size(lengths[-1]) * self.class_bytes, lengths[-1])
        choices, left = [], np.array(lengths)
        for _ in self.firsts[1:]:  # more of an earlier symbol comes first in the alphabet
            parents = np.repeat(np.arange(len(left)), left + 1)
            rest = np.arange(len(parents)) - (np.cumsum(left + 1) - left - 1)[parents]
            choices.append((parents, left[parents] - rest))
            left = rest
        rows, ancestors = [left], np.arange(len(left))
        for parents, chosen in reversed(choices):
            rows.append(chosen[ancestors])
            ancestors = parents[ancestors]
        counts = np.array(rows[::-1])

        def member(index: int) -> Array:
            return np.repeat(self.firsts, counts[:, index])

        def sizes(indices: Array) -> Real:
            return unexpanded(
                Partial(_arrangements, self.widths), counts[:, indices], len(indices), positive=True
            )

        memoryless = Contexts(self.plan.symbols, ())
        batch = Batch(self.plan, counts.sum(axis=0), lambda *_: self.plan.counted[memoryless].packed(counts))
        return Level(lengths[-1], batch, member, sizes)
