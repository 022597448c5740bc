"""The figures of the evaluation report."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, StrMethodFormatter

from ifusion.fusion.arrays import LEVELS, RATINGS
from ifusion.fusion.evaluation.plan import CONSTANT, PER_USER
from ifusion.fusion.indicators import REGISTERED
from ifusion.palette import SERIES
from ifusion.reports.charts import GREY, INK, MARKERS, Chart, chart
from ifusion.signals.columns import LI_INDICATORS

_D = "d = mean |PR − ER| (lower is better)"
_MOST_LINES = len(SERIES) - 1  # black is the fusion's


def models_chart(d: pd.DataFrame, featured: str) -> Chart:
    def draw(figure: Figure) -> None:
        for axes, (split, rows) in _panels(figure, d, "Split", share=True):
            colours = [
                GREY if name in (CONSTANT, PER_USER) else SERIES[1] if name == featured else SERIES[0]
                for name in rows["Model"]
            ]
            _intervals(axes, rows, rows["Model"].tolist(), colours)
            axes.axvline(rows["Value"].iloc[0], color=GREY, linestyle="--", linewidth=1)
            axes.set(title=split.capitalize(), xlabel=_D)

    caption = "Each model's d, with its 95% interval. The dashed line is the constant baseline."
    return chart("models", caption, draw, (8, 1.2 + 0.3 * d["Model"].nunique()))


def differences_chart(differences: pd.DataFrame) -> Chart:
    def draw(figure: Figure) -> None:
        for axes, (split, rows) in _panels(figure, differences, "Split", share=True):
            colours = [SERIES[int(name != rows["Model"].iloc[0])] for name in rows["Model"]]
            _intervals(axes, rows, (rows["Model"] + ": " + rows["Against"].map(_short)).tolist(), colours)
            axes.axvline(0, color=INK, linewidth=1)
            axes.set(title=split.capitalize(), xlabel="d of the fusion less d of the indicator")

    caption = "Paired differences, with 95% intervals. Left of 0, fusion is better than the indicator alone."
    rows = len(differences) / differences["Split"].nunique()
    return chart("fusion-against-indicators", caption, draw, (8, 1.2 + 0.28 * rows))


def training_size_chart(curve: pd.DataFrame, signals: dict[str, tuple[str, ...]]) -> Chart:
    constant, models = curve[curve["Model"] == CONSTANT], curve[curve["Model"] != CONSTANT]
    everything = list(dict.fromkeys(signal for name in models["Model"] for signal in signals[name]))
    singles = _drawn_indicators(models, everything)

    def draw(figure: Figure) -> None:
        legend = {}
        for axes, (model, rows) in _panels(figure, models, "Model", share=True):
            for used, line in rows.groupby("Signals", sort=False):
                x, y = line["TrainingViews"], line["d"]
                if used == "+".join(signals[model]):
                    label = "fusion" if len(signals[model]) > 1 else _short(str(used))
                    (legend[label],) = axes.plot(x, y, color=INK, marker="o", linewidth=2.2, zorder=3)
                elif used in singles:
                    index = singles.index(str(used))
                    (legend[f"{_short(str(used))} alone"],) = axes.plot(
                        x, y, color=SERIES[index], marker=MARKERS[index + 1], linewidth=1.1
                    )
            (legend[CONSTANT],) = axes.plot(constant["TrainingViews"], constant["d"], "--", color=GREY)
            _log_x(axes)
            axes.set(title=model, xlabel="Rated views in training")
        figure.axes[0].set_ylabel(_D)
        figure.legend(list(legend.values()), list(legend), loc="outside right upper")

    caption = "d on later views against the amount of training data, for the fusion and for each indicator alone."
    if len(singles) < len(everything):
        caption += f" Of {len(everything)} indicators, Li's and the best of the rest are drawn; the CSV file has all."
    return chart("training-size", caption, draw, (8, 3.8))


def _drawn_indicators(curve: pd.DataFrame, signals: list[str]) -> list[str]:
    """As many as there are colours, in their given order."""
    last = curve.groupby("Signals")["d"].last()
    kept = sorted(signals, key=lambda name: (name not in LI_INDICATORS, last.get(name, 0.0)))[:_MOST_LINES]
    return [name for name in signals if name in kept]


def own_ratings_chart(curve: pd.DataFrame, crossing: int | None) -> Chart:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for index, (model, line) in enumerate(curve.groupby("Model", sort=False)):
            (drawn,) = axes.plot(line["OwnRatings"], line["d"], marker=MARKERS[index], label=model)
            if model == "nb-hybrid":  # it lies on one of the other two, which must show through
                drawn.set(linestyle=":", marker="o", markersize=10, markerfacecolor="none")
        if crossing is not None:
            axes.axvline(crossing, color=GREY, linestyle=":", label=f"crossing, at {crossing}")
        _log_x(axes)
        points = curve.drop_duplicates("OwnRatings")
        labels = [f"{size}\n({users})" for size, users in zip(points["OwnRatings"], points["Users"], strict=True)]
        axes.set_xticks(points["OwnRatings"], labels)
        axes.set(title="Own ratings or everybody's", xlabel="Pages that the user has rated (users tested)", ylabel=_D)
        figure.legend(loc="outside right upper")

    caption = (
        "d on a user's later views against the number of their own ratings. Only users with that many can be tested, "
        "so compare the models at one point, and not one point with another."
    )
    return chart("own-ratings", caption, draw, (8, 3.8))


def confusion_chart(confusion: pd.DataFrame) -> Chart:
    def draw(figure: Figure) -> None:
        for axes, (model, rows) in _panels(figure, confusion, "Model"):
            counts = rows["Views"].to_numpy().reshape(LEVELS, LEVELS)
            shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
            axes.grid(False)
            axes.pcolormesh(RATINGS, RATINGS, shares, cmap="Blues", vmin=0, vmax=1, edgecolors="white")
            for (given, predicted), count in np.ndenumerate(counts):
                colour = "white" if shares[given, predicted] > 0.6 else INK
                axes.text(predicted + 1, given + 1, f"{count:,}", ha="center", va="center", color=colour)
            axes.set(title=model, xlabel="Predicted rating (PR)", ylabel="Given rating (ER)", aspect="equal")
            axes.set(xticks=RATINGS, yticks=RATINGS)

    return chart("confusion", "Views by given and predicted rating, shaded by their share of the row.", draw, (8, 3.6))


def calibration_chart(calibration: pd.DataFrame) -> Chart:
    def draw(figure: Figure) -> None:
        for axes, (model, rows) in _panels(figure, calibration, "Model"):
            axes.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1)
            axes.plot(rows["Predicted"], rows["Observed"], linewidth=1)
            area = 8 + 160 * rows["Cases"] / rows["Cases"].max()
            axes.scatter(rows["Predicted"], rows["Observed"], area, zorder=3, clip_on=False)
            axes.set(title=model, xlabel="Predicted probability", ylabel="Share that came true")
            axes.set(xlim=(0, 1), ylim=(0, 1), aspect="equal")

    caption = "Calibration of P1 to P5. On the diagonal, a probability means what it says. Larger dots hold more cases."
    return chart("calibration", caption, draw, (8, 3.6))


def indicators_chart(distributions: pd.DataFrame) -> Chart:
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
            axes.set(title=_short(str(signal)), xlabel="Rating (ER)", xticks=RATINGS, xlim=(0.4, LEVELS + 0.6))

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
