"""How much is too much: named ceilings on size, and the time limit of a run."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from numbers import Real

from exactinduct.errors import InvalidInput, TooLarge, brief, did_you_mean

_overrides: ContextVar[Mapping[str, int]] = ContextVar("limits", default=frozendict())
_deadlines: ContextVar[tuple[tuple[Callable[[], float], float], ...]] = ContextVar("deadlines", default=())

DEFAULTS: Mapping[str, int] = frozendict(
    {
        "literal_digits": 1_000_000,
        "exact_bits": 2**28,
        "power_bits": 2**30,
        "precision_bits": 2**16,
        "claim_length": 1_000_000,
        "claim_nesting": 100,
        "claim_terms": 200_000,
        "alphabet_size": 65_536,
        "states": 1_000_000,
        "order": 256,
        "length": 10**7,
        "file_bytes": 2**32,
        "model_file_bytes": 2**28,
        "certificate_bytes": 2**28,
        "decompressed_symbols": 10**9,
        "configurations": 1_000_000,
        "turing_machines": 10**14,
        "experts": 1_000_000,
        "search_steps": 10**10,
    }
)


@dataclass(frozen=True)
class Limit:
    """One named ceiling from `DEFAULTS`."""

    name: str

    @property
    def value(self) -> int:
        """The ceiling in force in this thread or task."""
        return _overrides.get().get(self.name, DEFAULTS[self.name])

    @property
    def advice(self) -> str:
        """How to raise it."""
        return f"Raise it with `ei.limits.raised({self.name}=...)`, or `--limit {self.name}=...`."

    def check(self, amount: int, what: str) -> None:
        """Refuse an `amount` past the ceiling. `what` names the thing measured."""
        if amount > self.value:
            shown = f"{amount:,}" if amount < 10**18 else "over 10^18"
            raise TooLarge(f"{what} is {shown}, past the limit {self.name}={self.value:,}. {self.advice}")


@contextmanager
def raised(**values: int) -> Iterator[None]:
    """Change limits inside a `with` block, for this thread or task alone."""
    for name, value in values.items():
        if name not in DEFAULTS:
            hint = did_you_mean(name, DEFAULTS)
            raise InvalidInput(f"There is no limit {name!r}.{hint} The limits are {', '.join(DEFAULTS)}.")
        if not isinstance(value, int) or value < 1:
            raise InvalidInput(f"{name}={brief(value)} is no limit. Give a positive integer.")
    token = _overrides.set({**_overrides.get(), **values})
    try:
        yield
    finally:
        _overrides.reset(token)


class OutOfTime(TooLarge):
    """The time given with `seconds=` has run out."""


@contextmanager
def time_limit(seconds: float | None, clock: Callable[[], float] = time.monotonic) -> Iterator[None]:
    """Make `check_time` raise once `seconds` have passed on a clock. An enclosing limit stays in force."""
    if seconds is not None and not (isinstance(seconds, int | float | Real) and seconds >= 0):
        raise InvalidInput(f"seconds={brief(seconds)} is no time. Give a number that is not negative.")
    own = [] if seconds is None else [(clock, clock() + float(min(seconds, 10**9)))]
    token = _deadlines.set((*_deadlines.get(), *own))
    try:
        yield
    finally:
        _deadlines.reset(token)


def check_time() -> None:
    """Raise `OutOfTime` if an enclosing `time_limit` has passed. Long loops call this."""
    for clock, end in _deadlines.get():
        if clock() > end:
            raise OutOfTime("The time limit was met. Raise it with `seconds=`, or `--seconds`.")
