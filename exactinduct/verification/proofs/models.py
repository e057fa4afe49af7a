"""What the rules know about a predictor, and predictors whose numbers are parameters."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from exactinduct import predictors as p
from exactinduct.claims import Term
from exactinduct.errors import Undecided, brief
from exactinduct.limits import check_time
from exactinduct.predictors import Predictor
from exactinduct.predictors.chains import FiniteState
from exactinduct.predictors.consensus import Committee
from exactinduct.predictors.given import Given
from exactinduct.verification.rule import Rule

FUNCTIONS = (p.Oblivious, p.Dependent, p.Stateful)


class OutOfReach(Undecided):
    """A rule does not apply. The message says why."""


def entries(value: Any) -> Iterator[Any]:
    """What some nested lists and mappings hold."""
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from entries(item)
    else:
        yield value


def terms_of(f: Predictor) -> list[Term]:
    """The formulas that a predictor is made of."""
    if isinstance(f, Parametric):
        return [x for x in entries(list(f.numbers.values())) if isinstance(x, Term)]
    return list(f.terms) if isinstance(f, Rule) else []


def parts_of(f: Predictor) -> list[Predictor]:
    """The predictors that another is made of."""
    if isinstance(f, Parametric | Committee):
        return list(f.experts)
    return [f.predictor] if isinstance(f, Given) else [f.mixture] if isinstance(f, p.Best) else []


def contents(roots: Iterable[Term | Predictor]) -> tuple[list[Term], list[Predictor]]:
    """Every term and every predictor in some, to any depth."""
    found = list(dict.fromkeys(roots))
    seen = set(found)
    for x in found:
        inner: list[Any] = (
            [*x.arguments, x.predictor] if isinstance(x, Term) else [*terms_of(x), *parts_of(x)]
        )
        fresh = [y for y in dict.fromkeys(inner) if y is not None and y not in seen]
        seen.update(fresh)
        found += fresh
    return [x for x in found if isinstance(x, Term)], [x for x in found if isinstance(x, Predictor)]


def is_parametric(f: Predictor) -> bool:
    """Whether a predictor depends on a parameter."""
    return any(term.op == "parameter" for term in contents([f])[0])


def is_mixture(f: Predictor) -> bool:
    """Whether a predictor is a `Consensus`, with parameters or without."""
    return isinstance(shape(f), p.Consensus)


def shape(f: Predictor) -> Predictor:
    """A member of the predictor's family that differs from it in its numbers alone."""
    return f.shape if isinstance(f, Parametric) else f


def is_positive(f: Predictor) -> bool:
    """Whether a predictor surely gives no sequence the probability 0."""
    if is_mixture(f):
        return any(map(is_positive, parts_of(f)))
    if isinstance(f, Parametric):
        return isinstance(f.shape, p.Dirichlet | p.CTW)
    if isinstance(f, p.MDL | p.FixedShare | Given | p.Best):
        return all(map(is_positive, parts_of(f)))
    if isinstance(f, p.HiddenMarkov):
        return all(map(all, f.emissions))
    return (
        f.positive
        if isinstance(f, FiniteState)
        else isinstance(f, p.Dirichlet | p.CTW | p.MaxLikelihood | p.LZ78)
    )


def _never_stuck(moves: Mapping[Any, Any], start: Any, stack: list[str]) -> bool:
    """Whether a pushdown automaton has a row for each state and top that it can reach."""
    exits: dict[
        tuple[Any, str], set[Any]
    ] = {}  # for each of those, the states in which that top can be popped

    def popped(state: Any, word: list[str]) -> set[Any]:
        states = {state}
        for top in word:
            states = {after for before in states for after in exits.setdefault((before, top), set())}
        return states

    size = -1
    while size < (size := len(exits) + sum(map(len, exits.values()))):
        check_time()
        popped(start, [*stack, ""])
        for state, top in list(exits):
            if top not in moves[state]:
                return False
            for _, target, word in moves[state][top].values():
                exits[state, top] |= popped(target, word if top else [*word, ""])  # the bottom stays
    return True


def require_endless(predictors: Iterable[Predictor]) -> None:
    """Refuse a predictor that may fail after some history. A `Rule` and a user's function are seen to elsewhere."""
    known = (FiniteState, p.Dirichlet, p.CTW, p.MaxLikelihood, p.LZ78, p.HiddenMarkov, p.Best)
    for f in predictors:
        if f.longest is not None:
            raise OutOfReach(f"{brief(f)} is defined up to length {f.longest} only.")
        fine = isinstance(shape(f), (*known, *FUNCTIONS, p.Consensus, p.MDL, Rule))
        fine |= isinstance(f, p.Pushdown) and _never_stuck(*f.arguments)
        if not fine and not (isinstance(f, p.FixedShare | Given) and is_positive(f)):
            raise OutOfReach(f"No rule shows that {brief(f)} predicts after every history.")


class Parametric(Predictor):
    """A family's member with terms for numbers. `numbers` holds them under the family's own attribute names."""

    def __init__(
        self, made: Predictor, numbers: dict[str, Any], experts: tuple[Predictor, ...], text: str
    ) -> None:
        self.shape, self.numbers, self.experts, self.text = made, numbers, experts, text
        self.kind, self.longest = made.kind, made.longest
        self.define(made.alphabet, text, experts, terms_of(self))  # a huge constant has no text

    def __repr__(self) -> str:
        return self.text

    def given(self, prefix: Any) -> Predictor:
        raise OutOfReach(
            "A predictor with a parameter has no .given(...) in a proof. Use next(...), or search."
        )
