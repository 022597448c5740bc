import socket
import tomllib

import pytest
from click.testing import CliRunner

from ifusion.cli.main import main
from ifusion.study.definition.editing import edit_study
from ifusion.study.definition.templates import TEMPLATES
from ifusion.study.run.participation import Participation
from tests.studies import PACKABLE, make_study


def ifusion(*arguments, status=0):
    result = CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.mark.parametrize("template", TEMPLATES)
def test_each_template_pilots_and_merges_as_generated_with_no_network(tmp_path, monkeypatch, template):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("used the network"))
    ifusion("study", "new", tmp_path, "--template", template)
    assert "no mistakes" in ifusion("study", "check", tmp_path).stdout
    assert "contact is empty" in ifusion("study", "pack", tmp_path, status=1).stderr
    edit_study(tmp_path / "study.toml", {(name,): text for name, text in PACKABLE.items()})
    packing = ifusion("study", "pack", tmp_path)
    assert "Back up researcher.key" in packing.stderr
    ifusion("study", "pilot", packing.stdout.strip(), "--participants", 2, "-o", tmp_path / "pilot")
    merge = ("merge", tmp_path / "pilot", "--key", tmp_path / "researcher.key", "-o", tmp_path / "merged")
    assert "--include-pilot" in ifusion(*merge, status=1).stderr
    assert "pilot-002" in ifusion(*merge, "--include-pilot").stdout
    assert len((tmp_path / "merged" / "page_views.csv").read_text().splitlines()) > 20


def test_the_ethics_documents_follow_the_settings(tmp_path):
    def documents(name, **changes):
        ifusion("study", "ethics", make_study(tmp_path / name, **changes).path, "-o", tmp_path / name)
        return [
            (tmp_path / name / f"{each}.html").read_text("utf-8") for each in ("data-inventory", "information-sheet")
        ]

    inventory, sheet = documents("usual", title="<script>")
    assert "gaze_samples" in inventory and "How old are you?" in inventory and "for 30 minutes" in sheet
    assert "&lt;script&gt;" in sheet and "<script>" not in inventory + sheet
    inventory, sheet = documents("other", camera="off", privacy__keep_searches=True)
    assert "gaze_samples" not in inventory and "Search terms are kept" in inventory and "camera" not in sheet


def test_the_texts_are_printed_as_toml():
    assert {"study", "camera", "browser", "rating"} <= set(tomllib.loads(ifusion("study", "texts").stdout)["texts"])


def test_a_lab_can_list_and_erase_enrolments(tmp_path):
    study = make_study(tmp_path / "study")
    Participation.enrol(study, tmp_path / "data", camera=False, publication=False, participant="P7").close()
    name, participant, *_ = ifusion("study", "enrolments").stdout.split("\t")
    assert participant == "P7"
    ifusion("study", "enrolments", "--erase", "../..", status=1)
    ifusion("study", "enrolments", "--erase", name)
    assert ifusion("study", "enrolments").stdout == ""


@pytest.mark.parametrize(
    ("options", "cause"),
    [(("--camera", "none"), "needs a camera"), (("--participant", "../x"), "An ID has up to 40")],
)
def test_run_refuses_what_cannot_work_before_any_window(tmp_path, options, cause):
    study = make_study(tmp_path / "study", camera="required")
    assert cause in ifusion("run", study.path, *options, status=1).stderr
    assert not (tmp_path / "data").exists()
