import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactinduct as ei
from benchmarks.ctm import brute_force
from exactinduct.solomonoff import TuringMachine, ctm


@pytest.mark.parametrize(("states", "steps"), [(1, 1), (2, 1), (2, 3), (2, 6), (3, 21)])
def test_ctm_equals_brute_force(states, steps):
    assert ctm(states, steps=steps).counts == brute_force(states, steps, blanks=(0, 1))


@pytest.mark.parametrize(
    ("states", "figures"), [(2, (10000, 6088, 22, 2000)), (4, (11019960576, 5970768960, 1832, 1224440064))]
)
def test_the_published_figures(states, figures):
    found = ctm(states=states)
    assert (found.machines, found.halting, len(found.counts), found.counts["0"]) == figures


def test_the_last_machines_halt_at_the_busy_beaver_bound():
    assert ctm(4, steps=106).halting < ctm(4, steps=107).halting == ctm(4, steps=10**30).halting


def test_five_states_for_a_few_steps():
    def outputs(table, tape, head, state, steps):
        """No symmetry and no loop detection: every value of an entry is tried when it is first read."""
        entry = state, tape.get(head, "0")
        for write in "01" if entry not in table else "":
            cells = tape | {head: write}
            yield "".join(map(cells.get, sorted(cells))), 22 ** (9 - len(table))
        if steps > 1:
            for action in [table[entry]] if entry in table else product("01", (-1, 1), range(5)):
                write, move, following = action
                yield from outputs(
                    table | {entry: action}, tape | {head: write}, head + move, following, steps - 1
                )

    expected = Counter()
    for output, ways in outputs({}, {}, 0, 0, 4):
        expected[output] += ways
        expected[output.translate(str.maketrans("01", "10"))] += ways
    assert ctm(5, steps=4).counts == expected


def test_complexity():
    found = ctm(2)
    assert found.probability("0") == Fraction(2000, 6088)
    assert found.complexity("0") == ei.log2("6088/2000")
    assert (found.counts["0" * 9], found.complexity("0" * 9)) == (0, ei.inf)


def test_the_result_depends_on_neither_the_workers_nor_a_resumption(tmp_path):
    def interrupt(done, total):
        if done == 3:
            raise KeyboardInterrupt

    expected, seen, path = list(ctm(4, jobs=1).counts.items()), [], tmp_path / "ctm.json"
    with pytest.raises(KeyboardInterrupt):
        ctm(4, checkpoint=path, progress=interrupt)
    with ThreadPoolExecutor(3) as executor:
        resumed = ctm(4, executor=executor, checkpoint=path, progress=lambda done, _: seen.append(done))
    assert list(resumed.counts.items()) == expected
    assert seen[0] == 3
    with pytest.raises(ei.InvalidInput, match="another problem"):
        ctm(4, steps=50, checkpoint=path)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"states": 0}, ei.InvalidInput, "1 or more"),
        ({"states": 2, "steps": 0}, ei.InvalidInput, "1 or more"),
        ({"states": 5}, ei.InvalidInput, "steps=500"),
        ({"states": 5, "steps": 10**9}, ei.TooLarge, "length"),
        ({"states": 6, "steps": 500}, ei.TooLarge, "turing_machines"),
        ({"states": 10**6}, ei.TooLarge, "too many"),
    ],
)
def test_refusals(arguments, error, message):
    with pytest.raises(error, match=message):
        ctm(**arguments)


def test_numba_loads_on_first_use_only():
    code = "import sys, exactinduct.solomonoff as s; s.TuringMachine('1RZ1RZ').run(); print('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


@pytest.mark.parametrize(
    ("text", "steps", "ones"),
    [
        ("1RB1LB_1LA1RZ", 6, 4),
        (" 1rb1lb_1la1rh\n", 6, 4),
        ("1RB1LB_1LA---", 6, 4),
        ("1RB1LB_1LA0LC_1RZ1LD_1RD0RA", 107, 13),
        ("1RB2LB1RZ_2LA2RB1LB", 38, 9),
        ("1RB1LC_1RC1RB_1RD0LE_1LA1LD_1RZ0LA", 47176870, 4098),
    ],
)
def test_busy_beavers(text, steps, ones):
    run = TuringMachine(text).run()
    assert (run.halted, run.steps, run.ones) == (True, steps, ones)


@given(
    st.lists(st.sampled_from(["".join(e) for e in product("01", "LR", "AABBCCZ")]), min_size=6, max_size=6)
)
def test_a_run_follows_the_table(entries):
    tape, head, state, steps = {}, 0, "A", 0
    while state != "Z" and steps < 200:
        tape[head], move, state = entries[2 * "ABC".index(state) + int(tape.get(head, "0"))]
        head, steps = head + (1 if move == "R" else -1), steps + 1
    run = TuringMachine("_".join(map(str.__add__, entries[::2], entries[1::2], strict=True))).run(steps=200)
    assert (run.halted, run.steps, run.output) == (state == "Z", steps, "".join(map(tape.get, sorted(tape))))
    assert not run.halted or ctm(3).counts[run.output] > 0


@pytest.mark.parametrize("text", ["", "1RB", "1RB1LB", "1RA2LA", "1RB1LB_1LA", "1XA1LA", "1RA1LA_", None])
def test_malformed_machines(text):
    with pytest.raises(ei.InvalidInput, match="no Turing machine"):
        TuringMachine(text)
