"""Saved news and blog pages, served so that they fetch nothing and run no script but the benchmark's."""

import gzip
import re

from tests.environments import ROOT

FOLDER = ROOT.parent / "shared" / "data" / "pages"
NONCE = "benchmark"
POLICY = f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; script-src 'nonce-{NONCE}'"
# A policy does not stop a preconnect or a refresh.
_ESCAPES_POLICY = re.compile(rb"<(?:base|link|meta)\s[^>]*>", re.IGNORECASE)


def saved_pages(count):
    """Spread evenly from the smallest to the largest. None where the public data sets are absent."""
    pages = sorted((gzip.decompress(file.read_bytes()) for file in FOLDER.glob("*.html.gz")), key=len)
    chosen = [pages[round(step * (len(pages) - 1) / (count - 1))] for step in range(count)] if pages else []
    return [_ESCAPES_POLICY.sub(b"", page) for page in chosen]
