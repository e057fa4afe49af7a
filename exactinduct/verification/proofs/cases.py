"""Arguments by cases: split on the signs of polynomials until, in each cell, the claim is true or no point is left."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from exactinduct.claims import Term
from exactinduct.errors import Undefined
from exactinduct.exact import rational
from exactinduct.exact.multivariate import GENERATORS, simplest_between
from exactinduct.exact.polynomials import Polynomial
from exactinduct.predictors import Alphabet, Predictor
from exactinduct.predictors.automata import State
from exactinduct.verification.between import Between
from exactinduct.verification.proofs.algebra import Algebra
from exactinduct.verification.proofs.atoms import Atom, Atoms
from exactinduct.verification.proofs.cells import Cell, Empty, Fork
from exactinduct.verification.proofs.joint import Word
from exactinduct.verification.proofs.meaning import Past, Setting, Symbolic, parameter_range
from exactinduct.verification.proofs.models import OutOfReach, Parametric

type Tree = dict[str, Any]  # of cases, as a certificate holds it
type Work = Callable[[Past], bool]
_MOST_CELLS = 6000


@dataclass(frozen=True)
class Problem:
    """A claim, with the parameters that it is about."""

    term: Term
    alphabet: Alphabet
    first: int  # the shortest length in scope
    parameters: dict[str, Between] = field(default_factory=dict)
    where: Term | None = None
    parametric: tuple[Parametric, ...] = ()

    def whole(self) -> Cell:
        """The cell of all values of the parameters, which are its first variables."""
        atoms = Atoms()
        for name, between in self.parameters.items():
            atoms.number(name, Atom(name, parameter_range(between)))
        ranges = {x: atom.range for x, atom in enumerate(atoms.all)}
        return Cell(atoms, ranges, [])

    def past(self, cell: Cell, states: dict[Predictor, State] | None = None) -> Past:
        """The empty sequence in a cell, or with `states` an unknown one."""
        return Past(Setting(Algebra(cell), self.alphabet, self.parameters, states))

    def run(self, work: Work, cell: Cell, states: dict[Predictor, State] | None = None) -> bool:
        """Whether, if `where` allows this cell, the predictors exist and `work` is true. An undefined value is not."""
        past = self.past(cell, states)
        try:
            if self.where is not None and not Symbolic(past).truth(self.where):
                return True
            for f in self.parametric:
                past.check_numbers(f)
            return work(past)
        except Undefined:
            return False


def on_word(term: Term, word: Word) -> Work:
    """The work of judging a claim after some more symbols."""

    return lambda past: Symbolic(past.after(word)).truth(term)


def argue(
    root: Cell, work: Callable[[Cell], bool], most_cuts: int, failed: Callable[[Cell], bool] | None = None
) -> Tree:
    """The cases in which `work` is true. Where it is false and a point may be left, `failed` is told first.

    If that returns true the cell is left as it is, and otherwise it is cut in two. With `failed` the largest cells
    go first, since they hold the simplest points; without, the smallest, so that a lost cause ends soon.
    """
    tree: Tree = {}
    waiting = deque([(root, tree, 0)])
    for _ in range(_MOST_CELLS):
        if not waiting:
            return tree
        cell, node, cuts = waiting.popleft() if failed else waiting.pop()
        split = None
        try:
            if not (cell.is_empty() or work(cell) or (failed and failed(cell))):
                split, cuts = _cut(cell) if cuts < most_cuts else None, cuts + 1
                if split is None:
                    raise OutOfReach("One case could be neither proved nor shown to be impossible.")
        except Fork as fork:
            split = fork.polynomial
            if any(split == known and len(signs) == 1 for known, signs in cell.facts):
                raise OutOfReach("The sign of one expression could not be told.") from None
        except Empty:
            pass
        if split is not None:
            if (text := cell.atoms.text(split)) is None:
                raise OutOfReach("The claim depends on a row that is more than one step ahead.")
            node |= {"sign": text, "cases": [{}, {}, {}]}
            waiting += [(cell.assuming(split, s), node["cases"][s + 1], cuts) for s in (0, -1, 1)]
        if (split is None or "(" in node["sign"]) and (factors := hints(cell)):
            node["factors"] = factors
    if waiting:
        raise OutOfReach(f"The argument was still open after {_MOST_CELLS:,} cases.")
    return tree


def hints(cell: Cell) -> list[str]:
    """The factors that a cell's answers rested on."""
    return [text for f in cell.factors.values() if (text := cell.atoms.text(f)) is not None]


def _cut(cell: Cell) -> Polynomial | None:
    """Where to cut a cell, in the hope that its facts contradict each other in each part."""
    choices = []
    for x in sorted({x for fact, _ in cell.facts for x in cell.atoms.needs(fact)}):
        now, once = cell.range(x), cell.atoms.all[x].range
        if now.low is None or once.low is None or now.low == now.high:
            continue
        if now.whole:
            choices.append((1 / (1 + now.low), x, now.low))
        elif now.high is not None and once.high is not None:
            third = (now.high - now.low) / 3
            choices.append(
                (3 * third / (once.high - once.low), x, simplest_between(now.low + third, now.high - third))
            )
    if not choices:
        return None
    _, x, at = max(choices, key=lambda choice: choice[0])
    return GENERATORS[x] - rational(at)


def pinned(cell: Cell, values: Iterable[tuple[int, Fraction]]) -> Cell:
    """A cell with some variables set to values."""
    points = {x: replace(cell.range(x), low=v, high=v, low_open=False, high_open=False) for x, v in values}
    return Cell(cell.atoms, {**cell.ranges, **points}, cell.facts)


def leaves(tree: Tree) -> int:
    """How many cases a tree has."""
    return sum(map(leaves, tree["cases"])) if "cases" in tree else 1
