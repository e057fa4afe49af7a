import math
import random
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from exactinduct.exact.coprime import CoprimeBase, least_root, without
from exactinduct.exact.rational import Q, Z


def check(values):
    base = CoprimeBase(map(Z, values))
    factors = list(map(int, base))
    assert all(math.gcd(a, b) == 1 for a, b in combinations(factors, 2)) and min(factors, default=2) > 1
    for value in [*map(Q, values), *map(Q, values, values[1:], strict=False)]:
        powers = base.powers(value)
        assert math.prod(x**k for x, k in powers) == value
        assert all(x.q == 1 and int(x.p) in factors and k for x, k in powers)
    stranger = Q(2**61 - 1, 2**89 - 1)
    assert base.powers(stranger * math.prod(values[:1]))[-1] == (stranger, 1)


@given(st.lists(st.integers(1, 10**6) | st.builds(pow, st.integers(2, 30), st.integers(1, 40)), max_size=6))
def test_each_value_is_a_product_of_powers_of_a_coprime_base(values):
    check(values)


def test_a_base_of_hundreds_of_factors():
    values = random.Random(0).sample(range(1, 10**9), 150)
    check([*values, math.prod(values[::2]) ** 2 * 7])


def test_dividing_out_a_factor():
    for times in range(20):
        assert without(Z(6**times * 4), Z(6)) == (4, times)


def test_the_least_root():
    assert {least_root(Z(12) ** k) for k in range(1, 16)} == {12}
