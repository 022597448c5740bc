"""What Windows does differently: files that are held open, network paths, and code pages."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from ifusion.store.folders import AlreadyOpenError, Folder
from ifusion.store.store import Store
from ifusion.tables.export.options import ExportOptions
from tests.bundles import bundle
from tests.study.results.test_merge import Researcher, everything_in
from tests.test_atomic import files_in

IFUSION = [sys.executable, "-m", "ifusion"]


@pytest.fixture
def share():
    if "IFUSION_TEST_SHARE" not in os.environ:
        pytest.skip(r"needs a network path such as \\server\share in IFUSION_TEST_SHARE")
    with tempfile.TemporaryDirectory(dir=Path(os.environ["IFUSION_TEST_SHARE"])) as folder:
        yield Path(folder)


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere an open file can be replaced")
@pytest.mark.parametrize("held", ["*.xlsx", "page_views.csv", "participants.csv"])
def test_a_withdrawal_changes_nothing_until_the_open_table_is_closed(tmp_path, held):
    researcher = Researcher(tmp_path)
    researcher.receives(bundle("p1"), bundle("Leaver"))
    researcher.merges(options=ExportOptions(formats=("excel",)))
    before, (table,) = files_in(researcher.out), researcher.out.glob(held)
    with table.open("rb"):
        refused = researcher.runs("--remove", "Leaver")
    assert (refused.exit_code, table.name in refused.output, "close it" in refused.output) == (1, True, True)
    assert files_in(researcher.out) == before
    assert researcher.runs("--remove", "Leaver").exit_code == 0
    assert "Leaver" not in everything_in(researcher.out)


def keeps_data(root):
    with Store.open(Folder.personal(root)) as store:
        store.settings.language = "de"
        with pytest.raises(AlreadyOpenError):
            Folder.personal(root).lock()
    with Store.open(Folder.personal(root)) as store:
        return store.settings.language == "de"


@pytest.mark.parametrize("name", ["数据 é", "100%41 #1 & mode=ro"])
def test_the_data_folder_may_have_any_name(tmp_path, name):
    assert keeps_data(tmp_path / name)
    assert Folder.personal(tmp_path / name).database.stat().st_size


def test_the_data_folder_may_be_on_a_network_path(share):
    assert keeps_data(share / "数据")


def test_a_researchers_files_may_be_on_a_network_path(share):
    researcher = Researcher(share)
    researcher.receives(bundle("p1"))
    for _ in range(2):
        researcher.merges(options=ExportOptions(formats=("excel", "parquet", "spss")))
    assert researcher.views_by_user() == {"p1": 8}


def test_piped_output_is_utf_8_whatever_the_code_page(tmp_path):
    def run(*arguments):
        western = os.environ | {"PYTHONIOENCODING": "cp1252"}
        return subprocess.run([*IFUSION, *arguments], capture_output=True, cwd=tmp_path, env=western)

    made, refused = run("study", "new", "研究 é"), run("study", "check", "没有 é.toml")
    assert (made.returncode, "研究 é".encode() in made.stdout) == (0, True)
    assert "没有 é".encode() in refused.stderr


def test_a_pipe_whose_reader_has_gone_is_no_crash():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*IFUSION, "study", "reference"], stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (result.returncode, "has closed" in result.stderr, "Traceback" in result.stderr) == (1, True, False)
