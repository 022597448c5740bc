import re
import tomllib
from dataclasses import fields
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ifusion.errors import InputError
from ifusion.signals.rules import Rules
from ifusion.study.definition.editing import edit_study
from ifusion.study.definition.loading import load_study, parse_study
from ifusion.study.definition.packing import pack
from ifusion.study.definition.reference import reference
from ifusion.study.definition.statements import statements
from ifusion.study.definition.templates import TEMPLATES, new_study
from ifusion.study.definition.texts import texts_as_toml
from ifusion.study.run.consent import consent_form
from tests.studies import make_study, task_of

ROOT = Path(__file__).parents[3]


@pytest.fixture
def path(tmp_path):
    return new_study(tmp_path / "study")


def rewrite(path, old, new):
    """Returns the line on which the new text ends."""
    before, found, after = path.read_text("utf-8").partition(old)
    assert found
    path.write_text(before + new + after, "utf-8")
    return (before + new).count("\n") + 1


def complaint(path):
    with pytest.raises(InputError) as caught:
        load_study(path)
    return str(caught.value)


@pytest.mark.parametrize("template", TEMPLATES)
def test_each_template_is_sound_as_generated(tmp_path, template):
    study = load_study(new_study(tmp_path / "study", template).parent)
    assert task_of(study).type_name == (template if template in ("basket", "pairs") else "browse")


def test_the_defaults_are_the_careful_ones(path):
    kept = [
        line for line in path.read_text("utf-8").split("\n") if line.startswith(("format", "protocol", "id =", "pub"))
    ]
    path.write_text("\n".join([*kept[:4], 'title = "T"', "[surfing]", 'start_page = "https://www.example.org/a"']))
    study = load_study(path)
    assert (study.settings.camera, task_of(study).outside) == ("optional", "unrecorded")
    assert not study.settings.privacy.keep_searches
    assert task_of(study).sites == ["example.org"]
    assert study.settings.measures.rules() == Rules()


def test_a_new_study_overwrites_nothing(path):
    key = (path.parent / "researcher.key").read_bytes()
    with pytest.raises(InputError, match="never overwritten"):
        new_study(path.parent)
    assert (path.parent / "researcher.key").read_bytes() == key
    assert sorted(each.name for each in path.parent.iterdir()) == ["researcher.key", "study.toml"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("minutes = 30", "minuts = 30", 'surfing.minuts: is not a setting; did you mean "minutes"?'),
        ("title =", "titel =", 'titel: is not a setting; did you mean "title"?'),
        ("[privacy]", "[privcy]", 'did you mean "privacy"?'),
        ("sessions = 1", "minutes = 3", "belongs under [surfing]"),
        ("minutes = 30", 'camera = "off"', "belongs at the top of the file"),
        ("minutes = 30", 'minutes = "30"', "must be a number, without quotes"),
        ("minutes = 30", "minutes = -1", "must be above 0"),
        ("minutes = 30", "minutes = nan", "must be an ordinary number"),
        ("minutes = 30", "minutes = 30\nminutes = 20", "set twice"),
        ('camera = "optional"', 'camera = "optinal"', 'did you mean "optional"?'),
        ('camera = "optional"', "camera = optional", "text needs quotes"),
        ('camera = "optional"', "camera = “off”", "not curly ones"),
        ("minutes = 30", "minutes = 2,5", "written as 2.5"),
        ("minutes = 30", "minutes: 30", "name = value"),
        ("minutes = 30", "// minutes = 30", "a comment begins with #"),
        ('contact = ""', 'contact = "The "web" team"', "a quote within text"),
        ('contact = ""', 'contact = """The team', 'no closing """'),
        ('how_to_return = ""', r'how_to_return = "S:\Users"', "must be doubled"),
        ('how_to_return = ""', r'how_to_return = "S:\lab"', "must be doubled"),
        ('how_to_return = ""', r'how_to_return = "S:\results"', "must be doubled"),
        ('how_to_return = ""', r'how_to_return = "S:\new"', "must be doubled"),
        ('how_to_return = ""', r'how_to_return = "Copy it to d:\temp, please"', "must be doubled"),
        ('how_to_return = ""', r'how_to_return = """Use (S:\nback)"""', "must be doubled"),
        ('how_to_return = ""', r'how_to_return = "\\server\new"', "must be doubled"),
        ('how_to_return = ""', r'how_to_return = "S:\\lab\notes"', "must be doubled"),
        ('how_to_return = ""', r'how_to_return = "%USERPROFILE%\new"', "must be doubled"),
        ('how_to_return = ""', r'how_to_return = "Documents\team"', "must be doubled"),
        ('how_to_return = ""', r'how_to_return = "S:\"', "must be doubled"),
        ('how_to_return = ""', 'how_to_return = """\nOne\nS:\\lab"""', "must be doubled"),
        ("# [texts.rating]", '[[after]]\nid = "q"\ntext = "Is it in C:\\new?"', "after[2].text: a backslash"),
        ("# [texts.rating]", "[privacy]", "set twice"),
        ("# [texts.rating]", "[texts", "stands alone on its line"),
        ("# [texts.rating]", "\xa0# A comment", "no-break space"),
        ("domains = []", 'domains = [\n"a.org",\n"b.org" "c.org"]', "needs commas"),
        ("domains = []", 'domains = ["a.org"', "] at its end"),
        ("domains = []", 'domains = ["a.org" "b.org"]', "needs commas"),
        ("minutes = 30", "minutes =\xa030", "no-break space"),
        ('contact = ""', 'contact = "me', "closing quote is missing"),
        ('protocol = "surfing"', 'protocol = "surf"', 'did you mean "surfing"?'),
        ("domains = []", 'domains = ["https://example.org/news"]', 'write "example.org"'),
        ("domains = []", 'domains = "example.org"', "must be a list"),
        ('start_page = "ifusion://demo/"', 'start_page = "file:///etc/passwd"', "must be a whole address"),
        ('type = "choice"', 'tpye = "choice"', 'before[2].tpye: is not a setting; did you mean "type"?'),
        ('id = "natural"', 'id = "age"', "already the id of another question"),
        ("# [texts.rating]", '[texts.study]\nagre = "Ja"', 'did you mean "agree"?'),
        ("# [texts.rating]", '[texts.study]\ncontact = "{contact.__class__}"', "may hold only {contact}"),
        ("# [texts.rating]", '[texts.study]\nsession = "{number"', "may hold only {number}, {total}"),
        ("# [texts.rating]", "# AGE-SECRET-KEY-1ABC", "holds a private key"),
        ("# [texts.rating]", "a." * 100_000 + "a = 1", "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_with_its_line(path, old, new, cause):
    line = rewrite(path, old, new)
    (message,) = complaint(path).split("\n")
    assert message.startswith(f"{path}, line {line}: ")
    assert cause in message


@pytest.mark.parametrize(
    "written",
    [r"'S:\new\team'", r'"S:\\new\\team"', r'"Plan B:\nAsk us.\nor\n\twrite"', r'"Part A:\n1. Save\n2. Send"'],
)
def test_an_escape_that_is_meant_is_read(path, written):
    rewrite(path, 'how_to_return = ""', f"how_to_return = {written}")
    assert load_study(path).settings.how_to_return == tomllib.loads(f"text = {written}")["text"]


def test_real_line_breaks_that_look_like_a_path_survive_packing(tmp_path):
    text = "Drive S:\nnew folder S:\\results\nthen\ttell us"
    study = make_study(tmp_path, how_to_return=text)
    assert load_study(pack(study)).settings.how_to_return == text


@pytest.mark.parametrize("name", [r"tables\new.csv", r"data\titles.csv"])
def test_a_catalogs_windows_path_is_not_misread(tmp_path, name):
    path = new_study(tmp_path, "basket")
    line = rewrite(path, "generated-books.csv", name)
    assert re.search(f"line {line}: basket.catalog: a backslash in text must be doubled", complaint(path))


PIECES = ['"', "'", '"""', "'" * 3, "\\", "[", "]", "{", "}", "=", "#", ",", "\n", "\r", " ", "\xa0", "a", ".", "1"]


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 10_000), st.sampled_from(PIECES)), min_size=1, max_size=3))
def test_any_slip_of_the_hand_is_accepted_or_explained(slips):
    source = (ROOT / "data" / "templates" / "surfing" / "study.toml").read_text("utf-8")
    for place, piece in slips:
        source = source[: place % len(source)] + piece + source[place % len(source) :]
    assert "".join(each.above + each.text for each in statements(source)) == source
    with pytest.raises(InputError, match=r"study\.toml"):  # a template has no key yet
        parse_study(source, Path("study.toml"), Path())


def test_all_mistakes_are_named_at_once_in_order(path):
    lines = [rewrite(path, "sessions = 1", "sessions = 0"), rewrite(path, "minutes = 30", "minutes = true")]
    assert [each.split(": ")[0] for each in complaint(path).split("\n")] == [f"{path}, line {n}" for n in lines]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"id": "../../personal"}, "small letters, digits and hyphens"),
        ({"texts__study__agree": " "}, "must not be empty"),
        ({"measures__idle_limit": 1e12}, "at most 86400"),
        ({"public_key": "age1nonsense"}, "is not a public key"),
        ({"format": 3, "novelty": 1}, "newer iFusion"),
        ({"surfing__domains": ["example.org"]}, "outside the study's domains"),
        ({"after": [{"id": "a", "text": "A", "type": "choice"}]}, "two or more options"),
        ({"after": [{"id": "a", "text": "A", "type": "scale", "maximum": 1e300}]}, "2 to 11 whole points"),
        ({"introduction": "x" * 600_000}, "larger than a study file can be"),
    ],
)
def test_what_cannot_work_is_refused(tmp_path, changes, cause):
    with pytest.raises(InputError, match=cause):
        make_study(tmp_path, **changes)


def test_a_file_saved_by_notepad_is_the_same_study(path):
    study = load_study(path)
    path.write_bytes(b"\xef\xbb\xbf# A comment\r\n" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_study(path).hash == study.hash
    line = rewrite(path, "Reading on", "Lesen für")
    path.write_bytes(path.read_text("utf-8-sig").encode("cp1252"))
    assert f"line {line}: is not UTF-8" in complaint(path)


def test_every_rule_can_be_changed(tmp_path):
    study = make_study(tmp_path, **{f"measures__{field.name}": 0.75 for field in fields(Rules)})
    assert study.settings.measures.rules() == Rules(*[0.75] * len(fields(Rules)))


def test_the_printed_texts_can_be_pasted_back_and_changed(path):
    printed = texts_as_toml(load_study(path).tr).replace("How interesting", "Wie interessant")
    path.write_text(path.read_text("utf-8") + printed, "utf-8")
    assert load_study(path).tr("rating.question").startswith("Wie interessant")


def test_consent_follows_the_settings_and_so_does_its_hash(tmp_path):
    usual = consent_form(make_study(tmp_path / "a"))
    other = consent_form(make_study(tmp_path / "b", camera="off", privacy__keep_searches=True))
    assert usual.hash == consent_form(make_study(tmp_path / "c")).hash != other.hash
    assert "If you allow the camera" in str(usual) and "repeats your searches" in str(usual)
    assert "camera" not in str(other.sections) and not other.camera and "title are kept" in str(other)


def test_editing_keeps_every_comment(path):
    def comments():
        return sorted(line.partition("# ")[2] for line in path.read_text("utf-8").split("\n") if "# " in line)

    before, content = comments(), tomllib.loads(path.read_text("utf-8"))
    changes = {
        ("introduction",): 'One "line"\nand \\ another"',
        ("surfing", "minutes"): 12.5,
        ("measures", "scroll_gap"): 0.2,
        ("texts", "study", "begin"): "Los",
        ("before",): content["before"][::-1],
        ("after",): [{"id": "new", "text": "New?"}, *content["after"]],
    }
    edit_study(path, changes)
    study = load_study(path)
    assert comments() == before
    assert study.settings.introduction == changes["introduction",]
    assert (task_of(study).minutes, study.settings.measures.scroll_gap, study.tr("study.begin")) == (12.5, 0.2, "Los")
    assert [each.id for each in (*study.settings.before, *study.settings.after)] == ["gender", "age", "new", "natural"]

    edit_study(path, {("before",): [], ("texts", "study", "begin"): None})
    assert (load_study(path).settings.before, load_study(path).tr("study.begin")) == ([], "Begin")
    edit_study(path, {("before",): [{"id": "again", "text": "Again?"}]})
    assert load_study(path).settings.before[0].id == "again"


@pytest.mark.parametrize(
    "layout",
    [
        "[pairs]\nitems = 2\n# Next\n[[after]]\nid = 'a'",
        "[pairs]\nlabels = { old = 'x', 'a.b' = 'y' }\nitems = 2\n",
        "[pairs]\nlabels.old = 'x'\nitems = 2\nlabels.'a.b' = 'y'\n",
        "[pairs]\nitems = 2\n[privacy]\n[pairs.labels]\nold = 'x'\n",
        "pairs.items = 2\npairs.labels.old = 'x'\nafter = []\n[privacy]\n",
        "pairs = { items = 2, labels = 'old = x' }\nafter = [{ id = 'a' }]\n",
        "[[after]]\nid = 'b'\n[pairs]\nitems = 2\n[[after]]\nid = 'a'\n",
    ],
)
@pytest.mark.parametrize("labels", [{"a.b": "z", "new": 'A "b"'}, {}])
def test_an_edit_holds_however_the_file_is_laid_out(tmp_path, layout, labels):
    (path := tmp_path / "study.toml").write_text(f"sessions = 1.0\n{layout}")
    after = [{"id": "b", "text": "B\nb"}, {"id": "a", "options": ["x"]}]
    changes = {("pairs", "labels"): labels, ("pairs", "pairs"): 3, ("after",): after, ("sessions",): 1, ("id",): "x"}
    edit_study(path, changes)
    content = tomllib.loads(path.read_text())
    assert content["pairs"] == {"items": 2, "labels": labels, "pairs": 3}
    assert (content["after"], repr(content["sessions"]), content["id"]) == (after, "1", "x")


def test_a_question_takes_its_comments_along(tmp_path):
    a, b = '[[after]]\nid = "a"  # of a\n', '# above b\n[[after]]\nid = "b"\n'
    (path := tmp_path / "study.toml").write_text(f"# All\n{a}\n{b}\n# The end\n")
    edit_study(path, {("after",): [{"id": "b"}, {"id": "a"}]})
    assert path.read_text() == f"# All\n{b}\n{a}\n# The end\n"


VALUES = st.sampled_from(["1", "-1", "1e400", "true", '""', '"x"', "[]", "[1]", "[[]]", "{}", "{a = 1}", "1979-05-27"])


@given(st.data())
def test_any_value_in_any_place_is_accepted_or_explained(tmp_path_factory, data):
    path = new_study(tmp_path_factory.mktemp("study"))
    lines = path.read_text("utf-8").split("\n")
    index = data.draw(st.sampled_from([i for i, line in enumerate(lines) if " = " in line and line[0] != "#"]))
    name = data.draw(st.sampled_from([lines[index].partition(" = ")[0], "texts", "surfing", "texts.study.agree"]))
    lines[index] = f"{name} = {data.draw(VALUES)}"
    try:
        study = parse_study("\n".join(lines), path, path.parent)
    except InputError as error:
        assert str(error).startswith(str(path))
    else:
        assert consent_form(study).title and study.hash


def test_the_reference_page_is_up_to_date():
    assert (ROOT / "docs" / "study-file.md").read_text("utf-8") == reference(), "ifusion study reference > that page"


def test_a_study_of_the_first_format_still_opens():
    study = load_study(ROOT / "tests" / "formats" / "study-1.ifstudy")
    assert (study.settings.title, task_of(study).minutes) == ("Reading on the web", 30)
    assert [each.id for each in study.steps[0].questions] == ["age", "gender"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('demo/search.html"', 'demo/search.html?id={pid}"', "{pid} is not filled in"),
        ('titles"\nsearch', 'titles&c={{condition}}"\nsearch', "{{condition}} is not filled in"),
        ("you find out?", "you find out, {Participant}?", "{Participant} is not filled in"),
        ('completion_code = ""', 'completion_code = "{participant_id}"', "{participant_id} is not filled in"),
        ('order = "latin-square"', 'order = "latin square"', 'did you mean "latin-square"?'),
        ('[[steps.steps.areas]]\nname = "result"', '[[steps.areas]]\nname = "result"', "belongs under [steps.steps]"),
        ("[[steps.steps.judgments]]", "[steps.steps.judgments]", "double brackets: [[steps.steps.judgments]]"),
    ],
)
def test_a_slip_in_a_study_of_steps_is_named_and_nothing_else_is_blamed(tmp_path, old, new, cause):
    path = new_study(tmp_path / "study", "search")
    path.write_text(path.read_text("utf-8") + '[[steps]]\ntype = "rate"\n', "utf-8")
    rewrite(path, old, new)
    (line,) = complaint(path).splitlines()
    assert cause in line


def test_other_braces_are_text_and_consent_names_the_condition(tmp_path):
    path = new_study(tmp_path / "study", "search")
    rewrite(path, "What did you find out?", "What is {x} in f'{name}', {participant}?")
    assert "Which version of the study" in str(consent_form(load_study(path)))
    assert "Which version of the study" not in str(consent_form(make_study(tmp_path / "plain", "diary")))
