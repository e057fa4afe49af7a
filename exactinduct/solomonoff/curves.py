"""Section 14: the polynomial that, with its residuals, describes some points at the least total cost.

The points are put on an integer grid. A curve of degree d is the sum of c_j binom(x, j) for j <= d, with integer
c_j. Its raw cost is (d + 1)(d + 2), times `cheap_points.cost` of its coefficients and of its residuals.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count
from math import gcd
from typing import Any, NamedTuple

import numpy as np

from exactinduct.errors import InvalidInput, TooLarge, brief
from exactinduct.exact import Q, RationalLike, Real, fraction, integer, linear, log2, rational
from exactinduct.exact.columns import Array
from exactinduct.exact.polynomials import polynomial_text, variable
from exactinduct.exact.rational import HALF, ONE
from exactinduct.limits import Limit
from exactinduct.parallel import Progress
from exactinduct.predictors.paths import common_denominator
from exactinduct.predictors.results import Result
from exactinduct.predictors.rows import listed
from exactinduct.solomonoff.cheap_points import cost, position, search

_EFFORT = 10**8  # residuals to bound
_EFFORT_PER_POINT = 10**4
_GUESSED_DEGREES = 12


class Grid(NamedTuple):
    """x counts steps of `x_unit` from `x_origin`, and y counts steps of `y_unit` from 0."""

    x_origin: Fraction
    x_unit: Fraction
    y_unit: Fraction


def _binomials(x: Any, degree: int) -> list[Any]:
    values = [ONE]
    for j in range(degree):
        values.append(values[-1] * (x - j) / (j + 1))
    return values


class _Problem:
    """The points in grid steps, in order of x."""

    def __init__(self, xs: list[int], ys: list[int]) -> None:
        self.xs, in_order = zip(*sorted(zip(xs, ys, strict=True)), strict=True)
        self.ys, self.distinct = np.array(in_order, object), len(set(xs))
        self._columns = [np.ones(len(xs), object)]

    def design(self, degree: int) -> Array:
        while (j := len(self._columns)) <= degree:
            self._columns.append(self._columns[-1] * (np.array(self.xs, object) - j + 1) // j)
        return np.column_stack(self._columns[: degree + 1])

    def total(self, coefficients: Array) -> int:
        size = len(coefficients)
        return size * (size + 1) * cost([*coefficients, *(self.ys - self.design(size - 1) @ coefficients)])

    def basis(self, degree: int) -> Array:
        """Curves that differ little at the points, and whose integer combinations are all the curves."""
        stacked = np.vstack([np.identity(degree + 1, object), 1024 * self.design(degree)])
        return np.array(linear.lattice_reduction(stacked.T.tolist()), object).T

    def guesses(self, degree: int) -> Iterator[Array]:
        """Least squares, rounded in a good basis."""
        yield np.zeros(degree + 1, object)
        if degree < self.distinct:
            shapes = self.design(degree) @ (basis := self.basis(degree))
            solution = np.array(linear.inverse((shapes.T @ shapes).tolist())) @ (shapes.T @ self.ys)
            yield basis @ np.array([int((z + HALF).floor()) for z in solution], object)

    def groups(self, degree: int) -> list[list[int]]:
        """Disjoint sets of degree + 1 points, each spread over the range of x."""
        number = len(self.xs) // (degree + 1)
        return [list(range(first, number * (degree + 1), number)) for first in range(number)]


class _Costed(NamedTuple):
    """A curve, in order of merit: by cost, then the lowest degree, then the smallest coefficients."""

    cost: int
    size: int
    positions: list[int]
    coefficients: tuple[int, ...]


class _Search:
    """The cheapest curve met so far."""

    def __init__(
        self, problem: _Problem, guesses: Iterable[Array], effort: int, progress: Progress | None
    ) -> None:
        self.problem, self.effort, self.spent, self.progress = problem, effort, 0, progress
        self.best = min(map(self._costed, guesses))

    def _costed(self, c: Array) -> _Costed:
        return _Costed(self.problem.total(c), len(c), list(map(position, c)), tuple(c))

    def exhaust(self, degree: int) -> bool:
        """Try every curve of a degree that could be cheaper. False if the effort runs out first."""
        problem, size = self.problem, degree + 1
        plain, basis = np.identity(size, object), problem.basis(degree)
        matrix, offset = np.vstack([plain, -problem.design(degree)]), np.hstack([[0] * size, problem.ys])
        groups = [list(range(size)), *([size + row for row in group] for group in problem.groups(degree))]

        def ceiling() -> int:
            return self.best.cost // (size * (size + 1))

        # Noisy data are settled sooner in the reduced basis, and clean data one coefficient at a time.
        # The two searches take turns, and the first to end has covered everything.
        searches = (
            search(matrix @ basis, offset, groups, ceiling),
            search(matrix, offset, groups, ceiling, in_order=True),
        )
        bases, worked = (basis, plain), [0, 0]
        while self.spent < self.effort:
            turn = worked.index(min(worked))
            if (batch := next(searches[turn], None)) is None:
                return True
            work, points = batch
            worked[turn] += work
            self.spent += work
            if self.progress:
                self.progress(min(self.spent, self.effort), self.effort)
            self.best = min([self.best, *(self._costed(bases[turn] @ point) for point in points)])
        return False


@dataclass(frozen=True)
class Prediction(Result):
    """The distribution of y at one x, on the grid: a residual r from the `centre` has probability 1/cost(r)."""

    centre: Fraction
    unit: Fraction

    def probability(self, y: RationalLike) -> Fraction:
        """The probability of the grid value y. These sum to exactly 1."""
        return fraction(Q(1, cost([_steps(rational(y, "y") - rational(self.centre), self.unit, "y", y)])))

    def likeliest(self, k: int = 5) -> dict[Fraction, Fraction]:
        """The `k` most probable values with their probabilities, the most probable first."""
        steps = (u // 2 * (-1) ** u for u in range(1, integer(k, "k") + 1))
        return {y: self.probability(y) for y in (self.centre + step * self.unit for step in steps)}


@dataclass(frozen=True)
class Fit(Result):
    """A curve that is proved to cost no more than any of these `degrees`, or if `optimal`, than any at all.

    `undecided` is None if every degree that was asked for is among them, and otherwise says why not.
    """

    coefficients: tuple[int, ...]  # of binom(x, 0), binom(x, 1), ... on the grid
    raw_cost: int = field(repr=False)
    grid: Grid = field(repr=False)
    degrees: range
    optimal: bool
    undecided: str | None
    _problem: _Problem = field(repr=False, compare=False)

    shown = "equation", "bits", "degrees", "optimal", "undecided"

    @property
    def degree(self) -> int:
        """The degree that is paid for."""
        return len(self.coefficients) - 1

    @property
    def bits(self) -> Real:
        """The total cost in bits."""
        return log2(self.raw_cost)

    def _value(self, x: Any, coefficients: Sequence[int] | Array) -> Any:
        steps = (x - rational(self.grid.x_origin)) / rational(self.grid.x_unit)
        return sum(c * b for c, b in zip(coefficients, _binomials(steps, len(coefficients) - 1), strict=True))

    def __call__(self, x: RationalLike) -> Fraction:
        """The curve's value, in the data's own units."""
        return fraction(self._value(rational(x), self.coefficients) * rational(self.grid.y_unit))

    @property
    def polynomial(self) -> list[Fraction]:
        """The coefficients of 1, x, x^2, ... in the data's own units."""
        curve = (0 * variable() + self._value(variable(), self.coefficients)) * self.grid.y_unit
        top, [bottom] = curve.coefficients()
        return [fraction(Q(c, bottom)) for c in top or [0]]

    @property
    def equation(self) -> str:
        """The curve as text, in the data's own units."""
        return f"y = {polynomial_text(self.polynomial)}"

    def __str__(self) -> str:
        return f"{self.equation} (undecided: {self.undecided})" if self.undecided else self.equation

    def predict(self, x: RationalLike) -> Prediction:
        """The predictive distribution of this curve at a new x. Its value is rounded to the grid, halves up."""
        steps = (self._value(rational(x), self.coefficients) + HALF).floor()
        return Prediction(fraction(steps * rational(self.grid.y_unit)), self.grid.y_unit)

    def mixture(
        self,
        x: RationalLike,
        ys: Iterable[RationalLike],
        *,
        max_degree: int | None = None,
        bits: int = 7,
        effort: int | None = None,
    ) -> list[tuple[Fraction, Fraction]]:
        """Bounds, at most 2^-bits apart, on the probability of each y at a new x when all curves have a say.

        That is Equation (4) over the curves up to `max_degree`, which is this one's degree by default.
        """
        problem, at, effort = self._problem, rational(x), _effort(effort, len(self._problem.xs))
        degree = self.degree if max_degree is None else integer(max_degree, "max_degree", least=self.degree)
        Limit("precision_bits").check(bits := integer(bits, "bits", least=1), "bits")
        wanted = [_steps(rational(y, "y"), self.grid.y_unit, "y", y) for y in listed(ys, "ys")]
        if degree >= problem.distinct:
            raise InvalidInput(
                f"max_degree={degree} needs more than {problem.distinct} distinct x. Lower it."
            )
        # The prior sums to at most 1, so the curves whose residuals alone cost more than this weigh less
        # than its reciprocal in all.
        ceiling = self.raw_cost << bits
        basis, seen, scale = problem.basis(degree), set[tuple[int, ...]](), ceiling << 64
        first = list({x: i for i, x in enumerate(problem.xs)}.values())[: degree + 1]
        groups = [group for group in problem.groups(degree) if len({problem.xs[i] for i in group}) > degree]
        weights: dict[int, int] = {}
        for work, points in search(
            -problem.design(degree) @ basis, problem.ys, groups or [first], lambda: ceiling
        ):
            if (effort := effort - work) < 0:
                raise TooLarge(
                    f"The mixture needs more effort for bits={bits}. Raise effort, or ask for fewer bits."
                )
            for c in {tuple(basis @ point) for point in points} - seen:
                seen.add(c)
                least = max((j for j, value in enumerate(c) if value), default=0)
                centre = int((self._value(at, c) + HALF).floor())
                ways = (
                    scale // problem.total(np.array(c[: d + 1], object)) for d in range(least, degree + 1)
                )
                weights[centre] = weights.get(centre, 0) + sum(ways)
        rest = scale // ceiling + len(seen) * (degree + 1)  # the unvisited curves, and what was rounded away
        whole = sum(weights.values()) + rest
        sums = [sum(weight // cost([y - centre]) for centre, weight in weights.items()) for y in wanted]
        return [(fraction(Q(s, whole)), fraction(Q(s + len(weights) + rest // 2 + 1, whole))) for s in sums]


def _steps(distance: Q, unit: Fraction, name: str, value: object) -> int:
    if (steps := distance / rational(unit)).q != 1:
        raise InvalidInput(
            f"{name}={value} is not on the grid, whose step is {unit}. Round it, or fit with a finer {name}_unit."
        )
    return int(steps.p)


def _effort(given: int | None, points: int) -> int:
    return _EFFORT + _EFFORT_PER_POINT * points if given is None else integer(given, "effort", least=1)


def _unit(given: RationalLike | None, name: str, default: Q) -> Fraction:
    if (unit := default if given is None else rational(given, name)) <= 0:
        raise InvalidInput(f'{name}={unit} must be positive, like 1 or "0.1".')
    return fraction(unit)


def fit_curve(
    points: Iterable[Sequence[RationalLike]],
    *,
    degree: int | None = None,
    max_degree: int | None = None,
    x_origin: RationalLike | None = None,
    x_unit: RationalLike | None = None,
    y_unit: RationalLike | None = None,
    effort: int | None = None,
    progress: Progress | None = None,
) -> Fit:
    """The curve of least total cost through some (x, y): of one `degree`, or up to `max_degree`, or of any.

    With neither, degrees are searched in turn until none is left, or the `effort` is spent and the result is
    `undecided`. By default x counts from its least value in the largest step that fits, and y's step is 1/(the
    common denominator).

    >>> print(fit_curve(enumerate([1, 3, 6, 7, 9, 10, 13, 15])))
    y = 2*x + 1
    """
    pairs = [listed(point, "A point") for point in listed(points, "points")]
    if not pairs or any(len(pair) != 2 for pair in pairs):
        raise InvalidInput(f"points={brief(pairs)} must be one or more pairs (x, y).")
    if degree is not None and max_degree is not None:
        raise InvalidInput("degree and max_degree each say which curves to try. Give only one.")
    xs, ys = ([rational(pair[i], name) for pair in pairs] for i, name in enumerate("xy"))
    origin = min(xs) if x_origin is None else rational(x_origin, "x_origin")
    offsets = [x - origin for x in xs]
    step = Q(gcd(*(int(x.p) for x in offsets)) or 1, common_denominator(offsets))
    grid = Grid(
        fraction(origin),
        _unit(x_unit, "x_unit", step),
        _unit(y_unit, "y_unit", Q(1, common_denominator(ys))),
    )
    problem = _Problem(
        [_steps(x - origin, grid.x_unit, "x", x) for x in xs], [_steps(y, grid.y_unit, "y", y) for y in ys]
    )

    asked = degree if max_degree is None else max_degree
    last = None if asked is None else integer(asked, "degree" if max_degree is None else "max_degree")
    first = 0 if degree is None or last is None else last
    Limit("order").check(first, "The degree")
    effort = _effort(effort, len(xs))
    # A cheap curve of any degree shortens the search of every degree.
    higher = (
        d for d in range(first + 1, min(_GUESSED_DEGREES, problem.distinct)) if last is None or d <= last
    )
    finder = _Search(problem, (c for d in (first, *higher) for c in problem.guesses(d)), effort, progress)

    undecided = None
    for d in count(first):
        too_dear = (d + 1) * (d + 2) << (d + 1 + len(xs)) > finder.best.cost  # every integer costs at least 2
        idle = problem.xs[0] >= 0 and problem.xs[-1] < d  # binom(x, d) is 0 at every point
        none_left = too_dear or idle
        if (none_left and d > first) or (last is not None and d > last):
            break
        if not finder.exhaust(d):
            if last is None and d > 0:
                undecided = f"the effort ran out, and a curve of degree {d} or more may cost less"
                break
            raise TooLarge(
                f"effort={effort:,} was spent before the curves of degree {d} were all ruled out. "
                "Raise effort, give a coarser y_unit, or ask for a lower degree."
            )
    best, optimal = finder.best, none_left and first == 0
    return Fit(best.coefficients, best.cost, grid, range(first, d), optimal, undecided, problem)
