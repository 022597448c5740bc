from hypothesis import given
from hypothesis import strategies as st

from ifusion.recording.main_text import find_main_text
from ifusion.recording.outline import passages_in, read_outline
from tests.outlines import outline

PARAGRAPH = "The otter swims in the river, and sleeps on its bank. " * 3
TEXTS = st.text(st.characters() | st.sampled_from("\x00\ud800\uffff\U00020001<&"), min_size=1).filter(str.strip)


@given(st.lists(TEXTS, min_size=1, max_size=8))
def test_each_passage_can_be_traced_whatever_characters_it_has(texts):
    read = read_outline(outline(*texts))
    assert [passages_in(each.text) for each in read.tree.iter("p")] == [{number} for number in range(len(texts))]
    main = find_main_text(read)
    assert main.words == sum(len(texts[number].split()) for number in main.passages)


def test_repeated_paragraphs_all_count():
    main = find_main_text(read_outline(outline(*[PARAGRAPH] * 30)))
    assert (main.words, main.is_article) == (990, True)


def test_what_was_typed_counts_as_words_but_is_not_in_the_text():
    main = find_main_text(read_outline(outline(PARAGRAPH, "xxxx xxxxx", PARAGRAPH, typed=[1])))
    assert main.words == 68
    assert main.text.split() == PARAGRAPH.split() * 2


def test_any_depth_of_nesting_is_read():
    assert find_main_text(read_outline(outline(PARAGRAPH, nesting=5000))).words == 33


def test_a_page_without_text_has_no_words():
    assert find_main_text(read_outline(outline())).words == 0
