"""The names of a claim: built in, or given by the user as values or as text."""

import ast
import keyword
import re
import unicodedata
from collections.abc import Mapping
from typing import Any

import numpy as np

from exactinduct.claims.evaluation import CLAIM_TERMS
from exactinduct.claims.functions import CONSTANTS, FUNCTIONS
from exactinduct.claims.source import Source
from exactinduct.claims.terms import Term
from exactinduct.errors import InvalidInput, brief, did_you_mean
from exactinduct.exact import Real, rational
from exactinduct.predictors import Predictor
from exactinduct.predictors.registry import families
lazy from exactinduct.claims.reader import Reader


class UnknownName(InvalidInput):
    """A claim uses a name that nobody has given a meaning."""


class Text(str):
    """A string in a user's list: a string as a symbol or a context, and read where a number or a predictor is due."""

    __slots__ = ()


class Parameter:
    """The base of what stands for many values, such as an interval. Only `prove` and `search` take one."""


def check_name(name: object) -> str:
    """A name that a user may define."""
    if not isinstance(name, str) or not name.isidentifier() or keyword.iskeyword(name):
        raise InvalidInput(
            f"{brief(name)} cannot be a name. Use letters, digits and underscores, such as f or coin_1."
        )
    if (read := unicodedata.normalize("NFKC", name)) != name:  # as `ast` does
        raise InvalidInput(
            f"{name} cannot be a name, since in a claim it reads as {read}. Choose another name."
        )
    constructor = families("Rule").get(name)
    if name == "n" or name in CONSTANTS or name in FUNCTIONS or _is_core(constructor):
        raise InvalidInput(
            f"{name} is a built-in name, and cannot be given another meaning. Choose another name."
        )
    return name


def _is_core(constructor: object) -> bool:
    # A family that loads later is only ever called, so a user's name cannot be mistaken for it.
    return getattr(constructor, "__module__", "").startswith(
        ("exactinduct.predictors", "exactinduct.verification")
    )


def as_text(number: Any) -> str:
    """A number in the claim language, with every digit."""
    if (text := Real(number).exact(abbreviated=False)) is None:
        raise InvalidInput("A number among the names is too long to write down. Give it as text, a formula.")
    return text


def snapshot(value: Any) -> Any:
    """A user's value, in containers that the user cannot change afterwards."""
    if isinstance(value, Mapping):
        return {key: snapshot(item) for key, item in value.items()}
    if isinstance(value, np.ndarray):
        return snapshot(value.tolist())
    if isinstance(value, list | tuple | range):
        CLAIM_TERMS.check(len(value) // 4, "The length of a list")
        return (tuple if isinstance(value, tuple) else list)(map(snapshot, value))
    return value


class Definitions:
    """A user's names, each read when it is first used."""

    def __init__(self, names: Mapping[str, Any] | None, reader: Reader) -> None:
        if names is not None and not isinstance(names, Mapping):
            raise InvalidInput(f'names={brief(names)} must be a mapping, such as {{"f": ei.KT()}}.')
        self.given = {check_name(name): value for name, value in (names or {}).items()}
        self.reader = reader
        self.values: dict[str, Any] = {}
        self.parameters: dict[str, Parameter] = {}  # the names met so far that stand for many values
        self._open: list[str] = []

    @property
    def used(self) -> dict[str, Any]:
        """The names met so far, as they were given."""
        return {name: self.given[name] for name in self.values}

    def value(self, name: str) -> Any:
        """What a name stands for."""
        if name == "n":
            return self.reader.term("n")
        if name in CONSTANTS:
            return self.reader.constant(CONSTANTS[name])
        if name not in self.given:
            if name in FUNCTIONS or name in families():
                raise InvalidInput(f"{name} needs brackets: write {name}(...).")
            hint = did_you_mean(name, [*self.given, "n", *CONSTANTS])
            raise UnknownName(f"The name {name} is not defined.{hint} Define it in names, [let] or --let.")
        if name in self._open:
            circle = " -> ".join([*self._open[self._open.index(name) :], name])
            raise InvalidInput(
                f"The definitions go round in a circle: {circle}. Define {name} without itself."
            )
        if name not in self.values:
            self._open.append(name)
            try:
                self.values[name] = self._read(name)
            finally:
                self._open.pop()
        return self.values[name]

    def _read(self, name: str) -> Any:
        given = self.given[name] = snapshot(self.given[name])
        is_definition = isinstance(given, str) and not isinstance(given, Text)
        value = self.reader.read(given, name) if is_definition else self._from(given, name)
        if isinstance(value, Parameter):
            self.parameters[name], value = value, self.reader.term("parameter", detail=name)
        return value

    def _from(self, value: Any, name: str) -> Any:
        self.reader.spend()
        if isinstance(value, Predictor):
            return self.completed(value, {})
        if isinstance(value, str):
            return Text(value)
        if isinstance(value, Mapping):
            return {key: self._from(item, name) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return (tuple if isinstance(value, tuple) else list)([self._from(item, name) for item in value])
        if isinstance(value, bool):
            return self.reader.term("and" if value else "or")
        if isinstance(value, Term | Parameter):
            return value
        if type(value) in families("Rule").values():  # a collection or a machine, for a constructor to take
            return value
        return self.reader.constant(value if isinstance(value, Real) else rational(value, name))

    def completed(self, predictor: Any, scope: Mapping[str, Any]) -> Any:
        """A predictor whose formula has open names, such as a `Rule`, takes them from the claim around it."""
        if not getattr(predictor, "open_names", False):
            return predictor
        written = {node.id for node in ast.walk(Source(predictor.text).tree) if isinstance(node, ast.Name)}
        local = {name: value for name, value in scope.items() if name in written}
        outer = {name: value for name, value in self.given.items() if name not in self._open}
        closed = predictor.closed({**outer, **{name: self._passed(value) for name, value in local.items()}})
        own = local.keys() | predictor.given_names.keys()
        taken = [name for name in closed.used_names if name not in own]
        # What it takes is read among its own names, which must not change what that means in the claim.
        mentioned = _words([*map(outer.get, taken), *(x for x in local.values() if type(x) is not str)])
        # Nor may it reach past a generator's variable, from one of its own definitions or from an inner Rule.
        hidden = scope.keys() & taken & _words(predictor)
        if both := (local.keys() & self.given.keys()) | (own & mentioned) | hidden:
            raise InvalidInput(
                f"{min(both)} has one meaning in Rule({brief(predictor.text)}), and another in the claim's "
                "names. Rename one."
            )
        for name in taken:
            self.value(name)  # so that it counts among the names of the claim
        return closed

    def _passed(self, value: Any) -> Any:
        """The value of a generator's variable, as a name would be given it."""
        if isinstance(value, str):
            return value if isinstance(value, Text) else repr(value)
        return self.reader.data(value)


def _words(value: Any) -> set[str]:
    """The names that a user's value may use."""
    if isinstance(value, Mapping | list | tuple):
        return set().union(*map(_words, value.values() if isinstance(value, Mapping) else value))
    if getattr(value, "open_names", False):
        return _words([value.text, value.given_names])
    return set(re.findall(r"\w+", unicodedata.normalize("NFKC", value))) if isinstance(value, str) else set()
