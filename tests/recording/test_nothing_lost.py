import random
import subprocess
import sys
import time

from ifusion.recording import rating_backlog
from ifusion.recording.privacy import PrivacyFilter
from ifusion.recording.recorder import Recorder, new_session
from ifusion.signals.events import Kind
from ifusion.store.folders import Folder
from ifusion.store.store import Store

# Opens a page every tenth of a second on a clock that runs twenty times too fast, and says each one's number.
BROWSING = """
import itertools, pathlib, sys, time
from ifusion.recording.privacy import PrivacyFilter
from ifusion.recording.recorder import Recorder, new_session
from ifusion.store.folders import Folder
from ifusion.store.store import Store

print("starting", flush=True)
store = Store.open(Folder.personal(pathlib.Path(sys.argv[1])))
recorder = Recorder(store, PrivacyFilter(), new_session("u", {}), lambda: time.monotonic() * 20, watch_sleep=False)
for number in itertools.count():
    document = recorder.open(f"http://a.test/{number}")
    recorder.show(document)
    recorder.page_content.thumbnail(document.page, lambda: bytes(50_000))
    recorder.tick()
    if number % 10 == 9:
        recorder.flush()
        print(number + 1, flush=True)
    time.sleep(0.002)
"""


def test_the_store_opens_whole_after_a_kill_at_any_moment(tmp_path):
    chance, sessions, checked = random.Random(3), set(), 0
    for _ in range(40):
        with subprocess.Popen([sys.executable, "-c", BROWSING, tmp_path], stdout=subprocess.PIPE, text=True) as program:
            program.stdout.readline()
            time.sleep(chance.choice([0.01, 0.3]) * chance.random())
            program.kill()
            saved = max(map(int, program.stdout.read().split()), default=0)
        with Store.open(Folder.personal(tmp_path)) as store:
            rating_backlog.recover(store)
            assert store.sql.execute("PRAGMA quick_check").fetchall() == [("ok",)]
            assert not store.sessions.unfinished()
            new = [session for session in store.sessions.all() if session.id not in sessions]
            sessions.update(session.id for session in new)
            views = [view for session in new for view in store.sessions.fold(session)]
            assert [store.pages.get(view.page).url for view in views] == [
                f"http://a.test/{n}" for n in range(len(views))
            ]
            assert len(views) >= saved
            assert sum(view.reading_time for view in views) <= sum(session.seconds for session in new) + 0.01
            checked += saved
    assert checked


def test_a_full_disk_is_reported_and_what_was_held_back_is_saved_later(store):
    recorder = Recorder(store, PrivacyFilter(), new_session("u", {}))

    def leave_room_for(pages):
        recorder._writer._thread.submit(lambda: recorder._writer._store.sql.execute(f"PRAGMA max_page_count = {pages}"))

    leave_room_for(1)
    document = recorder.open("http://a.test/")
    recorder.show(document)
    recorder.page_content.thumbnail(document.page, lambda: bytes(100_000))
    recorder.flush()
    assert "the disk is full" in recorder.failure
    recorder.note(document, Kind.BOOKMARK)
    leave_room_for(10_000)
    recorder.flush()
    assert not recorder.failure
    recorder.end()
    assert [view.kept for view in store.sessions.fold(store.sessions.all()[0])] == [True]
