"""Pages are not kept, so a data set must say by which rules they were measured."""

import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from ifusion.recording.privacy import PrivacyFilter
from ifusion.recording.recorder import Recorder, new_session, software
from ifusion.signals.events import IMPORTED_FROM
from ifusion.store.folders import Folder
from ifusion.store.store import Store
from ifusion.tables.export.options import ExportOptions
from tests.bundles import bundle
from tests.study.results.test_merge import Researcher

MIXED = "Sessions were measured by different rules (1 by version 1, 2 by version 2)"


def measured_today(participant):
    old = bundle(participant)
    return replace(old, recording=replace(old.recording, session=replace(old.recording.session, provenance=software())))


@pytest.fixture
def researcher(tmp_path):
    made = Researcher(tmp_path)
    made.receives(measured_today("p2"), measured_today("p3"))
    return made


def test_a_merge_of_one_version_names_it_and_warns_of_nothing(researcher):
    assert not any("different rules" in note for note in researcher.merges().notes)
    codebook = (researcher.out / "CODEBOOK.md").read_text("utf-8")
    assert "| 2 | Words counts the article" in codebook
    assert "different rules" not in codebook


def test_a_merge_that_mixes_versions_says_so(researcher):
    researcher.receives(bundle("p1"))
    assert MIXED in researcher.runs().output
    sessions = pd.read_csv(researcher.out / "sessions.csv")
    assert dict(zip(sessions.UserId, sessions.CaptureVersion, strict=True)) == {"p1": 1, "p2": 2, "p3": 2}
    assert MIXED in (researcher.out / "CODEBOOK.md").read_text("utf-8")


def test_so_does_a_public_release_without_naming_anybody(researcher):
    researcher.receives(bundle("p1"))
    researcher.merges(options=ExportOptions(public=True))
    codebook = (researcher.out / "CODEBOOK.md").read_text("utf-8")
    assert MIXED in codebook
    assert "p1" not in codebook


def test_a_session_that_is_carried_on_after_an_update_has_both_versions(tmp_path):
    folder = Folder.personal(tmp_path)
    folder.path.mkdir()
    shutil.copy(Path(__file__).parents[2] / "formats" / "database-1.sqlite", folder.database)
    with Store.open(folder) as store:
        (old,) = store.sessions.all()
        assert old.capture_versions == ["1"]
        for _ in range(2):
            Recorder(store, PrivacyFilter(), old).close()
        assert store.sessions.get(old.id).provenance == {**old.provenance, "CaptureVersion": "1;2"}


def test_an_imported_session_was_measured_by_none():
    assert new_session("u", {**software(), IMPORTED_FROM: "Firefox"}).capture_versions == []
