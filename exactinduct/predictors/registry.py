"""The constructors that a claim, a problem file or the command line can name."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

# The arguments whose strings are symbols, states or options. In any other, a user's string is an expression.
VERBATIM = frozenset(
    {
        "alphabet",
        "contexts",
        "cycle",
        "formula",
        "halting",
        "names",
        "past",
        "prefix",
        "prior",
        "schedule",
        "sequence",
        "stack",
        "start",
        "transitions",
    }
)
_families: dict[str, Callable[..., Any]] = {}
_plugins: list[str] = []


def family[F: Callable[..., Any]](constructor: F) -> F:
    """Register a constructor that takes data alone, never a function, under its own name."""
    _families[constructor.__name__] = constructor
    return constructor


def plugin(module: str) -> None:
    """Name a module with more families. It is imported only when a name is not found without it."""
    _plugins.append(module)


def families(wanted: str | None = None) -> Mapping[str, Callable[..., Any]]:
    """The registered constructors: all of them, unless the one `wanted` is among those loaded already."""
    for module in _plugins:
        if wanted not in _families:
            import_module(module)
    return _families
