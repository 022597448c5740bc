"""Web programs that others wrote, each installed once under .environments and served on this computer.

    with serve("mediawiki") as site:
        reader.open(site.address("Rivers"))

All but Python's docs show the articles of `ARTICLES`. A content security policy keeps each off the network.
Debian's packages are unpacked, not installed, which would start a web server. Their versions are the system's.
"""

import inspect
import json
import os
import random
import shutil
import subprocess
import sys
import tarfile
import tempfile
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.end_to_end.desktop import wait_for
from tests.environments import ROOT, reference_python

WIKI_USER, WIKI_PASSWORD = "Reader", "only-for-these-tests"
OWN_SITE_ONLY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
SECTIONS, PARAGRAPHS = ("Origins", "Seasons", "Travel", "Trade", "Outlook"), 4

_SUBJECTS = ("the old surveyor", "a patient traveller", "the village council", "every careful farmer", "the harbour")
_VERBS = ("described", "measured", "remembered", "slowly changed", "depended on", "argued about")
_PLACES = ("near the northern border", "during the long winter", "before the railway came", "in most of the valley")


def _article(title):
    chance = random.Random(title)

    def sentence():
        subject, verb, place = (chance.choice(words) for words in (_SUBJECTS, _VERBS, _PLACES))
        return f"{subject} {verb} the {title.lower()} {place}, and {chance.choice(_SUBJECTS)} agreed.".capitalize()

    return {name: [" ".join(sentence() for _ in range(4)) for _ in range(PARAGRAPHS)] for name in SECTIONS}


ARTICLES = {title: _article(title) for title in ("Rivers", "Mountains", "Forests")}  # title: heading: paragraphs


def length_of(title):
    """The article's words, with its headings."""
    return len(_marked_up(title, "{}", "{}").split())


def _marked_up(title, heading, paragraph="{}", section="{}"):
    return "\n\n".join(
        section.format("\n\n".join([heading.format(name), *map(paragraph.format, paragraphs)]))
        for name, paragraphs in ARTICLES[title].items()
    )


def _with_links(title, heading, link):
    return f"{' '.join(link.format(other) for other in ARTICLES if other != title)}\n\n{_marked_up(title, heading)}"


def _run(*command, **options):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def _from_debian(folder, *packages):
    _run("apt-get", "download", *packages, cwd=folder)
    for archive in folder.glob("*.deb"):
        _run("dpkg-deb", "--extract", archive, folder)
        archive.unlink()


def _from_npm(folder, package):
    archive = folder / _run("npm", "pack", "--silent", package, cwd=folder).strip()
    with tarfile.open(archive) as opened:
        opened.extractall(folder, filter="data")
    archive.unlink()


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def _html(title, style, body, script, start=""):
    head = f"<!doctype html><html lang=en><meta charset=utf-8><title>{title}</title>"
    return f"{head}<link rel=stylesheet href={style}>{body}<script src={script}></script><script>{start}</script>"


def _python_docs(folder):
    package = _run("apt-cache", "depends", "python3-doc").partition("Depends:")[2].split()[0]
    _from_debian(folder, package, "libjs-jquery", "libjs-underscore", "libjs-sphinxdoc")
    (folder / "html").symlink_to(next(folder.glob("usr/share/doc/python3.*/html/library")).parent)


def _mediawiki(folder):
    _from_debian(folder, "mediawiki", "mediawiki-classes")
    wiki = folder / "usr/share/mediawiki"
    for link in [path for path in wiki.iterdir() if path.is_symlink()]:  # they lead to the system's own wiki
        link.unlink()
    (wiki / "extensions").mkdir()
    database = ["--dbtype=sqlite", f"--dbpath={folder / 'data'}", "--scriptpath="]
    _run("php", wiki / "maintenance/install.php", *database, f"--pass={WIKI_PASSWORD}", "Field notes", WIKI_USER)
    settings = wiki / "LocalSettings.php"
    own = f"""
        $wgServer = WebRequest::detectServer();
        $wgPingback = $wgEnableEmail = $wgUseInstantCommons = false;
        $wgJobRunRate = 0;
        if (PHP_SAPI == 'cli-server') header("Content-Security-Policy: {OWN_SITE_ONLY}");
    """
    _write(settings, settings.read_text().replace(str(folder / "data"), '" . getenv("WIKI_DATA") . "') + own)
    for title in ARTICLES:
        text, environment = _with_links(title, "== {} ==", "[[{}]]"), os.environ | {"WIKI_DATA": str(folder / "data")}
        _run("php", wiki / "maintenance/edit.php", title, input=text, env=environment)


def _mkdocs(folder):
    python = reference_python("mkdocs", ["mkdocs==1.6.1", "mkdocs-material==9.6.14"])
    _write(folder / "mkdocs.yml", "site_name: Field notes\ntheme: {name: material, font: false}")
    _write(folder / "docs/index.md", "# Field notes")
    for title in ARTICLES:
        _write(folder / f"docs/{title}.md", f"# {title}\n\n{_with_links(title, '## {}', '[{0}]({0}.md)')}")
    _run(python, "-m", "mkdocs", "build", "--site-dir", "html", cwd=folder)


def _docsify(folder):
    _from_npm(folder, "docsify@5.1.0")
    body = "<div id=app></div><script>$docsify = {name: 'Field notes', loadSidebar: true, subMaxLevel: 2}</script>"
    page = _html("Field notes", "package/dist/themes/core.min.css", body, "package/dist/docsify.min.js")
    _write(folder / "index.html", page)
    _write(folder / "README.md", "# Field notes")
    _write(folder / "_sidebar.md", "\n".join(f"- [{title}]({title}.md)" for title in ARTICLES))
    for title in ARTICLES:
        _write(folder / f"{title}.md", f"# {title}\n\n{_with_links(title, '## {}', '[{0}]({0}.md)')}")


def _tiddlywiki(folder):
    _from_npm(folder, "tiddlywiki@5.4.1")
    _write(folder / "wiki/tiddlywiki.info", json.dumps({"themes": ["tiddlywiki/vanilla", "tiddlywiki/snowwhite"]}))
    tiddlers = {title: _with_links(title, "!! {}", "[[{}]]") for title in ARTICLES}
    tiddlers |= {"$:/SiteTitle": "Field notes", "$:/config/Navigation/UpdateAddressBar": "permalink"}
    tiddlers |= {"$:/config/Navigation/UpdateHistory": "yes", "$:/DefaultTiddlers": "", "$:/view": "zoomin"}
    listed = [{"title": title, "text": text} for title, text in tiddlers.items()]
    _write(folder / "wiki/tiddlers/all.json", json.dumps(listed))
    render = ["--output", "html", "--render", "$:/core/save/all", "index.html", "text/plain"]
    _run("node", "package/tiddlywiki.js", "wiki", *render, cwd=folder)


def _pdfjs(folder):
    from tests.pdfs import pdf_of

    _from_debian(folder, "libjs-pdf", "pdf.js-common")  # npm's package lacks the viewer
    for title, sections in ARTICLES.items():
        pages = [" ".join([name, *paragraphs]) for name, paragraphs in sections.items()]
        (folder / f"usr/share/javascript/pdf/web/{title}.pdf").write_bytes(pdf_of(pages))


def _fullpage(folder):
    _from_npm(folder, "fullpage.js@4.0.41")
    start = "new fullpage('#sections', {licenseKey: 'gplv3-license'})"
    for title in ARTICLES:
        sections = _marked_up(title, "<h2>{}</h2>", "<p>{}</p>", "<div class=section>{}</div>")
        body = f"<main id=sections>{sections}</main>"
        page = _html(title, "package/dist/fullpage.min.css", body, "package/dist/fullpage.min.js", start)
        _write(folder / f"{title}.html", page)


def _simplebar(folder):
    _from_npm(folder, "simplebar@6.3.3")
    for title in ARTICLES:
        text = _marked_up(title, "<h2>{}</h2>", "<p>{}</p>")
        pane = "<main data-simplebar data-simplebar-auto-hide=false style='height: 100vh; font: 20px/2 serif'>"
        body = f"<body style='margin: 0'>{pane}<article style='width: 40em; margin: auto'>{text}</article></main>"
        page = _html(title, "package/dist/simplebar.min.css", body, "package/dist/simplebar.min.js")
        _write(folder / f"{title}.html", page)


# Name: what builds it, the folder that is served, and an article's path.
PROGRAMS = {
    "python-docs": (_python_docs, "html", "/{}.html"),  # such as "library/imaplib"
    "mediawiki": (_mediawiki, "usr/share/mediawiki", "/index.php?title={}"),
    "mkdocs": (_mkdocs, "html", "/{}/"),
    "docsify": (_docsify, ".", "/#/{}"),
    "tiddlywiki": (_tiddlywiki, "html", "/#{}"),
    "pdfjs": (_pdfjs, "usr/share/javascript/pdf", "/web/viewer.html?file={}.pdf"),
    "fullpage": (_fullpage, ".", "/{}.html"),
    "simplebar": (_simplebar, ".", "/{}.html"),
}


@dataclass(frozen=True)
class Site:
    root: str
    article_path: str

    def address(self, title):
        return self.root + self.article_path.format(title)


def installed(name):
    """Its folder. It is built again when its recipe or the articles change."""
    folder = ROOT / ".environments" / "programs" / name
    build, stamp = PROGRAMS[name][0], folder / "installed"
    recipe = sha256(f"{inspect.getsource(build)}{ARTICLES}".encode()).hexdigest()
    if not stamp.exists() or stamp.read_text() != recipe:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        build(folder.resolve())
        stamp.write_text(recipe)
    return folder


class _Files(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Content-Security-Policy", OWN_SITE_ONLY)
        super().end_headers()

    def log_message(self, *arguments):
        pass


@contextmanager
def _file_server(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Files, directory=folder)) as server:
        server.handle_error = lambda *arguments: None  # the browser may hang up at any moment
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


@contextmanager
def _wiki_server(folder, data):
    """Each has its own copy of the database."""

    def port():
        with suppress(IndexError):
            return int(log.read_text().split("(http://127.0.0.1:")[1].partition(")")[0])

    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "log")
        environment = os.environ | {"WIKI_DATA": str(shutil.copytree(data, Path(scratch, "data")))}
        command = ["php", "-d", "opcache.enable_cli=1", "-S", "127.0.0.1:0", "-t", folder]
        with log.open("w") as output, subprocess.Popen(command, env=environment, stdout=output, stderr=output) as php:
            try:
                yield wait_for(port, "PHP's server")
            finally:
                php.kill()


@contextmanager
def serve(name):
    """Each program has a host name of its own, and so is a site of its own."""
    if sys.platform != "linux":
        pytest.skip("the programs are set up for Linux")
    folder, (_, served, article_path) = installed(name), PROGRAMS[name]
    server = _wiki_server(folder / served, folder / "data") if name == "mediawiki" else _file_server(folder / served)
    with server as port:
        yield Site(f"http://{name}.localhost:{port}", article_path)
