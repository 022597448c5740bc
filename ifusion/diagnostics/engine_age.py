"""iFusion never asks a server for updates, so it tells its engine's age from the version number and the calendar."""

from datetime import date, timedelta

from ifusion.i18n import tr

# From this release on, Chromium's version goes up by one every two weeks.
_KNOWN_VERSION, _KNOWN_DAY = 153, date(2026, 9, 8)
_BETWEEN_RELEASES = timedelta(weeks=2)
_OLD = timedelta(days=180)


def engine_notice(security_version: str, today: date | None = None) -> str | None:
    """What to tell the person if the engine has grown old, given `qWebEngineChromiumSecurityPatchVersion()`."""
    releases = int(security_version.partition(".")[0]) - _KNOWN_VERSION
    age = (today or date.today()) - (_KNOWN_DAY + releases * _BETWEEN_RELEASES)
    return tr("application.old_engine", count=round(age.days / 30.4)) if age >= _OLD else None
