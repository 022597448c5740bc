"""Which addresses belong to a study: a rule matches its host and that host's subdomains, and nothing else."""

import ipaddress
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

import idna

from ifusion.signals.addresses import within

EVERY_SITE = "*"
_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*")


def _canonical(host: str) -> str:
    """The host as the browser sends it: small letters, and other scripts in punycode."""
    if ":" in host:
        return ipaddress.IPv6Address(host).compressed
    return (host.lower() if host.isascii() else idna.encode(host, uts46=True).decode()).removesuffix(".")


@dataclass(frozen=True)
class Place:
    host: str
    port: int | None  # in a rule, None is any port

    def covers(self, other: "Place") -> bool:
        return self.host == EVERY_SITE or (within(other.host, [self.host]) and self.port in (None, other.port))


def place_of(url: str) -> Place | None:
    """None for what is not a page of a site, such as a local file."""
    try:
        parts = urlsplit(url.replace("\\", "/"))  # as browsers read it
        if parts.scheme in (*_PORTS, "ifusion") and parts.hostname:
            return Place(_canonical(parts.hostname), parts.port or _PORTS.get(parts.scheme))
    except ValueError:
        pass
    return None


def domain_rule(text: str) -> Place:
    if text == EVERY_SITE:
        return Place(EVERY_SITE, None)
    bare = re.sub(r"^\w+://|^\*?\.|/.*", "", text)
    try:
        parts = urlsplit(f"//{bare}")
        rule = Place(_canonical(parts.hostname or ""), parts.port)
    except ValueError:
        rule = Place("", None)
    if not (":" in rule.host or _HOST.fullmatch(rule.host)) or set(bare) & set("@?#"):
        raise ValueError(f'"{text}" is not a domain such as "example.org"')
    if bare != text:
        raise ValueError(f'"{text}" must be a domain alone, which covers all its pages and subdomains: write "{bare}"')
    return rule
