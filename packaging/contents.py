"""What may be in the self-contained app, and the check that nothing else got in."""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path, PurePath

from ifusion.diagnostics.system import DESKTOP_LIBRARIES, RARER_LIBRARIES
from ifusion.i18n.catalogs import languages

# Qt offers all of these under the LGPL. Charts, Graphs, Quick 3D, Virtual Keyboard and others are GPL only.
QT_BINDINGS = {
    "Positioning",  # never imported, but PyInstaller collects its plug-ins only with it
    *("Core", "DBus", "Gui", "Network", "OpenGL", "PrintSupport", "Qml", "Quick", "QuickWidgets", "Svg"),
    *("Test", "WebChannel", "WebEngineCore", "WebEngineWidgets", "Widgets"),
}
QT_LIBRARIES = QT_BINDINGS | {"QmlMeta", "QmlModels", "QmlWorkerScript", "WaylandClient", "XcbQpa"}
_QT_PLUGINS = re.compile(
    r"""iconengines/ | printsupport/ | styles/ | xcbglintegrations/ | wayland-decoration-client/
    | position/(lib)?qtposition_(cl|geoclue2|winrt)\.
    | imageformats/(lib)?q(gif|ico|jpeg|svg|webp)\.
    | platforms/(lib)?q(cocoa|offscreen|wayland|windows|xcb)\.
    | platforminputcontexts/lib(compose|ibus) | platformthemes/libqxdgdesktopportal
    | wayland-graphics-integration-client/libqt-plugin-wayland-egl | wayland-shell-integration/libxdg-shell""",
    re.VERBOSE,
)
_QT_FILE = re.compile(r"(?:lib)?Qt6?([A-Z0-9]\w*)(?:\.framework|\.dll|\.pyd|\.abi3\.so|\.so[.\d]*)")
_GPL_ONLY = re.compile(r"_?(lib)?(readline|gdbm|x264|x265|xvidcore|postproc|rubberband|vidstab|fftw3)(?![a-z])")
_GPL_FFMPEG = re.compile(rb"libav(util|codec|format) license: (GPL|nonfree)")

# Installed for the tests, or with Python, and reached only by other libraries' optional imports.
UNUSED_MODULES = [
    *(
        "_curses",
        "_dbm",
        "_gdbm",
        "_pytest",
        "curses",
        "hypothesis",
        "lightgbm",
        "mypy",
        "pomegranate",
    ),
    *("pytest", "readline", "requests", "setuptools", "skimage", "sklearn", "tkinter", "torch", "yaml"),
    *("dateparser", "tzlocal"),  # trafilatura needs them only for a page's date
    *(f"pyarrow.{part}" for part in ("_azurefs", "_flight", "_gcsfs", "_s3fs", "_substrait", "flight", "tests")),
]
_UNUSED_FILES = re.compile(
    r"""pyarrow/(include|includes|src|tests)/ | .*arrow_(azure|flight|gcs|python_flight|s3)\b
    | pyarrow/(_azurefs|_flight|_gcsfs|_s3fs|_substrait)\. | .*\.(pxd|pxi|pyi|pyx)$ | cv2/data/
    | .*qtwebengine_devtools | matplotlib/mpl-data/(images|sample_data)/""",
    re.VERBOSE,
)

# Python's own needs, whose versions differ between Linux systems.
_PYTHON_LIBRARIES = re.compile(r"lib(python3|bz2|crypto|ffi|lzma|mpdec|sqlite3|ssl|uuid)\b")
# A carried copy of these would clash with the system's graphics drivers, which load into the same process.
_SYSTEM_RUNTIME = re.compile(r"ld-linux|lib(c|dl|gcc_s|m|mvec|pthread|resolv|rt|stdc\+\+|util|wayland-\w+|z)\.so")


def _foreign_qt(name: PurePath) -> bool:
    return any((match := _QT_FILE.fullmatch(part)) and match[1] not in QT_LIBRARIES for part in name.parts)


def from_linux_system(name: str, source: str) -> bool:
    """Whether PyInstaller found this library on the building computer, outside Python and its packages."""
    is_library = re.fullmatch(r"lib[^/]*\.(so[.\d]*|chk)", name) and Path(source).is_absolute()
    return sys.platform == "linux" and bool(is_library) and "site-packages" not in source


def wanted(name: str, source: str) -> bool:
    """Of a file that PyInstaller collected: by its place in the app, and where it came from or links to."""
    if from_linux_system(name, source):
        return name in RARER_LIBRARIES or bool(_PYTHON_LIBRARIES.match(name))
    place = PurePath(name).as_posix()
    if place.startswith("PySide6/") and place.endswith(".qm"):
        catalog, _, language = PurePath(name).stem.partition("_")
        return catalog in ("qtbase", "qtwebengine") and language.replace("_", "-") in languages()
    _, is_plugin, plugin = place.partition("/plugins/")
    if is_plugin and place.startswith("PySide6/"):
        return bool(_QT_PLUGINS.match(plugin))
    return not (_foreign_qt(PurePath(name)) or _foreign_qt(PurePath(source)) or _UNUSED_FILES.match(place))


def licence_faults(app: Path) -> Iterator[str]:
    for path in sorted(app.rglob("*")):
        name = path.relative_to(app)
        if _foreign_qt(name):
            yield f"{name} is a Qt module that is not on the list of LGPL modules in use"
        elif _GPL_ONLY.match(path.name):
            yield f"{name} is offered under the GPL only"
        elif re.search("avutil|avcodec|avformat|ffmpeg", path.name) and _holds_gpl_ffmpeg(path):
            yield f"{name} is a GPL build of FFmpeg"


def _holds_gpl_ffmpeg(path: Path) -> bool:
    return path.is_file() and bool(_GPL_FFMPEG.search(path.read_bytes()))


def missing_libraries(app: Path) -> Iterator[str]:
    """On Linux, what the app links to but neither carries nor can expect of every desktop.

    Trying the app would not show these, since the computer that built it has them.
    """
    files = [path for path in app.rglob("*") if path.is_file()]
    known = {path.name for path in files} | DESKTOP_LIBRARIES.keys()
    for path in files:
        with path.open("rb") as file:
            if path.is_symlink() or file.read(4) != b"\x7fELF":
                continue
        headers = subprocess.run(["objdump", "-p", path], capture_output=True, text=True, check=True).stdout
        for needed in re.findall(r"NEEDED +(\S+)", headers):
            if needed not in known and not _SYSTEM_RUNTIME.match(needed) and needed != "libcups.so.2":  # to print
                yield f"{path.relative_to(app)} needs {needed}, which a desktop may lack"
