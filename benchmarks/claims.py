"""What each kind of claim costs: the length that ten seconds reach, and the time at two sizes below that."""

from collections.abc import Iterator
from functools import partial

import exactinduct as ei
from benchmarks.harness import Result, growth
from benchmarks.verify import recent

NAMES = {
    "fair": "Bernoulli(1/2)",
    "coins": "[Bernoulli(k/4) for k in range(1, 4)]",
    "G": "Consensus(coins)",
    "user": ei.Dependent(recent),
    "rule": """Rule("(count('1') + 1/3) / (n + 2/3)")""",
    "loss": "(next(KT(), '1') - outcome('1'))**2",
    "mistake": "outcome('0') if next(G, '1') > 1/2 else outcome('1')",
}
# Each kind: a claim that holds, and a length to time it at, beside a tenth of that. None where it grows as 2^n.
KINDS = {
    "Binary counts": ("regret(KT(), MaxLikelihood()) <= ln(n)/2 + ln(2)", 3000),
    "Counts of four symbols": ("regret(KT('ACGT'), MaxLikelihood('ACGT')) <= 2*ln(n) + 2", 100),
    "Order-1 counts": ("regret(KT(order=1), MaxLikelihood(order=1)) <= ln(n) + 2", 200),
    "`trees(2)` against CTW": (
        "all(regret(CTW(2), MaxLikelihood(contexts=S)) <= 2*ln(n) + 5 for S in trees(2))",
        40,
    ),
    "An exact tie in every class": ("P(CTW(0)) == P(KT())", 300),
    "`next` and `step`": ("step(P(KT())/P(fair), under=fair) <= P(KT())/P(fair) * (1 + 1e-9)", 1000),
    "`Rule` over counts": ("regret(rule, MaxLikelihood()) <= ln(n) + 2", 500),
    "`total` of whole numbers": ("total(mistake) <= n", 200),
    "`product`": ("product(1 + (outcome('1') - 1/2)/4) > 0", 500),
    "`Pr` of `ever`": ("Pr(ever(P(KT())/P(fair) >= 20), under=fair) <= 1/20", 500),
    "`KL` and `mass`": ("KL(fair, G) <= ln(3) + mass(MaxLikelihood())", 1000),
    "`E` of a `total`": ("E(total(loss), under=fair) <= n/4 + ln(n) + 1", 1000),
    "`total` of fractions": ("total(loss) <= n/4 + ln(n) + 1", None),
    "CTW of depth 8": ("regret(CTW(8), fair) <= n", None),
    "A user's `Dependent` function": ("regret(user, fair) <= n", None),
    "MDL": ("regret(MDL(coins), fair) <= n", 50),
    "FixedShare": ("regret(FixedShare(coins, 1/10), fair) <= n", None),
}
ONE_LENGTH = {
    "`worst` at one length": lambda n: ei.worst(
        "regret(KT(), MaxLikelihood())", length=100 * n
    ).value.digits(),
    "`Pr` at one length, as a fraction": lambda n: ei.evaluate(
        "Pr(count('1') > n/2, under=fair)", NAMES, length=n
    ),
    "`table` of ten lengths": lambda n: str(ei.table({"KT": "Ent(KT())"}, lengths=range(n, 11 * n, n))),
    "`table` of every length, where mirror images tie": lambda n: str(
        ei.table({"KT": "regret(KT(), MaxLikelihood())"}, lengths=range(1, n // 10 + 1))
    ),
    "`sample` from a `Rule`": lambda n: ei.Rule("(count('1') + 1/3) / (n + 2/3)").sample(10 * n, seed=0),
    "`total` on one sequence": lambda n: (
        ei.verify("total(loss) <= n/4 + ln(n)", NAMES, on="0110" * 25 * n).status
    ),
}


def holds(claim: str, up_to: int) -> None:
    if not ei.verify(claim, NAMES, up_to=up_to):
        raise SystemExit(f"{claim} is refuted")


def results() -> Iterator[Result]:
    for kind, (claim, length) in KINDS.items():
        reached = ei.verify(claim, NAMES, up_to=10**5, seconds=10, memory="8 GB").checked_up_to
        work = f"{kind}: ten seconds reach {reached:,}"
        if length is None:  # ten times the work is three more symbols, near enough
            yield growth(
                f"{work}; length 15",
                partial(holds, claim, 12),
                partial(holds, claim, 15),
                against="length 12",
            )
        else:
            yield growth(
                f"{work}; length {length:,}",
                partial(holds, claim, length // 10),
                partial(holds, claim, length),
            )
    for (kind, job), scale in zip(ONE_LENGTH.items(), (100, 1, 10, 0.1, 10, 100), strict=True):
        yield growth(f"{kind}, {scale * 10**4:,.0f}", partial(job, 10**3), partial(job, 10**4))
