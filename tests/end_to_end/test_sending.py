"""The real program, killed in the middle of an upload."""

from contextlib import closing

from ifusion.study.run.participation import Participation
from tests.drop_servers import STALL, Nextcloud
from tests.end_to_end.desktop import wait_for
from tests.end_to_end.test_study import ifusion, rows
from tests.studies import make_study, take_steps


def test_a_kill_while_sending_loses_nothing_and_sends_nothing_by_itself(desktop, launch, tmp_path):
    with Nextcloud(tmp_path / "drop") as server:
        server.faults.append(STALL)
        study = make_study(tmp_path / "study", surfing__minutes=1, send__to="nextcloud", send__address=server.address)
        with closing(
            Participation.enrol(study, tmp_path / "data", camera=False, publication=False, participant="P1")
        ) as person:
            take_steps(person)
            person.seal()

        process = launch("run", study.path, "--participant", "P1")
        desktop.wait_for_title("send your results")
        desktop.key("Return")
        wait_for(lambda: server.requests, "the upload to begin")
        process.kill()
        wait_for(lambda: "iFusion" not in desktop.title(), "the window to go")

        process = launch("run", study.path, "--participant", "P1")
        desktop.wait_for_title("send your results")
        assert len(server.requests) == 1 and not server.stored()
        desktop.key("Return")
        desktop.wait_for_title("have been sent")
        desktop.key("ctrl+q")
        assert process.wait(60) == 0
    ifusion("merge", server.folder, "--key", study.folder / "researcher.key", "-o", tmp_path / "merged")
    assert [row["UserId"] for row in rows(tmp_path / "merged" / "participants.csv")] == ["P1"]
