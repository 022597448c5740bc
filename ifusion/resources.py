"""Finds the files that come with the program, and a study that a researcher put beside the app."""

import sys
from pathlib import Path

PACKED_SUFFIX = ".ifstudy"
_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent


def resource_path(*parts: str) -> Path:
    return _ROOT.joinpath(*parts)


def bundled_study() -> Path | None:
    """The packed study next to the program, or on macOS next to its bundle, if there is exactly one."""
    if not getattr(sys, "frozen", False):
        return None
    program = Path(sys.executable).resolve()
    app = next((folder for folder in program.parents if folder.suffix == ".app"), program)
    # Archives made on macOS hold a hidden "._" twin of each file.
    studies = [path for path in app.parent.glob(f"[!.]*{PACKED_SUFFIX}") if path.is_file()]
    return studies[0] if len(studies) == 1 else None
