import zlib

import pytest

from ifusion.recording import pdf_text
from ifusion.worker import WorkerProcess
from tests.pdfs import pdf_of


def handmade(content, encoding="90ms-RKSJ-H", ordering="Japan1"):
    """One page in a font that is not embedded, as in many Japanese, Chinese and Korean files."""
    stream = zlib.compress(content)
    font = (
        f"<</Type/Font/Subtype/Type0/BaseFont/F/Encoding/{encoding}/DescendantFonts[<</Type/Font/Subtype/CIDFontType0"
        f"/BaseFont/F/CIDSystemInfo<</Registry(Adobe)/Ordering({ordering})/Supplement 2>>>>]>>"
    )
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F {font}>>>>>>".encode(),
        b"<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream" % (len(stream), stream),
        b"<</Title<FEFF00DC>>>",
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % each for each in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer\n<</Root 1 0 R/Info 5 0 R>>\n%%EOF"


@pytest.mark.parametrize(
    ("text", "codec", "encoding", "ordering"),
    [
        ("日本語の文章を読みます", "cp932", "90ms-RKSJ-H", "Japan1"),
        ("我们在图书馆里读书", "gbk", "GBK-EUC-H", "GB1"),
        ("도서관에서", "cp949", "KSCms-UHC-H", "Korea1"),
    ],
)
def test_east_asian_text_and_the_title_are_read(text, codec, encoding, ordering):
    content = f"BT /F 12 Tf 50 700 Td <{text.encode(codec).hex()}> Tj ET".encode()
    found = pdf_text.extract(handmade(content, encoding, ordering))
    assert (found.title, found.text.strip()) == ("Ü", text)


def test_a_worker_sends_the_words_of_every_page(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf_of(["one two " * 50, "three"]))
    [found] = WorkerProcess(pdf_text.read, tmp_path / "a.pdf").collect(60)
    assert found.text.split() == ["one", "two"] * 50 + ["three"]


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_PAGES", "MOST_CHARACTERS"])
def test_past_a_limit_there_is_no_text(monkeypatch, limit):
    monkeypatch.setattr(pdf_text, limit, 1)
    assert pdf_text.extract(pdf_of(["one", "two"])) is None


@pytest.mark.parametrize("file", [b"", b"%PDF-1.4 nonsense", handmade(b"")[:150]])
def test_a_damaged_file_gives_no_text(file):
    assert pdf_text.extract(file) is None


@pytest.mark.parametrize("limit", [{"seconds": 0.3}, {"memory": 60_000_000}])
def test_a_file_that_takes_too_much_ends_the_worker(limit):
    worker = WorkerProcess(pdf_text.read, handmade(b"BT /F 1 Tf " + b"(aaaaaaaa) Tj " * 2_000_000), **limit)
    worker.wait(45)
    assert (worker.alive, worker.collect(0)) == (False, [])
