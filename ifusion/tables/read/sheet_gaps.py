"""Shortens the runs of empty rows and columns in a zipped workbook, before it is parsed.

Workaround: python-calamine 0.12 sets 32 bytes aside for every cell up to a sheet's last, so one cell in the far corner
asks for 550 GB and ends the process.
"""

import io
import re
import zipfile
from pathlib import Path

from ifusion.errors import InputError
from ifusion.tables.read.header import MAX_CELLS, MAX_COLUMNS

_GAP = 1_000  # rows. Up to the first longer gap, rows keep their numbers
_EXTENT = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')
_CELL = re.compile(rb'(<(?:\w+:)?c (?:[^<>]*? )?r=")([A-Z]{1,3})(\d{1,9})(?="[^<>]*(?<!/)>)')  # that holds something
_EMPTY_ODS_ROWS = re.compile(
    rb'(?<=number-rows-repeated=")\d{4,}(?="[^<>]*>\s*(?:<table:table-cell(?![^<>]*office:)[^<>]*/>\s*)*</table:table-row>)'
)
_EMPTY_ODS_CELLS = re.compile(rb'(<table:table-cell(?![^<>]*office:)[^<>]*number-columns-repeated=")\d{4,}')


def without_long_gaps(archive: zipfile.ZipFile, path: Path) -> io.BytesIO | None:
    """A copy of the workbook, or None if it needs no change."""
    changed = {}
    for member in archive.infolist():
        if member.filename == "content.xml":
            xml = archive.read(member)
            shorter = _EMPTY_ODS_CELLS.sub(rb"\g<1>500", _EMPTY_ODS_ROWS.sub(b"%d" % _GAP, xml))
        elif re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename) and not _is_dense(archive, member):
            xml = archive.read(member)
            shorter = _renumbered(xml, path)
        else:
            continue
        if shorter != xml:
            changed[member.filename] = shorter
    if not changed:
        return None
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as written:
        for name in archive.namelist():
            written.writestr(name, changed.get(name) or archive.read(name))
    copy.seek(0)
    return copy


def _is_dense(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bool:
    with archive.open(member) as sheet:
        extent = _EXTENT.search(sheet.read(4096))
    return extent is not None and _column_number(extent[1]) * int(extent[2]) * 8 < member.file_size


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _renumbered(xml: bytes, path: Path) -> bytes:
    from xlsxwriter.utility import xl_col_to_name

    used_columns, used_rows = set(), set()
    for cell in _CELL.finditer(xml):
        used_columns.add(cell[2])
        used_rows.add(int(cell[3]))
    rows, before, last = {}, 0, 0
    for row in sorted(used_rows):
        last += min(row - before, _GAP)
        rows[row], before = last, row
    if len(used_columns) > MAX_COLUMNS or last * len(used_columns) > MAX_CELLS:
        raise InputError(f"a sheet has more than {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells.", path)
    ordered = sorted(used_columns, key=_column_number)
    columns = {letters: xl_col_to_name(number).encode() for number, letters in enumerate(ordered)}
    if last == before and all(old == new for old, new in columns.items()):
        return xml
    return _CELL.sub(lambda cell: b"%b%b%d" % (cell[1], columns[cell[2]], rows[int(cell[3])]), xml)
