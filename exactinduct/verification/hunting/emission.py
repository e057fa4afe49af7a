"""A search as a pytest and Hypothesis file. All that the user wrote stands in it as string literals."""

import re
from collections.abc import Mapping
from functools import cache
from string import Template
from typing import Any

import numpy as np
lazy from hypothesis import strategies as st
lazy from hypothesis.strategies import SearchStrategy

from exactinduct.claims import Names, constant
from exactinduct.claims.names import as_text
from exactinduct.claims.source import Source
from exactinduct.errors import Error, InvalidInput, brief
from exactinduct.predictors import Predictor
from exactinduct.predictors.alphabet import Alphabet, AlphabetLike, Symbols
from exactinduct.verification.between import Between
from exactinduct.verification.hunting.space import Space, called_for, is_strategy
lazy from exactinduct import strategies
lazy from exactinduct.verification.hunting.choices import as_name

_FILE = '''"""A hunt for a counterexample, written by `exactinduct search`. Run it with pytest.

A test fails when the claim is false. Passing proves nothing: each run tries new cases.
"""

from hypothesis import HealthCheck, Phase, example, given, settings, target
from hypothesis import strategies as st

import exactinduct as ei

CLAIM = $claim
NAMES = $names
ALPHABET = $alphabet
SCOPE = $scope
$pinned
patient = settings(deadline=None, suppress_health_check=list(HealthCheck))


@settings(patient, max_examples=200)
@given(case=ei.search_cases(CLAIM, NAMES, alphabet=ALPHABET, **SCOPE))
@example(case=(VALUES, SEQUENCE))
def test_the_claim_on_drawn_cases(case):
    values, sequence = case
    verdict = ei.verify(CLAIM, NAMES | values, on=sequence, alphabet=ALPHABET)
    assert verdict.status != "refuted", f"{verdict}\\n  with     {values}"
    if verdict.slack is not None:
        target(-min(float(verdict.slack), 1e300), label="minus the slack")


@settings(patient, max_examples=3, phases=[Phase.reuse, Phase.generate])
@given(seed=st.integers(0, 2**32))
def test_the_claim_against_a_climbing_search(seed):
    verdict = ei.search(CLAIM, NAMES, alphabet=ALPHABET, **SCOPE, examples=2000, seed=seed)
    assert verdict.status != "refuted", str(verdict)
'''


def search_cases(
    claim: str,
    names: Names = None,
    *,
    up_to: int,
    at_least: int | None = None,
    where: str | None = None,
    alphabet: AlphabetLike | None = None,
) -> SearchStrategy[tuple[dict[str, Any], Symbols]]:
    """The Hypothesis strategy of what `search` ranges over: pairs of the parameters' values and a sequence."""
    space = Space(claim, names, up_to, at_least, where, alphabet)

    def values_of(given: Between | SearchStrategy[Any]) -> SearchStrategy[Any]:
        if not isinstance(given, Between):
            return given.map(as_name)
        fine = 10**6 * given.low.denominator * given.high.denominator
        kinds = (
            strategies.rationals(given.low, given.high, open=given.open, max_denominator=m)
            for m in (None, fine)
        )
        return st.one_of(list(kinds))

    @cache  # building a strategy costs more than drawing from it
    def sequences(symbols: Alphabet, lengths: range) -> SearchStrategy[Symbols]:
        return strategies.sequences(symbols, min_length=lengths[0], max_length=lengths[-1])

    def with_sequence(values: dict[str, Any]) -> SearchStrategy[tuple[dict[str, Any], Symbols]]:
        if (setting := space.at(values)).claim is None:
            return st.nothing()
        return st.tuples(st.just(values), sequences(setting.claim.alphabet, setting.lengths))

    drawn = st.fixed_dictionaries({name: values_of(given) for name, given in space.ranges.items()})
    return drawn.flatmap(with_sequence)


def _written(value: Any) -> str:
    """One value in the claim language. What holds Python code does not read back, and raises."""
    if isinstance(value, Predictor) and getattr(value, "open_names", None):
        return repr(value)
    if isinstance(value, Predictor | Between):
        constant(repr(value))
        return repr(value)
    if is_strategy(value):
        source = Source(repr(value))
        if called_for(source, source.tree, {}) is None:
            raise InvalidInput("It is no public strategy.")
        return repr(value)
    return as_text(value)


def _literal(value: Any) -> str:
    """Python that means the same among the names, and is made of nothing but literals."""
    if isinstance(value, Mapping):
        keys = (ascii(key) if isinstance(key, str | int | tuple) else _literal(key) for key in value)
        items = (f"{key}: {_literal(x)}" for key, x in zip(keys, value.values(), strict=True))
        return f"{{{', '.join(items)}}}"
    if isinstance(value, list | tuple | range | np.ndarray):
        listed = ", ".join(_literal(item) for item in value)
        return f"({listed},)" if isinstance(value, tuple) and value else f"[{listed}]"
    if isinstance(value, str):
        return ascii(str(value))
    return repr(value) if isinstance(value, int) and abs(value) < 2**64 else ascii(_written(value))


def _dictionary(names: Mapping[str, Any]) -> str:
    lines = []
    for name, value in names.items():
        try:
            lines.append(f"    {name!a}: {_literal(value)},\n")
        except Error:
            raise InvalidInput(
                f"{name} = {brief(value)} cannot be written to a file, since only Python can hold it. Use "
                "a public strategy such as chains(max_states=3), or a Rule."
            ) from None
    return f"{{\n{''.join(lines)}}}" if lines else "{}"


def source_of(space: Space, values: Mapping[str, Any], sequence: Symbols | None) -> str:
    """The file for a search, with one case pinned if there is one."""
    scope = {"up_to": space.up_to, "at_least": space.at_least, "where": space.where}
    template, pinned = _FILE, f"\nVALUES = {_dictionary(values)}\nSEQUENCE = {sequence!a}\n"
    if sequence is None:
        template, pinned = re.sub(r"@example.*\n| example,", "", template), ""
    return Template(template).substitute(
        claim=ascii(str(space.claim)),
        names=_dictionary(space.names),
        alphabet=ascii(space.alphabet),
        scope=ascii({key: value for key, value in scope.items() if value is not None}),
        pinned=pinned,
    )
