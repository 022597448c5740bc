"""The table of models. One that is added here gets the commands, the report and the contract tests."""

from ifusion.errors import InputError
from ifusion.fusion.bayes_net import BayesNet
from ifusion.fusion.hybrid import Hybrid
from ifusion.fusion.model import Model
from ifusion.fusion.naive_bayes import Dependent, Independent
from ifusion.fusion.ordinal.model import OrdinalModel

_KINDS: tuple[type[Model], ...] = (OrdinalModel, Independent, Dependent, Hybrid, BayesNet)
MODELS = {kind.name: kind for kind in _KINDS}
DEFAULT = OrdinalModel.name


def kind_named(name: str) -> type[Model]:
    if name not in MODELS:
        raise InputError(f"there is no model called {name!r}. Choose from {', '.join(MODELS)}")
    return MODELS[name]
