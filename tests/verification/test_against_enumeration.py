"""The engine against plain enumeration, on random claims over every family."""

from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactinduct as ei
from exactinduct.claims import parse
from exactinduct.verification.walk import Point, Walk
from tests.predictors.textbook import LONGEST, strings, strings_up_to
from tests.verification.enumeration import NoValue, cases, number, truth

more = settings(max_examples=3 * settings.default.max_examples)


def horizon(case):
    return LONGEST if case.alphabet == "01" else LONGEST - 1


@more
@given(cases(truth), st.booleans(), st.integers(0, 3))
def test_status_and_witness(case, negated, first):
    scope = [x for x in strings_up_to(case.alphabet, horizon(case)) if len(x) >= first]
    failing = next((x for x in scope if case.on(x) in (negated, NoValue)), None)

    def run():
        text = f"not {case.text}" if negated else case.text
        return ei.verify(text, case.names, at_least=first, up_to=horizon(case), alphabet=case.alphabet)

    if failing is not None and case.on(failing) is NoValue:
        with pytest.raises(ei.Undefined):
            run()
        return
    verdict = run()
    assert (verdict.status, verdict.witness) == ("holds" if failing is None else "refuted", failing)
    assert verdict.minimal == (failing is not None)
    assert verdict.sequences == sum(failing is None or len(x) < len(failing) for x in scope)


@more
@given(cases(number), st.integers(0, 3))
def test_worst_value_and_slack(case, first):
    scope = [x for x in strings_up_to(case.alphabet, horizon(case)) if len(x) >= first]
    options = {"at_least": first, "up_to": horizon(case), "alphabet": case.alphabet}
    if any(case.on(x) is NoValue for x in scope):
        with pytest.raises(ei.Undefined):
            ei.worst(case.text, case.names, **options)
        return
    witness = max(scope, key=case.on)
    found = ei.worst(case.text, case.names, **options)
    assert (found.value, found.witness) == (case.on(witness), witness)
    verdict = ei.verify(f"{case.text} <= top + 1", {**case.names, "top": case.on(witness)}, **options)
    assert (verdict.status, verdict.slack, verdict.tightest) == ("holds", 1, witness)
    table = ei.table({"x": case.text}, case.names, lengths=[first, horizon(case)], alphabet=case.alphabet)
    assert table["x"] == [
        max(map(case.on, strings(case.alphabet, n))) for n in sorted({first, horizon(case)})
    ]


@more
@given(cases(number) | cases(truth), st.data())
def test_value_on_one_sequence(case, data):
    x = data.draw(st.text(case.alphabet, max_size=horizon(case)))
    claim = parse(case.text, case.names, case.alphabet)

    def stepped():
        start = Walk([claim.term], claim.alphabet).start()
        return ei.Real(*reduce(Point.after, map(case.alphabet.index, x), start).values([claim.term]))

    for value in (stepped, lambda: ei.evaluate(case.text, case.names, on=x, alphabet=case.alphabet)):
        if case.on(x) is NoValue:
            with pytest.raises(ei.Undefined):
                value()
        else:
            assert value() == case.on(x)
