"""What `worst` and `table` return."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from exactinduct.display import Displayed, Layout, joined, math
from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import Real
from exactinduct.predictors.alphabet import Symbols
from exactinduct.predictors.figures import both_ways, decimal, rounded
from exactinduct.verification.verdict import for_json, in_full, place, statement


@dataclass(frozen=True, eq=False)
class Worst(Displayed):
    """The largest value of an expression, and the minimal sequence that has it."""

    expression: str
    value: Real
    witness: Symbols
    scope: str
    unit: str | None
    by_length: bool  # the expression depends on n alone

    def as_dict(self) -> dict[str, Any]:
        """The attributes, ready for `json.dumps`."""
        shown = {name: value for name, value in vars(self).items() if name != "by_length"}
        return {**for_json(shown), "exact": in_full(self.value)}

    def layout(self) -> Layout:
        facts = [
            ("of", statement(self.expression)),
            ("at", place(self.witness, self.by_length)),
            ("scope", self.scope),
        ]
        return Layout(
            joined("worst ", both_ways(self.value)), facts + ([("unit", self.unit)] if self.unit else [])
        )

    def __str__(self) -> str:
        shown = self.layout()
        return "\n".join([shown.title, *(f"  {label:<6} {text}" for label, text in shown.facts)])

    def __repr__(self) -> str:
        return f"<Worst: {both_ways(self.value)}, at {place(self.witness, self.by_length)}>"


@dataclass(frozen=True, eq=False)
class Table(Displayed):
    """The worst value of some expressions at each length. `table[title]` lists one column's values."""

    lengths: tuple[int, ...]
    columns: Mapping[str, Sequence[Worst]]

    def __getitem__(self, title: str) -> list[Real]:
        if title not in self.columns:
            raise InvalidInput(
                f"There is no column {brief(title)}. The titles are {brief(list(self.columns))}."
            )
        return [cell.value for cell in self.columns[title]]

    def cells(self, digits: int = 10) -> list[list[str]]:
        """The header, and then a row of decimals for each length."""
        body = zip(
            map(str, self.lengths),
            *([decimal(x, digits) for x in self[t]] for t in self.columns),
            strict=True,
        )
        return [["n", *self.columns], *map(list, body)]

    def as_dicts(self) -> list[dict[str, Any]]:
        """One object for each length, ready for `json.dumps`."""
        rows = enumerate(self.lengths)
        return [
            {"length": n, "columns": {t: c[at].as_dict() for t, c in self.columns.items()}} for at, n in rows
        ]

    def to_csv(self, digits: int = 20) -> str:
        """The table as CSV text. A title that a spreadsheet would run as a formula gets a leading apostrophe."""
        header, *body = self.cells(digits)
        safe = ["'" * title.lstrip().startswith(("=", "+", "-", "@")) + title for title in header]
        csv.writer(text := io.StringIO(), lineterminator="\n").writerows([safe, *body])
        return text.getvalue()

    def layout(self, digits: int = 10) -> Layout:
        def row(at: int) -> list[str]:
            return [
                str(self.lengths[at]),
                *(rounded(cells[at].value, digits) for cells in self.columns.values()),
            ]

        header = [math("n", lambda: "n"), *self.columns]
        return Layout(header=header, align="r" * len(header), items=range(len(self.lengths)), cells=row)

    def latex(self, digits: int = 10) -> str:
        """The table as a bare LaTeX tabular."""
        return self.layout(digits).latex()

    def __repr__(self) -> str:
        return f"<Table of {brief(list(self.columns))} at the lengths {brief(self.lengths)}>"

    def __str__(self) -> str:
        cells = self.cells()
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        return "\n".join("  ".join(map(str.rjust, row, widths, strict=True)) for row in cells)
