import pickle

import pytest

import exactinduct as ei
from exactinduct import solomonoff as s

FAIR, BENT = ei.Bernoulli("1/2"), ei.Bernoulli("9/10")
TAGS = ei.Chain({name: [("1/2", "<i>"), ("1/2", "$x_1")] for name in ("<i>", "$x_1")})
LINE = list(enumerate([1, 3, 6, 7, 9, 10, 13, 15]))
DOUBLING = s.Transducer({"S": {"0": ("00", "S"), "1": ("11", "S")}})


@pytest.mark.parametrize(
    ("ask", "html", "latex"),
    [
        (lambda: ei.distinguish(FAIR, BENT), ">True<", r"\textit{under\_f} & $1$"),
        (lambda: ei.identify("1" * 9, max_states=1), ">next state<", r"\textit{prior} & $\frac{1}{8}$"),
        (lambda: ei.should_merge(TAGS, "<i>", "$x_1", "0110"), "&lt;i&gt;", r"\$x\_1"),
        (lambda: ei.sample_size(FAIR, ei.Bernoulli("3/5")), ">644<", "{644}"),
        (lambda: s.fit_curve(LINE), "y = 2*x + 1", "21.66"),
        (lambda: s.fit_curve(LINE).predict(8), ">17<", "$17$"),
        (lambda: s.hill_climb("111", "000"), "11/2", r"\frac{11}{2}"),
        (lambda: s.conflicting_evidence((1, "9/10", 0), (1, "4/5", 0)), "9/10", r"\frac{9}{10}"),
        (lambda: s.HandCodes().v_code("AB"), ">3<", "$3$"),
        (lambda: s.ctm(2), ">2,000<", "00 & 508 & 3.583068"),
        (lambda: s.TuringMachine("1RB1LB_1LA1RZ").run(), ">6<", "{6}"),
        (lambda: s.translation(DOUBLING), "Computer(84", "Computer(84"),
        (lambda: s.difference(DOUBLING, DOUBLING, up_to=2), "worst 0", r"\textit{second}"),
    ],
)
def test_an_answer_shows_in_a_notebook(ask, html, latex):
    answer = ask()
    assert html in answer._repr_html_() and "<i>" not in answer.html()
    assert latex in answer._repr_latex_()
    assert pickle.loads(pickle.dumps(answer)).html() == answer.html()
