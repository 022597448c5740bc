"""An experiment's catalog as participants see it. Importing this loads pandas, so it waits until a study needs it."""

import hashlib
import re
from base64 import b64encode
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from PIL import Image

from ifusion.errors import InputError
from ifusion.recommender.catalog import Catalog
from ifusion.tables.read.raw_table import quoted

MAX_IMAGE_BYTES = 5 * 2**20
MAX_IMAGE_PIXELS = 25_000_000
_IMAGE_TYPES = {"PNG": "png", "JPEG": "jpeg", "MPO": "jpeg", "GIF": "gif", "WEBP": "webp"}
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\s\u3040-\u30ff\u4e00-\u9fff]+")  # a Han or kana letter is a word


@dataclass(frozen=True)
class Item:
    id: str
    title: str
    image: str  # a file in the study's folder, or empty
    description: str
    details: str
    facts: list[tuple[str, str]]

    @property
    def detail_words(self) -> int:
        return len(_WORD.findall(self.details))


class DisplayCatalog:
    def __init__(self, catalog: Catalog, hidden: Collection[str], labels: Mapping[str, str]) -> None:
        self.catalog = catalog
        self.rows = {item: row for row, item in enumerate(catalog.ids.tolist())}
        self._hidden, self._labels = hidden, labels

    @cached_property
    def _columns(self) -> dict[str, list[str]]:
        names = self.catalog.table.cells.columns[1:]
        return {name: self.catalog.cells(name).fillna("").tolist() for name in names if name not in self._hidden}

    @property
    def has_details(self) -> bool:
        return self.catalog.roles.get("details") in self._columns

    def item(self, item: str) -> Item:
        cells = {name: column[self.rows[item]] for name, column in self._columns.items()}
        roles = {role: cells.pop(name, "") for role, name in self.catalog.roles.items()}
        facts = [(self._label(name), re.sub(r"\s*;\s*", "; ", cell)) for name, cell in cells.items() if cell]
        image, description, details = (roles.get(role, "") for role in ("image", "description", "details"))
        return Item(item, roles.get("title") or item, image, description, details, facts)

    def _label(self, column: str) -> str:
        return self._labels.get(column) or column[:1].upper() + column[1:].replace("_", " ")

    def sample(self, count: int, seed: int) -> list[str]:
        """In catalog order. Drawn by hash, so that it is the same on every computer and in every Python."""
        drawn = sorted(self.rows, key=lambda item: hashlib.sha256(f"{seed} {item}".encode()).digest())[:count]
        return sorted(drawn, key=self.rows.__getitem__)

    def images(self, items: Iterable[str]) -> dict[str, int]:
        """Each of these items' image files, with a row that names it."""
        names = self._columns.get(self.catalog.roles.get("image", ""))
        return {names[row]: row for row in map(self.rows.__getitem__, items) if names[row]} if names else {}


def image_type(path: Path) -> str:
    """Raises InputError for a file that the browser might not show at once."""
    name = quoted(path.name)
    if path.stat().st_size > MAX_IMAGE_BYTES:
        raise InputError(f"the image {name} is larger than {MAX_IMAGE_BYTES >> 20} MB; save a smaller copy")
    if path.suffix.lower() == ".svg" and b"<svg" in path.read_bytes():
        return "image/svg+xml"
    try:
        with Image.open(path, formats=("PNG", "JPEG", "GIF", "WEBP")) as image:
            kind, pixels = _IMAGE_TYPES[image.format or ""], image.width * image.height
            image.verify()
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(f"{name} is damaged, or is not a PNG, JPEG, GIF, WebP or SVG image") from error
    if pixels > MAX_IMAGE_PIXELS:
        raise InputError(f"the image {name} has over {MAX_IMAGE_PIXELS // 10**6} million pixels; save a smaller copy")
    return f"image/{kind}"


def embedded_image(path: Path) -> str:
    """An image that arrives with its page is there when the item's time starts."""
    return f"data:{image_type(path)};base64,{b64encode(path.read_bytes()).decode()}"
