"""How iFusion's own scripts get into pages."""

from PySide6.QtWebEngineCore import QWebEngineScript

OUR_WORLD = QWebEngineScript.ScriptWorldId.ApplicationWorld  # all share it, since each world costs a frame a context


def frame_script(name: str, source: str) -> QWebEngineScript:
    """It runs in every frame, before the page's own scripts and out of their sight."""
    script = QWebEngineScript()
    script.setName(name)
    script.setSourceCode(source)
    script.setInjectionPoint(QWebEngineScript.InjectionPoint.DocumentCreation)
    script.setWorldId(OUR_WORLD)
    script.setRunsOnSubFrames(True)
    return script
