import itertools
import json
import multiprocessing
import operator
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from exactinduct import KT, coding, limits, solomonoff
from exactinduct.errors import Error, InvalidInput
from exactinduct.parallel import ordered_map

forks = pytest.mark.skipif(
    sys.platform != "linux", reason="workers inherit closures only where they are forked"
)
SQUARES = [n * n for n in range(12)]


def square(n):
    time.sleep(0.01 * (n % 3 == 0))  # so that results arrive out of order
    return n * n


@pytest.fixture(params=["here", "threads", "executor", pytest.param("processes", marks=forks)])
def where(request):
    with ThreadPoolExecutor(3) as executor:
        yield {
            "here": {},
            "threads": {"jobs": 3, "threads": True},
            "executor": {"executor": executor},
            "processes": {"jobs": 3},
        }[request.param]


def test_results_and_progress_come_in_order(where):
    seen = []
    assert list(ordered_map(square, range(12), progress=lambda *at: seen.append(at), **where)) == SQUARES
    assert seen == [(done, 12) for done in range(13)]


def test_limits_reach_the_workers(where):
    with limits.raised(states=7):
        assert list(ordered_map(lambda _: limits.Limit("states").value, range(3), **where)) == [7, 7, 7]


def test_an_error_comes_at_its_turn(where):
    results = ordered_map(lambda n: 6 // n, [3, 2, 0, 1], **where)
    assert [next(results), next(results)] == [2, 3]
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_endless_tasks_stop_with_the_consumer_or_the_clock(where):
    with closing(ordered_map(abs, itertools.count(), **where)) as results:
        assert list(itertools.islice(results, 40)) == list(range(40))
    with limits.time_limit(0.05), pytest.raises(limits.OutOfTime):
        list(ordered_map(abs, itertools.count(), **where))


def test_a_spawned_process_pool_serves_as_executor():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        assert list(ordered_map(abs, [-1, 2], executor=executor)) == [1, 2]


def test_stopping_ends_the_running_tasks():
    before = set(multiprocessing.active_children())
    with closing(ordered_map(time.sleep, [0, *[3600] * 20], jobs=2)) as results:
        next(results)
    assert set(multiprocessing.active_children()) <= before


def test_a_run_leaves_no_thread_for_the_next_to_fork_beside():
    before = set(threading.enumerate())
    assert list(ordered_map(abs, [-1, 2], jobs=2)) == [1, 2]
    assert set(threading.enumerate()) <= before


def test_a_lost_process_is_a_clear_error():
    with pytest.raises(Error, match="workers were lost"):
        list(ordered_map(os._exit, [1, 1], jobs=2))


@pytest.mark.parametrize(
    "options",
    [
        {"jobs": 0},
        {"jobs": 1.5},
        {"jobs": "2"},
        {"executor": 2},
        {"jobs": 2, "executor": ThreadPoolExecutor(1)},
    ],
)
def test_bad_choices_of_workers(options):
    with pytest.raises(InvalidInput, match=next(iter(options))):
        list(ordered_map(abs, [1], **options))


@pytest.mark.parametrize("merge", [None, operator.add])
def test_resuming_repeats_no_task(tmp_path, merge):
    ran = []

    def run():
        options = {"checkpoint": tmp_path / "run.json", "problem": "squares", "merge": merge}
        return ordered_map(lambda n: ran.append(n) or n * n, range(12), **options)

    with closing(run()) as results:
        list(itertools.islice(results, 5))
    assert list(run()) == ([30, *SQUARES[5:]] if merge else SQUARES)
    assert list(run()) == ([sum(SQUARES)] if merge else SQUARES)
    assert ran == list(range(12))


def test_a_version_1_checkpoint_resumes(tmp_path):
    path = shutil.copy(Path(__file__).with_name("checkpoint_v1.json"), tmp_path)
    results = ordered_map(operator.neg, range(5), checkpoint=path, problem={"squares": 5})
    assert list(results) == [0, 1, 4, -3, -4]


@pytest.mark.parametrize(
    ("change", "problem", "message"),
    [
        (str, {"squares": 6}, "another problem"),
        (lambda text: text.replace("4]", "5]"), {"squares": 5}, "damaged"),
        (lambda text: text.replace('"version": 1', '"version": 2'), {"squares": 5}, "version 2"),
        (lambda text: text[:40], {"squares": 5}, "not an exactinduct checkpoint"),
        (lambda text: "[1, 2]", {"squares": 5}, "not an exactinduct checkpoint"),
    ],
)
def test_other_files_are_refused_and_kept(tmp_path, change, problem, message):
    text = change(Path(__file__).with_name("checkpoint_v1.json").read_text())
    (path := tmp_path / "run.json").write_text(text)
    with pytest.raises(InvalidInput, match=message):
        list(ordered_map(square, range(5), checkpoint=path, problem=problem))
    assert path.read_text() == text


def test_a_bad_place_is_refused_before_any_work(tmp_path):
    for path in tmp_path, tmp_path / "absent" / "run.json":
        with pytest.raises(InvalidInput, match="Cannot write"):
            list(ordered_map(pytest.fail, ["ran"], checkpoint=path, problem=1))


def test_results_that_json_would_change_are_refused(tmp_path):
    with pytest.raises(TypeError, match="unchanged"):
        list(ordered_map(tuple, ["ab"], checkpoint=tmp_path / "run.json", problem=1))


STALLS = """
import sys, time
from exactinduct.parallel import ordered_map
def work(n):
    time.sleep(3600 * (n >= 5))
    return n * n
for result in ordered_map(work, range(12), jobs=2, checkpoint=sys.argv[1], problem="squares"):
    print(result, flush=True)
"""


@forks
def test_a_run_killed_midway_leaves_no_worker_and_resumes(tmp_path):
    path = tmp_path / "run.json"
    with subprocess.Popen([sys.executable, "-c", STALLS, path], stdout=subprocess.PIPE) as run:
        assert [int(run.stdout.readline()) for _ in range(5)] == SQUARES[:5]
        run.send_signal(signal.SIGKILL)
        run.communicate(timeout=60)  # the pipe closes only when the workers, which share it, are gone
    assert 0 < json.loads(path.read_text())["done"] <= 5
    assert list(ordered_map(square, range(12), jobs=2, checkpoint=path, problem="squares")) == SQUARES


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (lambda _: solomonoff.Computer(40).probability("0"), "more configurations"),
        (lambda _: coding.decode("0" * 99, KT(), 1), "not written by this model"),
    ],
)
def test_our_errors_come_back_from_a_worker_as_themselves(work, message):
    with pytest.raises(Error, match=message):
        list(ordered_map(work, [1, 2], jobs=2))


def test_a_checkpoint_is_the_name_of_a_file():
    with pytest.raises(InvalidInput, match="checkpoint=True"):
        list(ordered_map(abs, [1], checkpoint=True, problem=1))
