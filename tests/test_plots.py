"""What is drawn is what is computed, names stay text, and a picture's file is never lost."""

import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactinduct as ei

matplotlib = pytest.importorskip("matplotlib")
plots = ei.plots

COINS = {"fair": ei.Bernoulli("1/2"), "biased": ei.Bernoulli("3/4")}
CHAIN = ei.Chain({"A": {"0": ("1/3", "A"), "1": ("2/3", "B")}, "B": {"0": ("1/4", "A"), "1": ("3/4", "A")}})
PNG = b"\x89PNG"


def curves(figure):
    """Each curve's points, by its name in the legend."""
    [ax] = figure.axes
    return {t.get_text(): line.get_xydata() for t, line in zip(ax.get_legend().texts, ax.lines, strict=True)}


def near(drawn, exact, part=Fraction(1, 10**9)):
    """A picture is in floats, so here alone a tolerance is right."""
    return abs(Fraction(drawn) - exact) <= part * exact + Fraction(1, 10**12)


def test_a_table_is_drawn_by_length():
    columns = {"KT": "regret(KT(), MaxLikelihood())", "bound": "ln(n)/2 + ln(2)", "lost": "Ent(Bernoulli(0))"}
    table = ei.table(columns, lengths=[1, 10, 100])
    figure = plots.worst_by_length(table)
    assert list(drawn := curves(figure)) == ["KT", "bound", "lost (3 off the scale)"]
    assert drawn["KT"].tolist() == [[n, float(x)] for n, x in zip([1, 10, 100], table["KT"], strict=True)]
    [ax] = figure.axes
    assert [line.get_linestyle() for line in ax.lines] == ["-", "--", "-"]
    assert (ax.get_xscale(), ax.get_ylabel()) == ("log", "worst value (nats)")


@given(st.text("01", min_size=1, max_size=12))
def test_the_posterior_is_that_of_each_prefix(sequence):
    shared = ei.FixedShare(list(COINS.values()), "1/8")
    stuck = ei.Dependent(lambda past: [1, 0] if past.endswith("11") else ["1/3", "2/3"], "01")
    experts = [ei.KT(), ei.Bernoulli(1), ei.LZ78(), shared, ei.MDL(COINS), stuck, ei.Consensus(COINS)]
    G = ei.Consensus(experts, [Fraction(k, 28) for k in range(1, 8)])
    lengths = list(range(len(sequence) + 1))
    shares = plots.posteriors.shares_along(G, G.recorded(sequence), lengths)
    for n in lengths:
        assert all(map(near, shares[:, n], G.posterior(sequence[:n]).values(), strict=True))


def test_many_experts_on_a_long_sequence():
    coins = {f"{k}/20": ei.Bernoulli(Fraction(k, 20)) for k in range(21)}
    drawn = curves(plots.posterior(coins, "11010" * 2000))
    assert drawn["12/20"][-1, 0] == 10_000 and near(drawn["12/20"][-1, 1], 1)
    assert "14 more, in all" in drawn
    assert all(near(total, 1) for total in sum(points[:, 1] for points in drawn.values()))


def test_costly_lengths_are_left_out_only_where_no_share_moves(monkeypatch):
    experts, sequence = {"fair": ei.LZ78(), "ones": ei.Bernoulli("9/10")}, "1" * 300 + "0" * 900
    full = curves(plots.posterior(experts, sequence))["ones"]
    monkeypatch.setattr(plots.posteriors, "_EDGES", 1)
    few = curves(plots.posterior(experts, sequence))["ones"]
    assert set(map(tuple, few)) < set(map(tuple, full)) and few[-1, 0] == 1200 and len(few) < len(full) / 2
    assert abs(np.interp(full[:, 0], *few.T) - full[:, 1]).max() < 0.01


def test_the_posterior_stops_where_all_are_ruled_out():
    drawn = curves(plots.posterior([ei.Bernoulli(0), ei.Bernoulli(1)], "1101"))
    assert drawn["all are ruled out"][0, 0] == 3 and np.isnan(drawn["1"][3:, 1]).all()


def test_example_1():
    found = ei.sample_size(ei.Bernoulli("1/2"), ei.Bernoulli("3/5"), margin=1, epsilon="1/100")
    drawn = curves(plots.error_probability(found))
    assert drawn["k0 = 644"][0, 0] == 644 and drawn["epsilon = 1/100"][0, 1] == 0.01
    under_f = dict(drawn["f is the source"])
    assert near(under_f[19], Fraction(392313, 524288), Fraction(1, 1000))
    assert max(k for k, chance in under_f.items() if chance >= 0.01) == 643


@pytest.mark.parametrize(
    ("f", "g", "margin"),
    [
        (["1/3", "2/3"], ["2/3", "1/3"], ei.ln(4)),  # outcomes tie the margin
        (["1/2", "1/3", "1/6"], ["1/10", "1/5", "7/10"], 1),
        (["1/2", "1/2"], [1, 0], 1),
    ],
)
def test_the_error_probability_is_the_exact_one(f, g, margin):
    found = ei.sample_size(*(ei.IID(row, "abc"[: len(row)]) for row in (f, g)), margin, "1/10")
    drawn = curves(plots.error_probability(found))
    for (k, under_f), (_, under_g) in zip(*list(drawn.values())[:2], strict=True):
        for got, exact in zip((under_f, under_g), found.chances(int(k)), strict=True):
            assert abs(Fraction(got) - exact) <= exact / 1000 + Fraction(1, 10**7)


def test_a_graph_has_every_move():
    graph = plots.graphs.graph_of(CHAIN)
    assert graph.edges == {("A", "A"): ["0: 1/3"], ("A", "B"): ["1: 2/3"], ("B", "A"): ["0: 1/4", "1: 3/4"]}
    texts = {text.get_text() for text in plots.chain(CHAIN).axes[0].texts}
    assert texts == {"A", "B", "start", "0: 1/3", "1: 2/3", "0: 1/4\n1: 3/4"}
    hidden = ei.HiddenMarkov([["3/4", "1/4"], [0, 1]], [[1, 0], ["1/2", "1/2"]], start=["1/3", "2/3"])
    assert plots.graphs.graph_of(hidden) == (
        {0: ["state 0", "0: 1"], 1: ["state 1", "0: 1/2", "1: 1/2"]},
        {(0, 0): ["3/4"], (0, 1): ["1/4"], (1, 1): ["1"]},
        {0: "start 1/3", 1: "start 2/3"},
    )


def test_names_stay_text(tmp_path):
    names = [r"$\frac{$", "_hidden", "<b>--\x00&"]
    figures = [
        plots.worst_by_length(ei.table(dict.fromkeys(names, "n"), lengths=[1, 2])),
        plots.posterior(dict.fromkeys(names, ei.KT()), "01"),
        plots.chain(ei.Chain({name: {"0": (1, names[0])} for name in names})),
    ]
    for figure in figures:
        with matplotlib.rc_context({"svg.fonttype": "none"}):
            plots.save(figure, tmp_path / "names.svg", overwrite=True)
        assert {*names[:2], r"<b>--\x00&"} <= set(
            ElementTree.parse(tmp_path / "names.svg").getroot().itertext()
        )


def test_given_axes_are_drawn_on():
    figure = matplotlib.figure.Figure()
    left, right = figure.subplots(1, 2)
    assert plots.posterior(COINS, "01", ax=right) is figure
    assert (len(left.lines), len(right.lines)) == (0, 2)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: plots.worst_by_length("n"), "no table"),
        (lambda: plots.worst_by_length(ei.table({"a": "n"}, lengths=[1]), bounds=["b"]), "no column 'b'"),
        (lambda: plots.error_probability(644), "no sample size"),
        (lambda: plots.posterior(ei.KT(), "01"), "no posterior"),
        (lambda: plots.posterior(COINS, ""), "empty"),
        (lambda: plots.chain(ei.KT()), "no table of states"),
        (lambda: plots.chain(ei.Markov({f"{k:05b}": [1, 0] for k in range(32)})), "32 states.*Graphviz"),
        (lambda: plots.chain(CHAIN, ax=[]), "ax= is a list"),
    ],
)
def test_bad_input(draw, message):
    with pytest.raises(ei.InvalidInput, match=message):
        draw()


def test_matplotlib_loads_on_use_and_pyplot_never():
    script = """
import sys
import exactinduct as ei
assert "matplotlib" not in sys.modules
sys.modules["matplotlib"] = None
try:
    ei.plots
except ei.Error as error:
    print(error)
del sys.modules["matplotlib"]
print(ei.plots.chain(ei.Uniform())._repr_png_()[1:4], "matplotlib.pyplot" in sys.modules)
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=300)
    assert ran.stdout == "A plot needs Matplotlib. Run: pip install 'exactinduct[plot]'\nb'PNG' False\n"


@pytest.mark.parametrize(
    "command",
    [
        ["table", "Ent(KT())", "--up-to", 3],
        ["score", "0110", "--model", "KT()", "--model", "Laplace()", "--json"],
        ["sample-size", "Bernoulli(1/9)", "Bernoulli(8/9)"],
        ["convert", repr(CHAIN), "-", "--to", "dot"],
    ],
    ids=lambda command: command[0],
)
def test_the_plot_option(command, cli):
    Path("old.png").write_text("mine")
    for name, message in (
        ("old.png", "exists already"),
        ("a.jpeg", ".png, .pdf or .svg"),
        ("no/a.png", "no folder"),
    ):
        ran = cli(*command, "--plot", name)
        assert (ran.status, ran.out) == (2, "") and message in ran.err
    assert Path("old.png").read_text() == "mine"
    assert cli(*command, "--plot", "old.png", "--force") == cli(*command)
    assert Path("old.png").read_bytes().startswith(PNG)


def test_a_chain_file_is_drawn_without_a_target(cli):
    Path("chain.csv").write_text(",a,b\na,1/3,2/3\nb,1,0\n")
    assert cli("convert", "chain.csv", "--plot", "chain.PDF").status == 0
    assert Path("chain.PDF").read_bytes().startswith(b"%PDF")
    assert "no TARGET" in cli("convert", "chain.csv").err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["score", "01", "--model", "KT()"], "several models"),
        (["score", "two.fasta", "--model", "[KT('AC'), Laplace('AC')]"], "--record"),
        (["table", "n", "--up-to", 2, "--output", "a.png"], "its own file"),
        (["convert", "Uniform()", "a.png", "--to", "dot"], "its own file"),
    ],
)
def test_a_plot_that_cannot_be_drawn(command, message, cli):
    Path("two.fasta").write_text(">a\nAC\n>b\nCA\n")
    ran = cli(*command, "--plot", "a.png")
    assert ran.status == 2 and message in ran.err and not Path("a.png").exists()
