"""What a finite chain does in the long run: its stationary laws and its entropy rate."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from exactinduct.exact import Q, Real, fraction, ln, ratio
from exactinduct.exact.aggregates import weighted
from exactinduct.exact.linear import Matrix, absorption, closed_classes, stationary
from exactinduct.exact.rational import ONE, ZERO
from exactinduct.predictors.rows import Row


def stationary_laws(chain: Matrix[Any], name: Callable[[Any], Any]) -> list[dict[Any, Fraction]]:
    """One law over all states for each closed class, in the order of the classes' first states."""
    laws = [stationary(chain, members) for members in sorted(closed_classes(chain), key=min)]
    return [{name(state): fraction(law.get(state, ZERO)) for state in chain} for law in laws]


def entropy_rate(chain: Matrix[Any], rows: Mapping[Any, Row], start: Any) -> Real:
    """The limit of the expected entropy per symbol: each closed class's rate, by the chance of ending in it."""
    classes = closed_classes(chain)
    shares: dict[tuple[int, int], Q] = {}  # how often a symbol of each probability occurs
    for members in classes:
        if reached := ONE if len(classes) == 1 else absorption(chain, members)[start]:
            for state, share in stationary(chain, members).items():
                for p in filter(None, rows[state]):
                    shares[ratio(p)] = shares.get(ratio(p), ZERO) + reached * share * p
    return weighted([ln(Q(bottom, top)) for top, bottom in shares], shares.values())
