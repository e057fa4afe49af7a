"""From a list of arguments to an exit status: finding the subcommand, and what happens when it fails."""

import dataclasses
import inspect
import io
import os
import pkgutil
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from typing import Annotated, Any, get_type_hints
lazy import traceback
lazy from importlib.metadata import version

import typer
from typer.core import TyperGroup

from exactinduct import limits
from exactinduct.cli import commands, options, output
from exactinduct.cli.output import Status
from exactinduct.errors import Error, InvalidInput, TooLarge
from exactinduct.limits import OutOfTime

_HELP = """Exact reasoning about sequence prediction: decide a bound, or get its smallest counterexample.

Example:
  exactinduct verify "P(Laplace()) >= P(KT())" --up-to 8

Exit status: 0 holds or done, 1 refuted or rejected, 2 bad input, 3 undecided.
"""
_TOPICS = {
    "Claims": "verify prove search recheck evaluate worst table limits",
    "Data": "score convert compress decompress",
    "Float code": "audit vectors",
    "Telling sources apart": "distinguish distance cylinder sample-size alpha strays",
    "Finding the source": "identify should-merge most-valid bounds",
    "Solomonoff's machines": "odds prior run-machine translate compare-machines ctm turing",
    "Solomonoff's codes and applications": "hand-code recode fit-curve evidence retrieve climb",
}
_NEGATED = re.compile(r"-(?!-).*[( <>=]", re.DOTALL)  # a claim such as "-ln(P(f)) <= 3", and no option


def subcommands() -> list[str]:
    """The name of every subcommand."""
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)]


class _ByTopic(TyperGroup):
    """Lists the subcommands under their topics."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for topic, names in _TOPICS.items():
            with formatter.section(topic):
                formatter.write_dl([(n.ljust(width), self.commands[n].short_help) for n in names.split()])


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and give its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    words = [f" {word}" if _NEGATED.match(word) else word for word in arguments]
    try:
        _application(words[0] if words else None)(words, prog_name="exactinduct")
    except SystemExit as stop:
        return int(stop.code or 0)
    return Status.DONE


def _application(wanted: str | None) -> typer.Typer:
    app = typer.Typer(
        cls=_ByTopic,
        help=_help(_HELP),
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 110},
    )

    @app.callback()
    def _(
        version: Annotated[
            bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
        ] = False,
    ) -> None:
        pass

    known = subcommands()
    for name in [wanted] if wanted in known else known:
        command = import_module(f"{commands.__name__}.{str(name).replace('-', '_')}").command
        text = _help(command.__doc__ or "")
        app.command(name, help=text, short_help=text.partition("\n\n")[0])(_framed(command))
    return app


def _version(asked: bool) -> None:
    if asked:
        output.say(f"exactinduct {version('exactinduct')}")
        raise typer.Exit


def _help(text: str) -> str:
    """A docstring in which Typer will not rewrap the paragraphs that have indented lines."""
    return "\n\n".join(
        f"\b\n{part}" if "\n " in part else part for part in inspect.cleandoc(text).split("\n\n")
    )


@cache
def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    hints = get_type_hints(function, include_extras=True)
    return [
        parameter.replace(kind=parameter.KEYWORD_ONLY, annotation=hints[name])
        for name, parameter in inspect.signature(function).parameters.items()
    ]


def _is_group(parameter: inspect.Parameter) -> bool:
    return isinstance(parameter.annotation, type) and dataclasses.is_dataclass(parameter.annotation)


def _spread(function: Callable[..., Any]) -> Iterator[inspect.Parameter]:
    """The parameters of a function, with the options of each group in its place."""
    for parameter in _parameters(function):
        yield from _spread(parameter.annotation) if _is_group(parameter) else [parameter]


def _called(function: Callable[..., Any], given: dict[str, Any]) -> Any:
    """Call a function with the values of its spread parameters."""
    arguments = {
        p.name: _called(p.annotation, given) if _is_group(p) else given[p.name] for p in _parameters(function)
    }
    return function(**arguments)


def _framed(command: Callable[..., int | None]) -> Callable[..., None]:
    """A subcommand as Typer should see it: with each group of options spread out, and with `--limit`."""

    def work(given: dict[str, Any]) -> Any:
        with limits.raised(**options.limit_values(given["limit"])):
            return _called(command, given)

    def framed(**given: Any) -> None:
        raise typer.Exit(_status_of(lambda: work(given)))

    limit = inspect.Parameter(
        "limit", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=options.Limits
    )
    spread = [*_spread(command), limit]
    framed.__signature__ = inspect.Signature(spread)  # type: ignore[attr-defined]
    framed.__annotations__ = {parameter.name: parameter.annotation for parameter in spread}
    return framed


def _status_of(work: Callable[[], int | None]) -> int:
    """The status of some work. Python and Typer would exit with 1 on a failure, which here means refuted."""
    try:
        status = work()
        sys.stdout.flush()
        return int(status or Status.DONE)
    except Error as error:
        bad = isinstance(error, InvalidInput | TooLarge | ImportError) and not isinstance(error, OutOfTime)
        output.note(f"{'Error' if bad else 'Undecided'}: {error}")
        return Status.BAD_INPUT if bad else Status.UNDECIDED
    except MemoryError:
        output.note("Undecided: the memory ran out. Ask for a smaller case.")
        return Status.UNDECIDED
    except KeyboardInterrupt:
        output.note("Undecided: interrupted.")
        return Status.UNDECIDED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        return Status.BROKEN_PIPE
    except OSError as error:
        output.note(f"Error: {error}")
        return Status.BAD_INPUT
    except Exception:
        output.note(
            f"{traceback.format_exc()}This is a fault in exactinduct, and no verdict. Please report it."
        )
        return Status.FAULT
