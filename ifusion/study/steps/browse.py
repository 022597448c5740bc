"""Li's protocol: surf some sites for a set time, then rate the pages."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import AfterValidator, Field

from ifusion.signals.addresses import site_of
from ifusion.study.definition.domains import EVERY_SITE, Place, domain_rule, place_of
from ifusion.study.definition.schema import FilledLine
from ifusion.study.steps.base import Mistake, Protocol

if TYPE_CHECKING:
    from ifusion.study.definition.study import Study


def _domain(text: str) -> str:
    domain_rule(text)
    return text


def _address(text: str) -> str:
    if place_of(text) is None:
        raise ValueError("must be a whole address that begins with https:// or http://")
    return text


class Surfing(Protocol):
    name = "surfing"
    summary = "Surf some sites for a set time, then rate each page (Li's study)"
    rates_pages = True

    start_page: Annotated[FilledLine, AfterValidator(_address)]
    """Where browsing begins. `ifusion://demo/` is the bundled site."""
    domains: list[Annotated[FilledLine, AfterValidator(_domain)]] = Field([], max_length=1000)
    """The sites of the study, each with its subdomains. Empty means the start page's site, and `*` every site."""
    outside: Literal["unrecorded", "block"] = "unrecorded"
    """Whether other sites open without being recorded, or do not open."""
    minutes: float = Field(30, gt=0, le=1440)
    """How long each session's browsing lasts."""
    finish_early: bool = True
    """Whether participants may go on to rating before the time is up."""

    @property
    def sites(self) -> list[str]:
        start = place_of(self.start_page)
        assert start is not None
        host = start.host
        if host.startswith("www.") and site_of(host) != host:  # `gov.uk` is many sites, and `www.gov.uk` one
            host = host.removeprefix("www.")
        return self.domains or [f"[{host}]" if ":" in host else host]

    @cached_property
    def _rules(self) -> list[Place]:
        return [domain_rule(site) for site in self.sites]

    def planned_minutes(self) -> float:
        return self.minutes

    def records(self, url: str) -> bool:
        place = place_of(url)
        return place is not None and any(rule.covers(place) for rule in self._rules)

    def mistakes(self, study: "Study") -> Iterator[Mistake]:
        if not self.records(self.start_page):
            yield Mistake((self.name, "start_page"), "is outside the study's domains; add its site to them")

    def outline(self, study: "Study") -> str:
        names = [study.tr("study.demo_site") if site == "demo" else site for site in self.sites]
        sites = study.tr("study.any_site") if EVERY_SITE in names else ", ".join(names)
        return study.tr("study.surfing_outline", sites=sites, minutes=f"{self.minutes:g}")

    def recorded(self, study: "Study") -> Iterator[str]:
        privacy = study.settings.privacy
        yield {
            "full": study.tr("study.records_full"),
            "path": study.tr("study.records_path"),
            "site": study.tr("study.records_site"),
        }[privacy.address]
        if privacy.address != "site":
            yield study.tr("study.searches_kept") if privacy.keep_searches else study.tr("study.searches_removed")
        if EVERY_SITE not in self.sites:
            yield study.tr("study.outside_blocked") if self.outside == "block" else study.tr("study.outside_unrecorded")
        yield study.tr("study.records_ratings")
