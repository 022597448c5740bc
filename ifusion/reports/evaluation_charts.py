"""The figures of the evaluation report."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator, StrMethodFormatter

from ifusion.fusion.evaluation.plan import CONSTANT, NO_INDICATORS, PER_USER
from ifusion.fusion.indicators import REGISTERED
from ifusion.palette import SERIES
from ifusion.reports.charts import GREY, INK, MARKERS, Chart, chart
from ifusion.reports.wording import indicator_name, model_name

_D = "d = mean |PR − ER| (lower is better)"
_MOST_LINES = len(SERIES) - 1  # black is the fusion's


def models_chart(d: pd.DataFrame, featured: str) -> Chart:
    def draw(figure: Figure) -> None:
        for axes, (split, rows) in _panels(figure, d, "Split", share=True):
            colours = [
                GREY if name in (CONSTANT, PER_USER, NO_INDICATORS) else SERIES[1] if name == featured else SERIES[0]
                for name in rows["Model"]
            ]
            _intervals(axes, rows, rows["Model"].map(model_name).tolist(), colours)
            axes.axvline(rows["Value"].iloc[0], color=GREY, linestyle="--", linewidth=1)
            axes.set(title=split.capitalize(), xlabel="d (lower is better)")

    caption = "Each model's d, with its 95% interval. The dashed line is one rating for everybody."
    return chart("models", caption, draw, (8, 1.2 + 0.3 * d["Model"].nunique()))


def differences_chart(differences: pd.DataFrame) -> Chart:
    def draw(figure: Figure) -> None:
        for axes, (split, rows) in _panels(figure, differences, "Split", share=True):
            _intervals(axes, rows, rows["Indicator"].map(_short).tolist(), [SERIES[0]] * len(rows))
            axes.axvline(0, color=INK, linewidth=1)
            axes.set(title=split.capitalize(), xlabel="d with all indicators, less d with this one")

    caption = "Paired differences, with 95% intervals. Left of 0, fusion is better than the indicator alone."
    rows = len(differences) / differences["Split"].nunique()
    return chart("fusion-against-indicators", caption, draw, (8, 1.2 + 0.28 * rows))


def training_size_chart(curve: pd.DataFrame, signals: dict[str, tuple[str, ...]], featured: str) -> Chart:
    models = curve[~curve["Model"].isin([CONSTANT, NO_INDICATORS])]
    everything = list(dict.fromkeys(signal for name in models["Model"] for signal in signals[name]))
    singles = everything[:_MOST_LINES]

    def draw(figure: Figure) -> None:
        legend = {}
        for axes, (model, rows) in _panels(figure, models, "Model", share=True):
            for used, line in rows.groupby("Signals", sort=False):
                if used == "+".join(signals[model]):
                    label = "All indicators" if len(signals[model]) > 1 else _short(str(used))
                    legend[label] = _curve(axes, line, "TrainingViews", INK, marker="o", linewidth=2.2, zorder=3)
                elif used in singles:
                    index = singles.index(str(used))
                    legend[f"{_short(str(used))} alone"] = _curve(
                        axes, line, "TrainingViews", SERIES[index], used == "RT", marker=MARKERS[index + 1], linewidth=1
                    )
            # With no indicators, Li's model gives everybody one rating.
            baseline = curve[curve["Model"] == (NO_INDICATORS if model == featured else CONSTANT)]
            legend["No indicators"] = _curve(axes, baseline, "TrainingViews", GREY, linestyle="--")
            _log_x(axes)
            axes.set(title=model_name(model), xlabel="Rated views in training")
        figure.axes[0].set_ylabel(_D)
        figure.legend(list(legend.values()), list(legend), loc="outside right upper")

    caption = (
        "d on later views against the amount of training data. The bands are 95% intervals for all indicators, reading "
        "time alone and no indicators; the CSV file has the others."
    )
    if len(singles) < len(everything):
        caption += f" Of {len(everything)} indicators, the first {len(singles)} are drawn."
    return chart("training-size", caption, draw, (8, 3.8))


def _curve(axes: Axes, rows: pd.DataFrame, x: str, colour: str, band: bool = True, **style: Any) -> Line2D:
    if band:
        axes.fill_between(rows[x], rows["Low"], rows["High"], color=colour, alpha=0.12, linewidth=0)
    return axes.plot(rows[x], rows["d"], color=colour, **style)[0]


def own_ratings_chart(curve: pd.DataFrame, crossing: int | None) -> Chart:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for index, (model, line) in enumerate(curve.groupby("Model", sort=False)):
            drawn = _curve(axes, line, "OwnRatings", SERIES[index], marker=MARKERS[index], label=model_name(str(model)))
            if model == "nb-hybrid":  # it lies on one of the other two, which must show through
                drawn.set(linestyle=":", marker="o", markersize=10, markerfacecolor="none")
        if crossing is not None:
            axes.axvline(crossing, color=GREY, linestyle=":", label=f"crossing, at {crossing}")
        _log_x(axes)
        points = curve.drop_duplicates("OwnRatings")
        labels = [f"{size}\n({users})" for size, users in zip(points["OwnRatings"], points["Users"], strict=True)]
        axes.set_xticks(points["OwnRatings"], labels)
        axes.set(title="Error by own ratings", xlabel="Pages that the person has rated (people tested)", ylabel=_D)
        figure.legend(loc="outside right upper")

    caption = (
        "d on a person's later views against the number of their own ratings, with 95% intervals. Only people with "
        "that many can be tested, so compare the models at one point, and not one point with another."
    )
    return chart("own-ratings", caption, draw, (8, 3.8))


def confusion_chart(confusion: pd.DataFrame) -> Chart:
    points = np.unique(confusion["ER"])
    size = "medium" if len(points) <= 7 else "x-small"

    def draw(figure: Figure) -> None:
        for axes, (model, rows) in _panels(figure, confusion, "Model"):
            counts = rows["Views"].to_numpy().reshape(len(points), len(points))
            shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
            axes.grid(False)
            axes.pcolormesh(points, points, shares, cmap="Blues", vmin=0, vmax=1, edgecolors="white")
            for (given, predicted), count in np.ndenumerate(counts):
                colour = "white" if shares[given, predicted] > 0.6 else INK
                axes.text(
                    points[predicted], points[given], f"{count:,}", ha="center", va="center", color=colour, size=size
                )
            axes.set(
                title=model_name(model), xlabel="Predicted rating (PR)", ylabel="Given rating (ER)", aspect="equal"
            )
            axes.set(xticks=points, yticks=points)

    return chart("confusion", "Views by given and predicted rating, shaded by their share of the row.", draw, (8, 3.6))


def calibration_chart(calibration: pd.DataFrame) -> Chart:
    def draw(figure: Figure) -> None:
        for axes, (model, rows) in _panels(figure, calibration, "Model"):
            axes.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1)
            axes.plot(rows["Predicted"], rows["Observed"], linewidth=1)
            axes.vlines(rows["Predicted"], rows["Low"], rows["High"], linewidth=1, alpha=0.6)
            area = 8 + 160 * rows["Cases"] / rows["Cases"].max()
            axes.scatter(rows["Predicted"], rows["Observed"], area, zorder=3, clip_on=False)
            axes.set(title=model_name(model), xlabel="Predicted probability", ylabel="Share that came true")
            axes.set(xlim=(0, 1), ylim=(0, 1), aspect="equal")

    caption = "On the diagonal, a probability means what it says. Bars are 95% intervals; large dots hold more cases."
    return chart("calibration", caption, draw, (8, 3.6))


def indicators_chart(distributions: pd.DataFrame, points: range) -> Chart:
    signals = distributions["Signal"].nunique()
    columns = 2 if signals == 4 else min(signals, 3)
    lines = -(-signals // columns)

    def draw(figure: Figure) -> None:
        for index, (signal, rows) in enumerate(distributions.groupby("Signal", sort=False), 1):
            axes, column = figure.add_subplot(lines, columns, index), REGISTERED.get(str(signal))
            if signal == "PS" or not rows["Q75"].any():  # mostly 0, so a box would show nothing
                axes.bar(rows["ER"], rows["Mean"], 0.6)
                axes.set_ylabel("share of views" if signal == "PS" else "mean")
            else:
                axes.vlines(rows["ER"], rows["Q05"], rows["Q95"], color=GREY, linewidth=1)
                axes.bar(rows["ER"], rows["Q75"] - rows["Q25"], 0.6, bottom=rows["Q25"], color=SERIES[5], zorder=2)
                axes.hlines(rows["Median"], rows["ER"] - 0.3, rows["ER"] + 0.3, color=INK, zorder=3)
                axes.set_ylabel((column.unit or ("0 to 1" if column.maximum else "count")) if column else "")
            axes.set(
                title=_short(indicator_name(str(signal))),
                xlabel="Rating (ER)",
                xticks=points,
                xlim=(points[0] - 0.6, points[-1] + 0.6),
            )

    caption = "Each indicator by rating: the median, the middle half, and the 5th to 95th percentile; or else the mean."
    return chart("indicators", caption, draw, (8, 2.6 * lines))


def _panels(
    figure: Figure, table: pd.DataFrame, by: str, share: bool = False
) -> list[tuple[Axes, tuple[str, pd.DataFrame]]]:
    groups = [(str(name), rows) for name, rows in table.groupby(by, sort=False)]
    return list(zip(figure.subplots(1, len(groups), sharey=share, squeeze=False)[0], groups, strict=True))


def _intervals(axes: Axes, rows: pd.DataFrame, labels: list[str], colours: list[str]) -> None:
    heights = -np.arange(len(rows))
    axes.hlines(heights, rows["Low"].fillna(rows["Value"]), rows["High"].fillna(rows["Value"]), colours, linewidth=2)
    axes.scatter(rows["Value"], heights, c=colours, zorder=3)
    axes.set_yticks(heights, labels)
    axes.locator_params(axis="x", nbins=5)
    axes.set_ylim(0.4 - len(rows), 0.6)


def _log_x(axes: Axes) -> None:
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))  # the usual labels are formulas
    axes.xaxis.set_minor_locator(NullLocator())


def _short(name: str) -> str:
    return name if len(name) <= 28 else name[:27] + "…"
