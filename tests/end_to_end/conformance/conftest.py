import pytest

from tests.end_to_end.reader import Reader
from tests.web import Web


@pytest.fixture(scope="module")
def readers():
    """The program is kept from one case to the next, to save starting it."""
    kept = []
    yield kept
    for reader in kept:
        reader.close()
        reader.web.close()


@pytest.fixture
def reader(readers, desktop, tmp_path_factory, request):
    if not readers or readers[-1].program.poll() is not None:
        readers.append(Reader(desktop, Web(), tmp_path_factory.mktemp("reader")))
    readers[-1].begin()
    failures = request.session.testsfailed
    yield readers[-1]
    if request.session.testsfailed > failures:  # it may have left a dialog open
        readers[-1].close()
