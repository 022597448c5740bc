"""Forgetting a page, a site, a period, all imports or everything, so that it cannot be found in the folder."""

import re
import shutil
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import astuple, dataclass
from datetime import datetime
from urllib.parse import parse_qsl, urlsplit

from ifusion.errors import IFusionError
from ifusion.i18n import tr
from ifusion.recording.privacy import PrivacyFilter
from ifusion.signals.addresses import clean, host_of, site_of, within
from ifusion.store.database import StorageError
from ifusion.store.erasing import Eraser
from ifusion.store.imports import Imports
from ifusion.store.store import DAMAGED_COPY, Store
from ifusion.store.topic_edits import without_forgotten

_NESTED = re.compile(r"(?=(https?://.+))")


@dataclass(frozen=True)
class OnePage:
    url: str  # the cleaned address
    page: str = ""  # its id. With it, pages of another title that are stored under the same address stay


@dataclass(frozen=True)
class Site:
    domain: str  # its subdomains go too


@dataclass(frozen=True)
class DateRange:
    since: datetime  # both with a time zone
    until: datetime


@dataclass(frozen=True)
class Imported:
    """All views and bookmarks that came from other browsers."""


@dataclass(frozen=True)
class Everything:
    pass


Target = OnePage | Site | DateRange | Imported | Everything


def request_forgetting(store: Store, target: Target) -> None:
    """From here on, `finish_forgetting` sees it through whatever happens."""
    fields = [value.isoformat() if isinstance(value, datetime) else value for value in vars(target).values()]
    store.retry()
    _clear_files(store)  # of an earlier request that failed, which this one would replace
    with store.transaction():
        store.state.forgetting = [type(target).__name__, *fields]


def finish_forgetting(store: Store) -> None:
    """Do what a kill or a fault left undone. Call it before recording starts and the profile opens."""
    match store.state.forgetting:
        case ["OnePage", *fields]:
            _delete(store, OnePage(*fields))
        case ["Site", domain]:
            _delete(store, Site(domain))
        case ["DateRange", since, until]:
            _delete(store, DateRange(datetime.fromisoformat(since), datetime.fromisoformat(until)))
        case ["Imported"]:
            _delete(store, Imported())
        case ["Everything"]:
            _delete(store, Everything())
    with suppress(StorageError):  # the profile has been cleared by then, and the rewriting is tried again next time
        _remove_traces(store, wait=False)


def forget(store: Store, target: Target) -> None:
    """No session may be recording, and the browser's profile must be closed. It can take seconds."""
    _delete(store, target)
    _remove_traces(store, wait=True)


def _delete(store: Store, target: Target) -> None:
    from ifusion.recording.site_data import Traces

    eraser, traces = Eraser(store.sql), None
    with store.transaction():
        if isinstance(target, Everything):
            eraser.remove_all()
            _drop_from_lists(store, lambda _: True, lambda _: True)
            store.state.signed_in, store.settings.start_page = [], ""
        elif isinstance(target, Site):
            _forget_site(store, eraser, target.domain)
            traces = Traces(domains=[target.domain])
        elif isinstance(target, OnePage):
            _forget_addresses(store, eraser, {target.url}, eraser.other_titles(target.page))
            traces = Traces(addresses=[target.url])
        elif isinstance(target, DateRange):
            urls = _forget_period(store, eraser, target)
            sites = _sites_of(urls) - _sites_of(eraser.addresses().values())
            traces = Traces(sorted(sites), sorted(urls), (target.since.timestamp(), target.until.timestamp()))
        else:
            eraser.remove_documents(Imports(store.sql).withdraw())
            eraser.remove_pages(eraser.unvisited(eraser.addresses()))
            _drop_from_lists(store, lambda _: False, lambda _: False)
        eraser.void_results()
        if traces:
            # Where the cookies stay the person is still signed in, so those sites must stay confidential.
            signed_out = set(map(PrivacyFilter().digest, traces.domains))
            store.state.signed_in = [site for site in store.state.signed_in if site not in signed_out]
            store.state.forgetting = ["site_data", *astuple(traces)]
        else:
            store.state.forgetting = ["files", True] if isinstance(target, Everything) else ["rewrite"]


def _sites_of(urls: Collection[str]) -> set[str]:
    return set(map(site_of, set(map(host_of, urls)))) - {""}


def _clear_files(store: Store) -> None:
    folder, clearing = store.folder, store.folder.profile
    try:
        match store.state.forgetting:
            case ["site_data", *fields]:
                from ifusion.recording.site_data import Traces, remove_traces

                remove_traces(folder.profile, Traces(*fields))
            case ["files", is_everything]:  # false only as the first release wrote it
                copies = folder.path.glob(f"{DAMAGED_COPY}*") if is_everything else ()
                for clearing in (folder.profile, *copies):
                    if clearing.exists():
                        shutil.rmtree(clearing)
            case _:
                return
    except OSError as error:
        raise IFusionError(tr("storage.not_cleared", folder=clearing, cause=error.strerror)) from error
    store.state.forgetting = ["rewrite"]


def _remove_traces(store: Store, wait: bool) -> None:
    _clear_files(store)
    if store.state.forgetting:
        store.folder.remove_import_copies()
        with store.translate_errors():
            Eraser(store.sql).rewrite()
        store.scrub(wait)
        store.state.forgetting = []


def _forget_site(store: Store, eraser: Eraser, domain: str) -> None:
    in_words = re.compile(rf"(?<![\w-]){re.escape(domain)}(?![\w-]|\.\w)", re.IGNORECASE)

    def is_gone(url: str) -> bool:
        return domain in url.lower() and any(within(host_of(each), [domain]) for each in _addresses_in(url))

    _remove_pages(eraser, is_gone)
    eraser.remove_links(domain, lambda url, text: is_gone(url) or ("." in domain and bool(in_words.search(text))))
    _drop_from_lists(store, is_gone, lambda listed: within(listed, [domain]))
    if is_gone(store.settings.start_page):
        store.settings.start_page = ""


def _forget_period(store: Store, eraser: Eraser, period: DateRange) -> set[str]:
    """Returns the addresses of the pages that were read at no other time."""
    documents = eraser.documents_between(period.since.isoformat(), period.until.isoformat())
    last_seen = eraser.last_seen_in(documents)
    eraser.remove_documents(documents)
    for page in last_seen:
        store.pages.blank(page)
    addresses = eraser.addresses()
    gone = eraser.unvisited(last_seen)
    if urls := {addresses[page] for page in gone}:
        # Searches share a stored address, and those from outside the period stay.
        _forget_addresses(store, eraser, urls, {page for page, url in addresses.items() if url in urls} - set(gone))
    read = set(eraser.addresses().values())
    store.state.keep_tabs(read.__contains__)  # a tab that was never read has no time, and may be of this period
    return urls


def _forget_addresses(store: Store, eraser: Eraser, urls: Collection[str], spared: Collection[str]) -> None:
    hosts = {host_of(url) for url in urls}

    def is_gone(url: str) -> bool:
        return url in urls or ("http" in url[1:] and any(each in urls for each in _addresses_in(url)))

    _remove_pages(eraser, is_gone, spared)
    eraser.remove_links(min(hosts) if len(hosts) == 1 else "", lambda url, _: is_gone(url))
    _drop_from_lists(
        store,
        lambda url: any(each in urls for each in _addresses_in(url)),
        lambda domain: any(within(host, [domain]) for host in hosts) and not store.pages.of_domain(domain),
    )


def _addresses_in(url: str) -> list[str]:
    """The address, and those that it wraps, as a redirect or an archive does. All cleaned."""
    try:
        parts = urlsplit(url)
        wrapped = [value for _, value in parse_qsl(parts.query) if value.startswith(("http://", "https://"))]
        found = [clean(url).url, url]  # a wiki names its articles by what is otherwise an anchor
    except ValueError:
        return [url]
    for each in [*wrapped, *_NESTED.findall(parts.path)[:4]]:
        try:
            found.append(clean(each).url)
        except ValueError:
            continue
    return found


def _remove_pages(eraser: Eraser, is_gone: Callable[[str], bool], spared: Collection[str] = ()) -> None:
    pages = [page for page, url in eraser.addresses().items() if is_gone(url) and page not in spared]
    eraser.remove_documents(eraser.documents_of(pages))
    eraser.remove_pages(pages)


def _drop_from_lists(store: Store, address_gone: Callable[[str], bool], domain_gone: Callable[[str], bool]) -> None:
    for url, _ in store.pages.bookmarks():
        if address_gone(url):
            store.pages.remove_bookmark(url)
    store.state.keep_tabs(lambda url: not address_gone(url))
    store.state.zoom = {host: zoom for host, zoom in store.state.zoom.items() if not domain_gone(host)}
    store.state.dismissed = [url for url in store.state.dismissed if not address_gone(url)]
    store.state.topic_edits = without_forgotten(store.state.topic_edits, store.sql)
    store.settings.allowed_sites = [site for site in store.settings.allowed_sites if not domain_gone(site)]
