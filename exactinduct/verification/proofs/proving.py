"""`prove`: a claim for every length, or for every value of its parameters."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from exactinduct.claims import Names
from exactinduct.errors import Error, InvalidInput, Undecided
from exactinduct.predictors.alphabet import AlphabetLike, SequenceLike
from exactinduct.verification import scope
from exactinduct.verification.bounded import STOPS, why_stopped
from exactinduct.verification.proofs import bounded, unbounded
from exactinduct.verification.proofs.models import OutOfReach
from exactinduct.verification.proofs.patience import at_most
from exactinduct.verification.proofs.proof import Proof
from exactinduct.verification.proofs.run import Run
from exactinduct.verification.verdict import Question

_PATIENCE = 10  # seconds for each symbolic rule or class of sequences, unless the user has set a limit
_QUICK = 3  # seconds


def prove(
    claim: str,
    names: Names = None,
    *,
    up_to: int | None = None,
    on: SequenceLike | None = None,
    at_least: int | None = None,
    using: str | Sequence[str] | None = None,
    where: str | None = None,
    alphabet: AlphabetLike | None = None,
    seconds: float | None = None,
    memory: int | str | None = None,
    progress: scope.Progress | None = None,
) -> Proof:
    """Decide a claim for every length (or `up_to` one, or `on` one sequence) and every value of each `Between`.

    `using` offers an invariant for induction, and `where` constrains the parameters. What the rules do not reach
    is undecided, with the reason and the length to which it was checked.

    >>> prove("regret(KT(), MaxLikelihood()) <= ln(n)/2 + ln(2)")
    <Verdict: holds for every sequence over '01' of length 1 or more>
    >>> prove("P(Bernoulli(p)) > 0", {"p": "Between(0, 1)"}, up_to=5).values
    {'p': Fraction(1, 1)}
    """
    if using is not None and (up_to is not None or on is not None):
        raise InvalidInput(
            "using= is an invariant for every length, and here the scope is bounded. Leave one out."
        )
    if on is not None and (up_to is not None or at_least is not None):
        raise InvalidInput(
            "on= is the whole scope, so it does not go with up_to= or at_least=. Leave one out."
        )
    with scope.effort(seconds, memory):
        try:
            run = Run(claim, names, alphabet, at_least, up_to, on, using, where, progress)
        except OutOfReach as error:
            return Proof(
                status="undecided", claim=claim, scope="every value of the parameters", reason=str(error)
            )
        try:
            run.check_region()
            patience = _PATIENCE if seconds is None else None
            return (
                unbounded.every_length(run, patience)
                if run.last is None
                else _within(run, run.last, patience)
            )
        except (Undecided, *STOPS) as stop:
            return replace(run.known, reason=why_stopped(stop))


def _within(run: Run, last: int, patience: float | None) -> Proof:
    """The verdict up to a length: class by class, and where parameters leave a doubt, as for every length."""
    proof = bounded.up_to(run, last, patience)
    doubtful = proof.status == "undecided" and run.problem.parameters and run.on is None
    if not doubtful or (argument := unbounded.linearly(run)) is None:
        return proof
    run.reached(last)
    return run.concluded(argument._replace(figures={}), status="holds")


def quick_argument(question: Question) -> dict[str, Any] | None:
    """An argument for every length from a question's first, if the linear rules give one."""
    with suppress(Error), at_most(_QUICK):
        run = Run(question.claim, question.names, question.alphabet, question.at_least or 0)
        return None if (found := unbounded.linearly(run)) is None else found.body
    return None
