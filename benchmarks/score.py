"""`score` and CTW on long sequences, against the float and fraction loops that people write for them."""

import math
import random
import tracemalloc
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

import numpy as np

import exactinduct as ei
from benchmarks.harness import DATA, Result, afresh, growth, race, timed

DNA = "ACGT"
Rows = list[list[Fraction]]


def random_rows(generator: random.Random, count: int, size: int, least: int = 1, most: int = 100) -> Rows:
    shares = ([generator.randint(least, most) for _ in range(size - 1)] for _ in range(count))
    rows = ([*row, generator.randint(1, most)] for row in shares)
    return [[Fraction(share, sum(row)) for share in row] for row in rows]


def markov(rows: Rows, alphabet: str = DNA, order: int = 2) -> ei.Markov:
    return ei.Markov(dict(zip(map("".join, product(alphabet, repeat=order)), rows, strict=True)), alphabet)


def random_text(length: int, alphabet: str = DNA) -> str:
    places = np.random.default_rng(length).integers(len(alphabet), size=length)
    return np.frombuffer(alphabet.encode(), np.uint8)[places].tobytes().decode()


def report(mixture: ei.Consensus, text: str) -> tuple[Any, ...]:
    """The ranking, and the entropy and both slacks to 20 digits."""
    found = ei.score(mixture, text)
    values = found.entropy, found.theorem1_slack, found.theorem2_slack
    return found.ranking, *(value.digits(20) for value in values)


def numpy_report(log_tables: np.ndarray, text: str) -> tuple[Any, ...]:
    places = np.zeros(256, np.intp)
    places[list(DNA.encode())] = range(4)
    x = places[np.frombuffer(f"AA{text}".encode(), np.uint8)]
    edges = x[:-2] * 16 + x[1:-1] * 4 + x[2:]
    logs = np.array([table[edges].sum() for table in log_tables])
    entropy = math.log(len(logs)) - np.logaddexp.reduce(logs)
    return (
        np.argsort(-logs).tolist(),
        entropy,
        math.log(len(logs)) - logs.max() - entropy,
        -logs.mean() - entropy,
    )


def mpq_report(tables: list[list[Any]], text: str) -> tuple[Any, ...]:
    import gmpy2

    x = [DNA.index(symbol) for symbol in f"AA{text}"]
    edges = [16 * a + 4 * b + c for a, b, c in zip(x, x[1:], x[2:], strict=False)]
    likelihoods = []
    for table in tables:
        likelihood = gmpy2.mpq(1)
        for edge in edges:
            likelihood *= table[edge]
        likelihoods.append(likelihood)
    with gmpy2.context(precision=100):  # rounded here, since an exact sum would take longer than the loop
        rounded = [gmpy2.mpfr(p) for p in likelihoods]
        ranking = sorted(range(len(tables)), key=rounded.__getitem__, reverse=True)
        entropy = -gmpy2.log(sum(rounded) / len(tables))
        first = gmpy2.log1p(sum(rounded[j] for j in ranking[1:]) / rounded[ranking[0]])
        return ranking, entropy, first, -sum(map(gmpy2.log, rounded)) / len(tables) - entropy


def agree(ours: tuple[Any, ...], theirs: tuple[Any, ...]) -> bool:
    pairs = zip(ours[1:], theirs[1:], strict=True)
    close = all(math.isclose(float(a), b, rel_tol=1e-9, abs_tol=1e-6) for a, b in pairs)
    return close and ours[0] == [[place] for place in theirs[0]]


def float_ctw(text: str, past: str, stop: float) -> float:
    """CTW's entropy in log-domain floats: one pass of counting, and then one over the tree."""
    depth, padded, counts = len(past), past + text, dict[str, list[int]]()
    for t, symbol in enumerate(map(DNA.index, text), depth):
        for level in range(depth + 1):
            if (row := counts.get(context := padded[t - level : t])) is None:
                row = counts[context] = [0, 0, 0, 0]
            row[symbol] += 1
    lgamma, half, stay, go_on = math.lgamma, 4 * math.lgamma(0.5), math.log(stop), math.log1p(-stop)

    def weighted(context: str) -> float:
        a, c, g, t = counts[context]
        own = lgamma(a + 0.5) + lgamma(c + 0.5) + lgamma(g + 0.5) + lgamma(t + 0.5) - half
        own -= lgamma(a + c + g + t + 2)
        if len(context) == depth:
            return own
        own, split = own + stay, go_on + sum(weighted(y + context) for y in DNA if y + context in counts)
        return max(own, split) + math.log1p(math.exp(-abs(own - split)))

    return -weighted("")


def stepping_float_ctw(text: str, past: str, stop: float) -> float:
    """The same as it is usually written: each symbol updates the nodes on its context's path."""
    depth, padded, nodes = len(past), past + text, dict[str, list[Any]]()
    log, log1p, exp, stay, go_on = math.log, math.log1p, math.exp, math.log(stop), math.log1p(-stop)
    for t, symbol in enumerate(map(DNA.index, text), depth):
        change = 0.0
        for level in range(depth, -1, -1):
            if (node := nodes.get(context := padded[t - level : t])) is None:
                node = nodes[context] = [0, 0, 0, 0, 0, 0.0, 0.0, 0.0]  # counts, total, own, split, weighted
            weighted = node[5] = node[5] + log((node[symbol] + 0.5) / (node[4] + 2))
            node[symbol] += 1
            node[4] += 1
            if level < depth:
                node[6] += change
                own, split = weighted + stay, node[6] + go_on
                weighted = (own if own > split else split) + log1p(exp(-abs(own - split)))
            change, node[7] = weighted - node[7], weighted
    return float(-nodes[""][7])


def peak_beyond_sequence(mixture: ei.Consensus, text: str) -> float:
    """The most megabytes that scoring holds at once, less one byte for each symbol."""
    tracemalloc.start()
    report(mixture, text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return (peak - len(text)) / 2**20


def targets(generator: random.Random) -> Iterator[Result]:
    import gmpy2

    tables = [random_rows(generator, 16, 4) for _ in range(100)]

    def build() -> ei.Consensus:
        return ei.Consensus(map(markov, tables))

    mixture = build()
    short, medium, long = map(random_text, (10**4, 10**6, 10**7))
    logs = np.log(np.array(tables, float)).reshape(100, 64)
    exact = [[gmpy2.mpq(p) for row in rows for p in row] for rows in tables]
    work = "`score`: 100 order-2 chains on"
    yield race(
        f"{work} 10^6 DNA symbols",
        afresh(build, partial(report, text=medium)),
        "NumPy float64",
        lambda: numpy_report(logs, medium),
        10,
        agree,
    )
    yield race(
        f"{work} 10^4 DNA symbols",
        afresh(build, partial(report, text=short)),
        "a gmpy2.mpq loop",
        lambda: mpq_report(exact, short),
        300,
        agree,
    )
    if (path := DATA / "sars_cov_2_MN908947.3.fasta").exists():
        genome = "".join(path.read_text().splitlines()[1:])
        past, rest = genome[:10], genome[10:]
        model = ei.CTW(10, DNA, "7/8", past)
        for against, baseline, target in [
            ("a float log-domain CTW loop", stepping_float_ctw, 5),
            ("floats that count first", float_ctw, 1),
        ]:
            yield race(
                "CTW of depth 10 on the SARS-CoV-2 genome",
                lambda: model.entropy(rest).digits(15),
                against,
                lambda baseline=baseline: baseline(rest, past, 7 / 8),  # type: ignore[misc]
                target,
                lambda ours, theirs: math.isclose(float(ours), theirs, rel_tol=1e-9),
            )
    yield growth(f"{work} 10^7 symbols", lambda: report(mixture, medium), lambda: report(mixture, long), 12)
    peaks = (peak_beyond_sequence(mixture, text) for text in (long, medium))
    yield Result("Its memory beyond the sequence", *peaks, "a tenth of the size", at_most=1.5, unit="MB")


def other_shapes(generator: random.Random) -> Iterator[Result]:
    def chain() -> ei.Chain:
        moves = (
            {y: (p, generator.randrange(8)) for y, p in zip(DNA, row, strict=True)} for row in rows(8, 4)
        )
        return ei.Chain(dict(enumerate(moves)))

    def rows(count: int, size: int, least: int = 1, most: int = 100) -> Rows:
        return random_rows(generator, count, size, least, most)

    protein, coins = "ACDEFGHIKLMNPQRSTVWY", [ei.Bernoulli(Fraction(i, 5000)) for i in range(5001)]
    dna, balanced = random_text(10**6), "01" * 500_000
    shapes: dict[str, tuple[list[Any], str]] = {
        "100 order-1 chains on 20 amino acids": (
            [markov(rows(20, 20), protein, 1) for _ in range(100)],
            random_text(10**6, protein),
        ),
        "3,000 order-2 chains": ([markov(rows(16, 4)) for _ in range(3000)], dna),
        "100 order-2 chains with 60-digit denominators": (
            [markov(rows(16, 4, most=10**60)) for _ in range(100)],
            dna,
        ),
        "100 order-2 chains, a few of which give 0": (
            [markov(rows(16, 4, least=0)) for _ in range(100)],
            dna,
        ),
        "5,001 coins, tied in pairs": (coins, balanced),
        "100 chains, each on its own 8-state automaton": ([chain() for _ in range(100)], dna),
        "KT of orders 0 to 8": ([ei.KT(DNA, order) for order in range(9)], dna),
    }
    for name, (experts, text) in shapes.items():
        seconds, _ = timed(partial(report, ei.Consensus(experts), text), 3, 2)
        yield Result(f"`score` on 10^6 symbols: {name}", seconds)


def results() -> Iterator[Result]:
    generator = random.Random(0)
    yield from targets(generator)
    yield from other_shapes(generator)
