"""Checks what iFusion needs from this computer, by really using each part, and says how to put it right."""

import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Literal

from ifusion.diagnostics import system
from ifusion.diagnostics.display import has_display
from ifusion.diagnostics.engine_age import engine_notice
from ifusion.errors import IFusionError
from ifusion.gaze.camera import Camera, check_source, parse_camera
from ifusion.gaze.samples import Reason
from ifusion.i18n import tr
from ifusion.store.database import DamagedError
from ifusion.store.folders import Folder
from ifusion.store.repair import is_sound, repair
from ifusion.store.store import Store
from ifusion.ui.doctor.engine_trial import Trial, try_engine
from ifusion.worker import WorkerProcess

_PATIENCE = 90.0  # seconds for the engine or the camera to answer
_LOW_SPACE = 500e6
_REINSTALL = "Install iFusion again. Your data is kept elsewhere, and stays."
_PYTHON_LIBRARIES = (
    *(
        "clevercsv",
        "cv2",
        "jinja2",
        "matplotlib.figure",
        "pandas",
        "pdfminer.converter",
        "psutil",
        "pyarrow.parquet",
        "pydantic",
        "pyrage",
    ),
    *("pyreadstat", "python_calamine", "scipy.stats", "pdfminer.converter", "psutil", "tomlkit", "xlsxwriter"),
)


@dataclass(frozen=True)
class Diagnosis:
    level: Literal["ok", "note", "problem"]  # with a note, iFusion still works
    topic: str
    text: str
    remedy: str = ""


def check_libraries() -> Iterator[Diagnosis]:
    faults = []
    if missing := system.missing_parts():
        faults.append((f"This system lacks {', '.join(missing)}.", system.how_to_install(missing)))
    for name in _PYTHON_LIBRARIES:
        try:
            import_module(name)
        except ImportError as error:
            faults.append((f"{name} does not load: {error}", _REINSTALL))
    yield from [Diagnosis("problem", "Libraries", *fault) for fault in faults] or [
        Diagnosis("ok", "Libraries", "All load.")
    ]


def check_browser(software_rendering: bool) -> Iterator[Diagnosis]:
    worker = WorkerProcess(try_engine, software_rendering)
    trial = [Trial(), *worker.collect(_PATIENCE)][-1]

    if trial.versions is None:
        cause = trial.import_error or worker.failure or "it gave no answer"
        yield Diagnosis(
            "problem", "Browser", f"Qt does not load: {cause}", f"Add any library named above. {_REINSTALL}"
        )
        return
    if not trial.display:
        remedy = "Start iFusion from your desktop, and check DISPLAY, WAYLAND_DISPLAY and QT_QPA_PLATFORM."
        yield Diagnosis("problem", "Display", "It could not be opened.", remedy)
        return
    if has_display():
        yield Diagnosis("ok", "Display", trial.display)
    else:
        remedy = "To browse, start iFusion from a desktop. Tables and `ifusion demo --scripted` need none."
        yield Diagnosis("note", "Display", "There is none.", remedy)

    version, security_version = trial.versions
    if not trial.ran_page:
        remedy = "Try --software-rendering, and start iFusion outside any container or sandbox of your own."
        yield Diagnosis("problem", "Browser", f"Chromium {version} could not run a page.", remedy)
        return
    notice = engine_notice(security_version)
    text = f"Chromium {version}, with security fixes up to {security_version}."
    yield Diagnosis("note" if notice else "ok", "Browser", text, notice or "")
    if trial.sandbox_layers is not None:
        yield _sandbox(trial.sandbox_layers)


def _sandbox(layers: int) -> Diagnosis:
    if layers == 0:
        remedy = "Browse as an ordinary user, not as root, and without QTWEBENGINE_DISABLE_SANDBOX."
        return Diagnosis("note", "Sandbox", "Pages are not sandboxed.", remedy)
    if layers == 1:
        remedy = "An administrator can allow user namespaces for iFusion; on Ubuntu, with an AppArmor profile."
        return Diagnosis("note", "Sandbox", "Pages have one of their sandbox's two layers.", remedy)
    return Diagnosis("ok", "Sandbox", "Pages are sandboxed.")


def check_camera(choice: str | None) -> Iterator[Diagnosis]:
    """The camera is optional, so a fault is a problem only if that camera was asked for."""
    try:
        source = parse_camera("0" if choice is None else choice)
        check_source(source)
    except IFusionError as error:
        yield Diagnosis("problem", "Camera", str(error))
        return
    if source is None:
        yield Diagnosis("ok", "Camera", "Not tried, as asked.")
        return
    camera = Camera(source)
    camera.want("sampling")
    reason = str(Reason.STARTING)
    give_up = time.monotonic() + _PATIENCE
    while reason == Reason.STARTING and time.monotonic() < give_up:
        time.sleep(0.02)
        reason = next((sample["reason"] for sample in camera.poll()), reason)
    camera.close()
    if reason in ("", Reason.NO_FACE, Reason.EYES_SHUT):
        yield Diagnosis("ok", "Camera", f"It works. {tr(f'camera.{reason}') if reason else 'A face is in view.'}")
    else:
        advice = tr(f"camera.{reason}")
        level: Literal["note", "problem"] = "note" if choice is None else "problem"
        yield Diagnosis(level, "Camera", advice, "Without a camera all else works, and concentration is left empty.")


def _verify(folder: Folder) -> None:
    with Store.join(folder) as store:
        if not is_sound(store.sql):
            raise DamagedError(folder.database)


def _check_store(folder: Folder) -> Iterator[Diagnosis]:
    try:
        _verify(folder)
    except (IFusionError, sqlite3.Error) as error:
        yield Diagnosis("problem", "Data", str(error))


def repair_personal(data_dir: Path) -> Iterator[Diagnosis]:
    """Does nothing unless the database is damaged."""
    folder = Folder.personal(data_dir)
    if folder.database.is_file():
        try:
            _verify(folder)
        except DamagedError:
            yield Diagnosis("note", "Repair", str(repair(folder)))


def check_data(data_dir: Path) -> Iterator[Diagnosis]:
    """Makes no folder and takes no lock, so it can run while iFusion is open."""
    root = data_dir.absolute()
    try:
        nearest = next(folder for folder in (root, *root.parents) if folder.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    except (OSError, StopIteration) as error:
        cause = getattr(error, "strerror", "there is no such drive")
        yield Diagnosis("problem", "Data", f"{root} cannot be written: {cause}.", "Choose another with --data-dir.")
        return
    places = (root / "personal", *root.glob("studies/*/*"))
    folders = [folder for folder in (Folder(root, place) for place in places) if folder.database.is_file()]
    faults = [finding for folder in folders for finding in _check_store(folder)]
    free = shutil.disk_usage(nearest).free
    if free < _LOW_SPACE:
        faults.append(Diagnosis("note", "Data", f"Only {free / 1e6:.0f} MB is free for {root}.", "Make some room."))
    state = "Its databases are sound." if folders else "Nothing is recorded yet."
    yield from faults or [Diagnosis("ok", "Data", f"{root} can be written, with {free / 1e9:.1f} GB free. {state}")]
