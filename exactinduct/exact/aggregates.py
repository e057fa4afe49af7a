"""The largest, the order and the weighted sum of many `Real`s."""

from collections.abc import Iterable, Sequence
from functools import cmp_to_key

from exactinduct.exact import classes, nodes, signs
from exactinduct.exact.rational import Q
from exactinduct.exact.real import Real, inf, total, wrap


def largest(values: Sequence[Real]) -> Real:
    """The maximum."""
    if any(value.infinite for value in values):
        finite = [value for value in values if not value.infinite]
        return inf if any(value.infinite > 0 for value in values) else largest(finite) if finite else -inf
    return (
        wrap(classes.maximum([value.node for value in values]))
        if any(v.node.size for v in values)
        else max(values)
    )


def ranked(values: Sequence[Real]) -> list[list[int]]:
    """The places of some finite values, greatest first, in groups that tie exactly."""
    balls = [signs.ball(value.node) for value in values]

    def order(i: int, j: int) -> int:
        return -1 if balls[i] > balls[j] else 1 if balls[i] < balls[j] else values[i].margin(values[j]).sign()

    likely = sorted(range(len(values)), key=lambda place: balls[place].mid(), reverse=True)
    groups: list[list[int]] = []
    for place in sorted(likely, key=cmp_to_key(order)):
        if not groups or order(groups[-1][0], place):
            groups.append([])
        groups[-1].append(place)
    return [sorted(group) for group in groups]


def weighted(values: Iterable[Real], weights: Iterable[Q]) -> Real:
    """The sum of weight times value, for positive weights."""
    terms = list(values)
    if any(term.infinite for term in terms):
        return total(terms)
    return wrap(nodes.linear(zip((term.node for term in terms), weights, strict=True)))
