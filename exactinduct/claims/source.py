"""The text of a claim: parsed by `ast`, never executed, and pointed at when something is wrong with it."""

import ast
import re

from exactinduct.errors import Error, InvalidInput, TooLarge, brief
from exactinduct.limits import Limit

CLAIM_LENGTH, CLAIM_NESTING = Limit("claim_length"), Limit("claim_nesting")

_STRING = r"""(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
_LONG_INTEGER = re.compile(rf"{_STRING}|(?<![\w.])([0-9]{{600,}})(?![\w.])")
_HINTS = {
    r"(?<![<>=!])=(?!=)(?![^(]*\))": "To compare, write == or <= or >=.",
    r"[≤≥≠]": "Write <= or >= or !=.",
    r"&&|\|\|": "Write `and` or `or`.",
    r"(?<![\w.])[0-9.]+ *[A-DF-Za-df-z(]": "To multiply, write *, as in 2*n.",
    r"!(?!=)": "Write `not`, or factorial(...).",
}


class Source:
    """One piece of text: a claim, or the definition of a name."""

    def __init__(self, text: str, name: str | None = None) -> None:
        if not isinstance(text, str) or not text.strip():
            raise InvalidInput(f'{brief(text)} is no claim or expression. Give text, such as "P(KT()) > 0".')
        CLAIM_LENGTH.check(len(text), "The number of characters in a claim")
        self.text, self.name = re.sub(r"\r\n?", "\n", text).strip(), name
        self._lines = [line.encode(errors="replace") for line in self.text.split("\n")]
        # Python refuses very long integers. Literals are read from the text, so a float can hold the place.
        masked = _LONG_INTEGER.sub(lambda m: "0." + "0" * (len(m[1]) - 2) if m[1] else m[0], self.text)
        self._skipped = int("\n" in masked)
        self.tree = self._parse(f"(\n{masked}\n)" if self._skipped else masked)
        if self._skipped:
            self._parse(f"[\n{masked}\n]")  # so that the text cannot close the bracket put around it

    def _parse(self, text: str) -> ast.expr:
        try:
            return ast.parse(text, mode="eval").body
        except RecursionError, MemoryError:
            raise TooLarge(
                "The claim is nested too deeply to read. Write a long sum with sum(...)."
            ) from None
        except (SyntaxError, ValueError) as error:
            row = min(max((getattr(error, "lineno", 1) or 1) - 1 - self._skipped, 0), len(self._lines) - 1)
            line = self._lines[row].decode()
            column = (getattr(error, "offset", 0) or len(line) + 1) - 1
            bare = re.sub(_STRING, "", self.text[:2000])
            hint = "".join(f" {hint}" for pattern, hint in _HINTS.items() if re.search(pattern, bare))
            message = f"This cannot be read: {getattr(error, 'msg', error)}".rstrip(".?") + f".{hint}"
            raise InvalidInput(self._pointing(message, line, column, column + 1)) from None

    def _pointing(self, message: str, line: str, start: int, stop: int) -> str:
        first = max(start - 60, 0)
        shown = "".join(c if c.isprintable() else " " for c in line[first : first + 110])
        marks = " " * (start - first) + "^" * max(min(stop, first + 110) - start, 1)
        where = "" if self.name is None else f"In the definition of {self.name}: "
        return f"{where}{message}\n  {shown}\n  {marks}"

    def _place(self, node: ast.expr) -> tuple[int, int]:
        last = len(self._lines) - 1
        rows = (node.lineno, node.end_lineno or node.lineno)
        return min(max(rows[0] - 1 - self._skipped, 0), last), min(rows[1] - 1 - self._skipped, last)

    def segment(self, node: ast.expr) -> str:
        """The text of one part, on one line."""
        first, last = self._place(node)
        if first == last:
            return self._lines[first][node.col_offset : node.end_col_offset].decode(errors="replace")
        lines = [self._lines[first][node.col_offset :], *self._lines[first + 1 : last]]
        lines.append(self._lines[last][: node.end_col_offset])
        return " ".join(line.decode(errors="replace").strip() for line in lines)

    def located[E: Error](self, error: E, node: ast.expr) -> E:
        """The same error with a caret under a part, unless it has one already."""
        if hasattr(error, "located"):
            return error
        first, last = self._place(node)
        line = self._lines[first]
        ends = (node.col_offset, node.end_col_offset if first == last else len(line))
        start, stop = (len(line[:end].decode(errors="replace")) for end in ends)
        result = type(error)(self._pointing(str(error), line.decode(), start, stop))
        result.located = True  # type: ignore[attr-defined]
        return result
