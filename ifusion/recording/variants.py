"""Makes one page of an article's addresses, by its canonical link. Pages that show different things stay apart."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from ifusion.recording.document import Document
from ifusion.recording.privacy import PrivacyFilter, RecordablePage
from ifusion.recording.typed_text import Form
from ifusion.signals.canonical import Trust, trust_in
from ifusion.store.store import Store

_MOST_LINKS = 500
_MOST_CLAIMS = 12  # of one link
_ENOUGH_TEXT = 200  # characters. With less, any two pages of an app that is still loading look alike


@dataclass(eq=False)
class _Claim:
    """A document that gives the canonical link."""

    document: Document
    own: RecordablePage
    canonical: RecordablePage
    trust: Trust
    title: str
    gist: Mapping[str, int]  # the length of each of its first passages, by a hash of it

    def likeness(self, other: "_Claim") -> float:
        shared = sum(length for passage, length in self.gist.items() if passage in other.gist)
        most = max(sum(self.gist.values()), sum(other.gist.values()))
        return 0 if self.title != other.title else shared / most if most else 1

    def is_confirmed_by(self, other: "_Claim") -> bool:
        has_text = sum(self.gist.values()) >= _ENOUGH_TEXT
        return has_text and other.own.page != self.own.page and self.likeness(other) >= 0.9


class Variants:
    """What the documents showed is held in memory only."""

    def __init__(
        self,
        store: Store,
        privacy: PrivacyFilter,
        session: Callable[[], str],
        move: Callable[[Document, RecordablePage], None],
    ) -> None:
        """`move` makes a document one of another page."""
        self._store, self._privacy, self._session, self._move = store, privacy, session, move
        self._claims: dict[str, list[_Claim]] = {}  # by the canonical page's id, the latest last

    def claim(self, document: Document, url: str, form: Form, link: str, title: str, gist: Mapping[str, int]) -> None:
        """The document at `url` gives this link. It may say so again when it has changed."""
        privacy = self._privacy
        own, canonical = privacy.admit(url, form), privacy.admit(link, form)
        if not (own and canonical and self._may_join(own, canonical)) or (form.action and form.entries):
            return
        trust = trust_in(canonical.real_url, own.real_url, title)
        claims = [each for each in self._claims.pop(canonical.page, []) if each.document is not document]
        shown = privacy.text(title, own.removed, own.near)
        claims = [*claims[1 - _MOST_CLAIMS :], _Claim(document, own, canonical, trust, shown, gist)]
        self._claims[canonical.page] = claims
        if len(self._claims) > _MOST_LINKS:
            del self._claims[next(iter(self._claims))]
        self._settle(claims)

    def _may_join(self, own: RecordablePage, canonical: RecordablePage) -> bool:
        """Where something was taken out of either address, the link could bring it back or hide a difference."""
        privacy = self._privacy
        if own.removed or canonical.removed or privacy.detail == "site" or privacy.item_of(own.real_url):
            return False
        # A path may spell out the title that such a site does not keep.
        tells_more = privacy.is_confidential(own.host) and not own.real_url.startswith(canonical.real_url)
        return not (tells_more or privacy.is_excluded(canonical.host))

    def _settle(self, claims: list[_Claim]) -> None:
        pages = [
            replace(each.canonical, near=each.own.near) if self._joins(each, claims) else each.own for each in claims
        ]
        for claim, page in zip(claims, pages, strict=True):
            # Its router may have named it otherwise since.
            if claim.document.page and claim.document.page.page in (claim.own.page, claim.canonical.page):
                self._move(claim.document, page)

    def _joins(self, claim: _Claim, claims: list[_Claim]) -> bool:
        if claim.trust is Trust.NONE or claim.own.page == claim.canonical.page:
            return False
        sessions, session = self._store.sessions, self._session()
        if sessions.has_elsewhere(claim.own.page, session) and not sessions.has_elsewhere(
            claim.canonical.page, session
        ):
            return False  # it has a history and ratings under its own address
        originals = [each for each in claims if each.own.page == each.canonical.page]
        others = originals or [each for each in claims if each.own.page != claim.own.page]
        if originals:
            is_unlike = all(claim.likeness(each) < 0.5 for each in originals)
        else:
            stored = self._store.pages.get(claim.canonical.page)
            is_there = claim.document.page and claim.document.page.page == claim.canonical.page
            is_unlike = any(claim.likeness(each) < 0.5 for each in others) or bool(
                stored and not is_there and stored.title not in ("", claim.title)
            )
        return not is_unlike and (claim.trust is Trust.UNLESS_UNLIKE or any(map(claim.is_confirmed_by, others)))
