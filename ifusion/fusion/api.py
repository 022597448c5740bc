"""Training, predicting and explaining, on a data frame or on anything else that `read_views` takes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ifusion.errors import InputError
from ifusion.fusion.arrays import is_rated
from ifusion.fusion.files import load_model, read_model_file
from ifusion.fusion.hybrid import Hybrid
from ifusion.fusion.indicators import Signals, choose_signals, measured, signal_names
from ifusion.fusion.model import Model, ModelSettings, checked_decision, prediction_columns
from ifusion.fusion.ordinal.explain import contributions
from ifusion.fusion.ordinal.model import OrdinalModel, starting_model
from ifusion.fusion.registry import DEFAULT, MODELS, model_class_named
from ifusion.fusion.search_signals import with_search_signals
from ifusion.fusion.units import check_units
from ifusion.tables.read.rating_scale import StatedScale, checked_points, points_of, span
from ifusion.tables.read.views import indexed_like, numbered_views

Views = pd.DataFrame | Path | str


class Prepared(NamedTuple):
    table: pd.DataFrame  # checked, with notes for the user in its `attrs`
    inputs: pd.DataFrame  # with the signals that follow from its text
    model: Model


def train(
    views: Views,
    model: str = DEFAULT,
    signals: Signals = None,
    threshold: int | None = None,
    encoding: str | None = None,
    judgment: str | None = None,
    scale: StatedScale = None,
) -> Model:
    """Fit a model on the rated rows. `personal` needs none: it is then the starting model.

    `signals` names the columns to learn from, and `threshold` fixes the number of own ratings at which `nb-hybrid`
    switches. `judgment` and `scale` are as in `read_views`. `ifusion.save_model` writes the result to a file.
    """
    return table_and_model(views, model_class_named(model).name, signals, threshold, encoding, judgment, scale).model


def predict(
    views: Views,
    model: Model | str | Path | None = None,
    decision: str | None = None,
    signals: Signals = None,
    threshold: int | None = None,
    explained: bool = False,
    encoding: str | None = None,
    judgment: str | None = None,
    scale: StatedScale = None,
) -> pd.DataFrame:
    """Every row, in order, with the predicted rating `PR` and the probabilities `P1` to `P5` added.

    `model` is a fitted model, a model file, or the name of one to fit on the table's rated rows. `decision` is
    "median", unless the file says otherwise, or "map". With `explained`, the columns of `explain` follow. On another
    scale, the probabilities are named for its ratings, such as `P0` to `P3`.
    """
    if _is_file(model):
        model, saved_decision = read_model_file(str(model))
        decision = decision or saved_decision
    decision = checked_decision(decision)
    table, inputs, fitted = table_and_model(views, model, signals, threshold, encoding, judgment, scale)
    parts = [pd.DataFrame(prediction_columns(fitted.probabilities(inputs), decision, fitted.points), index=table.index)]
    if explained:
        parts.append(_explanation(fitted, inputs))
    stale = [name for part in parts for name in part.columns if name in table]  # of an earlier prediction
    result = pd.concat([table.drop(columns=stale), *parts], axis=1)
    result.attrs = table.attrs
    return indexed_like(views, result)


def explain(model: Model | str | Path | None, views: Views) -> pd.DataFrame:
    """Why the personal model predicts what it does, for every row, in order.

    `Expected`, the mean rating, is `Baseline` (this user's rating of a page read as usual) plus every `*_added`
    column: one for each signal, `Page_added` from the page's ratings, and `Context_added` from its length, return
    visits and the session. `RT_value` is the reading time over the session's views of the page and `RT_usual` the
    user's typical one, and so for each signal.
    """
    _, inputs, fitted = table_and_model(views, model)
    return indexed_like(views, _explanation(fitted, inputs))


def table_and_model(
    views: Views,
    model: Model | str | Path | None,
    signals: Signals = None,
    threshold: int | None = None,
    encoding: str | None = None,
    judgment: str | None = None,
    scale: StatedScale = None,
) -> Prepared:
    """The model is given, loaded, or fitted on the table."""
    if model is None or (isinstance(model, str) and not _is_file(model)):
        model_class, asked = model_class_named(model or DEFAULT), signal_names(signals)
        table = numbered_views(views, encoding, asked, judgment, scale)
        inputs = with_search_signals(table, asked or model_class.usual_signals)
        with errors_naming_file(views):
            return Prepared(table, inputs, _fit(inputs, model_class, asked, threshold, table.attrs["notes"]))
    if signals is not None or threshold is not None:
        raise InputError("a trained model keeps the signals and the threshold that it was trained with")
    fitted = load_model(model) if isinstance(model, str | Path) else model
    if checked_points(scale) not in (None, fitted.points):
        raise InputError(f"a trained model keeps the scale that it was trained on, which is {span(fitted.points)}")
    table = numbered_views(views, encoding, fitted.signals, judgment, scale, usual=fitted.points)
    if points_of(table) != fitted.points:
        note = f"PR is on the model's scale of {span(fitted.points)}, and ER on one of {span(points_of(table))}."
        table.attrs["notes"].append(note)
    inputs = with_search_signals(table, fitted.signals)
    with errors_naming_file(views):
        check_units(fitted, table)
    present = measured(inputs, fitted.signals)
    if len(table) and len(present) < len(fitted.signals):
        absent = ", ".join(name for name in fitted.signals if name not in present)
        table.attrs["notes"].append(f"The model uses {absent}, which the table has no values for: left out.")
    return Prepared(table, inputs, fitted)


@contextmanager
def errors_naming_file(views: Views) -> Iterator[None]:
    """Name the file in errors about what a table holds."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error), None if isinstance(views, pd.DataFrame) else views) from error


def _is_file(model: Model | str | Path | None) -> bool:
    return isinstance(model, Path) or (isinstance(model, str) and model not in MODELS and bool(Path(model).suffix))


def _fit(
    table: pd.DataFrame, model_class: type[Model], asked: tuple[str, ...], threshold: int | None, notes: list[str]
) -> Model:
    if threshold is not None and (model_class is not Hybrid or threshold < 0):
        raise InputError("a threshold is for nb-hybrid alone, and is a number of ratings from 0 up")
    if not is_rated(table).any():
        if model_class.needs_ratings:
            raise InputError(
                f"{model_class.name} needs ratings, and no row has one in ER. The personal model works without"
            )
        check_units(starting_model(), table, too_short=False)
        notes.append("No row has a rating in ER, so the weights are those of the starting model.")
    signals = choose_signals(table, asked, model_class.usual_signals)
    if model_class.needs_ratings and not signals:
        raise InputError(
            f"{model_class.name} uses {', '.join(model_class.usual_signals)}, and the table has none. Name others"
        )
    return model_class.fit(table, ModelSettings(signals, threshold, points=points_of(table)))


def _explanation(model: Model, table: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(model, OrdinalModel):
        raise InputError(f"only the personal model explains its predictions, and this is {model.name}")
    return contributions(model, table)
