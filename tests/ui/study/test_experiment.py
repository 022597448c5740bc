"""Both experiments in the real window, from consent to the merged data set."""

import shutil
import threading

import pandas as pd
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLabel, QPushButton

from ifusion.evaluation import evaluate
from ifusion.study.definition.editing import edit_study
from ifusion.study.definition.loading import load_study
from ifusion.study.results.merge import merge
from ifusion.study.steps.catalog.ranking import Ranker
from ifusion.ui.shell import Shell
from ifusion.ui.study.controller import StudyFlow
from tests.experiments import experiment
from tests.studies import task_of

PATIENCE = 60_000
MARKUP = "<img src=x onerror=alert(1)></title><script>document.title='run'</script>"

# Chromium drops input until a page has been drawn.
DRAWN = """window.asked ??= requestAnimationFrame(() => requestAnimationFrame(() => window.drawn = true));
    window.drawn && document.readyState === 'complete' && document.body.dataset.at === '%d'"""
MIDDLE = """(box => `${box.x + box.width / 2} ${box.y + box.height / 2}`)
    (document.querySelector(%r).getBoundingClientRect())"""


class Shopper:
    def __init__(self, qtbot, folder):
        self.qtbot, self.folder, self.shell = qtbot, folder, None

    def open(self, study, data="data"):
        self.close()
        self.data, self.shell = self.folder / data, Shell()
        self.shell.resize(1280, 720)
        self.shell.show()
        self.until(self.shell.isActiveWindow)
        self.flow = StudyFlow(self.shell, self.data, study, "none", lambda: None)
        self.flow.begin("P1")
        if hasattr(self.screen, "take_part"):
            self.screen.take_part.click()
            self.press("Agree and continue")
        self.screen.first.click()
        self.wait_for_page()

    def close(self):
        if self.shell:
            self.shell.close()
            self.shell.deleteLater()

    @property
    def screen(self):
        return self.shell.currentWidget()

    @property
    def state(self):
        participation = self.flow.participation
        return next(run.state for _, run in participation.runs(participation.session) if run.id == "task")

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def press(self, text):
        next(each for each in self.screen.findChildren(QPushButton) if each.text() == text).click()

    def ask(self, script):
        with self.qtbot.waitCallback(timeout=PATIENCE) as callback:
            self.screen.current_tab.page().runJavaScript(script, 0, callback)
        return callback.args[0]

    def wait_for_page(self):
        step = task_of(self.flow.participation.study).page(self.state)
        if step is None:
            self.until(lambda: self.flow.participation.progress.place != "task")
            return
        tab = self.screen.current_tab
        self.until(lambda: step.is_at(tab.url().toString()) and not tab.page().isLoading())
        self.until(lambda: self.ask(DRAWN % self.state.at))

    def key(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.qtbot.keyClick(self.shell.focusWidget(), key, modifier)

    def click(self, selector):
        point = QPoint(*(round(float(number)) for number in self.ask(MIDDLE % selector).split()))
        self.qtbot.mouseClick(self.screen.current_tab.focusProxy(), Qt.MouseButton.LeftButton, pos=point)

    def go_on(self, how, what):
        at = self.state.at
        how(what)
        self.until(lambda: self.state.at == at + 1)
        self.wait_for_page()

    def finish(self):
        """The closing screen's words, and the merged tables."""
        self.press("Continue")
        self.press("Make my results file")
        words = " ".join(label.text() for label in self.screen.findChildren(QLabel))
        merged = self.folder / "merged"
        assert not merge(self.data.rglob("*.ifusion"), self.folder / "study" / "researcher.key", merged).problems
        evaluate(merged, self.folder / "report")
        return words, *(pd.read_csv(merged / f"{name}.csv") for name in ("page_views", "trials", "choices"))


@pytest.fixture
def shopper(qtbot, tmp_path):
    made = Shopper(qtbot, tmp_path)
    yield made
    made.close()


def test_the_basket_with_images_markup_and_odd_ids(shopper, tmp_path):
    (tmp_path / "study").mkdir()
    Image.new("RGB", (300, 400), "teal").save(tmp_path / "study" / "a.png")
    catalog = f"id,title,image,details\n../a b?#%,{MARKUP},a.png,{'word ' * 3000}\nü/2,Two,,\n..,Three,,\n"
    shopper.open(experiment(tmp_path / "study", "basket", catalog, items=3))
    shopper.go_on(shopper.key, Qt.Key.Key_Return)
    assert shopper.ask("document.querySelector('h1').textContent") == MARKUP == shopper.ask("document.title")
    assert shopper.ask("document.images.length === 1 && document.images[0].naturalWidth") == 300
    shopper.click("[data-do=details]")
    shopper.until(lambda: shopper.state.details)
    shopper.key(Qt.Key.Key_PageDown)
    recorder, sessions = shopper.flow.host.recorder, shopper.flow.participation.store.sessions
    shopper.until(lambda: sum(view.scrolls for view in sessions.fold(recorder.session)))
    shopper.click("[data-do=add]")
    shopper.go_on(shopper.click, "[data-do=next]")

    shopper.key(Qt.Key.Key_Left, Qt.KeyboardModifier.AltModifier)
    shopper.key("b")
    shopper.go_on(shopper.key, "n")
    shopper.key("b")
    shopper.key("b")
    shopper.go_on(shopper.key, "n")
    assert shopper.ask("document.querySelectorAll('section').length") == 2
    shopper.go_on(shopper.click, "section:last-child button")

    words, views, trials, choices = shopper.finish()
    assert "You chose “Two”" in words and "whether people look longer" in words
    assert list(views.PageID) == list(trials.PageID) == ["../a b?#%", "ü/2", ".."]
    assert "".join([*trials.Details, *trials.InBasket, *trials.Chosen]) == "TFF" + "TTF" + "FTF"
    assert (trials.RT > 0).all() and list(trials.RT) == list(views.RT) and views.SC[0] == 1
    assert list(choices.ChosenItem) == ["ü/2"]


def test_an_empty_basket(shopper, tmp_path):
    shopper.open(experiment(tmp_path / "study", "basket", items=2))
    for key in (Qt.Key.Key_Return, "n", "n"):
        shopper.go_on(shopper.key, key)
    assert "Your basket is empty" in shopper.ask("document.body.innerText")
    shopper.go_on(shopper.click, "footer button")
    *_, choices = shopper.finish()
    assert choices.ChosenItem.isna().all() and list(choices.BasketSize) == [0]


def test_pairs_by_keyboard_through_a_crash(shopper, tmp_path):
    study = experiment(tmp_path / "study", "pairs", items=3, pairs=2, control_pairs=1)
    shopper.open(study)
    shopper.go_on(shopper.key, Qt.Key.Key_Return)
    shopper.key("d")
    for key in ("n", "n", "n", Qt.Key.Key_Return):
        shopper.go_on(shopper.key, key)
    shopper.key("u")
    shopper.until(lambda: "still pick one" in shopper.ask("document.body.innerText"))
    shopper.go_on(shopper.key, "1")

    # The files as they are now are what a crash would leave.
    before = shopper.state
    shopper.flow.host.recorder.flush()
    shutil.copytree(shopper.data, tmp_path / "crashed", ignore=shutil.ignore_patterns("profile", "lock", "*-shm"))
    shopper.open(study, "crashed")
    assert shopper.state == before and "Pair 2 of 3" in shopper.ask("document.body.innerText")
    shopper.key("w")
    shopper.go_on(shopper.key, "2")
    shopper.go_on(shopper.key, "2")

    words, views, trials, choices = shopper.finish()
    assert "".join([*trials.Details, *choices.Undecided]) == "TFF" + "TFF"
    assert list(choices.HighItem) == [pair.high for pair in before.pairs]
    assert list(choices.ChosenItem) == [
        page.split(" | ")[side] for page, side in zip(choices.PageID, (0, 1, 1), strict=True)
    ]
    assert list(views.PageID.unique()) == [*trials.PageID, *choices.PageID]
    assert f"right for {(choices.Correct[choices.Control == 'F'] == 'T').sum()} of 2 pairs" in words


def test_from_right_to_left_the_left_item_is_still_on_the_left(shopper, tmp_path):
    study = experiment(tmp_path / "study", "pairs", items=2, pairs=1, control_pairs=0)
    edit_study(study.path, {("texts", "study", "go_on"): "متابعة"})
    shopper.open(load_study(tmp_path / "study"))
    for key in (Qt.Key.Key_Return, "n", "n", Qt.Key.Key_Return):
        shopper.go_on(shopper.key, key)
    assert shopper.ask("getComputedStyle(document.querySelector('section')).direction") == "rtl"
    (pair,) = shopper.state.pairs
    across = float(shopper.ask(MIDDLE % f"[data-do=choose][data-item='{pair.high}']").split()[0])
    assert ("left" if across < 640 else "right") == pair.high_side


def test_the_window_goes_on_while_pairs_are_ranked_and_closing_it_keeps_them(shopper, tmp_path, monkeypatch):
    began, may_end, ranking = threading.Event(), threading.Event(), Ranker.ranking

    def slow_ranking(ranker):
        began.set()
        assert may_end.wait(60)
        return ranking(ranker)

    monkeypatch.setattr(Ranker, "ranking", slow_ranking)
    study = experiment(tmp_path / "study", "pairs", items=2, pairs=1, control_pairs=0)
    shopper.open(study)
    for key in (Qt.Key.Key_Return, "n"):
        shopper.go_on(shopper.key, key)
    shopper.key("n")
    shopper.until(began.is_set)
    shopper.key("n")
    assert shopper.ask("document.body.dataset.at") == "2" and not shopper.state.pairs
    may_end.set()
    shopper.open(study)
    assert shopper.state.at == 3 and len(shopper.state.pairs) == 1 and len(shopper.state.seconds) == 2
