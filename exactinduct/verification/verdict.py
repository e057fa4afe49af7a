"""The answer to a claim: it holds, it is refuted, or it is undecided and says why."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any, Literal

from exactinduct.display import Displayed, Layout, Marked, code, joined, printable, to_latex
from exactinduct.errors import Undecided
from exactinduct.exact import Real
from exactinduct.exact.rational import Z, abbreviate
from exactinduct.predictors import Alphabet
from exactinduct.predictors.alphabet import Symbols
from exactinduct.predictors.figures import both_ways, exactly, rounded, sequence, short_numbers
lazy from exactinduct.verification.certificates import certificate
lazy from exactinduct.verification.proofs.latex import formula

_LONGEST = 2000  # characters of one line of a report, in a notebook or a paper


@dataclass(frozen=True)
class Question:
    """What was asked, as the user wrote it."""

    claim: str
    names: Mapping[str, Any]
    alphabet: Alphabet
    at_least: int | None = None
    up_to: int | None = None
    on: Any = None  # a `Recorded`, if the claim was of one sequence


@dataclass(frozen=True)
class Finding:
    """One comparison on a witness: how it was written, its two sides, and whether it came out true."""

    text: str
    left: Real
    relation: str
    right: Real
    holds: bool

    def lines(self) -> list[tuple[str, str]]:
        """The comparison exactly, and in enough decimals to tell its sides apart."""
        try:
            equal = self.left == self.right
            relation = "==" if equal else "<" if self.left < self.right else ">"
            places = next(
                (k for k in (10, 20, 40) if equal or self.left.digits(k) != self.right.digits(k)), 10
            )
            exact = [exactly(side, 300) or "(too long to show)" for side in (self.left, self.right)]
            digits = [rounded(side, places) for side in (self.left, self.right)]
            finite = not (equal or self.left.infinite or self.right.infinite)
            gap = [", apart by ", rounded(abs(self.left - self.right), 6)] if finite else []
        except Undecided:
            return [("found", joined(statement(self.text), f" is {str(self.holds).lower()}"))]
        sign = Marked(f" {relation} ", lambda: f" ${relation[0]}$ ")
        return [
            ("found", joined(exact[0], sign, exact[1])),
            *[("that is", joined(digits[0], sign, digits[1], *gap))] * (digits != exact),
        ]


def statement(text: str) -> str:
    """Text in the claim language, which LaTeX sets as a formula."""

    def typeset() -> str:
        written = formula(text)
        return to_latex(text) if written == shown.latex() else f"${written}$"  # it may be a sentence instead

    shown = code(printable(short_numbers(text), _LONGEST))
    return Marked(text, typeset if shown == printable(text) else shown.latex, shown.html)


def in_full(value: Real) -> str | None:
    """A value exactly and with every digit, for a file, or None if that would fill pages."""
    text = value.exact()
    return value.exact(abbreviated=False) if text is not None and "..." in text else text


def place(found: Symbols, by_length: bool) -> str:
    """Where something was found: a sequence, or just its length if nothing else about it matters."""
    return f"n = {len(found)}" if by_length else sequence(found)


def counted(sequences: int) -> str:
    """A number of sequences for a reader."""
    if sequences < 10**15:
        return f"{sequences:,}"
    if (sequences + 2).bit_count() == 1:
        power = (sequences + 2).bit_length() - 1
        return Marked(f"2^{power} - 2", lambda: f"$2^{{{power}}} - 2$", lambda: f"2<sup>{power}</sup> - 2")
    return abbreviate(Z(sequences), 30)


def for_json(value: Any) -> Any:
    """A value for `json.dumps`. A number that can be inexact or huge becomes a string."""
    if isinstance(value, Real):
        try:
            return value.digits(20)
        except Undecided:
            return None
    if isinstance(value, Finding):
        sides = {f"{name}_exact": in_full(getattr(value, name)) for name in ("left", "right")}
        return for_json({item.name: getattr(value, item.name) for item in fields(value)}) | sides
    if isinstance(value, Mapping):
        return {str(key): for_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(for_json, value))
    if isinstance(value, Fraction):
        return Real(value).exact(abbreviated=False)
    return value if value is None or isinstance(value, str | int | float) else repr(value)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Verdict(Displayed):
    """What `verify`, `prove` and `search` return. `print` it for a report."""

    status: Literal["holds", "refuted", "undecided"]
    claim: str
    scope: str  # what the claim was asked about
    checked_up_to: int | None = None  # the claim holds for every sequence in scope up to this length
    sequences: int | None = None  # how many sequences that is
    reason: str | None = None
    witness: Symbols | None = None
    values: Mapping[str, Any] = field(default_factory=dict)  # the parameters of the witness
    minimal: bool = False  # the witness is the shortest, and then the first in alphabet order
    found: tuple[Finding, ...] = ()  # the comparisons that the witness decides
    slack: Real | None = None
    tightest: Symbols | None = None
    unit: str | None = None
    hints: tuple[str, ...] = ()
    by_length: bool = field(default=False, metadata={"json": False})  # the claim depends on n alone
    question: Question | None = field(default=None, metadata={"json": False})

    def __bool__(self) -> bool:
        if self.status == "undecided":
            raise Undecided(
                f"The verdict is undecided, so it is neither true nor false. {self.reason} Test .status."
            )
        return self.status == "holds"

    def certificate(self) -> dict[str, Any]:
        """What `exactinduct recheck` needs, ready for `json.dump`."""
        return certificate(self)

    def as_dict(self) -> dict[str, Any]:
        """The attributes, ready for `json.dumps`."""
        found = {
            f.name: for_json(getattr(self, f.name)) for f in fields(self) if f.metadata.get("json", True)
        }
        return found | {"sequences": None if self.sequences is None else str(Z(self.sequences))}

    def headline(self) -> str:
        """The verdict in one line."""
        if self.status == "holds":
            return f"holds for {self.scope}"
        if self.status == "undecided":
            return f"undecided for {self.scope}"
        where = [] if self.witness is None else [" at ", place(self.witness, self.by_length)]
        order = " (the shortest)" if self.by_length else " (shortest, then first in alphabet order)"
        return joined("refuted", *where, order * self.minimal)

    def lines(self) -> list[tuple[str, str]]:
        """The rest of the report, as labels and texts."""
        lines = [("claimed", statement(" ".join(self.claim.split())))]
        if self.values:
            lines.append(
                ("with", ", ".join(f"{name} = {for_json(value)}" for name, value in self.values.items()))
            )
        for finding in self.found:
            if finding.text.replace(" ", "") != "".join(self.claim.split()):
                lines.append(("where" if finding.holds else "but not", statement(finding.text)))
            lines += finding.lines()
        if self.status == "refuted":
            lines.append(("scope", self.scope))
        if self.status != "refuted" and self.checked_up_to is not None and self.sequences:
            many = joined(counted(self.sequences), f" sequence{'s' * (self.sequences > 1)}")
            so_far = joined(f"it holds up to length {self.checked_up_to} (", many, ")")
            lines.append(("checked", many if self.status == "holds" else so_far))
        if self.slack is not None:
            where = [] if self.tightest is None else [", at ", place(self.tightest, self.by_length)]
            lines.append(("slack", joined(both_ways(self.slack), *where)))
        lines += [("reason", self.reason)] if self.reason else []
        lines += [("unit", self.unit)] if self.unit else []
        return lines + [("hint", hint) for hint in self.hints]

    def layout(self) -> Layout:
        def shown(text: str) -> str:
            return text if isinstance(text, Marked) else printable(short_numbers(text), _LONGEST)

        return Layout(shown(self.headline()), [(label, shown(text)) for label, text in self.lines()])

    def __str__(self) -> str:
        return "\n".join([self.headline(), *(f"  {label:<8} {text}" for label, text in self.lines())])

    def __repr__(self) -> str:
        return f"<Verdict: {self.headline()}>"
