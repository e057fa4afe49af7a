"""Every value of the parameters, on one sequence: an argument by cases, or the simplest point at which it fails."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import count, islice, product
from math import ceil, floor
from typing import Any

from exactinduct.errors import Undecided
from exactinduct.exact import fraction, rational
from exactinduct.exact.algebraic import Algebraic
from exactinduct.exact.multivariate import GENERATORS, simplest_between, variables
from exactinduct.verification.proofs.atoms import Range
from exactinduct.verification.proofs.cases import Problem, Tree, Work, argue, hints, pinned
from exactinduct.verification.proofs.cells import Cell
from exactinduct.verification.proofs.meaning import Past
from exactinduct.verification.proofs.models import OutOfReach

Point = tuple[Fraction, ...]
_MOST_CUTS, _MOST_POINTS = 24, 400  # the cuts are for each parameter


@dataclass
class Fails(Exception):
    """The work is false or undefined at these values. For an irrational one, `root` is a certificate's argument."""

    values: dict[str, Any]
    root: dict[str, Any] | None = None

    def __str__(self) -> str:
        return ", ".join(f"{name} = {value}" for name, value in self.values.items())


class _Found(Exception):
    pass


def _plainness(point: Point) -> Any:
    return max((x.denominator for x in point), default=1), [(x.denominator, abs(x)) for x in point]


def _simplest(r: Any) -> Fraction:
    inside = [simplest_between(r.low, r.high)] if r.low < r.high else []
    return min((x for x in (*inside, r.low, r.high) if x in r), key=lambda x: _plainness((x,)))


def _grid(ranges: Sequence[Range]) -> Iterator[Point]:
    """The points of a box, by their largest denominator."""
    axes: list[list[Fraction]] = [[] for _ in ranges]
    for bottom in range(1, 200):
        r: Any
        for axis, r in zip(axes, ranges, strict=True):
            tops = range(ceil(r.low * bottom), floor(r.high * bottom) + 1)[: 12 + bottom]
            axis += [x for top in tops if (x := Fraction(top, bottom)).denominator == bottom and x in r]
        points = islice(product(*axes), 50 * _MOST_POINTS)
        yield from sorted((point for point in points if _plainness(point)[0] == bottom), key=_plainness)


def for_all_values(problem: Problem, work: Work) -> Tree:
    """The cases that show `work` true at every value of the parameters. It raises `Fails` or `Undecided` if not."""
    whole, places = problem.whole(), range(len(problem.parameters))
    points: list[Point] = []
    roots: list[Algebraic] = []
    run = partial(problem.run, work)

    def fails(point: Point) -> bool:
        try:
            return not run(pinned(problem.whole(), enumerate(point)))
        except Undecided:
            return False

    def failed(cell: Cell) -> bool:
        if len(places) == 1 and all(variables(fact) == [0] for fact, _ in cell.facts):
            for x, _ in cell.points(0, range(len(cell.facts))):  # one from each piece of the cell
                roots.append(x) if isinstance(x, Algebraic) else points.append((x,))
            return True
        centre = [_simplest(cell.range(x)) for x in places]
        candidates = [tuple(centre)]
        for x in places:  # along each axis, since the cell may be thin
            along = pinned(cell, ((y, centre[y]) for y in places if y != x))
            found = (
                value for value, _ in along.points(x, range(len(along.facts))) if isinstance(value, Fraction)
            )
            candidates += [(*centre[:x], value, *centre[x + 1 :]) for value in found]
        points.extend(islice(filter(fails, sorted(set(candidates), key=_plainness)), 1))
        if points:
            raise _Found
        return False

    obstacle: Undecided = OutOfReach()
    try:
        tree = argue(whole, run, _MOST_CUTS * len(places), failed)
        if not points and not roots:
            return tree
    except (Undecided, _Found) as stop:
        obstacle = stop if isinstance(stop, Undecided) else obstacle
        bound = min(map(_plainness, points), default=None)
        for point in islice(
            _grid([whole.range(x) for x in places]), _MOST_POINTS * (5 if points else 1) * bool(places)
        ):
            if bound is not None and _plainness(point) >= bound:
                break
            if fails(point):
                points.append(point)
                break
    if points:
        values = (fraction(rational(x)) for x in min(points, key=_plainness))
        raise Fails(dict(zip(problem.parameters, values, strict=True)))
    raise _at_root(problem, work, min(roots)) if roots else obstacle


def _at_root(problem: Problem, work: Work, root: Algebraic) -> Fails:
    """A failure of the one parameter at an irrational number, and at no rational."""
    [name], whole = problem.parameters, problem.whole()
    minimal = sum(c * GENERATORS[0] ** k for k, c in enumerate(root.polynomial))
    for bits in count(8, 8):
        low, high = root.bounds(bits)
        low, high = Fraction(floor(low * 2**bits), 2**bits), Fraction(ceil(high * 2**bits), 2**bits)
        cell = Cell(whole.atoms, {0: Range(low, high)}, [(minimal, frozenset({0}))])
        if low in whole.range(0) and high in whole.range(0) and len(list(cell.points(0, [0]))) == 1:
            break
    defined = []

    def watched(past: Past) -> bool:
        defined.append(work(past))
        return defined[0]

    problem.run(watched, cell)
    if defined != [False]:
        raise OutOfReach(f"The claim has no value at {name} = {root.simplest()}. Guard it.")
    argument = {
        "polynomial": whole.atoms.text(minimal),
        "low": str(low),
        "high": str(high),
        "factors": hints(cell),
    }
    return Fails({name: root.simplest()}, argument)
