"""The analysis process itself."""

from collections import Counter
from typing import TYPE_CHECKING

from ifusion.errors import IFusionError
from ifusion.preferences.shapes import Query
from ifusion.sessions.analysis import Answer, Failed, Learn, Nominate, Nominated, Reply, Request, Summarise, Summarised
from ifusion.store.database import DamagedError
from ifusion.store.folders import Folder
from ifusion.store.store import Store
from ifusion.worker import Channel

if TYPE_CHECKING:
    from ifusion.preferences.summary import Preferences

_MOST_URGENT_FIRST = (Query, Nominate, Learn, Summarise)


def serve(channel: Channel[Request, Reply], folder: Folder) -> None:
    from ifusion.preferences.summary import Preferences

    preferences = Preferences()
    latest: dict[type, Request] = {}
    waiting: Counter[type] = Counter()
    while True:
        while not latest or channel.has_request():
            request = channel.receive()
            latest[type(request)] = request
            waiting[type(request)] += 1
        kind = min(latest, key=_MOST_URGENT_FIRST.index)
        channel.send(Reply(waiting.pop(kind), _answer(latest.pop(kind), preferences, folder, channel)))


def _answer(request: Request, preferences: "Preferences", folder: Folder, channel: Channel[Request, Reply]) -> Answer:
    """The store is open only meanwhile, so an idle child keeps nobody from deleting the folder."""
    try:
        with Store.join(folder) as store:
            if isinstance(request, Query):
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
