"""The arguments and options that subcommands share. A dataclass here is a group of options."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Any

import typer

from exactinduct import formats
from exactinduct.cli import output
from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import integer
from exactinduct.files import check_writable
from exactinduct.formats.models import names_a_file
from exactinduct.formats.sources import PathLike, located
from exactinduct.predictors import Alphabet, Predictor
lazy from exactinduct import plots
lazy from exactinduct.claims import Reader
lazy from exactinduct.formats import sequences
lazy from exactinduct.formats.problems import Problem
lazy from exactinduct.formats.sequences import Record, only


def _count(value: object, least: int) -> int:
    """A whole number as people type a large one."""
    text = str(value).strip()
    if re.fullmatch(r"(?a)\d{1,3}([,_]\d{3}){1,30}|\d{1,99}(\.\d{1,99})?([eE]\+?\d\d?)?", text):
        number = Fraction(re.sub("[,_]", "", text))
        # 1.000 is one to some and a thousand to others.
        if number.denominator == 1 and number >= least and not re.fullmatch(r".*\.\d+", text):
            return int(number)
    raise typer.BadParameter(f"{brief(text)} must be a whole number, {least} or more, such as 5000 or 5e3.")


def option(description: str, metavar: str | None = None, *names: str, **settings: Any) -> Any:
    """A Typer option. Give a flag its name, or it gains a `--no-` twin. N stands for a count."""
    if metavar == "N":
        settings["parser"] = partial(_count, least=settings.pop("min", 0))
    return typer.Option(*names, help=description, metavar=metavar, **settings)


Json = Annotated[bool, option("Write one JSON object a line.", None, "--json")]
Force = Annotated[bool, option("Overwrite an output file that exists.", None, "--force")]
Plot = Annotated[Path | None, option("Draw a picture in this .png, .pdf or .svg file.", "FILE")]
Digits = Annotated[int, option("Significant digits to show.", "K", min=1)]
Seconds = Annotated[float | None, option("Stop after this long, undecided.", "S", min=0)]
Output = Annotated[Path | None, option("The file to write.", "FILE", "--output", "-o")]
Limits = Annotated[list[str] | None, option("Change a limit, such as states=2000000.", "NAME=VALUE")]
Symbols = Annotated[str | None, option("The symbols in order: ACGT, or sun,rain.", "SYMBOLS")]
Model = Annotated[str, typer.Argument(help="A predictor in the claim language, or a chain file.")]
Source = Annotated[
    str, typer.Argument(help="A sequence file, - for standard input, or the symbols themselves.")
]


def check_outputs(
    *paths: PathLike | None, plot: Path | None = None, checkpoints: Iterable[Path | None] = (), force: bool
) -> None:
    """Refuse, before the run, files that could not be written or would be written over. None is no file."""
    for path in filter(None, paths):
        check_writable(path, overwrite=force)
    if plot is not None:
        plots.check_writable(plot, overwrite=force)
    named = Counter(map(os.path.realpath, filter(None, (*paths, plot, *checkpoints))))
    if twice := [path for path, count in named.items() if count > 1]:
        raise InvalidInput(f"Two outputs would go to {twice[0]}. Give each its own file.")


def assignment(text: str) -> tuple[str, str] | None:
    """The two sides of `NAME=VALUE`, if the text has that shape."""
    found = re.fullmatch(r"\s*([\w-]+)\s*=(?!=)(.+)", text, re.DOTALL)
    return found and (found[1], found[2].strip())


def assignments(items: list[str] | None, flag: str, example: str) -> dict[str, str]:
    """The values of a repeated option `flag NAME=VALUE`, by name."""
    found: dict[str, str] = {}
    for item in items or ():
        if (pair := assignment(item)) is None:
            raise InvalidInput(f"{flag} {brief(item)} must be NAME=VALUE. Write it like {flag} {example}.")
        if pair[0] in found:
            raise InvalidInput(f"{flag} gives {pair[0]} twice. Give each name once.")
        found[pair[0]] = pair[1]
    return found


def limit_values(items: list[str] | None) -> dict[str, int]:
    """What `--limit` asks for."""
    asked = assignments(items, "--limit", "states=2000000")
    return {
        name.replace("-", "_"): integer(re.sub("[_,]", "", v), name, least=1) for name, v in asked.items()
    }


def alphabet(text: str | None) -> Alphabet | None:
    """What `--alphabet` means: characters, or words parted by commas."""
    if text is None:
        return None
    words = [word.strip() for word in text.split(",")]
    return Alphabet(words if len(words) > 1 and all(words) else text)


@dataclass
class Names:
    """`--let` and `--normalize`: the names that claims and models may use."""

    let: Annotated[list[str] | None, option("Name a predictor, number, list or chain file.", "NAME=EXPR")] = (
        None
    )
    normalize: Annotated[
        bool, option("Rescale rows of a chain file that miss 1, and say which.", None, "--normalize")
    ] = False

    def __post_init__(self) -> None:
        self.alphabet: Alphabet | None = None  # of chain files, if a subcommand sets it before their use

    @cached_property
    def values(self) -> dict[str, Any]:
        """The `names` argument of `verify` and its kin."""
        given = assignments(self.let, "--let", "'f=Bernoulli(1/3)'")
        return {name: self._definition(text) for name, text in given.items()}

    def _definition(self, text: str) -> Any:
        if not names_a_file(text):
            return text
        return formats.read_chain(text, normalize=self.normalize, alphabet=self.alphabet, report=output.note)

    def problem(self, path: str) -> Problem:
        """A problem file, with these names in place of its own."""
        return formats.read_problem(path, self.values, normalize=self.normalize, report=output.note)

    def constant(self, text: str, reader: Reader | None = None) -> Any:
        """The predictor, number or list that an argument means."""
        meant, reader = self._definition(text.strip()), reader or Reader(self.values)
        return reader.data(reader.read(meant)) if isinstance(meant, str) else meant

    def model(self, text: str) -> Predictor:
        """The predictor that an argument means."""
        if not isinstance(meant := self.constant(text), Predictor):
            raise InvalidInput(f"{brief(text)} is no predictor. Give one like KT(), or a chain file.")
        return meant


@dataclass(frozen=True)
class Reading:
    """How to read a sequence file."""

    read_as: Annotated[
        str | None, option("text, words, csv, fasta or raw. By default the file tells.", "FORMAT")
    ] = None
    column: Annotated[str | None, option("The CSV column that holds the symbols.", "NAME")] = None
    record: Annotated[str | None, option("The one FASTA record to read.", "NAME")] = None
    skip_unknown: Annotated[
        bool, option("Skip symbols outside the alphabet, and say how many.", None, "--skip-unknown")
    ] = False

    def sequences(self, source: str, symbols: Alphabet | None, *, typed: bool = True) -> list[Record]:
        """The sequences that an argument means, each a `Recorded` with a `name`."""
        spelled = "".join(symbols) if symbols and symbols.finite else ""
        like_a_path = set("./\\").intersection(source) - set(spelled)
        typed = typed and source != "-" and not like_a_path and not os.path.exists(source)
        with (
            located(f"There is no file {brief(source)}, so it was taken for symbols")
            if typed
            else nullcontext()
        ):
            return sequences.read_sequences(
                sequences.typed(source) if typed else source,
                symbols,
                format=self.read_as,
                column=self.column,
                record=self.record,
                skip_unknown=self.skip_unknown,
                report=output.note,
            )

    def sequence(self, source: str, symbols: Alphabet | None) -> Record:
        """The one sequence that an argument means."""
        return only(self.sequences(source, symbols))


@dataclass(frozen=True)
class Workers:
    """Where a long run goes, and where it keeps its results so far: the keywords of `ordered_map`."""

    jobs: Annotated[int | None, option("Use this many processes.", "N", min=1)] = None
    scheduler: Annotated[str | None, option("Run on the Dask cluster at this address.", "ADDRESS")] = None
    checkpoint: Annotated[
        Path | None, option("Keep the results so far here, and resume from it.", "FILE")
    ] = None
