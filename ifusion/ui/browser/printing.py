"""Printing, on paper or to PDF. Nothing is printed, or counted as printed, until the person confirms."""

import sys
from pathlib import Path

from PySide6.QtCore import QLocale, QMarginsF, QObject, Qt, Signal
from PySide6.QtGui import QPageLayout, QPageRanges, QPageSize

from ifusion.i18n import tr
from ifusion.ui.browser.downloads import Downloads
from ifusion.ui.browser.notices import Notices
from ifusion.ui.browser.tab import Tab
from ifusion.ui.widgets import prepare_dialog


class Printing(QObject):
    printed = Signal(Tab)

    def __init__(self, files: Downloads, notices: Notices) -> None:
        super().__init__(files)
        self._files, self._notices = files, notices

    def offer(self, tab: Tab) -> None:
        """A page may call `window.print()` at any time and any number of times, so it only gets a notice."""
        action = tr("browser.print"), lambda: self.ask(tab)
        self._notices.add_once(tr("browser.print_request"), action, tab=tab, topic="print")

    def ask(self, tab: Tab) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter  # slow to load, and seldom needed

        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setResolution(300)
        file = self._files.suggest(tab, "pdf")
        printer.setDocName(file.stem)
        if printer.outputFormat() == QPrinter.OutputFormat.PdfFormat:  # there is no printer
            if sys.platform in ("win32", "darwin"):  # where the print dialog would then never open
                self.ask_for_pdf(tab)
                return
            printer.setOutputFileName(str(file))
        dialog = QPrintDialog(printer, tab)
        prepare_dialog(dialog, tr("browser.print"))

        def finish(succeeded: bool) -> None:
            dialog.deleteLater()  # and with it this closure, which keeps the printer alive until now
            if not succeeded:
                self._notices.add(tr("browser.print_failed"))

        def start() -> None:
            if printer.outputFileName():  # through QPrinter, a PDF would be pictures of its pages
                self._write_pdf(tab, Path(printer.outputFileName()), printer.pageLayout(), printer.pageRanges())
                dialog.deleteLater()
            else:
                tab.printFinished.connect(finish, Qt.ConnectionType.SingleShotConnection)
                tab.print(printer)
                self.printed.emit(tab)

        dialog.finished.connect(lambda accepted: start() if accepted else dialog.deleteLater())
        dialog.show()

    def ask_for_pdf(self, tab: Tab) -> None:
        letter = QLocale.system().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
        size = QPageSize(QPageSize.PageSizeId.Letter if letter else QPageSize.PageSizeId.A4)
        layout = QPageLayout(size, QPageLayout.Orientation.Portrait, QMarginsF(36, 36, 36, 36))
        self._files.choose_file(
            tab,
            tr("browser.print_to_pdf"),
            {"pdf": "PDF"},
            lambda file: self._write_pdf(tab, file, layout, QPageRanges()),
        )

    def _write_pdf(self, tab: Tab, file: Path, layout: QPageLayout, pages: QPageRanges) -> None:
        def finish(_: str, succeeded: bool) -> None:
            if succeeded:
                self._files.report_saved(file)
            else:
                self._files.report_failure(file, tr("browser.file_failed_disk"))

        tab.pdfPrintingFinished.connect(finish, Qt.ConnectionType.SingleShotConnection)
        tab.printToPdf(str(file), layout, pages)
        self.printed.emit(tab)
