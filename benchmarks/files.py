"""Scoring a large FASTA file from the command line, and each reader at two sizes."""

import csv
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import exactinduct as ei
from benchmarks.harness import Result, growth, race, timed

MODELS = ["--model", "KT('ACGT', order=2)", "--model", "CTW(6, alphabet='ACGT')"]
# A child's peak memory starts from its parent's, so a small parent of its own measures it.
MEASURE = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "exactinduct", *sys.argv[1:]], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def write_fasta(path: Path, length: int) -> Path:
    generator = np.random.default_rng(0)
    with path.open("wb") as stream:
        stream.write(b">random\n")
        for _ in range(length // 10**6):
            lines = np.frombuffer(b"ACGT", np.uint8)[generator.integers(0, 4, (12_500, 81), np.uint8)]
            lines[:, -1] = ord("\n")
            stream.write(lines.tobytes())
    return path


def peak_bytes(path: Path, length: int) -> int:
    arguments = [sys.executable, "-c", MEASURE, "score", str(path), *MODELS, "--json"]
    report, peak = subprocess.run(arguments, check=True, capture_output=True, text=True).stdout.splitlines()
    if json.loads(report)["length"] != length:
        raise SystemExit(f"{path} was not read whole.")
    return int(peak)


def ring(states: int) -> ei.Chain:
    return ei.Chain({q: {"0": ("1/3", 0), "1": ("2/3", (q + 1) % states)} for q in range(states)})


def dense(states: int) -> ei.Markov:
    names = [str(state) for state in range(states)]
    return ei.Markov({(name,): [f"1/{states}"] * states for name in names}, names)


def by_csv_reader(path: Path, symbols: list[str]) -> np.ndarray:
    places = {symbol: place for place, symbol in enumerate(symbols)}
    with path.open(newline="") as stream:
        next(rows := csv.reader(stream))
        return np.array([places[row[1]] for row in rows], np.uint8)


def results() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small, large = (write_fasta(folder / f"{length}.fasta", length) for length in (10**7, 10**8))
        base, (seconds, peak) = (
            timed(partial(peak_bytes, small, 10**7))[0],
            timed(partial(peak_bytes, large, 10**8)),
        )
        work = "`exactinduct score` on a FASTA file of 10^8 symbols"
        yield Result(work, seconds, base, "10^7 symbols", at_most=12)
        yield Result(
            "its peak memory", peak / 1e6, large.stat().st_size / 1e6, "the file", at_most=3, unit="MB"
        )
        yield growth(
            "reading that file", *(partial(ei.read_sequence, path, "ACGT") for path in (small, large))
        )

        days = ["sun", "rain"]
        for format in ("words", "csv"):
            for length in (10**5, 10**6):
                ei.write_sequence(days * (length // 2), folder / f"{length}.{format}")
            reads = (partial(ei.read_sequence, folder / f"{n}.{format}", days) for n in (10**5, 10**6))
            yield growth(f"reading 10^6 symbols as {format}", *reads)
        path = folder / f"{10**6}.csv"
        yield race(
            "reading that CSV file",
            lambda: ei.read_sequence(path, days).symbols,
            "`csv.reader` and a dict, with no checks",
            partial(by_csv_reader, path, days),
            None,
            np.array_equal,
        )

        for format, size, pair in [
            ("csv", "10^5 entries", (dense(100), dense(316))),
            ("tra", "10^5 transitions", (dense(100), dense(316))),
            ("drn", "10^4 states", (ring(1000), ring(10_000))),
            ("dot", "10^4 states", (ring(1000), ring(10_000))),
        ]:
            paths = [folder / f"{at}.{format}" for at in range(2)]
            for chain, path in zip(pair, paths, strict=True):
                ei.write_chain(chain, path)
            yield growth(
                f"reading a .{format} chain of {size}", *(partial(ei.read_chain, path) for path in paths)
            )
