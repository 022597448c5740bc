"""The button that always says whether reading is being recorded, and pauses with one click."""

from typing import Literal

from PySide6.QtCore import QEvent, QSize, Signal

from ifusion.i18n import tr
from ifusion.palette import FAILING, RECORDING
from ifusion.ui.widgets import Button, escape_mnemonic, icon, tooltip, with_keys

State = Literal["recording", "confidential", "paused", "unrecorded", "private", "failing"]

PAUSE_KEYS = "Ctrl+Shift+Space"
# Each state has a shape and a word of its own as well, so that colour is never the only sign.
_COLOURS = {"recording": RECORDING, "confidential": RECORDING, "failing": FAILING}


class Indicator(Button):
    pause_toggled = Signal(bool)
    resized = Signal()

    def __init__(self, state: State) -> None:
        super().__init__("", self._toggle, click_focus=False)
        self.state = state
        self._camera = self._countdown = ""
        self.setObjectName("indicator")
        self.setIconSize(QSize(16, 16))
        self._draw()

    def set_state(self, state: State) -> None:
        if state != self.state:
            self.state = state
            self._draw()

    def set_camera(self, text: str, ok: bool) -> None:
        """Empty text hides it."""
        camera = text if ok or not text else f"⚠ {text}"
        if camera != self._camera:
            self._camera = camera
            self._draw()

    def set_countdown(self, text: str) -> None:
        if text != self._countdown:
            self._countdown = text
            self._draw()

    def _toggle(self) -> None:
        if self.state != "private":
            pausing = self.state != "paused"
            self.set_state("paused" if pausing else "recording")
            self.pause_toggled.emit(pausing)

    def _draw(self) -> None:
        parts = [part for part in (tr(f"browser.{self.state}"), self._camera, self._countdown) if part]
        hint = tr(f"browser.{self.state}_hint")
        self.setIcon(icon(self.state, _COLOURS.get(self.state)))
        self.setText(escape_mnemonic(" " + "  ·  ".join(parts)))
        self.setAccessibleName(", ".join(parts))
        self.setAccessibleDescription(hint)
        self.setToolTip(tooltip(with_keys(hint, "" if self.state == "private" else PAUSE_KEYS)))
        self.resized.emit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.LanguageChange):
            self._draw()
        super().changeEvent(event)
