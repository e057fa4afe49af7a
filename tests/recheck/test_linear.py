"""The rules `linear` and `cycle`: goals and lemmas against evaluation, and each check against a forgery."""

import pytest

from exactinduct.recheck import Malformed, Rejected
from exactinduct.recheck.goals import goals, sign
from exactinduct.recheck.lemmas import lemma
from exactinduct.recheck.reader import Reader
from tests.recheck.forging import after, answer, words

NAMES = {
    "f": "Markov({'0': [1/3, 2/3], '1': [3/4, 1/4]})",
    "fair": "Uniform()",
    "zeros": "Bernoulli(0)",
    "ones": "Bernoulli(1)",
    "G": "Consensus([fair, Consensus([fair, f], weights=[1/4, 3/4])], weights=[1/3, 2/3])",
    "sure": "Consensus([zeros, ones])",
    "safe": "Consensus([zeros, fair])",
    "lag": "Chain({0: [(1/4, 1), (3/4, 1)], 1: [(1/2, 1), (1/2, 1)]})",
    "uneven": "Dirichlet([1/2, 7/3])",
    "ML": "MaxLikelihood()",
    "p": "Between(0, 1, open=True)",
}


def spelled(r, form):
    """A form as a term of the language."""
    shapes = {
        "count": "count('{}')",
        "ln": "ln(n + {})",
        "power": "(n + {})**({})",
        "worst": "total(ln((n + {1})/(n + {0})))",
    }

    def term(key):
        if isinstance(key, tuple):
            return r.read(shapes[key[0]].format(*key[1:]))
        return r.number(1) if key == 1 else r.term("ln", r.term("P", detail=key))

    return lambda past: sum(c * past.value(term(key)) for key, c in form.parts.items())


@pytest.mark.parametrize(
    ("claim", "margins"),
    [
        ("regret(f, fair) <= 2*n - count('1')/3 + pi*3", ["2*n - count('1')/3 + 3*pi - regret(f, fair)"]),
        ("Ent(f)*3 > 1", ["3*Ent(f) - 1"]),
        ("Ent(f) == n", ["n - Ent(f)", "Ent(f) - n"]),
        ("max(n, 2) <= min(3, 2*n)", ["3 - n", "n", "1", "2*n - 2"]),
        ("-min(n, 2) <= -2*max(n, 3)", ["-n", "n - 6", "2 - 2*n", "-4"]),
        ("abs(n - 2) <= 5", ["7 - n", "3 + n"]),
        ("0 <= n**(3/2) + 3/(2*n + 1) + (4*n + 8)**(1/2)", ["n**(3/2) + 3/(2*n + 1) + 2*sqrt(n + 2)"]),
        ("n**2 <= (n + 1)**-2", ["1/(n + 1)**2 - n*n"]),
        ("n**(1/2) <= 1/(2*n)", ["1/(2*n) - sqrt(n)"]),
        ("0 <= n**-1", ["1/n"]),
        ("0 <= (1/2)/n", ["1/(2*n)"]),
        ("0 <= ln((3*n - 2)/(n + 1)**2)", ["ln(3*n - 2) - 2*ln(n + 1)"]),
        ("P(f)**2/P(fair) <= 3**n*exp(count('0'))", ["n*ln(3) + count('0') + 2*Ent(f) - Ent(fair)"]),
        ("P(f) <= (1/2)**n*min(2, n)", ["Ent(f) + (1 - n)*ln(2)", "Ent(f) - n*ln(2) + ln(n)"]),
        ("P(f) <= 1/max(n, 2)", ["Ent(f) - ln(n)", "Ent(f) - ln(2)"]),
        ("Ent(f)/n <= 2 + ln(n)/(2*n) - 1/n", ["2*n + ln(n)/2 - 1 - Ent(f)"]),
        ("abs(Ent(f)/n - 1) <= 3*(2/n)", ["6 + n - Ent(f)", "6 - n + Ent(f)"]),
        ("1/n <= 2", ["ln(2*n)"]),
        ("n**0 <= 2*n", ["ln(2*n)"]),
        ("0 <= n and (1 <= n and 2 <= n)", ["n", "n - 1", "n - 2"]),
    ],
)
def test_goals_have_the_claims_margins(claim, margins):
    r = Reader(NAMES, ["0", "1"])
    for goal, margin in zip(goals(r, r.read(claim), 1), margins, strict=True):
        assert goal.strict == (" > " in claim)
        for past in map(after, [(1,), (0, 1, 1)]):
            found = spelled(r, goal.right)(past) - spelled(r, goal.left)(past)
            assert sign(found - past.value(r.read(margin))) == 0


@pytest.mark.parametrize(
    "claim",
    [
        "n != 1",
        "n > 0 or n > 1",
        "min(n, 2) <= Ent(f)",
        "Ent(f) <= max(n, 2)",
        "Ent(f) <= abs(n)",
        "Ent(f) <= n*n",
        "Ent(f) <= n*inf",
        "Ent(f) <= n/0",
        "Ent(f) <= n/(n + 1)",
        "Ent(f) <= -1/n",
        "Ent(f) <= 0/n",
        "Ent(f) <= pi/n",
        "Ent(f) <= (n + 1)**pi",
        "Ent(f) <= (n + 1)**0",
        "Ent(f) <= 1/min(n, 2*n)",
        "Ent(f) <= count('1')**2",
        "1/n <= Ent(f)",
        "Ent(f) <= ln(n - 1)",
        "Ent(f) <= ln(5 - n)",
        "Ent(f) <= ln(-n - 5)",
        "Ent(f) <= ln(n - n + 5)",
        "Ent(f) <= ln(n + count('1'))",
        "Ent(f) <= ln(n + pi)",
        "Ent(f) <= ln(n + Ent(f))",
        "Ent(f) <= ln(n + 0*Ent(zeros))",
        "Ent(f)/n <= n",
        "Ent(f)/(n + 1) <= 1",
        "Ent(f)/max(n, 2*n) <= 1",
        "Ent(f)**n <= 1",
        "Ent(f) <= 0*min(n, 2)",
        "Ent(f) <= 0*abs(n)",
        "Ent(f) <= 0*(1/n)",
        "P(f) <= -1",
        "P(f) <= (-2)**n",
        "P(f) <= 0**n",
        "P(f) <= n**n",
        "implies(n == 2, n > 1)",
        "implies(n < 2, n > 1)",
        "implies(n > pi, n > 1)",
        "implies(n > count('1'), n > 1)",
        "implies(count('1') > 0, n > 1)",
        "implies(P(f) >= 0, n > 1)",
        "implies(P(f) > -1, n > 1)",
        "implies(not n > 1, n > 1)",
    ],
)
def test_what_is_not_linear(claim):
    r = Reader(NAMES, ["0", "1"])
    with pytest.raises(Rejected):
        list(goals(r, r.read(claim), 1))


@pytest.mark.parametrize(
    ("guard", "first"),
    [("n > 4", 5), ("4 <= n", 4), ("n >= 4.5", 5), ("4.5 < n", 5), ("n > 0 and P(f) > 0", 2)],
)
def test_a_guard_on_the_length(guard, first):
    r = Reader(NAMES, ["0", "1"])
    assert [goal.first for goal in goals(r, r.read(f"implies({guard}, n > 9)"), 2)] == [first]


def proof(potential=("0",), *lemmas, tail=1, rate="0", scale="1", defined=()):
    goal = {"scale": scale, "lemmas": list(lemmas), "rate": rate, "potential": list(potential), "tail": tail}
    return {"rule": "linear", "defined": list(defined), "goals": [goal]}


def entry(name, of, parts=(), times="1"):
    return {"lemma": name, "times": times, "of": of, "parts": [list(pair) for pair in dict(parts).items()]}


@pytest.mark.parametrize(
    ("claim", "outcome"),
    [
        ("0 < Ent(zeros)", True),
        ("Ent(zeros) <= 5", False),
        ("Ent(zeros) <= Ent(zeros)", True),
        ("Ent(zeros) < Ent(zeros) + 1", False),
        ("-Ent(zeros) < Ent(zeros)", True),
        ("0 <= Ent(zeros) - Ent(zeros)", False),
        ("Ent(zeros) - Ent(zeros) <= inf", False),
        ("0*Ent(zeros) <= 1", False),
        ("P(zeros) <= 0", True),
        ("P(zeros) > 0", False),
        ("1/P(zeros) >= 1", False),
        ("P(zeros)**-1 >= 1", False),
        ("P(zeros)**2 <= 1", True),
        ("P(zeros)**0 <= 0", False),
        ("P(zeros)**(1/2) <= 1", True),
        ("implies(P(zeros) > 0, Ent(zeros) <= 5)", True),
        ("implies(P(f) > 0, Ent(zeros) <= 5)", False),
        ("Ent(f) <= 5", None),
        ("Ent(f) < inf", True),
        ("Ent(f) <= -inf", False),
    ],
)
def test_a_goal_where_a_predictor_gives_0(claim, outcome):
    r = Reader(NAMES, ["0", "1"])
    [goal] = goals(r, r.read(claim), 1)
    assert goal.outcome([r.read("zeros")]) is outcome


TREE = "MaxLikelihood(contexts=['00', '10', '1'])"


@pytest.mark.parametrize(
    ("name", "of", "parts", "value"),
    [
        ("certain", "G", {}, "Ent(G)"),
        ("mixture", "G", {"fair": "1"}, "regret(fair, G) + ln(2)"),
        (
            "mixture",
            "G",
            {"fair": "1/4", "f": "3/4"},
            "Ent(fair)/4 + 3*Ent(f)/4 - Ent(G) + 3*ln(3)/4 - ln(2)",
        ),
        ("mixture", "G", {"Best(G)": "1"}, "regret(Best(G), G)"),
        ("mixture", "sure", {"ones": "1"}, "regret(ones, sure) + ln(2)"),
        (
            "mixture",
            "CTW(2, stop=1/3)",
            {"KT(order=1)": "1"},
            "regret(KT(order=1), CTW(2, stop=1/3)) + ln(27/2)",
        ),
        (
            "mixture",
            "CTW(1, stop=1/3)",
            {"KT(order=1)": "1"},
            "regret(KT(order=1), CTW(1, stop=1/3)) + ln(3/2)",
        ),
        ("mixture", "CTW(1, stop=1/3)", {"KT()": "1"}, "regret(KT(), CTW(1, stop=1/3)) + ln(3)"),
        ("hindsight", "ML", {"fair": "1/3", "KT()": "2/3"}, "Ent(fair)/3 + 2*Ent(KT())/3 - Ent(ML)"),
        ("hindsight", TREE, {"Best(G)": "1"}, f"regret(Best(G), {TREE})"),
        ("estimator", "Laplace()", {"ML": "1"}, "regret(ML, Laplace()) + ln(n + 1)"),
        (
            "estimator",
            "Dirichlet([2, 1])",
            {"ML": "1"},
            "regret(ML, Dirichlet([2, 1])) + ln((n + 1)*(n + 2)/2)",
        ),
        ("estimator", "CTW(2)", {TREE: "1"}, f"regret({TREE}, CTW(2)) + ln(8) + 3*ln(4**n/binom(2*n, n))"),
    ],
)
def test_a_lemma_is_its_statement(name, of, parts, value):
    r = Reader(NAMES, ["0", "1"])
    form = spelled(r, lemma(r, entry(name, of, parts), {r.read("ones")}))
    for past in map(after, [(1,), (1, 1, 1)] if of == "sure" else words(2, 2, 1)):
        assert sign(form(past) - past.value(r.read(value))) == 0 <= sign(form(past))


@pytest.mark.parametrize(
    ("name", "of", "parts"),
    [
        ("certain", "G", {"f": "1"}),
        ("certain", "zeros", {}),
        ("mixture", "Consensus([f, zeros])", {"zeros": "1"}),
        ("mixture", "G", {"fair": "1/2"}),
        ("mixture", "G", {"fair": "2", "f": "-1"}),
        ("mixture", "G", {"fair": "1", "f": "0"}),
        ("mixture", "G", {"fair": "1/2", "KT()": "1/2"}),
        ("mixture", "G", {"Best(CTW(1))": "1"}),
        ("mixture", "CTW(1)", {"Consensus([CTW(1)])": "1"}),
        ("mixture", "MDL([f, fair])", {"Best(MDL([f, fair]))": "1"}),
        ("mixture", "MDL([f, fair])", {"f": "1"}),
        ("mixture", "Consensus([f, fair], weights=[p, 1 - p])", {"f": "1"}),
        ("mixture", "CTW(1)", {"Laplace()": "1"}),
        ("mixture", "CTW(1)", {"KT(order=2)": "1"}),
        ("mixture", "CTW(1)", {"KT(order=1, past='1')": "1"}),
        ("mixture", "CTW(1, stop=p)", {"KT()": "1"}),
        ("hindsight", "KT()", {"fair": "1"}),
        ("hindsight", "ML", {"fair": "1/2", "f": "1/2"}),
        ("hindsight", "ML", {"Best(G)": "1"}),
        ("hindsight", "ML", {"LZ78()": "1"}),
        ("hindsight", TREE, {"KT(order=2)": "1"}),
        ("hindsight", "MaxLikelihood(order=1, past='1')", {"f": "1"}),
        ("estimator", "fair", {"ML": "1"}),
        ("estimator", "KT()", {"fair": "1"}),
        ("estimator", "KT()", {"ML": "1/2", TREE: "1/2"}),
        ("estimator", "Dirichlet([1, p])", {"ML": "1"}),
        ("estimator", "Dirichlet([1, 0.49])", {"ML": "1"}),
        ("estimator", "KT(order=1)", {"ML": "1"}),
        ("estimator", "KT(order=2)", {TREE: "1"}),
        ("estimator", "CTW(1)", {TREE: "1"}),
    ],
)
def test_a_lemma_that_does_not_apply(name, of, parts):
    with pytest.raises(Rejected):
        lemma(Reader(NAMES, ["0", "1"]), entry(name, of, parts), set())


@pytest.mark.parametrize(
    "change", [{"lemma": "faith"}, {"parts": [["ML", "1"], ["ML"]]}, {"parts": [{"a": 1, "b": 1}]}]
)
def test_a_lemma_that_is_malformed(change):
    with pytest.raises(Malformed):
        lemma(Reader(NAMES, ["0", "1"]), entry("estimator", "KT()", {"ML": "1"}) | change, set())


KT, DOMINANCE = entry("estimator", "KT()", {"ML": "1"}), entry("mixture", "sure", {"zeros": "1"})
UNEVEN = entry("estimator", "uneven", {"ML": "1"})
SAFE = entry("mixture", "safe", {"zeros": "1"})


@pytest.mark.parametrize(
    ("claim", "argument", "first"),
    [
        ("regret(lag, fair) <= ln(2) + {}", proof([None, "-ln(2)"]), 1),
        ("regret(lag, fair) <= ln(2) + {}", proof(["0", "-ln(2)"], tail=0), 0),
        ("regret(lag, fair) <= ln(2) + {}", proof([None, "-3*ln(2)"], scale="3", tail=3), 3),
        ("count('1') <= 3*n - 8 + {}", proof(["8"], tail=4), 4),
        ("count('1') <= 3*n - 8 + {}", proof(["0"], rate="2", tail=4), 4),
        ("n <= n**1 + {}", proof(rate="-1"), 1),
        ("0 <= Ent(zeros) + {}", proof(["0", None]), 1),
        ("P(zeros) <= exp({})", proof(["0", None]), 1),
        ("Ent(safe) <= Ent(zeros) + ln(2) + {}", proof(["0"], SAFE), 1),
        ("2*Ent(safe) <= 3*Ent(zeros) + ln(4) + {}", proof(["0", None], SAFE | {"times": "2"}), 1),
        ("Ent(safe)/2 <= Ent(zeros)/2 + ln(2)/2 + {}", proof(["0"], SAFE | {"times": "1/2"}), 1),
        ("implies(P(zeros) > 0, regret(sure, zeros) <= ln(2) + {})", proof(["0"], DOMINANCE), 1),
        ("regret(KT(), ML) <= ln(n)/2 + ln(2) + {}", proof(["0"], KT), 1),
        ("regret(KT(), ML) <= ln(n)/2 + ln(2) + {}", proof(["0"], KT, tail=3), 1),
        (
            "regret(uneven, ML) <= ln((6*n - 1)/5)/3 + ln((6*n + 5)*(6*n + 11)/33) + {}",
            proof(["0"], UNEVEN),
            1,
        ),
        ("0 <= n**2 - 8*ln(n) - 4 + 8*ln(2) + {}", proof(tail=2), 1),
        ("0 <= 3*(n + 2)**2 - 48*ln(n) - 48 + 48*ln(2) + {}", proof(tail=2), 2),
        ("0 <= n**2 - 4*ln(n - 1) - 4 + {}", proof(tail=2), 2),
        ("0 <= ln(n) - ln(n + 1) + ln(2) + {}", proof(), 1),
        ("0 <= 2*sqrt(n) - ln(n) - 2 + {}", proof(), 1),
    ],
)
def test_a_bound_that_is_met_is_confirmed_and_none_below_it(claim, argument, first):
    def said(text):
        return answer(text, argument, NAMES, at_least=first).split(":")[0]

    strict = claim.replace("<=", "<")
    assert said(claim.format("0")) == said(strict.format("1e-9")) == "confirmed"
    assert said(claim.format("-1e-9")) == said(strict.format("0")) == "rejected"


@pytest.mark.parametrize(
    "claim", ["0 < 3/(n + 1) + {}", "0 < 5*(n + 1)**-2 + {}", "0 < 3*ln(n + 2) - 3*ln(n) + {}"]
)
def test_a_margin_that_falls_to_0_stays_positive(claim):
    assert answer(claim.format(0), proof(tail=2)).startswith("confirmed")
    assert "may fail from" in answer(claim.format("-1e-9"), proof(tail=2))


@pytest.mark.parametrize(
    ("claim", "argument", "first", "reason"),
    [
        ("0 <= n**2 - 8.001*ln(n) + 9", proof(tail=2), 1, "fall for ever"),
        ("0 <= 3*(n + 2)**2 - 48.001*ln(n) + 9", proof(tail=2), 2, "fall for ever"),
        ("0 <= n**2 - 4.001*ln(n - 1) + 9", proof(tail=2), 2, "fall for ever"),
        ("0 <= n**2 - 8.001*ln(n + 5) + 99", proof(tail=2), 2, "fall for ever"),
        ("0 <= ln(n) - 1.001*ln(n + 1) + 9", proof(), 1, "fall for ever"),
        ("regret(uneven, ML) <= 2.333*ln(n) + 9", proof(["0"], UNEVEN), 1, "fall for ever"),
        ("n**(1/2) <= 9", proof(), 1, "wrong sign"),
        ("n <= 9", proof(rate="-1"), 1, "wrong sign"),
        ("0 <= (n - 1/2)**2", proof(), 1, "less than n"),
        ("0 <= ln(n) - 1", proof(tail=2), 3, "too early"),
        ("0 <= ln(n + 1)", proof(tail=0), 0, "too early"),
        ("0 <= ln(n) - 1", proof(tail=3), 1, "too small at n = 1"),
        ("Ent(f)/n <= 9", proof(["0", "0"], tail=0), 0, "not linear"),
        ("n <= 9", proof(["-1"]), 1, "breaks the potential"),
        ("0 <= n - 2", proof(["2"]), 1, "starts below"),
        ("0 <= count('0') - 1", proof(["1"]), 1, "starts below"),
        ("0 <= count('1') - 1", proof(["1"]), 1, "starts below"),
        ("n <= 9", proof([None]), 1, "has no potential"),
        ("n <= 9", proof([]), 1, "needs a potential"),
        ("regret(lag, fair) <= 0", proof(["0", None], tail=0), 0, "has no potential"),
        ("n <= 0", proof(scale="0"), 1, "not positive"),
        ("n <= 0", proof(scale="-1"), 1, "not positive"),
        ("0 <= n", proof(["0"], KT | {"times": "0"}), 1, "not positive"),
        ("0 <= n", proof(["0"], KT, KT | {"times": "-1"}), 1, "not positive"),
        ("Ent(zeros) <= 9", proof(["0", "0"]), 1, "has given 0"),
        ("regret(KT(), fair) <= 9", proof(), 1, "not finite-state"),
        ("Ent(Markov({'0': [p, 1 - p], '1': [1, 0]})) >= 0", proof(defined=[{}] * 2), 1, "not finite-state"),
        ("0 <= n and n <= 0", proof(), 1, "needs a proof"),
        ("Ent(Bernoulli(p)) >= 0", proof(defined=[{}]), 1, "not finite-state"),
        ("Ent(sure) < Ent(zeros) + 1", proof(["0"], DOMINANCE), 1, "at a 0"),
        ("regret(sure, zeros) <= 1", proof(["0"], DOMINANCE), 1, "at a 0"),
        ("Ent(Consensus([zeros])) <= Ent(ones) + Ent(KT())", proof(), 1, "at a 0"),
        ("-Ent(KT()) - Ent(ones) + Ent(zeros) <= inf", proof(), 1, "at a 0"),
        ("Ent(KT()) <= -inf", proof(), 1, "at a 0"),
        ("0 <= n", proof(["inf"]), 1, "not finite"),
    ],
)
def test_each_check_stops_a_forgery(claim, argument, first, reason):
    assert reason in answer(claim, argument, NAMES, at_least=first)


def test_a_line_in_n_counts_every_symbol_alike():
    assert "not linear" in answer("ln(n) <= ln(n - count('c'))", proof(), alphabet="abc")


def test_an_infinite_margin_needs_no_potential():
    for claim, potential in (("Ent(KT()) < inf", []), ("Ent(zeros) <= inf", [None, None])):
        assert answer(claim, proof(potential), NAMES).startswith("confirmed")


def test_a_lemma_cannot_use_a_predictor_that_was_slipped_in_where_nothing_checks_it():
    bad = "Consensus([KT(), Laplace(), fair], weights=[1000, p, -999 - p])"
    hidden = {"sign": "1", "cases": [{"factors": [f"len([{bad}])"]}, {}, {}]}
    for tree in ({}, hidden):
        argument = proof(["0"], entry("mixture", bad, {"KT()": "1"}), entry("certain", bad), defined=[tree])
        said = answer("P(KT()) <= 1/1000", argument, NAMES, where="len([Bernoulli(p)]) > 0")
        assert "parameter of its own" in said


def cycle(claim, prefix, loop, goal=(0, 0), **scope):
    return answer(
        claim, {"rule": "cycle", "goal": list(goal), "prefix": prefix, "cycle": loop}, NAMES, **scope
    )


def test_a_cycle_refutes():
    assert "'1' followed by '01' often enough" in cycle("regret(fair, f) <= 9", "1", "01")
    assert cycle("n > 0 and count('1') <= min(n, 9)", "0000", "1", (1, 1)).startswith("confirmed")
    assert cycle("count('1') <= count('0')", "0000", "1").startswith("confirmed")


@pytest.mark.parametrize(
    ("claim", "prefix", "loop", "options", "reason"),
    [
        ("count('1') <= count('0') + 9", "111", "01", {}, "does not lose"),
        ("regret(f, fair) <= 9", "", "1", {}, "does not come back"),
        ("implies(P(zeros) > 0, count('1') <= 9)", "", "1", {}, "gives it 0"),
        ("implies(P(zeros) > 0, Ent(f) <= 9)", "1", "0", {}, "gives it 0"),
        ("n <= n**2", "", "1", {}, "not of chains"),
        ("n <= inf", "", "1", {}, "not of chains"),
        ("n <= Ent(KT()) + Ent(f)", "", "0", {}, "not of chains"),
        ("n <= 9", "", "1", {"up_to": 9}, "every length"),
        ("n <= 9", "", "1", {"where": "False"}, "every length"),
        ("n <= 9 and p > 0", "", "1", {}, "no parameter"),
        ("n <= 9", "", "1", {"goal": [0, 1]}, "no such goal"),
        ("n <= 9", "", "1", {"goal": [1, 0]}, "no such goal"),
    ],
)
def test_each_check_stops_a_forged_cycle(claim, prefix, loop, options, reason):
    assert reason in cycle(claim, prefix, loop, **options)
