"""The built-in functions of the claim language, each spelled out in a few ops."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product as choices
from typing import Any

from .cells import Range
from .errors import Malformed, Unsupported
from .meaning import Term
lazy from .reader import Reader

_JOINTS = {"all": "and", "any": "or", "sum": "sum", "min": "min", "max": "max"}
_UNARY = ("ln", "exp", "abs", "floor", "factorial", "total", "product")


def built_in(r: Reader) -> dict[str, Any]:
    """Each function by its name. It takes values, and makes its terms through the reader."""
    t, x = r.term, r.number

    def ent(f: Any) -> Term:
        return t("negate", t("ln", t("P", detail=r.predictor(f))))

    def binom(whole: Any, part: Any, /) -> Term:
        top, *bottom = (t("factorial", k) for k in (x(whole), x(part), r.less(x(whole), x(part))))
        return t("divide", top, t("multiply", *bottom))

    def mean(value: Term, under: Any, op: str = "E") -> Term:
        return t(op, r.closed(value), detail=r.distribution(under))

    def experts(mixture: Any) -> Iterator[tuple[Any, Term]]:
        if (mixture := r.predictor(mixture)).family != "Consensus":
            raise Unsupported("The rechecker takes the theorems only of what is written as a Consensus.")
        return zip(mixture.parts, mixture.weights, strict=True)

    def joined(op: str, /, *items: Any) -> Term:
        kind = r.truth if op in ("and", "or") else x
        if not (values := r.listed(items[0]) if len(items) == 1 else items) and op != "sum":
            raise Malformed("A function has nothing to run over.")
        return t(op, *map(kind, values))

    def span(first: Any, stop: Any = None, /) -> Any:
        ends = (x(0), x(first)) if stop is None else (x(first), x(stop))
        if any(end.uses for end in ends):
            raise Unsupported("The rechecker takes no range whose end varies.")
        r.spend(max(r.integer(ends[1]) - r.integer(ends[0]), 0))
        return list(map(x, range(*map(r.integer, ends))))

    def trees(depth: Any, alphabet: Any = "01") -> Any:
        found: Any = [[()]]
        for _ in range(r.integer(depth, least=0)):
            r.spend(len(found) ** min(len(alphabet), 64) * len(alphabet) * sum(map(len, found[-1]), 1))
            branches = [[[(*leaf, y) for leaf in tree] for tree in found] for y in alphabet]
            found = [[()], *([leaf for branch in chosen for leaf in branch] for chosen in choices(*branches))]
        return [
            ["".join(leaf) if set(map(len, alphabet)) == {1} else [*leaf] for leaf in tree] for tree in found
        ]

    def between(low: Any, high: Any, open: Any = None) -> Range:
        ends, is_open = [r.key(x(end)) for end in (low, high)], open is not None and r.constant(r.truth(open))
        if (found := Range(ends[0], ends[1], is_open, is_open)).is_empty():
            raise Malformed("A Between is empty.")
        return found

    return {
        **{op: partial(lambda op, y, /: t(op, x(y)), op) for op in _UNARY},
        **{name: partial(joined, op) for name, op in _JOINTS.items()},
        **{op: partial(lambda op, y, /: t(op, detail=r.word([y])[0]), op) for op in ("count", "outcome")},
        "log2": lambda y, /: t("divide", t("ln", x(y)), t("ln", x(2))),
        "bits": lambda y, /: t("divide", x(y), t("ln", x(2))),
        "sqrt": lambda y, /: t("power", x(y), x("1/2")),
        "ceil": lambda y, /: t("negate", t("floor", t("negate", x(y)))),
        "P": lambda f, /: t("P", detail=r.predictor(f)),
        "binom": binom,
        "Ent": ent,
        "regret": lambda f, g, /: r.less(ent(f), ent(g)),
        "next": lambda f, y, /: t("next", detail=(r.distribution(f), r.word([y])[0])),
        "ever": lambda c, /: t("ever", r.closed(r.truth(c))),
        "step": lambda y, /, under: mean(x(y), under, "step"),
        "E": lambda y, /, under: mean(x(y), under),
        "Pr": lambda c, /, under: mean(t("if", r.truth(c), x(1), x(0)), under),
        "KL": lambda f, g, /: mean(r.less(ent(r.distribution(g)), ent(f)), f),
        "mass": lambda f, /: t("E", x(1), detail=r.predictor(f)),
        "implies": lambda c, d, /: t("implies", r.truth(c), r.truth(d)),
        "theorem1": lambda g, /: t(
            "and", *(t("compare", ent(g), r.less(ent(f), t("ln", w)), detail="<=") for f, w in experts(g))
        ),
        "theorem2": lambda g, /: t(
            "compare", ent(g), t("sum", *(t("multiply", w, ent(f)) for f, w in experts(g))), detail="<="
        ),
        "range": span,
        "len": lambda items, /: x(len(r.listed(items))),
        "zip": lambda *lists: list(zip(*map(r.listed, lists), strict=True)),
        "trees": trees,
        "Between": between,
        "Fraction": lambda top, bottom, /: t("divide", x(top), x(bottom)),  # as Python writes a Rule's names
    }
