"""A study of several steps, in the window."""

from PySide6.QtCore import Qt

from ifusion.study.steps.registry import STEP_TYPES
from ifusion.ui.study.steps import STEP_WIDGETS
from tests.studies import study_with
from tests.ui.study.test_taking_part import person, site  # noqa: F401


def test_each_type_of_step_has_a_widget():
    assert set(STEP_WIDGETS) == set(STEP_TYPES)


def test_each_browse_step_has_its_own_pages_search_and_time(person, site):  # noqa: F811
    steps = f"""
        [[steps]]
        type = "instructions"
        text = "Welcome, {{participant}}."
        [[steps]]
        type = "browse"
        instructions = "Find a bird."
        start_page = "{site.url}birds"
        search = "{site.url}find?q={{query}}"
        [[steps]]
        type = "rate"
        [[steps]]
        type = "browse"
        start_page = "{site.url}bees"
        minutes = 0.05
    """
    study = study_with(person.folder, steps)
    person.open(study, "P1")
    person.agree()
    assert "Welcome, P1." in person.sees()
    person.press("Continue")
    assert "Find a bird." in person.sees()
    person.press("Begin")
    person.wait_for("Page /birds")
    assert person.screen.options.search_url == site.url + "find?q={query}"
    person.qtbot.waitUntil(lambda: person.flow.host.recorder.is_reading)
    person.screen.end_requested.emit()
    person.wait_for("Rate your pages")
    person.qtbot.keyClick(person.screen, Qt.Key.Key_4)
    person.shell.closing.emit()

    person.open(study, "P1")
    person.press("Begin")
    person.wait_for("Browsing time is up")
    bundle = person.flow.participation.whole_bundle(person.flow.participation.session)
    assert "/bees" in [path for _, path, _ in site.asked]
    _, first, rate, second = bundle.steps
    assert second.started == first.ended > 0 and second.ended - second.started >= 3
    assert (rate.rated_steps, [rating.value for rating in rate.ratings]) == (("browse-1",), [4])
