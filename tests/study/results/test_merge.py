import shutil
import zipfile
from dataclasses import replace

import frictionless
import pandas as pd
import pyreadstat
import pytest
from click.testing import CliRunner

from ifusion.cli.main import main
from ifusion.errors import InputError
from ifusion.signals.events import Kind
from ifusion.study.definition.keys import create_key
from ifusion.study.results import bundle_file, returned
from ifusion.study.results.bundle import Consent, QuestionAnswer
from ifusion.study.results.bundle_file import write_bundle
from ifusion.study.results.merge import merge
from ifusion.tables.export.options import ExportOptions
from ifusion.tables.read.reader import read_table
from ifusion.tables.read.views import read_views
from ifusion.tables.schema import EXPERIMENT_TABLES
from tests.bundles import STUDY, bundle, recording

ALL_FORMATS = ("parquet", "excel", "spss")


class Researcher:
    def __init__(self, root):
        self.key, self.inbox, self.out = root / "study" / "researcher.key", root / "inbox", root / "out"
        self.public_key = create_key(self.key)

    def receives(self, *bundles, name=None, public_key=None):
        for each in bundles:
            path = self.inbox / f"{name or each.receipt}.ifusion"
            write_bundle(each, public_key or self.public_key, path)
        return path

    def merges(self, folder=None, options=None, **choices):
        return merge([self.inbox], self.key, folder or self.out, options or ExportOptions(), **choices)

    def runs(self, *arguments):
        return CliRunner().invoke(
            main, ["merge", *map(str, (self.inbox, "--key", self.key, "-o", self.out)), *arguments]
        )

    def views_by_user(self, folder=None):
        return read_views(folder or self.out)["UserId"].value_counts().to_dict()


@pytest.fixture
def researcher(tmp_path):
    return Researcher(tmp_path)


def everything_in(folder):
    """Every file's bytes, and what the packed formats hold."""
    found = []
    for path in folder.iterdir():
        found.append(path.name + path.read_bytes().decode("latin-1"))
        if path.suffix == ".parquet":
            found.append(pd.read_parquet(path).to_csv())
        elif path.suffix == ".sav":
            found.append(pyreadstat.read_sav(path)[0].to_csv())
        elif path.suffix == ".xlsx":
            with zipfile.ZipFile(path) as workbook:
                found += [workbook.read(name).decode() for name in workbook.namelist()]
    return "\n".join(found)


def test_the_command_merges_lists_receipts_and_writes_a_valid_package(researcher):
    people = [bundle("p1"), bundle("p1", number=2), bundle("007")]
    researcher.receives(*people)
    result = researcher.runs()
    assert result.exit_code == 0, result.output
    assert researcher.views_by_user() == {"p1": 16, "007": 8}
    assert all(each.receipt in result.stdout for each in people)
    assert "3/3" in result.stderr
    assert read_table(researcher.out / "sessions.csv").cells["StudyHash"].tolist() == [STUDY.hash] * 3
    assert read_table(researcher.out / "answers.csv").cells["Answer"].tolist() == ["34"] * 3
    report = frictionless.validate(researcher.out / "datapackage.json")
    assert report.valid, report.flatten(["type", "note"])


def test_a_repeat_counts_once_and_the_later_version_wins(researcher):
    first = bundle()
    shutil.copy(researcher.receives(first), researcher.inbox / "copy (2).IFUSION")
    assert "a repeat of" in researcher.merges().notes[0]
    assert researcher.views_by_user() == {"p1": 8}
    regretted = first.recording.pages[0]
    researcher.receives(replace(first.without([regretted.id]), made="2026-03-10T00:00:00Z"), name="zz")
    researcher.merges()
    assert researcher.views_by_user() == {"p1": 7}
    assert regretted.id not in everything_in(researcher.out)


def test_two_people_with_one_id_stay_apart_unless_said_to_be_one(researcher):
    same_session = recording("x")
    researcher.receives(bundle("P1", "one", recording=same_session), bundle("p1", "other", recording=same_session))
    assert "kept apart" in researcher.merges().notes[0]
    assert list(researcher.views_by_user().values()) == [8, 8]
    assert read_views(researcher.out)["SessionId"].nunique() == 2
    researcher.merges(same_person=["p1"])
    assert researcher.views_by_user() == {"P1": 16}


def test_each_bad_bundle_is_named_while_the_rest_merge(researcher, tmp_path, monkeypatch):
    good = researcher.receives(bundle("p1"), bundle("p2"))
    (researcher.inbox / "cut.ifusion").write_bytes(good.read_bytes()[:-20])
    (researcher.inbox / "._p1.ifusion").write_bytes(b"left by macOS")
    researcher.receives(bundle("p3"), name="foreign", public_key=create_key(tmp_path / "other.key"))
    researcher.receives(bundle("p4", study=replace(STUDY, id="shopping")), name="astray")
    with monkeypatch.context() as future:
        future.setattr(bundle_file, "BUNDLE_VERSION", 99)
        researcher.receives(bundle("p5"), name="future")
    result = researcher.runs()
    assert result.exit_code == 1
    for told in (
        "cut.ifusion: damaged",
        "foreign.ifusion: encrypted for another key",
        "astray.ifusion: from another study",
    ):
        assert told in result.stderr
    assert "future.ifusion: made by a newer" in result.stderr
    assert "._p1" not in result.stderr
    assert researcher.views_by_user() == {"p1": 8, "p2": 8}
    assert "cut.ifusion" in (researcher.out / "QUALITY.md").read_text("utf-8")


def test_the_study_beside_the_key_outweighs_a_majority(researcher):
    other = replace(STUDY, id="shopping")
    researcher.receives(bundle("p1"), bundle("p2", study=other), bundle("p3", study=other))
    researcher.key.with_name("study.toml").write_text('id = "reading"')
    assert len(researcher.merges().problems) == 2
    assert [each.user for each in researcher.merges(study="shopping").sessions] == ["p2", "p3"]


def test_pilot_data_needs_asking_for_and_is_marked(researcher):
    researcher.receives(bundle("robot", pilot=True))
    result = researcher.runs()
    assert (result.exit_code, "--include-pilot" in result.stderr, researcher.out.exists()) == (1, True, False)
    assert "SCRIPTED DATA" in researcher.runs("--include-pilot").stderr
    researcher.receives(bundle("person"))
    assert researcher.runs().exit_code == 0
    assert researcher.views_by_user() == {"person": 8}


@pytest.mark.parametrize("by_receipt", [False, True])
def test_a_removed_person_leaves_every_file_and_stays_out(researcher, tmp_path, by_receipt):
    leaver = bundle("Leaver")
    file = researcher.receives(bundle("p1"), leaver)
    researcher.merges(options=ExportOptions(formats=ALL_FORMATS))
    request = leaver.receipt.lower().replace("-", " ") if by_receipt else "leaver"
    assert any(file.name in note for note in researcher.merges(remove=[request]).notes)
    assert "Leaver" not in everything_in(researcher.out)
    assert leaver.receipt not in everything_in(researcher.out)

    late = researcher.receives(bundle("Leaver", number=2))
    researcher.merges(tmp_path / "elsewhere")
    assert researcher.views_by_user(tmp_path / "elsewhere") == {"p1": 8}
    researcher.key = shutil.copy(researcher.key, tmp_path / "moved.key")
    researcher.merges()
    assert researcher.views_by_user() == {"p1": 8}
    file.unlink()
    late.unlink()
    assert researcher.merges(remove=[request]).written.people == 1


def test_removing_the_only_person_empties_the_data_set(researcher):
    researcher.receives(bundle("Leaver"))
    researcher.merges()
    assert researcher.merges(remove=["Leaver"]).written.views == 0
    assert "Leaver" not in everything_in(researcher.out)


def test_a_doubtful_removal_removes_nobody(researcher):
    one, other = bundle("p1", "one"), bundle("p1", "other")
    researcher.receives(one, other)
    with pytest.raises(InputError, match=f"2 people have the id.*{one.receipt}"):
        researcher.merges(remove=["p1"])
    with pytest.raises(InputError, match="None of these bundles"):
        researcher.merges(remove=[one.receipt, "p9"])
    before = {each.receipt: each.user for each in researcher.merges().sessions}
    assert len(before) == 2
    (left,) = researcher.merges(remove=[before[one.receipt]]).sessions
    assert (left.receipt, left.user) == (other.receipt, before[other.receipt])


def test_a_damaged_list_of_removals_stops_the_merge(researcher):
    researcher.receives(bundle())
    researcher.key.with_name("removed.json").write_text("{")
    with pytest.raises(InputError, match="list of withdrawn participants is damaged"):
        researcher.merges()


def test_the_idle_limit_recomputes(researcher):
    whole = recording(seconds=60, camera=False)
    untouched = replace(whole, events=[e for e in whole.events if e.kind in (Kind.OPEN, Kind.SHOW, Kind.HIDE)])
    researcher.receives(bundle(recording=untouched))
    assert researcher.runs("--idle-limit", "10").exit_code == 0
    assert set(read_views(researcher.out)["RT"]) == {10}


def test_quality_flags_each_fault_and_drops_nobody(researcher):
    def rating(name, **changes):
        usual = recording(name)
        return bundle(name, recording=replace(usual, ratings=[replace(each, **changes) for each in usual.ratings]))

    declined = Consent("2026-03-01T08:55:00Z", "c0de", False, True)
    researcher.receives(
        bundle("fine"),
        bundle("no camera", consent=declined, recording=recording("n", camera=False)),
        rating("same", value=3),
        rating("quick", latency=0.2),
        rating("forgot", value=None),
        bundle("dark", recording=recording("d", camera=False)),
        bundle("brief", views=2),
        bundle("early", study=replace(STUDY, minutes=30)),
    )
    assert {each.user: each.flags for each in researcher.merges().sessions} == {
        "fine": [],
        "no camera": [],
        "same": ["straight-lining"],
        "quick": ["rushed ratings"],
        "forgot": ["few ratings"],
        "dark": ["low camera coverage"],
        "brief": ["short session"],
        "early": ["short session"],
    }
    assert len(researcher.views_by_user()) == 8
    assert "| same, session 1 | straight-lining |" in (researcher.out / "QUALITY.md").read_text("utf-8")


def planted(name, publication=True, seconds=6):
    """A bundle with PLANTED in every text that is not meant for the public."""
    plain = recording(f"PLANTED-session-{name}", seconds=seconds)
    new_id = {page.id: f"PLANTED{page.id}" for page in plain.pages}
    events = [
        replace(event, details={**event.details, "page": new_id[event.details["page"]], "how": "PLANTED"})
        if event.kind is Kind.OPEN
        else event
        for event in plain.events
    ]
    marked = replace(
        plain,
        session=replace(plain.session, provenance=dict.fromkeys(("System", "Screen", "Camera"), "PLANTED")),
        events=events,
        pages=[replace(page, id=new_id[page.id], url="https://PLANTED/", title="PLANTED") for page in plain.pages],
        ratings=[replace(rating, page=new_id[rating.page], prompt="PLANTED") for rating in plain.ratings],
    )
    tables = {
        table.name: [
            {
                column.name: marked.pages[0].id if column.holds_page else "PLANTED"
                for column in table.columns
                if column.type == "text" and (column.holds_page or not column.public)
            }
        ]
        for table in EXPERIMENT_TABLES
    }
    return bundle(
        f"PLANTED-{name}",
        receipt=f"PLANTED-receipt-{name}",
        consent=Consent("2026-03-01T08:55:00Z", "PLANTED", True, publication),
        recording=marked,
        answers=(QuestionAnswer("after", "PLANTED", "PLANTED"),),
        tables=tables,
    )


def test_a_public_release_holds_nothing_that_was_planted(researcher, tmp_path):
    changed_mind = replace(planted("c", False, 7), session_number=2, receipt="second")
    researcher.receives(planted("a"), planted("b"), planted("c", True, 7), changed_mind, planted("d", False, 7))
    (researcher.inbox / "PLANTED.ifusion").write_bytes(b"damaged")
    researcher.merges(tmp_path / "full", ExportOptions(formats=ALL_FORMATS))
    merged = researcher.merges(options=ExportOptions(formats=ALL_FORMATS, public=True))

    full, release = everything_in(tmp_path / "full"), everything_in(researcher.out)
    for secret in ("PLANTED", "2026-03-0", "inbox"):
        assert secret in full
        assert secret not in release
    views = read_views(researcher.out)
    assert researcher.views_by_user() == {"001": 8, "002": 8}
    assert set(views["RT"]) == {6}
    assert views["PageID"].str.fullmatch(r"000\d\d").all()
    assert set(views["Words"]) <= {1200, 1300}
    assert "PLANTED-c, PLANTED-d" in merged.notes[-1]
    assert (researcher.out / "CITATION.txt").read_text().startswith("The study team (")
    assert frictionless.validate(researcher.out / "datapackage.json").valid


def test_public_ids_say_nothing_of_the_real_ones(researcher):
    researcher.receives(*(bundle(f"p{number:02}", views=number) for number in range(1, 21)))
    researcher.merges(options=ExportOptions(public=True))
    sizes = read_views(researcher.out).groupby("UserId").size().tolist()
    assert sorted(sizes) == list(range(1, 21)) != sizes


def test_ids_from_a_bundle_never_become_paths_or_formulas(researcher, tmp_path):
    researcher.receives(bundle("../../escape"), bundle("=1+1"))
    before = set(tmp_path.rglob("*"))
    researcher.merges()
    assert all(path.is_relative_to(researcher.out) for path in set(tmp_path.rglob("*")) - before)
    assert "\n=1+1" not in (researcher.out / "page_views.csv").read_text()
    assert set(researcher.views_by_user()) == {"../../escape", "=1+1"}


def test_an_empty_folder_and_a_missing_key_are_explained(researcher):
    researcher.inbox.mkdir()
    assert "no .ifusion files" in researcher.runs().stderr
    researcher.key.unlink()
    assert "the key cannot be read" in researcher.runs().stderr


def test_several_processes_merge_as_one_does(researcher, monkeypatch):
    for number in range(5):
        researcher.receives(bundle(f"p{number}"), name=f"p{number}")
    researcher.receives(bundle("p5"), name="cut").write_bytes(b"age-encryption.org/")
    alone = merge([researcher.inbox], researcher.key, researcher.inbox.with_name("alone"))
    monkeypatch.setattr(returned, "BUNDLES_PER_PROCESS", 2)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    shared = merge([researcher.inbox], researcher.key, researcher.inbox.with_name("shared"))
    assert len(alone.problems) == 1 and shared.problems == alone.problems and shared.written.sessions == 5
    for table in alone.written.folder.glob("*.csv"):
        assert table.read_bytes() == (shared.written.folder / table.name).read_bytes()
