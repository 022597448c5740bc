"""What forgetting leaves of a profile that the real engine wrote, as the real engine reads it."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ifusion.recording import leveldb
from ifusion.recording.forgetting import DateRange, OnePage, Site, forget
from ifusion.recording.privacy import PrivacyFilter
from tests.histories import add_session, files_holding

STORE = """<script>
const name = location.hostname.split('.')[0];
document.cookie = `login=${name}cookie; max-age=9999`;
document.cookie = `seen=${encodeURIComponent(location.href)}; max-age=9999`;
localStorage.login = name + 'local';
localStorage.seen = JSON.stringify({title: 'Ω', path: location.pathname});
sessionStorage.seen = location.href;
const opening = indexedDB.open('mail');
opening.onupgradeneeded = () => opening.result.createObjectStore('s').put(name + 'indexed', 'login');
opening.onsuccess = async () => {
  const file = await (await navigator.storage.getDirectory()).getFileHandle('draft', {create: true});
  const writing = await file.createWritable();
  await writing.write(name + 'file');
  await writing.close();
  await (await caches.open('pages')).put(location.href, new Response('offline'));
  await navigator.serviceWorker.register('/worker.js');
  await navigator.serviceWorker.ready;
  document.title = 'stored';
};
</script>"""
READ = """<script type=module>
const draft = await (await navigator.storage.getDirectory()).getFileHandle('draft')
  .then(async (file) => (await file.getFile()).text(), () => '');
const opening = indexedDB.open('mail');
opening.onupgradeneeded = () => opening.result.createObjectStore('s');
opening.onsuccess = () => opening.result.transaction('s').objectStore('s').get('login').onsuccess = (event) =>
  document.title = ['read', document.cookie.match(/login=(\\w+)/)?.[1], localStorage.login, event.target.result, draft]
    .filter(Boolean).join(' ');
</script>"""


@pytest.mark.parametrize("kind", ["page", "site", "period"])
def test_other_sites_stay_signed_in(open_browser, web, store, kind):
    def title_at(site, path, begins):
        tab = person.visit(f"http://{site}.localhost:{web.port}{path}")
        person.until(lambda: tab.title().startswith(begins))
        return tab.title()

    for path, body in (("/home", STORE), ("/zzpath", STORE), ("/read", READ)):
        web.page(path, body)
    web.page("/worker.js", "onfetch = () => {}", Content_Type="text/javascript")
    person = open_browser(store.folder.profile)
    title_at("kept", "/home", "stored")
    person.close()
    person = open_browser(store.folder.profile)  # which moves local storage from its log to a compressed table
    began, url = datetime.now(UTC), f"http://zzsite.localhost:{web.port}/zzpath"
    title_at("zzsite", "/zzpath", "stored")
    person.close()
    add_session(store, began + timedelta(seconds=1), [(url, "", 5)])
    store.state.signed_in = digests = list(map(PrivacyFilter().digest, ["kept.localhost", "zzsite.localhost"]))
    assert all(files_holding(store.folder.profile, text) for text in ("zzsitecookie", "zzsitelocal", "zzpath"))

    period = DateRange(began, began + timedelta(hours=1))
    forget(store, {"page": OnePage(url), "site": Site("zzsite.localhost"), "period": period}[kind])
    gone = ["zzpath"] if kind == "page" else ["zzpath", "zzsite"]
    forms = [form for text in gone for form in (text.encode(), text.encode("utf-16-le"), text.encode("utf-16-be"))]
    files = [file for file in store.folder.root.rglob("*") if file.is_file()]
    assert [file for file in files if any(form in file.read_bytes() + bytes(file) for form in forms)] == []
    assert store.state.signed_in == digests[: 2 if kind == "page" else 1]
    person = open_browser(store.folder.profile)
    assert title_at("kept", "/read", "read") == "read keptcookie keptlocal keptindexed keptfile"
    all_of_it = "read zzsitecookie zzsitelocal zzsiteindexed zzsitefile"
    assert title_at("zzsite", "/read", "read") == (all_of_it if kind == "page" else "read")
    person.close()


@pytest.mark.parametrize(
    ("record", "stays"),
    [
        ("{seen: location.href, next: 1}, 1", False),
        ("['Ω ' + location.pathname], 1", False),
        ("1, location.href", False),
        ("{seen: location.href + '-and-more'}, 1", True),
    ],
)
def test_a_site_s_database_goes_with_a_page_only_if_it_holds_the_address(open_browser, web, store, record, stays):
    script = f"""<script>const opening = indexedDB.open('notes');
    opening.onupgradeneeded = () => opening.result.createObjectStore('s').put({record});
    opening.onsuccess = () => document.title = 'stored'</script>"""
    person = open_browser(store.folder.profile)
    tab = person.visit(url := web.page("/zzpath", script))
    person.until(lambda: tab.title() == "stored")
    person.close()
    forget(store, OnePage(url))
    assert bool(list(store.folder.profile.glob("IndexedDB/*"))) == stays


def test_large_local_storage_is_read_and_written_as_the_engine_does(open_browser, web, store):
    script = "JSON.stringify(Object.entries(localStorage).sort())"
    for turn in range(3):
        person = open_browser(store.folder.profile)
        person.visit(f"{web.root}/a")
        person.script(
            f"for (let n = 0; n < 400; n++) localStorage[n * {turn + 1}] = `${{Math.random()}} Ω ab`.repeat(n % 90);"
            f"localStorage.removeItem({turn + 7}); localStorage.note = 'See https://other.example/x'"
        )
        before = person.script(script)
        person.close()
    assert list(store.folder.profile.glob("Local Storage/leveldb/*.ldb"))
    forget(store, Site("other.example"))
    person = open_browser(store.folder.profile)
    person.visit(f"{web.root}/a")
    assert person.script(script) == before and len(before) > 500_000
    person.close()


@settings(max_examples=20)
@given(st.dictionaries(st.binary(max_size=200), st.binary(max_size=9)), st.integers(32_700, 32_800))
def test_what_is_written_is_read_back(tmp_path_factory, entries, size):
    entries |= {b"across blocks": bytes(size)}
    leveldb.write(folder := tmp_path_factory.mktemp("storage") / "leveldb", entries)
    assert leveldb.read(folder) == entries
