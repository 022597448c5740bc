"""One person's preferences, from their store. What has not changed since the last time is not read again."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ifusion.batches import collector_paused
from ifusion.fusion.arrays import Integers
from ifusion.preferences.cache import (
    catalog_version,
    current_summary,
    keep_summary,
    last_summary,
    stamp_of,
)
from ifusion.preferences.catalog_suggestions import suggest_items
from ifusion.preferences.inference import Inference, Views, content_pages, fold_due_sessions
from ifusion.preferences.item_profiles import item_profiles, seen_items
from ifusion.preferences.link_suggestions import Taste, suggest_links
from ifusion.preferences.recent import half_read, week_in_brief
from ifusion.preferences.scoring import held_out, score_of
from ifusion.preferences.search import candidates, find_pages, rounded, utc_text
from ifusion.preferences.topics.cluster import group_pages
from ifusion.preferences.topics.contents import Contents, links_on
from ifusion.preferences.topics.edits import edited_topics
from ifusion.preferences.topics.naming import Topic
from ifusion.preferences.topics.tfidf import Terms
from ifusion.preferences.trends import Timeline, site_groups, topic_groups
from ifusion.preferences.types import FoundPages, PageQuery, RatingCandidate, Summary, Totals, empty_summary
from ifusion.store.history import History
from ifusion.store.store import Store

_LINKS_FROM = 200  # the latest pages; older links have gone stale
_SLOW_FROM = 3000  # pages


class _Grouping(NamedTuple):
    pages: pd.DataFrame  # site and title
    versions: dict[str, int]  # of their contents
    terms: Terms
    groups: Integers


class Preferences:
    def __init__(self) -> None:
        self._start_afresh(0)

    def _start_afresh(self, forgotten: int) -> None:
        self._forgotten = forgotten
        self._views, self._contents = Views(), Contents()
        self._stamp = ""
        self._ratings: object = None
        self._inference: Inference | None = None
        self._grouping: _Grouping | None = None
        self._topics: list[Topic] | None = None

    @contextmanager
    def _up_to_date(self, store: Store, for_a_search: bool = False) -> Iterator[Inference | None]:
        """The block sees the store as the inference did. A search does not wait for the last seconds of browsing."""
        history = History(store.sql)
        if (forgotten := store.state.forgotten) != self._forgotten:
            self._start_afresh(forgotten)
        if for_a_search and self._inference and history.ratings() == self._ratings:
            yield self._inference
            return
        fold_due_sessions(store)
        with store.transaction(write=False):
            if (stamp := stamp_of(store)) != self._stamp:
                self._views.update(history)
                self._inference, self._topics = Inference.of(self._views, history), None
                self._stamp, self._ratings = stamp, history.ratings()
            yield self._inference

    def learn(self, store: Store) -> None:
        with self._up_to_date(store):
            pass

    def candidates(self, store: Store) -> list[RatingCandidate]:
        with self._up_to_date(store) as inference:
            return candidates(inference) if inference else []

    def find(self, store: Store, query: PageQuery) -> FoundPages:
        with self._up_to_date(store, for_a_search=True) as inference:
            if inference is None:
                return FoundPages(query, 0, [], None)
            if not query.topic and not query.text:
                return find_pages(inference, query)
            terms, topics = self._terms_and_topics(store, inference)
            pages = next((each.pages for each in topics if each.name == query.topic), inference.pages.index[:0])
            return find_pages(inference, query, pages if query.topic else None, terms)

    def summary(self, store: Store) -> Summary:
        if kept := current_summary(store):
            return kept
        with collector_paused(), self._up_to_date(store) as inference:
            summary = self._summarise(store, inference) if inference else empty_summary()
        keep_summary(store, summary, self._stamp, self._forgotten)
        return summary

    def outline(self, store: Store) -> Summary | None:
        """All that needs no page contents, if there is nothing else to show while a great many of them are read."""
        if last_summary(store) or self._grouping or len(History(store.sql).pages()) < _SLOW_FROM:
            return None
        with self._up_to_date(store) as inference:
            return _outline(store, inference, Timeline(inference.readings)) if inference else None

    def _terms_and_topics(self, store: Store, inference: Inference) -> tuple[Terms, list[Topic]]:
        """Pages are grouped again only when they have changed, and not after a rating or an edit."""
        if self._grouping is None or self._topics is None:
            self._contents.update(History(store.sql))
            pages = content_pages(inference.pages)[["site", "title"]].sort_index()
            versions = {page: content.version for page, content in self._contents.pages.items()}
            if self._grouping is None or not self._grouping.pages.equals(pages) or self._grouping.versions != versions:
                terms = Terms.of(self._contents, pages)
                self._grouping = _Grouping(pages, versions, terms, group_pages(terms))
            self._topics = edited_topics(self._grouping.terms, self._grouping.groups, store.state.topic_edits)
        return self._grouping.terms, self._topics

    def _summarise(self, store: Store, inference: Inference) -> Summary:
        pages, timeline = inference.pages, Timeline(inference.readings)
        terms, topics = self._terms_and_topics(store, inference)
        is_hidden = pages.index.isin([page for topic in topics if topic.hidden for page in topic.pages.tolist()])
        taste = Taste.of(terms, pages.assign(weight=pages["weight"].mask(is_hidden, 0)))
        items, shown = seen_items(self._contents, pages), content_pages(pages[~is_hidden])
        seen = links_on(History(store.sql), shown["last"].nlargest(_LINKS_FROM).index.tolist())
        dismissed = store.state.dismissed
        summary = _outline(store, inference, timeline)
        summary["topics"], summary["other_topics"], summary["hidden_topics"] = topic_groups(topics, pages, timeline)
        summary["links"] = suggest_links(seen, pages, taste, store.settings.excluded, dismissed)
        summary["leanings"] = item_profiles(items)
        summary["half_read"] = half_read(inference.readings, shown[~shown["url"].isin(dismissed)])
        summary["week"] = week_in_brief(inference.readings, topics)
        if catalog := store.settings.catalog:
            summary["catalog"] = suggest_items(Path(catalog), catalog_version(store), pages, items, taste, dismissed)
        return summary


def _outline(store: Store, inference: Inference, timeline: Timeline) -> Summary:
    pages, readings, held = inference.pages, inference.readings, held_out(inference.table)
    return empty_summary() | {
        "scripted": History(store.sql).is_scripted(),
        "totals": Totals(
            views=len(inference.table),
            pages=len(pages),
            sites=pages["site"][pages["site"] != ""].nunique(),
            seconds=rounded(pages["seconds"].sum(min_count=1), 1),
            ratings=int(readings["ER"].count()),
            since=utc_text(readings["Time"].min()),
        ),
        "pages": find_pages(inference, PageQuery()).rows,
        "sites": site_groups(content_pages(pages), timeline),
        "period": timeline.unit,
        "periods": timeline.periods(pages),
        "score": score_of(held, "random"),
        "session_score": score_of(held, "session"),
    }
