"""Topics that the person renamed, merged or hid. Topics are found afresh, so an edit knows its topic by its pages."""

import json
import sqlite3
from collections.abc import Mapping
from typing import TypedDict

from ifusion.store.database import AMONG


class TopicEdit(TypedDict):
    name: str  # empty leaves the naming to iFusion
    hidden: bool
    parts: list[list[str]]  # some page ids of each topic that went into it


def without_forgotten(edits: Mapping[str, TopicEdit], sql: sqlite3.Connection) -> dict[str, TopicEdit]:
    """An edit goes, with its name, when the last of its pages does."""
    query = f"SELECT id FROM pages WHERE id IN {AMONG}"
    kept = {}
    for key, edit in edits.items():
        parts = [[page for (page,) in sql.execute(query, (json.dumps(part),))] for part in edit["parts"]]
        if any(parts):
            kept[key] = edit | {"parts": [part for part in parts if part]}
    return kept
