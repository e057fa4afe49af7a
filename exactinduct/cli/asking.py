"""From what was typed, or from a problem file, to the questions for a verb. `answering` takes them from there."""

import os
import re
from dataclasses import dataclass, replace
from typing import Annotated, Any

import typer

from exactinduct import claims
from exactinduct.cli import options, output
from exactinduct.cli.options import option
from exactinduct.errors import InvalidInput, brief, did_you_mean
from exactinduct.formats.questions import VERBS, Question
from exactinduct.formats.sources import located, suffix_of

ClaimOrFile = Annotated[str, typer.Argument(help="A claim, or a TOML problem file.")]
ExpressionOrFile = Annotated[str, typer.Argument(help="An expression, or a TOML problem file.")]
UpTo = Annotated[int | None, option("Every sequence up to this length.", "N")]
AtLeast = Annotated[int | None, option("The shortest length in scope.", "N")]
Length = Annotated[int | None, option("Every sequence of this length.", "N")]
Where = Annotated[str | None, option("A constraint on the parameters.", "CLAIM")]
Only = Annotated[str | None, option("In a problem file, just the entry with this name or number.", "NAME")]
Memory = Annotated[str | None, option("Leave undecided what needs more than this: 500MB, 8GB.", "SIZE")]

_SCOPES = ("up_to", "length", "on")


@dataclass(frozen=True, kw_only=True)
class OneSequence:
    """`--on`, and how to read it."""

    on: Annotated[
        str | None, option("One sequence: its symbols, its file, or - for standard input.", "SEQUENCE")
    ] = None
    reading: options.Reading

    def __post_init__(self) -> None:
        if self.on is None and (stray := [key for key, value in vars(self.reading).items() if value]):
            raise InvalidInput(
                f"{_flag(stray[0])} says how to read the sequence of --on, and there is none. Add --on."
            )


@dataclass(frozen=True, kw_only=True)
class Asking:
    """The options of every verb that takes a problem file."""

    names: options.Names
    alphabet: options.Symbols = None
    only: Only = None
    seconds: options.Seconds = None
    memory: Memory = None
    as_json: options.Json = False
    workers: options.Workers

    def questions(
        self,
        kind: str,
        text: Any,
        sequence: OneSequence | None = None,
        reader: type[claims.Reader] = claims.Reader,
        **given: Any,
    ) -> list[Question]:
        """The one question that was typed, or a file's questions of one kind.

        `given` has the verb's own options. Each that is not None replaces a file's. `reader` finds the alphabet
        over which the `sequence` is read.
        """
        self.names.alphabet = options.alphabet(self.alphabet)
        given |= {"alphabet": self.names.alphabet, "seconds": self.seconds, "memory": self.memory}
        given |= {"on": sequence.on} if sequence else {}
        typed = {key: value for key, value in given.items() if value is not None}
        if len(scopes := [key for key in _SCOPES if key in typed]) > 1:
            raise InvalidInput(f"{' and '.join(map(_flag, scopes))} each give a scope. Keep one.")
        replaced = (*_SCOPES, *["at_least"] * (scopes != ["up_to"])) if scopes else ()
        asked = []
        for question in self._found(kind, text):
            kept = {key: value for key, value in question.arguments.items() if key not in replaced}
            with located(question.place or kind):
                asked.append(replace(question, arguments=kept | typed).limited_to(given))
        if sequence is None or sequence.on is None:
            return asked
        alphabets = [question.parsed(reader).alphabet for question in asked]
        read = {each: sequence.reading.sequence(sequence.on, each) for each in dict.fromkeys(alphabets)}
        return [question.given(on=read[each]) for question, each in zip(asked, alphabets, strict=True)]

    def _found(self, kind: str, text: Any) -> list[Question]:
        if isinstance(text, str) and is_file(text):
            return _chosen(kind, text, self._in_file(text), self.only)
        if self.only is not None:
            raise InvalidInput("--only chooses in a problem file, and this is none. Leave it out.")
        return [Question(kind, text.strip() if isinstance(text, str) else text, self.names.values)]

    def _in_file(self, path: str) -> tuple[Question, ...]:
        problem = self.names.problem(path)
        texts = [*(question.text for question in problem.questions), *problem.names.values()]
        written = " ".join(str(text) for text in texts if isinstance(text, str | list | dict))
        used = set(re.findall(r"\w+", written))
        if unused := [name for name in self.names.values if name not in used]:
            hint = did_you_mean(unused[0], problem.names.keys() - unused)
            raise InvalidInput(f"--let gives {unused[0]}, which {path} does not use.{hint}")
        return problem.questions


def is_file(text: str) -> bool:
    """Whether an argument names a problem file."""
    return suffix_of(text) == "toml" or text == "-" or ("." in text and os.path.isfile(text))


def _flag(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def _chosen(kind: str, path: str, questions: tuple[Question, ...], only: str | None) -> list[Question]:
    found = [question for question in questions if question.kind == kind]
    kinds = {question.kind for question in questions} - {kind}
    others = " and ".join(f"[[{k}]], for `exactinduct {verb}`" for k, verb in VERBS.items() if k in kinds)
    if not found:
        raise InvalidInput(f"{path} has no [[{kind}]]. " + (f"It has {others}." if others else "Add one."))
    if only is None:
        if others:
            output.note(f"{path} also has {others}.")
        return found
    chosen = [q for q in found if q.name == only] or [q for at, q in enumerate(found, 1) if str(at) == only]
    if not chosen:
        hint = did_you_mean(only, [question.name for question in found if question.name])
        raise InvalidInput(
            f"{path} has no [[{kind}]] {brief(only)}.{hint} Give a name, or 1 to {len(found)}."
        )
    return chosen


def need_scope(asked: list[Question], *keys: str, otherwise: str = "") -> None:
    """Refuse a question that has none of these scopes."""
    for question in asked:
        if not question.arguments.keys() & keys:
            ways = " or ".join(keys if question.place else map(_flag, keys))
            raise InvalidInput(f"{question.place or 'This'} has no scope. Give {ways}. {otherwise}".strip())
