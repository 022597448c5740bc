"""CODEBOOK.md and datapackage.json, both made from the registry."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ifusion import __version__
from ifusion.signals.columns import Column
from ifusion.signals.recording import Session
from ifusion.signals.rules import CAPTURE_RULES, CAPTURED_BY, RULES_VERSION
from ifusion.tables.export.options import DatasetMetadata
from ifusion.tables.export.public_release import LICENCE_FILE, LICENCES, citation, sha256
from ifusion.tables.schema import RULES, TABLES, OwnColumns, columns_of

DATASET_VERSION = 1
CODEBOOK, PACKAGE = "CODEBOOK.md", "datapackage.json"
_FIELD_TYPES = {"text": "string", "integer": "integer", "number": "number", "flag": "boolean", "time": "datetime"}
_MOST_CATEGORIES = 11  # a slider is no list of categories
_RELEASE = (
    "This is a public release. It holds only people who agreed to publication, and no addresses, titles, answers, "
    "devices, events or clock times. Ids were drawn at random, and word counts are rounded to two digits."
)


@dataclass(frozen=True)
class Description:
    about: DatasetMetadata
    frames: Mapping[str, pd.DataFrame]
    sessions: Sequence[Session]  # under the user ids that the tables have
    public: bool
    own: OwnColumns

    def columns(self, table: str) -> list[Column]:
        return columns_of(table, self.frames[table].columns, self.own)

    def warning(self) -> str:
        scripted = sorted({session.user for session in self.sessions if session.scripted})
        if not scripted:
            return ""
        if all(session.scripted for session in self.sessions):
            return "SCRIPTED DATA: a script played every session. It says nothing about people."
        return (
            f"PARTLY SCRIPTED DATA: a script played sessions of {', '.join(scripted)}. They say nothing about people."
        )

    def rules(self) -> dict[str, list[float]]:
        """The values that each rule had."""
        distinct = {session.rules for session in self.sessions}
        return {rule.name: sorted({getattr(rules, rule.attribute) for rules in distinct}) for rule in RULES}


def _capture_versions(sessions: Iterable[Session]) -> list[str]:
    return sorted({version for session in sessions for version in session.capture_versions})


def mixed_capture_note(sessions: Sequence[Session]) -> str:
    """Empty if one version of the rules measured them all."""
    versions = _capture_versions(sessions)
    if len(versions) < 2:
        return ""
    counts = ", ".join(f"{sum(each in s.capture_versions for s in sessions):,} by version {each}" for each in versions)
    return f"Sessions were measured by different rules ({counts}), so their Words and ScrollDepth are not comparable."


def _capture_rules(dataset: Description) -> str:
    """A release has no sessions.csv, so this names the people whom each version measured."""
    meanings = {str(version): meaning for version, meaning in CAPTURE_RULES.items()}
    versions, rows = _capture_versions(dataset.sessions), []
    for version in versions:
        users = sorted({session.user for session in dataset.sessions if version in session.capture_versions})
        people = as_markdown(", ".join(users)) if len(versions) > 1 else "All"
        rows.append((as_markdown(version), meanings.get(version, "Not known to this iFusion."), people))
    return markdown_table([f"`{CAPTURED_BY}`", "How pages were measured", "People"], rows) if rows else ""


def as_markdown(text: str) -> str:
    """Somebody else's text, on one line and with nothing that Markdown or HTML would act on."""
    return re.sub(r"([\\`*_\[\]<>|&#!])", r"\\\1", " ".join(text.split()))


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def column_table(columns: Iterable[Column], public: bool | None = None) -> str:
    """Given whether the table is `public`, it also says which columns a release has."""
    rows = []
    for column in columns:
        bounded = column.minimum is not None and column.maximum is not None
        span = f"{column.minimum:g} to {column.maximum:g}" if bounded else ""
        kind = ", ".join(filter(None, ("T or F" if column.type == "flag" else column.type, span, column.unit)))
        released = ["yes" if column.public else ""] if public else []
        meaning = as_markdown(column.meaning) if column.question else column.meaning
        rows.append([f"`{column.name}`", kind, *released, meaning])
    return markdown_table(["Column", "Type", *(["Public"] if public else []), "Meaning"], rows)


def write_codebook(folder: Path, dataset: Description) -> None:
    people = len({session.user for session in dataset.sessions})
    views = dataset.frames["page_views"]
    values, mixed = dataset.rules(), mixed_capture_note(dataset.sessions)
    parts = [
        f"# {as_markdown(dataset.about.title)}",
        f"**{as_markdown(dataset.warning())}**" if dataset.warning() else "",
        f"**{as_markdown(mixed)}** See Rules, below." if mixed else "",
        f"Written by iFusion {__version__}. People: {people:,}. Sessions: {len(dataset.sessions):,}. "
        f"Page views: {len(views):,}, of which rated: {views['ER'].count():,}.",
        _RELEASE if dataset.public else "This data set holds addresses and times. Treat it as personal data.",
        f"Licence: {as_markdown(dataset.about.licence)}" if dataset.public else "",
        f"Cite as: {as_markdown(citation(dataset.about))}" if dataset.public else "",
        "The CSV files are UTF-8, with commas and decimal points. Ids are text, so `003` is not 3. A value that was "
        "not measured is empty, never 0. Text that a spreadsheet would take for a formula has an apostrophe before it.",
        "Each view carries the rating that its page got in that session and, in a study, for that step.",
    ]
    for name, frame in dataset.frames.items():
        parts += [
            f"## {name}.csv",
            f"{TABLES[name].meaning} Rows: {len(frame):,}.",
            column_table(dataset.columns(name)),
        ]
    rules = [
        (f"`{rule.name}`", ", ".join(f"{value:g}" for value in values[rule.name]), rule.unit, rule.meaning)
        for rule in RULES
    ]
    parts += ["## Rules", f"The views were computed by version {RULES_VERSION} of the rules, with these values."]
    parts.append(markdown_table(["Rule", "Value", "Unit", "Meaning"], rules))
    parts.append(_capture_rules(dataset))
    (folder / CODEBOOK).write_bytes(("\n\n".join(filter(None, parts)) + "\n").encode())


def write_package(folder: Path, dataset: Description, still_to_come: Sequence[str]) -> None:
    """A Frictionless data package. It lists the folder's files, so that the next data set can replace them."""
    hashes = {file.name: sha256(file) for file in sorted(folder.iterdir())}
    about = dataset.about
    package: dict[str, Any] = {
        "name": re.sub(r"[^a-z0-9]+", "-", about.title.lower())[:60].strip("-") or "ifusion-data",
        "title": about.title,
        "description": f"{dataset.warning()} {_RELEASE if dataset.public else ''} See {CODEBOOK}.".strip(),
        "resources": [_resource(folder, dataset, name) for name in dataset.frames],
        "ifusion": {
            "version": DATASET_VERSION,
            "appVersion": __version__,
            "public": dataset.public,
            "scripted": bool(dataset.warning()),
            "rulesVersion": RULES_VERSION,
            "captureVersions": _capture_versions(dataset.sessions),
            "rules": dataset.rules(),
            "study": about.study,
            "files": sorted([*hashes, *still_to_come]),
            "hashes": hashes,
        },
    }
    if dataset.public:
        known = about.licence in LICENCES
        licence = {"name": about.licence, "path": LICENCES[about.licence]} if known else {"path": LICENCE_FILE}
        package |= {"licenses": [licence], "citation": citation(about)}
        if about.authors:
            package["contributors"] = [{"title": author} for author in about.authors]
    (folder / PACKAGE).write_bytes((json.dumps(package, indent=2, ensure_ascii=False) + "\n").encode())


def _resource(folder: Path, dataset: Description, name: str) -> dict[str, Any]:
    table, path = TABLES[name], folder / f"{name}.csv"
    schema: dict[str, Any] = {"fields": [_field(column) for column in dataset.columns(name)], "missingValues": [""]}
    if table.key:
        schema["primaryKey"] = list(table.key)
    links = [
        {"fields": list(other.key), "reference": {"resource": other.name, "fields": list(other.key)}}
        for other in TABLES.values()
        if other.name in table.refers_to and other.name in dataset.frames
    ]
    if links:
        schema["foreignKeys"] = links
    return {
        "name": name,
        "type": "table",
        "path": path.name,
        "description": table.meaning,
        "format": "csv",
        "mediatype": "text/csv",
        "encoding": "utf-8",
        "dialect": {"delimiter": ",", "quoteChar": '"', "doubleQuote": True, "lineTerminator": "\n"},
        "bytes": path.stat().st_size,
        "hash": f"sha256:{sha256(path)}",
        "schema": schema,
    }


def _field(column: Column) -> dict[str, Any]:
    field: dict[str, Any] = {"name": column.name, "type": _FIELD_TYPES[column.type], "description": column.meaning}
    if column.question:
        field["title"] = column.question
    if column.labels and len(range(column.labels[0][0], column.labels[-1][0])) < _MOST_CATEGORIES:
        field |= _categories(column)
    if column.unit:
        field["unit"] = column.unit
    if column.type == "flag":
        field |= {"trueValues": ["T"], "falseValues": ["F"]}
    limits = {"minimum": column.minimum, "maximum": column.maximum}
    if constraints := {name: limit for name, limit in limits.items() if limit is not None}:
        field["constraints"] = constraints
    return field


def _categories(column: Column) -> dict[str, Any]:
    """Table Schema lists every value that a field can take, so a point with no label is there too."""
    labels = dict(column.labels)
    points = range(min(labels), max(labels) + 1)
    categories = [{"value": point} | ({"label": labels[point]} if point in labels else {}) for point in points]
    return {"categories": categories, "categoriesOrdered": True}
