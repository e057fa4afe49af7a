"""What the frontier must keep about a sequence, in order to give some terms their values."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from exactinduct.claims.evaluation import Evaluation
from exactinduct.claims.terms import RUNNING, Term
from exactinduct.exact import Real
from exactinduct.predictors import Alphabet
from exactinduct.predictors.automata import Automaton, Contexts, State
from exactinduct.predictors.forms import NeedCounts, NeedSteps, Stepped
from exactinduct.verification.batch import Batch, Tracker
from exactinduct.verification.counting import CountTracker
from exactinduct.verification.running import RunningTracker
from exactinduct.verification.stepping import StepTracker


@dataclass(frozen=True)
class _IsSymbol:
    symbol: int

    def __call__(self, state: State, symbol: int) -> bool:
        return symbol == self.symbol


class Plan:
    """The trackers for some terms, on sequences of about `horizon` symbols at most."""

    def __init__(
        self,
        terms: Iterable[Term],
        alphabet: Alphabet,
        horizon: int,
        evaluation: Callable[[Batch], Evaluation],
    ) -> None:
        self.alphabet, self.symbols = alphabet, len(alphabet)
        self.sums: dict[Term, Callable[[int], Real]] = {}  # each expectation by length, with its own frontier
        tallies: dict[Automaton, list[Any]] = {}
        stepped: dict[Stepped, set[bool]] = {}
        needs: list[Any] = list(dict.fromkeys(terms))
        seen = set(needs)
        for need in needs:
            if isinstance(need, NeedCounts):
                tallies.setdefault(need.automaton, []).append(need.tally)
            elif isinstance(need, NeedSteps):
                stepped.setdefault(need.predictor, set()).add(need.ahead)
            else:
                horizon += need.op in ("step", "next", "chance")
                fresh = [inner for inner in dict.fromkeys(self._needs(need)) if inner not in seen]
                seen.update(fresh)
                needs += fresh
        self.horizon, self._needed = horizon, len(needs)
        found = [need for need in needs if isinstance(need, Term)]
        self.has_sums = any(term.op == "E" for term in found)
        self.running = {term: RunningTracker(term, evaluation) for term in found if term.op in RUNNING}
        self.counted = {key: CountTracker(key, users, horizon) for key, users in tallies.items()}
        self.stepped = {
            f: StepTracker(f, probability=False in uses, ahead=True in uses) for f, uses in stepped.items()
        }
        self.trackers: list[Tracker] = [
            *self.running.values(),
            *self.counted.values(),
            *self.stepped.values(),
        ]
        self.only_counts = not (self.running or self.stepped)  # so no class carries a fraction

    def _needs(self, term: Term) -> Iterable[Hashable]:
        if term.op == "E":
            return
        yield from term.arguments
        if term.op == "count":
            yield NeedCounts(Contexts(self.symbols, ()), _IsSymbol(self.alphabet.place(term.detail)))
        elif term.predictor is not None:
            yield from term.predictor.needs(ahead=term.op != "P")

    @property
    def width(self) -> int:
        """About how many arrays the formulas make of the trackers."""
        return sum(tracker.width for tracker in self.trackers)

    @property
    def block(self) -> int:
        """How many classes to evaluate at once: enough to pay for Python, and few enough for the cache."""
        return max(64, min(2**17, 2**22 // (self._needed + self.width)))

    def empty(self) -> Batch:
        """The class of the empty sequence."""
        return Batch(self, np.zeros(1, np.int64), lambda _, tracker: tracker.initial()).settled()
