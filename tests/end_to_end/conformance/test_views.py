import time

import pytest

from ifusion.signals.rules import Rules
from tests.end_to_end.desktop import wait_for
from tests.end_to_end.reader import words
from tests.end_to_end.stopwatch import Stopwatch
from tests.web import Web

BIG = "style='display:block;height:500px'"


def on_click(script):
    return f"<main id=main {BIG}>{words(60)}</main><script>onclick = () => {{ {script} }}</script>"


def test_a_push_and_back_and_forward_begin_views_with_their_own_words(reader):
    show = f"main.textContent = location.pathname === '/pushed' ? 'A few words' : '{words(60)}'"
    first = reader.read(
        on_click("history.pushState(0, '', '/pushed'); setTimeout(show, 900)")
        + f"<script>const show = () => {show}; onpopstate = show</script>"
    )
    reader.click(300, 200)
    reader.wait_until_measured(reader.web.root + "/pushed")
    reader.desktop.key("alt+Left")
    reader.wait_until_measured(reader.web.root + first)
    reader.desktop.key("alt+Right")
    reader.wait_until_measured(reader.web.root + "/pushed")
    views = [(path, view.words, view.visit) for path, view in reader.leave()]
    assert views == [(first, 60, 1), ("/pushed", 3, 1), (first, 60, 2), ("/pushed", 3, 2)]


@pytest.mark.parametrize("route", ["#/inbox", "#!inbox"])
def test_a_hash_route_begins_a_view(reader, route):
    first = reader.read(on_click(f"location.hash = '{route}'"))
    reader.click(300, 200)
    reader.wait_until_measured(reader.web.root + first + route)
    assert reader.paths() == [first, first + route]


@pytest.mark.parametrize(
    "script",
    ["location.hash = 'part'", "history.replaceState(0, '', '/other')", "history.pushState(0, '', '#part')"],
)
def test_an_anchor_or_replace_state_continues_the_view(reader, script):
    first = reader.read(on_click(script))
    reader.click(300, 200)
    reader.wait_for("clicks", 1)
    assert reader.paths() == [first]


def test_a_reload_continues_the_view_and_its_counts(reader):
    more = "<script>if (sessionStorage[location]) main.append(' again'); sessionStorage[location] = 1</script>"
    reader.read(on_click("") + more)
    reader.click(300, 200)
    reader.wait_for("clicks", 1)
    reader.desktop.key("F5")
    reader.wait_for("words", 61)
    reader.click(300, 200)
    assert reader.only_view(clicks=2).clicks == 2


def test_a_push_that_changes_only_tracking_parameters_continues_the_view(reader):
    first = reader.read(on_click("history.pushState(0, '', '?utm_source=share')"))
    reader.click(300, 200)
    reader.wait_for("clicks", 1)
    assert reader.paths() == [first]


def test_a_reload_after_replace_state_keeps_the_page_and_its_title(reader):
    other = reader.page(f"<title>Next story</title><p>{words(70)}")
    first = reader.read("<title>First story</title>" + on_click(f"history.replaceState(0, '', '{other}')"))
    reader.click(300, 200)
    reader.wait_for("clicks", 1)
    reader.desktop.key("F5")
    reader.wait_for("words", 70)
    ((path, view),) = reader.leave()
    with reader.store() as store:
        assert (path, store.pages.get(view.page).title) == (first, "First story")


def test_back_begins_a_view_and_leaves_the_first_one_its_time(reader):
    first = reader.read("<p>First")
    reader.wait_for("reading_time", 2)
    second = reader.read("<p>Second")
    before = reader.views()[0][1].reading_time
    reader.desktop.key("alt+Left")
    reader.wait_until_measured(reader.web.root + first)
    views = reader.leave()
    assert [(path, view.visit) for path, view in views] == [(first, 1), (second, 1), (first, 2)]
    assert views[0][1].reading_time == before > 2


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("", 301),
        ("", 302),
        ("<meta http-equiv=refresh content='0;url=TARGET'>", 200),
        ("<script>location.replace('TARGET')</script>", 200),
        ("<p>One moment<script>setTimeout(() => location.href = 'TARGET', 300)</script>", 200),
    ],
    ids=["301", "302", "meta refresh", "script", "script after a moment"],
)
def test_a_redirect_hop_is_no_view_and_leaves_no_page(reader, body, status):
    def slowly(request):
        time.sleep(1.2 * Rules().redirect_within)
        request.reply("<p>Arrived")

    target = reader.web.answer(reader.page("").removeprefix(reader.web.root), slowly)
    hop = reader.page(body.replace("TARGET", target), status=status, Location=target)
    reader.go(hop)
    reader.wait_until_measured(target)
    assert reader.paths() == [target.removeprefix(reader.web.root)]
    with reader.store() as store:
        assert not store.sql.execute("SELECT 1 FROM pages WHERE url = ?", (hop,)).fetchall()


def test_a_page_that_moves_on_after_some_seconds_is_a_view(reader):
    reader.go(url := reader.page("<meta http-equiv=refresh content='3;url=/later'><p>Soon gone"))
    first = url.removeprefix(reader.web.root)
    reader.wait_until_measured(reader.web.root + "/later")
    assert reader.paths() == [first, "/later"]


def test_a_background_tab_is_a_view_only_from_when_it_is_shown(reader):
    first = reader.read(f"<title>Opener</title><a href=/behind {BIG}>Link</a>")
    reader.click(300, 200, button=2)
    wait_for(lambda: reader.web.asked_for("/behind"), "the tab to load")
    reader.read_on(2)
    assert [path for path, _ in reader.views()] == [first]
    watch = Stopwatch()
    with watch.starting():
        reader.press("ctrl+Tab", until_title="/behind")
    reader.wait_until_measured(reader.web.root + "/behind")
    with watch.stopping():
        reader.press("ctrl+w", until_title="Opener")
    views = reader.leave()
    assert [path for path, _ in views] == [first, "/behind"]
    watch.check(views[1][1].reading_time)


@pytest.mark.parametrize("body", [f"<a href=/popped target=_blank {BIG}>Link</a>", on_click("open('/popped')")])
def test_a_pop_up_is_a_view_and_its_opener_carries_on(reader, body):
    first = reader.read(body)
    reader.click(300, 200)
    reader.wait_until_measured(reader.web.root + "/popped")
    reader.desktop.key("ctrl+w")
    assert reader.paths() == [first, "/popped"]


def test_a_blank_pop_up_that_its_opener_writes_is_not_taken_for_the_opener(reader):
    write = "const made = open('').document; made.write('<title>Written</title><p>Receipt'); made.close()"
    first = reader.read(on_click(write))
    reader.click(300, 200)
    reader.desktop.wait_for_title("Written")
    reader.desktop.key("ctrl+w")
    assert reader.paths() == [first]


def test_a_page_s_source_is_no_view_of_it(reader):
    first = reader.read("<p>Text")
    reader.go(f"view-source:{reader.web.root}{first}")
    reader.desktop.wait_for_title("view-source")
    assert reader.paths() == [first]


@pytest.mark.parametrize(
    "answer", [{"status": 204}, {"Content_Disposition": "attachment; filename=notes.txt"}], ids=["204", "download"]
)
def test_an_answer_that_is_no_page_continues_the_view_and_is_no_save(reader, answer):
    target = reader.web.page("/no-page", "", **answer)
    asked = len(reader.web.asked_for("/no-page"))
    reader.read(f"<a href={target} {BIG}>Link</a>")
    reader.click(300, 200)
    wait_for(lambda: len(reader.web.asked_for("/no-page")) > asked, "the request")
    reader.read_on(2)
    assert not reader.only_view().kept


def test_a_readable_404_is_a_view(reader):
    reader.read("<p>We looked everywhere", status=404)
    assert reader.only_view().words == 3


def test_an_address_that_does_not_load_says_so_and_is_no_view(reader):
    gone = Web()
    gone.close()
    before, watch = reader.page("<title>Before</title><p>Before"), Stopwatch()
    reader.type_address(before)
    with watch.starting():
        reader.press("Return", until_title="Before")
    reader.wait_until_measured(before)
    reader.type_address(gone.root)
    with watch.stopping():
        reader.desktop.key("Return")
        wait_for(lambda: "Before" not in reader.desktop.title(), "the error page")
    time.sleep(2)  # the time that must not be counted
    watch.check(reader.only_view().reading_time)
