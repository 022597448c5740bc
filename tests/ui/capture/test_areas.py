"""A study's areas, in the real engine."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from ifusion.signals.areas import area_views

PAGE = """<!doctype html><body style='margin: 0'><style>p { margin: 0; width: 300px; height: 100px }</style>
    <p>One</p><p hidden>Not shown</p><p>Two</p><div id=tall style='height: 3000px'></div><p>Far down</p>"""


def test_position_time_in_view_hovering_and_clicks(searcher, web):
    person = searcher(areas=(("line", "p"), ("tall", "#tall"), ("absent", "table"), ("unknown", "p:lang()")))

    def areas():
        found = area_views(person.recording(), person.recorder.rules)
        return {(each.latest["name"], each.latest["item"]): each for each in found}

    person.go(web.page("/", PAGE))
    person.until(lambda: len(areas()) == 4)
    places = [[area.latest[name] for name in ("left", "top", "width", "height")] for area in areas().values()]
    assert places[:3] == [[0, 0, 300, 100], [0, 100, 300, 100], [0, 3200, 300, 100]]

    QTest.mouseMove(person.tab.focusProxy(), QPoint(50, 150))
    person.click_on("p", 2)
    person.until(lambda: areas()["line", 2].clicks and areas()["line", 2].hover_time > 0.2)
    seen = areas()
    assert [(area.time_in_view > 0, area.hovers, area.clicks) for area in seen.values()] == [
        (True, 0, 0),
        (True, 1, 1),
        (False, 0, 0),
        (True, 0, 0),  # a sixth of it, which fills most of the window
    ]

    person.place_of("p", 3)
    person.until(lambda: areas()["line", 3].time_in_view > 0.2)
    first, last = areas()["line", 1].time_in_view, areas()["line", 3].time_in_view
    person.until(lambda: areas()["line", 3].time_in_view > last + 0.2)
    assert areas()["line", 1].time_in_view == first
    assert areas()["line", 3].latest["top"] == 3200
