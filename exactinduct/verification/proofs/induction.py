"""Every length, symbolically: a claim that follows from the rows alone, or from an invariant that each step keeps."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from random import Random
from typing import Any

from exactinduct.claims import Term
from exactinduct.claims.terms import RUNNING
from exactinduct.errors import Error, Undecided
from exactinduct.exact import Real
from exactinduct.exact.multivariate import GENERATORS
from exactinduct.exact.polynomials import RationalFunction
from exactinduct.predictors.alphabet import abbreviated
from exactinduct.predictors.chains import FiniteState
from exactinduct.verification.proofs.atoms import Atom, Number, Range
from exactinduct.verification.proofs.cases import Problem, Tree, Work, argue, leaves, on_word, pinned
from exactinduct.verification.proofs.cells import NOT_NEGATIVE, Cell, Empty, Fork
from exactinduct.verification.proofs.joint import Product, classes
from exactinduct.verification.proofs.meaning import Past, Symbolic
from exactinduct.verification.proofs.models import (
    OutOfReach,
    contents,
    require_endless,
    shape,
)
from exactinduct.verification.proofs.parameters import Fails, for_all_values
from exactinduct.verification.proofs.proof import Argument, Step
from exactinduct.verification.proofs.writing import written
from exactinduct.verification.rule import Rule

_MOST_STATES, _MOST_CUTS, _POINTS = 4096, 6, 24
_SIZES = tuple(map(Fraction, ["1/2", "1/7", "9/10", "1/1000", "1/1000000000", "1", "2", "30"]))
_NO_BASE = "The invariant does not start the induction."


class Unknown:
    """Any past at all: its counts, likelihoods and running values are variables, and its chains are in any state."""

    def __init__(self, problem: Problem, *others: Term) -> None:
        self.problem = problem
        terms, predictors = contents([problem.term, *others])
        require_endless(predictors)
        self.running = [term for term in terms if term.op in RUNNING]
        self.rules = [f for f in predictors if isinstance(f, Rule)]
        chains = [f for f in predictors if isinstance(shape(f), FiniteState)]
        product = Product.of(map(shape, chains), len(problem.alphabet), absorbing=False)
        if len(product.states) > _MOST_STATES:
            raise OutOfReach(f"The chains have more than {_MOST_STATES:,} joint states.")
        self.states: list[Any] = [dict(zip(chains, joint, strict=True)) for joint in product.states]

    def root(self, states: Any, least: int) -> Cell:
        """The cell of all pasts of `least` symbols or more."""
        whole = self.problem.whole()
        length = whole.atoms.lifted(self.problem.past(whole, states).length())
        return Cell(whole.atoms, whole.ranges, [(length.top - least, NOT_NEGATIVE)])

    def argue(self, work: Work, least: int) -> list[Tree]:
        """For each joint state, the cases that show `work` true after any past of `least` symbols or more."""
        trees = []
        for states in self.states:
            root, run = self.root(states, least), partial(self.problem.run, work, states=states)
            self._try_points(root, run, least)
            trees.append(argue(root, run, _MOST_CUTS))
        return trees

    def _try_points(self, root: Cell, run: Callable[[Cell], bool], least: int) -> None:
        """Give up at once if the work fails at some values of the unknowns: no cases would then prove it."""
        with suppress(Fork, Empty):
            if run(Cell(root.atoms, root.ranges, root.facts)):  # which also brings the unknowns in
                return
        draw, size = Random(0).choice, len(self.problem.alphabet)

        def value(x: int, r: Range) -> Fraction:
            if r.low is None:
                return draw(_SIZES) * draw((1, 1, -1))
            if r.whole:
                return Fraction(draw((0, 1) if r.high else (0, 0, 1, 2, 7, least, least + 40)))
            if r.high is None:
                return draw(_SIZES)
            return r.low + (r.high - r.low) * draw(_SIZES[:4]) / (1 if x in root.ranges else size - 1)

        for _ in range(_POINTS):
            free = [
                (x, atom.range)
                for x, atom in enumerate(root.atoms.all)
                if not atom.needs and atom.value is None
            ]
            atoms = root.atoms.copy()  # so that a point's constants do not use up the argument's variables
            cell = pinned(Cell(atoms, root.ranges, root.facts), [(x, value(x, r)) for x, r in free])
            with suppress(Fork, Empty, Undecided):
                if cell.is_empty() or run(cell):
                    continue
                break
        else:
            return
        raise OutOfReach(
            "It fails at some values of the counts, likelihoods and running values, taken as free."
        )

    def defined(self) -> list[Tree]:
        """The cases that show each predictor to exist, and each running value to stay finite."""

        def work(past: Past) -> bool:
            for rule in self.rules:
                past.row(rule)
            later = [Symbolic(past.extended(y)) for y in range(len(past.alphabet))]
            values = [meaning.running(term) for meaning in later for term in self.running]
            return not any(isinstance(value, Real) and value.infinite for value in values)

        if not (self.running or self.rules or self.problem.parametric):
            return []
        try:
            return self.argue(work, 0)
        except OutOfReach as error:
            what = "each row is a distribution, and each total and product is finite, after every history"
            raise OutOfReach(f"It was not shown that {what}. {error}") from None


def on_lengths(problem: Problem, term: Term, lengths: range) -> list[Any]:
    """The cases that show a claim true on every sequence of some lengths."""
    found = []
    for length, words in enumerate(classes([term], len(problem.alphabet), lengths[-1]) if lengths else ()):
        for word in words if length in lengths else ():
            try:
                tree = for_all_values(problem, on_word(term, word))
            except Fails:
                raise OutOfReach(f"It is not true of {abbreviated(problem.alphabet.decode(word))}.") from None
            found += [[problem.alphabet.decode(word), tree]] * bool(tree)
    return found


def _because(trees: Iterable[Tree]) -> str:
    cases = sum(map(leaves, trees))
    return "by the signs of polynomials" + f", in {cases:,} cases" * (cases > 1)


def _spelled_out(unknown: Unknown, term: Term, least: int, symbol: int | None = None) -> list[Step]:
    """For a reader, a comparison in the unknowns, perhaps after one more symbol, if it needs no cases and is short."""
    if term.op != "compare" or len(unknown.states) > 1:
        return []
    past = unknown.problem.past(unknown.root(unknown.states[0], least), unknown.states[0])
    atoms, algebra, steps = past.cell.atoms, past.algebra, []

    def text(x: Number) -> str:
        """In the counts, or with n in place of the first if that is shorter."""
        if isinstance(x, Real):
            return str(x)
        n, first = GENERATORS[atoms.number("n", Atom("n"))], atoms.lifted(past.count(0)).top
        rest = atoms.lifted(past.length()).top - first
        changed = [n - rest if y == first else y for y in GENERATORS]
        other = RationalFunction(x.top.compose(*changed), x.bottom.compose(*changed))
        return min(map(atoms.factored_text, (x, other)), key=len)

    with suppress(Fork, Empty, Error):
        left, right = map(Symbolic(past if symbol is None else past.extended(symbol)).number, term.arguments)
        gap = algebra.less(right, left)
        when = "In these unknowns" if symbol is None else f"After one more {past.alphabet[symbol]!r}"
        steps.append(Step(f"{when}, it says", f"{text(left)} {term.detail} {text(right)}"))
        if symbol is not None:
            before = algebra.less(*list(map(Symbolic(past).number, term.arguments))[::-1])
            changes = [Step("Its right side less its left has changed by", text(algebra.less(gap, before)))]
            if isinstance(before, RationalFunction) and not (isinstance(gap, Real) and gap.infinite):
                factor = text(atoms.lowered(atoms.lifted(gap) / before))
                changes.append(Step("Its right side less its left has been multiplied by", factor))
            change = min(changes, key=lambda step: len(str(step)))
            steps = [Step(f"{when}, {change.text.lower()}", change.statement)]
        elif not isinstance(gap, Real):
            steps.append(Step("Its right side less its left is", text(gap)))
    return [step for step in steps if len(str(step)) < 300 and "None" not in str(step)]


def directly(problem: Problem) -> Argument:
    """A proof that needs no invariant."""
    unknown = Unknown(problem)
    defined, trees = unknown.defined(), unknown.argue(on_word(problem.term, ()), problem.first)
    steps = [_opening(unknown), *_spelled_out(unknown, problem.term, problem.first)]
    steps.append(Step(f"So the claim is true, {_because(trees)}."))
    return Argument({"rule": "direct", "defined": defined, "cases": trees}, steps)


def _opening(unknown: Unknown) -> Step:
    states = len(unknown.states)
    text = "Take any sequence, with its counts, likelihoods and running values as unknowns"
    text += f", in each of the {states:,} joint states of the chains" * (states > 1)
    return Step(text + "." + " Each Rule gives a distribution after it." * bool(unknown.rules))


def by_induction(problem: Problem, using: tuple[str, Term] | None, *, itself: bool) -> Argument:
    """A proof from an invariant: the user's, or the claim `itself`, or both together."""
    parts = [*([using[1]] if using else []), *[problem.term] * itself]
    invariant = parts[0] if len(parts) == 1 else Term("and", tuple(parts))
    unknown, symbols = Unknown(problem, invariant), range(len(problem.alphabet))
    defined, obstacles = unknown.defined(), []

    def given(then: Work) -> Work:
        return lambda past: not Symbolic(past).truth(invariant) or then(past)

    for start in sorted({0, 1, 2, *(problem.first + later for later in (0, 1, 2, 4, 8))}):
        stage = _NO_BASE
        try:
            base = on_lengths(problem, invariant, range(start, start + 1))
            below = on_lengths(problem, problem.term, range(problem.first, start))
            stage = "The invariant was not shown to give the claim."
            ending = (
                [] if itself else unknown.argue(given(on_word(problem.term, ())), max(start, problem.first))
            )
            stage = "A step was not shown to keep the invariant."
            step = [unknown.argue(given(on_word(invariant, (y,))), start) for y in symbols]
        except Undecided as error:
            obstacles.append((stage == _NO_BASE, start < problem.first, OutOfReach(f"{stage} {error}")))
            continue
        stated = " and ".join([*([using[0]] if using else []), *[written(problem.term)] * itself])
        steps = [Step("Use induction on the length, with the invariant", stated)]
        steps.append(Step(f"Base: it is true of every sequence of length {start}, by exact evaluation."))
        steps.append(_opening(unknown))
        for y, trees in zip(symbols, step, strict=True):
            steps += _spelled_out(unknown, invariant, start, y)
            kept = f"a true invariant stays true after {problem.alphabet[y]!r}"
            steps.append(Step(f"Step: {kept}, {_because(trees)}."))
        steps += [Step(f"The invariant gives the claim, {_because(ending)}.")] * (not itself)
        steps += [Step(f"Below length {start}, the claim is true by exact evaluation.")] * (
            start > problem.first
        )
        body = {"rule": "induction", "using": using and using[0], "itself": itself, "from": start}
        return Argument(
            body | {"defined": defined, "below": below, "base": base, "step": step, "ending": ending}, steps
        )
    raise min(obstacles, key=lambda obstacle: obstacle[:2])[2]
