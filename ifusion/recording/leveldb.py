"""Reads a closed LevelDB folder whole, and writes a new one. No binding has wheels for every system.

The formats are those of LevelDB's doc/log_format.md and doc/table_format.md. What cannot be read raises one of FAULTS.
"""

import struct
from collections.abc import Iterator, Mapping
from functools import cache
from io import BytesIO
from pathlib import Path

FAULTS = (OSError, ValueError, LookupError, struct.error)

_BLOCK, _HEADER = 32768, struct.Struct("<IHB")
_FULL, _FIRST, _MIDDLE, _LAST = 1, 2, 3, 4
# A manifest's fields by their tags: n is a number, and b is bytes.
_COMPARATOR, _LOG, _NEXT_FILE, _SEQUENCE, _DELETED_TABLE, _NEW_TABLE = 1, 2, 3, 4, 6, 7
_FIELDS = {1: "b", 2: "n", 3: "n", 4: "n", 5: "nb", 6: "nn", 7: "nnnbb", 9: "n"}
_Write = tuple[int, bytes, bytes | None]  # its sequence number, the key, and the value unless it was deleted


def read(folder: Path) -> dict[bytes, bytes]:
    tables, first_log = set(), 0
    for record in _records((folder / (folder / "CURRENT").read_text("ascii").strip()).read_bytes()):
        edit = BytesIO(record)
        while edit.tell() < len(record):
            tag = _number(edit)
            numbers = [_number(edit) if kind == "n" else len(_bytes(edit)) for kind in _FIELDS[tag]]
            if tag == _LOG:
                first_log = numbers[0]
            elif tag == _NEW_TABLE:
                tables.add((numbers[0], numbers[1]))
            elif tag == _DELETED_TABLE:
                tables.discard((numbers[0], numbers[1]))
    writes = [write for _, number in tables for write in _table((folder / f"{number:06}.ldb").read_bytes())]
    for log in folder.glob("*.log"):
        if int(log.stem) >= first_log:
            writes += [write for record in _records(log.read_bytes()) for write in _batch(record)]
    latest = {key: value for _, key, value in sorted(writes, key=lambda write: write[0])}
    return {key: value for key, value in latest.items() if value is not None}


def write(folder: Path, entries: Mapping[bytes, bytes]) -> None:
    """All goes into the log, which LevelDB sorts into tables when it next opens the folder."""
    batch = b"".join(b"\1" + _sized(key) + _sized(value) for key, value in entries.items())
    about = bytes([_COMPARATOR]) + _sized(b"leveldb.BytewiseComparator") + bytes([_LOG, 2, _NEXT_FILE, 3, _SEQUENCE, 0])
    folder.mkdir(0o700)
    (folder / "000002.log").write_bytes(_log_of(struct.pack("<QI", 1, len(entries)) + batch))
    (folder / "MANIFEST-000001").write_bytes(_log_of(about))
    (folder / "CURRENT").write_bytes(b"MANIFEST-000001\n")


def _number(stream: BytesIO) -> int:
    value = 0
    for shift in range(0, 70, 7):
        byte = stream.read(1)[0]
        value |= (byte & 127) << shift
        if byte < 128:
            return value
    raise ValueError("an endless number")


def _bytes(stream: BytesIO) -> bytes:
    return stream.read(_number(stream))


def _sized(data: bytes) -> bytes:
    size, prefix = len(data), bytearray()
    while size > 127:
        prefix.append(size & 127 | 128)
        size >>= 7
    return bytes([*prefix, size]) + data


def _records(log: bytes) -> Iterator[bytes]:
    """A record that a crash cut short is passed over, as LevelDB does."""
    pieces: list[bytes] = []
    for start in range(0, len(log), _BLOCK):
        block = BytesIO(log[start : start + _BLOCK])
        while len(header := block.read(_HEADER.size)) == _HEADER.size:
            _, size, kind = _HEADER.unpack(header)
            if kind in (_FULL, _FIRST):
                pieces = []
            pieces.append(block.read(size))
            if kind in (_FULL, _LAST) and len(pieces[-1]) == size:
                yield b"".join(pieces)


def _log_of(record: bytes) -> bytes:
    room, log = _BLOCK - _HEADER.size, bytearray()
    for start in range(0, len(record), room):
        is_last = start + room >= len(record)
        kind = (_LAST if is_last else _MIDDLE) if start else (_FULL if is_last else _FIRST)
        piece = record[start : start + room]
        log += _HEADER.pack(_checksum(bytes([kind]) + piece), len(piece), kind) + piece
    return bytes(log)


def _batch(record: bytes) -> Iterator[_Write]:
    stream = BytesIO(record)
    first, count = struct.unpack("<QI", stream.read(12))
    for sequence in range(first, first + count):
        has_value = stream.read(1)[0]
        yield sequence, _bytes(stream), _bytes(stream) if has_value else None


def _table(table: bytes) -> Iterator[_Write]:
    footer = BytesIO(table[-48:])
    _, _, start, size = (_number(footer) for _ in range(4))
    for _, place in _block(table, start, size):
        handle = BytesIO(place)
        for key, value in _block(table, _number(handle), _number(handle)):
            yield int.from_bytes(key[-7:], "little"), key[:-8], value if key[-8] else None


def _block(table: bytes, start: int, size: int) -> Iterator[tuple[bytes, bytes]]:
    data = (bytes, _from_snappy)[table[start + size]](table[start : start + size])
    end = len(data) - 4 * (int.from_bytes(data[-4:], "little") + 1)
    stream, key = BytesIO(data), b""
    while stream.tell() < end:
        shared, own, value_size = _number(stream), _number(stream), _number(stream)
        key = key[:shared] + stream.read(own)
        yield key, stream.read(value_size)


def _from_snappy(packed: bytes) -> bytes:
    stream, plain = BytesIO(packed), bytearray()
    whole = _number(stream)
    while tag := stream.read(1):
        size, kind = divmod(tag[0], 4)
        if kind == 0:
            plain += stream.read(1 + (size if size < 60 else int.from_bytes(stream.read(size - 59), "little")))
            continue
        back = int.from_bytes(stream.read(1 << (kind - 1)), "little")
        size, back = (4 + size % 8, back + (size // 8 << 8)) if kind == 1 else (size + 1, back)
        if not 0 < back <= len(plain):
            raise ValueError("a copy from nowhere")
        plain += (plain[len(plain) - back : len(plain) - back + size] * (size // back + 1))[:size]
    if len(plain) != whole:
        raise ValueError("a block of the wrong size")
    return bytes(plain)


@cache
def _crc32c_table() -> list[int]:
    table = list(range(256))
    for _ in range(8):
        table = [value >> 1 ^ 0x82F63B78 * (value & 1) for value in table]
    return table


def _checksum(data: bytes) -> int:
    table, crc = _crc32c_table(), 0xFFFFFFFF
    for byte in data:
        crc = table[(crc ^ byte) & 255] ^ crc >> 8
    crc ^= 0xFFFFFFFF
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF
