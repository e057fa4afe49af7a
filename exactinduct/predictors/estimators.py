"""Add-constant estimators, one for each context: Dirichlet, and its cases Laplace and Krichevsky-Trofimov."""

from collections.abc import Iterator, Mapping
from functools import partial
from random import Random
from typing import Any

import numpy as np

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import Arithmetic, Q, Real, Value, ratio, rational
from exactinduct.exact.columns import Array
from exactinduct.exact.rational import HALF, ONE, ZERO
from exactinduct.predictors.alphabet import Alphabet, AlphabetLike, SequenceLike
from exactinduct.predictors.automata import Contexts, Edges, State, grouped
from exactinduct.predictors.base import Predictor
from exactinduct.predictors.dice import Die
from exactinduct.predictors.forms import Counted, per_count, pooled
from exactinduct.predictors.history import History, Recorded
from exactinduct.predictors.registry import family
from exactinduct.predictors.rows import Row, RowLike, alphabet_of, by_symbol

type Tree = Any  # nested tuples, indexed by the symbols of a context; None where nothing was seen


def estimates(ar: Arithmetic, pseudocounts: Row, symbols: Array, counts: Array, starts: Array) -> Array:
    """The add-constant likelihood of each context, whose edges lie together from its place in `starts` on."""
    above = np.empty(len(counts), object)
    alike = pseudocounts.count(pseudocounts[0]) == len(pseudocounts)
    for symbol in [0] if alike else np.unique(symbols).tolist():
        here = slice(None) if alike else symbols == symbol
        above[here] = per_count(partial(ar.rising, pseudocounts[symbol]), counts[here])
    below = per_count(partial(ar.rising, sum(pseudocounts, ZERO)), pooled(counts, starts))
    return np.multiply.reduceat(above, starts) / below


def estimate(pseudocounts: Row, counts: tuple[int, ...] | None) -> Row:
    """The add-constant row after these counts."""
    shares = pseudocounts if counts is None else tuple(map(Q.__add__, pseudocounts, counts, strict=True))
    whole = sum(shares, ZERO)
    return tuple([share / whole for share in shares])


def replaced(items: tuple[Any, ...], place: int, item: Any) -> tuple[Any, ...]:
    """A tuple with one item changed."""
    return (*items[:place], item, *items[place + 1 :])


@family
class Dirichlet(Counted):
    """Gives a symbol (its count + its pseudocount) over the total of those, among the visits to the context.

    >>> Dirichlet([1, 3]).predict("00")
    {'0': Fraction(1, 2), '1': Fraction(1, 2)}
    """

    automaton: Contexts

    def __init__(
        self,
        pseudocounts: RowLike,
        order: int = 0,
        alphabet: AlphabetLike | None = None,
        past: SequenceLike | None = None,
    ) -> None:
        symbols = alphabet_of([pseudocounts], alphabet)
        exact = tuple(
            rational(a, "pseudocount") for a in by_symbol(pseudocounts, symbols, "the list of pseudocounts")
        )
        if (least := min(exact)) <= 0:
            symbol = brief(symbols[exact.index(least)])
            raise InvalidInput(
                f"The pseudocount of {symbol} is {Real(least)}. Give each symbol a positive one."
            )
        self.define(symbols, list(exact), alphabet=symbols, **self._set(symbols, exact, order, past))

    def _set(
        self, alphabet: Alphabet, pseudocounts: Row, order: int, past: SequenceLike
    ) -> Mapping[str, Any]:
        self.pseudocounts, self.automaton = pseudocounts, Contexts.of(alphabet, order, past)
        self.order = len(self.automaton.start)
        return {"order": self.order, **self.automaton.past(alphabet)} if self.order else {}

    def formula(self, ar: Arithmetic, edges: Edges, counts: Array) -> Value:
        order, starts = grouped(edges.states)
        return ar.product(estimates(ar, self.pseudocounts, edges.symbols[order], counts[order], starts))

    def conditional(self, history: History, symbol: int) -> Real:
        share = history.counts_here(self.automaton, symbol) + self.pseudocounts[symbol]
        return Real(share / (history.counts_here(self.automaton) + sum(self.pseudocounts, ZERO)))

    def continued(self, past: Recorded) -> Predictor | None:
        if self.order:
            return None
        shares = [past.counts_here(self.automaton, y) + a for y, a in enumerate(self.pseudocounts)]
        return Dirichlet(shares, alphabet=self.alphabet)

    def draws(self, ar: Arithmetic, generator: Random) -> Iterator[int]:
        # Pólya's urn: a symbol repeats one that was seen in its context, or else follows the pseudocounts.
        fresh, (mass, unit) = Die(estimate(self.pseudocounts, None)), ratio(sum(self.pseudocounts, ZERO))
        context, urns = self.automaton.start, dict[State, list[int]]()
        while True:
            urn = urns.setdefault(context, [])
            place = generator.randrange(len(urn) * unit + mass) // unit
            urn.append(symbol := urn[place] if place < len(urn) else fresh.roll(generator))
            yield symbol
            context = self.automaton.advance(context, symbol)

    def start(self, ar: Arithmetic) -> tuple[State, Tree]:
        return self.automaton.start, None

    def row(self, ar: Arithmetic, state: tuple[State, Tree]) -> Row:
        context, tree = state
        for symbol in context:
            tree = tree and tree[symbol]
        return estimate(self.pseudocounts, tree)

    def advance(self, ar: Arithmetic, state: tuple[State, Tree], symbol: int) -> tuple[State, Tree]:
        context, tree = state
        size, path = len(self.alphabet), []
        for earlier in context:
            path.append(tree or (None,) * size)
            tree = path[-1][earlier]
        tree = replaced(tree or (0,) * size, symbol, tree[symbol] + 1 if tree else 1)
        for earlier in reversed(context):
            tree = replaced(path.pop(), earlier, tree)
        return self.automaton.advance(context, symbol), tree


class _AddConstant(Dirichlet):
    constant: Q

    def __init__(
        self, alphabet: AlphabetLike = "01", order: int = 0, past: SequenceLike | None = None
    ) -> None:
        symbols = Alphabet(alphabet)
        self.define(symbols, symbols, **self._set(symbols, (self.constant,) * len(symbols), order, past))


@family
class Laplace(_AddConstant):
    """Laplace's rule of succession: add 1 to each count."""

    constant = ONE


@family
class KT(_AddConstant):
    """The Krichevsky-Trofimov estimator: add 1/2 to each count.

    >>> KT().probability("000")
    Fraction(5, 16)
    """

    constant = HALF
