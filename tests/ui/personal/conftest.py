import pytest

from tests.ui.personal.owner import Owner


@pytest.fixture
def owner(qapp, qtbot, tmp_path):
    made = Owner(qtbot, tmp_path)
    yield made
    made.close()
