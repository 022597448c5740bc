"""The bootstrap script, in a copy of the checkout whose environment and system programs only note their calls."""

import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stand-in programs are shell scripts")


class Copy:
    def __init__(self, checkout, folder):
        self.folder = folder
        files = ("packaging/bootstrap.py", "ifusion/__init__.py", "ifusion/diagnostics/system.py")
        for name in (*files, "ifusion/diagnostics/display.py", "pyproject.toml", "constraints.txt"):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(checkout / name, folder / name)
        for name in (".venv/bin/python", ".venv/bin/ifusion"):
            self.stand_in(name)

    def stand_in(self, name, then=""):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#!/bin/sh\necho {path.name} "$@"\n{then}\n')
        path.chmod(0o755)

    def lack(self, library, package):
        with (self.folder / "ifusion/diagnostics/system.py").open("a") as file:
            file.write(f"RARER_LIBRARIES[{library!r}] = {package!r}\n")

    def __call__(self, *arguments, **variables):
        command = [sys.executable, "-I", self.folder / "packaging/bootstrap.py", *arguments]
        return subprocess.run(command, env={"PATH": self.folder / "bin", **variables}, capture_output=True, text=True)


@pytest.fixture
def bootstrap(checkout, tmp_path):
    return Copy(checkout, tmp_path)


def test_it_installs_once_and_again_only_when_more_is_needed(bootstrap):
    first = bootstrap("run", "predict", "a.csv")
    assert (first.stdout, "pip install" in first.stderr) == ("ifusion predict a.csv\n", True)
    assert "pip install" not in bootstrap("run", "--help").stderr

    tests = bootstrap("test", "-k", "fold")
    assert (tests.stdout, "[test]" in tests.stderr) == ("python -m pytest -k fold\n", True)
    assert "pip install" not in bootstrap("run", "--help").stderr + bootstrap("test").stderr

    (bootstrap.folder / "constraints.txt").write_text("click==8.2.0")
    assert "[test]" in bootstrap("run", "--help").stderr


@pytest.mark.parametrize(("group", "is_parallel"), [("quick", True), ("reference", True), ("window", False)])
def test_one_group_of_tests_runs_on_every_core_unless_it_has_windows(bootstrap, group, is_parallel):
    (call,) = bootstrap("test", "-m", group).stdout.splitlines()
    assert (call.endswith(f"-m {group}"), "--numprocesses" in call) == (True, is_parallel)


@pytest.mark.parametrize(("failing", "status"), [("nothing", 0), ("not window", 1), ("m window", 1)])
def test_all_groups_of_tests_run_and_a_failure_in_any_is_reported(bootstrap, failing, status):
    bootstrap.stand_in(".venv/bin/python", f'case "$*" in *"{failing}") exit 1; esac')
    result = bootstrap("test")
    assert [call.rpartition("-m ")[2] for call in result.stdout.splitlines()] == ["not window", "window"]
    assert result.returncode == status


def test_a_failed_install_is_tried_again_and_the_exit_status_is_the_programs(bootstrap):
    bootstrap.stand_in(".venv/bin/python", "exit 1")
    failed = bootstrap("run", "doctor")
    assert (failed.returncode, failed.stdout, "Traceback" in failed.stderr) == (1, "", False)

    bootstrap.stand_in(".venv/bin/python")
    bootstrap.stand_in(".venv/bin/ifusion", "exit 3")
    again = bootstrap("run", "doctor")
    assert (again.returncode, "pip install" in again.stderr) == (3, True)


def test_without_a_display_it_plays_the_demo(bootstrap):
    result = bootstrap("run")
    assert "no display" in result.stderr
    assert result.stdout.startswith("ifusion demo --scripted -o ")
    assert bootstrap("run", WAYLAND_DISPLAY="unused").stdout == "ifusion\n"


def test_missing_packages_are_installed_by_their_current_names(bootstrap):
    bootstrap.lack("libabsent.so.2", "libabsent2")
    for name in ("apt-get", "env", "sudo"):
        bootstrap.stand_in(f"bin/{name}")
    bootstrap.stand_in("bin/apt-cache", "echo libabsent2t64")
    said = bootstrap("test").stderr
    assert re.search(r"apt-get .*install .*libabsent2t64 .*xdotool", said)
    assert ("sudo" in said) == (os.geteuid() != 0)


def test_without_apt_they_are_named(bootstrap):
    bootstrap.lack("libabsent.so.2", "libabsent2")
    result = bootstrap("run", "doctor")
    assert "libabsent.so.2" in result.stderr
    assert result.stdout == "ifusion doctor\n"


def test_wine_gets_its_tools_and_the_arguments_and_no_environment(bootstrap):
    (bootstrap.folder / "packaging/wine.py").write_text("import sys; print(*sys.argv[1:])")
    result = bootstrap("wine", "-m", "pytest")
    assert (result.stdout, "debootstrap" in result.stderr, "pip" in result.stderr) == ("-m pytest\n", True, False)
    assert bootstrap("wine").returncode == 2


def test_every_requirement_is_pinned(checkout):
    def names(lines):
        return {re.match(r"[\w.-]*", line)[0].lower().replace("_", "-") for line in lines}

    project = tomllib.loads((checkout / "pyproject.toml").read_text())["project"]
    extras = [line for extra in ("test", "benchmark", "app") for line in project["optional-dependencies"][extra]]
    pinned = names((checkout / "constraints.txt").read_text().splitlines())
    assert names(project["dependencies"] + extras) - pinned == set(), "docs/install.md says how to renew the pins"
