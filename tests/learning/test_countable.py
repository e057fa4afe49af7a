import pickle
from fractions import Fraction as F
from itertools import accumulate, islice, product
from math import factorial, gcd, prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactinduct as ei
from exactinduct.exact import Q, balls
from exactinduct.learning.priors import LOG_STAR_SUM, NAMED, checked_weights

HALVING = ei.Prior(lambda i: F(1, 2**i), lambda n: F(1, 2**n))
THREE_LETTERS = ei.DeterministicRules("abc")
words = st.text("01", max_size=8)


def coin(i):
    return ei.Bernoulli(F(i, i + 4))


def chance(p, s):
    return p ** s.count("1") * (1 - p) ** s.count("0")


def repeating(biases, prior=None):
    """The last coin stands for all later ones, so the infinite sums have closed forms."""
    return ei.Countable(lambda i: ei.Bernoulli(biases[min(i, len(biases)) - 1]), prior, ei.MaxLikelihood())


@given(words, st.sampled_from([None, "inverse-square", HALVING]), st.booleans())
def test_most_valid_is_the_best_of_a_long_list(s, prior, ceiling):
    weight = {None: lambda i: F(1, i * (i + 1)), "inverse-square": lambda i: F(1, i * i)}.get(
        prior, HALVING.weight
    )
    values = {i: weight(i) * chance(F(i, i + 4), s) for i in range(1, 300)}
    best = max(values.values())
    assert weight(300) < best
    found = ei.Countable(coin, prior, ei.MaxLikelihood() if ceiling else None).most_valid(s)
    assert found == [i for i, value in values.items() if value == best]


def test_exact_ties_are_all_listed_and_near_ties_are_not():
    assert repeating([F(1, 4), F(3, 4)]).most_valid("1") == [1, 2]
    assert repeating([F(1, 4), F(3, 4)]).most_valid("1" + "01" * 50) == [1, 2]
    assert repeating([F(1, 5), F(4, 5)], "inverse-square").most_valid("1") == [1, 2]
    assert repeating([F(1, 4), F(3, 4) + F(1, 10**80)]).most_valid("1") == [2]
    assert repeating([0, F(1, 4), 0, 1], "log-star").most_valid("1") == [2, 4]


def test_a_prior_that_is_not_decreasing_is_searched_to_its_tail():
    late = ei.Prior(
        lambda i: F(1, 2) if i == 40 else F(1, 2 ** (i + 1)), lambda n: F(1, 2 ** (n + 1)) + F(n < 40, 2)
    )
    assert ei.Countable(lambda i: ei.Uniform(), late).most_valid("01") == [40]


@given(
    st.lists(st.fractions(0, 1, max_denominator=5), max_size=3), st.text("01", max_size=4), st.integers(0, 4)
)
def test_bounds_enclose_the_closed_form(biases, s, bits):
    biases = [*biases, F(1, 2)]

    def mass(word):
        *first, last = (chance(p, word) for p in biases)
        return sum(p / (i * (i + 1)) for i, p in enumerate(first, 1)) + last / len(biases)

    collection = repeating(biases)
    low, high = collection.bounds(s, bits)
    assert low <= mass(s) <= high <= low * (1 + F(1, 2**bits))
    least, most = collection.entropy_bounds(s, bits)
    assert least <= -ei.ln(mass(s)) <= most <= least + F(1, 2**bits)
    for symbol, (low, high) in collection.prediction_bounds(s, bits).items():
        assert low <= mass(s + symbol) / mass(s) <= high <= low + F(1, 2**bits)


def test_the_papers_prior():
    collection, truth = repeating([F(3, 4), F(1, 2)], "inverse-square"), F(1, 2) + 3 / (2 * ei.pi**2)
    assert truth.digits(10) == "0.6519817755"
    for low, high in collection.prediction_bounds("", 11)["1"], collection.bounds("1", 11):
        assert low < truth < high
    assert collection.validity(1, "11") / collection.validity(3, "11") == F(81, 4)  # pi cancels


@pytest.mark.parametrize("name", NAMED)
def test_the_named_priors_keep_their_promises(name):
    assert len(list(islice(checked_weights(NAMED[name]), 100))) == 100


def test_the_log_star_weights_sum_to_just_under_one():
    prior = NAMED["log-star"]
    assert [prior.at(i) * LOG_STAR_SUM for i in (1, 2, 4, 16)] == [1, F(1, 2), F(1, 8), F(1, 128)]
    assert prior.at(5) * LOG_STAR_SUM == 1 / (5 * ei.log2(5) * ei.log2(ei.log2(5)))
    # The weights decrease, so the sum past 65536 lies between their integrals from 65537 and from 65536.
    with balls(64) as ar:
        ln2, head = ar.number(Q(2)).log(), ar.number(Q(0))
        for i in range(1, 65537):
            log, term = ar.number(Q(i)), ar.number(Q(1))
            for _ in range(sum(i > tower for tower in (1, 2, 4, 16))):
                log, term = log.log() / ln2, term / log
            head += term
        most = head + ln2**5 / (1 - ln2)
        assert Q(28651083, 10**7) < most - term and most < Q(28651085, 10**7) < LOG_STAR_SUM
    assert prior.past(65536) * LOG_STAR_SUM == ei.ln(2) ** 5 / (1 - ei.ln(2))
    assert prior.at(2**65537) * LOG_STAR_SUM * 2**65537 * 65537 == 1 / prod(
        islice(accumulate(range(4), lambda x, _: ei.log2(x), initial=ei.Real(65537)), 1, None)
    )  # from 2^65536 on, a sixth logarithm is positive
    assert prior.past(65537) < prior.past(65536) < prior.past(65537) + prior.at(65536)


def test_log_of_the_index_picks_a_wrong_expert_for_ever():
    def expert(i):
        n, digits = i.bit_length() - 1, f"{i:b}"[1:]

        def row(t):
            p = abs(int(digits[t]) - F(1, 2 * n)) if i >= 8 and t < n else F(i, i + 4)
            return [1 - p, p]

        return ei.Oblivious(row)

    def least_ratio(n):
        strings = ("0" * n, "1" * n, ("01" * n)[:n])
        return min(expert(i := int(f"1{s}", 2)).probability(s) / i * 4 * 2**n for s in strings)

    assert least_ratio(3) == F(100, 81)
    assert [ei.Real(least_ratio(n)).digits(5) for n in (4, 8, 12)] == ["1.2102", "1.1958", "1.2003"]
    assert ei.Countable(expert, "inverse-square").most_valid("01101001") == [1]  # no memoriser wins here


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: ei.Countable([ei.KT()]), "use Consensus"),
        (lambda: ei.Countable(lambda i: "coin"), "Expert 1"),
        (lambda: ei.Countable(lambda i: ei.MaxLikelihood()), "yardstick"),
        (lambda: ei.Countable(coin, "logstar"), "Did you mean log-star"),
        (lambda: ei.Countable(coin, lambda i: F(1, 2**i)), "tail mass"),
        (lambda: ei.Countable(coin, ceiling=ei.MaxLikelihood("ab")), "share one alphabet"),
        (
            lambda: ei.Countable(lambda i: ei.Uniform("01" if i < 2 else "ab")).bounds("0"),
            "share one alphabet",
        ),
        (lambda: ei.Countable(coin, ceiling=ei.Uniform()).most_valid("00"), "beats the ceiling"),
        (lambda: ei.Countable(coin, (lambda i: 0.5**i, HALVING.tail)).bounds("0"), "float"),
        (lambda: ei.Countable(coin, (lambda i: F(1, i + 1), lambda n: 1)).bounds("0"), "at most 1"),
        (lambda: ei.Countable(coin, (HALVING.weight, lambda n: 0)).most_valid("0"), r"tail\(n\)"),
        (
            lambda: ei.Countable(coin, (HALVING.weight, lambda n: F(1, 2 ** (n + 1)))).bounds("0"),
            "left for it",
        ),
        (lambda: ei.Countable(coin, ei.Prior(lambda i: F(i, 10**6), lambda n: 1, True)).bounds(""), "before"),
        (lambda: ei.Countable(coin, (lambda i: -1, HALVING.tail)).validity(3, ""), "must be positive"),
        (lambda: ei.Countable(coin, (lambda i: 5, HALVING.tail)).computable().regret_bound(3), "at most 1"),
        (lambda: ei.Countable(coin, (HALVING.weight, lambda n: ei.inf)).bounds(""), r"tail\(1\)=.*inf"),
        (lambda: ei.Countable(coin).expert(0), "1 or more"),
        (lambda: ei.RationalChains("a"), "two symbols"),
    ],
)
def test_bad_collections_are_refused(build, message):
    with pytest.raises(ei.InvalidInput, match=message):
        build()


def test_a_sequence_that_the_ceiling_rules_out():
    collection = ei.Countable(lambda i: ei.Bernoulli(0), ceiling=ei.Bernoulli(0))
    assert collection.bounds("1") == (0, 0)
    assert collection.entropy_bounds("1") == (ei.inf, ei.inf)
    for question in collection.most_valid, collection.prediction_bounds:
        with pytest.raises(ei.Undefined):
            question("1")


def test_a_search_that_cannot_finish_says_what_it_knows():
    with ei.limits.raised(experts=640):
        with pytest.raises(ei.TooLarge, match=r"first 40 experts, the most valid are \[12\].*ceiling="):
            ei.Countable(coin).most_valid("1101" * 500)
        with pytest.raises(ei.TooLarge, match=r"between 0\.\d+ and 0\.\d+.*experts=640"):
            ei.Countable(coin, "log-star").bounds("1")
        with pytest.raises(ei.TooLarge, match="none allows"):
            ei.Countable(lambda i: ei.Bernoulli(0)).most_valid("1")
    with pytest.raises(ei.TooLarge, match="time limit"):
        ei.Countable(coin).most_valid("1101" * 500, seconds=0.01)


def test_a_short_search_asks_for_no_distant_tail():
    def tail(n):
        assert n < 100
        return F(1, factorial(n + 1))

    low, high = ei.Countable(lambda i: ei.Uniform(), (lambda i: F(i, factorial(i + 1)), tail)).bounds("1", 40)
    assert low <= F(1, 2) <= high


def test_rules_are_listed_once_each_and_the_first_that_fits_is_the_most_valid():
    rules = ei.DeterministicRules()
    wanted = dict.fromkeys(
        (word + word[back:] * 12)[:12]
        for states in range(1, 6)
        for word in map("".join, product("01", repeat=states))
        for back in range(states)
    )
    assert [rules.expert(i + 1).sample(12) for i in range(len(wanted))] == list(wanted)
    for s in "", "1", "001", "0110", "01101", "0010101", "1110111":
        assert rules.most_valid(s) == ei.Countable(rules.expert).most_valid(s)
    assert ei.DeterministicRules(prior=HALVING).most_valid("0110") == rules.most_valid("0110")


@given(st.text("abc", max_size=2), st.text("abc", min_size=1, max_size=2), st.integers(0, 9))
def test_a_rule_is_found_exactly_if_it_is_within_the_limit(prefix, cycle, length):
    s = (prefix + cycle * 9)[:length]
    index = next(i for i in range(1, 999) if THREE_LETTERS.expert(i).probability(s))
    with ei.limits.raised(experts=index):
        assert THREE_LETTERS.most_valid(s) == [index]
    if index > 1:
        with ei.limits.raised(experts=index - 1), pytest.raises(ei.TooLarge, match="No rule"):
            THREE_LETTERS.most_valid(s)


def test_noise_fits_no_rule():
    rules, noise = ei.DeterministicRules(), ei.Uniform().sample(40, seed=1)
    with ei.limits.raised(experts=640):
        with pytest.raises(ei.TooLarge, match="No rule with fewer than 8 states"):
            rules.most_valid(noise)
        with pytest.raises(ei.TooLarge, match="first 20 experts"):
            rules.bounds(noise, bits=2)


def test_rational_coins_are_listed_once_each_and_learnt():
    coins = ei.RationalCoins()
    wanted = [F(a, d) for d in range(1, 12) for a in range(d + 1) if gcd(a, d) == 1]
    assert [coins.expert(i + 1) for i in range(len(wanted))] == list(map(ei.Bernoulli, wanted))
    [best] = coins.most_valid(ei.Bernoulli("3/11").sample(20_000, seed=1))
    assert coins.expert(best) == ei.Bernoulli("3/11")


def test_rational_chains_hold_each_small_chain_once():
    def behaviour(f):
        return tuple(f.probability(s) for s in product("01", repeat=5))

    chains = ei.RationalChains()
    listed = [behaviour(chains.expert(i)) for i in range(1, 81)]
    assert len(set(listed)) == len(listed)
    for p, q, moves in product([0, F(1, 2), 1], [0, 1], product("AB", repeat=4)):
        rows = {"A": [(1 - p, moves[0]), (p, moves[1])], "B": [(1 - q, moves[2]), (q, moves[3])]}
        assert behaviour(ei.Chain(rows, "A")) in listed


@settings(max_examples=20)
@given(st.text("ab", max_size=2), st.text("ab", min_size=1, max_size=3))
def test_gold_identifies_a_rule_in_the_limit(prefix, cycle):
    rules, truth = ei.DeterministicRules("ab"), prefix + cycle * 30
    guesses = [rules.most_valid(truth[:n])[0] for n in (1, 3, 6, 12, 24)]
    assert guesses == sorted(guesses)
    assert rules.expert(guesses[-1]).sample(len(truth)) == truth
    assert not any(rules.expert(i).probability(truth[:24]) for i in range(1, guesses[-1]))


@pytest.mark.parametrize(
    "collection",
    [ei.RationalCoins(), ei.RationalChains("abc", "log-star"), ei.DeterministicRules(["on", "off"])],
)
def test_collections_are_values(collection):
    from exactinduct.claims import constant

    for value in collection, collection.computable("linear"):
        assert pickle.loads(pickle.dumps(value)) == constant(repr(value)) == value
        assert hash(constant(repr(value))) == hash(value)
    assert collection != ei.RationalCoins("log-star")
