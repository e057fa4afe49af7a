"""Checks on the arguments that several questions share."""

from exactinduct.errors import InvalidInput, brief
from exactinduct.limits import Limit
from exactinduct.predictors.alphabet import Alphabet, AlphabetLike, SequenceLike
from exactinduct.predictors.base import Predictor
from exactinduct.predictors.chains import FiniteState
from exactinduct.predictors.history import Recorded

LENGTH = Limit("length")


def several_symbols(alphabet: AlphabetLike) -> Alphabet:
    """An alphabet over which there is more than one source."""
    if len(symbols := Alphabet(alphabet)) < 2:
        raise InvalidInput(f"alphabet={brief(symbols)} has only one source. Give two symbols or more.")
    return symbols


def recorded(sequence: SequenceLike, alphabet: AlphabetLike) -> Recorded:
    """A user's sequence, over an alphabet that has more than one source."""
    past = Recorded.of(sequence, several_symbols(alphabet))
    LENGTH.check(len(past), "The length of the sequence")
    return past


def distribution(f: object, use: str) -> Predictor:
    """A predictor whose rows sum to 1."""
    if not isinstance(f, Predictor):
        raise InvalidInput(f"{use} needs a predictor, such as Bernoulli(...), not {brief(f)}.")
    f.require(use)
    return f


def finite_state(f: object, use: str) -> FiniteState:
    """A predictor with a fixed row for each of finitely many states."""
    if not isinstance(f, FiniteState):
        raise InvalidInput(
            f"{use} needs a fixed row for each of finitely many states, and {brief(f)} has not. "
            "Give a Chain, Markov, IID, Uniform or Bernoulli."
        )
    return f
