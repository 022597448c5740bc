"""Starts the browser engine for `ifusion doctor`, in a process of its own, since Qt ends one that it cannot serve."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Never

from ifusion.diagnostics.display import has_display
from ifusion.worker import Channel


@dataclass
class Trial:
    """How far the engine got."""

    import_error: str = ""
    versions: tuple[str, str] | None = None  # Chromium's, and that of its security fixes
    display: str = ""
    ran_page: bool = False
    sandbox_layers: int | None = None


def _confinement(process: int | str) -> tuple[int, int]:
    """How many system-call filters and process namespaces Linux has put around it."""
    lines = Path(f"/proc/{process}/status").read_text("utf-8", "replace").splitlines()
    fields = {name: value.split() for name, _, value in (line.partition(":") for line in lines)}
    return int(fields.get("Seccomp_filters", fields["Seccomp"])[0]), len(fields["NSpid"])


def _sandbox_layers(renderer: int) -> int:
    return sum(theirs > ours for theirs, ours in zip(_confinement(renderer), _confinement("self"), strict=True))


def try_engine(channel: Channel[Never, Trial], software_rendering: bool) -> None:
    """Reports after each step, since the next may end the process."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # Chromium's chatter would bury the findings
    if not has_display():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    try:
        from PySide6.QtCore import QEventLoop
        from PySide6.QtWebEngineCore import qWebEngineChromiumSecurityPatchVersion, qWebEngineChromiumVersion
        from PySide6.QtWebEngineWidgets import QWebEngineView

        from ifusion.ui.application import application
    except ImportError as error:
        channel.send(Trial(import_error=str(error)))
        return
    trial = Trial(versions=(str(qWebEngineChromiumVersion()), str(qWebEngineChromiumSecurityPatchVersion())))
    channel.send(trial)

    app = application(software_rendering)
    size = app.primaryScreen().size()
    trial.display = f"{app.platformName()}, {size.width()}×{size.height()}"
    channel.send(trial)

    view, loading = QWebEngineView(), QEventLoop()
    view.titleChanged.connect(lambda title: loading.exit(0) if title == "42" else None)
    view.renderProcessTerminated.connect(lambda: loading.exit(1))
    view.setHtml("<script>document.title = 6 * 7</script>")
    if loading.exec() == 0:
        if sys.platform == "linux":
            trial.sandbox_layers = _sandbox_layers(view.page().renderProcessPid())
        trial.ran_page = True
        channel.send(trial)
    os._exit(0)  # there is nothing to save, and a faulty engine may hang as it closes
