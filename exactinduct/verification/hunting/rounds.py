"""A search is a list of rounds, each a pure function of the seed and its number, so that they can run anywhere."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import Any

import numpy as np

from exactinduct.errors import Error, brief
from exactinduct.limits import DEFAULTS, Limit, OutOfTime, check_time
from exactinduct.verification.hunting import sequences
from exactinduct.verification.hunting.climbing import climb
from exactinduct.verification.hunting.space import Space
from exactinduct.verification.hunting.trials import Case, Refuted, Spent, Trials
from exactinduct.verification.memory import memory_limit

ROUND = 1000  # examples
_FIRST_SCAN = 100
type Outcome = dict[str, Any]  # of one round or of several, as JSON; checkpoints hold it

NOTHING: Outcome = {
    "examples": 0,
    "admitted": 0,  # how many met the constraint
    "doubts": 0,
    "doubt": None,
    "closest": None,
    "witness": None,
    "checked_up_to": -1,
}


def merged(first: Outcome, second: Outcome) -> Outcome:
    """The outcome of some rounds, and then some more."""
    cases = [case for case in (first["closest"], second["closest"]) if case]
    return {
        **{key: first[key] + second[key] for key in ("examples", "admitted", "doubts")},
        **{key: first[key] or second[key] for key in ("doubt", "witness")},
        "closest": min(cases, key=lambda case: (case["distance"], len(case["symbols"])), default=None),
        "checked_up_to": max(first["checked_up_to"], second["checked_up_to"]),
    }


def restored(space: Space, stored: Any) -> Case:
    """The case that an outcome holds."""
    point = {name: each.restored(stored["values"][name]) for name, each in space.parameters.items()}
    return Case(space.setting(point), np.array(stored["symbols"], np.int64))


def tasks(examples: int | None) -> Iterator[tuple[int, int]]:
    """The number of each round, and its examples."""
    if examples is None:
        return ((number, ROUND) for number in count())
    return ((start // ROUND, min(ROUND, examples - start)) for start in range(0, examples, ROUND))


@dataclass(frozen=True)
class Rounds:
    """Call it with one of `tasks`. If it is stopped within a round, the exception has the `outcome` so far."""

    space: Space
    seed: int
    memory: int | str

    def __call__(self, task: tuple[int, int]) -> Outcome:
        number, examples = task
        trials = Trials(self.space, examples, Random(f"{self.seed} {number}"))
        witness, checked = None, -1
        try:
            with memory_limit(self.memory), suppress(Spent):
                if not number and not self.space.parameters:
                    setting = self.space.setting({})
                    try:
                        trials.scan(setting, setting.lengths, _FIRST_SCAN, whole=True)
                    finally:
                        checked = trials.checked_up_to
                if checked < self.space.up_to:
                    climb(trials, number)
        except Refuted as found:
            witness = found.case
        except (OutOfTime, KeyboardInterrupt) as stop:
            vars(stop)["outcome"] = self._outcome(trials, None, checked) | {"examples": trials.finished}
            raise
        return self._outcome(trials, witness, checked)

    def _outcome(self, trials: Trials, witness: Case | None, checked: int) -> Outcome:
        return {
            "examples": trials.spent,
            "admitted": trials.admitted,
            "doubts": trials.doubts,
            "doubt": trials.doubt,
            "closest": self._stored(trials.closest),
            "witness": self._stored(witness),
            "checked_up_to": checked,
        }

    def _stored(self, case: Case | None) -> Any:
        if case is None:
            return None
        values = {name: self.space.parameters[name].stored(x) for name, x in case.setting.point.items()}
        return {"values": values, "symbols": case.symbols.tolist(), "distance": min(case.score[1], 1e300)}

    def problem(self, examples: int | None) -> Any:
        """All that the outcomes depend on. A checkpoint of whole rounds serves a run of any number of them."""
        space = self.space
        asked = [
            space.claim,
            space.where,
            space.up_to,
            space.at_least,
            space.alphabet and list(space.alphabet),
        ]
        fixed = {name: _described(value) for name, value in space.names.items() if name not in space.ranges}
        changed = {name: value for name in DEFAULTS if (value := Limit(name).value) != DEFAULTS[name]}
        ending = examples if examples and examples % ROUND else None
        return ["search", 1, asked, fixed, list(self._probes()), self.seed, ending, str(self.memory), changed]

    def _probes(self) -> Iterator[Any]:
        """A strategy or a user's function has no text that says what it is, so it is known by what it gives."""
        random = Random(0)
        for _ in range(24):
            point = {name: each.sample(random) for name, each in self.space.parameters.items()}
            try:
                setting = self.space.setting(point)
            except Error:
                check_time()
                continue
            yield {name: _described(value) for name, value in setting.values.items()}
            if setting.claim is not None:
                symbols = sequences.fresh(
                    random, len(setting.claim.alphabet), range(min(self.space.up_to, 32) + 1)
                )
                for f in (term.predictor for term in setting.claim.term.walk()):
                    if f is not None and " at 0x" in repr(f):
                        with suppress(Error):
                            yield str(f.probability(f.alphabet.decode(symbols)))


def _described(value: Any) -> str:
    return re.sub(r" at 0x[0-9a-fA-F]+", "", value if isinstance(value, str) else brief(value, 10**9))
