"""Whether two chains end up distinguishable: a decision procedure on the product of their automata.

Keep the edges to which the generator gives positive probability. Almost every run ends in a closed class, and
visits each of its pairs infinitely often. So the L2 distance diverges exactly if that class has a pair with
different rows. A pair whose rows have disjoint supports settles the matter at once, and is made a class of its own.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from exactinduct.errors import InvalidInput
from exactinduct.exact import Q, fraction
from exactinduct.exact.linear import absorption, closed_classes
from exactinduct.exact.rational import ONE, ZERO
from exactinduct.learning.arguments import finite_state
from exactinduct.limits import check_time
from exactinduct.predictors.alphabet import SequenceLike, Symbols, abbreviated
from exactinduct.predictors.automata import State
from exactinduct.predictors.base import Predictor, RuledOut, same_alphabet
from exactinduct.predictors.chains import FiniteState
from exactinduct.predictors.history import Recorded
from exactinduct.predictors.results import Result
from exactinduct.predictors.states import STATES

type Pair = tuple[State, State | None]  # the generator's state, and the rival's while it has a row
_RULED_OUT = -1  # a state of the product, which stands for every run on which the rival gave a symbol 0


@dataclass(frozen=True)
class ClosedClass:
    """Pairs (state of f, state of g) that tell the two apart, and the shortest `word` that leads into them.

    None stands for a rival that has ruled out the past and has no row.
    """

    pairs: list[tuple[Hashable, Hashable]]
    word: Symbols


@dataclass(frozen=True)
class _Sources:
    """Two chains, the first of which generates the data."""

    generator: FiniteState
    rival: FiniteState

    def pair(self, state: State, other: State | None) -> Pair:
        return state, other if other in self.rival.rows else None

    def advance(self, pair: Pair, symbol: int) -> Pair:
        other = None if pair[1] is None else self.rival.automaton.advance(pair[1], symbol)
        return self.pair(self.generator.automaton.advance(pair[0], symbol), other)

    def disjoint(self, pair: Pair) -> bool:
        rows = self.generator.rows[pair[0]], () if pair[1] is None else self.rival.rows[pair[1]]
        return not any(p and q for p, q in zip(*rows, strict=False))

    def differ(self, pair: Pair) -> bool:
        return pair[1] is None or self.generator.rows[pair[0]] != self.rival.rows[pair[1]]


class _Run:
    """The product chain under one generator, from the end of a prefix that the generator allows."""

    def __init__(self, sources: _Sources, past: Recorded) -> None:
        self.sources, generator, rival = sources, sources.generator, sources.rival
        self.refuted = not past.likelihood(rival)
        if self.refuted:  # only then can the prefix hold a pair with disjoint supports
            self.start = sources.pair(generator.automaton.start, rival.automaton.start)
            for symbol in past.symbols.tolist():
                if sources.disjoint(self.start):
                    break
                self.start = sources.advance(self.start, symbol)
        else:
            self.start = sources.pair(*(h.automaton.run(past.symbols)[1] for h in (generator, rival)))

    @cached_property
    def _product(self) -> tuple[list[Pair], list[tuple[int, int]], list[list[tuple[int, Q, bool]]]]:
        """The pairs, nearest first; how each is first reached; and its edges, marked where the rival has 0."""
        sources, pairs, ways, edges = self.sources, [self.start], [(0, 0)], []
        numbers = {self.start: 0}
        for here, pair in enumerate(pairs):
            check_time()
            STATES.check(len(pairs), "The number of pairs of states")
            if pair[1] is None or sources.disjoint(pair):
                edges.append([(here, ONE, True)])
                continue
            edges.append([])
            for y, (p, q) in enumerate(
                zip(sources.generator.rows[pair[0]], sources.rival.rows[pair[1]], strict=True)
            ):
                if p:
                    there = numbers.setdefault(following := sources.advance(pair, y), len(pairs))
                    if there == len(pairs):
                        pairs.append(following)
                        ways.append((here, y))
                    edges[-1].append((there, p, not q))
        return pairs, ways, edges

    def _chain(self, *, stop_at_zero: bool) -> dict[int, dict[int, Q]]:
        chain: dict[int, dict[int, Q]] = {}
        for here, edges in enumerate(self._product[2]):
            row = chain[here] = {}
            for there, p, zero in edges:
                target = _RULED_OUT if zero and stop_at_zero else there
                row[target] = row.get(target, ZERO) + p
        return chain

    @cached_property
    def telling(self) -> list[list[int]]:
        """The closed classes in which the rows differ somewhere, nearest first."""
        pairs, classes = self._product[0], closed_classes(self._chain(stop_at_zero=False))
        return sorted(sorted(part) for part in classes if any(self.sources.differ(pairs[i]) for i in part))

    def chance(self, *, distinguishable: bool, ruled_out: bool) -> Fraction:
        """The probability that at least one of the events asked for happens."""
        if ruled_out and self.refuted:
            return fraction(1)
        targets = {i for part in self.telling for i in part} if distinguishable else set()
        return fraction(absorption(self._chain(stop_at_zero=ruled_out), targets | {_RULED_OUT})[0])

    def classes(self, *, swapped: bool) -> list[ClosedClass]:
        pairs, ways, _ = self._product
        generator, rival = self.sources.generator, self.sources.rival
        found = []
        for part in self.telling:
            word, here = [], part[0]
            while here:
                here, symbol = ways[here]
                word.append(symbol)
            named = [
                (generator.state_name(state), None if other is None else rival.state_name(other))
                for state, other in map(pairs.__getitem__, part)
            ]
            found.append(
                ClosedClass(
                    [(b, a) if swapped else (a, b) for a, b in named], rival.alphabet.decode(word[::-1])
                )
            )
        return found

    def along(self, cycle: list[int]) -> bool:
        """Whether the distance diverges, or supports are disjoint, when a cycle is repeated for ever."""
        rounds: dict[Pair, int] = {}
        differing, pair = -1, self.start
        while pair not in rounds:
            check_time()
            rounds[pair] = len(rounds)
            for symbol in cycle:
                lost = pair[0] not in self.sources.generator.rows
                if lost and pair[1] is None:
                    raise RuledOut(
                        "Both chains rule out one symbol of that sequence, and have no row after it to compare. "
                        "Give a cycle that one of them allows."
                    )
                if lost or self.sources.disjoint(pair):
                    return True
                if self.sources.differ(pair):
                    differing = len(rounds) - 1
                pair = self.sources.advance(pair, symbol)
        return differing >= rounds[pair]


class Distinction(Result):
    """What becomes of two chains after a prefix. Each chance is None if its generator rules the prefix out."""

    shown = "distinguishable", "under_f", "under_g", "g_ruled_out", "f_ruled_out"

    def __init__(self, f: FiniteState, g: FiniteState, past: Recorded) -> None:
        self._runs = [_Run(_Sources(a, b), past) if past.likelihood(a) else None for a, b in ((f, g), (g, f))]
        self._alphabet = past.alphabet

    def _chance(
        self, side: int, *, distinguishable: bool = False, ruled_out: bool = False
    ) -> Fraction | None:
        run = self._runs[side]
        return None if run is None else run.chance(distinguishable=distinguishable, ruled_out=ruled_out)

    @cached_property
    def under_f(self) -> Fraction | None:
        """The chance that f generates a sequence on which the two are distinguishable (Definition 17)."""
        return self._chance(0, distinguishable=True)

    @cached_property
    def under_g(self) -> Fraction | None:
        """The same, with g as the generator."""
        return self._chance(1, distinguishable=True)

    @cached_property
    def g_ruled_out(self) -> Fraction | None:
        """The chance that f generates a symbol to which g gives probability 0."""
        return self._chance(0, ruled_out=True)

    @cached_property
    def f_ruled_out(self) -> Fraction | None:
        """The chance that g generates a symbol to which f gives probability 0."""
        return self._chance(1, ruled_out=True)

    @cached_property
    def g_rejected(self) -> Fraction | None:
        """The chance under f that g is distinguishable or ruled out, so that the odds on g tend to 0."""
        return self._chance(0, distinguishable=True, ruled_out=True)

    @cached_property
    def f_rejected(self) -> Fraction | None:
        """The chance under g that f is distinguishable or ruled out."""
        return self._chance(1, distinguishable=True, ruled_out=True)

    @property
    def distinguishable(self) -> bool | None:
        """Definition 18, given the prefix: both chances are 1. It is None unless both chains allow the prefix."""
        return None if None in self._runs else self.under_f == 1 and self.under_g == 1

    @property
    def classes_under_f(self) -> list[ClosedClass]:
        """The closed classes that tell the two apart when f generates the data."""
        return [] if self._runs[0] is None else self._runs[0].classes(swapped=False)

    @property
    def classes_under_g(self) -> list[ClosedClass]:
        """The same, with g as the generator."""
        return [] if self._runs[1] is None else self._runs[1].classes(swapped=True)

    def along(self, cycle: SequenceLike) -> bool:
        """Whether the two are distinguishable on one sequence: the prefix, and then `cycle` for ever."""
        if not (symbols := Recorded.of(cycle, self._alphabet).symbols.tolist()):
            raise InvalidInput("The cycle is empty. Give at least one symbol to repeat.")
        return next(run for run in self._runs if run is not None).along(symbols)

    def __repr__(self) -> str:
        return f"Distinction(under_f={self.under_f}, under_g={self.under_g})"


def distinguish(f: Predictor, g: Predictor, after: SequenceLike = "") -> Distinction:
    """The exact chances that two chains end up distinguishable, given a prefix.

    >>> from exactinduct import Bernoulli, Markov
    >>> distinguish(Bernoulli("1/2"), Markov({"0": ["1/2", "1/2"], "1": ["1/3", "2/3"]}))
    Distinction(under_f=1, under_g=1)
    """
    f, g = finite_state(f, "distinguish"), finite_state(g, "distinguish")
    past = Recorded.of(after, same_alphabet([f, g], "that are compared"))
    if not past.likelihood(f) and not past.likelihood(g):
        prefix = abbreviated(past.alphabet.decode(past.symbols))
        raise RuledOut(f"Both chains rule out {prefix}, so nothing comes after it. Give a possible prefix.")
    return Distinction(f, g, past)
