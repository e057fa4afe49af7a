"""Sequences that are hard on floats, and how a failing one is made smaller."""

import math
import random
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, cycle, islice, pairwise

from exactinduct.coding.coder import Walk, walking
from exactinduct.coding.cursors import GRID
from exactinduct.limits import check_time
from exactinduct.predictors import Predictor

type Case = tuple[int, ...]

ROUND = 200  # cases from the shortest length to the longest
_LESSON = 256  # room for a weight to lose all 53 bits, and to win them back
_SHRINK_CALLS, _SHRINK_SYMBOLS = 2000, 400_000  # counted, not timed, so that a seed reproduces the result


def hard_cases(
    model: Predictor, shortest: int, longest: int, count: int, generator: random.Random
) -> Iterator[Case]:
    """`count` sequences of growing lengths, spread about evenly on a logarithmic scale."""
    size = len(model.alphabet)
    for done in range(1, count + 1):
        length = min(longest, round(shortest * (longest / shortest) ** (1.05 * done / count)))
        palette = generator.sample(range(size), min(size, generator.choice([2, 4, size])))
        cuts = sorted(generator.choices(range(length), k=generator.choice([0, 1, 1, 2, 3, 5])))
        spans = [end - start for start, end in pairwise([0, *cuts, length])]
        if done % 2 == 0 or model.kind == "yardstick":
            yield _free(palette, spans, generator)
        elif done % 6 == 1:
            manners = [generator.choice(["free", "typical", "surprising"]) for _ in spans]
            stretches = [_stretch(palette, span, generator) for span in spans]
            yield _guided(model, palette, zip(manners, stretches, strict=True), generator)
        else:  # a lesson, and then its undoing
            length = max(length, min(longest, _LESSON))
            lesson = _stretch(
                palette, round(length * generator.uniform(0.15, 0.5)), generator, (1, 2, 2, 3, 4)
            )
            plan = [("free", lesson), ("surprising", [0] * (length - len(lesson)))]
            yield _guided(model, palette, plan, generator)


def _stretch(
    palette: list[int], length: int, generator: random.Random, periods: Case = (0, 0, 1, 1, 1, 2, 3, 5, 8)
) -> list[int]:
    """A repeated pattern with one of these periods, or for the period 0, biased noise."""
    if not (period := generator.choice(periods)):
        return generator.choices(palette, [generator.randint(1, 8) ** 2 for _ in palette], k=length)
    pattern = generator.sample(palette * math.ceil(period / len(palette)), period)
    return list(islice(cycle(pattern), length))


def _free(palette: list[int], spans: list[int], generator: random.Random) -> Case:
    symbols = [symbol for span in spans for symbol in _stretch(palette, span, generator)]
    if generator.random() < 0.25:  # there and back: the second half undoes the evidence of the first
        swap, half = dict(zip(palette, palette[::-1], strict=True)), (len(symbols) + 1) // 2
        symbols[half:] = [swap[symbol] for symbol in symbols[: len(symbols) - half]]
    return tuple(symbols)


def _guided(
    model: Predictor, palette: list[int], plan: Iterable[tuple[str, list[int]]], generator: random.Random
) -> Case:
    """A sequence of positive probability. Each stretch of a plan is kept, or follows the model, or surprises it.

    Surprises undo whatever the model has learned, and so bring back the weights that it had all but dropped.
    """
    with walking(model) as walk:
        for manner, stretch in plan:
            for proposed in stretch:
                check_time()
                candidates = {"free": [proposed], "surprising": palette[:4], "typical": []}[manner]
                symbol = _least_likely(walk, candidates)
                if symbol is None:
                    point = generator.randrange(GRID)
                    symbol, start, end = walk.ask(lambda here: here.find(point))  # noqa: B023
                    if not walk.allows(symbol, end - start):
                        return (*walk.symbols, symbol)
                walk.symbols.append(symbol)
    return tuple(walk.symbols)


def _least_likely(walk: Walk, symbols: list[int]) -> int | None:
    spans = walk.ask(lambda here: [here.span(symbol) for symbol in symbols])
    widths = sorted((end - start, symbol) for (start, end), symbol in zip(spans, symbols, strict=True))
    return next((symbol for width, symbol in widths if walk.allows(symbol, width)), None)


def shrink(case: Case, fails: Callable[[Case], bool]) -> None:
    """Try ever smaller sequences on `fails`, from one that does. It keeps the last that failed."""
    tried, spent = {case}, 0

    def adopted(candidate: Case) -> bool:
        nonlocal case, spent
        if not candidate or candidate in tried or len(tried) > _SHRINK_CALLS or spent > _SHRINK_SYMBOLS:
            return False
        tried.add(candidate)
        spent += len(candidate)
        if found := fails(candidate):
            case = candidate
        return found

    def sweep(size: int, edit: Callable[[Case], Case]) -> None:
        start = 0
        while start + size <= len(case) and spent <= _SHRINK_SYMBOLS:
            block = case[start : start + size]
            if not adopted(case[:start] + edit(block) + case[start + size :]):
                start += size

    # Where only the length matters, as in an underflow, the plainest of patterns fails too.
    common = sorted({0, *case})[:4]
    for pattern in [*combinations(common, 1), *combinations(common, 2)]:
        if (plain := tuple(islice(cycle(pattern), len(case)))) == case or adopted(plain):
            break
    before = None
    while case != before:
        before = case
        sizes = [2**k for k in range(len(case).bit_length(), -1, -1)]
        for size in sizes:
            while adopted(case[:-size]):
                pass
        for size in sorted({*sizes, 3}, reverse=True):
            sweep(size, lambda block: ())
            if len(case) < 0.75 * len(before):  # the end may now be spare, and cutting it is cheapest
                break
        else:
            for size in sizes:
                sweep(size, lambda block: (0,) * len(block))
                sweep(size, lambda block: tuple(sorted(block)))
