"""Prior weights on the indices 1, 2, 3, ..., each with a bound on the mass past any index."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

from exactinduct.errors import InvalidInput, brief, did_you_mean
from exactinduct.exact import Q, Real, RealLike, balls, ln, log2, pi, rational, signs
from exactinduct.exact.arithmetic import ball_bounds


@dataclass(frozen=True)
class Prior:
    """`weight(i)` is positive, and `tail(n)` is at least the total weight of the indices past n.

    The weights sum to at most 1, and the tail tends to 0. Say `decreasing=True` if no weight exceeds an
    earlier one: the search for the most valid expert then ends much sooner. A search checks all of this on
    the indices that it visits.
    """

    weight: Callable[[int], RealLike]
    tail: Callable[[int], RealLike]
    decreasing: bool = False

    def __post_init__(self) -> None:
        if not (callable(self.weight) and callable(self.tail)):
            raise InvalidInput(
                f"A prior takes two functions of the index, not {brief(self.weight)} and {brief(self.tail)}. "
                "Write Prior(lambda i: Fraction(1, 2**i), lambda n: Fraction(1, 2**n))."
            )

    def at(self, i: int) -> Q | Real:
        """The weight of an index, exactly."""
        return _finite(self.weight(i), "weight", i)

    def past(self, n: int) -> Q | Real:
        """The bound on the weight past an index, exactly."""
        return _finite(self.tail(n), "tail", n)


def _finite(value: RealLike, function: str, index: int) -> Q | Real:
    if type(value) is Q or (isinstance(value, Real) and not value.infinite):
        return value
    return rational(value, f"{function}({brief(index)})")


type PriorLike = Prior | str | tuple[Callable[[int], RealLike], Callable[[int], RealLike]] | None

_SIX_OVER_PI_SQUARED = 6 / pi**2
_AHEAD = 16  # a search rests on the tail where it stops, so the checks run this far past it
# The sum of 2^-log*(i) is 2.8651084, to within 10^-7. The usual figure, 2.865064, would give weights that sum past 1.
LOG_STAR_SUM = Q(2865109, 10**6)


def _iterated_logs(i: int) -> list[Real]:
    """i, log2 i, log2 log2 i, ..., as far as the first that is at most 1."""
    # `above` is the ceiling of the last logarithm, which is kept rational where it can be, so that ties show.
    logs, above, whole = [Real(i)], i, True
    while above > 1:
        above, whole = (above - 1).bit_length(), whole and above.bit_count() == 1
        logs.append(Real(above) if whole else log2(logs[-1]))
    return logs


def _log_star_weight(i: int) -> Real:
    divisor = Real(LOG_STAR_SUM)
    for factor in _iterated_logs(i)[:-1]:
        divisor *= factor
    return 1 / divisor


def _log_star_tail(n: int) -> Real:
    # The weights decrease, so their integral from n bounds them. Where j logarithms are positive, the
    # antiderivative is (ln 2)^j times the last of them, which runs from 0 to 1.
    logs = _iterated_logs(n)
    here = ln(2) ** (len(logs) - 1)
    return here * (1 / (1 - ln(2)) - logs[-1]) / Real(LOG_STAR_SUM)


NAMED = {
    "telescoping": Prior(lambda i: Q(1, i * (i + 1)), lambda n: Q(1, n + 1), decreasing=True),
    # 1/i^2 < 1/(i - 1/2) - 1/(i + 1/2), and those terms telescope.
    "inverse-square": Prior(
        lambda i: _SIX_OVER_PI_SQUARED * Q(1, i * i),
        lambda n: _SIX_OVER_PI_SQUARED * Q(2, 2 * n + 1),
        decreasing=True,
    ),
    "log-star": Prior(_log_star_weight, _log_star_tail, decreasing=True),
}


def as_prior(prior: PriorLike) -> Prior:
    """The prior that a user means."""
    if isinstance(prior, Prior):
        return prior
    if isinstance(prior, tuple | list) and len(prior) == 2:
        return Prior(*prior)
    name = "telescoping" if prior is None else prior
    if isinstance(name, str) and name in NAMED:
        return NAMED[name]
    raise InvalidInput(
        f"prior={brief(prior)} is no prior.{did_you_mean(str(name), NAMED)} Name one of {', '.join(NAMED)}, "
        "or give your own weights with their tail mass, as Prior(weight, tail)."
    )


def _above(value: Q | Real) -> Q:
    """A rational at least as large, and short enough to keep a long sum quick."""
    if not isinstance(value, Real) and value.height_bits() <= 256:
        return value
    with balls(256):
        return ball_bounds(signs.ball(Real(value).node, 256).upper())[1]


def checked_weights(prior: Prior) -> Iterator[Q | Real]:
    """The weights in turn, each checked against those before it and against their tails."""
    room, waiting = Q(1), deque[Q | Real]()
    for i in count(1):
        weight = prior.at(i)
        if not weight > 0 or (prior.decreasing and waiting and Real(waiting[-1]) < weight):
            rule = "positive, and no more than the one before" if prior.decreasing else "positive"
            raise InvalidInput(f"The prior's weight({i}) is {Real(weight)}. It must be {rule}.")
        if weight > room:
            raise InvalidInput(
                f"The prior's weight({i}) is {Real(weight)}, but only {Real(room)} is left for it. The weights "
                "must sum to at most 1, and those past n to at most tail(n)."
            )
        room = min(_above(-weight + room), _above(prior.past(i)))
        waiting.append(weight)
        if len(waiting) > _AHEAD:
            yield waiting.popleft()
