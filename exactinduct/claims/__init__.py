"""The claim language: text to a typed tree. It is read with `ast`, and never executed."""

from collections.abc import Iterable, Mapping
from typing import Any

from exactinduct.claims.evaluation import alpha
from exactinduct.claims.names import Parameter
from exactinduct.claims.reader import Reader
from exactinduct.claims.terms import Claim, Term
from exactinduct.errors import InvalidInput, brief
from exactinduct.predictors.alphabet import Alphabet, AlphabetLike
from exactinduct.predictors.base import same_alphabet

__all__ = ["Claim", "Names", "Parameter", "Reader", "Term", "alpha", "constant", "parse", "shared_alphabet"]

type Names = Mapping[str, Any] | None


def constant(text: str, names: Names = None) -> Any:
    """What a piece of text means that speaks of no sequence: a predictor, a number or a list.

    >>> constant("Consensus([Bernoulli(k/4) for k in [1, 3]])")
    Consensus([Bernoulli('1/4'), Bernoulli('3/4')])
    """
    reader = Reader(names)
    return reader.data(reader.read(text))


def parse(
    text: str, names: Names = None, alphabet: AlphabetLike | None = None, reader: Reader | None = None
) -> Claim:
    """A claim or an expression as a checked tree."""
    reader = reader or Reader(names)
    value = reader.read(text)
    term = value if isinstance(value, Term) else reader.number(value)
    if "outcome" in term.uses:
        raise InvalidInput(
            "outcome(...) is the symbol of one step, so it must stand inside total(...) or product(...)."
        )
    marks = _units(term, reader.marks)
    hint = "Ent, regret and KL are in nats, and log2 is in bits. To compare them in bits, write bits(...) around them."
    unit = " and ".join(unit for unit in ("nats", "bits") if unit in marks) or None
    hints = (hint,) if {"nats", "log2"} <= marks else ()
    return Claim(
        text, term, shared_alphabet([term], alphabet), reader.definitions.used, reader.written, unit, hints
    )


def shared_alphabet(terms: Iterable[Term], given: AlphabetLike | None) -> Alphabet:
    """The one alphabet of some terms, which must have every symbol that they name."""
    parts = [part for term in terms for part in term.walk()]
    predictors = [part.predictor for part in parts if part.predictor is not None]
    alphabet = (
        same_alphabet(predictors, "in a claim") if predictors else Alphabet("01" if given is None else given)
    )
    if given is not None and Alphabet(given) != alphabet:
        raise InvalidInput(
            f"alphabet={brief(given)}, but {brief(predictors[0])} is over {brief(alphabet)}. "
            f"Give each predictor alphabet={brief(given)}."
        )
    for part in parts:
        if part.op in ("count", "outcome", "next"):
            alphabet.place(part.detail[1] if part.op == "next" else part.detail, f" in {part.op}(...)")
    return alphabet


def _units(root: Term, marks: Mapping[Term, str]) -> set[str]:
    """The outermost marks of a tree: what is inside bits(...) is no longer in nats."""
    found, waiting, seen = set(), [root], {root}
    for term in waiting:
        if term in marks:
            found.add(marks[term])
        else:
            waiting += [argument for argument in term.arguments if argument not in seen]
            seen.update(term.arguments)
    return found
