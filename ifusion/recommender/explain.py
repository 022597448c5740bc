"""Why an item was recommended, in plain words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ifusion.i18n import tr

_MOST_FACTORS = 3
_WORTH_SAYING = 0.15  # of the strongest factor


@dataclass(frozen=True)
class Factor:
    """One thing about an item that moved its score."""

    strength: float
    attribute: str
    value: str | float
    ideal: float | None = None  # of a number, if the method has one


def listed(words: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    *others, last = words
    return tr("recommender.list", others=", ".join(others), last=last) if others else last


def _quantity(number: float) -> str:
    written = f"{number:.0f}" if abs(number) >= 100 else f"{number:.4g}"  # ungrouped, since it may be a year
    return written.replace(".", tr("language.decimal"))


def reason_from(factors: Iterable[Factor], shares_key: str) -> str:
    """`shares_key` names the sentence for the values that the item shares with others."""
    best = sorted((each for each in factors if each.strength > 1e-9), key=lambda each: -each.strength)
    best = [each for each in best[:_MOST_FACTORS] if each.strength >= _WORTH_SAYING * best[0].strength]
    shared: dict[str, list[str]] = {}
    sentences = []
    for factor in best:
        attribute, value = factor.attribute.replace("_", " "), factor.value
        if isinstance(value, str):
            shared.setdefault(attribute, []).append(value)
        elif factor.ideal is None:
            sentences.append(tr("recommender.in_range", attribute=attribute, value=_quantity(value)))
        else:
            ideal = _quantity(factor.ideal)
            sentences.append(tr("recommender.near_ideal", attribute=attribute, value=_quantity(value), ideal=ideal))
    if shared:
        attributes = [f"{attribute} ({', '.join(values)})" for attribute, values in shared.items()]
        sentences.insert(0, tr(shares_key, attributes=listed(attributes)))
    return " ".join(sentences) or tr("recommender.no_reason")
