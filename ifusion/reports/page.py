"""The frame of every report: one HTML file that needs no other file and no network."""

import hashlib
import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2
import pandas as pd

from ifusion import __version__
from ifusion.atomic import Output
from ifusion.palette import DARK, LIGHT
from ifusion.reports.charts import Chart

_CHECKSUM = "<!-- sha256 "


@dataclass(frozen=True)
class ReportTable:
    caption: str
    rows: pd.DataFrame  # shown without its index; floats get three decimals, and missing values a dash


Part = str | ReportTable | Chart  # a string is a paragraph of plain text


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]


@dataclass(frozen=True)
class ReportPage:
    title: str
    subtitle: str
    sections: Sequence[Section]
    warnings: Sequence[str] = ()  # shown in a box above everything else


def render(page: ReportPage) -> str:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters.update(cell=_cell, embedded=_embedded)
    environment.tests.update(chart=lambda part: isinstance(part, Chart))
    template = (Path(__file__).parent / "templates" / "page.html").read_text(encoding="utf-8")
    text = environment.from_string(template).render(page=page, version=__version__, light=LIGHT, dark=DARK)
    return f"{text}{_CHECKSUM}{_checksum(text)} -->\n"


def _checksum(text: str) -> str:
    return hashlib.sha256("".join(text.split()).encode()).hexdigest()  # line endings differ between systems


def is_our_page(file: Path) -> bool:
    """Whether iFusion made this page and, if it has a checksum, nobody has edited it."""
    text, _, checksum = file.read_text("utf-8").partition(_CHECKSUM)
    is_ours = re.search("<footer>Made by iFusion [^<]*</footer>", text)
    return bool(is_ours) and checksum.strip() in ("", f"{_checksum(text)} -->")


DOCUMENTS = Output("a set of documents", is_our_page)


def write_page(page: ReportPage, folder: Path) -> None:
    """Write `report.html`, and each chart again as `figures/NAME.svg`, into a folder from `atomic_folder`."""
    (folder / "report.html").write_text(render(page), encoding="utf-8", newline="\n")
    for section in page.sections:
        for part in section.parts:
            if isinstance(part, Chart):
                (folder / "figures").mkdir(exist_ok=True)
                (folder / "figures" / f"{part.name}.svg").write_text(part.svg, encoding="utf-8", newline="\n")


def _cell(value: object) -> str:
    if value is None or value is pd.NA or value != value:
        return "–"
    return f"{value:.3f}" if isinstance(value, float) else str(value)


def _embedded(chart: Chart) -> str:
    # As an image, a chart keeps its ids and styles to itself, and nothing in it can run.
    return "data:image/svg+xml;base64," + b64encode(chart.svg.encode()).decode()
