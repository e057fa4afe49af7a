"""The constructors of the claim language. Each takes the reader, and checks its arguments against the alphabet."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from . import models as m
from .errors import Malformed, limit, shown
from .meaning import Term
lazy from .reader import Reader


def _over(r: Reader, alphabet: Any, rows: Any = ()) -> None:
    """The alphabet given, or else the one that some rows name, must be the certificate's."""
    if alphabet is None:
        named = list(dict.fromkeys(y for row in rows if isinstance(row, dict) for y in row))
        alphabet = (
            "01" if set(named) <= {"0", "1"} else sorted(named) if set(map(len, named)) == {1} else named
        )
    if list(alphabet) != r.alphabet:
        raise Malformed(
            f"A predictor is over {shown(alphabet)}, and the certificate is over {shown(r.alphabet)}."
        )


def _spread(given: Any, keys: Any, missing: Any = None) -> list[Any]:
    """A value for each key, from a list in their order or from a mapping."""
    if isinstance(given, dict) and given.keys() <= set(keys):
        return [given[key] if missing is None else given.get(key, missing) for key in keys]
    if not isinstance(given, list | tuple) or len(given) != len(keys):
        raise Malformed(f"A row or a list of weights must have one entry for each of {shown(list(keys))}.")
    return list(given)


def _row(r: Reader, given: Any, keys: Any = None) -> tuple[Term, ...]:
    given = r.read(given) if isinstance(given, str) else given
    return tuple(map(r.number, _spread(given, r.alphabet if keys is None else keys, "0")))


def _rest(r: Reader, chance: Any) -> Term:
    return r.less(r.number("1"), r.number(chance))


def _past(r: Reader, order: Any, past: Any) -> tuple[int, ...]:
    limit(order := r.integer(order, least=0), "the depth of a context")
    before = (0,) * order if past is None else r.word(past)
    if len(before) < order:
        raise Malformed("A past is shorter than its predictor's order.")
    return before[len(before) - order :]


def _source(
    r: Reader, family: str, rows: dict[Any, Any], start: Any = (), table: Any = None, names: Any = ()
) -> Any:
    key = frozenset(rows.items()), start, frozenset((table or {}).items()), names
    positive = all(x.op == "number" and x.detail for row in rows.values() for x in row)
    f = m.Source(rows=rows, start=start, table=table, positive=positive)
    found, seen = [start], {start}
    for state in found:
        if state not in rows:
            raise Malformed("A state of a source can occur, and has no row.")
        after = {
            f.advance(state, y) for y, x in enumerate(rows[state]) if x.op != "number" or x.detail
        } - seen
        seen |= after
        found += after
    return r.model(family, key, f, checks=[(row,) for row in rows.values()])


def Bernoulli(r: Reader, p: Any) -> Any:
    _over(r, "01")
    return _source(r, "Bernoulli", {(): (_rest(r, p), r.number(p))})


def IID(r: Reader, row: Any, alphabet: Any = None) -> Any:
    _over(r, alphabet, [row])
    return _source(r, "IID", {(): _row(r, row)})


def Uniform(r: Reader, alphabet: Any = "01") -> Any:
    _over(r, alphabet)
    return _source(r, "Uniform", {(): _row(r, [f"1/{len(r.alphabet)}"] * len(r.alphabet))})


def Markov(r: Reader, rows: Any, alphabet: Any = None, past: Any = None) -> Any:
    named = any(isinstance(row, dict) for row in rows.values())
    _over(r, alphabet, rows.values() if named else map(dict.fromkeys, rows))
    table = {r.word([c] if c in r.alphabet else c): _row(r, row) for c, row in rows.items()}
    [order] = set(map(len, table))
    if len(table) < len(rows):
        raise Malformed("A context of a Markov source is given twice.")
    return _source(r, "Markov", table, _past(r, order, past))


def Chain(r: Reader, transitions: Any, start: Any = None, alphabet: Any = None) -> Any:
    _over(r, alphabet, transitions.values())
    numbers = {name: number for number, name in enumerate(transitions)}
    rows, table = {}, dict[Any, int]()
    for state, moves in enumerate(transitions.values()):
        pairs = _spread(moves, r.alphabet, ("0", Chain))  # a symbol that is left out leads to no state
        rows[state] = _row(r, [p for p, _ in pairs])
        table |= {(state, y): numbers[r.key(to)] for y, (_, to) in enumerate(pairs) if to is not Chain}
    first = 0 if start is None and None not in numbers else numbers[r.key(start)]
    return _source(r, "Chain", rows, first, table, tuple(numbers))


def Dirichlet(r: Reader, pseudocounts: Any, order: Any = 0, alphabet: Any = None, past: Any = None) -> Any:
    return _estimator(r, "Dirichlet", pseudocounts, alphabet, order, past)


def _estimator(r: Reader, family: str, pseudocounts: Any, alphabet: Any, order: Any, past: Any) -> Any:
    _over(r, alphabet, [pseudocounts])
    row, start = _row(r, pseudocounts), _past(r, order, past)
    f = m.Dirichlet(pseudocounts=row, start=start, has_symbolic_rows=not start)
    return r.model(family, (row, start), f, checks=[(row, ">", False)])


def Laplace(r: Reader, alphabet: Any = "01", order: Any = 0, past: Any = None) -> Any:
    return _estimator(r, "Laplace", ["1"] * len(r.alphabet), alphabet, order, past)


def KT(r: Reader, alphabet: Any = "01", order: Any = 0, past: Any = None) -> Any:
    return _estimator(r, "KT", ["1/2"] * len(r.alphabet), alphabet, order, past)


def CTW(r: Reader, depth: Any, alphabet: Any = "01", stop: Any = "1/2", past: Any = None) -> Any:
    _over(r, alphabet)
    f = m.CTW(
        stop=r.number(stop), start=_past(r, depth, past), pseudocounts=_row(r, ["1/2"] * len(r.alphabet))
    )
    return r.model("CTW", (f.stop, f.start), f, checks=[((f.stop, _rest(r, f.stop)),)])


def MaxLikelihood(
    r: Reader, alphabet: Any = "01", order: Any = 0, contexts: Any = None, past: Any = None
) -> Any:
    _over(r, alphabet)
    leaves = None
    if contexts is not None:
        leaves = frozenset(map(r.word, contexts))
        limit(max(map(len, leaves)), "the depth of a context")
        nested = any(leaf[k:] in leaves for leaf in leaves for k in range(1, len(leaf) + 1))
        mass = sum(Fraction(1, len(r.alphabet) ** len(leaf)) for leaf in leaves)
        if r.integer(order) or nested or mass != 1:
            raise Malformed("The contexts of a MaxLikelihood are not a tree.")
    start = _past(r, max(map(len, leaves)) if leaves else order, past)
    return r.model("MaxLikelihood", (leaves, start), m.MaxLikelihood(leaves=leaves, start=start))


def _committee(r: Reader, family: str, f: m.Model, experts: Any, weights: Any, *more: Any) -> Any:
    labels = tuple(experts if isinstance(experts, dict) else range(len(experts)))
    parts = tuple(map(r.distribution, _spread(experts, labels)))
    shares = _row(r, [f"1/{len(parts)}"] * len(parts) if weights is None else weights, labels)
    positive = (any if family == "Consensus" else all)(part.positive for part in parts)
    vars(f).update(parts=parts, weights=shares, positive=positive)
    return r.model(
        family, (labels, parts, shares, *more), f, checks=[(shares, ">"), *((row,) for row in more)]
    )


def Consensus(r: Reader, experts: Any, weights: Any = None) -> Any:
    return _committee(r, "Consensus", m.Consensus(), experts, weights)


def MDL(r: Reader, experts: Any, weights: Any = None) -> Any:
    return _committee(r, "MDL", m.MDL(), experts, weights)


def FixedShare(r: Reader, experts: Any, rate: Any, weights: Any = None) -> Any:
    r.spend((size := len(experts)) ** 2 // 16)
    kept = _rest(r, rate)
    passed = r.term("divide", r.number(rate), r.number(max(size - 1, 1)))
    moves = [tuple(kept if i == j else passed for j in range(size)) for i in range(size)]
    return _committee(r, "FixedShare", m.Paths(moves=moves), experts, weights, moves[0])


def HiddenMarkov(r: Reader, transitions: Any, emissions: Any, start: Any, alphabet: Any = None) -> Any:
    names = list(transitions if isinstance(transitions, dict) else range(len(transitions)))
    r.spend(len(names) ** 2 // 16)
    _over(r, alphabet, rows := _spread(emissions, names))
    parts = tuple(_source(r, "IID", {(): _row(r, row)}) for row in rows)
    one = not isinstance(start, list | tuple | dict) or (isinstance(start, tuple) and r.key(start) in names)
    first = _row(r, {r.key(start): "1"} if one else start, names)
    moves = tuple(_row(r, row, names) for row in _spread(transitions, names))
    f = m.Paths(parts=parts, weights=first, moves=moves, positive=all(part.positive for part in parts))
    return r.model(
        "HiddenMarkov", (tuple(names), parts, first, moves), f, checks=[(x,) for x in (first, *moves)]
    )


def Best(r: Reader, mixture: Any) -> Any:
    if not isinstance(mixture := r.predictor(mixture), m.Mixture | m.MDL):
        raise Malformed("Best needs a mixture.")
    return r.model("Best", mixture, m.Best(parts=(mixture,), positive=mixture.positive))


def PTW(r: Reader, depth: Any, alphabet: Any = "01") -> Any:
    _over(r, alphabet)
    return r.model("PTW", longest := 2 ** len(_past(r, depth, None)), m.PTW(longest=longest))


def NML(r: Reader, length: Any, alphabet: Any = "01") -> Any:
    f = m.NML(longest=r.integer(length, least=1), likeliest=MaxLikelihood(r, alphabet))
    return r.model("NML", f.longest, f)


def LZ78(r: Reader, alphabet: Any = "01") -> Any:
    _over(r, alphabet)
    return r.model("LZ78", (), m.LZ78())


def Rule(r: Reader, formula: Any, names: Any = None, alphabet: Any = None) -> Any:
    _over(r, alphabet or r.alphabet)
    with r.inside(formula, names or {}):
        if not isinstance(row := r.read(formula), list | tuple | dict):
            row = {"1": row, "0": _rest(r, row)}
        formulas = tuple(map(r.closed, _row(r, row)))
    return r.model("Rule", formulas, m.Rule(formulas=formulas))


_ALL: Any = Bernoulli, IID, Uniform, Markov, Chain, Dirichlet, Laplace, KT, CTW, MaxLikelihood, Consensus, MDL
_ALL += FixedShare, HiddenMarkov, Best, PTW, NML, LZ78, Rule
CONSTRUCTORS = {constructor.__name__: constructor for constructor in _ALL}
