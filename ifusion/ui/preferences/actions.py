"""What the screen can ask of the program."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ifusion.preferences.types import PageQuery, PageRow
from ifusion.recording.forgetting import Target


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
    use_catalog: Callable[[Path | None], object]
    allow_prompts: Callable[[bool], object]
