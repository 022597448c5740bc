import logging
import os
import signal
import subprocess
import sys

import pytest

from ifusion.diagnostics.log import _LogFile
from ifusion.errors import IFusionError
from ifusion.worker import WorkerProcess


def doubling(channel, count):
    for _ in range(count):
        channel.send(channel.receive() * 2)


def raising(channel, error):
    channel.send("before")
    raise error


def dying(channel, how):
    os._exit(how) if how > 0 else os.kill(os.getpid(), -how)


def stuck(channel):
    os.read(os.pipe()[0], 1)


@pytest.fixture
def log(tmp_path):
    handler = _LogFile(tmp_path / "log")
    logging.getLogger().addHandler(handler)
    yield tmp_path / "log"
    logging.getLogger().removeHandler(handler)


def test_replies_come_in_order_and_a_clean_end_is_no_failure(log):
    worker = WorkerProcess(doubling, 2)
    worker.send(1)
    worker.send("a")
    assert (worker.collect(60), worker.alive, worker.failure, log.exists()) == ([2, "aa"], False, "", False)


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (KeyError("https://secret.test/page"), "(KeyError)"),
        (EOFError("secret"), "(EOFError)"),
        (MemoryError(), "out of memory"),
        (IFusionError("The secret file is missing."), "file is missing"),
    ],
)
def test_an_exception_is_named_and_logged_without_its_message(log, error, cause):
    worker = WorkerProcess(raising, error)
    assert worker.collect(60) == ["before"]
    assert cause in worker.failure
    assert ("memory" in worker.failure) == isinstance(error, MemoryError)
    assert type(error).__name__ in log.read_text() and "in raising" in log.read_text()
    assert "secret" not in log.read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="has no signals")
@pytest.mark.parametrize(("how", "cause"), [(3, "exit code 3"), (-9, "system ended it"), (-signal.SIGFPE, "crashed")])
def test_a_sudden_end_is_named_and_logged(log, how, cause):
    worker = WorkerProcess(dying, how)
    worker.collect(60)
    assert cause in worker.failure and f"[{how}]" in log.read_text()


def test_a_child_that_dies_while_starting_is_noticed_though_its_pipe_stays_open(tmp_path):
    """As on Windows, where the parent holds the child's end until the child takes it."""
    script = tmp_path / "parent.py"
    script.write_text("""
import os
if __name__ != "__main__":
    os._exit(7)
from multiprocessing.connection import Connection
from ifusion.worker import WorkerProcess
Connection.close = lambda self: None
worker = WorkerProcess(print, bytes(5_000_000))
worker.wait(60)
print(worker.alive, worker.failure)
""")
    said = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True).stdout
    assert said == "False It ended with exit code 7.\n"


def test_stopping_ends_a_child_that_reads_nothing(log):
    worker = WorkerProcess(stuck)
    worker.send(bytes(5_000_000))
    worker.stop()
    worker.wait(60)
    assert (worker.alive, worker.failure, log.exists()) == (False, "", False)


def test_naming_a_target_imports_no_heavy_library():
    modules = "ifusion.ui.preferences.worker, ifusion.gaze.camera, ifusion.recording.pdf_text, ifusion.ui.doctor.checks"
    check = f"import sys, {modules}; print({{'numpy', 'pandas', 'cv2', 'pdfminer'}} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", check], capture_output=True, text=True).stdout == "set()\n"
