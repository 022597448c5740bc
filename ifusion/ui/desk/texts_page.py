"""The desk's page for rewording or translating the program's own texts."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QVBoxLayout, QWidget

from ifusion.i18n import tr
from ifusion.i18n.translator import Translator
from ifusion.study.definition.texts import study_texts
from ifusion.study.settings import Key
from ifusion.ui.desk.controls import MARK
from ifusion.ui.desk.document import Document
from ifusion.ui.desk.fields import text_in
from ifusion.ui.desk.form import cause_of
from ifusion.ui.widgets import Alert, field, label, text_box


class TextsPage(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._defaults: dict[Key, str] = {}
        self.setAutoFillBackground(True)
        self.list = QListWidget()
        self.list.setUniformItemSizes(True)
        self.list.setAccessibleName(tr("desk.texts"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setProperty("role", "list")
        self.list.currentRowChanged.connect(self._show)
        self.search = field(tr("desk.find_text"))
        self.search.setPlaceholderText(tr("desk.find_text"))
        self.search.textChanged.connect(self._filter)
        self._name, self._original, self._alert = label(role="quiet"), label(), Alert()
        self.replacement = text_box(tr("desk.replacement"))
        self.replacement.setPlaceholderText(tr("desk.replacement_hint", example="{braces}"))
        self.replacement.textChanged.connect(self._note)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(16, 14, 16, 14)
        layout.setSpacing(14)
        sides = ((self.search, self.list), 2), ((self._name, self._original, self.replacement, self._alert), 3)
        for widgets, share in sides:
            layout.addLayout(column := QVBoxLayout(), share)
            for widget in widgets:
                column.addWidget(widget)

    @property
    def _key(self) -> Key:
        return list(self._defaults)[self.list.currentRow()]

    def fill(self) -> None:
        if not self._defaults:
            tables = study_texts(Translator())
            self._defaults = {("texts", table, name): text for table in tables for name, text in tables[table].items()}
            self.list.addItems([text.replace("\n", " / ") for text in self._defaults.values()])
            self.list.setCurrentRow(0)
        self._show()

    def _filter(self, words: str) -> None:
        for index, (key, text) in enumerate(self._defaults.items()):
            self.list.setRowHidden(index, words.lower() not in f"{key[2]} {text}".lower())

    def _show(self, *_: object) -> None:
        self._name.setText(".".join(map(str, self._key)))
        self._original.setText(self._defaults[self._key])
        self.replacement.blockSignals(True)
        self.replacement.setPlainText(str(self._document.draft.value(self._key) or ""))
        self.replacement.blockSignals(False)
        self.show_mistakes()

    def _note(self) -> None:
        text = text_in(self.replacement).strip("\n")
        self._document.set(self._key, text if text.strip() else None)

    def show_mistakes(self) -> None:
        self._alert.say("\n".join(f"{MARK} {cause_of(e)}" for e in self._document.mistakes if e.key == self._key))

    def reveal(self, key: Key) -> bool:
        if key in self._defaults:
            self.search.clear()
            self.list.setCurrentRow(list(self._defaults).index(key))
            self.replacement.setFocus()
        return key in self._defaults
