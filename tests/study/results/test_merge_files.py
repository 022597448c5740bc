"""Which files a merge reads, which it replaces, and what it remembers."""

import json
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace

import pytest

from ifusion.errors import InputError
from ifusion.study.results import inbox
from ifusion.study.results.merge import merge
from ifusion.tables.export.dataset import write_dataset
from ifusion.tables.export.options import ExportOptions
from tests.bundles import STUDY, bundle, recording
from tests.study.results.test_merge import ALL_FORMATS, Researcher
from tests.test_atomic import files_in, posix

PUBLIC = ExportOptions(public=True)


@pytest.fixture
def researcher(tmp_path):
    return Researcher(tmp_path)


def zipped(target, *files):
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files:
            archive.write(file, f"../mail/{file.name}")
            file.unlink()
    return target


def test_bundles_are_found_by_content_and_every_other_file_is_named(researcher):
    folder = researcher.inbox
    names = ("ATT00001.bin", "x.ifusion (1)", "noname", "c.dat", "d", "cut.bin")
    files = [researcher.receives(bundle(f"p{n}")).rename(folder / name) for n, name in enumerate(names)]
    files[5].write_bytes(files[5].read_bytes()[:-9])
    zipped(folder / "download", files[3], files[5], zipped(folder / "inner.zip", files[4]))
    (folder / "mail.7z").write_bytes(b"7z")
    (folder / "half.zip").write_bytes((folder / "download").read_bytes()[:200])
    merged = researcher.merges()
    assert {each.user for each in merged.sessions} == {"p0", "p1", "p2", "p3", "p4"}
    damaged, cut = merged.problems
    assert "half.zip: this ZIP file is damaged" in damaged and "download" in cut and "cut.bin: damaged" in cut
    assert ["mail.7z" in note for note in merged.notes] == [True]
    assert merge([folder / "download"], researcher.key, researcher.out).written.people == 2


@pytest.mark.parametrize("limit", ["MAX_ZIP_DEPTH", "MAX_ZIP_ENTRIES", "MAX_ZIP_BYTES"])
def test_a_zip_file_past_a_limit_is_named(researcher, monkeypatch, limit):
    file = researcher.receives(bundle("p1"), bundle("p2"))
    zipped(researcher.inbox / "outer.zip", zipped(researcher.inbox / "inner.zip", file))
    monkeypatch.setattr(inbox, limit, 1)
    (problem,) = researcher.merges().problems
    assert "outer.zip: holds over" in problem


def test_one_person_on_two_computers_is_remembered_and_withdraws_whole(researcher, tmp_path):
    home = bundle("P1", "home")
    researcher.receives(home, bundle("p1", "work"), bundle("p2"))
    assert researcher.merges(same_person=["p1"]).written.people == 2
    assert researcher.merges(separate=["P1"]).written.people == researcher.merges().written.people == 3
    researcher.merges(same_person=["p1"])
    assert researcher.merges(tmp_path / "other", remove=[home.receipt]).written.people == 1
    for file in researcher.inbox.glob("*.ifusion"):
        file.unlink()
    researcher.receives(bundle("p1", "library"), bundle("p2"))
    assert [each.user for each in researcher.merges().sessions] == ["p2"]


def test_a_backed_up_key_does_not_publish_somebody_who_withdrew(researcher, tmp_path):
    file = researcher.receives(bundle("p1"), bundle("Leaver"))
    (researcher.inbox / "week 1").mkdir()
    file = file.rename(researcher.inbox / "week 1" / file.name)
    backup = shutil.copytree(researcher.key.parent, tmp_path / "backup") / researcher.key.name
    researcher.merges(remove=["Leaver"])
    for paths, people in (([researcher.inbox], 1), ([file.parent], 0), ([file], 0)):
        backup.with_name("removed.json").unlink(missing_ok=True)
        assert merge(paths, backup, tmp_path / "public", PUBLIC).written.people == people


def as_released(folder):
    package = json.loads((folder / "datapackage.json").read_bytes())
    del package["ifusion"]["study"], package["ifusion"]["hashes"]
    (folder / "datapackage.json").write_text(json.dumps(package))


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("options", [ExportOptions(), PUBLIC])
def test_a_data_set_is_replaced_only_by_one_of_the_same_origin(researcher, tmp_path, released, options):
    researcher.receives(bundle())
    researcher.merges(options=options)
    write_dataset([recording()], tmp_path / "own", options)
    for folder in (researcher.out, tmp_path / "own") if released else ():
        as_released(folder)
    before = files_in(tmp_path)
    with pytest.raises(InputError, match="data set of a study"):
        write_dataset([recording()], researcher.out, options)
    with pytest.raises(InputError, match="data set of personal browsing"):
        researcher.merges(tmp_path / "own", options)
    assert files_in(tmp_path) == before
    write_dataset([recording()], tmp_path / "own", options)
    researcher.merges(options=options)
    shutil.rmtree(researcher.inbox)
    researcher.receives(bundle("p9", study=replace(STUDY, id="shopping")))
    with pytest.raises(InputError, match="another study"):
        researcher.merges(options=options)


@pytest.mark.parametrize("name", ["ratings.csv", "CODEBOOK.md", "datapackage.json", "dataset.xlsx", "QUALITY.md"])
@pytest.mark.parametrize("merged_before", [False, True])
def test_somebodys_own_or_edited_file_is_never_replaced(researcher, name, merged_before):
    researcher.receives(bundle())
    researcher.out.mkdir()
    if merged_before:
        researcher.merges(options=ExportOptions(formats=["excel"]))
    (researcher.out / name).write_text("my work")
    before = files_in(researcher.out)
    with pytest.raises(InputError, match="already exists"):
        researcher.merges(options=ExportOptions(formats=["excel"]))
    assert files_in(researcher.out) == before


@posix
@pytest.mark.parametrize("merged_before", [False, True])
def test_what_a_killed_merge_left_survives_neither_a_removal_nor_a_release(researcher, tmp_path, merged_before):
    researcher.receives(bundle("p1"), bundle("Leaver"))
    if merged_before:
        researcher.merges(options=ExportOptions(formats=ALL_FORMATS))
    else:
        (researcher.out / ".ifusion-k3x_09qa").mkdir(parents=True)  # as version 0.1 left it
    dies = "import os, ifusion.staging as s, ifusion.cli.main as c; s.replace_files=lambda *_: os.kill(os.getpid(), 9)"
    arguments = ["merge", researcher.inbox, "--key", researcher.key, "-o", researcher.out]
    assert subprocess.run([sys.executable, "-c", f"{dies}; c.main()", *arguments]).returncode == -9
    assert list(researcher.out.glob(".*/*/page_views.csv"))
    if not merged_before:
        (researcher.out / ".ifusion-k3x_09qa" / "receipts.csv").write_text("Leaver")
    researcher.merges(options=None if merged_before else PUBLIC, remove=["Leaver"])
    assert not list(tmp_path.rglob(".*")) and not list(researcher.out.glob("*.sav"))
    assert not any(b"Leaver" in content for content in files_in(researcher.out).values())
