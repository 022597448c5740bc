import json
import re

import pandas as pd
import pytest

import ifusion
from ifusion.errors import InputError
from ifusion.reports.dataset import scripted_warnings
from tests.fusion.simulated import simulated_views

VIEWS = simulated_views(users=4, each=40)


def files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def report(folder):
    return (folder / "report.html").read_text(encoding="utf-8")


def test_the_report_is_whole_self_contained_and_reproducible(tmp_path):
    steps = []
    results = ifusion.evaluate(VIEWS, tmp_path / "a", signals="RT,PS", progress=lambda *step: steps.append(step))
    ifusion.evaluate(VIEWS, tmp_path / "b", signals="RT,PS")
    written = files(tmp_path / "a")
    assert written == files(tmp_path / "b")
    assert sum(name.endswith(".svg") for name in written) == report(tmp_path / "a").count("<img") == 7
    assert all(link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="(.*?)"', report(tmp_path / "a")))
    assert pd.read_csv(tmp_path / "a" / "results.csv")["Value"].equals(results["Value"])
    assert {"constant", "per-user", "personal", "nb-independent", "nb-dependent", "nb-hybrid"} < set(results["Model"])
    assert steps == [(done, len(steps)) for done in range(1, len(steps) + 1)]
    seven = simulated_views(users=7, each=6)
    assert not ifusion.evaluate(seven, signals="RT").equals(ifusion.evaluate(seven, signals="RT", seed=1))


@pytest.mark.parametrize(
    ("views", "said"),
    [
        (simulated_views(users=1, each=120), "there are no intervals"),
        (simulated_views(users=12, each=1), "too few pages each"),
        (VIEWS.assign(ER=3), "<td>0.000</td>"),
    ],
    ids=["one user", "one page each", "one rating throughout"],
)
def test_a_thin_table_gets_what_can_be_said_of_it(tmp_path, views, said):
    ifusion.evaluate(views, tmp_path, signals="RT")
    assert said in report(tmp_path)
    assert not re.search(r"\bnan\b", re.sub(r'src=".*?"', "", report(tmp_path)))


def test_too_few_ratings_are_refused_and_nothing_is_written(tmp_path):
    with pytest.raises(InputError, match="at least 10 rows with a rating"):
        ifusion.evaluate(VIEWS.head(9), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_scripted_sessions_are_announced_and_a_signals_name_stays_text(tmp_path):
    name = r"<b>$\size$"
    VIEWS.rename(columns={"CD": name}).to_csv(tmp_path / "page_views.csv", index=False)
    (tmp_path / "sessions.csv").write_text("UserId,SessionId,Scripted\n000,s0,T\n001,s1,F\n")
    ifusion.evaluate(tmp_path, tmp_path / "out", "nb-hybrid", [name, "RT"], "map")
    html = report(tmp_path / "out")
    assert html.index("a script played 1 of the 2 sessions") < html.index("<main>")
    assert "<b>" not in html and "&lt;b&gt;" in html
    assert "This compares “Li&#39;s hybrid”" in html and "their mode" in html


def test_many_indicators_do_not_crowd_the_figures(tmp_path):
    noise = {name: VIEWS.index % n for n, name in enumerate(("Clicks", "Copies", "Selections"), 2)}
    ifusion.evaluate(VIEWS.assign(Finds=0, **noise), tmp_path)
    lines, boxes = (
        (tmp_path / "figures" / f"{name}.svg").read_text("utf-8") for name in ("training-size", "indicators")
    )
    assert lines.count(" alone<") == 6 and all(f">{name} alone<" in lines for name in ("RT", "SC", "PS", "CD"))
    assert "Clicks" in boxes and "Finds" not in boxes and "never vary in the rated views: Finds." in report(tmp_path)
    assert not any("Finds" in (tmp_path / f"{name}.csv").read_text() for name in ("results", "differences"))


def test_the_report_opens_with_what_behaviour_adds_and_counts_what_is_missing(tmp_path):
    views = simulated_views(users=11, each=40, effects={"RT": 2})
    views = views.assign(CD=views["CD"].mask(views["UserId"] < "002"), ER=views["ER"].mask(views["UserId"] == "010"))
    ifusion.evaluate(views, tmp_path, signals="RT,CD")
    paragraphs = re.findall("<p>(.*)</p>", report(tmp_path).partition("<main>")[2])
    assert paragraphs[0].startswith("Behaviour helps to predict the ratings, by every test")
    assert paragraphs[2] == "There is no evidence that the indicators together do better than reading time alone."
    assert "Its prior is normal, and centred on the starting model" in report(tmp_path)
    against = pd.read_csv(tmp_path / "differences.csv").query("Against == 'no-indicators'")
    assert list(against["Model"]) == ["personal"] * 2 and (against["High"] < 0).all() and (against["RhoLow"] > 0).all()
    flow = pd.read_csv(tmp_path / "flow.csv", index_col="Stage")["Count"]
    assert (flow["People analysed"], flow["People left out, as they gave no rating"]) == (10, 1)
    assert (flow["Page views analysed"], flow["Page views left out, as they have no rating"]) == (400, 40)
    assert pd.read_csv(tmp_path / "missing.csv").to_numpy().tolist() == [["RT", 0, 0, 0, "T"], ["CD", 80, 0.2, 2, "T"]]


@pytest.mark.parametrize("scripted", [True, False])
def test_a_release_is_scripted_by_its_flag_and_not_its_words(tmp_path, scripted):
    package = {"title": "" if scripted else "SCRIPTED DATA or not?", "ifusion": {"scripted": scripted}}
    (tmp_path / "datapackage.json").write_text(json.dumps(package))
    assert bool(scripted_warnings(tmp_path)) == scripted


def test_a_studys_conditions_steps_and_wording_are_reported(tmp_path):
    views = simulated_views(users=10, each=20, effects={"RT": 0})
    views["Step"] = (["first"] * 10 + ["second"] * 10) * 10
    views["RT"] += 100 * (views["UserId"] < "005")
    views.to_csv(tmp_path / "page_views.csv", index=False)
    people = pd.DataFrame({"UserId": views["UserId"].unique(), "Condition": ["<slow>"] * 5 + ["fast"] * 5})
    people.to_csv(tmp_path / "participants.csv", index=False)
    rating = {"name": "ER", "description": "How useful was it?", "constraints": {"minimum": 1, "maximum": 5}}
    package = {"resources": [{"name": "page_views", "schema": {"fields": [rating]}}]}
    (tmp_path / "datapackage.json").write_text(json.dumps(package))
    ifusion.evaluate(tmp_path, tmp_path / "out", signals="RT")
    html = report(tmp_path / "out")
    assert "The conditions differ in these outcomes: seconds on a page." in html and "fast less &lt;slow&gt;" in html
    assert "There is no evidence that the steps differ." in html and "People analysed in condition “fast”" in html
    assert "How useful was it? The scale is 1 to 5." in html and "interest" not in re.sub(r'src=".*?"', "", html)
