"""A predictor conditioned on a prefix."""

from typing import Any

import numpy as np

from exactinduct.exact import Arithmetic, Real, Value
from exactinduct.predictors.alphabet import SequenceLike
from exactinduct.predictors.base import Predictor
from exactinduct.predictors.forms import Stepped, state_after
from exactinduct.predictors.history import History, Recorded


class Given(Stepped):
    """What `predictor.given(prefix)` returns, where the family has no member that says the same."""

    def __init__(self, predictor: Predictor, prefix: SequenceLike) -> None:
        self.predictor, self.prefix, self.kind = predictor, predictor.recorded(prefix), predictor.kind
        self.longest = None if predictor.longest is None else predictor.longest - len(self.prefix)
        self.define(predictor.alphabet, predictor, predictor.alphabet.decode(self.prefix.symbols))

    def __repr__(self) -> str:
        return "{!r}.given({!r})".format(*self.arguments)

    def _after(self, past: Recorded) -> Recorded:
        return Recorded(self.alphabet, np.concatenate([self.prefix.symbols, past.symbols]))

    def along(self, past: Recorded) -> Real:
        before = self.prefix.likelihood(self.predictor)
        return self._after(past).likelihood(self.predictor) / before if before else super().along(past)

    def conditional(self, history: History, symbol: int) -> Real:
        if not isinstance(history, Recorded):
            return super().conditional(history, symbol)
        return self.predictor.conditional(history.once(("after", self), lambda: self._after(history)), symbol)

    def continued(self, past: Recorded) -> Predictor:
        return Given(self.predictor, self._after(past))

    def start(self, ar: Arithmetic) -> Any:
        return state_after(self.predictor, ar, self.prefix.symbols)

    def row(self, ar: Arithmetic, state: Any) -> tuple[Value, ...]:
        return self.predictor.row(ar, state)

    def advance(self, ar: Arithmetic, state: Any, symbol: int) -> Any:
        return self.predictor.advance(ar, state, symbol)
