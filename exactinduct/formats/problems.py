"""Problem files: names, and questions about them, in TOML. docs/problem-files.md gives the format."""

import os
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count
from pathlib import Path
from typing import Any

from exactinduct.claims.names import check_name
from exactinduct.claims.source import Source as ClaimText
from exactinduct.errors import InvalidInput, TooLarge, brief, did_you_mean
from exactinduct.exact import fraction, integer, rational
from exactinduct.formats import models, questions
from exactinduct.formats.questions import VERBS, Question
from exactinduct.formats.sources import Report, Source, located, name_of, read_text, warn
from exactinduct.limits import Limit
from exactinduct.predictors.alphabet import Alphabet
from exactinduct.predictors.registry import VERBATIM, families
lazy from exactinduct.formats.chains import read_chain
lazy from exactinduct.formats.sequences import read_sequence, typed

VERSION = 1
_COMMON = ("name", "source", "alphabet", "seconds", "memory")
_READING = {"read_as": str, "column": str, "record": str, "skip_unknown": bool}
_SEQUENCE = ("on", "on_file", *_READING)
_KEYS = {  # the first of each is the question itself
    "claim": (
        "that",
        "up_to",
        "at_least",
        *_SEQUENCE,
        "expect",
        *_COMMON,
        "where",
        "using",
        "examples",
        "seed",
    ),
    "evaluate": ("of", "length", *_SEQUENCE, "expect", *_COMMON),
    "worst": ("of", "length", "up_to", "at_least", "expect", *_COMMON),
    "table": ("columns", "lengths", *_COMMON),
}
_KINDS: Mapping[type, str] = {str: "text in quotation marks", bool: "true or false", dict: "a table"}


@dataclass(frozen=True)
class _Decimal:
    """A TOML float as it was typed, so that it is never rounded."""

    text: str

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Problem:
    """The names of a problem file, and its questions. Each question has an `answer()`."""

    title: str | None
    names: Mapping[str, Any]
    questions: tuple[Question, ...]

    @property
    def claims(self) -> list[Question]:
        """The questions that are claims."""
        return [question for question in self.questions if question.kind == "claim"]


def read_problem(
    source: Source, names: Mapping[str, Any] | None = None, *, normalize: bool = False, report: Report = warn
) -> Problem:
    """The problem in a TOML file. `names` replace its own. The files that it names are found from its folder.

    >>> from io import StringIO
    >>> text = "let = {p = 0.1}\\n[[claim]]\\nthat = 'P(Bernoulli(p)) >= p**n'\\nup_to = 20"
    >>> [claim.answer().status for claim in read_problem(StringIO(text)).claims]
    ['holds']
    """
    name = name_of(source)
    text = read_text(source)
    with located(name):
        document = _parse(text)
        if (version := _whole(document.get("version", VERSION), "version")) != VERSION:
            raise InvalidInput(
                f"version = {brief(version)} is unknown. This exactinduct reads version {VERSION}."
            )
        _check_keys(document, ("version", "title", "source", "alphabet", "let", *VERBS), "a problem file")
        folder = Path(source).parent if isinstance(source, str | os.PathLike) else Path()
        reader = _Reader(folder, normalize, report)
        reader.define(_typed(document, "let", dict) or {}, names or {})
        title = _typed(document, "title", str)
    found = []
    shared = {key: document[key] for key in ("source", "alphabet") if key in document}
    for kind in (key for key in document if key in VERBS):
        entries = document[kind] if isinstance(document[kind], list) else [document[kind]]
        for number, entry in enumerate(entries, 1):
            with located(place := f"{name}, {kind} {number}"):
                if not isinstance(entry, dict):
                    raise InvalidInput(
                        f"write [[{kind}]] on a line of its own, and {_KEYS[kind][0]} = ... under it."
                    )
                found.append(replace(reader.question(kind, shared | entry), place=place))
    return Problem(title, reader.names, tuple(found))


def _parse(text: str) -> dict[str, Any]:
    deepest = Limit("claim_nesting").value
    dotted = rf"(?m)^[ \t\[]*+(?:[\w-]++[ \t]*+\.[ \t]*+){{{deepest}}}"  # tomllib is quadratic in these
    if re.search(dotted, text):
        raise TooLarge(f"a key has over {deepest} parts. {Limit('claim_nesting').advice}")
    try:
        return tomllib.loads(text, parse_float=lambda typed: _Decimal(typed.replace("_", "")))
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = f", in {brief(text.split(chr(10))[int(place[1]) - 1].strip())}" if place else ""
        raise InvalidInput(
            f"this is not TOML: {error}{line}. "
            'A fraction, a formula or a sequence needs straight quotes, as in p = "1/3".'
        ) from None
    except ValueError:
        raise InvalidInput(
            "an integer has more digits than TOML allows. Put it in quotation marks."
        ) from None
    except RecursionError:
        raise TooLarge("its lists are nested too deeply to read. Name their parts in [let].") from None


def _check_keys(table: Mapping[str, Any], known: Collection[str], what: str) -> None:
    for key in table:
        if key not in known:
            hint = did_you_mean(key, known)
            raise InvalidInput(f"{what} has no key {brief(key)}.{hint} Its keys are {', '.join(known)}.")


def _typed(table: Mapping[str, Any], key: str, kind: type) -> Any:
    if key in table and not isinstance(table[key], kind):
        raise InvalidInput(f"{key} = {brief(table[key])} must be {_KINDS[kind]}.")
    return table.get(key)


def _number(value: Any, key: str) -> Any:
    if isinstance(value, bool):
        raise InvalidInput(f"{key} = {str(value).lower()} must be a number.")
    return fraction(rational(value.text if isinstance(value, _Decimal) else value, key))


def _whole(value: Any, key: str) -> int:
    return integer(value.text if isinstance(value, _Decimal) else value, key)


class _Reader:
    """Turns the tables of one file into the arguments of `verify` and its kin."""

    def __init__(self, folder: Path, normalize: bool, report: Report) -> None:
        self.folder, self.normalize, self.report = folder, normalize, report
        self.names: dict[str, Any] = {}

    def define(self, let: dict[str, Any], replacements: Mapping[str, Any]) -> None:
        self.names.update({**let, **replacements})
        for name, value in let.items():
            with located(f"[let] {check_name(name)}"):
                if name not in replacements:
                    self.names[name] = self._value(value, 0)

    def _path(self, name: str) -> Path:
        if "\0" in name or (os.path.exists(path := self.folder / name) and not path.is_file()):
            raise InvalidInput(f"{brief(name)} is not an ordinary file. Name one.")
        return path

    def _value(self, value: Any, depth: int, *, verbatim: bool = False) -> Any:
        """A value as `names` takes it. A call of a constructor becomes text in the claim language."""
        Limit("claim_nesting").check(depth, "The nesting of the value")
        if isinstance(value, str):
            return (
                self._chain({"file": value.strip()}) if models.names_a_file(value) and not verbatim else value
            )
        if isinstance(value, list):
            return [self._value(item, depth + 1, verbatim=verbatim) for item in value]
        if not isinstance(value, dict):
            return value if isinstance(value, bool) else _number(value, "the value")
        if "family" in value:
            return self._call(value, depth + 1)
        if "file" in value:
            return self._chain(value)
        return {key: self._value(item, depth + 1, verbatim=verbatim) for key, item in value.items()}

    def _chain(self, table: dict[str, Any]) -> Any:
        _check_keys(table, ("file", "read_as", "normalize", "start", "alphabet"), "a chain file's table")
        start = table.get("start")
        return read_chain(
            self._path(_typed(table, "file", str)),
            format=_typed(table, "read_as", str),
            normalize=_typed(table, "normalize", bool) or self.normalize,
            start=start if start is None or isinstance(start, str) else str(_number(start, "start")),
            alphabet=table.get("alphabet"),
            report=self.report,
        )

    def _call(self, table: dict[str, Any], depth: int) -> str:
        if (family := _typed(table, "family", str)) not in families(family):
            raise InvalidInput(f"there is no family {brief(family)}.{did_you_mean(family, families())}")
        arguments = []
        for key, value in table.items():
            if not key.isidentifier():
                raise InvalidInput(f"{brief(key)} is no argument of {family}.")
            if key != "family":
                verbatim = key in VERBATIM
                arguments.append(
                    f"{key}={self._written(self._value(value, depth, verbatim=verbatim), verbatim)}"
                )
        return f"{family}({', '.join(arguments)})"

    def _written(self, value: Any, verbatim: bool) -> str:
        """A value in the claim language. A string is an expression, unless it is `verbatim`."""
        if isinstance(value, str):
            return repr(value) if verbatim else ClaimText(value).text
        if isinstance(value, list):
            return f"[{', '.join(self._written(item, verbatim) for item in value)}]"
        if isinstance(value, dict):
            return (
                f"{{{', '.join(f'{key!r}: {self._written(item, verbatim)}' for key, item in value.items())}}}"
            )
        return str(value) if isinstance(value, bool | Fraction) else self._named(value)

    def _named(self, value: Any) -> str:
        """A fresh name for a chain from a file."""
        name = next(f"chain_{at}" for at in count(len(self.names)) if f"chain_{at}" not in self.names)
        self.names[name] = value
        return name

    def question(self, kind: str, table: dict[str, Any]) -> Question:
        _check_keys(table, _KEYS[kind], f"[[{kind}]]")
        if (text := _typed(table, _KEYS[kind][0], dict if kind == "table" else str)) is None:
            raise InvalidInput(f"the key {_KEYS[kind][0]} is missing. Add {_KEYS[kind][0]} = ...")
        for title in text if kind == "table" else ():
            _typed(text, title, str)
        arguments: dict[str, Any] = {
            k: _whole(table[k], k) for k in ("up_to", "at_least", "length", "examples", "seed") if k in table
        }
        if "alphabet" in table:
            arguments["alphabet"] = Alphabet(table["alphabet"])
        arguments |= {key: _typed(table, key, str) for key in ("where", "using") if key in table}
        if "seconds" in table:
            arguments["seconds"] = _number(table["seconds"], "seconds")
        if (memory := table.get("memory")) is not None:
            arguments["memory"] = memory if isinstance(memory, str) else str(_number(memory, "memory"))
        if isinstance(listed := table.get("lengths"), list):
            arguments["lengths"] = [_whole(length, "lengths") for length in listed]
        elif listed is not None:
            arguments["lengths"] = questions.lengths(listed if isinstance(listed, str) else brief(listed))
        name, source = (_typed(table, key, str) for key in ("name", "source"))
        asked = Question(
            kind, text, self.names, arguments, name, source, _expected(kind, table.get("expect"))
        )
        if len(scopes := [key for key in ("up_to", "length", "on", "on_file") if key in table]) > 1:
            raise InvalidInput(f"{' and '.join(scopes)} each give a scope. Keep one.")
        if "on_file" not in table and (stray := [key for key in _READING if key in table]):
            raise InvalidInput(f"{stray[0]} says how to read a file, and there is no on_file. Add one.")
        if "on" in table or "on_file" in table:
            arguments["on"] = self._sequence(table, asked)
        return asked

    def _sequence(self, table: dict[str, Any], asked: Question) -> Any:
        if isinstance(table.get("on"), list):
            return table["on"]
        if (
            "on" in table
            and "." in (symbols := _typed(table, "on", str))
            and os.path.isfile(self.folder / symbols)
        ):
            raise InvalidInput(
                f"on = {brief(symbols)} gives the symbols themselves. For a file, write on_file."
            )
        source = typed(table["on"]) if "on" in table else self._path(_typed(table, "on_file", str))
        options = {key: _typed(table, key, kind) for key, kind in _READING.items()}
        return read_sequence(
            source, asked.parsed().alphabet, format=options.pop("read_as"), report=self.report, **options
        )


def _expected(kind: str, value: Any) -> str | None:
    if kind == "claim" and value not in (None, "holds", "refuted"):
        raise InvalidInput(f'expect = {brief(value)} must be "holds" or "refuted".')
    return (
        value
        if value is None or isinstance(value, str)
        else str(value if isinstance(value, bool) else _number(value, "expect"))
    )
