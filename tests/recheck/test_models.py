"""The rechecker's predictors against the engine's, and what their constructors refuse."""

import pytest

import exactinduct as ei
from exactinduct.claims import constant
from exactinduct.recheck.errors import Undefined
from exactinduct.recheck.reader import Reader
from tests.recheck.forging import after, truth, words

COINS = "[Bernoulli(1/5), KT(), Bernoulli(1)]"
HIDDEN = "HiddenMarkov([[1/3, 2/3], [1/5, 4/5]], [[1/4, 3/4], [5/7, 2/7]], [2/5, 3/5])"
NAMED = "HiddenMarkov({(1, 2): {'b': 1}, 'b': {(1, 2): 1}}, {'b': {'0': 1}, (1, 2): [1/4, 3/4]}, (1, 2))"
POSITIVE = [
    "Bernoulli(1/3)",
    "IID({'c': 1/2, 'a': 1/3, 'b': 1/6})",
    "IID({'sun': 3/4, 'rain': 1/4})",
    "Uniform('abc')",
    "Markov({'00': [1/3, 2/3], '01': [1/4, 3/4], '10': [1/5, 4/5], '11': [1/6, 5/6]}, past='110')",
    "Markov({'b': [1/3, 2/3], 'a': [1/4, 3/4]})",
    "Markov({'sun': {'sun': 1/3, 'rain': 2/3}, 'rain': [1/4, 3/4]})",
    "Chain({'a': [(1/3, 'a'), (2/3, 'b')], 'b': [(1/4, 'a'), (3/4, 'b')]}, 'b')",
    "Chain({'a': [(1/3, 'a'), (2/3, None)], None: [(1/4, 'a'), (3/4, 'a')]})",
    "Laplace('abc')",
    "Laplace(order=2)",
    "KT(order=2, past='01')",
    "Dirichlet({'a': 2/3, 'b': 5})",
    "Dirichlet([2/3, 5], order=1)",
    "CTW(2, stop=1/3, past='01')",
    "CTW(1, 'abc')",
    "CTW(1, stop=0)",
    "CTW(3)",
    "LZ78()",
    "LZ78('abc')",
    f"Consensus({COINS})",
    "Consensus({'a': KT(), 'b': Bernoulli(0)}, weights={'b': 1/3, 'a': 2/3})",
    "MDL([Bernoulli(1/5), Bernoulli(4/5), KT()], weights=[2/5, 2/5, 1/5])",
    "FixedShare([Bernoulli(1/5), KT()], 1/7)",
    HIDDEN,
    "HiddenMarkov([[1/3, 2/3], [1/5, 4/5]], [[1/4, 3/4], [5/7, 2/7]], (2/5, 3/5))",
    "HiddenMarkov([[1/3, 2/3], [1/5, 4/5]], [[1/4, 3/4], [5/7, 2/7]], 1)",
    "MaxLikelihood('abc')",
    "MaxLikelihood(order=2, past='01')",
    "MaxLikelihood(contexts=['00', '10', '1'])",
    "MaxLikelihood('abc', contexts=['a', 'b', 'c'])",
    "MaxLikelihood(contexts=[''])",
    f"Best({HIDDEN})",
    "Best(CTW(2, stop=1/3))",
    f"Best(Consensus([Consensus({COINS}), CTW(1)], weights=[5/6, 1/6]))",
]
DOUBTFUL = [
    "Bernoulli(0)",
    "IID({'1': 1})",
    "Markov({'0': [1, 0]})",
    "Markov({'0': [1/2, 1/2], '1': [1, 0]})",
    "Chain({'a': {'0': (1/3, 'a'), '1': (2/3, 'b')}, 'b': {'1': (1, 'a')}})",
    "Consensus([Bernoulli(0), Bernoulli(1)])",
    f"MDL({COINS})",
    "MDL([Bernoulli(0), Bernoulli(1)])",
    f"FixedShare({COINS}, 1/7, weights=[1/2, 1/3, 1/6])",
    "FixedShare([Markov({'0': [1, 0]}), KT()], 0)",
    "FixedShare([Bernoulli(1)], 0)",
    NAMED,
    "PTW(2)",
    "NML(4)",
    "NML(1, 'abc')",
    "Rule('1/(n + 1)')",
    "Rule('{\"b\": 1/(n + 1), \"a\": n/(n + 1)}', alphabet='ab')",
    "Best(PTW(2))",
    f"Best(MDL({COINS}))",
    f"Best(FixedShare({COINS}, 1/7))",
]


def value_or_none(error, function, argument):
    try:
        return function(argument)
    except error:
        return None


@pytest.mark.parametrize("text", POSITIVE + DOUBTFUL)
def test_a_predictor_is_the_engines(text):
    theirs = constant(text)
    symbols = list(theirs.alphabet)
    f, start = Reader({}, symbols).read(text), after((), len(symbols))
    assert f.positive == (text in POSITIVE) and f.is_distribution == (theirs.kind == "distribution")
    for word in [*words(len(symbols), 5 - len(symbols)), (1, 0, 1, 1), (0, 0, 0, 0, 1, 0, 1, 1, 0)]:
        past, sequence = start.at(word), [symbols[y] for y in word]
        expected = value_or_none(ei.InvalidInput, theirs.probability, sequence)
        assert value_or_none(Undefined, past.likelihood, f) == expected
        if f.is_distribution and len(word) < 5:
            row = value_or_none(ei.InvalidInput, theirs.predict, sequence)
            assert value_or_none(Undefined, past.row, f) == (row and list(row.values()))


@pytest.mark.parametrize(
    "text",
    [
        "Bernoulli(-1)",
        "Bernoulli(1/n)",
        "IID([1/2, 1/3])",
        "IID([1])",
        "IID({'0': 1, '2': 0}, '01')",
        "IID(1)",
        "Uniform('10')",
        "Markov({'0': [1/2, 1/2]})",
        "Markov({'0': [1, 0], '00': [1, 0]})",
        "Markov({'0': [1, 0], ('0',): [1, 0]})",
        "Markov({'00': [1, 0]}, past='0')",
        "Chain({'a': [(1, 'a'), (0, 'b')]})",
        "Dirichlet([0, 1])",
        "KT(order=-1)",
        "KT(order=2, past='0')",
        "Rule('1/2', alphabet='ab')",
        "CTW(1, stop=2)",
        "NML(0)",
        "MaxLikelihood(contexts=['0'])",
        "MaxLikelihood(contexts=['0', '00', '10'])",
        "MaxLikelihood(contexts=['0', '1'], order=1)",
        "Consensus([KT(), KT()], weights=[0, 1])",
        "Consensus([KT(), KT()], weights=[1, 1])",
        "Consensus([MaxLikelihood()])",
        "Consensus([], weights=[1/2, 1/2])",
        "FixedShare([KT(), KT()], 2)",
        "FixedShare([KT()], 1/2)",
        "HiddenMarkov([], [], [1/2, 1/2])",
        "HiddenMarkov([[2]], [[1, 0]], 0)",
        "HiddenMarkov([[1]], [[1, 0]], [2])",
        "Best(KT())",
    ],
)
def test_a_predictor_that_does_not_exist(text):
    assert truth(f"P({text}) >= 0") == "malformed"
