"""Where other browsers keep their profiles. Nothing here opens a history."""

import configparser
import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ifusion.errors import InputError
from ifusion.i18n import tr

FIREFOX = "Firefox"
_CHROMIUM_FILE, _FIREFOX_FILE = "History", "places.sqlite"
_BRAVE = "BraveSoftware/Brave-Browser*"
# Patterns below the home folder, or below the folder that a variable names. The stars take in betas and nightlies.
_PLACES = {
    "linux": {
        "Chrome": ["$XDG_CONFIG_HOME/google-chrome*", ".var/app/com.google.Chrome*/config/google-chrome*"],
        "Edge": ["$XDG_CONFIG_HOME/microsoft-edge*", ".var/app/com.microsoft.Edge*/config/microsoft-edge*"],
        "Brave": [
            f"$XDG_CONFIG_HOME/{_BRAVE}",
            f".var/app/com.brave.Browser/config/{_BRAVE}",
            f"snap/brave/current/.config/{_BRAVE}",
        ],
        "Chromium": [
            "$XDG_CONFIG_HOME/chromium",
            ".var/app/org.chromium.Chromium/config/chromium",
            "snap/chromium/common/chromium",
        ],
        FIREFOX: [
            ".mozilla/firefox*",
            "$XDG_CONFIG_HOME/mozilla/firefox*",
            ".var/app/org.mozilla.firefox/.mozilla/firefox",
            ".var/app/org.mozilla.firefox/config/mozilla/firefox",
            "snap/firefox/common/.mozilla/firefox",
        ],
    },
    "win32": {
        "Chrome": ["$LOCALAPPDATA/Google/Chrome*/User Data"],
        "Edge": ["$LOCALAPPDATA/Microsoft/Edge*/User Data"],
        "Brave": [f"$LOCALAPPDATA/{_BRAVE}/User Data"],
        "Chromium": ["$LOCALAPPDATA/Chromium/User Data"],
        FIREFOX: [
            "$APPDATA/Mozilla/Firefox",
            "$LOCALAPPDATA/Packages/Mozilla.Firefox*/LocalCache/Roaming/Mozilla/Firefox",
        ],
    },
    "darwin": {
        "Chrome": ["Library/Application Support/Google/Chrome*"],
        "Edge": ["Library/Application Support/Microsoft Edge*"],
        "Brave": [f"Library/Application Support/{_BRAVE}"],
        "Chromium": ["Library/Application Support/Chromium"],
        FIREFOX: ["Library/Application Support/Firefox"],
    },
}
_USUAL = {"XDG_CONFIG_HOME": ".config", "LOCALAPPDATA": "AppData/Local", "APPDATA": "AppData/Roaming"}
_NOBODYS = ("System Profile", "Guest Profile")


@dataclass(frozen=True)
class Profile:
    browser: str
    name: str
    history: Path


def find_profiles(system: str = sys.platform, environment: Mapping[str, str] = os.environ) -> list[Profile]:
    """The one that was used last comes first."""
    found: dict[Path, tuple[float, Profile]] = {}
    for browser, patterns in _PLACES.get(system, _PLACES["linux"]).items():
        for pattern in patterns:
            with suppress(OSError):  # as when macOS keeps one program out of another's folder
                for folder in _matching(pattern, environment):
                    for history, name in _profiles_in(folder).items():
                        found.setdefault(history.resolve(), (history.stat().st_mtime, Profile(browser, name, history)))
    return [profile for _, profile in sorted(found.values(), key=lambda each: -each[0])]


def history_file(path: Path) -> Path:
    """Of a profile's folder, or of a browser's folder with one profile. A file stands for itself."""
    if path.is_file():
        return path
    if not path.is_dir():
        raise InputError(tr("importing.missing"), path)
    found = [path / name for name in (_CHROMIUM_FILE, _FIREFOX_FILE) if (path / name).is_file()]
    match found or list(_profiles_in(path)):
        case [only]:
            return only
        case []:
            raise InputError(tr("importing.no_history"), path)
        case several:
            raise InputError(tr("importing.several", files=", ".join(map(str, several))), path)


def chromium_browser(history: Path) -> str:
    """Their files are alike, so only the folder tells them apart."""
    folders = " ".join(history.resolve().parts[-5:-2]).lower().replace("-", " ").split()
    return next((name for name in ("Brave", "Edge", "Chrome") if name.lower() in folders), "Chromium")


def _matching(pattern: str, environment: Mapping[str, str]) -> Iterator[Path]:
    base = Path.home()
    if pattern.startswith("$"):
        variable, _, pattern = pattern[1:].partition("/")
        base /= environment.get(variable) or _USUAL[variable]
    return base.glob(pattern)


def _profiles_in(folder: Path) -> dict[Path, str]:
    """Each history file, with its profile's name."""
    patterns = f"*/{_CHROMIUM_FILE}", f"*/{_FIREFOX_FILE}", f"Profiles/*/{_FIREFOX_FILE}"
    names = {file: file.parent.name for pattern in patterns for file in sorted(folder.glob(pattern))}
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):  # the folder's name will do
        for inside, about in json.loads((folder / "Local State").read_bytes())["profile"]["info_cache"].items():
            names[folder / inside / _CHROMIUM_FILE] = str(about["name"])
    with suppress(configparser.Error, ValueError):
        listed = configparser.ConfigParser(interpolation=None)
        listed.read(folder / "profiles.ini", "utf-8-sig")
        for section in filter(lambda each: "Path" in each, listed.values()):
            names[folder / section["Path"] / _FIREFOX_FILE] = section.get("Name", section["Path"])
    return {file: name for file, name in names.items() if file.is_file() and file.parent.name not in _NOBODYS}
