"""What the subcommands for Solomonoff's machines share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from exactinduct.cli import options, output
from exactinduct.errors import InvalidInput, brief, did_you_mean
from exactinduct.exact import Real
from exactinduct.formats.sources import located
lazy from exactinduct.claims import constant
lazy from exactinduct.solomonoff import Algebraic, Machine
lazy from exactinduct.solomonoff.graph import watching

MachineText = Annotated[
    str,
    typer.Argument(
        help="Computer(4), Transducer({...}), or a problem file that defines one: FILE.toml[:NAME]."
    ),
]
Effort = Annotated[
    int | None, options.option("Give bounds, from this many configurations a symbol.", "N", min=1)
]


@dataclass(frozen=True)
class Input:
    """Where a machine's input comes from, if not from a fair coin."""

    skew: Annotated[str | None, options.option("Input bits are 0 with this probability.", "DELTA")] = None
    source: Annotated[str | None, options.option("Input bits come from this coin or chain.", "EXPR")] = None

    def machine(self, text: str, names: options.Names) -> Machine:
        """The machine that an argument means, with this input."""
        if self.skew is not None and self.source is not None:
            raise InvalidInput("--skew and --source each say where the input comes from. Give only one.")
        meant = machine(text, names)
        if self.source is not None:
            return meant.fed(names.constant(self.source))
        return meant if self.skew is None else meant.skewed(self.skew)


def machine(text: str, names: options.Names) -> Machine:
    """The machine that an argument means."""
    named = re.fullmatch(r"(.+\.toml)(?::(\w+))?", text.strip(), re.IGNORECASE)
    meant = _from_file(named[1], named[2], names) if named else names.constant(text)
    if not isinstance(meant, Machine):
        raise InvalidInput(f"{brief(text)} is no machine. Give one like Computer(4), or a problem file.")
    return meant


def _from_file(path: str, name: str | None, names: options.Names) -> Any:
    defined = names.problem(path).names
    with located(path):
        if name is None:
            found = [
                key for key, value in defined.items() if re.match(r"\s*(Transducer|Computer)\b", str(value))
            ]
            if len(found) != 1:
                way = f"Choose one, like {path}:{found[0]}." if found else "Define one under [let]."
                raise InvalidInput(f"it defines {len(found)} machines. {way}")
            [name] = found
        if name not in defined:
            raise InvalidInput(f"it does not define {name}.{did_you_mean(name, defined)}")
        return constant(name, defined)


def symbols(text: str, of: Machine) -> str | list[str]:
    """A sequence as it is typed: characters, or words parted by commas or spaces."""
    return text if of.alphabet.of_characters else text.replace(",", " ").split()


@contextmanager
def progress() -> Iterator[None]:
    """Show how many configurations have been explored."""
    with output.progress("configurations") as report, watching(report):
        yield


def interval(ends: tuple[Any, Any], digits: int) -> str:
    """Bounds for a reader, rounded outward."""
    low, high = map(Real, ends)
    if low == high:
        return number(low, digits)
    return f"from {low.digits(digits, 'down')} to {high.digits(digits, 'up')}"


def number(value: Any, digits: int) -> str:
    """An exact number for a reader, or just its first digits if it is long. It may be a root of a polynomial."""
    if isinstance(value, Algebraic):
        return f"about {value.digits(digits)} (algebraic, of degree {len(value.polynomial) - 1})"
    text = output.number(value, digits)
    return text if len(text) <= 50 + digits else f"about {Real(value).digits(digits)}"
