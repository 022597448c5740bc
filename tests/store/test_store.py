import os
import shutil
import stat
from pathlib import Path

import pytest

from ifusion.errors import IFusionError
from ifusion.signals.recording import Page
from ifusion.store.folders import Folder
from ifusion.store.store import Store

FORMATS = Path(__file__).parents[1] / "formats"


def test_a_second_writer_is_refused_while_a_reader_is_not(store):
    with pytest.raises(IFusionError, match="already running"):
        Store.open(store.folder)
    store.settings.language = "de"
    with Store.join(store.folder) as reader:
        assert reader.settings.language == "de"


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_new_folders_are_for_their_owner_alone_and_the_users_own_stays_as_it_is(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data").chmod(0o755)
    with Store.open(Folder.enrolment(tmp_path / "data", "study", "person")) as store:
        paths = [store.folder.database, *(each for each in store.folder.database.parents if tmp_path in each.parents)]
        assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o600, 0o700, 0o700, 0o700, 0o755]


def test_a_newer_database_is_refused_and_left_alone(tmp_path):
    folder = Folder.personal(tmp_path)
    with Store.open(folder) as store:
        store.sql.execute("PRAGMA user_version = 99")
    before = folder.database.read_bytes()
    with pytest.raises(IFusionError, match="newer iFusion"):
        Store.open(folder)
    assert folder.database.read_bytes() == before


def test_a_damaged_database_is_named_and_left_alone(tmp_path):
    folder = Folder.personal(tmp_path)
    folder.path.mkdir()
    folder.database.write_bytes(b"not a database" * 100)
    with pytest.raises(IFusionError, match=r"ifusion\.sqlite: it is damaged"):
        Store.open(folder)
    assert folder.database.read_bytes() == b"not a database" * 100


def test_suggestions_put_bookmarks_first_and_take_typed_text_literally(store):
    store.pages.put(Page("1", "http://a.test/", "100% cotton"))
    store.pages.put(Page("2", "http://b.test/", "100 cotton socks"))
    store.pages.add_bookmark("http://c.test/", "Cotton")
    assert [url for url, _ in store.pages.suggestions("COTTON", 5)] == [f"http://{host}.test/" for host in "cba"]
    assert store.pages.suggestions("100% cotton", 5) == [("http://a.test/", "100% cotton")]


def test_the_first_stored_format_opens_whole(tmp_path):
    """The file holds a scripted session."""
    folder = Folder.personal(tmp_path)
    folder.path.mkdir()
    shutil.copy(FORMATS / "database-1.sqlite", folder.database)
    with Store.open(folder) as store:
        (session,) = store.sessions.all()
        recording = store.sessions.recording(session)
        views = recording.views()
        assert session.scripted
        assert [page.title for page in recording.pages] == ["Small Wonders", "The long goodbye of the Voyagers"]
        assert [rating.value for rating in recording.ratings] == [2, 5]
        assert [(view.reading_time, view.scrolls, view.kept, view.words) for view in views] == [
            (3, 0, False, 288),
            (7, 1, True, 1228),
        ]
        assert views[1].concentration == 0.9
        assert store.pages.thumbnail(views[1].page) == b"picture"
        assert store.pages.bookmarks() == [("ifusion://demo/voyager.html", "Voyager")]
