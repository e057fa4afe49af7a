"""Correctly rounded decimals, floats and bounds of an exact value."""

import re
from collections.abc import Callable
from decimal import ROUND_HALF_EVEN, Decimal, localcontext
from itertools import count

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import nodes, signs
from exactinduct.exact.arithmetic import ball_bounds, balls
from exactinduct.exact.nodes import Node, Number
from exactinduct.exact.rational import LITERAL_DIGITS, Q, Z, ratio
from exactinduct.limits import Limit

POWER_BITS = Limit("power_bits")


def _floor_of_scaled(
    node: Node, size: int, scale: tuple[int, int, int], is_border: Callable[[int], bool]
) -> tuple[int, bool]:
    """The integer part, of about `size` bits, of node * factor * radix**shift, and whether that is all of it.

    A value very near an integer is placed exactly only if that `is_border` between two roundings.
    """
    (factor, radix, shift), bits = scale, max(size, 0) + 24
    if not isinstance(node, Number):
        value = signs.approximate(node, bits)
        with balls(bits + 64 + abs(shift).bit_length()) as ar:
            low, high = ball_bounds(value * factor * ar.number(Q(radix)) ** shift)
        if low > (whole := int(high.floor())) or not is_border(whole):
            return whole, False
    return signs.floor(
        nodes.monomial([(node, 1), (nodes.number(Q(factor)), 1), (nodes.number(Q(radix)), shift)])
    )


def _leading(node: Node, side: int, k: int, is_border: Callable[[int], bool]) -> tuple[int, bool, int]:
    """|value| in halves of its k-th digit, rounded down; whether that is exact; and that digit's place."""
    value = signs.approximate(node, 8)
    POWER_BITS.check(abs(signs.magnitude(node)) >> 20, "A millionth of the size in bits of a number to print")
    with balls(64 + abs(signs.magnitude(node)).bit_length()):
        lowest = int(abs(value).log_base(10).lower().floor().unique_fmpz()) - k + 1
    found = (
        (*_floor_of_scaled(node, 10 * k // 3 + 3, (2 * side, 10, -at), is_border), at) for at in count(lowest)
    )
    return next(each for each in found if each[0] < 2 * Z(10) ** k)


def _nearest(halves: int, exact: bool) -> int:
    whole, half = divmod(halves, 2)
    return whole + (half and (not exact or whole % 2))


def significant(node: Node, k: int, rounding: str) -> Decimal:
    """A value to `k` significant digits."""
    if not (side := signs.sign(node)):
        return Decimal(0)
    halves, exact, place = _leading(node, side, k, lambda halves: halves % 2 == (rounding == "half-even"))
    if rounding == "half-even":
        whole = _nearest(halves, exact)
    else:
        whole = halves // 2 + ((rounding == "up") == (side > 0) and (not exact or halves % 2))
    digits = str(Z(whole))  # one digit longer, if all nines were rounded up
    return Decimal(f"{'-' * (side < 0)}{digits[:k]}E{place + len(digits) - k}")


def formatted(node: Node, spec: str) -> str:
    """A value under a format such as ".6f" or ">20.3e", rounded once. With no letter it is "g", to 10 digits."""
    match = re.fullmatch(r"((?:.?[<>=^])?[-+ ]?[0-9]{0,4},?)(?:\.([0-9]{1,9}))?([eEfFgG%]?)", spec)
    if match is None:
        raise InvalidInput(
            f'The format {brief(spec)} does not fit a Real. Write one like ".6f", ".3e" or ">20.5g".'
        )
    places, letter = int(match[2] or (6 if match[3] else 10)), match[3] or "g"
    LITERAL_DIGITS.check(places, "The number of digits")
    spec = f"{match[1]}.{places}{letter}"
    if not (side := signs.sign(node)):
        return format(0.0, spec)
    wanted = places + 4 + (max(signs.magnitude(node), 0) // 3 if letter in "fF%" else 0)
    LITERAL_DIGITS.check(wanted, "The number of digits")
    halves, exact, place = _leading(
        node, side, wanted, lambda halves: str(Z(5 * halves)).rstrip("0")[-1] == "5"
    )
    sticky = Decimal(f"{'-' * (side < 0)}{Z(5 * halves)}{int(not exact)}E{place - 2}")  # never a false tie
    with localcontext(rounding=ROUND_HALF_EVEN):
        return format(sticky, spec)


def nearest_float(node: Node) -> float:
    """The float nearest to a value. Past the range of floats it is 0 or an infinity."""
    side = signs.sign(node)
    size = signs.magnitude(node) if side else -2000
    if abs(size) > 1100:
        return side * (float("inf") if size > 0 else 0.0)

    def rounded(halves: int) -> float:
        top, bottom = ratio(Q(halves) * Q(2) ** (size - 61))
        try:
            return top / bottom
        except OverflowError:
            return float("inf")

    whole, exact = _floor_of_scaled(
        node, 60, (side, 2, 60 - size), lambda k: rounded(2 * k - 1) != rounded(2 * k + 1)
    )
    return side * rounded(2 * whole + (not exact))


def bounds(node: Node, bits: int) -> tuple[Q, Q]:
    """Two rationals around a value, apart by at most 2^-bits of its size."""
    if isinstance(node, Number):
        return node.value, node.value
    return ball_bounds(signs.approximate(node, bits + 3))
