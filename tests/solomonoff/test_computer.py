from collections import defaultdict
from fractions import Fraction as F
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactinduct as ei
from exactinduct.exact.linear import reachable
from exactinduct.solomonoff import Computer, assemble, difference, translation
from exactinduct.solomonoff.computer import OPCODES
from exactinduct.solomonoff.graph import watching
from tests.solomonoff.machines import build, strings, tables, two_coins

INSTRUCTIONS = {bits: op for op, bits in OPCODES.items()}


def interpret(bits, memory, cells, values):
    """The manual, followed to the letter. It keeps the whole program, and gives up after 300 steps."""
    program, tape, head, at, loops, skipping, output = "", defaultdict(int), 0, 0, [], 0, ""
    for _ in range(300):
        if at == len(program):
            if (loops and at - loops[0] >= memory) or skipping > memory:
                return output, "stopped"
            word = next((word for word in INSTRUCTIONS if bits.startswith(word)), None)
            if word is None:
                return output, "waiting" if bits or loops or skipping else "halted"
            program, bits = program + INSTRUCTIONS[word], bits[len(word) :]
        op, at = program[at], at + 1
        if skipping:
            skipping += (op == "[") - (op == "]")
        elif op == "[" and tape[head]:
            loops.append(at - 1)
        elif op == "[":
            skipping = 1
        elif op == "]" and loops:
            at = loops[-1] + 1 if tape[head] else (loops.pop(), at)[1]
        elif op == ",":
            if not bits:
                return output, "waiting" if tape[head] else "halted"
            tape[head], bits = int(bits[0]), bits[1:]
        elif op == "!":
            return output, "stopped" if bits else "halted"
        tape[head] = (tape[head] + (op == "+" and not skipping)) % values
        output += str(tape[head]) * (op == "." and not skipping)
        head += 0 if skipping else (op == ">") - (op == "<")
        used = [head, *(cell for cell, value in tape.items() if value)]
        if max(used) - min(used) >= cells:
            return output, "stopped"
    return output, "running"


loops = st.recursive(
    st.text(".+><,01!]", max_size=3), lambda inner: st.lists(inner | inner.map("+[{}]".format)).map("".join)
)


@given(st.lists(loops | st.text(".+><,[]01", max_size=12), min_size=5, max_size=5), st.data())
def test_runs_follow_the_manual(programs, data):
    memory, cells, values = (data.draw(st.integers(*ends)) for ends in [(1, 12), (1, 4), (2, 3)])
    machine = Computer(memory, cells=cells, alphabet="012"[:values])
    for bits in map(assemble, programs):
        output, status = interpret(bits, memory, cells, values)
        run = machine.run(bits, steps=2000)
        if status == "running":
            assert run.output.startswith(output) or (
                run.status == "looping" and output.startswith(run.output)
            )
        else:
            assert run == (output, status)


def test_the_exact_values_lie_within_the_bounds_from_enumerating_programs():
    machine, longest = Computer(3, cells=2), 12
    found = {bits: interpret(bits, 3, 2, 2) for bits in strings(longest)}
    last = [run for bits, run in found.items() if len(bits) == longest]
    for x in strings(2):
        low = sum(out.startswith(x) for out, _ in last)
        open_ = sum(x.startswith(out) and out != x and status != "stopped" for out, status in last)
        assert F(low, 2**longest) <= machine.probability(x) <= F(low + open_, 2**longest)
        described = [bits for bits, run in found.items() if run == (x, "halted")]
        assert machine.shortest(x) == described[0]
        weight = sum(F(1, 4) ** len(bits) for bits in described)
        assert weight <= machine.weight(x, epsilon="1/2") <= weight + F(1, 2**longest)
    assert machine.odds("0", "0", "1") == machine.odds_function("0", "0", "1")(0)


def test_loops_are_solved_and_seen():
    ones = Computer(3).after(assemble("+[.]"))
    assert ones.probability("1" * 50) == 1
    assert ones.weight("1" * 50) == 0
    assert ones.run("").status == Computer().run(assemble("+[]")).status == "looping"
    assert Computer().run(assemble("+[>+]"), steps=100).status == "running"
    assert Computer(4).run(assemble("+[>+]")).status == "stopped"


def test_memory_and_effort_tighten_the_bounds():
    exact = [Computer(memory).probability("01") for memory in (1, 2, 3, 4)]
    assert all(a < b for a, b in pairwise(exact))
    for machine in Computer(4), Computer():
        found = [machine.bounds("01", effort=effort) for effort in (20, 100, 400)]
        assert all(a[0] < b[0] < b[1] < a[1] for a, b in pairwise(found))
        assert exact[-1] < found[-1][1]
    assert Computer(4).bounds("01", effort=400)[0] < exact[-1]


def test_too_many_configurations():
    for machine in Computer(), Computer(10**9):
        with pytest.raises(ei.TooLarge, match="ask for bounds"):
            machine.probability("0")
    with ei.limits.raised(configurations=100), pytest.raises(ei.TooLarge, match="configurations=100"):
        Computer(4).probability("0")


@pytest.mark.parametrize(
    "machine",
    [Computer(7), Computer(6, alphabet="ACGT"), Computer(9, cells=3), Computer().after(assemble("+>"))],
)
def test_a_machine_that_is_too_large_is_refused_unexplored(machine):
    explored = []
    with watching(lambda done, _: explored.append(done)), pytest.raises(ei.TooLarge, match="configurations"):
        machine.probability(machine.alphabet[0])
    assert len(explored) < 1000


@pytest.mark.parametrize(
    ("memory", "cells", "values"),
    [(1, 1, 2), (2, 4, 2), (3, 3, 3), (4, 2, 9), (5, 1, 2), (6, 1, 2), (6, 1, 30)],
)
def test_no_machine_that_fits_is_refused(memory, cells, values):
    rules = Computer(memory, cells=cells, alphabet=list(map(str, range(values)))).rules
    silent = reachable([rules.start], lambda here: (to for _, symbol, to in rules.moves(here) if not symbol))
    assert rules.fewest_after(rules.start) <= len(silent)


def test_an_input_that_cannot_vary_keeps_a_large_machine_small():
    assert Computer().fed(ei.Bernoulli(0)).probability("000") == 1
    assert Computer(9).skewed("3/4").weight("0", epsilon="1/2") == F(1, 4)


@given(tables(most=3), st.lists(st.text("01", max_size=6), min_size=2, max_size=2))
def test_a_translation_runs_any_transducer(case, programs):
    machine = build(case)
    found = translation(machine)
    for computer, x in zip([found.computer, Computer(alphabet="ab")], programs, strict=True):
        assert computer.run(found.prefix + x) == machine.run(x)


def test_a_translation_keeps_the_whole_prior():
    found = translation(two_coins)
    translated = found.computer.after(found.prefix)
    assert translated.odds("aa", "a", "b") == F(97, 43)
    assert [lead.value for lead in difference(translated, two_coins, up_to=3)] == [0, 0]


def test_one_computer_runs_another():
    small = Computer(1, alphabet="012")
    found = translation(small)
    translated = found.computer.after(found.prefix)
    for x in "", "0", "21":
        assert (translated.probability(x), translated.shortest(x)) == (
            small.probability(x),
            small.shortest(x),
        )


@pytest.mark.parametrize(
    "work",
    [lambda: Computer(0), lambda: Computer(2, alphabet="a"), lambda: assemble("+x"), lambda: translation(1)],
)
def test_bad_input(work):
    with pytest.raises(ei.InvalidInput):
        work()
