"""What each form of the language means. Unless a case says otherwise, the sequence is 011."""

import pytest

from exactinduct.recheck.meaning import Classes
from exactinduct.recheck.reader import Reader
from tests.recheck.forging import after, truth, words

NAMES = {"f": "Bernoulli(1/3)", "zeros": "Bernoulli(0)", "G": "Consensus([f, KT()], weights=[1/4, 3/4])"}
VALUES = """
n == 3; count('0') == 1; count('1') == 2; 7 - 2 - 1 + n == 7; -n == 0 - 3; +n == 3; n*n/2 == 4.5; 1 + (n + 2) == 6
0.1 == 1/10; 1_0.5e-1 == 21/20; Fraction(n, 4) == 3/4; ln(1) == 0; ln(e) == 1; log2(8) == 3; bits(ln(4)) == 2
exp(ln(n)) == 3; sqrt(9/4) == 3/2; sqrt(0) == 0; abs(-n) == 3; abs(n) == 3; min(n, 2, 5) == 2; max([1, n, 2]) == 3
floor(-7/2) == -4; ceil(7/2) == 4; floor(pi) == 3; floor(e) == 2; floor(-pi) == -4; floor(sqrt(2)**2) == 2
floor(100/pi) == 31; floor(sqrt(2)**2 - 1e-90) == 1; floor(inf) == inf; factorial(0) == 1; factorial(n) == 6
binom(5, 2) == 10; 2**n == 8; (-2)**n == -8; (-1)**n == -1; (-1)**(n + 1) == 1; 2**-n == 1/8; 0**0 == 1; 0**n == 0
8**(2/3) == 4; pi**0 == 1; pi**-2 == 1/(pi*pi); pi**5 == pi*pi*pi*pi*pi; 0**pi == 0; 0**(pi - pi*sqrt(2)**2/2) == 1
inf**2 == inf; inf**0 == 1; inf**-1 == 0; 2**inf == inf; (1/2)**inf == 0; inf + 1 == inf; inf + inf == inf
1 - inf == -inf; -2*inf == -inf; inf*pi == inf; -inf*-inf == inf; 1/inf == 0; inf/-2 == -inf; ln(0) == -inf
ln(inf) == inf; exp(inf) == inf; exp(-inf) == 0; abs(-inf) == inf; min(inf, 5) == 5; max(-inf, -5) == -5
P(f) == 2/27; Ent(f) == ln(27/2); Ent(zeros) == inf; regret(f, Uniform()) == ln(27/16); next(KT(), '1') == 5/8
step(count('1'), under=f) == 7/3; step(step(n, under=f), under=f) == 5; step(1/(3 - count('1')), under=zeros) == 1
step(Ent(zeros), under=f) == inf; total(n) == 3; total(n*outcome('1')) == 3; total(outcome('0')) == 1
total(5 if outcome('0') else 1) == 7; total(total(outcome('1'))) == 1; product(n + 2) == 24; product(0) == 0
E(count('1'), under=f) == 1; E(1/count('0'), under=zeros) == 1/3; E(Ent(zeros), under=zeros) == 0
E(total(outcome('1')*n), under=f) == 1; total(E(n, under=f)) == 3; Pr(count('1') > 2, under=f) == 1/27
E(n, under=f) + total(E(n, under=f)) == 6; [1, 2][0] + len(range(-2, 1)) == 4; len(range(3)) == 3
KL(zeros, f) == 3*ln(3/2); KL(f, zeros) == inf; mass(f) == 1; mass(MaxLikelihood()) == 26/9
(1 if n > 2 else 1/0) == 1; (1/0 if n < 2 else 4) == 4; ('1/2' if n > 2 else 4) == 1/2; [[1], [2]][1][0] == 2
([1] if 1 < 2 else [2])[0] == 1; ([1] if 1 > 2 else [2])[0] == 2; {'a': 1, (1, 'b'): 2}[1, 'b'] == 2; [1, 2][-1] == 2
sum([]) == 0; sum({1: 5, 2: 6}) == 3; sum(k for k in range(4)) == 6; sum(range(2, 5)) == 9; len(range(3, 1)) == 0
sum(j*k for j in range(4) if j > 0 if j < 3 for k in range(j + 1)) == 7; sum(j*k for j, k in zip([1, 2], [3, 4])) == 11
{k: k*k for k in range(4)}[3] == 9; len('abc') == 3; len(trees(0)) == 1; len(trees(3)) == 26; len(trees(2, 'abc')) == 9
sum(len(c) for t in trees(2) for c in t) == 20; len(trees(1, ['ab', 'cd'])[1][0]) == 1
"""
TRUE = """
True; not False; 1 < 2 <= 2; 3 > 2 >= 2; 1 != 2; 2 != 1; inf <= inf; -inf < -5 < inf; -inf < inf; n > 0 or 1/0 > 0
not (n < 0 and 1/0 > 0); implies(n < 0, 1/0 > 0); implies(n > 0, n > 1); (n < 0) == (n < 1); (n > 0) == (n > 1)
(n < 0) != (n > 0); 'a' == 'a'; 'a' != 'b'; '1' != '1.0'; all([n > 0, n > 1]); any(n > k for k in [5, 1])
ever(count('0') == n); ever(n == 3); ever(1/(n - 2) < 0); (n > 0 if n > 1 else n < 0); theorem1(G); theorem2(G)
3.14159 < pi < 3.1416; '1' < '2'; '1' == 1; (1 if n > 2 else 2) > 0; 1e-400 > 0; pi < inf; -inf < 1e400
"""
FALSE = """
False; 1 < 1; 1 > 1; 2 <= 1; 1 >= 2; 2 < 1; 1 > 2; 1 == 2; 2 == 1; 1 != 1; 1 < 2 < 2; inf < inf; inf <= 5; 5 <= -inf
n > 0 and n < 0; n < 0 or n < 1; implies(n > 0, n < 0); (n < 0) == (n > 0); (n > 0) == (n < 0); (n > 0) != (n > 1)
'a' == 'b'; 'a' != 'a'; all([n > 0, n < 0]); any([n < 0, n < 1]); ever(n == 0); ever(n > 3); '2' < '1'
"""
UNDEFINED = """
inf - inf; 0*inf; inf*0; n/0; 1/0; 1/(sqrt(2)**2 - 2); inf/inf; ln(-1); ln(-pi); sqrt(-1); 0**-1; 0**-pi; 1**inf
factorial(-1); factorial(1/2); factorial(inf); binom(2, 5); regret(zeros, zeros); E(1/count('0'), under=f)
total(1/n); next(Consensus([zeros]), '0'); P(PTW(1)); next(NML(3), '0'); P(MDL([PTW(1), KT()])); P(Best(PTW(1)))
next(MDL([KT(), NML(3)]), '0'); P(Rule('n')); P(Rule('[1/2, 1/3]')); P(Rule('[-1, 2]')); next(MDL([zeros]), '0')
next(Markov({'0': [1, 0]}), '0'); next(Chain({'a': {'0': (1, 'a')}}), '0')
"""
MALFORMED = """
n; f; [n > 0]; (n > 0) + 1 > 0; f > 0; P(n) > 0; n and True; outcome('1'); ever(outcome('1')); None == None
total(step(outcome('1'), under=f)) > 0; P(Rule('outcome("1")')) > 0; next(MaxLikelihood(), '1') > 0; x > 0
E(1, under=Best(G)) > 0; KL(f, MaxLikelihood()) > 0; count('2') > 0; count(1) > 0; count([[]]) > 0; len(1) > 0
[1][n] > 0; [1][1/2] > 0; [1, 2, 3, 4][pi] > 0; [1][1] > 0; {1: 1, 1.0: 2}[1] > 0; {**{}}[1] > 0; 1 in [1]; 1 % 2 > 0
all([]); min([]) > 0; len(zip([1], [1, 2])) > 0; all(j > 0 for j, k in [(1, 2, 3)]); all(True for n in [1]); 1j > 0
all(True for k in [1] if n > 0); len(trees(-1)) > 0; min(Between(1, 2)) == 0; len(Between(1, 2)) > 0; '1/0' > 0
(n > 0) == 1; (n > 0) < (n > 1); (1 if n > 0 else n > 0) > 0; ([1] if n > 0 else [2])[0] > 0; '1.2.3' > 0
P(KT(order=1, past=1)) > 0; P(KT(order=1, past={'0': 1})) > 0; n >; [1, 2][count('0')] > 0
"""
UNSUPPORTED = """
(-1)**pi; (-inf)**2; factorial(pi); floor(1/(sqrt(2)**2 - 2 + 1e-99)); {pi: 1}[pi]; len(range(n)); len(range(n, 5))
alpha(1/2, 1/4); P(f.given('0')); P(Bernoulli(1/pi)); P(Bernoulli(inf)); (1 if theorem1(MDL([f])) else 0)
P(Dirichlet([1, pi]))
"""


def cases(table):
    return pytest.mark.parametrize(
        "text", [x for line in table.split("\n") if line for x in line.split("; ")]
    )


@cases(VALUES)
def test_values(text):
    assert truth(text, names=NAMES) is True
    assert truth(text.replace(" == ", " != "), names=NAMES) is False


@cases(TRUE)
def test_what_is_true(text):
    assert truth(text, names=NAMES) is True


@cases(FALSE)
def test_what_is_false(text):
    assert truth(text, names=NAMES) is False


@cases(UNDEFINED)
def test_what_has_no_value(text):
    assert truth(f"{text} <= inf", names=NAMES) == "undefined"


@cases(MALFORMED)
def test_what_is_no_claim(text):
    assert truth(text, names=NAMES) == "malformed"


@cases(UNSUPPORTED)
def test_what_no_rule_takes(text):
    assert truth(f"{text} <= inf", names=NAMES) == "cannot be rechecked"


@pytest.mark.parametrize("name", ["n", "ln", "KT", "True", "a b", "\N{FULLWIDTH LATIN SMALL LETTER E}"])
def test_a_name_that_the_claim_would_read_as_something_else_cannot_be_defined(name):
    assert truth("e < 3", names={name: "3"}) == "malformed"


def test_definitions():
    assert truth("x == 4 and y == 4", names={"x": "y", "y": "\n n +\r\n 1.0 # one\r", "z": None}) is True
    assert truth("x > 0", names={"x": None}) == "cannot be rechecked"
    for text in ("", "x", "1) + (2\n+ 3", "1] + [2\n+ 3"):
        assert truth("len([x]) > 0", names={"x": text}) == "malformed"


def test_a_rules_own_names_come_first_and_do_not_change_the_claims():
    names = {"x": "k/4", "k": "1"}
    assert truth("next(Rule('x*j', {'j': 'k + 1', 'k': '2'}), '1') + x + k == 2", names=names) is True
    assert truth("all(next(Rule('j*x'), '1') == j/4 for j in [1, 2])", names=names) is True
    for own, expected in (("{}", True), ("{'p': 'Between(0, 1)'}", "malformed")):
        assert truth(f"next(Rule('p', {own}), '1') == p", names={"p": "Between(0, 1)"}) == expected


@pytest.mark.parametrize("theorem", ["theorem1(G)", "theorem2(G)"])
def test_the_theorems_are_their_statements(theorem):
    statements = {
        "theorem1(G)": "Ent(G) <= Ent(f) - ln(1/4) and Ent(G) <= Ent(KT()) - ln(3/4)",
        "theorem2(G)": "Ent(G) <= 1/4*Ent(f) + 3/4*Ent(KT())",
    }
    r = Reader(NAMES, ["0", "1"])
    assert r.read(theorem) is r.read(statements[theorem])


@pytest.mark.parametrize(
    ("text", "classes"),
    [
        ("count('1')", 6),
        ("P(G) + P(Best(G)) + P(MaxLikelihood())", 6),
        ("P(KT(order=1))", 16),
        ("next(CTW(1), '1')", 16),
        ("P(MaxLikelihood(order=1)) + P(KT(order=1, past='1'))", 22),
        ("P(Chain({0: [(1/3, 1), (2/3, 1)], 1: [(1/5, 0), (4/5, 0)]}))", 12),
        (
            "P(Chain({0: [(1/3, 0), (2/3, 0)]})) + P(Chain({0: [(1/3, 1), (2/3, 1)], 1: [(1/5, 0), (4/5, 0)]}))",
            12,
        ),
        ("total(n*outcome('1'))", 32),
        ("P(Consensus([LZ78(), f]))", 32),
        ("next(Rule('1/(2 + total(n*outcome(\"1\")))'), '1')", 32),
    ],
)
def test_classes_take_each_value_as_often_as_sequences_do(text, classes):
    term, past = Reader(NAMES, ["0", "1"]).read(text), after(())
    level = Classes(term, 2).up_to(5)[-1]
    merged = [past.at(word).value(term) for word, many in level for _ in range(many)]
    assert sorted(merged) == sorted(past.at(word).value(term) for word in words(2, 5, 5))
    assert len(level) == classes and level == sorted(level)


def test_a_string_in_a_list_is_read_among_the_names_that_it_was_given_with():
    names = {"b": "1/2", "L": "['b']"}
    for formula, own in (("M[0]", "['b']"), ("M", "['1 - b', 'b']")):
        assert truth(f"next(Rule('{formula}', {{'M': {own}, 'b': 1/4}}), '1') == 1/4", names=names) is True
    assert truth("all(next(Rule('1*L[0]'), '1') == 1/2 for b in [1/4])", names=names) is True
    assert truth("next(Rule('1*L[0]', {'b': 1/4}), '1') > 0", names=names) == "malformed"
