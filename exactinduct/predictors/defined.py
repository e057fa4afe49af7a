"""Immutable values that are known by the call that builds them: predictors, and machines."""

from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from typing import Any, ClassVar

from exactinduct.exact import Q
from exactinduct.limits import Limit
from exactinduct.predictors.alphabet import Alphabet


def _plain(value: Any) -> Any:
    """An argument as it is written in Python and in a claim alike."""
    if isinstance(value, Alphabet):
        return value.written
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return (tuple if isinstance(value, tuple) else list)(map(_plain, value))
    return str(value) if type(value) is Q else value


def _frozen(value: Any) -> Hashable:
    if isinstance(value, dict):
        return dict, *((_frozen(key), _frozen(item)) for key, item in value.items())
    if isinstance(value, list | tuple):
        return tuple(map(_frozen, value))
    return (type(value), value) if isinstance(value, Hashable) else id(value)


def _nesting(value: Any) -> int:
    if isinstance(value, Defined):
        return value._nesting
    items = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    return max((_nesting(item) for item in items if isinstance(item, Defined | dict | list)), default=0)


def _construct(kind: Callable[..., Defined], arguments: Any, options: Any) -> Defined:
    return kind(*arguments, **options)


class Defined:
    """A value over an alphabet, whose constructor ends by calling `define`."""

    noun: ClassVar[str]
    alphabet: Alphabet
    _call: tuple[Any, Any]
    _nesting = 1

    def define(self, alphabet: Alphabet, /, *arguments: Any, **options: Any) -> None:
        """Freeze the value, with the checked arguments that build it again: its repr, equality and pickle."""
        self.alphabet = alphabet
        self._nesting = 1 + _nesting([*arguments, *options.values()])
        Limit("claim_nesting").check(self._nesting, "The nesting of predictors inside predictors")
        self._call = arguments, options

    @property
    def arguments(self) -> tuple[Any, ...]:
        """The checked positional arguments that were given to `define`."""
        return tuple(self._call[0])

    def __setattr__(self, name: str, value: object) -> None:
        if "_call" in self.__dict__:
            raise AttributeError(f"A {self.noun} is immutable. Build a new one with another {name}.")
        super().__setattr__(name, value)

    @cached_property
    def _key(self) -> tuple[int, object]:
        key = type(self), _frozen(_plain(self._call))
        return hash(key), key

    def __hash__(self) -> int:
        return self._key[0]

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Defined) and self._key == other._key)

    def __reduce__(self) -> tuple[Any, ...]:
        return _construct, (type(self), *_plain(self._call))

    def __repr__(self) -> str:
        arguments, options = _plain(self._call)
        parts = [*map(repr, arguments), *(f"{name}={value!r}" for name, value in options.items())]
        return f"{type(self).__name__}({', '.join(parts)})"
