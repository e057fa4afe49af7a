"""`Real`: exact reals and the two infinities. A comparison is right, or raises `Undecided`."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, NoReturn

import numpy as np
lazy import mpmath
lazy import sympy

from exactinduct.errors import InexactInput, InvalidInput, TooLarge, Undefined, brief
from exactinduct.exact import classes, leaves, nodes, notation, signs
from exactinduct.exact.arithmetic import Value
from exactinduct.exact.columns import Array, Column
from exactinduct.exact.nodes import Node
from exactinduct.exact.rational import LITERAL_DIGITS, Q, RationalLike, fraction, integer, rational
from exactinduct.exact.rounding import bounds, formatted, nearest_float, significant

type RealLike = Real | RationalLike
type _Terms = tuple[Node, int, _Terms] | None  # a linked list of nodes, each with its factor
_SHORT_SUM = 16


class Real:
    """An exact real number: rationals, `pi` and `inf` under `+ - * / **`, `ln`, `log2`, `exp` and `sqrt`.

    >>> ln(2) + ln(3) == ln(6), sqrt(2) < Real("1.4143")
    (True, True)

    Inside the engine one `Real` may hold a value for each of many classes of sequences: see `classes`.
    """

    __slots__ = ("infinite", "node")
    __hash__ = None  # type: ignore[assignment]  # equal values can be written in ways that no hash could match
    node: Node
    infinite: int  # 1 or -1 for an infinity, else 0

    def __new__(cls, value: RealLike = 0) -> Real:
        return value if isinstance(value, Real) else wrap(nodes.number(rational(value)))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (notation.flatten(self.node), self.infinite)

    def __add__(self, other: RealLike) -> Real:
        other = Real(other)
        return total([self, other]) if self.infinite or other.infinite else self._plus(other.node, 1)

    def _plus(self, node: Node, factor: int) -> Real:
        if len(self.node.children) > _SHORT_SUM:
            return _OpenSum((node, factor, (self.node, 1, None)))
        return wrap(nodes.linear([(self.node, 1), (node, factor)]))

    __radd__ = __add__

    def __neg__(self) -> Real:
        return wrap(nodes.linear([(self.node, -1)]), -self.infinite)

    def __pos__(self) -> Real:
        return self

    def __abs__(self) -> Real:
        result = -self if self < 0 else self
        result.node.sign = max(result.node.sign, nodes.NON_NEGATIVE)
        return result

    def __sub__(self, other: RealLike) -> Real:
        other = Real(other)
        return self + -other if self.infinite or other.infinite else self._plus(other.node, -1)

    def __rsub__(self, other: RealLike) -> Real:
        return Real(other) - self

    def __mul__(self, other: RealLike) -> Real:
        other = Real(other)
        if not (self.infinite or other.infinite):
            return wrap(nodes.multiply(self.node, other.node))
        if not (direction := self.sign() * other.sign()):
            raise Undefined("0 * inf is undefined")
        return wrap(nodes.ZERO, direction)

    __rmul__ = __mul__

    def __truediv__(self, other: RealLike) -> Real:
        other = Real(other)
        if not other:
            raise Undefined("a division by zero is undefined")
        if other.infinite:
            if self.infinite:
                raise Undefined("inf / inf is undefined")
            return ZERO
        return self * other if self.infinite else wrap(nodes.divide(self.node, other.node))

    def __rtruediv__(self, other: RealLike) -> Real:
        return Real(other) / self

    def __pow__(self, other: RealLike) -> Real:
        return _power(self, Real(other))

    def __rpow__(self, other: RealLike) -> Real:
        return _power(Real(other), self)

    def sign(self, classify: Callable[[Any], Any] = lambda found: found) -> Any:
        """-1, 0 or 1."""
        return classify(self.infinite) if self.infinite else classes.sign(self.node, classify)

    def margin(self, other: RealLike) -> Real:
        """`other - self`, which is 0 between equal infinities."""
        other = Real(other)
        return ZERO if self.infinite and self.infinite == other.infinite else other - self

    def __bool__(self) -> bool:
        return bool(self.sign(lambda found: found != 0))

    def __eq__(self, other: object) -> bool:
        try:
            other = Real(other)
        except InvalidInput as error:
            if isinstance(error, InexactInput) or getattr(other, "is_number", False):  # as SymPy's pi is
                raise
            return NotImplemented
        return not self.margin(other)

    def __lt__(self, other: RealLike) -> bool:
        return bool(self.margin(other).sign(lambda found: found > 0))

    def __le__(self, other: RealLike) -> bool:
        return bool(self.margin(other).sign(lambda found: found >= 0))

    def __gt__(self, other: RealLike) -> bool:
        return Real(other).__lt__(self)

    def __ge__(self, other: RealLike) -> bool:
        return Real(other).__le__(self)

    def __floor__(self) -> int:
        return signs.floor(self._finite("an integer part"))[0]

    def __ceil__(self) -> int:
        return -(-self).__floor__()

    def __int__(self) -> int:
        return self.__ceil__() if self < 0 else self.__floor__()

    def __round__(self, places: int | None = None) -> int | Fraction:
        scale = Real(10) ** (places or 0)
        whole, tie = signs.floor((self * scale + Q(1, 2))._finite("digits to round"))
        whole -= tie and whole % 2
        return whole if places is None else fraction(signs.expand((whole / scale).node))

    def __float__(self) -> float:
        return self.infinite * float("inf") if self.infinite else nearest_float(self.node)

    def _finite(self, wanted: str) -> Node:
        if self.infinite:
            raise Undefined(f"{self} does not have {wanted}. Compare it with ei.inf first.")
        return self.node

    def as_rational(self) -> Q | None:
        """The value as a `Q`, if algebra shows that it is rational."""
        if self.infinite or self.node.size:
            return None
        for effort in (None, signs.CANCELLED, signs.OPENED):
            form = self.node if effort is None else signs.simpler(self.node, effort)
            if form.rational:
                return signs.expand(form)
        return None

    def as_fraction(self) -> Fraction | None:
        """The value as a `Fraction`, if algebra shows that it is rational. This expands it."""
        value = self.as_rational()
        return None if value is None else fraction(value)

    def digits(self, k: int = 20, rounding: Literal["half-even", "up", "down"] = "half-even") -> str:
        """`k` significant digits, correctly rounded, as text that `Decimal` reads.

        "up" is toward plus infinity and "down" toward minus infinity, so the two enclose the value.

        >>> pi.digits(4), pi.digits(4, rounding="down"), (-pi).digits(4, rounding="down")
        ('3.142', '3.141', '-3.142')
        """
        LITERAL_DIGITS.check(k := integer(k, "k", least=1), "The number of digits")
        if rounding not in ("half-even", "up", "down"):
            raise InvalidInput(f'rounding={brief(rounding)} is unknown. Give "half-even", "up" or "down".')
        return str(self) if self.infinite else str(significant(self.node, k, rounding))

    def bounds(self, bits: int = 64) -> tuple[Fraction, Fraction]:
        """Two fractions around the value, apart by at most 2^-bits of its size."""
        LITERAL_DIGITS.check((bits := integer(bits, "bits", least=1)) // 4, "The number of digits")
        low, high = bounds(self._finite("rational bounds"), bits)
        return fraction(low), fraction(high)

    def exact(self, *, abbreviated: bool = True) -> str | None:
        """The value in the claim language, or None if that would fill pages."""
        if self.infinite:
            return "inf" if self.infinite > 0 else "-inf"
        return notation.write(self.node, notation.Text(abbreviated))

    def latex(self) -> str:
        """Bare LaTeX for a paper: the exact value if it is short, and otherwise its first digits."""
        if self.infinite:
            return r"\infty" if self.infinite > 0 else r"-\infty"
        text = notation.write(self.node, notation.Latex())
        return text if text is not None and len(text) <= 400 else notation.decimal_latex(self.digits())

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"

    def to_sympy(self) -> Any:
        """The same value as a SymPy expression."""
        return self.infinite * sympy.oo if self.infinite else notation.to_sympy(self.node)

    def _sympy_(self) -> NoReturn:
        """Make SymPy's operators leave the work to ours. They would otherwise use `float(self)`."""
        raise sympy.SympifyError(f"{self!r}, which has to_sympy() for that")

    def to_mpmath(self) -> Any:
        """The value rounded to mpmath's current precision."""
        if self.infinite:
            return self.infinite * mpmath.inf
        return mpmath.mpf(tuple(map(int, signs.approximate(self.node, mpmath.mp.prec + 32).mid().man_exp())))

    def __str__(self) -> str:
        text = self.exact()
        return text if text is not None and (self.infinite or len(text) <= 100) else f"about {self.digits()}"

    def __format__(self, spec: str) -> str:
        if not spec:
            return str(self)
        return format(float(self), spec) if self.infinite else formatted(self.node, spec)

    def __repr__(self) -> str:
        return f"<Real for {self.node.size} classes>" if self.node.size else f"Real({self})"


class _OpenSum(Real):
    """A long sum that collects its terms when first used, so that Python's `sum` takes linear time."""

    _terms: _Terms

    def __new__(cls, terms: _Terms) -> _OpenSum:
        result = object.__new__(cls)
        result._terms, result.infinite = terms, 0
        return result

    def _plus(self, node: Node, factor: int) -> Real:
        return _OpenSum((node, factor, self._terms))

    @cached_property
    def node(self) -> Node:  # type: ignore[override]  # a slot in `Real`, where it must be quick
        parts, terms = [], self._terms
        while terms:
            parts.append(terms[:2])
            terms = terms[2]
        node = nodes.linear(reversed(parts))
        self._terms = node, 1, None
        return node


def wrap(node: Node, infinite: int = 0) -> Real:
    """The `Real` of a node."""
    result = object.__new__(Real)
    result.node, result.infinite = node, infinite
    return result


def _unpickle(steps: list[Any], infinite: int) -> Real:
    return wrap(notation.unflatten(steps), infinite)


ZERO, ONE = Real(0), Real(1)
pi, inf = wrap(nodes.PI), wrap(nodes.ZERO, 1)


def total(values: Iterable[Real]) -> Real:
    """The sum of many values, in one step."""
    terms = list(values)
    directions = {term.infinite for term in terms} - {0}
    if len(directions) > 1:
        raise Undefined("inf - inf is undefined")
    return wrap(nodes.ZERO, *directions) if directions else wrap(nodes.add(*(term.node for term in terms)))


def ln(x: RealLike) -> Real:
    """The natural logarithm. That of 0 is minus infinity."""
    x = Real(x)
    side = x.sign()
    if side < 0:
        raise Undefined("the logarithm of a negative number is undefined")
    return x if x.infinite else wrap(nodes.ln(x.node)) if side else -inf


LN2 = ln(2)


def log2(x: RealLike) -> Real:
    """The logarithm to base 2."""
    return ln(x) / LN2


def exp(x: RealLike) -> Real:
    """e to the power x."""
    x = Real(x)
    if x.infinite:
        return x if x.infinite > 0 else ZERO
    classes.check_power(x.node)
    return wrap(nodes.exp(x.node))


def sqrt(x: RealLike) -> Real:
    """The square root."""
    return _power(Real(x), Real(Q(1, 2)))


def floor(x: Real) -> Real:
    """The greatest integer not above x. An infinity stays as it is."""
    return x if x.infinite else wrap(classes.floor(x.node))


def _is_modest(base: Node, times: Any) -> bool:
    """Whether a power is plainly no larger than a few products would be."""
    small = isinstance(base, nodes.Number) and base.value.height_bits() <= 64
    return bool(np.all(abs(times) <= (1000 if small else 4)))


def _power(base: Real, exponent: Real) -> Real:
    if base.infinite or exponent.infinite or not exponent.node.rational:
        return _real_power(base, exponent)
    times: Any
    if exponent.node.size:
        column = classes.exact(exponent.node).reduced()
        if not classes.agreed((column.denominators == 1) & (abs(column.numerators) < 2**62)):
            return _real_power(base, exponent)
        times = column.spread(exponent.node.size)[0].astype(np.int64)
    else:
        times = nodes.as_exponent(signs.expand(exponent.node))
    if isinstance(times, Fraction):
        if not base > 0:
            return _real_power(base, exponent)
        if not base.node.size:  # so that the root of x**2 is seen to be abs(x)
            base = wrap(nodes.monomial((abs(wrap(x)).node, k) for x, k in nodes.factors_of(base.node)))
    elif np.any(times < 0) and not base and exponent < 0:
        raise Undefined("a division by zero is undefined")
    if not _is_modest(base.node, times) and (base.node.size or base):
        logarithm = nodes.linear([(nodes.ln(nodes.monomial([(base.node, 2)])), Q(1, 2))])
        classes.check_power(nodes.multiply(exponent.node, logarithm))
    return wrap(leaves.power(base.node, times) if np.ndim(times) else nodes.monomial([(base.node, times)]))


def _real_power(base: Real, exponent: Real) -> Real:
    """A power by way of the logarithm, with the bases that have none taken apart."""
    if base < 0:
        if exponent.infinite or (whole := floor(exponent)) != exponent:
            raise Undefined("a negative number has only whole powers")
        return (-base) ** whole * (1 if 2 * floor(whole / 2) == whole else -1)
    if base.infinite or not base:
        side = exponent.sign()
        return ONE if side == 0 else base if side > 0 else ONE / base
    return exp(exponent * ln(base))


def unexpanded(
    function: Callable[..., Value], counts: Array, size: int = 0, *, positive: bool, of_powers: bool = False
) -> Real:
    """The rational `function(arithmetic, counts)`, which is not negative, computed only as far as it is asked for.

    `function` is hashable by value, as a `leaves.Partial` is. With a `size`, the last axis of `counts` runs
    over that many classes.
    """
    return wrap(
        leaves.formula(function, counts, size, nodes.POSITIVE if positive else nodes.NON_NEGATIVE, of_powers)
    )


def by_class(values: Column | Array) -> Real:
    """A rational, or an integer, for each class."""
    return wrap(leaves.entries(values if isinstance(values, Column) else Column.whole(values)))


def plain(value: Real) -> Fraction | Real:
    """A `Fraction` if the value is built from rationals alone and fits the limits, and otherwise the `Real`."""
    try:
        return fraction(signs.expand(value.node)) if value.node.rational and not value.infinite else value
    except TooLarge:
        return value
