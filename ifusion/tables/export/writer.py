"""Writes a table in the format that the file's name says.

CSV is UTF-8, with commas, decimal points, T and F, and nothing where a value is missing.
"""

import csv
import gzip
import re
import sys
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ifusion.atomic import Output, atomic_file
from ifusion.tables.csv_escape import escape_formulas
from ifusion.tables.export import formats
from ifusion.tables.read.raw_table import as_text

_BATCH_ROWS, _THREADS = 50_000, 4
_ENDINGS = (".csv", ".tsv", ".xlsx", ".sav", ".parquet", ".csv.gz", ".tsv.gz", ".txt")


def table_output(name: str, header: str) -> Output:
    """A kind of table, known by a pattern for its columns' names with commas between them."""
    return Output(name, lambda file: bool(re.fullmatch(header, ",".join(_header(file)), re.DOTALL)), _ENDINGS)


def _header(file: Path) -> list[str]:
    """By content, since iFusion 0.1 wrote CSV under any name."""
    with file.open("rb") as stream:
        start = stream.read(2**20)
    try:
        if start.startswith(b"PAR1"):
            import pyarrow.parquet

            return list(pyarrow.parquet.read_schema(file).names)
        if start.startswith(b"$FL2"):
            return formats.sav_header(file)
        if start.startswith(b"PK"):
            return formats.workbook_header(file)
        if start.startswith(b"\x1f\x8b"):
            start = zlib.decompressobj(wbits=31).decompress(start, 2**20)
        line = start.partition(b"\n")[0].decode()
        return next(csv.reader([line], delimiter="\t" if "\t" in line else ","))
    except (zlib.error, zipfile.BadZipFile, csv.Error, pa.ArrowException, KeyError, StopIteration):
        return []


def write_table(frame: pd.DataFrame, path: Path | None, kind: Output | None = None) -> None:
    """Write to `path`, whole or not at all, or as CSV to standard output."""
    if path is None:
        sys.stdout.flush()
        _write(frame, sys.stdout.buffer, ",")
        sys.stdout.buffer.flush()
        return
    name = path.name.lower()
    with atomic_file(path, kind) as scratch:
        if name.endswith(".xlsx"):
            formats.write_workbook({formats.ONLY_SHEET: frame}, scratch)
        elif name.endswith(".sav"):
            formats.write_sav(frame, scratch)
        elif name.endswith(".parquet"):
            formats.write_parquet_file(frame, scratch)
        else:
            with gzip.GzipFile(scratch, "wb", 6, mtime=0) if name.endswith(".gz") else scratch.open("wb") as file:
                _write(frame, file, "\t" if name.endswith((".tsv", ".tsv.gz")) else ",")


def _write(frame: pd.DataFrame, file: IO[bytes] | gzip.GzipFile, separator: str) -> None:
    """pandas' `to_csv` would keep people waiting: docs/speed.md compares the two."""
    names = _fields(pd.Series(frame.columns.map(str), dtype="str"))
    file.write((separator.join(names.to_pylist()) + "\n").encode())
    with ThreadPoolExecutor(_THREADS) as threads:  # Arrow lets go of the interpreter while it works
        for first in range(0, len(frame), _THREADS * _BATCH_ROWS):
            starts = range(first, len(frame), _BATCH_ROWS)[:_THREADS]
            batches = [frame.iloc[start : start + _BATCH_ROWS] for start in starts]
            for lines in threads.map(_lines, batches, repeat(separator)):
                file.write(lines)
                file.write(b"\n")


def _lines(frame: pd.DataFrame, separator: str) -> pa.Buffer:
    fields = [_fields(column) for _, column in frame.items()]
    lines = pc.binary_join_element_wise(*fields, _text(separator), null_handling="replace").combine_chunks()
    return pc.binary_join(pa.LargeListArray.from_arrays([0, len(lines)], lines), _text("\n"))[0].as_buffer()


def _text(value: str) -> pa.Scalar:
    return pa.scalar(value, pa.large_string())


def _fields(column: pd.Series) -> pa.ChunkedArray:
    """Arrow's own writer would put every text in quotes, and `003` is how Li's table spells an id."""
    if isinstance(column.dtype, pd.CategoricalDtype) and 0 < len(column.cat.categories) < len(column):
        codes = column.cat.codes.to_numpy()
        names = pd.Series(as_text(column.cat.categories.to_series()), dtype="str")
        return _fields(names).take(pa.array(codes, mask=codes < 0))
    text = as_text(column)
    if column.dtype.kind in "biuf":
        return text
    encoded = text.combine_chunks().dictionary_encode()  # ids repeat, so each is examined once
    spellings = escape_formulas(encoded.dictionary)
    needs_quotes = pc.match_substring_regex(spellings, '[,;"\t\r\n]')
    if pc.any(needs_quotes).as_py():
        enclosed = pc.binary_join_element_wise(
            _text('"'), pc.replace_substring(spellings, '"', '""'), _text('"'), _text("")
        )
        spellings = pc.if_else(needs_quotes, enclosed, spellings)
    return pa.chunked_array([spellings.take(encoded.indices)])
