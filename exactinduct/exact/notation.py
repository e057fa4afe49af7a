"""Writing an exact value down: in the claim language, in LaTeX, for SymPy and for pickle."""

from fractions import Fraction
from typing import Any

lazy import sympy

from exactinduct import limits
from exactinduct.errors import TooLarge
from exactinduct.exact import leaves, nodes, signs
from exactinduct.exact.leaves import Formula
from exactinduct.exact.nodes import ONE, PI, Exp, Ln, Log1p, Node, Number, Product, Sum
from exactinduct.exact.rational import Q, abbreviate, fraction, ratio

_LONGEST = 2**17  # the most bits of a fraction, or characters of a formula, that are written for a reader
_SUM, _PRODUCT, _ATOM = range(3)


class Text:
    """The claim language."""

    pi, times, group = "pi", "*", "({})"

    def __init__(self, abbreviated: bool) -> None:
        self.abbreviated = abbreviated

    def integer(self, value: Q) -> str:
        return abbreviate(value.p) if self.abbreviated else str(value)

    def quotient(self, top: tuple[str, int], bottom: tuple[str, int]) -> str:
        return f"{self.bound(top, _PRODUCT)}/{self.bound(bottom, _ATOM)}"

    def power(self, base: tuple[str, int], exponent: Fraction) -> str:
        if exponent == Fraction(1, 2):
            return f"sqrt({base[0]})"
        return f"{self.bound(base, _ATOM)}**{exponent if exponent.denominator == 1 else f'({exponent})'}"

    def call(self, name: str, argument: str) -> str:
        return f"{name}({argument})"

    def bound(self, part: tuple[str, int], strength: int) -> str:
        return part[0] if part[1] >= strength else self.group.format(part[0])


class Latex(Text):
    """LaTeX's mathematics mode."""

    pi, times, group = r"\pi", r" \cdot ", r"\left({}\right)"

    def __init__(self) -> None:
        super().__init__(abbreviated=True)

    def integer(self, value: Q) -> str:
        return fraction(value).latex()

    def quotient(self, top: tuple[str, int], bottom: tuple[str, int]) -> str:
        return rf"\frac{{{top[0]}}}{{{bottom[0]}}}"

    def power(self, base: tuple[str, int], exponent: Fraction) -> str:
        if exponent == Fraction(1, 2):
            return rf"\sqrt{{{base[0]}}}"
        return f"{{{self.bound(base, _ATOM)}}}^{{{exponent}}}"

    def call(self, name: str, argument: str) -> str:
        return f"\\{name}{self.group.format(argument)}"


def decimal_latex(digits: str) -> str:
    """The first digits of a value, in LaTeX."""
    mantissa, _, exponent = digits.partition("E")
    return rf"{mantissa}\ldots" + (rf" \times 10^{{{int(exponent)}}}" if exponent else "")


def _gathered(node: Node, children: list[Node]) -> Node:
    """Logarithms of rationals whose coefficients are alike, as one logarithm."""
    groups: dict[Number, Q] = {}
    others = []
    for term, coefficient in nodes.summands(node.rebuilt(children)):
        if x := nodes.logged(term):
            size = nodes.number(abs(coefficient))
            groups[size] = groups.get(size, ONE.value) * x ** (1 if coefficient > 0 else -1)
        else:
            others.append((term, coefficient))
    logs = [
        (nodes.ln(nodes.number(max(x, 1 / x))), size.value if x > 1 else -size.value)
        for size, x in groups.items()
    ]
    return nodes.linear(logs + others)


def _tidy(node: Node) -> Node:
    """The value with its fractions written out: as a rational if it is one, else in the shortest form at hand."""
    expanded = signs.with_fractions(node)
    forms = [nodes.fold(form, _gathered) for form in (expanded, signs.simpler(expanded, signs.CANCELLED))]
    return min(forms, key=lambda form: nodes.fold(form, lambda _, sizes: 1 + sum(sizes)))


def _bulk(node: Node, inner: list[int]) -> int:
    """About the work of writing a value out, where a part that is shared is written each time."""
    if isinstance(node, signs.Deferred):
        return node.length * (50 if node.rational else 1000)
    return max(inner, default=1) if node.rational else 1 + sum(inner)


def write(root: Node, style: Text) -> str | None:
    """A value in a notation, or None if it is too large to be worth reading."""
    written: dict[Node, tuple[str, int]] = {ONE: ("1", _ATOM)}

    def product(parts: list[tuple[str, int]]) -> tuple[str, int]:
        if len(parts) > 1:
            return style.times.join(style.bound(part, _PRODUCT) for part in parts), _PRODUCT
        return parts[0] if parts else written[ONE]

    def scaled(term: Node, coefficient: Q) -> tuple[str, int]:
        sides = [
            [(style.integer(Q(part)), _ATOM)] * (part != 1) for part in (abs(coefficient.p), coefficient.q)
        ]
        for factor, exponent in nodes.factors_of(term) if term is not ONE else ():
            raised = style.power(written[factor], abs(Fraction(exponent))), _PRODUCT
            sides[exponent < 0].append(written[factor] if abs(exponent) == 1 else raised)
        return (style.quotient(*map(product, sides)), _PRODUCT) if sides[1] else product(sides[0])

    def visit(node: Node, parts: list[tuple[str, int]]) -> tuple[str, int]:
        if isinstance(node, Number | Sum | Product):
            terms = [(factor < 0, scaled(term, factor)) for term, factor in nodes.summands(node)]
            terms.sort(key=lambda term: term[0])
            text = "".join(f" {'-' if minus else '+'} {part[0]}" for minus, part in terms)
            alone = len(terms) == 1 and not terms[0][0]
            written[node] = "-" * terms[0][0] + text[3:], terms[0][1][1] if alone else _SUM
        elif node is PI:
            written[node] = style.pi, _ATOM
        else:
            argument = f"1 + {parts[0][0]}" if isinstance(node, Log1p) else parts[0][0]
            written[node] = style.call("exp" if isinstance(node, Exp) else "ln", argument), _ATOM
        if style.abbreviated and len(written[node][0]) > _LONGEST:
            raise TooLarge
        return written[node]

    if style.abbreviated and nodes.fold(root, _bulk) > 100_000:
        return None
    try:
        with limits.raised(**{"exact_bits": _LONGEST} if style.abbreviated else {}):
            return nodes.fold(_tidy(root), visit)[0]
    except TooLarge:
        return None


def to_sympy(root: Node) -> Any:
    """A value as a SymPy expression."""

    def visit(node: Node, parts: list[Any]) -> Any:
        if isinstance(node, Number):
            return sympy.Rational(*ratio(node.value))
        if isinstance(node, Sum):
            factors = [sympy.Rational(*ratio(factor)) for factor in (*node.terms.values(), node.constant)]
            return sympy.Add(*(factor * part for factor, part in zip(factors, [*parts, 1], strict=True)))
        if isinstance(node, Product):
            powers = [sympy.Rational(power.numerator, power.denominator) for power in node.factors.values()]
            return sympy.Mul(*map(sympy.Pow, parts, powers, strict=True))
        if node is PI:
            return sympy.pi
        return (
            sympy.exp(parts[0])
            if isinstance(node, Exp)
            else sympy.log(parts[0] + int(isinstance(node, Log1p)))
        )

    return nodes.fold(_tidy(root), visit)


def flatten(root: Node) -> list[Any]:
    """A graph as a list of steps, so that pickle neither recurses through it nor prints a long integer."""
    steps: list[Any] = []

    def visit(node: Node, places: list[int]) -> int:
        if isinstance(node, signs.Deferred):
            return walk(node.written_out())
        detail: Any = None
        if isinstance(node, Number | Sum):
            values = [node.value] if isinstance(node, Number) else [*node.terms.values(), node.constant]
            detail = [fraction(value) for value in values]
        elif isinstance(node, Product):
            detail = list(node.factors.values())
        elif isinstance(node, Formula):
            detail = node.function, node.counts, 0, node.sign, node.of_powers
        steps.append((type(node), places, detail))
        return len(steps) - 1

    def walk(node: Node) -> int:
        return nodes.fold(node, visit)

    walk(root)
    return steps


def unflatten(steps: list[Any]) -> Node:
    """The graph of `flatten`'s steps."""
    built: list[Node] = []
    for kind, places, detail in steps:
        children = [built[place] for place in places]
        if kind in (Number, Sum):
            factors = [Q(value.numerator, value.denominator) for value in detail]
            built.append(nodes.linear(zip([*children, ONE], factors, strict=True)))
        elif kind is Product:
            built.append(nodes.monomial(zip(children, detail, strict=True)))
        elif kind is Formula:
            built.append(leaves.formula(*detail))
        else:
            built.append(
                {Ln: nodes.ln, Log1p: nodes.log1p, Exp: nodes.exp}[kind](*children) if children else PI
            )
    return built[-1]
