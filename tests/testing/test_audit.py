import json
import math
from fractions import Fraction
from functools import partial
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactinduct as ei
from benchmarks.audit import PLANTED, ctw, kt
from exactinduct import strategies as es
from exactinduct.exact import Q
from exactinduct.testing import assert_matches, audit, vectors
from exactinduct.testing.comparison import Comparison


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_fault_is_found_unaided_and_named(name):
    planted = PLANTED[name]
    found = planted.audited(broken=True)
    assert (found.status, found.fault) == ("refuted", planted.fault)
    assert isinstance(found, ei.Verdict) and not found
    assert planted.fault in str(found) and json.dumps(found.as_dict(), allow_nan=False)
    argument = eval(found.example, {"np": np})
    assert list(planted.model.alphabet.encode(argument)) == list(planted.model.alphabet.encode(found.witness))
    if found.exception is None and found.symbol is None and found.error is not None:
        assert partial(planted.function, **planted.flags)(argument) == found.got
        assert found.error > abs(found.exact) / 10**9


@pytest.mark.parametrize("planted", {repr(p.function): p for p in PLANTED.values()}.values())
def test_a_sound_version_passes(planted):
    found = planted.audited(broken=False, exhaustive=4, examples=16)
    assert (found.status, found.checked_up_to) == ("undecided", 4)


def test_the_reported_stuck_weight_costs_three_bits():
    s = "01" * 40 + "0" * 41 + "1" * 41
    assert (ei.CTW(1).entropy(s) / ei.ln(2)).digits(9) == "166.828224"
    assert [f"{-ctw(s, stuck=stuck) / math.log(2):.3f}" for stuck in (True, False)] == ["170.000", "166.828"]


def test_a_seed_reproduces_the_stuck_weight_within_256_symbols():
    first, second = (audit(partial(ctw, stuck=True), ei.CTW(1), up_to=256, seed=3) for _ in range(2))
    assert first.witness == second.witness and len(first.witness) < 100 and not first.minimal
    assert first.exact == -ei.CTW(1).entropy(first.witness)


def test_it_holds_only_if_every_sequence_was_called():
    called = []

    def spy(s):
        called.append(s)
        return kt(s)

    found = audit(spy, ei.KT(), up_to=6)
    assert found and found.sequences == len(set(called)) == len(called) == 126
    for cut_short in ({"exhaustive": 5}, {"seconds": 0}):
        with pytest.raises(ei.Undecided):
            bool(audit(kt, ei.KT(), up_to=6, **cut_short))


def test_a_short_witness_is_the_least_and_a_long_one_is_shrunk():
    found = audit(lambda s: kt(s) + ("101" in s or "110" in s), ei.KT())
    assert (found.witness, found.minimal, found.checked_up_to) == ("101", True, 2)
    assert audit(lambda s: kt(s) + (s.count("1") >= 30), ei.KT()).witness == "1" * 30


def test_the_tolerance_is_decided_exactly():
    def status(off, **tolerance):
        return audit(
            lambda s: Fraction(1, 2) + off, ei.Uniform(), gives="probability", up_to=1, **tolerance
        ).status

    edge, hair = Fraction(1, 1000), Fraction(1, 10**400)
    assert (status(edge, atol=edge, rtol=0), status(edge + hair, atol=edge, rtol=0)) == ("holds", "refuted")
    assert (status(-edge, rtol=2 * edge), status(-edge - hair, rtol=2 * edge)) == ("holds", "refuted")
    assert audit(len, ei.Uniform(), gives="entropy", unit="bits", up_to=3, atol=0, rtol=0)


def exact_rows(model, s):
    return [[float(p) for p in model.predict(s[:at]).values()] for at in range(len(s))]


@settings(max_examples=6)
@given(es.mixtures(es.predictors("ab"), max_experts=2))
def test_rounded_exact_values_pass_in_every_form_and_nudged_ones_do_not(model):
    forms = {
        "probability": lambda s: float(model.probability(s)),
        "entropy": lambda s: float(model.entropy(s)),
        "row": lambda s: np.array(exact_rows(model, s + "a")[-1]),
        "rows": lambda s: np.array(exact_rows(model, s)),
        "log-rows": lambda s: np.array(
            [[math.log(p) if p else -math.inf for p in row] for row in exact_rows(model, s)]
        ),
    }
    for gives, function in forms.items():
        assert audit(function, model, gives=gives, up_to=3)
        nudged = audit(lambda s, f=function: f(s) + 1e-7 * (len(s) == 3), model, gives=gives, up_to=3)
        assert len(nudged.witness) == 3


class Tensor:
    def __init__(self, value):
        self.value = value

    def __array__(self, dtype=None, copy=None):
        return np.array(self.value)


@pytest.mark.parametrize(
    "row",
    [
        [0.25, 0.75],
        {"1": 0.75, "0": 0.25},
        {0: 0.25, 1: 0.75},
        0.75,
        Tensor([[0.25, 0.75]]),
        np.float32([0.25, 0.75]),
    ],
)
def test_a_row_may_come_in_any_usual_shape(row):
    assert audit(lambda s: row, ei.Bernoulli("3/4"), gives="row", up_to=2)
    assert not audit(lambda s: row, ei.Bernoulli("1/4"), gives="row", up_to=2)


@pytest.mark.parametrize(
    ("takes", "expected"), [("string", ["sun"]), ("list", [0]), ("array", np.array([0]))]
)
def test_the_function_takes_what_it_asks_for(takes, expected):
    seen = []
    audit(
        lambda s: seen.append(s) or 0.5,
        ei.Uniform(["sun", "rain"]),
        gives="probability",
        takes=takes,
        up_to=1,
    )
    assert type(seen[0]) is type(expected) and list(seen[0]) == list(expected)


def test_one_wrong_entry_of_a_wide_row_is_named():
    def row(s, off=0):
        return [(s.count(y) + 0.5) / (len(s) + 3) + off * (y == "e" and s == "fb") for y in "abcdef"]

    assert audit(row, ei.KT("abcdef"), gives="row", up_to=2)
    found = audit(partial(row, off=1e-8), ei.KT("abcdef"), gives="row")
    assert (found.witness, found.position, found.symbol, found.exact == "1/10") == ("fb", 2, "e", True)


def test_probability_zero_must_be_minus_infinity():
    never = ei.Bernoulli(0)
    assert audit(lambda s: -math.inf if "1" in s else 0.0, never, up_to=3)
    found = audit(lambda s: -1e300 if "1" in s else 0.0, never, up_to=3)
    assert (found.witness, found.exact == -ei.inf, found.error == ei.inf) == ("1", True, True)


def test_an_exception_is_reported_with_its_input():
    def fragile(s):
        return {False: kt(s)}["11" in s]

    with pytest.raises(AssertionError, match=r"(?s)refuted at 11 .*raised +KeyError: True") as caught:
        assert_matches(fragile, ei.KT())
    assert isinstance(caught.value.__cause__, KeyError)
    assert assert_matches(kt, ei.KT(), exhaustive=2, examples=3).status == "undecided"


def test_shrinking_does_not_wait_out_many_hangs():
    hangs = []

    def slow(s):
        if len(s) > 20 and "00" in s and "11" in s:
            hangs.append(s)
            raise TimeoutError
        return kt(s)

    assert audit(slow, ei.KT(), exhaustive=2).fault == "exception" and len(hangs) <= 6


def test_another_convention_is_pointed_out():
    found = audit(lambda s: -kt(s) / math.log(2), ei.KT())
    assert found.hints == ("The answers are right as gives='entropy', unit='bits'.",)


def test_state_left_over_from_an_earlier_call_is_pointed_out():
    history = []
    assert audit(lambda s: history.extend(s) or kt("".join(history)), ei.KT()).fault == "unrepeatable"


def test_a_model_with_a_greatest_length_is_kept_within_it():
    model = ei.PTW(3)
    assert audit(model.predict, model, gives="row").checked_up_to == 7


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"function": lambda s: None}, "On 0 the function gave None"),
        ({"function": lambda s: "0.5"}, "needs one number"),
        ({"function": lambda s: [0.5] * 3, "gives": "row"}, "needs a row of 2"),
        ({"function": ei.KT()}, "cannot be called"),
        ({"model": "KT()"}, "no predictor"),
        ({"model": ei.MaxLikelihood(), "gives": "row"}, "yardstick"),
        ({"gives": "log_probability"}, "Did you mean log-probability"),
        ({"up_to": 0}, "up_to=0"),
        ({"atol": 1e-9}, "is a float"),
        ({"rtol": -1}, "negative"),
        ({"seconds": math.inf}, "finite"),
        ({"exhaustive": 60}, "past the limit"),
    ],
)
def test_bad_arguments_are_errors_and_no_verdict(arguments, message):
    with pytest.raises(ei.Error, match=message):
        audit(**{"function": kt, "model": ei.KT(), **arguments})


def test_vectors_hold_the_exact_answers():
    model = ei.Consensus([ei.Markov({"0": ["1/3", "2/3"], "1": [1, 0]}), ei.Bernoulli(1)])
    found = json.loads(json.dumps(vectors(model, up_to=300, examples=12, digits=30)))
    assert (found["version"], found["model"], found["alphabet"]) == (1, repr(model), ["0", "1"])
    assert max(len(case["places"]) for case in found["cases"]) == 300
    for case in found["cases"]:
        p = model.probability(case["sequence"])
        assert case["sequence"] == "".join(map(str, case["places"]))
        assert case["probability"] == (str(p) if len(case["places"]) <= 64 else None)
        assert (case["ln"], case["log2"]) == (ei.ln(p).digits(30), ei.log2(p).digits(30))
        assert case["next"] == (
            [ei.Real(q).digits(30) for q in model.predict(case["sequence"]).values()] if p else None
        )
    assert {"-inf", "0"} <= {case["ln"] for case in found["cases"]}


def test_holds_does_not_speak_of_the_empty_sequence_unless_it_was_called():
    found = audit(lambda s: 0.5 ** len(s) if s else 7, ei.Uniform(), gives="probability", up_to=3)
    assert (found.status, found.scope) == ("holds", "every sequence of length 1 to 3")
    assert audit(lambda s: 0.5, ei.Uniform(), gives="row", up_to=3).scope == "every sequence of length 0 to 3"


def test_a_masked_entry_is_no_answer():
    found = audit(lambda s: np.ma.array([0.5, 0.5], mask=[0, 1]), ei.Uniform(), gives="row", up_to=1)
    assert (found.status, found.fault) == ("refuted", "nan")


@pytest.mark.parametrize(("row", "alphabet"), [({0: 0.75, -1: 0.25}, "01"), ({0: 0.25, 1: 0.75}, "10")])
def test_a_row_whose_keys_are_unclear_is_neither_passed_nor_blamed(row, alphabet):
    with pytest.raises(ei.Error, match="needs a row"):
        audit(lambda s: row, ei.IID(["3/4", "1/4"], alphabet), gives="row", up_to=1)


@given(
    st.text("01", min_size=1, max_size=9), st.sampled_from([-1, 1]), st.integers(-2, 2), st.integers(8, 52)
)
@settings(max_examples=settings().max_examples // 4)
def test_balls_pass_only_what_is_exactly_within_the_tolerance(sequence, side, steps, bits):
    p, rtol = ei.Real(ei.KT().probability(sequence)), Q(1, 2**bits)
    values = {("probability", "nats"): p, ("log-probability", "nats"): ei.ln(p)}
    values |= {("entropy", "nats"): -ei.ln(p), ("entropy", "bits"): -ei.log2(p)}
    for (reading, exact), meant in product(values.items(), values.values()):
        edge = float(meant * (1 + side * rtol))
        got = edge + steps * math.ulp(edge)
        comparison = Comparison(lambda _, got=got: got, ei.KT(), *reading, "string", Q(0), rtol)
        passed = comparison.failure(tuple(map(int, sequence))) is None
        assert passed == (abs(ei.from_float(got) - exact) <= abs(exact) * rtol)
