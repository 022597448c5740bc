"""Who has returned what, as a merge would find it, without writing a data set."""

import csv
import hashlib
import tempfile
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

from ifusion.errors import InputError
from ifusion.study.definition.keys import public_key_of, read_key
from ifusion.study.results import merge
from ifusion.study.results.identity import decide_exclusions, joined_ids, shared_id_notes, user_ids, withdrawn_users
from ifusion.study.results.inbox import BundleFile, Inbox
from ifusion.study.results.merged_rows import labelled
from ifusion.study.results.quality import FLAGS
from ifusion.study.results.returned import ReturnedBundle, read_returned
from ifusion.study.results.roster_rows import Person, Roster
from ifusion.study.results.withdrawals import WithdrawalList
from ifusion.tables.export.existing_dataset import REMOVED_LIST

_FIRST_SHOWN = 20  # files


class RosterReader:
    """Keeps the bundles that it has read, so that only new files take time."""

    def __init__(self) -> None:
        self._known: dict[tuple[Path, bytes, str, float | None], ReturnedBundle] = {}

    def read(
        self,
        folder: Path,
        key: Path,
        dataset: Path,
        *,
        idle_limit: float | None = None,
        include_pilot: bool = False,
        exclude: Collection[str] = (),
        include: Collection[str] = (),
        progress: Callable[[int, int, Roster | None], None] = lambda done, total, so_far: None,
    ) -> Roster:
        """`exclude` and `include` are kept as a merge keeps them. `dataset` is only read.

        `progress` gets a roster of the files so far each time that their number has doubled.
        """
        identity, read, due = read_key(key), {}, _FIRST_SHOWN
        with tempfile.TemporaryDirectory(prefix="ifusion-") as unzipped:
            inbox = Inbox([folder] if folder.exists() else [], Path(unzipped))
            roster = partial(_roster, folder, inbox, key, dataset, include_pilot)
            for done, found in enumerate(inbox.bundles, 1):
                try:
                    name = (found.name, _digest(found), public_key_of(identity), idle_limit)
                    is_new = name not in self._known
                    if is_new:
                        self._known[name] = read_returned(found, identity, idle_limit)
                    read[name] = self._known[name]
                except InputError as error:
                    inbox.problems.append(str(error))
                    continue
                if is_new:
                    due -= 1
                    progress(done, len(inbox.bundles), None if due else roster(list(read.values())))
                    due = due or done
        self._known = read
        return roster(list(read.values()), exclude, include)


def _roster(
    folder: Path,
    inbox: Inbox,
    key: Path,
    dataset: Path,
    include_pilot: bool,
    found: Sequence[ReturnedBundle],
    exclude: Collection[str] = (),
    include: Collection[str] = (),
) -> Roster:
    lists, problems = merge.withdrawal_lists(key, inbox), list(inbox.problems)
    withdrawals, notes = WithdrawalList([*lists, dataset / REMOVED_LIST]), list[str]()
    bundles = [bundle for bundle in found if include_pilot or not bundle.pilot]
    pilots = len(found) - len(bundles)
    bundles = merge.of_one_study(bundles, None, key, problems, notes)
    joined = joined_ids(bundles, (), (), withdrawals)
    if exclude or include:
        decide_exclusions(exclude, include, bundles, joined, withdrawals)
        notes += merge.save_withdrawals(withdrawals, lists, must=True)
    users = user_ids(bundles, joined)
    gone = withdrawn_users(bundles, users, joined, withdrawals)
    bundles = merge.latest_bundles([each for each in bundles if users[each.enrolment] not in gone], notes)
    kept, excluded = merge.part_excluded(bundles, users, withdrawals, [])
    kept = merge.on_one_scale(kept, problems)
    # Some flags compare with the other participants, of whom the excluded are not part.
    out = {users[each.enrolment] for each in excluded}
    people = [*_people(kept, users, ()), *(each for each in _people(bundles, users, out) if each.excluded)]
    notes += shared_id_notes(bundles, users)
    is_newer = _merged_receipts(dataset) not in (None, {each.receipt for each in kept})
    return Roster(folder, sorted(people, key=lambda each: each.user), problems, notes, len(gone), pilots, is_newer)


def _merged_receipts(dataset: Path) -> set[str] | None:
    try:
        with (dataset / "receipts.csv").open(encoding="utf-8-sig", errors="replace", newline="") as file:
            return {row.get("Receipt", "") for row in csv.DictReader(file)}
    except (OSError, csv.Error):
        return None


def _digest(found: BundleFile) -> bytes:
    """Of its start, which encryption makes different each time, and its size."""
    try:
        with found.file.open("rb") as file:
            return hashlib.sha256(file.read(4096) + b"%d" % file.seek(0, 2)).digest()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", found.name) from error


def _people(bundles: Sequence[ReturnedBundle], users: dict[str, str], excluded: Collection[str]) -> list[Person]:
    own: dict[str, list[ReturnedBundle]] = {}
    flags: dict[str, dict[str, str]] = {}
    for bundle in sorted(bundles, key=lambda each: each.session_number):
        own.setdefault(users[bundle.enrolment], []).append(bundle)
    for session in labelled(bundles, users)[1]:
        flags.setdefault(session.user, {}).update({flag: FLAGS[flag] for flag in session.flags})
    return [
        Person(
            user,
            ", ".join(dict.fromkeys(filter(None, (each.condition for each in sessions)))),
            tuple(each.session_number for each in sessions),
            tuple(each.receipt for each in sessions),
            sum(each.quality.views for each in sessions),
            sum(each.quality.ratings for each in sessions),
            sum(each.quality.minutes for each in sessions),
            flags[user],
            user in excluded,
        )
        for user, sessions in own.items()
    ]
