"""The warning that every report carries when a script, not a person, made its data."""

import json
from pathlib import Path

from ifusion.tables.read.reader import read_table


def _is_marked(package: Path) -> bool:
    try:
        return json.loads(package.read_bytes())["ifusion"]["scripted"] is True
    except (OSError, ValueError, LookupError, TypeError, RecursionError):  # none, or another program's
        return False


def scripted_warnings(source: Path | None) -> list[str]:
    """A data set says in `sessions.csv` which sessions a script played."""
    if source is None or not (source.is_dir() or source.stem == "page_views"):
        return []
    file = (source if source.is_dir() else source.parent) / "sessions.csv"
    if not file.is_file():  # a public release, which says so only in its description
        is_marked = _is_marked(file.with_name("datapackage.json"))
        return ["Scripted data: what a script played says nothing about people."] if is_marked else []
    sessions = read_table(file, expected=["UserId", "SessionId", "Scripted"]).cells
    scripted = (
        int(sessions["Scripted"].astype(str).str.upper().isin(["T", "TRUE"]).sum()) if "Scripted" in sessions else 0
    )
    if not scripted:
        return []
    return [
        f"Scripted data: a script played {scripted:,} of the {len(sessions):,} sessions. "
        "These results show that the analysis runs, and say nothing about people."
    ]
