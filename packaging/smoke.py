"""Tries an installed iFusion from the outside, as a user would, in a folder away from the checkout.

Run as a script, it tries the iFusion of this Python, on the display and with the settings that it finds.
"""

import csv
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from tests.faces import face_video  # noqa: E402

_NOBODY = 65534


def _column(table: Path, name: str) -> list[str]:
    with table.open(encoding="utf-8-sig", newline="") as file:
        return [row[name] for row in csv.DictReader(file) if row[name]]


def _expect(condition: object, what: str) -> None:
    if not condition:
        sys.exit(f"The smoke test failed: it expected {what}.")


def try_program(program: Path, sandboxed: bool = False) -> None:
    """To be `sandboxed`, root runs the program as an ordinary user, since Chromium has no sandbox for root."""
    plain = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "QT", "XDG", "LD_"))}
    _try_command([program], plain | {"QT_QPA_PLATFORM": "offscreen"}, sandboxed)


def _try_command(command: list[str | Path], variables: dict[str, str], sandboxed: bool = False) -> None:
    with tempfile.TemporaryDirectory(prefix="ifusion smoke é 研究 ") as scratch:
        home = Path(scratch)
        face_video(home / "face.mp4")
        variables |= {"IFUSION_DATA_DIR": str(home / "data")}
        account = {}
        if sandboxed and os.geteuid() == 0:
            os.chown(home, _NOBODY, _NOBODY)
            variables |= {"HOME": scratch, "PATH": "/usr/bin:/bin"}
            account = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}

        def run(line: str) -> str:
            print(f"Trying: ifusion {line}", flush=True)
            options = {"cwd": home, "env": variables, "timeout": 600, "encoding": "utf-8", "errors": "replace"}
            result = subprocess.run([*command, *line.split()], capture_output=True, **options, **account)
            said = result.stdout + result.stderr
            _expect(result.returncode == 0, f"success, but got status {result.returncode} after:\n{said}")
            _expect("Traceback" not in said, f"no fault along the way, but got:\n{said}")  # a window outlives one
            return said

        findings = run("doctor --camera face.mp4")
        _expect(not (sandboxed and "not sandboxed" in findings), "pages to be sandboxed")
        run("demo --scripted --camera face.mp4 -o demo")
        views = next((home / "demo").rglob("page_views.csv"))
        _expect(len(_column(views, "ER")) >= 3, "rated page views from the demo")
        _expect(any(float(cd) > 0.5 for cd in _column(views, "CD")), "the face in the video to be seen")
        _expect(any(int(words) > 100 for words in _column(views, "Words")), "the articles' text to be found")
        _expect(any((home / "demo").rglob("*.png")), "screenshots from the demo")

        # The researcher's round, which needs the libraries that browsing does without.
        run("study new study --template surfing")
        study = home / "study" / "study.toml"
        text = study.read_text("utf-8").replace('contact = ""', 'contact = "The lab"')
        study.write_text(text.replace('how_to_return = ""', 'how_to_return = "By hand."'), "utf-8")
        run("study pack study/study.toml")
        run("study pilot study/study.toml --participants 3 -o bundles")
        run("merge bundles --key study/researcher.key --include-pilot -o merged")
        run("predict merged -o predicted.csv")
        _expect(_column(home / "predicted.csv", "PR"), "predicted ratings")
        run("evaluate merged -o report")
        _expect((home / "report" / "report.html").is_file(), "a report")
        run("study new search --template search")
        run("study pilot search --participants 2 -o searches")
    print("The smoke test passed.")


if __name__ == "__main__":
    _try_command([sys.executable, "-m", "ifusion"], dict(os.environ))
