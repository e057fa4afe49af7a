"""`verify`: a claim on every sequence up to a length, or on one sequence."""

from dataclasses import replace
from typing import Any

from exactinduct.claims import Claim, Names, parse
from exactinduct.errors import Error, InvalidInput, Undecided, Undefined
from exactinduct.exact import Real
from exactinduct.exact.aggregates import largest
from exactinduct.exact.columns import Array
from exactinduct.limits import OutOfTime
from exactinduct.predictors.alphabet import AlphabetLike, SequenceLike, Symbols, abbreviated
from exactinduct.predictors.history import Recorded
from exactinduct.verification import scope
from exactinduct.verification.faults import fail, outcomes
from exactinduct.verification.least import Least
from exactinduct.verification.meaning import Meaning, plan_for
from exactinduct.verification.memory import OutOfMemory
from exactinduct.verification.sweep import Stretch, stretches
from exactinduct.verification.verdict import Finding, Question, Verdict

STOPS = (OutOfTime, OutOfMemory, MemoryError, KeyboardInterrupt)
_MOST_UNDECIDED = 200  # after this many classes, the hunt for a later refutation is given up


def verify(
    claim: str,
    names: Names = None,
    *,
    up_to: int | None = None,
    on: SequenceLike | None = None,
    at_least: int | None = None,
    alphabet: AlphabetLike | None = None,
    seconds: float | None = None,
    memory: int | str | None = None,
    progress: scope.Progress | None = None,
) -> Verdict:
    """Decide a claim for every sequence `up_to` a length, or `on` one sequence.

    A run that meets its `seconds` or `memory`, or is interrupted, is undecided and says how far the claim holds.

    >>> print(verify("P(Laplace()) >= P(KT())", up_to=8))
    refuted at 00 (shortest, then first in alphabet order)
      claimed  P(Laplace()) >= P(KT())
      found    1/3 < 3/8
      that is  0.3333333333 < 0.375, apart by 0.0416667
      scope    every sequence over '01' of length 1 to 8
    """
    parsed = parse_claim(claim, names, alphabet)
    scope.exactly_one(up_to=up_to, on=on)
    if on is not None and at_least is not None:
        raise InvalidInput("at_least= goes with up_to=, and not with one sequence. Leave it out.")
    with scope.effort(seconds, memory):
        if on is not None:
            return verify_on(parsed, scope.recorded(parsed, on))
        return verify_lengths(parsed, scope.lengths_of(parsed, up_to, at_least), progress)


def parse_claim(text: str, names: Names = None, alphabet: AlphabetLike | None = None) -> Claim:
    """A claim that is true or false of each sequence."""
    claim = parse(text, names, alphabet)
    if not claim.term.is_truth:
        raise InvalidInput(
            "This is a number, not a claim. Compare it, as in `... <= 1`, or use evaluate or worst."
        )
    if "parameter" in claim.term.uses:
        raise InvalidInput("The claim has a parameter with many values. Give it one, or use prove or search.")
    return claim


def _undecided(claim: Claim, described: str, **asked: Any) -> Verdict:
    question = Question(claim.text, claim.names, claim.alphabet, **asked)
    return Verdict(
        status="undecided",
        claim=claim.text,
        scope=described,
        unit=claim.unit,
        hints=claim.hints,
        question=question,
    )


def why_stopped(stop: BaseException) -> str:
    """The reason to give for a run that one of `STOPS` has ended."""
    if isinstance(stop, KeyboardInterrupt):
        return "The run was interrupted."
    return (
        str(stop)
        if isinstance(stop, Error)
        else "The machine ran out of memory. Set `memory=` below what it has."
    )


def judge(claim: Claim, past: Recorded) -> tuple[list[Real] | None, tuple[Finding, ...]]:
    """A claim on one sequence: its margins, or None if it is false, and the last comparisons that were made."""
    meaning = Meaning(past)
    try:
        margins = meaning.judge(claim.term)
    except Undefined as error:
        fail(error, past.alphabet.decode(past.symbols))
    made = meaning.comparisons[-3:]
    shown = [c for c in made[:-1] if not c.holds or claim.term.op == "implies"] + made[-1:]
    return margins, tuple(
        Finding(claim.written[c.term], c.left, c.term.detail, c.right, c.holds) for c in shown
    )


def verify_on(claim: Claim, past: Recorded) -> Verdict:
    """The verdict on one sequence."""
    verdict = _undecided(claim, f"one sequence of length {len(past):,} over {past.alphabet!r}", on=past)
    try:
        margins, found = judge(claim, past)
    except (Undecided, *STOPS) as stop:
        return replace(verdict, reason=why_stopped(stop), sequences=0)
    if margins is None:
        witness = past.alphabet.decode(past.symbols)
        return replace(verdict, status="refuted", witness=witness, found=found, sequences=0)
    try:
        slack = -largest([-margin for margin in margins]) if margins else None
    except (Undecided, *STOPS):
        slack = None
    tightest = None if slack is None or len(past) > 10_000 else past.alphabet.decode(past.symbols)
    return replace(verdict, status="holds", sequences=1, slack=slack, tightest=tightest)


class _Run:
    """What is known so far, as the lengths go by."""

    def __init__(self, claim: Claim, lengths: range) -> None:
        self.claim, self.lengths, self.holds_to = claim, lengths, lengths[0] - 1
        self.least: Least | None = Least()
        self.doubt: tuple[Symbols, Undecided] | None = None
        self.doubts = 0

    def check(self, stretch: Stretch) -> Symbols | None:
        """The first sequence of a stretch that refutes the claim, if there is one."""
        for indices, result in outcomes(stretch.batch, lambda group: Meaning(group).judge(self.claim.term)):
            if isinstance(result, list):
                self._offer([] if self.doubt else result, stretch, indices)
                continue
            sequence = stretch.member(int(indices[0]))
            if self.doubt is None:
                self.holds_to = len(sequence) - 1
            if result is None:
                return sequence
            if not isinstance(result, Undecided):
                fail(result, sequence)
            self.doubt, self.doubts = self.doubt or (sequence, result), self.doubts + len(indices)
        self.holds_to = self.holds_to if self.doubt else stretch.last
        return None

    def _offer(self, margins: list[Real], stretch: Stretch, indices: Array) -> None:
        if self.least is not None:
            try:
                for margin in margins:
                    self.least.offer(margin, stretch, indices)
            except Undecided:  # the claim can hold even though two of its margins cannot be ordered
                self.least = None


def verify_lengths(claim: Claim, lengths: range, progress: scope.Progress | None = None) -> Verdict:
    """The verdict on every sequence of these lengths."""
    first, last = lengths[0], lengths[-1]
    verdict = _undecided(claim, scope.describe(claim, lengths), at_least=first, up_to=last)
    verdict = replace(verdict, by_length=claim.by_length)
    run, witness, reason = _Run(claim, lengths), None, None
    try:
        for stretch in stretches(plan_for([claim.term], claim.alphabet, last), lengths):
            if (witness := run.check(stretch)) is not None or run.doubts > _MOST_UNDECIDED:
                break
            if progress is not None:
                progress(stretch.last, last)
    except STOPS as stop:
        reason = why_stopped(stop)
    if run.doubt is not None:
        reason = f"On {abbreviated(run.doubt[0])}: {run.doubt[1]}"
    covered = scope.number_of_sequences(len(claim.alphabet), first, run.holds_to)
    verdict = replace(
        verdict,
        checked_up_to=max(run.holds_to, 0) if covered or first == 1 else None,
        sequences=covered,
        reason=reason,
    )
    if witness is not None:
        return replace(
            verdict,
            status="refuted",
            witness=witness,
            minimal=run.doubt is None,
            found=_confirmed(claim, witness),
        )
    if run.holds_to < last:
        return verdict
    if run.least is None:
        return replace(
            verdict, status="holds", reason="Two margins were too close to order, so no slack is given."
        )
    return replace(verdict, status="holds", reason=None, slack=run.least.value, tightest=run.least.sequence)


def _confirmed(claim: Claim, witness: Symbols) -> tuple[Finding, ...]:
    """Both sides on a witness, computed from that sequence alone."""
    try:
        margins, found = judge(claim, Recorded.of(witness, claim.alphabet))
    except (Undecided, *STOPS):
        return ()
    if margins is not None:
        raise InvalidInput(
            f"The claim failed on {abbreviated(witness)}, and then held on it. A predictor's function must give "
            "the same row each time: it cannot keep a state of its own, or draw at random."
        )
    return found
