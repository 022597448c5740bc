"""The lists of sites that are never recorded, and of those where the person is signed in."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from ifusion.i18n import tr
from ifusion.recording.page_content import PageContentWriter
from ifusion.recording.privacy import PrivacyFilter
from ifusion.signals.addresses import host_of, site_of
from ifusion.store.store import Store
from ifusion.store.visits import Visits
from ifusion.ui.browser.address_bar import web_address
from ifusion.ui.widgets import Alert, Card, button, field, narrow, row

_SLICE = 500  # hosts looked at in one go, since each takes several digests

SiteChoices = Callable[[], AbstractContextManager[PageContentWriter]]
"""What is changed inside the context has been saved, and is obeyed, once it ends."""


class _SiteCard(Card):
    def __init__(self, title: str, note: str, empty: str) -> None:
        self.list, self._empty = QListWidget(sortingEnabled=True), narrow(empty, "quiet")
        super().__init__(narrow(title, "heading"), narrow(note, "quiet"), self.list, self._empty)
        self.list.setAccessibleName(title)
        self.list.setProperty("role", "list")
        self.list.setFixedHeight(128)

    def _show_list(self) -> None:
        self.list.setVisible(self.list.count() > 0)
        self._empty.setVisible(self.list.count() == 0)


class ExcludedSites(_SiteCard):
    def __init__(self, store: Store, choices: SiteChoices) -> None:
        super().__init__(tr("settings.excluded"), tr("settings.excluded_note"), tr("settings.none_excluded"))
        self._choices = choices
        self.site = field(tr("settings.site_to_exclude"))
        self.site.setPlaceholderText(tr("settings.site_to_exclude"))
        self.site.returnPressed.connect(self._add)
        self.remove = button(tr("settings.record_again"), self._remove)
        self.problem = Alert()
        self.column.addLayout(row(self.remove, None))
        self.column.addLayout(row(self.site, button(tr("settings.exclude"), self._add)))
        self.column.addWidget(self.problem)
        self.list.addItems(store.settings.excluded)
        self.list.setCurrentRow(0)
        self._show_list()

    def _show_list(self) -> None:
        super()._show_list()
        self.remove.setVisible(self.list.count() > 0)

    def _add(self) -> None:
        host = host_of(web_address(self.site.text()))
        self.problem.say("" if host else tr("settings.not_a_site"))
        if host:
            with self._choices() as sites:
                sites.exclude(host, True)
            if not self.list.findItems(site_of(host), Qt.MatchFlag.MatchExactly):
                self.list.addItem(site_of(host))
            self.list.setCurrentItem(self.list.findItems(site_of(host), Qt.MatchFlag.MatchExactly)[0])
            self.site.clear()
            self._show_list()

    def _remove(self) -> None:
        with self._choices() as sites:
            sites.exclude(self.list.currentItem().text(), False)
        self.list.takeItem(self.list.currentRow())
        if not self.list.count():
            self.site.setFocus()
        self._show_list()


class SignedInSites(_SiteCard):
    """Only digests of these are stored, so the list names those that the history has."""

    def __init__(self, store: Store, choices: SiteChoices) -> None:
        super().__init__(tr("settings.signed_in"), tr("settings.signed_in_note"), tr("settings.none_signed_in"))
        self._choices = choices
        self._privacy = PrivacyFilter(signed_in=set(store.state.signed_in))
        self._hosts = Visits(store.sql).hosts() if self._privacy.signed_in else []
        self._listed: set[str] = set()
        self._add(set(store.settings.allowed_sites), Qt.CheckState.Checked)
        self.list.itemChanged.connect(self._allow)
        self._look_further()

    def _look_further(self) -> None:
        hosts, self._hosts = self._hosts[:_SLICE], self._hosts[_SLICE:]
        self._add(set(map(site_of, filter(self._privacy.is_signed_in, hosts))), Qt.CheckState.Unchecked)
        self._show_list()
        if self._hosts:
            QTimer.singleShot(0, self, self._look_further)

    def _add(self, sites: set[str], state: Qt.CheckState) -> None:
        for site in sites - self._listed:
            item = QListWidgetItem(site)
            item.setCheckState(state)
            self.list.addItem(item)
        self._listed |= sites

    def _allow(self, item: QListWidgetItem) -> None:
        with self._choices() as sites:
            sites.allow(item.text(), item.checkState() == Qt.CheckState.Checked)
