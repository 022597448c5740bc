import csv
import hashlib
import json
import zipfile
from dataclasses import fields, replace
from pathlib import Path

import frictionless
import pandas as pd
import pyreadstat
import pytest
from click.testing import CliRunner

from ifusion.cli.main import main
from ifusion.errors import InputError
from ifusion.signals.columns import LI_COLUMNS
from ifusion.signals.events import Event, Kind
from ifusion.signals.recording import Page, Rating, Recording, Session
from ifusion.signals.rules import Rules
from ifusion.store.store import Store
from ifusion.tables.export.codebook import column_table
from ifusion.tables.export.dataset import export_store, write_dataset
from ifusion.tables.export.options import ExportOptions
from ifusion.tables.read.reader import read_table
from ifusion.tables.read.views import read_views
from ifusion.tables.schema import RULES, TABLES
from tests import histories
from tests.bundles import recording

ALL_FORMATS = ExportOptions(formats=("parquet", "excel", "spss"))
FORMULAS = ['=HYPERLINK("x")', "+1+1", "-2+3", "@SUM(A1)", "<r><t>a</t></r></is><f>1+1</f><is><r></r>"]


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def known_session(title="A"):
    """Page a for 10 s, b for 100 untouched seconds, then a again."""

    def opening(time, document, page):
        details = {"page": page, "utc": f"2026-03-01T09:0{document}:00.000Z"}
        return [Event(time, Kind.OPEN, document, details), Event(time, Kind.SHOW, document)]

    events = [
        *opening(0, 1, "a"),
        Event(1, Kind.WORDS, 1, {"count": 1234}),
        Event(2, Kind.SCROLL, 1, {"by": "key"}),
        Event(3, Kind.GAZE, 1, {"cd": 0.8, "yaw": 3}),
        Event(8, Kind.GAZE, 1, {"cd": None, "reason": "dark"}),
        Event(9, Kind.BOOKMARK, 1),
        Event(10, Kind.HIDE, 1),
        *opening(10, 2, "b"),
        Event(110, Kind.HIDE, 2),
        *opening(110, 3, "a"),
    ]
    return Recording(
        Session("s1", "003", "2026-03-01T09:00:00Z", 112.5, True, provenance={"Screen": "1280x720"}),
        events,
        [Page("a", "https://a.example/", title), Page("b", "https://b.example/")],
        [Rating("a", 4, 1, 2.5, "session"), Rating("b", None, 2, 1.0, "session")],
    )


def test_the_tables_hold_what_was_recorded(tmp_path):
    write_dataset([known_session()], tmp_path)
    lines = (tmp_path / "page_views.csv").read_text().splitlines()
    assert tuple(lines[0].split(",")[:7]) == LI_COLUMNS
    assert [line.split(",")[:9] for line in lines[1:]] == [
        ["003", "a", "10", "1", "T", "0.8", "4", "1234", "s1"],
        ["003", "b", "100", "0", "F", "", "", "", "s1"],
        ["003", "a", "2.5", "0", "F", "", "4", "", "s1"],
    ]
    assert [
        (row["ER"], row["DontRemember"], row["Order"], row["Latency"]) for row in rows(tmp_path / "ratings.csv")
    ] == [
        ("4", "F", "1", "2.5"),
        ("", "T", "2", "1"),
    ]
    assert [(row["CD"], row["Reason"], row["PageID"]) for row in rows(tmp_path / "gaze_samples.csv")] == [
        ("0.8", "", "a"),
        ("", "dark", "a"),
    ]
    (session,) = rows(tmp_path / "sessions.csv")
    assert (session["Screen"], session["Scripted"], session["IdleLimit"]) == ("1280x720", "F", "900")
    assert json.loads(rows(tmp_path / "events.csv")[3]["Details"]) == {"by": "key"}
    assert "SCRIPTED" not in (tmp_path / "CODEBOOK.md").read_text("utf-8")


def test_another_idle_limit_recomputes_and_is_recorded(tmp_path):
    write_dataset([known_session()], tmp_path, ExportOptions(idle_limit=20))
    assert read_views(tmp_path)["RT"].tolist() == [10, 20, 2.5]
    (session,) = rows(tmp_path / "sessions.csv")
    assert (session["IdleLimit"], session["RecordedIdleLimit"]) == ("20", "900")


@pytest.mark.parametrize("public", [False, True])
def test_the_data_set_is_a_valid_package(tmp_path, public):
    awkward = known_session('=1+1, "quoted";\nnext line')
    write_dataset([recording(), awkward], tmp_path, ExportOptions(public=public))
    report = frictionless.validate(tmp_path / "datapackage.json")
    assert report.valid, report.flatten(["type", "note"])
    table = tmp_path / "page_views.csv"
    table.write_text(table.read_text().replace(",T,0.8,4,", ",T,0.8,7,"))
    assert "constraint-error" in str(frictionless.validate(tmp_path / "datapackage.json").flatten(["type"]))


def test_a_session_with_no_views_is_written_in_every_format(tmp_path):
    write_dataset([Recording(Session("s", "u", "2026-03-01T09:00:00Z"), [], [], [])], tmp_path, ALL_FORMATS)
    assert frictionless.validate(tmp_path / "datapackage.json").valid
    assert rows(tmp_path / "page_views.csv") == []


def test_every_format_holds_the_same_views(tmp_path):
    write_dataset([recording(), known_session()], tmp_path, ALL_FORMATS)
    views = read_views(tmp_path)
    spss, labels = pyreadstat.read_sav(tmp_path / "page_views.sav")
    for source in (tmp_path / "page_views.parquet", tmp_path / "dataset.xlsx", spss):
        pd.testing.assert_frame_equal(read_views(source), views)
    assert labels.column_names_to_labels["RT"].startswith("Reading time")
    assert labels.variable_value_labels["PS"] == {0: "no", 1: "yes"}


@pytest.mark.parametrize("title", FORMULAS)
def test_a_title_cannot_become_a_formula(tmp_path, title):
    write_dataset([known_session(title)], tmp_path, ExportOptions(formats=["excel"]))
    assert rows(tmp_path / "pages.csv")[0]["Title"][0] not in "=+-@"
    assert read_table(tmp_path / "pages.csv").cells["Title"][0] == title
    with zipfile.ZipFile(tmp_path / "dataset.xlsx") as workbook:
        assert not any(b"<f>" in workbook.read(name) for name in workbook.namelist())


def test_sessions_come_in_time_order_per_person(tmp_path):
    write_dataset([recording("b", day=2), recording("a", day=3), recording("b", day=1)], tmp_path)
    order = read_views(tmp_path)[["UserId", "Start"]].to_numpy().tolist()
    assert order == sorted(order)


def test_scripted_data_says_so_everywhere(tmp_path):
    real = recording("person")
    scripted = replace(known_session(), session=replace(known_session().session, scripted=True))
    written = write_dataset([real, scripted], tmp_path)
    assert [row["Scripted"] for row in rows(tmp_path / "sessions.csv")] == ["T", "F"]
    for text in (str(written), *((tmp_path / name).read_text("utf-8") for name in ("CODEBOOK.md", "datapackage.json"))):
        assert "PARTLY SCRIPTED DATA: a script played sessions of 003" in text


def test_a_new_export_takes_away_the_old_one_and_nothing_else(tmp_path):
    write_dataset([recording()], tmp_path / "out", ALL_FORMATS)
    (tmp_path / "out" / "answers.csv").write_text("mine")
    (tmp_path / "precious").write_text("mine")
    package = json.loads((tmp_path / "out" / "datapackage.json").read_bytes())
    package["ifusion"]["files"].append("../precious")
    (tmp_path / "out" / "datapackage.json").write_text(json.dumps(package))
    write_dataset([recording()], tmp_path / "out")
    assert {path.suffix for path in (tmp_path / "out").iterdir()} == {".csv", ".json", ".md"}
    assert (tmp_path / "out" / "answers.csv").read_text() == (tmp_path / "precious").read_text() == "mine"


def test_a_release_has_rounded_words_checksums_and_a_folder_of_its_own(tmp_path):
    options = ExportOptions(public=True, licence="CC0-1.0")
    for _ in range(2):
        write_dataset([known_session()], tmp_path / "release", options)
    views = read_views(tmp_path / "release")
    assert (views["UserId"][0], set(views["PageID"]), views["Words"][0]) == ("001", {"00001", "00002"}, 1200)
    assert "publicdomain/zero" in (tmp_path / "release" / "LICENSE.txt").read_text()
    sums = dict(line.split()[::-1] for line in (tmp_path / "release" / "SHA256SUMS").read_text().splitlines())
    others = [path for path in (tmp_path / "release").iterdir() if path.name != "SHA256SUMS"]
    assert sums == {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in others}

    with pytest.raises(InputError, match="holds a public release"):
        write_dataset([known_session()], tmp_path / "release")
    write_dataset([known_session()], tmp_path / "full")
    with pytest.raises(InputError, match="a folder of its own"):
        write_dataset([known_session()], tmp_path / "full", options)


def test_the_command_works_while_the_window_holds_the_store(store, tmp_path):
    histories.fill(store, 120, rated=10, contents=False)
    result = CliRunner().invoke(
        main, ["export", "-o", tmp_path / "out", "--idle-limit", "3", "--format", "CSV,parquet"]
    )
    assert result.exit_code == 0, result.output
    views = read_views(tmp_path / "out" / "page_views.parquet")
    assert len(views) == 120
    assert (views["RT"] <= 3 * (views["SC"] + 1)).all()
    assert "Wrote 120 page views" in result.stderr


def test_what_is_recorded_during_an_export_is_not_half_in_it(store, tmp_path):
    histories.fill(store, 100, contents=False)

    def record_more(done, _):
        if done == 1:
            store.sessions.append("s0-1", recording(views=1).events[:1], 1e6)
            store.sessions.rate("s0-1", store.sessions.pages("s0-1")[0].id, 1, 77.0, "correction")

    with Store.join(store.folder) as reader:
        export_store(reader, tmp_path / "out", progress=record_more)
    assert "correction" not in (tmp_path / "out" / "ratings.csv").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Nothing has been recorded"),
        (["--idle-limit", "nan"], "above 0"),
        (["--idle-limit", "-5"], "above 0"),
        (["--format", "stata"], "no format 'stata'"),
    ],
)
def test_the_command_explains_itself_and_writes_nothing(store, tmp_path, arguments, message):
    result = CliRunner().invoke(main, ["export", "-o", tmp_path / "out", *arguments])
    assert (result.exit_code, message in result.stderr) == (1, True)
    assert not (tmp_path / "out").exists()


def test_every_rule_is_exported():
    assert [column.attribute for column in RULES] == [field.name for field in fields(Rules)]


def test_the_docs_have_the_registry_as_it_is():
    page = (Path(__file__).parents[2] / "docs" / "data.md").read_text("utf-8")
    assert page.endswith(reference()), "Run `python -m tests.tables.test_export` to update docs/data.md"


def reference():
    sections = [
        f"### {name}.csv\n\n{table.meaning}\n\n{column_table(table.columns, table.public)}\n"
        for name, table in TABLES.items()
    ]
    return "\n".join(["## Columns\n", *sections])


if __name__ == "__main__":
    docs = Path("docs/data.md")
    docs.write_text(docs.read_text("utf-8").partition("## Columns\n")[0] + reference(), "utf-8")
