"""Immutable values that are known by the call that builds them: predictors, and machines."""

from collections.abc import Callable, Hashable, Mapping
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


def _frozen(value: Any, parts: list[Defined]) -> object:
    """An argument as a key. The values inside it that are `Defined` themselves are added to `parts`."""
    if (kind := type(value)) is Q or kind is str:
        return str(value)
    if isinstance(value, Alphabet):
        return _frozen(value.written, parts)
    if isinstance(value, list | tuple):
        return tuple([_frozen(item, parts) for item in value])
    if isinstance(value, Mapping):
        return dict, *[_frozen(pair, parts) for pair in value.items()]
    if isinstance(value, Defined):
        parts.append(value)
    return (kind, value) if isinstance(value, Hashable) else id(value)


def _construct(kind: Callable[..., Defined], arguments: Any, options: Any) -> Defined:
    return kind(*arguments, **options)


class Defined:
    """A value over an alphabet, whose constructor ends by calling `define`."""

    noun: ClassVar[str]
    alphabet: Alphabet
    _call: tuple[Any, Any]

    def define(self, alphabet: Alphabet, /, *arguments: Any, **options: Any) -> None:
        """Freeze the value, with the checked arguments that build it again: its repr, equality and pickle."""
        self.alphabet, parts = alphabet, list[Defined]()
        key = type(self), _frozen((arguments, options), parts)
        self._key: tuple[int, object] = hash(key), key
        self._nesting: int = 1 + max((part._nesting for part in parts), default=0)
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
