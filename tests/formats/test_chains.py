import warnings
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction as F
from io import BytesIO, StringIO
from itertools import pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactinduct as ei
from exactinduct.formats.chains import chain_text
from exactinduct.formats.dot import statements

DRN = """// Exported by storm
@type: DTMC
@value_type: rational
@parameters

@reward_models

@nr_states
2
@nr_choices
2
@model
state 0 init
\taction 0
\t\t0 : 1/3
\t\t1 : 2/3
state 1 one
\taction 0
\t\t0 : 1
"""
DOT = """digraph chain {
q0 [label="a"]; q1 [label="b"];
q0 -> q0 [label=0.25]; q0 -> q1 [label=0.75]; q1 -> q0 [label=1.0];
__start0 [shape=none, label=""]; __start0 -> q0 [label=""];
}"""


def read(text, format="csv", notes=None, **options):
    return ei.read_chain(
        BytesIO(text.encode()), format=format, report=([] if notes is None else notes).append, **options
    )


def running(first, second, p=F(1, 3)):
    return ei.Markov({first: [p, 1 - p], second: [1, 0]}, first + second)


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        (",a,b\na,0.25,0.75\nb,1.0,0.0\n", "ab"),
        ("from,a,b\na,0.25,0.75\nb,1.0,0.0\n", "ab"),
        (",b,a\nb,0,1\na,0.75,0.25\n", "ab"),
        (",B,A\na,0.75,0.25\nb,0,1\n", "ab"),
        ('"","a","b"\n"a",0.25,0.75\n"b",1,0\n', "ab"),
        ('"";"a";"b"\n"a";0,25;0,75\n"b";1;0\n', "ab"),
        ('"a" "b"\n"a" 0.25 0.75\n"b" 1 0\n', "ab"),
        ('"","V1","V2"\n"1",0.25,0.75\n"2",1,0\n', "12"),
        ("a,b\n0.25,0.75\n1.0,0.0\n", "ab"),
        ("# a,b\n0.25,0.75\n1.0,0.0\n", "ab"),
        ("1,2\n0.25,0.75\n1.0,0.0\n", "12"),
        ("a,1/4,3/4\nb,1,0\n", "ab"),
        (",0,1\n0,0.25,0.75\n1,1.0,0.0\n", "01"),
        ("2.500000000000000000e-01 7.500000000000000000e-01\n1.0e+00 0.0e+00\n", "01"),
        ("\ufeffWeather,,\r\n,,\r\n,a,b\r\na,25%,75%\r\nb,100%,0%\r\n,,\r\n", "ab"),
    ],
)
def test_matrices_as_they_are_saved(text, symbols):
    assert read(text) == running(*symbols, F(1, 4))


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("# Transitions\n2 3\n0 0 1/3\n0 1 2/3 go\n1 0 1\n", "tra"),
        ("2 4\n0 0 1/3\n0 1 1/3 go\n0 1 1/3 run\n1 0 1\n", "tra"),
        ("DTMC\r\n0 0 1/3\r\n\r\n0 1 2/3\r\n1\t0\t1", "tra"),
        (DRN, "drn"),
        (DRN.replace("0 init", "0 [2, 1/2] init").replace("action 0", "action __NOLABEL__ [0]"), "drn"),
        (
            'digraph { node [label="\\N"]; 0 -> 0 [label=1/3]; { 0 -> 1 [label="2/3"] } 1 -> 0 [label=10e-1] }',
            "dot",
        ),
    ],
)
def test_the_running_example(text, format):
    assert read(text, format) == running("0", "1")


def test_dot():
    assert read(DOT, "dot") == running("a", "b", F(1, 4))
    assert read(DOT.replace('-> q0 [label=""', '-> q1 [label=""'), "dot").predict() == {"a": 1, "b": 0}


def test_dot_as_graphviz_rewrites_it():
    text = """strict DiGraph "a b" { graph [alphabet="b a", label=<x<br/>//>]; subgraph s { alphabet=c }
        a:n -> a:e:s [color=red; label="0.2" + "5"][x=y] a -> b [label="0.7\\\n5"] b -> a [label=1] }"""
    assert read(text, "dot") == ei.Markov({"a": ["3/4", "1/4"], "b": [0, 1]}, "ba", past="a")


IDS = st.sampled_from(["a", "é_1", "0.5", '"node"', '"a -> b; //"', r'"\"}"', "<<b>x</b>>", '"#"', '""'])
STATEMENTS = st.tuples(
    st.lists(IDS, min_size=1, max_size=3), st.dictionaries(st.sampled_from(["label", "x"]), IDS)
)


@settings(max_examples=settings().max_examples // 4)
@given(st.lists(STATEMENTS, max_size=3), st.sampled_from([" ", "\n", ' /* " */ ', " // }\n", "\n# a\n"]))
def test_dot_statements_are_those_that_pydot_finds(listed, gap):
    pydot = pytest.importorskip("pydot")
    lines = (
        f"{gap}->{gap}".join(nodes) + f"{gap}[{', '.join(f'{k}{gap}={v}' for k, v in pairs.items())}]"
        for nodes, pairs in listed
    )
    text = f"digraph{gap}{{{gap}{f';{gap}'.join(lines)}}}"
    with warnings.catch_warnings(action="ignore"):
        [graph] = pydot.graph_from_dot_data(text)
    theirs = [((node.get_name(),), node.get_attributes()) for node in graph.get_nodes()]
    theirs += [((e.get_source(), e.get_destination()), e.get_attributes()) for e in graph.get_edges()]
    ours = [
        (ends, pairs)
        for nodes, pairs in statements(text, "")
        if nodes != ["graph"]
        for ends in list(pairwise(nodes)) or [tuple(nodes)]
    ]
    assert sorted(map(repr, ours)) == sorted(map(repr, theirs))


def test_nodes_that_share_a_symbol():
    moves = {"p": {"q": F(1, 3), "r": F(2, 3)}, "q": {"p": F(1, 2), "q": F(1, 2)}, "r": {"p": 1}}
    symbols = {"p": "a", "q": "b", "r": "b"}
    nodes = "".join(f"{node} [label={symbol}];" for node, symbol in symbols.items())
    edges = "".join(f'{a} -> {b} [label="{p}"];' for a in moves for b, p in moves[a].items())
    chain = read(f"digraph {{ {nodes} {edges} __start0 -> p }}", "dot")

    def by_paths(node, rest):
        return (
            sum(p * by_paths(to, rest[1:]) for to, p in moves[node].items() if symbols[to] == rest[0])
            if rest
            else 1
        )

    assert all(chain.probability(s) == by_paths("p", s) for s in product("ab", repeat=4))


def test_rounded_rows_are_repaired_only_when_asked():
    text = ",a,b\na,0.3333333333333333,0.6666666666666666\nb,1.0,0.0\n"
    with pytest.raises(
        ei.InvalidInput, match=r"state 'a' \(line 2\) .* short by 0.0000000000000001\. .*--normalize"
    ):
        read(text)
    assert read(text, notes=(notes := []), normalize=True) == running("a", "b")
    assert len(notes) == 1 and "state 'a'" in notes[0]
    assert read("n,a,b\na,10,20\nb,7,0\n", normalize=True) == running("a", "b")
    with pytest.warns(UserWarning, match="divided it by its sum"):
        ei.read_chain(StringIO(text), format="csv", normalize=True)


@pytest.mark.parametrize("normalize", [False, True])
@pytest.mark.parametrize("text", ["1/3,1\n2/3,0\n", "0.333,1\n0.666,0\n"])
def test_a_transposed_matrix_is_never_rescaled(text, normalize):
    with pytest.raises(ei.InvalidInput, match="looks transposed"):
        read(text, normalize=normalize)


@pytest.mark.parametrize(
    ("text", "format", "message"),
    [
        ("0.3,0.7\n0.5,0.5\n1,0\n", "csv", "no square matrix"),
        ("0.3,0.7,0\n0.5,0.5,0\n", "csv", "no square matrix"),
        ("NaN,0.75\n0.4,0.6\n", "csv", "line 1: 'NaN' is not a number"),
        (",a,b\na,1,0\nc,1,0\n", "csv", "Label both with the same states"),
        (",a,a\na,1,0\na,1,0\n", "csv", "must differ"),
        (",a,b\na,2,-1\nb,1,0\n", "csv", "negative probability -1"),
        (",a,b\na,,1\nb,1,0\n", "csv", "line 2: a cell is empty"),
        ("2 3 4\n0 0 0 1\n", "tra", "an MDP"),
        ("mdp\n0 0 0 1\n", "tra", "Only a DTMC"),
        ("2 3\n0 0 1\n1 0 1\n", "tra", "promises 3 transitions, but 2 follow"),
        ("2 2\n0 2 1\n1 0 1\n", "tra", "line 2: there is no state 2"),
        ("dtmc\n0 0 1/2\n0 0 1/2\n", "tra", "line 3: .* given twice"),
        ("dtmc\n0 999999 1\n", "tra", "too short"),
        ("dtmc\n0 1 1\n", "tra", "state '1' is empty"),
        (DRN.replace("DTMC", "CTMC"), "drn", "Only a DTMC"),
        (DRN.replace("@parameters\n", "@parameters\np"), "drn", "parameters 'p'"),
        (DRN + "\taction 1\n", "drn", "second action"),
        (DRN[: DRN.index("state 1")], "drn", "state '1' is empty"),
        (DOT.replace("[label=0.25]", ""), "dot", "'q0' -> 'q0': it has no probability"),
        (DOT.replace("0.25", "0.25x"), "dot", "'0.25x' is not a number"),
        (DOT.replace("=0.25", ""), "dot", "line 3: cannot read"),
        (DOT[:-1], "dot", "ends before its closing brace"),
        ("graph { a -- a [label=1] }", "dot", "one digraph"),
        ("digraph { edge [label=1]; a -> a }", "dot", "set for every edge"),
        ("digraph { {a b} -> a [label=1] }", "dot", "group of nodes"),
        (DOT + " more", "dot", "line 5: cannot read"),
        (DOT + DOT, "dot", "one digraph"),
        ("digraph { a -> {a b} [label=0.5] }", "dot", "group of nodes"),
        ("digraph " + "{" * 40 + "}" * 40, "dot", "no states"),
        ("1", "prizm", "Did you mean prism"),
    ],
)
def test_refusals_name_the_cause(text, format, message, capsys):
    with pytest.raises(ei.InvalidInput, match=message):
        read(text, format)
    assert capsys.readouterr().out == ""


def test_a_short_file_cannot_ask_for_a_huge_table():
    for text in ("dtmc\n0 99999999999 1\n", "dtmc\n" + "".join(f"{k} 0 1\n" for k in range(5000))):
        with pytest.raises(ei.TooLarge):
            read(text, "tra")


@pytest.mark.parametrize(
    "labels", ['0="init" 1="deadlock"\n0: 1\n1: 0\n', "#DECLARATION\ninit a\n#END\n0 a\n1 init\n"]
)
def test_the_start_comes_from_the_lab_file(labels, tmp_path):
    ei.write_chain(running("0", "1"), tmp_path / "a.tra")
    (tmp_path / "a.lab").write_text(labels)
    assert ei.read_chain(tmp_path / "a.tra") == running("0", "1").given("1")
    assert ei.read_chain(tmp_path / "a.tra", start="0") == running("0", "1")


def test_writing_says_what_a_format_cannot_keep():
    chain = running("a", "b").given("b")
    for format, parts in {
        "csv": ["start='b'"],
        "storm": ["keeps no symbols", "start='1'"],
        "drn": [],
    }.items():
        chain_text(chain, format, report=(notes := []).append)
        assert all(part in note for part, note in zip(parts, notes, strict=True))
    with pytest.raises(ei.InvalidInput, match="DRN or DOT"):
        chain_text(ei.Markov({a + b: ["1/3", "2/3"] for a in "01" for b in "01"}), "csv")
    with pytest.raises(ei.InvalidInput, match="no table of states"):
        chain_text(ei.KT(), "dot")


def rows(size):
    weights = st.lists(st.integers(0, 4), min_size=size, max_size=size).filter(any)
    return weights.map(lambda row: [F(weight, sum(row)) for weight in row])


AWKWARD = st.sampled_from(
    [
        "init",
        "=1+1",
        "0.5",
        "1.0",
        "1",
        "a b",
        '"',
        "\\N",
        "&amp;",
        "%41",
        "[x]",
        "node",
        "é",
        ";",
        "#",
        "# a",
    ]
)
WORDS = st.lists(AWKWARD | st.text("ab'\\\",-", min_size=1, max_size=3), min_size=1, max_size=3, unique=True)


@st.composite
def matrices(draw, alphabets=WORDS):
    alphabet = draw(alphabets)
    return ei.Markov({(s,): draw(rows(len(alphabet))) for s in alphabet}, alphabet)


@st.composite
def chains(draw):
    alphabet, states = draw(WORDS | st.just(["\n", "\x85 "])), st.integers(0, draw(st.integers(0, 2)))
    moves = {
        q: {s: (p, draw(states)) for s, p in zip(alphabet, draw(rows(len(alphabet))), strict=True)}
        for q in range(3)
    }
    contexts = {c: draw(rows(2)) for c in ("00", "01", "10", "11")}
    kinds = [ei.Chain(moves, draw(states), alphabet), ei.Markov(contexts, past="10"), ei.IID(draw(rows(2)))]
    return draw(st.sampled_from(kinds))


def test_labels_from_a_column_of_floats():
    assert read("from,0.0,1.0\n0.0,1/3,2/3\n1.0,1,0\n") == running("0", "1")
    with pytest.raises(ei.InvalidInput, match="CSV cannot hold the symbol"):
        chain_text(ei.Uniform(["1.0", "1"]), "csv")


@given(matrices(WORDS.filter(lambda words: not set(words) <= {"1.0", "1"})))
def test_a_matrix_round_trips(chain):
    assert (
        read(chain_text(chain, "csv", report=len), alphabet=chain.alphabet, start=chain.alphabet[0]) == chain
    )


def test_an_alphabet_does_not_move_the_start():
    text = ",sun,rain\nsun,1/3,2/3\nrain,1,0\n"
    assert (
        read(text, alphabet=["rain", "sun"]).predict()
        == read(text).predict()
        == {"sun": F(1, 3), "rain": F(2, 3)}
    )


@given(matrices(st.sampled_from(["01", "012"])), st.sampled_from(["prism", "storm"]))
def test_tra_round_trips(chain, format):
    assert read(chain_text(chain, format, report=pytest.fail), "tra") == chain


@pytest.mark.parametrize("format", ["drn", "dot"])
@settings(max_examples=settings().max_examples // 2)
@given(chain=matrices() | chains())
def test_any_chain_round_trips(format, chain):
    again = read(chain_text(chain, format, report=pytest.fail), format)
    assert again.alphabet == chain.alphabet
    assert all(again.probability(s) == chain.probability(s) for s in product(chain.alphabet, repeat=3))


def test_threads_read_the_same():
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: read(DOT, "dot"), range(8))) == {running("a", "b", F(1, 4))}


def test_storm_loads_our_drn_and_agrees_exactly(tmp_path):
    stormpy = pytest.importorskip("stormpy")
    chain = ei.Chain(
        {"A": {"a": ("1/3", "A"), "b": ("2/3", "A")}, "B": {"a": ("1/7", "A"), "b": ("6/7", "A")}}, "B"
    )
    ei.write_chain(chain, path := tmp_path / "a.drn")
    model = stormpy.build_model_from_drn[stormpy.Rational](str(path))
    [formula] = stormpy.parse_properties('P=? [ F<=3 "a" ]')
    chances = stormpy.model_checking(model, formula)
    [start] = model.initial_states
    assert F(str(chances[start].value)) == 1 - chain.probability("bbb") == F(13, 21)
