"""Exact values, unexpanded: a shared graph whose constructors collect like terms.

Every node is finite and defined; `real` checks divisors and logarithms before it builds one. Equal
structures are one object, so identity is structural equality. A node with a `size` stands for one
value for each of that many classes of sequences.
"""

from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from typing import Any
from weakref import WeakValueDictionary

from exactinduct.exact.arithmetic import Arithmetic, Value
from exactinduct.exact.columns import Array
from exactinduct.exact.enclosures import Enclosure
from exactinduct.exact.rational import EXACT_BITS, Q, Z, ratio

type Exponent = int | Fraction

ANY_SIGN, NON_NEGATIVE, POSITIVE = range(3)
_SMALL_BITS = 2**13  # a rational power is expanded at once up to this size
_known: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()


class Node:
    """One exact value. `ball`, `enclosure`, `sharp` and `simpler` remember work done on it."""

    __slots__ = (
        "__weakref__",
        "ball",
        "children",
        "enclosure",
        "rational",
        "sharp",
        "sign",
        "simpler",
        "size",
    )

    def __init__(
        self, children: Iterable[Node] = (), *, rational: bool = False, sign: int = ANY_SIGN
    ) -> None:
        self.children = tuple(children)
        self.size: int = max([child.size for child in self.children], default=0)
        self.rational: bool = rational and all(child.rational for child in self.children)
        self.sign = sign
        self.ball: tuple[int, Any] = (0, None)
        self.enclosure: Enclosure | None = None
        self.sharp = False  # whether like terms have been cancelled for the enclosure
        self.simpler: dict[int, Node] | None = None

    def compute(self, arithmetic: Arithmetic, values: list[Value]) -> Value:
        """This value in an arithmetic, given those of its children."""
        raise NotImplementedError

    def rebuilt(self, children: list[Node], indices: Array | None = None) -> Node:
        """The same operation on other children, and only for the classes at `indices` if given."""
        return self


def shared[N: Node](key: Hashable, make: Callable[[], N]) -> N:
    """The one living node with this key."""
    node: N | None = _known.get(key)
    return node if node is not None else _known.setdefault(key, make())


def fold[T](
    root: Node, visit: Callable[[Node, list[T]], T], known: Callable[[Node], T | None] = lambda _: None
) -> T:
    """Visit a graph from its leaves up, each node once. `known` gives a node's result early, or None."""
    results: dict[Node, T] = {}
    stack = [(root, False)]
    while stack:
        node, ready = stack.pop()
        if ready:
            results[node] = visit(node, [results[child] for child in node.children])
        elif node not in results:
            if (early := known(node)) is not None:
                results[node] = early
            else:
                stack.append((node, True))
                stack += [(child, False) for child in node.children]
    return results[root]


class Number(Node):
    """A rational, written out."""

    __slots__ = ("value",)

    def __init__(self, value: Q) -> None:
        super().__init__(
            rational=True, sign=POSITIVE if value > 0 else NON_NEGATIVE if value == 0 else ANY_SIGN
        )
        self.value = value

    def compute(self, arithmetic: Arithmetic, values: list[Value]) -> Value:
        return arithmetic.number(self.value)


def number(value: Q) -> Number:
    """The node of a rational."""
    if value.height_bits() > _SMALL_BITS:
        EXACT_BITS.check(value.height_bits(), "The size in bits of an exact fraction")
    return shared(ratio(value), lambda: Number(value))


ZERO, ONE = number(Q(0)), number(Q(1))


class Sum(Node):
    """constant + the sum of coefficient * term. No term is a `Number` or a `Sum`."""

    __slots__ = ("constant", "terms")

    def __init__(self, constant: Q, terms: dict[Node, Q]) -> None:
        sign = ANY_SIGN
        if constant >= 0 and all(term.sign and coefficient > 0 for term, coefficient in terms.items()):
            sign = POSITIVE if constant > 0 else max(term.sign for term in terms)
        super().__init__(terms, rational=True, sign=sign)
        self.constant, self.terms = constant, terms

    def compute(self, arithmetic: Arithmetic, values: list[Value]) -> Value:
        pairs = zip(self.terms.values(), values, strict=True)
        scaled = [value if factor == 1 else value * arithmetic.number(factor) for factor, value in pairs]
        return arithmetic.sum([*scaled, arithmetic.number(self.constant)] if self.constant else scaled)

    def rebuilt(self, children: list[Node], indices: Array | None = None) -> Node:
        return linear(zip(children, self.terms.values(), strict=True), self.constant)


def summands(node: Node) -> list[tuple[Node, Q]]:
    """A node as terms with their coefficients. A constant's term is ONE."""
    if isinstance(node, Sum):
        return [*node.terms.items(), (ONE, node.constant)] if node.constant else list(node.terms.items())
    return [(ONE, node.value)] if isinstance(node, Number) else [(node, ONE.value)]


def linear(parts: Iterable[tuple[Node, Q | int]], constant: Q = ZERO.value) -> Node:
    """constant + the sum of factor * node, with like terms collected."""
    collected: dict[Node, Q] = {}
    for node, factor in parts:
        for term, coefficient in summands(node):
            scaled = coefficient * factor
            collected[term] = collected[term] + scaled if term in collected else scaled
    constant = collected.pop(ONE, 0) + constant
    terms = {term: coefficient for term, coefficient in collected.items() if coefficient}
    if not terms:
        return number(constant)
    if not constant and len(terms) == 1 and 1 in terms.values():
        return next(iter(terms))
    key = Sum, number(constant), frozenset([(term, ratio(factor)) for term, factor in terms.items()])
    return shared(key, lambda: Sum(constant, terms))


def add(*nodes: Node) -> Node:
    """The sum."""
    return linear([(node, 1) for node in nodes])


def subtract(left: Node, right: Node) -> Node:
    """The difference."""
    return linear([(left, 1), (right, -1)])


class Product(Node):
    """The product of factor ** exponent. A factor with a fractional exponent is positive."""

    __slots__ = ("factors",)

    def __init__(self, factors: dict[Node, Exponent]) -> None:
        whole = all(isinstance(exponent, int) for exponent in factors.values())
        sign = min(
            POSITIVE
            if isinstance(exponent, Fraction)
            else max(factor.sign, NON_NEGATIVE * (exponent % 2 == 0))
            for factor, exponent in factors.items()
        )
        super().__init__(factors, rational=whole, sign=sign)
        self.factors = factors

    def compute(self, arithmetic: Arithmetic, values: list[Value]) -> Value:
        pairs = zip(values, self.factors.values(), strict=True)
        return arithmetic.product(
            value if power == 1 else arithmetic.power(value, power) for value, power in pairs
        )

    def rebuilt(self, children: list[Node], indices: Array | None = None) -> Node:
        return monomial(zip(children, self.factors.values(), strict=True))


def factors_of(node: Node) -> list[tuple[Node, Exponent]]:
    """A node as factors with their exponents."""
    if isinstance(node, Product):
        return list(node.factors.items())
    if isinstance(node, Sum) and not node.constant and len(node.terms) == 1:
        [(term, coefficient)] = node.terms.items()
        return [(number(coefficient), 1), *factors_of(term)]
    return [(node, 1)]


def monomial(parts: Iterable[tuple[Node, Exponent]]) -> Node:
    """The product of node ** exponent, with like factors collected."""
    collected: dict[Node, Exponent] = {}
    for node, exponent in parts:
        inner = factors_of(node)
        if exponent.denominator != 1 and not all(factor.sign for factor, _ in inner):
            inner = [(node, 1)]  # the root of (-x)(-y) is no product of roots
        for factor, power in inner:
            collected[factor] = collected.get(factor, 0) + power * exponent
    factors: dict[Node, Exponent] = {}
    coefficient, reopened = ONE.value, False
    for factor, exponent in collected.items():
        if isinstance(factor, Number):
            expanded, factor, exponent = _rational_power(factor, exponent)
            coefficient *= expanded
        if exponent:
            whole = exponent.denominator == 1
            reopened |= factor in factors or (whole and len(factors_of(factor)) > 1)
            factors[factor] = factors.get(factor, 0) + (int(exponent) if whole else exponent)
    if reopened:
        return linear([(monomial(factors.items()), coefficient)])
    if not factors or not coefficient:
        return number(coefficient)
    term = next(iter(factors))
    if len(factors) > 1 or factors[term] != 1:
        term = shared((Product, frozenset(factors.items())), lambda: Product(factors))
    return term if coefficient == 1 else linear([(term, coefficient)])


def _rational_power(base: Number, exponent: Exponent) -> tuple[Q, Number, Exponent]:
    """base ** exponent as a rational, times a power that is left unexpanded."""
    value = base.value
    if exponent in (0, 1):
        return value ** int(exponent), base, 0
    if value.height_bits() <= 1:  # 0, 1 or -1
        return value ** (2 - exponent.numerator % 2), base, 0
    if 1 < exponent.denominator <= value.height_bits():
        root = Q(Z(value.p).root(exponent.denominator), Z(value.q).root(exponent.denominator))
        if root**exponent.denominator == value:
            return _rational_power(number(root), exponent.numerator)
    whole = exponent // 1
    if abs(whole) <= 1 or value.height_bits() * abs(whole) <= _SMALL_BITS:
        return value**whole, base, exponent - whole
    if value < 0:
        return Q(-1) ** (whole % 2), number(-value), exponent
    return ONE.value, base, exponent


def multiply(*nodes: Node) -> Node:
    """The product."""
    return monomial([(node, 1) for node in nodes])


def divide(left: Node, right: Node) -> Node:
    """The quotient, by a divisor that is known not to be zero."""
    return monomial([(left, 1), (right, -1)])


def as_exponent(value: Q) -> Exponent:
    """A rational in the form that exponents take."""
    return int(value.p) if value.q == 1 else Fraction(*ratio(value))


def as_coefficient(exponent: Exponent) -> Q:
    """An exponent as a rational."""
    return Q(exponent.numerator, exponent.denominator)


class Pi(Node):
    """The number pi."""

    __slots__ = ()

    def compute(self, arithmetic: Arithmetic, values: list[Value]) -> Value:
        return arithmetic.number(ONE.value).pi()


PI = Pi(sign=POSITIVE)


class Ln(Node):
    """The natural logarithm of a positive value."""

    __slots__ = ()

    def compute(self, arithmetic: Arithmetic, values: list[Value]) -> Value:
        return values[0].log()

    def rebuilt(self, children: list[Node], indices: Array | None = None) -> Node:
        return ln(*children)


def ln(node: Node) -> Node:
    """The logarithm of a value that is known to be positive."""
    if node is ONE:
        return ZERO
    if isinstance(node, Exp):
        return node.children[0]
    sign = POSITIVE if isinstance(node, Number) and node.value > 1 else ANY_SIGN
    return shared((Ln, node), lambda: Ln([node], sign=sign))


def logged(node: Node) -> Q | None:
    """The x of a node that is written ln x, for a rational x."""
    return inner.value if isinstance(node, Ln) and isinstance(inner := node.children[0], Number) else None


class Log1p(Node):
    """ln(1 + x) for x >= 0. It keeps its digits however small x is."""

    __slots__ = ()

    def compute(self, arithmetic: Arithmetic, values: list[Value]) -> Value:
        return values[0].log1p()

    def rebuilt(self, children: list[Node], indices: Array | None = None) -> Node:
        return log1p(*children)


def log1p(node: Node) -> Node:
    """ln(1 + x) of a value that is known not to be negative."""
    if isinstance(node, Number):
        return ln(add(node, ONE))
    return shared((Log1p, node), lambda: Log1p([node], sign=max(node.sign, NON_NEGATIVE)))


class Exp(Node):
    """e to a power."""

    __slots__ = ()

    def compute(self, arithmetic: Arithmetic, values: list[Value]) -> Value:
        return values[0].exp()

    def rebuilt(self, children: list[Node], indices: Array | None = None) -> Node:
        return exp(*children)


def exp(node: Node) -> Node:
    """e to a power, in which logarithms are undone."""
    logs = {
        term: add(*term.children, *[ONE] * isinstance(term, Log1p))
        for term, _ in summands(node)
        if isinstance(term, Ln | Log1p)
    }
    undone = [(logs[term], as_exponent(coefficient)) for term, coefficient in summands(node) if term in logs]
    rest = linear([(term, coefficient) for term, coefficient in summands(node) if term not in logs])
    if rest is not ZERO:
        undone.append((shared((Exp, rest), lambda: Exp([rest], sign=POSITIVE)), 1))
    return monomial(undone)
