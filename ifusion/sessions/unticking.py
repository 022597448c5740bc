"""Erasing the pages that were unticked in one session's review. Other sessions stay as they were sent."""

from ifusion.signals.recording import Recording
from ifusion.store.erasing import Eraser
from ifusion.store.store import Store


def erase_unticked(store: Store, whole: Recording, sent: Recording) -> None:
    """Make the stored session what was sent of it. This belongs inside `Store.transaction`."""
    eraser, session = Eraser(store.sql), whole.session
    kept = {page.id: page for page in sent.pages}
    gone = [page.id for page in whole.pages if page.id not in kept]
    eraser.remove_documents(store.sessions.documents_of(session.id, gone))
    store.sessions.add(session)  # it went with its last page, if all were unticked
    eraser.remove_pages(eraser.unvisited(gone))
    for page in whole.pages:
        if kept.get(page.id) != page:
            store.pages.drop_thumbnail(page.id)
            store.pages.remove_bookmark(page.url)
            if page.id in kept:
                store.sessions.replace_own_page(session.id, kept[page.id])
    eraser.void_results()
