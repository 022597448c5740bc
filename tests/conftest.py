import ipaddress
import os
import socket
from pathlib import Path

import pytest
from hypothesis import settings

from ifusion import i18n
from ifusion.i18n.translator import Translator
from ifusion.store.folders import Folder
from ifusion.store.store import Store
from tests.web import Web

SHARED = Path(__file__).resolve().parents[2] / "shared"
GROUPS = {"quick", "window", "reference"}
REFERENCE_TESTS = ("packaging/", "fusion/test_pomegranate.py", "gaze/test_reference.py")
LONG_TESTS = (  # they start many processes, simulate many people or watch for a minute
    "cli/test_doctor.py",
    "cli/test_study_commands.py::test_each_template",
    "gaze/test_camera.py",
    "reports/test_evaluation_report.py",
    "study/pilot/test_catalog_behaviour.py",
    "test_atomic.py::test_a_kill_at_each_step",
)

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["LANGUAGE"] = "en"  # whatever the language of the person who runs the tests
settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def group_of(item):
    name = item.nodeid.removeprefix("tests/")
    if {"desktop", "qapp"} & set(item.fixturenames) or name.startswith("end_to_end/"):
        return "window"
    if "shared" in item.fixturenames or name.startswith(REFERENCE_TESTS + LONG_TESTS):
        return "reference"
    return "quick"


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    """Each test is in one group: the one that it is marked with, or else by its fixtures and its place."""
    for item in items:
        if not GROUPS & {marker.name for marker in item.iter_markers()}:
            item.add_marker(group_of(item))
        if any(not marker.kwargs.get("reason") for marker in item.iter_markers("flaky")):
            raise pytest.UsageError(f"{item.nodeid} is retried, so its flaky marker needs a reason.")


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """Holds for Python in the test's own process. Chromium is only ever given the test's own server."""
    connect = socket.socket.connect

    def checked(self, address):
        if self.family in (socket.AF_INET, socket.AF_INET6) and address[0] != "localhost":
            assert ipaddress.ip_address(address[0]).is_loopback, f"a test may not connect to {address[0]}"
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", checked)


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
