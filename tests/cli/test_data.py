import gzip
from pathlib import Path

import pytest

import exactinduct as ei

COINS = ["--model", "fair=Bernoulli(1/2)", "--model", "biased=Bernoulli(3/4)"]


def test_score(cli):
    [found] = cli("score", "1101", *COINS, "--json").objects
    assert (found["length"], found["ranking"]) == (4, [["biased"], ["fair"]])
    assert found["entropy"] == ei.ln("512/43").digits(20)
    assert found["posterior"]["fair"] == ei.Real("16/43").digits(20)
    tied = cli("score", "1", *COINS, "--weights", "3/5,2/5")
    assert [line.split()[:2] for line in tied.out.splitlines()[2:4]] == [["1", "fair"], ["1", "biased"]]


def test_a_consensus_a_list_and_one_model(cli):
    for model, ranking in {
        "Consensus({'a': KT(), 'b': Laplace()})": [["a"], ["b"]],
        "[Bernoulli(k/4) for k in [1, 3]]": [["Bernoulli('1/4')"], ["Bernoulli('3/4')"]],
        "MaxLikelihood()": [["MaxLikelihood()"]],
    }.items():
        assert cli("score", "00", "--model", model, "--json").objects[0]["ranking"] == ranking


def test_a_sequence_that_every_model_rules_out(cli):
    ran = cli("score", "01", "--model", "Bernoulli(0)", "--model", "Bernoulli(1)")
    assert ran.status == 0 and ran.out.count("inf") == 6


def test_each_record_of_a_zipped_pipe_is_scored(cli):
    piped = gzip.compress(b">a\nACNG\n>b\nt\n")
    ran = cli("score", "-", "--model", "Uniform('ACGT')", "--skip-unknown", "--json", stdin=piped)
    assert [(item["sequence"], item["length"], item["skipped"]) for item in ran.objects] == [
        ("a", 3, 1),
        ("b", 1, 0),
    ]
    assert "skipped 1" in ran.err
    assert "line 2, column 3" in cli("score", "-", "--model", "Uniform('ACGT')", stdin=piped).err


def test_a_chain_file_stands_for_a_model(cli):
    Path("m.csv").write_text(",sun,rain\nsun,0.333,0.666\nrain,1,0\n")
    Path("s.txt").write_text("rain sun")
    assert "--normalize" in cli("score", "s.txt", "--model", "m.csv").err
    ran = cli("score", "s.txt", "--model", "m.csv", "--model", "Uniform(seen)", "--normalize", "--json")
    assert ran.objects[0]["entropies"] == {
        "m.csv": ei.ln("3/2").digits(20),
        "Uniform(seen)": ei.ln(4).digits(20),
    }
    assert cli("evaluate", "P(f)", "--let", "f=m.csv", "--normalize", "--on", "s.txt").out.startswith("2/3")


def test_raw_bytes(cli):
    Path("a.txt").write_bytes(b"\xff\r\n")
    [found] = cli("score", "a.txt", "--read-as", "raw", "--model", "Uniform(bytes)", "--json").objects
    assert found["entropy"] == ei.ln(2**24).digits(20)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["score", "AC", "--alphabet", "ACGT", "--model", "KT('01')"], "alphabet='ACGT'"),
        (["score", "0", "--model", "1/2"], "no predictor"),
        (["score", "0", "--model", "KT()", "--model", "KT()"], "Two models"),
        (["score", "0", *COINS, "--weights", "1/2,1/3"], "short by 1/6"),
        (["convert", "KT()", "a.drn"], "no table of states"),
        (["convert", "Bernoulli(1/3)", "a.xyz"], "--to"),
        (["convert", "missing", "a.txt"], "no file missing"),
    ],
)
def test_bad_input(cli, arguments, message):
    ran = cli(*arguments)
    assert (ran.status, ran.out) == (2, "") and message in ran.err
    assert not [*Path().iterdir()]


def test_convert_a_chain_through_every_format(cli):
    source = "Markov({'0': [1/3, 2/3], '1': [1, 0]})"
    for target, more in [("a.dot", []), ("a.drn.gz", []), ("a.tra", ["--to", "storm"]), ("a.csv", [])]:
        assert cli("convert", source, target, *more) == (0, "", "")
        source = target
    assert cli("convert", "a.csv", "-", "--to", "prism").out == "2 3\n0 0 1/3\n0 1 2/3\n1 0 1\n"


def test_convert_a_sequence_through_every_format(cli):
    Path(source := "a.txt").write_text("0 1 1\n")
    for target in ("a.fasta.gz", "a.csv", "a.bin"):
        assert cli("convert", source, target) == (0, "", "")
        source = target
    assert Path("a.bin").read_text() == "011"
    assert cli("convert", "a.bin", "a.txt").status == 2 and Path("a.txt").read_text() == "0 1 1\n"
    assert cli("convert", "a.bin", "a.txt", "--force").status == 0 and Path("a.txt").read_text() == "011\n"


@pytest.mark.parametrize(
    ("model", "meant"),
    [
        ("KT()", ei.KT("TGCA")),
        ("f", ei.CTW(2, "TGCA")),
        (
            "MDL([f, IID([1/2, 1/4, 1/8, 1/8])])",
            ei.MDL([ei.CTW(2, "TGCA"), ei.IID(["1/2", "1/4", "1/8", "1/8"], "TGCA")]),
        ),
    ],
)
def test_the_alphabet_reaches_each_model_that_names_no_symbols(cli, model, meant):
    ran = cli("score", "ACGGTA", "--alphabet", "TGCA", "--model", model, "--let", "f=CTW(2)", "--json")
    assert ran.objects[0]["entropy"] == meant.entropy("ACGGTA").digits(20)
