"""Fixed share (Herbster and Warmuth 1998): the mixture of all ways to switch between experts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from exactinduct.display import Layout
from exactinduct.errors import InvalidInput, Undefined, brief
from exactinduct.exact import Arithmetic, RationalLike, Real, Value
from exactinduct.exact.rational import ONE, ZERO
from exactinduct.predictors.base import RuledOut
from exactinduct.predictors.consensus import Committee, Experts
from exactinduct.predictors.figures import chance
from exactinduct.predictors.forms import LOST, advanced
from exactinduct.predictors.paths import Forward, Join, PathMixture, common_denominator
from exactinduct.predictors.registry import family
from exactinduct.predictors.rows import Row, probability


@family
class FixedShare(PathMixture, Committee):
    """After each symbol, each expert passes `rate` of its weight to the other experts, in equal shares.

    >>> from exactinduct import Bernoulli
    >>> FixedShare([Bernoulli("1/4"), Bernoulli("3/4")], "1/4").probability("001")
    Fraction(15, 128)
    """

    def __init__(
        self, experts: Experts, rate: RationalLike, weights: Mapping[Any, Any] | Sequence[Any] | None = None
    ) -> None:
        written, options = self.set_experts(experts, weights)
        self.rate = probability(rate, "rate")
        if self.rate and len(self.experts) == 1:
            raise InvalidInput(
                f"rate={Real(self.rate)} needs another expert to pass weight to. Give two or more."
            )
        self.denominator = common_denominator([self.rate, self.rate / max(len(self.experts) - 1, 1)])
        self.define(self.alphabet, written, self.rate, **options)

    def layout(self) -> Layout:
        return replace(super().layout(), facts=[("rate", chance(self.rate))])

    def start(self, ar: Arithmetic) -> Forward:
        inner = tuple(expert.start(ar) for expert in self.experts)
        return Forward(ar.number(ONE), tuple(map(ar.number, self.weights)), inner)

    def emitted(self, ar: Arithmetic, state: Forward) -> Sequence[Row]:
        rows = []
        for label, expert, weight, inner in zip(
            self.labels, self.experts, state.weights, state.memory, strict=True
        ):
            try:
                if inner is LOST:
                    raise RuledOut
                rows.append(expert.row(ar, inner))
            except RuledOut:
                if not weight == 0:
                    raise Undefined(
                        f"FixedShare passes weight to expert {brief(label)}, which has ruled out the past and has "
                        "no row. Give experts that predict after every history."
                    ) from None
                rows.append((ZERO,) * len(self.alphabet))
        return rows

    def remembered(self, ar: Arithmetic, memory: tuple[Any, ...], symbol: int) -> tuple[Any, ...]:
        pairs = zip(self.experts, memory, strict=True)
        return tuple([advanced(expert, ar, inner, symbol) for expert, inner in pairs])

    def moved(self, ar: Arithmetic, weights: Sequence[Value], join: Join) -> Iterable[Value]:
        if len(weights) == 1:
            return weights
        # The others are joined from both sides. Subtracting from the whole would cost a ball its accuracy.
        before, after = list(accumulate(weights[:-1], join)), list(accumulate(weights[:0:-1], join))[::-1]
        others = [after[0], *map(join, before[:-1], after[1:], strict=True), before[-1]]
        kept, passed = ar.number(1 - self.rate), ar.number(self.rate / (len(weights) - 1))
        return [join(own * kept, rest * passed) for own, rest in zip(weights, others, strict=True)]
