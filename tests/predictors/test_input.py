"""Each way to write an alphabet, a sequence or a model, and the error for each way to get one wrong."""

from fractions import Fraction

import numpy as np
import pytest

import exactinduct as ei

FAIR, SURE = ei.Bernoulli("1/2"), ei.Chain({"A": {"0": (1, "A")}})
I2, ROWS = [[1, 0], [0, 1]], [["1/2", "1/2"]] * 2


@pytest.mark.parametrize(
    "sequence",
    [
        "GAT",
        b"GAT",
        ["G", "A", "T"],
        (2, 0, 3),
        np.array([2, 0, 3], np.int8),
        np.array(list("GAT")),
        iter("GAT"),
    ],
)
def test_each_spelling_of_a_sequence(sequence):
    assert ei.IID(["1/10", "2/10", "3/10", "4/10"], "ACGT").probability(sequence) == Fraction(12, 1000)


@pytest.mark.parametrize("size", [1, 255, 256, 257, 1000])
def test_alphabets_of_any_characters(size):
    alphabet = "".join(map(chr, range(size)))[::-1]
    for text in (alphabet, alphabet[-100:] * 700):
        assert ei.Alphabet(alphabet).decode(ei.Alphabet(alphabet).encode(text)) == text
    with pytest.raises(ei.InvalidInput, match="at position 70000"):
        ei.Alphabet(alphabet).encode("\0" * 70_000 + chr(size))


def test_symbols_may_be_words():
    weather = ei.Markov({"sun": {"sun": "3/4", "rain": "1/4"}, "rain": {"sun": 1}, "fog": {"sun": 1}})
    assert weather.alphabet == ("sun", "rain", "fog")
    assert weather.probability(["rain", "sun", "sun"]) == Fraction(3, 16)
    assert weather.given(["rain"]).sample(1) == ["sun"]
    assert eval(repr(weather), vars(ei).copy()) == weather


def test_hidden_states_may_have_names():
    named = ei.HiddenMarkov(
        {"a": {"a": "1/3", "b": "2/3"}, "b": {"a": 1}}, {"b": {"1": 1}, "a": ROWS[0]}, "a"
    )
    listed = ei.HiddenMarkov([["1/3", "2/3"], [1, 0]], [ROWS[0], [0, 1]], [1, 0])
    assert named.probability("011") == listed.probability("011") == Fraction(17, 72)


def test_a_predictor_is_immutable():
    with pytest.raises(AttributeError, match="immutable"):
        ei.CTW(1).depth = 2


def test_fixed_share_at_rate_zero_needs_no_row_from_an_expert_that_is_out():
    assert ei.FixedShare([SURE, FAIR], 0).probability("101") == Fraction(1, 16)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: ei.Bernoulli("5/4"), "p=5/4 is not a probability"),
        (lambda: ei.IID(["5/4", "-1/4"]), "'1' has the probability -1/4"),
        (lambda: ei.IID(["1/3"] * 3), "has 3 entries, but the alphabet '01' has 2"),
        (lambda: ei.IID([0.5, 0.5]), "is a float"),
        (lambda: ei.Uniform(""), "at least one symbol"),
        (lambda: ei.Uniform({"a", "b"}), "in order"),
        (lambda: ei.Uniform("aba"), "'a' twice"),
        (lambda: FAIR.probability("012"), "'2' at position 2 is not in the alphabet"),
        (lambda: FAIR.probability([0, 2]), "integer 2 at position 1"),
        (lambda: FAIR.probability([0, 2**70]), "at position 1"),
        (lambda: FAIR.probability([0.0, 1.0]), "symbol 0.0 at position 0"),
        (lambda: FAIR.probability(101), "is not a sequence"),
        (lambda: FAIR.probability(np.eye(2, dtype=int)), "one dimension"),
        (lambda: ei.Uniform("123456").probability([1, 2]), "ambiguous"),
        (lambda: FAIR.sample(-1), "n=-1 must be an integer"),
        (lambda: ei.Markov({"0": ["1/2", "1/2"]}), "context '1' can occur, but has no row"),
        (lambda: ei.Markov({"0": [1, 0], "00": [1, 0]}), "as long as the others"),
        (lambda: ei.Markov({0: [1, 0]}), "must be a string"),
        (lambda: ei.Markov({"0": ["1/2", "1/3"], "1": [1, 0]}), "row after '0' is 5/6, short by 1/6"),
        (lambda: ei.Chain({"A": {"0": (1, "B")}}), "'B', which is not among the states"),
        (lambda: ei.Chain({"A": {"0": 1}}), r"must be \(probability, next state\)"),
        (lambda: ei.Chain({"A": {"0": (1, "A")}}, ["A"]), "The start is"),
        (lambda: SURE.predict("1"), "has ruled out the history 1"),
        (lambda: SURE.given("1"), "has ruled out the history 1"),
        (lambda: ei.Dirichlet([0, 1]), "pseudocount of '0' is 0"),
        (lambda: ei.KT(order=2, past="1"), "too short"),
        (lambda: ei.CTW(-1), "depth=-1"),
        (lambda: ei.CTW(1, stop=2), "stop=2"),
        (lambda: ei.Consensus([]), "no experts"),
        (lambda: ei.Consensus([FAIR, "KT"]), "Expert 1 is 'KT'"),
        (lambda: ei.Consensus([FAIR, ei.KT("ab")]), "share one alphabet"),
        (lambda: ei.Consensus([FAIR, SURE], [1, 0]), "must be positive"),
        (lambda: ei.Consensus([FAIR, SURE], ["1/2", "1/3"]), "short by 1/6"),
        (lambda: ei.Consensus([FAIR, SURE], [1]), "1 entries for 2 experts"),
        (lambda: ei.Consensus([ei.MaxLikelihood()]), "is a yardstick"),
        (lambda: ei.MDL([ei.Best(ei.CTW(1))]), "is a yardstick"),
        (lambda: ei.MaxLikelihood().predict("0"), "is a yardstick"),
        (lambda: ei.Best(ei.PTW(1)).sample(1), "is a yardstick"),
        (lambda: ei.MaxLikelihood(contexts=["0", "00", "1"]), "is not a tree"),
        (lambda: ei.Best(FAIR), "needs a mixture"),
        (lambda: ei.Best([FAIR]), "needs a mixture"),
        (lambda: ei.PTW(2).probability("00000"), "up to length 4, not for 5"),
        (lambda: ei.PTW(2).predict("0000"), "up to length 4, not for 5"),
        (lambda: ei.PTW(2).given("000").probability("00"), "up to length 1, not for 2"),
        (lambda: ei.Consensus([FAIR, ei.NML(2)]).sample(3), "up to length 2, not for 3"),
        (lambda: ei.Best(ei.PTW(1)).entropy("000"), "up to length 2, not for 3"),
        (lambda: ei.verify("next(PTW(1), '0') > 0", up_to=2), "up to length 2, not for 3"),
        (lambda: ei.verify("P(NML(2)) > 0", up_to=3), "up to length 2, not for 3"),
        (lambda: ei.NML(0), "length=0"),
        (lambda: ei.FixedShare([FAIR], "1/2"), "another expert"),
        (lambda: ei.FixedShare([FAIR, FAIR], 0.1), "rate=0.1 is a float"),
        (
            lambda: ei.FixedShare([SURE, FAIR], "1/2").probability("011"),
            "After 01: .* expert 0, which has ruled out",
        ),
        (lambda: ei.HiddenMarkov([], [], 0), "is empty"),
        (lambda: ei.HiddenMarkov([[1, 0], ["1/2", "1/3"]], ROWS, 0), "transitions from state 1 is 5/6"),
        (lambda: ei.HiddenMarkov([[1, 0], [2, -1]], ROWS, 0), "not a probability"),
        (lambda: ei.HiddenMarkov([[1], [1]], ROWS, 0), "1 entries in the transitions from state 0 for 2"),
        (lambda: ei.HiddenMarkov(I2, {0: ROWS[0]}, 0), "no row for state 1"),
        (lambda: ei.HiddenMarkov(I2, ROWS, 2), "The start is 2"),
        (lambda: ei.HiddenMarkov(I2, ROWS, [0.5, 0.5]), "is a float"),
        (lambda: ei.Pushdown({"q": {"": {"0": (1, "q")}}}), "what replaces the top"),
        (lambda: ei.Pushdown({"q": {"": {"0": (1, "r", "")}}}), "'r', which is not among"),
        (lambda: ei.Pushdown({"q": {"": {"0": (1, "q", [1])}}}), "must be stack symbols"),
        (lambda: ei.Pushdown({"q": {"": {"0": (1, "q", "X")}}}).probability("00"), "After 0: .* top 'X'"),
        (lambda: ei.Oblivious("1/2"), "must be a function"),
        (lambda: ei.Stateful([], len, len), "must be hashable"),
        (lambda: ei.Oblivious(lambda i: [1, i]).predict("0"), "After 0: .* over by 1"),
    ],
)
def test_bad_input_names_its_cause(attempt, message):
    with pytest.raises(ei.InvalidInput, match=message):
        attempt()


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: ei.CTW(10**9),
        lambda: ei.PTW(10**9),
        lambda: ei.NML(10**12),
        lambda: FAIR.sample(10**12),
        lambda: ei.Best(ei.CTW(200, stop="1e-9")),
        lambda: ei.NML(10**6).probability("0"),
        lambda: ei.Bernoulli("1e-1000").probability("1" * 10**6),
        lambda: ei.CTW(100, stop=0).most_probable_tree("01"),
    ],
)
def test_too_much_is_refused(attempt):
    with pytest.raises(ei.TooLarge, match="limit"):
        attempt()


@pytest.mark.parametrize("alphabet", ["01", "\0\ufeff\ud83d\ude00\U0001f600", ["sun", "r"]], ids=ascii)
def test_an_array_of_places_is_written_as_its_symbols(alphabet):
    symbols = ei.Alphabet(alphabet)
    for places in ([], [1, 0], [*range(len(symbols))] * 2):
        assert list(symbols.decode(np.array(places, symbols.dtype))) == [alphabet[at] for at in places]
