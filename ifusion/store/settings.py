"""What the person has chosen, and what the program remembers between runs. Each value is declared here, once."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, Protocol, TypeVar

from ifusion.store.topic_edits import TopicEdit

T = TypeVar("T")


class Values(Protocol):
    def read_value(self, name: str) -> Any: ...

    def write_value(self, name: str, value: object) -> None: ...


class _Section:
    def __init__(self, values: Values) -> None:
        self.values = values


class Stored(Generic[T]):
    """A row of the `settings` table, as JSON under the attribute's name. Reading and assigning go to the store."""

    def __init__(self, default: T) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, section: _Section, owner: type) -> T:
        value: T | None = section.values.read_value(self._name)
        return self._default if value is None else value

    def __set__(self, section: _Section, value: T) -> None:
        section.values.write_value(self._name, value)


class Settings(_Section):
    """The person's choices: `store.settings`."""

    language = Stored("")  # empty follows the system
    theme = Stored("")  # light or dark; empty follows the system
    search = Stored("")  # the search engine's address, with `{query}`; empty for the default
    start_page = Stored("")  # empty for the new tab
    reopen_tabs = Stored(True)
    camera = Stored[Mapping[str, Any] | None](None)  # a stored CameraChoice; None until the person has been asked
    prompts = Stored(True)  # whether to ask for ratings now and then
    catalog = Stored[str | None](None)  # the file that suggestions are drawn from
    excluded = Stored[Sequence[str]]([])  # domains that are never recorded
    excepted = Stored[Sequence[str]]([])  # digests of sites within those that are recorded all the same
    allowed_sites = Stored[Sequence[str]]([])  # signed in, yet titles, pictures and text are kept


class State(_Section):
    """What the program notes for itself: `store.state`."""

    user = Stored("")  # the random part of the person's pseudonym
    paused = Stored[bool | str](False)  # true, or the id of the one session that is paused
    signed_in = Stored[Sequence[str]]([])  # digests of sites
    tabs = Stored[Sequence[str]]([])
    front_tab = Stored(0)  # its place among `tabs`
    zoom = Stored[Mapping[str, float]]({})  # by host
    window = Stored("")  # its place and size, as Qt encodes them
    to_rate = Stored[Sequence[str]]([])  # sessions whose rating was put off
    prompted = Stored[Sequence[float]]([])  # the times of the latest prompts
    import_declined = Stored(False)  # the offer to import another browser's history
    topic_edits = Stored[Mapping[str, TopicEdit]]({})  # by a random key
    dismissed = Stored[Sequence[str]]([])  # addresses that are not to be suggested again
    forgetting = Stored[Sequence[Any]]([])  # what is left to do of a request to forget
    forgotten = Stored(0)  # counts the times that something was taken back; results from before are void
    recent_studies = Stored[Sequence[Mapping[str, str]]]([])  # opened at the desk, the latest first
    progress = Stored[Mapping[str, Any] | None](None)  # through a study

    def keep_tabs(self, is_kept: Callable[[str], bool]) -> None:
        """The same tab stays in front, if it is kept."""
        tabs = self.tabs
        self.front_tab = sum(map(is_kept, tabs[: self.front_tab]))
        self.tabs = list(filter(is_kept, tabs))
