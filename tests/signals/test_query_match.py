import time
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifusion.signals.query_match import query_match

# A query, a page about it, and a page about something else.
SCRIPTS = {
    "English": ("growing tomatoes", "How to grow a tomato", "Cheap flights to Rome"),
    "German": ("Fahrrad reparieren", "Die Fahrradreparatur zu Hause", "Günstige Flüge nach Rom"),
    "Russian": ("ремонт велосипеда", "Как ремонтировать велосипед", "Дешёвые билеты в Рим"),
    "Chinese": ("清华大学游泳馆", "清华大学的游泳馆开放时间", "北京今天天气预报"),
    "Japanese": ("東京のラーメン", "東京で人気のラーメン店", "大阪城を見学する"),
    "Korean": ("서울 날씨", "서울의 날씨는 맑음", "부산 맛집 추천"),
    "Thai": ("อาหารไทย", "ร้านอาหารไทยอร่อย", "ตั๋วเครื่องบินราคาถูก"),
    "Hindi": ("भारत की राजधानी", "दिल्ली भारत की राजधानी है", "आज का मौसम"),
    "Arabic": ("تعلم البرمجة", "كيف تتعلم البرمجة بسرعة", "حالة الطقس اليوم"),
    "mixed": ("iphone 电池", "更换iPhone电池的方法", "北京今天天气预报"),
}


@pytest.mark.parametrize(("query", "about", "other"), SCRIPTS.values(), ids=SCRIPTS)
def test_a_page_on_the_subject_matches_and_another_does_not(query, about, other):
    assert query_match(query, query, query) == 1
    assert query_match(query, about, about) > 0.35
    assert query_match(query, other, other) < 0.15


def test_title_and_text_count_together_and_a_missing_one_is_left_out():
    assert query_match("tea", "Tea", "gin") == query_match("tea", "gin", "Tea.") == pytest.approx(0.5**0.5, abs=1e-4)
    assert query_match("tea", "Tea", "") == query_match("tea", " – ", "tea") == 1
    assert query_match("tea", "", "…") is None and query_match("?!", "tea", "tea") is None


def test_case_accents_and_width_do_not_matter():
    for title in ("CAFÉ Straße", unicodedata.normalize("NFD", "café strasse"), "ｃａｆｅ stras\u00adse"):
        assert query_match("cafe strasse", title, "") == 1


def test_words_count_when_they_stand_together_anywhere_in_a_long_text():
    filler = "lorem ipsum " * 100
    texts = [f"{filler[:cut]} green wolf {filler}" for cut in range(0, 1200, 7)] + [f"{filler} green wolf"]
    apart = query_match("green wolf", "", f"green {filler} wolf")
    assert min(query_match("green wolf", "", text) for text in texts) > 1.2 * apart > 0


def test_a_pages_length_does_not_decide_its_match():
    words = [f"{number:x}" for number in range(4096, 8000)]
    short, long = (query_match("green wolf", "", " ".join(["green wolf", *words[:size]])) for size in (100, 3000))
    assert short == long > 0


def test_a_huge_page_takes_no_longer_than_a_long_one():
    text = " ".join(f"word{number}" for number in range(500_000))
    began = time.process_time()
    assert query_match(text, text, text) > 0.8
    assert time.process_time() - began < 0.2


@given(st.text(), st.text(), st.text())
def test_any_text_gives_a_share_or_nothing(query, title, text):
    assert 0 <= (query_match(query, title, text) or 0) <= 1
    assert query_match(query, query, "") in (1, None)
