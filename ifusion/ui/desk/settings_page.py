"""The desk's pages for the top of the study file. A key that is not named here is on the first."""

from ifusion.i18n import tr
from ifusion.study.definition.flow import FlowSettings
from ifusion.study.definition.format1 import Format1Settings
from ifusion.study.settings import Key
from ifusion.ui.desk.document import Document
from ifusion.ui.desk.form import Form
from ifusion.ui.desk.outline import has_steps
from ifusion.ui.widgets import ScrollArea, label

_FIXED = {"format", "id", "public_key", "protocol"}
_ON_OTHER_PAGES = {"steps", "conditions", "instructions", "before", "after", "texts"}
_ADVANCED = {"measures", "release"}


class SettingsPage(ScrollArea):
    form: Form

    def __init__(self, document: Document, advanced: bool = False) -> None:
        super().__init__()
        self._document, self._advanced = document, advanced

    def fill(self) -> None:
        model = FlowSettings if has_steps(self._document.content) else Format1Settings
        self.form = Form(self._document)
        if self._advanced:
            self.form.add_wide(label(tr("desk.advanced_note"), "quiet"))
        others = model.model_fields.keys() - _ADVANCED
        self.form.add_table(model, skip=others if self._advanced else _FIXED | _ON_OTHER_PAGES | _ADVANCED)
        self.hold(self.form)
        self.show_mistakes()

    def show_mistakes(self) -> None:
        self.form.show_mistakes(self._document.mistakes)

    def reveal(self, key: Key) -> bool:
        return self.form.reveal(key)
