"""Climbs: each from a few random cases toward a refutation, for as long as the slack keeps falling."""

import math
from contextlib import suppress
from itertools import count
from operator import attrgetter

import numpy as np

from exactinduct.claims import Claim
from exactinduct.claims.terms import OF_SEQUENCE
from exactinduct.errors import InvalidInput
from exactinduct.exact.columns import Array
from exactinduct.verification.hunting import sequences
from exactinduct.verification.hunting.guide import TIED, Style
from exactinduct.verification.hunting.intervals import Interval
from exactinduct.verification.hunting.space import Point, Setting
from exactinduct.verification.hunting.trials import Case, Trials
from exactinduct.verification.meaning import plan_for

_PROGRESS = 0.02  # the fall in the logarithm of the slack that is worth going on for
_ENDING = 12  # examples
_score = attrgetter("score")


def climb(trials: Trials, number: int) -> None:
    """Climb again and again, until a case is false or the examples are spent.

    Most climbs keep to a band of lengths. Otherwise they would all slide to the short sequences, where a bound
    that grows with the length has little slack and no counterexample.
    """
    random = trials.random
    patience, relative = (12, 24, 16, 48)[number % 4], random.random() < 0.5
    for turn in count(number * 5):
        top, middle = trials.reach, sequences.any_scale(random, trials.reach)
        long = [(top, top), (top * 3 // 4, top), (top // 2, top)]
        short = [(0, top), (middle // 2, middle), (0, min(top, 8))]
        relative = random.random() < 0.5 if turn % 2 else not relative
        style = Style(relative, shun_ties=random.random() < 0.4, in_order=random.random() < 0.5)
        style = style._replace(focus=turn // 3 if turn % 3 else None)
        band, periodic = (short if turn % 2 else long)[turn // 2 % 3], turn % 4 == 2 and top >= 12
        Climb(trials, patience // (1 + 2 * (turn % 2)), band, style, periodic=periodic).run()


class Climb:
    """It changes the sequence, the parameters or both, and favours the kind of move that has lately helped."""

    def __init__(
        self, trials: Trials, patience: int, band: tuple[int, int], style: Style, *, periodic: bool = False
    ) -> None:
        self.trials, self.space, self.random, self.band = trials, trials.space, trials.random, band
        trials.style, self.periodic, parameters = style, periodic, self.space.parameters
        self.intervals = {name: each for name, each in parameters.items() if isinstance(each, Interval)}
        self.drawn = len(parameters) - len(self.intervals)
        self.patience = patience * max(1 + len(self.intervals) + 3 * self.drawn, 3)
        self.steps: dict[object, float] = {}  # for each direction
        self.trail: list[Case] = []  # the cases accepted since the sequence last changed

    def run(self, first: Point | None = None) -> None:
        """Climb until the patience runs out."""
        trials, random, parameters = self.trials, self.random, self.space.parameters
        starts = self.patience // (1 if self.periodic or (self.drawn and random.random() < 0.5) else 6)
        self.best = min((self.tried(first or self._sampled()) for _ in range(2 + starts)), key=_score)
        moves = {self.new_sequence: 1.0, self.new_pattern: 0.5, self.new_ending: 0.5}
        moves = {self.new_pattern: 2.0} if self.periodic else moves
        moves |= {self.new_values: 1.0} if parameters else {}
        moves |= {self.new_both: 1.0} if self.drawn else {}
        luck, costs = dict.fromkeys(moves, 0.2), dict.fromkeys(moves, 1) | {self.new_ending: _ENDING}
        scanned = self.rescan() if random.random() < 0.4 and not self.periodic else None
        mark, idle = self.best.score, 0
        while idle < self.patience:
            [move] = random.choices(list(moves), [(0.08 * moves[m] + luck[m]) / costs[m] for m in moves])
            if parameters and not self._has_choice_of_sequence():
                move = self.new_values
            before, spent = self.best.score, trials.spent
            self.offer(move())
            fall = _PROGRESS if self.best.score[0] != before[0] else before[1] - self.best.score[1]
            costs[move], idle = max(trials.spent - spent, 1), idle + 1
            luck[move] += 0.15 * ((min(fall / _PROGRESS, 1) if fall > 0 else 0) - luck[move])
            if idle == self.patience and scanned is not self.best.setting and random.random() < 0.4:
                scanned = self.rescan()
            if self.best.score < (mark[0], mark[1] - _PROGRESS):
                mark, idle = self.best.score, 0

    def _has_choice_of_sequence(self) -> bool:
        if (claim := self.best.setting.claim) is None:
            return False
        return bool(
            claim.term.uses & OF_SEQUENCE or (claim.term.uses and len(self.lengths(self.best.setting)) > 1)
        )

    def lengths(self, setting: Setting) -> range:
        """The lengths of this climb."""
        last = max(min(self.band[1], self.trials.reach), setting.lengths[0])
        return range(min(max(self.band[0], setting.lengths[0]), last), last + 1)

    def offer(self, case: Case) -> None:
        """Move to a case unless it is worse. Equal ones let the climb drift across a plateau."""
        if case.score <= self.best.score:
            same = case.symbols.tobytes() == self.best.symbols.tobytes()
            self.trail, self.best = [*self.trail[-7:], self.best] if same else [], case

    def tried(self, point: Point, like: Case | None = None) -> Case:
        """Some values of the parameters: on the sequence of an earlier case, or on a new one."""
        setting, random = self.space.setting(point), self.random
        if (claim := setting.claim) is None:
            return self.trials.one(setting)
        lengths = self.lengths(setting)
        if like is not None and like.setting.claim is not None:
            return self.trials.one(setting, sequences.fitted(random, like.symbols, lengths))
        found = (
            self._typical(setting, claim, lengths)
            if random.random() < (0.9 if self.drawn else 0.15)
            else None
        )
        if found is None:
            found = sequences.fresh(random, len(claim.alphabet), lengths, periodic=self.periodic)
        return self.trials.one(setting, found)

    def _typical(self, setting: Setting, claim: Claim, lengths: range) -> Array | None:
        """What one of the claim's own predictors expects: a drawn one, if there is one."""
        random = self.random
        sources = [f for term in claim.term.walk() if (f := term.predictor) and f.kind == "distribution"]
        sources = [f for f in sources if any(f is value for value in setting.values.values())] or sources
        if sources:
            source, length = random.choice(sources), random.choice(lengths)
            with suppress(InvalidInput):  # a predictor's own fault is reported when a case meets it
                return sequences.typical(
                    random, source, length, likeliest=self.periodic or random.random() < 0.6
                )
        return None

    def rescan(self) -> Setting:
        """Give the frontier its turn at the present values. A beam that falls short is drawn out."""
        setting = self.best.setting
        if self._has_choice_of_sequence():
            examples = self.patience // 2 if self.space.parameters else 2 * self.patience
            self.offer(self._scanned(setting, examples))
        return setting

    def _scanned(self, setting: Setting, examples: int) -> Case:
        found = self.trials.scan(setting, lengths := self.lengths(setting), examples)
        if len(found.symbols) in lengths:
            return found
        longer = (sequences.fitted(self.random, found.symbols, lengths) for _ in range(2 + examples // 8))
        return min((self.trials.one(setting, symbols) for symbols in longer), key=_score)

    def new_sequence(self) -> Case:
        """The same parameters, on a sequence nearby."""
        setting, symbols = self.best.setting, self.best.symbols
        for _ in range(4 if setting.claim else 0):
            assert setting.claim is not None
            symbols = sequences.varied(
                self.random, symbols, len(setting.claim.alphabet), self.lengths(setting)
            )
            if symbols.tobytes() != self.best.symbols.tobytes():
                break
        return self.trials.one(setting, symbols)

    def new_pattern(self) -> Case:
        """The same parameters, on a periodic sequence. One change to its pattern acts all along it."""
        if (claim := self.best.setting.claim) is None:
            return self.trials.one(self.best.setting)
        return self.trials.one(
            self.best.setting, sequences.repeated(self.random, self.best.symbols, len(claim.alphabet))
        )

    def new_ending(self) -> Case:
        """Take a few symbols out, and let the frontier try every way to go on: many changes at one stroke."""
        setting, symbols, random = self.best.setting, self.best.symbols, self.random
        if setting.claim is None or not plan_for([setting.claim.term], setting.claim.alphabet, 1).only_counts:
            return self.new_sequence()
        size = min(random.randint(4, 12), len(symbols))
        out = random.choice(
            [range(len(symbols) - size, len(symbols)), random.sample(range(len(symbols)), size)]
        )
        band = self.lengths(setting)
        lengths = range(band[0], min(len(symbols) + size, band[-1]) + 1) or band
        found = self.trials.scan(setting, lengths, _ENDING, prefix=np.delete(symbols, list(out)))
        return found if len(found.symbols) in band else Case(setting, symbols)

    def new_both(self) -> Case:
        """Parameters nearby, on a new sequence: a chain of another shape needs another path."""
        return self.tried(self._varied(self.random.choice(list(self.space.parameters))))

    def new_values(self) -> Case:
        """The same sequence, with parameters nearby."""
        random, best = self.random, self.best
        name, kind = random.choice(list(self.space.parameters)), random.random()
        if name not in self.intervals or kind < 0.2 or None in best.setting.point.values():
            return self.tried(self._varied(name), best)
        if kind < 0.45 and self.trail:
            return self.tried(self._onward(), best)
        way: dict[str, float] = {name: 1}
        key: object = name
        if kind > 0.9 and len(self.intervals) > 1:
            key, way = None, {each: random.gauss(0, 1) for each in self.intervals}
        elif kind > 0.72 and len(self.intervals) > 1:  # constraints and ties tend to lie along a diagonal
            first, second = sorted(random.sample(list(self.intervals), 2))
            way = {first: 1, second: random.choice((1, 1, -1))}
            key = first, second, way[second]
        step = self.steps.get(key, 0.2)
        size = step * random.choice((-1, 1)) * random.uniform(0.5, 1.5)
        for side in (size, -size):
            shifts = {each: side * share for each, share in way.items()}
            if (
                found := self.tried(self._shifted(shifts, 0.25 if len(way) == 1 else 1e-4), best)
            ).score < best.score:
                break
        self.steps[key] = min(step * (0.3 if found.score > best.score else 2), 0.5)
        return found

    def _sampled(self) -> Point:
        return {name: parameter.sample(self.random) for name, parameter in self.space.parameters.items()}

    def _varied(self, name: str) -> Point:
        point = self.best.setting.point
        if None in point.values():
            return self._sampled()
        return {**point, name: self.space.parameters[name].varied(point[name], self.random)}

    def _shifted(self, shifts: dict[str, float], give: float) -> Point:
        point = self.best.setting.point
        return point | {
            name: self.intervals[name].moved(point[name], by, give) for name, by in shifts.items()
        }

    def _onward(self) -> Point:
        """Further along the way that the climb has come: often as far as a straight line says the slack lasts."""
        random, best = self.random, self.best
        earlier, factor = random.choice(self.trail), random.choice((0.5, 1.0, 2.0))
        if None in earlier.setting.point.values():
            return best.setting.point
        fall = earlier.score[1] - best.score[1]
        if (
            earlier.score[0] == best.score[0]
            and 1e-9 < fall < 40
            and best.score[1] > TIED
            and random.random() < 0.6
        ):
            factor = random.choice((1.0, 1.0, 1.1, 2.0)) / math.expm1(fall)
        come = {
            name: interval.apart(earlier.setting.point[name], best.setting.point[name])
            for name, interval in self.intervals.items()
        }
        return self._shifted(
            {name: by * factor for name, by in come.items()}, random.choice((0.1, 0.01, 1e-4))
        )
