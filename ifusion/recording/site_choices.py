"""Excluding and allowing sites, whether or not anything is being recorded."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from ifusion.recording.page_content import PageContentWriter
from ifusion.recording.privacy import PrivacyFilter
from ifusion.recording.recorder import Recorder, new_session, own_user
from ifusion.store.store import Store


@contextmanager
def site_choices(store: Store, recorder: Recorder | None) -> Iterator[PageContentWriter]:
    """What is changed inside has been saved once it ends. Without a recorder, one is made whose session is dropped."""
    if recorder:
        yield recorder.page_content
        recorder.flush()
        return
    session = new_session(own_user(store), {})
    with closing(Recorder(store, PrivacyFilter(), session, renew=lambda: session)) as own:
        yield own.page_content
        own.end()
