"""Ready-made countable collections. Each lists its members simplest first, and none twice."""

import threading
from collections.abc import Iterator
from functools import partial
from itertools import combinations_with_replacement, count, islice, pairwise, product
from math import gcd
from typing import Any

from exactinduct.errors import TooLarge
from exactinduct.exact import Q
from exactinduct.learning.arguments import several_symbols
from exactinduct.learning.countable import EXPERTS, Countable
from exactinduct.learning.priors import PriorLike
from exactinduct.learning.rational_chains import NOWHERE, Candidate, Numerators, completions
from exactinduct.limits import check_time, time_limit
from exactinduct.predictors import Bernoulli, Chain, MaxLikelihood, Predictor
from exactinduct.predictors.alphabet import BINARY, AlphabetLike, SequenceLike
from exactinduct.predictors.history import Recorded
from exactinduct.predictors.registry import family

type Rule = tuple[tuple[int, ...], int]  # a word, and the place in it from which it repeats


class _Listed(Countable):
    """A collection whose members come from an endless listing."""

    def __init__(self, alphabet: AlphabetLike, prior: PriorLike, ceiling: Predictor | None = None) -> None:
        self._symbols = several_symbols(alphabet)
        self._listed: list[Any] = []
        self._pending, self._lock = self._listing(), threading.Lock()
        super().__init__(self._member, prior, ceiling)

    def _listing(self) -> Iterator[Any]:
        raise NotImplementedError

    def _predictor(self, entry: Any) -> Predictor:
        raise NotImplementedError

    def _member(self, i: int) -> Predictor:
        EXPERTS.check(i, "The index of an expert")
        with self._lock:
            try:
                self._listed += islice(self._pending, max(i - len(self._listed), 0))
            except BaseException:  # an interrupt ends a generator for good
                self._listed, self._pending = [], self._listing()
                raise
            return self._predictor(self._listed[i - 1])

    def _arguments(self) -> tuple[Any, ...]:
        return self._symbols, self._prior_name or self.prior


@family
class RationalCoins(_Listed):
    """Every coin with a rational bias, by denominator and then by size: 0, 1, 1/2, 1/3, 2/3, 1/4, ...

    >>> coins = RationalCoins()
    >>> [coins.expert(i) for i in coins.most_valid("11010" * 200)]
    [Bernoulli('3/5')]
    """

    def __init__(self, prior: PriorLike = None) -> None:
        super().__init__(BINARY, prior, MaxLikelihood())

    def _listing(self) -> Iterator[tuple[int, int]]:
        return ((a, d) for d in count(1) for a in range(d + 1) if gcd(a, d) == 1)

    def _predictor(self, entry: tuple[int, int]) -> Predictor:
        return Bernoulli(Q(*entry))

    def _arguments(self) -> tuple[Any, ...]:
        return super()._arguments()[1:]


@family
class RationalChains(_Listed):
    """Every minimal rational chain: by the sum of its rows' denominators, and then by its number of states.

    Some chain is certain of any given sequence, so there is no ceiling. For long data, use `identify`.
    """

    def __init__(self, alphabet: AlphabetLike = "01", prior: PriorLike = None) -> None:
        super().__init__(alphabet, prior)

    def _predictor(self, entry: Candidate) -> Predictor:
        return entry.chain(self._symbols)

    def _rows(self, size: int, states: int, before: tuple[Numerators, ...]) -> Iterator[Numerators]:
        later = states - len(before) - 1
        most = size - sum(map(sum, before)) - later
        for d in range(1 if later else most, most + 1):
            for cuts in combinations_with_replacement(range(d, -1, -1), len(self._symbols) - 1):
                row = tuple(a - b for a, b in pairwise((d, *cuts, 0)))[::-1]
                if gcd(*row) == 1:
                    yield row

    def _listing(self) -> Iterator[Candidate]:
        for size in count(1):
            for states in range(1, size + 1):
                empty = ((NOWHERE,) * len(self._symbols),) * states
                yield from filter(
                    Candidate.is_minimal, completions(empty, 1, partial(self._rows, size, states))
                )


@family
class DeterministicRules(_Listed):
    """Every eventually periodic sequence, as a chain that is certain of it. Those with fewer states come first.

    The most valid is the first that fits the data: Gold's identification in the limit.

    >>> rules = DeterministicRules()
    >>> rules.expert(*rules.most_valid("1011011")).sample(12)
    '101101101101'
    """

    def __init__(self, alphabet: AlphabetLike = "01", prior: PriorLike = None) -> None:
        super().__init__(alphabet, prior)

    def _listing(self) -> Iterator[Rule]:
        for states in count(1):
            for word in product(range(len(self._symbols)), repeat=states):
                for back in range(states):
                    # No shorter rule says the same: the cycle cannot start earlier, and is no power of another.
                    cycle = word[back:]
                    if (not back or word[back - 1] != word[-1]) and not any(
                        cycle[d:] == cycle[:-d] for d in range(1, len(cycle) // 2 + 1) if len(cycle) % d == 0
                    ):
                        yield word, back

    def _predictor(self, entry: Rule) -> Predictor:
        word, back = entry
        steps = zip(word, [*range(1, len(word)), back], strict=True)
        return Chain({at: {self._symbols[y]: (1, to)} for at, (y, to) in enumerate(steps)}, 0, self._symbols)

    def most_valid(self, sequence: SequenceLike, *, seconds: float | None = None) -> list[int]:
        if self._prior_name is None:
            return super().most_valid(sequence, seconds=seconds)
        # The named priors strictly decrease, so the first rule that fits wins, and no chain need be built.
        data = tuple(Recorded.of(sequence, self._symbols).symbols.tolist())
        with time_limit(seconds):
            rule = self._first_fit(data)
            for i, listed in enumerate(islice(self._listing(), EXPERTS.value), 1):
                check_time()
                if listed == rule:
                    return [i]
        raise _no_rule(len(rule[0]))

    def _first_fit(self, data: tuple[int, ...]) -> Rule:
        """The first rule that fits, unless those with fewer states fill the limit. Its word begins the data."""
        m, earlier = len(self._symbols), 0
        cycles: dict[int, int] = {}  # of each length, how many are no power of a shorter one
        while earlier < EXPERTS.value:
            states = len(cycles) + 1
            for back in range(states):
                if data[states:] == data[back : back - states]:
                    return data[:states] or (0,), back
            cycles[states] = m**states - sum(number for d, number in cycles.items() if states % d == 0)
            # What comes before a cycle ends in another symbol than the cycle does.
            earlier += cycles[states] + sum(
                (m - 1) * m ** (states - d - 1) * cycles[d] for d in range(1, states)
            )
        raise _no_rule(len(cycles) + 1)


def _no_rule(states: int) -> TooLarge:
    return TooLarge(
        f"No rule with fewer than {states} states fits the sequence, nor any within the limit "
        f"{EXPERTS.name}={EXPERTS.value:,}. {EXPERTS.advice} For noisy data, use identify."
    )
