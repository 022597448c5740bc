"""Reads a PDF's text in a worker process. That is outside Chromium's sandbox, so the parser is written in Python."""

import io
import logging
import os
import re
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Never

from ifusion.worker import Channel

MOST_BYTES = 30_000_000
MOST_PAGES = 2000
MOST_CHARACTERS = 20_000_000
MOST_MEMORY = 1_000_000_000
MOST_SECONDS = 300.0
_CHECK_SECONDS = 0.05
_UNNAMED_GLYPH = re.compile(r"\(cid:\d+\)")


@dataclass(frozen=True)
class PdfText:
    title: str
    text: str


def read(
    channel: Channel[Never, PdfText], file: Path | bytes, seconds: float = MOST_SECONDS, memory: int = MOST_MEMORY
) -> None:
    """Sends nothing if the file is damaged, needs a password or is past a limit."""
    threading.Thread(target=_enforce_limits, args=(seconds, memory), daemon=True).start()
    logging.disable()  # the parser's warnings quote the file
    if found := extract(file):
        channel.send(found)


def _enforce_limits(seconds: float, memory: int) -> None:
    """By watching, since only Linux enforces a limit on a process's memory."""
    import psutil

    process, give_up = psutil.Process(), time.monotonic() + seconds
    if sys.platform == "win32":
        process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        process.nice(19)
    while time.monotonic() < give_up and process.memory_info().rss < memory:
        time.sleep(_CHECK_SECONDS)
    os._exit(0)


def extract(file: Path | bytes) -> PdfText | None:
    from pdfminer.converter import TextConverter
    from pdfminer.layout import LAParams
    from pdfminer.pdfdocument import PDFDocument
    from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
    from pdfminer.pdfpage import PDFPage
    from pdfminer.pdfparser import PDFParser
    from pdfminer.pdftypes import resolve1
    from pdfminer.utils import decode_text

    with suppress(Exception):  # a damaged file can raise any kind
        if (len(file) if isinstance(file, bytes) else file.stat().st_size) > MOST_BYTES:
            return None
        document = PDFDocument(PDFParser(io.BytesIO(file if isinstance(file, bytes) else file.read_bytes())))
        pages = list(islice(PDFPage.create_pages(document), MOST_PAGES + 1))
        if not 0 < len(pages) <= MOST_PAGES:
            return None
        text, resources = io.StringIO(), PDFResourceManager()
        # Putting blocks in reading order takes quadratic time, and changes no count.
        layout = LAParams(boxes_flow=None, detect_vertical=True, all_texts=True)
        interpreter = PDFPageInterpreter(resources, TextConverter(resources, text, laparams=layout))
        for page in pages:
            interpreter.process_page(page)
            if text.tell() > MOST_CHARACTERS:
                return None
        title = resolve1(document.info[0].get("Title")) if document.info else None
        return PdfText(decode_text(title) if isinstance(title, bytes) else "", _UNNAMED_GLYPH.sub("", text.getvalue()))
    return None
