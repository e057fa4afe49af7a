"""Predictors over the countably infinite alphabet 0, 1, 2, ... They can be scored and mixed, but not enumerated."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from typing import Any, NoReturn

import numpy as np

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import RATIONALS, Arithmetic, Q, RationalLike, Real, integer, ratio
from exactinduct.exact.columns import Array
from exactinduct.exact.nodes import monomial, number
from exactinduct.exact.real import wrap
from exactinduct.limits import check_time
from exactinduct.predictors.alphabet import Alphabet, SequenceLike
from exactinduct.predictors.automata import ORDER
from exactinduct.predictors.base import Predictor
from exactinduct.predictors.forms import product_of_powers
from exactinduct.predictors.history import History, Recorded
from exactinduct.predictors.registry import family
from exactinduct.predictors.rows import probability

_END = 10**18  # symbols are below this, so they fit in 64 bits
_NUMERAL = re.compile("0|[1-9][0-9]{0,17}")  # no leading zero: 0110 was more likely meant as four symbols


def _endless(*_: object) -> NoReturn:
    raise InvalidInput(
        "The alphabet 0, 1, 2, ... is infinite, so its symbols cannot be enumerated. Ask about one sequence: "
        "score it, or take given(history).probability([symbol]) for the next symbol."
    )


class Naturals(Alphabet):
    """The symbols "0", "1", "2", ... A sequence is a list of integers, or text with spaces or commas between."""

    of_characters = finite = False
    dtype = np.dtype(np.int64)
    __len__ = __iter__ = _endless

    def __new__(cls) -> Naturals:
        return tuple.__new__(cls)

    def __reduce__(self) -> tuple[Any, ...]:
        return Naturals, ()

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, place: Any) -> Any:
        return str(place)

    def __contains__(self, symbol: object) -> bool:
        return isinstance(symbol, str) and _NUMERAL.fullmatch(symbol) is not None

    @property
    def written(self) -> str:
        return "0, 1, 2, ..."

    def place(self, symbol: object, where: str = "") -> int:
        whole = int(symbol) if isinstance(symbol, str) and symbol in self else symbol
        if isinstance(whole, int | np.integer) and 0 <= whole < _END:
            return int(whole)
        raise InvalidInput(
            f"The symbol {brief(symbol)}{where} is not in the alphabet 0, 1, 2, ... "
            "Give a whole number below 10^18, with no leading zero."
        )

    def encode(self, sequence: SequenceLike) -> Array:
        if isinstance(sequence, Set | Mapping | bytes) or not isinstance(sequence, Iterable):
            raise InvalidInput(f"{brief(sequence)} is not a sequence. Give a list such as [3, 0, 12].")
        given = sequence.tolist() if isinstance(sequence, np.ndarray) and sequence.ndim else sequence
        items: list[Any] = given.replace(",", " ").split() if isinstance(given, str) else list(given)
        if set(map(type, items)) == {int} and min(items) >= 0 and max(items) < _END:
            return np.array(items, self.dtype)
        if isinstance(sequence, str) and len(sequence.strip()) > 1 and items == [sequence.strip()]:
            raise InvalidInput(
                f"{brief(sequence)} could be one number or several. Give a list, or put commas after the numbers."
            )
        return np.array([self.place(item, f" at position {at}") for at, item in enumerate(items)], self.dtype)


NATURALS = Naturals()


class _OverNaturals(Predictor):
    def needs(self, *, ahead: bool) -> Iterable[Hashable]:
        _endless()

    def start(self, ar: Arithmetic) -> Any:
        _endless()

    def likelihood(self, history: History) -> Real:
        return self.along(history.symbols.tolist()) if isinstance(history, Recorded) else _endless()

    def along(self, symbols: list[int]) -> Real:
        """The probability of one sequence."""
        raise NotImplementedError


@family
class Geometric(_OverNaturals):
    """Independent counts of the failures before a success of chance `p`: k has the probability p (1 - p)^k.

    >>> Geometric("1/3").probability([2, 0])
    Fraction(4, 81)
    """

    def __init__(self, p: RationalLike) -> None:
        self.p = probability(p, "p")
        if not self.p:
            raise InvalidInput("p=0 never succeeds, so it gives no law. Give a p above 0.")
        self.define(NATURALS, self.p)

    def along(self, symbols: list[int]) -> Real:
        failures = sum(symbols)  # too many, perhaps, for the 64-bit counts of `product_of_powers`
        if self.p == 1:
            return Real(0 if failures else 1)
        return wrap(monomial([(number(self.p), len(symbols)), (number(1 - self.p), failures)]))

    def continued(self, past: Recorded) -> Predictor:
        return self


class OnNaturals(_OverNaturals):
    """A user's law on 0, 1, 2, ...: `function(*context, k)` is the chance of k after the last `order` symbols.

    No program can check that a row sums to 1. The symbols met after each context must sum to at most 1.

    >>> OnNaturals(lambda k: f"1/{(k + 1) * (k + 2)}").probability([0, 2])
    Fraction(1, 24)
    """

    def __init__(
        self, function: Callable[..., RationalLike], order: int = 0, past: SequenceLike | None = None
    ) -> None:
        if not callable(function):
            raise InvalidInput(f"function={brief(function)} must be a function.")
        ORDER.check(order := integer(order, "order"), "The order")
        before = [0] * order if past is None else NATURALS.encode(past).tolist()
        if len(before) < order:
            raise InvalidInput(f"past={brief(past)} is too short for order={order}. Give {order} symbols.")
        self.function, self.past = function, before[len(before) - order :]
        self.define(NATURALS, function, **({"order": order, "past": self.past} if order else {}))

    def along(self, symbols: list[int]) -> Real:
        padded = self.past + symbols
        edges = Counter(zip(*(padded[shift:] for shift in range(len(self.past) + 1)), strict=False))
        rows: defaultdict[tuple[int, ...], list[Q]] = defaultdict(list)
        powers: Counter[tuple[int, int]] = Counter()
        for edge, times in edges.items():
            check_time()
            chance = probability(self.function(*edge), f"function({', '.join(map(str, edge))})")
            rows[edge[:-1]].append(chance)
            powers[ratio(chance)] += times
        for context, chances in rows.items():
            if (total := RATIONALS.sum(chances)) > 1:
                where = f" after {list(context)}" if context else ""
                raise InvalidInput(
                    f"The symbols met{where} have probabilities that sum to {Real(total)}. A row must sum to 1."
                )
        return product_of_powers(powers)

    def continued(self, past: Recorded) -> Predictor:
        return OnNaturals(self.function, len(self.past), self.past + past.symbols.tolist())
