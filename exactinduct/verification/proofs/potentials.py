"""Every length, for chains: on their joint automaton a potential proves an inequality, or a walk refutes it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from math import floor
from operator import getitem
from typing import Any

from exactinduct.errors import Undecided
from exactinduct.exact import Real, ln, ratio
from exactinduct.exact.lattice import Lattice, TooClose
from exactinduct.exact.real import ONE
from exactinduct.exact.signs import PRECISION_BITS
from exactinduct.predictors import Alphabet
from exactinduct.predictors.alphabet import abbreviated
from exactinduct.predictors.chains import FiniteState
from exactinduct.predictors.figures import both_ways
from exactinduct.verification.proofs.joint import Product
from exactinduct.verification.proofs.linear import CONSTANT, Form, Goal, Reading
from exactinduct.verification.proofs.models import OutOfReach
from exactinduct.verification.proofs.proof import Argument, Step
from exactinduct.verification.proofs.walks import Edge, Graph
from exactinduct.verification.scope import LENGTH

_LATEST_START = 20_000
_MOST_WORK = 4 * 10**7  # in the search for a minimal witness, counted in edges, and 60 more for each symbol
_LONG = 5000  # past this length, a witness is certified by its cycle


@dataclass
class Refuted(Exception):
    """A goal is not true of `word`, which is None if it is too long to write."""

    word: list[int] | None
    minimal: bool
    argument: Argument


def is_of_chains(goal: Goal) -> bool:
    """Whether every predictor of a goal is finite-state."""
    return all(isinstance(f, FiniteState) for f in goal.mentioned)


def scale_of(form: Form) -> Real:
    """A positive factor that makes the entropies' coefficients rational, as it does for a claim in bits."""
    return next((1 / abs(form[f]) for f in form.predictors if form[f].as_rational() is None), ONE)


def with_enough_bits[T](work: Callable[[int], T]) -> T:
    """The result of some work on a lattice, at the first precision that is enough."""
    bits = 128
    while True:
        try:
            return work(bits)
        except TooClose as error:
            if (bits := 8 * bits) > PRECISION_BITS.value:
                raise Undecided(f"{error} {PRECISION_BITS.advice}") from None


class Walks:
    """The part of a form that is in chains and counts, as weights on the joint automaton.

    If `exact`, that has all the goal's predictors, and `outcomes` says what the goal is where some have given 0.
    Otherwise those cases have been seen to.
    """

    def __init__(self, goal: Goal, form: Form, alphabet: Alphabet, bits: int, *, exact: bool) -> None:
        if goal.first > _LATEST_START:
            raise OutOfReach(f"The rule for chains starts at length {_LATEST_START:,} at the latest.")
        chains: list[Any] = list(goal.mentioned) if exact else form.predictors
        self.product = product = Product.of(chains, len(alphabet), absorbing=True)
        dead = [tuple(f for f, s in zip(chains, joint, strict=True) if s is None) for joint in product.states]
        known = {each: goal.outcome(each) if exact else bool(each) or None for each in set(dead)}
        self.outcomes = list(map(known.__getitem__, dead))
        values: dict[Hashable, Real] = {
            key: form[key] for key in (CONSTANT, *(("count", y) for y in alphabet))
        }
        for f in chains:
            chances = {ratio(p): p for row in f.rows.values() for p in row if p}
            values |= {(f, key): form[f] * ln(p) for key, p in chances.items()}
        reach = 8 * (len(chains) + 2) * (len(dead) * (len(dead) + goal.first) + LENGTH.value)
        self.lattice = Lattice(list(values.values()), reach, bits)
        whole = dict(zip(values, self.lattice.integers, strict=True))
        tables = [
            {s: [whole.get((f, ratio(p)), 0) for p in row] for s, row in f.rows.items()} for f in chains
        ]
        counts, nothing = [whole["count", y] for y in alphabet], [0] * len(alphabet)
        alive = [outcome is None for outcome in self.outcomes]
        weights = [
            list(map(sum, zip(counts, *map(getitem, tables, joint, strict=True), strict=True)))
            if is_alive
            else nothing
            for joint, is_alive in zip(product.states, alive, strict=True)
        ]
        self.graph = Graph(product.following, weights, alive, self.lattice, goal.first)
        self.constant = whole[CONSTANT]
        # More than any walk weighs.
        self.beyond = 4 * reach * (max(map(abs, whole.values())) + self.lattice.doubt)

    def fails_where_zero(self) -> bool:
        """Whether a sequence in scope gets the probability 0 from a chain, and makes the goal false."""
        if False not in self.outcomes:
            return False
        found = list(self.graph.layer)
        seen = set(found)
        for v in found:
            found += (fresh := set(self.graph.following[v]) - seen)
            seen |= fresh
        return any(self.outcomes[v] is False for v in found)

    def least(self, potential: dict[int, int]) -> int:
        """The least value of a potential."""
        lowest = min(potential.values())
        for value in potential.values():
            self.lattice.sign(value - lowest)
        return lowest

    def written(self, potential: dict[int, int], divisor: int = 1) -> list[str | None]:
        """A potential for a certificate."""
        states = range(len(self.outcomes))
        return [self.lattice.text(potential[v], divisor) if v in potential else None for v in states]


def decide(goal: Goal, alphabet: Alphabet, place: list[int]) -> Argument:
    """The proof of a goal in chains and counts alone, or `Refuted`. `place` says which of the claim's it is."""
    scale = scale_of(goal.margin)
    form = goal.margin.times(scale)
    return with_enough_bits(
        lambda bits: _decide(goal, Walks(goal, form, alphabet, bits, exact=True), scale, alphabet, place)
    )


def _decide(goal: Goal, walks: Walks, scale: Real, alphabet: Alphabet, place: list[int]) -> Argument:
    graph, lattice, side = walks.graph, walks.lattice, 1 if ">" in goal.term.detail else -1
    cycle, potential, states = graph.lightest_mean(), graph.potential(), len(graph.alive)
    figures: dict[str, Any] = {}
    if cycle:
        figures["rate"] = side * lattice.real(graph.weight(cycle), len(cycle)) / scale
    broken = walks.fails_where_zero()
    lowest = walks.least(potential) if isinstance(potential, dict) and potential else None
    if lowest is not None and not broken:
        figures["best_constant"] = side * lattice.real(lowest) / scale
    margin = goal.reading.value
    steps = [
        Step(
            f"The chains have {states:,} joint state{'s' * (states > 1)}. Each edge adds a fixed amount to {margin}."
        )
    ]
    if (
        isinstance(potential, list)
        or broken
        or (lowest is not None and lattice.sign(lowest + walks.constant) < goal.strict)
    ):
        gaining = cycle if isinstance(potential, list) else []
        raise _refuted(
            goal, walks, gaining, alphabet, Argument({"rule": "cycle", "goal": place}, steps, figures)
        )
    if True in walks.outcomes:
        steps.append(Step("Wherever a chain gives the probability 0, the claim is true."))
    if lowest is not None:
        slack = lattice.real(lowest + walks.constant) / scale
        steps += describe(walks, potential, alphabet, scale)
        steps.append(Step(f"So {margin} is at least {both_ways(slack)}, which some sequence reaches."))
        ends = {v for v, value in potential.items() if value == lowest}
        if goal.reading is Reading.PLAIN and goal.term.detail != "==" and True not in walks.outcomes:
            figures |= {
                "slack": slack,
                "tightest": alphabet.decode(graph.first_tight(potential, ends)),
            }
    body = {
        "scale": scale.exact(abbreviated=False),
        "lemmas": [],
        "rate": "0",
        "potential": walks.written(potential),
    }
    return Argument(body | {"tail": goal.first}, steps, figures)


def describe(walks: Walks, potential: dict[int, int], alphabet: Alphabet, scale: Real) -> list[Step]:
    """The step that gives a potential."""
    shown = [
        f"{walks.lattice.real(potential[v]) / scale} after {abbreviated(alphabet.decode(walks.product.word(v)))}"
        for v in sorted(potential)[:6]
    ]
    more = f"; and {len(potential) - 6:,} more, in the certificate" * (len(potential) > 6)
    return [
        Step(f"Give each state a potential: {'; '.join(shown)}{more}."),
        Step(
            f"The edges of a sequence of length {walks.graph.first} add up to at least the potential of its state, and "
            "no edge adds less than the change in potential. By induction, the same is true of every longer sequence."
        ),
    ]


def _refuted(goal: Goal, walks: Walks, cycle: list[Edge], alphabet: Alphabet, argument: Argument) -> Refuted:
    graph, lattice, (body, steps, figures) = walks.graph, walks.lattice, argument
    enough, lasso = goal.first + 2 * len(graph.alive), None
    if cycle:
        turn = min(range(len(cycle)), key=cycle.__getitem__)
        prefix, loop = walks.product.word(cycle[turn][0]), [y for _, y in cycle[turn:] + cycle[:turn]]
        weight, v = walks.constant, 0
        for y in prefix:
            weight, v = weight + graph.weights[v][y], graph.following[v][y]
        repeats = max(floor(lattice.real(weight) / -lattice.real(graph.weight(cycle))) + 1, goal.first)
        length = len(prefix) + repeats * len(loop)
        lasso = prefix + loop * repeats if length <= LENGTH.value else None
        enough = (
            max(enough, length) if length * (len(graph.alive) * len(alphabet) + 60) <= _MOST_WORK else enough
        )
        body |= {"prefix": alphabet.decode(prefix), "cycle": alphabet.decode(loop)}
        texts = abbreviated(body["prefix"]), abbreviated(body["cycle"])
        steps.append(
            Step(
                f"After {texts[0]}, the cycle {texts[1]} comes back to the same state with less margin each time, "
                f"and after {Real(repeats)} times none is left."
            )
        )
    ends = [walks.constant if x is None else walks.beyond if x else -walks.beyond for x in walks.outcomes]
    word = graph.first_failing(ends, range(goal.first, enough + 1), strict=goal.strict)
    if word is not None:
        steps.append(Step("The least margin at each length, state by state, gives the minimal witness."))
    long = cycle and (word is None or len(word) > _LONG)
    return Refuted(
        lasso if word is None else word, word is not None, Argument(body if long else {}, steps, figures)
    )
