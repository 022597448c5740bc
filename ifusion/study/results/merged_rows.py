"""The rows that a merge can only make once it knows who is who, and who is left out."""

import statistics
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from ifusion.study.results.identity import (
    tagged,
)
from ifusion.study.results.returned import ReturnedBundle
from ifusion.tables.export.session_rows import SessionRows


@dataclass(frozen=True)
class MergedSession:
    user: str
    number: int
    receipt: str
    views: int
    flags: Sequence[str]


def labelled(bundles: Sequence[ReturnedBundle], users: dict[str, str]) -> tuple[list[SessionRows], list[MergedSession]]:
    """Each session under its final ids, with its receipt and its quality. A first session also has its person."""
    usual_minutes = {
        condition: statistics.median(bundle.quality.minutes for bundle in bundles if bundle.condition == condition)
        for condition in {bundle.condition for bundle in bundles}
    }
    of_user: dict[str, list[ReturnedBundle]] = {}
    for bundle in sorted(bundles, key=lambda each: (users[each.enrolment], each.session_number)):
        of_user.setdefault(users[bundle.enrolment], []).append(bundle)
    ids = Counter(bundle.rows.session.id for bundle in bundles)
    rows, sessions = [], []
    for bundle in chain.from_iterable(of_user.values()):
        session = replace(bundle.rows.session, user=users[bundle.enrolment])
        if ids[session.id] > 1:
            session = replace(session, id=f"{tagged(session.id, bundle.enrolment)}-{bundle.session_number}")
        flags = bundle.quality.flags(usual_minutes[bundle.condition])
        receipt = {
            "Receipt": bundle.receipt,
            "Participant": bundle.participant,
            "SessionNumber": bundle.session_number,
            "Consented": bundle.consent.given,
            "ConsentHash": bundle.consent.text_hash,
            "CameraConsent": bundle.consent.camera,
            "PublicationConsent": bundle.consent.publication,
            "Pilot": bundle.pilot,
            "File": bundle.path.name.encode(errors="replace").decode(),
        }
        tables = {"receipts": [receipt], "quality": [bundle.quality.row(flags)]}
        if bundle is of_user[session.user][0]:
            tables["participants"] = [_participant(of_user[session.user], usual_minutes)]
            tables["periods"] = _periods(of_user[session.user])
        rows.append(replace(bundle.rows, session=session).adding(tables))
        sessions.append(MergedSession(session.user, bundle.session_number, bundle.receipt, bundle.quality.views, flags))
    return rows, sessions


def _participant(own: Sequence[ReturnedBundle], usual_minutes: Mapping[str, float]) -> dict[str, Any]:
    """One person who enrolled on two computers may have been given two conditions."""

    def listed(names: Iterable[str]) -> str | None:
        return ";".join(dict.fromkeys(filter(None, names))) or None

    removed = [bundle.removed_pages for bundle in own if bundle.removed_pages is not None]
    return {
        "Condition": listed(bundle.condition for bundle in own),
        "Order": listed(step.id for step in own[0].steps),
        "ConditionOrder": listed(step.condition for step in own[0].steps),
        "Sessions": len(own),
        "RemovedPages": sum(removed) if len(removed) == len(own) else None,
        "Incomplete": any(bundle.quality.incomplete for bundle in own),
        "Flags": listed(flag for bundle in own for flag in bundle.quality.flags(usual_minutes[bundle.condition])),
    }


def _periods(own: Sequence[ReturnedBundle]) -> list[dict[str, Any]]:
    """A period is known to have been missed only from a later file. Until then, its own may still come."""
    periods = [bundle.period for bundle in own if bundle.period]
    missed = {number for period in periods for number in period.missed}
    returned = {
        each.session_number: each for each in own if each.period and each.session_number not in each.period.missed
    }
    rows = []
    for number, (opens, closes) in enumerate(periods[-1].windows if periods else (), 1):
        status = "returned" if number in returned else "missed" if number in missed else "not returned"
        rows.append({"SessionNumber": number, "Opens": opens, "Closes": closes, "Status": status})
        if bundle := returned.get(number):
            measured = bundle.quality
            rows[-1] |= {"Days": measured.days, "Views": measured.views, "Ratings": measured.ratings}
            rows[-1]["DaysLate"] = measured.days_late
    return rows


def left_out_rows(withdrew: int, excluded: Sequence[ReturnedBundle], users: Mapping[str, str]) -> list[dict[str, Any]]:
    conditions = Counter({users[bundle.enrolment]: bundle.condition for bundle in excluded}.values())
    counts = [("withdrew", "", withdrew), *(("excluded", *each) for each in sorted(conditions.items()))]
    return [{"Reason": why, "Condition": name or None, "People": people} for why, name, people in counts if people]
