"""The two forms of a predictor: counted on an automaton, or stepped from state to state."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from exactinduct.errors import Error, InvalidInput
from exactinduct.exact import RATIONALS, Arithmetic, Q, Real, Value, ratio
from exactinduct.exact.columns import Array, Column
from exactinduct.exact.leaves import Partial
from exactinduct.exact.real import ZERO, unexpanded
from exactinduct.limits import check_time
from exactinduct.predictors.alphabet import CHUNK, Symbols, abbreviated
from exactinduct.predictors.automata import Automaton, Counts, Edges, State
from exactinduct.predictors.base import Predictor, RuledOut
from exactinduct.predictors.history import History, Recorded
from exactinduct.predictors.rows import Row

LOST = sentinel("LOST")  # in place of the state of a predictor that has ruled the past out


@dataclass(frozen=True)
class NeedCounts:
    """Keep the counts on an automaton. Edges to which every `tally` gives one label are counted together."""

    automaton: Automaton
    tally: Callable[[State, int], Hashable]


@dataclass(frozen=True)
class NeedSteps:
    """Keep a stepped predictor's state and accumulated probability, or if `ahead` its state wherever it has one."""

    predictor: Stepped
    ahead: bool


def each_edge(state: State, symbol: int) -> Hashable:
    """The tally that counts every edge apart."""
    return state, symbol


def no_edge(state: State, symbol: int) -> Hashable:
    """The tally of a user who needs the state alone."""
    return None


class Counted(Predictor):
    """A predictor whose likelihood depends only on the transition counts of a small automaton."""

    automaton: Automaton
    positive = True  # no sequence has probability 0
    of_powers: ClassVar[bool] = False  # the formula is one call of `ar.powers`

    def formula(self, ar: Arithmetic, edges: Edges, counts: Array) -> Value:
        """The likelihood. `counts[i]` is how often edge i was taken: an integer, or an array over classes."""
        raise NotImplementedError

    def tally(self, state: State, symbol: int) -> Hashable:
        """A label shared by edges whose counts the formula only ever adds up."""
        return each_edge(state, symbol)

    def needs(self, *, ahead: bool) -> Iterable[Hashable]:
        return [NeedCounts(self.automaton, self.tally)]

    def likelihood(self, history: History) -> Real:
        return self.of_counts(history.counts(self.automaton), history.size)

    def of_counts(self, counts: Counts, size: int = 0) -> Real:
        """The likelihood of some counts, unexpanded. With a `size`, they are those of that many classes."""
        if not len(counts.table):
            return Real(1)
        function = Partial(_likelihood, self, counts.edges)
        return unexpanded(function, counts.table, size, positive=self.positive, of_powers=self.of_powers)


def _likelihood(predictor: Counted, edges: Edges, ar: Arithmetic, counts: Array) -> Value:
    return predictor.formula(ar, edges, counts)


def listed_counts(counts: Array) -> list[Any]:
    """Counts as Python integers, or as arrays over classes."""
    return counts.tolist() if counts.ndim == 1 else list(counts)


def pooled(counts: Array, starts: Array) -> Array:
    """The sums of the runs of counts that begin at `starts`."""
    if counts.size <= 1024 * len(counts):
        return np.add.reduceat(counts, starts)
    # Over many classes, `reduceat` is several times slower than adding whole rows.
    return np.array([run.sum(axis=0) for run in np.split(counts, starts[1:])])


def per_count(function: Callable[[Any], Value], counts: Array) -> Array:
    """An object array of a function's value at each count. A count that repeats is computed once."""
    if counts.ndim > 1:
        return np.fromiter(map(function, counts), object, len(counts))
    distinct, places = np.unique(counts, return_inverse=True)
    return np.fromiter(map(function, distinct.tolist()), object, len(distinct))[places]


@contextmanager
def naming(history: Callable[[], Symbols]) -> Iterator[None]:
    """Make an error from a user's function say which history it was given."""
    try:
        yield
    except InvalidInput as error:
        raise (
            error if isinstance(error, RuledOut) else type(error)(f"After {abbreviated(history())}: {error}")
        ) from None
    except Error:
        raise
    except Exception as error:
        error.add_note(f"It was raised after the history: {abbreviated(history())}")
        raise


class Stepped(Predictor):
    """A predictor given by `start`, `row` and `advance` alone."""

    rows_grow: ClassVar[bool] = False  # exact rows get ever longer, so a long sequence is scored in balls
    merges: ClassVar[bool] = True  # two histories can lead to one state

    def needs(self, *, ahead: bool) -> Iterable[Hashable]:
        return [NeedSteps(self, ahead)]

    def likelihood(self, history: History) -> Real:
        return history.accumulated(self)

    def conditional(self, history: History, symbol: int) -> Real:
        return history.entry(self, symbol)

    def rows(self, states: list[Any]) -> Column:
        """The exact rows of many states, end to end."""
        return Column.of(p for state in states for p in self.row(RATIONALS, state))

    def successors(self, states: Array, symbols: Array) -> Array:
        """The state that follows each of many states, on its symbol."""
        following = (
            self.advance(RATIONALS, *pair) for pair in zip(states.tolist(), symbols.tolist(), strict=True)
        )
        return np.fromiter(following, object, len(states))

    def along(self, past: Recorded) -> Real:
        """The probability of one sequence."""
        if self.rows_grow:
            return unexpanded(Partial(_product, self), past.symbols, positive=False)
        return product_of_powers(Counter(map(ratio, chances(self, RATIONALS, past.symbols))))

    def row_after(self, past: Recorded) -> Row:
        """The exact row after one sequence."""
        state = state_after(self, RATIONALS, past.symbols)
        with naming(lambda: self.alphabet.decode(past.symbols)):
            return self.row(RATIONALS, state)


def product_of_powers(tallied: Counter[tuple[int, int]]) -> Real:
    """The product of some chances, each a numerator and a denominator, unexpanded."""
    if (0, 1) in tallied:
        return ZERO
    bases = tuple(sorted(tallied))  # so that equal products are one object
    counts = np.array([tallied[base] for base in bases], np.int64)
    return unexpanded(Partial(_powers, bases), counts, positive=True, of_powers=True)


def each_symbol(symbols: Array) -> Iterator[int]:
    """The symbols as Python integers, with an eye on the time limit."""
    for start in range(0, len(symbols), CHUNK // 64):
        check_time()
        yield from symbols[start : start + CHUNK // 64].tolist()


def advanced(predictor: Predictor, ar: Arithmetic, state: Any, symbol: int) -> Any:
    """A predictor's state after a symbol, or `LOST` once it has ruled the past out."""
    try:
        return state if state is LOST else predictor.advance(ar, state, symbol)
    except RuledOut:
        return LOST


def state_after(predictor: Predictor, ar: Arithmetic, symbols: Array) -> Any:
    """A predictor's state after a sequence."""
    state = predictor.start(ar)
    for symbol in each_symbol(symbols):
        state = predictor.advance(ar, state, symbol)
    return state


def chances(predictor: Predictor, ar: Arithmetic, symbols: Array) -> Iterator[Value]:
    """The probability that a predictor gives to each symbol in turn, up to the first that is 0."""
    state, step = predictor.start(ar), 0
    with naming(lambda: predictor.alphabet.decode(symbols[:step])):
        for step, symbol in enumerate(each_symbol(symbols)):
            yield (chance := predictor.row(ar, state)[symbol])
            if chance == 0 or step + 1 == len(symbols):
                return
            state = predictor.advance(ar, state, symbol)


def _powers(bases: tuple[tuple[int, int], ...], ar: Arithmetic, counts: Array) -> Value:
    return ar.powers([Q(*base) for base in bases], counts.tolist())


def _product(predictor: Predictor, ar: Arithmetic, symbols: Array) -> Value:
    return ar.running_product(chances(predictor, ar, symbols))
