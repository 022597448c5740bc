"""A field hides the property of its form that it is named after. Here every property is hidden."""

import pytest

from tests.end_to_end.conformance.test_main_text import assert_text, prose

HIDE_ALL = """<script>
    const names = new Set(["shadowRoot", "contentDocument", "host", "data", "form", "labels", "value", "type"]);
    for (const name in HTMLFormElement.prototype) names.add(name);
    const fields = [...names].map((name) => `<input type=hidden name=${name}>`).join("");
    for (const form of [...document.forms]) form.insertAdjacentHTML("beforeend", fields);
    </script>"""
TEXT = prose(1000, "otter", 70)
ITEM = "itemscope itemtype=https://schema.org/Book"
PAGES = {
    "around the text": f"<main><form {ITEM}><b itemprop=name></b>{TEXT}</form></main><a href=/next></a>",
    "as the main element": f"<form role=main>{TEXT}</form>",
    "as what scrolls": f"<form style='position:fixed; inset:0; overflow:auto'>{TEXT}</form>",
    "as a dialog": f"<form role=dialog style='position:fixed; inset:0; overflow:auto'>{TEXT}</form>",
}


@pytest.mark.parametrize("body", PAGES.values(), ids=PAGES)
def test_a_form_is_measured_whatever_its_fields_are_named(reader, body):
    reader.read(f"<body style='margin:0'>{body}{HIDE_ALL}")
    reader.click(900, 50)
    reader.scroll(4, "Next")
    view = assert_text(reader, 1000, "otter")
    assert (view.scrolls, view.clicks) == (2, 1)
    assert 0.4 < view.scroll_depth < 0.8
    with reader.store() as store:
        assert store.pages.thumbnail(view.page)


def test_an_editable_form_keeps_what_is_typed_out_of_the_terms(reader):
    reader.read(f"<form contenteditable style='height:300px'>Dear </form>{prose(100, 'otter')}{HIDE_ALL}")
    reader.click(300, 100)
    reader.desktop.type(" heron heron")
    assert_text(reader, 103, "otter", "heron")


def test_its_own_text_and_its_edges_take_input_like_any_other(reader):
    reader.read(f"<form style='height:3000px; font-size:40px'>{'otter ' * 30}{HIDE_ALL}")
    reader.point(20, 30)
    reader.desktop.xdotool("click", "--repeat", 2, "--delay", 60, 1)
    reader.desktop.key("ctrl+c")
    reader.scroll(3)
    view = reader.only_view(selections=1, copies=1)
    assert (view.words, view.selections, view.copies, view.scrolls) == (30, 1, 1, 1)
