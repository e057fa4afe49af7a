"""Random claims: what is proved survives enumeration, what is refuted is false, and the rechecker agrees."""

import json
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st

import exactinduct as ei
from exactinduct.recheck import Rejected, Unsupported, recheck
from exactinduct.verification.proofs import proving, unbounded
from tests.predictors import textbook as book

RELATIONS = st.sampled_from(["<=", "<=", "<=", "<", ">=", ">", "=="])
SMALL = st.sampled_from(["0", "1", "2", "1/2", "-1", "ln(2)", "ln(3)", "ln(3/2)", "3"])


def few(share=1.0):
    return settings(max_examples=max(int(settings().max_examples * share), 1))


@pytest.fixture(autouse=True, scope="module")
def no_bounded_checks():
    """A false claim must reach the rules, or they would never be tempted to prove one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(unbounded, "_probe", lambda _: None)
        patch.setattr(unbounded, "_look", lambda *_: None)
        patch.setattr(proving, "_PATIENCE", 1)
        yield


def outcome(call, *arguments, **options):
    try:
        return call(*arguments, **options)
    except ei.InvalidInput:
        return None


def accepted(verdict):
    return recheck(json.loads(json.dumps(verdict.certificate()))).startswith("confirmed")


def against_enumeration(claim, names, longest=6, **options):
    proof = outcome(ei.prove, claim, names, **options)
    event("error" if proof is None else proof.status)
    options.pop("using", None)
    checked = outcome(ei.verify, claim, names, up_to=longest, **options)
    if proof is not None and proof.status == "holds":
        assert checked is not None and checked.status == "holds"
        assert proof.slack is None or proof.slack <= checked.slack
        if proof.slack is not None and len(proof.tightest) <= longest:
            assert (proof.slack, proof.tightest) == (checked.slack, checked.tightest)
    if proof is not None and proof.status == "refuted":
        assert ei.verify(claim, names, on=proof.witness, alphabet=options.get("alphabet")).status == "refuted"
        if proof.minimal:
            assert checked.witness == (proof.witness if len(proof.witness) <= longest else None)
    if proof is not None and proof.status != "undecided":
        assert accepted(proof)
    return proof


def finite_state(alphabet):
    return st.one_of(book.iids(alphabet), book.markovs(alphabet), book.chains(alphabet)).map(
        lambda pair: pair[0]
    )


@few(1.0)
@given(st.data(), book.alphabets, RELATIONS, SMALL, SMALL, st.integers(0, 3))
def test_chains_are_decided(data, alphabet, relation, slope, constant, first):
    names = {name: data.draw(finite_state(alphabet)) for name in "fg"}
    shapes = [
        "regret(f, g) {} {}*n + {}",
        "Ent(f) {} Ent(g) + {}*n + {}",
        "bits(Ent(f)) - 1 {} 2*bits(Ent(g)) + {}*n + {}",
        f"Ent(f) {{}} {{}}*count('{alphabet[0]}') + {{}}",
        "regret(f, g)/n {} {} + {}/n",
        "P(f) {} P(g) * exp({}*n + {})",
        "implies(P(f) > 0 and P(g) > 0, regret(f, g) {} {}*n + {})",
        "implies(n >= 2 and P(g) > 0, P(f)/P(g) {} 2**({}*n) * 3**{})",
    ]
    claim = data.draw(st.sampled_from(shapes)).format(relation, slope, constant)
    first = max(first, int("/n" in claim))
    proof = against_enumeration(claim, names, 6 if alphabet == "01" else 4, at_least=first)
    assert proof is None or proof.status != "undecided"


MIXED = {"Oblivious", "Dependent", "Stateful", "PTW", "NML", "Pushdown", "given"}


@few(0.5)
@given(
    book.consensuses("01", MIXED), st.sampled_from(["theorem1(G)", "theorem2(G)", "regret(G, Best(G)) <= 0"])
)
def test_the_theorems_of_any_mixture(pair, claim):
    against_enumeration(claim, {"G": pair[0]}, 4)


@few(2)
@given(st.data(), SMALL, SMALL, SMALL, st.sampled_from(["<=", "<"]))
def test_regret_bounds(data, constant, logs, slope, relation):
    learner = st.one_of(book.dirichlets(), book.ctws(), book.consensuses("01", {*MIXED, "MDL", "FixedShare"}))
    f = data.draw(learner)[0]
    rivals = st.one_of(book.iids(), book.markovs(), book.maximum_likelihoods(), book.dirichlets())
    g = data.draw(rivals.map(lambda pair: pair[0]) | st.sampled_from(getattr(f, "experts", [ei.KT()])))
    bounds = [
        "{} + {}*ln(n) + {}*n",
        "{} + {}*ln(n + 1) + {}",
        "{} + {}*ln(2*n + 1) - {}*ln(n)",
        "{} + {}*sqrt(n) + {}",
        "{} + {}*ln(n + 1) + {}/n",
        "{} + {}*sqrt(2*n + 1) + {}*(n + 1)**-2",
    ]
    bound = data.draw(st.sampled_from(bounds)).format(constant, logs, slope)
    with pytest.MonkeyPatch.context() as patch:  # the lemmas are on trial here, and the slower rules below
        patch.setattr(unbounded.Attempt, "symbolically", lambda *_: None)
        against_enumeration(f"Ent(f) {relation} Ent(g) + {bound}", {"f": f, "g": g}, 7)


PIECES = [
    "n", "count('1')", "next(f, '1')", "P(f)", "P(g)", "1/(n + 1)", "1/2", "1", "0", "total(next(f, '0'))",
    "total(outcome('1') - 1/2)", "product(1/2 + outcome('1'))", "step(P(f), under=g)", "step(count('1'), under=f)",
    "Ent(f)", "ln(n + 1)", "2**n", "(1 if ever(count('1') > 1) else 0)",
]  # fmt: skip


def expressions(pieces, most=3):
    shapes = st.sampled_from(["({} + {})", "({} - {})", "{}*{}", "({}/{})", "max({}, {})", "({} + {})"])
    joined = lambda inner: st.builds(str.format, shapes, inner, inner)  # noqa: E731
    return st.recursive(st.sampled_from(pieces), joined, max_leaves=most)


@few(0.5)
@given(st.data(), expressions(PIECES), RELATIONS, expressions(PIECES, 2), st.integers(0, 2))
def test_symbolic_rules(data, left, relation, right, first):
    simple = st.one_of(
        book.iids(), book.dirichlets(), book.chains(), book.consensuses("01", {*MIXED, *book.MIXERS})
    )
    names = {name: data.draw(simple)[0] for name in "fg"}
    against_enumeration(f"{left} {relation} {right}", names, 5, at_least=first)


WITH_PARAMETERS = [
    "p", "q", "1/2", "1", "0", "(1 - p)", "n", "P(Bernoulli(p))", "P(Bernoulli(q))", "P(KT())", "P(MaxLikelihood())",
    "next(G, '1')", "P(G)", "Ent(G)", "Ent(Bernoulli(p))", "P(Dirichlet([p + 1/2, 1]))", "P(CTW(1, stop=p))",
    "P(FixedShare([Bernoulli(q), KT()], p))",
    "P(Markov({'0': [1 - p, p], '1': [q, 1 - q]}))", "E(count('1'), under=Bernoulli(p))", "total(next(G, '0'))",
]  # fmt: skip
GRID = [Fraction(k, 6) for k in range(7)]


@few(0.5)
@given(
    expressions(WITH_PARAMETERS),
    RELATIONS | st.just("!="),
    expressions(WITH_PARAMETERS, 2),
    st.sampled_from([ei.Between(0, 1), ei.Between(0, 1, open=True), ei.Between("1/3", "1/2")]),
    st.sampled_from(["1/3", ei.Between(0, 1, open=True), ei.Between("1/6", "5/6")]),
    st.sampled_from([None, None, "p < q", "p + q == 5/6"]),
)
def test_parameters(left, relation, right, p, q, where):
    claim, names = (
        f"{left} {relation} {right}",
        {"p": p, "q": q, "G": "Consensus([Bernoulli(p), Bernoulli(q)])"},
    )
    proof = outcome(ei.prove, claim, names, up_to=2, where=where, seconds=2)
    event("error" if proof is None else proof.status)

    def inside(values):
        fits = (
            x == Fraction(b)
            if isinstance(b, str)
            else b.low < x < b.high or (x in (b.low, b.high) and not b.open)
            for x, b in ((values["p"], p), (values["q"], q))
        )
        return all(fits) and (where is None or ei.verify(where, values, up_to=1))

    if proof is not None and proof.status == "holds":
        for point in filter(inside, ({"p": x, "q": y} for x, y in product(GRID, [GRID[2], GRID[5]]))):
            assert ei.verify(claim, names | point, up_to=2).status == "holds"
    if proof is not None and proof.status == "refuted" and proof.reason is None:
        assert ei.verify(claim, names | dict(proof.values), on=proof.witness).status == "refuted"
        assert where is None or inside({"q": Fraction(1, 3)} | dict(proof.values))
    if proof is not None and proof.status != "undecided":
        assert accepted(proof)


@few(0.3)
@given(expressions(["count('1')", "P(g)", "next(g, '1')", "total(outcome('1')/(n + 1))"], 2), st.data())
def test_an_expectation_by_classes_is_the_sum_over_sequences(inner, data):
    names = {"g": data.draw(book.markovs() | book.dirichlets())[0]}
    mean = f"E({inner}, under=Markov({{'0': [1 - p, p], '1': [1/2, 1/2]}}))"
    if (value := outcome(ei.evaluate, mean, names | {"p": "1/3"}, on="0000")) is not None:
        point = names | {"p": ei.Between("1/3", "1/3"), "value": value}
        assert ei.prove(f"{mean} == value", point, on="0000").status == "holds"


@few(0.5)
@given(st.data(), book.alphabets, expressions([x.replace("'1'", "y").replace("'0'", "y") for x in PIECES], 2))
def test_the_rechecker_replays_every_family(data, alphabet, other):
    f = data.draw(book.distributions(alphabet, {*book.USERS, "Pushdown", "given"}))[0]
    g = data.draw(book.yardsticks(alphabet, {*book.USERS, "Pushdown", "given"}))[0]
    names, word = {"f": f, "g": f, "h": g, "ys": [alphabet[1]]}, data.draw(book.sequences(alphabet, 3))
    for expression in ("P(f)", "P(h)", f"sum({other} for y in ys)"):
        if (value := outcome(ei.evaluate, expression, names, on=word, alphabet=alphabet)) is None:
            continue
        exact = ei.Real(value).exact(abbreviated=False)
        for relation, status in (("==", "holds"), ("!=", "refuted")):
            verdict = ei.verify(f"{expression} {relation} {exact}", names, on=word, alphabet=alphabet)
            assert verdict.status == status and accepted(verdict)
            with pytest.raises((Rejected, Unsupported)):
                recheck(verdict.certificate() | {"claim": f"not {verdict.claim}"})
