"""What can go wrong. Every error of ours derives from `Error`."""

from collections.abc import Iterable
lazy from difflib import get_close_matches


class Error(Exception):
    """The base of every error that exactinduct raises."""


class InvalidInput(Error, ValueError):
    """An argument, a claim or a file breaks a rule. The message gives the value, the rule and a way out."""


class InexactInput(InvalidInput):
    """A float was given where an exact number is needed."""


class Undefined(InvalidInput):
    """A value does not exist: `1/0`, `inf - inf`, or a prediction after a history that was ruled out."""


class TooLarge(Error):
    """A stated limit was met. The message names it, and how to raise it."""


class Undecided(Error):
    """A question could not be settled either way."""


def brief(value: object, width: int = 60) -> str:
    """The repr of a user's value, cut to fit in a message."""
    try:
        text = repr(value)
    except ValueError:  # Python refuses to print an integer past 4,300 digits
        return f"<a very large {type(value).__name__}>"
    return text if len(text) <= width else f"{text[: width - 13]}...{text[-10:]}"


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that suggests the known word nearest to a mistyped one, or nothing.

    >>> did_you_mean("bernouli", ["Bernoulli", "KT"])
    ' Did you mean Bernoulli?'
    """
    spelled = {name.lower(): name for name in known}
    return "".join(
        f" Did you mean {spelled[near]}?" for near in get_close_matches(word.lower(), spelled, n=1)
    )
