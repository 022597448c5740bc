"""iFusion infers what people like from how they read.

The functions below work on pandas data frames. Each is loaded on first use, so that importing the package,
as every command does, costs nothing.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "read_views": "ifusion.tables.read.views",
    "train": "ifusion.fusion.api",
    "predict": "ifusion.fusion.api",
    "explain": "ifusion.fusion.api",
    "save_model": "ifusion.fusion.files",
    "load_model": "ifusion.fusion.files",
    "evaluate": "ifusion.evaluation",
    "recommend": "ifusion.recommender.api",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ifusion' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
