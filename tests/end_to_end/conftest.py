import subprocess
import sys

import pytest

from tests.end_to_end.desktop import Desktop, missing_tools
from tests.end_to_end.reader import Reader


@pytest.fixture(scope="session")
def desktop():
    if missing_tools():
        pytest.skip(f"needs {', '.join(missing_tools())}")
    opened = Desktop()
    yield opened
    opened.close()


@pytest.fixture
def launch(desktop):
    """Starts the real program on the test's display and data folder, and ends it afterwards."""
    started = []

    def start(*arguments, module="ifusion", **options):
        options.setdefault("env", desktop.environment)
        started.append(subprocess.Popen([sys.executable, "-m", module, *map(str, arguments)], **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def open_reader(desktop, web, tmp_path):
    """Starts `ifusion browse` on the test's server, each time with the same data folder."""
    opened = []

    def start(**options):
        opened.append(Reader(desktop, web, tmp_path, **options))
        return opened[-1]

    yield start
    for reader in opened:
        reader.close()
