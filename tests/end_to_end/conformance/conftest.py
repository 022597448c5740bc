import pytest

from tests.end_to_end.reader import Reader
from tests.web import Web


@pytest.fixture(scope="module")
def sittings():
    """The program is kept from one case to the next, to save starting it."""
    kept = []
    yield kept
    for reader in kept:
        reader.close()
        reader.web.close()


@pytest.fixture
def reader(sittings, desktop, tmp_path_factory, request):
    if sittings and getattr(request.node, "execution_count", 1) > 1:  # the failure may have left a dialog open
        sittings[-1].close()
    if not sittings or sittings[-1].program.poll() is not None:
        sittings.append(Reader(desktop, Web(), tmp_path_factory.mktemp("reader")))
    sittings[-1].begin()
    return sittings[-1]
