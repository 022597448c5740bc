import json
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
import pytest

from ifusion.fusion.ordinal.pooling import pool
from ifusion.i18n.translator import Translator
from ifusion.signals.declarations import EVENT_TYPES, EVENTS_VERSION, SIGNALS
from ifusion.signals.fold import VIEW_FIELDS
from tests.histories import add_session

ROOT = Path(__file__).parents[2]
DECLARATION = f"""
class TrialDetails(TypedDict):
    share: Share

SIGNALS += (
    Signal(
        "Trial", "trial", "number", "A share.", maximum=1,
        event=EventType("trial", TrialDetails, is_action=True, from_page=True),
        fold=latest("trial", "share"), pool="max",
        consent="trial.consent", more="trial.more", since={EVENTS_VERSION + 1},
    ),
    Signal(
        "Trials", "trials", "integer", "A count.", fold=count("trial"), pool="sum",
        consent="trial.consent", indicator=False, since={EVENTS_VERSION + 1},
    ),
)
"""
WORDING = """msgid ""
msgstr "Plural-Forms: nplurals=2; plural=(n != 1);\\n"

msgid "consent"
msgstr "How far you try."

msgid "more"
msgstr "You tried further than usual."
"""


def test_a_declaration_reaches_the_export_the_model_the_consent_and_the_reasons(store, tmp_path):
    add_session(store, datetime(2020, 1, 1, tzinfo=UTC), [("https://before.example/", "Before", 30)])
    store.close()
    copy = tmp_path / "copy"
    for part in ("ifusion", "data/languages", "data/templates"):
        shutil.copytree(ROOT / part, copy / part)
    (copy / "models").mkdir()
    shutil.copy(ROOT / "models/starting-model.json", copy / "models")
    declarations = copy / "ifusion/signals/declarations.py"
    declarations.write_text(declarations.read_text().replace("\nEVENT_TYPES =", f"{DECLARATION}\nEVENT_TYPES ="))
    (copy / "ifusion/store/migrations/999_trial.sql").write_text(
        "ALTER TABLE views ADD COLUMN trial REAL; ALTER TABLE views ADD COLUMN trials INTEGER;"
    )
    (copy / "data/languages/en/trial.po").write_text(WORDING)

    script = f"import sys; sys.path.insert(1, {str(ROOT)!r}); from tests.signals.trial_signal import main; main()"
    done = subprocess.run([sys.executable, "-c", script, store.folder.root], cwd=copy, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)

    exported = pd.read_csv(copy / "export/page_views.csv")[["Trial", "Trials"]].fillna(-1).to_numpy().tolist()
    assert exported[:4] == [[-1, -1], [-1, 0], [0.9, 1], [0.1, 1]]  # before it existed, not measured, and measured
    assert seen["pooled"] == 0.9
    assert "You tried further than usual." in seen["reasons"]
    assert seen["consent"].count("How far you try.") == 1
    assert "impossible share" in seen["refusal"]


def test_the_cache_of_views_has_a_column_for_each_signal(store):
    assert {row[1] for row in store.sql.execute("PRAGMA table_info(views)")} == {"session", *VIEW_FIELDS}


@pytest.mark.parametrize("signal", SIGNALS, ids=lambda signal: signal.column)
def test_its_sentences_exist_and_a_share_is_not_summed(signal):
    assert all(Translator().template(key).endswith(".") for key in (signal.consent, signal.more, signal.less) if key)
    assert signal.pool != "sum" or (signal.type != "flag" and signal.maximum is None)
    assert signal.event in (None, EVENT_TYPES.get(signal.event and signal.event.kind))


def test_views_of_one_page_pool_as_declared():
    views = pd.DataFrame(
        {"RT": [10, 30], "PS": [True, False], "CD": [0.2, 0.6], "ScrollDepth": [0.7, 0.5], "Own": [1, 2]}
    ).assign(UserId="u", SessionId="s", PageID="p", Words=[None, 80])
    expected = {"RT": 40, "PS": 1, "CD": 0.5, "ScrollDepth": 0.7, "Own": 1.5, "Words": 80}
    pooled = pool(views, tuple(expected)).values
    assert {name: values.item() for name, values in pooled.items()} == pytest.approx(expected)


def test_only_the_declared_and_possible_part_of_a_report_is_kept():
    depth = EVENT_TYPES["depth"]
    assert depth.details_in({"share": 1, "text": "private"}) == {"share": 1}
    for report in ({}, *({"share": value} for value in (1.5, -1, float("nan"), "0.5", True, [0]))):
        assert depth.details_in(report) is None
