from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactinduct as ei
from exactinduct.claims import constant, parse


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1 + 0.2", Fraction(3, 10)),
        ("1e-400 * 1e400", 1),
        ("1_000.5", Fraction(2001, 2)),
        ("-2**2 + 2**-1", Fraction(-7, 2)),
        ("1 - 2 - 3 + 4", 0),
        ("12 / 2 / 3", 2),
        ("[len('é'), 0.5]", [1, Fraction(1, 2)]),
        ("1 +  # one\n  0.25\r\n + 2", Fraction(13, 4)),
        pytest.param("1" + "0" * 5000 + " / 1e5000", 1, id="long literal"),
        pytest.param(" + ".join(["1"] * 500), 500, id="long sum"),
        ("1 < 2 <= 2 != 3", True),
        ("1 < 3 < 2", False),
        ("[(a < 1) == (b < 1) for a in [0, 1] for b in [0, 1]]", [True, False, False, True]),
        ("(1 < 2) != (2 < 1)", True),
        ("1 > 2 and 1/0 > 0 or implies(1 > 2, 1/0 > 0)", True),
        ("min(3, 1/2) + max([1, 2]) + abs(-1) + floor(-1/2) + ceil(1/2)", Fraction(7, 2)),
        ("[a*b for a, b in zip([1, 2], [3, 4]) if a > 1]", [8]),
        ("sum(i*j for i in range(3) for j in range(i, 3))", 7),
        ("all(k < 3 for k in range(3)) and not any(k > 2 for k in range(3))", True),
        (
            "[sum([]), sum(1, 2), min(2, 1, 3), any([1 < 2, 1 > 2]), all([1 < 2, 1 > 2])]",
            [0, 3, 1, True, False],
        ),
        ("sum(k for k in {1: 0, 1/2: 0})", Fraction(3, 2)),
        ("[1, 2, 3][-1] + {'a': 4}['a']", 7),
        ("[1 if y == 'a' else 0 for y in 'ab']", [1, 0]),
        ("bits(ln(8)) + log2(4) + sqrt(4) + ln(e) + exp(0)", 9),
        ("trees(2)", [[""], ["0", "1"], ["0", "01", "11"], ["00", "10", "1"], ["00", "10", "01", "11"]]),
        ("len(trees(4)) + len(trees(2, 'abc'))", 677 + 9),
        ("KT(order=1).given('01')", ei.KT(order=1).given("01")),
    ],
)
def test_meaning(text, value):
    assert constant(text) == value


def test_names():
    names = {
        "G": "Consensus(B, weights=w)",
        "B": ["Bernoulli(p)", "f"],
        "w": ["1/3", Fraction(2, 3)],
        "p": "0.25",
    }
    names |= {"f": ei.KT(), "S": ["00", "10", "1"], "unused": "1"}
    assert constant("G", names) == ei.Consensus([ei.Bernoulli("1/4"), ei.KT()], ["1/3", "2/3"])
    assert constant("[sum(w), MaxLikelihood(contexts=S)]", names) == [
        1,
        ei.MaxLikelihood(contexts=["1", "00", "10"]),
    ]
    assert list(parse("P(G) > 0", names).names) == ["B", "w", "p", "f", "G"]
    shares = {"B": ["KT()", "Laplace()"], "w": ["p", "1 - p"], "p": "1/3"}
    assert constant(
        "[Consensus(B, w), IID(w), B[0].given('1'), Best(B[1] if 1 > 2 else CTW(1))]", shares
    ) == [
        ei.Consensus([ei.KT(), ei.Laplace()], ["1/3", "2/3"]),
        ei.IID(["1/3", "2/3"]),
        ei.KT().given("1"),
        ei.Best(ei.CTW(1)),
    ]
    dna = {"S": ["A", "C", "G", "T"], "G": "Consensus([KT(S), Uniform(S)])", "A": "1/2"}
    assert ei.verify("theorem1(G) and sum(count(y) for y in S) == n", dna, up_to=3)
    assert constant("MDL(experts={'a': B[1]})", names) == ei.MDL({"a": ei.KT()})


@pytest.mark.parametrize(
    ("text", "message", "marked"),
    [
        ("log(n) > 0", "ln for nats", "log(n)"),
        ("1 + n^2 > 0", "\\*\\* for a power", "1 + n^2"),
        ("P(kt()) > 0", "Did you mean KT", "kt"),
        ("P(KT) > 0", "needs brackets", "KT"),
        ("P(fiar) > 0", "Did you mean fair", "fiar"),
        ("P(KT(ordr=1)) > 0", "Did you mean order", "KT(ordr=1)"),
        ("len('é') + P(Bernoulli(3/2)) > 0", "p=3/2 is not a probability", "Bernoulli(3/2)"),
        ("P(Bernoulli(1/n)) > 0", "varies with the sequence", "Bernoulli(1/n)"),
        ("fair + 1 > 0", "P\\(f\\) or Ent\\(f\\)", "fair"),
        ("n and n > 0", "comparison", "n"),
        ("total(n > 0) > 0", "1 if", "total(n > 0)"),
        ("count(1) > 0", "in quotes", "count(1)"),
        ("E(n) > 0", "under", "E(n)"),
        ("E(n, under=MaxLikelihood()) > 0", "yardstick", "E(n, under=MaxLikelihood())"),
        ("next(MaxLikelihood(), '1') > 0", "yardstick", "next(MaxLikelihood(), '1')"),
        ("KL(fair, MaxLikelihood()) > 0", "yardstick", "KL(fair, MaxLikelihood())"),
        ("theorem1(fair)", "Consensus", "theorem1(fair)"),
        ("all(k > 0 for k in [])", "nothing to run over", "all(k > 0 for k in [])"),
        ("sum() > 0", "nothing to run over", "sum()"),
        ("len(zip([1], [1, 2])) > 0", "lists of one length", "zip([1], [1, 2])"),
        ("total(step(outcome('1'), under=fair)) > 0", "inside step", "step(outcome('1'), under=fair)"),
        ("total(1 if ever(outcome('1')) else 0) > 0", "own total", "ever(outcome('1'))"),
        ("all(n > 0 for n in [1])", "built-in", "(n > 0 for n in [1])"),
        ("sum(total(k) for k in range(n)) > 0", "variable of a range", "total(k)"),
        ("total(E(outcome('1'), under=fair)) > 0", "own total", "E(outcome('1'), under=fair)"),
        ("P(Dependent(fair)) > 0", "Python function", "Dependent"),
        ("__import__('os').getcwd() > 0", "bare name", "__import__('os').getcwd()"),
        ("fair.__class__ > 0", "not part of the claim language", "fair.__class__"),
        ("(lambda: 1) > 0", "not part of the claim language", "lambda: 1"),
        ("len({**d for d in [1]}) > 0", "not part of the claim language", "{**d for d in [1]}"),
        ("sum(*x for x in [[1]]) > 0", "not part of the claim language", "*x"),
        ("count(t'{n}') > 0", "not part of the claim language", "t'{n}'"),
        ("n <= 2 *", "cannot be read", ""),
        ("n = 1", "write ==", "="),
        ("n ≤ 1", "Write <=", "≤"),
        ("2n > 1", "To multiply", "2"),
    ],
)
def test_an_error_names_the_cause_and_points_at_the_place(text, message, marked):
    with pytest.raises(ei.InvalidInput, match=message) as caught:
        parse(text, {"fair": "Bernoulli(1/2)"})
    *_, line, carets = str(caught.value).splitlines()
    assert line[carets.index("^") : len(carets)] == marked


@pytest.mark.parametrize(
    ("text", "names", "message"),
    [
        ("count('2') == 0", {}, "'2' in count"),
        ("regret(KT('ACGT'), MaxLikelihood()) > 0", {}, "share one alphabet"),
        ("outcome('1') > 0", {}, "inside total"),
        ("n > 0", {"e": 1}, "built-in"),
        ("n > 0", {"KT": 1}, "built-in"),
        ("n > 0", {"a b": 1}, "cannot be a name"),
        ("a > 0", {"a": "b + 1", "b": "a"}, "a -> b -> a"),
        ("a > 0", {"a": "1 +"}, "In the definition of a"),
        ("a > 0", {"a": 0.1}, "a=0.1 is a float"),
        ("w[0] != w[1]", {"w": ["1/2", "0.5"]}, "differ as strings, but may not as numbers"),
        ("w[0] != w[1]", {"w": ["n > 0", "n >= 1"]}, "differ as strings, but may not as numbers or truths"),
        ("l == 2", {"\u2113": 3, "l": 2}, "in a claim it reads as l"),
        ("1 > 2)\nor (1 < 2", {}, "cannot be read"),
        (" ", {}, "no claim"),
    ],
)
def test_other_errors(text, names, message):
    with pytest.raises(ei.InvalidInput, match=message):
        parse(text, names)


@pytest.mark.parametrize(
    "text",
    [
        "9**9**9",
        "1e99999999999",
        "-" * 5000 + "1",
        "abs(" * 150 + "1" + ")" * 150,
        "1" + "+1" * 600_000,
        "sum(1 for k in range(10**9))",
        "sum(i for i in range(2000) for j in range(2000))",
        "trees(6)",
        "trees(10**9, 'a')",
    ],
    ids=lambda text: text[:30],
)
def test_what_is_too_large_is_refused(text):
    with pytest.raises(ei.TooLarge):
        constant(text)


@pytest.mark.parametrize(
    "text",
    ["alpha(0, 1/2)", "alpha(1/2, 0)", "alpha(1/2, 1/2)", "min(k for k in range(n - 1))"]
    + [f"sum(k for k in range({end}))" for end in ("n/2", "n*inf")],
)
def test_what_has_no_value(text):
    with pytest.raises(ei.Undefined, match=r"0 < q < q \+ delta < 1|range"):
        ei.evaluate(text, on="1")


def test_a_range_is_limited_by_its_length_and_not_by_its_ends():
    for ends in ("10**9, 10**9 + 2", "10**9, 10**9 + 2*n"):
        assert ei.evaluate(f"sum(1 for k in range({ends}))", on="1") == 2
    with pytest.raises(ei.TooLarge, match="factorial"):
        ei.verify("factorial(10**9 * count('1')) > 0", up_to=1)


def test_a_shared_definition_is_read_and_computed_once():
    names = {"a0": "count('1') + 1"} | {f"a{k + 1}": f"a{k} + a{k}" for k in range(40)}
    assert ei.evaluate("a40", names, on="11") == 3 * 2**40


WORDS = [
    "n",
    "P(",
    "KT()",
    "total(",
    "E(",
    ", under=",
    "[",
    "]",
    "(",
    ")",
    "for k in",
    "range(",
    "k",
    "1",
    "0",
    "'1'",
]


@given(st.lists(st.sampled_from([*WORDS, *"+-*/<,:{}\n", "**", " if ", " else ", "sum(", "é"]), max_size=9))
def test_any_text_is_read_or_refused(words):
    try:
        assert parse(" ".join(words)).term.depth >= 1
    except ei.Error as error:
        assert str(error)
