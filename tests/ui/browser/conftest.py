import pytest

from ifusion.ui.browser.options import BrowserOptions
from tests.ui.browser.driver import Driver


@pytest.fixture
def downloads(tmp_path):
    (tmp_path / "downloads").mkdir()
    return tmp_path / "downloads"


@pytest.fixture
def open_browser(qtbot, web, downloads):
    """Searches go to the test's own server."""
    opened = []

    def start(folder=None, **options):
        chosen = BrowserOptions(search_url=web.root + "/search?q={query}", **options)
        opened.append(Driver(qtbot, chosen, folder, downloads))
        return opened[-1]

    yield start
    for driver in opened:
        driver.close()


@pytest.fixture
def person(open_browser):
    return open_browser()
