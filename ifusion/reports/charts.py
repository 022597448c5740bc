"""The look of every chart, and its conversion to SVG that is the same on every run."""

import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import matplotlib
from cycler import cycler
from matplotlib.figure import Figure

from ifusion.palette import LIGHT, SERIES

MARKERS = ("o", "s", "^", "D", "v", "P", "X")  # one for each of SERIES, so that no line differs by colour alone
INK, GREY = LIGHT.text, LIGHT.quiet  # charts are for paper, so they are light in either scheme

_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=SERIES),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "font.size": 9,
    "grid.alpha": 0.6,
    "grid.color": LIGHT.line,
    "legend.frameon": False,
    "lines.markersize": 4.5,
    "svg.fonttype": "none",  # text stays text: it can be searched, edited, and drawn in any script
    "svg.hashsalt": "ifusion",
    "text.color": INK,
    "text.parse_math": False,  # a label such as "$5 to $10" is no formula
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
}


@dataclass(frozen=True)
class Chart:
    name: str  # of its file, without ".svg"
    caption: str
    svg: str


def chart(name: str, caption: str, draw: Callable[[Figure], object], size: tuple[float, float] = (7.5, 4.0)) -> Chart:
    """Call `draw` on an empty figure, `size` inches large, in the house style."""
    text = io.StringIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # The reader's browser draws the text, with whatever font has the letters.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = Figure(figsize=size, layout="constrained")
        draw(figure)
        figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None, "Format": None, "Type": None})
    return Chart(name, caption, text.getvalue())
