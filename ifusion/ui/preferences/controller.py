"""Connects the "My preferences" screen to the store and to the worker process."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject

from ifusion.errors import IFusionError
from ifusion.i18n import tr
from ifusion.preferences.cache import last_summary
from ifusion.preferences.editing import edit_topics, reset_topic
from ifusion.preferences.rating_prompts import allow_prompts, prompts_allowed
from ifusion.preferences.types import FoundPages, PageRow, empty_summary
from ifusion.preferences.worker import Failed, Learn, PreferencesReply, Summarise, Summarised
from ifusion.recording.forgetting import Target
from ifusion.store.history import History
from ifusion.store.imports import Imports
from ifusion.store.store import Store
from ifusion.ui.preferences.actions import Actions
from ifusion.ui.preferences.forgetting import Forgetting
from ifusion.ui.preferences.screen import PreferencesScreen
from ifusion.ui.preferences.suggestion_entry import SuggestionActions
from ifusion.ui.preferences.worker import PreferencesWorker
from ifusion.ui.shell import Shell


def show_preferences(
    shell: Shell,
    store: Store,
    worker: PreferencesWorker,
    on_back: Callable[[], object],
    open_url: Callable[[str], object] | None = None,
    before_forget: Callable[[], object] = lambda: None,
    read_only: bool = False,
) -> PreferencesScreen:
    """`before_forget` must end any recording and close the browser's profile."""
    controller = PreferencesController(store, worker, before_forget)
    actions = Actions(
        back=on_back,
        retry=controller.retry,
        search=worker.ask,
        thumbnail=store.pages.thumbnail,
        open_url=open_url,
        read_only=read_only,
        correct=controller.correct,
        forget=controller.forget,
        has_imports=Imports(store.sql).exist,
        use_catalog=controller.use_catalog,
        suggestions=SuggestionActions(store, open_url, read_only),
        edit_topics=lambda *change: controller.change(lambda: edit_topics(store, *change)),
        reset_topic=lambda topic: controller.change(lambda: reset_topic(store, topic)),
        allow_prompts=lambda allowed: allow_prompts(store, allowed),
    )
    screen = PreferencesScreen(actions, prompts_allowed(store))
    controller.attach(screen)
    shell.present(screen)
    return screen


class PreferencesController(QObject):
    """Lives as long as the screen does."""

    def __init__(self, store: Store, worker: PreferencesWorker, before_forget: Callable[[], object]) -> None:
        super().__init__()
        self._store = store
        self._unforgotten: Target | None = None
        self._done = ""
        self._worker = worker
        self._worker.answered.connect(self._show)
        self._forgetting = Forgetting(store, worker, before_forget)
        self._forgetting.began.connect(self._wait_for_forgetting)
        self._forgetting.done.connect(self._forgot)
        self._forgetting.failed.connect(self._did_not_forget)

    def attach(self, screen: PreferencesScreen) -> None:
        self._screen = screen
        self.setParent(screen)
        self._load()

    def _load(self) -> None:
        if not History(self._store.sql).has_views():
            self._screen.show_summary(empty_summary())
            self._screen.show_status(self._done)
            return
        if (summary := last_summary(self._store)) and summary["pages"]:
            self._screen.show_summary(summary)
        else:
            self._screen.show_waiting(tr("preferences.working"), tr("preferences.working_note"))
        self._worker.ask(Learn())  # for searching, even if the summary needs no update
        self._refresh()

    def _refresh(self) -> None:
        self._screen.show_status(tr("preferences.updating"))
        self._worker.ask(Summarise())

    def _show(self, answer: PreferencesReply) -> None:
        if isinstance(answer, Summarised):
            self._screen.show_summary(answer.summary)
            if answer.is_whole:
                self._screen.show_status(self._done)
                self._done = ""
        elif isinstance(answer, FoundPages):
            self._screen.pages.show_found(answer)
        elif isinstance(answer, Failed):
            self._screen.show_problem(answer.message)

    def retry(self) -> None:
        if self._unforgotten:
            self.forget(self._unforgotten)
        else:
            self._load()

    def correct(self, page: PageRow, rating: int | None) -> None:
        sessions = self._store.sessions
        try:
            with self._store.transaction():
                if rating is None:
                    sessions.unrate(page["session"], page["id"])
                else:
                    sessions.rate(page["session"], page["id"], rating, 0.0, "correction")
        except IFusionError as error:
            self._screen.show_problem(tr("preferences.not_rated", cause=error))
            return
        self._screen.pages.reload()
        self._refresh()

    def use_catalog(self, file: Path | None) -> None:
        self.change(lambda: setattr(self._store.settings, "catalog", str(file.absolute()) if file else None))

    def change(self, write: Callable[[], object]) -> None:
        try:
            write()
        except IFusionError as error:
            self._screen.show_problem(tr("preferences.not_changed", cause=error))
        else:
            self._refresh()

    def forget(self, target: Target) -> None:
        self._unforgotten = target
        self._forgetting.start(target)

    def _wait_for_forgetting(self) -> None:
        self._screen.show_waiting(tr("preferences.forgetting"), tr("preferences.forgetting_note"), can_leave=False)

    def _did_not_forget(self, problem: str) -> None:
        self._screen.show_problem(problem)
        self._screen.back.setEnabled(True)

    def _forgot(self) -> None:
        self._screen.back.setEnabled(True)
        self._unforgotten, self._done = None, tr("preferences.forgotten")
        self._load()
