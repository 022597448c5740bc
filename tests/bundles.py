"""Made-up sessions and bundles of any size, as busy as real ones: an input event a second, a camera sample in five."""

import random
from datetime import UTC, datetime, timedelta

from ifusion.signals.events import Event, Kind
from ifusion.signals.recording import Page, Rating, Recording, Session
from ifusion.study.results.bundle import Bundle, Consent, QuestionAnswer, StudyInfo

STUDY = StudyInfo("reading", "Reading the news", "5e1f", authors=("The study team",))


def recording(user="p1", views=8, seed=0, day=1, seconds=6, camera=True):
    """Every view lasts `seconds`, and is of another page."""
    chance = random.Random(f"{user} {seed}")
    began = datetime(2026, 3, day, 9, tzinfo=UTC)
    events, pages, ratings = [Event(0.0, Kind.START)], [], []
    for document, number in enumerate(chance.sample(range(4 * views), views), 1):
        page, now = f"page{number:012x}", (document - 1.0) * seconds
        pages.append(Page(page, f"https://news.example/{number}", f"Article {number}"))
        ratings.append(Rating(page, (document + seed) % 5 + 1, document, round(chance.uniform(1, 3), 3), "session"))
        utc = (began + timedelta(seconds=now)).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        events += [
            Event(now, Kind.OPEN, document, {"page": page, "utc": utc, "how": "link", "quiet": 0.0}),
            Event(now, Kind.SHOW, document),
            Event(now, Kind.WORDS, document, {"count": 1234 + number}),
        ]
        for second in range(seconds):
            time = round(now + second + chance.random(), 3)
            events.append(Event(time, Kind.INPUT, document, {"mouse": round(chance.random() / 2, 3)}))
            if second % 3 == 0:
                events.append(Event(time, Kind.SCROLL, document, {"by": "wheel"}))
                events.append(Event(time, Kind.DEPTH, document, {"share": round((second + 1) / seconds, 3)}))
            if camera and second % 5 == 0:
                sample = {"cd": round(chance.uniform(0.5, 1), 3), "yaw": 4.5, "pitch": -8.0, "openness": 0.3}
                events.append(Event(time, Kind.GAZE, document, sample))
        events.append(Event(now + seconds, Kind.HIDE, document, {"reason": "left"}))
    started = began.isoformat().replace("+00:00", "Z")
    provenance = {"AppVersion": "0.1.0", "Screen": "1280x720"}
    session = Session(f"{user}-{seed}-{day}", user, started, float(views * seconds), True, provenance=provenance)
    return Recording(session, events, pages, ratings)


def bundle(participant="p1", enrolment=None, number=1, publication=True, views=8, **changes):
    enrolment = enrolment or f"enrolment of {participant}"
    values = {
        "study": STUDY,
        "participant": participant,
        "enrolment": enrolment,
        "session_number": number,
        "receipt": f"R-{random.Random(f'{enrolment} {number}').getrandbits(32):08X}",
        "pilot": False,
        "consent": Consent("2026-03-01T08:55:00Z", "c0de", True, publication),
        "recording": recording(enrolment, views, day=number),
        "answers": (QuestionAnswer("before", "age", "34"),),
        "made": "2026-03-09T10:00:00Z",
    }
    return Bundle(**values | changes)
