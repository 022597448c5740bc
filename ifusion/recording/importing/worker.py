"""The process that reads and imports for the window. It sends the sites, waits for the choice, and imports."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from ifusion import i18n
from ifusion.i18n.translator import Translator
from ifusion.recording.importing.importer import Importer, Outcome, SiteCount
from ifusion.recording.importing.reading import read_history
from ifusion.store.folders import Folder
from ifusion.store.store import Store
from ifusion.worker import Channel


class Progress(NamedTuple):
    done: int
    total: int


Reply = list[SiteCount] | Progress | Outcome


def serve(channel: Channel[Collection[str], Reply], folder: Folder, path: Path, translator: Translator) -> None:
    i18n.activate(translator)
    with Store.join(folder) as store:
        importer = Importer(store, read_history(path, folder))
        channel.send(importer.sites())
        channel.send(importer.run(channel.receive(), lambda done, total: channel.send(Progress(done, total))))
