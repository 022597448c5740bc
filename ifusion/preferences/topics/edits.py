"""Carries a person's renaming, merging and hiding over to the groups that are found later."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ifusion.fusion.arrays import Floats, Integers
from ifusion.preferences.topics.cluster import NO_GROUP, group_sums
from ifusion.preferences.topics.naming import Topic, named_topics
from ifusion.preferences.topics.tfidf import Terms, unit_rows
from ifusion.store.topic_edits import TopicEdit

# A group continues an edited topic if it holds this share of its pages, and is this alike (a cosine).
_SHARE, _ALIKE = 0.2, 0.5


def edited_topics(terms: Terms, groups: Integers, edits: Mapping[str, TopicEdit]) -> list[Topic]:
    """The pages that an edit was made on stay with it. So do the groups that have grown from them."""
    first = int(groups.max(initial=NO_GROUP)) + 1  # the edits' groups are numbered from here
    centres = unit_rows(group_sums(terms.vectors, groups))
    final, pinned = groups.copy(), np.full(len(groups), NO_GROUP)
    for number, edit in enumerate(edits.values(), first):
        for part in edit["parts"]:
            rows = np.flatnonzero(terms.pages.isin(part))
            pinned[rows] = number
            total: Floats = terms.vectors[rows].sum(axis=0)
            is_alike = centres @ total >= _ALIKE * np.linalg.norm(total)
            holds_them = np.bincount(groups[rows] + 1, minlength=first + 1)[1:] >= max(1, _SHARE * len(rows))
            final[np.isin(groups, np.flatnonzero(is_alike & holds_them))] = number
    final = np.where(pinned == NO_GROUP, final, pinned)

    left = np.unique(final[final != NO_GROUP])
    keys = {place: list(edits)[group - first] for place, group in enumerate(left.tolist()) if group >= first}
    final = np.where(final == NO_GROUP, NO_GROUP, np.searchsorted(left, final))
    topics = named_topics(terms, final, {place: edits[key]["name"] for place, key in keys.items()})
    for place, key in keys.items():
        topics[place] = replace(topics[place], hidden=edits[key]["hidden"], edit=key)
    return topics
