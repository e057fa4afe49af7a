"""The best single part of a mixture: a yardstick for regret."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import RATIONALS, Arithmetic, Q, Real, Value
from exactinduct.exact.aggregates import largest, weighted
from exactinduct.exact.rational import ONE
from exactinduct.predictors.base import Predictor
from exactinduct.predictors.consensus import Committee, Consensus, needs_of
from exactinduct.predictors.ctw import CTW
from exactinduct.predictors.forms import Stepped
from exactinduct.predictors.history import History, Recorded
from exactinduct.predictors.paths import Summed, larger
from exactinduct.predictors.registry import family
from exactinduct.predictors.trees import BestTree


class _BestPath(Stepped):
    """The weight of a mixture's best part, over `prior`, which is that weight before any symbol."""

    kind = "yardstick"
    rows_grow = True

    def __init__(self, mixture: Summed) -> None:
        self.mixture, self.longest = mixture, mixture.longest
        self.prior: Q = mixture.mass(RATIONALS, mixture.start(RATIONALS), max)
        self.define(mixture.alphabet, mixture)

    def along(self, past: Recorded) -> Real:
        return self.mixture.along(past, best=True) / Real(self.prior)

    def start(self, ar: Arithmetic) -> Any:
        return self.mixture.start(ar)

    def row(self, ar: Arithmetic, state: Any) -> tuple[Value, ...]:
        return self.mixture.row(ar, state, larger(ar))

    def advance(self, ar: Arithmetic, state: Any, symbol: int) -> Any:
        return self.mixture.advance(ar, state, symbol, larger(ar))


def _experts(committee: Committee, prior: Q) -> Iterator[tuple[Predictor, Q]]:
    for expert, weight in zip(committee.experts, committee.weights, strict=True):
        yield from (
            _experts(expert, prior * weight) if isinstance(expert, Consensus) else [(expert, prior * weight)]
        )


@family
class Best(Predictor):
    """The largest prior times likelihood among a mixture's parts: its experts, trees, paths or partitions.

    An expert that is itself a `Consensus` stands for its own experts.

    >>> from exactinduct import Bernoulli
    >>> Best(Consensus([Bernoulli("1/2"), Bernoulli("3/4")])).probability("1101")
    Fraction(27, 512)
    """

    kind = "yardstick"

    def __init__(self, mixture: Predictor) -> None:
        self._priors: dict[Predictor, Q] = {}
        if isinstance(mixture, Summed | CTW):
            part = BestTree(mixture) if isinstance(mixture, CTW) else _BestPath(mixture)
            self._priors[part] = part.prior
        elif isinstance(mixture, Committee):
            for expert, prior in _experts(mixture, ONE):
                self._priors[expert] = max(prior, self._priors.get(expert, prior))
        else:
            raise InvalidInput(
                f"Best needs a mixture, not {brief(mixture)}. "
                "Give a Consensus, MDL, FixedShare, HiddenMarkov, CTW or PTW."
            )
        self.mixture, self.longest = mixture, mixture.longest
        self.define(mixture.alphabet, mixture)

    def needs(self, *, ahead: bool) -> Iterable[Hashable]:
        return needs_of(self._priors, ahead=False)

    def likelihood(self, history: History) -> Real:
        return largest([weighted([history.likelihood(f)], [prior]) for f, prior in self._priors.items()])
