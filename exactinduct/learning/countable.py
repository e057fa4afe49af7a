"""A countably infinite collection of experts: its most valid members, and bounds on its consensus.

A search visits the experts 1, 2, 3, ... and stops once the rest cannot matter: together they hold at most
the prior's tail mass, and none gives the sequence more than the ceiling does.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import count, islice
from math import ceil, floor
from typing import Any

from exactinduct.display import Displayed, Layout
from exactinduct.errors import InvalidInput, TooLarge, Undefined, brief
from exactinduct.exact import Q, Real, balls, fraction, inf, integer, ln, signs
from exactinduct.exact.arithmetic import Ball, ball_bounds
from exactinduct.learning.priors import NAMED, PriorLike, as_prior, checked_weights
from exactinduct.limits import Limit, check_time, time_limit
from exactinduct.predictors.alphabet import Alphabet, SequenceLike, abbreviated
from exactinduct.predictors.base import Predictor, same_alphabet
from exactinduct.predictors.figures import called
from exactinduct.predictors.forms import Counted
from exactinduct.predictors.history import Recorded
lazy from exactinduct.learning.computable import Computable

EXPERTS = Limit("experts")
_KEPT = 2**16  # this many experts are built only once


def _patience() -> int:
    """After this many experts with no news, a search that looks endless is given up."""
    return max(EXPERTS.value // 32, 1)


class Countable(Displayed):
    """The experts `expert(1)`, `expert(2)`, ... under a prior, by default 1/(i(i+1)).

    `ceiling` is a yardstick that no expert beats on any sequence. It is checked on every expert visited.

    >>> from exactinduct import Bernoulli, MaxLikelihood
    >>> coins = Countable(lambda i: Bernoulli(Fraction(i, i + 4)), ceiling=MaxLikelihood())
    >>> coins.most_valid("1101" * 500)
    [12]
    """

    def __init__(
        self, expert: Callable[[int], Predictor], prior: PriorLike = None, ceiling: Predictor | None = None
    ) -> None:
        if not callable(expert):
            raise InvalidInput(
                f"expert={brief(expert)} must be a function from an index 1, 2, ... to a predictor. "
                "For finitely many experts, use Consensus."
            )
        if ceiling is not None and not isinstance(ceiling, Predictor):
            raise InvalidInput(f"ceiling={brief(ceiling)} must be a yardstick, such as MaxLikelihood().")
        self._build, self.prior, self.ceiling = expert, as_prior(prior), ceiling
        self._experts: dict[int, Predictor] = {}
        self._prior_name = next((name for name, known in NAMED.items() if known is self.prior), None)
        same_alphabet([self.expert(1), ceiling or self.expert(1)], "of a collection, and its ceiling,")

    def _arguments(self) -> tuple[Any, ...]:
        return self._build, self._prior_name or self.prior, self.ceiling

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Countable) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash(self.__reduce__())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments()

    def layout(self) -> Layout:
        return Layout(called(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self._arguments()))})"

    @property
    def alphabet(self) -> Alphabet:
        """The one alphabet of the experts."""
        return self.expert(1).alphabet

    def expert(self, i: int) -> Predictor:
        """The expert with index `i`, from 1."""
        if type(i) is not int or i < 1:
            i = integer(i, "i", least=1)
        if (found := self._experts.get(i)) is None:
            found = self._build(i)
            if not isinstance(found, Predictor):
                raise InvalidInput(f"Expert {i} is {brief(found)}. Give a predictor, such as Bernoulli(...).")
            found.require("a countable collection")
            same_alphabet([self._experts.get(1, found), found], "of a collection")
            if i <= _KEPT:
                self._experts[i] = found
        return found

    def weight(self, i: int) -> Real:
        """The prior weight of the expert with index `i`."""
        weight = Real(self.prior.at(i := integer(i, "i", least=1)))
        if not 0 < weight <= 1:
            raise InvalidInput(
                f"The prior's weight({brief(i)}) is {weight}. It must be positive, and at most 1."
            )
        return weight

    def weights(self) -> Iterator[Q | Real]:
        """The weights in turn, as far as the limit on experts."""
        return islice(
            checked_weights(self.prior) if self._prior_name is None else map(self.prior.at, count(1)),
            EXPERTS.value,
        )

    def validity(self, i: int, sequence: SequenceLike) -> Real:
        """The paper's val: an expert's weight times the probability that it gives to the sequence."""
        return self.weight(i) * self.expert(i).recorded(sequence).likelihood(self.expert(i))

    def most_valid(self, sequence: SequenceLike, *, seconds: float | None = None) -> list[int]:
        """The indices of the most valid experts among all of them: more than one only on an exact tie."""
        with time_limit(seconds), balls(128) as ar:
            search = _Search(self, sequence, ar)
            search.require_possible("most valid expert")
            leaders: list[int] = []
            best, patience = ar.number(Q(0)), _patience()
            try:
                for i, validity in search.validities():
                    if not (validity < best or validity.is_zero()):
                        side = 1 if validity > best else search.compare(i, leaders)
                        if side >= 0:
                            leaders, best = [*leaders, i] if side == 0 else [i], validity
                    if search.best_past(i) < best:
                        return leaders
                    settled = leaders and i >= max(patience, 2 * leaders[0])
                    if settled and i % patience == 0 and search.best_past(EXPERTS.value) > best:
                        break
                raise search.too_many("To rule out all the others")
            except TooLarge as error:
                found = f"the most valid are {leaders}" if leaders else "none allows the sequence"
                raise type(error)(f"Among the first {search.visited:,} experts, {found}. {error}") from None

    def bounds(
        self, sequence: SequenceLike, bits: int = 10, *, seconds: float | None = None
    ) -> tuple[Fraction, Fraction]:
        """Two fractions around the consensus probability, apart by at most 2^-bits of the lower."""
        bits = _bits(bits)
        with time_limit(seconds), balls(bits + 128) as ar:
            whole, rest = _Search(self, sequence, ar).summed(bits, lambda i, validity: None)
            return _around(whole, whole + rest, bits)

    def entropy_bounds(
        self, sequence: SequenceLike, bits: int = 10, *, seconds: float | None = None
    ) -> tuple[Real, Real]:
        """Two values around the consensus's entropy, apart by at most 2^-bits nats."""
        low, high = self.bounds(sequence, bits, seconds=seconds)
        if not high:
            return inf, inf
        scale = Q(2) ** (_bits(bits) + 12)
        return Real(floor(-ln(high) * scale) / scale), Real(ceil(-ln(low) * scale) / scale)

    def prediction_bounds(
        self, history: SequenceLike = "", bits: int = 10, *, seconds: float | None = None
    ) -> dict[str, tuple[Fraction, Fraction]]:
        """For each symbol, two fractions around its consensus probability after a history, 2^-bits apart."""
        bits = _bits(bits)
        with time_limit(seconds), balls(bits + 128) as ar:
            shares = [ar.number(Q(0))] * len(self.alphabet)
            search = _Search(self, history, ar)
            search.require_possible("prediction")

            def add(i: int, validity: Ball) -> None:
                expert = self.expert(i)
                expert.check_length(len(search.past) + 1)
                for y in range(len(shares)):
                    shares[y] += validity * search.enclosed(expert.conditional(search.past, y))

            whole, rest = search.summed(bits, add)
            # The others' share lies between none and all of their validity, which is at most `rest`.
            return {
                symbol: _around(share / (whole + rest), (share + rest) / (whole + rest), bits)
                for symbol, share in zip(self.alphabet, shares, strict=True)
            }

    def computable(self, schedule: str = "floor") -> Computable:
        """Theorem 3's G', an ordinary predictor."""
        return Computable(self, schedule)


def _bits(bits: object) -> int:
    signs.PRECISION_BITS.check(whole := integer(bits, "bits"), "The number of bits")
    return whole


def _around(low: Ball, high: Ball, bits: int) -> tuple[Fraction, Fraction]:
    """Short fractions from below `low` to above `high`, within 0 and 1."""
    with balls(bits + 16):
        ends = max(ball_bounds(low.lower())[0], Q(0)), min(ball_bounds(high.upper())[1], Q(1))
    return fraction(ends[0]), fraction(ends[1])


class _Search:
    """One pass over the experts, for one sequence, in balls."""

    def __init__(self, collection: Countable, sequence: SequenceLike, ar: Any) -> None:
        self.collection, self.ar, self.visited = collection, ar, 0
        self.past = Recorded.of(sequence, collection.alphabet)
        self.ceiling = Real(1)
        if (yardstick := collection.ceiling) is not None:
            self.ceiling = yardstick.recorded(self.past).likelihood(yardstick)

    def enclosed(self, value: Q | Real) -> Ball:
        return signs.ball(value.node, self.ar.bits) if isinstance(value, Real) else self.ar.number(value)

    @cached_property
    def _top(self) -> Ball:
        return self.enclosed(self.ceiling)

    @cached_property
    def _unreachable(self) -> Ball:
        """What the experts past the limit may hold. A user's tail can be slow to compute so far out."""
        return self.all_past(EXPERTS.value)

    def _likelihood(self, expert: Predictor) -> Ball:
        expert.check_length(len(self.past))
        if isinstance(expert, Counted) and len(self.past):  # the same formula, without a node for each expert
            return expert.formula(self.ar, *self.past.counts(expert.automaton))
        return self.enclosed(expert.likelihood(self.past))

    def validities(self) -> Iterator[tuple[int, Ball]]:
        for i, weight in enumerate(self.collection.weights(), 1):
            check_time()
            likelihood = self._likelihood(expert := self.collection.expert(i))
            if not likelihood <= self._top and expert.likelihood(self.past) > self.ceiling:
                raise InvalidInput(
                    f"Expert {i}, {brief(expert)}, beats the ceiling {brief(self.collection.ceiling)} on "
                    f"{abbreviated(self.past.alphabet.decode(self.past.symbols))}. Give a ceiling that no "
                    "expert beats, or none."
                )
            self.visited = i
            yield i, likelihood * self.enclosed(weight)

    def require_possible(self, wanted: str) -> None:
        if not self.ceiling:
            next(self.validities())  # a ceiling that is plainly wrong is reported as that
            raise Undefined(
                f"The ceiling rules out the sequence, so every expert does: there is no {wanted}."
            )

    def compare(self, i: int, leaders: list[int]) -> int:
        """The exact sign of an expert's validity less the leaders'. Validity 0 never leads."""
        validity = self.collection.validity(i, self.past)
        if not leaders:
            return 1 if validity else -1
        return int((validity - self.collection.validity(leaders[0], self.past)).sign())

    def all_past(self, n: int) -> Ball:
        """A bound on the total validity of the experts past n."""
        return self._top * self.enclosed(self.collection.prior.past(n))

    def best_past(self, n: int) -> Ball:
        """A bound on the validity of any one expert past n."""
        if not self.collection.prior.decreasing:
            return self.all_past(n)
        return self._top * self.enclosed(self.collection.prior.at(n + 1))

    def too_many(self, purpose: str) -> TooLarge:
        way = "Give a ceiling= that no expert beats. " if self.collection.ceiling is None else ""
        return TooLarge(
            f"{purpose} looks to need more than the limit {EXPERTS.name}={EXPERTS.value:,}. {way}{EXPERTS.advice}"
        )

    def summed(self, bits: int, visit: Callable[[int, Ball], None]) -> tuple[Ball, Ball]:
        """The total validity of the first experts, and a bound on the rest that is under 2^-bits of it."""
        whole = earlier = self.ar.number(Q(0))
        rest, patience = self._top, _patience()
        # A little under 2^-bits, which leaves room to round the two ends outward.
        wanted = self.ar.number(Q(255, 2 ** (bits + 8)))
        try:
            for i, validity in self.validities():
                if not validity.is_zero() and (validity > 0 or self.collection.validity(i, self.past)):
                    whole += validity
                    visit(i, validity)
                if i < 64 or i % 16 == 0:
                    rest = self.all_past(i)
                    if rest <= whole * wanted:
                        return whole, rest
                    if i == 1024 and self._unreachable > (whole + rest) * wanted:
                        break  # not even all of the rest would be enough
                if i % patience == 0:
                    if whole <= 2 * earlier and self._unreachable > 2 * whole * wanted:
                        break
                    earlier = whole
            raise self.too_many(f"To narrow that to bits={bits}")
        except TooLarge as error:
            low, high = (Real(end) for end in _around(whole, whole + rest, 30))
            raise type(error)(
                f"The first {self.visited:,} experts put the consensus probability between "
                f"{low.digits(6, 'down')} and {high.digits(6, 'up')}. {error}"
            ) from None
