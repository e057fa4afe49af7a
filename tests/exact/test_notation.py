import pickle
from fractions import Fraction

import mpmath
import pytest
import sympy

import exactinduct as ei
from exactinduct import Real, exp, inf, ln, pi, sqrt
from exactinduct.claims import constant
from exactinduct.exact import Q, fraction, nodes
from exactinduct.exact.real import wrap


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("0", "0"),
        ("-1", "-1"),
        ("-2/3", r"-\frac{2}{3}"),
        ("1/pi", r"\frac{1}{\pi}"),
        ("1 - pi", r"1 - \pi"),
        ("-pi - 1/2", r"-\pi - \frac{1}{2}"),
        ("2*pi**2/3", r"\frac{2 \cdot {\pi}^{2}}{3}"),
        ("1/(2*pi)", r"\frac{1}{2 \cdot \pi}"),
        ("pi*(pi + 1)", r"\pi \cdot \left(\pi + 1\right)"),
        ("(pi + 1)/(pi - 1)", r"\frac{\pi + 1}{\pi - 1}"),
        ("(pi + 1)**(2/3)", r"{\left(\pi + 1\right)}^{2/3}"),
        ("2**(1/3)", "{2}^{1/3}"),
        ("(-ln(pi/4))**(1/3)", r"{\left(-\ln\left(\frac{\pi}{4}\right)\right)}^{1/3}"),
        ("sqrt(pi + 1)", r"\sqrt{\pi + 1}"),
        ("exp(-pi)", r"\exp\left(-\pi\right)"),
        ("-ln(3/2)", r"-\ln\left(\frac{3}{2}\right)"),
        ("2*ln(3) - ln(5)", r"2 \cdot \ln\left(3\right) - \ln\left(5\right)"),
    ],
)
def test_a_value_is_written_as_it_would_be_typed(text, latex):
    x = Real(constant(text))
    assert (str(x), repr(x), format(x), x.latex(), x._repr_latex_()) == (
        text,
        f"Real({text})",
        text,
        latex,
        f"${latex}$",
    )
    assert x.to_sympy().equals(sympy.sympify(text)) and pickle.loads(pickle.dumps(x)) == x


def test_the_shortest_form_is_shown():
    found = [ln(2) + ln(3) - ln(5), ln(2) - ln(3), ln(4) / ln(2), ln(6) - ln(2) - ln(3), sqrt(12) / sqrt(3)]
    assert list(map(str, found)) == ["ln(6/5)", "-ln(3/2)", "2", "0", "2"]


def test_a_small_logarithm_and_a_likelihood_are_written_too():
    small, loss = wrap(nodes.log1p(pi.node)), ei.KT().entropy("0110")
    assert (str(small), small.to_sympy(), str(loss)) == ("ln(1 + pi)", sympy.log(1 + sympy.pi), "ln(128/3)")
    assert pickle.loads(pickle.dumps(small + loss)).digits(30) == ln((1 + pi) * 128 / 3).digits(30)


def test_long_values_are_cut_short_only_for_a_reader():
    x = Real(10**70 + 7)
    assert (x.exact(), x.exact(abbreviated=False)) == (
        "100000000000...000000000007[71 digits]",
        str(10**70 + 7),
    )
    assert (
        fraction(Q(-(10**70), 3)).latex() == r"-\frac{100000000000\ldots 000000000000\,[\text{71 digits}]}{3}"
    )
    huge = Real(3) ** -(10**5)
    assert huge.exact() is None and huge.latex() == huge.digits()[:21] + r"\ldots \times 10^{-47713}"
    assert len(huge.exact(abbreviated=False)) == 47_715
    many = sum(sqrt(k) for k in range(2, 60))
    assert (str(many), many.latex()) == (f"about {many.digits()}", rf"{many.digits()}\ldots")
    assert constant(many.exact()) == many
    for _ in range(11):  # each step doubles the text
        many = wrap(nodes.add(nodes.log1p(many.node), many.node))
    assert many.exact() is None


def test_infinities_in_each_notation():
    for x, sign in ((inf, ""), (-inf, "-")):
        assert (str(x), f"{x:.2f}", x.latex()) == (f"{sign}inf", f"{sign}inf", rf"{sign}\infty")
        assert (x.to_sympy(), x.to_mpmath(), x.as_fraction()) == (
            sympy.sympify(f"{sign}oo"),
            mpmath.mpf(f"{sign}inf"),
            None,
        )


def test_the_rationals_of_sympy_never_meet_a_float():
    third, above = sympy.Rational(1, 3), Fraction(1, 3) + exp(-100)
    assert (third < above, third >= above, third == above) == (True, False, False)
    assert (third * ln(8)).exact() == (ln(8) / 3).exact() and (above - third) + third == above
    with pytest.raises(ei.InvalidInput, match="log"):
        assert ln(2) != sympy.log(2)


def test_a_formula_of_few_parts_and_many_digits_is_not_written_for_a_reader():
    x = pi * (10**50 + 1)
    for _ in range(12):  # each step doubles the text
        x = wrap(nodes.add(nodes.log1p(x.node), x.node))
    assert x.exact() is None
