"""Studies for tests, made as a researcher makes them."""

from ifusion.study.definition.editing import edit_study
from ifusion.study.definition.loading import load_study
from ifusion.study.definition.templates import new_study


def make_study(folder, template="surfing", **changes):
    """`surfing__minutes=1` sets `minutes` under `[surfing]`."""
    path = new_study(folder, template)
    edit_study(path, {tuple(name.split("__")): value for name, value in changes.items()})
    return load_study(path)
