"""Theorems 4 and 10: the probability of a cylinder, the sequences that hold given symbols at given positions."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any

from exactinduct.errors import InvalidInput, TooLarge, brief
from exactinduct.exact import RATIONALS, Q, fraction, integer, linear, rational
from exactinduct.exact.rational import EXACT_BITS, ONE, ZERO
from exactinduct.learning.arguments import LENGTH, distribution
from exactinduct.limits import check_time
from exactinduct.predictors import Consensus, Oblivious, Predictor
from exactinduct.predictors.chains import FiniteState
from exactinduct.predictors.forms import Counted
from exactinduct.predictors.states import STATES
lazy from exactinduct.verification import evaluate
lazy from exactinduct.verification.memory import OutOfMemory

type Law = dict[Any, Q]  # the chance of each state of a predictor
type Wanted = dict[int, set[int]]  # for some positions, the places of the symbols allowed
_BYTES_PER_STATE = 1000  # the frontier's limit is on memory
_FEW_CHOICES = 6  # with so few free choices, arrays of classes are not worth their overhead


def cylinder(f: Predictor, allowed: Mapping[int, Iterable[str]]) -> Fraction:
    """The chance that each position given, from 0, holds one of its allowed symbols.

    >>> from exactinduct import Laplace
    >>> cylinder(Laplace(), {0: "1", 5: "1"})
    Fraction(1, 3)
    """
    len(distribution(f, "cylinder").alphabet)  # an infinite one is refused
    if not isinstance(allowed, Mapping):
        raise InvalidInput(f'{brief(allowed)} must map positions to symbols, like {{0: "1", 5: "01"}}.')
    wanted: Wanted = {}
    for key, symbols in allowed.items():
        listed = [symbols] if symbols in f.alphabet or not isinstance(symbols, Iterable) else symbols
        places = {f.alphabet.place(symbol, f" at position {key}") for symbol in listed}
        wanted.setdefault(integer(key, "position"), places).intersection_update(places)
    if not wanted:
        return fraction(1)
    f.check_length(max(wanted) + 1)
    LENGTH.check(max(wanted), "The last position")
    return fraction(_chance(f, wanted) if all(wanted.values()) else 0)


def _chance(f: Predictor, wanted: Wanted) -> Q:
    if isinstance(f, Consensus):
        return RATIONALS.sum(w * _chance(g, wanted) for g, w in zip(f.experts, f.weights, strict=True))
    choices = max(wanted) + 1 - sum(len(places) == 1 for places in wanted.values())
    if isinstance(f, Counted) and not isinstance(f, FiniteState) and choices > _FEW_CHOICES:
        return _by_counts(f, wanted)
    return _by_states(f, wanted)


def _by_counts(f: Predictor, wanted: Wanted) -> Q:
    """On the frontier, where a learner's formula is computed once for all the sequences with equal counts."""
    symbols = range(len(f.alphabet))

    def evenly(position: int) -> list[Q]:
        places = wanted.get(position, symbols)
        return [Q(1, len(places)) if y in places else ZERO for y in symbols]

    names = {"f": f, "inside": Oblivious(evenly, f.alphabet)}
    try:
        memory = STATES.value * _BYTES_PER_STATE
        return rational(
            evaluate("E(P(f) / P(inside), under=inside)", names, length=max(wanted) + 1, memory=memory)
        )
    except OutOfMemory:
        raise TooLarge(
            f"Before position {max(wanted):,}, the counts of {brief(f)} can take too many values for the limit "
            f"{STATES.name}={STATES.value:,}. {STATES.advice}"
        ) from None


def _by_states(f: Predictor, wanted: Wanted) -> Q:
    """By the law of the predictor's state, from one position given to the next."""
    law, position, last = {f.start(RATIONALS): ONE}, 0, max(wanted)
    for target in sorted(wanted):
        law, position = _later(f, law, target - position), target + 1
        if target < last:
            law = _moved(f, wanted[target], law)
    rows = ((mass, f.row(RATIONALS, state)) for state, mass in law.items())
    return RATIONALS.sum(mass * row[y] for mass, row in rows for y in wanted[last])


def _moved(f: Predictor, symbols: Iterable[int], law: Law) -> Law:
    """The chance of each state after one of some symbols."""
    after: Law = {}
    for state, mass in law.items():
        check_time()
        row = f.row(RATIONALS, state)
        for y in filter(row.__getitem__, symbols):
            following = f.advance(RATIONALS, state, y)
            after[following] = after.get(following, ZERO) + mass * row[y]
        STATES.check(len(after), "The number of states that the predictor can be in")
    EXACT_BITS.check(
        sum(mass.height_bits() for mass in after.values()), "The size in bits of the states' chances"
    )
    return after


def _later(f: Predictor, law: Law, steps: int) -> Law:
    """The law after some steps with any symbols. A chain goes a long way by repeated squaring."""
    step = partial(_moved, f, range(len(f.alphabet)))
    singly = len(f.rows) if isinstance(f, FiniteState) and steps > len(f.rows) ** 2 else steps
    for _ in range(singly):
        law, before = step(law), law
        if law == before:  # a stationary law stays as it is
            return law
    if singly == steps:
        return law
    chain = {state: step({state: ONE}) for state in linear.reachable(law, lambda state: step({state: ONE}))}
    return linear.law_after(chain, law, steps - singly)
