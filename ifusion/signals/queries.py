"""Folds one session's events into its queries."""

from dataclasses import dataclass

from ifusion.signals.events import Kind
from ifusion.signals.recording import Recording


@dataclass(frozen=True, slots=True)
class AskedQuery:
    number: int
    document: int
    page: str
    time: float
    results_opened: int
    text: str | None


def queries(recording: Recording) -> list[AskedQuery]:
    """A query goes with the page on which it was asked, while the views of its results keep their numbers."""
    if Kind.QUERY not in {event.kind for event in recording.events}:
        return []
    pages: dict[int, str] = {}
    asked: dict[int, tuple[int, float]] = {}
    result_of: dict[int, int] = {}
    opened: dict[int, int] = {}
    for event in recording.events:
        kind, document, details = event.kind, event.document or 0, event.details
        if kind is Kind.OPEN:
            pages[document] = details["page"]
        elif kind is Kind.QUERY and document in pages:
            asked[details["number"]] = document, event.time
        elif kind is Kind.RESULT:
            result_of[document] = details["query"]
        elif kind is Kind.OPENED and document in result_of:
            opened[result_of[document]] = details["count"]
    texts = {(each.document, each.number): each.text for each in recording.queries}
    return [
        AskedQuery(number, document, pages[document], time, opened.get(number, 0), texts.get((document, number)))
        for number, (document, time) in sorted(asked.items())
    ]
