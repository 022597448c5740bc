"""The table of models. One that is added here gets the commands, the report and the contract tests."""

from ifusion.errors import InputError
from ifusion.fusion.bayes_net import BayesNet
from ifusion.fusion.hybrid import Hybrid
from ifusion.fusion.model import Model
from ifusion.fusion.naive_bayes import Dependent, Independent
from ifusion.fusion.ordinal.model import OrdinalModel

_CLASSES: tuple[type[Model], ...] = (OrdinalModel, Independent, Dependent, Hybrid, BayesNet)
MODELS = {model_class.name: model_class for model_class in _CLASSES}
DEFAULT = OrdinalModel.name


def model_class_named(name: str) -> type[Model]:
    if name not in MODELS:
        raise InputError(f"there is no model called {name!r}. Choose from {', '.join(MODELS)}")
    return MODELS[name]
