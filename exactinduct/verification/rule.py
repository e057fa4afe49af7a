"""`Rule`: a predictor whose row is a user's formula in the claim language."""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from functools import cached_property
from math import prod
from numbers import Integral, Number
from typing import Any
from weakref import WeakValueDictionary

from exactinduct.claims import Names, Reader, Term, shared_alphabet
from exactinduct.claims.names import UnknownName, as_text, snapshot
from exactinduct.errors import InvalidInput, Undecided, brief
from exactinduct.exact import RATIONALS, Arithmetic, Q, Real
from exactinduct.exact.classes import at
from exactinduct.exact.real import total, wrap
from exactinduct.exact.signs import expand
from exactinduct.predictors import Alphabet, Predictor
from exactinduct.predictors.alphabet import AlphabetLike
from exactinduct.predictors.forms import chances
from exactinduct.predictors.history import History, Recorded
from exactinduct.predictors.registry import family
from exactinduct.predictors.rows import Row, by_symbol
from exactinduct.verification.meaning import Meaning
from exactinduct.verification.running import are_short
from exactinduct.verification.walk import Point, Walk

_SHORT = 50  # up to this length, a symbol at a time costs less than arrays do
_RULES: WeakValueDictionary[Hashable, Rule] = WeakValueDictionary()


def _written(value: Any) -> Any:
    """Names with their numbers as text, so that a repr can be read back as a claim."""
    if isinstance(value, dict):
        return {key: _written(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_written, value))
    if isinstance(value, int | str) or not (isinstance(value, Number | Real) or type(value) is Q):
        return value
    return int(value) if isinstance(value, Integral) else as_text(value)


@family
class Rule(Predictor):
    """A formula for the chance of "1" after the sequence so far, or a list or mapping of formulas: a whole row.

    It may use `names`, or else those of the claim that it stands in.

    >>> Rule("(count('1') + b) / (n + 2*b)", {"b": "1/2"}).probability("000")
    Fraction(5, 16)
    """

    def __init__(self, formula: str, names: Names = None, alphabet: AlphabetLike | None = None) -> None:
        reader = Reader(names)
        self.text, self.given_names, self.given_alphabet = (
            formula,
            snapshot(reader.definitions.given),
            alphabet,
        )
        try:
            row = reader.read(formula)
            self.whole_row = isinstance(row, list | tuple | dict)
            formulas = row.values() if isinstance(row, dict) else row if self.whole_row else [row]
            terms = list(map(reader.number, formulas))  # a string in a list is read only now
        except UnknownName as error:
            self.open_names: UnknownName | None = error
            self.define(Alphabet(alphabet or "01"), formula, self.given_names, alphabet)
            return
        self.open_names = None
        if alphabet is None and isinstance(row, dict):
            alphabet = Alphabet.inferred(row)
        symbols = shared_alphabet(terms, alphabet)
        if any("outcome" in term.uses for term in terms):
            raise InvalidInput(
                "A Rule predicts the outcome, so it can use outcome(...) only inside total or product."
            )
        if not self.whole_row:
            if set(symbols) != {"0", "1"}:
                raise InvalidInput(
                    f'One formula is the chance of "1" over "01". Over {brief(symbols)}, give a row.'
                )
            row = {
                "1": terms[0],
                "0": reader.term("sum", reader.constant(1), reader.term("negate", terms[0])),
            }
        entries = by_symbol(row, symbols, "the row of the Rule")
        self._terms = tuple(
            reader.number(x) if isinstance(x, Term | str) else reader.constant(x) for x in entries
        )
        self._product = Term("product", (Term("chance", detail=self),), True)
        self.used_names = reader.definitions.used
        used = {"names": _written(self.used_names)} if self.used_names else {}
        self.define(symbols, formula, **used, alphabet=symbols)

    def closed(self, names: Names) -> Rule:
        """The same rule, with its open names taken from a claim's."""
        rule = Rule(self.text, {**(names or {}), **self.given_names}, self.given_alphabet)
        if rule.open_names is not None:
            raise rule.open_names
        return rule

    @cached_property
    def _first(self) -> Rule:
        """The first living rule that equals this one. The frontier follows terms, so equal rules must share theirs."""
        if self.open_names is not None:
            raise UnknownName(
                f"{brief(self)} needs its own names here, as Rule(formula, names). {self.open_names}"
            )
        return _RULES.setdefault(self._key, self)

    @property
    def terms(self) -> tuple[Term, ...]:
        """The formula for each symbol."""
        return self._first._terms

    def _checked(self, row: list[Real]) -> list[Real]:
        rule = f"Rule({brief(self.text)})"
        if not all(p.node.rational and not p.infinite for p in row):
            raise InvalidInput(
                f"{rule} gives a probability that is not built from rationals. Round it with floor."
            )
        for symbol, p in zip(self.alphabet, row, strict=True):
            if p < 0:
                wrong = 'gives "1" a probability above 1' if not self.whole_row and symbol == "0" else None
                raise InvalidInput(
                    f"{rule} {wrong or f'gives {symbol!r} a negative probability'}. Keep it from 0 to 1."
                )
        if (mass := total(row)) != 1:
            raise InvalidInput(
                f"The row of {rule} sums to {wrap(at(mass.node, 0))}. It must sum to exactly 1."
            )
        return row

    def conditional(self, history: History, symbol: int) -> Real:
        def row() -> list[Real]:
            return self._checked(list(map(Meaning(history).number, self.terms)))

        return history.once(("row", self), row)[symbol]

    def likelihood(self, history: History) -> Real:
        if isinstance(history, Recorded) and len(history) <= _SHORT:
            with suppress(InvalidInput, Undecided):  # the long way says where it went wrong
                return Real(prod(chances(self, RATIONALS, history.symbols)))
        return Meaning(history).running(self._first._product)

    def needs(self, *, ahead: bool) -> Iterable[Hashable]:
        return self.terms if ahead else [self._first._product]

    def start(self, ar: Arithmetic) -> Point:
        return Walk(self.terms, self.alphabet).start()

    def row(self, ar: Arithmetic, state: Point) -> Row:
        row = state.values(self.terms)
        if not are_short(row) or min(row) < 0 or sum(row) != 1:
            return tuple(expand(p.node) for p in self._checked(list(map(Real, row))))
        return tuple(row)

    def advance(self, ar: Arithmetic, state: Point, symbol: int) -> Point:
        return state.after(symbol)
