import time

from tests.end_to_end.reader import stored_views
from tests.end_to_end.stopwatch import Stopwatch


def test_after_a_kill_the_time_is_kept_with_the_tabs_and_the_ratings_offered(open_reader, desktop):
    reader = open_reader()
    desktop.key("ctrl+t")
    reader.type_address(url := reader.page("<title>Cut short</title><p>Text"))
    watch = Stopwatch()
    with watch.starting():
        reader.press("Return", until_title="Cut short")
    time.sleep(4)  # not until a save: a crash does not wait for one
    with watch.stopping():
        reader.close()
    kept = stored_views(reader.data_dir)[-1][1].reading_time
    watch.check(kept, may_lose=2)

    reader = open_reader()  # its page has the keyboard, and the offers wait in bars
    assert stored_views(reader.data_dir)[1][1].reading_time == kept
    desktop.key("F6", "Return")
    desktop.wait_for_title("Rate your pages")
    desktop.key("2", "4")
    desktop.wait_for_title("My preferences")
    desktop.key("Escape")
    desktop.wait_for_title("start")
    with reader.store() as store:
        assert url in store.state.tabs
        assert [rating.value for rating in store.sessions.ratings(store.sessions.all()[0].id)] == [2, 4]
