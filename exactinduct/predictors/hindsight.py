"""The best Markov or tree source in hindsight: a yardstick for regret."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import Arithmetic, Q, Value
from exactinduct.exact.columns import Array
from exactinduct.predictors.alphabet import Alphabet, AlphabetLike, SequenceLike
from exactinduct.predictors.automata import Contexts, Edges, State, grouped
from exactinduct.predictors.forms import Counted, per_count, pooled
from exactinduct.predictors.registry import family
from exactinduct.predictors.rows import listed


@family
class MaxLikelihood(Counted):
    """The largest probability that any source of this order, or with this tree of `contexts`, gives a sequence.

    Contexts are written oldest symbol first, and every past must end in exactly one of them.

    >>> MaxLikelihood().probability("001"), MaxLikelihood(contexts=["00", "10", "1"]).probability("0101")
    (Fraction(4, 27), Fraction(1, 4))
    """

    kind = "yardstick"
    automaton: Contexts

    def __init__(
        self,
        alphabet: AlphabetLike = "01",
        order: int = 0,
        contexts: Iterable[SequenceLike] | None = None,
        past: SequenceLike | None = None,
    ) -> None:
        symbols = Alphabet(alphabet)
        self.leaves: frozenset[State] | None = None
        options: dict[str, Any] = {}
        if contexts is not None:
            if order != 0:
                raise InvalidInput(
                    f"order={brief(order)} and contexts= both say what is remembered. Give one."
                )
            given = (
                sorted(contexts) if isinstance(contexts, set | frozenset) else listed(contexts, "contexts=")
            )
            self.leaves = _tree([tuple(symbols.encode(context).tolist()) for context in given], symbols)
            order = max(map(len, self.leaves))
            options = {"contexts": [symbols.decode(leaf) for leaf in sorted(self.leaves)]}
        self.automaton = Contexts.of(symbols, order, past)
        self.order = len(self.automaton.start)
        options = options or ({"order": self.order} if self.order else {})
        self.define(symbols, symbols, **options, **self.automaton.past(symbols))

    def _leaf(self, state: State) -> State:
        if self.leaves is None:
            return state
        return next(state[cut:] for cut in range(len(state) + 1) if state[cut:] in self.leaves)

    def tally(self, state: State, symbol: int) -> tuple[State, int]:
        return self._leaf(state), symbol

    def formula(self, ar: Arithmetic, edges: Edges, counts: Array) -> Value:
        contexts = edges.states
        if self.leaves is not None:
            numbers: dict[State, int] = {}
            contexts = np.array(
                [[numbers.setdefault(self._leaf(state), len(numbers))] for state, _ in edges.pairs]
            )

        def self_powers(keys: Array) -> Value:
            order, starts = grouped(keys)
            return ar.product(per_count(ar.self_power, pooled(counts[order], starts)))

        return self_powers(np.column_stack([edges.symbols, contexts])) / self_powers(contexts)


def _tree(contexts: list[State], alphabet: Alphabet) -> frozenset[State]:
    leaves = frozenset(contexts)
    overlap = any(leaf[cut:] in leaves for leaf in leaves for cut in range(1, len(leaf) + 1))
    if (
        overlap
        or len(leaves) < len(contexts)
        or sum(Q(1, len(alphabet)) ** len(leaf) for leaf in leaves) != 1
    ):
        raise InvalidInput(
            f"contexts={brief([alphabet.decode(context) for context in contexts])} is not a tree: every past must "
            'end in exactly one context. They are written oldest symbol first, like ["00", "10", "1"].'
        )
    return leaves
