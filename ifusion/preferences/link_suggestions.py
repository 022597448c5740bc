"""Links that were shown and not opened, ranked by what the person likes. Nothing is fetched."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ifusion.i18n import tr
from ifusion.preferences.articles import is_article
from ifusion.preferences.topics.tfidf import Terms
from ifusion.preferences.topics.vocabulary import EVERYDAY_RARITY
from ifusion.preferences.types import Suggestion
from ifusion.recommender.explain import listed
from ifusion.signals.addresses import host_of, site_of, within

MOST_LINKS = 12
_MOST_FROM_A_SITE = 4
_SITE_SHARE, _SOURCE_SHARE = 0.5, 0.25
_LONGEST_SOURCE = 60  # a page with a longer title goes by its site
_MENU_FROM = 5  # a link on this many pages, and on most pages of their site, is a menu's
_OPENABLE = re.compile(r"(https?|ifusion)://[^\s/@\[\]]+(/\S*)?", re.ASCII)
# Opening these would do something, not show something.
_ACTION = re.compile(
    r"[/=_.-](log-?(in|out|off)|sign[-_]?(in|out|up)|register|unsubscribe|subscribe|checkout|cart|delete|remove|vote|"
    r"sharer?|intent|privacy|terms|cookies?|edit)([/?&#._]|$)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Taste:
    """How far each term and site goes with pages that are liked more, or less, than is usual."""

    terms: Terms
    affinities: list[float]
    sites: dict[str, float]

    @classmethod
    def of(cls, terms: Terms, pages: pd.DataFrame) -> "Taste":
        above = pages["weight"] - pages["weight"].mean()
        weights = terms.weights
        strongest = np.repeat(weights.max(axis=1).toarray(), np.diff(weights.indptr)) if weights.nnz else 1
        values = (weights.data / strongest) ** 2 * (terms.rarity[weights.indices] > EVERYDAY_RARITY)
        prominence = csr_array((values, weights.indices, weights.indptr), weights.shape)
        # One more page of no affinity, so that little evidence gives a small one.
        affinities = above.reindex(terms.pages).fillna(0).to_numpy() @ prominence / (prominence.sum(axis=0) + 1)
        sites = above.groupby(pages["site"])
        return cls(terms, affinities.tolist(), (sites.sum() / (sites.size() + 1)).to_dict())

    def of_text(self, text: str) -> tuple[float, list[str]]:
        """The text's score, and the liked terms in it."""
        keys = set(self.terms.keys_in(text))
        best = sorted(keys, key=lambda key: (-abs(self.affinities[key]), key))[:3]
        liked = [self.terms.names[key] for key in best if self.affinities[key] > 0.04]
        liked = [term for term in liked if not any(term != other and term.lower() in other.lower() for other in liked)]
        return sum(self.affinities[key] for key in best), liked[:2]


def mentions(terms: list[str]) -> str:
    return tr("preferences.why_mentions", terms=listed(terms))


def suggest_links(
    seen: Iterable[tuple[str, str, str]],
    pages: pd.DataFrame,
    taste: Taste,
    excluded: Collection[str],
    unwanted: Collection[str],
) -> list[Suggestion]:
    """`seen` gives the page, address and text of each link; `pages` has those pages. `unwanted` are addresses."""
    usual = pages["weight"].mean()
    opened, titles = {*pages["url"].tolist(), *unwanted}, set(pages["title"].tolist())
    seen = [(page, url, text) for page, url, text in seen if url not in opened and text not in titles]
    sources = pages.loc[list({page for page, _, _ in seen})].to_dict("index")
    pages_of_site = Counter(source["site"] for source in sources.values())
    times_seen = Counter(url for _, url, _ in seen)
    found: list[tuple[float, Suggestion]] = []
    for page, url, text in seen:
        source = sources[page]
        is_menu = times_seen[url] >= max(_MENU_FROM, pages_of_site[source["site"]] / 2)
        if is_menu or not (host := host_to_open(url)) or within(host, excluded) or not is_article(url, text):
            continue
        site = site_of(host)
        score, liked = taste.of_text(text)
        from_site = _SITE_SHARE * taste.sites.get(site, 0.0)
        from_source = _SOURCE_SHARE * (source["weight"] - usual)
        seen_on = source["title"] if 0 < len(source["title"]) <= _LONGEST_SOURCE else source["site"]
        if liked:
            why = tr("preferences.why_mentions_seen", terms=listed(liked), page=seen_on)
        elif from_site > max(from_source, 0.02):
            why = tr("preferences.why_site", site=site, page=seen_on)
        elif from_source > 0.02:
            why = tr("preferences.why_source", page=seen_on)
        else:
            continue
        if (score := score + from_site + from_source) > 0:
            found.append((score, Suggestion(title=text, url=url, site=site, why=why)))
    return _varied(suggestion for _, suggestion in sorted(found, key=lambda each: (-each[0], each[1]["url"])))


def host_to_open(url: str) -> str:
    if not _OPENABLE.fullmatch(url) or not url.isprintable() or _ACTION.search(url):
        return ""
    try:
        return host_of(url)
    except ValueError:
        return ""


def _varied(ranked: Iterable[Suggestion]) -> list[Suggestion]:
    """Each address and title once. No site has more than a few places while others are waiting."""
    taken: set[str] = set()
    sites: Counter[str] = Counter()
    first: list[Suggestion] = []
    spare: list[Suggestion] = []
    for suggestion in ranked:
        if taken.isdisjoint(names := (suggestion["url"], suggestion["title"])):
            taken.update(names)
            sites[suggestion["site"]] += 1
            (first if sites[suggestion["site"]] <= _MOST_FROM_A_SITE else spare).append(suggestion)
    return (first + spare)[:MOST_LINKS]
