"""The offer to import, which stands until the person has declined it or has a history here."""

from ifusion.i18n import tr
from ifusion.store.history import History
from ifusion.store.store import Store


def import_offer(store: Store) -> str:
    """Its wording. Empty if it is not due, or if there is nothing to offer."""
    if store.state.import_declined or History(store.sql).has_views():
        return ""
    from ifusion.recording.importing.profiles import find_profiles

    profiles = find_profiles()
    return tr("importing.offer", browser=profiles[0].browser) if profiles else ""
