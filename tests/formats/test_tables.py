import csv
import re
from fractions import Fraction as F
from io import BytesIO, StringIO
from itertools import groupby
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactinduct as ei
from exactinduct.exact import fraction
from exactinduct.formats import tables
from exactinduct.formats.tables import read_table, text_cell


def numbers(text, *names):
    notes = []
    header, rows = read_table(BytesIO(text.encode()), report=notes.append).numbers(*names)
    return header, [[*map(fraction, row)] for row in rows], notes


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n0.1,2\n-3,0.25\n",
        "\ufeffx,y\r\n0.1,2\r\n\r\n-3,0.25",
        "x,y\r0.1,2\r-3,0.25\r",
        "x;y\n0,1;2\n-3;0,25\n",
        "sep=;\nx;y\n0,1;2\n-3;25%\n",
        'x,y\n"0,1",2\n\u22123,"0,25"\n',
        "x\ty\n1/10\t2\n-3\t2.5e-1\n",
        "  x    y\n 0.1   2\n -3  .25\n",
        "x, y,,\n0.1, 2,,\n,,,\n-3, 0.25,,\n",
        ",x,y\n0,0.1,2\n1,-3,0.25\n",
        '"x" "y"\n"1" 0.1 2\n"2" -3 0.25\n',
    ],
)
def test_each_way_of_saving_gives_the_same_numbers(text):
    assert numbers(text)[:2] == (["x", "y"], [[F(1, 10), 2], [-3, F(1, 4)]])


def test_a_title_is_left_out_and_reported():
    header, rows, notes = numbers("Our points,\n,\nx,y\n1,2\n3,4\n", "Y")
    assert (header, rows) == (["y"], [[2], [4]])
    assert notes == ["the text, line 1: read 'Our points' as a title, not as data."]


def test_a_table_needs_no_header():
    assert numbers("1,2\n3,4\n")[:2] == (None, [[1, 2], [3, 4]])


def test_the_file_says_what_three_digits_after_a_mark_mean():
    assert numbers("x;y\n1,234;0,5\n")[1] == [[F(1234, 1000), F(1, 2)]]
    assert numbers("x,y\n1.234,2\n")[1] == [[F(1234, 1000), 2]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('x,y\n"1,234",2\n', "line 2: 1,234 may be a decimal or have a thousands separator"),
        ("x;y\n1.234;0,5\n", "line 2: 1.234 may be a decimal"),
        ("x,y\n1,2\n3\n4,5\n6,7\n", r"line 3: \['3'\] has 1 cell"),
        ("1\n2,3\n4,5\n", r"line 1: \['1'\] has 1 cell"),
        ("x,y\n1,NA\n", "line 2: 'NA' is not a number"),
        ("x,y\n,1\n", "line 2: a cell is empty"),
        ('x,y\n1,"2\n3,4\n', "Check the quotation marks"),
        ("\n\n", "is empty"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(ei.InvalidInput, match=message):
        numbers(text)


def test_utf16_is_refused_by_name():
    with pytest.raises(ei.InvalidInput, match="not UTF-8"):
        read_table(BytesIO("x,y\n1,2\n".encode("utf-16")))


CELLS = st.sampled_from(["", " ", "a", " b ", "c,d", "e\nf"])


@given(st.lists(st.lists(CELLS, min_size=2, max_size=2) | st.just([]), max_size=8), st.integers(1, 9))
def test_a_column_is_that_of_the_rows_that_are_not_empty(rows, block):
    text, kept, notes = StringIO(), [], []
    for row in [["x", "y"], *rows, *[["z", "z"]] * 9]:
        csv.writer(text, lineterminator="\n").writerow(row)
        kept.append("".join(row).strip() and (row[1].strip(), text.getvalue().count("\n")))
    with patch.object(tables, "_LINES", re.compile(tables._LINES.pattern.replace("65536", str(block)))):
        table = tables.Table(text.getvalue(), "t", heading="y", report=notes.append)
        found = [(cell, table.line(at)) for at, cell in enumerate(table.column(1))]
    assert found == list(filter(None, kept[1:]))
    gaps = sum(not filled for filled, _ in groupby(kept, bool))
    assert [note.split(" place")[0] for note in notes] == [f"t: passed over empty rows in {gaps}"][:gaps]


@given(st.text("=+-@'\",;a", min_size=1))
def test_a_name_is_never_a_formula_and_comes_back(name):
    table = read_table(BytesIO(f"a,b\n1,{text_cell(name)}\n2,c\n".encode()))
    assert text_cell(name)[1] not in "=+-@"
    assert table.column(1) == [name, "c"]
