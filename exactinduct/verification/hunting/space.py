"""What a search ranges over: the parameters among the names, and the lengths."""

import ast
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from exactinduct.claims import Claim, Names, Reader, constant, parse
from exactinduct.claims.functions import FUNCTIONS, check_call
from exactinduct.claims.names import UnknownName
from exactinduct.claims.source import Source
from exactinduct.errors import Error, InvalidInput, brief
from exactinduct.predictors import Predictor
from exactinduct.predictors.alphabet import AlphabetLike
from exactinduct.verification import scope
from exactinduct.verification.between import Between
from exactinduct.verification.hunting.guide import Guide, Style
from exactinduct.verification.hunting.intervals import Interval
from exactinduct.verification.verdict import for_json
lazy from exactinduct import strategies
lazy from exactinduct.verification.hunting.choices import Drawn
lazy from exactinduct.verification.hunting.sending import Parcel

type Point = dict[str, Any]  # for each parameter a Fraction or a `Draw`, or None if none could be drawn


def is_strategy(value: object) -> bool:
    """Whether a value is a Hypothesis strategy, without loading Hypothesis."""
    loaded = sys.modules.get("hypothesis.strategies")
    return loaded is not None and isinstance(value, loaded.SearchStrategy)


def _public_strategy(name: str) -> Any:
    if not name.islower() or len(name) < 4 or name in FUNCTIONS:  # so that Hypothesis is not loaded in vain
        return None
    return getattr(strategies, name) if name in strategies.__all__ else None


def called_for(source: Source, node: ast.expr, names: Mapping[str, Any]) -> Any:
    """The `Between` or the strategy that some text calls for, or None if it is anything else."""
    if isinstance(node, ast.Name) and node.id not in names and _public_strategy(node.id):
        raise source.located(InvalidInput(f"{node.id} needs brackets: write {node.id}()."), node)
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Name):
        return None
    if (name := node.func.id) == "Between":
        return constant(source.segment(node), names)
    if (function := _public_strategy(name)) is None:
        return None

    def argument(part: ast.expr) -> Any:
        found = called_for(source, part, names)
        return constant(source.segment(part), names) if found is None else found

    arguments = list(map(argument, node.args))
    options = {str(option.arg): argument(option.value) for option in node.keywords}
    try:
        check_call(name, function, arguments, options)
        return function(*arguments, **options)
    except Error as error:
        raise source.located(error, node) from None


def _mentioned(texts: list[str], names: Mapping[str, Any]) -> dict[str, Any]:
    """The names that some texts speak of, directly or through other names."""
    found: set[str] = set()
    for text in texts:
        fresh = (set(re.findall(r"\w+", text)) & names.keys()) - found
        found |= fresh
        inner = (names[name] for name in fresh)  # a list or a `Rule` may hold text too
        texts += [x if isinstance(x, str) else brief(x, sys.maxsize) for x in inner if not is_strategy(x)]
    return {name: value for name, value in names.items() if name in found}


def assigned(values: Mapping[str, Any]) -> str:
    """Parameters and their values, for a reader."""
    return ", ".join(f"{name} = {for_json(value)}" for name, value in values.items())


@contextmanager
def naming_values(values: Mapping[str, Any]) -> Iterator[None]:
    """Make an error say which values the search had chosen."""
    try:
        yield
    except InvalidInput as error:
        if not values or isinstance(error, UnknownName):
            raise
        way = "If that is the cause, leave it out with a narrower range or with where=."
        raise type(error)(f"{error}\nThe search had chosen {assigned(values)}. {way}") from None
    except Exception as error:
        if values and not isinstance(error, Error):
            error.add_note(f"The search had chosen {assigned(values)}.")
        raise


@dataclass(frozen=True)
class Setting:
    """A value for each parameter. There is a claim only if they meet the constraint."""

    point: Point
    values: dict[str, Any]
    claim: Claim | None = None
    lengths: range = range(0)
    miss: float = float("inf")  # the logarithm of how far they are from meeting it


class Space:
    """A claim, and all that it is asked about."""

    def __init__(
        self,
        claim: str,
        names: Names,
        up_to: int,
        at_least: int | None = None,
        where: str | None = None,
        alphabet: AlphabetLike | None = None,
    ) -> None:
        texts = [Source(text).text for text in ([claim] if where is None else [claim, where])]
        self.claim, self.names = claim, _mentioned(texts, Reader(names).definitions.given)
        self.up_to, self.at_least, self.where, self.alphabet = up_to, at_least, where, alphabet

    def __reduce__(self) -> tuple[Any, ...]:
        names = {name: Parcel(name, value) for name, value in self.names.items()}
        return Space, (self.claim, names, self.up_to, self.at_least, self.where, self.alphabet)

    @cached_property
    def ranges(self) -> dict[str, Any]:
        """The `Between` or the strategy of each parameter."""
        found = {}
        for name, value in self.names.items():
            if isinstance(value, str):
                source = Source(value, name)
                value = called_for(source, source.tree, self.names)
            if isinstance(value, Between) or is_strategy(value):
                found[name] = value
        return found

    @cached_property
    def _built(self) -> dict[str, Any]:
        """The names, with each predictor that no parameter reaches read once, and not again for each case."""
        names = dict(self.names)
        for name, text in self.names.items():
            if isinstance(text, str) and self.ranges.keys().isdisjoint(_mentioned([name], self.names)):
                with suppress(InvalidInput):  # if the claim needs it, the error comes there
                    if isinstance(value := constant(name, names), Predictor):
                        names[name] = value
        return names

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """The `Interval` or the `Drawn` of each parameter."""

        def drawn(name: str, strategy: Any) -> Any:
            return Drawn(name, strategy)

        return {
            name: Interval(value) if isinstance(value, Between) else drawn(name, value)
            for name, value in self.ranges.items()
        }

    def setting(self, point: Point) -> Setting:
        """The claim at some values of the parameters."""
        if not all(choice in self.parameters[name] for name, choice in point.items()):
            return Setting(point, {})
        values = {name: self.parameters[name].value(choice) for name, choice in point.items()}
        return replace(self.at(values), point=point)

    def at(self, values: dict[str, Any]) -> Setting:
        """The claim at some values, wherever they came from."""
        names = {**self._built, **values}
        if self.where is not None:
            with naming_values(values):
                term, guide = parse(self.where, names, self.alphabet).term, Guide()
                if term.is_truth and not term.uses and not guide.truth(term):
                    return Setting({}, values, miss=float(guide.distance(term, True, Style())[1, 0]))
            if not term.is_truth or term.uses:
                raise InvalidInput(
                    f'where={brief(self.where)} must be true or false of the parameters alone, like "p < q". '
                    "Put a condition on the sequence in the claim, with implies(...)."
                )
        with naming_values(values):
            claim = parse(self.claim, names, self.alphabet)
        if not claim.term.is_truth:
            raise InvalidInput("This is a number, not a claim. Compare it, as in `... <= 1`.")
        return Setting({}, values, claim, scope.lengths_of(claim, self.up_to, self.at_least))
