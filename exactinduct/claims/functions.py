"""The built-in functions of the claim language. Each takes the `Reader` and its arguments, and builds a term."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product as combinations
from typing import Any

from exactinduct.claims.evaluation import CLAIM_TERMS
from exactinduct.claims.terms import Term
from exactinduct.errors import InvalidInput, brief, did_you_mean
from exactinduct.exact import Q, Real, exp, inf, integer, pi
from exactinduct.predictors import Alphabet
lazy from exactinduct.claims.reader import Reader

CONSTANTS: dict[str, Real] = {"pi": pi, "e": exp(1), "inf": inf}
FUNCTIONS: dict[str, Callable[..., Any]] = {}


@dataclass(frozen=True)
class Range:
    """`range` with an end that varies with the sequence."""

    first: Term
    stop: Term


@dataclass(frozen=True)
class Loop:
    """A generator over a `Range`."""

    over: Range
    variable: Term
    body: Any


def builtin[F: Callable[..., Any]](function: F) -> F:
    """Register a function under its name, less any underscore that keeps it apart from Python's."""
    FUNCTIONS[function.__name__.rstrip("_")] = function
    return function


def check_call(
    name: str, function: Callable[..., Any], arguments: list[Any], options: dict[str, Any]
) -> None:
    """Refuse arguments that a function or a constructor does not take."""
    signature = inspect.signature(function)
    try:
        signature.bind(*arguments, **options)
    except TypeError as error:
        known = [parameter for parameter in signature.parameters if parameter != "r"]
        hint = "".join(did_you_mean(option, known) for option in options if option not in known)
        raise InvalidInput(f"{name}({', '.join(known)}) cannot take this: {error}.{hint}") from None


def _applied(op: str, r: Reader, x: Any, /) -> Term:
    return r.term(op, r.number(x))


for _op in ("ln", "exp", "abs", "floor", "factorial"):
    FUNCTIONS[_op] = partial(_applied, _op)


def _over_ln2(r: Reader, x: Term) -> Term:
    return r.term("divide", x, r.term("ln", r.constant(2)))


@builtin
def log(r: Reader, *x: Any) -> Term:
    raise InvalidInput("A bare log does not say its base. Write ln for nats, or log2 for bits.")


@builtin
def log2(r: Reader, x: Any, /) -> Term:
    return r.marked("log2", _over_ln2(r, r.term("ln", r.number(x))))


@builtin
def bits(r: Reader, x: Any, /) -> Term:
    return r.marked("bits", _over_ln2(r, r.number(x)))


@builtin
def sqrt(r: Reader, x: Any, /) -> Term:
    return r.term("power", r.number(x), r.constant(Q(1, 2)))


@builtin
def ceil(r: Reader, x: Any, /) -> Term:
    return r.term("negate", r.term("floor", r.term("negate", r.number(x))))


@builtin
def binom(r: Reader, whole: Any, part: Any, /) -> Term:
    counts = r.number(whole), r.number(part), r.term("sum", r.number(whole), r.term("negate", r.number(part)))
    top, *bottom = (r.term("factorial", count) for count in counts)
    return r.term("divide", top, r.term("multiply", *bottom))


@builtin
def alpha(r: Reader, /, q: Any, delta: Any) -> Term:
    return r.term("alpha", r.number(q), r.number(delta))


@builtin
def count(r: Reader, symbol: Any, /) -> Term:
    return r.term("count", detail=r.symbol(symbol))


@builtin
def outcome(r: Reader, symbol: Any, /) -> Term:
    return r.term("outcome", detail=r.symbol(symbol))


@builtin
def P(r: Reader, f: Any, /) -> Term:
    return r.term("P", detail=r.predictor(f))


@builtin
def Ent(r: Reader, f: Any, /) -> Term:
    return r.marked("nats", r.term("negate", r.term("ln", P(r, f))))


@builtin
def regret(r: Reader, f: Any, g: Any, /) -> Term:
    return r.term("sum", Ent(r, f), r.term("negate", Ent(r, g)))


@builtin
def next_(r: Reader, f: Any, symbol: Any, /) -> Term:
    r.predictor(f).require("next", semimeasure=True)
    return r.term("next", detail=(r.predictor(f), r.symbol(symbol)))


def _closed(term: Term, name: str, *, has_outcome: bool = False) -> Term:
    """A term that the engine follows from step to step, apart from the claim around it."""
    if any(isinstance(use, Term) for use in term.uses):
        raise InvalidInput(f"{name}(...) cannot use the variable of a range that depends on the sequence.")
    if "outcome" in term.uses and not has_outcome:
        raise InvalidInput(
            f"outcome(...) is the symbol of one step. Inside {name}(...) it needs its own total(...)."
        )
    return term


@builtin
def step(r: Reader, x: Any, /, under: Any) -> Term:
    r.predictor(under).require("step")
    if "outcome" in r.number(x).uses:
        raise InvalidInput("outcome(...) cannot stand inside step(...). Move it outside, or use count(...).")
    return r.term("step", r.number(x), detail=r.predictor(under))


@builtin
def total(r: Reader, x: Any, /) -> Term:
    return r.term("total", _closed(r.number(x), "total", has_outcome=True))


@builtin
def product(r: Reader, x: Any, /) -> Term:
    return r.term("product", _closed(r.number(x), "product", has_outcome=True))


@builtin
def ever(r: Reader, c: Any, /) -> Term:
    return r.term("ever", _closed(r.truth(c), "ever"))


@builtin
def E(r: Reader, x: Any, /, under: Any) -> Term:
    r.predictor(under).require("under=")
    return r.term("E", _closed(r.number(x), "E"), detail=r.predictor(under))


@builtin
def Pr(r: Reader, c: Any, /, under: Any) -> Term:
    return E(r, r.term("if", _closed(r.truth(c), "Pr"), r.constant(1), r.constant(0)), under)


@builtin
def KL(r: Reader, f: Any, g: Any, /) -> Term:
    r.predictor(g).require("KL", semimeasure=True)
    r.predictor(f).require("KL")
    return E(r, regret(r, g, f), f)


@builtin
def mass(r: Reader, f: Any, /) -> Term:
    return r.term("E", r.constant(1), detail=r.predictor(f))


@builtin
def implies(r: Reader, a: Any, b: Any, /) -> Term:
    return r.term("implies", r.truth(a), r.truth(b))


@builtin
def theorem1(r: Reader, G: Any, /) -> Term:
    (mixture, parts), bounds = r.consensus(G), []
    for label, expert, weight in parts:
        bound = r.term("sum", Ent(r, expert), r.term("negate", r.term("ln", weight)))
        text = f"Ent(consensus) <= Ent(expert {brief(label)}) - ln(its weight)"
        bounds.append(r.comparison(Ent(r, mixture), "<=", bound, text))
    return r.term("and", *bounds)


@builtin
def theorem2(r: Reader, G: Any, /) -> Term:
    mixture, parts = r.consensus(G)
    average = r.term("sum", *(r.term("multiply", weight, Ent(r, expert)) for _, expert, weight in parts))
    return r.comparison(Ent(r, mixture), "<=", average, "Ent(consensus) <= sum(weight * Ent(expert))")


def _reduced(name: str, op: str, r: Reader, /, *items: Any) -> Term:
    read = r.truth if op in ("and", "or") else r.number
    if len(items) == 1 and isinstance(loop := items[0], Loop):
        return r.term("loop", loop.over.first, loop.over.stop, read(loop.body), detail=(op, loop.variable))
    values = r.listed(items[0]) if len(items) == 1 else items
    if not values and (op != "sum" or not items):
        raise InvalidInput(
            f"{name}(...) has nothing to run over, so it would say nothing. Give it some values."
        )
    return r.term(op, *map(read, values))


for _name, _op in {"all": "and", "any": "or", "sum": "sum", "min": "min", "max": "max"}.items():
    FUNCTIONS[_name] = partial(_reduced, _name, _op)


@builtin
def range_(r: Reader, first: Any, stop: Any = None, /) -> list[Term] | Range:
    ends = (r.constant(0), r.number(first)) if stop is None else (r.number(first), r.number(stop))
    if any(end.uses for end in ends):
        return Range(*ends)
    low, high = (integer(r.data(end), "An end of range", least=-(2**62)) for end in ends)
    CLAIM_TERMS.check(high - low, "The length of a range")
    return list(map(r.constant, range(low, high)))


@builtin
def len_(r: Reader, items: Any, /) -> Term:
    return r.constant(len(r.listed(items)))


@builtin
def zip_(r: Reader, /, *lists: Any) -> list[tuple[Any, ...]]:
    columns = list(map(r.listed, lists))
    if len(set(map(len, columns))) > 1:
        raise InvalidInput(
            f"zip(...) has lists of lengths {list(map(len, columns))}. Give lists of one length."
        )
    return list(zip(*columns, strict=True))


@builtin
def trees(r: Reader, /, depth: Any, alphabet: Any = "01") -> list[list[Any]]:
    """Every set of contexts, written oldest symbol first, that is a full tree up to this depth."""
    symbols = Alphabet(r.data(alphabet))
    found: list[list[tuple[int, ...]]] = [[()]]
    for _ in range(integer(r.data(depth), "depth")):
        r.spend(8 * len(found) ** min(len(symbols), 64) + len(symbols))
        branches = [[[(*leaf, newest) for leaf in tree] for tree in found] for newest in range(len(symbols))]
        found = [
            [()],
            *([leaf for branch in chosen for leaf in branch] for chosen in combinations(*branches)),
        ]
        r.spend(sum(len(leaf) for tree in found for leaf in tree) // 16)
    return [[symbols.decode(leaf) for leaf in tree] for tree in found]
