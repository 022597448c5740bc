import pytest

from tests.ui.capture.searcher import Searcher


@pytest.fixture
def searcher(qtbot, store):
    """Opens a recorded browser in this process."""
    opened = []

    def start(**options):
        opened.append(Searcher(qtbot, store, **options))
        return opened[-1]

    yield start
    for each in opened:
        each.close()
