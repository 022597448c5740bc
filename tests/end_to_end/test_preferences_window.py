from ifusion.preferences.cache import current_summary
from ifusion.store.folders import Folder
from ifusion.store.store import Store
from tests.end_to_end.desktop import wait_for
from tests.histories import fill


def test_the_command_opens_the_screen_works_it_out_and_quits(desktop, launch, tmp_path):
    folder = Folder.personal(tmp_path / "data")
    with Store.open(folder) as store:
        fill(store, 100, folded=False)
    program = launch("preferences")
    desktop.wait_for_title("My preferences – iFusion")
    with Store.join(folder) as store:
        assert wait_for(lambda: current_summary(store), "the summary")["totals"]["views"] == 100
    desktop.key("ctrl+q")
    assert program.wait(60) == 0
