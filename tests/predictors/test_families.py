"""What every family owes: its textbook's values in each form, a total of 1, and the manners of a value."""

import pickle
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactinduct as ei
from exactinduct.exact import RATIONALS, Q, balls, fraction
from exactinduct.predictors.base import RuledOut
from tests.predictors import textbook
from tests.predictors.textbook import FAMILIES, LONGEST, YARDSTICKS, alphabets, sequences, strings

every_family = pytest.mark.parametrize("name", FAMILIES)
few = settings(max_examples=settings().max_examples // 3)


def draw_case(data, strategy, longest=6):
    alphabet = data.draw(alphabets)
    predictor, twin = data.draw(strategy(alphabet))
    return predictor, twin, data.draw(sequences(alphabet, min(longest, predictor.longest or longest)))


def written(alphabet):
    return textbook.distributions(alphabet, textbook.USERS) | textbook.yardsticks(alphabet, textbook.USERS)


def contains(ball, value):
    exact = Q(*Fraction(value).as_integer_ratio())
    with balls(512) as ar:
        return ball == exact if isinstance(ball, Q) else ball.overlaps(ar.number(exact))


@pytest.mark.parametrize("name", [*FAMILIES, *YARDSTICKS])
@given(st.data())
def test_probability_and_entropy_are_the_textbooks(name, data):
    predictor, twin, x = draw_case(data, (FAMILIES | YARDSTICKS)[name], longest=5)
    assert predictor.probability(x) == twin.probability(x)
    assert predictor.entropy(x).digits(25) == (-ei.ln(twin.probability(x))).digits(25)


@every_family
@few
@given(st.data())
def test_predictions_are_the_textbooks(name, data):
    predictor, twin, x = draw_case(data, FAMILIES[name], longest=LONGEST - 1)
    if twin.row(x) is None:
        with pytest.raises(RuledOut, match="has ruled out the history"):
            predictor.predict(x)
    else:
        assert predictor.predict(x) == dict(zip(twin.alphabet, twin.row(x), strict=True))


@every_family
@few
@given(st.data())
def test_steps_agree_in_rationals_and_in_balls(name, data):
    predictor, twin, x = draw_case(data, FAMILIES[name], longest=5)
    with balls(128) as rough:
        exact, enclosed = predictor.start(RATIONALS), predictor.start(rough)
        for t, place in enumerate(map(twin.alphabet.index, x)):
            row = twin.row(x[:t])
            assert list(map(fraction, predictor.row(RATIONALS, exact))) == row
            assert all(map(contains, predictor.row(rough, enclosed), row, strict=True))
            if not row[place]:
                break
            exact = predictor.advance(RATIONALS, exact, place)
            enclosed = predictor.advance(rough, enclosed, place)
            assert exact in {exact}


@every_family
@settings(max_examples=settings().max_examples // 10)
@given(st.data())
def test_probabilities_sum_to_one(name, data):
    predictor, twin, x = draw_case(data, FAMILIES[name], longest=3)
    assert sum(map(predictor.probability, strings(twin.alphabet, len(x)))) == 1


@every_family
@few
@given(st.data())
def test_given_divides_by_the_prefix(name, data):
    predictor, twin, x = draw_case(data, FAMILIES[name], longest=LONGEST)
    cut = data.draw(st.integers(0, min(len(x), LONGEST - 1)))
    if twin.probability(x[:cut]):
        continued = predictor.given(x[:cut])
        assert continued.probability(x[cut:]) == twin.probability(x) / twin.probability(x[:cut])
        assert list(continued.predict().values()) == twin.row(x[:cut])


@pytest.mark.parametrize("name", [*FAMILIES, *YARDSTICKS])
@few
@given(st.data())
def test_pickles_to_an_equal_value(name, data):
    predictor, twin, x = draw_case(data, (FAMILIES | YARDSTICKS)[name], longest=3)
    copy = pickle.loads(pickle.dumps(predictor))
    assert (copy, hash(copy), copy.probability(x)) == (predictor, hash(predictor), twin.probability(x))


@settings(max_examples=settings().max_examples * 3)
@given(st.data())
def test_repr_parses_back(data):
    predictor, twin, x = draw_case(data, written, longest=3)
    copy = eval(repr(predictor), vars(ei).copy())
    assert (copy, copy.probability(x)) == (predictor, twin.probability(x))


@every_family
@few
@given(st.data(), st.integers(0, 99))
def test_a_sample_is_possible_and_repeats_with_its_seed(name, data, seed):
    predictor, twin, _ = draw_case(data, FAMILIES[name])
    x = predictor.sample(LONGEST, seed=seed)
    assert (len(x), x) == (LONGEST, predictor.sample(LONGEST, seed=seed))
    assert twin.probability(x) > 0


@settings(max_examples=settings().max_examples * 2)
@given(st.data())
def test_repr_is_a_predictor_of_the_claim_language(data):
    predictor, _, _ = draw_case(data, written)
    assert ei.claims.constant(repr(predictor)) == predictor


@pytest.mark.parametrize("name", [*FAMILIES, *YARDSTICKS])
@settings(max_examples=settings().max_examples // 10)
@given(st.data())
def test_merged_classes_keep_each_sequences_probability(name, data):
    predictor, twin, _ = draw_case(data, (FAMILIES | YARDSTICKS)[name])
    names = {"f": predictor, "u": ei.Uniform(twin.alphabet)}
    squares = sum(twin.probability(x) ** 2 for x in strings(twin.alphabet, LONGEST))
    assert ei.evaluate("E(P(f)**2 / P(u), under=u)", names, length=LONGEST) == squares


@every_family
@settings(max_examples=settings().max_examples // 10)
@given(st.data())
def test_merged_classes_keep_each_sequences_row(name, data):
    predictor, twin, _ = draw_case(data, FAMILIES[name])
    possible = [x for x in strings(twin.alphabet, LONGEST - 1) if twin.probability(x)]
    squares = sum(twin.probability(x) * twin.row(x)[0] ** 2 for x in possible)
    text = f"E(next(f, '{twin.alphabet[0]}')**2, under=f)"
    assert ei.evaluate(text, {"f": predictor}, length=LONGEST - 1) == squares
