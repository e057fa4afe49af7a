"""Timing two ways of doing one job in the same run, once their answers are seen to agree."""

import gc
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DATA = (
    Path(__file__).resolve().parents[2] / "shared" / "data"
)  # real sequences; rows that need them are skipped without


@dataclass(frozen=True)
class Result:
    """One line of the table. `baseline / ours` should reach `target`, or `ours / baseline` stay under `at_most`."""

    work: str
    ours: float
    baseline: float | None = None
    against: str = ""
    target: float | None = None
    at_most: float | None = None
    unit: str = "s"


def afresh[T](build: Callable[[], T], work: Callable[[T], Any], repeats: int = 50) -> Callable[[], Any]:
    """A job that gets a model of its own at each call, built beforehand, so that no call profits from another."""
    models = [build() for _ in range(repeats)]
    return lambda: work(models.pop())


def timed(work: Callable[[], Any], repeats: int = 5, budget: float = 8.0) -> tuple[float, Any]:
    """The least time of some repeats, within a `budget` of seconds, and the answer. A short job is repeated more."""
    times, answer = [], None
    while (len(times) < repeats or (sum(times) < 0.5 and len(times) < 10 * repeats)) and sum(times) < budget:
        answer = None  # so that nothing of an earlier repeat is still alive
        gc.collect()
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    return min(times), answer


def race(
    work: str,
    ours: Callable[[], Any],
    against: str,
    baseline: Callable[[], Any],
    target: float | None,
    agree: Callable[[Any, Any], bool] = lambda a, b: a == b,
) -> Result:
    """Time both, and refuse to report a ratio unless `agree(our answer, the baseline's)`."""
    (mine, answer), (theirs, expected) = timed(ours), timed(baseline)
    if not agree(answer, expected):
        raise SystemExit(f"{work}: the answers differ: {answer!r} against {expected!r}")
    return Result(work, mine, theirs, against, target)


def growth(
    work: str,
    small: Callable[[], Any],
    large: Callable[[], Any],
    at_most: float | None = None,
    against: str = "a tenth of the size",
) -> Result:
    """Time one job at two sizes, a factor of ten apart."""
    return Result(work, timed(large)[0], timed(small)[0], against, at_most=at_most)
