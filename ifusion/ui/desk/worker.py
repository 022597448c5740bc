"""The work of the researcher's desk, done in a child process. Each job imports what it alone needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from ifusion.errors import IFusionError, InputError
from ifusion.i18n import tr
from ifusion.study.definition.errors import StudyError
from ifusion.study.definition.loading import advice, load_study, parse_study
from ifusion.study.definition.packing import BACKUP_REMINDER, pack
from ifusion.study.pilot import run_pilot, send_pilot
from ifusion.study.preview import Preview, Start, prepare_preview
from ifusion.study.results.bundle import SUFFIX
from ifusion.study.results.roster_rows import Roster
from ifusion.study.settings import Mistake
from ifusion.tables.export.options import ExportOptions
from ifusion.worker import Channel

if TYPE_CHECKING:
    from ifusion.study.results.roster import RosterReader

ProgressCallback = Callable[..., None]  # takes a message's key and, where they are known, the steps done and in all


@dataclass(frozen=True)
class Returns:
    """Where results are, and how they are merged."""

    bundles: Path
    key: Path
    home: Path  # of the data set, the report and the release
    options: ExportOptions = field(default_factory=ExportOptions)
    same_person: Sequence[str] = ()
    is_pilot: bool = False

    @property
    def dataset(self) -> Path:
        return self.home / "dataset"

    @property
    def report(self) -> Path:
        return self.home / "report" / "report.html"


@dataclass(frozen=True)
class Outcome:
    text: str = ""
    made: Path | None = None  # a folder or a report
    failed: bool = False
    roster: Roster | None = None
    preview: Preview | None = None
    mistakes: Sequence[Mistake] = ()


class Progress(NamedTuple):
    text: str
    done: int = 0
    total: int = 0
    roster: Roster | None = None  # of the files read so far


Job = Callable[[ProgressCallback], Outcome]  # one of the functions below, with its other arguments given
Request = Job | Literal["stop", "quit"]


def check(source: str, path: Path, tell: ProgressCallback) -> Outcome:
    try:
        return Outcome("\n".join(f"{note}." for note in advice(parse_study(source, path, path.parent))))
    except StudyError as error:
        return Outcome(mistakes=error.mistakes)


def pack_study(path: Path, tell: ProgressCallback) -> Outcome:
    study = load_study(path)
    notes = (tr("desk.note", note=note) for note in advice(study))
    return Outcome("\n".join([tr("desk.packed", file=pack(study)), BACKUP_REMINDER, *notes]), path.parent)


def ethics(path: Path, tell: ProgressCallback) -> Outcome:
    from ifusion.study.reports.ethics import write_ethics_documents

    files = write_ethics_documents(load_study(path), folder := path.with_name("ethics"))
    return Outcome("\n".join(tr("desk.wrote", file=file) for file in files), folder)


def preview(path: Path, folder: Path, start: Start, tell: ProgressCallback) -> Outcome:
    return Outcome(preview=prepare_preview(load_study(path), folder, start))


def pilot(path: Path, people: int, behaviour: str, send: bool, returns: Returns, tell: ProgressCallback) -> Outcome:
    study, lines, failures = load_study(path), [tr("desk.scripted")], []
    if send and not study.settings.send.is_on:
        raise InputError(tr("desk.nowhere_to_send"))
    files = run_pilot(study, people, returns.bundles, 0, behaviour, partial(tell, "desk.piloting"))
    for earlier in set(returns.bundles.glob(f"pilot-*{SUFFIX}")) - set(files):
        earlier.unlink()
    if send:
        failures = send_pilot(study, files, partial(tell, "desk.sending"))
        arrived = tr("desk.arrived", host=study.settings.send.host, done=len(files) - len(failures), total=len(files))
        lines = [arrived, *failures, *lines]
    reported = report(returns, tell)
    return replace(reported, text="\n".join([*lines, reported.text]), failed=reported.failed or bool(failures))


@cache
def _reader() -> "RosterReader":
    from ifusion.study.results.roster import RosterReader

    return RosterReader()


def look(returns: Returns, tell: ProgressCallback, exclude: Sequence[str] = (), include: Sequence[str] = ()) -> Outcome:
    roster = _reader().read(
        returns.bundles,
        returns.key,
        returns.dataset,
        idle_limit=returns.options.idle_limit,
        include_pilot=returns.is_pilot,
        exclude=exclude,
        include=include,
        progress=partial(tell, "desk.reading"),
    )
    lines = [tr("desk.merge_again")] if roster.outdates_dataset else []
    return Outcome("\n".join([*lines, *roster.notes]), roster=roster)


def merge_results(
    returns: Returns, tell: ProgressCallback, public: bool = False, remove: Sequence[str] = ()
) -> Outcome:
    from ifusion.study.results.merge import merge

    if not returns.bundles.exists():
        raise InputError(tr("desk.no_results_folder"), returns.bundles)
    folder = returns.home / "release" if public else returns.dataset
    merged = merge(
        [returns.bundles],
        returns.key,
        folder,
        replace(returns.options, public=public),
        include_pilot=returns.is_pilot,
        remove=remove,
        same_person=returns.same_person,
        progress=partial(tell, "desk.merging"),
    )
    lines = [str(merged.written), *(tr("desk.not_merged", problem=each) for each in merged.problems), *merged.notes]
    return Outcome("\n".join(lines), folder, bool(merged.problems), look(returns, tell).roster)


def report(returns: Returns, tell: ProgressCallback) -> Outcome:
    from ifusion.evaluation import evaluate

    merged = merge_results(returns, tell)
    tell("desk.writing_report")
    try:
        evaluate(returns.dataset, returns.report.parent, progress=partial(tell, "desk.evaluating"))
    except InputError as error:
        return replace(merged, text=tr("desk.no_report", cause=error, summary=merged.text), failed=True)
    return replace(merged, text="\n".join([tr("desk.wrote", file=returns.report), merged.text]), made=returns.report)


def serve(channel: Channel[Request, Progress | Outcome]) -> None:
    def tell(key: str, done: int = 0, total: int = 0, roster: Roster | None = None) -> None:
        if channel.has_request():
            raise IFusionError(tr("desk.stopped"))
        channel.send(Progress(tr(key, done=done, total=total), done, total, roster))

    while (request := channel.receive()) != "quit":
        if callable(request):
            try:
                channel.send(request(tell))
            except StudyError:
                channel.send(Outcome(tr("desk.mend_first"), failed=True))
            except IFusionError as error:
                channel.send(Outcome(str(error), failed=True))
