"""A predictor along one sequence: its s-derived predictor, and the L2 distance of two."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import Arithmetic, Real, Value, sqrt
from exactinduct.exact.columns import Array
from exactinduct.exact.leaves import Partial
from exactinduct.exact.rational import ZERO
from exactinduct.exact.real import unexpanded
from exactinduct.exact.signs import expand
from exactinduct.learning.arguments import distribution
from exactinduct.limits import check_time
from exactinduct.predictors.alphabet import SequenceLike, abbreviated
from exactinduct.predictors.base import Predictor, RuledOut, same_alphabet
from exactinduct.predictors.chains import FiniteState
from exactinduct.predictors.forms import Stepped
from exactinduct.predictors.history import Recorded
from exactinduct.predictors.registry import family


@family
class Derived(Stepped):
    """Definition 16: the oblivious predictor whose row at position i is that of `f` after i symbols of s.

    s is `sequence`, and then `cycle` for ever. Without a cycle it predicts one symbol past the sequence.

    >>> from exactinduct import Laplace
    >>> Derived(Laplace(), "11").probability("000")
    Fraction(1, 24)
    """

    def __init__(self, f: Predictor, sequence: SequenceLike, cycle: SequenceLike = "") -> None:
        self.source = distribution(f, "Derived")
        self.prefix, self.cycle = (
            Recorded.of(part, f.alphabet).symbols.tolist() for part in (sequence, cycle)
        )
        lengths = [f.longest, None if self.cycle else len(self.prefix) + 1]
        self.longest = min((length for length in lengths if length is not None), default=None)
        options = {"cycle": f.alphabet.decode(self.cycle)} if self.cycle else {}
        self.define(f.alphabet, f, f.alphabet.decode(self.prefix), **options)

    def _symbol(self, position: int) -> int:
        later = position - len(self.prefix)
        return int(self.prefix[position] if later < 0 else self.cycle[later % len(self.cycle)])

    def _no_row(self, position: int) -> InvalidInput:
        history = abbreviated(self.alphabet.decode(map(self._symbol, range(position))))
        return InvalidInput(f"{brief(self.source)} has ruled out {history}, so no row is derived after it.")

    def start(self, ar: Arithmetic) -> tuple[int, Any]:
        return 0, self.source.start(ar)

    def row(self, ar: Arithmetic, state: tuple[int, Any]) -> tuple[Value, ...]:
        try:
            return self.source.row(ar, state[1])
        except RuledOut:
            raise self._no_row(state[0]) from None

    def advance(self, ar: Arithmetic, state: tuple[int, Any], symbol: int) -> tuple[int, Any]:
        position, inner = state
        if position >= len(self.prefix) and not self.cycle:
            return state  # past the longest length, where no row is asked for
        try:
            return position + 1, self.source.advance(ar, inner, self._symbol(position))
        except RuledOut:
            raise self._no_row(position + 1) from None


def _squares(f: Predictor, g: Predictor, ar: Arithmetic, symbols: Array) -> Value:
    history, zero = symbols[:-1].tolist(), ar.number(ZERO)

    def states(h: Predictor) -> Iterator[Any]:
        return accumulate(history, lambda s, y: h.advance(ar, s, y), initial=h.start(ar))

    def squared(first: Any, second: Any) -> Value:
        check_time()
        gaps = (p - q for p, q in zip(f.row(ar, first), g.row(ar, second), strict=True))
        return ar.sum(zero + gap * gap for gap in gaps)

    pairs = zip(states(f), states(g), strict=True)
    try:
        if isinstance(f, FiniteState) and isinstance(g, FiniteState):
            return ar.sum(squared(*pair) * times for pair, times in Counter(pairs).items())
        return ar.sum(squared(*pair) for pair in pairs)
    except RuledOut:
        raise RuledOut(
            f"{brief(f)} or {brief(g)} rules out a symbol of the sequence and has no row after it, so they "
            "have no distance along it. Stop the sequence at that symbol."
        ) from None


def distance(f: Predictor, g: Predictor, sequence: SequenceLike, *, squared: bool = False) -> Real:
    """The L2 distance between the rows with which `f` and `g` predict the symbols of a sequence.

    >>> from exactinduct import Bernoulli
    >>> distance(Bernoulli("1/2"), Bernoulli("3/4"), "0110" * 8) == 2
    True
    """
    len(same_alphabet([distribution(f, "distance"), distribution(g, "distance")], "that are compared"))
    past = g.recorded(f.recorded(sequence))
    total = (
        unexpanded(Partial(_squares, f, g), past.symbols, positive=False) if len(past) and f != g else Real(0)
    )
    if len(past) <= 64 or (isinstance(f, FiniteState) and isinstance(g, FiniteState)):
        total = Real(expand(total.node))  # it is short, and so can be read
    if not total:  # this also raises now, and not at the first digit, if a row is missing
        return Real(0)
    return total if squared else sqrt(total)
