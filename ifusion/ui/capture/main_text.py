"""Has a tab's main text found, in its top document or in a frame that fills it."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from PySide6.QtWebEngineCore import QWebEngineFrame, QWebEnginePage
from shiboken6 import isValid

from ifusion.ui.capture.bridge import WORLD
from ifusion.ui.capture.text_finder import TextFinder

if TYPE_CHECKING:
    from ifusion.recording.text_worker import Answer

_MOST_FRAMES = 200
_MOST_NESTED = 4


@dataclass
class TextSource:
    """Which of a view's frames holds its main text."""

    frame: str | None = None  # None is the top document
    url: str | None = None  # that frame's address
    top_words: int = 0
    fillings: dict[str, Any] = field(default_factory=dict)  # what each document says of the frame that fills it
    scrolls_itself: bool = False  # or is scrolled with the top document
    arriving: dict[str, tuple[str, list[str]]] = field(default_factory=dict, repr=False)  # outlines' ids and pieces

    def add_piece(self, message: dict[str, Any]) -> None:
        """A frame may break off one outline and begin another."""
        frame = message["frame"]
        if frame not in self.arriving or self.arriving[frame][0] != message["id"]:
            self.arriving[frame] = message["id"], []
        self.arriving[frame][1].append(message["piece"])

    def take_outline(self, message: dict[str, Any]) -> str:
        """Empty for a page with no text, or past the limits."""
        outline_id, pieces = self.arriving.pop(message["frame"], ("", []))
        return "".join(pieces) if outline_id == message["id"] else ""

    def gives_depth(self, message: dict[str, Any]) -> bool:
        scrolled = self.frame if self.scrolls_itself else None
        return bool(message["frame"] == scrolled if scrolled else message["isTop"])


class MainText:
    def __init__(self, page: QWebEnginePage, finder: TextFinder) -> None:
        self._page, self._finder = page, finder

    def find(
        self, source: TextSource, message: dict[str, Any], query: str, title: str, then: Callable[["Answer"], object]
    ) -> None:
        """`then` is called if this is the view's main text, and also if the tab has closed by that time."""
        from ifusion.recording.text_worker import Answer, Question

        def answered(answer: Answer | None) -> None:
            answer = answer or Answer(message["markedWords"])
            if message["isTop"]:
                source.top_words = answer.words
            elif source.fillings and answer.words > source.top_words:
                source.frame, source.url = message["frame"], message["url"]
            elif source.frame != message["frame"]:
                return
            self._call("takeAnswer", message["id"], answer.passages, answer.is_article, in_frames=not message["isTop"])
            then(answer)

        if outline := source.take_outline(message):
            question = Question(outline, query, title)
            self._finder.ask((message["document"], message["frame"]), question, answered)
        else:
            answered(None)

    def follow_frames(self, source: TextSource, message: dict[str, Any]) -> None:
        """A document has found another frame to fill it, or none; or some frame has loaded another document."""
        if message["kind"] == "filled":
            source.fillings[message["frame"]] = message["filling"]
            if message["isTop"]:
                source.scrolls_itself = bool(message["filling"] and message["filling"]["scrolls"])
            if message["isTop"] and not message["filling"]:
                source.frame, source.url, source.fillings = None, None, {}
        for filling in list(filter(None, source.fillings.values()))[-_MOST_NESTED:]:
            self._call("measureFrame", filling, in_frames=True)

    def ask_for_content(self, source: TextSource) -> None:
        self._call("sendContent", source.frame, in_frames=source.frame is not None)

    def restart_depth(self) -> None:
        for in_frames in (False, True):
            self._call("restartDepth", in_frames=in_frames)

    def _call(self, name: str, *arguments: object, in_frames: bool) -> None:
        if not isValid(self._page):
            return
        script = f"globalThis.ifusion?.{name}?.(...{json.dumps(arguments)})"
        if not in_frames:
            self._page.runJavaScript(script, WORLD)
            return
        for frame in frames_in(self._page):
            frame.runJavaScript(script, WORLD)


def frames_in(page: QWebEnginePage) -> list[QWebEngineFrame]:
    frames: list[QWebEngineFrame] = page.mainFrame().children()
    for frame in frames:
        frames += frame.children()[: max(0, _MOST_FRAMES - len(frames))]
    return frames
