"""`search`: rounds of climbs until one finds a counterexample, which is then confirmed and shrunk."""

import os
import time
from concurrent.futures import Executor
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import replace

from exactinduct.claims import Claim, Names
from exactinduct.errors import InvalidInput, TooLarge, Undecided, brief
from exactinduct.exact import Real, integer
from exactinduct.limits import OutOfTime, time_limit
from exactinduct.parallel import Progress, ordered_map
from exactinduct.predictors.alphabet import Alphabet, AlphabetLike, abbreviated
from exactinduct.predictors.history import Recorded
from exactinduct.verification import scope
from exactinduct.verification.bounded import judge, verify_on
from exactinduct.verification.hunting import rounds
from exactinduct.verification.hunting.rounds import Outcome, Rounds
from exactinduct.verification.hunting.shrinking import Shrinker, rounded
from exactinduct.verification.hunting.space import Space
from exactinduct.verification.hunting.trials import Case, Refuted
from exactinduct.verification.hunting.verdict import SearchVerdict
from exactinduct.verification.memory import memory_limit
from exactinduct.verification.verdict import Question

_EXAMPLES, _SECONDS = 5000, 30.0  # if neither is given
_MEMORY = "100 MB"  # a case that needs more would take the time of thousands of others
_SECONDS_TO_SHRINK = 5.0  # at least


def search(
    claim: str,
    names: Names = None,
    *,
    up_to: int,
    at_least: int | None = None,
    where: str | None = None,
    alphabet: AlphabetLike | None = None,
    seconds: float | None = None,
    examples: int | None = None,
    seed: int = 0,
    memory: int | str | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> SearchVerdict:
    """Hunt for a counterexample: a sequence `up_to` a length, and values for the parameters among the names.

    A parameter is a `Between` or a Hypothesis strategy, and `where` is a constraint on them. The hunt ends after
    `seconds` or `examples`; with neither, after 5,000 examples or 30 seconds of work. Finding nothing is undecided.

    >>> found = search("regret(KT(), Bernoulli(p)) <= ln(n)/2 + 1/2", {"p": "Between(0, 1)"}, up_to=100)
    >>> found.status, found.witness, found.values
    ('refuted', '0', {'p': Fraction(0, 1)})
    """
    scope.LENGTH.check(up_to := integer(up_to, "up_to"), "up_to")
    at_least = None if at_least is None else integer(at_least, "at_least")
    clock = time.monotonic
    if seconds is None and examples is None:
        seconds, examples = _SECONDS, _EXAMPLES
        if jobs in (None, 1) and executor is None and scheduler is None:
            clock = time.thread_time  # so that a busy machine finds what an idle one does
    seconds = seconds if seconds is None or isinstance(seconds, float) else float(Real(seconds))
    examples = None if examples is None else integer(examples, "examples", least=1)
    space = Space(claim, names, up_to, at_least, where, None if alphabet is None else Alphabet(alphabet))
    work = Rounds(space, integer(seed, "seed"), _MEMORY if memory is None else memory)
    if not space.parameters and space.setting({}).claim is None:
        raise InvalidInput(f"where={brief(where)} is false, so there is nothing to search. Correct it.")

    seen, stopped = rounds.NOTHING, None
    outcomes = ordered_map(
        work,
        rounds.tasks(examples),
        jobs=jobs,
        executor=executor,
        scheduler=scheduler,
        checkpoint=checkpoint,
        problem=None if checkpoint is None else work.problem(examples),
        merge=rounds.merged,
    )
    try:
        with time_limit(seconds, clock), memory_limit(work.memory), closing(outcomes):
            for outcome in outcomes:
                seen = rounds.merged(seen, outcome)
                if progress is not None:
                    progress(seen["examples"], examples)
                if seen["witness"] or seen["checked_up_to"] >= up_to:
                    break
    except (OutOfTime, KeyboardInterrupt) as stop:
        seen = rounds.merged(seen, getattr(stop, "outcome", rounds.NOTHING))
        stopped = "the time ran out" if isinstance(stop, OutOfTime) else "the run was interrupted"

    verdict = SearchVerdict(
        status="undecided",
        claim=claim,
        scope=_scope(space, f"sequences up to length {up_to}"),
        where=where,
        seed=work.seed,
        examples=seen["examples"],
        space=space,
    )
    shrinking = time_limit(None if seconds is None else max(seconds, _SECONDS_TO_SHRINK), clock)
    with memory_limit(work.memory):
        if seen["witness"]:
            return _refuted(verdict, rounds.restored(space, seen["witness"]), shrinking)
        try:
            closest = seen["closest"] and rounded(space, rounds.restored(space, seen["closest"]))
        except Refuted as found:
            return _refuted(verdict, found.case, shrinking)
        return _undecided(verdict, seen, closest, stopped)


def _scope(space: Space, sequences: str) -> str:
    def over(name: str) -> str:
        given = space.names[name]
        return f"{name} in {' '.join(given.split()) if isinstance(given, str) else brief(given, 80)}"

    where = "" if space.where is None else f", where {' '.join(space.where.split())}"
    return f"a search of {', '.join([sequences, *map(over, space.ranges)])}{where}"


def _about(verdict: SearchVerdict, case: Case) -> tuple[SearchVerdict, Claim, Recorded]:
    """The verdict with what is known once the claim has been read at some values; that claim; the sequence."""
    space, claim, lengths = verdict.space, case.setting.claim, case.setting.lengths
    if claim is None:
        raise InvalidInput(
            "A strategy gave another value for the same choices. It cannot draw at random itself."
        )
    verdict = replace(
        verdict,
        scope=_scope(space, scope.describe(claim, lengths).replace("every sequence", "sequences", 1)),
        values=case.setting.values,
        unit=claim.unit,
        hints=claim.hints,
        question=Question(claim.text, space.names, claim.alphabet, at_least=lengths[0], up_to=lengths[-1]),
    )
    return verdict, claim, Recorded(claim.alphabet, case.symbols.astype(claim.alphabet.dtype))


def _refuted(verdict: SearchVerdict, case: Case, limit: AbstractContextManager[None]) -> SearchVerdict:
    _about(verdict, case)
    shrinker, reason = Shrinker(verdict.space, case), None
    try:
        with limit:
            shrinker.run()
    except OutOfTime, KeyboardInterrupt:
        reason = "Shrinking was cut short, so a simpler counterexample may be near."
    verdict, claim, past = _about(verdict, shrinker.best)
    witness = claim.alphabet.decode(past.symbols)
    margins, found = judge(claim, past)
    if margins is not None:
        raise InvalidInput(
            f"The claim failed on {abbreviated(witness)}, and then held on it. A predictor's function or a "
            "strategy must give the same result each time: it cannot keep a state of its own, or draw at random."
        )
    return replace(verdict, status="refuted", witness=witness, found=found, reason=reason)


def _undecided(
    verdict: SearchVerdict, seen: Outcome, case: Case | None, stopped: str | None
) -> SearchVerdict:
    space = verdict.space
    if not seen["admitted"] and stopped is None:
        cause = "the strategies' filters" if space.where is None else f"where={brief(space.where)}"
        raise InvalidInput(
            f"None of {seen['examples']:,} examples got past {cause}, so nothing was searched. Loosen that, or "
            'give more examples. For an equation, define one name by the others, as in q = "1 - p".'
        )
    reason = (
        f"No counterexample was found{'' if stopped is None else f' before {stopped}'}, which proves nothing."
    )
    if seen["checked_up_to"] >= space.up_to:
        reason = (
            "No counterexample was found, and every sequence was tried. Use verify to be told that it holds."
        )
    if seen["doubts"]:
        reason += f" Some cases were undecided or too large, and were passed over. {seen['doubt']}"
    verdict = replace(verdict, reason=reason)
    if case is None:
        return verdict
    verdict, claim, past = _about(verdict, case)
    verdict = replace(verdict, tightest=claim.alphabet.decode(past.symbols))
    with suppress(Undecided, TooLarge):
        verdict = replace(verdict, slack=verify_on(claim, past).slack)
    if covered := scope.number_of_sequences(
        len(claim.alphabet), case.setting.lengths[0], seen["checked_up_to"]
    ):
        verdict = replace(verdict, checked_up_to=seen["checked_up_to"], sequences=covered)
    return verdict
