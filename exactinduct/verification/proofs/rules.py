"""The rules for every length, tried in order on each part of a claim."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from exactinduct.claims import Term
from exactinduct.errors import TooLarge, Undecided
from exactinduct.limits import OutOfTime
from exactinduct.predictors import Predictor
from exactinduct.verification.proofs.cases import Problem
from exactinduct.verification.proofs.induction import Unknown, by_induction, directly
from exactinduct.verification.proofs.lemmas import by_lemmas
from exactinduct.verification.proofs.linear import conjuncts, goals
from exactinduct.verification.proofs.models import contents, require_endless
from exactinduct.verification.proofs.patience import at_most
from exactinduct.verification.proofs.potentials import Refuted, decide, is_of_chains
from exactinduct.verification.proofs.proof import Argument, Step
from exactinduct.verification.proofs.writing import written
from exactinduct.verification.rule import Rule


class Attempt:
    """The parts of a claim, and what is known of each."""

    def __init__(
        self, problem: Problem, using: tuple[str, Term] | None, name: Callable[[Predictor], str]
    ) -> None:
        self.problem, self.using, self.name = problem, using, name
        self.patience: float | None = None  # the seconds that one rule may take
        self.parts = list(conjuncts(problem.term))
        self.proved: dict[Term, Argument] = {}
        self._checked: dict[Predictor, bool] = {}
        self.refuted: list[Refuted] = []
        self.obstacles: list[tuple[str, str]] = []  # a rule, and what stopped it
        self.complete = True  # each inequality is proved, or has its minimal witness

    def _first(self, rules: Iterable[tuple[str, Callable[[], Argument]]]) -> Argument | None:
        for label, rule in rules:
            try:
                with at_most(self.patience):
                    return rule()
            except OutOfTime:
                raise
            except (Undecided, TooLarge) as error:
                self.obstacles.append((label, str(error)))
        return None

    def linearly(self) -> None:
        """The rules for chains, mixtures and estimators, which are quick."""
        for number, part in enumerate(self.parts):
            refuted = len(self.refuted)
            found = self._first([("As a linear inequality", partial(self._linear, part, number))])
            self.complete &= found is not None
            if found is not None and len(self.refuted) == refuted:
                self.proved[part] = found

    def _has_rules(self, f: Predictor) -> bool:
        """Whether a predictor has a `Rule` in it. It must be able to go on for ever."""
        if f not in self._checked:
            require_endless(inner := contents([f])[1])
            self._checked[f] = any(isinstance(g, Rule) for g in inner)
        return self._checked[f]

    def _linear(self, part: Term, number: int) -> Argument:
        problem, found = replace(self.problem, term=part), []
        named = [term.predictor for term in part.walk() if term.predictor is not None]
        has_rules = sum(map(self._has_rules, named))  # which checks each one
        every = list(goals(part, problem.alphabet, problem.first))
        for place, goal in enumerate(every):
            plain = all(
                isinstance(key, Predictor) or key[0] in ("constant", "count") for key in goal.margin.parts
            )
            if not (plain and is_of_chains(goal)):
                found.append(by_lemmas(goal, problem.alphabet, self.name))
                continue
            try:
                found.append(decide(goal, problem.alphabet, [number, place]))
            except Refuted as refuted:
                if len(every) > 1 or len(self.parts) > 1:
                    refuted.argument = refuted.argument._replace(figures={})
                self.refuted.append(refuted.with_traceback(None))
        doubtful = problem.parametric or has_rules
        body = {"rule": "linear", "defined": Unknown(problem).defined() if doubtful else []}
        steps = [step for argument in found for step in argument.steps]
        figures = found[0].figures if len(every) == len(found) == 1 else {}
        return Argument(body | {"goals": [argument.body for argument in found]}, steps, figures)

    def symbolically(self, patience: float | None) -> Argument | None:
        """The proof of the whole claim, by the symbolic rules for the parts that are still open."""
        self.patience = patience
        for part in self.parts:
            if part in self.proved:
                continue
            found = self._first(self._symbolic(replace(self.problem, term=part), alone=True))
            if found is None:  # the parts may keep each other true
                return self._first(self._symbolic(self.problem, alone=False)) if self.parts[1:] else None
            self.proved[part] = found
        return self.whole()

    def _symbolic(self, problem: Problem, *, alone: bool) -> Iterator[tuple[str, Callable[[], Argument]]]:
        if alone:
            yield "With no invariant", partial(directly, problem)
        if self.using is not None:
            yield "By induction from using=", partial(by_induction, problem, self.using, itself=False)
            yield "With the claim added to it", partial(by_induction, problem, self.using, itself=True)
        yield "By induction on the claim itself", partial(by_induction, problem, None, itself=True)

    def whole(self) -> Argument | None:
        """The proof of the whole claim, if each part has one."""
        if not all(part in self.proved for part in self.parts):
            return None
        found = [self.proved[part] for part in self.parts]
        if len(found) == 1:
            return found[0]
        steps = []
        for number, (part, argument) in enumerate(zip(self.parts, found, strict=True), 1):
            steps += [
                Step(f"Part {number} of {len(found)} is", written(part, name=self.name)),
                *argument.steps,
            ]
        return Argument({"rule": "parts", "parts": [argument.body for argument in found]}, steps)

    def reason(self) -> str:
        """Why no rule reached the claim. Each cause is given once, and alone if it stops every rule."""
        said: dict[str, str] = {}
        for label, cause in dict.fromkeys(self.obstacles[:1] + self.obstacles[-3:]):
            if (earlier := next((x for x in said if cause.endswith(x)), None)) is None:
                said[cause] = label
            elif earlier.startswith("No rule"):
                return earlier
        return " ".join(["No rule proves it.", *(f"{label}: {cause}" for cause, label in said.items())])
