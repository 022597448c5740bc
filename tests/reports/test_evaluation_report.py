import json
import re

import pandas as pd
import pytest

import ifusion
from ifusion.errors import InputError
from ifusion.reports.scripted import scripted_warnings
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
    assert not results.equals(ifusion.evaluate(VIEWS, signals="RT,PS", seed=1))


@pytest.mark.parametrize(
    ("views", "said"),
    [
        (simulated_views(users=1, each=120), "there are no intervals"),
        (simulated_views(users=12, each=1), "too few pages each"),
        (VIEWS.assign(ER=3), "d = 0.000"),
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
    assert "nb-hybrid has d" in html and "their mode" in html


def test_many_indicators_do_not_crowd_the_figures(tmp_path):
    noise = {name: VIEWS.index % n for n, name in enumerate(("Clicks", "Copies", "Selections"), 2)}
    ifusion.evaluate(VIEWS.assign(Finds=0, **noise), tmp_path)
    lines, boxes = (
        (tmp_path / "figures" / f"{name}.svg").read_text("utf-8") for name in ("training-size", "indicators")
    )
    assert lines.count(" alone<") == 6 and all(f">{name} alone<" in lines for name in ("RT", "SC", "PS", "CD"))
    assert "Clicks" in boxes and "Finds" not in boxes and "so not drawn: Finds." in report(tmp_path)


@pytest.mark.parametrize("scripted", [True, False])
def test_a_release_is_scripted_by_its_flag_and_not_its_words(tmp_path, scripted):
    package = {"title": "" if scripted else "SCRIPTED DATA or not?", "ifusion": {"scripted": scripted}}
    (tmp_path / "datapackage.json").write_text(json.dumps(package))
    assert bool(scripted_warnings(tmp_path)) == scripted
