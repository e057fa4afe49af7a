"""Reading a claim in which a constructor may take a parameter."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from exactinduct import predictors as p
from exactinduct.claims import Reader, Term
from exactinduct.claims.names import Definitions
from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import Q
from exactinduct.predictors import Predictor
from exactinduct.predictors.automata import State
from exactinduct.predictors.chains import FiniteState
from exactinduct.predictors.consensus import labelled
from exactinduct.predictors.rows import by_symbol, listed
from exactinduct.verification.between import Between
from exactinduct.verification.proofs.models import OutOfReach, Parametric, entries, is_parametric, shape
from exactinduct.verification.proofs.writing import written
from exactinduct.verification.rule import Rule


def _own_parameter(rule: Predictor) -> InvalidInput:
    return InvalidInput(f"{brief(rule)} has a parameter of its own. Define it in the claim's names alone.")


class _Definitions(Definitions):
    """Takes only predictors whose parameters are the claim's own: a `Rule` knows one by its name alone."""

    def completed(self, predictor: Any, scope: Mapping[str, Any]) -> Any:
        closed = super().completed(predictor, scope)
        if not isinstance(closed, Predictor) or isinstance(closed, Parametric) or not is_parametric(closed):
            return closed
        if not isinstance(closed, Rule):  # it was built in Python, around a Rule
            raise _own_parameter(closed)
        inner = SymbolicReader(closed.given_names)  # which checks the rules inside this one
        for formula in entries(inner.read(closed.text)):
            inner.number(formula)  # a string in a list is read only now
        for name, between in inner.definitions.parameters.items():
            if name not in self.given or name in predictor.given_names or name in scope:
                raise _own_parameter(closed)
            self.value(name)
            if self.parameters.get(name) != between:
                raise _own_parameter(closed)
        return closed


class SymbolicReader(Reader):
    """Reads a claim in which constructors may take parameters."""

    def __init__(self, names: Mapping[str, Any] | None = None) -> None:
        super().__init__(names)
        self.definitions = _Definitions(names, self)
        self.parametric: dict[Parametric, None] = {}

    def parameters(self) -> dict[str, Between]:
        """The parameters that have been met."""
        found: dict[str, Any] = self.definitions.parameters
        for name, value in found.items():
            if not isinstance(value, Between):
                raise InvalidInput(
                    f"{name} is {brief(value)}, which prove cannot take. Give a Between, or use search."
                )
        return {name: found[name] for name in self.definitions.given if name in found}

    def construct(
        self, constructor: Callable[..., Any], arguments: list[Any], options: dict[str, Any]
    ) -> Any:
        if not self._varies([arguments, options]):
            return super().construct(constructor, arguments, options)
        self.parametric[found := self._parametric(constructor, arguments, options)] = None
        return found

    def _parametric(self, constructor: Any, arguments: list[Any], options: dict[str, Any]) -> Parametric:
        given = inspect.signature(constructor).bind(*arguments, **options).arguments
        text = f"{constructor.__name__}({', '.join(f'{name}={written(x)}' for name, x in given.items())})"
        text = text.replace(f"({next(iter(given))}=", "(", arguments != [])
        experts: tuple[Predictor, ...] = ()
        numbers: dict[str, Any]
        made: Any
        if constructor is p.Bernoulli:
            chance = self._number(given["p"])
            row = [self.term("sum", self.constant(1), self.term("negate", chance)), chance]
            return Parametric(p.Uniform(), {"rows": {(): row}}, (), text)
        if constructor is p.Consensus:
            found = labelled(given["experts"], "Consensus")
            experts, weights = tuple(found.values()), given.get("weights")
            made = p.Consensus({label: shape(f) for label, f in found.items()}, self._even(weights))
            weights = [weights[label] for label in found] if isinstance(weights, dict) else weights
            numbers = {"weights": list(map(self._number, listed(weights or made.weights, "weights=")))}
        elif constructor is p.CTW:
            made = p.CTW(**self.data({**given, "stop": "1/2"}))
            numbers = {"stop": self._number(given["stop"])}
        elif constructor is p.FixedShare and not self._varies(given.get("weights")):
            experts = tuple((found := labelled(given["experts"], "FixedShare")).values())
            if not all(isinstance(shape(f), FiniteState) or type(f) in (p.KT, p.Laplace) for f in experts):
                raise OutOfReach(
                    "With a parameter, FixedShare takes finite-state experts, KT and Laplace only."
                )
            if len(experts) < 2:
                raise OutOfReach("With a parameter, FixedShare needs two experts or more.")
            shapes = {label: shape(f) for label, f in found.items()}
            made = p.FixedShare(shapes, "1/2", self.data(given.get("weights")))
            numbers = {"rate": self._number(given["rate"])}
        elif constructor in (p.IID, p.Dirichlet):
            name, row = next(iter(given.items()))
            made = constructor(**self.data({**given, name: self._even(row)}))
            row = self._row(row, made)
            numbers = {"rows": {(): row}} if constructor is p.IID else {"pseudocounts": row}
        elif constructor in (p.Markov, p.Chain) and isinstance(table := next(iter(given.values())), dict):
            even = {state: self._even(row) for state, row in table.items()}
            made = constructor(**self.data({**given, next(iter(given)): even}))
            rows = {self._state(made, name): self._row(row, made) for name, row in table.items()}
            numbers = {"rows": rows}
        else:
            raise OutOfReach(
                f"{constructor.__name__} cannot take a parameter in a proof. Bernoulli, IID, Markov, Chain, "
                "Dirichlet, CTW, Consensus, FixedShare and Rule can. To hunt over its values, use search."
            )
        return Parametric(made, numbers, experts, text)

    def consensus(self, value: Any) -> tuple[Predictor, list[tuple[Any, Predictor, Term]]]:
        if not isinstance(value, Parametric) or not isinstance(value.shape, p.Consensus):
            return super().consensus(value)
        return value, list(zip(value.shape.labels, value.experts, value.numbers["weights"], strict=True))

    def _varies(self, value: Any) -> bool:
        return any(
            "parameter" in x.uses if isinstance(x, Term) else isinstance(x, Predictor) and is_parametric(x)
            for x in entries(value)
        )

    def _number(self, value: Any) -> Term:
        if not isinstance(value, Term):
            return self.constant(value)
        if value.uses != {"parameter"}:
            self.data(self.term("n") if value.uses else value)  # which refuses what varies with the sequence
        return self.number(value)

    def _even(self, row: Any) -> Any:
        """A row of the same form, with equal numbers if it has a parameter."""
        if not self._varies(row) or not isinstance(row, dict | list | tuple):
            return self.data(row)

        def even(entry: Any) -> Any:
            share = Q(1, len(row))
            return (share, *self.data(entry[1:])) if isinstance(entry, list | tuple) else share

        return {key: even(x) for key, x in row.items()} if isinstance(row, dict) else list(map(even, row))

    def _row(self, row: Any, made: Predictor) -> list[Term]:
        found = by_symbol(row, made.alphabet, "the row")
        return [self._number(x[0] if isinstance(x, list | tuple) else x) for x in found]

    @staticmethod
    def _state(made: Predictor, name: Any) -> State:
        if isinstance(made, p.Chain):
            return (made.names.index(name),)
        return tuple(map(made.alphabet.place, [name] if name in made.alphabet else name))
