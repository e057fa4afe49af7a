"""The predictors, each from its definition. Their numbers are terms, so they may hold parameters."""

from collections import Counter, defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import cache, reduce
from itertools import accumulate
from itertools import product as words
from math import inf, prod
from operator import add
from typing import TYPE_CHECKING, Any

from . import algebra as a
from .algebra import ONE, ZERO, Number
from .cells import Range
from .errors import Undefined, Unsupported, limit
from .meaning import Past, Term, apply, compare

type Join = Callable[[Number, Number], Number]  # of two parts of a mixture: their sum, or the larger
HALF = Fraction(1, 2)


def rising(start: Number, count: int) -> Number:
    """start (start + 1) ... (start + count - 1)."""
    if not isinstance(start, Fraction):
        return a.product(start + k for k in range(count))
    limit(count * a.size(start + count), "bits in a number")
    top, bottom = start.as_integer_ratio()
    return Fraction(prod(range(top, top + count * bottom, bottom)), bottom**count)


def estimate(pseudocounts: list[Number], counts: Counter[int]) -> Number:
    """The likelihood of an add-constant estimator."""
    above = a.product(rising(pseudocounts[y], k) for y, k in counts.items())
    return above / rising(sum(pseudocounts), counts.total())


class Model:
    """A predictor, with the attributes that its constructor gave it. A family defines `likelihood` or `row`."""

    family: str
    serial: int
    parts: tuple[Model, ...] = ()  # the predictors that it is made of
    formulas: tuple[Term, ...] = ()  # the terms that a Rule is made of
    checks: tuple[Any, ...] = ()  # lists of its numbers, each with the other arguments of `Past.check`
    start: Any = None  # the state of its automaton before any symbol: for a context, a tuple of symbols
    table: Any = None  # for a chain, the next state for each state and symbol
    leaves: Any = None  # the contexts that it tells apart, if not all
    longest: Any = inf  # the greatest length that it and its parts allow
    is_distribution, has_symbolic_rows, is_counted, positive = True, False, False, False

    def __init__(self, **attributes: Any) -> None:
        vars(self).update(attributes)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def advance(self, state: Any, y: int) -> Any:
        """The automaton's state after a symbol."""
        return (*state, y)[1:] if self.table is None else self.table.get((state, y), -1)

    def state_after(self, state: Any, word: tuple[int, ...]) -> Any:
        """The same after a word."""
        return (state + word)[len(word) :] if self.table is None else reduce(self.advance, word, state)

    def counts(
        self, word: tuple[int, ...], label: Callable[[Any], Any] = lambda state: state
    ) -> dict[Any, Any]:
        """How often each symbol followed each state."""
        states, found = accumulate(word, self.advance, initial=self.start), defaultdict[Any, Any](Counter)
        for (state, y), k in Counter(zip(states, word, strict=False)).items():
            found[label(state)][y] += k
        return found

    def contexts(self, size: int) -> frozenset[tuple[int, ...]]:
        """The contexts that it tells apart."""
        limit(len(self.leaves) if self.leaves else size ** len(self.start), "contexts")
        return frozenset(self.leaves or words(range(size), repeat=len(self.start)))

    def likelihood(self, past: Past) -> Number:
        """The probability that it gives to a word."""
        return self._stepped(past, ONE)

    def _stepped(self, past: Past, found: Number) -> Number:
        """A number times its rows' entries, up to the first that is 0."""
        for before, y in past.steps():
            found = a.product([found, before.row(self)[y]]) if found else ZERO
        return found

    def row(self, past: Past) -> list[Number]:
        """The likelihood after each symbol, over that before."""
        now = past.likelihood(self)
        return [apply(past.cell, "divide", past.then(y).likelihood(self), now) for y in range(past.size)]

    def after_unknown(self, past: Past) -> Number:
        """The likelihood of an unknown past is an unknown."""
        if past.word and not self.is_distribution:
            raise Unsupported("A yardstick has no rows, so it cannot be followed from one step to the next.")
        r = past.cell.ranges.get(name := a.Atom(f"P {self.serial}"), Range(ZERO))
        past.cell.ranges[name] = r.side(ZERO, 1) if self.is_positive_in(past) else r
        return self._stepped(past, past.cell.unknown(name))

    def is_positive_in(self, past: Past) -> bool:
        """Whether it is seen to give no sequence 0, all over the past's cell."""
        return self.positive

    def any_row(self, past: Past) -> list[Number]:
        """A row of which nothing is known but that it is one."""
        if not (self.positive or past.cell.decide(past.likelihood(self), bool)):
            raise Unsupported("A predictor may have no row after a history of probability 0.")
        start = Range(ZERO, ONE, self.positive, self.positive)
        row = [past.cell.unknown(f"row {self.serial} {past.word} {y}", start) for y in range(past.size - 1)]
        fact = a.split(last := ONE - sum(row))[0], frozenset({1} if self.positive else {0, 1})
        past.cell.facts += [fact] * (len(row) > 1 and fact not in past.cell.facts)
        return [*row, last]


class Source(Model):
    """Bernoulli, IID, Uniform, Markov and Chain: `rows[state]`. A state with none has the probability 0."""

    has_symbolic_rows = is_counted = True

    def chance(self, state: Any, y: int) -> Number:
        """An entry of a row that has no parameter."""
        return self.rows[state][y].constant

    def likelihood(self, past: Past) -> Number:
        if (counts := self.counts(past.word)).keys() - self.rows.keys():
            return ZERO
        return a.product(
            a.power(past.value(self.rows[s][y]), k) for s, row in counts.items() for y, k in row.items()
        )

    def row(self, past: Past) -> list[Number]:
        state = self.state_after(self.start if past.states is None else past.states[self], past.word)
        if state not in self.rows:
            raise Undefined("a prediction after a history that was ruled out")
        return past.values(self.rows[state])

    def after_unknown(self, past: Past) -> Number:
        return super().after_unknown(past) if past.states[self] in self.rows else ZERO

    def is_positive_in(self, past: Past) -> bool:
        chances = (a.split(past.value(x))[0] for row in self.rows.values() for x in row)
        return self.positive or all(0 not in past.cell.plain(p) for p in chances)


class Dirichlet(Model):
    """Dirichlet, Laplace and KT: an add-constant estimator with these `pseudocounts` in each context."""

    is_counted = positive = True

    def _checked(self, past: Past) -> list[Number]:
        """Its pseudocounts. They are divided by, even in a split that comes before the predictors are checked."""
        return past.check(past.values(self.pseudocounts), ">", False)

    def likelihood(self, past: Past) -> Number:
        pseudocounts = self._checked(past)
        return a.product(estimate(pseudocounts, counts) for counts in self.counts(past.word).values())

    def row(self, past: Past) -> list[Number]:
        here = self.counts(past.word)[self.state_after(self.start, past.word)] if self.start else None
        shares = [x + (past.count(y) if here is None else here[y]) for y, x in enumerate(self._checked(past))]
        return [share / sum(shares) for share in shares]


class MaxLikelihood(Model):
    """In each context, each symbol gets its own frequency."""

    is_distribution, is_counted, positive = False, True, True

    def likelihood(self, past: Past) -> Number:
        def leaf(state: Any) -> Any:
            return next(
                state[k:] for k in range(len(state) + 1) if not self.leaves or state[k:] in self.leaves
            )

        rows = self.counts(past.word, leaf).values()
        return a.product(a.power(Fraction(k, row.total()), k) for row in rows for k in row.values())


class Mixture(Model):
    """A predictor whose likelihood is the sum of its parts' weights."""

    def joined(self, past: Past, join: Join) -> Number:
        """The parts' weights, joined."""
        raise NotImplementedError

    def likelihood(self, past: Past) -> Number:
        return self.joined(past, add)


class CTW(Mixture):
    """A node is `stop` times its KT estimate, and the rest times the product of its children."""

    is_counted = positive = True

    def joined(self, past: Past, join: Join) -> Number:
        counts, stop = self.counts(past.word), past.value(self.stop)

        @cache
        def node(states: tuple[Any, ...], depth: int) -> Number:
            own = estimate([HALF] * past.size, sum((counts[s] for s in states), Counter()))
            if depth == len(self.start):
                return own
            children = (
                node(tuple(s for s in states if s[-1 - depth] == y), depth + 1) for y in range(past.size)
            )
            return join(stop * own, (1 - stop) * a.product(children))

        return node(tuple(counts), 0)


class PTW(Mixture):
    """Half of KT on a segment, and half of the product of its two halves."""

    def joined(self, past: Past, join: Join) -> Number:
        @cache
        def segment(word: tuple[int, ...], length: int) -> Number:
            own = estimate([HALF] * past.size, Counter(word))
            halves = (segment(part, length // 2) for part in (word[: length // 2], word[length // 2 :]))
            return own if length == 1 else join(own, a.product(halves)) / 2

        return segment(past.word, self.longest)


class Consensus(Mixture):
    """The sum of each expert's weight times its likelihood."""

    has_symbolic_rows = is_counted = True

    def joined(self: Any, past: Past, join: Join) -> Number:
        def part(f: Any) -> Number:  # for Best, an expert that is a Consensus stands for its own experts
            nested = join is not add and f.family == "Consensus"
            return past.once(("best", f), lambda: f.joined(past, join)) if nested else past.likelihood(f)

        return reduce(join, (w * part(f) for w, f in zip(past.values(self.weights), self.parts, strict=True)))

    def after_unknown(self, past: Past) -> Number:
        return self.joined(past, add)


class MDL(Model):
    """The row of the first expert with the greatest weight times likelihood."""

    joined = Consensus.joined

    def row(self, past: Past) -> list[Number]:
        validities = [
            w * past.likelihood(f) for w, f in zip(past.values(self.weights), self.parts, strict=True)
        ]
        if not past.cell.decide(best := apply(past.cell, "max", *validities), bool):
            raise Undefined("a prediction after a history that was ruled out")
        return past.row(
            next(f for f, v in zip(self.parts, validities, strict=True) if compare(past.cell, v, "==", best))
        )


class Paths(Mixture):
    """HiddenMarkov and FixedShare: hidden states start with `weights`, emit as their `parts` do, and make `moves`."""

    def joined(self, past: Past, join: Join) -> Number:
        weights, found = past.values(self.weights), ONE
        for before, y in past.steps():
            weights = [
                w and a.product([w, before.row(f)[y]]) for w, f in zip(weights, self.parts, strict=True)
            ]
            found = reduce(join, weights)
            moved = ([w * x for x in past.values(row)] for w, row in zip(weights, self.moves, strict=True))
            weights = [reduce(join, column) for column in zip(*moved, strict=True)]
        return found


class Best(Model):
    """The largest weight among a mixture's parts."""

    is_distribution, is_counted = False, True

    def likelihood(self, past: Past) -> Number:
        return self.parts[0].joined(past, lambda x, y: apply(past.cell, "max", x, y))


class NML(Model):
    """The best coin's likelihoods on all continuations to the full length, over those on all sequences."""

    def likelihood(self, past: Past) -> Number:
        def mass(word: tuple[int, ...]) -> Number:
            limit(past.size ** min(self.longest - len(word), 64), "classes of sequences")
            every = words(range(past.size), repeat=self.longest - len(word))
            return sum(past.at(tuple(sorted(word + rest))).likelihood(self.likeliest) for rest in every)

        return mass(past.word) / past.at(()).once((self, "mass"), lambda: mass(()))


class LZ78(Model):
    """A symbol's chance is its share of the leaves below the present node of the tree of phrases."""

    positive = True

    def row(self, past: Past) -> list[Number]:
        phrases, node = set[tuple[int, ...]](), tuple[int, ...]()
        for y in past.word:
            phrases, node = (phrases, (*node, y)) if (*node, y) in phrases else (phrases | {(*node, y)}, ())
        below = [
            sum(p[: len(node) + 1] == (*node, y) for p in phrases) * (past.size - 1) + 1
            for y in range(past.size)
        ]
        return [Fraction(k, sum(below)) for k in below]


class Rule(Model):
    """Its row is its formulas' values."""

    has_symbolic_rows = True

    def row(self, past: Past) -> list[Number]:
        return past.check(past.values(self.formulas))
