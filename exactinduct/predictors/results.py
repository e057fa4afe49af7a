"""How the answer to a question shows in a notebook, if it has no layout of its own."""

from dataclasses import fields
from fractions import Fraction
from typing import Any, ClassVar

from exactinduct.display import Displayed, Layout, Marked, to_latex
from exactinduct.exact import Real
from exactinduct.predictors.figures import both_ways, called


class Result(Displayed):
    """It shows as a table of the attributes named in `shown`: by default, the fields of a dataclass's repr."""

    __slots__ = ()
    shown: ClassVar[tuple[str, ...]] = ()

    def layout(self: Any) -> Layout:
        names = self.shown or [field.name for field in fields(self) if field.repr]
        return Layout(type(self).__name__, [(name, _cell(getattr(self, name))) for name in names])


def _cell(value: object) -> str:
    if isinstance(value, Real | Fraction):
        return both_ways(Real(value))
    text = called(value)
    if isinstance(value, Displayed):  # HTML can hold a table inside a table
        return Marked(text, lambda: to_latex(text), lambda: value.layout().html(whole=False))
    return text
