"""The recorded browser beside a bare QWebEngineView, and beside that view with rrweb's recorder. No camera."""

import os
import queue
import random
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import psutil

from ifusion.store.folders import Folder
from ifusion.store.store import Store
from ifusion.ui.capture.text_finder import IDLE_SECONDS
from tests.benchmarks.saved_pages import NONCE, POLICY, saved_pages
from tests.benchmarks.timing import Figure
from tests.end_to_end.desktop import Desktop
from tests.environments import ROOT
from tests.histories import fill
from tests.web import Web

RRWEB = "rrweb@2.0.0-alpha.4"
STAGES = ("drawn", "loaded", "laid-out", "task")
SIZES = (2_000, 50_000)
ROUNDS, SAVED, LOADS, STARTS, IDLE = 3, 20, 6, 13, 12

BARE = """
import os, sys
if os.geteuid() == 0:
    os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QApplication
application = QApplication()
view = QWebEngineView()
if sys.argv[2:]:
    from PySide6.QtWebEngineCore import QWebEngineScript
    script = QWebEngineScript()
    record = ";const events = []; rrweb.record({emit: (event) => events.push(JSON.stringify(event))})"
    script.setSourceCode(open(sys.argv[2]).read() + record)
    script.setInjectionPoint(QWebEngineScript.InjectionPoint.DocumentReady)
    script.setWorldId(0)
    view.page().profile().scripts().insert(script)
view.load(sys.argv[1])
view.resize(1272, 764)
view.show()
application.exec()
"""

# The program as it is, with a timer that prints the longest time that the window's thread spent between its ticks.
WATCHED = """
import sys, time
from PySide6.QtCore import QTimer
from ifusion.ui.application import application
from ifusion.cli.main import main
application()
state = {"last": None, "worst": 0}
def tick():
    now = time.perf_counter()
    if state["last"] and now - state["last"] > state["worst"]:
        state["worst"] = now - state["last"]
        print(state["worst"], flush=True)
    state["last"] = now
timer = QTimer(interval=2, timeout=tick)
QTimer.singleShot(2500, timer.start)
main(sys.argv[1:])
"""

# Each page reports its load, and moves on when a quick reader would. Until then it runs nothing but a timer, whose
# longest gap is the longest task in the page.
REPORT = (
    f"<script nonce={NONCE}>"
    + """
new PerformanceObserver((_, observer) => (observer.disconnect(), fetch("/drawn")))
  .observe({type: "paint", buffered: true});
addEventListener("load", () => {
  setTimeout(() => fetch(`/loaded?ms=${performance.getEntriesByType("navigation")[0].loadEventEnd}`));
  requestAnimationFrame(() => setTimeout(() => {
    fetch(`/laid-out?ms=${performance.now()}`);
    const [, round, number] = /(.*-turn-)(\\d+)$/.exec(location.pathname) ?? [];
    if (!round) return;
    let [last, longest] = [performance.now(), 0];
    const timer = setInterval(() => {
      [last, longest] = [performance.now(), Math.max(longest, performance.now() - last)];
    }, 2);
    setTimeout(async () => {
      clearInterval(timer);
      await fetch(`/task?ms=${longest}`);
      location.href = round + (Number(number) + 1);
    }, 1300 + 200 * Math.random());
  }));
});
</script>"""
)


def article(words):
    chance = random.Random(words)
    vocabulary = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 9))) for _ in range(3000)]

    def some(count):
        return " ".join(chance.choices(vocabulary, k=count))

    body = "".join(
        f"<p>{some(20)} <a href=/{n}>{some(2)}</a> {some(15)} <em>{some(3)}</em>." for n in range(words // 40)
    )
    return f"<!doctype html><title>Article</title><main style='max-width:45em'>{body}</main>{REPORT}"


def rrweb_script():
    folder = ROOT / ".environments" / "rrweb"
    script = folder / "package/dist/rrweb.min.js"
    if not script.exists() and shutil.which("npm"):
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["npm", "pack", "--silent", RRWEB], cwd=folder, check=True, capture_output=True)
        with tarfile.open(next(folder.glob("*.tgz"))) as archive:
            archive.extractall(folder, filter="data")
    return script if script.exists() else None


class Bench:
    def __init__(self, folder):
        self.desktop, self.web, self.folder = Desktop(), Web(), folder
        self.pages = {size: self.web.page(f"/article-{size}", article(size)) for size in SIZES}
        for stage in STAGES:
            self.web.answer(f"/{stage}", self._hear)

    def _hear(self, request):
        address = urlsplit(request.path)
        self.reports[address.path[1:]].put((time.perf_counter(), float(dict(parse_qsl(address.query)).get("ms", 0))))
        request.reply("")

    @contextmanager
    def running(self, who, url, data="usual"):
        ours = ["browse", url, "--camera", "none", "--data-dir", self.folder / data]
        arguments = {
            "ours": ["-m", "ifusion", *ours],
            "watched": ["-c", WATCHED, *ours],
            "bare": ["-c", BARE, url],
            "rrweb": ["-c", BARE, url, rrweb_script()],
        }[who]
        self.reports = {stage: queue.SimpleQueue() for stage in STAGES}
        self.began = time.perf_counter()
        options = {"env": self.desktop.environment, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([sys.executable, *arguments], **options) as program:
            try:
                yield program
            finally:
                program.terminate()
        time.sleep(0.3)

    def reached(self, stage):
        """When the next page got so far: by our clock, and in milliseconds since it was asked for."""
        return self.reports[stage].get(timeout=60)


def family(program):
    parent = psutil.Process(program.pid)
    return [parent, *parent.children(recursive=True)]


def megabytes(program):
    return sum(each.memory_full_info().pss for each in family(program)) / 1e6


def processor_seconds(program):
    """From the scheduler's own count, since the usual one moves in steps of 10 ms."""
    files = [file for each in family(program) for file in Path(f"/proc/{each.pid}/task").glob("*/schedstat")]
    return sum(int(file.read_text().split()[0]) for file in files) / 1e9


def timed_pages(bench, name, pages, programs):
    """Each page's median over the rounds, by program and stage. The first is shown twice, as it starts the program."""
    headers = {"Content_Type": "text/html; charset=utf-8", "Content_Security_Policy": POLICY}
    urls = [bench.web.page(f"/{name}-turn-{n}", page, **headers) for n, page in enumerate([pages[0], *pages])]
    rounds = defaultdict(list)
    for _ in range(ROUNDS):
        for who in programs:
            with bench.running(who, urls[0]):
                for stage in STAGES[1:]:
                    rounds[who, stage].append([bench.reached(stage)[1] for _ in urls][1:])
    return {key: [statistics.median(page) for page in zip(*times, strict=True)] for key, times in rounds.items()}


def page_loads(bench):
    peers = {"bare": "a bare view"} | ({"rrweb": "rrweb in a bare view"} if rrweb_script() else {})
    stages = {
        "laid-out": ("Page loaded and laid out", statistics.mean),
        "loaded": ("Page's load event", statistics.mean),
        "task": ("Longest task in the page once it is laid out", max),
    }
    inputs = {
        "saved": (f"{SAVED} saved news and blog pages", [page + REPORT.encode() for page in saved_pages(SAVED)]),
        "long": (f"{SIZES[-1]:,} words", [article(SIZES[-1])] * LOADS),
    }
    for name, (size, pages) in inputs.items():
        if not pages:
            print(f"Left out, as they are not in ../shared: {size}", file=sys.stderr)
            continue
        times = timed_pages(bench, name, pages, ("ours", *peers))
        for stage, (feature, summary) in stages.items():
            for who, peer in peers.items():
                ours, theirs = (summary(times[each, stage]) for each in ("ours", who))
                yield Figure(f"{feature} (window)", size, ours, "ms", peer, theirs)


def starts(bench, stored):
    times = defaultdict(list)
    for _ in range(STARTS):
        for who, data in (("bare", "usual"), *(("ours", data) for data in stored)):
            with bench.running(who, bench.pages[SIZES[0]], data):
                for stage in ("drawn", "loaded"):
                    times[stage, who, data].append(bench.reached(stage)[0] - bench.began)
    for stage in ("drawn", "loaded"):
        bare = statistics.median(times[stage, "bare", "usual"])
        for data, size in stored.items():
            ours = statistics.median(times[stage, "ours", data])
            yield Figure(f"Start to first page {stage} (window)", size, ours, "s", "a bare view", bare)


def at_rest(bench, size):
    memory, working, share = {}, {}, {}
    for who in ("ours", "bare"):
        with bench.running(who, bench.pages[SIZES[0]], "large") as program:
            bench.reached("loaded")
            time.sleep(IDLE_SECONDS / 2)
            working[who] = megabytes(program)
            time.sleep(IDLE_SECONDS)
            before = processor_seconds(program)
            time.sleep(IDLE)
            share[who] = 100 * (processor_seconds(program) - before) / IDLE
            memory[who] = megabytes(program)
    yield Figure("Memory of all processes (window)", size, memory["ours"], "MB", "a bare view", memory["bare"])
    yield Figure(
        "Memory while the main text is found (window)", size, working["ours"], "MB", "a bare view", working["bare"]
    )
    yield Figure("Idle, beyond a bare view (window)", size, share["ours"] - share["bare"], "% of a core")


def longest_stall(bench, size):
    desktop = bench.desktop
    with bench.running("watched", bench.pages[SIZES[0]], "large") as program:
        bench.reached("loaded")
        time.sleep(3)
        for words in SIZES * 2:
            desktop.key("ctrl+l")
            desktop.xdotool("type", "--delay", 40, f"{bench.pages[words]}?{random.random():.3f}")
            desktop.key("Delete", "Return")
            bench.reached("loaded")
            desktop.point(500, 400)
            time.sleep(1)
            desktop.wheel(10)
            desktop.key("ctrl+d")
            time.sleep(2)
        program.kill()
        worst = float(program.stdout.read().split()[-1])
    yield Figure("Longest stall while typing, loading and scrolling (window)", size, 1000 * worst, "ms")


def figures():
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
    with tempfile.TemporaryDirectory() as folder:
        stored = {"usual": "1,000 views stored", "large": "100,000 views stored"}
        for name, views in zip(stored, (1_000, 100_000), strict=True):
            with Store.open(Folder.personal(Path(folder, name))) as store:
                fill(store, views)
        bench = Bench(Path(folder))
        try:
            yield from starts(bench, stored)
            yield from page_loads(bench)
            yield from at_rest(bench, stored["large"])
            yield from longest_stall(bench, stored["large"])
        finally:
            bench.desktop.close()
            bench.web.close()
