import pytest

from ifusion.i18n.translator import Translator
from ifusion.study.steps.answers import AnswerError, read_answers
from ifusion.study.steps.question import Question

NUMBER = Question(id="n", text="?", type="number", minimum=0, maximum=5000)


@pytest.mark.parametrize(("typed", "value"), [(" 25 ", 25), ("2.5", 2.5), ("2,5", 2.5), ("0", 0), ("٤٢", 42)])
def test_numbers_are_read_as_people_type_them(typed, value):
    assert read_answers([NUMBER], {"n": typed}, Translator()) == {"n": value}


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1,200", "no thousands"),
        ("nan", "give a number"),
        ("-1", "lowest allowed is 0"),
        ("5001", "highest allowed is 5000"),
    ],
)
def test_a_doubtful_number_is_asked_for_again(typed, cause):
    with pytest.raises(AnswerError, match=cause):
        read_answers([NUMBER], {"n": typed}, Translator())


def test_only_required_questions_need_an_answer():
    several = Question(id="s", text="?", type="several", options=["a", "b", "c"], required=True)
    assert read_answers([NUMBER, several], {"s": ["c", "a"]}, Translator()) == {"s": "a; c"}
    with pytest.raises(AnswerError) as caught:
        read_answers([NUMBER, several], {"s": []}, Translator())
    assert list(caught.value.causes) == ["s"]
