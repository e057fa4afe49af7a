"""Every length: the rules, and a short search for a counterexample before the slower ones and after them."""

from contextlib import suppress
from dataclasses import replace
from itertools import product

import numpy as np

from exactinduct.errors import TooLarge, Undecided
from exactinduct.exact.columns import Array
from exactinduct.limits import check_time
from exactinduct.predictors.history import Recorded
from exactinduct.verification.bounded import judge, why_stopped
from exactinduct.verification.proofs.bounded import up_to
from exactinduct.verification.proofs.cases import on_word
from exactinduct.verification.proofs.models import FUNCTIONS
from exactinduct.verification.proofs.parameters import Fails, for_all_values
from exactinduct.verification.proofs.patience import at_most
from exactinduct.verification.proofs.proof import Argument, Proof
from exactinduct.verification.proofs.rules import Attempt
from exactinduct.verification.proofs.run import Run

_GLANCE, _LOOK = 4, 256  # how many lengths are checked before the slower rules, and after them
_LOOK_SECONDS, _LONGEST_WITH_VALUES = 3.0, 5000


def linearly(run: Run) -> Argument | None:
    """An argument for every length by the linear rules alone, and with nothing assumed of a Python function."""
    if any(isinstance(f, FUNCTIONS) or f.longest is not None for f in run.predictors):
        return None
    (attempt := Attempt(run.problem, None, run.name)).linearly()
    return attempt.whole()


def every_length(run: Run, patience: float | None) -> Proof:
    """The verdict on all lengths at once."""
    (attempt := Attempt(run.problem, run.using, run.name)).linearly()
    if attempt.refuted and (refuted := _by_walk(run, attempt)) is not None:
        return refuted
    assumed = any(isinstance(f, FUNCTIONS) for f in run.predictors)
    argument = attempt.whole()
    if (argument is None or assumed) and (refuted := _look(run, _GLANCE)) is not None:
        return refuted
    if argument is None and not attempt.refuted:
        argument = attempt.symbolically(patience)
    if argument is None:
        refuted = _look(run, _LOOK)
        refuted = _probe(run) if refuted is None else refuted
        return replace(run.known, reason=attempt.reason()) if refuted is None else refuted
    reason = "The proof takes each Python function to give a row after every history." if assumed else None
    return run.concluded(argument, status="holds", reason=reason, checked_up_to=None, sequences=None)


def _by_walk(run: Run, attempt: Attempt) -> Proof | None:
    """The refutation from the rule for chains, unless the claim turns out true on its witness."""
    best = min(attempt.refuted, key=lambda r: (r.word is None, len(r.word or ()), r.word or []))
    if run.problem.parameters:
        shorter = _look(run, _GLANCE)
        return _with_values(run, best.word) if shorter is None else shorter
    length = _LOOK if best.word is None else min(len(best.word), _LOOK)
    if not attempt.complete and (shorter := _look(run, length)) is not None:
        return shorter
    if best.word is None:
        return run.concluded(best.argument, status="refuted", reason="The witness is too long to write out.")
    if (refuted := _on(run, np.array(best.word))) is None:
        attempt.refuted.clear()
        return None
    minimal = attempt.complete and all(each.minimal for each in attempt.refuted)
    if minimal and len(best.word) > run.problem.first:
        run.reached(len(best.word) - 1)
    return run.concluded(
        best.argument, status="refuted", witness=refuted.witness, minimal=minimal, found=refuted.found
    )


def _on(run: Run, symbols: Array) -> Proof | None:
    """The refutation on one sequence, if the claim is false there."""
    alphabet = run.problem.alphabet
    margins, found = judge(run.claim, Recorded(alphabet, symbols.astype(alphabet.dtype)))
    if margins is not None:
        return None
    return replace(run.known, status="refuted", witness=alphabet.decode(symbols.tolist()), found=found)


def _with_values(run: Run, word: list[int] | None) -> Proof | None:
    """The refutation on a word that fails a part of the claim whatever the parameters are."""
    if word is not None and len(word) <= _LONGEST_WITH_VALUES:
        try:
            for_all_values(run.problem, on_word(run.problem.term, tuple(word)))
        except Fails as failure:
            return run.refuted_at(word, failure, minimal=False)
    return None


def _look(run: Run, lengths: int) -> Proof | None:
    """A refutation among the first few lengths, if a short check finds one."""
    with suppress(Undecided, TooLarge), at_most(_LOOK_SECONDS):
        verdict = up_to(run, run.problem.first + lengths)
        if verdict.status == "refuted":
            return verdict
        if verdict.sequences and verdict.checked_up_to is not None:
            run.reached(verdict.checked_up_to)
        if verdict.reason == why_stopped(KeyboardInterrupt()):
            raise KeyboardInterrupt
    check_time()
    return None


def _probe(run: Run) -> Proof | None:
    """A refutation on a long run of one symbol, or of all in turn, where bounds on regret tend to fail."""
    if run.problem.parameters or "E" in run.claim.term.uses:
        return None
    size = len(run.problem.alphabet)
    patterns = [*([y] for y in range(min(size, 8))), range(size)]
    with suppress(Undecided, TooLarge), at_most(_LOOK_SECONDS / 2):
        for power, pattern in product(range(4, 19), patterns):
            check_time()
            if (refuted := _on(run, np.resize(pattern, run.problem.first + 2**power))) is not None:
                return refuted
    return None
