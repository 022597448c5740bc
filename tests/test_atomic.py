"""No command replaces anything but its own earlier result, and a result is whole or absent."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from click.testing import CliRunner

from ifusion import staging
from ifusion.atomic import Output, atomic_file, atomic_folder, check_folder
from ifusion.cli.main import main
from ifusion.errors import InputError
from ifusion.tables.read.reader import read_table
from tests.studies import make_study

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links, modes, limits or signals")
COMMANDS = {
    "train a.csv --model nb-independent -o": "out.json",
    "predict a.csv -o": "out.csv",
    "predict a.csv --explain -o": "out.csv",
    "recommend catalog.csv --views a.csv --explain -o": "out.csv",
    "study pack study -o": "out.ifstudy",
}
READERS = {
    "csv": pd.read_csv,
    "CSV": pd.read_csv,
    "csv.gz": pd.read_csv,
    "tsv": lambda path: pd.read_csv(path, sep="\t"),
    "xlsx": lambda path: read_table(path).cells,
    "parquet": pd.read_parquet,
    "sav": lambda path: pyreadstat.read_sav(path)[0],
}


def run(command):
    return CliRunner().invoke(main, command.split(), catch_exceptions=False)


def files_in(folder, hidden=True):
    files = {path.relative_to(folder).as_posix(): path for path in Path(folder).rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if hidden or not name.startswith(".ifusion")}


def refused(command, cause):
    before = files_in(".")
    result = run(command)
    assert result.exit_code == 1 and cause in result.stderr, result.output
    assert files_in(".") == before


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    views = {"UserId": random.integers(1, 4, 60), "PageID": random.integers(1, 40, 60), "RT": random.random(60) * 50}
    pd.DataFrame({**views, "ER": random.integers(1, 6, 60), "Note": "é, ok"}).to_csv("a.csv", index=False)
    pd.DataFrame({"id": range(1, 41), "genre": ["crime", "poetry"] * 20}).to_csv("catalog.csv", index=False)
    make_study(tmp_path / "study")


@posix
@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_replaces_its_own_result_and_no_other_file(command):
    own = COMMANDS[command]
    Path("link.csv").symlink_to("a.csv")
    os.link("a.csv", "hard.csv")
    for target in ("a.csv", "study/../a.csv", "link.csv", "hard.csv", "study/researcher.key", "study/study.toml"):
        refused(f"{command} {target}", "Write")
    with zipfile.ZipFile(own, "w") as archive:
        archive.write("study/study.toml", "study.toml")
    refused(f"{command} {own}", "already exists")
    refused(f"{command} out.ods", "cannot be written as .ods")
    Path(own).write_bytes(b"")
    assert [run(f"{command} {own}").exit_code for _ in range(2)] == [0, 0]


def test_a_result_is_not_replaced_by_another_kind_or_when_it_is_the_input():
    run("predict a.csv -o p.csv")
    refused("predict p.csv -o p.csv", "is an input")
    refused("recommend catalog.csv --views a.csv -o p.csv", "already exists")


def test_results_of_the_released_version_are_replaced():
    formats = Path(__file__).parent / "formats"
    shutil.copy(formats / "model-1-personal.json", "m.json")
    shutil.copy(formats / "study-1.ifstudy", "s.ifstudy")
    Path("p.xlsx").write_text("UserId,PageID,RT,PR,P1,P2,P3,P4,P5\n")
    for command in ("train a.csv -o m.json", "study pack study -o s.ifstudy", "predict a.csv -o p.xlsx"):
        assert run(command).exit_code == 0


@pytest.mark.parametrize("ending", READERS)
def test_a_table_has_the_format_that_its_name_says(ending):
    assert [run(f"predict a.csv -o {name}").exit_code for name in ("plain.csv", *[f"p.{ending}"] * 2)] == [0] * 3
    table, plain = READERS[ending](f"p.{ending}"), pd.read_csv("plain.csv")
    assert list(table.columns) == list(plain.columns) and set(table["Note"]) == {"é, ok"}
    assert np.allclose(table[["RT", "PR", "P3"]].astype(float), plain[["RT", "PR", "P3"]])


def test_a_report_replaces_only_a_report():
    shutil.copy("a.csv", "results.csv")
    refused("evaluate results.csv -o .", "is an input")
    refused("evaluate a.csv -o .", "results.csv: already exists")
    refused("evaluate a.csv -o report.pdf", "is a folder")
    assert run("evaluate a.csv -o report").exit_code == 0
    own = {"participants.csv": b"UserId,Name\n", "figures/mine.svg": b"<svg>mine</svg>"}
    for name, content in own.items():
        Path("report", name).write_bytes(content)
    page = Path("report/report.html")
    page.write_text(page.read_text("utf-8").partition("<!-- sha256")[0], "utf-8")  # as version 0.1 wrote it
    assert run("evaluate a.csv -o report --seed 1").exit_code == 0
    assert own.items() <= files_in("report").items()
    refused("predict a.csv -o report/predictions.csv", "already exists")


def test_an_edited_information_sheet_and_a_file_with_a_pilots_name_are_kept():
    pilot = "study pilot study --participants 1 -o out"
    assert [run(command).exit_code for command in ("study ethics study -o out", pilot) * 2] == [0] * 4
    sheet = next(Path("out").glob("*sheet*"))
    sheet.write_text(sheet.read_text("utf-8").replace("</h1>", " (approved)</h1>"), "utf-8")
    refused("study ethics study -o out", sheet.name)
    Path("out/pilot-001-1.ifusion").write_text("mine")
    refused(pilot, "pilot-001-1.ifusion")


@posix
@pytest.mark.parametrize("ending", ["csv", "csv.gz", "xlsx", "sav", "parquet"])
def test_a_full_disk_is_told_and_changes_nothing(ending):
    assert run(f"predict a.csv -o p.{ending}").exit_code == 0
    before = files_in(".")
    limited = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1500, 1500)); import ifusion.__main__"
    command = [sys.executable, "-Bc", limited + "; from ifusion.cli.main import main; main()"]
    result = subprocess.run([*command, "predict", "a.csv", "-o", f"p.{ending}"], capture_output=True, text=True)
    assert result.returncode == 1 and f"p.{ending}: cannot be written" in result.stderr, result.stderr
    assert "Traceback" not in result.stderr and files_in(".") == before


TABLES = Output("a set of tables", lambda file: True, parts=["*.table", "more/*.table"], main="main.table")
OWN = {"notes.txt": b"mine", "more/script.R": b"mine too"}
OLD = {"main.table": b"old", "second.table": b"old", "more/stale.table": b"old"}
NEW = {"main.table": b"new", "second.table": b"new", "more/fresh.table": b"new"}
KILLED_WRITE = f"""
import os, signal, sys
from pathlib import Path
from ifusion import staging
from ifusion.atomic import Output, atomic_folder
left = int(sys.argv[1])
if sys.argv[2] == "False":
    staging._MOST_LINKS = -1

def count_down(event, arguments):
    global left
    if event.startswith(("os.", "open", "ctypes.call", "fcntl.")) and event not in ("os.kill", "os.scandir"):
        left -= 1
        if left == 0:
            os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(count_down)
kind = Output("", lambda file: True, parts={TABLES.parts}, main="main.table")
with atomic_folder(Path("work/data"), kind) as scratch:
    (scratch / "more").mkdir()
    for name, content in {NEW}.items():
        (scratch / name).write_bytes(content)
"""


def fill(folder, files):
    for name, content in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(content)


@posix
@pytest.mark.parametrize("can_exchange", [True, False])
def test_a_kill_at_each_step_leaves_the_old_files_or_the_new(can_exchange):
    outcomes, status, step = set(), None, 0
    while status != 0:
        step += 1
        shutil.rmtree("work", ignore_errors=True)
        fill("work/data", OLD | OWN)
        killed = [sys.executable, "-Sc", KILLED_WRITE, str(step), str(can_exchange)]
        status = subprocess.run(killed, env={"PYTHONPATH": str(Path(staging.__file__).parents[1])}).returncode
        assert status in (0, -signal.SIGKILL)
        seen = files_in("work/data", hidden=False)
        assert OWN.items() <= seen.items()
        assert seen in (OLD | OWN, NEW | OWN) or (not can_exchange and "main.table" not in seen)
        check_folder(Path("work/data"), TABLES)
        assert files_in("work/data") in (OLD | OWN, NEW | OWN) and len(list(Path("work").iterdir())) == 1
        outcomes.add((status, seen.get("main.table")))
    assert {(-signal.SIGKILL, b"old"), (-signal.SIGKILL, b"new")} <= outcomes


@pytest.mark.parametrize("held", OLD)
def test_a_file_that_is_held_open_is_named_and_nothing_changes(held, monkeypatch):
    fill("data", OLD | OWN)
    replace = Path.replace

    def as_on_windows(source, target):
        if any(
            path.as_posix().endswith(held) and path.exists() and path.read_bytes() == b"old"
            for path in (source, target)
        ):
            raise PermissionError(errno.EACCES, "in use")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with (
        pytest.raises(InputError, match=f"data.*{Path(held).name}: .*close it"),
        atomic_folder(Path("data"), TABLES) as new,
    ):
        fill(new, NEW)
    with pytest.raises(InputError, match="close it"), atomic_file(Path("data", held)) as file:
        file.write_bytes(b"new")
    assert files_in("data") == OLD | OWN


@posix
def test_results_get_the_usual_permissions_and_a_folder_stays_the_same_folder():
    with atomic_folder(Path("data"), TABLES) as scratch:
        fill(scratch, OLD)
        staging.clean_up(Path())  # as another command would, which must leave running work alone
    for result, usual in (("data", "study"), ("data/main.table", "a.csv")):
        assert Path(result).stat().st_mode == Path(usual).stat().st_mode
    Path("data").chmod(0o750)
    os.chdir("data")
    with atomic_folder(Path(), TABLES) as scratch:
        fill(scratch, NEW)
    assert files_in(".") == NEW and Path().stat().st_mode & 0o777 == 0o750
