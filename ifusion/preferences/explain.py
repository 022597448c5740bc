"""Why the model inferred what it did about a page, in plain words."""

import math
from collections.abc import Mapping
from typing import Any

from ifusion.i18n import tr
from ifusion.preferences.durations import duration
from ifusion.signals.declarations import SIGNALS

_WORTH_SAYING = 0.06  # rating points
_MOST_REASONS = 3
_DIFFERS = 1.15  # a smaller ratio to the usual is no difference to speak of
_KEEPING = ("Bookmarked", "Saved", "Printed")  # each combination has a sentence, such as reasons.saved_printed


def reasons_for(reading: Mapping[Any, Any], medians: Mapping[str, float]) -> list[str]:
    """Whole sentences, from a row of the model's explanation, and the person's median of each signal.

    What moved the rating most comes first, and what pulled the other way comes last.
    """

    if reading["left_out"]:
        return [tr(f"reasons.left_out_{reading['left_out']}")]

    def added(*signals: str) -> float:
        return float(sum(reading.get(f"{signal}_added", 0.0) for signal in signals))

    found = [(added("RT", "ActiveTime"), _time(_ratio(reading, medians, "RT"), reading["RT"]))]
    if kept := [column.lower() for column in _KEEPING if reading[column] > 0]:
        found.append((added("PS", *_KEEPING), tr(f"reasons.{'_'.join(kept)}")))
    for signal in SIGNALS:
        ratio = _ratio(reading, medians, signal.column)
        if signal.column == "ScrollDepth" and ratio > 1 and reading["SC"] == 0:
            continue  # the page was short, and the person went nowhere
        if key := signal.more if ratio > _DIFFERS else signal.less if ratio < 1 / _DIFFERS else "":
            found.append((added(signal.column), tr(key, count=reading[f"{signal.column}_value"])))
    found.append((added("Page"), tr("reasons.rated_highly" if added("Page") > 0 else "reasons.rated_low")))
    found = [(points, sentence) for points, sentence in found if sentence and abs(points) >= _WORTH_SAYING]
    found = sorted(found, key=lambda each: -abs(each[0]))[:_MOST_REASONS]
    if not found:
        return [tr("reasons.nothing")]
    leading = [sentence for points, sentence in found if points * found[0][0] > 0]
    against = [sentence for points, sentence in found if points * found[0][0] < 0]
    return leading + [tr("reasons.against", reason=sentence) for sentence in against[:1]] + against[1:]


def _ratio(reading: Mapping[Any, Any], medians: Mapping[str, float], signal: str) -> float:
    """To the person's own median, so that "usual" is true of them.

    With few pages the model's idea of usual still leans on other people's. Where the two disagree, this is 1.
    """
    value = reading.get(f"{signal}_value", math.nan)
    if math.isnan(value) or (value > medians[signal]) != (value > reading[f"{signal}_usual"]):
        return 1.0
    return float(max(value, 0.01) / max(medians[signal], 0.01))


def _time(ratio: float, seconds: float) -> str:
    if 1 / _DIFFERS < ratio < _DIFFERS:
        return ""
    time = duration(seconds)
    if ratio >= 1.75:
        return tr("reasons.read_times", time=time, times=round(ratio))
    if ratio > 1:
        return tr("reasons.read_longer", time=time)
    return tr("reasons.left_sooner" if ratio > 1 / 2.5 else "reasons.left_far_sooner", time=time)
