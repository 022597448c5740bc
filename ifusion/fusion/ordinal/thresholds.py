"""The thresholds between ratings, on a scale of any length."""

from functools import cache

import numpy as np

from ifusion.fusion.arrays import Floats

_SIZES = np.sqrt([1, 5 / 4, 1 / 4, 5 / 16])  # root mean squares, which give round numbers on a scale of five


@cache
def shapes(cuts: int) -> Floats:
    """A column for each way in which thresholds vary: all shifted, spread out, and ever finer (polynomials)."""
    orthogonal = np.linalg.qr(np.vander(np.linspace(-1, 1, cuts), increasing=True))[0]
    return np.asarray(orthogonal * np.sign(orthogonal[-1]) * np.sqrt(cuts) * for_each_shape(_SIZES, cuts))


def for_each_shape(values: Floats, cuts: int) -> Floats:
    """The shapes that only a longer scale has are like the finest that is given."""
    return values[np.minimum(np.arange(cuts), len(values) - 1)]


def stretched(thresholds: Floats, cuts: int) -> Floats:
    """For another scale, so that the same share of ratings falls below the same fraction of it."""
    given, wanted = (np.log(np.arange(1, size + 1) / np.arange(size, 0, -1)) for size in (len(thresholds), cuts))
    slope = (thresholds[-1] - thresholds[0]) / (given[-1] - given[0])  # carries them on beyond the outermost
    return np.asarray(np.interp(wanted, given, thresholds - slope * given) + slope * wanted)
