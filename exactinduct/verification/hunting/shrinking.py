"""From a counterexample to one with a shorter sequence and simpler parameters. Every step is judged exactly."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any

import numpy as np

from exactinduct.errors import Error
from exactinduct.exact.columns import Array
from exactinduct.limits import check_time
from exactinduct.verification.hunting.climbing import Climb
from exactinduct.verification.hunting.guide import Style
from exactinduct.verification.hunting.intervals import Interval
from exactinduct.verification.hunting.space import Point, Setting, Space
from exactinduct.verification.hunting.trials import Case, Refuted, Spent, Trials

_EXAMPLES = 3000
_FULL_SCAN, _QUICK_SCAN = 150, 12
_FEW = 8  # lengths
_SHORT = 2  # up to this length, a scan costs little more than one sequence


def rounded(space: Space, case: Case) -> Case:
    """The closest case, or a closer one: at the simple values that a climb was heading for, or on a short sequence."""
    trials = Trials(space, _QUICK_SCAN * len(space.parameters), Random(0))
    with suppress(Spent):
        trials.one(case.setting, case.symbols)
        for name, parameter in space.parameters.items():
            for stored in islice(parameter.simpler(case.setting.point[name]), 6):
                with suppress(Error):
                    point = {**(trials.closest or case).setting.point, name: parameter.restored(stored)}
                    trials.one(space.setting(point), case.symbols)
        with suppress(Error):
            setting = (trials.closest or case).setting
            trials.scan(setting, setting.lengths[:_FEW], _QUICK_SCAN, whole=True)
    return trials.closest or case


class Shrinker:
    """`best` is always a counterexample: the shortest so far, then the simplest, then the first in alphabet order."""

    def __init__(self, space: Space, case: Case) -> None:
        self.space, self.best = space, case
        self.trials = Trials(space, _EXAMPLES, Random(0))
        self._scanned: Setting | None = None
        self._minimal = False

    def run(self) -> None:
        """Shrink until nothing helps, or the examples for it are spent."""
        with suppress(Spent):
            self._simplify()
            while self.space.parameters and any(map(self._climb, (0.25, 0.6, 0.9))):
                self._simplify()
        self.trials.examples += _EXAMPLES // 4
        with suppress(Spent):
            self._earlier()

    def _simplify(self) -> None:
        before = None
        while before is not self.best:
            before = self.best
            self._shorter()
            for name in self.space.parameters:
                self._simpler(name)

    def _climb(self, share: float) -> bool:
        """A much shorter sequence may need quite other parameters."""
        start, last = self.best.setting, int(len(self.best.symbols) * share)
        if last < max(start.lengths[0], 4):
            return False
        self.trials.reach = last
        return self._improves(lambda: Climb(self.trials, 8, (last * 3 // 4, last), Style()).run(start.point))

    def _order(self, case: Case) -> Any:
        parts = (self.space.parameters[name].complexity(x) for name, x in case.setting.point.items())
        return len(case.symbols), sum(parts), case.symbols.tolist()

    def _improves(self, attempt: Callable[[], object]) -> bool:
        try:
            attempt()
        except Refuted as found:
            if self._order(found.case) < self._order(self.best):
                self.best = found.case
                return True
        except Error:  # a case on which the claim is undefined is no counterexample
            self.trials.spent += 1
            check_time()
        return False

    def _on(self, symbols: Array) -> bool:
        setting = self.best.setting
        return len(symbols) in setting.lengths and self._improves(lambda: self.trials.one(setting, symbols))

    def _no_longer(self, setting: Setting) -> range:
        return range(setting.lengths[0], len(self.best.symbols) + 1)

    def _with(self, point: Point, scan: bool) -> bool:
        """Try other parameters: on the same sequence, and perhaps on all that are no longer."""

        def attempt() -> None:
            setting, symbols = self.space.setting(point), self.best.symbols
            self.trials.one(setting, symbols)
            if scan and len(symbols) in setting.lengths:
                self.trials.scan(setting, self._no_longer(setting), _QUICK_SCAN, whole=True)

        return self._improves(attempt)

    def _simpler(self, name: str) -> None:
        parameter, failed = self.space.parameters[name], 0
        while True:
            for stored in islice(parameter.simpler(self.best.setting.point[name]), failed, None):
                scan = failed < 3 or len(self.best.symbols) <= _SHORT
                if any(self._with(point, scan) for point in self._moved(name, parameter.restored(stored))):
                    break
                failed += 1
            else:
                return

    def _moved(self, name: str, value: Any) -> Iterator[Point]:
        """One parameter at a new value: alone, and then with the others in step, so that a tie between them lasts."""
        point = self.best.setting.point
        yield {**point, name: value}
        intervals = {other: x for other, x in self.space.parameters.items() if isinstance(x, Interval)}
        for side in (1, -1) if name in intervals and len(intervals) > 1 else ():
            moved = {other: point[other] + side * (value - point[name]) for other in intervals}
            yield point | {other: x for other, x in moved.items() if x in intervals[other]} | {name: value}

    def _is_minimal(self) -> bool:
        """Whether the frontier has shown that the sequence is the first to fail at these parameters."""
        if self._scanned is not self.best.setting:
            self._scanned = setting = self.best.setting
            lengths = self._no_longer(setting)
            found = self._improves(lambda: self.trials.scan(setting, lengths, _FULL_SCAN, whole=True))
            self._minimal = found or self.trials.checked_up_to >= lengths[-1] - 1
        return self._minimal

    def _shorter(self) -> None:
        size = max(len(self.best.symbols) // 2, 1)
        while size and not self._is_minimal():
            symbols = self.best.symbols
            length = len(symbols) - size
            starts = np.unique(
                np.linspace(0, max(length, 0), min(2 * len(symbols) // size + 1, 24)).astype(int)
            )
            cuts = (np.delete(symbols, slice(start, start + size)) for start in starts[::-1].tolist())
            thinned = symbols[np.arange(max(length, 0)) * len(symbols) // max(length, 1)]
            if length < 0 or not (any(map(self._on, cuts)) or self._on(thinned)):
                size //= 2

    def _earlier(self) -> None:
        """Long runs read better than noise, and come earlier in alphabet order."""
        size = len(self.best.symbols)
        while size and not self._is_minimal() and len(self.best.symbols) // size <= 64:
            for start in range(0, len(self.best.symbols), size):
                for tidy in (np.zeros_like, np.sort):
                    symbols = self.best.symbols.copy()
                    symbols[start : start + size] = tidy(symbols[start : start + size])
                    if (symbols != self.best.symbols).any():
                        self._on(symbols)
            size //= 2
        self._shorter()
