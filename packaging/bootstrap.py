"""Sets iFusion up in .venv, then does one of these:

  run [ARGUMENTS]        start iFusion; the arguments go to `ifusion`
  test [ARGUMENTS]       run all tests, or one group with -m quick, -m window or -m reference;
                         the arguments go to pytest
  benchmark [AREAS]      time every feature, or the named areas
  app [ARGUMENTS]        build and try the self-contained app, in dist/
  wine ARGUMENTS         run Python for Windows under Wine, as root on Linux: wine -m pytest tests/store
  install                nothing more: for working on the code

The first time takes a few minutes and about 2 GB. Needs only Python 3.11 or later.
"""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 - any Python may be asked to run this script
    sys.exit(f"iFusion needs Python 3.11 or later, and this is {sys.version.split()[0]}.")

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from ifusion.diagnostics import display, system  # noqa: E402

ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if sys.platform == "win32" else "bin")
PYTHON = PROGRAMS / ("python.exe" if sys.platform == "win32" else "python")

TEST_TOOLS = {"Xvfb": "xvfb", "openbox": "openbox", "openssl": "openssl", "strace": "strace", "xdotool": "xdotool"}
TEST_TOOLS["Rscript"] = "r-cran-ordinal"  # the report's mixed model is checked against it
TEST_TOOLS |= {"npm": "npm", "php": "php-cli"}  # they fetch and run the real web programs that are browsed
if not Path("/etc/dpkg/origins/ubuntu").exists():  # Ubuntu has these only as snaps, and asking would fail the rest too
    TEST_TOOLS |= {"chromium": "chromium", "firefox-esr": "firefox-esr"}  # they write the histories that are imported
TEST_TOOLS |= {"dbus-daemon": "dbus", "fcitx5": "fcitx5"}  # a real input method
PHP_MODULES = {"intl": "php-intl", "mbstring": "php-mbstring", "pdo_sqlite": "php-sqlite3", "xml": "php-xml"}
BUILD_TOOLS = {"objdump": "binutils", "xz": "xz-utils"}
WINE_TOOLS = {"Xvfb": "xvfb", "openbox": "openbox", "debootstrap": "debootstrap", "ip": "iproute2"}

# Command: (extras of pyproject.toml, Linux programs with their Debian packages).
NEEDS = {
    "run": (set(), {}),
    "test": ({"test"}, TEST_TOOLS),
    "benchmark": ({"test", "benchmark"}, TEST_TOOLS),
    "app": ({"test", "app"}, BUILD_TOOLS),
    "wine": (set(), WINE_TOOLS),
    "install": ({"test"}, TEST_TOOLS),
}


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def succeeds(*command: object) -> bool:
    """Its output goes to standard error, so that `run` can be piped even the first time."""
    return subprocess.call([str(word) for word in command], stdout=sys.stderr) == 0


def install_system_parts(tools: dict[str, str]) -> None:
    if sys.platform != "linux":
        return
    missing = system.missing_parts() | {tool: package for tool, package in tools.items() if not shutil.which(tool)}
    if tools is TEST_TOOLS and not any(Path("/usr/share/fonts").rglob("NotoSans-Regular.*")):
        missing["the font that screens are measured in"] = "fonts-noto-core"
    if tools is TEST_TOOLS:
        if not Path("/usr/share/fcitx5/addon/hangul.conf").exists():
            missing["Fcitx's Korean"] = "fcitx5-hangul"
        modules = {path.stem for path in Path("/etc/php").glob("*/mods-available/*.ini")}
        missing |= {f"PHP's {module}": package for module, package in PHP_MODULES.items() if module not in modules}
    if not PYTHON.exists() and not importlib.util.find_spec("ensurepip"):
        missing["Python's venv module"] = f"python3.{sys.version_info.minor}-venv"
    if not missing:
        return
    say(f"iFusion needs these, which this system lacks: {', '.join(missing)}.")
    is_root = os.geteuid() == 0
    if system.has_apt() and (is_root or shutil.which("sudo")):
        say("Installing them with apt-get." if is_root else "Installing them with apt-get, which needs sudo.")
        apt = [*([] if is_root else ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        succeeds(*apt, "update")  # one unreachable source fails this, yet the rest may do
        if succeeds(*apt, "install", "-y", "--no-install-recommends", *system.apt_names(missing.values())):
            return
    say(f"{system.how_to_install(missing)}\nCarrying on without them: the commands for tables may still work.")


def install_environment(extras: set[str]) -> None:
    """Does nothing if these extras were installed here, from the same requirements."""
    stamp = ENVIRONMENT / "installed.txt"
    requirements = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    digest = hashlib.sha256(os.fsencode(ROOT) + requirements).hexdigest()
    stamped, *installed = (stamp.read_text().split() if stamp.exists() else []) or [""]
    if PYTHON.exists() and stamped == digest and extras <= set(installed):
        return
    say(f"Installing iFusion and its libraries in {ENVIRONMENT}. The first time takes a few minutes.")
    if not PYTHON.exists() and not succeeds(sys.executable, "-m", "venv", "--clear", ENVIRONMENT):
        shutil.rmtree(ENVIRONMENT, ignore_errors=True)
        sys.exit("Python could not make an environment, for the reason above.")
    wanted = sorted(extras | set(installed))
    project = f"{ROOT}[{','.join(wanted)}]" if wanted else ROOT
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if not succeeds(*pip, "--constraint", ROOT / "constraints.txt", "--editable", project):
        sys.exit("pip could not install the libraries, for the reason above. Put that right and run this again.")
    stamp.write_text(" ".join([digest, *wanted]))


def hand_over(*command: object) -> None:
    """Become the command where the system allows it, so that signals and the exit status are its own."""
    words = [str(word) for word in command]
    if sys.platform == "win32":
        sys.exit(subprocess.call(words))
    os.execv(words[0], words)


def run(arguments: list[str]) -> None:
    if not arguments and not display.has_display():
        results = ROOT / "build" / "demo"
        say(f"There is no display, so iFusion plays its scripted demo. The data and screenshots go in {results}.")
        arguments = ["demo", "--scripted", "-o", str(results)]
    hand_over(PROGRAMS / "ifusion", *arguments)


def test(arguments: list[str]) -> None:
    """Window tests time real input, so they get the computer to themselves. The others use every core."""
    pytest = [str(PYTHON), "-m", "pytest"]
    parallel = ["--numprocesses", "logical", "--dist", "loadfile"]
    if not arguments:
        runs = [[*parallel, "-m", "not window"], ["-m", "window"]]
        statuses = [subprocess.call([*pytest, *options]) for options in runs]
        sys.exit(1 if any(statuses) else 0)
    is_parallel = arguments[:2] in (["-m", "quick"], ["-m", "reference"])
    hand_over(*pytest, *(parallel if is_parallel else []), *arguments)


def main(command: str = "", *arguments: str) -> None:
    if command not in NEEDS or (command == "wine" and not arguments):
        say(f"Usage: python3 packaging/bootstrap.py COMMAND\n\n{__doc__}")
        sys.exit(0 if command in ("-h", "--help") else 2)
    extras, tools = NEEDS[command]
    install_system_parts(tools)
    if command == "wine":  # it has a Python of its own
        hand_over(sys.executable, ROOT / "packaging" / "wine.py", *arguments)
    install_environment(extras)
    if command == "run":
        run(list(arguments))
    os.chdir(ROOT)
    if command == "test":
        test(list(arguments))
    starts = {"benchmark": ["-m", "tests.benchmarks"], "app": ["packaging/build_app.py"]}
    if command in starts:
        hand_over(PYTHON, *starts[command], *arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
