"""The hand codes of sections 6 and 7, and the rules of succession that they are compared with."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Any

import numpy as np

from exactinduct.errors import InvalidInput, Undefined, brief
from exactinduct.exact import Q, RationalLike, Real, RealLike, fraction, inf, integer, log2, rational
from exactinduct.exact.real import plain
from exactinduct.limits import Limit
from exactinduct.predictors.alphabet import Alphabet, AlphabetLike, SequenceLike, Symbols
from exactinduct.predictors.results import Result
from exactinduct.predictors.rows import listed
from exactinduct.solomonoff.orderings import orderings, rank, unrank


def raw_cost(n: int, *, zero: bool = False, prefix_free: bool = False) -> int:
    """Section 6's raw cost of a number: n, or n + 1 where `zero` could have been meant.

    The reciprocals of those costs have no finite sum. With `prefix_free`, u becomes u(u + 1), and they sum to 1.

    >>> raw_cost(7), raw_cost(7, zero=True), raw_cost(7, prefix_free=True)
    (7, 8, 56)
    """
    u = integer(n, "n", least=0 if zero else 1) + bool(zero)
    return u * (u + 1) if prefix_free else u


def bit_cost(n: int, *, zero: bool = False, prefix_free: bool = False) -> Real:
    """The logarithm to base 2 of `raw_cost`."""
    return log2(raw_cost(n, zero=zero, prefix_free=prefix_free))


@dataclass(frozen=True, eq=False)
class Code(Result):
    """A description: "V" and the sequence, or "R", the symbols, their counts and the number of the ordering."""

    fields: tuple[Any, ...]
    raw_cost: Fraction | Real

    shown = "fields", "bits"

    @property
    def method(self) -> str:
        """Either "R" or "V"."""
        return str(self.fields[0])

    @property
    def bits(self) -> Real:
        """The bit cost."""
        return log2(self.raw_cost)

    def __str__(self) -> str:
        return " ".join(field if isinstance(field, str) else str(Q(field)) for field in self.fields)


class HandCodes:
    """Section 7's two codes, given the costs in bits of the marks R and V and of the symbols (one, or each).

    >>> print(HandCodes("AB", symbols=2).best("ABBABABAAABAA"))
    R A B 8 5 746
    """

    def __init__(
        self, alphabet: AlphabetLike = "AB", *, r: RealLike = 1, v: RealLike = 1, symbols: Any = 1
    ) -> None:
        self.alphabet = Alphabet(alphabet)
        each = symbols if isinstance(symbols, Mapping) else dict.fromkeys(self.alphabet, symbols)
        if set(each) != set(self.alphabet):
            raise InvalidInput(
                f"symbols={brief(symbols)} must give a cost for each of {brief(self.alphabet)}."
            )
        self._r, self._v = _raw(r, "r"), _raw(v, "v")
        self._symbols = [_raw(each[y], f"symbols[{y!r}]") for y in self.alphabet]

    def _counts(self, places: Any) -> list[int]:
        return list(np.bincount(places, minlength=len(self.alphabet)).tolist())

    def _v_cost(self, counts: list[int]) -> Real:
        return prod((cost**count for cost, count in zip(self._symbols, counts, strict=True)), start=self._v)

    def _r_cost(self, counts: list[int]) -> Real:
        return prod(self._symbols, start=self._r) * (prod(counts) * orderings(counts)) if all(counts) else inf

    def v_code(self, sequence: SequenceLike) -> Code:
        """The sequence written out."""
        places = self.alphabet.encode(sequence)
        return Code(("V", *self.alphabet.decode(places)), plain(self._v_cost(self._counts(places))))

    def r_code(self, sequence: SequenceLike) -> Code:
        """The counts, and which of their orderings it is, from 1. Every symbol must occur."""
        places = self.alphabet.encode(sequence)
        if not all(counts := self._counts(places)):
            raise Undefined(
                f"{brief(sequence)} has no {brief(self.alphabet[counts.index(0)])}, and the R code cannot write a "
                "count of 0. Use the V code, or a smaller alphabet."
            )
        number = rank(places.tolist(), len(counts)) + 1
        return Code(("R", *self.alphabet, *counts, number), plain(self._r_cost(counts)))

    def best(self, sequence: SequenceLike) -> Code:
        """The cheaper of the two codes, and V on a tie."""
        counts = self._counts(self.alphabet.encode(sequence))
        return self.r_code(sequence) if self._r_cost(counts) < self._v_cost(counts) else self.v_code(sequence)

    def decode(self, code: Code) -> Symbols:
        """The sequence that a code describes."""
        size = len(self.alphabet)
        match code:
            case Code(fields=("V", *symbols)):
                return self.alphabet.decode(map(self.alphabet.place, symbols))
            case Code(fields=("R", *fields, int(number))) if len(fields) == 2 * size:
                counts = [integer(count, "A count") for count in fields[size:]]
                if fields[:size] == list(self.alphabet) and 1 <= number <= orderings(counts):
                    return self.alphabet.decode(unrank(number - 1, counts))
        raise InvalidInput(
            f"{brief(code)} is no code over {brief(self.alphabet)}. Give one that best, r_code or v_code made."
        )

    def odds(self, history: SequenceLike, a: str, b: str, *, method: str = "best") -> Fraction | Real:
        """Equation (1) for the next symbol: by the "R" code, the "V" code, or the "best" for each sequence."""
        ways = {"R": [self._r_cost], "V": [self._v_cost], "best": [self._r_cost, self._v_cost]}
        if method not in tuple(ways):
            raise InvalidInput(f'method={brief(method)} is unknown. Give "R", "V" or "best".')
        places = self.alphabet.encode(history)
        counts = [self._counts(np.append(places, self.alphabet.place(y))) for y in (a, b)]
        with_a, with_b = (min(way(each) for way in ways[method]) for each in counts)
        if with_a.infinite or with_b.infinite:
            raise Undefined(f'The R code needs every symbol to occur in {brief(history)}. Use method="best".')
        return plain(with_b / with_a)


def _raw(bits: RealLike, name: str) -> Real:
    exact = bits if isinstance(bits, Real) else Real(rational(bits, name))
    if not 0 <= exact < inf:
        raise InvalidInput(f"{name}={exact} is no cost in bits. Give a finite number, 0 or more.")
    return 2**exact


def carnap_rule(a: int, b: int, k1: RationalLike, k2: RationalLike) -> Fraction | Real:
    """The odds (a + k1)/(b + k2) of a symbol seen `a` times against one seen `b` times."""
    if min(constants := (rational(k1, "k1"), rational(k2, "k2"))) < 0:
        raise InvalidInput(f"k1={constants[0]} and k2={constants[1]} must not be negative.")
    top, bottom = integer(a, "a") + constants[0], integer(b, "b") + constants[1]
    if not top and not bottom:
        raise Undefined("The odds are 0/0, since neither symbol has been seen. Use Laplace's rule.")
    return fraction(top / bottom) if bottom else inf


def straight_rule(a: int, b: int) -> Fraction | Real:
    """The odds a/b, which the R code gives."""
    return carnap_rule(a, b, 0, 0)


def laplace_rule(a: int, b: int) -> Fraction | Real:
    """The odds (a + 1)/(b + 1), which `bernoulli_prior` gives."""
    return carnap_rule(a, b, 1, 1)


def bernoulli_prior(counts: Iterable[int]) -> Fraction:
    """Preface B: the probability of one sequence with these counts of its d symbols.

    >>> bernoulli_prior([2, 1])
    Fraction(1, 12)
    """
    each = [integer(count, "A count") for count in listed(counts, "counts")]
    if not each:
        raise InvalidInput("counts is empty. Give one count for each symbol of the alphabet.")
    Limit("length").check(sum(each), "The sum of the counts")
    return fraction(Q(1, orderings([len(each) - 1, *each])))
