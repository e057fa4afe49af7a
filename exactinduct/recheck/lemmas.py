"""The lemmas of the rule `linear`: forms in log-likelihoods that are never negative."""

from fractions import Fraction
from typing import Any

from . import algebra as a
from . import models as m
from .algebra import ONE, ZERO, Number
from .errors import Malformed, field, on_time, require, shown
from .goals import Form, added, ln
from .reader import Reader, rational


def within(f: Any) -> set[Any]:
    """A predictor, and the experts of a Consensus to any depth. Where it gives 0, so do they all."""
    found = [f]
    for g in found:
        found += set(g.parts).difference(found) if g.family == "Consensus" else ()
    return set(found)


def _continues(f: Any, g: Any) -> bool:
    """Whether f's context before the first symbol ends with g's."""
    return isinstance(g.start, tuple) and g.start == f.start[max(len(f.start) - len(g.start), 0) :]


def _tree_prior(ctw: Any, tree: Any, size: int) -> Number:
    if ctw.stop.op != "number" or not _continues(ctw, tree):
        return ZERO
    leaves = tree.contexts(size)
    inner = {leaf[k:] for leaf in leaves for k in range(1, len(leaf) + 1)}
    stopped = sum(len(leaf) < len(ctw.start) for leaf in leaves)
    return a.power(ctw.stop.detail, stopped) * a.power(1 - ctw.stop.detail, len(inner))


def _priors(r: Reader, f: Any, parts: dict[Any, Any]) -> dict[Any, Fraction]:
    """Weights such that f's likelihood is at least the weighted sum of some parts' likelihoods."""
    r.spend()
    for g in [f] if f in parts else parts if isinstance(f, m.Mixture) else ():
        if g is f or (g.family == "Best" and g.parts == (f,)):
            return {g: ONE}
    if f.family == "CTW":
        return {g: _tree_prior(f, g, len(r.alphabet)) for g in parts if g.family == "KT"}
    found: dict[Any, Fraction] = {}
    for expert, weight in zip(f.parts, f.weights, strict=True) if f.family == "Consensus" else ():
        for g, prior in _priors(r, expert, parts).items() if not weight.uses else ():
            found[g] = found.get(g, ZERO) + r.constant(weight) * prior
    return found


def _covers(yardstick: Any, g: Any, size: int) -> bool:
    """Whether g is a source with the yardstick's contexts, or at most a mixture of those."""
    if g.family == "Best":
        return _covers(yardstick, g.parts[0], size)
    if g.family == "Consensus":
        return all(_covers(yardstick, part, size) for part in within(g) if part.family != "Consensus")
    if not _continues(yardstick, g):
        return False
    on_time()
    theirs = g.contexts(size)
    return all(any(leaf[k:] in theirs for k in range(len(leaf) + 1)) for leaf in yardstick.contexts(size))


def lemma(r: Reader, entry: Any, mentioned: set[Any]) -> Form:
    """A form that is never negative."""
    name, f, size = field(entry, "lemma", str), r.predictor(r.read(field(entry, "of", str))), len(r.alphabet)
    pairs = field(entry, "parts", list)
    if not all(isinstance(pair, list) and list(map(type, pair)) == [str, str] for pair in pairs):
        raise Malformed("Each of a lemma's parts must be a predictor and a share, as two strings.")
    parts = {r.predictor(r.read(text)): rational(share) for text, share in pairs}
    require(all(g.positive or within(g) & mentioned for g in (f, *parts)), "A lemma's part may give 0.")
    if name == "certain":
        require(not parts, "The lemma 'certain' has no parts.")
        return Form({f: -ONE})
    require(sum(parts.values()) == 1 and min(parts.values()) > 0, "The shares are no distribution.")
    form, g = added([Form({f: ONE}), Form({g: -share for g, share in parts.items()})]), next(iter(parts))
    if name == "mixture":
        priors = _priors(r, f, parts)
        require(all(map(priors.get, parts)), "A part is not in its mixture.")
        return added([form, *(Form({1: ln(share / priors[g]) * share}) for g, share in parts.items())])
    if name == "hindsight":
        require(
            f.family == "MaxLikelihood" and all(_covers(f, g, size) for g in parts), "A source is too rich."
        )
        return form
    if name != "estimator":
        raise Malformed(f"There is no lemma {shown(name)}.")
    kinds = isinstance(f, m.Dirichlet | m.CTW) and g.family == "MaxLikelihood" and len(parts) == 1
    require(kinds and not any(x.uses for x in f.pseudocounts), "That is not an estimator and a yardstick.")
    counts = list(map(r.constant, f.pseudocounts))
    prior = _tree_prior(f, g, size) if f.family == "CTW" else Fraction(f.start == g.start and not g.leaves)
    require(prior and min(counts) >= m.HALF, "The estimator has a pseudocount below 1/2, or other contexts.")
    return added(
        [form, Form({1: -ln(prior), ("worst", min(counts), sum(counts)): Fraction(len(g.contexts(size)))})]
    )
