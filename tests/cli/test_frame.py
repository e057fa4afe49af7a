import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from exactinduct.cli.commands import limits as limits_command
from exactinduct.cli.frame import subcommands

COMMAND = [sys.executable, "-m", "exactinduct"]
ROOT = Path(__file__).parents[2]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")


def test_mistyped_names_get_a_suggestion(cli):
    for arguments, meant in [
        (["verfy"], "verify"),
        (["verify", "n > 0", "--upto", 3], "--up-to"),
        (["limits", "--limit", "state=3"], "Did you mean states"),
    ]:
        ran = cli(*arguments)
        assert ran.status == 2 and meant in ran.err


def test_a_limit_holds_for_one_run(cli):
    ran = cli("verify", "n > 0", "--up-to", 11, "--limit", "length=1e1")
    assert ran.status == 2 and "--limit length=" in ran.err
    assert cli("verify", "n > 0", "--up-to", 11).status == 0


@pytest.mark.parametrize(
    ("error", "status"), [(KeyError, 70), (MemoryError, 3), (KeyboardInterrupt, 3), (OSError, 2)]
)
def test_no_failure_passes_for_a_verdict(cli, monkeypatch, error, status):
    def command() -> None:
        raise error

    monkeypatch.setattr(limits_command, "command", command)
    ran = cli("limits")
    assert (ran.status, ran.out, "Traceback" in ran.err) == (status, "", status == 70)


def test_a_small_verify_loads_nothing_slow():
    script = (
        "import sys; from exactinduct.cli import run; run(['verify', 'Ent(KT()) <= n + 1', '--up-to', '9'])\n"
        "print({'rich', 'sympy', 'numba', 'mpmath', 'hypothesis', 'multiprocessing'} & set(sys.modules))"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT)
    assert ran.stdout.startswith("holds") and ran.stdout.endswith("set()\n") and "\x1b" not in ran.stdout


@posix
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    ran = subprocess.run([*COMMAND, "limits"], stdout=writer, stderr=subprocess.PIPE, cwd=ROOT)
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (141, b"")


@posix
def test_a_closed_pipe_loses_no_certificate(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    arguments = ["verify", "n > 0", "--up-to", "2", "--certificate", tmp_path / "c.json"]
    subprocess.run([*COMMAND, *arguments], stdout=writer, cwd=ROOT)
    os.close(writer)
    assert '"status": "holds"' in (tmp_path / "c.json").read_text()


@posix
def test_on_a_terminal_progress_shows_and_ctrl_c_ends_the_whole_file(tmp_path):
    slow = '[[claim]]\nname = "[red]slow[/b]"\nthat = "Ent(KT()) <= n + 1"\nup_to = 1000000\n'
    (tmp_path / "p.toml").write_text(slow * 2)
    screen, terminal = os.openpty()
    arguments = [*COMMAND, "verify", tmp_path / "p.toml", "--checkpoint", tmp_path / "saved"]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(
        arguments, stdout=subprocess.PIPE, stderr=terminal, cwd=ROOT, env=environment
    ) as process:
        os.close(terminal)
        shown = b""
        while shown.count(b"[red]slow[/b]") < 3:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        with suppress(OSError):
            while block := os.read(screen, 4096):
                shown += block
        out = process.stdout.read().decode()
    os.close(screen)
    assert process.returncode == 3 and out.count("it holds up to length") == 1 and "\x1b" not in out
    assert b"1 of 2 not answered" in shown and b"Traceback" not in shown
    assert '"done": 0' in (tmp_path / "saved").read_text()


def test_names_stay_text_in_a_terminal_table(cli, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "150")
    ran = cli("score", "01", "--model", r"{'[bold]a[/x]:smile:': KT(), '\x1b[2J': Laplace()}")
    assert "[bold]a[/x]:smile:" in ran.out and r"\x1b[2J" in ran.out and "\x1b[2J" not in ran.out


def test_the_help_lists_each_subcommand_once_under_a_topic(cli):
    topics = cli("--help").out.partition("\nClaims:\n")[2]
    assert sorted(re.findall(r"(?m)^  ([a-z-]+)  ", topics)) == sorted(subcommands())


@pytest.mark.parametrize("typed", ["1200", "1,200", "1_200", "12e2", "1.2E3"])
def test_a_count_as_people_type_it(cli, typed):
    assert cli("evaluate", "n", "--length", typed).out == "1200\n"


@pytest.mark.parametrize("typed", ["1.200", "1.000", "1,20", "1.25e1", "-3", "0", "1e9999", "many"])
def test_a_count_that_is_not_plainly_one_is_refused(cli, typed):
    ran = cli("table", "n", "--up-to", typed)
    assert ran.status == 2 and "must be a whole number, 1 or more" in ran.err


def test_a_missing_extra_is_not_an_undecided_claim():
    script = (
        "import sys; sys.modules['matplotlib'] = None; from exactinduct.cli import run\n"
        "sys.exit(run(['table', 'n', '--up-to', '2', '--plot', 'never.png']))"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT)
    assert ran.returncode == 2 and ran.stderr.startswith("Error: A plot needs Matplotlib")


def test_first_slips_get_the_way_out(cli):
    assert "exactinduct prove" in cli("verify", "P(KT()) > 0").err
    assert "KT(seen)" in cli("score", "ACGT", "--model", "KT()").err
    assert "KT(seen)" not in cli("score", "ACGTN", "--model", "KT('ACGT')").err
