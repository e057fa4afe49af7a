"""`exactinduct search`."""

from dataclasses import replace
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Any

from exactinduct.cli import answering, asking, options, output
from exactinduct.cli.options import option
from exactinduct.verification.hunting import SearchVerdict, search


def _hunt(force: bool, *question: Any, emit: Path | None, **arguments: Any) -> SearchVerdict:
    with output.progress("examples") as progress:
        verdict = search(*question, **arguments, progress=progress)
    if emit is not None:
        verdict.emit(emit, overwrite=force)
    return verdict


def command(
    claim: asking.ClaimOrFile,
    *,
    up_to: Annotated[int | None, option("The longest sequence to try.", "N")] = None,
    at_least: asking.AtLeast = None,
    where: asking.Where = None,
    examples: Annotated[int | None, option("Stop after this many examples, undecided.", "N")] = None,
    seed: Annotated[int | None, option("Another seed gives another hunt. It is 0 by default.", "N")] = None,
    emit: Annotated[Path | None, option("Write a pytest file that goes on hunting.", "FILE")] = None,
    ask: asking.Asking,
    saving: answering.Saving,
) -> output.Status:
    """Hunt for a counterexample, over sequences and parameters.

    A parameter is a name defined as Between(low, high), or as a strategy such as chains(max_states=3).
    With neither --seconds nor --examples, the hunt ends after 5,000 examples or 30 seconds.

    Example:
      exactinduct search "regret(KT(), Bernoulli(p)) <= ln(n)/2 + 1/2" --let "p=Between(0, 1)" --up-to 100
      exactinduct search "regret(CTW(2), f) <= n/3 + 4" --let "f=chains(max_states=3)" --up-to 60 --jobs 2
    """
    asked = ask.questions(
        "claim", claim, up_to=up_to, at_least=at_least, where=where, examples=examples, seed=seed
    )
    asking.need_scope(asked, "up_to")
    emits, checkpoints = (
        answering.numbered(path, len(asked), "_") for path in (emit, ask.workers.checkpoint)
    )
    certificates = answering.numbered(saving.certificate, len(asked), "-")
    options.check_outputs(*emits, *certificates, checkpoints=checkpoints, force=saving.force)
    # The claims take turns, and each has all of the workers.
    asked = [
        question.given(emit=file, **vars(replace(ask.workers, checkpoint=checkpoint)))
        for question, file, checkpoint in zip_longest(asked, emits, checkpoints)
    ]
    return answering.decide(
        partial(_hunt, saving.force), asked, replace(ask, workers=options.Workers()), saving
    )
