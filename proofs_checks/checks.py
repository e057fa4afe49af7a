"""The ways to check a statement. Each gives a `Check`: how it came out, and how much that shows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from fractions import Fraction
from itertools import product
from typing import Any, Literal

from hypothesis import HealthCheck, Phase, find, settings
from hypothesis.errors import NoSuchExample
from hypothesis.strategies import SearchStrategy

import exactinduct as ei

Names = Mapping[str, Any] | None
DRAWS = 50


class Strength(IntEnum):
    """Weakest first."""

    ILLUSTRATED = 0
    TESTED = 1
    EXHAUSTIVE = 2
    PROVED = 3


@dataclass(frozen=True)
class Check:
    """A statement, and whether it held. `size` is how far an exhaustive check went."""

    text: str
    holds: bool
    strength: Strength
    size: str = ""
    witness: str = ""
    role: Literal["printed", "repaired", "also", "broken"] = "printed"


def repaired(check: Check) -> Check:
    """A check of the statement after its repair."""
    return replace(check, role="repaired")


def also(check: Check) -> Check:
    """A side fact, such as a special case. It must hold, and adds nothing to the strength of its row."""
    return replace(check, role="also")


def broken(check: Check) -> Check:
    """A deliberately wrong variant. It must fail, which shows that the check beside it can."""
    return replace(check, role="broken")


def _witness(verdict: ei.Verdict) -> str:
    return "" if verdict else f"the sequence `{verdict.witness!r}`"  # an undecided verdict raises here


def proved(text: str, claim: str, names: Names = None, **options: Any) -> Check:
    """A claim for every length, and for every value of its parameters."""
    verdict = ei.prove(claim, names, **options)
    return Check(text, bool(verdict), Strength.PROVED, witness=_witness(verdict))


def verified(text: str, claim: str, names: Names = None, *, up_to: int) -> Check:
    """A claim for every sequence up to a length."""
    verdict = ei.verify(claim, names, up_to=up_to)
    return Check(text, bool(verdict), Strength.EXHAUSTIVE, f"length {up_to}", _witness(verdict))


def exhausted[T](text: str, holds: Callable[[T], object], cases: Iterable[T], size: str) -> Check:
    """A statement for each of finitely many cases."""
    if not (cases := list(cases)):
        raise ValueError(f"There is no case of: {text}")
    witness = next((f"`{case!r}`" for case in cases if not holds(case)), "")
    return Check(text, not witness, Strength.EXHAUSTIVE, size, witness)


def tested[T](
    text: str, holds: Callable[[T], object], cases: SearchStrategy[T], always: Sequence[T] = ()
) -> Check:
    """A Hypothesis property, on seeded draws and on the rare cases that are `always` tried."""
    hunt = settings(
        max_examples=DRAWS,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    failures = [case for case in always if not holds(case)]
    try:
        case = failures[0] if failures else find(cases, lambda case: not holds(case), settings=hunt)
    except NoSuchExample:
        return Check(text, True, Strength.TESTED)
    return Check(text, False, Strength.TESTED, witness=f"`{case!r}`")


def decided(text: str, holds: bool) -> Check:
    """One exact computation that settles the statement."""
    return Check(text, holds, Strength.PROVED)


def illustrated(text: str, holds: bool) -> Check:
    """An exact computation that cannot settle the statement, as when that is about a limit."""
    return Check(text, holds, Strength.ILLUSTRATED)


def strings(alphabet: Iterable[str], *lengths: int) -> list[str]:
    """Every string of each length, in order."""
    return ["".join(symbols) for n in lengths for symbols in product(alphabet, repeat=n)]


def exact(expression: str, names: Names = None, **scope: Any) -> Fraction:
    """The value of a rational expression of the claim language."""
    value = ei.evaluate(expression, names, **scope)
    if not isinstance(value, Fraction):
        raise TypeError(f"{expression} is {value}, which is no Fraction.")
    return value


def about(*values: Fraction | ei.Real, digits: int = 3) -> str:
    """Exact values, rounded for a reader."""
    return ", ".join(ei.Real(value).digits(digits) for value in values)
