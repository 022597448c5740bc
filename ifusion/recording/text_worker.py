"""The process that works on pages' text. To compute more from it, add to `Question`, `Answer` and `answer`."""

import logging
import sys
import warnings
from dataclasses import dataclass, field

from ifusion.worker import Channel


@dataclass(frozen=True)
class Question:
    outline: str = field(repr=False)  # from `capture/outline.js`
    query: str = field(default="", repr=False)  # that the page is a result of
    title: str = field(default="", repr=False)


@dataclass(frozen=True)
class Answer:
    """It holds none of the text."""

    words: int
    passages: list[int] | None = None  # those of the main text; None if the page's own markup is to decide
    is_article: bool = False
    query_match: float | None = None


def answer(question: Question) -> Answer:
    from ifusion.recording.main_text import find_main_text  # lxml and trafilatura stay out of the window's process
    from ifusion.recording.outline import read_outline
    from ifusion.signals.query_match import query_match

    main = find_main_text(read_outline(question.outline))
    return Answer(
        main.words,
        main.passages,
        main.is_article,
        query_match(question.query, question.title, main.text) if question.query else None,
    )


def serve(channel: Channel[Question, Answer]) -> None:
    sys.addaudithook(_refuse_sockets)
    logging.disable()  # the extractor's messages quote the page
    warnings.simplefilter("ignore")
    while True:
        channel.send(answer(channel.receive()))


def _refuse_sockets(event: str, _: tuple[object, ...]) -> None:
    """The extractor comes with a downloader, which binds a socket as it is imported, to test for IPv6 (urllib3 2.8)."""
    if event.startswith("socket."):
        raise PermissionError("the process that reads pages' text opens no socket")
