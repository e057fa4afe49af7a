"""The report on one long sequence: counted once, and expanded no further than the digits asked for."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from exactinduct.display import Displayed, Layout, joined
from exactinduct.exact import Real, ln
from exactinduct.exact.aggregates import ranked, weighted
from exactinduct.exact.nodes import log1p
from exactinduct.exact.rational import ONE
from exactinduct.exact.real import wrap
from exactinduct.predictors.alphabet import SequenceLike
from exactinduct.predictors.base import Predictor, RuledOut
from exactinduct.predictors.consensus import Consensus, Experts
from exactinduct.predictors.figures import Distribution, Ranking, named, ranks, rounded
from exactinduct.predictors.history import Recorded
from exactinduct.predictors.rows import Row


class Score(Displayed):
    """How a mixture and each of its experts did on a sequence. Entropies are in nats."""

    def __init__(self, predictor: Predictor, past: Recorded) -> None:
        self.length = len(past)
        self.labels: tuple[Any, ...] = (0,)
        self._weights: Row = (ONE,)
        experts: tuple[Predictor, ...] = (predictor,)
        if isinstance(predictor, Consensus):
            self.labels, self._weights, experts = predictor.labels, predictor.weights, predictor.experts
        self._likelihoods = list(map(past.likelihood, experts))
        self._uneven = self._weights.count(self._weights[0]) < len(self._weights)
        self._whole = past.likelihood(predictor)

    @cached_property
    def _validities(self) -> list[Real]:
        return [weighted([p], [w]) for p, w in zip(self._likelihoods, self._weights, strict=True)]

    @cached_property
    def _ranked(self) -> list[list[int]]:
        return ranked(self._validities if self._uneven else self._likelihoods)

    @cached_property
    def entropy(self) -> Real:
        """The mixture's entropy."""
        return -ln(self._whole)

    @cached_property
    def entropies(self) -> Mapping[Any, Real]:
        """Each expert's entropy."""
        return {label: -ln(p) for label, p in zip(self.labels, self._likelihoods, strict=True)}

    @cached_property
    def posterior(self) -> Mapping[Any, Real]:
        """Each expert's share of the weight at the end."""
        if not self._whole:
            raise RuledOut("Every expert has ruled out the sequence, so there is no posterior after it.")
        return Distribution(zip(self.labels, [v / self._whole for v in self._validities], strict=True))

    @property
    def ranking(self) -> Ranking:
        """The labels by validity, best first. A group is an exact tie."""
        return Ranking([self.labels[place] for place in group] for group in self._ranked)

    @cached_property
    def theorem1_slack(self) -> Real:
        """The least, over the experts, of Ent(expert) - ln(weight) - Ent(mixture)."""
        best = self._ranked[0][0]
        if not (validity := self._likelihoods[best] * self._weights[best]):
            return Real(0)
        others = [place for place in range(len(self.labels)) if place != best]
        rest = weighted([self._likelihoods[j] for j in others], [self._weights[j] for j in others])
        return wrap(log1p((rest / validity).node))

    @cached_property
    def theorem2_slack(self) -> Real:
        """The experts' entropies averaged by their weights, less the mixture's."""
        return self.entropy.margin(-weighted(map(ln, self._likelihoods), self._weights))

    def layout(self) -> Layout:
        title = f"Score on {self.length:,} symbol{'s' * (self.length != 1)}"
        facts = [("entropy", joined(rounded(self.entropy), " nats"))]
        if len(self.labels) == 1:
            return Layout(title, facts)
        if possible := not self.entropy.infinite:
            slacks = enumerate([self.theorem1_slack, self.theorem2_slack], 1)
            facts += [(f"slack of Theorem {k}", joined(rounded(slack, 6), " nats")) for k, slack in slacks]

        def cells(item: tuple[int, Any]) -> list[str]:
            rank, label = item
            share = rounded(self.posterior[label], 6) if possible else "none"
            return [str(rank), named(label), rounded(self.entropies[label]), share]

        header = ["rank", "expert", "entropy (nats)", "posterior"]
        return Layout(title, facts, header, "rlrr", ranks(self.ranking), cells)

    def __repr__(self) -> str:
        return f"Score(length={self.length}, entropy={self.entropy.digits(12)} nats, best={self.ranking[0]})"


def score(predictor: Predictor | Experts, sequence: SequenceLike) -> Score:
    """Score a sequence against a `Consensus`, against some experts with equal weights, or against one predictor.

    >>> from exactinduct import Bernoulli
    >>> score({"fair": Bernoulli("1/2"), "biased": Bernoulli("3/4")}, "1101" * 1000).theorem1_slack.digits(5)
    '5.7045E-228'
    """
    model = predictor if isinstance(predictor, Predictor) else Consensus(predictor)
    return Score(model, model.recorded(sequence))
