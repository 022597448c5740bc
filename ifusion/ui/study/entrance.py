"""The way into a study: back to one's own enrolment, or through consent to a new one."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from ifusion.i18n import tr
from ifusion.study.definition.study import Study
from ifusion.study.run.cleanup import tidy
from ifusion.study.run.enrolments import Enrolment, enrolments, find_enrolment, stranded_results
from ifusion.study.run.progress import Phase
from ifusion.study.schedule import local_now, windows_for
from ifusion.ui.shell import Shell
from ifusion.ui.study.frame import goodbye_screen
from ifusion.ui.study.joining import ConsentScreen, ReturningScreen
from ifusion.ui.study.period_texts import ended_text


@dataclass(frozen=True)
class Entrance:
    shell: Shell
    data_dir: Path
    study: Study
    enrol: Callable[[str | None, bool, bool], None]  # with any id given, and consent to the camera and to publication
    resume: Callable[[Enrolment], None]
    leave: Callable[[], None]

    def open(self, participant: str | None) -> None:
        tidy(self.data_dir)
        known = enrolments(self.data_dir, self.study.settings.id)
        stranded = stranded_results(self.data_dir, self.study.settings.id)
        if participant is not None:
            own = [each for each in known if each.progress.belongs_to(participant)]
        else:
            own = known if len(known) == 1 and known[0].progress.own_computer else []
        if own:
            self.resume(own[0])
        elif (known or stranded) and participant is None:
            self._ask_who(known, stranded)
        else:
            self._ask_consent(participant)

    def _ask_who(self, known: list[Enrolment], stranded: list[Path]) -> None:
        def come_back(participant: str) -> None:
            if enrolment := find_enrolment(self.data_dir, self.study.settings.id, participant):
                self.resume(enrolment)
            else:
                screen.alert.say(tr("study.unknown_id"))

        unnamed = [
            (_local_time(each.progress.consent.given), partial(self.resume, each))
            for each in known
            if each.progress.phase is Phase.IDENTITY
        ]
        screen = ReturningScreen(self.study, unnamed, stranded)
        screen.new.connect(lambda: self._ask_consent(None))
        screen.returned.connect(come_back)
        screen.left.connect(self.leave)
        self.shell.present(screen)

    def _ask_consent(self, participant: str | None) -> None:
        if (windows := windows_for(self.study.periods, now := local_now())) and windows[-1].closes <= now:
            self._say_goodbye(tr("study.study_over_title"), ended_text(self.study, windows[-1]))
            return
        screen = ConsentScreen(self.study)
        screen.agreed.connect(partial(self.enrol, participant))
        screen.declined.connect(lambda: self._say_goodbye(tr("study.declined_title"), tr("study.declined")))
        self.shell.present(screen)

    def _say_goodbye(self, title: str, text: str) -> None:
        self.shell.present(goodbye_screen(title, text, self.leave))


def _local_time(utc: str) -> str:
    return f"{datetime.fromisoformat(utc).astimezone():%Y-%m-%d %H:%M}"
