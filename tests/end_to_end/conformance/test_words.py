import pytest

from tests.end_to_end.reader import words

HIDDEN = (
    "<p hidden>a b</p><p style='display:none'>a b</p><p style='visibility:hidden'>a b</p><p style='opacity:0'>a b</p>"
    "<p style='font-size:0'>a b</p><p style='position:absolute;left:-10000px'>a b</p><script>'a b'</script>"
    "<p style='position:absolute;width:1px;height:1px;overflow:hidden'>a b</p>"
    "<div style='height:0;overflow:hidden'>a</div>"
    "<template>a b</template><details><summary>one</summary>a b</details><textarea>a b</textarea>"
)
SHADOW = "<p></p><script>document.querySelector('p').attachShadow({mode: 'open'}).innerHTML = '<b>one</b> two'</script>"
CASES = {
    "main": (f"<nav>{words(50)}</nav><main>{words(120)}</main><footer>{words(30)}</footer>", 120),
    "article": (f"<nav>{words(50)}</nav><article>{words(80)}</article>", 80),
    "body": (f"<div>{words(40)}</div><div>{words(2)}</div>", 42),
    "markup and punctuation": ("<p><b>W</b>ords, don't split – 1,000.5 times<br>over<table><td>a<td>b</table>", 8),
    "hidden": (HIDDEN, 1),
    "shadow DOM": (SHADOW, 2),
    "out of a wrapper with no height": (
        "<div style='overflow-x:hidden'><p style='position:absolute'>one two<p style='position:fixed'>three</div>"
        "<div style='position:relative;overflow-x:hidden'><p style='position:absolute'>a b</div>",
        3,
    ),
    "revealed on scrolling": (f"<p style='height:3000px'>One</p><p style='opacity:0'>{words(20)}", 21),
    "no text": ("<canvas></canvas>", 0),
    "Chinese": ("<p>" + "我们喜欢学习中文。" * 50, 200),
    "Japanese": ("<p>" + "私は学生です。" * 50, 200),
    "Thai": ("<p>" + "ฉันรักแมว " * 50, 150),
    "mixed scripts": ("<p>Привет мир, 我们用Python。", 5),
    "50,000 words": (f"<p>{words(100)}" * 500, 50_000),
}


@pytest.mark.parametrize(("body", "count"), CASES.values(), ids=CASES)
def test_words_are_those_visible_in_the_main_text(reader, body, count):
    reader.read(body)
    assert reader.views()[0][1].words == count


def test_a_page_that_may_run_no_scripts_is_measured(reader):
    reader.read(f"<p>{words(25)}", Content_Security_Policy="sandbox; default-src 'none'")
    assert reader.views()[0][1].words == 25


def test_text_that_arrives_late_counts_as_it_stood_at_its_longest(reader):
    reader.read(
        f"<main id=main>Loading</main><script>onclick = () => main.textContent = event.x < 400 ? '{words(90)}' : 'Gone'"
        "</script>"
    )
    reader.click(300, 200)
    reader.wait_for("words", 90)
    reader.click(600, 200)
    assert reader.only_view(clicks=2).words == 90


@pytest.mark.parametrize(
    "body",
    [
        f"<style>@keyframes fade {{ from {{ opacity: 0 }} }}</style><p style='animation:fade .2s 3s both'>{words(9)}",
        "<p></p><script>const root = document.querySelector('p').attachShadow({mode: 'open'});"
        f"setTimeout(() => root.innerHTML = '{words(9)}', 2800)</script>",
    ],
    ids=["fades in", "shadow DOM"],
)
def test_text_that_appears_with_no_change_to_the_document_counts(reader, body):
    reader.read(body)
    reader.wait_for("words", 9)


def test_text_that_arrives_just_before_leaving_counts(reader):
    reader.read(f"<a href=/next style='display:block;height:500px' onclick=\"this.textContent = '{words(70)}'\">Go</a>")
    reader.click(300, 200)
    reader.wait_until_measured(reader.web.root + "/next")
    assert reader.leave()[0][1].words == 70


def test_infinite_scroll_adds_its_words(reader):
    part = f"<p style='height:2000px'>{words(100)}</p>"
    reader.read(f"""<main>{part}</main><script>const main = document.querySelector('main');
        onscrollend = () => main.children.length < 3 && main.insertAdjacentHTML('beforeend', `{part}`)</script>""")
    for count in (200, 300):
        reader.desktop.key("End")
        reader.wait_for("words", count)
    view = reader.only_view()
    assert view.words == 300
    assert view.scroll_depth == pytest.approx(2 / 3, abs=0.03)
