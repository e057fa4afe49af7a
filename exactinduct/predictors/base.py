"""What every predictor is: an immutable value that gives each sequence a probability."""

from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from random import Random
from typing import Any, Literal

from exactinduct.display import Displayed, Layout
from exactinduct.errors import InvalidInput, Undefined, brief
from exactinduct.exact import Arithmetic, Q, Real, Value, fraction, ln
from exactinduct.exact.signs import expand
from exactinduct.predictors.alphabet import Alphabet, SequenceLike, Symbols, abbreviated
from exactinduct.predictors.defined import Defined
from exactinduct.predictors.figures import Distribution, called
from exactinduct.predictors.history import History, Recorded
lazy from exactinduct.predictors.given import Given
lazy from exactinduct.predictors.sampling import row_by_row, sample


class RuledOut(Undefined):
    """A predictor was asked for a row after a history that it has ruled out, and it has none."""

    def __init__(self, message: str = "a prediction after a history that was ruled out is undefined") -> None:
        super().__init__(message)


class Predictor(Defined, Displayed):
    """The base of every family. A family's constructor ends by calling `define`.

    A family answers in two ways. `likelihood` and `conditional` speak of a whole `History`, and may stay
    unexpanded. `start`, `row` and `advance` go symbol by symbol over an `Arithmetic`, with a state that is
    never changed in place and is hashable in exact arithmetic. `forms` derives the first from one formula.
    """

    noun = "predictor"
    kind: Literal["distribution", "semimeasure", "yardstick"] = "distribution"
    longest: int | None = None  # the greatest length that it is defined for

    def layout(self) -> Layout:
        return Layout(called(self))

    def probability(self, sequence: SequenceLike) -> Fraction:
        """The probability of the whole sequence."""
        return fraction(expand(self.recorded(sequence).likelihood(self).node))

    def entropy(self, sequence: SequenceLike) -> Real:
        """Minus the natural logarithm of the probability of the whole sequence."""
        return -ln(self.recorded(sequence).likelihood(self))

    def predict(self, history: SequenceLike = "") -> dict[str, Fraction]:
        """The probability of each symbol, after a history."""
        self.require("predict", semimeasure=True)
        past = self.recorded(history, ahead=1)
        try:
            row = [self.conditional(past, symbol) for symbol in range(len(self.alphabet))]
        except RuledOut:
            raise self.ruled_out(past, "prediction") from None
        known: dict[Any, Q] = {}
        return Distribution(zip(self.alphabet, [fraction(expand(p.node, known)) for p in row], strict=True))

    def sample(self, n: int, seed: int | None = None) -> Symbols:
        """A sequence of `n` symbols, drawn with exactly the predictor's probabilities."""
        return sample(self, n, seed)

    def given(self, prefix: SequenceLike) -> Predictor:
        """The predictor of what follows a prefix."""
        self.require("given", semimeasure=True)
        past = self.recorded(prefix, ahead=1)
        if not len(past):
            return self
        try:
            self.conditional(past, 0)
        except RuledOut:
            raise self.ruled_out(past, "continuation") from None
        return self.continued(past) or Given(self, past)

    def recorded(self, sequence: SequenceLike, ahead: int = 0) -> Recorded:
        """A user's sequence, ready to be scored, and to be looked `ahead` of."""
        past = Recorded.of(sequence, self.alphabet)
        self.check_length(len(past) + ahead)
        return past

    def check_length(self, length: int) -> None:
        """Refuse a length that the predictor is not defined for."""
        if self.longest is not None and length > self.longest:
            raise InvalidInput(
                f"{brief(self)} is defined up to length {self.longest}, not for {length}. "
                "Use shorter sequences, or build it for longer ones."
            )

    def require(self, use: str, *, semimeasure: bool = False) -> None:
        """Refuse a use that needs a distribution, or else at least a semimeasure."""
        if self.kind == "yardstick" or (self.kind == "semimeasure" and not semimeasure):
            raise InvalidInput(
                f"{brief(self)} is a {self.kind}: its probabilities do not sum to 1, and {use} needs a "
                "distribution. Use it in P, Ent or regret only."
            )

    def ruled_out(self, past: Recorded, wanted: str) -> RuledOut:
        """The error for a question about a history of probability 0."""
        history = abbreviated(self.alphabet.decode(past.symbols))
        return RuledOut(f"{brief(self)} has ruled out the history {history}, so it has no {wanted} after it.")

    def likelihood(self, history: History) -> Real:
        """The probability of a history. Call it through `History.likelihood`."""
        raise NotImplementedError

    def conditional(self, history: History, symbol: int) -> Real:
        """The probability of a symbol after a history."""
        if not (before := history.likelihood(self)):
            raise RuledOut
        return history.extended(symbol).likelihood(self) / before

    def needs(self, *, ahead: bool) -> Iterable[Hashable]:
        """What the frontier must keep for `likelihood`, or for `conditional` if `ahead`: see `forms`."""
        raise NotImplementedError

    def continued(self, past: Recorded) -> Predictor | None:
        """A member of a family that predicts as this one does after `past`, if there is a simple one."""
        return None

    def draws(self, ar: Arithmetic, generator: Random) -> Iterator[int]:
        """The symbols of one sample, as far as they are asked for. A mixture may draw one of its parts first."""
        return row_by_row(self, ar, generator)

    def start(self, ar: Arithmetic) -> Any:
        """The state before the first symbol."""
        raise NotImplementedError

    def row(self, ar: Arithmetic, state: Any) -> tuple[Value, ...]:
        """The probability of each symbol in a state, each a `Q` or a number of `ar`. It may raise `RuledOut`."""
        raise NotImplementedError

    def advance(self, ar: Arithmetic, state: Any, symbol: int) -> Any:
        """The state after a symbol. It may raise `RuledOut` if the symbol has probability 0."""
        raise NotImplementedError


def same_alphabet(predictors: Iterable[Predictor], where: str) -> Alphabet:
    """The one alphabet of some predictors."""
    first, *others = predictors
    for other in others:
        if other.alphabet != first.alphabet:
            raise InvalidInput(
                f"{brief(first)} is over the alphabet {brief(first.alphabet)}, but {brief(other)} is over "
                f"{brief(other.alphabet)}. All predictors {where} must share one alphabet, in one order: "
                "pass it as alphabet=."
            )
    return first.alphabet
