"""What a predictor may ask about the past: of one recorded sequence, or of many classes of sequences at once."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import Q, Real
from exactinduct.exact.columns import Array
from exactinduct.predictors.alphabet import Alphabet, SequenceLike
from exactinduct.predictors.automata import Automaton, Counts, State
lazy from exactinduct.predictors.base import Predictor
lazy from exactinduct.predictors.forms import Stepped


class History:
    """The past, as far as predictors need it. Each answer is computed once, so that like terms are one object."""

    alphabet: Alphabet
    size = 0  # the number of classes, or 0 for one recorded sequence

    def __init__(self, alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        self._answers: dict[Hashable, Any] = {}

    def once[T](self, question: Hashable, answer: Callable[[], T]) -> T:
        """The answer to a question, computed at its first asking."""
        if question not in self._answers:
            self._answers[question] = answer()
        return self._answers[question]  # type: ignore[no-any-return]

    def likelihood(self, predictor: Predictor) -> Real:
        """The probability that a predictor gave to all of it."""
        return self.once(predictor, lambda: predictor.likelihood(self))

    def length(self) -> Real:
        """The number of symbols."""
        raise NotImplementedError

    def counts(self, automaton: Automaton) -> Counts:
        """How often each edge of an automaton was taken."""
        raise NotImplementedError

    def of_state(self, automaton: Automaton, value: Callable[[State], Q | None]) -> Real | None:
        """A value of the automaton's present state, or None where that has none."""
        raise NotImplementedError

    def counts_here(self, automaton: Automaton, symbol: int | None = None) -> Real:
        """How often the automaton left its present state: by this symbol, or by any."""
        raise NotImplementedError

    def accumulated(self, predictor: Stepped) -> Real:
        """The product of the probabilities that a stepped predictor gave, step by step."""
        raise NotImplementedError

    def entry(self, predictor: Stepped, symbol: int) -> Real:
        """One entry of a stepped predictor's present row."""
        raise NotImplementedError

    def extended(self, symbol: int) -> History:
        """This history, one symbol later."""
        raise NotImplementedError


class Recorded(History):
    """One concrete sequence. It is accepted wherever a sequence is, and is counted only once."""

    def __init__(self, alphabet: Alphabet, symbols: Array) -> None:
        super().__init__(alphabet)
        self.symbols = symbols

    @staticmethod
    def of(sequence: SequenceLike, alphabet: Alphabet) -> Recorded:
        """A user's sequence over an alphabet."""
        if not isinstance(sequence, Recorded):
            return Recorded(alphabet, alphabet.encode(sequence))
        if sequence.alphabet != alphabet:
            raise InvalidInput(
                f"The sequence is over {brief(sequence.alphabet)}, but the predictor is over {brief(alphabet)}. "
                "Give both the same alphabet."
            )
        return sequence

    def __len__(self) -> int:
        return len(self.symbols)

    def _run(self, automaton: Automaton) -> tuple[Counts, State]:
        return self.once(automaton, lambda: automaton.run(self.symbols))

    def length(self) -> Real:
        return Real(len(self))

    def counts(self, automaton: Automaton) -> Counts:
        return self._run(automaton)[0]

    def of_state(self, automaton: Automaton, value: Callable[[State], Q | None]) -> Real | None:
        found = value(self._run(automaton)[1])
        return None if found is None else Real(found)

    def counts_here(self, automaton: Automaton, symbol: int | None = None) -> Real:
        def row() -> dict[int | None, int]:
            (edges, table), state = self._run(automaton)
            here = (edges.states == state).all(axis=1)
            counts = table[here].tolist()
            return {None: sum(counts), **dict(zip(edges.symbols[here].tolist(), counts, strict=True))}

        return Real(self.once(("here", automaton), row).get(symbol, 0))

    def accumulated(self, predictor: Stepped) -> Real:
        return predictor.along(self)

    def entry(self, predictor: Stepped, symbol: int) -> Real:
        return Real(self.once(("row", predictor), lambda: predictor.row_after(self))[symbol])

    def extended(self, symbol: int) -> Recorded:
        def longer() -> Recorded:
            return Recorded(self.alphabet, np.append(self.symbols, self.symbols.dtype.type(symbol)))

        return self.once(("extended", symbol), longer)
