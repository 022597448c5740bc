"""A question that is answered with a number, as it passes from a study to the screen, the bundle and the codebook."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the models use this module, and need no translations
    from ifusion.i18n.translator import Translator

RATING = "rating"  # the id of the judgment that is asked where a study names none
RATING_POINTS = range(1, 6)
HIGHEST_POINT = 10  # of a judgment's scale


@dataclass(frozen=True)
class Scale:
    id: str
    text: str
    minimum: int
    maximum: int
    labels: tuple[str, ...] = ()  # of no point, of the two ends, or of every point

    @property
    def points(self) -> range:
        return range(self.minimum, self.maximum + 1)

    @property
    def labelled(self) -> dict[int, str]:
        return labelled_points(self.points, self.labels)


def labelled_points(points: range, labels: Sequence[str]) -> dict[int, str]:
    return dict(zip((points[0], points[-1]) if len(labels) == 2 else points, labels, strict=False))


def rating_scale(tr: "Translator") -> Scale:
    """Li's question, in the person's language or as a study rewords it."""
    labels = tr("rating.least"), tr("rating.most")
    return Scale(RATING, tr("rating.question"), RATING_POINTS[0], RATING_POINTS[-1], labels)
