"""Section 16: hill climbing on a code, as a finite Markov chain."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from exactinduct.errors import InvalidInput, Undecided, brief
from exactinduct.exact import Q, RationalLike, Real, fraction, inf, linear, rational
from exactinduct.limits import check_time
from exactinduct.parallel import Progress
from exactinduct.predictors.alphabet import Symbols
from exactinduct.predictors.results import Result
from exactinduct.solomonoff.graph import CONFIGURATIONS
from exactinduct.solomonoff.machine import Machine, as_bits


@dataclass(frozen=True, eq=False)
class Climb(Result):
    """The probability of ever reaching the target, and the expected steps: infinite unless that is 1."""

    probability: Fraction
    expected_steps: Fraction | Real


def hill_climb(
    target: Symbols,
    start: str,
    *,
    code: Machine | Callable[[str], Symbols] | None = None,
    fitness: Callable[[Any], RationalLike] | None = None,
    progress: Progress | None = None,
) -> Climb:
    """Flip one uniformly chosen bit a step, and keep the flip unless fitness falls, until the target is met.

    `code` turns bits into an organism: a function, a machine, or by default the bits themselves. Bits on which a
    machine does not halt are never kept. `fitness` is by default the number of places that match the target.

    >>> hill_climb("11", "00").expected_steps
    Fraction(3, 1)
    """
    width = len(start := as_bits(start, "start"))
    if not width or not isinstance(target, str | list | tuple):
        raise InvalidInput(
            f"start={start!r} needs a bit to flip, and target={brief(target)} must be a sequence."
        )
    if not (code is None or isinstance(code, Machine) or callable(code)):
        raise InvalidInput(f"code={brief(code)} must be a machine, or a function from bits to a sequence.")
    if not (fitness is None or callable(fitness)):
        raise InvalidInput(f"fitness={brief(fitness)} must be a function from a sequence to a number.")
    CONFIGURATIONS.check(2 ** min(width, 99), f"The number of codes of {width} bits")
    if isinstance(code, Machine):
        target = code.alphabet.decode(code.alphabet.encode(target))
    elif code is None and len(target := as_bits(target, "target")) != width:
        raise InvalidInput(f"With no code, target={brief(target)} must be as long as start={start!r}.")

    def decode(bits: str) -> Any:
        if not isinstance(code, Machine):
            return code(bits) if code else bits
        output, status = code.run(bits)
        if status == "running":
            raise Undecided(f"The machine neither halts nor is seen to loop on {bits}. Give it less memory.")
        return output if status == "halted" else None

    goals: set[int] = set()

    @cache
    def height(number: int) -> Q | int | None:
        if (organism := decode(f"{number:0{width}b}")) is None:
            return None
        if not isinstance(organism, Iterable):
            raise InvalidInput(f"code gave {brief(organism)}, but must give a string or a list of symbols.")
        if list(organism) == list(target):
            goals.add(number)
        if fitness:
            return rational(fitness(organism), "fitness")
        return sum(have == want for have, want in zip(organism, target, strict=False))

    chain: dict[int, dict[int, Q]] = {}
    flip = Q(1, width)

    def successors(number: int) -> dict[int, Q]:
        check_time()
        if progress:
            progress(len(chain), 2**width)
        here = height(number)
        near = () if number in goals else (number ^ (1 << bit) for bit in range(width))
        kept = [to for to in near if (there := height(to)) is not None and (here is None or there >= here)]
        chain[number] = dict.fromkeys(kept, flip) | {number: 1 - len(kept) * flip}
        return chain[number]

    first = linear.reachable([int(start, 2)], successors)[0]
    if (steps := linear.hitting_times(chain, goals).get(first)) is not None:
        return Climb(fraction(1), fraction(steps))
    return Climb(fraction(linear.absorption(chain, goals)[first]), inf)
