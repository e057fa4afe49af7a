"""A verdict as versioned JSON, which `exactinduct.recheck` confirms without the engine. See docs/certificates.md."""

import ast
from collections.abc import Mapping
from typing import Any

import numpy as np

from exactinduct.claims import constant
from exactinduct.claims.names import as_text
from exactinduct.errors import Error, InvalidInput
from exactinduct.predictors import Predictor
from exactinduct.verification.between import Between
from exactinduct.verification.verdict import Verdict
lazy from exactinduct.verification.proofs.proving import quick_argument

FORMAT, VERSION = "exactinduct-certificate", 1
_REPLAYED = 25_000  # the rechecker replays this many sequences, even if no two of them merge


def certificate(verdict: Verdict) -> dict[str, Any]:
    """The claim as the user wrote it, its definitions, its scope, and the argument for the verdict."""
    question = verdict.question
    if verdict.status == "undecided" or question is None:
        what = "An undecided verdict" if verdict.status == "undecided" else "A verdict on a Python function"
        raise InvalidInput(f"{what} has no certificate. Only a claim that holds or is refuted has one.")
    names, values = dict(question.names), {}
    argument = getattr(verdict, "argument", None)
    for name, value in verdict.values.items() if argument is None else ():
        if _is_range(names.get(name)):
            values[name] = _definition(value)
        else:  # what a strategy drew
            names[name] = value
    if argument is None and verdict.status == "refuted":
        argument = {"rule": "witness", "sequence": verdict.witness, "values": values}
    if argument is None and question.on is None and (verdict.sequences or 0) > _REPLAYED:
        argument = quick_argument(question)
    scope: dict[str, Any] = {"at_least": question.at_least or 0, "up_to": question.up_to}
    if question.on is not None:
        scope = {"on": question.alphabet.decode(question.on.symbols)}
    if (where := getattr(verdict, "where", None)) is not None:
        scope["where"] = where
    return {
        "format": FORMAT,
        "version": VERSION,
        "claim": question.claim,
        "definitions": {name: _definition(value) for name, value in names.items()},
        "alphabet": list(question.alphabet),
        "scope": scope,
        "status": verdict.status,
        "argument": argument or {"rule": "cases", "cases": []},
    }


def _is_range(value: Any) -> bool:
    try:
        return isinstance(
            constant(value) if isinstance(value, str) and "Between" in value else value, Between
        )
    except Error:  # its ends are given by other names
        return str(value).lstrip("( ").startswith("Between")


def _definition(value: Any) -> str | None:
    """A name's value in the claim language, or None for one that only Python can hold, such as a function."""
    if isinstance(value, str):
        return value
    try:
        ast.parse(text := _written(value), mode="eval")
    except SyntaxError, InvalidInput:
        return None
    return text


def _written(value: Any) -> str:
    if isinstance(value, str):  # in a list it stays a string, until a number or a predictor is needed
        return repr(str(value))
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_written(key)}: {_written(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple | range | np.ndarray):
        items = ", ".join(_written(item) for item in value)
        return f"({items},)" if isinstance(value, tuple) and value else f"[{items}]"
    if isinstance(value, Predictor | Between | bool):
        return repr(value)
    return as_text(value)
