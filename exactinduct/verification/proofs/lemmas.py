"""Every length, for mixtures and estimators: known inequalities are taken off a margin until only chains are left."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice, product
from typing import Any

from exactinduct import predictors as p
from exactinduct.claims.evaluation import Evaluation
from exactinduct.exact import RATIONALS, Q, Real, fraction, ln, rational
from exactinduct.exact.rational import HALF
from exactinduct.exact.real import ONE
from exactinduct.limits import check_time
from exactinduct.predictors import Alphabet, Predictor
from exactinduct.predictors.automata import Contexts, State
from exactinduct.predictors.chains import FiniteState
from exactinduct.predictors.paths import Summed
from exactinduct.verification.proofs.growth import first_safe_length
from exactinduct.verification.proofs.linear import CONSTANT, Form, Goal, Reading
from exactinduct.verification.proofs.models import (
    OutOfReach,
    Parametric,
    contents,
    is_mixture,
    is_positive,
    parts_of,
    shape,
)
from exactinduct.verification.proofs.potentials import (
    Walks,
    describe,
    is_of_chains,
    scale_of,
    with_enough_bits,
)
from exactinduct.verification.proofs.proof import Argument, Step

_MOST_TRIES, _MOST_CONTEXTS = 300, 2**12


@dataclass(frozen=True)
class Lemma:
    """A `form` that is never negative, `times` a positive number."""

    name: str
    of: Predictor
    parts: dict[Predictor, Q]
    form: Form
    times: Q
    reason: str
    bound: str  # what it adds to the parts' entropies

    def entry(self, text: Callable[[Predictor], str]) -> dict[str, Any]:
        """For a certificate."""
        parts = [[text(f), str(share)] for f, share in self.parts.items()]
        return {"lemma": self.name, "times": str(self.times), "of": text(self.of), "parts": parts}

    def step(self, text: Callable[[Predictor], str]) -> Step:
        """For a reader."""
        if not self.parts:
            return Step(self.reason, f"Ent({text(self.of)}) >= 0")
        parts = [f"{share}*" * (share != 1) + f"Ent({text(f)})" for f, share in self.parts.items()]
        bound = " + ".join([*parts, *[self.bound] * (self.bound != "0")]).replace("+ -", "- ")
        return Step(self.reason, f"Ent({text(self.of)}) <= {bound}")


def _experts(mixture: Any) -> list[tuple[Predictor, Q]]:
    """The experts of a `Consensus` whose weight is a fixed number."""
    if not isinstance(mixture, Parametric):
        return list(zip(mixture.experts, mixture.weights, strict=True))
    pairs = zip(mixture.experts, mixture.numbers["weights"], strict=True)
    return [(f, rational(Evaluation().number(w))) for f, w in pairs if not w.uses]


@lru_cache(maxsize=64)
def _index(mixture: Predictor) -> tuple[dict[Predictor, Q], list[Predictor]]:
    """Each expert's whole weight, and the experts that may have parts of their own."""
    weights: dict[Predictor, Q] = {}
    for f, weight in _experts(mixture):
        weights[f] = weights.get(f, Q(0)) + weight
    return weights, [f for f in weights if not isinstance(f, FiniteState | p.Dirichlet)]


def priors(mixture: Predictor, parts: Collection[Predictor]) -> dict[Predictor, Q]:
    """Weights with which some parts all stand in a mixture, to any depth: its likelihood is at least their sum."""
    if mixture in parts:
        return {mixture: Q(1)}
    found: dict[Predictor, Q] = {}
    if isinstance(mixture, p.Consensus | p.CTW | Summed):
        for f in parts:
            if isinstance(f, p.Best) and f.mixture == mixture:
                return {f: Q(1)}
    if is_mixture(mixture):
        weights, nested = _index(mixture)
        for expert in dict.fromkeys([*(f for f in parts if f in weights), *nested]):
            for f, prior in priors(expert, parts).items():
                found[f] = found.get(f, Q(0)) + weights[expert] * prior
    elif isinstance(mixture, p.CTW):
        found = {f: _tree_prior(mixture, f) for f in parts if isinstance(f, p.KT)}
    return {f: prior for f, prior in found.items() if prior}


def _contexts(f: Any) -> frozenset[State]:
    """The contexts that a source or an estimator tells apart."""
    if isinstance(f, p.MaxLikelihood) and f.leaves:
        return f.leaves
    if len(f.alphabet) ** len(f.automaton.start) > _MOST_CONTEXTS:
        raise OutOfReach(f"The rules take at most {_MOST_CONTEXTS:,} contexts.")
    return frozenset(product(range(len(f.alphabet)), repeat=len(f.automaton.start)))


def _ends_with(longer: Any, shorter: Any) -> bool:
    """Whether one predictor's past before the first symbol holds another's."""
    past, other = longer.automaton.start, shorter.automaton.start
    return len(other) <= len(past) and past[len(past) - len(other) :] == other


def _tree_prior(mixture: p.CTW, tree: Predictor) -> Q:
    if not _ends_with(mixture, tree):
        return Q(0)
    leaves = _contexts(tree)
    inner = {leaf[cut:] for leaf in leaves for cut in range(1, len(leaf) + 1)}
    stopped = sum(len(leaf) < mixture.depth for leaf in leaves)
    return RATIONALS.powers([mixture.stop, 1 - mixture.stop], [stopped, len(inner)])


def _covers(yardstick: p.MaxLikelihood, f: Predictor) -> bool:
    """Whether a predictor is a source with the yardstick's contexts, or a mixture of those."""
    if is_mixture(f) or isinstance(f, p.Best):
        return all(_covers(yardstick, part) for part in parts_of(f))
    member: Any = shape(f)
    if not isinstance(member, FiniteState | p.Dirichlet | p.CTW | p.MaxLikelihood):
        return False
    if not isinstance(member.automaton, Contexts) or not _ends_with(yardstick, member):
        return False
    theirs = _contexts(member)
    return all(any(leaf[cut:] in theirs for cut in range(len(leaf) + 1)) for leaf in _contexts(yardstick))


def _mixture(mixture: Predictor, shares: dict[Predictor, Q], times: Q) -> Lemma:
    """Gibbs' inequality: ln sum w P >= sum v ln(w P / v) for any shares v. Theorems 1 and 2 are its two ends."""
    weights = priors(mixture, shares)
    cost = sum((ln(share / weights[f]) * share for f, share in shares.items()), Real(0))
    form = Form({mixture: ONE, **{f: Real(-share) for f, share in shares.items()}, CONSTANT: cost})
    reason = "By Jensen's inequality,"
    if len(shares) == 1:
        reason = f"Dominance: this part has the weight {Real(*weights.values())} in the mixture, so"
    return Lemma("mixture", mixture, shares, form, times, reason, str(cost))


def _estimator(f: p.Dirichlet | p.CTW, yardstick: p.MaxLikelihood, times: Q) -> Iterator[Lemma]:
    """With no pseudocount below 1/2, regret is convex in each count, so it is worst on a run of one symbol."""
    prior = _tree_prior(f, yardstick) if isinstance(f, p.CTW) else Q(1)
    least, mass, contexts = min(f.pseudocounts), sum(f.pseudocounts, Q(0)), len(_contexts(yardstick))
    if prior and least >= HALF:
        worst = ("worst", fraction(least), fraction(mass))
        form = Form({f: ONE, yardstick: -ONE, worst: Real(contexts), CONSTANT: -ln(prior)})
        bound = f"{contexts}*" * (contexts > 1) + f"sum(ln((j + {mass})/(j + {least})) for j in range(n))"
        reason = f"CTW gives this tree the weight {Real(prior)}, with KT at each leaf. " * isinstance(
            f, p.CTW
        )
        reason += (
            "No pseudocount is below 1/2, so the estimator's regret is convex in each count, and greatest on a run "
            f"of one symbol{' in each context' * (contexts > 1)}:"
        )
        yield Lemma(
            "estimator", f, {yardstick: Q(1)}, form, times, reason, bound + f" + {-ln(prior)}" * (prior != 1)
        )


def _likeliest(f: Any, order: int) -> p.MaxLikelihood:
    return p.MaxLikelihood(f.alphabet, order, past=f.alphabet.decode(f.automaton.start))


def _rank(f: Predictor) -> tuple[int, bool, bool]:
    """A predictor is bounded before any that its bound may bring in."""
    return len(contents([f])[1]), isinstance(f, p.CTW), f.kind != "yardstick"


class _Search:
    def __init__(self, goal: Goal) -> None:
        self.goal, self.steps_left = goal, 20 * _MOST_TRIES

    def is_alive(self, f: Predictor) -> bool:
        """Whether it is positive wherever the goal's own predictors are."""
        return (
            f in self.goal.mentioned
            or is_positive(f)
            or (is_mixture(f) and any(map(self.is_alive, parts_of(f))))
        )

    def ways(self, form: Form, depth: int = 0) -> Iterator[tuple[list[Lemma], Form]]:
        """Lists of lemmas that leave only chains of a form, each with what it leaves."""
        check_time()
        self.steps_left -= 1
        pending = [f for f in form.predictors if not isinstance(f, FiniteState)]
        if not pending:
            yield [], form
        shares = {f: x for f in form.predictors if (x := form[f].as_rational()) is not None}
        if not pending or not shares.keys() >= set(pending) or self.steps_left < 0 or depth > 100:
            return
        held = {f: shares[f] for f in pending if shares[f] > 0}
        owed = {f: -x for f, x in shares.items() if x < 0}
        if held:
            f = next(iter(held)) if len(held) == 1 else max(held, key=_rank)
            options = self._below(f, held[f], owed)
        else:
            f = pending[0]
            options = iter(
                [Lemma("certain", f, {}, Form({f: -ONE}), owed[f], "No probability is above 1:", "0")]
            )
        for lemma in options:
            for later, rest in self.ways(Form.sum([form, lemma.form.times(-lemma.times)]), depth + 1):
                yield [lemma, *later], rest

    def _below(self, f: Predictor, times: Q, owed: dict[Predictor, Q]) -> Iterator[Lemma]:
        """Lower bounds on a predictor's likelihood, those in the predictors that the form needs first."""
        if inside := priors(f, owed):
            whole = sum((owed[part] for part in inside), Q(0))
            yield _mixture(f, {part: owed[part] / whole for part in inside}, min(times, whole))
        if is_mixture(f):
            experts = [part for part, _ in _experts(f) if self.is_alive(part)]
            for part in dict.fromkeys(sorted(experts, key=lambda part: isinstance(part, FiniteState))):
                yield _mixture(f, {part: Q(1)}, times)
            if len(weights := priors(f, dict.fromkeys(experts))) > 1:
                whole = sum(weights.values(), Q(0))
                yield _mixture(f, {part: w / whole for part, w in weights.items()}, times)
        elif isinstance(f, p.Dirichlet):
            yield from _estimator(f, _likeliest(f, f.order), times)
        elif isinstance(f, p.CTW):
            rivals: list[Any] = [shape(g) for g in contents(owed)[1]]
            orders = {
                len(g.automaton.start) for g in rivals if isinstance(getattr(g, "automaton", 0), Contexts)
            }
            trees = [g for g in rivals if isinstance(g, p.MaxLikelihood)]
            for tree in dict.fromkeys(
                [*trees, *(_likeliest(f, k) for k in sorted({0, *orders}) if k <= f.depth)]
            ):
                yield from _estimator(f, tree, times)
        elif isinstance(f, p.MaxLikelihood):
            sources = {g: min(times, x) for g, x in owed.items() if _covers(f, g)}
            for g, share in [*sources.items(), (p.Uniform(f.alphabet), times)]:
                reason = (
                    "The best source in hindsight does at least as well as any other, or any mixture of them:"
                )
                yield Lemma(
                    "hindsight", f, {g: Q(1)}, Form.sum([Form({f: ONE}), Form({g: -ONE})]), share, reason, "0"
                )


def _zeros_are_safe(goal: Goal) -> bool:
    """Whether the goal is true wherever one of its predictors gives 0. A mixture's experts then give 0 too."""

    def with_parts(f: Predictor) -> list[Predictor]:
        return [f, *(g for part in parts_of(f) for g in with_parts(part))] if is_mixture(f) else [f]

    doubtful = [
        f for f in goal.mentioned if not is_positive(f) and set(with_parts(f)).isdisjoint(goal.guards)
    ]
    patterns = [*map(with_parts, doubtful), *[doubtful] * bool(doubtful)]
    return goal.outcome(()) is not False and all(map(goal.outcome, patterns))


def by_lemmas(goal: Goal, alphabet: Alphabet, text: Callable[[Predictor], str]) -> Argument:
    """A proof of a goal, if lemmas leave a part in chains that is bounded, and a function of n that makes up for it."""
    exact, scale = is_of_chains(goal), scale_of(goal.margin)
    body: dict[str, Any] = {
        "scale": scale.exact(abbreviated=False),
        "lemmas": [],
        "rate": "0",
        "potential": [],
    }
    steps = [Step("Multiply both sides by n.")] * (goal.reading is Reading.TIMES_N)
    if not exact:
        if not _zeros_are_safe(goal):
            raise OutOfReach(
                "A predictor may give the probability 0, and the claim was not shown to be true there. "
                "Guard it, as in implies(P(f) > 0, ...)."
            )
        if goal.outcome(()):
            return Argument(
                body | {"tail": goal.first}, [Step("One side is 0 or infinite, and that settles it.")]
            )
        if not all(map(is_positive, goal.mentioned)):
            steps.append(
                Step("Where a predictor gives the probability 0 the claim is true, so take them positive.")
            )
    for lemmas, rest in islice(_Search(goal).ways(goal.margin.times(scale)), _MOST_TRIES):
        if (found := with_enough_bits(partial(_finish, goal, rest, alphabet, scale))) is not None:
            entries = [lemma.entry(text) for lemma in lemmas]
            return Argument(
                body | found.body | {"lemmas": entries},
                [*steps, *(x.step(text) for x in lemmas), *found.steps],
            )
    raise OutOfReach("No chain of dominance, Jensen's inequality and the estimators' bounds gives it.")


def _finish(goal: Goal, form: Form, alphabet: Alphabet, scale: Real, bits: int) -> Argument | None:
    """The bound on what the lemmas have left."""
    if form.parts.keys() <= {CONSTANT} and not is_of_chains(goal):  # as for each expert in Theorem 1
        found = first_safe_length(form, goal.first, strict=goal.strict)
        return None if found is None else Argument({"potential": ["0"], "tail": found[0]}, found[1])
    walks = Walks(goal, form, alphabet, bits, exact=is_of_chains(goal))
    if walks.fails_where_zero():
        return None
    cycle, lattice = walks.graph.lightest_mean(), walks.lattice
    for total, length in dict.fromkeys([(0, 1), (walks.graph.weight(cycle), len(cycle) or 1)]):
        if isinstance(potential := walks.graph.less(total, length).potential(), list):
            return None
        rate, steps = lattice.real(total, length), []
        body = {
            "rate": lattice.text(total, length),
            "potential": walks.written(potential, length),
            "tail": goal.first,
        }
        if not potential:
            return Argument(body, [Step("Every sequence in scope gets the probability 0 from a chain.")])
        lowest = lattice.real(walks.least(potential), length)
        if len(walks.outcomes) > 1 or any(map(any, walks.graph.weights)):
            least = f"{lowest / scale}" + f" + ({rate / scale})*n" * bool(total)
            steps += describe(walks, potential, alphabet, scale) * (len(potential) > 1 and not total)
            steps.append(Step(f"So what is left in chains and counts adds at least {least} to the margin."))
        growing = {key: x for key, x in form.parts.items() if isinstance(key, tuple) and key[0] != "count"}
        left = Form.sum([Form(growing), Form({CONSTANT: lowest, ("power", 0, 1): rate})])
        if (found := first_safe_length(left, goal.first, strict=goal.strict)) is not None:
            return Argument(body | {"tail": found[0]}, steps + found[1])
    return None
