"""The forms that need the engine: sums along one sequence, and sums over all sequences of a length."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

import numpy as np

from exactinduct.claims.evaluation import Evaluation
from exactinduct.claims.terms import OF_SEQUENCE, Term
from exactinduct.errors import Undecided, Undefined
from exactinduct.exact import Real, classes
from exactinduct.exact.real import ONE, ZERO, by_class, total
from exactinduct.exact.sums import WeightedSum, product_of, summed
from exactinduct.limits import check_time
from exactinduct.predictors import Alphabet, Predictor
from exactinduct.predictors.history import Recorded
from exactinduct.verification.batch import Batch
from exactinduct.verification.faults import Failure, RowFault, fail, names_its_sequence, outcomes, results
from exactinduct.verification.frontier import Frontier
from exactinduct.verification.plan import Plan


class Meaning(Evaluation):
    """The values of terms on a batch of classes, or on one recorded sequence."""

    def outcome(self, symbol: int) -> Real:
        return by_class(self.history.outcomes == symbol)

    def running(self, term: Term) -> Real:
        history: Batch | Recorded = self.history
        if isinstance(history, Batch):
            return history.running(term)
        return history.once(term, lambda: _along(term, history))

    def expectation(self, term: Term) -> Real:
        history = self.history
        if not isinstance(history, Batch):
            return _Expectation(term, history.alphabet, len(history)).at(len(history))
        length, sums = classes.agreed(history.lengths), history.plan.sums
        if term not in sums:
            sums[term] = _Expectation(term, history.alphabet, history.plan.horizon).at
        return sums[term](length)


def plan_for(terms: list[Term], alphabet: Alphabet, horizon: int) -> Plan:
    """The plan that gives these terms their values, up to a length."""
    return Plan(terms, alphabet, horizon, Meaning)


def _prefixes(plan: Plan, past: Recorded) -> Iterator[tuple[int, Batch]]:
    """Runs of a sequence's prefixes, with the length of the first. Each run starts with the last of the one before."""
    last, start, most = plan.empty(), 0, plan.block if plan.only_counts else 512
    while start < len(past):
        check_time()
        symbols = past.symbols[start : start + min(most, 64 + start)].astype(np.int64)
        try:
            run = last.along(symbols).settled()
        except RowFault as fault:
            if not (most := len(symbols) // 2):
                fail(fault, past.alphabet.decode(past.symbols[:start]))
            continue
        yield start, run
        last, start = run.take(np.array([run.size - 1])).settled(), start + run.size - 1


def _along(term: Term, past: Recorded) -> Real:
    """A `total`, `product` or `ever` on one sequence, with its prefixes as the classes."""
    [inner] = term.arguments

    def steps(
        work: Callable[[Batch], Real | bool], ends: Callable[[Real | bool], bool]
    ) -> Iterator[tuple[Real, int]]:
        """Each group's result and size, up to the first step that `ends` the matter."""
        for start, run in _prefixes(plan_for([inner], past.alphabet, len(past)), past):
            after = term.op == "ever"
            batch = (
                run.take(slice(1, None))
                if after
                else run.take(slice(-1), past.symbols[start:][: run.size - 1])
            )
            for indices, result in outcomes(batch, work):
                if isinstance(result, Failure):
                    fail(result, past.alphabet.decode(past.symbols[: start + indices[0] + after]))
                yield result if isinstance(result, Real) else Real(result), len(indices)
                if ends(result):
                    return

    def value(group: Batch) -> Real:
        found = Meaning(group).number(inner)
        return ZERO if term.detail and not found else found

    if term.op == "ever":
        return Real(any(found for found, _ in steps(lambda group: Meaning(group).truth(inner), bool)))
    if term.op == "product":
        return product_of(steps(value, lambda found: bool(term.detail) and found is ZERO))

    def added(bits: int | None) -> Real:
        return summed(
            (WeightedSum(ONE, values, size) for values, size in steps(value, lambda _: False)), bits, added
        )

    return added(0)


class _Expectation:
    """E(x, under=f) at any length. By linearity, a `total` in x needs no class for each of its running sums."""

    def __init__(self, term: Term, alphabet: Alphabet, horizon: int) -> None:
        self.under, self.alphabet, self.horizon = term.detail, alphabet, horizon
        self.sums: dict[Term, _Sums] = {}
        self.whole = term.arguments[0]
        self.linear = self.under.kind == "distribution"

    def at(self, length: int) -> Real:
        """The expectation over all sequences of a length."""
        try:
            return self._of(self.whole, length)
        except (Undefined, Undecided) as error:
            if names_its_sequence(error):
                raise
            raise type(error)(f"On the sequences of length {length}, in an expectation, {error}.") from None

    def _of(self, term: Term, length: int) -> Real:
        if self.linear and "total" in term.uses:
            if term.op in ("sum", "negate"):
                parts = [self._of(argument, length) for argument in term.arguments]
                return total(parts) if term.op == "sum" else -parts[0]
            varying = [argument for argument in term.arguments if argument.uses & OF_SEQUENCE]
            scaled = term.op == "multiply" or (term.op == "divide" and term.arguments[0] in varying)
            if scaled and len(varying) == 1:
                [other] = [argument for argument in term.arguments if argument not in varying]
                scale, part = self._fixed(other, length), self._of(varying[0], length)
                if not scale.infinite:
                    return part * scale if term.op == "multiply" else part / scale
        if term not in self.sums:
            stepwise = self.linear and term.op == "total"
            inner = term.arguments[0] if stepwise else term
            self.sums[term] = _Sums(inner, self.under, self.alphabet, self.horizon, stepwise=stepwise)
        return self.sums[term].at(length)

    def _fixed(self, term: Term, length: int) -> Real:
        return Meaning(Frontier(plan_for([term], self.alphabet, length)).level(length).batch).number(term)


class _Sums:
    """The sum of P(f) x over the sequences of a length; or, `stepwise`, over all the steps that lead to it."""

    def __init__(
        self, x: Term, under: Predictor, alphabet: Alphabet, horizon: int, *, stepwise: bool
    ) -> None:
        self.x, self.stepwise = x, stepwise
        self.weights = [Term("P", detail=under), *[Term("chance", detail=under)] * stepwise]
        self.plan = plan_for([x, *self.weights], alphabet, horizon)
        # One frontier for each precision, since each only goes forward.
        self.frontiers: dict[int | None, Frontier] = {}
        self.found: dict[int | None, dict[int, Real]] = {}
        self.under = under

    def at(self, length: int, bits: int | None = 0) -> Real:
        """The sum at a length, at a precision: see `summed`."""
        found = self.found.setdefault(bits, {0: ZERO} if self.stepwise else {})
        frontier = self.frontiers.setdefault(bits, Frontier(self.plan, self.under))
        if not self.stepwise:
            if bits != 0:  # only the filter's sums are small enough to keep
                found, frontier = {}, self.frontiers[0] if self.frontiers[0].length == length else frontier
            if length not in found:
                found[length] = summed(self._parts(frontier, length), bits, partial(self.at, length))
        while length not in found:
            done = len(found) - 1
            found[done + 1] = summed(
                chain([found[done]], self._parts(frontier, done)), bits, partial(self.at, done + 1)
            )
        return found[length]

    def _parts(self, frontier: Frontier, length: int) -> Iterator[WeightedSum]:
        level, symbols = frontier.level(length), self.plan.symbols if self.stepwise else 1
        parents, met = level.batch.moves(symbols)

        def weighed(group: Batch) -> tuple[Real, Real] | None:
            meaning, weight = Meaning(group), ONE
            for factor in self.weights:
                if not (weight := weight * meaning.number(factor)):
                    return None
            return weight, meaning.number(self.x)

        def member(index: int) -> str | list[str]:
            return self.plan.alphabet.decode(level.member(parents[index]))

        for indices, found in results(level.batch.take(parents, met), weighed, member):
            if found is not None and (found[1].infinite or found[1].node is not ZERO.node):
                yield WeightedSum(level.sizes(parents[indices]) * found[0], found[1], len(indices))
