"""Plain names for models and indicators, and numbers as the reports print them."""

from math import isnan

import pandas as pd

from ifusion.fusion.evaluation.plan import CONSTANT, NO_INDICATORS, PER_USER, WITHOUT_PAGES
from ifusion.fusion.indicators import REGISTERED

_MODELS = {
    CONSTANT: "One rating for everybody",
    PER_USER: "Each person's usual rating",
    NO_INDICATORS: "No indicators",
    "personal": "Personal model",
    WITHOUT_PAGES: "Personal model, no shared pages",
    "nb-independent": "Li's model, everybody's ratings",
    "nb-dependent": "Li's model, own ratings",
    "nb-hybrid": "Li's hybrid",
    "bayes-net": "Bayesian network",
}
_INDICATORS = {"RT": "Reading time", "SC": "Scrolling", "PS": "Print or save", "CD": "Concentration"}


def model_name(model: str) -> str:
    return _MODELS.get(model, model)


def measure_name(measure: str) -> str:
    return "Error (d)" if measure == "d" else "Rank correlation within people"


def indicator_name(signal: str) -> str:
    """A researcher's own column keeps its heading."""
    if signal in _INDICATORS:
        return f"{_INDICATORS[signal]} ({signal})"
    column = REGISTERED.get(signal)
    return column.attribute.replace("_", " ").capitalize() if column and column.attribute else signal


def number(value: float, digits: int = 3) -> str:
    return "–" if isnan(value) else f"{value:z.{digits}f}".replace("-", "−")


def interval(value: float, low: float, high: float, digits: int = 3, unit: str = "") -> str:
    if isnan(value):
        return "–"
    text = number(value, digits) + (unit if unit in ("", "%") else f"\u00a0{unit}")
    return text if isnan(low) else f"{text} ({number(low, digits)}\u00a0to\u00a0{number(high, digits)})"


def intervals(rows: pd.DataFrame, value: str = "Value", digits: int = 3) -> list[str]:
    return [interval(middle, low, high, digits) for middle, low, high in rows[[value, "Low", "High"]].to_numpy(float)]


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else number(p)
