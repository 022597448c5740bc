"""Finds the terms that the ratings speak against. Shrinking alone leaves each a little weight, and noise adds up."""

import numpy as np

from ifusion.fusion.arrays import Flags, Floats, Integers

# The log Bayes factor that a term needs. It rises from the first to the second with what the ratings can tell about the
# term, so a rare one, such as a bookmark, keeps its starting weight unless they speak against it.
_LOWEST_BAR, _HIGHEST_BAR = -1.0, 1.0


def unsupported(
    terms: list[Integers], prior_means: Floats, prior_variances: Floats, means: Floats, covariance: Floats
) -> Flags:
    """Which parameters belong to a term without which the ratings are more probable, by the normal posterior given.

    The weakest goes first and the rest are judged without it, so of two that say the same thing one stays.
    """
    dropped = np.zeros(len(means), dtype=np.bool_)

    def margin(term: Integers) -> float:
        """The Bayes factor is the prior's density at 0 over the posterior's (the Savage-Dickey ratio)."""
        spread, variances = covariance[term[:, None], term], prior_variances[term]
        learned = (np.log(variances).sum() - np.linalg.slogdet(spread)[1]) / 2
        distance = means[term] @ np.linalg.solve(spread, means[term]) - (prior_means[term] ** 2 / variances).sum()
        return float(distance / 2 - learned - min(_LOWEST_BAR + learned, _HIGHEST_BAR))

    for whole in sorted(terms, key=margin):
        term = whole[~dropped[whole]]
        if len(term) and margin(term) < 0:
            gain = np.linalg.solve(covariance[term[:, None], term], covariance[term]).T
            means, covariance = means - gain @ means[term], covariance - gain @ covariance[term]
            dropped[term] = True
    return dropped
