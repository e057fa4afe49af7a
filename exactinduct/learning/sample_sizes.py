"""The least k0 of Definition 7 for two memoryless sources.

The chance of too little evidence is not monotone in the length. Markov's inequality puts it below
e^(margin/2) BC^n, where BC is the sum of sqrt(f g), which closes the tail. The search walks down from there to the
last length that fails. It passes over j + 1 lengths at once if the evidence clears the margin with a cushion: at the
shortest of them by j of the worst symbol, or at the longest by j of the best.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from math import floor

from exactinduct.errors import InvalidInput, TooLarge, brief
from exactinduct.exact import Q, RationalLike, Real, RealLike, fraction, integer, ln, rational, sqrt
from exactinduct.exact.real import total
from exactinduct.learning.evidence import Evidence
from exactinduct.learning.work import SEARCH_STEPS, Work
from exactinduct.limits import time_limit
from exactinduct.predictors.base import Predictor, same_alphabet
from exactinduct.predictors.chains import FiniteState
from exactinduct.predictors.results import Result
from exactinduct.predictors.rows import Row

_LEAST_EPSILON = Q(1, 10**200)  # the float filter needs room below epsilon
_LONGEST = 2**48  # and counts that floats hold exactly


@dataclass(frozen=True)
class SampleSize(Result):
    """From k0 on, the true source leads by the margin after k + 1 symbols, except with a chance below epsilon."""

    k0: int
    k0_under_f: int
    k0_under_g: int
    bound_from: int  # the k from which the tail bound alone is enough
    epsilon: Fraction = field(repr=False)
    _rows: tuple[Row, Row] = field(repr=False)
    _margin: Real = field(repr=False, compare=False)

    @property
    def length(self) -> int:
        """The number of symbols, k0 + 1."""
        return self.k0 + 1

    def chances(self, k: int) -> tuple[Fraction, Fraction]:
        """Definition 7's two probabilities at k, exactly: of too little evidence under f, and under g."""
        (f, g), n, work = self._rows, integer(k, "k") + 1, Work()
        under_f, under_g = (Evidence(a, b, work).short_of(self._margin, n) for a, b in ((f, g), (g, f)))
        return fraction(under_f), fraction(under_g)

    def rough_chances(self, k: int, work: Work) -> list[float]:
        """`chances` as floats for a picture: each to about a thousandth of itself, or a millionth of epsilon."""
        found, bits = [], (1 // self.epsilon).bit_length() + 24
        for pair in (self._rows, self._rows[::-1]):
            evidence = Evidence(*pair, work)
            low, high = evidence.enclosure(float(self._margin), k + 1, bits)
            if high - low <= high / 1000 + self.epsilon / 10**6:
                found.append((max(low, 0) + high) / 2)
            else:  # an outcome ties the margin
                found.append(float(Real(evidence.short_of(self._margin, k + 1))))
        return found


def _row(f: object) -> Row:
    rows = list(f.rows.values()) if isinstance(f, FiniteState) else []
    if not rows or rows.count(rows[0]) < len(rows):
        raise InvalidInput(
            f"sample_size needs memoryless sources, and {brief(f)} is not one. Give a Bernoulli, IID or Uniform."
        )
    return rows[0]


def _safe_length(f: Row, g: Row, margin: Real, epsilon: Q) -> int:
    """A length from which e^(margin/2) BC^n is below epsilon."""
    overlap = total(sqrt(p * q) for p, q in zip(f, g, strict=True))
    return max(floor(((margin / 2 - ln(epsilon)) / -ln(overlap)).bounds(128)[1]), 0) + 1


def _safe_lengths(evidence: Evidence, margin: Real, epsilon: Q, safe: int) -> Iterator[int]:
    """Ever shorter lengths from which on the chance is below epsilon, down to the shortest."""
    bits, rough, allowed = int((1 / epsilon).ceil()).bit_length(), float(margin), fraction(epsilon)
    (loss, gain), stride = evidence.steps, 1

    def clears(n: int, cushion: float) -> bool:
        """Whether the chance is below epsilon. With a cushion, doubt counts as no: a shorter stride follows."""
        for extra in 12, 30, 44:
            low, high = evidence.enclosure(rough + cushion, n, bits + extra)
            if not low < allowed <= high:
                return high < allowed
        return stride == 1 and bool(evidence.short_of(margin, n) < epsilon)

    growth = 1  # the stride doubles until it first overshoots
    while safe > 1:
        stride = min(stride, safe - 1)
        n, cushion = safe - stride if loss <= gain else safe - 1, (stride - 1) * min(loss, gain)
        if clears(n, cushion):
            safe, stride = safe - stride, stride + stride // growth + (stride > 8 or safe % 2)
            yield safe
        elif stride == 1:
            return
        else:
            stride, growth = stride * 3 // 4, 16


def sample_size(
    f: Predictor,
    g: Predictor,
    margin: RealLike = 1,
    epsilon: RationalLike = "1/100",
    *,
    seconds: float | None = None,
) -> SampleSize:
    """How many symbols tell two memoryless sources apart by `margin` nats, at that length and every later one.

    >>> from exactinduct import Bernoulli
    >>> sample_size(Bernoulli("1/2"), Bernoulli("3/5"), margin=1, epsilon="1/100").k0
    644
    """
    rows = _row(f), _row(g)
    same_alphabet([f, g], "that are compared")
    lead = margin if isinstance(margin, Real) else Real(rational(margin, "margin"))
    chance = rational(epsilon, "epsilon")
    if not _LEAST_EPSILON <= chance <= 1:
        raise InvalidInput(f"epsilon={Real(chance)} must be a chance from 1e-200 to 1, such as 1/100.")
    if not abs(lead) < 10**18:
        raise InvalidInput(f"margin={lead} must be a finite number of nats, below 10^18 in size.")
    if rows[0] == rows[1]:
        raise InvalidInput(f"{brief(f)} and {brief(g)} predict alike, so no sample tells them apart.")
    safe, work = _safe_length(*rows, lead, chance), Work()
    k0 = [safe - 1, safe - 1]
    try:
        if safe > _LONGEST:
            raise TooLarge("Lengths past 2^48 cannot be searched. Give sources that differ more.")
        spread = 1 - min(map(max, rows))  # the counts vary by about the root of this times the length
        SEARCH_STEPS.check(int((100 * safe * spread).floor()), "The likely number of steps to find it")
        with time_limit(seconds):
            for side, pair in enumerate((rows, rows[::-1])):
                for length in _safe_lengths(Evidence(*pair, work), lead, chance, safe):
                    k0[side] = length - 1
    except TooLarge as error:
        raise type(error)(f"k0 is at most {Real(max(k0))}. {error}") from None
    return SampleSize(max(k0), k0[0], k0[1], safe - 1, fraction(chance), rows, lead)
