"""Times iFusion and prints one Markdown table: every area, or those named. Run it on a quiet machine."""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
from dataclasses import asdict
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import psutil

from tests.benchmarks.timing import Figure

HERE = Path(__file__).resolve().parent
HEADER = "| Feature | Input | iFusion | Peer | Peer's figure | iFusion ÷ peer |\n|---|---|--:|---|--:|--:|"


def areas():
    """Found without importing them, so that no area's libraries weigh on another's figures."""
    return sorted(path.stem for path in HERE.glob("*.py") if re.search("^def figures", path.read_text("utf-8"), re.M))


def machine():
    about = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", about.read_text()) if about.exists() else None
    libraries = ", ".join(
        f"{name} {version(name)}" for name in ("PySide6", "numpy", "pandas", "opencv-python-headless")
    )
    return (
        f"{model[1] if model else platform.processor()}, {os.cpu_count()} logical cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, {platform.system()} {platform.machine()}. "
        f"iFusion {version('ifusion')}, Python {platform.python_version()}, {libraries}."
    )


def amount(value, unit):
    if unit == "s" and abs(value) < 0.1:
        value, unit = value * 1000, "ms"
    return f"{value:,.0f} {unit}" if abs(value) >= 100 else f"{value:.3g} {unit}"


def row(figure):
    theirs = "" if figure.theirs is None else amount(figure.theirs, figure.unit)
    ratio = amount(figure.ours / figure.theirs, "×") if figure.theirs else ""
    cells = [figure.feature, figure.size, amount(figure.ours, figure.unit), figure.peer, theirs, ratio]
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def record(area, results):
    with results.open("w", buffering=1) as file:
        for figure in import_module(f"tests.benchmarks.{area}").figures():
            print(json.dumps(asdict(figure), default=float), file=file)


def measure(area):
    """The figures that an area gave, in a process and a data folder of its own, and whether it finished."""
    with tempfile.TemporaryDirectory() as scratch:
        results = Path(scratch, "figures.jsonl")
        results.touch()
        variables = {"QT_QPA_PLATFORM": "offscreen", "IFUSION_DATA_DIR": str(Path(scratch, "data"))}
        command = [sys.executable, "-m", "tests.benchmarks", area, "--record", results]
        status = subprocess.call(command, cwd=HERE.parents[1], env=os.environ | variables, stdout=sys.stderr)
        return [Figure(**json.loads(line)) for line in results.read_text().splitlines()], status == 0


def main():
    parser = argparse.ArgumentParser(prog="bootstrap.py benchmark", description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=", ".join(areas()))
    parser.add_argument("--record", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.areas) - set(areas()):
        parser.error(f"no area is named {', '.join(sorted(unknown))}. Choose from {', '.join(areas())}.")
    if options.record:
        return record(*options.areas, options.record)

    print(f"{machine()}\n\n{HEADER}", flush=True)
    failed = []
    for area in options.areas or areas():
        figures, finished = measure(area)
        print(f"| **{area.capitalize()}** | | | | | |", *map(row, figures), sep="\n", flush=True)
        if not finished:
            failed.append(area)
    return f"Failed: {', '.join(failed)}" if failed else None


if __name__ == "__main__":
    sys.exit(main())
