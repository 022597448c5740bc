"""A private window. It has no recorder and no capture script, and its profile lives in memory."""

from PySide6.QtCore import Qt

from ifusion.recording.bookmarks import StoredLibrary
from ifusion.recording.privacy import PrivacyFilter
from ifusion.store.store import Store
from ifusion.ui.browser.browser import Browser
from ifusion.ui.browser.options import BrowserOptions
from ifusion.ui.browser.profile import close_profile, open_profile
from ifusion.ui.personal.own_browser import equip, own_options
from ifusion.ui.personal.site_zoom import SiteZoom
from ifusion.ui.shell import Shell


def open_private_window(store: Store) -> Shell:
    window, profile = Shell(), open_profile(None)
    options = own_options(BrowserOptions(private=True, offers_private=False, end_button=False), store)
    browser = Browser(profile, options, StoredLibrary(store, PrivacyFilter()))
    equip(browser, window, store)
    SiteZoom(browser, store.state.zoom, lambda host, zoom: None)
    browser.open_tab(None)
    window.present(browser, keep=True)
    window.closing.connect(browser.shut_down)
    window.closing.connect(lambda: close_profile(profile))
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.prepare_for_pages()
    window.show()
    return window
