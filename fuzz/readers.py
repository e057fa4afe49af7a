"""Fuzz one file reader with atheris. Anything but a result or an `ei.Error` is a finding.

    pip install atheris
    python fuzz/readers.py READER FOLDER -max_total_time=600 -rss_limit_mb=1500 -timeout=30

READER is sequences, matrix, tra, drn, dot or problem. FOLDER keeps the corpus, and the first input of each kind of
finding, so that one run reports them all. What is read is also written, and must read back the same.
"""

import io
import sys
import traceback
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path

import atheris

import exactinduct as ei

with atheris.instrument_imports(include=["exactinduct.formats", "tomllib"]):
    from exactinduct.formats import chains, problems, sequence_writers, sequences, sources

ALPHABETS = [None, "01", "ACGT", ["sun", "rain"], "ab ,", ["1", "10", "light rain"]]
DRN = "// alphabet: a b\n@type: DTMC\n@parameters\n\n@reward_models\nr\n@nr_states\n2\n@model\n"
SEEDS = {
    "sequences": [
        "\0\0>a b\nACgt\nNN\n>c\nA\n",
        "\1\1 0 1,1\r\n0",
        '\x33\3"","x"\n"1","sun"\n"2","rain"\n',
        "\3\1Title\n\nx\n1.0\n0.0\n",
        "\2\5 1,10,light rain",
    ],
    "matrix": [
        ",a,b\na,1/3,2/3\nb,1,0\n",
        'T\n\n"";"V1";"V2"\n"1";0,25;75%\n"2";1;0\n',
        "# c\n5e-01 .5\n1 0\n",
    ],
    "tra": ["# c\n2 3\n0 0 1/3 a\n0 1 2/3\n1 0 1\n", "dtmc\n0 0 0.25\n0 1 0.75\n1 0 1\n"],
    "drn": [
        DRN + 'state 0 [1] init a\n\taction 0\n\t\t0 : 1/3\n\t\t1 : 2/3\nstate 1 "b"\n\taction 0\n\t\t0 : 1\n'
    ],
    "dot": [
        'digraph{alphabet="a q";node[x=y];p[label="a"];p->p[label=.25];p->q[label="3/4"];q->p[label=1e0];__start0->p}'
    ],
    "problem": [
        'version=1\n[let]\np=0.1\nw=[1,"p"]\nf={family="Markov",rows={0=["p",0.9],1=[1,0]}}\n'
        '[[claim]]\nname="a"\nthat="P(f)>0"\nup_to=3\nexpect="holds"\nseconds=1\nmemory=1e9\n',
        'alphabet="01"\nlet.c={file="c.csv",start=0}\n[[evaluate]]\nof="n"\non="01"\nexpect=2\n'
        '[[table]]\ncolumns={a="n"}\nlengths="1..3:2"\n[worst]\nof="n"\nlength=2\n',
    ],
}


def quiet(_):
    pass


def sequence(data):
    how, symbols, body = (data + b"\0")[0], (data + b"\0\0")[1], data[2:]
    sources.BLOCK = 3 if symbols & 128 else 2**18
    format = [None, *sequences.FORMATS][how % 16 % 6]
    options = {
        "column": "x" if how & 32 else None,
        "record": "c" if how & 64 else None,
        "skip_unknown": how & 128,
    }
    alphabet = ALPHABETS[symbols % 16 % len(ALPHABETS)]
    records = sequences.read_sequences(io.BytesIO(body), alphabet, format=format, report=quiet, **options)
    for format in sequences.FORMATS if any(records) else ():
        with suppress(ei.Error):
            written = None
            written = sequence_writers.sequence_bytes(records, format)
        if written is not None:
            again = must(sequences.read_sequences, io.BytesIO(written), records[0].alphabet, format=format)
            assert [record.text for record in again] == [record.text for record in records]


def chain(format, data):
    found = chains.read_chain(io.BytesIO(data), format=format, normalize=len(data) % 2, report=quiet)
    again = must(chains.read_chain, io.StringIO(chains.chain_text(found, "drn")), format="drn")
    for pair in product(found.alphabet[:3], repeat=2):
        assert again.probability(pair) == found.probability(pair)


def problem(data):
    for question in problems.read_problem(io.BytesIO(data), report=quiet).questions:
        with suppress(ei.Error):
            answer = question.answer(seconds=0.05, memory="100 MB")
            question.expect is None or question.is_expected(answer)


def must(read, *arguments, **options):
    try:
        return read(*arguments, report=quiet, **options)
    except ei.Error as error:
        raise AssertionError("what was written does not read back") from error


def main():
    reader, folder, flags = sys.argv[1], Path(sys.argv[2]), sys.argv[3:]
    target = {"sequences": sequence, "problem": problem}.get(reader) or partial(chain, reader)
    (corpus := folder / reader).mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[reader]):
        (corpus / f"seed{number}").write_text(seed)

    def attempt(data):
        try:
            target(data)
        except ei.Error:
            pass
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            finding = folder / f"{reader}-{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
            if not finding.exists():
                finding.write_bytes(data)
                traceback.print_exc()

    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={folder}/{reader}-", *flags], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
