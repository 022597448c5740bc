import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

import ifusion
from ifusion.errors import InputError
from ifusion.tables.read import reader as tables
from ifusion.tables.read import workbooks
from ifusion.tables.read.views import read_views

CLEAN = """UserId,PageID,RT,SC,PS,CD,ER,Words,Title
003,00043,12.5,4,T,0.81,4,1200,Café
003,00044,1234.25,0,F,,,80,"One, two"
NA,None,3,1,,0,1,25000,NA
"""
SEMICOLONS = """UserId;PageID;RT;SC;PS;CD;ER;Words;Title
003;00043;12,5;4;WAHR;0,81;4;1.200;Café
003;00044;1.234,25;0;FALSCH;;;80;One, two
NA;None;3;1;;0;1;25.000;NA
"""
EXPECTED = pd.DataFrame(
    {
        "UserId": ["003", "003", "NA"],
        "PageID": ["00043", "00044", "None"],
        "RT": [12.5, 1234.25, 3],
        "SC": [4.0, 0, 1],
        "PS": pd.array([True, False, None], "boolean"),
        "CD": [0.81, np.nan, 0],
        "ER": [4, np.nan, 1],
        "Words": [1200.0, 80, 25000],
        "Title": ["Café", "One, two", "NA"],
    }
)
HEADER, BODY = CLEAN.split("\n", 1)
SAME_TABLE = {
    "clean": CLEAN,
    "Li's header": CLEAN.replace("RT", "RT(sec)"),
    "other names": CLEAN.replace("UserId,PageID,RT,SC", "user id ,PAGE_ID,rt_sec,sc"),
    "other flags": CLEAN.replace(",T,", ",yes,").replace(",F,", ",0,"),
    "NA": CLEAN.replace("F,,,", "F,NA,n/a,"),
    "whole numbers with a point": CLEAN.replace(",4,1200", ",4.0,1.2e3"),
    "thousands": CLEAN.replace("1234.25", '"1,234.25"').replace("1200", '"1,200"').replace("25000", '"25,000"'),
    "full-width digits": CLEAN.replace("12.5", "１２．５"),
    "quoted decimal commas": CLEAN.replace("12.5", '"12,5"').replace("1234.25", '"1234,25"'),
    "semicolons": SEMICOLONS,
    "spaces between thousands": SEMICOLONS.replace(".", "\u202f"),
    "tabs": SEMICOLONS.replace(";", "\t"),
    "separator line": "sep=;\n" + SEMICOLONS,
    "title rows": "Study 4,,,,,,,,\nExported by,me\n\n" + CLEAN,
    "units": f"{HEADER}\n,,s,count,,0-1,1-5,,\n{BODY}",
    "no units": f"{HEADER}\n,,-,-,,-,-,,\n{BODY}",
    "totals": CLEAN + "Total,,1249.75,5,,,,,\n",
    "joined files": CLEAN.replace("NA,None", f"\ufeff{HEADER}\nNA,None"),
    "a comment at the end": CLEAN + "# end of export\n",
    "empty rows": CLEAN.replace("Café\n", "Café\n\n  \n,,,,,,,,\n") + ",,\n\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator below the header": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "spaces": CLEAN.replace(",", ", ").replace("One,  two", "One, two"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
}


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "views.csv").write_bytes(text.encode(encoding) if isinstance(text, str) else text)
        return tmp_path / "views.csv"

    return save


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows, 1):
                sheet.write_row(number, 1, row)
    return path


@pytest.mark.parametrize("form", SAME_TABLE)
def test_a_table_reads_the_same_however_it_was_saved(saved, form):
    pd.testing.assert_frame_equal(ifusion.read_views(saved(SAME_TABLE[form])), EXPECTED)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings_need_no_option_and_a_guess_is_told(saved, encoding):
    views = read_views(saved(CLEAN, encoding))
    pd.testing.assert_frame_equal(views, EXPECTED)
    assert ["Windows-1252" in note for note in views.attrs["notes"]] == [True] * (encoding == "cp1252")


def test_another_encoding_can_be_named(saved):
    file = saved(CLEAN.replace("Café", "Кафе"), "cp1251")
    assert read_views(file, "cp1251")["Title"][0] == "Кафе"
    with pytest.raises(InputError, match="line 2: this is not utf-8"):
        read_views(file, "utf-8")
    with pytest.raises(InputError, match="is not an encoding"):
        read_views(file, "klingon")


def test_a_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    rows = [
        ["My study"],
        [],
        list(EXPECTED),
        *EXPECTED.astype(object).where(EXPECTED.notna(), None).to_numpy().tolist(),
    ]
    file = workbook(tmp_path / "views.XLSX", cover=[["Read me"] * 20] * 20, data=rows)
    pd.testing.assert_frame_equal(read_views(file), EXPECTED)
    rows[4][6] = 7
    with pytest.raises(InputError, match="line 6: ER is 7"):
        read_views(workbook(file, data=rows))


def test_in_a_workbook_a_number_is_a_number_and_text_is_judged_like_csv(tmp_path):
    header = ["UserId", "PageID", "RT", "CD", "Words"]
    views = read_views(workbook(tmp_path / "v.xlsx", data=[header, [3, "a", 1.234, "0,5", "1.400"]]))
    assert views.iloc[0].tolist() == ["3", "a", 1.234, 0.5, 1400]
    with xlsxwriter.Workbook(tmp_path / "v.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, header)
        sheet.write_row(1, 0, ["u", "a"])
        sheet.write_formula(1, 2, "=1/0", None, "#DIV/0!")
    with pytest.raises(InputError, match="line 2: RT is '#DIV/0!'"):
        read_views(tmp_path / "v.xlsx")


def test_parquet_a_folder_and_a_frame(tmp_path):
    EXPECTED.to_parquet(tmp_path / "views.parquet")
    (tmp_path / "page_views.csv").write_text(CLEAN, "utf-8")
    for source in (tmp_path / "views.parquet", str(tmp_path), EXPECTED):
        pd.testing.assert_frame_equal(read_views(source), EXPECTED)
    pd.testing.assert_frame_equal(read_views(EXPECTED.set_index(["UserId", "PageID"])).reset_index(drop=True), EXPECTED)


def test_a_frame_as_pandas_reads_it_is_converted_and_left_alone():
    given = pd.DataFrame(
        {"userid": [1, 2], "PageID": [7.0, 8.0], "RT": ["1,5", None], "PS": [True, None], "x": [[], {}]}
    )
    before = given.copy()
    views = read_views(given)
    assert views.iloc[0].tolist() == ["1", "7", 1.5, True, []]
    pd.testing.assert_frame_equal(given, before)
    assert read_views(given.iloc[:0]).dtypes.equals(views.dtypes)
    with pytest.raises(InputError, match="The table, row 2: RT is -1"):
        read_views(given.assign(RT=[1, -1]))


def test_other_units_and_zones_are_converted(saved):
    views = read_views(saved("UserId,PageID,RT (ms),Start\na,b,1500,2026-01-01 10:00:00+05:30\n"))
    assert views.iloc[0].tolist() == ["a", "b", 1.5, "2026-01-01T04:30:00Z"]
    assert "from ms to seconds" in views.attrs["notes"][0]


def test_unknown_columns_stay_text_unless_they_are_signals_or_have_decimal_commas(saved):
    file = saved("UserId;PageID;Dwell;Zip;Score\na;b;12;01234;0,5\na;c;NA;99999;2\n")
    views = read_views(file, signals=["Dwell"])
    assert views.iloc[0].tolist() == ["a", "b", 12.0, "01234", 0.5]
    with pytest.raises(InputError, match="lacks an indicator"):
        read_views(file)


def test_somebody_called_sum_is_not_a_total(saved):
    assert len(read_views(saved("UserId,PageID,RT\nLi,1,2\nSum,2,3\n"))) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace(",0,1,25000", ",0,7,25000"), "line 4: ER is 7, but a rating is a whole number"),
        (CLEAN.replace(",4,1200", ",3.5,1200"), "line 2: ER is 3.5"),
        (CLEAN.replace("1234.25", "-2"), "line 3: RT is -2, but it cannot be negative"),
        (CLEAN.replace("0.81", "81"), "line 2: CD is 81, but it must be from 0 to 1"),
        (CLEAN.replace("1234.25", "long"), "line 3: RT is 'long', which is not a number"),
        (CLEAN.replace("1234.25", "inf"), "line 3: RT is 'inf', which is not a"),
        (CLEAN.replace(",F,", ",maybe,"), "line 3: PS is 'maybe'"),
        (CLEAN.replace("00044", " "), "line 3: PageID is empty"),
        (CLEAN.replace("PageID", "Page"), "line 1: the header lacks the column PageID. It has 'UserId', 'Page',"),
        (CLEAN.replace("SC", "rt"), "both 'RT' and 'rt' mean RT"),
        (CLEAN.replace("SC", "RT"), "2 columns are called 'RT'"),
        (CLEAN.replace("RT", "RT (fortnights)"), "unit of 'RT (fortnights)' is not understood"),
        (CLEAN.replace("1234.25", "1234,25"), "line 3: this row has 10 cells, but the header has 9"),
        (CLEAN + "#4,00045\n", "line 5: this row has 2 cells"),
        (CLEAN[:-14], "line 4: this row has 5 cells"),
        (CLEAN.replace('two"', "two"), "line 3: a quotation mark is opened here"),
        ("Title\n\n" + CLEAN.replace("Café", '"a\n\nb"\n\n,,,,,,,,').replace(",F,", ",x,"), "line 9: PS is 'x'"),
        (HEADER, "a header but no rows"),
        ("", "the file is empty"),
        (b"PK\x03\x04 cut short", "cannot be read as a workbook"),
        (b"PAR1 cut short", "Parquet file is damaged"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not a"),
        ("UserId,PageID,RT" + ",x" * 2000 + "\n", "more than 2,000 columns"),
    ],
    ids=lambda value: repr(value)[-24:],
)
def test_a_bad_table_gets_its_line_and_the_cause(saved, text, message):
    with pytest.raises(InputError) as refused:
        read_views(saved(text))
    assert "views.csv" in str(refused.value)
    assert message in str(refused.value)


def test_what_is_not_there_or_too_large_is_refused(tmp_path, saved, monkeypatch):
    with pytest.raises(InputError, match="no such file"):
        read_views(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="not a data set"):
        read_views(tmp_path)
    with pytest.raises(InputError, match="longer than 4 MB"):
        read_views(saved(CLEAN + "a,b,1,1,T,1,1,1," + "x" * 9_000_000))
    with zipfile.ZipFile(tmp_path / "large.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet", bytes(2000))
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more than"):
        read_views(tmp_path / "large.xlsx")
    monkeypatch.setattr(tables, "MAX_FILE_BYTES", 10)
    with pytest.raises(InputError, match="larger than"):
        read_views(saved(CLEAN))


@pytest.mark.parametrize("name", ["news", "news-after-task", "search", "webcam"])
def test_public_sets_read_as_pandas_reads_them(shared, name):
    file = shared / "data" / "ratings" / f"{name}.csv"
    theirs = pd.read_csv(file, dtype=dict.fromkeys(["UserId", "PageID", "SessionId"], "str"))
    pd.testing.assert_frame_equal(read_views(file).drop(columns="PS"), theirs.drop(columns="PS"), check_dtype=False)
