"""Where tasks run: this machine's processes or threads, the user's executor, or a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent import futures
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any, NamedTuple

from exactinduct import limits
from exactinduct.errors import InvalidInput, brief

Work = Callable[[Any], Any]

_AHEAD_PER_WORKER = 16
_AHEAD_AT_LEAST = 256  # an executor does not say how many workers it has, and a cluster may grow
_CONNECT_SECONDS = 10


class Pool(NamedTuple):
    """How to start a task, and how many to start ahead of the one awaited."""

    submit: Callable[[Any], futures.Future[Any]]
    ahead: int


def cores() -> int:
    """The number of cores that this process may use."""
    return os.process_cpu_count() or 1


def check_choice(jobs: int | None, executor: futures.Executor | None, scheduler: str | None) -> int:
    """The number of local workers, once the three ways of asking for workers are seen to be in order."""
    choices = {"jobs": jobs, "executor": executor, "scheduler": scheduler}
    if len(given := [name for name, value in choices.items() if value is not None]) > 1:
        raise InvalidInput(f"{' and '.join(given)} each say where the work runs. Give only one.")
    if executor is not None and not hasattr(executor, "submit"):
        raise InvalidInput(f"executor={brief(executor)} is no executor. Give one from concurrent.futures.")
    if jobs is not None and (isinstance(jobs, bool) or not hasattr(jobs, "__index__") or jobs < 1):
        raise InvalidInput(
            f"jobs={brief(jobs)} must be an integer, 1 or more. There are {cores()} cores here."
        )
    return min(int(jobs or 1), 4 * cores())  # more would only cost memory


def open_pool(
    work: Work, jobs: int, executor: futures.Executor | None, scheduler: str | None, threads: bool
) -> AbstractContextManager[Pool]:
    """Workers for `work`. Leaving the context stops those that it started."""
    job = partial(_under_limits, {name: limits.Limit(name).value for name in limits.DEFAULTS}, work)
    if executor is not None:
        return nullcontext(Pool(lambda task: executor.submit(job, task), _AHEAD_AT_LEAST))
    if scheduler is not None:
        return _cluster(job, scheduler)
    return _threads(job, jobs) if threads else _processes(job, jobs)


def _under_limits(values: Mapping[str, int], work: Work, task: Any) -> Any:
    with limits.raised(**values):
        return work(task)


@contextmanager
def _threads(job: Work, jobs: int) -> Iterator[Pool]:
    with futures.ThreadPoolExecutor(jobs) as executor:
        yield Pool(lambda task: executor.submit(job, task), _AHEAD_PER_WORKER * jobs)


@contextmanager
def _cluster(job: Work, address: str) -> Iterator[Pool]:
    try:
        from distributed import Client
    except ImportError:
        raise InvalidInput("A scheduler needs Dask. Run: pip install 'exactinduct[cluster]'") from None
    try:
        if not address:  # Dask would start a cluster of its own
            raise ValueError("the address is empty")
        client = Client(address, set_as_default=False, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError, TypeError) as error:
        raise InvalidInput(
            f"Cannot reach a Dask scheduler at {brief(address)} ({error}). "
            "Give the address that `dask scheduler` prints, like tcp://HOST:8786."
        ) from None
    with client:
        ahead = max(_AHEAD_AT_LEAST, _AHEAD_PER_WORKER * sum(client.nthreads().values()))
        yield Pool(partial(client.get_executor(pure=False).submit, job), ahead)


@contextmanager
def _processes(job: Work, jobs: int) -> Iterator[Pool]:
    # A forked worker starts at once and inherits `job`, so lambdas work and scripts need no __main__ guard.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    stopped, stop = context.Pipe(duplex=False)
    with stopped, stop, futures.ProcessPoolExecutor(jobs, context, _start_worker, (job, stopped)) as executor:
        try:
            yield Pool(lambda task: executor.submit(_run_in_worker, task), _AHEAD_PER_WORKER * jobs)
        finally:
            stop.send_bytes(b"")


_job: Work  # set in worker processes only, as is the lock
_between_tasks: threading.Lock


def _start_worker(job: Work, stopped: Any) -> None:
    """Make a worker process that dies with its parent, and drops its task when the run is stopped."""
    global _job, _between_tasks
    _job, _between_tasks = job, threading.Lock()
    _between_tasks.acquire()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle

    def exit_after(*events: Callable[[], object]) -> None:
        for event in events:
            event()
        os._exit(0)

    parent: Any = multiprocessing.parent_process()
    # Dying between tasks could leave half a result in the pipe, on which the parent would wait for ever.
    for events in ([parent.join], [partial(stopped.poll, None), _between_tasks.acquire]):
        threading.Thread(target=exit_after, args=events, daemon=True).start()


def _run_in_worker(task: Any) -> Any:
    _between_tasks.release()
    try:
        return _job(task)
    finally:
        _between_tasks.acquire()
