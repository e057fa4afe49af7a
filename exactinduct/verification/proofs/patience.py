"""How long a rule may work. It is counted in CPU time, so that a busy machine gives the verdict of an idle one."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import thread_time

from exactinduct.limits import OutOfTime, check_time, time_limit
from exactinduct.verification.proofs.models import OutOfReach


class GivenUp(OutOfReach):
    """A piece of work has used up its time, and the run goes on."""


@contextmanager
def at_most(seconds: float | None) -> Iterator[None]:
    """Give up on some work after these seconds. The user's own limit stays in force, and ends the run."""
    try:
        with time_limit(seconds, thread_time):
            yield
    except OutOfTime:
        check_time()
        raise GivenUp(f"It was given up after {seconds} s. Allow more with seconds=.") from None
