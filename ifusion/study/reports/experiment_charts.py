"""The figures of the basket and pairs reports."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ifusion.palette import SERIES
from ifusion.reports.charts import GREY, INK, MARKERS, Chart, chart
from ifusion.study.reports.analysis import CHANCE, against_chance

_SHORT_FIGURE = (7.5, 3.2)


def ranked_differences(people: pd.DataFrame) -> Chart:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for column, marker in zip(("Choice", "Basket"), MARKERS, strict=False):
            differences = (people[column] - people["Non-basket"]).dropna().sort_values(ascending=False).to_numpy()
            axes.plot(np.arange(len(differences)) + 1, differences, marker=marker, label=f"{column} less non-basket")
        axes.axhline(0, color=INK, linewidth=1)
        axes.set(title="Viewing time differences", xlabel="Participants, ranked", ylabel="Difference (seconds)")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.legend()

    caption = "Each line ranks the participants by its own difference, as in the paper's Figure 1."
    return chart("ranked-differences", caption, draw)


def by_position(name: str, title: str, ylabel: str, lines: dict[str, pd.Series]) -> Chart:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for (label, values), marker in zip(lines.items(), MARKERS, strict=False):
            axes.plot(values.index, values.to_numpy(float), marker=marker, label=label)
        axes.set(title=title, xlabel="Position in the sequence", ylabel=ylabel)
        axes.set_ylim(bottom=0)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        if len(lines) > 1:
            axes.legend()

    return chart(name, f"{title}, over all participants.", draw, _SHORT_FIGURE)


def choices_by_position(counts: pd.Series) -> Chart:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.bar(counts.index, counts.to_numpy(float))
        axes.set(title="Choices by position", xlabel="Position in the sequence", ylabel="Participants")
        axes.locator_params(integer=True)

    return chart("position-choice", "How many participants chose the item at each position.", draw, _SHORT_FIGURE)


def accuracies(people: pd.DataFrame, seed: int) -> Chart:
    labels = {"Accuracy": "Own times", "Shuffled": "Shuffled times,\nsame pairs", "Control": "Control pairs"}
    columns = {label: people[name].dropna() for name, label in labels.items() if people[name].notna().any()}

    def draw(figure: Figure) -> None:
        axes, jitter = figure.subplots(), np.random.default_rng(seed)
        for place, (values, colour) in enumerate(zip(columns.values(), SERIES, strict=False)):
            axes.plot(place + jitter.uniform(-0.25, 0.1, len(values)), values, "o", color=colour, alpha=0.5)
            found = against_chance(values)
            reach = np.nan_to_num([[found.estimate - found.low], [found.high - found.estimate]])
            axes.errorbar(place + 0.22, found.estimate, reach, fmt="D", color=INK, capsize=4)
        axes.axhline(CHANCE, color=GREY, linestyle="--", linewidth=1)
        axes.set(title="How often the ranking foresaw the choice", ylabel="Accuracy (%)", ylim=(-4, 104))
        axes.set_xticks(range(len(columns)), list(columns))
        axes.set_xlim(-0.6, len(columns) - 0.4)
        axes.grid(axis="x", visible=False)

    caption = "A dot is a participant. A diamond is the mean, with its 95% interval. The dashed line is chance."
    return chart("accuracy", caption, draw)


def time_and_words(items: pd.DataFrame) -> Chart:
    def draw(figure: Figure) -> None:
        both, extra = figure.subplots(1, 2)
        for column, marker in zip(("With", "Without"), MARKERS, strict=False):
            both.plot(items["Words"], items[column], marker, label=f"{column} details")
        both.set(title="Viewing time and word count", xlabel="Words in the details", ylabel="Mean time (seconds)")
        both.set_ylim(bottom=0)
        both.legend()
        extra.plot(items["Words"], items["With"] - items["Without"], MARKERS[2], color=SERIES[2])
        extra.set(title="The difference", xlabel="Words in the details", ylabel="With less without (seconds)")

    return chart("time-and-words", "A mark is a training item, as in the paper's Figure 5.", draw, _SHORT_FIGURE)
