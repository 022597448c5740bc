"""Decides who is who among returned bundles. A person is an enrolment, whatever id they typed."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from ifusion.errors import InputError
from ifusion.study.results.returned import ReturnedBundle
from ifusion.study.results.withdrawals import WithdrawalList, receipt_key
from ifusion.tables.read.raw_table import quoted


def tagged(name: str, enrolment: str) -> str:
    """A name made distinct in a way that does not depend on which other bundles there are."""
    return f"{name}-{hashlib.sha256(enrolment.encode()).hexdigest()[:6]}"


def _by_typed_id(bundles: Iterable[ReturnedBundle]) -> dict[str, dict[str, str]]:
    """The enrolments under each id, with their spellings of it. P01 and p01 are too alike to tell people apart."""
    first: dict[str, str] = {}
    for bundle in sorted(bundles, key=lambda each: each.session_number):
        first.setdefault(bundle.enrolment, bundle.participant)
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for enrolment, typed in first.items():
        groups[typed.casefold()][enrolment] = typed
    return groups


def user_ids(bundles: Sequence[ReturnedBundle], same_person: Collection[str]) -> dict[str, str]:
    """The UserId of each enrolment. Those who share an id are told apart, unless `same_person` lists it."""
    joined = {name.strip().casefold() for name in same_person}
    users: dict[str, str] = {}
    for key, spellings in _by_typed_id(bundles).items():
        if len(spellings) == 1 or key in joined:
            users |= dict.fromkeys(spellings, min(spellings.values()))
        else:
            users |= {enrolment: tagged(typed, enrolment) for enrolment, typed in spellings.items()}
    return users


def shared_id_notes(bundles: Sequence[ReturnedBundle], users: Mapping[str, str]) -> list[str]:
    notes = []
    for spellings in _by_typed_id(bundles).values():
        if len(apart := sorted({users[enrolment] for enrolment in spellings})) > 1:
            notes.append(
                f"{len(apart)} enrolments have the id {min(spellings.values())}, and were kept apart as "
                f"{', '.join(apart)}. If they are one person on several computers, give that id to --same-person."
            )
    return notes


def joined_ids(
    bundles: Sequence[ReturnedBundle],
    same_person: Collection[str],
    separate: Collection[str],
    withdrawals: WithdrawalList,
) -> set[str]:
    """The ids that are each one person, by these requests or by earlier ones."""
    ids = {(bundle.study.id, bundle.participant.casefold()) for bundle in bundles}
    for study, typed in ids:
        for names, is_one in ((same_person, True), (separate, False)):
            if typed in (name.strip().casefold() for name in names):
                withdrawals.set_one_person(study, typed, is_one)
    return {typed for study, typed in ids if withdrawals.is_one_person(study, typed)}


def withdrawn_users(
    bundles: Sequence[ReturnedBundle], users: Mapping[str, str], joined: Collection[str], withdrawals: WithdrawalList
) -> set[str]:
    """Also lists all that is known of each, so that they stay out whichever of their bundles a later merge finds."""

    def names(bundle: ReturnedBundle) -> list[str]:
        typed = bundle.participant.casefold()
        return [bundle.enrolment, *([f"all {bundle.study.id} {typed}"] if typed in joined else [])]

    gone = {users[bundle.enrolment] for bundle in bundles if any(name in withdrawals for name in names(bundle))}
    enrolments: dict[tuple[str, str], list[str]] = defaultdict(list)
    for bundle in bundles:
        if users[bundle.enrolment] in gone:
            enrolments[sample_of(bundle), users[bundle.enrolment]].append(bundle.enrolment)
            for name in names(bundle):
                withdrawals.add(name)
    for (sample, _), own in enrolments.items():
        withdrawals.count_person(sample, own)
    return gone


def sample_of(bundle: ReturnedBundle) -> str:
    """Pilots are counted apart, so that trying --remove on one adds no withdrawal to the real study."""
    return f"{bundle.study.id} {'pilots' if bundle.pilot else 'people'}"


def _named(request: str, bundles: Sequence[ReturnedBundle], same_person: Collection[str], option: str) -> set[str]:
    """The enrolments of the one person whom this id or receipt names, if any."""
    name = request.strip().casefold()
    groups = _by_typed_id(bundles)
    found = {bundle.enrolment for bundle in bundles if receipt_key(bundle.receipt) == receipt_key(request)}
    for spellings in groups.values():
        found |= {
            each for each, typed in spellings.items() if name in (typed.casefold(), tagged(typed, each).casefold())
        }
    joined = [set(groups.get(each.strip().casefold(), ())) for each in same_person]
    if whole := next((group for group in joined if found and found <= group), None):
        return whole
    if len(found) > 1:
        receipts = ", ".join(sorted({bundle.receipt for bundle in bundles if bundle.enrolment in found}))
        raise InputError(
            f"{len(found)} people have the id {quoted(request)}, so nobody was {option}d. "
            f"Give --{option} the receipt of the one who is meant: {receipts}."
        )
    return found


def _unknown(request: str) -> InputError:
    return InputError(f"None of these bundles has the id or receipt {quoted(request)}, so nothing was written.")


def withdraw(
    request: str, bundles: Sequence[ReturnedBundle], same_person: Collection[str], withdrawals: WithdrawalList
) -> None:
    """Put the person whom this id or receipt names on the list. A doubtful request removes nobody."""
    found, asked = _named(request, bundles, same_person, "remove"), f"asked {request.strip().casefold()}"
    if not found and asked not in withdrawals:
        raise _unknown(request)
    for entry in (*found, asked):  # the same command still works once their bundles are deleted
        withdrawals.add(entry)


def decide_exclusions(
    exclude: Collection[str],
    include: Collection[str],
    bundles: Sequence[ReturnedBundle],
    same_person: Collection[str],
    withdrawals: WithdrawalList,
) -> None:
    decided: dict[str, str] = {}
    for option, requests in (("exclude", exclude), ("include", include)):
        for request in requests:
            if not (found := _named(request, bundles, same_person, option)):
                raise _unknown(request)
            for enrolment in found:
                if decided.setdefault(enrolment, option) != option:
                    raise InputError(f"{quoted(request)} is both excluded and included, so nothing was written.")
                withdrawals.set_excluded(enrolment, option == "exclude")
