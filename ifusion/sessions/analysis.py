"""The messages between the window and the analysis process, which works out preferences."""

from dataclasses import dataclass

from ifusion.preferences.shapes import Candidate, Found, Query, Summary


@dataclass(frozen=True)
class Learn:
    """Bring the model up to date. The answer is the request itself."""


@dataclass(frozen=True)
class Summarise:
    """Answered by Summarised."""


@dataclass(frozen=True)
class Nominate:
    """Answered by Nominated."""


@dataclass(frozen=True)
class Summarised:
    summary: Summary
    is_whole: bool = True  # if not, the whole one follows


@dataclass(frozen=True)
class Nominated:
    candidates: list[Candidate]


@dataclass(frozen=True)
class Failed:
    message: str
    is_damage: bool = False


@dataclass(frozen=True)
class Reply:
    """Of several requests of one kind that are waiting, only the last is worked out."""

    settles: int
    answer: "Answer"


Request = Learn | Summarise | Nominate | Query
Answer = Learn | Summarised | Nominated | Found | Failed
