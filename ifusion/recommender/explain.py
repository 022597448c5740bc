"""Why an item was recommended, in plain words."""

from collections.abc import Iterable
from dataclasses import dataclass

_MOST_GROUNDS = 3
_WORTH_SAYING = 0.15  # of the strongest ground


@dataclass(frozen=True)
class Ground:
    """One thing about an item that moved its score."""

    strength: float
    attribute: str
    value: str
    remark: str = ""  # a number needs one; a text value speaks for itself


def quantity(number: float) -> str:
    return f"{number:.0f}" if abs(number) >= 100 else f"{number:.4g}"


def in_words(grounds: Iterable[Ground], compared_with: str) -> str:
    best = sorted((ground for ground in grounds if ground.strength > 1e-9), key=lambda ground: -ground.strength)
    best = [ground for ground in best[:_MOST_GROUNDS] if ground.strength >= _WORTH_SAYING * best[0].strength]
    shared: dict[str, list[str]] = {}
    sentences = []
    for ground in best:
        label = ground.attribute.replace("_", " ")
        if ground.remark:
            sentences.append(f"Its {label} ({ground.value}) is {ground.remark}.")
        else:
            shared.setdefault(label, []).append(ground.value)
    if shared:
        *others, last = (f"{label} ({', '.join(values)})" for label, values in shared.items())
        sentences.insert(0, f"Shares its {', '.join(others)}{' and ' if others else ''}{last} with {compared_with}.")
    return " ".join(sentences) or "Nothing that you have looked at speaks for this one."
