"""Rewriting a value so that like terms meet and cancel. Every rule keeps the value exactly.

Logarithms are spread over products. The logarithm of a mixture becomes that of its largest part, plus
ln(1 + the others over it). Sums go over a common denominator and are multiplied out. Logarithms and
roots of rationals are written over one coprime base, where r + sum q ln x is zero only if it shows so.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from math import ceil

from exactinduct.exact import nodes
from exactinduct.exact.arithmetic import Arithmetic, Value
from exactinduct.exact.coprime import CoprimeBase, least_root
from exactinduct.exact.nodes import ONE, ZERO, Exp, Exponent, Ln, Node, Number, Product, Sum
from exactinduct.limits import check_time

type Largest = Callable[[tuple[Node, ...]], int | None]
_MOST_TERMS = 20_000  # multiplying out stops here, and the sum stays as it was
_DEEP = 16  # levels of nodes; a claim's own formula seldom has so many
_NO_BASE = CoprimeBase()


class _TooManyTerms(Exception):
    pass


class _Rewriter:
    def __init__(self, largest: Largest, base: CoprimeBase = _NO_BASE) -> None:
        self.largest, self.base = largest, base
        self.rewritten: dict[Node, Node] = {}
        self.expanded: dict[Node, Node] = {}
        self.logarithms: dict[tuple[Node, bool], Node] = {}
        self.terms_left = _MOST_TERMS

    def __call__(self, node: Node) -> Node:
        if node not in self.rewritten:
            result = self.rewritten[node] = self.rewrite(node)
            result.sign = max(result.sign, node.sign)
        return self.rewritten[node]

    def rewrite(self, node: Node) -> Node:
        if isinstance(node, Sum):
            return self.together(node.rebuilt([self(term) for term in node.terms]))
        if isinstance(node, Product):
            return nodes.monomial(part for pair in node.factors.items() for part in self.factor(*pair))
        if isinstance(node, Ln):
            return self.logarithm(node.children[0])
        if isinstance(node, Exp):
            parts = nodes.summands(self.multiplied_out(self(node.children[0])))
            return nodes.monomial((nodes.exp(term), nodes.as_exponent(factor)) for term, factor in parts)
        return node

    def factor(self, node: Node, exponent: Exponent) -> list[tuple[Node, Exponent]]:
        if isinstance(node, Number):
            return [(nodes.number(x), power * exponent) for x, power in self.base.powers(node.value)]
        return [(self(node), exponent)]

    def logarithm(self, node: Node, *, rewritten: bool = False) -> Node:
        if (
            key := (node, rewritten)
        ) not in self.logarithms:  # a recurrence meets each of its steps many times
            check_time()
            self.logarithms[key] = self.spread(node, rewritten)
        return self.logarithms[key]

    def spread(self, node: Node, rewritten: bool) -> Node:
        if isinstance(node, Number):
            return nodes.linear((nodes.ln(nodes.number(x)), k) for x, k in self.base.powers(node.value))
        factors = nodes.factors_of(node)
        if factors != [(node, 1)] and all(factor.sign for factor, _ in factors):
            # Factors that are not negative, with a positive product, are each positive.
            return nodes.linear((self.logarithm(f), nodes.as_coefficient(power)) for f, power in factors)
        if isinstance(node, Exp):
            return self(node.children[0])
        if not rewritten:
            return self.logarithm(self(node), rewritten=True)
        parts = nodes.summands(node)
        if len(parts) > 1 and all(term.sign and factor > 0 for term, factor in parts):
            terms = [nodes.linear([part]) for part in parts]
            if (place := self.largest(tuple(terms))) is not None:
                top = terms.pop(place)  # each is divided by itself, so that a factor common to all drops out
                others = nodes.add(*(nodes.divide(term, top) for term in terms))
                return nodes.add(self.logarithm(top), nodes.log1p(others))
        return nodes.ln(node)

    def together(self, node: Node) -> Node:
        """A sum over its common denominator, multiplied out."""
        parts = nodes.summands(node)
        if len(parts) == 1:
            return node
        below: dict[Node, Exponent] = {}
        for term, _ in parts:
            for factor, exponent in nodes.factors_of(term):
                if exponent < 0 and isinstance(factor, Sum | Ln):
                    below[factor] = max(below.get(factor, 0), ceil(-exponent))
        if len(below) * len(parts) > self.terms_left:
            return node
        denominator = nodes.monomial(below.items())
        if below:
            node = nodes.linear((nodes.multiply(term, denominator), factor) for term, factor in parts)
        return nodes.divide(self.multiplied_out(node), denominator)

    def multiplied_out(self, node: Node) -> Node:
        try:
            return self.expand(node)
        except _TooManyTerms, RecursionError:
            return node

    def expand(self, node: Node) -> Node:
        if isinstance(node, Sum):
            return node.rebuilt([self.expand(term) for term in node.terms])
        if not isinstance(node, Product):
            return node
        if node not in self.expanded:
            inner = next((f for f, e in node.factors.items() if e >= 1 and len(nodes.summands(f)) > 1), None)
            if inner is None:
                return node
            self.terms_left -= len(inner.children) + 1
            if self.terms_left < 0:
                raise _TooManyTerms
            rest = nodes.divide(node, inner)
            parts = [
                (self.expand(nodes.multiply(rest, term)), factor) for term, factor in nodes.summands(inner)
            ]
            self.expanded[node] = nodes.linear(parts)
        return self.expanded[node]


def _base_of(root: Node) -> CoprimeBase:
    """A coprime base for the rationals under the logarithms and unexpanded powers of a value."""
    logged: set[Number] = set()
    raised: set[Number] = set()

    def visit(node: Node, _: list[object]) -> None:
        if isinstance(node, Ln | Product):
            (logged if isinstance(node, Ln) else raised).update(
                c for c in node.children if isinstance(c, Number)
            )

    nodes.fold(root, visit, lambda node: None if isinstance(node, Sum | Product | Ln | Exp) else node)
    base = CoprimeBase(part for each in logged | raised for part in (each.value.p, each.value.q))
    return CoprimeBase(least_root(x) if x.bit_length() < 2**12 else x for x in base) if raised else base


class _Sealed(Node):
    """A value that no rule looks into."""

    __slots__ = ()

    def compute(self, arithmetic: Arithmetic, values: list[Value]) -> Value:
        return values[0]


def _tops(root: Node) -> Iterator[Node]:
    """A deep value with all but its last few levels sealed, for more and more levels."""
    heights: dict[Node, int] = {}
    height = nodes.fold(root, lambda node, below: heights.setdefault(node, 1 + max(below, default=0)))

    def sealed(cut: int, node: Node) -> Node | None:
        return None if heights[node] > cut else _Sealed([node], sign=node.sign) if heights[node] > 2 else node

    for levels in range(3, _DEEP) if height > _DEEP else ():
        yield nodes.fold(
            root, lambda node, children: node.rebuilt(children), partial(sealed, height - levels)
        )


def cancel(node: Node, largest: Largest) -> Node:
    """The same value with like terms cancelled. `largest` picks a term that is surely positive, or None."""
    largest = cache(largest)
    # A tie in a recurrence is most often made by its last step, and opening all the others would take for ever.
    return ZERO if any(_cancelled(top, largest) is ZERO for top in _tops(node)) else _cancelled(node, largest)


def _cancelled(node: Node, largest: Largest) -> Node:
    try:
        node = _Rewriter(largest)(node)
        if any(base := _base_of(node)):
            node = _Rewriter(largest, base)(node)
        return ZERO if any(_sides_agree(factor, largest) for factor, _ in nodes.factors_of(node)) else node
    except RecursionError:
        return node


def _sides_agree(node: Node, largest: Largest) -> bool:
    """Whether a difference of two products is zero, seen in their logarithms, where no power is expanded."""
    parts = nodes.summands(node)
    if len(parts) != 2 or parts[0][1] * parts[1][1] > 0 or not any(isinstance(t, Product) for t, _ in parts):
        return False
    if any(term.sign != nodes.POSITIVE for term, _ in parts):
        return False
    left, right = (nodes.linear([(term, abs(factor))]) for term, factor in parts)
    difference = _Rewriter(largest)(nodes.ln(nodes.divide(left, right)))
    return _Rewriter(largest, _base_of(difference))(difference) is ZERO


def is_never_zero(node: Node) -> bool:
    """Whether a cancelled value is r + sum q ln x, or a product of those, which cannot be zero.

    Its x are coprime, so the logarithms do not cancel each other, and e^r is irrational unless r is 0.
    """

    def is_linear(factor: Node) -> bool:
        return all(term is ONE or nodes.logged(term) for term, _ in nodes.summands(factor))

    return all(factor.sign == nodes.POSITIVE or is_linear(factor) for factor, _ in nodes.factors_of(node))
