"""One question of a questionnaire, as the study file gives it."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ifusion.study.settings import ConfigModel, FilledLine, Key, Line, Mistake
from ifusion.tables.schema import column_name

MAX_SCALE_POINTS = 11
MAX_SLIDER_POINTS = 1001
SEPARATOR = ";"  # between the choices of a `several` question, whose options cannot hold it
SCALES = ("scale", "grid", "slider")  # the types that are answered with one of their `points`


def _as_texts(value: Any) -> Any:
    """So that `expect = 2` means `["2"]`."""
    values = value if isinstance(value, list) else [value]
    return [str(each) if type(each) in (int, float) else each for each in values]


class Question(ConfigModel):
    id: Annotated[str, AfterValidator(column_name)]
    """Names the answer in the data set."""
    text: FilledLine
    """The question."""
    type: Literal["text", "number", "choice", "several", "scale", "grid", "slider"] = "text"
    """`choice` takes one of `options` and `several` any number. `scale` and `slider` run from `minimum` to `maximum`,
    and `grid` is one scale for several `rows`."""
    options: list[FilledLine] = Field(default=[], max_length=100)
    """What can be chosen. For a scale or grid, the labels of its two ends or of every point; for a slider, its ends."""
    rows: list[FilledLine] = Field(default=[], max_length=50)
    """A grid's statements. Their ids are the grid's with `_1`, `_2` and so on."""
    minimum: float | None = None
    """The lowest number allowed. Unless this is given, a scale or grid starts at 1 and a slider at 0."""
    maximum: float | None = None
    """The highest number allowed. Unless this is given, a scale or grid ends at 5 and a slider at 100."""
    increment: int = Field(default=1, ge=1)
    """How far apart a slider's positions are. A slider that is not touched has no answer."""
    required: bool = False
    """Whether it must be answered, if it is shown. For a grid, each row."""
    ask: Literal["every", "first", "last"] = "every"
    """In which sessions it is asked."""
    show_if: Line = ""
    """The id of an earlier question of this step. This one is shown only once that has an answer of `show_for`."""
    show_for: Annotated[list[FilledLine], BeforeValidator(_as_texts)] = Field(default=[], max_length=100)
    """Options, points or other answers to `show_if`. Empty means any."""
    expect: Annotated[list[FilledLine], BeforeValidator(_as_texts)] = Field(default=[], max_length=100)
    """Makes it an attention check, which any of these answers passes; for `several`, exactly these. Failing it, or
    leaving it blank, is noted in the data set and stops nobody."""
    check_row: int | None = Field(default=None, ge=1)
    """The row of a grid, from 1, to which `expect` applies."""

    @property
    def points(self) -> range:
        """Those of a scale, grid or slider."""
        low, high = (0, 100) if self.type == "slider" else (1, 5)
        low, high = (
            low if self.minimum is None else int(self.minimum),
            high if self.maximum is None else int(self.maximum),
        )
        return range(low, high + 1, self.increment)

    @property
    def items(self) -> list["Question"]:
        """What gets an answer each: a grid's rows, or else the question itself."""
        if not self.rows:
            return [self]
        return [
            self.model_copy(
                update={
                    "id": f"{self.id}_{number}",
                    "text": f"{self.text} – {row}",
                    "rows": [],
                    "expect": self.expect if number == self.check_row else [],
                }
            )
            for number, row in enumerate(self.rows, 1)
        ]

    def can_get(self, answer: str) -> bool:
        if self.type in ("choice", "several"):
            return answer in self.options
        if self.type in SCALES:
            return answer in map(str, self.points)
        try:
            return self.type == "text" or self._is_within_limits(float(answer))
        except ValueError:
            return False

    def _is_within_limits(self, number: float) -> bool:
        return (self.minimum is None or self.minimum <= number) and (self.maximum is None or number <= self.maximum)

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        bounds = [bound for bound in (self.minimum, self.maximum) if bound is not None]
        if self.type in ("choice", "several") and len(self.options) < 2:
            raise ValueError(f'a "{self.type}" question needs two or more options')
        if self.type in ("text", "number") and self.options:
            raise ValueError(f'a "{self.type}" question has no options; add type = "choice" to offer them')
        if self.type not in SCALES and len(set(self.options)) < len(self.options):
            raise ValueError("has the same option twice")
        if self.type == "several" and any(SEPARATOR in option for option in self.options):
            raise ValueError("its options cannot hold a semicolon, which separates them in the data set")
        if bounds and self.type not in ("number", *SCALES):
            raise ValueError('only a "number", "scale", "grid" or "slider" question has a minimum or maximum')
        if bounds != sorted(bounds):
            raise ValueError("its minimum is above its maximum")
        if (self.type == "grid") != bool(self.rows):
            raise ValueError('a "grid" question needs rows, and no other has them')
        if self.increment != 1 and self.type != "slider":
            raise ValueError('only a "slider" question has an increment')
        if self.type in SCALES:
            self._check_points(bounds)
        self._check_answers()
        return self

    def _check_points(self, bounds: list[float]) -> None:
        points, most = self.points, MAX_SLIDER_POINTS if self.type == "slider" else MAX_SCALE_POINTS
        if any(bound % 1 or abs(bound) > 1e9 for bound in bounds) or not 2 <= len(points) <= most:
            raise ValueError(f"a {self.type} has 2 to {most:,} whole points")
        if points[-1] != points.stop - 1:
            raise ValueError("its increment must lead from its minimum exactly to its maximum")
        if self.type == "slider" and len(self.options) not in (0, 2):
            raise ValueError("a slider has labels for its two ends")
        if len(self.options) not in (0, 2, len(points)):
            raise ValueError(f"a {self.type} has labels for its two ends or for all {len(points)} points")

    def _check_answers(self) -> None:
        if self.show_for and not self.show_if:
            raise ValueError("show_for needs show_if, the id of the question whose answers it lists")
        if self.check_row is not None and not (self.expect and self.check_row <= len(self.rows)):
            raise ValueError("check_row must be one of a grid's rows, and needs expect")
        if self.rows and self.expect and self.check_row is None:
            raise ValueError("in a grid, expect needs check_row, the row that is the attention check")
        for answer in self.expect:
            if not self.can_get(answer):
                raise ValueError(f'it expects "{answer[:60]}", which nobody can answer')


def mistakes_among(questions: Mapping[Key, Question]) -> Iterator[Mistake]:
    """A key is that of a questionnaire, then the question's place in it."""
    ids: set[str] = set()
    earlier: dict[tuple[Key, str], Question] = {}
    for key, question in questions.items():
        own = dict.fromkeys(each.id for each in (question, *question.items))
        if repeated := next((name for name in own if name.lower() in ids), None):
            yield Mistake((*key, "id"), f'"{repeated}" is already the id of another question')
        ids.update(map(str.lower, own))
        if question.show_if:
            yield from _condition_mistakes(key, question, earlier.get((key[:-1], question.show_if)))
        earlier |= {(key[:-1], item.id): item for item in question.items}


def _condition_mistakes(key: Key, question: Question, source: Question | None) -> Iterator[Mistake]:
    if source is None:
        yield Mistake((*key, "show_if"), "must be the id of an earlier question, or row of a grid, on the same screen")
        return
    if source.ask not in ("every", question.ask):
        yield Mistake((*key, "ask"), f'must be "{source.ask}", as it is for "{source.id}"')
    for answer in question.show_for:
        if not source.can_get(answer):
            yield Mistake((*key, "show_for"), f'"{answer[:60]}" is not an answer that "{source.id}" can get')
