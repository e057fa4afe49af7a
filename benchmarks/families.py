"""Each family's entropy to 20 digits, and its frontier, at two sizes a factor of ten apart."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

import exactinduct as ei
from benchmarks.harness import Result, growth
from benchmarks.score import DNA, random_text

COINS = [ei.Bernoulli(Fraction(k, 4)) for k in (1, 2, 3)]
HIDDEN = ei.HiddenMarkov([["9/10", "1/10"], ["1/5", "4/5"]], [["1/3", "2/3"], ["3/4", "1/4"]], ["1/2", "1/2"])
NESTING = ei.Pushdown(
    {
        "q": {
            "": {"0": ("1/2", "q", "X"), "1": ("1/2", "q", "")},
            "X": {"0": ("1/3", "q", "XX"), "1": ("2/3", "q", "")},
        }
    }
)


def entropy(predictor: ei.Predictor, text: str) -> str:
    return predictor.entropy(text).digits(20)


def noise(length: int) -> str:
    return random_text(length, "01")


def scoring(
    name: str, model: Callable[[int], ei.Predictor], length: int, text: Callable[[int], str] = noise
) -> Result:
    jobs = (partial(entropy, model(n), text(n)) for n in (length // 10, length))
    return growth(f"{name}, {length:,} symbols", *jobs)


def results() -> Iterator[Result]:
    dna, switching = partial(random_text, alphabet=DNA), ei.FixedShare(COINS, "1/100")
    yield scoring("KT of order 5", lambda _: ei.KT(order=5), 10**6)
    yield scoring("MaxLikelihood of order 5", lambda _: ei.MaxLikelihood(order=5), 10**6)
    yield scoring("CTW of depth 12", lambda _: ei.CTW(12), 10**6)
    yield scoring("Best of CTW of depth 12", lambda _: ei.Best(ei.CTW(12)), 10**6)
    yield scoring("HiddenMarkov with 2 states", lambda _: HIDDEN, 10**6)
    yield scoring("Best of it", lambda _: ei.Best(HIDDEN), 10**6)
    yield scoring("NML on DNA", lambda n: ei.NML(n, DNA), 10**6, dna)
    yield scoring("NML for twice the length", lambda n: ei.NML(2 * n), 10**5)
    yield scoring("NML on DNA for twice the length", lambda n: ei.NML(2 * n, DNA), 10**4, dna)
    yield scoring("Pushdown", lambda _: NESTING, 10**5)
    yield scoring("Pushdown whose stack only grows", lambda _: NESTING, 10**5, lambda n: "0" * n)
    yield scoring("PTW of depth 20", lambda _: ei.PTW(20), 10**5)
    yield scoring("Best of it", lambda _: ei.Best(ei.PTW(20)), 10**5)
    yield scoring("LZ78", lambda _: ei.LZ78(), 10**5)
    yield scoring("LZ78 on one repeated symbol", lambda _: ei.LZ78(), 10**5, lambda n: "0" * n)
    yield scoring("MDL of 3 coins", lambda _: ei.MDL(COINS), 10**5)
    yield scoring(
        "MDL with a tie at every other step", lambda _: ei.MDL(COINS[::2]), 10**5, lambda n: "01" * (n // 2)
    )
    yield scoring(
        "MDL of two CTWs that always tie", lambda _: ei.MDL([ei.CTW(1), ei.CTW(2)]), 10**4, lambda n: "0" * n
    )
    yield scoring("FixedShare of 3 coins", lambda _: switching, 10**5)
    yield scoring("Best of it", lambda _: ei.Best(switching), 10**5)
    coins = [ei.Bernoulli(Fraction(k, 101)) for k in range(1, 101)]
    yield scoring("MDL of 100 coins", lambda _: ei.MDL(coins), 10**6)
    for name, source in [("100 coins mixed", ei.Consensus(coins)), ("HiddenMarkov", HIDDEN), ("KT", ei.KT())]:
        yield growth(f"`sample` 10^6 from {name}", *(partial(source.sample, n, 0) for n in (10**5, 10**6)))
    trees = (partial(ei.CTW(12).most_probable_tree, HIDDEN.sample(n, seed=0)) for n in (10**4, 10**5))
    yield growth("The most probable tree of depth 12, 100,000 symbols", *trees)
    for name, predictor, length in [
        ("Best of 3 coins", ei.Best(ei.Consensus(COINS)), 300),
        ("NML(100)", ei.NML(100), 100),
        ("Pushdown", NESTING, 100),
        ("MDL of 2 coins", ei.MDL(COINS[::2]), 50),
    ]:
        jobs = (partial(ei.verify, "P(f) > 0", {"f": predictor}, up_to=n) for n in (length // 10, length))
        yield growth(f"`verify` with {name}, up to length {length}", *jobs)
    for name, predictor in [
        ("HiddenMarkov", HIDDEN),
        ("FixedShare", switching),
        ("PTW(4)", ei.PTW(4)),
        ("LZ78", ei.LZ78()),
    ]:
        jobs = (partial(ei.verify, "P(f) > 0", {"f": predictor}, up_to=n) for n in (10, 13))
        yield growth(f"`verify` with {name}, up to length 13", *jobs, against="length 10")
