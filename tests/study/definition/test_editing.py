"""Editing a study's source does what the same edit does to its plain values, and keeps the rest."""

import re
import tomllib
from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifusion.errors import InputError
from ifusion.study.definition.draft import Draft
from ifusion.study.definition.editing import cut, moved, value_at, with_values
from ifusion.study.definition.flow import listed_steps
from ifusion.study.definition.format1 import PROTOCOLS
from ifusion.study.definition.loading import load_study
from ifusion.study.definition.restructuring import as_steps, duplicated, entries, grouped, moved_out, with_condition
from ifusion.study.definition.templates import new_study
from ifusion.study.settings import StudySettings
from tests.studies import make_study

LAYOUTS = [
    """title = "T"  # c1
[conditions]
between = [
  "a",  # c2
  "b",
]
# c3

# c4
[[steps]]  # c5
type = "browse"
when.a.minutes = 3  # c6
only = ["a", "b"]
[privacy]
[[steps.areas]]
name = "x"
[[steps]]
type = "group"
  # c7
  [[steps.steps]]
  type = "rate"
  when = { a = { share = 0.5 } }
  [[steps.steps]]
  type = "questions"
  text = '''
[[steps]]
'''
  [[steps.steps.when.a.questions]]
  id = "q"  # c8
# c9""",
    """conditions.between = ["a", "b"]
steps = [  # c1
  { type = "browse", when.a.minutes = 3 },  # c2
  { type = "group", steps = [{ type = "rate" }, { type = "questions", questions = [{ id = "q" }] }] },
]
""",
]
VALUES = [None, 2, "x", 'two\n"lines"', [], ["a"], {"k": 1}, [{"id": "q", "text": "Q"}, {"id": "r"}]]


def comments(source):
    return sorted(re.findall("# .*", source))


def pruned(value):
    """A table with nothing in it means the same as none."""
    if isinstance(value, dict):
        return {name: inner for name, each in value.items() if (inner := pruned(each)) not in ({}, [], None)}
    return [pruned(each) for each in value] if isinstance(value, list) else value


@pytest.mark.parametrize("source", LAYOUTS)
@given(data=st.data())
def test_any_series_of_edits_gives_the_values_meant_and_keeps_every_comment(source, data):
    expected, before = tomllib.loads(source), comments(source)
    for _ in range(5):
        key, entry = data.draw(st.sampled_from(list(entries(expected))))
        if (edit := data.draw(st.sampled_from(["set", "move", "group"]))) == "set":
            *tables, name = data.draw(st.sampled_from([("minutes",), ("questions",), ("when", "a", "questions"),
                                                       ("when", "a", "minutes"), ("when", "b", "share")]))  # fmt: skip
            value = data.draw(st.sampled_from(VALUES))
            source = with_values(source, {(*key, *tables, name): value})
            for table in tables:
                entry = entry.setdefault(table, {})
            entry[name] = deepcopy(value)
        elif edit == "move":
            value_at(expected, key[:-1]).pop(key[-1])
            groups = [((), expected), *(each for each in entries(expected) if each[1]["type"] == "group")]
            place, group = data.draw(st.sampled_from(groups))
            index = data.draw(st.integers(0, len(group["steps"])))
            group["steps"].insert(index, entry)
            source = moved(source, key, (*place, "steps", index))
        else:
            value_at(expected, key[:-1])[key[-1]] = {"type": "group", "steps": [entry]}
            source = grouped(source, [key])
        assert pruned(tomllib.loads(source)) == pruned(expected)
        assert comments(source) == before


@pytest.mark.parametrize("source", LAYOUTS)
def test_a_condition_is_renamed_or_removed_wherever_it_is_named(source):
    changed = with_condition(source, "between", "a", "z")
    assert tomllib.loads(changed) == tomllib.loads(re.sub(r"\ba\b", "z", source))
    assert comments(changed) == comments(source)
    assert "'a'" not in repr(tomllib.loads(with_condition(source, "between", "a", None)))


def test_edits_that_cancel_out_leave_the_very_same_text(tmp_path):
    source, task = new_study(tmp_path, "search").read_text("utf-8"), ("steps", 1, "steps", 0)
    assert moved(moved(source, task, ("steps", 0)), ("steps", 0), task) == source
    assert moved_out(grouped(source, [task]), (*task, "steps", 0)) == source
    assert cut(duplicated(source, ("steps", 1)), ("steps", 2))[0] == source
    assert with_values(source, {(*task, "minutes"): 7}) == source.replace("minutes = 5", "minutes = 7")


def test_the_copy_of_a_group_has_new_ids(tmp_path):
    path = new_study(tmp_path, "search")
    path.write_text(duplicated(path.read_text("utf-8"), ("steps", 1)), "utf-8")
    assert [each.id for each in listed_steps(load_study(path).flow)][-3:] == ["task2", "judging2", "workload2"]


@pytest.mark.parametrize("template", PROTOCOLS)
@pytest.mark.parametrize("changes", [{}, {"count_removed": None, "before": [], "instructions": None}])
def test_format_1_becomes_the_same_steps(tmp_path, template, changes):
    if changes and template == "pairs":
        changes = {**changes, "pairs__control_pairs": None}
    old = make_study(tmp_path, template, **changes)
    source = old.path.read_text("utf-8")
    old.path.write_text(as_steps(source), "utf-8")
    new = load_study(old.path)

    def behaviour(study):
        in_sight = [step.task_in_sight(study) for step in study.steps if step.type_name == "browse"]
        settings = study.settings.model_dump(include=set(StudySettings.model_fields) - {"format"})
        return settings, in_sight, [(type(step), step.model_dump(exclude={"panel"})) for step in study.steps]

    assert new.settings.format == 2 and behaviour(new) == behaviour(old)
    assert comments(as_steps(source)) == comments(source)


def test_a_pending_edit_follows_its_step_and_yields_to_a_hand_edit(tmp_path):
    draft, task = Draft(path := new_study(tmp_path, "search")), ("steps", 1, "steps", 0)
    draft.pending = {(*task, "minutes"): 9, ("title",): "Desk", ("steps", 0, "title"): "Gone", ("contact",): "Lab"}
    by_hand = with_values(cut(draft.source, ("steps", 0))[0], {("title",): "Hand"}) + "# mine\n"
    path.write_text(by_hand + "broken", "utf-8")
    with pytest.raises(InputError, match="not valid TOML"):
        draft.read()
    path.write_bytes(by_hand.replace("\n", "\r\n").encode())
    assert draft.read().overruled == {("title",): "Desk", ("steps", 0, "title"): "Gone"}
    draft.save()
    expected = by_hand.replace("minutes = 5", "minutes = 9").replace('contact = ""', 'contact = "Lab"')
    assert path.read_bytes() == expected.replace("\n", "\r\n").encode()
    draft.undo()
    draft.undo()
    assert path.read_text("utf-8") == by_hand, "undoing goes no further back than the hand edit"
    draft.redo()
    assert path.read_text("utf-8") == expected
