import sys
import threading
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, Qt
from PySide6.QtPdf import QPdfDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from ifusion.ui.browser.downloads import MOST_DOWNLOADS_A_MINUTE, file_name
from ifusion.ui.widgets import has_keyboard
from tests.ui.browser.driver import FILL, pdf_of

ATTACHMENT = {"Content_Type": "application/zip", "Content_Disposition": "attachment; filename=notes.zip"}


def text_in(file):
    document = QPdfDocument()
    document.load(str(file))
    return document.getAllText(0).text()


@pytest.fixture
def halting(web):
    """A download that stops half way until it is let go, and then breaks off."""
    go = threading.Event()

    def answer(request):
        request.reply(b"x" * 500_000, Content_Length=1_000_000, **ATTACHMENT)
        go.wait()

    yield web.answer("/halting", answer), go
    go.set()


@given(st.text() | st.sampled_from(["../../x", "CON", "a" * 999, "潮" * 999, "..", "C:\\x"]))
def test_any_title_gives_a_plain_file_name(title):
    name = file_name(title)
    assert PurePosixPath(name).parts == PureWindowsPath(name).parts == (name,)
    assert name not in ("..", "CON")
    assert len(name.encode()) < 200


def test_downloads_never_overwrite_and_leave_the_page(person, web, downloads):
    (downloads / "notes.zip").write_text("mine")
    tab = person.visit(f"{web.root}/a")
    person.browser.go(web.page("/file", "theirs", **ATTACHMENT))
    person.notice("Saved notes (1).zip")
    assert {file.name: file.read_text() for file in downloads.glob("*.zip")} == {
        "notes.zip": "mine",
        "notes (1).zip": "theirs",
    }
    person.until(lambda: person.address == f"{web.root}/a")
    assert not tab.shows_placeholder
    assert not person.heard["saved"]


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows marks a file's origin")
def test_a_download_is_marked_as_from_the_internet_without_its_address(open_browser, web, downloads, tmp_path):
    person = open_browser(tmp_path / "profile")  # a private window's marks have no address to begin with
    web.page("/file", "theirs", **ATTACHMENT)
    person.visit(web.page("/a", f"<a href='/file?token=secret' {FILL}>file</a>") + "?token=secret")
    person.click()
    person.notice("Saved notes.zip")
    assert (downloads / "notes.zip:Zone.Identifier").read_text() == "[ZoneTransfer]\nZoneId=3\n"
    assert (downloads / "notes.zip").read_text() == "theirs"


def test_a_download_shows_progress_and_can_be_cancelled(person, halting, downloads):
    person.browser.go(halting[0])
    person.choose(person.notice("kB of 1.0 MB"), "Cancel")
    person.until(lambda: not list(downloads.iterdir()))
    assert not person.notices()


def test_shutting_down_leaves_no_half_of_a_file(person, halting, downloads):
    person.browser.go(halting[0])
    person.notice("kB of 1.0 MB")
    person.close()
    person.until(lambda: not list(downloads.iterdir()))


def test_a_broken_download_says_so(person, halting):
    person.browser.go(halting[0])
    person.notice("Downloading notes.zip")
    halting[1].set()
    person.notice("notes.zip could not be saved. The site did not send all of it.")


def test_a_link_that_only_downloads_leaves_no_empty_tab(person, web):
    web.page("/file", "x", **ATTACHMENT)
    first = person.visit(web.page("/a", f"<a href=/file target=_blank {FILL}>file</a>"))
    person.click()
    person.notice("Saved notes.zip")
    person.until(lambda: person.browser.tabs == [first])


def test_a_flood_of_downloads_is_stopped(person, web, downloads):
    person.visit(f"{web.root}/a")
    person.script(
        "let n = 0; setInterval(() => Object.assign(document.createElement('a'),"
        " {href: 'data:,x', download: n++ + '.txt'}).click(), 110)"
    )
    person.notice("many downloads")
    assert len(list(downloads.glob("*.txt"))) <= MOST_DOWNLOADS_A_MINUTE


@pytest.mark.parametrize("name", ["kept.mhtml", "kept.html"])
def test_saving_a_page(person, web, tmp_path, name):
    tab = person.visit(f"{web.root}/a")
    person.press("Ctrl+S")
    person.save_to(tmp_path / name)
    person.notice(f"Saved {name}")
    assert "The page at /a" in (tmp_path / name).read_text()
    assert person.heard["saved"] == [tab]


def test_saving_a_pdf_keeps_the_file_itself(person, web, tmp_path):
    body = pdf_of("Tide tables")
    tab = person.visit(web.page("/tides.pdf", body, Content_Type="application/pdf"))
    person.until(lambda: tab.is_pdf)
    person.press("Ctrl+S")
    person.save_to(tmp_path / "kept")
    person.notice("Saved kept.pdf")
    assert (tmp_path / "kept.pdf").read_bytes() == body
    assert person.heard["saved"] == [tab]


def test_the_pdf_viewers_own_button_counts_as_saving_and_its_document_prints(person, web, tmp_path):
    tab = person.visit(web.page("/tides.pdf", pdf_of("Tide tables"), Content_Type="application/pdf"))

    def press_its_button():  # nothing tells when the viewer has drawn it
        QTest.mouseClick(tab.focusProxy(), Qt.MouseButton.LeftButton, pos=QPoint(tab.width() - 104, 28))
        person.qtbot.wait(300)
        return person.heard["saved"]

    person.until(press_its_button)
    assert set(person.heard["saved"]) == {tab}
    person.notice("Saved tides")
    person.press("Ctrl+Shift+P")
    person.save_to(tmp_path / "printed.pdf")
    person.until(lambda: (tmp_path / "printed.pdf").exists() and "Tide" in text_in(tmp_path / "printed.pdf"))


@pytest.mark.parametrize("key", ["Ctrl+S", "Ctrl+P", "Ctrl+Shift+P"])
def test_cancelling_counts_for_nothing(person, web, key):
    person.visit(f"{web.root}/a")
    person.press(key)
    person.dialog().reject()
    assert person.heard["saved"] == person.heard["printed"] == []


def test_printing_to_pdf_gives_real_text(person, web, tmp_path):
    tab = person.visit(f"{web.root}/a")
    person.press("Ctrl+Shift+P")
    person.save_to(tmp_path / "out.pdf")
    person.notice("Saved out.pdf")
    assert "The page at /a" in text_in(tmp_path / "out.pdf")
    assert person.heard["printed"] == [tab]


def test_a_page_cannot_print_itself_but_the_person_can_agree(person, web, tmp_path):
    tab = person.visit(web.page("/a", "<p>A ticket</p>"))
    person.script("for (let i = 0; i < 20; i++) print()")
    notice = person.notice("printed")
    assert len(person.notices()) == 1
    assert QApplication.activeModalWidget() is None
    assert has_keyboard(tab)
    assert not person.heard["printed"]
    person.choose(notice, "Print…")
    dialog = person.dialog()
    if isinstance(dialog, QFileDialog):  # Windows and macOS have no print dialog without a printer
        person.save_to(tmp_path / "ticket.pdf")
    else:
        dialog.printer().setOutputFileName(str(tmp_path / "ticket.pdf"))  # never a real printer
        dialog.done(1)
    person.notice("Saved ticket.pdf")
    assert "A ticket" in text_in(tmp_path / "ticket.pdf")
    assert person.heard["printed"] == [tab]
