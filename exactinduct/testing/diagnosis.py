"""Naming the likely kind of a fault, from what the exact model does on the failing sequence.

The refutation is exact. The kind is an inference from outside the function, and floats are enough for it.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from exactinduct.coding.coder import walking
from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import Q, ln
from exactinduct.exact.aggregates import ranked
from exactinduct.predictors import MDL, Predictor
from exactinduct.predictors.alphabet import abbreviated
from exactinduct.testing.comparison import GIVES, Comparison, Failure

_SMALLEST_NORMAL = {"float64": -1022, "float32": -126}
_DROPPED, _RISEN = 20, 10  # a weight that falls below 2^-20, and then rises 2^10 times


def diagnosed(comparison: Comparison, failure: Failure) -> tuple[str, str | None]:
    """The kind of fault, and the evidence for it."""
    again = comparison.failure(failure.symbols)
    if again is None or str(again.got) != str(failure.got):
        return (
            "unrepeatable",
            "A second call gave another answer: the function is random, or keeps some state.",
        )
    if failure.symptom == "exception":
        arithmetic = isinstance(failure.exception, ArithmeticError | ValueError)
        evidence = _tiny(comparison, failure) if arithmetic else None
        return "underflow" if evidence else "exception", evidence
    if failure.symptom == "nan":
        return "nan", _tiny(comparison, failure)
    if failure.symptom == "underflow" and (evidence := _tiny(comparison, failure)):
        return "underflow", evidence
    looks = {
        "broken tie": _tie,
        "stuck weight": _stuck,
        "underflow": _fading,
        "rounding": _single,
        "unnormalized": _unnormalized,
    }
    for kind, look in looks.items():
        if evidence := look(comparison, failure):
            return kind, evidence
    return "mismatch", None


def misreadings(comparison: Comparison, failure: Failure) -> Iterator[str]:
    """Other values of `gives` and `unit` under which the first few answers are right."""
    if failure.symptom == "exception" or len(failure.symbols) > 2:
        return
    symbols = range(min(len(comparison.model.alphabet), 2))
    cases = [failure.symbols or (0,), *product(symbols, repeat=1), *product(symbols, repeat=3)]
    for gives, (shape, sign) in GIVES.items():
        for unit in ("nats", "bits") if sign else ("nats",):
            other = replace(comparison, gives=gives, unit=unit)
            with suppress(InvalidInput):  # the answer has another shape, or the model has no such rows
                if (shape == "number") == (comparison.shape == "number") and not any(
                    other.failure(case) for case in cases if other.in_scope(case)
                ):
                    yield f"The answers are right as gives={gives!r}" + f", unit={unit!r}" * abs(sign) + "."


def _history(failure: Failure) -> tuple[int, ...]:
    """What came before the prediction that went wrong."""
    return failure.symbols[: -1 if failure.position is None else failure.position]


def _tiny(comparison: Comparison, failure: Failure) -> str | None:
    past = comparison.recorded(failure.symbols if failure.position is None else _history(failure))
    power = float(ln(past.likelihood(comparison.model))) / math.log(2)
    for name, least in _SMALLEST_NORMAL.items():
        if (-math.inf if name == "float64" else least - 40) < power < least:
            return f"The probability of the sequence is about 2^{power:.0f}, and a {name} fades out below 2^{least}."
    return None


def _fading(comparison: Comparison, failure: Failure) -> str | None:
    """A product loses its digits before it reaches 0, so look a little further on."""
    if failure.symptom == "mismatch" and (evidence := _tiny(comparison, failure)):
        longer = (failure.symbols * 2)[: comparison.model.longest]
        if (
            comparison.in_scope(longer)
            and (later := comparison.failure(longer))
            and later.symptom != "mismatch"
        ):
            return evidence
    return None


def _followers(model: Predictor) -> Iterator[MDL]:
    if isinstance(model, MDL):
        yield model
    for expert in getattr(model, "experts", ()):
        yield from _followers(expert)


def _tie(comparison: Comparison, failure: Failure) -> str | None:
    past = comparison.recorded(_history(failure))
    for model in _followers(comparison.model):
        validities = model.validities(past)
        tied = ranked(validities)[0]
        if len(tied) > 1 and validities[tied[0]]:
            rows = {tuple(model.experts[j].predict(past).values()) for j in tied}
            if len(rows) > 1:
                first, second = (brief(model.labels[j]) for j in tied[:2])
                where = abbreviated(model.alphabet.decode(past.symbols))
                return f"After {where}, experts {first} and {second} tie exactly, and MDL follows the first."
    return None


def _stuck(comparison: Comparison, failure: Failure) -> str | None:
    model, history = comparison.model, _history(failure)
    if model.kind == "yardstick" or not comparison.recorded(history).likelihood(model):
        return None
    lowest: dict[tuple[str, Any], tuple[float, int]] = {}
    with walking(model) as walk:
        for position in range(len(history) + 1):
            found = walk.ask(lambda here: [(name, w) for name, w in here.weights() if w > 0])
            now = {name: float(ln(w) if type(w) is Q else w.log()) / math.log(2) for name, w in found}
            for name, power in now.items():
                lowest[name] = min(lowest.get(name, (0.0, 0)), (power, position))
            walk.symbols.extend(history[position : position + 1])
    risen = {name: power - lowest[name][0] for name, power in now.items() if lowest[name][0] < -_DROPPED}
    if not risen or risen[name := max(risen, key=risen.__getitem__)] < _RISEN:
        return None
    role, which = name
    if role == "expert":
        what = f"expert {brief(which)}"
    else:
        what = f"{'stopping' if role == 'stop' else 'splitting'} at "
        what += f"the context {abbreviated(model.alphabet.decode(which))}" if which else "the root"
    return (
        f"The exact weight of {what} falls to 2^{lowest[name][0]:.0f} after {lowest[name][1]:,} symbols, and is "
        f"back at 2^{round(now[name])} here. A float that was rounded toward 0 or 1 on the way does not come back."
    )


def _single(comparison: Comparison, failure: Failure) -> str | None:
    got, exact = failure.got, float(failure.exact or 0)
    if (
        isinstance(got, float)
        and abs(got) < 1e38
        and float(np.float32(got)) == got
        and abs(got - exact) < 1e-5 * abs(exact)
    ):
        return "The answer is a float32, which has 7 digits. If that is meant, give a larger atol and rtol."
    return None


def _unnormalized(comparison: Comparison, failure: Failure) -> str | None:
    alphabet, history, sign = comparison.model.alphabet, _history(failure), comparison.sign
    if comparison.model.kind != "distribution" or None in failure.row:
        return None

    def answer(case: tuple[int, ...]) -> float:
        return float(comparison.table(comparison.function(comparison.argument(case)), case)[0][0])

    try:
        row, before = list(map(float, failure.row)), float(not sign)
        if not row:
            row = [answer((*history, symbol)) for symbol in range(len(alphabet))]
            before = answer(history) if history else before
        base = 2 if comparison.unit == "bits" else math.e
        mass = math.fsum(base ** (sign * (value - before)) if sign else value / before for value in row)
    except Exception:  # it is refuted already, and this was only a look for the cause
        return None
    if abs(mass - 1) > max(float(comparison.atol + comparison.rtol) / 2, 1e-11):
        where = abbreviated(alphabet.decode(history))
        return f"After {where}, the probabilities of the next symbol sum to {mass:.12g}, and not to 1."
    return None
