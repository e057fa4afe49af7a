"""Predictors with a fixed row for each state: coins, dice, Markov sources and the paper's chains."""

from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from operator import mul
from typing import Any

from exactinduct.display import Layout, joined
from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import Arithmetic, Q, RationalLike, Real, Value, balls, ratio
from exactinduct.exact.arithmetic import Balls
from exactinduct.exact.columns import Array
from exactinduct.exact.linear import reaching
from exactinduct.exact.rational import ZERO
from exactinduct.predictors.alphabet import BINARY, Alphabet, AlphabetLike, SequenceLike
from exactinduct.predictors.automata import Contexts, Edges, State, Table
from exactinduct.predictors.base import Predictor, RuledOut
from exactinduct.predictors.figures import called, chance, named
from exactinduct.predictors.forms import Counted, NeedCounts, listed_counts, no_edge
from exactinduct.predictors.history import History, Recorded
from exactinduct.predictors.long_run import entropy_rate, stationary_laws
from exactinduct.predictors.registry import family
from exactinduct.predictors.rows import Row, RowLike, alphabet_of, as_row, probability
from exactinduct.predictors.states import as_moves, as_table, start_number, state_number

_MOST_LOGARITHMS = 2**16  # a table up to this size keeps its logarithms, as float code does
_BITS = 256  # of those logarithms


class FiniteState(Counted):
    """`rows[state]` for each state of `automaton`. A state with no row is reached only with probability 0."""

    of_powers = True
    rows: Mapping[State, Row]

    def set_rows(self, rows: Mapping[State, Row]) -> None:
        """Called by a constructor, once."""
        self.rows, self.positive = rows, all(map(all, rows.values()))
        kept = rows.items() if len(rows) * self.automaton.size <= _MOST_LOGARITHMS else ()
        with balls(_BITS) as ar:
            self._logarithms = {
                (state, y): ar.number(p).log() for state, row in kept for y, p in enumerate(row) if p
            }

    def state_name(self, state: State) -> Hashable:
        """A state as its user wrote it: a context, or a chain's name for it."""
        context = self.alphabet.decode(state)
        return context if isinstance(context, str) else tuple(context)

    def moves(self) -> list[tuple[Hashable, str, Q, Hashable]]:
        """Each move that can be made: its state, its symbol, its probability and the next state."""
        return [
            (self.state_name(state), self.alphabet[y], p, self.state_name(self.automaton.advance(state, y)))
            for state, row in self.rows.items()
            for y, p in enumerate(row)
            if p
        ]

    def layout(self) -> Layout:
        start = named(self.state_name(self.automaton.start))
        return Layout(
            joined(f"{type(self).__name__} over ", called(self.alphabet), f", starting in {start}"),
            header=["state", "symbol", "probability", "next state"],
            align="llrl",
            items=self.moves(),
            cells=lambda move: [named(move[0]), named(move[1]), chance(move[2]), named(move[3])],
        )

    def _transitions(self) -> dict[State, dict[State, Q]]:
        """The chain of states, without those that cannot occur and lead to a state with no row."""
        chain: dict[State, dict[State, Q]] = {state: {} for state in self.rows}
        for state, row in self.rows.items():
            for symbol, p in enumerate(row):
                if p:
                    following = self.automaton.advance(state, symbol)
                    chain[state][following] = chain[state].get(following, ZERO) + p
        doomed = reaching(chain, {following for row in chain.values() for following in row} - chain.keys())
        return {state: row for state, row in chain.items() if state not in doomed}

    def stationary(self) -> list[dict[Any, Fraction]]:
        """The stationary laws of the state: one for each closed class. Every other is a mixture of these."""
        return stationary_laws(self._transitions(), self.state_name)

    def entropy_rate(self) -> Real:
        """The limit of the expected entropy per symbol, in nats, from the start."""
        return entropy_rate(self._transitions(), self.rows, self.automaton.start)

    def _chance(self, state: State, symbol: int) -> Q:
        return self.rows[state][symbol] if state in self.rows else ZERO

    def formula(self, ar: Arithmetic, edges: Edges, counts: Array) -> Value:
        if isinstance(ar, Balls) and ar.bits <= _BITS:
            with suppress(KeyError):
                terms = map(mul, map(self._logarithms.__getitem__, edges.pairs), counts.tolist(), strict=True)
                return ar.sum(terms).exp()
        return ar.powers([self._chance(*edge) for edge in edges.pairs], listed_counts(counts))

    def tally(self, state: State, symbol: int) -> Hashable:
        return ratio(self._chance(state, symbol))

    def needs(self, *, ahead: bool) -> Iterable[Hashable]:
        return [NeedCounts(self.automaton, no_edge if ahead else self.tally)]

    def conditional(self, history: History, symbol: int) -> Real:
        found = history.of_state(self.automaton, lambda s: self.rows[s][symbol] if s in self.rows else None)
        if found is None:
            raise RuledOut
        return found

    def start(self, ar: Arithmetic) -> State:
        return self.automaton.start

    def row(self, ar: Arithmetic, state: State) -> Row:
        if state not in self.rows:
            raise RuledOut
        return self.rows[state]

    def advance(self, ar: Arithmetic, state: State, symbol: int) -> State:
        return self.automaton.advance(state, symbol)


class Memoryless(FiniteState):
    """One row for every step."""

    def set_row(self, row: Row) -> None:
        """Called by a constructor, once."""
        self.automaton = Contexts(len(row), ())
        self.set_rows({(): row})

    def continued(self, past: Recorded) -> Predictor:
        return self

    def layout(self) -> Layout:
        return Layout(
            type(self).__name__,
            header=["symbol", "probability"],
            align="lr",
            items=list(zip(self.alphabet, self.rows[()], strict=True)),
            cells=lambda item: [named(item[0]), chance(item[1])],
        )


@family
class IID(Memoryless):
    """Independent symbols, each drawn from one row.

    >>> IID({"a": "1/2", "b": "1/3", "c": "1/6"}).probability("cab")
    Fraction(1, 36)
    """

    def __init__(self, row: RowLike, alphabet: AlphabetLike | None = None) -> None:
        symbols = alphabet_of([row], alphabet)
        self.set_row(as_row(row, symbols))
        self.define(symbols, list(self.rows[()]), alphabet=symbols)


@family
class Bernoulli(Memoryless):
    """A coin that gives "1" the probability `p`."""

    def __init__(self, p: RationalLike) -> None:
        heads = probability(p, "p")
        self.set_row((1 - heads, heads))
        self.define(BINARY, heads)


@family
class Uniform(Memoryless):
    """Every symbol is equally likely."""

    def __init__(self, alphabet: AlphabetLike = "01") -> None:
        symbols = Alphabet(alphabet)
        self.set_row((Q(1, len(symbols)),) * len(symbols))
        self.define(symbols, symbols)


@family
class Markov(FiniteState):
    """A row for each context of the last k symbols, written oldest first. One that cannot occur may be left out.

    >>> Markov({"0": ["1/3", "2/3"], "1": [1, 0]}).probability("101")
    Fraction(4, 9)
    """

    automaton: Contexts

    def __init__(
        self,
        rows: Mapping[Any, RowLike],
        alphabet: AlphabetLike | None = None,
        past: SequenceLike | None = None,
    ) -> None:
        rows = as_table(rows, "A Markov source", "{context: row}")
        if bad := [context for context in rows if not isinstance(context, str | tuple)]:
            raise InvalidInput(f"The context {brief(bad[0])} must be a string, or a tuple of symbols.")
        named = [row for row in rows.values() if isinstance(row, Mapping)]
        words = any(not isinstance(symbol, str) or len(symbol) > 1 for row in named for symbol in row)
        spelled = [dict.fromkeys([c] if words and isinstance(c, str) else c) for c in rows if c]
        symbols = alphabet_of([*named, *spelled], alphabet)
        table: dict[State, Row] = {}
        for context, row in rows.items():
            where = f"the row after {brief(context)}"
            state = tuple(
                symbols.place(s, f" of {where}") for s in ([context] if context in symbols else context)
            )
            if state in table or len(state) != len(next(iter(table), state)):
                raise InvalidInput(f"The context {brief(context)} must be new, and as long as the others.")
            table[state] = as_row(row, symbols, where)
        self.alphabet, self.automaton = symbols, Contexts.of(symbols, len(state), past)
        self.set_rows(dict(sorted(table.items())))
        if len(table) < len(symbols) ** len(state):
            self._check_reachable()
        written = {self.state_name(state): list(row) for state, row in self.rows.items()}
        self.define(symbols, written, alphabet=symbols, **self.automaton.past(symbols))

    def _check_reachable(self) -> None:
        waiting, seen = [self.automaton.start], {self.automaton.start}
        for state in waiting:
            if state not in self.rows:
                way = "Give it one, or start elsewhere with past=."
                raise InvalidInput(
                    f"The context {brief(self.state_name(state))} can occur, but has no row. {way}"
                )
            following = {self.automaton.advance(state, y) for y, p in enumerate(self.rows[state]) if p} - seen
            seen |= following
            waiting += following

    def continued(self, past: Recorded) -> Predictor:
        context = self.alphabet.decode(self.automaton.run(past.symbols)[1])
        return Markov(self.arguments[0], self.alphabet, context)


@family
class Chain(FiniteState):
    """The paper's Markov chain: in each state a symbol has a probability, and fixes the next state.

    A symbol that is left out of a state has probability 0, and nothing is predicted after it.

    >>> Chain({"A": {"0": ("1/2", "A"), "1": ("1/2", "B")}, "B": {"0": (1, "A")}}, "A").probability("101")
    Fraction(1, 4)
    """

    automaton: Table

    def __init__(
        self, transitions: Mapping[Any, Any], start: Hashable = None, alphabet: AlphabetLike | None = None
    ) -> None:
        transitions = as_table(transitions, "A chain", "{state: {symbol: (probability, next state)}}")
        symbols = alphabet_of(transitions.values(), alphabet)
        self.names: tuple[Hashable, ...] = tuple(transitions)
        numbers = {name: number for number, name in enumerate(self.names)}
        rows: dict[State, Row] = {}
        following, written, sink = [], {}, len(numbers)
        for name, moves in transitions.items():
            where = f"the row of state {brief(name)}"
            row, found = as_moves(moves, symbols, where, ["next state"])
            rows[(numbers[name],)] = row
            targets = {
                y: state_number(to, numbers, f"In {where}, the next state") for y, [to] in found.items()
            }
            following.append(tuple(targets.get(y, sink) for y in range(len(symbols))))
            written[name] = {symbols[y]: (row[y], self.names[target]) for y, target in targets.items()}
        first = start_number(start, numbers)
        self.automaton = Table((*following, (sink,) * len(symbols)), (first,))
        self.set_rows(rows)
        self.define(symbols, written, self.names[first], alphabet=symbols)

    def state_name(self, state: State) -> Hashable:
        return self.names[state[0]]

    def continued(self, past: Recorded) -> Predictor:
        return Chain(self.arguments[0], self.state_name(self.automaton.run(past.symbols)[1]), self.alphabet)
