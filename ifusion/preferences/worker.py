"""Works out preferences in a child process, so that the window never waits."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ifusion import i18n
from ifusion.errors import IFusionError
from ifusion.i18n.translator import Translator
from ifusion.preferences.types import FoundPages, PageQuery, RatingCandidate, Summary
from ifusion.store.database import DamagedError
from ifusion.store.folders import Folder
from ifusion.store.store import Store
from ifusion.worker import Channel

if TYPE_CHECKING:
    from ifusion.preferences.summary import Preferences


@dataclass(frozen=True)
class Learn:
    """Bring the model up to date. The answer is the request itself."""


@dataclass(frozen=True)
class Summarise:
    """Answered by Summarised."""


@dataclass(frozen=True)
class Nominate:
    """Answered by Nominated."""


@dataclass(frozen=True)
class Summarised:
    summary: Summary
    is_whole: bool = True  # if not, the whole one follows


@dataclass(frozen=True)
class Nominated:
    candidates: list[RatingCandidate]


@dataclass(frozen=True)
class Failed:
    message: str
    is_damage: bool = False


@dataclass(frozen=True)
class Reply:
    """Of several requests of one kind that are waiting, only the last is worked out."""

    settles: int
    answer: "PreferencesReply"


PreferencesRequest = Learn | Summarise | Nominate | PageQuery
PreferencesReply = Learn | Summarised | Nominated | FoundPages | Failed


_MOST_URGENT_FIRST = (PageQuery, Nominate, Learn, Summarise)


def serve(channel: Channel[PreferencesRequest, Reply], folder: Folder, translator: Translator) -> None:
    from ifusion.preferences.summary import Preferences

    i18n.activate(translator)
    preferences = Preferences()
    latest: dict[type, PreferencesRequest] = {}
    waiting: Counter[type] = Counter()
    while True:
        while not latest or channel.has_request():
            request = channel.receive()
            latest[type(request)] = request
            waiting[type(request)] += 1
        kind = min(latest, key=_MOST_URGENT_FIRST.index)
        channel.send(Reply(waiting.pop(kind), _answer(latest.pop(kind), preferences, folder, channel)))


def _answer(
    request: PreferencesRequest, preferences: "Preferences", folder: Folder, channel: Channel[PreferencesRequest, Reply]
) -> PreferencesReply:
    """The store is open only meanwhile, so an idle child keeps nobody from deleting the folder."""
    try:
        with Store.join(folder) as store:
            if isinstance(request, PageQuery):
                return preferences.find(store, request)
            if isinstance(request, Nominate):
                return Nominated(preferences.candidates(store))
            if isinstance(request, Summarise):
                if outline := preferences.outline(store):
                    channel.send(Reply(0, Summarised(outline, is_whole=False)))
                return Summarised(preferences.summary(store))
            preferences.learn(store)
            return request
    except IFusionError as error:
        return Failed(str(error), isinstance(error, DamagedError))
