"""The three ways in which a certificate is not accepted, and the limits on the work that one can cause."""

import time
from contextvars import ContextVar
from typing import Any

LIMITS = {
    "characters in one expression": 500_000,
    "steps in reading one expression": 100_000,
    "bits in a number": 2**20,
    "bits of precision": 2**16,
    "terms in a polynomial": 100_000,
    "the degree of a polynomial": 2000,
    "symbols in a sequence": 10**6,
    "symbols taken one by one": 2048,
    "classes of sequences": 25_000,
    "joint states": 200_000,
    "contexts": 2**12,
    "the depth of a context": 64,
    "steps before a potential starts": 2 * 10**6,
    "lengths checked one by one": 2048,
}
_KINDS: Any = {dict: "an object", list: "a list", str: "a string", int: "a count", bool: "true or false"}
deadline: ContextVar[float] = ContextVar("deadline", default=float("inf"))


class NotAccepted(Exception):
    """The base of the three. `status` is the exit status, and `label` starts the message."""

    status, label = 1, "rejected"


class Rejected(NotAccepted):
    """The argument does not prove the statement."""


class Malformed(NotAccepted):
    """This is not a certificate."""

    status, label = 2, "malformed"


class Unsupported(NotAccepted):
    """The certificate is outside the rules, or past a limit. Nothing is known about its statement."""

    status, label = 3, "cannot be rechecked"


class Undefined(Exception):
    """A value does not exist, so a claim that needs it is not true."""


def limit(amount: int, what: str) -> None:
    """Refuse an amount past its limit, and any work past the deadline."""
    if amount > LIMITS[what]:
        way = " Try a shorter scope, or a certificate from `exactinduct prove`." * what.startswith("classes")
        raise Unsupported(f"It is past the limit of {LIMITS[what]:,} on {what}.{way}")
    on_time()


def on_time() -> None:
    """Refuse any work past the deadline."""
    if time.monotonic() > deadline.get():
        raise Unsupported("The time limit was met. Raise it with --seconds.")


def require(condition: object, failure: str) -> None:
    """Reject the certificate unless a condition is true."""
    if not condition:
        raise Rejected(failure)


def field(holder: Any, key: str, *kinds: type | None) -> Any:
    """One member of a JSON object, which must be of one of these kinds. None lets it be null or missing."""
    if not isinstance(holder, dict):
        raise Malformed(f"An object with the member {key!r} is needed, not {shown(holder)}.")
    value = holder.get(key)
    if (None if value is None else type(value)) not in kinds or (type(value) is int and value < 0):
        wanted = " or ".join(_KINDS.get(kind, "null") for kind in kinds)
        raise Malformed(f"The member {key!r} must be {wanted}, not {shown(value)}.")
    return value


def shown(value: object, width: int = 70) -> str:
    """A stranger's value, cut short and with nothing in it that could drive a terminal."""
    text = ascii(value[:width] if isinstance(value, str | list) else value)
    return text if len(text) <= width else f"{text[:width]}..."
