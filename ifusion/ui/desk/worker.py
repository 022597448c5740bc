"""The work of the researcher's desk, done in a child process. Each job imports what it alone needs."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from ifusion.errors import IFusionError, InputError
from ifusion.study.definition.loading import advice, load_study
from ifusion.study.definition.packing import BACKUP_REMINDER, pack
from ifusion.study.pilot.run import run_pilot
from ifusion.tables.export.options import ExportOptions
from ifusion.worker import Channel

ProgressCallback = Callable[..., None]  # takes what is being done and, where they are known, the steps done and in all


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
    doing: str
    done: int = 0
    total: int = 0


Stop = Literal["stop"]


def _check(job: Job, tell: ProgressCallback) -> Outcome:
    notes = [f"Note: {note}." for note in advice(load_study(job.study))]
    return Outcome("\n".join(["No mistakes found.", *notes]), job.study.parent)


def _pack(job: Job, tell: ProgressCallback) -> Outcome:
    study = load_study(job.study)
    notes = [f"Note: {note}." for note in advice(study)]
    return Outcome("\n".join([f"Give participants {pack(study)}", BACKUP_REMINDER, *notes]), job.study.parent)


def _ethics(job: Job, tell: ProgressCallback) -> Outcome:
    from ifusion.study.reports.ethics import write_ethics_documents

    files = write_ethics_documents(load_study(job.study), job.folder("ethics"))
    return Outcome("\n".join(f"Wrote {file}" for file in files), job.folder("ethics"))


def _pilot(job: Job, tell: ProgressCallback) -> Outcome:
    from ifusion.study.results.merge import merge

    study, dataset = load_study(job.study), job.folder("pilot") / "dataset"
    with tempfile.TemporaryDirectory(prefix="ifusion-pilot-") as bundles:
        files = run_pilot(study, job.participants, Path(bundles), 0, job.behaviour, partial(tell, "Piloting"))
        merged = merge(files, job.key, dataset, include_pilot=True, progress=partial(tell, "Merging"))
    return _with_report(
        Outcome(f"All of this is scripted data.\n{merged.written}"), dataset, dataset.with_name("report"), tell
    )


def _merge(
    job: Job, tell: ProgressCallback, into: str = "dataset", public: bool = False, remove: tuple[str, ...] = ()
) -> Outcome:
    from ifusion.study.results.merge import merge

    if not job.bundles.exists():
        raise InputError("there is no such folder. Choose the one that holds your participants' files.", job.bundles)
    options = replace(job.options, public=public)
    merged = merge(
        [job.bundles],
        job.key,
        job.folder(into),
        options,
        remove=remove,
        same_person=job.same_person,
        progress=partial(tell, "Merging"),
    )
    lines = [*(f"Not merged: {problem}" for problem in merged.problems), str(merged.written), *merged.notes]
    lines += [
        f"{each.receipt}  {each.user}, session {each.number}: {', '.join([f'{each.views} views', *each.flags])}"
        for each in merged.sessions
    ]
    return Outcome("\n".join(lines), job.folder(into), failed=bool(merged.problems))


def _remove(job: Job, tell: ProgressCallback) -> Outcome:
    if not job.withdrawn:
        raise InputError("Type the receipt or participant ID of the person to remove.")
    return _merge(job, tell, remove=(job.withdrawn,))


def _report(job: Job, tell: ProgressCallback) -> Outcome:
    return _with_report(_merge(job, tell), job.folder("dataset"), job.folder("report"), tell)


def _with_report(merged: Outcome, dataset: Path, folder: Path, tell: ProgressCallback) -> Outcome:
    from ifusion.evaluation import evaluate

    tell("Writing the report")
    try:
        evaluate(dataset, folder, progress=partial(tell, "Evaluating"))
    except InputError as error:
        return Outcome(f"There is no report: {error}\n{merged.text}", dataset, failed=True)
    return replace(merged, text=f"Wrote {folder / 'report.html'}\n{merged.text}", made=folder / "report.html")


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
    def tell(doing: str, done: int = 0, total: int = 0) -> None:
        if channel.has_request():
            channel.receive()
            raise IFusionError("Stopped.")
        channel.send(Progress(doing, done, total))

    try:
        outcome = JOBS[job.name](job, tell)
    except IFusionError as error:
        outcome = Outcome(str(error), failed=True)
    channel.send(outcome)
