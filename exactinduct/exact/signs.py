"""The sign and the digits of one exact value: by a ball if that is enough, then by algebra, then by more bits."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from exactinduct.errors import TooLarge, Undecided
from exactinduct.exact import nodes
from exactinduct.exact.arithmetic import RATIONALS, Arithmetic, Ball, Value, ball_bounds, ball_sign, balls
from exactinduct.exact.cancellation import cancel, is_never_zero
from exactinduct.exact.leaves import Formula
from exactinduct.exact.nodes import Node, Number
from exactinduct.exact.rational import EXACT_BITS, Q
from exactinduct.limits import Limit, check_time, raised

PRECISION_BITS = Limit("precision_bits")
FIRST_BITS = 128


class Deferred(Node):
    """A long sum, which computes its own balls, and is written out only when those are not enough."""

    __slots__ = ("length",)
    length: int  # how many terms it has

    def written_out(self) -> Node:
        """The same value in ordinary nodes."""
        raise NotImplementedError


class _Unexpanded(Arithmetic):
    """Just enough arithmetic on nodes to open a product of powers."""

    def number(self, value: Q) -> Node:
        return nodes.number(value)

    def power(self, base: Node, exponent: int) -> Node:
        return nodes.monomial([(base, exponent)])

    def product(self, values: Iterable[Node]) -> Node:
        return nodes.multiply(*values)


def ball(root: Node, bits: int = FIRST_BITS) -> Ball:
    """A ball around a value, computed with at least this precision."""
    if root.ball[0] >= bits:
        return root.ball[1]
    with balls(bits) as arithmetic:

        def visit(node: Node, values: list[Ball]) -> Ball:
            value = node.compute(arithmetic, values)
            node.ball = bits, value
            return value

        return nodes.fold(root, visit, lambda node: node.ball[1] if node.ball[0] >= bits else None)


def expand(root: Node, known: dict[Node, Q] | None = None) -> Q:
    """The fraction of a node that is built from rationals alone. `known` carries work from one call to the next."""
    done = {} if known is None else known

    def visit(node: Node, values: list[Value]) -> Q:
        check_time()
        done[node] = (
            expand(node.written_out()) if isinstance(node, Deferred) else node.compute(RATIONALS, values)
        )
        return done[node]

    return root.value if isinstance(root, Number) else nodes.fold(root, visit, done.get)


def _largest(terms: tuple[Node, ...]) -> int | None:
    best = max(range(len(terms)), key=lambda place: ball(terms[place]).mid())
    return best if ball(terms[best]) > 0 else None


def _opened(node: Node) -> Node | None:
    if isinstance(node, Deferred):
        return _replaced(node.written_out(), _opened)
    return node.compute(_Unexpanded(), []) if isinstance(node, Formula) and node.of_powers else None


def _expanded(node: Node) -> Node | None:
    if node.rational:
        return nodes.number(expand(node))
    return with_fractions(node.written_out()) if isinstance(node, Deferred) else None


def _replaced(root: Node, replacement: Callable[[Node], Node | None]) -> Node:
    return nodes.fold(root, lambda node, children: node.rebuilt(children), replacement)


def with_fractions(node: Node) -> Node:
    """The same value with each rational part written out."""
    return _replaced(node, _expanded)


CANCELLED, OPENED, EXPANDED = range(3)


def simpler(node: Node, effort: int) -> Node:
    """The value with like terms cancelled: as it stands, with its powers OPENED, or its fractions EXPANDED."""
    forms = node.simpler = node.simpler or {}
    if effort not in forms:
        start = node if effort == CANCELLED else _replaced(node, _opened if effort == OPENED else _expanded)
        result = simpler(node, CANCELLED) if effort and start is node else cancel(start, _largest)
        if result is node:  # kept out of the table, where it would be a cycle
            return node
        forms[effort] = result
    return forms[effort]


def _is_short(root: Node) -> bool:
    def visit(node: Node, inner: list[bool]) -> bool:
        if isinstance(node, Formula):
            return node.counts.size <= 64 and int(node.counts.sum()) <= 4096
        return all(inner) and not isinstance(node, Deferred)

    return nodes.fold(root, visit)


def narrowing(node: Node, bits: int = FIRST_BITS) -> Iterator[Ball]:
    """A ball, and better ones while it is wide. Each step of a recurrence widens a ball, and only bits mend that."""
    yield (found := ball(node, bits))
    if not node.rational and _is_short(node):
        narrow = Ball((1, 32 - bits))
        while not found.rad() < narrow and (bits := 4 * bits) <= PRECISION_BITS.value:
            check_time()
            yield (found := ball(node, bits))


def refinements(node: Node, bits: int = FIRST_BITS) -> Iterator[Ball]:
    """Ever better balls around a value, the cheapest first. It ends by raising `Undecided`."""
    yield from narrowing(node, bits)
    yield ball(form := simpler(node, CANCELLED), bits)
    if _is_short(node):  # then its fractions cost less than more balls would
        with suppress(TooLarge):
            with raised(exact_bits=min(2**16, EXACT_BITS.value)):
                form = simpler(node, EXPANDED)
            yield ball(form, bits)
    yield ball(form, bits := 2 * bits)
    yield ball(form := simpler(node, OPENED), bits)
    yield ball(form, bits := 8 * bits)  # a near tie usually costs less this way than by its fractions
    obstacle = f"It was still open at {PRECISION_BITS.name}={PRECISION_BITS.value:,}. {PRECISION_BITS.advice}"
    if not is_never_zero(form):
        try:
            form = simpler(node, EXPANDED)
        except TooLarge as error:
            check_time()
            obstacle = str(error)
    ceiling = EXACT_BITS.value if is_never_zero(form) else PRECISION_BITS.value
    yield ball(form, bits)
    while bits < ceiling:
        check_time()
        bits = min(4 * bits, ceiling)
        yield ball(form, bits)
    raise Undecided(f"Two values agree very closely, and no rule shows that they are equal. {obstacle}")


def sign(node: Node) -> int:
    """-1, 0 or 1, or `Undecided`."""
    if isinstance(node, Number):
        return 1 if node.value > 0 else -1 if node.value else 0
    if node.sign == nodes.POSITIVE:
        return 1
    found = next(found for found in map(ball_sign, refinements(node)) if found is not None)
    if found > 0:
        node.sign = nodes.POSITIVE
    return found


def approximate(node: Node, bits: int) -> Ball:
    """A ball whose radius is under 2^-bits of its size. A zero is an exact zero."""
    start = FIRST_BITS if bits <= FIRST_BITS - 24 else bits + 64
    return next(b for b in refinements(node, start) if b.is_finite() and b.rel_accuracy_bits() >= bits)


def magnitude(node: Node) -> int:
    """About log2 of the size of a value that is not zero."""
    mantissa, exponent = approximate(node, 8).mid().man_exp()
    return int(mantissa.bit_length() + exponent)


def floor(node: Node) -> tuple[int, bool]:
    """The greatest integer not above a value, and whether the value is that integer."""
    if isinstance(node, Number):
        return int(node.value.floor()), node.value.q == 1
    side = sign(node)
    size = magnitude(node) if side else -2
    if size < -1:
        return min(side, 0), side == 0
    EXACT_BITS.check(size, "The size in bits of an integer part")
    low, high = ball_bounds(approximate(node, size + 24))
    nearest = high.floor()
    if low > nearest:
        return int(nearest), False
    side = sign(nodes.subtract(node, nodes.number(Q(nearest))))
    return int(nearest) - (side < 0), side == 0
