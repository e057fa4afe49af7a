"""Definitions 1 to 6 and 15, Theorems 4 and 10 (1988): prediction functions, their entropies and their measures."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from math import prod

from hypothesis import strategies as st

import exactinduct as ei
from exactinduct import strategies as es
from proofs_checks.checks import also, broken, decided, exhausted, proved, repaired, strings, tested
from proofs_checks.ledger import REPAIRED, Checks, row

type Cylinder = dict[int, set[str]]  # the symbols allowed at some positions


def oblivious(alphabet: str = "01", *, positive: bool = False) -> st.SearchStrategy[ei.Predictor]:
    """Oblivious prediction functions that go round a few drawn rows."""

    def cycle(rows: list[list[Fraction]]) -> ei.Predictor:
        return ei.Oblivious(lambda i: rows[i % len(rows)], alphabet)

    return st.lists(es.rows(alphabet, positive=positive), min_size=1, max_size=4).map(cycle)


def at(f: ei.Predictor, i: int) -> dict[str, Fraction]:
    """The paper's f(i, .), for an oblivious f, which does not mind what came before."""
    return f.predict([0] * i)


def is_measure(f: ei.Predictor) -> bool:
    return bool(ei.verify("0 <= P(f) <= 1 and mass(f) == 1", {"f": f}, up_to=3))


def keeps_theorem1(function: Callable[[str], Sequence[Fraction]], s: str) -> bool:
    """Whether an even mixture of a fair coin and a function, whose rows sum to 1, is within ln 2 of the coin."""
    rows = [function(s[:i]) for i in range(len(s))]
    fair, other = Fraction(1, 2 ** len(s)), prod(row[int(y)] for row, y in zip(rows, s, strict=True))
    return any(sum(row) != 1 for row in rows) or (fair + other) / 2 >= fair / 2


FAIR, NEGATIVE = [Fraction(1, 2)] * 2, [Fraction(5, 4), Fraction(-1, 4)]
SHORT = strings("01", 1, 2, 3)
CYLINDERS = st.dictionaries(st.integers(0, 3), st.sets(st.sampled_from("abc"), min_size=1), min_size=1)


@row("Definition 1", REPAIRED, repair="Add that no value is negative.")
def definition1() -> Checks:
    """An oblivious prediction function gives each symbol at each position a real number, and those of one position
    sum to 1."""
    claim = partial(keeps_theorem1, lambda past: NEGATIVE)
    yield exhausted("Theorem 1 holds with the row (5/4, -1/4) among the experts", claim, SHORT, "length 3")
    yield repaired(tested("the products of its values are probabilities", is_measure, oblivious("abc")))


@row("Definition 2", REPAIRED, repair="Add that no value is negative.")
def definition2() -> Checks:
    """A dependent prediction function is the same, but its values may depend on the symbols so far."""
    claim = partial(keeps_theorem1, lambda past: NEGATIVE if past == "1" else FAIR)
    yield exhausted(
        "Theorem 1 holds for an expert with the row (5/4, -1/4) after 1", claim, SHORT, "length 3"
    )
    yield repaired(tested("the products of its values are probabilities", is_measure, es.predictors("abc")))


@row("Definition 3", note="It may be infinite. `Ent_{f,n}` reads n + 1 symbols, where our `Ent(f)` reads n.")
def definition3() -> Checks:
    """The entropy of a sequence is the sum of minus the logarithms of its symbols' predicted probabilities. That is
    minus the logarithm of its own probability."""

    def agrees(f: ei.Predictor, extra: int = 1) -> bool:
        terms = [{y: -ei.ln(p) for y, p in at(f, i).items()} for i in range(3)]
        return all(
            sum(terms[i][s[i]] for i in range(len(s) - 1 + extra)) == f.entropy(s) == -ei.ln(f.probability(s))
            for s in SHORT
        )

    yield tested("the sum to n is the entropy of the first n + 1 symbols", agrees, oblivious())
    yield broken(tested("the sum has n terms", partial(agrees, extra=0), oblivious()))


@row(
    "Definition 4",
    REPAIRED,
    repair="It is no norm on prediction functions, but gives a metric that may be infinite.",
)
def definition4() -> Checks:
    """The L2 norm of a prediction function is the root of the sum of its squared values, and the distance of two is
    the norm of their difference."""

    def is_metric(three: list[ei.Predictor], s: str = "0000") -> bool:
        f, g, h = three
        a, b, c = (ei.distance(*pair, s, squared=True) for pair in ((f, h), (f, g), (g, h)))
        by_definition = sum((at(f, i)[y] - at(h, i)[y]) ** 2 for i in range(len(s)) for y in "01")
        # The triangle inequality for the roots, squared twice so that a tie is rational.
        return a == by_definition == ei.distance(h, f, s, squared=True) and (
            a <= b + c or (a - b - c) ** 2 <= 4 * b * c
        )

    f, g = at(ei.Bernoulli("1/2"), 0), at(ei.Bernoulli("3/4"), 0)
    total = sum(f[y] - g[y] for y in "01")
    yield decided(
        f"they form a vector space, so the difference of two coins sums to 1: it is {total}", total == 1
    )
    squares = "total(next(Bernoulli(p), '0')**2 + next(Bernoulli(p), '1')**2) >= n/2"
    yield also(
        proved(
            "each coin's norm is infinite: its square gains 1/2 or more a toss",
            squares,
            {"p": ei.Between(0, 1)},
        )
    )
    yield repaired(
        tested(
            "the distance over four positions is a metric",
            is_metric,
            st.lists(oblivious(), min_size=3, max_size=3),
        )
    )


@row("Definition 5")
def definition5() -> Checks:
    """At each position an oblivious function gives a measure on symbols: a set has the sum of its members' values."""

    def agrees(case: tuple[ei.Predictor, Cylinder], shift: int = 0) -> bool:
        f, allowed = case
        return all(
            ei.cylinder(f, {i: ys}) == sum(at(f, i + shift)[y] for y in ys) and sum(at(f, i).values()) == 1
            for i, ys in allowed.items()
        )

    cases = st.tuples(oblivious("abc"), CYLINDERS)
    changing: tuple[ei.Predictor, Cylinder] = ei.Derived(ei.Laplace("abc"), "", "a"), {0: {"a"}}
    yield tested("that sum is the chance of the set at that position", agrees, cases, [changing])
    yield broken(tested("it is the chance one position earlier", partial(agrees, shift=1), cases, [changing]))


@row(
    "Theorem 4",
    note="That the measure extends uniquely to infinite sequences is Kolmogorov's theorem, and is not checked.",
)
def theorem4() -> Checks:
    """An oblivious function gives one measure on sequences in which the positions are independent."""

    def multiplies(case: tuple[ei.Predictor, Cylinder]) -> bool:
        f, allowed = case
        return ei.cylinder(f, allowed) == prod(ei.cylinder(f, {i: ys}) for i, ys in allowed.items())

    cases = st.tuples(oblivious("abc"), CYLINDERS)
    dependent: tuple[ei.Predictor, Cylinder] = ei.Laplace("abc"), {0: {"a"}, 2: {"a"}}
    yield tested("the chance of a cylinder is the product over its positions", multiplies, cases)
    yield broken(tested("so it is for Laplace's rule, which is dependent", multiplies, cases, [dependent]))


@row(
    "Definition 6",
    note="The identities need a sequence that one of the two allows, or infinity is taken from itself.",
)
def definition6() -> Checks:
    """The f,g-entropy of a sequence is the sum of ln(f/g) along it. It is g's entropy less f's, and changes sign when
    f and g change places."""
    ratio = "total(" + " + ".join(f"outcome('{y}')*ln(next(f, '{y}')/next(g, '{y}'))" for y in "01") + ")"
    claim, backward = f"{ratio} == Ent(g) - Ent(f) == -regret(f, g)", f"{ratio} == Ent(f) - Ent(g)"
    pairs = st.fixed_dictionaries({"f": oblivious(positive=True), "g": oblivious(positive=True)})
    inside = ei.Between(0, 1, open=True)
    coins = {"p": inside, "q": inside, "f": "Bernoulli(p)", "g": "Bernoulli(q)"}
    yield tested("both identities, up to length 3", lambda names: ei.verify(claim, names, up_to=3), pairs)
    yield also(proved("both identities, for any two coins and any length", claim, coins))
    yield broken(
        tested("it is f's entropy less g's", lambda names: ei.verify(backward, names, up_to=3), pairs)
    )


@row("Definition 15")
def definition15() -> Checks:
    """A dependent function gives a measure on the strings of each length: the product of its predictions."""

    def agrees(f: ei.Predictor, lag: int = 0) -> bool:
        products = {
            s: prod(f.predict(s[: max(j - lag, 0)])[s[j]] for j in range(3)) for s in strings("01", 3)
        }
        return sum(products.values()) == 1 and all(f.probability(s) == p for s, p in products.items())

    yield tested("the products sum to 1, and are the strings' probabilities", agrees, es.predictors())
    yield broken(
        tested("each prediction misses the last symbol", partial(agrees, lag=1), es.predictors(), [ei.KT()])
    )


@row(
    "Theorem 10",
    REPAIRED,
    repair="Take m = 1 + max M: positions start at 0.",
    note="The unique extension to infinite sequences is not checked.",
)
def theorem10() -> Checks:
    """A dependent function gives one measure on sequences. A cylinder on the positions M has the total probability
    of the strings of length m = max M that lie in it."""

    def sums(case: tuple[ei.Predictor, Cylinder], extra: int) -> bool:
        f, allowed = case
        fitting = strings("abc", max(allowed) + extra)
        for i, ys in allowed.items():
            fitting = [s for s in fitting if s[i : i + 1] in ys]
        return ei.cylinder(f, allowed) == sum(map(f.probability, fitting))

    cases = st.tuples(es.predictors("abc"), CYLINDERS)
    first: tuple[ei.Predictor, Cylinder] = ei.Uniform("abc"), {0: {"a"}}
    yield tested(
        "the sum is the chance of the cylinder, for M = {0} among others",
        partial(sums, extra=0),
        cases,
        [first],
    )
    yield repaired(tested("the sum is the chance of the cylinder", partial(sums, extra=1), cases, [first]))
