"""Trying cases: judging them exactly, scoring them by the guide, and counting the work in examples.

Work is counted from sizes and never from the clock, so that a number of examples reproduces a run.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from random import Random

import numpy as np

from exactinduct.claims import Claim
from exactinduct.errors import TooLarge, Undecided, Undefined
from exactinduct.exact.columns import Array
from exactinduct.limits import OutOfTime, check_time
from exactinduct.predictors.alphabet import abbreviated
from exactinduct.predictors.history import Recorded
from exactinduct.verification.batch import Batch, Level
from exactinduct.verification.faults import fail, outcomes
from exactinduct.verification.hunting.beam import Beam, symbols_per_example
from exactinduct.verification.hunting.guide import Guide, Style
from exactinduct.verification.hunting.space import Setting, Space, assigned, naming_values
from exactinduct.verification.meaning import plan_for
from exactinduct.verification.memory import OutOfMemory
from exactinduct.verification.sweep import Stretch

_DOUBT = 40  # the examples that an undecided or oversized case counts for
_NOWHERE = np.zeros(0, np.int64)


@dataclass(frozen=True)
class Case:
    """Parameters and a sequence. A lower `score` is nearer to a refutation, and any is lower than an unmet `where`."""

    setting: Setting
    symbols: Array = field(default_factory=_NOWHERE.copy)
    score: tuple[bool, float] = (False, np.inf)


class Refuted(BaseException):
    """A case is false. Like `Spent`, it ends the trials, and is no error for anything to catch on the way."""

    def __init__(self, case: Case) -> None:
        self.case = case


class Spent(BaseException):
    """The examples are used up."""


class Trials:
    """Some number of examples to spend, and what has been seen with them."""

    def __init__(self, space: Space, examples: int, random: Random) -> None:
        self.space, self.examples, self.random = space, examples, random
        self.spent = self.admitted = self.doubts = 0
        self.finished = 0  # what was spent before the step in hand
        self.doubt: str | None = None  # the first
        self.closest: Case | None = None  # scored by its slack itself
        self.reach = space.up_to  # no longer sequence is tried, once one has met a limit
        self.checked_up_to = -1  # all sequences up to this length were tried in the last scan
        self.style = Style()
        self._pace = 0

    def _begin(self) -> None:
        if self.spent >= self.examples:
            raise Spent
        self.finished = self.spent
        check_time()

    def _spend(self, examples: int) -> None:
        self.spent = min(self.spent + examples, self.examples)

    def _is_closest(self, distance: float, length: int) -> bool:
        best = self.closest
        return best is None or (distance, length) < (best.score[1], len(best.symbols))

    def _doubted(self, setting: Setting, sequence: str, error: Exception) -> None:
        self.doubts += 1
        self.doubt = (
            self.doubt or f"{sequence}{' with ' * bool(setting.values)}{assigned(setting.values)}: {error}"
        )

    @contextmanager
    def _guarded(self, setting: Setting, length: int) -> Iterator[None]:
        """Name the parameters in an error, and go on with shorter sequences after meeting a limit."""
        try:
            with naming_values(setting.values):
                yield
        except OutOfTime:
            raise
        except TooLarge as error:
            self._doubted(setting, f"On length {length:,}", error)
            self.reach = min(self.reach, length * 3 // 5)
            self._spend(_DOUBT)

    def _judged(self, claim: Claim, history: Recorded | Batch) -> Array | None:
        guide = Guide(history)
        return guide.distance(claim.term, False, self.style) if guide.truth(claim.term) else None

    def pace(self, claim: Claim) -> int:
        """`symbols_per_example`, at the first values that were met."""
        self._pace = self._pace or symbols_per_example(claim)
        return self._pace

    def one(self, setting: Setting, symbols: Array = _NOWHERE) -> Case:
        """Try one sequence."""
        self._begin()
        if (claim := setting.claim) is None:
            self._spend(1)
            return Case(setting, symbols, (True, setting.miss))
        if len(symbols) not in setting.lengths:  # the first length in scope can change with a parameter
            self._spend(1)
            return Case(setting, symbols)
        self.admitted += 1
        symbols, distances = (symbols % len(claim.alphabet)).astype(np.int64), np.full((2, 1), np.inf)
        with self._guarded(setting, len(symbols)):
            try:
                found = self._judged(claim, Recorded(claim.alphabet, symbols.astype(claim.alphabet.dtype)))
            except Undefined as error:
                fail(error, claim.alphabet.decode(symbols))
            except Undecided as error:
                self._doubted(setting, f"On {abbreviated(claim.alphabet.decode(symbols))}", error)
                self._spend(_DOUBT)
            else:
                self._spend(1 + len(symbols) // self.pace(claim))
                if found is None:
                    raise Refuted(Case(setting, symbols))
                if self._is_closest(distance := (distances := found)[0].item(), len(symbols)):
                    self.closest = Case(setting, symbols, (False, distance))
        return Case(setting, symbols, (False, distances[1].item()))

    def scan(
        self,
        setting: Setting,
        lengths: range,
        examples: int,
        *,
        whole: bool = False,
        prefix: Array = _NOWHERE,
    ) -> Case:
        """The best sequence that the frontier finds for about this many examples: of these lengths, if it gets there.

        Every sequence is tried while that is cheap. After that only a beam goes on, unless the scan is to be `whole`.
        """
        if (claim := setting.claim) is None:
            return self.one(setting)
        self.admitted += 1
        best, stop, self.checked_up_to = Case(setting), self.spent + examples, lengths[0] - 1
        beam = Beam(plan_for([claim.term], claim.alphabet, lengths[-1]), prefix, lengths[-1], examples)
        breadth = examples if whole else self.random.choice((2, 4, 8))  # what one length may cost
        wanted: Sequence[int] = lengths if beam.listed else range(len(prefix), lengths[-1] + 1)
        if beam.listed and not whole and (many := int(examples / beam.cost(beam.listed))) < len(lengths):
            wanted = sorted({lengths[-1], *self.random.sample(lengths, max(many - 1, 0))})
        levels: list[Level] = []
        work = 0.0
        for length in wanted:
            self._begin()
            doubts = self.doubts
            with self._guarded(setting, length):
                try:
                    levels.append(beam.level(length))
                except OutOfMemory:  # single sequences can still go further
                    self._spend(examples)
                    break
                capacity = beam.rate * breadth
                work += beam.cost(size := levels[-1].batch.size)
                crowded = not beam.listed and size * beam.plan.symbols > capacity
                if crowded or length == wanted[-1] or work > min(8 + 2 * beam.overhead, stop - self.spent):
                    self._spend(int(work))
                    scores, found = self._stretch(setting, Stretch(levels), lengths, beam.overhead)
                    best = found if len(best.symbols) not in lengths or found.score < best.score else best
                    if whole and self.doubts == doubts:
                        self.checked_up_to = length
                    if self.spent >= stop or (crowded and whole):
                        break
                    if crowded:
                        beam.keep(self._promising(scores[-size:], capacity // beam.plan.symbols // 8))
                    levels, work = [], 0.0
            if self.doubts > doubts:
                break
        return best

    def _promising(self, scores: Array, width: int) -> Array:
        """The places of the best classes, and of a few others, since the best so far may lead nowhere."""
        order = np.argsort(scores, kind="stable")
        others = [self.random.randrange(len(order)) for _ in range(width // 4)]
        return np.unique(np.concatenate([order[: max(width, 1)], order[others]]))

    def _stretch(
        self, setting: Setting, stretch: Stretch, lengths: range, overhead: int
    ) -> tuple[Array, Case]:
        """The scores of some classes, and the best of them: of these lengths, or else of the last."""
        claim, batch = setting.claim, stretch.batch
        assert claim is not None
        distances, asked = np.full((2, batch.size), np.inf), batch.lengths >= setting.lengths[0]
        events = []
        for indices, result in outcomes(batch, lambda group: self._judged(claim, group)):
            self._spend(overhead)
            if isinstance(result, np.ndarray):
                distances[:, indices] = result
            elif asked[indices[-1]]:
                events.append((int(indices[asked[indices]][0]), result))

        def case(index: int, score: float = np.inf) -> Case:
            symbols = claim.alphabet.encode(stretch.member(index)).astype(np.int64)
            return Case(setting, symbols, (False, score))

        for index, event in sorted(events, key=lambda pair: pair[0]):
            if event is None:
                raise Refuted(case(index))
            if not isinstance(event, Undecided):
                fail(event, stretch.member(index))
            self._doubted(setting, f"On {abbreviated(stretch.member(index))}", event)
            self._spend(_DOUBT)
        if asked.any():
            index = int((places := np.flatnonzero(asked))[distances[0, places].argmin()])
            if self._is_closest(distance := distances[0, index].item(), int(batch.lengths[index])):
                self.closest = case(index, distance)
        scores = distances[1]
        places = np.flatnonzero(batch.lengths >= min(lengths[0], stretch.last))
        index = int(places[scores[places].argmin()])
        return scores, case(index, scores[index].item())
