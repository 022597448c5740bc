"""What a data set's other files say about its page views: who took part, in which condition, and what was asked."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ifusion.errors import InputError
from ifusion.signals.columns import Column
from ifusion.tables.read.rating_scale import read_package
from ifusion.tables.read.raw_table import as_text, measured
from ifusion.tables.read.reader import read_table
from ifusion.tables.read.views import read_column
from ifusion.tables.schema import TABLES


@dataclass(frozen=True)
class DataSet:
    folder: Path | None  # None for a table that stands alone

    @classmethod
    def around(cls, source: Path | None) -> "DataSet":
        if source is None or source.is_dir():
            return cls(source)
        return cls(source.parent if source.stem == "page_views" else None)

    def has(self, table: str) -> bool:
        return self.folder is not None and (self.folder / f"{table}.csv").is_file()

    def read(
        self, name: str, columns: tuple[str, ...], complete: bool = False, rows: pd.Series | None = None
    ) -> pd.DataFrame:
        """Those of `columns` that the table has, if there is one. If `complete`, all are needed, and every flag."""
        if self.folder is None or not (complete or self.has(name)):
            return pd.DataFrame()
        known = {each: Column(each, "text", "") for each in columns}
        known |= {column.name: column for column in (TABLES[name].columns if name in TABLES else ())}
        table = read_table(self.folder / f"{name}.csv", expected=known)
        if complete and (lacking := [each for each in columns if each not in table.cells]):
            raise InputError(f"the header lacks {', '.join(lacking)}.", table.file, table.header_line)
        present = {each: read_column(table, each, known[each]) for each in columns if each in table.cells}
        frame = pd.DataFrame(present, index=table.cells.index)
        wanted = pd.Series(True, frame.index) if rows is None else rows
        for flag in [each for each in present if known[each].type == "flag"]:
            if complete and (empty := (frame[flag].isna() & wanted).to_numpy()).any():
                raise table.error(f"{flag} is empty, but must be T or F.", int(empty.argmax()))
            frame[flag] = frame[flag].fillna(False).astype(bool)
        return frame[wanted]

    def rated_views(self) -> int:
        """On whatever scale."""
        if self.folder is None or not self.has("page_views"):
            return 0
        cells = read_table(self.folder / "page_views.csv", expected=("ER",)).cells
        return len(measured(as_text(cells["ER"])).drop_null()) if "ER" in cells else 0

    def with_conditions(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The rows with each person's `Condition`, unless they have one already."""
        people = self.read("participants", ("UserId", "Condition"))
        if "Condition" in rows or people.shape[1] < 2:
            return rows
        conditions = people.drop_duplicates("UserId").set_index("UserId")["Condition"]
        return rows.assign(Condition=rows["UserId"].map(conditions.mask(conditions == "")))

    def scripted_warnings(self) -> list[str]:
        """Every report says so when a script, not a person, made its data."""
        if not self.has("sessions"):  # a public release says so only in its description
            match read_package(self.folder):
                case {"ifusion": {"scripted": True}}:
                    return ["Scripted data: what a script played says nothing about people."]
            return []
        sessions = self.read("sessions", ("Scripted",))
        if not (scripted := int(sessions.to_numpy().sum())):
            return []
        return [
            f"Scripted data: a script played {scripted:,} of the {len(sessions):,} sessions. "
            "These results show that the analysis runs, and say nothing about people."
        ]


def scripted_warnings(source: Path | None) -> list[str]:
    return DataSet.around(source).scripted_warnings()
