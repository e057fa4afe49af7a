"""What goes wrong on some class is traced to the first sequence that has it, and raised with that sequence named."""

from collections.abc import Callable, Iterator
from typing import NoReturn

import numpy as np

from exactinduct.errors import Error, InvalidInput, TooLarge, Undecided, Undefined
from exactinduct.exact import classes
from exactinduct.exact.columns import Array
from exactinduct.limits import OutOfTime
from exactinduct.predictors.alphabet import Symbols, abbreviated
from exactinduct.predictors.base import RuledOut
from exactinduct.predictors.forms import naming
from exactinduct.verification.batch import Batch
from exactinduct.verification.memory import OutOfMemory


class RowFault(Exception):
    """A predictor failed, or a limit was met, on some class. The cause is raised once that class is found."""

    def __init__(self, cause: Exception) -> None:
        self.cause = cause


Failure = InvalidInput | Undecided | RowFault


def outcomes[T](batch: Batch, work: Callable[[Batch], T]) -> Iterator[tuple[Array, T | Failure]]:
    """The result of `work` on each group of classes, or what went wrong there, in the order of their first members."""

    def attempt(group: Batch) -> T | Failure:
        try:
            return work(group)
        except (InvalidInput, Undecided) as error:
            return error.with_traceback(None)
        except OutOfTime, OutOfMemory:
            raise
        except (RowFault, TooLarge) as fault:  # it may be of any one class, so they are halved down to that
            classes.agreed(np.arange(group.size) >= group.size / 2)
            return fault if isinstance(fault, RowFault) else RowFault(fault)

    return batch.cases(attempt)


def results[T](
    batch: Batch, work: Callable[[Batch], T], member: Callable[[int], Symbols]
) -> Iterator[tuple[Array, T]]:
    """The result of `work` on each group of classes. The first sequence on which it fails is an error."""
    for indices, result in outcomes(batch, work):
        if isinstance(result, Failure):
            fail(result, member(int(indices[0])))
        yield indices, result


def names_its_sequence(error: Error) -> bool:
    """Whether an error has been through `fail` already, in an inner sum."""
    return str(error).startswith("On ")


def fail(error: Error | RowFault, sequence: Symbols) -> NoReturn:
    """Raise an error, naming the sequence that it was met on."""
    if isinstance(error, RowFault) and isinstance(error.cause, RuledOut):
        error = error.cause
    if isinstance(error, RowFault):
        if isinstance(error.cause, TooLarge):
            raise type(error.cause)(f"On {abbreviated(sequence)}: {error.cause}") from None
        with naming(lambda: sequence):
            raise error.cause
    if names_its_sequence(error):
        raise error from None
    where = f"On {'the sequence ' * bool(len(sequence))}{abbreviated(sequence)}"
    if isinstance(error, Undefined):
        guard = "Guard it, as in implies(P(f) > 0, ...) or `x if n > 0 else 0`."
        raise type(error)(f"{where}, {error}. {guard}") from None
    raise type(error)(f"{where}: {error}") from None
