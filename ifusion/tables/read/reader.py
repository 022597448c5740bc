"""The one reader for the tables that users bring."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Collection
from pathlib import Path

import pandas as pd
import pyarrow as pa

from ifusion.errors import InputError
from ifusion.tables.read.header import MAX_CELLS, refuse_repeats
from ifusion.tables.read.raw_table import BLANKS, RawTable

MAX_FILE_BYTES = 2**30
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SPSS_SIGNATURES = (b"$FL2", b"$FL3")
_UNPACKERS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
}

Source = Path | str | pd.DataFrame


def read_table(source: Source, encoding: str | None = None, expected: Collection[str] = ()) -> RawTable:
    """Read a CSV, TSV, Excel, SPSS or Parquet file, told apart by content, or take a data frame.

    `expected` are column names that help to find the header and the sheet. None of them has to be there.
    """
    if isinstance(source, pd.DataFrame):
        return _typed(source, "")
    path = Path(source)
    try:
        table = _read_file(path, encoding, expected)
    except FileNotFoundError as error:
        raise InputError("there is no such file.", path) from error
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", path) from error
    if table.cells.empty:
        raise table.error("the table has a header but no rows.")
    return table


def _read_file(path: Path, encoding: str | None, expected: Collection[str]) -> RawTable:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError("the file is larger than 1 GB.", path)
    signature = b""
    if path.is_file():  # a pipe can be read only once, so it is taken for text
        with path.open("rb") as file:
            signature = file.read(4)
    if signature == b"PAR1":
        try:
            frame = pd.read_parquet(path)
        except pa.ArrowException as error:
            raise InputError("this Parquet file is damaged.", path) from error
        return _typed(frame, str(path))
    if signature in _SPSS_SIGNATURES:
        return _typed(_read_spss(path, with_labels=not expected), str(path))
    if signature in _WORKBOOK_SIGNATURES:
        from ifusion.tables.read.workbooks import read_workbook

        return read_workbook(path, expected)
    from ifusion.tables.read.delimited import read_delimited

    return read_delimited(path, _unpacked(path), encoding, expected)


def _read_spss(path: Path, with_labels: bool) -> pd.DataFrame:
    """With `with_labels`, a column in which every code has a label holds the labels."""
    import pyreadstat

    try:
        _, about = pyreadstat.read_sav(path, metadataonly=True)
        most_rows = MAX_CELLS // (about.number_columns or 1)
        frame: pd.DataFrame = pyreadstat.read_sav(path, row_limit=min(about.number_rows or most_rows, most_rows))[0]
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise InputError(f"this SPSS file is damaged ({error}).", path) from error
    if len(frame) == most_rows:
        raise InputError(f"the table has more than {MAX_CELLS:,} cells.", path)
    for name, cells in frame.items():
        labels = about.variable_value_labels.get(str(name))
        if with_labels and labels and name != frame.columns[0] and cells.dropna().isin(list(labels)).all():
            frame[name] = cells.map(labels).astype("str")
        elif isinstance(cells.dtype, pd.StringDtype):
            frame[name] = cells.str.strip(BLANKS).replace("", None)
    return frame


def _unpacked(path: Path) -> bytes:
    data = path.read_bytes()
    unpack = next((each for signature, each in _UNPACKERS.items() if data.startswith(signature)), None)
    if unpack is None:
        return data
    try:
        with unpack(io.BytesIO(data)) as file:
            if file.seek(MAX_FILE_BYTES + 1) > MAX_FILE_BYTES:  # seeking keeps nothing in memory
                raise InputError("the file unpacks to more than 1 GB.", path)
            file.seek(0)
            return file.read()
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError("this compressed file is damaged or cut short.", path) from error


def _typed(frame: pd.DataFrame, file: str) -> RawTable:
    ids_in_index = all(name is not None and name not in frame.columns for name in frame.index.names)
    cells = frame.reset_index(drop=not ids_in_index)
    cells.columns = pd.Index([str(name).strip() for name in cells.columns])
    table = RawTable(cells, file, notes=list(frame.attrs.get("notes", ())))
    refuse_repeats(table, list(cells.columns))
    return table
