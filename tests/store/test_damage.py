import random
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from ifusion.cli.main import main
from ifusion.store.folders import Folder
from ifusion.store.repair import is_sound
from ifusion.store.store import Store
from ifusion.ui.doctor.checks import check_data, repair_personal
from tests.histories import fill


def damage(database, how):
    data, chance = bytearray(database.read_bytes()), random.Random(1)
    if how == "setting":
        with closing(sqlite3.connect(database)) as sql, sql:
            sql.executemany("REPLACE INTO settings VALUES (?, '{oops')", [("forgotten",), ("camera",)])
        return
    if how == "garbage":
        data = chance.randbytes(20_000)
    elif how == "truncated":
        data = data[: len(data) * 2 // 3]
    else:
        with closing(sqlite3.connect(database)) as sql:
            leaves = sql.execute("SELECT pageno FROM dbstat WHERE name = 'events' AND pagetype = 'leaf'").fetchall()
        start = (leaves[len(leaves) // 2][0] - 1) * 4096
        data[start : start + 4096] = chance.randbytes(4096)
    database.write_bytes(data)


@pytest.fixture
def folder(tmp_path):
    with Store.open(Folder.personal(tmp_path / "data")) as store:
        fill(store, 200, folded=False)
        store.settings.excluded = ["bank.test"]
    return store.folder


@pytest.mark.parametrize("how", ["garbage", "truncated", "inner", "setting"])
def test_commands_name_the_damage_and_a_repair_destroys_nothing(folder, tmp_path, how):
    with Store.join(folder) as store:
        events = store.sql.execute("SELECT count(*) FROM events").fetchone()[0]
    damage(folder.database, how)
    commands = [["preferences", "--json"]] + [["export", "-o", str(tmp_path / "out")]] * (how != "setting")
    for command in commands:
        result = CliRunner().invoke(main, [*command, "--data-dir", str(folder.root)])
        assert result.exit_code == 1 and "doctor --repair" in result.output, repr(result.exception)
    assert next(check_data(folder.root)).level == "problem"

    damaged = folder.database.read_bytes()
    assert len(list(repair_personal(folder.root))) == 1
    assert [file.read_bytes() for file in folder.path.glob("damaged-*/ifusion.sqlite")] == [damaged]
    with Store.open(folder) as store:
        assert is_sound(store.sql) and store.state.paused is True
        assert store.settings.excluded == ([] if how == "garbage" else ["bank.test"])
        left = store.sql.execute("SELECT count(*) FROM events").fetchone()[0]
        assert left >= events * {"garbage": 0, "truncated": 0.3, "inner": 0.7, "setting": 1}[how]
    result = CliRunner().invoke(main, ["preferences", "--json", "--data-dir", str(folder.root)])
    assert result.exit_code == 0, repr(result.exception)


def test_a_sound_database_is_not_repaired(folder):
    assert list(repair_personal(folder.root)) == []


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [["--help"], ["preferences", "--json"]])
def test_output_that_cannot_be_written_is_a_clear_error(tmp_path, arguments):
    command = [sys.executable, "-m", "ifusion", "--data-dir", tmp_path, *arguments]
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (
        1,
        "Error: The output could not be written in full: No space left on device.\n",
    )
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.close()
        assert process.stderr.read().endswith("reading it has closed.\n")
