"""The independent checker of exactinduct's certificates. It needs Python and mpmath, and nothing else of ours.

Copy this folder anywhere, and run `python -m recheck certificate.json` beside it. It reads the claim itself, never
runs any text, and prints the statement that it has confirmed. These are all of its rules.

A claim is refuted by
  witness    one sequence, and rational values of the parameters, on which it is false;
  root       the same, with the one parameter at a root of a polynomial;
  cycle      a walk through its chains that comes back to the same state with less margin.

A claim holds by
  cases      evaluation on one sequence of each class, up to a length;
  direct     evaluation after an unknown past;
  induction  an invariant that is true at one length, is kept by each symbol, and gives the claim;
  linear     a potential on its chains' joint states, and the growth of a function of n, after these lemmas:
               mixture    ln sum w P >= sum v ln(w P / v) for any shares v, as in Theorems 1 and 2;
               estimator  with no pseudocount below 1/2, regret is greatest on a run of one symbol;
               hindsight  the best source does at least as well as any other;
               certain    no probability is above 1;
  parts      one of these for each part of a conjunction.

Evaluation is exact (meaning.py, models.py). A constant's sign comes from an enclosure, and a tie from algebra
(algebra.py). Where there are unknowns, the certificate splits into cases on signs, and in each case a sign comes
from Bernstein or Taylor coefficients, Sturm's theorem, an assumed sign, or 1 - 1/x <= ln x <= x - 1 (cells.py).
"""

import json
import time
from typing import Any

from .cells import Empty
from .errors import LIMITS, Malformed, NotAccepted, Rejected, Undefined, Unsupported, deadline, field, shown
from .rules import Statement

__all__ = ["LIMITS", "Malformed", "NotAccepted", "Rejected", "Unsupported", "load", "recheck"]

SECONDS = 120.0
_MEMBERS = {"format", "version", "claim", "definitions", "alphabet", "scope", "status", "argument"}


def load(data: bytes) -> Any:
    """The JSON value of a file's bytes. A member that is given twice could be read in two ways, so it is refused."""

    def members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            raise Malformed("An object has the same member twice.")
        return found

    try:
        return json.loads(data, object_pairs_hook=members)
    except (ValueError, RecursionError) as error:
        raise Malformed(f"This is not JSON, as a certificate is: {shown(str(error), 100)}.") from None


def recheck(certificate: Any, seconds: float = SECONDS) -> str:
    """The statement that a certificate proves. It raises `Rejected`, `Malformed` or `Unsupported` if there is none."""
    if not isinstance(certificate, dict) or certificate.get("format") != "exactinduct-certificate":
        raise Malformed('This is not a certificate: its "format" must be "exactinduct-certificate".')
    if field(certificate, "version", int) != 1:
        raise Unsupported(
            "This rechecker reads version 1. Get the one that came with the certificate's writer."
        )
    for name in certificate.keys() ^ _MEMBERS:
        raise Malformed(f"The member {shown(name)} is {'missing' if name in _MEMBERS else 'unknown'}.")
    if certificate["status"] not in ("holds", "refuted"):
        raise Malformed(f"The status must be 'holds' or 'refuted', not {shown(certificate['status'])}.")
    token = deadline.set(time.monotonic() + seconds)
    try:
        statement, witness = Statement(certificate), None
        if certificate["status"] == "refuted":
            witness = statement.refuted(certificate["argument"])
        else:
            statement.holds(statement.claim, certificate["argument"])
        return _described(certificate, statement, witness)
    except (Undefined, Empty) as error:
        raise Rejected(f"There is no value for {str(error) or 'a part of the argument'}.") from None
    except RecursionError, MemoryError:
        raise Unsupported("It is nested too deeply, or too large.") from None
    finally:
        deadline.reset(token)


def _described(certificate: Any, statement: Statement, witness: str | None) -> str:
    def plain(text: str) -> str:
        """With each character that could hide or move text spelled out, and the backslash that does so."""
        return "".join(c if c.isprintable() and c != "\\" else ascii(c)[1:-1] for c in text.strip())

    alphabet, first, last = statement.r.alphabet, statement.first, statement.last
    symbols = ascii("".join(alphabet) if set(map(len, alphabet)) == {1} else alphabet)
    lengths = f"{first} or more" if last is None else f"{first} to {last}" if last > first else first
    scope = f"every sequence over {symbols} of length {lengths}"
    scope = (
        scope if statement.on is None else f"the one sequence {statement.text(statement.on)} over {symbols}"
    )
    scope += f", and every value of {', '.join(statement.r.parameters)}" * bool(statement.r.parameters)
    scope += f" with {plain(certificate['scope']['where'])}" if certificate["scope"].get("where") else ""
    lines = [f"confirmed: the claim {'holds' if witness is None else 'is not true ' + plain(witness)}"]
    lines += [f"  claim    {plain(certificate['claim'])}", f"  scope    {scope}"]
    return "\n".join(
        lines + [f"  let      {k} = {plain(x)}" for k, x in certificate["definitions"].items() if x]
    )
