import os
from pathlib import Path

import pytest
from hypothesis import settings

from ifusion import i18n
from ifusion.i18n.translator import Translator
from ifusion.store.folders import Folder
from ifusion.store.store import Store
from tests.web import Web

SHARED = Path(__file__).resolve().parents[2] / "shared"

os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """Real input is timed by the wall clock, which a busy machine can upset. The summary lists each second try."""
    for item in items:
        if {"desktop", "qapp"} & set(item.fixturenames):
            item.add_marker(pytest.mark.flaky(reruns=1))


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the public data sets in ../shared")
    return SHARED


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    """No test can touch the data of the person who runs it."""
    monkeypatch.setenv("IFUSION_DATA_DIR", str(tmp_path / "data"))


@pytest.fixture(autouse=True)
def english(request):
    """A study that a test leaves open would keep its language."""
    yield
    if "qapp" in request.fixturenames:
        from ifusion.ui.language import use_language

        use_language(Translator())
    i18n.activate(Translator())


@pytest.fixture
def store(tmp_path):
    with Store.open(Folder.personal(tmp_path / "data")) as opened:
        yield opened


@pytest.fixture
def web():
    server = Web()
    yield server
    server.close()


@pytest.fixture(scope="session")
def qapp():
    """The product's own application object, with its engine settings and theme."""
    from ifusion.ui.application import application

    return application()
