"""`ifusion study power`: how many participants a design needs, from simulated studies that get the report's test."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from ifusion.errors import InputError
from ifusion.fusion.api import errors_naming_file
from ifusion.fusion.arrays import Floats, is_rated
from ifusion.fusion.evaluation import groups
from ifusion.fusion.evaluation.analysis import FEWEST_RATINGS, behaviour_gains, group_means
from ifusion.fusion.evaluation.plan import NO_INDICATORS, Plan
from ifusion.fusion.evaluation.statistics import ALPHA, FEWEST_PEOPLE
from ifusion.reports.dataset import DataSet
from ifusion.reports.participants import outcome_name
from ifusion.reports.wording import measure_name, number
from ifusion.signals.scale import RATING_POINTS
from ifusion.study.reports.analysis import main_outcomes, outcome_means
from ifusion.study.reports.experiment_data import read_experiments
from ifusion.tables.read.rating_scale import StatedScale, points_of
from ifusion.tables.read.views import numbered_views

STUDIES = 2000
MOST_PEOPLE = 2000  # in a group
FEWEST_IN_PILOT = 4  # in a group
_POPULATION = 20_000  # simulated people, from whom studies of an assumed effect draw theirs
_SAFEGUARD = 0.8  # the cautious effect is the pilot's one-sided lower bound at this level (Perugini et al., 2014)
_CORRELATION_TESTS = 4  # the report corrects over two measures on two splits


@dataclass(frozen=True)
class Effect:
    label: str
    samples: tuple[Floats, ...]  # each person's difference or, between people, the two groups' values
    sign: int  # of the difference that counts as a finding
    alpha: float = ALPHA
    groups: int = 1  # that the study needs people for

    @property
    def size(self) -> float:
        return float(self.samples[0].mean() - sum(each.mean() for each in self.samples[1:]))

    def moved(self, by: float) -> "Effect":
        return replace(self, samples=(self.samples[0] + by, *self.samples[1:]))


def power_curve(effect: Effect, seed: int) -> "pd.Series[float]":
    """By the people in a group: the share of studies, drawn from the samples, whose t-test finds the effect."""
    random, n = np.random.default_rng(seed), np.arange(2, MOST_PEOPLE + 1)
    variances, difference = [], np.full((STUDIES, len(n)), effect.size)
    for sample, sign in zip(effect.samples, (1, -1), strict=False):
        # Drawing from a small sample understates the population's variance, by this factor.
        drawn = random.choice(sample - sample.mean(), (STUDIES, MOST_PEOPLE)) * np.sqrt(len(sample) / (len(sample) - 1))
        means, squares = (values.cumsum(axis=1)[:, 1:] / n for values in (drawn, drawn**2))
        difference += sign * means
        variances.append(np.maximum(squares - means**2, 1e-18) / (n - 1))
    t = effect.sign * difference / np.sqrt(sum(variances))
    is_found = t > stats.t.isf(effect.alpha / 2, len(variances) * (n - 1))
    return pd.Series(is_found.mean(axis=0), n).loc[FEWEST_PEOPLE // len(variances) :]


def participants_needed(effect: Effect, power: float, seed: int) -> int | None:
    """In all groups together. None if the most that are simulated are not enough."""
    curve = power_curve(effect, seed)
    lasting = curve[::-1].cummin()[::-1] >= power
    return int(lasting.index[lasting][0]) * effect.groups if lasting.any() else None


def cautious(effect: Effect) -> Effect:
    error = np.sqrt(sum(sample.var(ddof=1) / len(sample) for sample in effect.samples))
    return effect.moved(-effect.sign * error * stats.t.ppf(_SAFEGUARD, sum(len(each) - 1 for each in effect.samples)))


def power_table(effects: list[Effect], power: float, seed: int, from_pilot: bool) -> pd.DataFrame:
    def needed(effect: Effect) -> str:
        people = participants_needed(effect, power, seed)
        return f"over {MOST_PEOPLE * effect.groups:,}" if people is None else f"{people:,}"

    return pd.DataFrame(
        {"Test": effect.label, "Effect": number(effect.size), "Participants": needed(effect)}
        | ({"Cautious": needed(cautious(effect))} if from_pilot else {})
        for effect in effects
    )


def mean_difference(cohens_d: float, within: bool) -> Effect:
    people = stats.norm.ppf((np.arange(_POPULATION) + 0.5) / _POPULATION)
    if within:
        return Effect("Two conditions or steps, within people (Cohen's d)", (people + cohens_d,), 1)
    return Effect("Two conditions, between people (Cohen's d)", (people + cohens_d, people), 1, groups=2)


def rank_correlation(correlation: float, ratings: int, seed: int) -> Effect:
    """Each person's prediction goes with their `ratings` held-out ratings by this rank correlation, on average."""
    random = np.random.default_rng(seed)
    predicted, noise = random.normal(size=(2, _POPULATION // 10, ratings))
    felt = correlation * predicted + np.sqrt(1 - correlation**2) * noise
    given = np.ceil(len(RATING_POINTS) * stats.norm.cdf(felt))
    each = pd.DataFrame(predicted).rank(axis=1).corrwith(pd.DataFrame(given).rank(axis=1), axis=1).dropna().to_numpy()
    label = f"Rank correlation within people, from {ratings:,} ratings each"
    return Effect(label, (each - each.mean() + correlation,), 1, ALPHA / _CORRELATION_TESTS)


def pairs_lead(points: float, pairs: int, control_pairs: int, seed: int) -> Effect:
    """Control pairs are right half of the time, and own pairs more often by `points`."""
    random = np.random.default_rng(seed)
    own = random.binomial(pairs, 0.5 + points / 100, _POPULATION) / pairs
    leads = 100 * (own - random.binomial(control_pairs, 0.5, _POPULATION) / control_pairs)
    label = f"Lead of {pairs:,} own pairs over {control_pairs:,} control pairs (points)"
    return Effect(label, (leads - leads.mean() + points,), 1)


def pilot_effects(source: Path, seed: int, scale: StatedScale = None) -> list[Effect]:
    """The effects that the report would test, as the pilot found them."""
    if source.suffix == ".toml" or (source / "study.toml").is_file() or any(source.glob("*.ifusion")):
        raise InputError("a pilot is the data set that `ifusion merge` writes, or a table of page views", source)
    dataset, effects = DataSet.around(source), []
    experiments = read_experiments(dataset) if source.is_dir() else []
    for experiment in experiments:
        people = main_outcomes(experiment)
        effects += [
            Effect(experiment.labelled(str(label)), (values.dropna().to_numpy(),), 1)
            for label, values in people.items()
        ]
    if experiments:
        effects += _group_effects(outcome_means(experiments, dataset))
    views = dataset.with_conditions(numbered_views(source, scale=scale))
    is_rated_enough = is_rated(views).sum() >= FEWEST_RATINGS
    if is_rated_enough or not effects:
        effects += _group_effects(group_means(views))
    if is_rated_enough:
        with errors_naming_file(source):
            effects = _behaviour_effects(views, seed) + effects
    usable = [each for each in effects if all(len(one) >= FEWEST_IN_PILOT for one in each.samples)]
    if not usable:
        raise InputError(
            f"a pilot needs {FEWEST_IN_PILOT} people, with ratings, choices or conditions to compare. "
            "Without one, assume an effect with --effect, --correlation or --lead",
            source,
        )
    return usable


def _behaviour_effects(views: pd.DataFrame, seed: int) -> list[Effect]:
    gains, effects = behaviour_gains(views, Plan(seed=seed, points=points_of(views))), []
    for gain in sorted(gains, key=lambda gain: gain.against != NO_INDICATORS):
        other = "no indicators" if gain.against == NO_INDICATORS else "reading time alone"
        label = f"Against {other}: {measure_name(gain.measure).lower()}, {gain.split}"
        if len(sample := gain.difference.sample()):
            alpha = ALPHA / sum(each.against == gain.against for each in gains)
            effects.append(Effect(label, (sample - sample.mean() + gain.difference.value,), gain.sign, alpha))
    return effects


def _group_effects(by_factor: dict[str, pd.DataFrame]) -> list[Effect]:
    effects = []
    for factor, means in by_factor.items():
        contrasts = groups.contrasts(factor, means)
        for each in [each for each in contrasts if all(map(len, each.samples))]:
            label = f"{factor} {each.group} less {each.against}: {outcome_name(each.outcome).lower()}"
            sign = 1 if each.test().estimate > 0 else -1
            count = 1 if each.is_paired else means.index.unique("Group").size
            effects.append(Effect(label, each.samples, sign, ALPHA / len(contrasts), count))
    return effects
