from xml.etree import ElementTree

import numpy as np
import pandas as pd

from ifusion.reports.charts import chart
from ifusion.reports.page import ReportPage, ReportTable, Section, render, write_page

AWKWARD = r"<script>alert(1)</script> {{ 7*7 }} $\nope$ 中文"


def titled(title):
    return chart("line", title, lambda figure: figure.subplots().set_title(title))


def test_a_chart_is_the_same_every_time_and_keeps_text_as_text():
    assert titled(AWKWARD) == titled(AWKWARD)
    assert AWKWARD in "".join(ElementTree.fromstring(titled(AWKWARD).svg).itertext())


def test_text_stays_text_everywhere_on_the_page():
    parts = [AWKWARD, ReportTable(AWKWARD, pd.DataFrame({AWKWARD: [AWKWARD]})), titled(AWKWARD)]
    html = render(ReportPage(AWKWARD, AWKWARD, [Section(AWKWARD, parts)], [AWKWARD]))
    assert "<script" not in html
    assert html.count("&lt;script&gt;alert(1)&lt;/script&gt; {{ 7*7 }}") == 12


def test_numbers_are_rounded_and_figures_are_also_files(tmp_path):
    table = ReportTable("Numbers", pd.DataFrame({"d": [0.12345, np.nan], "n": [7, 8]}))
    write_page(ReportPage("Title", "", [Section("One", [table, titled("A line")])]), tmp_path)
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<td>0.123</td><td>7</td>" in html and "<td>–</td><td>8</td>" in html
    assert (tmp_path / "figures" / "line.svg").read_text(encoding="utf-8") == titled("A line").svg
