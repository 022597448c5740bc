"""Why the model inferred what it did about a page, in plain words."""

import math
from collections.abc import Mapping
from typing import Any

_WORTH_SAYING = 0.06  # rating points
_MOST_REASONS = 3
_DIFFERS = 1.15  # a smaller ratio to the usual is no difference to speak of
_NUMBERS = {3: "three", 4: "four", 5: "five", 6: "six", 7: "seven", 8: "eight", 9: "nine", 10: "ten"}
_PARTS = {2: "half", 3: "a third", 4: "a quarter"}
_KEEPING = {"Bookmarked": "bookmarked", "Saved": "saved", "Printed": "printed"}
# What to say when there was more of a signal than usual, and when there was less.
_MORE_AND_LESS = {
    "SC": ("scrolled more than usual", "scrolled less than usual"),
    "CD": ("eyes on the screen more than usual", "looked away more than usual"),
    "ScrollDepth": ("went further down than usual", "stopped higher up than usual"),
    "MouseTime": ("moved the pointer more than usual", "moved the pointer less than usual"),
    "Clicks": ("clicked more than usual", ""),
    "Selections": ("selected text", ""),
    "Copies": ("copied text", ""),
    "Finds": ("searched within it", ""),
    "MediaTime": ("played sound or video", ""),
}


def reasons_for(reading: Mapping[Any, Any], medians: Mapping[str, float]) -> list[str]:
    """From a row of the model's explanation, and the person's median of each signal.

    What moved the rating most comes first, and what pulled the other way comes last.
    """

    def added(*signals: str) -> float:
        return float(sum(reading.get(f"{signal}_added", 0.0) for signal in signals))

    found = [(added("RT", "ActiveTime"), _time(_ratio(reading, medians, "RT")))]
    if kept := [word for column, word in _KEEPING.items() if reading[column]]:
        found.append((added("PS", *_KEEPING), " and ".join(kept)))
    for signal, (more, less) in _MORE_AND_LESS.items():
        ratio = _ratio(reading, medians, signal)
        found.append((added(signal), more if ratio > _DIFFERS else less if ratio < 1 / _DIFFERS else ""))
    found.append((added("Page"), f"you have rated it {'highly' if added('Page') > 0 else 'low'} before"))
    found = [(points, words) for points, words in found if words and abs(points) >= _WORTH_SAYING]
    found = sorted(found, key=lambda each: -abs(each[0]))[:_MOST_REASONS]
    if not found:
        return ["nothing stands out in how you read it"]
    leading = [words for points, words in found if points * found[0][0] > 0]
    against = [words for points, words in found if points * found[0][0] < 0]
    return leading + [f"but {words}" for words in against[:1]] + against[1:]


def _ratio(reading: Mapping[Any, Any], medians: Mapping[str, float], signal: str) -> float:
    """To the person's own median, so that "usual" is true of them.

    With few pages the model's idea of usual still leans on other people's. Where the two disagree, this is 1.
    """
    value = reading.get(f"{signal}_value", math.nan)
    if math.isnan(value) or (value > medians[signal]) != (value > reading[f"{signal}_usual"]):
        return 1.0
    return float(max(value, 0.01) / max(medians[signal], 0.01))


def _time(ratio: float) -> str:
    if ratio >= 2.5:
        return f"read {_NUMBERS.get(round(ratio), 'over ten')} times longer than you usually do"
    if ratio >= 1.75:
        return "read twice as long as you usually do"
    if ratio >= _DIFFERS:
        return "read a little longer than you usually do"
    if ratio > 1 / _DIFFERS:
        return ""
    if ratio > 1 / 1.75:
        return "left a little sooner than you usually do"
    part = _PARTS.get(round(1 / ratio))
    return f"left after {part} of your usual time" if part else "left far sooner than you usually do"
