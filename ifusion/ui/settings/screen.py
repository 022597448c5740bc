"""Settings. Each is saved, and takes effect, as soon as it is changed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QWidget

from ifusion.gaze.source import CameraChoice
from ifusion.i18n import tr
from ifusion.signals.addresses import host_of
from ifusion.store.store import Store
from ifusion.ui.browser.address_bar import search_address, web_address
from ifusion.ui.browser.options import DEFAULT_SEARCH
from ifusion.ui.language import use_own_language
from ifusion.ui.settings.language_chooser import language_chooser
from ifusion.ui.settings.sites import ExcludedSites, SignedInSites, SiteChoices
from ifusion.ui.theme import use_theme
from ifusion.ui.widgets import Alert, Card, Option, beside, button, field, label, stacked, titled
from ifusion.ui.widgets.side_screen import SideScreen

SEARCH_ENGINES = {
    "DuckDuckGo": DEFAULT_SEARCH,
    "Bing": "https://www.bing.com/search?q={query}",
    "Brave": "https://search.brave.com/search?q={query}",
    "Ecosia": "https://www.ecosia.org/search?q={query}",
    "Google": "https://www.google.com/search?q={query}",
    "Qwant": "https://www.qwant.com/?q={query}",
    "Startpage": "https://www.startpage.com/sp/search?query={query}",
}
_MARK = "ifusionquery"  # stands for the words while an address is checked, since braces would be encoded


@dataclass(frozen=True)
class SettingsActions:
    back: Callable[[], object]
    browsing_changed: Callable[[], object]
    language_changed: Callable[[], object]  # this screen must then be made anew
    check_camera: Callable[[], object]
    show_import: Callable[[], object]
    site_choices: SiteChoices


def search_template(typed: str) -> str:
    """A search engine's address with `{query}`, for which other browsers' `%s` may stand. Empty if it is not one."""
    address = web_address(search_address(_MARK, typed.replace("%s", "{query}")))
    return address.replace(_MARK, "{query}") if address.count(_MARK) == 1 and _MARK not in host_of(address) else ""


class SettingsScreen(SideScreen):
    def __init__(self, store: Store, camera: CameraChoice | None, actions: SettingsActions) -> None:
        super().__init__(tr("browser.settings"), actions.back)
        self._settings, self._actions = store.settings, actions
        general = stacked(self._browsing(), self._appearance(), self._recording(camera))
        self.excluded = ExcludedSites(store, actions.site_choices)
        self.signed_in = SignedInSites(store, actions.site_choices)
        self.column.addWidget(beside((general, 1), (stacked(self.excluded, self.signed_in), 1)), 1)
        self.first = self.engine

    def _browsing(self) -> Card:
        current = self._settings.search or DEFAULT_SEARCH
        names = {**{address: name for name, address in SEARCH_ENGINES.items()}, "": tr("settings.other_engine")}
        self.engine = _choice(tr("settings.search"), names, current if current in names else "")
        self.engine.activated.connect(self._choose_engine)
        self.own_engine = field(tr("settings.engine_address"), "" if current in names else current)
        self.own_engine.setPlaceholderText(tr("settings.engine_address"))
        self.own_engine.editingFinished.connect(self._choose_engine)
        self.start_page = field(tr("settings.start_page"), self._settings.start_page)
        self.start_page.setPlaceholderText(tr("browser.new_tab"))
        self.start_page.editingFinished.connect(self._choose_start_page)
        self.engine_problem, self.start_problem = Alert(), Alert()
        self.reopen = _switch(tr("settings.reopen_tabs"), self._settings.reopen_tabs, self._choose_reopening)
        card = _form(
            tr("settings.browsing"),
            (tr("settings.search"), self.engine),
            ("", self.own_engine),
            ("", self.engine_problem),
            (tr("settings.start_page"), self.start_page),
            ("", self.start_problem),
        )
        card.column.addWidget(self.reopen)
        self.own_engine.setVisible(current not in names)
        return card

    def _appearance(self) -> Card:
        self.language = language_chooser(self._settings.language)
        self.language.activated.connect(self._choose_language)
        themes = {"": tr("settings.system_theme"), "light": tr("settings.light"), "dark": tr("settings.dark")}
        self.theme = _choice(tr("settings.theme"), themes, self._settings.theme)
        self.theme.activated.connect(self._choose_theme)
        return _form(
            tr("settings.appearance"), (tr("home.language"), self.language), (tr("settings.theme"), self.theme)
        )

    def _recording(self, camera: CameraChoice | None) -> Card:
        state = label(tr("settings.camera_on" if camera and camera.source else "settings.camera_off"))
        self.camera = button(tr("personal.camera"), self._actions.check_camera)
        self.prompts = _switch(
            tr("settings.prompts"), self._settings.prompts, lambda on: setattr(self._settings, "prompts", on)
        )
        importing = button(tr("importing.menu"), self._actions.show_import)
        return titled(
            tr("settings.learning"),
            "",
            beside((state, 1), (self.camera, 0)),
            self.prompts,
            beside((importing, 0), (QWidget(), 1)),
        )

    def _choose_engine(self) -> None:
        listed, typed = self.engine.currentData(), self.own_engine.text().strip()
        self.own_engine.setVisible(not listed)
        address = listed or search_template(typed)
        self.engine_problem.say("" if address or not typed else tr("settings.not_an_engine", mark="%s"))
        if address:
            self._settings.search = address
            self._actions.browsing_changed()

    def _choose_start_page(self) -> None:
        typed = self.start_page.text().strip()
        address = web_address(typed)
        self.start_problem.say(tr("library.not_an_address") if typed and not address else "")
        if address or not typed:
            self._settings.start_page = address
            self.start_page.setText(address)
            self._actions.browsing_changed()

    def _choose_reopening(self, on: bool) -> None:
        self._settings.reopen_tabs = on
        self._actions.browsing_changed()

    def _choose_language(self) -> None:
        self._settings.language = self.language.currentData()
        use_own_language(self._settings.language)
        self._actions.language_changed()

    def _choose_theme(self) -> None:
        self._settings.theme = self.theme.currentData()
        use_theme(self._settings.theme)


def _choice(name: str, texts: Mapping[str, str], current: str) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    for value, text in texts.items():
        box.addItem(text, value)
    box.setCurrentIndex(max(0, box.findData(current)))
    return box


def _switch(text: str, on: bool, changed: Callable[[bool], object]) -> Option[QCheckBox]:
    option = Option(QCheckBox(), text)
    option.box.setChecked(on)
    option.box.toggled.connect(changed)
    return option


def _form(title: str, *lines: tuple[str, QWidget]) -> Card:
    card, grid = titled(title, ""), QGridLayout()
    card.column.addLayout(grid)
    grid.setColumnStretch(1, 1)
    grid.setColumnMinimumWidth(0, 130)
    for number, (name, widget) in enumerate(lines):
        if name:
            grid.addWidget(label(name, wrap=False), number, 0)
            widget.setMinimumHeight(30)
        grid.addWidget(widget, number, 1)
    return card
