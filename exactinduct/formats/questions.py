"""One question, from a problem file or the command line, and the call that answers it."""

import inspect
import re
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from exactinduct import claims, verification
from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import integer
from exactinduct.limits import Limit

VERBS = {"claim": "verify", "evaluate": "evaluate", "worst": "worst", "table": "table"}
_ADVISORY = ("examples", "seed", "using", "progress")  # a verb with no use for these goes without
_SPAN = re.compile(r"\s*([0-9]+)\s*(?:(?:\.\.|-)\s*([0-9]+)\s*(?::\s*([0-9]+)\s*)?)?")


@dataclass(frozen=True)
class Question:
    """A claim, an expression or the columns of a table, with the keywords of the call that answers it."""

    kind: str  # a key of VERBS
    text: Any
    names: Mapping[str, Any]
    arguments: Mapping[str, Any] = field(default_factory=dict)
    name: str | None = None
    source: str | None = None
    expect: str | None = None  # a verdict's status, or an expression for the value
    place: str | None = None  # where it stands in its file

    def parsed(self, reader: type[claims.Reader] = claims.Reader) -> claims.Claim:
        """Its text, read and checked."""
        return claims.parse(self.text, alphabet=self.arguments.get("alphabet"), reader=reader(self.names))

    def given(self, **arguments: Any) -> Question:
        """The question with these keywords, in place of any of its own."""
        return replace(self, arguments={**self.arguments, **arguments})

    def answer(self, verb: Callable[..., Any] | None = None, **options: Any) -> Any:
        """What `verify`, `evaluate`, `worst` or `table` returns for it, or another `verb` such as `prove`."""
        call = verb or getattr(verification, VERBS[self.kind])
        asked, known = self.given(**options), inspect.signature(call).parameters
        if not any(parameter.kind == parameter.VAR_KEYWORD for parameter in known.values()):
            asked = asked.limited_to(known)
        return call(self.text, self.names, **asked.arguments)

    def limited_to(self, known: Container[str]) -> Question:
        """The question for a verb that takes these keywords. One that it lacks must not change what is claimed."""
        if stray := [key for key in self.arguments if key not in known and key not in _ADVISORY]:
            raise InvalidInput(
                f"{stray[0]} is not for this verb. Leave it out, or choose another of verify, prove and search."
            )
        return replace(self, arguments={key: value for key, value in self.arguments.items() if key in known})

    def is_expected(self, answer: Any) -> bool:
        """Whether an answer is the one in `expect`. Values are compared exactly."""
        if self.kind == "claim":
            return bool(answer.status == self.expect)
        value = answer.value if self.kind == "worst" else answer
        wanted = claims.constant(str(self.expect), self.names)
        return isinstance(value, bool) == isinstance(wanted, bool) and bool(value == wanted)


def lengths(text: str) -> list[int]:
    """The lengths that a user lists. A span has both its ends, and may have a step.

    >>> lengths("1..3, 10..30:10, 1000")
    [1, 2, 3, 10, 20, 30, 1000]
    """
    spans = []
    for part in text.split(","):
        if not (found := _SPAN.fullmatch(part)):
            raise InvalidInput(
                f"{brief(part)} is no length. List lengths like 10,100 or 1..20 or 10..100:10."
            )
        first = integer(found[1], "A length")
        last = integer(found[2] or first, f"The end of {brief(part)}", least=first)
        Limit("length").check(last, "The length")
        spans.append(range(first, last + 1, min(integer(found[3] or 1, "A step", least=1), last + 1)))
    Limit("length").check(sum(map(len, spans)), "The number of lengths")
    return [*span for span in spans]
