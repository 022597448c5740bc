"""Writes a data set's folder from recorded sessions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ifusion.atomic import atomic_folder
from ifusion.batches import collector_paused
from ifusion.errors import IFusionError
from ifusion.i18n import tr
from ifusion.signals.recording import Recording
from ifusion.store.store import Store
from ifusion.tables.export import public_release
from ifusion.tables.export.codebook import PACKAGE, Description, write_codebook, write_package
from ifusion.tables.export.existing_dataset import check_dataset_folder, dataset_in
from ifusion.tables.export.formats import WRITERS
from ifusion.tables.export.options import DatasetMetadata, ExportOptions
from ifusion.tables.export.session_rows import SessionRows, assemble, rules_for, session_rows
from ifusion.tables.export.writer import write_table

_DEFAULTS = ExportOptions()

ProgressCallback = Callable[[int, int], None]  # steps done, and steps in all


@dataclass(frozen=True)
class ExportSummary:
    folder: Path
    people: int
    sessions: int
    views: int
    rated: int
    warning: str  # says so if any of it is scripted

    def __str__(self) -> str:
        views, people = tr("counts.page_views", count=self.views), tr("counts.people", count=self.people)
        sessions = tr("counts.sessions", count=self.sessions)
        summary = f"Wrote {views} ({self.rated:,} rated) from {sessions} of {people} to {self.folder}"
        return f"{summary}\n{self.warning}".strip()


def export_store(
    store: Store, folder: Path, options: ExportOptions = _DEFAULTS, progress: ProgressCallback | None = None
) -> ExportSummary:
    """Everything in the store as it stands at one moment, while a window may go on recording."""

    def recordings() -> Iterable[Recording]:
        with store.transaction(write=False):
            sessions = store.sessions.all()
            if not sessions:
                raise IFusionError(f"Nothing has been recorded in {store.folder.root} yet. Browse with iFusion first.")
            for done, session in enumerate(sessions, 1):
                yield store.sessions.recording(session)
                if progress:
                    progress(done, len(sessions))

    return write_dataset(recordings(), folder, options)


def write_dataset(recordings: Iterable[Recording], folder: Path, options: ExportOptions = _DEFAULTS) -> ExportSummary:
    check_dataset_folder(folder, options.public)
    sessions = []
    with collector_paused():
        for recording in recordings:
            rules = rules_for(recording.session, options.idle_limit)
            sessions.append(session_rows(recording, recording.views(rules), rules))
    return write_sessions(sessions, folder, options, DatasetMetadata(), {})


def write_sessions(
    rows: Sequence[SessionRows], folder: Path, options: ExportOptions, about: DatasetMetadata, texts: Mapping[str, str]
) -> ExportSummary:
    """Replace the data set in a folder that passed `check_dataset_folder`. A public release omits `texts`."""
    about = replace(about, licence=options.licence or about.licence, citation=options.citation or about.citation)
    (frames, own), sessions = assemble(rows), [each.session for each in rows]
    if options.public:
        users = public_release.shuffled_ids((session.user for session in sessions), 3)
        frames = public_release.released(frames, users, own)
        sessions = [replace(session, user=users[session.user]) for session in sessions]
    dataset = Description(about, frames, sessions, options.public, own)

    with atomic_folder(folder, dataset_in(folder, bool(about.study))) as scratch:
        for name in dict.fromkeys(options.formats):
            WRITERS[name](frames, scratch, own)
        for name, frame in frames.items():
            write_table(frame, scratch / f"{name}.csv")
        write_codebook(scratch, dataset)
        if options.public:
            public_release.write_terms(scratch, about)
        else:
            for name, text in texts.items():
                (scratch / name).write_bytes(text.encode(errors="replace"))
        write_package(scratch, dataset, [PACKAGE, public_release.CHECKSUM_FILE] if options.public else [PACKAGE])
        if options.public:
            public_release.write_checksums(scratch)
    views = frames["page_views"]
    people = len({session.user for session in sessions})
    return ExportSummary(folder, people, len(sessions), len(views), int(views["ER"].count()), dataset.warning())
