"""Tables as Parquet, Excel and SPSS files."""

import errno
import html
import io
import re
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from ifusion.errors import InputError
from ifusion.signals.columns import Column
from ifusion.signals.scale import HIGHEST_POINT
from ifusion.tables.read.raw_table import as_text, text_series
from ifusion.tables.schema import OwnColumns, columns_of

WORKBOOK, ONLY_SHEET = "dataset.xlsx", "iFusion"
_EXCEL_ROWS = 1_048_575
_SPSS_CHARACTERS = 8_000  # its limit is 32,767 bytes
_SPSS_VARIABLE_LABEL, _SPSS_VALUE_LABEL = 255, 120  # bytes. The library would cut inside a character
_FLAG_LABELS = {0.0: "no", 1.0: "yes"}
_RATING_LABELS = {1.0: "least interesting", 5.0: "most interesting"}

Frames = Mapping[str, pd.DataFrame]


def _plain(frame: pd.DataFrame) -> pd.DataFrame:
    """With nothing but numbers, flags and text."""
    others = [name for name, column in frame.items() if column.dtype.kind not in "biuf" and column.dtype != "str"]
    return frame.assign(**{str(name): text_series(as_text(frame[name]), frame.index) for name in others})


def _for_analysis(frames: Frames) -> Frames:
    """Events run to millions of rows, which neither Excel nor SPSS is for."""
    return {name: _plain(frame) for name, frame in frames.items() if name != "events"}


def write_parquet(frames: Frames, folder: Path, own: OwnColumns | None = None) -> None:
    for name, frame in frames.items():
        write_parquet_file(frame, folder / f"{name}.parquet")


def write_parquet_file(frame: pd.DataFrame, path: Path) -> None:
    with path.open("wb") as file:
        file.write(_plain(frame).to_parquet(index=False))  # Arrow's own errors do not tell a full disk plainly


def write_excel(frames: Frames, folder: Path, own: OwnColumns | None = None) -> None:
    frames = _for_analysis(frames)
    write_workbook({**frames, "codebook": _codebook(frames, own)}, folder / WORKBOOK)


def write_workbook(sheets: Frames, path: Path) -> None:
    import xlsxwriter

    for name, frame in sheets.items():
        if len(frame) > _EXCEL_ROWS:
            raise InputError(f"{name} has {len(frame):,} rows, more than Excel holds. Use Parquet or CSV.")
    packed = io.BytesIO()  # XlsxWriter leaves its ZIP file open when the disk is full
    with tempfile.TemporaryDirectory(dir=path.parent, ignore_cleanup_errors=True) as parts:
        workbook = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": parts, "nan_inf_to_errors": True})
        bold = workbook.add_format({"bold": True})
        for name, frame in sheets.items():
            _fill(workbook.add_worksheet(name), _plain(frame), bold)
        try:
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
    path.write_bytes(packed.getbuffer())


def _fill(sheet: Any, frame: pd.DataFrame, bold: object) -> None:
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, frame.shape[1] - 1, 14)
    for place, title in enumerate(_escape_rich_text(pd.Series(frame.columns, dtype="str"))):
        sheet.write_string(0, place, title, bold)
    by_kind = {"b": sheet.write_boolean, "i": sheet.write_number, "u": sheet.write_number, "f": sheet.write_number}
    writers = [by_kind.get(dtype.kind, sheet.write_string) for dtype in frame.dtypes]
    columns = [
        _escape_rich_text(column).astype(object).where(column.notna(), None).tolist() for _, column in frame.items()
    ]
    for row, values in enumerate(zip(*columns, strict=True), 1):
        for place, value in enumerate(values):
            if value is not None:
                writers[place](row, place, value)


def workbook_header(path: Path) -> list[str]:
    """Of a single table as `write_workbook` left it. Excel stores texts in another way once somebody saves it."""
    with zipfile.ZipFile(path) as archive, archive.open("xl/worksheets/sheet1.xml") as sheet:
        first_row = sheet.read(2**20).partition(b"</row>")[0].decode()
        is_alone = "xl/worksheets/sheet2.xml" not in archive.namelist()
    return [html.unescape(text) for text in re.findall("<is><t[^>]*>([^<]*)", first_row) if is_alone]


def _escape_rich_text(column: pd.Series) -> pd.Series:
    """XlsxWriter copies a text between <r> and </r> into the sheet as XML, where it could hold a formula."""
    return column.str.replace(r"</r>$", "</r> ", regex=True) if column.dtype == "str" else column


def _codebook(frames: Frames, own: OwnColumns | None) -> pd.DataFrame:
    rows = [
        (name, column.name, column.type, column.unit or None, column.meaning)
        for name, frame in frames.items()
        for column in columns_of(name, frame.columns, own)
    ]
    return pd.DataFrame(rows, columns=["Table", "Column", "Type", "Unit", "Meaning"], dtype="str")


def write_spss(frames: Frames, folder: Path, own: OwnColumns | None = None) -> None:
    for name, frame in _for_analysis(frames).items():
        columns = columns_of(name, frame.columns, own)
        texts = [column.name for column in columns if column.type in ("text", "time")]
        flags = [column.name for column in columns if column.type == "flag"]
        scales = {
            each.name: _value_labels(each)
            for each in columns
            if each.name == "ER" or (each.question and each.type == "integer")
        }
        ordinal = {
            each.name
            for each in columns
            if each.name in scales and (each.maximum or 0) - (each.minimum or 0) <= HIGHEST_POINT
        }
        value_labels = dict.fromkeys(flags, _FLAG_LABELS) | {name: labels for name, labels in scales.items() if labels}
        write_sav(
            frame,
            folder / f"{name}.sav",
            column_labels=[_variable_label(each) for each in columns],
            variable_value_labels=value_labels,
            variable_measure={
                each.name: "ordinal" if each.name in ordinal else "nominal" if each.name in texts + flags else "scale"
                for each in columns
            },
            variable_format={each.name: "F8.0" for each in columns if each.type in ("integer", "flag")},
        )


def _cut(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")


def _variable_label(column: Column) -> str:
    text = column.question or column.meaning
    return _cut(f"{text} ({column.unit})" if column.unit else text, _SPSS_VARIABLE_LABEL)


def _value_labels(column: Column) -> dict[float, str]:
    own = {float(point): _cut(label, _SPSS_VALUE_LABEL) for point, label in column.labels}
    return own if column.question else _RATING_LABELS


def write_sav(frame: pd.DataFrame, path: Path, **labels: Any) -> None:
    import pyreadstat

    cells = {
        title: values.fillna("").str.slice(0, _SPSS_CHARACTERS) if values.dtype == "str" else values.astype(float)
        for title, values in _plain(frame).items()
    }
    try:
        pyreadstat.write_sav(pd.DataFrame(cells), path, row_compress=True, **labels)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        if "Unable to write" in str(error) or "open" in str(error):  # pyreadstat's errors carry no code
            raise OSError(errno.EIO, "the disk is full, or cannot be written to") from error
        raise InputError(f"SPSS cannot hold this table: {error}. Rename the column, or use CSV.") from error


def sav_header(path: Path) -> list[str]:
    import pyreadstat

    try:
        return list(pyreadstat.read_sav(path, metadataonly=True)[1].column_names)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError):
        return []


WRITERS = {"parquet": write_parquet, "excel": write_excel, "spss": write_spss}
