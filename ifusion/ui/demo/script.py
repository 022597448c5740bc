"""Plays the demo by sending keys, clicks and wheel turns to the real window. Its data is marked as scripted."""

import json
import os
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtTest import QTest

from ifusion.atomic import atomic_folder
from ifusion.errors import IFusionError, InputError
from ifusion.gaze.source import CameraChoice
from ifusion.preferences.cache import current_summary
from ifusion.ui.application import application, can_show_windows
from ifusion.ui.browser.tab import Tab
from ifusion.ui.capture.bridge import WORLD
from ifusion.ui.demo.controller import SITE, Demo
from ifusion.ui.rating import RatingScreen
from ifusion.ui.shell import Shell

_T = TypeVar("_T")
_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
_PATIENCE = 60  # seconds
# The script's made-up interest in each article decides how it reads the page, and is the rating that it gives.
_INTEREST = {"voyager": 5, "paper-sizes": 1, "octopus": 4, "focaccia": 2, "aurora": 5, "bicycle": 3, "browning": 1}
_FRONT_PAGE_RATING = 2
_SCREENSHOTS = ("1-introduction", "2-front-page", "3-article", "4-rating", "5-preferences")


def play_demo(out: Path, camera: CameraChoice, tell: Callable[[str], object], software_rendering: bool) -> None:
    from ifusion.reports.dataset import scripted_warnings
    from ifusion.tables.export.dataset import export_store
    from ifusion.tables.export.existing_dataset import check_dataset_folder, dataset_in

    check_dataset_folder(out, is_public=False)
    earlier = dataset_in(out)
    if earlier.parts and not scripted_warnings(out):
        raise InputError("this folder holds a data set of real browsing, so nothing was changed. Choose another.", out)
    screenshots = {out / "screenshots" / f"{name}.png" for name in _SCREENSHOTS} if earlier.parts else set()
    kind = replace(earlier, wrote=lambda file: file in screenshots or earlier.wrote(file))
    kind = replace(kind, parts=[*earlier.parts, "screenshots/*"])
    if not can_show_windows():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        os.environ.setdefault("QT_LOGGING_RULES", "*.warning=false;*.info=false")  # all about the missing display
    application(software_rendering)
    scratch = tempfile.TemporaryDirectory(prefix="ifusion-", ignore_cleanup_errors=True)  # Windows may hold a file
    with scratch as data_dir, atomic_folder(out, kind) as staged:
        shell = Shell()
        shell.resize(1280, 800)
        demo = Demo(shell, Path(data_dir), camera, shell.close, scripted=True)
        try:
            _Player(shell, demo, staged / "screenshots", tell).play()
            export_store(demo.personal.store, staged)
        finally:
            shell.close()


class _Player:
    def __init__(self, shell: Shell, demo: Demo, screenshots: Path, tell: Callable[[str], object]) -> None:
        self._shell, self._demo, self._screenshots, self._tell = shell, demo, screenshots, tell
        screenshots.mkdir()

    def play(self) -> None:
        self._demo.introduce()
        self._shell.prepare_for_pages()
        self._shell.show()
        self._photograph("1-introduction")
        self._press(_Key.Key_Return)
        self._arrive_at("")
        self._wait(1.2)
        self._photograph("2-front-page")
        for article, interest in _INTEREST.items():
            self._read(article, interest)
        self._press(_Key.Key_E, _Modifier.ControlModifier)
        self._until(lambda: isinstance(self._shell.currentWidget(), RatingScreen), "the rating screen")
        self._tell("Rating the pages")
        for number, rating in enumerate((_FRONT_PAGE_RATING, *_INTEREST.values())):
            self._wait(0.25)
            if number == 1:
                self._photograph("4-rating")
            self._press(_Key(_Key.Key_0.value + rating))
        self._until(lambda: current_summary(self._demo.personal.store), "the inferred preferences")
        self._wait(1.0)
        self._photograph("5-preferences")

    def _read(self, article: str, interest: int) -> None:
        self._tell(f"Reading {article}")
        self._click_link(f"{article}.html")
        self._arrive_at(f"{article}.html")
        self._wait(0.9)
        if article == next(iter(_INTEREST)):
            self._photograph("3-article")
        for turn in range(interest - 1):
            if turn % 2:
                self._press(_Key.Key_PageDown)
            else:
                self._turn_wheel(3)
            self._wait(0.25 * interest)
        if interest == 5:
            self._press(_Key.Key_D, _Modifier.ControlModifier)
        self._press(_Key.Key_Left, _Modifier.AltModifier)
        self._arrive_at("")

    @property
    def _tab(self) -> Tab:
        recorded = self._until(lambda: self._demo.personal.recorded, "the browser")
        return self._until(lambda: recorded.browser.current_tab, "a tab")

    def _arrive_at(self, page: str) -> None:
        wanted = f"location.href === {json.dumps(SITE + page)} && document.readyState === 'complete'"
        self._until(lambda: self._ask(wanted), f"the page {SITE}{page}")
        self._wait(0.3)

    def _click_link(self, href: str) -> None:
        centre = f"""(() => {{
            const box = document.querySelector('a[href="{href}"]').getClientRects()[0];
            return [box.x + box.width / 2, box.y + box.height / 2];
        }})()"""

        def in_view() -> QPoint | None:
            x, y = self._ask(centre) or (0, 0)
            self._wait(0.15)
            if self._ask(centre) != [x, y]:  # still moving
                return None
            if 20 < y < self._tab.height() - 20:
                return QPoint(int(x), int(y))
            self._turn_wheel(max(-20, min(20, round((y - self._tab.height() / 2) / 60))))
            self._wait(0.4)
            return None

        point = self._tab.mapTo(self._shell, self._until(in_view, f"the link to {href}"))
        self._activate()
        QTest.mouseMove(self._shell.windowHandle(), point)
        QTest.mouseClick(self._shell.windowHandle(), Qt.MouseButton.LeftButton, pos=point)

    def _turn_wheel(self, notches: int) -> None:
        middle = QPointF(self._tab.mapTo(self._shell, self._tab.rect().center()))
        QTest.wheelEvent(self._shell.windowHandle(), middle, QPoint(0, -120 * notches))

    def _press(self, key: Qt.Key, modifier: Qt.KeyboardModifier = _Modifier.NoModifier) -> None:
        self._activate()
        QTest.keyClick(self._shell.windowHandle(), key, modifier)

    def _activate(self) -> None:
        if not self._shell.isActiveWindow():
            self._shell.activateWindow()
            self._until(self._shell.isActiveWindow, "its window to get the keyboard")

    def _ask(self, script: str) -> Any:
        loop, answers = QEventLoop(), []

        def hear(answer: str) -> None:
            answers.append(answer)
            loop.quit()

        self._tab.web_page.runJavaScript(f"JSON.stringify({script})", WORLD, hear)
        QTimer.singleShot(2000, loop, loop.quit)
        loop.exec()
        return json.loads(answers[0]) if answers and answers[0] else None

    def _photograph(self, name: str) -> None:
        self._wait(0.2)
        self._shell.grab().save(str(self._screenshots / f"{name}.png"))

    def _wait(self, seconds: float) -> None:
        loop = QEventLoop()
        QTimer.singleShot(round(seconds * 1000), loop.quit)
        loop.exec()
        if not self._shell.isVisible():
            raise IFusionError("The demo's window was closed before the script had finished.")

    def _until(self, condition: Callable[[], _T | None], what: str) -> _T:
        deadline = time.monotonic() + _PATIENCE
        while not (value := condition()):
            if time.monotonic() > deadline:
                raise IFusionError(f"The scripted demo waited in vain for {what}. `ifusion doctor` may say why.")
            self._wait(0.05)
        return value
