"""The work of the researcher's desk, done in a child process. Each job imports what it alone needs."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from ifusion.errors import IFusionError, InputError
from ifusion.i18n import tr
from ifusion.study.definition.loading import advice, load_study
from ifusion.study.definition.packing import BACKUP_REMINDER, pack
from ifusion.study.definition.study import Study
from ifusion.study.pilot import run_pilot
from ifusion.tables.export.options import ExportOptions
from ifusion.worker import Channel

ProgressCallback = Callable[..., None]  # takes a message's key and, where they are known, the steps done and in all


@dataclass(frozen=True)
class Job:
    """Its name, and all that the desk's controls hold."""

    name: str
    study: Path
    participants: int
    behaviour: str
    bundles: Path
    key: Path
    options: ExportOptions
    withdrawn: str
    same_person: list[str]

    def folder(self, name: str) -> Path:
        return self.study.parent / name


@dataclass(frozen=True)
class Outcome:
    text: str
    made: Path | None = None  # a folder or a report
    failed: bool = False


class Progress(NamedTuple):
    text: str
    done: int = 0
    total: int = 0


Stop = Literal["stop"]


def _notes(study: Study) -> list[str]:
    return [tr("desk.note", note=note) for note in advice(study)]


def _check(job: Job, tell: ProgressCallback) -> Outcome:
    return Outcome("\n".join([tr("desk.no_mistakes"), *_notes(load_study(job.study))]), job.study.parent)


def _pack(job: Job, tell: ProgressCallback) -> Outcome:
    study = load_study(job.study)
    return Outcome("\n".join([tr("desk.packed", file=pack(study)), BACKUP_REMINDER, *_notes(study)]), job.study.parent)


def _ethics(job: Job, tell: ProgressCallback) -> Outcome:
    from ifusion.study.reports.ethics import write_ethics_documents

    files = write_ethics_documents(load_study(job.study), job.folder("ethics"))
    return Outcome("\n".join(tr("desk.wrote", file=file) for file in files), job.folder("ethics"))


def _pilot(job: Job, tell: ProgressCallback) -> Outcome:
    from ifusion.study.results.merge import merge

    study, dataset = load_study(job.study), job.folder("pilot") / "dataset"
    with tempfile.TemporaryDirectory(prefix="ifusion-pilot-") as bundles:
        files = run_pilot(study, job.participants, Path(bundles), 0, job.behaviour, partial(tell, "desk.piloting"))
        merged = merge(files, job.key, dataset, include_pilot=True, progress=partial(tell, "desk.merging"))
    return _with_report(
        Outcome(tr("desk.scripted", summary=merged.written)), dataset, dataset.with_name("report"), tell
    )


def _merge(
    job: Job, tell: ProgressCallback, into: str = "dataset", public: bool = False, remove: tuple[str, ...] = ()
) -> Outcome:
    from ifusion.study.results.merge import merge

    if not job.bundles.exists():
        raise InputError(tr("desk.no_results_folder"), job.bundles)
    options = replace(job.options, public=public)
    merged = merge(
        [job.bundles],
        job.key,
        job.folder(into),
        options,
        remove=remove,
        same_person=job.same_person,
        progress=partial(tell, "desk.merging"),
    )
    lines = [
        *(tr("desk.not_merged", problem=problem) for problem in merged.problems),
        str(merged.written),
        *merged.notes,
    ]
    for each in merged.sessions:
        session = tr("desk.session", receipt=each.receipt, user=each.user, number=each.number, count=each.views)
        lines.append(", ".join([session, *each.flags]))
    return Outcome("\n".join(lines), job.folder(into), failed=bool(merged.problems))


def _remove(job: Job, tell: ProgressCallback) -> Outcome:
    if not job.withdrawn:
        raise InputError(tr("desk.no_withdrawn"))
    return _merge(job, tell, remove=(job.withdrawn,))


def _report(job: Job, tell: ProgressCallback) -> Outcome:
    return _with_report(_merge(job, tell), job.folder("dataset"), job.folder("report"), tell)


def _with_report(merged: Outcome, dataset: Path, folder: Path, tell: ProgressCallback) -> Outcome:
    from ifusion.evaluation import evaluate

    tell("desk.writing_report")
    try:
        evaluate(dataset, folder, progress=partial(tell, "desk.evaluating"))
    except InputError as error:
        return Outcome(tr("desk.no_report", cause=error, summary=merged.text), dataset, failed=True)
    report = folder / "report.html"
    return replace(merged, text="\n".join([tr("desk.wrote", file=report), merged.text]), made=report)


JOBS: dict[str, Callable[[Job, ProgressCallback], Outcome]] = {
    "check": _check,
    "pack": _pack,
    "ethics": _ethics,
    "pilot": _pilot,
    "merge": _merge,
    "report": _report,
    "release": partial(_merge, into="release", public=True),
    "remove": _remove,
}


def serve(channel: Channel[Stop, Progress | Outcome], job: Job) -> None:
    def tell(key: str, done: int = 0, total: int = 0) -> None:
        if channel.has_request():
            channel.receive()
            raise IFusionError(tr("desk.stopped"))
        channel.send(Progress(tr(key, done=done, total=total), done, total))

    try:
        outcome = JOBS[job.name](job, tell)
    except IFusionError as error:
        outcome = Outcome(str(error), failed=True)
    channel.send(outcome)
