"""Numbers a session's queries, and notes on each view what it has to do with one."""

from dataclasses import dataclass, field

from ifusion.recording.document import Document
from ifusion.recording.recorder import Recorder
from ifusion.signals.events import Kind
from ifusion.store.store import Store

MOST_QUERY = 300  # characters
MOST_RESULT_VIEWS = 100  # of one query. Each new one is an event in all the others, and later ones count as links
_SINCE = 2  # the version of the events


@dataclass(eq=False)
class Query:
    text: str = field(repr=False)  # in memory only, unless the study keeps searches
    session: str = ""  # in which it has its number
    number: int = 0
    asked_in: Document | None = None  # the view that holds its event, and with which its text is removed
    results: dict[Document, int] = field(default_factory=dict)  # each with the count of opened results that it has
    matches: dict[Document, float] = field(default_factory=dict)  # not yet noted


class Searches:
    """Nothing is noted of a document before it is read, so a result left in an unseen tab does not count."""

    def __init__(self, store: Store, recorder: Recorder) -> None:
        self._recorder = recorder
        self._last = {recorder.session.id: store.sessions.last_query(recorder.session.id)}

    def may_follow(self, document: Document) -> bool:
        """A search engine outside a study's sites is not recorded, but how it led to a recorded page is."""
        privacy = self._recorder.privacy
        is_open = privacy.is_open_to(document.page) if document.page else not privacy.paused
        return is_open and privacy.events_version >= _SINCE

    def asked(self, document: Document, query: Query) -> None:
        """The results appeared within a page that is about something else."""
        if self._recorder.may_keep(document):
            self._number(document, query)

    def listed(self, document: Document, query: Query) -> None:
        """The document is a results page."""
        document.lists_results = True

        def note() -> None:
            self._number(document, query)
            self._recorder.note(document, Kind.RESULTS, number=query.number)

        if self._recorder.privacy.events_version >= _SINCE:
            self._recorder.when_read(document, note)

    def opened(self, document: Document, query: Query, rank: int | None, instead_of: Document | None = None) -> None:
        """The document is a result. `instead_of` only passed the person on to it."""
        recorder, session = self._recorder, self._recorder.session.id

        def note() -> None:
            if recorder.session.id != session:  # it was left open, and its query belongs to an earlier session
                return
            self._number(document, query, may_keep_text=False)
            if instead_of:
                query.results.pop(instead_of, None)
            if len(query.results) < MOST_RESULT_VIEWS:
                recorder.note(document, Kind.RESULT, query=query.number)
                if rank is not None:
                    recorder.note(document, Kind.RANK, rank=rank)
                query.results[document] = 0
                self._count_opened(query)
                if document in query.matches:
                    self.matched(document, query, query.matches.pop(document))

        if self.may_follow(document):
            recorder.when_read(document, note)

    def matched(self, document: Document, query: Query, share: float) -> None:
        """It may come before the document is known to be a result."""
        if document not in query.results:
            query.matches[document] = share
        elif self._recorder.may_keep(document):
            self._recorder.note(document, Kind.MATCH, share=share)

    def _count_opened(self, query: Query) -> None:
        count = len({each.page.page for each in query.results if each.page})
        for document, told in query.results.items():
            if told != count and self._recorder.may_keep(document):
                query.results[document] = count
                self._recorder.note(document, Kind.OPENED, count=count)

    def _number(self, document: Document, query: Query, may_keep_text: bool = True) -> None:
        recorder, session = self._recorder, self._recorder.session.id
        if query.session != session:
            self._last = {session: self._last.get(session, 0) + 1}
            query.session, query.number, query.asked_in, query.results = session, self._last[session], None, {}
        if not (query.asked_in and query.asked_in.page):  # a redirect hop loses its page, and its events
            query.asked_in = document
            recorder.note(document, Kind.QUERY, number=query.number)
            if may_keep_text and document.page:
                recorder.page_content.query(document.page, document.number, query.number, query.text[:MOST_QUERY])
