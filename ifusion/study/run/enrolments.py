"""The enrolments on this computer, and how far each has come. Each has a folder, database and profile of its own."""

import logging
import os
import re
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from ifusion.atomic import atomic_file
from ifusion.errors import IFusionError
from ifusion.store.database import existing_file_uri
from ifusion.store.folders import RECEIPTS, RESULTS, SPARES, STUDY_COPY, Folder
from ifusion.study.definition.loading import load_study
from ifusion.study.definition.packing import file_stem
from ifusion.study.definition.study import STUDY_FILE
from ifusion.study.results.bundle import SUFFIX
from ifusion.study.run.periods import Standing, standing
from ifusion.study.run.progress import Phase, Progress, parse_progress
from ifusion.study.schedule import local_now
from ifusion.study.sending.outbox import ResultsFile
from ifusion.study.steps.run import SessionProgress

DAMAGE = (IFusionError, sqlite3.Error, OSError, ValueError)  # what reading a damaged enrolment can raise


@dataclass(frozen=True)
class Enrolment:
    folder: Folder
    progress: Progress

    def results_path(self, session: SessionProgress) -> Path:
        number = self.progress.number_of(session)
        return self.folder.path / RESULTS / f"{file_stem(self.progress.title)}-{number}-{session.receipt}{SUFFIX}"

    def spare_path(self, session: SessionProgress) -> Path:
        return self.folder.path / SPARES / f"{session.receipt}.age"

    def results_file(self, session: SessionProgress) -> ResultsFile:
        return ResultsFile(self.results_path(session), session.receipt, self.spare_path(session))

    @property
    def has_unsent(self) -> bool:
        return not all(file.was("sent") or file.was("saved") for file in map(self.results_file, self.progress.sealed))

    def has_results(self, session: SessionProgress) -> bool:
        return self.results_path(session).exists() or self.spare_path(session).exists()

    def keep_results(self) -> None:
        """Make what has been sealed independent of the database: both copies of each file, and the receipts."""
        for session in filter(self.has_results, self.progress.sealed):
            file, spare = self.results_path(session), self.spare_path(session)
            for source, target in ((file, spare), (spare, file)):
                if not target.exists():
                    _write_through(target, source.read_bytes())
        kept = {"session", "receipt", "period", "missed", "unused"}
        if sessions := [SessionProgress(**each.model_dump(include=kept)) for each in self.progress.sealed]:
            receipts = self.progress.model_copy(update={"phase": Phase.FINISHED, "sessions": sessions})
            path, text = self.folder.path / RECEIPTS, receipts.model_dump_json().encode()
            if not path.exists() or path.read_bytes() != text:
                _write_through(path, text)


def _write_through(path: Path, data: bytes) -> None:
    """It is on the disk before the database that it came from is deleted."""
    with atomic_file(path) as scratch, scratch.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


@dataclass(frozen=True)
class StudyHere:
    """Says nothing of who took part, so that anyone at the computer may see it."""

    title: str
    copies: list[Path]  # each participant's, the latest first
    finished: bool  # by everyone who began it here
    standing: Standing | None = None  # in a field study, that of the latest person who has a period left
    unsent: bool = False  # whether a field study has a results file that was neither sent nor saved

    def path(self) -> Path:
        """A copy to open it with, so that a damaged one keeps nobody else out."""
        for copy in self.copies:
            with suppress(*DAMAGE):
                return load_study(copy).path
        return self.copies[0]


def stored_progress(sql: sqlite3.Connection, folder: Folder) -> Progress | None:
    row = sql.execute("SELECT value FROM settings WHERE name = 'progress'").fetchone()
    return parse_progress(row[0], folder.database) if row else kept_receipts(folder)


def kept_receipts(folder: Folder) -> Progress | None:
    """The progress as of the last results file, without any answer or page."""
    path = folder.path / RECEIPTS
    return parse_progress(path.read_bytes(), path) if path.is_file() else None


def _progress_in(folder: Folder) -> Progress | None:
    """Neither migrates nor locks, since the folder may not be iFusion's at all."""
    with suppress(*DAMAGE), closing(sqlite3.connect(existing_file_uri(folder.database), timeout=1, uri=True)) as sql:
        return stored_progress(sql, folder)
    with suppress(*DAMAGE):
        if receipts := kept_receipts(folder):
            return receipts
    if is_enrolment(folder):
        logging.getLogger(__name__).warning("The enrolment %s cannot be read.", folder.path.name)
    return None


def is_enrolment(folder: Folder) -> bool:
    """Whether iFusion named it. Somebody's backup beside it has another name."""
    return bool(re.fullmatch(r"[0-9a-f]{24}", folder.path.name))


def _folders(data_dir: Path, study: str) -> list[Folder]:
    found = []
    for path in sorted(data_dir.glob(f"studies/{study}/*/")):
        with suppress(OSError):
            if not (folder := Folder.enrolment(data_dir, path.parent.name, path.name)).is_marked:
                found.append(folder)
    return found


def enrolments(data_dir: Path, study: str = "*") -> list[Enrolment]:
    """The latest first. One that cannot be read is logged, and keeps nobody else from theirs."""
    found = [Enrolment(folder, progress) for folder in _folders(data_dir, study) if (progress := _progress_in(folder))]
    return sorted(found, key=lambda each: each.progress.consent.given, reverse=True)


def stranded_results(data_dir: Path, study: str = "*") -> list[Path]:
    """The folders of results files that no id leads to, because the rest of their enrolment is damaged or gone."""
    return [
        folder.path / RESULTS
        for folder in filter(is_enrolment, _folders(data_dir, study))
        if any(folder.path.glob(f"{RESULTS}/*{SUFFIX}")) and not _progress_in(folder)
    ]


def find_enrolment(data_dir: Path, study: str, participant: str) -> Enrolment | None:
    return next((each for each in enrolments(data_dir, study) if each.progress.belongs_to(participant)), None)


def studies_here(data_dir: Path) -> list[StudyHere]:
    """The studies begun on this computer, the latest first, for resuming one or reopening its last screen."""
    by_study: dict[Path, list[Enrolment]] = {}
    for each in enrolments(data_dir):
        by_study.setdefault(each.folder.path.parent, []).append(each)
    return [
        StudyHere(
            group[0].progress.title,
            [each.folder.path / STUDY_COPY / STUDY_FILE for each in group],
            all(each.progress.complete for each in group),
            next(filter(None, (standing(each.progress, local_now()) for each in group)), None),
            any(each.progress.windows and each.has_unsent for each in group),
        )
        for group in by_study.values()
    ]


def clear_browsing(enrolment: Enrolment) -> None:
    """Leave the encrypted files, the receipts and the study. Its store and profile must be closed."""
    with closing(enrolment.folder.lock()):
        enrolment.keep_results()
        enrolment.folder.remove_browsing()
