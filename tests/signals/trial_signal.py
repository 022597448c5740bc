"""Uses a copy of the program in which test_declarations.py has declared a signal, and prints what came of it."""

import json
import sys
from dataclasses import replace
from pathlib import Path

from ifusion.preferences.explain import reasons_for
from ifusion.preferences.inference import Inference, Views, fold_due_sessions
from ifusion.recording.privacy import PrivacyFilter
from ifusion.recording.recorder import Recorder, new_session
from ifusion.signals.events import Event
from ifusion.store.folders import Folder
from ifusion.store.history import History
from ifusion.store.store import Store
from ifusion.study.results.validation import check_recording
from ifusion.study.run.consent import consent_form
from ifusion.tables.export.dataset import export_store
from tests.studies import make_study

VISITS = [("none", None), ("twice", 0.9), ("twice", 0.1), *((n, 0.9 if n % 3 == 0 else 0.1) for n in range(90))]


def record(store):
    """Pages read alike, and rated by the trial signal alone."""
    now, ratings = 0, {}
    recorder = Recorder(store, PrivacyFilter(), new_session("u", {}, scripted=True), lambda: now, watch_sleep=False)
    for name, share in VISITS:
        recorder.show(document := recorder.open(f"https://a.example/{name}"))
        now += 20
        if share:
            recorder.note(document, "trial", share=share)
        ratings.setdefault(document.page.page, 5 if share == 0.9 else 2)
    recorder.end()
    for page, rating in ratings.items():
        store.sessions.rate(recorder.session.id, page, rating, 1, "session")
    return store.sessions.recording(store.sessions.get(recorder.session.id))


def refusal(recording):
    try:
        check_recording(recording)
    except ValueError as error:
        return str(error)
    return ""


def main():
    with Store.open(Folder.personal(Path(sys.argv[1]))) as store:
        recording = record(store)
        export_store(store, Path("export"))
        fold_due_sessions(store)
        history, views = History(store.sql), Views()
        views.update(history)
        inference = Inference.of(views, history)
    twice = inference.readings.query("visits == 2").iloc[0]
    assert not refusal(recording)
    seen = {
        "pooled": twice["Trial_value"],
        "reasons": reasons_for(twice, inference.medians),
        "consent": str(consent_form(make_study(Path("study")))),
        "refusal": refusal(replace(recording, events=[Event(0, "trial", 1, {"share": 2})])),
    }
    print(json.dumps(seen))
