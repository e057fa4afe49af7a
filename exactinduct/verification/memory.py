"""The memory limit of a run, held by estimating each length's classes before they are made."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Integral
from typing import Any

from exactinduct.errors import InvalidInput, TooLarge, brief
from exactinduct.exact import Q, rational
from exactinduct.exact.columns import Array
from exactinduct.exact.nodes import Node

DEFAULT_BYTES = 2**31
_limit: ContextVar[int] = ContextVar("memory", default=DEFAULT_BYTES)


class OutOfMemory(TooLarge):
    """The classes of the next length would not fit in the memory given with `memory=`."""


@contextmanager
def memory_limit(memory: int | str | None) -> Iterator[None]:
    """Hold the frontier to this many bytes, given as a number or as text such as "500 MB"."""
    memory = int(memory) if isinstance(memory, Integral) else memory
    match = re.fullmatch(
        r"\s*([0-9.e]+)\s*(?:([kmgt])(i?))?b?\s*",
        brief(_limit.get() if memory is None else memory).strip("'").lower(),
    )
    amount = match and rational(match[1], "memory") * (1024 if match[3] else 1000) ** " kmgt".index(
        match[2] or " "
    )
    if not amount:
        raise InvalidInput(
            f'memory={brief(memory)} is no size. Give a number of bytes, or text such as "500 MB".'
        )
    token = _limit.set(int(amount.floor()))
    try:
        yield
    finally:
        _limit.reset(token)


def bytes_allowed() -> int:
    """The limit in force."""
    return _limit.get()


def check_memory(needed: int, length: int) -> None:
    """Refuse to make the classes of a length if they need this many bytes."""
    if needed > _limit.get():
        amount = f"about {needed / 10**6:,.1f} MB" if needed < 10**15 else "over a million GB"
        raise OutOfMemory(
            f"The memory limit was met: the classes of length {length:,} need {amount}, and the limit is "
            f"{_limit.get() / 10**6:,.1f} MB. Raise it with `memory=`, or `--memory`."
        )


def bytes_of(field: Array) -> int:
    """About the memory of a field, with the objects in it."""
    if field.dtype != object:
        return field.nbytes
    sample, seen = field[:: max(len(field) // 8, 1)].tolist(), set[int]()
    return field.nbytes + sum(_size(item, seen) for item in sample) * len(field) // max(len(sample), 1)


def _size(root: Any, seen: set[int]) -> int:
    size, waiting = 0, [root]
    while waiting and len(seen) < 10_000:
        if id(item := waiting.pop()) not in seen:
            seen.add(id(item))
            size += sys.getsizeof(item) + (item.height_bits() // 4 if type(item) is Q else 0)
            size += 1000 + 400 * len(item.children) if isinstance(item, Node) else 0
            waiting += item if isinstance(item, tuple | frozenset) else ()
    return size
