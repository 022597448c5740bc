"""The protocols that a study can follow."""

from ifusion.study.steps.base import Protocol
from ifusion.study.steps.browse import Surfing
from ifusion.study.steps.catalog.basket import Basket
from ifusion.study.steps.catalog.pairs import Pairs

PROTOCOLS: dict[str, type[Protocol]] = {
    "surfing": Surfing,
    "basket": Basket,
    "pairs": Pairs,
}
