"""Runs Windows' Python under Wine, in the checkout, with loopback as its only network. The arguments go to Python."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from wine_setup import CHECKOUT, DEBIAN, HOME, PYTHON, ROOT, STAND_INS, install, once, run

_ISOLATED = "--isolated"
_PREFIX = DEBIAN / "prefix"
_FONTS = {"Arial": "Sans", "Segoe UI": "Sans", "Times New Roman": "Serif", "Courier New": "Mono", "Consolas": "Mono"}
_VARIABLES = {
    "DISPLAY": ":0",
    "HOME": "/root",
    "LANG": "C.UTF-8",  # Windows' programs then have code page 1252
    "PATH": "/usr/bin:/bin",
    "USER": "研究 员",  # and so in the path of each temporary folder and of the data
    "WINEDEBUG": "-all",
    # No offers of .NET or Gecko, no debugger and no sound. NumPy needs Microsoft's own C library.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe,winealsa.drv,winemenubuilder.exe=;mscms,ucrtbase=n,b",
    "WINEPATH": rf"Z:\{PYTHON.name}\Library\bin",
    "WINEPREFIX": f"/{_PREFIX.name}",
    "IFUSION_TEST_SHARE": r"\\server\share",  # a network path, which Wine maps to a folder
    "OMP_NUM_THREADS": "1",
    "PYTEST_ADDOPTS": "-p no:faulthandler -p no:cacheprovider",  # the first takes Wine's COM exceptions for crashes
    "PYTHONPYCACHEPREFIX": r"C:\bytecode",  # so that root leaves none in the checkout
    # Under Wine 10, Chromium's sandbox does not start and its GPU process crashes.
    "QTWEBENGINE_CHROMIUM_FLAGS": "--disable-gpu",
    "QTWEBENGINE_DISABLE_SANDBOX": "1",
    # Wine passes on a QT_ variable only with this prefix.
    "WINEQT_QPA_FONTDIR": r"Z:\usr\share\fonts\truetype\liberation",
    "WINEQT_QUICK_BACKEND": "software",
}


def _inside(*command: str) -> list[str]:
    variables = [f"{name}={value}" for name, value in _VARIABLES.items()]
    return ["chroot", str(DEBIAN), "env", "--ignore-environment", f"--chdir=/{CHECKOUT}", *variables, *command]


def _start(*command: str) -> None:
    """Without pipes, which Wine's services would inherit and hold open."""
    subprocess.run(_inside(*command), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)


def _mount() -> None:
    """These mounts exist only in this process's namespace, so the folder is always safe to delete."""
    (DEBIAN / CHECKOUT).mkdir(parents=True, exist_ok=True)
    run("mount", "--bind", ROOT, DEBIAN / CHECKOUT)
    run("mount", "--rbind", "/dev", DEBIAN / "dev")
    run("mount", "--types=proc", "proc", DEBIAN / "proc")
    run("mount", "--types=sysfs", "--read-only", "sysfs", DEBIAN / "sys")  # OpenCV asks Wine about the processors
    run("mount", "--types=tmpfs", "tmpfs", DEBIAN / "tmp")


def _start_display() -> None:
    """It has only an abstract socket, which belongs to the network namespace, so it meets no other display."""
    command = ["Xvfb", ":0", "-displayfd", "1", "-nolisten", "unix", "-noreset", "-screen", "0", "1400x900x24"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    if not server.stdout.readline():
        sys.exit("Xvfb did not start.")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.Popen(["openbox"], env=os.environ | {"DISPLAY": ":0"}, **quiet)


def _windows() -> None:
    shutil.rmtree(_PREFIX, ignore_errors=True)
    _start("wineboot", "--init")
    for font, kind in _FONTS.items():
        key = r"HKCU\Software\Wine\Fonts\Replacements"
        _start("wine", "reg", "add", key, "/f", "/v", font, "/d", f"Liberation {kind}")
    _start("wineserver", "--wait")
    for library in (*STAND_INS.glob("*.dll"), PYTHON / "ucrtbase.dll"):
        target = _PREFIX / "drive_c" / "windows" / "system32" / library.name
        target.unlink(missing_ok=True)  # it may be a link to Wine's own
        shutil.copy(library, target)


def _run_isolated(arguments: list[str]) -> int:
    run("ip", "link", "set", "lo", "up")
    _mount()
    _start_display()
    once("Wine's Windows folders", _windows, _FONTS, _VARIABLES["USER"], (HOME / "wheels.done").read_text())
    (_PREFIX / "dosdevices" / "unc" / "server" / "share").mkdir(parents=True, exist_ok=True)
    _start("wineserver", "--persistent")
    _start("wine", "cmd", "/c", "exit")
    # Pipes even at a terminal, since Wine would otherwise put a console of its own in between.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    python = subprocess.Popen(_inside("wine", f"/{PYTHON.name}/python.exe", "-u", *arguments), **pipes)
    python.stdin.close()
    copying = subprocess.Popen(["cat"], stdin=python.stdout)
    while (ended := os.wait())[0] != python.pid:  # as the namespace's first process, this one inherits Wine's
        pass
    _start("wineserver", "--kill")
    copying.wait()
    return os.waitstatus_to_exitcode(ended[1])


def main(arguments: list[str]) -> None:
    if arguments[:1] == [_ISOLATED]:
        sys.exit(_run_isolated(arguments[1:]))
    if (sys.platform, platform.machine()) != ("linux", "x86_64") or os.geteuid():
        sys.exit("Running under Wine needs Linux on x86-64, and root for its chroot and its namespaces.")
    if not shutil.which("micromamba"):
        sys.exit("Running under Wine needs micromamba, which fetches Python for Windows. Put it on the PATH.")
    import fcntl

    HOME.mkdir(parents=True, exist_ok=True)
    lock = os.open(HOME / "lock", os.O_CREAT | os.O_WRONLY)
    os.set_inheritable(lock, True)
    fcntl.flock(lock, fcntl.LOCK_EX)  # a second run waits, since both would use the same Windows folders
    install()
    # With process numbers of its own, the display and all of Wine end when this does.
    namespaces = ["unshare", "--net", "--mount", "--pid", "--kill-child"]
    os.execvp("unshare", [*namespaces, sys.executable, str(Path(__file__).resolve()), _ISOLATED, *arguments])


if __name__ == "__main__":
    main(sys.argv[1:])
