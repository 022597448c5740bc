"""What a protocol brings to a study. Everything around it, from consent to the results file, is shared."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from ifusion.study.definition.schema import ConfigModel

if TYPE_CHECKING:
    from ifusion.study.definition.study import Study

Key = tuple[str | int, ...]
State = Mapping[str, Any]  # what the task saves for one session, as JSON
Tables = Mapping[str, list[dict[str, Any]]]  # rows by table name


@dataclass(frozen=True)
class Mistake:
    key: Key  # where in the study file, such as ("surfing", "domains", 0)
    cause: str


class Protocol(ConfigModel):
    """A subclass's fields are the keys of its table in the study file.

    To add one, list it in `study.protocols.PROTOCOLS`, its scripted participant in `sessions.pilot.PLAYERS` and its
    window in `app.study.TASKS`, and give it a `data/templates/NAME/study.toml`.
    """

    name: ClassVar[str]
    summary: ClassVar[str]  # one line, for choosing a template
    samples: ClassVar[tuple[str, ...]] = ()  # files in data/ that a new study gets beside its template
    rates_pages: ClassVar[bool] = False  # whether the task is followed by rating the pages seen

    def planned_minutes(self) -> float | None:
        """The length against which the quality report judges a short session."""
        return None

    def mistakes(self, study: "Study") -> Iterable[Mistake]:
        """What the schema cannot see, such as a missing file. May also raise InputError."""
        return ()

    def files(self, study: "Study") -> Iterable[str]:
        """What is packed beside the study file. Reach each with `study.file(name)`."""
        return ()

    def outline(self, study: "Study") -> str:
        """What the participant will do, for the consent screen and the information sheet."""
        raise NotImplementedError

    def recorded(self, study: "Study") -> Iterable[str]:
        """Sentences for the same two places, on what this protocol records beyond how each page was read."""
        return ()

    def records(self, url: str) -> bool:
        raise NotImplementedError

    def item_of(self, url: str) -> str | None:
        """The catalog id that serves as this address's PageID."""
        return None

    def tables(self, study: "Study", state: State) -> Tables:
        """Rows of the registry's EXPERIMENT_TABLES. Removing an item in review drops every row that names it."""
        return {}

    def title_of(self, study: "Study", item: str) -> str:
        """What review calls an item that is in `tables` and had no page of its own."""
        return item

    def closing(self, study: "Study", state: State) -> str:
        """For the session's last screen."""
        return ""
