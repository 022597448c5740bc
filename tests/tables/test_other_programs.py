"""Tables as R, pandas, SPSS, Qualtrics and spreadsheets write them."""

import bz2
import gzip
import lzma
import re
import zipfile
from datetime import datetime

import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import ifusion
from ifusion.errors import InputError
from ifusion.fusion.splits import in_time_order
from ifusion.recommender.catalog import read_catalog
from ifusion.tables.export.formats import WRITERS
from ifusion.tables.read import reader as tables
from ifusion.tables.read.reader import read_table
from ifusion.tables.read.views import read_views

VIEWS = "UserId,PageID,RT,PS,ER,Start\n003,a,1.5,T,4,2026-01-02T10:00:00Z\nNA,b,90,F,,2026-01-03T10:00:00Z\n"
BOOKS = pd.DataFrame({"item": [3, 1, 4, 2], "title": list("wxyz"), "genre": ["crime", "poetry", "crime", "poetry"]})
SEEN = pd.DataFrame({"UserId": "u", "PageID": [1, 3], "RT": [60, 2]})


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "table").write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / "table"

    return save


def views(**columns):
    return read_views(pd.DataFrame(columns).assign(UserId="u", PageID="p", SC=1))


def test_row_numbers_are_not_ids(saved, tmp_path):
    clean = ifusion.recommend(BOOKS, SEEN)
    assert clean["PageID"].tolist() == ["2", "4"]
    twice = pd.read_csv(saved(BOOKS.to_csv()))
    BOOKS.to_excel(tmp_path / "books.xlsx")
    texts = [BOOKS.to_csv(), twice.to_csv(), BOOKS.set_axis([9, 2, 2, 7]).to_csv(), BOOKS.rename_axis("X").to_csv()]
    for text in [*texts, BOOKS.to_csv(sep="\t", index_label=False), BOOKS.to_csv(sep=" ", index_label=False)]:
        pd.testing.assert_frame_equal(ifusion.recommend(saved(text), SEEN), clean)
    for source in (twice, BOOKS.reset_index(), tmp_path / "books.xlsx"):
        pd.testing.assert_frame_equal(ifusion.recommend(source, SEEN), clean)


def test_ids_without_a_heading_stay_ids(saved):
    file = saved(BOOKS.set_index("item").rename_axis(None).to_csv())
    pd.testing.assert_frame_equal(ifusion.recommend(file, SEEN), ifusion.recommend(BOOKS, SEEN))
    assert ifusion.recommend(file, SEEN.assign(PageID=["x", "w"]))["PageID"].tolist() == ["z", "y"]


def test_row_numbers_never_stand_in_for_ids_that_do_not_match(saved):
    with pytest.raises(InputError, match=r"no PageID is in the catalog.*row numbers"):
        ifusion.recommend(saved(BOOKS.assign(item=["003", "001", "004", "002"]).to_csv()), SEEN)


@pytest.mark.parametrize("separator", " \t,")
def test_a_catalog_from_write_table(saved, separator):
    text = r""""id"|"title"|"author"|"price"|"added"
"1"|"a1"|"Say \"hi\""|NA|1.5|2026-01-02 10:00:00
"2"|"NA"|"None"|"B C"|NA|NA
"3"|"c3"|"NA"|NA|1e+05|2026-01-03 00:00:00
"4"|"d4"|"D"|"B C"|2|NA
"""
    catalog = read_catalog(saved(text.replace("|", separator)))
    assert catalog.ids.tolist() == ["a1", "NA", "c3", "d4"]
    assert catalog.titles().tolist() == ['Say "hi"', "None", "NA", "D"]
    assert [(each.name, each.values.tolist()) for each in catalog.texts] == [("author", ["B C"])]
    assert catalog.numbers[0].numbers[2] == 100_000


@pytest.mark.parametrize("missing", ["NA", "N/A", "nan", "<NA>", "NULL", "None", "-"])
def test_a_missing_value_is_not_shared(missing):
    def ranked(empty, **options):
        return ifusion.recommend(BOOKS.assign(author=["A", empty, empty, "A"]), SEEN, **options)

    pd.testing.assert_frame_equal(ranked(missing), ranked(None))
    assert ranked(missing, where=f"author={missing}")["PageID"].tolist() == ["4"]
    assert views(SessionId=[missing])["SessionId"].isna().all()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((name, 90_000) for name in ("RT_ms", "RT.ms.", "RT..ms.", "rtMillis", "RT in ms", "RT [msec]", "RT/ms")),
        *(("RT (in minutes)", 1.5), ("RT_min", 1.5), ("RT.s.", 90), ("RT_µs", 9e7), ("RT", pd.Timedelta("90s"))),
    ],
)
def test_units_in_headings(name, value):
    assert views(**{name: [value]})["RT"].tolist() == [90]


def test_near_misses_are_named():
    for name in ("RT_total", "meanRT", "RT_m", "Reading time (ms)"):
        with pytest.raises(InputError, match=re.escape(f"{name!r} looks like it")):
            views(**{name: [1]})
    assert "no column Start. If 'StartDate'" in views(StartDate=[1]).attrs["notes"][0]
    assert views(RT=[2], RT_ms=[2001], Report=[1]).iloc[0, :2].tolist() == [2, 2001]


def test_percentages():
    read = views(CD=["26%", "7,5 %"], ScrollDepth_pct=["26", "100"])
    assert read[["CD", "ScrollDepth"]].to_numpy().tolist() == [[0.26, 0.26], [0.075, 1]]


@pytest.mark.parametrize(
    "spelling",
    [
        *("%m/%d/%Y %I:%M:%S %p", "%d/%m/%Y %H:%M:%S", "%d.%m.%y, %H:%M:%S Uhr", "%Y/%m/%d %H:%M:%S"),
        *("%a, %d %b %Y %H:%M:%S", "%B %d, %Y at %I:%M:%S %p", "%d-%b-%Y %H:%M:%S", "%Y-%m-%d %H:%M:%S"),
    ],
)
@given(st.lists(st.datetimes(datetime(1990, 1, 1), datetime(2060, 1, 1)), max_size=5))
def test_dates_in_any_spelling(spelling, times):
    times = [datetime(2026, 1, 31), *times]
    read = views(Start=[time.strftime(spelling) for time in times])
    assert read["Start"].tolist() == [time.isoformat(timespec="seconds") for time in times]


def test_a_spreadsheets_day_numbers_are_dates():
    assert views(Start=["46035.4166666667"])["Start"].tolist() == ["2026-01-13T10:00:00"]


@pytest.mark.parametrize(
    ("starts", "order"),
    [
        (["2026-03-01", None, "2026-01-01", "NA", "2026-02-01"], [2, 3, 4, 0, 1]),
        (["3. März 2026", "1. Dezember 2025", "2 févr. 2026"], [1, 2, 0]),
        (["01.02.2026", "02.01.2026"], [1, 0]),
        (["1/2/2026 10:00", "1/2/2026 9:00", ""], [1, 2, 0]),
        (["2026-01-01T10:00:00.5Z", "2026-01-01T10:00:00Z", "2026-01-01T11:00+02:00"], [2, 1, 0]),
        (["46000,5", "9999,25", "45999,75"], [1, 2, 0]),
        ([datetime(2026, 1, 2), datetime(2026, 1, 1, 5), None], [1, 2, 0]),
    ],
)
def test_views_are_ordered_by_their_dates(starts, order):
    assert in_time_order(read_views(views(Start=starts))).tolist() == order


@pytest.mark.parametrize(
    ("starts", "cause"),
    [
        (["01/02/2026", "02/01/2026"], "row 1: Start is '01/02/2026', which is ambiguous"),
        (["13/02/2026", "02/13/2026"], "row 2: Start has the day first in '13/02/2026', but the month first"),
        (["2026-01-01", "soon"], "row 2: Start is 'soon', which is not understood"),
        ([datetime(2026, 12, 1), "1/13/2026"], "a spreadsheet has swapped day and month"),
        (["26-01-15", "26-01-16"], "not understood"),
    ],
)
def test_unclear_dates_are_refused_where_order_matters(starts, cause):
    with pytest.raises(InputError, match=cause):
        views(Start=starts)
    assert len(ifusion.recommend(BOOKS, SEEN.assign(Start=starts))) == 2


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_packed_files(saved, pack, monkeypatch):
    clean = read_views(saved(VIEWS))
    pd.testing.assert_frame_equal(read_views(saved(pack(VIEWS.encode()))), clean)
    with pytest.raises(InputError, match="damaged or cut short"):
        read_views(saved(pack(VIEWS.encode())[:-12]))
    monkeypatch.setattr(tables, "MAX_FILE_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more than"):
        read_views(saved(pack(VIEWS.encode() * 100)))


@pytest.mark.parametrize("kind", WRITERS)
def test_a_data_set_in_each_format_is_read_back(saved, tmp_path, kind):
    clean = read_views(saved(VIEWS))
    WRITERS[kind]({"page_views": clean}, tmp_path)
    pd.testing.assert_frame_equal(read_views(tmp_path), clean)


def test_a_catalog_from_spss(saved, tmp_path):
    labels = {"genre": {1.0: "crime", 2.0: "poetry"}}
    pyreadstat.write_sav(BOOKS.assign(genre=[1.0, 2, 1, 2]), tmp_path / "b.sav", variable_value_labels=labels)
    pd.testing.assert_frame_equal(ifusion.recommend(tmp_path / "b.sav", SEEN), ifusion.recommend(BOOKS, SEEN))
    with pytest.raises(InputError, match="SPSS file is damaged"):
        read_table(saved((tmp_path / "b.sav").read_bytes()[:200]))


@pytest.mark.parametrize("imports", ["", ",".join(['"{""ImportId"":""x""}"'] * 6) + "\n"])
def test_qualtrics_rows_of_labels(saved, imports):
    labels = 'User ID,Page ID,Time spent,"Did you print,\nor save it?",How interesting?,When\n'
    clean = read_views(saved(VIEWS))
    pd.testing.assert_frame_equal(read_views(saved(VIEWS.replace("\n", f"\n{labels}{imports}", 1))), clean)


@pytest.mark.parametrize("stray", ["A1048576", "XFD1048576", "XFD9", "C5000"])
def test_a_stray_cell_is_skipped(tmp_path, stray):
    with xlsxwriter.Workbook(tmp_path / "b.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([list(BOOKS), *BOOKS.to_numpy().tolist()]):
            sheet.write_row(number, 0, row)
        sheet.write(stray, "x")
    table = read_table(tmp_path / "b.xlsx")
    assert table.cells.astype({"item": int}).to_dict("list") == BOOKS.to_dict("list")
    assert "stray cells" in table.notes[0]


def test_a_stray_cell_in_an_opendocument_sheet(tmp_path):
    def row(*words, before=""):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        return f"<table:table-row>{before}{''.join(map(cell.format, words))}</table:table-row>"

    empty = '<table:table-cell table:number-columns-repeated="16383"/>'
    gap = f'<table:table-row table:number-rows-repeated="1048573">{empty}</table:table-row>'
    rows = row("id", "genre") + row("a", "crime") + gap + row("x", before=empty)
    with zipfile.ZipFile(tmp_path / "b.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<office:body><table:table table:name="a">{rows}</table:table></office:body>')
    assert read_table(tmp_path / "b.ods").cells.to_dict("list") == {"id": ["a"], "genre": ["crime"]}
