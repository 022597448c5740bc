"""Excel and OpenDocument workbooks."""

import zipfile
import zlib
from collections.abc import Collection, Sequence
from pathlib import Path

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from ifusion.errors import InputError
from ifusion.tables.read.header import HEADER_WITHIN, MAX_COLUMNS, header_row, known_names, tidy
from ifusion.tables.read.raw_table import BLANKS, RawTable, cell_text, quoted
from ifusion.tables.read.sheet_gaps import without_long_gaps

MAX_UNPACKED_BYTES = 2**30


def read_workbook(path: Path, expected: Collection[str]) -> RawTable:
    """The visible sheet with the most expected names in a row or, among equals, the most cells."""
    try:
        copy = None
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise InputError("the workbook unpacks to more than 1 GB. Save it as CSV.", path)
                if not any(name.startswith("xl/") or name == "content.xml" for name in archive.namelist()):
                    raise InputError("this is a ZIP archive, and no workbook. Unpack the table from it.", path)
                copy = without_long_gaps(archive, path)
        with copy or path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            sheets = [
                workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
                for sheet in workbook.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            ]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"cannot be read as a workbook; it may be damaged or locked ({error}).", path) from error
    sheets = [sheet for sheet in sheets if sheet.height]
    if any(sheet.width > MAX_COLUMNS for sheet in sheets):
        raise InputError(f"a sheet has more than {MAX_COLUMNS:,} columns.", path)
    heads = {
        sheet.name: [[cell_text(cell) or "" for cell in row] for row in sheet.to_python(nrows=HEADER_WITHIN)]
        for sheet in sheets
    }
    sheet = max(
        sheets,
        key=lambda each: (max(known_names(row, expected) for row in heads[each.name]), each.height * each.width),
        default=None,
    )
    found = header_row(heads[sheet.name], expected) if sheet else None
    if sheet is None or found is None:
        raise InputError("the workbook is empty.", path)

    rows = sheet.to_python(preserve_errors=True, empty_as_none=True)[found + 1 :]
    cells = pd.DataFrame({number: _column([row[number] for row in rows]) for number in range(sheet.width)})
    first_line = (sheet.start or (0, 0))[0] + found + 2
    table = RawTable(cells, str(path), lambda row: first_line + row, first_line - 1)
    if len(sheets) > 1:
        table.note(f"of its {len(sheets)} sheets, {quoted(sheet.name)} was read.")
    return tidy(table, heads[sheet.name][found])


def _column(values: Sequence[object]) -> pd.Series:
    """Numbers if every cell is one, so that no doubt arises over what a point means. Otherwise text."""
    if set(map(type, values)) - {type(None)} in ({float}, {int}, {float, int}):
        return pd.Series(values, dtype=float)
    texts = (value.value if isinstance(value, CellError) else cell_text(value) or "" for value in values)
    return pd.Series([text.strip(BLANKS) or None for text in texts], dtype="str")
