"""Rows of probabilities and lists of weights, checked on the way in. Nothing is ever rescaled."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from fractions import Fraction
from functools import reduce
from itertools import batched
from operator import add, itemgetter
from typing import Any

import numpy as np

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import Q, RationalLike, Real, rational
from exactinduct.exact.columns import Column, integers
from exactinduct.exact.rational import ONE, ZERO
from exactinduct.predictors.alphabet import BINARY, Alphabet, AlphabetLike

type Row = tuple[Q, ...]
type RowLike = Mapping[str, RationalLike] | Sequence[RationalLike]


def probability(value: RationalLike, name: str) -> Q:
    """A rational from 0 to 1."""
    exact = rational(value, name)
    if not 0 <= exact <= 1:
        raise InvalidInput(f"{name}={Real(exact)} is not a probability. Give a number from 0 to 1.")
    return exact


def listed(values: object, what: str) -> list[Any]:
    """The items of something that should be a list."""
    if isinstance(values, str | bytes | Set | Mapping) or not isinstance(values, Iterable):
        raise InvalidInput(f"{what} is {brief(values)}, but must be a list, or a mapping from names.")
    return list(values)


def alphabet_of(rows: Iterable[object], given: AlphabetLike | None) -> Alphabet:
    """The alphabet given, or else the one that the rows name. Rows that are lists are over "01"."""
    if given is not None:
        return Alphabet(given)
    return Alphabet.inferred(symbol for row in rows if isinstance(row, Mapping) for symbol in row) or BINARY


def by_symbol(values: object, alphabet: Alphabet, what: str) -> list[Any]:
    """A value for each symbol, from a list in alphabet order, or from a mapping where 0 may be left out."""
    if type(values) is list and len(values) == len(alphabet):
        return values
    if isinstance(values, Mapping):
        entries: list[Any] = [ZERO] * len(alphabet)
        for symbol, value in values.items():
            entries[alphabet.place(symbol, f" in {what}")] = value
        return entries
    entries = listed(values, what[0].upper() + what[1:])
    if len(entries) != len(alphabet):
        raise InvalidInput(
            f"{what[0].upper() + what[1:]} has {len(entries)} entries, but the alphabet {brief(alphabet)} has "
            f"{len(alphabet)} symbols. Give one for each, or pass alphabet=."
        )
    return entries


def check_total(values: Iterable[Q], what: str) -> None:
    """Refuse probabilities that do not sum to exactly 1."""
    total = sum(values, ZERO)
    if total != ONE:
        miss = f"{'short' if total < 1 else 'over'} by {Real(abs(1 - total))}"
        raise InvalidInput(
            f"The sum of {what} is {Real(total)}, {miss}. It must be exactly 1: "
            'write fractions such as "1/3" in place of rounded decimals.'
        )


def as_row(row: object, alphabet: Alphabet, what: str = "the row") -> Row:
    """A user's row as rationals in alphabet order: not negative, and summing to 1."""
    try:
        entries = tuple(rational(value, "p") for value in by_symbol(row, alphabet, what))
    except InvalidInput as error:
        raise error if what in str(error).lower() else type(error)(f"In {what}, {error}") from None
    if (least := min(entries)) < 0:
        symbol = brief(alphabet[entries.index(least)])
        raise InvalidInput(f"In {what}, {symbol} has the probability {Real(least)}. It must not be negative.")
    check_total(entries, what)
    return entries


def as_column(function: Callable[[Any], Any], states: Sequence[Any], alphabet: Alphabet) -> Column:
    """A function's rows end to end, checked all at once. Each is copied as it comes, since a list may be reused."""
    size, tops, bottoms = len(alphabet), list[int](), list[int]()
    pick, keys = itemgetter(*alphabet), set(alphabet) if size > 1 else None
    for some in batched(states, 256, strict=False):  # too few Fractions to wake the garbage collector
        values: list[Any] = []
        for state in some:
            if (type(row := function(state)) is list or type(row) is tuple) and len(row) == size:
                values += row
            elif type(row) is dict and row.keys() == keys:
                values += pick(row)
            else:
                values += by_symbol(row, alphabet, "the row")
        try:  # Fractions, whose public properties would take a fifth of the run
            parts = [p._numerator for p in values], [p._denominator for p in values]
        except AttributeError:
            exact = [p if type(p) in (Fraction, int) else rational(p, "p") for p in values]
            parts = [p.numerator for p in exact], [p.denominator for p in exact]
        tops += parts[0]
        bottoms += parts[1]
    column = Column(integers(tops), integers(bottoms))
    sums = reduce(
        add, (Column(column.numerators[y::size], column.denominators[y::size]) for y in range(size))
    )
    if column.numerators.min() < 0 or np.any(sums.numerators != sums.denominators):
        for start in range(0, len(tops), size):
            as_row(
                list(map(Q, tops[start : start + size], bottoms[start : start + size], strict=True)), alphabet
            )
    return column


def as_weights(weights: object, labels: Sequence[Any]) -> Row:
    """A positive weight for each label, summing to 1. They are equal if none are given."""
    if weights is None:
        return (Q(1, len(labels)),) * len(labels)
    if isinstance(weights, Mapping):
        if set(weights) != set(labels):
            raise InvalidInput(
                f"weights= names {brief(list(weights))}. It must name the experts {brief(labels)}."
            )
        weights = [weights[label] for label in labels]
    values = listed(weights, "weights=")
    if len(values) != len(labels):
        raise InvalidInput(
            f"weights= has {len(values)} entries for {len(labels)} experts. Give one for each."
        )
    exact = tuple(rational(value, f"weights[{label!r}]") for label, value in zip(labels, values, strict=True))
    if (least := min(exact)) <= 0:
        label = labels[exact.index(least)]
        raise InvalidInput(
            f"weights[{label!r}]={Real(least)} must be positive. Leave out an expert with no weight."
        )
    check_total(exact, "the weights")
    return exact
