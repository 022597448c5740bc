"""A whole study, from `study new` to `evaluate`, with two people at one computer who use the keyboard alone."""

import csv
import subprocess
import sys

import pytest

from ifusion.store.store import Store
from ifusion.study.definition.editing import edit_study
from ifusion.study.run.enrolments import enrolments
from tests.end_to_end.desktop import wait_for
from tests.faces import face_video

ARTICLES = {
    "aurora": "aurora",
    "bicycle": "bicycle",
    "focaccia": "focaccia",
    "octopus": "thinks with its arms",
    "voyager": "Voyagers",
}


def ifusion(*arguments):
    done = subprocess.run([sys.executable, "-m", "ifusion", *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Lab:
    def __init__(self, desktop, launch, data, *command):
        self.desktop, self.data = desktop, data
        self._launch = lambda: launch("run", *command)

    def open(self):
        self.process = self._launch()
        self.desktop.wait_for_title("Reading on the web")

    def press(self, *keys, then):
        self.desktop.key(*keys)
        self.desktop.wait_for_title(then)

    def end(self, crash):
        self.process.kill() if crash else self.desktop.key("ctrl+q")
        assert self.process.wait(60) == 0 or crash
        wait_for(lambda: "iFusion" not in self.desktop.title(), "the window to go")

    def crash_and_return(self, participant, to):
        self.end(crash=True)
        self.open()
        self.desktop.key("Tab")
        self.desktop.type(participant)
        self.press("Return", then=to)

    @property
    def progress(self):
        return enrolments(self.data)[0].progress

    def wait_until_stored(self, what, condition):
        def holds():
            with Store.join(enrolments(self.data)[0].folder) as store:
                sessions = store.sessions.all()
                return sessions and condition(store.sessions.recording(sessions[0]))

        wait_for(holds, what)

    def wait_for_page(self, title):
        self.wait_until_stored(title, lambda recording: any(title in page.title for page in recording.pages))

    def read(self, *names):
        for name in names:
            self.desktop.key("ctrl+l")
            self.desktop.type(f"ifusion://demo/{name}.html")
            self.press("Return", then=ARTICLES[name])
            self.wait_for_page(ARTICLES[name])


def take_part_with_the_camera(lab):
    lab.open()
    assert not (lab.data / "studies").exists()
    lab.press("Tab", "space", "Tab", "space", "Tab", "space", "Tab", "Return", then="Your participant ID")
    lab.desktop.type("ann")
    lab.press("Return", then="Before you start")
    lab.desktop.type("34")
    lab.press("Tab", "space", "Tab", "Tab", "Return", then="Camera check")
    lab.crash_and_return("ann", to="Camera check")
    lab.press("Tab", "Return", then="Ready to begin")
    lab.press("Return", then="Small Wonders")
    lab.wait_for_page("Small Wonders")
    lab.wait_until_stored("a camera sample", lambda recording: any(view.samples for view in recording.views()))
    lab.read(*ARTICLES)
    lab.press("ctrl+e", then="Rate your pages")
    lab.press(*"351425", then="A few last questions")
    lab.press("Right", "Right", "Right", "space", "Tab", "Tab", "Return", then="Review")
    lab.press("Tab", "Return", then="send your results")
    lab.end(crash=False)


def take_part_second_and_come_back_by_id(lab):
    lab.open()
    lab.desktop.key("Return")  # as a new participant
    lab.press("Tab", "space", "Tab", "Tab", "Tab", "Return", then="Your participant ID")
    lab.end(crash=True)
    lab.open()
    lab.press("Tab", "Tab", "Tab", "Return", then="Your participant ID")
    lab.desktop.type("ben")
    lab.press("Return", then="Before you start")
    lab.desktop.type("51")
    lab.press("Tab", "Down", "space", "Tab", "Tab", "Return", then="Ready to begin")
    lab.press("Return", then="Small Wonders")
    lab.wait_for_page("Small Wonders")
    lab.read(*ARTICLES)
    lab.press("ctrl+e", then="Rate your pages")
    lab.press(*"214553", then="A few last questions")
    lab.press("Tab", "Return", then="Review")
    lab.desktop.key("End", "space")
    wait_for(lambda: lab.progress.sessions[0].removed, "the removal")
    lab.press("Tab", "Return", then="send your results")
    lab.crash_and_return("ben", to="send your results")
    lab.end(crash=False)


@pytest.mark.timeout(900)  # it starts the program five times
def test_a_whole_study(desktop, launch, tmp_path):
    study, data, merged = tmp_path / "study", tmp_path / "data", tmp_path / "merged"
    ifusion("study", "new", study, "--template", "surfing")
    edit_study(
        study / "study.toml", {("participant_ids",): "typed", ("contact",): "Us", ("how_to_return",): "By hand."}
    )
    packed = ifusion("study", "pack", study).strip()
    lab = Lab(desktop, launch, data, packed, "--camera", face_video(tmp_path / "face.avi"))
    take_part_with_the_camera(lab)
    take_part_second_and_come_back_by_id(lab)

    listed = ifusion("merge", *data.rglob("*.ifusion"), "--key", study / "researcher.key", "-o", merged)
    assert [each.progress.sessions[0].receipt in listed for each in enrolments(data)] == [True, True]
    names = {
        page["PageID"]: page["URL"].rpartition("/")[2].removesuffix(".html") for page in rows(merged / "pages.csv")
    }
    views = rows(merged / "page_views.csv")
    ratings = {user: {names[v["PageID"]]: v["ER"] for v in views if v["UserId"] == user} for user in ("ann", "ben")}
    assert ratings["ann"] == dict(zip(["", *ARTICLES], "351425", strict=True))
    assert ratings["ben"] == dict(zip(["", "aurora", "bicycle", "focaccia", "octopus"], "21455", strict=True))
    assert {view["UserId"] for view in views if view["CD"]} == {"ann"}
    assert [(each["UserId"], each["Answer"]) for each in rows(merged / "answers.csv")] == [
        *[("ann", "34"), ("ann", "Woman"), ("ann", "4")],
        *[("ben", "51"), ("ben", "Man")],
    ]
    consents = [(each["CameraConsent"], each["PublicationConsent"]) for each in rows(merged / "receipts.csv")]
    assert consents == [("T", "T"), ("F", "F")]
    assert not (data / "personal").exists()

    ifusion("evaluate", merged, "-o", tmp_path / "report")
    assert rows(tmp_path / "report" / "results.csv") and (tmp_path / "report" / "report.html").exists()


def test_taking_part_loads_no_heavy_library():
    heavy = "{'numpy', 'pandas', 'scipy', 'matplotlib', 'cv2'}"
    modules = "ifusion.ui.study.controller, ifusion.ui.desk.controller"
    code = f"import sys, {modules}; sys.exit(sorted({heavy} & set(sys.modules)) or 0)"
    subprocess.run([sys.executable, "-c", code], check=True)
