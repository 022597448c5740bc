"""Fills a store with a made-up history of any size. Its sessions are marked as scripted.

The made-up reader has a planted taste (each theme's `interest`), which tests can expect to find again.
"""

import math
import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from ifusion.signals.addresses import page_id
from ifusion.signals.events import Event, Kind
from ifusion.signals.fold import page_views
from ifusion.signals.recording import Page, Session


@dataclass(frozen=True)
class Theme:
    site: str
    interest: float
    subject: str
    terms: str
    season: float = 0  # from -1 (read only at first) to 1 (read only lately)


THEMES = (
    Theme("nightsky.example", 4.7, "telescopes", "nebula,eyepiece,galaxy,Saturn,dark sky,comet,mirror,eclipse"),
    Theme("crumb.example", 4.3, "sourdough", "starter,rye,crust,flour,oven,hydration,dough,yeast", 0.95),
    Theme("ridgeline.example", 4.0, "hiking", "trail,summit,boots,ridge,tent,compass,valley,weather", -0.9),
    Theme("bluenote.example", 3.7, "jazz piano", "chords,voicing,swing,blues,trio,scales,rhythm,ballad", 0.4),
    Theme("allotment.example", 3.2, "gardening", "compost,tomatoes,seedlings,soil,pruning,frost,mulch,beans"),
    Theme("spokes.example", 2.8, "cycling", "gears,tyres,saddle,brakes,chain,touring,helmet,pedals", -0.4),
    Theme("ledger.example", 1.8, "taxes", "allowance,deadline,receipts,pension,refund,invoice,audit,payroll"),
    Theme("glitter.example", 1.3, "celebrities", "gossip,premiere,romance,scandal,fashion,gala,rumour,feud"),
)
HEADLINES = (
    "{subject}: what to know about {a} and {b}",
    "A first guide to {subject} and {a}",
    "Why {a} matters in {subject}",
    "{subject} for a week: {a}, then {b}",
    "Ten questions on {subject} and {a}",
)
FILLER = ["however", "something", "people", "really", "different", "following", "through", "another"]
AUTHORS = {"Liked Author": 4.6, "Middling Author": 3.0, "Disliked Author": 1.4}
VIEWS_A_SESSION = 50


def add_session(store, began, visits, name=None, ratings=(), folded=True):
    """Record one ended session. A visit is (url, title, seconds), then optionally scrolls, words and bookmarked.

    A rating is (url, value, prompt). Returns the session's id.
    """
    name = name or f"s{began:%Y%m%d%H%M%S}"
    events, now = [Event(0.0, Kind.START)], 0.0
    with store.transaction():
        for document, (url, title, seconds, *rest) in enumerate(visits, 1):
            scrolls, words, bookmarked = (*rest, *(2, 800, False)[len(rest) :])
            store.pages.put(Page(page_id(url), url, title))
            utc = (began + timedelta(seconds=now)).isoformat(timespec="milliseconds").replace("+00:00", "Z")
            events += [
                Event(now, Kind.OPEN, document, {"page": page_id(url), "utc": utc, "how": "link"}),
                Event(now, Kind.SHOW, document),
                Event(now, Kind.WORDS, document, {"count": words}),
            ]
            events += [
                Event(now + seconds * (step + 1) / (scrolls + 1), Kind.SCROLL, document, {"by": "wheel"})
                for step in range(scrolls)
            ]
            now += seconds
            if bookmarked:
                events.append(Event(now, Kind.BOOKMARK, document))
                store.pages.add_bookmark(url, title)
            events.append(Event(now, Kind.HIDE, document, {"reason": "left"}))
        started = began.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        session = Session(name, "0badc0de", started, now, ended=True, scripted=True)
        store.sessions.add(session)
        store.sessions.append(name, events, now)
        for url, value, prompt in ratings:
            store.sessions.rate(name, page_id(url), value, 1.5, prompt)
        if folded:
            store.sessions.cache_views(session, page_views(events, now, session.rules))
    return name


def _headline(theme, chance):
    a, b = chance.sample(theme.terms.split(","), 2)
    text = chance.choice(HEADLINES).format(subject=theme.subject, a=a, b=b)
    return text[0].upper() + text[1:]


def _content(theme, number, interest, chance):
    """As large as a real page's: 60 terms and 20 links."""
    terms = {theme.subject: chance.randint(8, 14), "Subscribe": 3, "Daily Digest": 3}
    terms |= {term: chance.randint(2, 6) for term in chance.sample(theme.terms.split(","), 5)}
    terms |= dict.fromkeys(FILLER, 2)
    terms |= {"".join(chance.choices("bcdfglmnprst", k=4)) + "a": 1 for _ in range(60 - len(terms))}
    links = [
        [f"https://{other.site}/unread/{number}-{index}", _headline(other, chance)]
        for index, other in enumerate(chance.choices(THEMES, k=20))
    ]
    items = []
    if number % 7 == 0:
        author = min(AUTHORS, key=lambda name: abs(AUTHORS[name] - interest))
        price = round(45 - 7 * interest + chance.uniform(-2, 2), 2)
        items = [{"type": "Book", "name": f"Book {number}", "author": author, "price": price, "currency": "EUR"}]
    return {"terms": terms, "links": links, "items": items}


def fill(store, views, rated=40, days=300, seed=0, contents=True, folded=True, until=None):
    """Add `views` views over the `days` before `until`. Six in ten are returns to a page; `rated` have a rating."""
    chance = random.Random(seed)
    until = until or datetime.now(UTC) - timedelta(hours=3)
    sessions = math.ceil(views / VIEWS_A_SESSION)
    to_rate = set(chance.sample(range(views), min(rated, views)))
    known = {theme: [] for theme in THEMES}
    with store.transaction():
        for index in range(sessions):
            progress = (index + 1) / sessions
            weights = [1 + theme.season * (2 * progress - 1) * (sessions > 1) for theme in THEMES]
            visits, ratings, fresh = [], [], {}
            for number in range(index * VIEWS_A_SESSION, min(views, (index + 1) * VIEWS_A_SESSION)):
                (theme,) = chance.choices(THEMES, weights)
                if number >= VIEWS_A_SESSION and known[theme] and chance.random() < 0.6:
                    url, title, interest = chance.choice(known[theme][-200:])
                else:
                    interest = min(5.0, max(1.0, chance.gauss(theme.interest, 0.4)))
                    url, title = f"https://{theme.site}/articles/{seed}-{number}", _headline(theme, chance)
                    known[theme].append((url, title, interest))
                    if contents:
                        fresh[url] = _content(theme, number, interest, chance)
                seconds = round(math.exp(chance.gauss(1.4 + 0.65 * interest, 0.35)), 2)
                bookmarked = interest > 4.4 and chance.random() < 0.1
                visits.append((url, title, seconds, round(seconds / 14), chance.randint(600, 1100), bookmarked))
                if number in to_rate:
                    ratings.append((url, round(interest), chance.choice(("random", "uncertain", "uncertain"))))
            began = until - timedelta(days=days * (1 - progress))
            add_session(store, began, visits, f"s{seed}-{index}", ratings, folded)
            for url, content in fresh.items():
                store.pages.put_content(page_id(url), content)


def summary_of_pages(store, pages):
    """The preferences after reading these pages, each a title and a content, for equally long and rating all alike."""
    from ifusion.preferences.summary import Preferences

    urls = [f"https://site.example/{number}" for number in range(len(pages))]
    visits = [(url, title, 30) for url, (title, _) in zip(urls, pages, strict=True)]
    add_session(store, datetime.now(UTC) - timedelta(hours=2), visits, ratings=[(url, 4, "session") for url in urls])
    for url, (_, content) in zip(urls, pages, strict=True):
        store.pages.put_content(page_id(url), content)
    return Preferences().summary(store)


def files_holding(folder, text):
    """Searches every byte, in the encodings that SQLite and Chromium write."""
    spellings = (text.encode(), text.encode("utf-16-le"))
    files = [file for file in folder.rglob("*") if file.is_file() and file.stat().st_size]
    return [file for file in files if any(spelling in file.read_bytes() for spelling in spellings)]
