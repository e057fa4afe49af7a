"""Certificates that are written without the engine, so that they can say what it never would."""

from itertools import product

from exactinduct.recheck import Malformed, Rejected, Unsupported, recheck
from exactinduct.recheck.cells import Cell
from exactinduct.recheck.meaning import Past

REPLAY = {"rule": "cases", "cases": []}
REFUTATIONS = ("witness", "root", "cycle")


def forged(claim, argument=REPLAY, names=(), alphabet="01", **scope):
    return {
        "format": "exactinduct-certificate",
        "version": 1,
        "claim": claim,
        "definitions": dict(names),
        "alphabet": list(alphabet),
        "scope": scope if "on" in scope else {"at_least": 1, "up_to": None} | scope,
        "status": "refuted" if argument.get("rule") in REFUTATIONS else "holds",
        "argument": argument,
    }


def answer(*arguments, **options):
    """The report, or the refusal after its label."""
    try:
        return recheck(forged(*arguments, **options))
    except (Rejected, Malformed, Unsupported) as error:
        return f"{error.label}: {error}"


def truth(claim, on="011", **options):
    """True, False, "undefined", "malformed" or "cannot be rechecked"."""
    label, said = answer(claim, on=on, **options).split(": ", 1)
    if label == "rejected":
        return False if said.endswith("it is false.") else "undefined" if "no value for" in said else said
    return label == "confirmed" or label


def words(size, last, first=0):
    return [word for n in range(first, last + 1) for word in product(range(size), repeat=n)]


def after(word, size=2):
    return Past(Cell({}), size).at(word)
