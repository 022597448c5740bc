import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifusion.errors import InputError
from ifusion.tables.export.writer import write_table
from ifusion.tables.read.raw_table import folded
from ifusion.tables.read.reader import read_table
from ifusion.tables.read.views import read_views

CATALOG = [["id", "title", "tags", "price"], ["007", "None", "a;b;c", "1,5"], ["8", "A, B", "d;e", "2"]]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("above", [[], [["Our books"], ["Printed", "today"], []]])
def test_a_table_of_unknown_columns(tmp_path, separator, above):
    with (tmp_path / "catalog").open("w", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(above + CATALOG)
    table = read_table(tmp_path / "catalog")
    assert [list(table.cells), *table.cells.to_numpy().tolist()] == CATALOG
    assert f"line {len(above) + 3}: why" in str(table.error("why", 1))


def test_row_names_without_a_heading_are_kept(tmp_path):
    (tmp_path / "t.csv").write_text(",genre\n0,crime\n1,poetry\n")
    assert read_table(tmp_path / "t.csv").cells.to_dict("list") == {"Column1": ["0", "1"], "genre": ["crime", "poetry"]}


def test_labels_that_look_alike_are_alike():
    labels = folded(pd.Series(["Café", "cafe\u0301", "ＣＡＦÉ.", "cafe", None]))
    assert pd.factorize(labels)[0].tolist() == [0, 0, 0, 1, -1]


def test_how_values_are_written(capsysbinary):
    frame = pd.DataFrame(
        {
            "id": ["003", 'é,"', None],
            "n": [2.0, 0.1, np.nan],
            "big": [1e15, -3.0, np.nan],
            "flag": pd.array([True, False, None], "boolean"),
            "=kind": pd.Categorical(["=1", None, "-5"]),
            "mixed": [1.0, "a", True],
        }
    )
    write_table(frame, None)
    assert capsysbinary.readouterr().out.decode().splitlines() == [
        "id,n,big,flag,'=kind,mixed",
        "003,2,1000000000000000,T,'=1,1",
        '"é,""",0.1,-3,F,,a',
        ",,,,-5,T",
    ]


def test_a_long_table_is_written_whole(tmp_path):
    frame = pd.DataFrame({"a": np.arange(250_001), "b": np.arange(250_001) / 8})
    write_table(frame, tmp_path / "t.csv")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "t.csv"), frame)


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    with pytest.raises(InputError, match="cannot be written"):
        write_table(pd.DataFrame({"a": [1]}), tmp_path)


ids = st.text("ab01=+-@'\",;\n\t #é字", min_size=1, max_size=6).filter(lambda text: text == text.strip())


@given(st.lists(st.tuples(ids, ids, st.floats(0, 1e12)), min_size=1, max_size=6))
def test_what_is_written_is_read_back_and_is_no_formula(tmp_path_factory, rows):
    file = tmp_path_factory.getbasetemp() / "round-trip.csv"
    write_table(pd.DataFrame(rows, columns=["UserId", "PageID", "RT"]), file)
    assert list(read_views(file).itertuples(index=False, name=None)) == rows
    with file.open(encoding="utf-8", newline="") as text:
        for cell in (cell for row in csv.reader(text) for cell in row):
            assert cell[0] not in "=+-@" or cell == "-" or cell[1:].replace(".", "").isdigit()


@given(st.text('ab1,;"\n\r\t #.\0', max_size=40), st.sampled_from(["", "UserId,PageID,RT\n"]))
def test_any_text_gives_a_table_or_a_message(tmp_path_factory, text, header):
    file = tmp_path_factory.getbasetemp() / "any.csv"
    file.write_bytes((header + text).encode())
    try:
        table = read_table(file, expected=["UserId", "PageID"])
    except InputError as error:
        assert "any.csv" in str(error)
    else:
        assert ", line " in str(table.error("the last row", len(table.cells) - 1))
