"""The person's own say on topics and suggestions. The window calls this, so it needs no numeric library."""

import secrets
from collections.abc import Sequence

from ifusion.preferences.types import TopicGroup
from ifusion.store.store import Store
from ifusion.store.topic_edits import TopicEdit

_MOST_DISMISSED = 2000  # the latest; suggestions go stale long before


def edit_topics(
    store: Store, topics: Sequence[TopicGroup], name: str | None = None, hidden: bool | None = None
) -> None:
    """Make one topic of these. What is not given stays as it is for the first of them."""
    with store.transaction():
        edits = dict(store.state.topic_edits)
        taken = [
            edits.pop(topic["edit"], TopicEdit(name="", hidden=False, parts=[topic["sample"]])) for topic in topics
        ]
        edits[topics[0]["edit"] or secrets.token_hex(4)] = TopicEdit(
            name=next((edit["name"] for edit in taken if edit["name"]), "") if name is None else name,
            hidden=taken[0]["hidden"] if hidden is None else hidden,
            parts=[part for edit in taken for part in edit["parts"]],
        )
        store.state.topic_edits = edits


def reset_topic(store: Store, topic: TopicGroup) -> None:
    """Undo its renaming, merging and hiding."""
    store.state.topic_edits = {key: edit for key, edit in store.state.topic_edits.items() if key != topic["edit"]}


def dismiss(store: Store, url: str) -> None:
    store.state.dismissed = [*store.state.dismissed, url][-_MOST_DISMISSED:]
