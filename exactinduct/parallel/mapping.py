"""The ordered map through which every long run goes."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sized
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, wait
from contextlib import ExitStack, closing
from itertools import islice
from typing import Any

from exactinduct.errors import Error
from exactinduct.limits import check_time
from exactinduct.parallel.checkpoints import Checkpoint
from exactinduct.parallel.workers import Pool, check_choice, open_pool

# It is called with the work done, and with all that there is to do if that is known.
type Progress = Callable[[int, int | None], object]

_POLL_SECONDS = 0.1


def ordered_map[T, R](
    work: Callable[[T], R],
    tasks: Iterable[T],
    *,
    jobs: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    threads: bool = False,
    checkpoint: str | os.PathLike[str] | None = None,
    problem: Any = None,
    merge: Callable[[R, R], R] | None = None,
    progress: Progress | None = None,
) -> Generator[R]:
    """`work(task)` for each task, in the order of the tasks, wherever each one ran.

    `work` is pure, and runs under the limits in force here. An error that it raises comes at its task's
    turn. `tasks` is read lazily and may be endless. To stop early, close the generator (`closing`).

    Give at most one of `jobs` (processes on this machine, or threads if `threads` says that `work` releases
    the GIL), `executor` and `scheduler` (the address of a Dask cluster). With none, the tasks run here.

    `checkpoint` is a file that keeps the results so far; a later run yields those again and goes on.
    `problem` is a JSON value holding all that the tasks and their results depend on, and the results must
    be JSON values too (lists, not tuples). If only their total matters, `merge` adds two of them into a new
    one, and a resumed run yields one total in place of the saved results.

    >>> list(ordered_map(abs, [-1, 2, -3]))
    [1, 2, 3]
    """
    jobs = check_choice(jobs, executor, scheduler)
    total = len(tasks) if isinstance(tasks, Sized) else None
    with ExitStack() as stack:
        done = 0
        saved = None
        if checkpoint is not None:
            saved = stack.enter_context(closing(Checkpoint(checkpoint, problem, merge)))
            done = saved.done
            yield from tuple(saved.results)
        if progress:
            progress(done, total)
        if done == total:
            return
        remaining = islice(tasks, done, None)
        jobs = jobs if total is None else min(jobs, total - done)
        if jobs == 1 and executor is None and scheduler is None:
            results = _here(work, remaining)
        else:
            pool = stack.enter_context(open_pool(work, jobs, executor, scheduler, threads))
            results = _elsewhere(pool, remaining)
        for result in stack.enter_context(closing(results)):
            done += 1
            if saved:
                saved.add(result)
            if progress:
                progress(done, total)
            yield result


def _here[T, R](work: Callable[[T], R], tasks: Iterator[T]) -> Generator[R]:
    for task in tasks:
        check_time()
        yield work(task)


def _elsewhere(pool: Pool, tasks: Iterator[Any]) -> Generator[Any]:
    pending: deque[Future[Any]] = deque()
    try:
        while True:
            check_time()
            for task in islice(tasks, pool.ahead - len(pending)):
                pending.append(pool.submit(task))
            if not pending:
                return
            wait([pending[0]], _POLL_SECONDS)
            if pending[0].done():
                yield pending.popleft().result()
    except (BrokenExecutor, CancelledError) as error:
        raise Error(
            "The workers were lost before the run ended, perhaps for want of memory. Run it again, with "
            "fewer jobs if need be: with a checkpoint it goes on from where it stopped."
        ) from error
    finally:
        for future in pending:
            future.cancel()
