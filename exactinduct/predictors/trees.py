"""The best of CTW's trees: its weight, and the tree itself."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import numpy as np

from exactinduct.exact import RATIONALS, Arithmetic, Q, Real, Value, fraction
from exactinduct.exact.columns import Array
from exactinduct.exact.rational import ONE
from exactinduct.limits import check_time
from exactinduct.predictors.alphabet import Symbols
from exactinduct.predictors.automata import Counts, Edges, State
from exactinduct.predictors.ctw import CTW
from exactinduct.predictors.estimators import KT
from exactinduct.predictors.forms import Counted
from exactinduct.predictors.history import Recorded
from exactinduct.predictors.states import STATES

_LEAVES = "The number of leaves of the most probable tree"


class BestTree(Counted):
    """The weight of CTW's best tree, over `prior`, which is that weight before any symbol.

    Scaled so, a subtree that was never visited is worth 1 and one with a single context its estimate, as in CTW.
    """

    kind = "yardstick"

    def __init__(self, mixture: CTW) -> None:
        self.mixture, self.automaton = mixture, mixture.automaton
        self.prior, self.leaves = ONE, 1  # of the best tree before any symbol
        self._weights: list[tuple[Q, Q]] = []  # of going on, and of the better choice, at each depth
        for _ in range(mixture.depth):
            go_on = (1 - mixture.stop) * RATIONALS.power(self.prior, size := len(mixture.alphabet))
            self.prior, self.leaves = (
                (mixture.stop, 1) if mixture.stop >= go_on else (go_on, self.leaves * size)
            )
            self._weights.insert(0, (go_on, self.prior))
            if mixture.stop:  # each leaf adds to the length of the prior
                STATES.check(self.leaves, _LEAVES)
        self.define(mixture.alphabet, mixture)

    def formula(self, ar: Arithmetic, edges: Edges, counts: Array) -> Value:
        def mix(own: Array, split: Array, depth: int) -> Array:
            go_on, prior = map(ar.number, self._weights[depth])
            stop, go_on = ar.number(self.mixture.stop) / prior, go_on / prior
            larger = (ar.max((a * stop, b * go_on)) for a, b in zip(own, split, strict=True))
            return np.fromiter(larger, object, len(own))

        return self.mixture.weigh(ar, edges, counts, mix)


@dataclass(frozen=True, eq=False)
class Tree:
    """A context tree: its leaves, written oldest symbol first, with its prior and its posterior."""

    contexts: list[Symbols]
    prior: Fraction
    posterior: Real


def most_probable_tree(mixture: CTW, past: Recorded) -> Tree:
    """The tree with the greatest posterior. Where stopping and splitting tie, it stops."""
    size, leaf = len(mixture.alphabet), KT(mixture.alphabet)

    @cache
    def subtree(height: int) -> BestTree:
        return BestTree(CTW(height, mixture.alphabet, mixture.stop))

    def children(counts: Counts) -> Iterator[Counts]:
        table = counts.edges.table
        for symbol in range(size):
            here = table[:, -2] == symbol
            yield Counts(Edges(np.delete(table[here], -2, axis=1)), counts.table[here])

    def estimate(counts: Counts) -> Real:
        totals = np.zeros(size, np.int64)
        np.add.at(totals, counts.edges.symbols, counts.table)
        return leaf.of_counts(Counts(Edges(np.flatnonzero(totals)[:, None]), totals[totals > 0]))

    def stops(counts: Counts, height: int) -> bool:
        if (counts.edges.states == counts.edges.states[:1]).all():  # every subtree has the same likelihood
            STATES.check(subtree(height).leaves, _LEAVES)
            return bool(subtree(height).prior == mixture.stop)
        below = subtree(height - 1)
        split = Real((1 - mixture.stop) * RATIONALS.power(below.prior, size))
        for child in children(counts):
            split *= below.of_counts(child)
        return split <= estimate(counts) * Real(mixture.stop)

    leaves: list[State] = []
    waiting: list[tuple[State, Counts]] = [((), past.counts(mixture.automaton))]
    while waiting:
        check_time()
        STATES.check(len(leaves) + len(waiting), _LEAVES)
        context, counts = waiting.pop()
        if len(context) == mixture.depth or stops(counts, mixture.depth - len(context)):
            leaves.append(context)
        else:
            waiting += [((symbol, *context), child) for symbol, child in enumerate(children(counts))][::-1]
    inner = {context[cut:] for context in leaves for cut in range(1, len(context) + 1)}
    stopped = sum(len(context) < mixture.depth for context in leaves)
    prior = RATIONALS.powers([mixture.stop, 1 - mixture.stop], [stopped, len(inner)])
    best = BestTree(mixture)
    posterior = past.likelihood(best) * best.prior / past.likelihood(mixture)
    return Tree([mixture.alphabet.decode(context) for context in leaves], fraction(prior), posterior)
