"""Results as HTML and as LaTeX. This is the one place that escapes text for either.

A class describes itself as a `Layout` of strings, and `Displayed` writes that out. A plain string is always
text. Only a `Marked` one carries markup.
"""

import html
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

_LATEX = {
    **{c: f"\\{c}" for c in "#$%&_{}"},
    **{c: f"{{{c}}}" for c in "[]*`"},  # each means something after \\, \item, ! or ?
    **dict(zip("ßæÆœŒøØåÅłŁ", (f"{{\\{x}}}" for x in "ss ae AE oe OE o O aa AA l L".split()), strict=True)),  # noqa: SIM905
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
}
_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_ACCENTS = dict(zip(_COMBINING, "`'^~=u.\"rHvc", strict=True))
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
_ENDS = 15  # a notebook shows this many rows from each end of a long table
_SHORT = 48  # a fact longer than this is set as a paragraph, so that it wraps
_LEFT = 'style="text-align:left"'


def printable(text: object, width: int | None = None) -> str:
    """Text on one line, with its control characters spelled out, and without its middle if it is past `width`."""
    line = str(text)
    if width is not None and len(line) > width:
        line = f"{line[: width - 3 - width // 4]}...{line[-(width // 4) :]}"
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in re.sub(r"\s*\n\s*", " ", line))


def _letter(c: str) -> str:
    if c.isascii() or c in _LATEX:
        return _LATEX.get(c, c)
    if c in _GREEK:
        name = unicodedata.name(c).split()[-1].replace("LAMDA", "LAMBDA")
        return rf"\ensuremath{{\{name.title() if c.isupper() else name.lower()}}}"
    base, *marks = list(unicodedata.normalize("NFD", c))
    if base.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{base}}}"
    return f"{{[}}U+{ord(c):04X}{{]}}"


def to_latex(text: str) -> str:
    r"""A string for LaTeX's text mode, in ASCII. A character that pdflatex has no glyph for shows as its code point.

    >>> print(to_latex(r"50% of \input{x}"))
    50\% of \textbackslash{}input\{x\}
    """
    if isinstance(text, Marked):
        return text.latex()
    escaped = "".join(map(_letter, unicodedata.normalize("NFC", printable(text))))
    return re.sub(r"([-',])(?=\1)", r"\1{}", escaped)  # or the pair would become a dash or a quotation mark


def to_html(text: str) -> str:
    """A string for HTML."""
    if isinstance(text, Marked):
        return text.html()
    # A notebook hands its HTML to MathJax, which does not look for delimiters across elements.
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(printable(text)))


class Marked(str):
    """Plain text that also has a form in LaTeX's text mode and one in HTML, each made only when it is asked for."""

    latex: Callable[[], str]
    html: Callable[[], str]

    def __new__(cls, text: str, latex: Callable[[], str], html: Callable[[], str] | None = None) -> Marked:
        self = super().__new__(cls, text)
        self.latex, self.html = latex, html or (lambda: to_html(text))
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


def math(text: str, latex: Callable[[], str]) -> Marked:
    """Text that has a form in LaTeX's mathematics mode."""
    return Marked(text, lambda: f"${latex()}$")


def code(text: str) -> Marked:
    """Text in a typewriter face."""
    return Marked(text, lambda: rf"\texttt{{{to_latex(text)}}}", lambda: f"<code>{to_html(text)}</code>")


def joined(*parts: str) -> Marked:
    """Some strings end to end, each with its markup."""
    return Marked("".join(parts), lambda: "".join(map(to_latex, parts)), lambda: "".join(map(to_html, parts)))


@dataclass(frozen=True)
class Layout:
    """A title, some labelled facts and a table, each optional.

    The table has a row of `cells(item)` for each of `items`, so a notebook pays only for the rows that it shows.
    `align` has an "l" or an "r" for each column.
    """

    title: str = ""
    facts: Sequence[tuple[str, str]] = ()
    header: Sequence[str] = ()
    align: str = ""
    items: Sequence[Any] = ()
    cells: Callable[[Any], Sequence[str]] = list

    def _rows(self, whole: bool) -> list[Sequence[str] | str]:
        """The rows, with a note in place of the middle ones unless the `whole` is wanted."""
        if whole or len(self.items) <= 4 * _ENDS:
            return list(map(self.cells, self.items))
        note = f"{len(self.items) - 2 * _ENDS:,} more rows"
        return [*map(self.cells, self.items[:_ENDS]), note, *map(self.cells, self.items[-_ENDS:])]

    def latex(self, *, whole: bool = True) -> str:
        """Paragraphs for LaTeX's text mode."""
        blocks = []
        if self.facts:
            wide = any(len(text) > _SHORT for _, text in self.facts)
            lines = [_row([rf"\textit{{{to_latex(label)}}}", to_latex(text)]) for label, text in self.facts]
            blocks.append(_tabular(r"lp{0.75\linewidth}" if wide else "ll", lines))
        if self.header:
            lines = [
                rf"\multicolumn{{{len(self.header)}}}{{c}}{{({row})}} \\"
                if isinstance(row, str)
                else _row(list(map(to_latex, row)))
                for row in [self.header, *self._rows(whole)]
            ]
            blocks.append(_tabular(self.align, [rf"{lines[0]} \hline", *lines[1:]]))
        if self.title:
            blocks.insert(0, rf"\textbf{{{to_latex(self.title)}}}")
        gap = "\n\n\\nopagebreak\\smallskip\\noindent\n"
        return r"\noindent" * (len(blocks) > 1) + gap.join(blocks)

    def html(self, *, whole: bool = True) -> str:
        """One `div`, with no script and no style sheet."""

        def line(row: Sequence[str] | str, tag: str = "td") -> str:
            if isinstance(row, str):
                return f'<tr><td colspan="{len(self.header)}" style="text-align:center">({row})</td></tr>'
            sides = (_LEFT if side == "l" else 'style="text-align:right"' for side in self.align)
            cells = (f"<{tag} {side}>{to_html(cell)}</{tag}>" for cell, side in zip(row, sides, strict=True))
            return f"<tr>{''.join(cells)}</tr>"

        parts = [f"<p><strong>{to_html(self.title)}</strong></p>"] if self.title else []
        if self.facts:
            facts = (
                f"<tr><th {_LEFT}>{to_html(label)}</th><td {_LEFT}>{to_html(text)}</td></tr>"
                for label, text in self.facts
            )
            parts += ["<table>", *facts, "</table>"]
        if self.header:
            head = f"<thead>{line(self.header, 'th')}</thead>"
            parts += ["<table>", head, "<tbody>", *map(line, self._rows(whole)), "</tbody>", "</table>"]
        return "\n".join(['<div class="exactinduct tex2jax_ignore mathjax_ignore">', *parts, "</div>"])


def _row(cells: list[str]) -> str:
    line = " & ".join(cells)
    return line + (r" \\[3pt]" if r"\frac" in line else r" \\")  # or the fractions of two rows would touch


def _tabular(columns: str, lines: list[str]) -> str:
    return "\n".join([rf"\begin{{tabular}}{{{columns}}}", *lines, r"\end{tabular}"])


class Displayed:
    """A value that shows in a notebook, and goes into a paper. A subclass gives `layout`."""

    __slots__ = ()

    def layout(self) -> Layout:
        """What there is to show."""
        raise NotImplementedError

    def latex(self) -> str:
        """Bare LaTeX for the body of a paper, with every row. It needs `amsmath` alone."""
        return self.layout().latex()

    def html(self) -> str:
        """Bare HTML, with every row."""
        return self.layout().html()

    def _repr_latex_(self) -> str:
        return self.layout().latex(whole=False)

    def _repr_html_(self) -> str:
        return self.layout().html(whole=False)
