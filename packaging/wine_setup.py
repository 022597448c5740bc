"""Installs Wine, Windows' Python and the pinned Windows wheels in one folder, which is a small Debian of its own."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / ".environments" / "wine"
DEBIAN = HOME / "debian"
PYTHON = DEBIAN / "python"
SITE = PYTHON / "Lib" / "site-packages"
STAND_INS = DEBIAN / "stand-ins"
# Where Windows' programs see the checkout. No Western code page has these letters.
CHECKOUT = "我的 项目/iFusion"

_UV = HOME / "uv" / "bin" / "uv"
_RELEASE = "trixie"  # for Wine 10
_PACKAGES = [
    *("wine", "wine64", "binutils-mingw-w64-x86-64", "fonts-liberation", "fonts-wine", "libfontconfig1"),
    *("libgnutls30t64", "libxcomposite1", "libxcursor1", "libxfixes3", "libxi6", "libxrandr2", "libxrender1"),
]
_PYTHON_VERSION = "3.13"  # as in the released app
_ICU = 78
_BINUTILS = "x86_64-w64-mingw32-"


def run(*command: object, **options) -> str:
    """Says nothing unless the command fails."""
    words = [str(word) for word in command]
    result = subprocess.run(words, capture_output=True, text=True, errors="replace", **options)
    if result.returncode:
        sys.exit(f"{result.stdout[-2000:]}{result.stderr[-2000:]}\nThis failed: {' '.join(words)}")
    return result.stdout


def once(what: str, step: Callable[[], None], *depends_on: object) -> None:
    """Do the step unless it was finished before, from the same inputs."""
    stamp = HOME / f"{step.__name__.strip('_')}.done"
    digest = hashlib.sha256(repr(depends_on).encode()).hexdigest()
    if not (stamp.exists() and stamp.read_text() == digest):
        print(f"Installing {what}.", file=sys.stderr, flush=True)
        stamp.unlink(missing_ok=True)
        step()
        stamp.write_text(digest)


def _debian() -> None:
    shutil.rmtree(DEBIAN, ignore_errors=True)  # debootstrap cannot resume
    run("debootstrap", "--variant=minbase", _RELEASE, DEBIAN)
    for name in ("hosts", "resolv.conf"):
        shutil.copy(Path("/etc", name), DEBIAN / "etc")
    apt = ["apt-get", "install", "--yes", "--no-install-recommends", "--option=Dpkg::Options::=--force-unsafe-io"]
    run("chroot", DEBIAN, *apt, *_PACKAGES, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})
    run("chroot", DEBIAN, "apt-get", "clean")


def _from_conda_forge(folder: Path, *what: str) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    run("micromamba", "create", "--yes", "--prefix", folder, "--override-channels", "--channel=conda-forge", *what)


def _python() -> None:
    _from_conda_forge(HOME / "uv", "uv")  # pip would choose requirements for the system that it runs on
    _from_conda_forge(HOME / "icu", "--platform=win-64", "--no-deps", f"icu={_ICU}")
    _from_conda_forge(PYTHON, "--platform=win-64", f"python={_PYTHON_VERSION}")


def _wheels() -> None:
    windows = ["--python-platform=x86_64-pc-windows-msvc", f"--python-version={_PYTHON_VERSION}"]
    wanted = ["--constraint=constraints.txt", "--requirement=pyproject.toml", "--extra=test", "--only-binary=:all:"]
    run(_UV, "pip", "install", "--python", sys.executable, "--target", SITE, *windows, *wanted, cwd=ROOT)
    (SITE / "ifusion.pth").write_text(f"Z:/{CHECKOUT}\n", "utf-8")
    _stand_ins()


def _imported(library: str, source: str) -> list[str]:
    """The functions that one of Qt's libraries takes from one of Windows' own."""
    listing = run("chroot", DEBIAN, f"{_BINUTILS}objdump", "-p", SITE.relative_to(DEBIAN) / "PySide6" / library)
    table = listing.partition(f"DLL Name: {source}\n")[2].partition("\n\n")[0]
    return re.findall(r"^\s*[0-9a-f]+\s.*\s(\w+)$", table, re.MULTILINE)


def _stand_ins() -> None:
    """Qt 6.12 needs two of Windows' libraries that Wine 10 does not have in working order."""
    STAND_INS.mkdir(exist_ok=True)
    for part in ("uc", "dt"):
        shutil.copy(HOME / "icu" / "Library" / "bin" / f"icu{part}{_ICU}.dll", STAND_INS)
    # Windows' ICU is the usual one, without the version in its functions' names.
    forwards = [f"{name} = icuuc{_ICU}.{name}_{_ICU}" for name in _imported("Qt6Core.dll", "icuuc.dll")]
    (STAND_INS / "icuuc.def").write_text("\n".join(["LIBRARY icuuc.dll", "EXPORTS", *forwards, ""]))
    # Wine's colour management aborts, and Qt then finds no screen. Here each function answers that it failed.
    labels = [f".globl {name}\n{name}:" for name in _imported("plugins/platforms/qwindows.dll", "mscms.dll")]
    (STAND_INS / "mscms.s").write_text("\n".join([*labels, "xor %eax, %eax", "ret", ""]))
    tool = ["chroot", DEBIAN, "env", f"--chdir=/{STAND_INS.name}"]
    link = [*tool, f"{_BINUTILS}ld", "--shared", "--entry=0"]
    run(*link, "-o", "icuuc.dll", "icuuc.def")
    run(*tool, f"{_BINUTILS}as", "-o", "mscms.o", "mscms.s")
    run(*link, "--export-all-symbols", "-o", "mscms.dll", "mscms.o")


def _face_models() -> None:
    fetch = "import build_hook, pathlib; build_hook.fetch_models(pathlib.Path('../models'))"
    tools = ["--no-project", "--isolated", "--python", sys.executable, "--with=hatchling", "--with=pip"]
    run(_UV, "run", *tools, "python", "-c", fetch, cwd=ROOT / "packaging")


def install() -> None:
    system = (_RELEASE, _PACKAGES)
    python = (*system, _PYTHON_VERSION, _ICU)
    once("Wine", _debian, *system)
    once("Python for Windows", _python, *python)
    once(
        "the libraries",
        _wheels,
        *python,
        *((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")),
    )
    once("the face models", _face_models, (ROOT / "packaging" / "build_hook.py").read_bytes())
