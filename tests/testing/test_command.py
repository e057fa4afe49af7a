import json
import sys
from pathlib import Path

import pytest

import exactinduct as ei
from exactinduct.testing import Command, audit, vectors


def program(answer, lines="sys.stdin"):
    source = (
        f"import os, sys, time\nfor line in {lines}:\n    s = line.strip()\n    print({answer}, flush=True)"
    )
    return [sys.executable, "-S", "-c", source]


def audited(arguments, timeout=10, **options):
    with Command(arguments, timeout=timeout) as command:
        return audit(command, ei.Uniform(), **{"gives": "probability", "up_to": 3, **options})


@pytest.mark.parametrize(
    ("answer", "options"),
    [
        ("0.5 ** len(s)", {}),
        ("(0.5 ** len(s)).hex()", {}),
        ("0.5 ** len(s.split())", {"takes": "list"}),
        ("'0.5, 5e-1\\r'", {"gives": "row"}),
        ("'0.5 0.5 ' * len(s)", {"gives": "rows"}),
    ],
)
def test_a_right_program_holds(answer, options):
    assert audited(program(answer), **options)


def test_a_program_may_answer_one_line_a_run():
    assert audited(program("0.5 ** len(s)", "[input()]"), up_to=2)


@pytest.mark.parametrize(
    ("wrong", "fault", "shown"),
    [
        ("'-nan(ind)'", "nan", "nan"),
        ("os._exit(7)", "exception", "status 7"),
        ("time.sleep(60)", "exception", "no answer in 2"),
    ],
)
def test_a_nan_a_crash_or_a_hang_refutes_with_its_input(wrong, fault, shown):
    found = audited(program(f"{wrong} if s == '10' else 0.5 ** len(s)"), timeout=2)
    assert (found.witness, found.fault) == ("10", fault) and shown in str(found)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["./no-such-program"], "Cannot run"),
        (program("'Welcome'"), "numbers alone"),
        (program("os._exit(1)"), "ended with the status 1"),
        ([sys.executable, "-S", "-c", "import sys; sys.stdin.read()"], "flush"),
        ("./ctw --depth 1", "must be a list"),
    ],
)
def test_a_program_that_does_not_speak_lines_is_an_error(arguments, message):
    with pytest.raises(ei.InvalidInput, match=message):
        audited(arguments, timeout=1 if message == "flush" else 10)


def test_the_audit_subcommand(cli):
    halves = ["--gives", "probability", "--", *program("0.5 ** len(s)")]
    assert cli("audit", "Uniform()", "--up-to", 4, *halves).status == 0
    assert cli("audit", "Uniform()", "--up-to", 40, "--examples", 5, *halves).status == 3
    assert cli("audit", "Uniform()", "--up-to", 40, "--examples", 5, "--allow-undecided", *halves).status == 0
    assert cli("audit", "KT()", "--allow-undecided", *halves).status == 1
    ran = cli("audit", "Uniform()", "--json", "--examples", 10, *halves)
    assert (ran.status, ran.objects[0]["fault"], ran.objects[0]["witness"]) == (1, "underflow", "0" * 1075)


def test_the_vectors_subcommand(cli):
    arguments = "vectors", "CTW(2)", "--up-to", 20, "--examples", 3
    expected = vectors(ei.CTW(2), up_to=20, examples=3)
    assert cli(*arguments).objects == [expected]
    assert cli(*arguments, "-o", "v.json").status == 0
    assert cli("vectors", "KT()", "-o", "v.json").status == 2
    assert json.loads(Path("v.json").read_text()) == expected
