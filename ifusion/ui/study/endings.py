"""What is put before a participant at a session's review and end, and when they ask to withdraw or erase."""

from collections.abc import Callable, Sequence

from ifusion.errors import IFusionError
from ifusion.i18n import tr
from ifusion.study.run.consent import contact_line
from ifusion.study.run.participation import Participation
from ifusion.study.run.progress import Phase
from ifusion.study.settings import CONDITION, PARTICIPANT, filled_in
from ifusion.ui.study.finish import FinishScreen
from ifusion.ui.study.periods import NextPeriodCard
from ifusion.ui.study.review import ReviewScreen


def review_screen(participation: Participation, failed: Callable[[IFusionError], None]) -> ReviewScreen:
    def keep() -> None:
        try:
            participation.set_removed(screen.removed)
        except IFusionError as error:
            failed(error)

    session = participation.session
    screen = ReviewScreen(participation.study, participation.whole_bundle(session), session.removed)
    screen.removed_changed.connect(keep)
    return screen


def finish_screen(
    participation: Participation, offers: Sequence[tuple[str, Callable[[], object]]], next_period: NextPeriodCard | None
) -> FinishScreen:
    study, progress = participation.study, participation.progress
    runs = [] if progress.stopped_early else participation.runs(participation.sealed[-1])
    closing = "\n\n".join(filter(None, (step.closing(study, run.state) for step, run in runs)))
    settings = filled_in(study.settings, PARTICIPANT, progress.participant)
    settings = filled_in(settings, CONDITION, progress.plan.condition)
    return FinishScreen(study, settings, participation.outbox(), closing, progress, offers, next_period)


def erasure_question(participation: Participation) -> tuple[str, str]:
    """A title and a text."""
    settings = participation.study.settings
    title, paragraphs = tr("study.withdraw_title"), [tr("study.withdraw_warning")]
    if participation.phase is Phase.FINISHED:
        title = tr("study.erase_title")
        paragraphs += [
            tr("study.erase_warning"),
            "" if participation.progress.complete else tr("study.erase_sessions_left"),
        ]
    elif participation.sealed:
        paragraphs.append(tr("study.erase_warning"))
    if participation.phase is Phase.STEPS:
        has_code = settings.completion_code or settings.completion_link
        paragraphs += [tr("study.stop_early_help"), tr("study.stop_early_no_code") if has_code else ""]
    return title, "\n\n".join(filter(None, paragraphs))


def erased_text(participation: Participation) -> str:
    receipts = ", ".join(each.receipt for each in participation.sealed)
    later = [tr("study.erased_receipts", receipts=receipts), contact_line(participation.study)] if receipts else []
    return "\n\n".join([tr("study.erased"), *later])
