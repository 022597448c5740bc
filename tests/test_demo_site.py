import json
import re

from ifusion.resources import resource_path

SITE = resource_path("data", "demo")
PAGES = {path.name: path.read_text("utf-8") for path in SITE.glob("*.html")}


def links(page):
    return {link.partition("#")[0] for link in re.findall(r'(?:href|src|action)="([^"]*)"', page)}


def test_every_link_leads_to_a_shipped_file():
    assert [link for page in PAGES.values() for link in links(page) if not (SITE / link).is_file()] == []


def test_the_front_page_leads_to_every_article():
    assert len(PAGES) > 12
    assert PAGES.keys() <= links(PAGES["index.html"])


def test_the_structured_data_is_valid():
    blocks = re.findall(r'ld\+json">(.*?)</script>', "".join(PAGES.values()), re.DOTALL)
    assert {json.loads(block)["@type"] for block in blocks} == {"Article", "Recipe"}
