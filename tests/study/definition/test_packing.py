import zipfile
from pathlib import Path

import pytest

from ifusion.errors import InputError
from ifusion.study.definition.loading import load_study
from ifusion.study.definition.packing import pack
from ifusion.study.definition.study import MAX_FILE_BYTES
from ifusion.study.definition.templates import TEMPLATES
from ifusion.study.steps.browse import Browse
from tests.studies import make_study


@pytest.fixture
def study(tmp_path):
    return make_study(tmp_path / "study")


@pytest.mark.parametrize("template", TEMPLATES)
def test_the_packed_file_is_the_same_study_without_key_or_comments(tmp_path, template):
    study = make_study(tmp_path, template)
    packed = pack(study)
    with zipfile.ZipFile(packed) as archive:
        inside = b"".join(archive.read(name) for name in archive.namelist())
        assert b"\n# " not in archive.read("study.toml")
    assert b"AGE-SECRET" not in inside
    assert load_study(packed).hash == study.hash
    assert pack(study, tmp_path / "again.ifstudy").read_bytes() == packed.read_bytes()


def test_packing_never_replaces_the_key(study):
    with pytest.raises(InputError, match="is not a packed study"):
        pack(study, study.folder / "researcher.key")


def test_a_study_that_names_its_key_cannot_be_packed(study, monkeypatch):
    monkeypatch.setattr(Browse, "files", lambda self, study: ["researcher.key"])
    with pytest.raises(InputError, match="holds a private key"):
        pack(load_study(study.path))
    assert not list(study.folder.glob("*.ifstudy"))


def test_a_study_reads_nothing_outside_its_folder(study, tmp_path):
    (tmp_path / "outside.txt").write_text("private")
    (study.folder / "link.txt").symlink_to(tmp_path / "outside.txt")
    for name in ("../outside.txt", "..\\outside.txt", str(tmp_path / "outside.txt"), "link.txt"):
        with pytest.raises(InputError, match="the study's folder"):
            study.file(name)


@pytest.mark.parametrize("name", ["../escaped", "a/../../escaped", "C:escaped", "..\\escaped", "NUL.txt"])
def test_a_packed_file_writes_nothing_outside_its_folder(study, tmp_path, monkeypatch, name):
    packed = pack(study)
    with zipfile.ZipFile(packed, "a") as archive:
        archive.writestr(name, "x")
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temp"))
    with pytest.raises(InputError, match="inside the study's folder"):
        load_study(packed)
    assert not list((tmp_path / "temp").iterdir())


def test_a_packed_file_is_bounded(study):
    packed = pack(study)
    with zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("large", bytes(MAX_FILE_BYTES + 1))
    with pytest.raises(InputError, match="more than 50 MB"):
        load_study(packed)


def test_any_damage_to_a_packed_file_is_explained_or_harmless(study):
    packed = pack(study)
    whole, refused = packed.read_bytes(), 0
    for at in range(0, len(whole), 3):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :]):
            packed.write_bytes(damaged)
            try:
                assert load_study(packed).hash == study.hash
            except InputError as error:
                assert str(error).startswith(str(packed))
                refused += 1
    assert refused > len(whole) / 3


def test_what_was_unpacked_goes_with_the_study(study):
    opened = load_study(pack(study))
    folder = Path(opened.folder)
    assert folder.is_dir()
    del opened
    assert not folder.exists()
