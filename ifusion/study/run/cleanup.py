"""What each start catches up on: erasing that a crash cut short, and browsing left on a shared computer."""

import logging
from pathlib import Path

from ifusion.recording.page_content import drop_old_thumbnails
from ifusion.store.folders import AlreadyOpenError, finish_erasing
from ifusion.store.store import Store
from ifusion.study.run.enrolments import DAMAGE, Enrolment, clear_browsing, enrolments, is_enrolment
from ifusion.study.run.participation import Participation


def tidy(data_dir: Path) -> None:
    """Never raises, and leaves alone what another window has open."""
    finish_erasing(data_dir)
    for enrolment in enrolments(data_dir):
        try:
            if is_enrolment(enrolment.folder):
                _tidy(enrolment)
        except AlreadyOpenError:
            continue
        except DAMAGE as error:
            logging.getLogger(__name__).warning("An enrolment cannot be tidied: %s", type(error).__name__)


def _tidy(enrolment: Enrolment) -> None:
    folder, progress = enrolment.folder, enrolment.progress
    if not folder.has_browsing:
        return
    if not progress.keeps_only_results:
        if folder.database.exists() and folder.database.stat().st_size:
            with Store.open(folder) as store:
                enrolment.keep_results()
                drop_old_thumbnails(store)  # it may never be browsed in again
    elif all(map(enrolment.has_results, progress.sealed)):
        clear_browsing(enrolment)
    else:
        Participation.resume(folder).close()  # which first writes the missing files
