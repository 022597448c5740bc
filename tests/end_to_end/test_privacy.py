"""Planted strings are looked for in every file that the real program leaves."""

from tests.end_to_end.desktop import wait_for
from tests.end_to_end.reader import stored_views
from tests.histories import files_holding

TOKEN, PASSWORD = "Tk7Planted4Token9", "Pw3Planted8Word5"


def has_thumbnail(reader, path):
    with reader.store() as store:
        return store.pages.thumbnail(dict(reader.views())[path].page) is not None


def test_credentials_and_secret_parameters_reach_no_file(open_reader, desktop, tmp_path):
    reader = open_reader()
    body = f"<title>Hello {TOKEN}</title><p>Your code is {TOKEN}. <a href='/onward?session_id={TOKEN}'>Onward link</a>"
    url = reader.page(body + "<script>onkeydown = (e) => e.key === 'n' && document.links[0].click()</script>")
    reader.go(f"{url.replace('//', f'//ann:{PASSWORD}@')}?id=7&access_token={TOKEN}")
    reader.wait_until_measured(f"{url}?id=7")
    desktop.key("ctrl+d", "n")
    reader.wait_until_measured(reader.web.root + "/onward")
    reader.quit()
    assert files_holding(tmp_path, "?id=7")
    assert files_holding(tmp_path, TOKEN) + files_holding(tmp_path, PASSWORD) == []


def test_pause_a_private_window_and_an_excluded_site_leave_nothing(open_reader, desktop, tmp_path):
    reader = open_reader()

    def visit(url, name):
        """The page says when it has been drawn for longer than measuring it and taking its thumbnail take."""
        later = "requestAnimationFrame(() => setTimeout(() => document.title += ' was read', 1500))"
        reader.web.page(f"/{name}", f"<title>{name}</title><p>The page {name}<script>{later}</script>")
        reader.go(url)
        desktop.wait_for_title(f"{name} was read")

    desktop.key("ctrl+shift+space", "ctrl+t")
    visit(f"{reader.web.root}/while-paused", "while-paused")
    desktop.key("ctrl+Tab", "ctrl+shift+space", "ctrl+shift+n")
    wait_for(lambda: "start" not in desktop.title() and "iFusion" in desktop.title(), "the private window")
    visit(f"{reader.web.root}/in-private", "in-private")
    desktop.key("alt+F4")
    desktop.wait_for_title("start")
    other_site = reader.web.root.replace("127.0.0.1", "localhost")
    reader.open(f"{other_site}/before")
    desktop.key("ctrl+shift+x")
    visit(f"{other_site}/once-excluded", "once-excluded")
    reader.read("<p>Recorded again")
    reader.close()  # a crash leaves the most behind
    assert len(stored_views(reader.data_dir)) == 3
    assert [files_holding(tmp_path, text) for text in ("while-paused", "in-private", "once-excluded")] == [[], [], []]


def test_an_excluded_site_in_a_frame_is_neither_pictured_nor_measured(open_reader, desktop):
    reader = open_reader()
    diary = reader.page("<h1>Dear diary of mine</h1>").replace("127.0.0.1", "localhost")
    reader.open(diary)
    desktop.key("ctrl+shift+x")
    shown = reader.read(f"<h1>Portal</h1><iframe src={diary} width=1200 height=600></iframe>")
    reader.read_on(2)
    assert reader.latest("words") == 1
    unseen = reader.read(f"<h1>Portal</h1><iframe src={diary} width=1 height=1></iframe>")
    wait_for(lambda: has_thumbnail(reader, unseen), "the thumbnail")
    assert not has_thumbnail(reader, shown)


def test_a_page_with_a_password_or_payment_field_has_no_thumbnail(open_reader):
    reader = open_reader()
    card = reader.page("<input autocomplete=cc-number>").replace("127.0.0.1", "localhost")
    plain = reader.read("<p>Plain <input name=search>")
    wait_for(lambda: has_thumbnail(reader, plain), "the thumbnail")
    password = reader.read("<p>Sign in <input type=password>")
    framed = reader.read(f"<p>Pay <iframe src={card}></iframe>")
    late = reader.read("<p>Later<script>onclick = () => document.body.innerHTML += '<input type=password>'</script>")
    wait_for(lambda: has_thumbnail(reader, late), "the thumbnail")
    reader.click(300, 300)
    wait_for(lambda: not has_thumbnail(reader, late), "the thumbnail to go")
    assert [has_thumbnail(reader, path) for path in (plain, password, framed)] == [True, False, False]


def test_a_payment_frame_that_outlives_a_route_keeps_the_next_route_without_a_thumbnail(open_reader):
    reader = open_reader()
    card = reader.page("<input autocomplete=cc-number>").replace("127.0.0.1", "localhost")
    reader.read(f"Pay <iframe src={card}></iframe><script>onclick = () => history.pushState(0, '', '/sure')</script>")
    reader.click(700, 400)
    reader.wait_until_measured(reader.web.root + "/sure")
    reader.read_on(1)
    assert not has_thumbnail(reader, "/sure")


def test_a_site_where_the_person_signed_in_keeps_no_title_picture_or_text(open_reader, desktop, tmp_path):
    reader = open_reader()
    inbox = reader.page("<title>Inbox of Zanzibar</title><main>Zanzibar Zanzibar results</main>")
    reader.read(
        f"<form method=post action={inbox}><input type=password name=p style='width:900px;height:400px'></form>"
    )
    reader.click(300, 200)
    desktop.type(PASSWORD)
    desktop.key("Return")
    reader.wait_until_measured(inbox)
    reader.quit()
    reader = open_reader()
    path = reader.open(inbox)
    with_a_way_out = reader.page("<title>Quixote</title><a href=/logout>Leave</a><main>Quixote Quixote</main>")
    reader.open(with_a_way_out.replace("127.0.0.1", "localhost"))
    reader.quit()
    assert not has_thumbnail(reader, path)
    assert [files_holding(tmp_path, text) for text in ("anzibar", "uixote", PASSWORD)] == [[], [], []]
