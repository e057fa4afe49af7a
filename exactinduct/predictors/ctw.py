"""Context tree weighting (Willems, Shtarkov and Tjalkens 1995)."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from exactinduct.exact import Arithmetic, RationalLike, Value
from exactinduct.exact.columns import Array
from exactinduct.exact.rational import HALF, ONE
from exactinduct.limits import check_time
from exactinduct.predictors.alphabet import Alphabet, AlphabetLike, SequenceLike
from exactinduct.predictors.automata import Contexts, Edges, State, grouped
from exactinduct.predictors.estimators import estimates
from exactinduct.predictors.forms import Counted, pooled
from exactinduct.predictors.registry import family
from exactinduct.predictors.rows import probability
lazy from exactinduct.predictors.trees import Tree, most_probable_tree


@dataclass(slots=True)
class Node:
    """A context that was met. It is never changed, and its two values follow from the counts in its subtree."""

    counts: dict[int, int]  # doubled, so that the pseudocount is 1
    children: dict[int, Node]
    mass: int  # the sum of counts and pseudocounts
    unit: Value = field(compare=False)  # `stop` times its KT likelihood, over `mass`
    weighted: Value = field(compare=False)

    def __hash__(self) -> int:
        return hash((frozenset(self.counts.items()), frozenset(self.children.items())))


@dataclass(slots=True, unsafe_hash=True)
class Path:
    """CTW's state: the tree, and the way from its root along the present context."""

    context: State
    root: Node
    # Each node, with 1 - `stop` times the weighted likelihoods of its children that are off the way.
    steps: list[tuple[Node, Value]] = field(compare=False)
    unmet: list[tuple[Node, Value]] = field(compare=False)  # the same before any symbol

    def shares(self) -> list[tuple[Value, Node]]:
        """A symbol's probability is the sum over the nodes of each share times (its count there + 1)."""
        shares, reaching = [], 1 / self.root.weighted
        for node, others in self.steps:
            shares.append((reaching * node.unit, node))
            reaching *= others
        return shares


@family
class CTW(Counted):
    """The mixture of all tree sources up to a depth, with a KT estimator at each leaf.

    A node's likelihood is `stop` times its own estimate, plus the rest times the product of its children's.

    >>> CTW(3, past="010").probability("0110100")
    Fraction(95, 32768)
    """

    automaton: Contexts

    def __init__(
        self,
        depth: int,
        alphabet: AlphabetLike = "01",
        stop: RationalLike = "1/2",
        past: SequenceLike | None = None,
    ) -> None:
        symbols = Alphabet(alphabet)
        self.automaton = Contexts.of(symbols, depth, past, "depth")
        self.depth, self.stop = len(self.automaton.start), probability(stop, "stop")
        self.pseudocounts = (HALF,) * len(symbols)
        self.define(symbols, self.depth, alphabet=symbols, stop=self.stop, **self.automaton.past(symbols))

    def most_probable_tree(self, sequence: SequenceLike) -> Tree:
        """The tree with the greatest posterior: its `contexts`, `prior` and `posterior`. On a tie, the smallest."""
        return most_probable_tree(self, self.recorded(sequence))

    def formula(self, ar: Arithmetic, edges: Edges, counts: Array) -> Value:
        stop, go_on = (np.fromiter([ar.number(weight)], object) for weight in (self.stop, 1 - self.stop))
        return self.weigh(ar, edges, counts, lambda own, split, _: own * stop + split * go_on)

    def weigh(
        self, ar: Arithmetic, edges: Edges, counts: Array, mix: Callable[[Array, Array, int], Array]
    ) -> Value:
        """The root's value, a level at a time. `mix` joins own estimates and children's products, at a depth.

        A subtree that holds a single context has the same counts at every level, so its value is its own
        estimate throughout, and only the nodes where contexts meet are computed.
        """
        # The newest symbol sorts first, so a subtree's edges lie together.
        order, starts = grouped(edges.states)
        symbols, counts, contexts = edges.symbols[order], counts[order], edges.states[order[starts]]
        values = estimates(ar, self.pseudocounts, symbols, counts, starts)
        if len(values) == 1:
            return values[0]
        shared = np.concatenate([[-1], (contexts[1:] != contexts[:-1])[:, ::-1].argmax(axis=1)])
        owners = np.repeat(
            np.arange(len(starts)), np.diff(starts, append=len(symbols))
        )  # each edge's subtree
        branched = np.zeros(len(values), bool)
        for depth in range(shared.max(), -1, -1):
            check_time()
            firsts = np.flatnonzero(shared < depth)
            parents = np.cumsum(shared < depth) - 1
            branched = branched[firsts] | (np.diff(firsts, append=len(shared)) > 1)
            values, shared, owners = np.multiply.reduceat(values, firsts), shared[firsts], parents[owners]
            busy = np.flatnonzero(branched[owners])
            keys = owners[busy] * len(self.alphabet) + symbols[busy]
            order, runs = grouped(keys[:, None])
            nodes, met = np.divmod(keys[order[runs]], len(self.alphabet))
            sums = pooled(counts[busy[order]], runs)
            own = estimates(ar, self.pseudocounts, met, sums, np.flatnonzero(np.diff(nodes, prepend=-1)))
            values[branched] = mix(own, values[branched], depth)
        return values[0]

    def start(self, ar: Arithmetic) -> Path:
        size = len(self.alphabet)
        inner, leaf = (
            (Node({}, {}, size, ar.number(stop / size), ar.number(ONE)), ar.number(1 - stop))
            for stop in (self.stop, ONE)
        )
        unmet = [*[inner] * self.depth, leaf]
        return Path(self.automaton.start, unmet[0][0], unmet, unmet)

    def row(self, ar: Arithmetic, state: Path) -> tuple[Value, ...]:
        shares = state.shares()
        row = [sum([share for share, _ in shares])] * len(self.alphabet)
        for share, node in shares:
            for symbol, count in node.counts.items():
                row[symbol] += share * count
        return tuple(row)

    def advance(self, ar: Arithmetic, state: Path, symbol: int) -> Path:
        below: Node | None = None
        for earlier, (node, others) in zip((-1, *state.context), reversed(state.steps), strict=True):
            count, mass = node.counts.get(symbol, 0), node.mass + 2
            weighted = own = node.unit * (count + 1) if count else node.unit
            children = node.children
            if below is not None:
                children, weighted = {**children, earlier: below}, own + others * below.weighted
            below = Node({**node.counts, symbol: count + 2}, children, mass, own / mass, weighted)
        assert below is not None
        context, steps = self.automaton.advance(state.context, symbol), []
        here: Node | None = below
        for earlier, (_, others) in zip((*reversed(context), -1), state.unmet, strict=True):
            if here is None:
                break
            for other, child in here.children.items():
                if other != earlier:
                    others = others * child.weighted
            steps.append((here, others))
            here = here.children.get(earlier)
        return Path(context, below, steps + state.unmet[len(steps) :], state.unmet)
