import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactinduct import limits
from exactinduct.errors import TooLarge, Undefined
from exactinduct.exact import linear
from exactinduct.exact.polynomials import variable
from exactinduct.exact.rational import Q


@st.composite
def chains(draw):
    states = range(draw(st.integers(1, 7)))
    rows = st.dictionaries(st.sampled_from(states), st.integers(0, 3), min_size=1, max_size=3)
    weights = [draw(rows.filter(lambda row: any(row.values()))) for _ in states]
    return {s: {to: Q(w, sum(row.values())) for to, w in row.items()} for s, row in enumerate(weights)}


def leads_to(chain, state):
    return set(linear.reachable([state], linear.support(chain).get))


@given(chains())
def test_components_are_mutual_reachability_in_order(chain):
    parts = linear.components(linear.support(chain))
    assert sorted(s for part in parts for s in part) == list(chain)
    earlier = set()
    for part in parts:
        earlier |= set(part)
        assert set(part) == {s for s in leads_to(chain, part[0]) if part[0] in leads_to(chain, s)}
        assert leads_to(chain, part[0]) <= earlier


@given(chains())
def test_each_closed_class_has_a_stationary_law_and_absorbs_its_share(chain):
    total = dict.fromkeys(chain, Q(0))
    for part in linear.closed_classes(chain):
        law = linear.stationary(chain, part)
        assert sum(law.values()) == 1
        assert all(sum(law[s] * chain[s].get(to, 0) for s in part) == law[to] for to in part)
        chance = linear.absorption(chain, part)
        for s in chain:
            assert chance[s] == sum(p * chance[to] for to, p in chain[s].items())
            total[s] += chance[s]
    assert set(total.values()) == {Q(1)}


@given(chains())
def test_hitting_times_exist_where_arrival_is_sure(chain):
    times, chance = linear.hitting_times(chain, {0}), linear.absorption(chain, {0})
    assert set(times) == {s for s in chain if chance[s] == 1}
    assert all(times[s] == 1 + sum(p * times[to] for to, p in chain[s].items() if p) for s in times if s)


def tangle(size):
    pick = random.Random(0)
    return {s: {to: Q(1, pick.randint(5, 9)) for to in pick.sample(range(size), 4)} for s in range(size)}


def test_a_system_too_tangled_to_eliminate():
    step = tangle(120)
    x = linear.fixed_point(step, {0: Q(1)})
    assert all(x[s] == int(s == 0) + sum(p * x[to] for to, p in row.items()) for s, row in step.items())
    with limits.raised(exact_bits=500), pytest.raises(TooLarge, match="coupled unknowns"):
        linear.fixed_point(step, {0: Q(1)})


def test_a_long_walk_needs_no_recursion_and_no_dense_matrix():
    walk = {s: {s - 1: Q(1, 2), s + 1: Q(1, 2)} for s in range(1, 5000)} | {0: {0: Q(1)}}
    assert linear.absorption(walk, {5000})[7] == Q(7, 5000)


def test_singular_systems_are_errors():
    with pytest.raises(Undefined):
        linear.solve([{0: Q(1)}, {0: Q(2)}], [Q(1), Q(1)])
    with pytest.raises(Undefined):
        linear.fixed_point({0: {0: Q(1)}}, {0: Q(1)})


def test_absorption_where_some_mass_is_lost():
    chain = {0: {1: Q(1)}, 1: {0: Q(1, 4), 2: Q(1, 2)}, 2: {2: Q(1, 2), 3: Q(1, 2)}}
    assert linear.absorption(chain, {3}) == {0: Q(2, 3), 1: Q(2, 3), 2: 1, 3: 1}


def test_an_inverse_and_a_reduced_basis():
    assert linear.inverse([[2, 1], [1, 1]]) == [[1, -1], [-1, 2]]
    with pytest.raises(Undefined):
        linear.inverse([[1, 2], [2, 4]])
    assert linear.lattice_reduction([[1, 0], [100, 1]]) == [[1, 0], [-100, 1]]


@given(chains(), st.integers(0, 9))
def test_the_law_after_some_steps(chain, steps):
    law = {0: Q(1)}
    for _ in range(steps):
        law = {to: p for to in chain if (p := sum(x * chain[s].get(to, 0) for s, x in law.items()))}
    assert linear.law_after(chain, {0: Q(1)}, steps) == law


def test_a_dense_system_of_rational_functions():
    step = {s: dict.fromkeys(range(10), Q(1, 20)) for s in range(10)}
    x = variable()
    assert linear.fixed_point(step, dict.fromkeys(step, x)) == dict.fromkeys(step, 2 * x)
