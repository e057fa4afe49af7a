import json
import runpy
from fractions import Fraction

import pytest
from hypothesis import strategies as st

import exactinduct as ei
from benchmarks.planted import FALSE, TRUE
from exactinduct import strategies as es

UNIT = ei.Between(0, 1)


def kind(planted):
    return planted.kind


@pytest.mark.parametrize("planted", FALSE, ids=kind)
def test_a_planted_claim_is_false(planted):
    assert planted.is_refuted_by(planted.values, planted.witness)


@pytest.mark.parametrize("planted", TRUE, ids=kind)
def test_a_true_claim_is_undecided_with_its_closest_case(planted):
    found = ei.search(planted.claim, planted.names, up_to=planted.up_to, where=planted.where, examples=30)
    assert found.status == "undecided" and found.witness is None
    there = ei.verify(planted.claim, planted.names | found.values, on=found.tightest)
    assert there.status == "holds" and (found.slack is there.slack is None or found.slack == there.slack)
    with pytest.raises(ei.Undecided):
        bool(found)


@pytest.mark.parametrize(
    ("claim", "names", "up_to", "witness", "values"),
    [
        ("P(Bernoulli(p)) > 0", {"p": UNIT}, 20, "0", {"p": 1}),
        ("P(Bernoulli(abs(p - 113/355))) > 0", {"p": UNIT}, 20, "1", {"p": Fraction(113, 355)}),
        ("not 0.314 < p < 0.315", {"p": "Between(0, top)", "top": 2}, 9, "0", {"p": Fraction(11, 35)}),
        ("regret(Laplace(), MaxLikelihood()) <= ln(n)/2 + 2", {}, 1000, "0" * 53, {}),
        ("regret(Laplace(), KT()) <= 4.8", {}, 50_000, "0" * 46384, {}),
        ("P(f) > 0", {"f": es.chains()}, 30, "0", None),
        ("count('1') < k or k < 37", {"k": st.integers(0, 10**6)}, 50, "1" * 37, {"k": 37}),
        ("P(KT().given(s)) >= 1/20", {"s": "runs()"}, 1, "1", {"s": "'0000000000'"}),
        ("P(f) > 1/10", {"f": ei.Rule("b"), "b": "Between(1/2, 1)"}, 3, "0", {"b": 1}),
        ("P(KT()) > 0 and p != 113/355", {"p": UNIT}, 99, "0", {"p": Fraction(113, 355)}),
        ("next(KT(), '1') != p", {"p": UNIT}, 9, "", {"p": Fraction(1, 2)}),
    ],
    ids=range(11),
)
def test_a_counterexample_is_found_and_shrunk(claim, names, up_to, witness, values):
    found = ei.search(claim, names, up_to=up_to, examples=3000)
    assert (found.status, found.minimal, bool(found)) == ("refuted", False, False)
    assert values is None or (found.witness, found.values) == (witness, values)
    assert len(found.witness) == len(witness)
    assert ei.verify(claim, names | found.values, on=found.witness).status == "refuted"


def test_shrinking_keeps_to_a_scope_that_changes_with_a_parameter():
    claim = "sum(next(KT(), '1') for j in range(k)) + n >= 1"  # with k = 0, lengths start at 1 and it holds
    found = ei.search(claim, {"k": st.integers(0, 3)}, up_to=2, examples=300)
    assert (found.witness, found.values) == ("", {"k": 1})


def test_a_predictor_that_no_parameter_reaches_is_built_once(monkeypatch):
    built, build = [], ei.Laplace.__init__
    monkeypatch.setattr(ei.Laplace, "__init__", lambda self: built.append(build(self)))
    names = {"p": UNIT, "f": "Laplace()", "g": "Bernoulli(q)", "q": "1 - p"}
    found = ei.search("P(f) * P(g) > 0", names, up_to=3, examples=300)
    assert (found.witness, found.values, len(built)) == ("0", {"p": 0}, 1)


def test_a_witness_keeps_to_the_scope():
    names = {"p": "Between(0, 1, open=True)", "q": UNIT, "unused": UNIT}
    found = ei.search(
        "p > 1/3 or count('b') == 0", names, up_to=9, at_least=4, where="p == 2 * q", alphabet="ab"
    )
    assert found.witness == "aaab" and found.values.keys() == {"p", "q"}
    assert 0 < found.values["p"] == 2 * found.values["q"] <= Fraction(1, 3)


def test_a_witness_is_rechecked_from_its_certificate():
    from exactinduct import recheck

    names = {"f": es.coins(positive=True), "p": UNIT}
    found = ei.search("P(f) >= p**n", names, up_to=9, where="p < 1/2")
    certificate = json.loads(json.dumps(found.certificate()))
    assert recheck.recheck(certificate)
    certificate["argument"]["values"]["p"] = "0"
    with pytest.raises(recheck.Rejected):
        recheck.recheck(certificate)


def test_trying_every_sequence_is_still_no_proof():
    claim = "regret(KT(), MaxLikelihood()) <= ln(n)/2 + 1"
    found, proved = ei.search(claim, up_to=40), ei.verify(claim, up_to=40)
    assert (found.status, found.checked_up_to, found.sequences) == ("undecided", 40, proved.sequences)
    assert (found.slack, found.tightest) == (proved.slack, proved.tightest)


def test_the_examples_of_a_timed_run_reproduce_it():
    asked = "regret(KT(), Bernoulli(p)) <= ln(n)/2 + 1 + (p - 1/pi)**2", {"p": UNIT}
    timed = ei.search(*asked, up_to=60, seconds=0.3, seed=4)
    assert "time ran out" in timed.reason
    again = ei.search(*asked, up_to=60, examples=max(timed.examples, 1), seed=4)
    assert not timed.examples or (again.tightest, again.values) == (timed.tightest, timed.values)


def test_a_case_that_is_too_large_is_passed_over():
    found = ei.search("KL(CTW(4), KT()) > -p - 1", {"p": UNIT}, up_to=60, examples=400, memory="100 kB")
    assert found.status == "undecided" and "memory" in found.reason and len(found.tightest) < 60


@pytest.mark.parametrize(
    ("claim", "names", "options", "message"),
    [
        ("1/p > 0", {"p": UNIT}, {}, "(?s)division by zero.*p = 0"),
        ("P(Bernoulli(2 * p)) >= 0", {"p": UNIT}, {}, "had chosen p ="),
        ("p >= 0", {"p": UNIT}, {"where": "p > 2"}, "nothing was searched"),
        ("n > 0", {}, {"where": "1 > 2"}, "nothing to search"),
        ("p >= 0", {"p": st.nothing()}, {}, "nothing was searched"),
        ("p >= 0", {"p": st.integers().filter(lambda _: False)}, {}, "nothing was searched"),
        ("p >= 0", {"p": st.integers(2, 1)}, {}, "strategy of p is not valid"),
        ("p >= 0", {"p": st.floats(0, 1)}, {}, "is a float"),
        ("p >= 0", {"p": UNIT}, {"where": "n > 2"}, "parameters alone"),
        ("p + n", {"p": UNIT}, {}, "number, not a claim"),
        ("P(f) > 0", {"f": "chains(max_state=2)"}, {}, "Did you mean max_states"),
        ("P(f) > 0", {"f": "coins"}, {}, "needs brackets"),
        ("n > 0", {}, {"at_least": 9}, "No sequence is in scope"),
        ("n > 0", {}, {"examples": 0}, "examples=0"),
        ("n > 0", {}, {"seconds": -1}, "is no time"),
        ("n > 0", {}, {"seed": "x"}, "seed="),
    ],
    ids=range(16),
)
def test_bad_input_is_named(claim, names, options, message):
    with pytest.raises(ei.InvalidInput, match=message):
        ei.search(claim, names, **{"up_to": 5, "examples": 200, **options})


def test_an_exception_in_a_users_function_comes_with_its_input():
    f = ei.Dependent(lambda history: {"1": Fraction(1, 2 * (history != "01")), "0": "1/2"})
    with pytest.raises(ZeroDivisionError) as raised:
        ei.search("P(f) >= p - 1", {"f": f, "p": UNIT}, up_to=5)
    assert "01" in raised.value.__notes__[0] and "p = " in raised.value.__notes__[-1]


def emitted(verdict, tmp_path):
    verdict.emit(path := tmp_path / "test_hunt.py")
    return runpy.run_path(str(path))


def test_an_emitted_file_fails_on_its_pinned_witness(tmp_path):
    names = {
        "p": UNIT,
        "f": es.mixtures(es.coins(positive=True)),
        "B": [ei.KT(), "Laplace()"],
        "w": [Fraction(1, 3), "2/3"],
        "c": [ei.pi, ei.ln(2), True],
    }
    claim = "P(Consensus(B, weights=w)) * P(f) * c[0] * c[1] > 0 and p != 113/355 and c[2]"
    found = ei.search(claim, names, up_to=5)
    with pytest.raises(AssertionError, match="113/355"):
        emitted(found, tmp_path)["test_the_claim_on_drawn_cases"]()
    with pytest.raises(ei.InvalidInput, match="exists already"):
        found.emit(tmp_path / "test_hunt.py")


def test_an_emitted_file_goes_on_hunting(tmp_path):
    found = ei.search("p != 113/355", {"p": UNIT}, up_to=1, where="p < 1/2", seconds=0)
    assert found.tightest is None
    with pytest.raises(AssertionError, match="113/355"):
        emitted(found, tmp_path)["test_the_claim_against_a_climbing_search"]()


def test_an_emitted_file_keeps_the_users_text_as_data(tmp_path):
    symbol = "'\"\\\n$names é"
    claim = f"count({symbol!r}) <= n and k > 0  # \"\"\"''' $claim @example \\"
    found = ei.search(
        claim, {"k": "rationals(1, 2)  # ''' \"\"\" $"}, up_to=3, alphabet=[symbol, "b"], examples=9
    )
    file = emitted(found, tmp_path)
    assert (file["CLAIM"], file["ALPHABET"], file["NAMES"]) == (claim, [symbol, "b"], found.space.names)
    file["test_the_claim_on_drawn_cases"]()


@pytest.mark.parametrize("f", [ei.Oblivious(lambda _: ["1/2", "1/2"]), st.just(ei.KT())], ids=range(2))
def test_python_code_is_not_emitted(f, tmp_path):
    with pytest.raises(ei.InvalidInput, match="cannot be written to a file"):
        ei.search("P(f) > 1", {"f": f}, up_to=2).emit(tmp_path / "test_hunt.py")
    assert not list(tmp_path.iterdir())
