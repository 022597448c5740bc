"""What the screen can ask of the program."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ifusion.preferences.types import PageQuery, PageRow, TopicGroup
from ifusion.recording.forgetting import Target
from ifusion.ui.preferences.suggestion_entry import SuggestionActions


@dataclass(frozen=True)
class Actions:
    back: Callable[[], object]
    retry: Callable[[], object]
    search: Callable[[PageQuery], object]
    thumbnail: Callable[[str], bytes | None]
    open_url: Callable[[str], object] | None
    read_only: bool  # hides everything that leads to those below
    correct: Callable[[PageRow, int | None], object]
    forget: Callable[[Target], object]
    has_imports: Callable[[], bool]
    use_catalog: Callable[[Path | None], object]
    suggestions: SuggestionActions
    edit_topics: Callable[[list[TopicGroup], str | None, bool | None], object]  # with a name, and whether to hide
    reset_topic: Callable[[TopicGroup], object]
    allow_prompts: Callable[[bool], object]
