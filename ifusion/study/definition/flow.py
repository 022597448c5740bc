"""A study's steps as its file lists them: in groups, and with a variant for each condition."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from pydantic import Field, ValidationError

from ifusion.study.definition.blanks import blank_mistakes
from ifusion.study.definition.errors import did_you_mean, keys_of, validation_mistakes
from ifusion.study.schedule import Period
from ifusion.study.settings import (
    CONDITION,
    MAX_SESSIONS,
    Conditions,
    ConfigModel,
    Key,
    Mistake,
    Name,
    StudySettings,
    filled_in,
)
from ifusion.study.steps.base import Step, Task
from ifusion.study.steps.camera import CameraCheck
from ifusion.study.steps.registry import STEP_TYPES

GROUP = "group"
MAX_STEPS = 200
MAX_DEPTH = 5
_RESERVED_IDS = ("identity", "review", "finished")

Order = Literal["fixed", "random", "latin-square"]
Case = tuple[str, str]  # the condition between people and the one within; either may be empty
_Model = TypeVar("_Model", bound=ConfigModel)


class FlowSettings(StudySettings):
    """The top of a study file."""

    conditions: Conditions = Field(default_factory=Conditions)
    periods: list[Period] = Field(default=[], max_length=MAX_SESSIONS)
    """These make it a field study: each is the window for one session, on the participant's own clock."""
    steps: list[dict[str, Any]] = Field(min_length=1, max_length=MAX_STEPS)
    """What participants do: one `[[steps]]` table for each step, in order."""


class EntrySettings(ConfigModel):
    """The keys that place a step or a group in the study."""

    type: str
    """One of the types below."""
    only: list[Name] = Field(default=[], max_length=100)
    """The conditions in which it is taken. Empty means all."""


class StepEntrySettings(EntrySettings):
    when: dict[str, dict[str, Any]] = Field(default={})
    """Settings that differ in a condition, under `[steps.when.NAME]`."""


class GroupSettings(EntrySettings):
    """Holds steps, or further groups, and decides their order."""

    order: Order = "fixed"
    """The order of its members. With `within = "repeat"` they stay in order, and this orders the conditions."""
    within: Literal["no", "repeat", "assign"] = "no"
    """`repeat` takes all members once in each `within` condition. `assign` gives each member one, balanced."""
    steps: list[dict[str, Any]] = Field(min_length=1, max_length=MAX_STEPS)
    """Its members: one `[[steps.steps]]` table for each."""


@dataclass(frozen=True)
class Variant:
    step: Step[Any]
    key: Key  # of the step's table
    moved: Mapping[str, Key]  # the tables of the settings that a condition changes

    def placed(self, mistake: Mistake) -> Mistake:
        """A mistake of the step, with its key in the file."""
        return Mistake((*self.moved.get(str(mistake.key[0]), self.key), *mistake.key), mistake.cause)


@dataclass(frozen=True)
class ListedStep:
    id: str
    variants: Mapping[Case, Variant]  # lacks the cases in which the step is not taken
    repeats: bool = False  # whether it is taken once in each condition within people, rather than in one

    @classmethod
    def plain(cls, step: Step[Any], key: Key) -> "ListedStep":
        return cls(step.id, {("", ""): Variant(step, key, {})})

    def is_a(self, kind: type[Step[Any]]) -> bool:
        return any(isinstance(variant.step, kind) for variant in self.variants.values())


@dataclass(frozen=True)
class Group:
    members: Sequence["ListedStep | Group"]
    order: Order = "fixed"
    within: str = "no"


def listed_steps(entry: ListedStep | Group) -> list[ListedStep]:
    return [entry] if isinstance(entry, ListedStep) else [step for each in entry.members for step in listed_steps(each)]


class FlowReader:
    """Reads `[[steps]]`. Its result is sound only if it found no `mistakes`."""

    def __init__(self, conditions: Conditions, tables: Sequence[Mapping[str, Any]]) -> None:
        self.mistakes: list[Mistake] = []
        self._conditions = conditions
        self._names = [*conditions.between, *conditions.within]
        self._totals = Counter(_types_in(tables))
        self._counts: Counter[str] = Counter()
        self._ids = set(_RESERVED_IDS)
        self._uses_within = self._repeating = False

        for name in [name for name, count in Counter(self._names).items() if count > 1]:
            self._note(("conditions",), f'"{name}" is listed twice')
        if self._totals.total() > MAX_STEPS:
            self._note(("steps",), f"has more than {MAX_STEPS} steps")
            tables = []
        cases = [(between, "") for between in conditions.between or [""]]
        self.flow = Group(self._with_camera(self._entries(tables, ("steps",), cases), cases))
        if conditions.within and not self._uses_within and not self.mistakes:
            self._note(("conditions", "within"), 'needs a group with within = "repeat" or "assign"')

    def _note(self, key: Key, cause: str) -> None:
        self.mistakes.append(Mistake(key, cause))

    def _validated(self, model: type[_Model], table: Mapping[str, Any], key: Key) -> _Model | None:
        try:
            return model.model_validate(table)
        except ValidationError as error:
            self.mistakes += validation_mistakes(error, key, _known_keys(model, key))
            return None

    def _with_camera(self, entries: list[ListedStep | Group], cases: Sequence[Case]) -> list[ListedStep | Group]:
        tasks = (at for at, entry in enumerate(entries) if any(step.is_a(Task) for step in listed_steps(entry)))
        if (at := next(tasks, None)) is None or self._totals[CameraCheck.type_name]:
            return entries
        name = CameraCheck.type_name + "-check" * (CameraCheck.type_name in self._ids)
        check = ListedStep(name, dict.fromkeys(cases, Variant(CameraCheck(id=name), ("steps",), {})))
        return [*entries[:at], check, *entries[at:]]

    def _entries(self, tables: Sequence[Mapping[str, Any]], key: Key, cases: list[Case]) -> list[ListedStep | Group]:
        entries = (self._entry(table, (*key, index), cases) for index, table in enumerate(tables))
        return [entry for entry in entries if entry]

    def _entry(self, table: Mapping[str, Any], key: Key, cases: list[Case]) -> ListedStep | Group | None:
        name, names = table.get("type"), [*STEP_TYPES, GROUP]
        if name not in names:
            choices = ", ".join(f'"{each}"' for each in names)
            self._note((*key, "type"), f"must be one of {choices}{did_you_mean(name, names)}")
            return None
        return self._group(table, key, cases) if name == GROUP else self._step(STEP_TYPES[name], table, key, cases)

    def _check_conditions(self, named: Mapping[Key, str], cases: Sequence[Case]) -> None:
        for key, name in named.items():
            if name not in self._names:
                self._note(key, f'"{name[:60]}" is not listed under [conditions]{did_you_mean(name, self._names)}')
            elif not any(name in case for case in cases):
                self._note(key, f'this is never taken in the condition "{name}"; see `only` and `within` of its groups')

    def _taken_in(self, settings: EntrySettings, key: Key, cases: list[Case]) -> list[Case]:
        self._check_conditions({(*key, "only", index): name for index, name in enumerate(settings.only)}, cases)
        return [case for case in cases if set(case) & set(settings.only)] or cases

    def _group(self, table: Mapping[str, Any], key: Key, cases: list[Case]) -> Group | None:
        if len(key) > 2 * MAX_DEPTH:
            self._note(key, f"groups can be nested {MAX_DEPTH} deep at most")
        elif settings := self._validated(GroupSettings, table, key):
            cases, within = self._taken_in(settings, key, cases), self._conditions.within
            if settings.within != "no":
                self._uses_within = True
                if not within:
                    self._note((*key, "within"), "needs `within` under [conditions]")
                elif cases[0][1]:
                    self._note((*key, "within"), "is already set by a group around this one")
                elif settings.within == "assign" and len(settings.steps) % len(within):
                    self._note((*key, "within"), f"needs as many members for each of the {len(within)} conditions")
                else:
                    cases = [(between, each) for between, _ in cases for each in within]
            around, self._repeating = self._repeating, self._repeating or settings.within == "repeat"
            members = self._entries(settings.steps, (*key, "steps"), cases)
            self._repeating = around
            return Group(members, settings.order, settings.within)
        self._counts.update(_types_in([table]))  # or a later step would be said to lack the one that it follows
        return None

    def _step(self, kind: type[Step[Any]], table: Mapping[str, Any], key: Key, cases: list[Case]) -> ListedStep | None:
        if kind.follows and not self._counts[kind.follows]:
            self._note((*key, "type"), f'a "{kind.type_name}" step needs a "{kind.follows}" step before it')
        self._counts[kind.type_name] += 1
        number = f"-{self._counts[kind.type_name]}" if self._totals[kind.type_name] > 1 else ""
        self.mistakes += blank_mistakes(table, key)
        own = {"id": kind.type_name + number, **table}
        placing = {name: own.pop(name) for name in StepEntrySettings.model_fields if name in own}
        if (name := str(own["id"])).lower() in self._ids:
            self._note((*key, "id"), f'"{name[:60]}" is taken; give this step another id')
        self._ids.add(name.lower())
        if not (settings := self._validated(StepEntrySettings, placing, key)):
            return None
        cases = self._taken_in(settings, key, cases)
        self._check_conditions({(*key, "when", each): each for each in settings.when}, cases)
        made: dict[str, Variant | None] = {}  # equal variants are one, so that a catalog is read once
        variants = {}
        for case in cases:
            changed = {each: condition for condition in case for each in settings.when.get(condition, {})}
            values = {**own, **{each: settings.when[condition][each] for each, condition in changed.items()}}
            values = filled_in(values, CONDITION, case[1] or case[0])
            if repr(values) not in made:
                moved = {each: (*key, "when", condition) for each, condition in changed.items()}
                made[repr(values)] = self._variant(kind, values, key, moved)
            if variant := made[repr(values)]:
                variants[case] = variant
        return ListedStep(name, variants, self._repeating)

    def _variant(
        self, kind: type[Step[Any]], values: Mapping[str, Any], key: Key, moved: Mapping[str, Key]
    ) -> Variant | None:
        if "id" in moved:
            self._note((*moved["id"], "id"), "cannot differ by condition")
        found = len(self.mistakes)
        if step := self._validated(kind, values, key):
            return Variant(step, key, moved)
        self.mistakes[found:] = [
            Mistake((*moved.get(str(each.key[len(key)]), key), *each.key[len(key) :]), each.cause)
            if len(each.key) > len(key)
            else each
            for each in self.mistakes[found:]
        ]
        return None


def _known_keys(model: type[ConfigModel], key: Key) -> list[Key]:
    table = tuple(part for part in key if isinstance(part, str))
    members = STEP_TYPES.values() if model is GroupSettings else ()
    inner = [each for kind in members for each in keys_of(kind, (*table, "steps"))]
    return [*keys_of(model, table), *keys_of(StepEntrySettings, table), *keys_of(FlowSettings), *inner]


def _types_in(tables: object, depth: int = 0) -> Iterator[str]:
    for table in tables if isinstance(tables, list) and depth <= MAX_DEPTH else ():
        if isinstance(table, dict) and table.get("type") == GROUP:
            yield from _types_in(table.get("steps"), depth + 1)
        elif isinstance(table, dict):
            yield str(table.get("type"))
