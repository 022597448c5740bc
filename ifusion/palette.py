"""The colours of every screen, chart and generated page."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Colours:
    window: str
    base: str  # cards and fields
    line: str
    text: str
    quiet: str
    accent: str
    on_accent: str
    warning: str
    series: tuple[str, ...]  # shades that stand out from `base`, for marks that have their name beside them


LIGHT = Colours(
    window="#f4f5f7",
    base="#ffffff",
    line="#d3d7de",
    text="#1b1f27",
    quiet="#5a6272",
    accent="#1f62d0",
    on_accent="#ffffff",
    warning="#b3261e",
    series=("#1f62d0", "#b4500f", "#00775c", "#a13d7d", "#5f4bc0", "#0a6f8c"),  # white text reads on each
)
DARK = Colours(
    window="#1c1f25",
    base="#272b33",
    line="#434955",
    text="#e8eaef",
    quiet="#a4abb9",
    accent="#82b1ff",
    on_accent="#10141b",
    warning="#ff9d94",
    series=("#82b1ff", "#f5a263", "#4fd0ac", "#ec92c9", "#b0a1ff", "#62c8e6"),
)

# Okabe and Ito's colours, which colour-blind readers can tell apart. For charts whose series differ by colour alone.
SERIES = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")

RECORDING, FAILING = "#e0443a", "#d97a00"  # the recording indicator, in either scheme
