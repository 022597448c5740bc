"""The tab that lists every topic, and where they are renamed, merged and hidden."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from ifusion.i18n import tr
from ifusion.preferences.durations import duration
from ifusion.preferences.types import Summary, TopicGroup
from ifusion.ui.preferences import words
from ifusion.ui.preferences.actions import Actions
from ifusion.ui.widgets import Card, ScrollArea, beside, button, field, narrow, row, strong

_LONGEST_NAME = 60
_COLUMNS = ("name", "pages", "time", "interest", "standing")


class TopicsTab(QWidget):
    topic_chosen = Signal(str)

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self._topics: list[TopicGroup] = []
        self._hidden: list[TopicGroup] = []
        self._followed = ""  # a page of the chosen topic, whose name may change
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setAllColumnsShowFocus(True)
        self.table.setAccessibleName(tr("preferences.topics"))
        self.table.setFrameShape(QFrame.Shape.NoFrame)
        self.table.setProperty("role", "table")
        self.table.setHeaderLabels([tr(f"preferences.column_{name}") for name in _COLUMNS])
        header = self.table.header()
        header.setMinimumSectionSize(110)
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._note = narrow(role="quiet")
        listing = Card(self._note, self.table)

        self._title, self._related = narrow(role="heading"), narrow(role="quiet")
        self.show_pages = button(tr("preferences.show_pages"), self._show_pages)
        self.name = field(tr("preferences.topic_name"))
        self.name.setMaxLength(_LONGEST_NAME)
        self.rename = button(tr("preferences.rename"), self._rename)
        self.other = QComboBox(minimumContentsLength=8)
        self.other.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.other.setAccessibleName(tr("preferences.merge_into"))
        self.other.setMinimumHeight(self.rename.sizeHint().height())
        self.merge = button(tr("preferences.merge"), self._merge)
        self.hide_topic = button("", lambda: actions.edit_topics([self._topic], None, self._topic not in self._hidden))
        self.reset = button(tr("preferences.reset_topic"), lambda: actions.reset_topic(self._topic))
        self._details = Card(self._title, self._related)
        self._details.column.addLayout(row(self.show_pages, None))
        editing = self._editing()
        self._details.column.addWidget(editing)
        self._details.column.addStretch()
        editing.setHidden(actions.read_only)
        side = ScrollArea()
        side.hold(beside((self._details, 1)))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(beside((listing, 15), (side, 7)))

        self.table.currentItemChanged.connect(self._show_chosen)
        self.table.itemActivated.connect(self._show_pages)
        self.name.returnPressed.connect(self._rename)

    def _editing(self) -> QWidget:
        holder = QWidget()
        column = QVBoxLayout(holder)
        column.setContentsMargins(0, 0, 0, 0)
        for title, widgets in (
            (tr("preferences.topic_name"), (self.name, self.rename)),
            (tr("preferences.merge_into"), (self.other, self.merge)),
        ):
            column.addSpacing(8)
            column.addWidget(strong(title))
            column.addLayout(line := row(*widgets))
            line.setStretch(0, 1)
        column.addSpacing(12)
        column.addWidget(narrow(tr("preferences.hide_note"), "quiet"))
        column.addLayout(row(self.hide_topic, self.reset, None))
        return holder

    @property
    def _topic(self) -> TopicGroup:
        return self._topics[self.table.currentIndex().row()]

    def clear(self) -> None:
        self._topics = []
        self.table.clear()
        self._details.hide()

    def show_summary(self, summary: Summary) -> None:
        kinds = {"liked": summary["topics"], "other": summary["other_topics"], "hidden": summary["hidden_topics"]}
        topics = [topic for each in kinds.values() for topic in each]
        self._note.setText(tr("preferences.topics_note" if topics else "preferences.no_topics"))
        self._details.setVisible(bool(topics))
        self.table.setHeaderHidden(not topics)
        if topics == self._topics and summary["hidden_topics"] == self._hidden:
            return
        followed, self._topics, self._hidden = self._followed, [], summary["hidden_topics"]
        self.table.clear()
        self._topics = topics
        for kind, own in kinds.items():
            for topic in own:
                figures = (
                    words.number(topic["pages"], 0),
                    duration(topic["seconds"]),
                    words.interest(topic["interest"]),
                )
                QTreeWidgetItem(self.table, [topic["name"], *figures, tr(f"preferences.standing_{kind}")])
        place = next((at for at, topic in enumerate(topics) if followed in topic["sample"]), 0)
        if item := self.table.topLevelItem(place):
            self.table.setCurrentItem(item)

    def _show_chosen(self) -> None:
        if not self._topics or not self.table.currentIndex().isValid():
            return
        topic = self._topic
        self._followed = min(topic["sample"])
        self._title.setText(topic["name"])
        self._related.setText(", ".join(topic["related"]))
        self.name.setText(topic["name"])
        self.other.clear()
        self.other.addItems([each["name"] for each in self._topics if each is not topic])
        self.merge.setEnabled(self.other.count() > 0)
        self.show_pages.setEnabled(topic not in self._hidden)
        self.hide_topic.setText(tr("preferences.unhide" if topic in self._hidden else "preferences.hide"))
        self.reset.setEnabled(bool(topic["edit"]))

    def _show_pages(self) -> None:
        if self._topic not in self._hidden:
            self.topic_chosen.emit(self._topic["name"])

    def _rename(self) -> None:
        """Another topic's name merges the two, and no name gives the naming back to iFusion."""
        name = " ".join(self.name.text().split())
        same = [each for each in self._topics if each is not self._topic and each["name"].casefold() == name.casefold()]
        self._actions.edit_topics([*same, self._topic], name, None)

    def _merge(self) -> None:
        other = next(each for each in self._topics if each["name"] == self.other.currentText())
        self._followed = min(*other["sample"], self._followed)
        self._actions.edit_topics([other, self._topic], None, None)
