"""Merges the bundles that participants returned into one data set."""

import os
import tempfile
import tomllib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ifusion.errors import InputError
from ifusion.signals.scale import RATING, RATING_POINTS
from ifusion.study.definition.keys import read_key
from ifusion.study.results import quality
from ifusion.study.results.bundle import SUFFIX
from ifusion.study.results.identity import (
    decide_exclusions,
    joined_ids,
    sample_of,
    shared_id_notes,
    user_ids,
    withdraw,
    withdrawn_users,
)
from ifusion.study.results.inbox import Inbox
from ifusion.study.results.merged_rows import MergedSession, labelled, left_out_rows
from ifusion.study.results.returned import ReturnedBundle, read_all
from ifusion.study.results.withdrawals import WithdrawalList
from ifusion.tables.export.codebook import mixed_capture_note
from ifusion.tables.export.dataset import ExportSummary, ProgressCallback, write_sessions
from ifusion.tables.export.existing_dataset import (
    ANY_STUDY,
    QUALITY_REPORT,
    REMOVED_LIST,
    check_dataset_folder,
    dataset_in,
)
from ifusion.tables.export.options import DEFAULT_LICENCE, DatasetMetadata, ExportOptions

_DEFAULTS = ExportOptions()


@dataclass(frozen=True)
class MergeResult:
    written: ExportSummary
    sessions: Sequence[MergedSession]
    problems: Sequence[str]  # each names a bundle that could not be merged, and why
    notes: Sequence[str]  # all else that was left out or decided


def merge(
    paths: Iterable[Path],
    key: Path,
    folder: Path,
    options: ExportOptions = _DEFAULTS,
    *,
    include_pilot: bool = False,
    remove: Collection[str] = (),
    exclude: Collection[str] = (),
    include: Collection[str] = (),
    same_person: Collection[str] = (),
    separate: Collection[str] = (),
    study: str | None = None,
    progress: ProgressCallback | None = None,
) -> MergeResult:
    """Replace the data set in `folder` with what can be read of these bundles, or folders and ZIP files of them.

    `remove` takes ids and receipts, and so does `exclude`, which `include` undoes. Like `same_person`, which `separate`
    undoes, they hold for every later merge with this key file, from these bundles' folders or into this folder.
    Raises InputError, and writes no data set, if no bundle can be merged.
    """
    check_dataset_folder(folder, options.public, [ANY_STUDY])
    inbox, bundles = _read_all(list(paths), key, options.idle_limit, progress)
    check_dataset_folder(folder, options.public, {bundle.study.id for bundle in bundles} or [ANY_STUDY])
    lists = withdrawal_lists(key, inbox)
    withdrawals = WithdrawalList([*lists, folder / REMOVED_LIST])
    problems, known = inbox.problems, len(withdrawals)
    notes: list[str] = []
    pilots = [bundle for bundle in bundles if bundle.pilot and not include_pilot]
    if pilots:
        notes.append(f"Pilot bundles left out: {len(pilots)}. Give --include-pilot to merge them.")
        bundles = [bundle for bundle in bundles if not bundle.pilot]
    bundles = of_one_study(bundles, study, key, problems, notes)

    joined = joined_ids(bundles, same_person, separate, withdrawals)
    for request in remove:
        withdraw(request, bundles, joined, withdrawals)
    decide_exclusions(exclude, include, bundles, joined, withdrawals)
    users = user_ids(bundles, joined)  # before anybody leaves, so that the others keep their ids
    decided = len(withdrawals) > known
    gone = withdrawn_users(bundles, users, joined, withdrawals)
    unsaved = save_withdrawals(withdrawals, lists, decided)
    if remove:
        notes.append(
            f"The removal is kept in {REMOVED_LIST}, beside the key and with the bundles; keep that file with both. "
            "Data sets and reports in other folders still hold the person until you make them again."
        )
    withdrew = sum(map(withdrawals.people, set(map(sample_of, bundles))))
    withdrawn = [bundle for bundle in bundles if users[bundle.enrolment] in gone]
    bundles = latest_bundles([bundle for bundle in bundles if users[bundle.enrolment] not in gone], notes)
    notes += shared_id_notes(bundles, users)
    if one := sorted({users[bundle.enrolment] for bundle in bundles if bundle.participant.casefold() in joined}):
        notes.append(f"Each taken as one person, by --same-person: {', '.join(one)}. --separate undoes that.")
    if gone:
        notes.append(f"People left out because they withdrew: {len(gone)}.")
    bundles, excluded = part_excluded(bundles, users, withdrawals, notes)
    if options.public:
        bundles = _agreed(bundles, users, notes)
    bundles = on_one_scale(bundles, problems)
    if not (bundles or withdrawn or excluded):
        raise InputError(
            "\n".join(["No bundle could be merged.", *problems, *notes, *_skipped_file_notes(inbox, key, folder)])
        )

    rows, sessions = labelled(bundles, users)
    if mixed := mixed_capture_note([each.session for each in rows]):
        notes.append(f"{mixed} CaptureVersion in sessions.csv tells them apart, and the codebook says how they differ.")
    if rows:  # the table is nobody's, so any session can carry it
        rows[0] = rows[0].adding({"left_out": left_out_rows(withdrew, excluded, users)})
    flagged = {f"{each.user}, session {each.number}": each.flags for each in sessions if each.flags}
    texts = {QUALITY_REPORT: quality.report(len(sessions), flagged, notes, problems)}
    if len(withdrawals):
        texts[REMOVED_LIST] = withdrawals.text()
    written = write_sessions(rows, folder, options, _about(bundles or withdrawn or excluded), texts)
    # Only now, because the quality report must not name them.
    notes += [f"{bundle.path}: left out, as this participant withdrew. Delete the file." for bundle in withdrawn]
    return MergeResult(written, sessions, problems, [*notes, *unsaved, *_skipped_file_notes(inbox, key, folder)])


def _read_all(
    paths: Sequence[Path], key: Path, idle_limit: float | None, progress: ProgressCallback | None
) -> tuple[Inbox, list[ReturnedBundle]]:
    identity = read_key(key)
    with tempfile.TemporaryDirectory(prefix="ifusion-") as unzipped:
        inbox = Inbox(paths, Path(unzipped))
        if not inbox.bundles and not inbox.problems and not inbox.others:
            raise InputError(f"there are no {SUFFIX} files here.", ", ".join(map(str, paths)))
        bundles, problems = read_all(inbox.bundles, identity, idle_limit, progress)
    inbox.problems += problems
    return inbox, bundles


def _skipped_file_notes(inbox: Inbox, key: Path, folder: Path) -> list[str]:
    """Any of them could be a damaged bundle, or a mail or an archive that holds one."""
    ours = {key.resolve(), *(folder.resolve() / name for name in dataset_in(folder).parts)}
    others = [file for file in inbox.others if file.name != REMOVED_LIST and Path(os.path.realpath(file)) not in ours]
    return [f"{file}: not a bundle, so passed over. If it holds bundles, take them out of it." for file in others]


def withdrawal_lists(key: Path, inbox: Inbox) -> list[Path]:
    return [place / REMOVED_LIST for place in (key.parent, *sorted(inbox.folders))]


def save_withdrawals(withdrawals: WithdrawalList, lists: Sequence[Path], must: bool) -> list[str]:
    """A place may be read-only, but a new decision has to be kept in at least one."""
    failures = []
    for path in lists:
        try:
            withdrawals.save(path)
        except InputError as error:
            failures.append(f"{error}. This copy of the list of withdrawals is out of date.")
    if must and len(failures) == len(lists):
        raise InputError("\n".join(failures))
    return failures


def _study_beside(key: Path) -> object:
    """The id in the study file that was made with the key, if that is still at hand."""
    try:
        return tomllib.loads(key.with_name("study.toml").read_text("utf-8-sig")).get("id")
    except (OSError, ValueError):
        return None


def of_one_study(
    bundles: Sequence[ReturnedBundle], study: str | None, key: Path, problems: list[str], notes: list[str]
) -> list[ReturnedBundle]:
    """Two studies share a key when one began as a copy of the other's folder."""
    counts = Counter(bundle.study.id for bundle in bundles)
    if study is None:
        beside = _study_beside(key)
        study = max(counts, key=lambda each: (each == beside, counts[each]), default="")
    problems += [
        f"{bundle.path}: from another study, {bundle.study.id!r}, not {study!r}. Merge that one with --study."
        for bundle in bundles
        if bundle.study.id != study
    ]
    kept = [bundle for bundle in bundles if bundle.study.id == study]
    if (versions := len({bundle.study.hash for bundle in kept})) > 1:
        notes.append(f"Participants ran {versions} versions of the study. StudyHash in sessions.csv tells them apart.")
    return kept


def on_one_scale(bundles: Sequence[ReturnedBundle], problems: list[str]) -> list[ReturnedBundle]:
    """A column cannot hold two scales, which it would if a study's judgments were changed while it ran."""

    def scales(bundle: ReturnedBundle) -> tuple[tuple[str, tuple[str, range]], ...]:
        own = {name: (scale.id, scale.points) for name, scale in bundle.rows.judgments}
        is_rated = any(bundle.rows.judged["ratings"])
        return tuple((own or ({"ER": (RATING, RATING_POINTS)} if is_rated else {})).items())

    usual: dict[str, tuple[str, range]] = {}
    for version, _ in Counter(map(scales, bundles)).most_common():
        usual = dict(version) | usual
    kept = []
    for bundle in bundles:
        if all(usual[name] == scale for name, scale in scales(bundle)):
            kept.append(bundle)
        else:
            problems.append(f"{bundle.path}: from a version of the study with other judgments. Merge those apart.")
    return kept


def latest_bundles(bundles: Sequence[ReturnedBundle], notes: list[str]) -> list[ReturnedBundle]:
    """One bundle per session. The later wins, as its participant may have removed more pages."""
    latest: dict[tuple[str, int], ReturnedBundle] = {}
    for bundle in sorted(bundles, key=lambda each: each.made, reverse=True):
        kept = latest.setdefault((bundle.enrolment, bundle.session_number), bundle)
        if kept is not bundle:
            how = "a repeat of" if kept.made == bundle.made else "replaced by the later"
            notes.append(f"{bundle.path}: {how} {kept.path}, so the session counts once.")
    return list(latest.values())


def part_excluded(
    bundles: Sequence[ReturnedBundle], users: Mapping[str, str], withdrawals: WithdrawalList, notes: list[str]
) -> tuple[list[ReturnedBundle], list[ReturnedBundle]]:
    """Those that are kept, and those that are excluded."""
    people = {users[bundle.enrolment] for bundle in bundles if withdrawals.is_excluded(bundle.enrolment)}
    if people:
        notes.append(f"Left out by --exclude: {', '.join(sorted(people))}. --include undoes that, so keep their files.")
    kept = [bundle for bundle in bundles if users[bundle.enrolment] not in people]
    return kept, [bundle for bundle in bundles if users[bundle.enrolment] in people]


def _agreed(bundles: Sequence[ReturnedBundle], users: dict[str, str], notes: list[str]) -> list[ReturnedBundle]:
    """A person who said no in any session is left out altogether."""
    declined = {users[bundle.enrolment] for bundle in bundles if not bundle.consent.publication}
    if declined:
        notes.append(f"Left out of the release, as they did not agree to publication: {', '.join(sorted(declined))}.")
    return [bundle for bundle in bundles if users[bundle.enrolment] not in declined]


def _about(bundles: Sequence[ReturnedBundle]) -> DatasetMetadata:
    """From the version of the study that most people ran, so that one odd bundle cannot set the licence."""
    newest_first = sorted(bundles, key=lambda each: each.made, reverse=True)
    study = Counter(bundle.study for bundle in newest_first).most_common(1)[0][0]
    return DatasetMetadata(
        study.title or study.id, study.licence or DEFAULT_LICENCE, study.citation, study.authors, study.id
    )
