import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from ifusion.recording.forgetting import DateRange, Everything, OnePage, Site, finish_forgetting, request_forgetting
from ifusion.store.folders import Folder
from ifusion.store.store import Store
from tests.histories import add_session, files_holding

BEGAN = datetime(2025, 1, 1, tzinfo=UTC)
KILLED = """
import os, pathlib, sys
from ifusion.recording import forgetting as f
from ifusion.store.folders import Folder
exec(sys.argv[2] + " = lambda *_: os._exit(9)")
store = f.Store.open(Folder.personal(pathlib.Path(sys.argv[1])))
f.request_forgetting(store, f.Everything())
f.forget(store, f.Everything())
"""


def plant(store):
    add_session(store, BEGAN, [("https://zzsite.test/", "zztitle", 10)])
    store.folder.profile.mkdir(exist_ok=True)
    (store.folder.profile / "Cookies").write_text("zzcookie")


def traces(folder):
    return [file for text in ("zzsite", "zztitle", "zzcookie") for file in files_holding(folder.root, text)]


@pytest.mark.parametrize("step", ["f.Eraser.void_results", "f.shutil.rmtree", "f.Eraser.rewrite", "f.Store.scrub"])
def test_a_kill_at_any_step_is_made_good_once(tmp_path, step):
    folder = Folder.personal(tmp_path)
    with Store.open(folder) as store:
        plant(store)
    (folder.path / "damaged-database-1").mkdir()
    (folder.path / "damaged-database-1" / "ifusion.sqlite").write_text("zztitle")
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path, step]).returncode == 9
    with Store.open(folder) as store:
        finish_forgetting(store)
        assert traces(folder) == []
        plant(store)
        finish_forgetting(store)
        assert store.sessions.all() and folder.profile.exists()


@pytest.mark.parametrize(
    "target",
    [Everything(), Site("zzsite.test"), OnePage("https://zzsite.test/"), DateRange(BEGAN, BEGAN + timedelta(hours=1))],
)
def test_every_kind_of_request_is_finished(store, target):
    plant(store)
    request_forgetting(store, target)
    finish_forgetting(store)
    assert traces(store.folder) == []
