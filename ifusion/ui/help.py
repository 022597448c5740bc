"""Help, which needs no network: what iFusion does, and the keys as the browser really has them."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from ifusion import __version__
from ifusion.i18n import tr
from ifusion.ui.widgets import beside, label, narrow, stacked, titled
from ifusion.ui.widgets.side_screen import SideScreen

_SUBJECTS = ("recording", "privacy", "rating", "forgetting", "tabs", "trouble")


class HelpScreen(SideScreen):
    def __init__(self, keys: Sequence[tuple[str, str]], back: Callable[[], object]) -> None:
        """`keys` holds what is done, and with which keys."""
        super().__init__(tr("browser.help"), back)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # so that the arrow keys scroll it
        cards = [titled(tr(f"help.{name}"), "", narrow(tr(f"help.{name}_text"))) for name in _SUBJECTS]
        table, grid = titled(tr("help.keys"), ""), QGridLayout()
        grid.setColumnStretch(0, 1)
        for number, (action, key) in enumerate(keys):
            grid.addWidget(label(action, "plain"), number, 0)
            grid.addWidget(label(key, "quiet", wrap=False), number, 1)
        table.column.addLayout(grid)
        version = label(tr("help.version", version=__version__), "quiet")
        self.column.addWidget(beside((stacked(*cards, version), 3), (stacked(table), 2)))
