"""Shows a study as a participant gets it, under a bar that leads back to the desk."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from ifusion.i18n import tr
from ifusion.study.definition.loading import load_study
from ifusion.study.preview import Preview
from ifusion.ui.desk.controls import compact
from ifusion.ui.shell import Shell
from ifusion.ui.study.controller import StudyFlow
from ifusion.ui.study.joining import ConsentScreen
from ifusion.ui.widgets import narrow, row, with_keys

_END_KEYS = "Shift+Esc"


class _Bar(QWidget):
    """Takes a strip at the top of the window from whatever the window shows."""

    def __init__(self, shell: Shell, text: str, end: Callable[[], None]) -> None:
        super().__init__(shell)
        self._shell = shell
        self.end = compact(with_keys(tr("desk.end_preview"), _END_KEYS), end)
        self.setLayout(layout := row(self.end))
        layout.insertWidget(0, narrow(text, "strong"), 1)
        layout.setContentsMargins(14, 4, 8, 4)
        self.setBackgroundRole(self.palette().ColorRole.Mid)
        self.setAutoFillBackground(True)
        QShortcut(QKeySequence(_END_KEYS), self, end)
        self.resize(shell.width(), self.end.sizeHint().height() + 8)
        shell.setContentsMargins(0, self.height(), 0, 0)
        shell.installEventFilter(self)
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.resize(self._shell.width(), self.height())
        return False

    def remove(self) -> None:
        self._shell.setContentsMargins(0, 0, 0, 0)
        self.hide()
        self.deleteLater()


class PreviewFlow(StudyFlow):
    def __init__(self, shell: Shell, preview: Preview, on_done: Callable[[], None]) -> None:
        def end() -> None:
            self.bar.remove()
            on_done()

        start = preview.start
        study, named = load_study(preview.study), ", ".join(filter(None, (start.between, start.within)))
        self.bar = _Bar(
            shell, tr("desk.previewing_as", condition=named) if named else tr("desk.previewing"), lambda: self._leave()
        )
        super().__init__(shell, preview.data_dir, study, None, end)
        if start.place:
            self.begin(preview.participant)
        else:
            consent = ConsentScreen(study)
            consent.agreed.connect(lambda *_: self.begin(preview.participant))
            consent.declined.connect(self._leave)
            shell.present(consent)
