import gzip
import tempfile
import tracemalloc
from io import BytesIO
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactinduct as ei
from exactinduct.formats import sources

DATA = Path(__file__).parents[3] / "shared" / "data"


def read(text, alphabet=None, name="data.txt", notes=None, **options):
    stream = BytesIO(text if isinstance(text, bytes) else text.encode())
    stream.name = name
    return ei.read_sequences(
        stream, alphabet, report=pytest.fail if notes is None else notes.append, **options
    )


@pytest.mark.parametrize(
    "text",
    [
        "01101",
        "011\n01\n",
        "\ufeff011\r\n\r\n01\r\n",
        "0 1 1 0 1",
        "0,1,1,0,1\n",
        "0; 1; 1; 0; 1",
        "0\n1\n1\n0\n1\n",
        "01 10 1",
        "0.0\n1.0\n1.0\n0.0\n1.0\n",
        "".join(f"{bit}.000000000000000000e+00\n" for bit in "01101"),
        '"0" "1" "1" "0" "1"',
        gzip.compress(b"011", mtime=0) + gzip.compress(b"01", mtime=0),
    ],
)
def test_text(text):
    assert [record.text for record in read(text, "01")] == ["01101"]


def test_with_no_alphabet_short_runs_are_words():
    assert read("0 1,1")[0].text == "011"
    assert read("01" * 10 + "\n1\n")[0].text == "01" * 10 + "1"
    for text in ("rain sun", "sun\nfog\nsun\n", "2 10 1"):
        [record] = read(text, notes=(notes := []))
        assert record.text == text.split() and "as one symbol" in notes[0]
    assert record.alphabet == ("1", "2", "10")


def test_a_separator_inside_quotes_parts_nothing():
    assert read(',symbol\n0,"|36"""\n', name="a.csv")[0].text == ['|36"']


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (",weather\n0,sun\n1,rain\n2,sun\n", {}),
        ('"","x"\n"1","sun"\n"2","rain"\n"3","sun"\n', {}),
        ('"x"\n"1" "sun"\n"2" "rain"\n"3" "sun"\n', {"column": "x"}),
        ("day;Weather;mm\n1;sun;0,5\n2;rain;1,5\n3;sun;\n", {"column": "weather"}),
        ("the weather\nsun\nrain\nsun\n", {"column": "the weather"}),
        ("sun\nrain\nsun\n", {}),
        ("sun,rain,sun\n", {}),
    ],
)
def test_csv(text, options):
    for alphabet in (["rain", "sun"], None):
        [record] = read(text, alphabet, "days.CSV", **options)
        assert (record.text, record.alphabet) == (["sun", "rain", "sun"], ("rain", "sun"))


def test_what_is_left_out_or_changed_is_reported():
    text = "Our garden\n\nweather\nSun\n\nfog\nrain\nfog\n"
    [record] = read(text, ["sun", "rain"], notes=(notes := []), column="weather", skip_unknown=True)
    assert (record.text, record.skipped) == (["sun", "rain"], 2)
    for note, part in zip(
        notes, ["as a title", "empty rows in 1", "skipped 2", "'Sun' as 'sun'"], strict=True
    ):
        assert part in note


def test_words_may_have_spaces():
    assert read("light rain, sun\nlight rain\n", ["sun", "light rain"])[0].text == [
        "light rain",
        "sun",
        "light rain",
    ]


def test_raw_keeps_every_byte():
    data = b"\x1f\x8b\xef\xbb\xbf" + bytes(range(256)) + b"\r\n"
    assert read(data, format="raw")[0].text.encode("latin-1") == data


FASTA = ">one first > record\nACGT\nacNN\n\n>two\n>three\nT-T"


@pytest.mark.parametrize("block", [1, 2, 5, 1000])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_fasta_records_stay_apart_wherever_a_block_ends(block, end):
    with patch.object(sources, "BLOCK", block):
        records = read(FASTA.replace("\n", end), "ACGT", notes=(notes := []), skip_unknown=True)
        assert [(r.name, r.text, r.skipped) for r in records] == [
            ("one", "ACGTAC", 2),
            ("two", "", 0),
            ("three", "TT", 1),
        ]
        assert notes == ["data.txt: skipped 3 symbol(s) outside the alphabet, namely ['N', '-']."]
        with pytest.raises(ei.InvalidInput, match="line 3, column 3: 'N' is not in the alphabet"):
            read(FASTA.replace("\n", end), "ACGT")
        assert read(FASTA, "T-", record="three")[0].text == "T-T"


@given(
    st.lists(st.text("ab ,?", max_size=6), max_size=5), st.integers(1, 7), st.sampled_from(["text", "words"])
)
def test_an_unknown_symbol_is_found_at_its_line_and_column(lines, block, format):
    lines = [" ".join(line) if format == "words" else line for line in ["a", *lines, "?"]]
    row = next(at for at, line in enumerate(lines) if "?" in line)
    place = f"line {row + 1}, column {lines[row].index('?') + 1}: '\\?'"
    with patch.object(sources, "BLOCK", block), pytest.raises(ei.InvalidInput, match=place):
        read("\n".join(lines), "ab", format=format)


@pytest.mark.parametrize(
    ("text", "alphabet", "options", "message"),
    [
        ("1,10,0", "01", {}, "'10' may be one symbol or 2"),
        ("1\n0\n10\n1\n", "01", {}, "'10' may be one symbol or 2"),
        ("0\n1\n1\n", "01", {"name": "a.csv"}, "may be a symbol, or the name that pandas"),
        ("a,b\n0,1\n", "01", {"name": "a.csv"}, "Choose one with --column"),
        ("day,weather\n1,sun\n", None, {"column": "wether"}, "Did you mean weather"),
        ("x\n1,0\n0,0\n", "01", {"column": "x"}, "if those commas are decimal"),
        ('x\n0\n"1,000"\n', "01", {"column": "x"}, "line 3: '1,000' is not in the alphabet"),
        ("bit\n0\n\n2\n", "01", {"name": "a.csv", "notes": []}, "line 4: '2' is not in the alphabet"),
        ("x,x\n0,1\n", "01", {"column": "x"}, "2 columns called 'x'"),
        ("day,x\n1,0\n2,\n", "01", {"column": "x"}, "line 3: a cell is empty"),
        ("day,x\n1,0\n2,5,1\n3,1\n4,1\n", "01", {"column": "x"}, "line 3: .* has 3 cell"),
        (">a\nAC>b\nGT\n", "ACGT", {"skip_unknown": True}, "line 2, column 3: '>' opens a record"),
        ("A title\n>a\nAC\n", "ACGT", {"skip_unknown": True}, "line 1, column 1: FASTA starts with"),
        (">chr1\nAC\n", "ACGT", {"record": "chr"}, "Did you mean chr1"),
        ("AC\n", "ACGT", {"record": "chr"}, "FASTA only"),
        ("@r\nAC\n+\nAC\n", "ACGT", {"name": "a.fastq", "skip_unknown": True}, "is FASTQ"),
        ("01", "01", {"format": "fast"}, "Did you mean fasta"),
        (" \n", "01", {}, "holds no symbols"),
        (gzip.compress(b"01" * 99, mtime=0)[:-9], "01", {}, "damaged gzip"),
        ("01".encode("utf-16"), "01", {}, "not UTF-8"),
    ],
)
def test_refusals_name_the_cause(text, alphabet, options, message):
    with pytest.raises(ei.InvalidInput, match=message):
        read(text, alphabet, **options)


def test_records_are_never_joined():
    with pytest.raises(ei.InvalidInput, match="2 records"):
        ei.read_sequence(BytesIO(b">a\nAC\n>b\nGT\n"))


def test_a_missing_file_or_a_folder(tmp_path):
    (tmp_path / "genome.fasta").touch()
    with pytest.raises(ei.InvalidInput, match=r"Did you mean genome\.fasta"):
        ei.read_sequence(tmp_path / "genom.fasta")
    for path in (tmp_path, tmp_path / ("long" * 100)):
        with pytest.raises(ei.InvalidInput, match=r"Cannot read|no file"):
            ei.read_sequence(path)


def test_the_size_limit_counts_unzipped_bytes():
    with ei.limits.raised(file_bytes=1000), pytest.raises(ei.TooLarge, match="file_bytes"):
        read(gzip.compress(b"0" * 10**5, mtime=0), "01")


CHARACTERS = st.characters(categories=["L", "N", "P", "S"], max_codepoint=0x500)
ALPHABETS = {
    "a.txt": st.lists(CHARACTERS | st.sampled_from(' ,;.">01'), min_size=1, unique=True),
    "a.fasta.gz": st.lists(CHARACTERS.filter(">".__ne__), min_size=1, unique=True),
    "a.bin": st.lists(st.characters(max_codepoint=255), min_size=1, unique=True),
    "a.csv": st.lists(
        st.text(CHARACTERS | st.sampled_from("=';,\"|0."), min_size=1), min_size=1, unique=True
    ),
    "a.words": st.lists(st.text(CHARACTERS, min_size=2), min_size=1, unique=True),
}


@pytest.mark.parametrize("name", ALPHABETS)
@given(data=st.data())
def test_round_trip(name, data):
    alphabet = data.draw(ALPHABETS[name])
    sequence = data.draw(st.lists(st.sampled_from(alphabet), min_size=1, max_size=9)) * data.draw(
        st.integers(1, 20)
    )
    with tempfile.TemporaryDirectory() as folder:
        ei.write_sequence(sequence, path := Path(folder, name), alphabet)
        assert list(ei.read_sequence(path, alphabet, report=pytest.fail).text) == sequence


@pytest.mark.parametrize("size", [255, 256, 257, 60_000])
def test_large_alphabets(size):
    alphabet = "".join(map(chr, range(0x10000, 0x10000 + size)))
    [record] = read(f"?{alphabet[::-1]}", alphabet, notes=[], skip_unknown=True)
    assert record.symbols.tolist() == list(reversed(range(size)))


def test_writing_refuses_what_would_be_lost(tmp_path):
    ei.write_sequence({"a": "AC", "b": "GT"}, path := tmp_path / "a.fa")
    assert path.read_text() == ">a\nAC\n>b\nGT\n"
    for sequence, name, message in [
        ("01", "a.fa", "exists already"),
        ({"a": "0", "b": "1"}, "a.txt", "only FASTA keeps them apart"),
        ("a\nb", "a.txt", "Write it as raw"),
    ]:
        with pytest.raises(ei.InvalidInput, match=message):
            ei.write_sequence(sequence, tmp_path / name)
    assert [*tmp_path.iterdir()] == [path]


def test_an_overwritten_file_stays_private(tmp_path):
    (path := tmp_path / ("a" * 250)).touch(0o600)
    before = path.stat().st_mode
    ei.write_sequence("01", path, overwrite=True)
    assert (path.read_text(), path.stat().st_mode) == ("01\n", before)


def test_a_long_record_is_held_once(tmp_path):
    (path := tmp_path / "a.fasta").write_bytes(b">a\n" + (b"ACGT" * 20 + b"\n") * 10**5)
    ei.read_sequence(BytesIO(b"0"))
    tracemalloc.start()
    record = ei.read_sequence(path, "ACGT")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(record) == 8 * 10**6 and peak < 1.5 * path.stat().st_size


@pytest.mark.skipif(not DATA.is_dir(), reason="needs the real sequences")
def test_real_files():
    for name, length in {
        "sars_cov_2_MN908947.3.fasta": 29_903,
        "phage_lambda.txt": 48_502,
        "pewee.txt": 1327,
    }.items():
        lines = (DATA / name).read_text().splitlines()
        text = ei.read_sequence(DATA / name).text
        assert (text, len(text)) == ("".join(line for line in lines if line[0] != ">"), length)
