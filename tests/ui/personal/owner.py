"""Someone who uses the whole program on their own data folder, and can quit it and start it again."""

from PySide6.QtWidgets import QApplication

from ifusion.ui.browser.profile import delete_now
from ifusion.ui.home.controller import Home
from ifusion.ui.shell import Shell
from ifusion.ui.theme import use_theme
from tests.histories import files_holding
from tests.ui.browser.driver import Driver


class Owner(Driver):
    def __init__(self, qtbot, folder):
        self.qtbot, self.folder, self.shell = qtbot, folder, None

    def start(self, url=None, browse=True):
        """As `ifusion browse` does, or else as `ifusion`."""
        self.close()
        self.shell = Shell()
        self.home = Home(self.shell, self.folder / "own", "none")
        self.personal, self.store = self.home.personal, self.home.personal.store
        self.personal.browse(url, alone=True) if browse else self.home.show()
        self.shell.prepare_for_pages()
        self.shell.show()
        self.activate()

    def close(self):
        if self.shell is not None:
            self.shell.close()
            delete_now(self.shell)
            self.shell = None
            use_theme("")

    @property
    def browser(self):
        return self.personal.recorded.browser

    @property
    def screen(self):
        return self.shell.currentWidget()

    @property
    def labels(self):
        return [self.browser.pages.strip.tabText(index) for index in range(len(self.browser.tabs))]

    def read(self, url, new_tab=True):
        """Until the recorder knows the page's title."""
        self.personal.recorded.present()
        self.browser.go(url, new_tab)
        self.until(lambda: self.document and self.document.real_title == "/" + url.rpartition("/")[2])
        return self.tab

    @property
    def document(self):
        return self.personal.recorded.document_of(self.tab)

    def enter(self, field, text):
        field.setFocus()
        field.selectAll()
        self.press("Backspace")
        self.type(text)
        self.press("Return")

    def tab_to(self, widget):
        """Fails if the keyboard cannot reach it."""
        for _ in range(40):
            if QApplication.focusWidget() is widget:
                return
            self.press("Tab")
        raise AssertionError(f"Tab never reaches {widget.accessibleName() or widget}")

    def files_holding(self, text):
        return files_holding(self.folder / "own", text)
