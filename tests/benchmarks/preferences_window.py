"""The part of the preferences benchmark that runs in a window."""

import json
import statistics
import sys
import time
from pathlib import Path

import psutil


def screen(data):
    from PySide6.QtCore import QEventLoop, QTimer

    from ifusion.store.folders import Folder
    from ifusion.store.store import Store
    from ifusion.ui.shell import Shell

    shell, store = Shell(), Store.join(Folder.personal(Path(data)))
    shell.show()
    store.settings.excluded = ["other.example"]  # puts the stored summary out of date
    began = time.perf_counter()
    from ifusion.ui.preferences.controller import show_preferences
    from ifusion.ui.preferences.worker import PreferencesWorker

    shown = show_preferences(shell, store, PreferencesWorker(shell, store), shell.close)
    shell.grab()
    assert shown.overview.list.pages.rows
    found = {"opening": time.perf_counter() - began, "stall": 0, "memory": 0}

    loop, ticks = QEventLoop(), [time.perf_counter()]

    def tick():
        found["stall"] = max(found["stall"], time.perf_counter() - ticks[-1])
        if len(ticks) % 10 == 0:
            found["memory"] = max(found["memory"], *(each.memory_info().rss for each in psutil.Process().children()), 0)
        ticks.append(time.perf_counter())
        if not shown.status.text():
            loop.quit()

    timer = QTimer(interval=5, timeout=tick)
    timer.start()
    loop.exec()
    shell.close()
    return found


def page():
    from PySide6.QtCore import QEventLoop
    from PySide6.QtWebEngineWidgets import QWebEngineView

    from ifusion.resources import resource_path

    source = "".join(
        resource_path("capture", f"{name}.js").read_text("utf-8") for name in ("dom", "outline", "content")
    )
    article = resource_path("data", "demo", "voyager.html")
    paragraphs = "".join(f"<p>{part.partition('</p>')[0]}</p>" for part in article.read_text("utf-8").split("<p>")[1:])
    timed = """const steps = readVisible(document.body, () => {}); let step; while (!(step = steps.next()).done);
        const began = performance.now(); readContent(step.value.passages, document.body, 1e9);"""
    view, loop, found = QWebEngineView(), QEventLoop(), {}
    view.loadFinished.connect(loop.quit)
    view.show()
    for words in (5_000, 50_000):
        times = []
        for _ in range(5):
            view.setHtml(
                f"{paragraphs}<a href='https://other.example/'>Another page</a>" * (words // len(paragraphs.split()))
            )
            loop.exec()
            script = f"{source}; {{ {timed} performance.now() - began }}"
            view.page().runJavaScript(script, 1, lambda taken, times=times: (times.append(taken), loop.quit()))
            loop.exec()
        found[f"{words:,}"] = statistics.median(times)
    return found


if __name__ == "__main__":
    from ifusion.ui.application import application

    application()
    print(json.dumps({"screen": screen, "page": page}[sys.argv[1]](*sys.argv[2:])))
