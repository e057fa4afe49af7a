"""Section 15: two tables that give one man different chances."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import Q, RationalLike, Real, fraction, inf, ln, rational
from exactinduct.predictors.results import Result
from exactinduct.predictors.rows import listed, probability


@dataclass(frozen=True, eq=False)
class Evidence(Result):
    """Preface C's A and B, in nats. `table` is 1 or 2, or None on a tie, where `probability` may be None too."""

    a: Real
    b: Real
    table: int | None
    probability: Fraction | None


def conflicting_evidence(first: Sequence[RationalLike], second: Sequence[RationalLike]) -> Evidence:
    """Preface C, corrected: believe the table that leaves the outcome less uncertain.

    A table is (s, p, r): the chance of its attribute, and that of the outcome with and without the attribute.

    >>> conflicting_evidence(("1/2", "9/10", "1/2"), ("1/2", "4/5", "3/5")).probability
    Fraction(9, 10)
    """
    tables = [_table(table, number) for number, table in enumerate((first, second), 1)]
    a, b = (s * _minus_entropy(p) + (1 - s) * _minus_entropy(r) for s, p, r in tables)
    table = 1 if a > b else 2 if b > a else None
    chances = {fraction(p) for number, (_, p, _) in enumerate(tables, 1) if table in (number, None)}
    return Evidence(a, b, table, chances.pop() if len(chances) == 1 else None)


def _table(table: Sequence[RationalLike], number: int) -> list[Q]:
    if len(values := listed(table, f"Table {number}")) != 3:
        raise InvalidInput(f"Table {number} is {brief(table)}, but must be three probabilities (s, p, r).")
    return [probability(value, f"{name}{number}") for name, value in zip("spr", values, strict=True)]


def _minus_entropy(p: Q) -> Real:
    return sum((ln(chance) * chance for chance in (p, 1 - p) if chance), Real(0))


def withdrawn_equation6(p1: RationalLike, p2: RationalLike, v_over_r: RationalLike = 0) -> Fraction | Real:
    """Equation (6), which its author withdrew. It was offered as a probability, but is odds, and can pass 1.

    >>> withdrawn_equation6("9/10", "9/10")
    Fraction(9, 1)
    """
    both = probability(p1, "p1") + probability(p2, "p2")
    if (ratio := rational(v_over_r, "v_over_r")) < 0:
        raise InvalidInput(f"v_over_r={ratio} is a ratio of two frequencies, so it must not be negative.")
    return fraction((both + ratio) / (2 - both + ratio)) if 2 - both + ratio else inf
