"""Page identity: which part of an address names the page, and which must never be kept."""

import hashlib
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal
from urllib.parse import unquote, unquote_plus, urlsplit

UrlDetail = Literal["full", "path", "site"]

MAX_URL = 4096
MAX_TITLE = 300
REMOVED = "…"
EMAIL = re.compile(r"[\w.+'-]{1,64}@(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,}")
_NESTING = 4
_MOST_READ = 16 * MAX_URL  # an address can run to megabytes, which would stall the window

_TRACKING = re.compile(
    r"(utm|mtm|hsa|gad|oly|vero)_.*|(fb|g|d|ms|y|tt|tw|r|sc)clid|[gw]braid|igsh(id)?|mc_[ce]id|_ga|_gl|"
    r"pk_(campaign|cpn|kwd|keyword|source|medium|content|cid|vid)|"
    r"_hs(enc|mi)|mkt_tok|srsltid|li_fat_id|ref_src|s_kwcid|gclsrc|_openstat|"
    r"p[df]_rd_.*|ref_|sm(id|typ)|(cmp|oc|nc|mibext)id|at_(medium|campaign|link_\w+)|xtor|wt[._]mc(_id)?|guc(counter|e_.*)",
    re.IGNORECASE,
)
# A name is secret when it is, or ends in, one of these once case and punctuation are dropped.
_SECRET_ENDINGS = re.compile(
    r"(token|passw(or)?d|passphrase|passcode|secret|signature|credentials?|sess(ion)?(id|key|state)|"
    r"(api|access|auth|private|secret|reset|license|activation|resource|^rl)key(id)?|"
    r"(auth|authorization|access|verification|verify|confirmation|activation|login|signin|reset|invite|oob|"
    r"security|device|user)code|verifier|samlre(quest|sponse)|relaystate|assertion|hmac|csrf|xsrf)$"
)
_SECRET_NAMES = frozenset(
    {
        "pass",
        "pwd",
        "pw",
        "pin",
        "otp",
        "totp",
        "jwt",
        "auth",
        "authorization",
        "bearer",
        "sig",
        "sid",
        "session",
    }
    | {"sess", "nonce", "ticket", "cfid", "codechallenge", "keypairid", "loginhint", "magic", "magiclink"}
)
# These also name ordinary things (`code=FR`, `state=ohio`, `key=title`), so the value decides.
_DOUBTFUL_NAMES = frozenset({"code", "state", "key", "hash"})
_ORDINARY_VALUE = re.compile(r"[^\W\d_]{1,15}([ _-][^\W\d_]{1,15}){0,3}|[\w.-]{0,10}|\d{0,14}")
# With a short number, these name a story, a meeting or a help request. No secret is that easy to guess.
_NUMBERED_NAMES = frozenset({"sid", "session", "sessionid", "ticket", "key", "state"})
_SIGN_IN_PATH = re.compile(
    r"auth(?!or(?!i[sz]))|callback|(?<!b)log-?in|(?<!de)sign-?in|verif|confirm|(?<!p)reset|activat|invit|"
    r"(?<![a-z])sso",
    re.IGNORECASE,
)
_JWT = re.compile(r"(?<![\w-])(?>[\w-]*?eyJ)[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*")
_TOKEN_IN_PATH = re.compile(
    r"(/(?=[\w-]*?(?:reset|token|verify|verification|confirm|confirmation|activate|activation|invite|invitation|"
    r"magic|unsubscribe|password|login|signin))[\w-]++/(?:[\w-]{1,12}/)?)"
    r"(?!(?-i:[a-z]+(?:-(?:[a-z]+|\d{1,4}))+)(?:[/.]|$))"  # a headline
    r"((?=[\w.=-]*\d)(?:[\w-]*-)?[A-Za-z0-9_=]{16,}[\w.=-]*|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})",
    re.IGNORECASE,
)
_OF_THE_VISIT = re.compile(r"sess|[cx]srf|cfid|cftoken")  # such a secret says nothing of which page it is
_LONG_TOKEN = re.compile(r"[/=](?![a-z\d]+(?:-[a-z\d]+){2,}-[a-z]+\b)(?=[\w.-]{0,99}\d)[\w.-]{16}")  # and no headline
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


@dataclass(frozen=True)
class Address:
    url: str
    removed: tuple[str, ...]  # what was taken out, for taking out of titles too
    hidden: tuple[str, ...]  # those of them that may tell this page from another


def clean(url: str, excluded: Collection[str] = (), titled: bool = False) -> Address:
    """The address without credentials, anchor, tracking, secrets and parameters that lead to an excluded domain.

    What remains keeps its order. `titled` says that the fragment is no anchor, but the title of a wiki's article.
    """
    cleaner = _Cleaner(excluded)
    cleaned = cleaner.address(url[:_MOST_READ], _NESTING, titled)
    removed = tuple(filter(None, cleaner.removed))
    return Address(cleaned[:MAX_URL], removed, tuple(value for value in removed if value not in cleaner.incidental))


def shortened(url: str, detail: UrlDetail) -> str:
    if detail == "site":
        parts = urlsplit(url)
        return f"{parts.scheme}://{parts.netloc}/"
    return url if detail == "full" else url.partition("#")[0].partition("?")[0]


def without_folders(url: str) -> tuple[str, tuple[str, ...]]:
    """A local file by its name alone, and the folder that was taken out."""
    found = re.match(r"file://([^?#]*)/", url)
    return (f"file:///{url[found.end() :]}", (unquote(found[1]),)) if found and found[1] else (url, ())


class _Cleaner:
    def __init__(self, excluded: Collection[str] = ()) -> None:
        self.excluded = excluded
        self.removed: list[str] = []
        self.incidental: set[str] = set()

    def address(self, url: str, depth: int, titled: bool = False) -> str:
        if wrapper := re.match(r"view-source:(?=\w+://)|blob:(?=\w+://)", url):
            return wrapper[0] + self.address(url[wrapper.end() :], depth)
        parts = urlsplit(url)
        if depth < _NESTING and within(host_of(url), self.excluded):
            self.removed.append(host_of(url))
        credentials, _, host = parts.netloc.rpartition("@")
        self.removed += (login := [unquote(part) for part in credentials.split(":")])
        self.incidental.update(login)
        host = host.lower().removesuffix(_DEFAULT_PORTS.get(parts.scheme, ""))
        origin = f"{parts.scheme}:" * bool(parts.scheme) + f"//{host}" * bool(host or parts.scheme == "file")
        cleaned = origin + self.path_and_query(parts.path or "/" * bool(host), parts.query, depth)
        if titled or is_route(parts.fragment):
            route, _, query = parts.fragment.partition("#")[0].partition("?")
            route = self.path_and_query(route, query, depth)
            return cleaned if route in ("", "/", "!", "!/") else f"{cleaned}#{route}"  # a router's name for its home
        before = len(self.removed)
        list(self.parameters(parts.fragment.split("&"), False, 0))  # sign-ins return their tokens in the anchor
        self.incidental.update(self.removed[before:])
        return cleaned

    def path_and_query(self, path: str, query: str, depth: int) -> str:
        signs_in = bool(_SIGN_IN_PATH.search(path))
        # Java servers put the session id after a semicolon, and some routes put tokens after an ampersand.
        path = re.sub(
            r"[;&]([^/;&]*)|(?:(?<=/)|(?<=^!))([^/;&]*=[^/;&]*)",
            lambda found: found[0] if list(self.parameters([found[1] or found[2] or "-"], signs_in, 0)) else "",
            path,
        )
        path = _JWT.sub(lambda found: self.remove(found[0]), path)
        path = _TOKEN_IN_PATH.sub(lambda found: found[1] + self.remove(found[2]), path)
        kept = "&".join(self.parameters(re.split(r"&|;(?=[\w.-]+=)", query), signs_in, depth))
        return f"{path}?{kept}" if kept else path

    def remove(self, value: str) -> str:
        self.removed.append(value)
        return "-"

    def parameters(self, pairs: Iterable[str], signs_in: bool, depth: int) -> Iterator[str]:
        for pair in filter(None, pairs):
            name, _, value = (unquote_plus(part) for part in pair.partition("="))
            if _TRACKING.fullmatch(name):
                continue
            bare = re.sub(r"[^a-z0-9]", "", name.lower())
            if _is_secret(bare, value or name, signs_in):
                self.removed.append(value)
                if _OF_THE_VISIT.search(bare):
                    self.incidental.add(value)
            elif not self.hides_secrets(value, depth):
                yield pair

    def hides_secrets(self, value: str, depth: int) -> bool:
        """Whether a value is itself an address that cleaning would take something from, as `next=` often is."""
        if not re.search(r"[/?=]|%[23][DF]", value, re.IGNORECASE):
            return False
        if depth == 0:
            return True
        before = len(self.removed)
        inner = value if re.search(r"[/?=]", value) else unquote(value)
        try:
            self.address(inner if re.search(r"[/?]", inner) else f"?{inner}", depth - 1)
        except ValueError:  # not an address after all
            return False
        return any(self.removed[before:])


def _is_secret(name: str, value: str, signs_in: bool) -> bool:
    if name in _NUMBERED_NAMES and len(value) <= 6 and value.isdigit():
        return signs_in
    if name in _DOUBTFUL_NAMES:
        return signs_in or not _ORDINARY_VALUE.fullmatch(value)
    return name in _SECRET_NAMES or bool(_SECRET_ENDINGS.search(name) or _JWT.search(value))


def clean_title(title: str, removed: Iterable[str], untyped: Callable[[str], str] = str) -> str:
    """The title without what was taken from the address, and without secrets in addresses that it quotes."""

    def quoted(found: re.Match[str]) -> str:
        try:
            return unquote(without_folders(_Cleaner().address(found[0], _NESTING))[0])
        except ValueError:
            return REMOVED

    title = title.encode(errors="ignore").decode()  # half an emoji, as a title cut short may end in, cannot be stored
    title = re.sub(r"\S+", lambda word: quoted(word) if re.search(r"://|\?\S+=", word[0]) else word[0], title)
    for value in sorted(set(removed), key=len, reverse=True):
        if (words := value.split()) and sum(map(len, words)) <= len(title):
            pattern = r"(?:[\s+]|%20)+".join(map(re.escape, words))
            # A short value, such as a search for "a", is only taken where it stands alone.
            bounded = f"{pattern}[a-z]*" if len(value) > 3 else rf"(?<![a-z0-9]){pattern}(?![a-z0-9])"
            title = re.sub(bounded, REMOVED, title, flags=re.IGNORECASE)
    return " ".join(untyped(_JWT.sub(REMOVED, title)).split())[:MAX_TITLE]


def is_same_page(url: str, other: str) -> bool:
    """Whether the addresses differ in nothing but anchor and tracking parameters."""
    try:
        return clean(url) == clean(other)
    except ValueError:  # not an address
        return False


def returns_from_sign_in(url: str) -> bool:
    """Whether another site has just sent the person back signed in, as OAuth, OpenID, SAML and CAS do."""
    has_code = re.search(r"[?&#]code=[^&]{10}", url) and re.search(r"[?&#]state=", url)
    return bool(has_code or re.search(r"[?&#]((access|id)_token=|SAML(Response|art)=|ticket=ST-)", url))


def carries_token(url: str) -> bool:
    """Whether the address has a secret, or anything long enough to be one."""
    try:
        return bool(clean(url).hidden or _LONG_TOKEN.search(url[:MAX_URL].partition("//")[2]))
    except ValueError:  # not an address
        return False


def is_for_signing_in(url: str) -> bool:
    path = url[:MAX_URL].partition("//")[2].partition("/")[2].partition("?")[0]
    # A headline may speak of signing in too.
    return any(_SIGN_IN_PATH.search(part) or "magic" in part for part in path.split("/") if part.count("-") < 3)


def is_route(fragment: str) -> bool:
    return fragment.startswith(("/", "!"))


def page_id(cleaned_url: str, salt: str = "") -> str:
    """The same for everyone who shares the salt. The letter stops spreadsheets from reading it as a number."""
    return "p" + hashlib.sha256(f"{salt}\n{cleaned_url}".encode()).hexdigest()[:15]


def host_of(url: str) -> str:
    return (urlsplit(url).hostname or "").rstrip(".")


def within(host: str, domains: Iterable[str]) -> bool:
    """Whether the host is one of these domains or a subdomain of one."""
    return any(host == domain or host.endswith(f".{domain}") for domain in domains)


def site_of(host: str) -> str:
    """The domain that a host's owner registered, by the public suffix list: `bbc.co.uk` for `www.bbc.co.uk`."""
    if host.count(".") < 2 or ":" in host or host.rpartition(".")[2].isdigit():
        return host
    return _registered()(host) or host


@cache
def _registered() -> Callable[[str], str | None]:
    from publicsuffixlist import PublicSuffixList  # type: ignore[import-untyped,unused-ignore]

    find: Callable[[str], str | None] = PublicSuffixList().privatesuffix
    return find
