"""Lengths of time in words."""

from ifusion.i18n import active, tr


def duration(seconds: float | None) -> str:
    """Empty if it was not measured."""
    if seconds is None:
        return ""
    if seconds < 90:
        return tr("preferences.seconds", value=round(seconds))
    if seconds < 5400:
        return tr("preferences.minutes", value=round(seconds / 60))
    return tr("preferences.hours", value=active().format_field(seconds / 3600, ".1f" if seconds < 36000 else ".0f"))
