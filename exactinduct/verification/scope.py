"""Which sequences a question is about, and how long and how much memory its answer may take."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from exactinduct.claims import Claim
from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import integer, rational
from exactinduct.limits import Limit, time_limit
from exactinduct.predictors.alphabet import SequenceLike
from exactinduct.predictors.history import Recorded
from exactinduct.verification.memory import memory_limit

LENGTH = Limit("length")
type Progress = Callable[[int, int], object]  # called with the length reached, and the last length


def lengths_of(claim: Claim, up_to: object, at_least: object = None, name: str = "up_to") -> range:
    """The lengths in scope, of which there must be some."""
    LENGTH.check(last := integer(up_to, name), name)
    first = claim.first_length if at_least is None else integer(at_least, "at_least")
    if first > last:
        raise InvalidInput(
            f"No sequence is in scope: lengths start at {brief(first)}, and {name}={last}. Raise {name}."
        )
    claim.check_length(last)
    return range(first, last + 1)


def recorded(claim: Claim, sequence: SequenceLike) -> Recorded:
    """The one sequence in scope."""
    past = Recorded.of(sequence, claim.alphabet)
    claim.check_length(len(past))
    return past


def describe(claim: Claim, lengths: range) -> str:
    """Some lengths, in words."""
    span = f"{lengths[0]} to {lengths[-1]}" if len(lengths) > 1 else lengths[0]
    return f"every sequence over {brief(claim.alphabet)} of length {span}"


def number_of_sequences(symbols: int, first: int, last: int) -> int:
    """How many sequences have a length from `first` to `last`."""
    if symbols == 1 or last < first:
        return max(last - first + 1, 0)
    return int((rational(symbols) ** (last + 1) - rational(symbols) ** first) / (symbols - 1))


def exactly_one(**options: object) -> None:
    """Refuse a call that gives none of these scopes, or several."""
    if sum(value is not None for value in options.values()) != 1:
        raise InvalidInput(f"Give exactly one scope: {' or '.join(f'{name}=' for name in options)}.")


@contextmanager
def effort(seconds: float | None, memory: int | str | None) -> Iterator[None]:
    """Hold a run to a time and a memory limit."""
    with time_limit(seconds), memory_limit(memory):
        yield
