# PyInstaller's recipe for all three systems. build_app.py runs it, after making the icon.
import os
import pkgutil
import shutil
import sys
from pathlib import Path

import PySide6
from PyInstaller.utils.hooks import collect_data_files

HERE = Path(SPECPATH)
ROOT = HERE.parent
WORK = Path(workpath).parent
sys.path.insert(0, str(HERE))

import contents
from notices import write_notices

from ifusion import __version__
from ifusion.resources import PACKED_SUFFIX

# Commands, child processes and the Python API are imported by name, so every module is listed.
package = [path.relative_to(ROOT) for path in (ROOT / "ifusion").rglob("*.*") if "__pycache__" not in path.parts]
modules = [".".join(path.with_suffix("").parts) for path in package if path.suffix == ".py" and path.stem[:2] != "__"]
qt_modules = [module.name for module in pkgutil.iter_modules(PySide6.__path__) if module.name.startswith("Qt")]

found = Analysis(
    [str(HERE / "entry.py")],
    pathex=[str(ROOT)],
    hiddenimports=[*modules, "PySide6.QtOpenGL", "PySide6.QtPositioning", "PySide6.QtQml", "PySide6.QtQuick"],
    hookspath=[str(HERE / "hooks")],
    datas=[(str(ROOT / path), str(path.parent)) for path in package if path.suffix != ".py"]
    + [(str(ROOT / folder), f"ifusion/assets/{folder}") for folder in ("capture", "data", "models")]
    + collect_data_files("pdfminer")
    + collect_data_files("publicsuffixlist")
    + collect_data_files("stopwordsiso")
    + collect_data_files("trafilatura")
    + collect_data_files("wordfreq", includes=["data/small_*"]),
    excludes=contents.UNUSED_MODULES + [f"PySide6.{name}" for name in qt_modules if name[2:] not in contents.QT_BINDINGS],
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
)
files = [(name, source, kind) for name, source, kind in found.binaries + found.datas if contents.wanted(name, source)]

shutil.rmtree(WORK / "licences", ignore_errors=True)
write_notices(
    WORK / "licences",
    sources=[source for _, source, _ in [*files, *found.pure]],
    system_libraries=[source for name, source, _ in files if contents.from_linux_system(name, source)],
)
if sys.platform == "linux":
    files.append(("desktop/xdg-open", str(HERE / "linux" / "xdg-open"), "DATA"))
if sys.platform == "darwin":  # nothing can be added to a bundle once it is signed
    files += Tree(str(WORK / "licences"), prefix="licences")

archive = PYZ(found.pure)


def program(name, console):
    return EXE(
        archive,
        found.scripts,
        [("X utf8", None, "OPTION")],
        exclude_binaries=True,
        name=name,
        console=console,
        upx=False,
        icon=None if sys.platform == "linux" else str(WORK / "icon.png"),
        codesign_identity=os.environ.get("MACOS_SIGNING_IDENTITY") or None,
        entitlements_file=str(HERE / "macos" / "entitlements.plist"),
    )


programs = [program("ifusion", console=sys.platform == "linux")]
if sys.platform == "win32":  # there a program has either a console or none, whoever starts it
    programs.append(program("ifusion-console", console=True))
folder = COLLECT(*programs, files, name="iFusion", upx=False)

if sys.platform == "darwin":
    study_type = "org.ifusion.study"
    BUNDLE(
        folder,
        name="iFusion.app",
        icon=str(WORK / "icon.png"),
        bundle_identifier="org.ifusion.iFusion",
        version=__version__,
        info_plist={
            "LSMinimumSystemVersion": "15.0",
            "NSPrincipalClass": "NSApplication",
            "NSCameraUsageDescription": "If you agree, iFusion measures whether you are looking at the screen. "
            "The pictures are never saved or sent.",
            "NSMicrophoneUsageDescription": "Only for a site that you allow to use it. iFusion itself never listens.",
            # macOS ends an app that touches these without a reason given here, and Chromium does on sign-in pages.
            "NSBluetoothAlwaysUsageDescription": "Some sign-in pages look for a security key or a phone nearby. "
            "iFusion itself never uses Bluetooth.",
            **dict.fromkeys(
                (f"NSLocation{when}UsageDescription" for when in ("", "WhenInUse", "AlwaysAndWhenInUse")),
                "Only for a site that you allow to know it. iFusion itself never records your location.",
            ),
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "iFusion study",
                    "CFBundleTypeRole": "Viewer",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [study_type],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": study_type,
                    "UTTypeDescription": "iFusion study",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": [PACKED_SUFFIX[1:]]},
                }
            ],
        },
    )
