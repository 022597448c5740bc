"""CSV and TSV files."""

import codecs
import csv
import io
import re
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ifusion.errors import InputError
from ifusion.tables.csv_escape import unescape_formulas
from ifusion.tables.read.header import HEADER_WITHIN, MAX_COLUMNS, header_row, known_names, tidy
from ifusion.tables.read.raw_table import BLANKS, RawTable, quoted

MAX_ROW_BYTES = 4 * 2**20
_SEPARATORS = ",;\t|"
_QUOTED_NAMES = re.compile(r'"[^"\n]*"(?:([ ,;\t|])"[^"\n]*")+\r?\n')  # as R begins a file
_TEXT_OR_TIME = re.compile(r'("[^"]*")|(\d{4}-\d\d-\d\d) (?=\d\d:\d\d)')
_NO_DATA = re.compile(r'[\s,;|"\x1a]*|```\w*\s*|#+( .*)?')  # blank, a code fence or a comment
_NO_TABLE = "this is not a CSV, TSV, Excel, SPSS or Parquet table. If it is text, give --encoding."

csv.field_size_limit(MAX_ROW_BYTES)


def read_delimited(path: Path, data: bytes, encoding: str | None, expected: Collection[str]) -> RawTable:
    text, assumed = _decode(path, data, encoding)
    separator = _separator(text[:16_384].replace("\0", ""), expected)
    text = _from_write_table(path, text, separator)
    head = _head(path, text, separator)
    found = header_row([cells for _, _, cells in head], expected)
    if found is None:
        raise InputError("the file is empty.", path)
    first_line, header_end, header = head[found]
    if "\0" in "".join(header):
        raise InputError(_NO_TABLE, path)
    if len(header) > MAX_COLUMNS:
        raise InputError(f"the table has more than {MAX_COLUMNS:,} columns.", path, first_line)
    below = next((cells for _, _, cells in head[found + 1 :] if any(map(str.strip, cells))), header)
    if not any(map(str.strip, below[len(header) :] + header[len(below) :])):  # only one ends in a separator
        header = (header + [""] * len(below))[: len(below)]
    if len(header) > 1 and all(name.startswith(" ") for name in header[1:] if name):
        text = text[:header_end] + re.sub(f'{re.escape(separator)} +"', f'{separator}"', text[header_end:])

    def body() -> Iterator[tuple[int, int, list[str]]]:
        return islice(_records(path, text, separator), found + 1, None)

    def line_of(row: int) -> int:
        return next(islice((line for line, _, cells in body() if len(cells) == len(header)), row, None))

    try:
        cells = _parse(text[header_end:].encode(), separator, len(header))
    except pa.ArrowInvalid as error:
        raise _row_width_error(path, body(), separator, len(header)) from error
    table = RawTable(cells, str(path), line_of, first_line, separator)
    last = cells.iloc[-1, -1] if len(cells) else None
    if isinstance(last, str) and "\n" in last and '"' not in text.rstrip()[-1:]:
        raise table.error("a quotation mark is opened here and never closed.", len(cells) - 1)
    if assumed:
        table.note("not UTF-8, so Windows-1252 was assumed. If letters look wrong, give --encoding.")
    if any(any(cells) for _, _, cells in head[:found]):
        table.note(f"the header is on line {first_line}; what is above it was skipped.")
    return tidy(table, header)


def _decode(path: Path, data: bytes, encoding: str | None) -> tuple[str, bool]:
    """The text, and whether its encoding is a guess."""
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode(encoding or ("utf-16" if is_wide else "utf-8")).removeprefix("\ufeff"), False
    except LookupError as error:
        raise InputError(f"{quoted(encoding)} is not an encoding. Try utf-8, cp1251 or shift_jis.") from error
    except UnicodeDecodeError as error:
        if encoding or is_wide or data.startswith(codecs.BOM_UTF8):
            line = data.count(b"\n", 0, error.start) + 1
            raise InputError(f"this is not {encoding or error.encoding} text.", path, line) from error
    try:
        return data.decode("cp1252"), True
    except UnicodeDecodeError as error:
        raise InputError(_NO_TABLE, path) from error


def _head(path: Path, text: str, separator: str) -> list[tuple[int, int, list[str]]]:
    return list(islice(_records(path, text[:MAX_ROW_BYTES], separator), HEADER_WITHIN))


def _from_write_table(path: Path, text: str, separator: str) -> str:
    """R's `write.table` escapes quotes with a backslash, leaves times unquoted, and gives row names no heading."""
    is_quoted = bool(_QUOTED_NAMES.match(text))
    ends = rf"{re.escape(separator)}\r\n"
    if is_quoted and '\\"' in text and (separator == " " or re.search(rf'\\"([^"{ends}]|"[{ends}])', text)):
        text = text.replace('\\"', '""')
    if separator == " ":
        text = _TEXT_OR_TIME.sub(lambda found: found[1] or f"{found[2]}T", text)
    if separator == "," and not is_quoted:  # there, a cell too many is more often a decimal comma
        return text
    header, *rows = [cells for _, _, cells in _head(path, text, separator) if cells] or [[]]
    is_one_short = len(header) > 1 and {len(row) for row in rows} == {len(header) + 1}
    has_row_names = is_one_short and len({row[0] for row in rows}) == len(rows) and any(row[-1] for row in rows)
    return f'""{separator}{text}' if has_row_names else text


def _separator(sample: str, expected: Collection[str]) -> str:
    """The one that parts the expected names. Without such names, the shape of the rows decides."""
    lines = sample.splitlines()[:HEADER_WITHIN]
    for line in lines:
        for separator in _SEPARATORS:
            if separator in line and known_names(line.split(separator), expected) > 1:
                return separator
    if names := _QUOTED_NAMES.match(sample):
        return names[1]
    if len(lines) > 1 and " " in lines[0] and not set(lines[0]) & set(_SEPARATORS):
        first, *widths = map(len, csv.reader(lines[:-1] if len(lines) > 2 else lines, delimiter=" "))
        if set(widths) in ({first}, {first + 1}) or known_names(lines[0].split(), expected) > 2:
            return " "

    from clevercsv import Detector  # slow to import and to run

    dialect = Detector().detect("\n".join(lines[:30]), delimiters=list(_SEPARATORS)) if sample.strip() else None
    return str(dialect.delimiter) if dialect and dialect.delimiter else ","


def _records(path: Path, text: str, separator: str) -> Iterator[tuple[int, int, list[str]]]:
    """Each record's first line, the offset of its end, and its cells."""
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=separator)
    line = 1
    try:
        for cells in reader:
            yield line, stream.tell(), cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError("this row is longer than 4 MB. Is a quotation mark left open?", path, line) from error


def _parse(data: bytes, separator: str, width: int) -> pd.DataFrame:
    names = [str(number) for number in range(width)]
    parsed = pyarrow.csv.read_csv(
        pa.BufferReader(data or b"\n"),
        pyarrow.csv.ReadOptions(column_names=names, block_size=MAX_ROW_BYTES),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=b'"' in data,
            invalid_row_handler=lambda row: "skip" if _NO_DATA.fullmatch(row.text) else "error",
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.large_string()),
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )
    columns = parsed.columns
    if not data.isascii() or any(blank in data for blank in {b" ", b"\t", b"\0"} - {separator.encode()}):
        columns = [_trimmed(column) for column in columns]
    if b"'" in data:
        columns = [unescape_formulas(column) for column in columns]
    cells: pd.DataFrame = pa.table(columns, names).to_pandas()
    return cells


def _trimmed(text: pa.ChunkedArray) -> pa.ChunkedArray:
    text = pc.utf8_trim(text, BLANKS)
    return pc.if_else(pc.equal(text, ""), None, text)


def _row_width_error(
    path: Path, records: Iterator[tuple[int, int, list[str]]], separator: str, width: int
) -> InputError:
    for line, _, cells in records:
        if len(cells) != width and not _NO_DATA.fullmatch(separator.join(cells)):
            if "\n" in cells[-1]:
                advice = "Is a quotation mark left open?"
            elif len(cells) > width:
                advice = f"Put quotation marks around a value that holds {separator!r}."
            else:
                advice = "Is it cut short? An empty cell still needs its separator."
            return InputError(f"this row has {len(cells)} cells, but the header has {width}. {advice}", path, line)
    return InputError("a row is longer than 4 MB. Is a quotation mark left open?", path)
