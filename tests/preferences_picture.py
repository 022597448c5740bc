"""Makes docs/images/preferences.png: `python -m tests.preferences_picture`.

The history is scripted: the demo's articles, and made-up headlines on six subjects, read over two weeks.
"""

import os
import random
import re
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from ifusion.palette import LIGHT
from ifusion.preferences.topics.words import stored_terms
from ifusion.resources import resource_path
from ifusion.signals.addresses import page_id
from ifusion.store.folders import Folder
from ifusion.store.store import Store
from ifusion.ui.preferences.controller import show_preferences
from ifusion.ui.preferences.worker import PreferencesWorker
from ifusion.ui.shell import Shell
from ifusion.ui.theme import apply_theme
from tests.histories import add_session

# For each site: the reader's interest, a word for its subject, and what its headlines are about.
SUBJECTS = {
    "nightsky.example": (4.6, "astronomy", "telescopes,comets,eclipses,planets,nebulae,meteors"),
    "crumb.example": (4.2, "baking", "sourdough,rye,yeast,crusts,flour,ovens"),
    "tidepool.example": (4.0, "the ocean", "whales,reefs,tides,plankton,squid,kelp"),
    "spokes.example": (3.8, "cycling", "gears,tyres,saddles,brakes,touring,wheels"),
    "allotment.example": (3.7, "gardening", "compost,tomatoes,seedlings,pruning,frost,mulch"),
    "ledger.example": (1.6, "taxes", "receipts,pensions,refunds,invoices,audits,payroll"),
}
HEADLINES = ("A guide to {0}: {1} and {2}", "What {1} and {2} say about {0}", "On {0}, from {1} to {2}")
# The demo's articles: seconds read, scrolls, and whether bookmarked.
ARTICLES = {
    "voyager": (260, 21, True),
    "octopus": (205, 16, False),
    "focaccia": (120, 9, True),
    "moon-face": (170, 12, False),
    "deep-sea": (150, 14, False),
    "aurora": (70, 4, False),
    "bicycle": (135, 10, False),
}


def fill(store):
    chance, visits, texts = random.Random(1), [], {}
    for site, (interest, subject, terms) in SUBJECTS.items():
        for number in range(chance.randint(14, 24)):
            title = chance.choice(HEADLINES).format(subject, *chance.sample(terms.split(","), 2))
            seconds = 2.3 ** chance.gauss(interest + 0.5, 0.3)
            visits.append((f"https://{site}/{number}", title, seconds, 1 + round(seconds / 20), 800, False))
    visits += chance.choices([visit for visit in visits if "ledger" in visit[0]], k=45)
    ratings = {visit[0]: round(SUBJECTS[visit[0].split("/")[2]][0] + chance.gauss(0, 0.4)) for visit in visits[::4]}
    for name, (seconds, scrolls, bookmarked) in ARTICLES.items():
        page = resource_path("data", "demo", f"{name}.html").read_text("utf-8")
        url, title = f"https://wonders.example/{name}", re.search("<title>(.*)</title>", page)[1]
        texts[url] = (name, title, re.sub("<[^>]+>", " ", page[page.index("<main>") : page.index("</main>")]))
        visits.append((url, title, seconds, scrolls, 800, bookmarked))
    chance.shuffle(visits)
    for day in range(14):
        own = visits[day::14]
        rated = [(url, min(5, max(1, ratings.pop(url))), "random") for url, *_ in own if url in ratings]
        add_session(store, datetime.now(UTC) - timedelta(days=day, hours=2), own, ratings=rated)
    for url, (name, title, text) in texts.items():
        store.pages.put_content(page_id(url), {"terms": stored_terms(title, text)})
        QImage(str(resource_path("data", "demo", "pictures", f"{name}.svg"))).save(picture := QBuffer(), "PNG")
        store.pages.put_thumbnail(page_id(url), picture.data().data(), datetime.now(UTC).timestamp())


def main():
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = QApplication([])
    apply_theme(application, LIGHT)
    with tempfile.TemporaryDirectory() as data, Store.open(Folder.personal(Path(data))) as store:
        fill(store)
        shell = Shell()
        shell.resize(1366, 900)
        shell.show()
        worker = PreferencesWorker(shell, store)
        screen = show_preferences(shell, store, worker, lambda: None)
        worker.answered.connect(lambda _: worker.waiting or application.exit())
        application.exec()
        application.processEvents()
        assert screen.summary
        shell.grab().save(str(Path(__file__).parents[1] / "docs/images/preferences.png"))
        worker.stop().wait()


if __name__ == "__main__":
    main()
