"""The paper's consensus G: the Bayes mixture of some experts."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from random import Random
from typing import Any

from exactinduct.display import Layout
from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import Arithmetic, Real, Value, fraction
from exactinduct.exact.aggregates import ranked, weighted
from exactinduct.exact.rational import ZERO
from exactinduct.exact.real import total
from exactinduct.exact.signs import expand
from exactinduct.predictors.alphabet import SequenceLike
from exactinduct.predictors.base import Predictor, RuledOut, same_alphabet
from exactinduct.predictors.dice import Die
from exactinduct.predictors.figures import Distribution, Ranking, called, chance, named
from exactinduct.predictors.history import History, Recorded
from exactinduct.predictors.registry import family
from exactinduct.predictors.rows import as_weights, listed

type Experts = Mapping[Any, Predictor] | Iterable[Predictor]
type Standing = tuple[int, Value, Any]  # an expert's place, its validity and its own state


def labelled(experts: Experts, use: str | None) -> dict[Any, Predictor]:
    """Experts by label, checked for a `use` that mixes them. Those in a list are labelled 0, 1, ..."""
    found = dict(experts) if isinstance(experts, Mapping) else dict(enumerate(listed(experts, "experts")))
    if not found:
        raise InvalidInput("There are no experts. Give at least one.")
    for label, expert in found.items():
        if not isinstance(expert, Predictor):
            raise InvalidInput(
                f"Expert {brief(label)} is {brief(expert)}. Give a predictor, such as Bernoulli(...)."
            )
        if use is not None:
            expert.require(use, semimeasure=True)
    same_alphabet(found.values(), "that are mixed or compared")
    return found


def needs_of(experts: Iterable[Predictor], *, ahead: bool) -> list[Hashable]:
    """What the frontier must keep for some experts, each thing once."""
    return list(
        dict.fromkeys(need for expert in dict.fromkeys(experts) for need in expert.needs(ahead=ahead))
    )


class Committee(Predictor):
    """A predictor made of labelled experts, each with a prior weight."""

    def set_experts(self, experts: Experts, weights: object) -> tuple[Any, dict[str, Any]]:
        """Called by a constructor, once. It gives the experts and the options to pass to `define`."""
        found = labelled(experts, type(self).__name__)
        self.labels, self.experts = tuple(found), tuple(found.values())
        self.alphabet, self.weights = self.experts[0].alphabet, as_weights(weights, self.labels)
        self.longest = min((f.longest for f in self.experts if f.longest is not None), default=None)
        self.kind = "semimeasure" if any(f.kind == "semimeasure" for f in self.experts) else "distribution"
        equal = self.weights.count(self.weights[0]) == len(found)
        written = list(self.experts) if self.labels == tuple(range(len(found))) else found
        return written, {} if equal else {"weights": list(self.weights)}

    def layout(self) -> Layout:
        return Layout(
            f"{type(self).__name__} of {len(self.experts):,} expert{'s' * (len(self.experts) > 1)}",
            header=["expert", "weight", "predictor"],
            align="lrl",
            items=range(len(self.experts)),
            cells=lambda j: [named(self.labels[j]), chance(self.weights[j]), called(self.experts[j])],
        )

    def validities(self, history: History) -> list[Real]:
        """Each expert's weight times the probability that it gave to a history."""
        return [history.likelihood(f) * w for f, w in zip(self.experts, self.weights, strict=True)]

    def first_standings(self, ar: Arithmetic) -> tuple[Standing, ...]:
        """The experts before the first symbol."""
        return tuple((j, ar.number(self.weights[j]), f.start(ar)) for j, f in enumerate(self.experts))

    def next_standings(
        self, ar: Arithmetic, standings: Iterable[Standing], symbol: int
    ) -> tuple[Standing, ...]:
        """The experts that have not ruled out one more symbol."""
        # Validities are not normalised: dividing by their sum at each step would blow a ball's radius up.
        following = []
        for j, validity, inner in standings:
            expert = self.experts[j]
            if not (p := expert.row(ar, inner)[symbol]) == 0:  # noqa: SIM201  (a ball may be neither)
                following.append((j, validity * p, expert.advance(ar, inner, symbol)))
        return tuple(following)


@family
class Consensus(Committee):
    """Predicts by the experts' rows, each weighed by its prior times the probability that it gave to the past.

    >>> from exactinduct import Bernoulli
    >>> Consensus([Bernoulli("1/2"), Bernoulli("3/4")]).probability("1101")
    Fraction(43, 512)
    """

    def __init__(self, experts: Experts, weights: Mapping[Any, Any] | Sequence[Any] | None = None) -> None:
        written, options = self.set_experts(experts, weights)
        self.define(self.alphabet, written, **options)

    def posterior(self, history: SequenceLike = "") -> dict[Any, Fraction]:
        """Each expert's share of the weight after a history."""
        past = self.recorded(history)
        validities = [expand(validity.node) for validity in self.validities(past)]
        if not (whole := sum(validities, ZERO)):
            raise self.ruled_out(past, "posterior")
        return Distribution(zip(self.labels, [fraction(v / whole) for v in validities], strict=True))

    def ranking(self, history: SequenceLike = "") -> Ranking:
        """The labels by validity, best first. A group is an exact tie."""
        groups = ranked(self.validities(self.recorded(history)))
        return Ranking([self.labels[place] for place in group] for group in groups)

    def likelihood(self, history: History) -> Real:
        return weighted(map(history.likelihood, self.experts), self.weights)

    def conditional(self, history: History, symbol: int) -> Real:
        # Each row is weighed by its expert's own likelihood, so that like terms cancel against the mixture's.
        if not (whole := history.likelihood(self)):
            raise RuledOut
        pairs = zip(self.experts, self.validities(history), strict=True)
        return total(validity * f.conditional(history, symbol) for f, validity in pairs if validity) / whole

    def needs(self, *, ahead: bool) -> Iterable[Hashable]:
        experts = dict.fromkeys(self.experts)
        return dict.fromkeys(need for f in experts for each in {False, ahead} for need in f.needs(ahead=each))

    def continued(self, past: Recorded) -> Predictor:
        shares = {label: share for label, share in self.posterior(past).items() if share}
        experts = dict(zip(self.labels, self.experts, strict=True))
        return Consensus({label: experts[label].given(past) for label in shares}, shares)

    def draws(self, ar: Arithmetic, generator: Random) -> Iterator[int]:
        return self.experts[Die(self.weights).roll(generator)].draws(ar, generator)

    def start(self, ar: Arithmetic) -> tuple[Standing, ...]:
        return self.first_standings(ar)

    def row(self, ar: Arithmetic, state: tuple[Standing, ...]) -> tuple[Value, ...]:
        if not state:
            raise RuledOut
        whole = ar.sum(validity for _, validity, _ in state)
        shares = [[validity * p for p in self.experts[j].row(ar, inner)] for j, validity, inner in state]
        return tuple([ar.sum(column) / whole for column in zip(*shares, strict=True)])

    def advance(self, ar: Arithmetic, state: tuple[Standing, ...], symbol: int) -> tuple[Standing, ...]:
        return self.next_standings(ar, state, symbol)
