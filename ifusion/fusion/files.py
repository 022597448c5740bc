"""Model files: JSON, so that opening one from somebody else cannot run anything."""

import json
from pathlib import Path

from ifusion.atomic import Output, atomic_file
from ifusion.errors import InputError
from ifusion.fusion.indicators import MOST_SIGNALS
from ifusion.fusion.model import Model, checked_decision
from ifusion.fusion.ordinal.model import OrdinalModel, from_format_1
from ifusion.fusion.registry import MODELS
from ifusion.signals.scale import RATING_POINTS
from ifusion.tables.read.rating_scale import checked_points

FORMAT, VERSION = "ifusion-model", 2
_MOST_BYTES = 500_000_000  # a model of 900,000 views, each of another page, takes a tenth of this


def _begins_as_model(path: Path) -> bool:
    with path.open("rb") as file:
        return b"".join(file.read(100).split()).startswith(f'{{"format":"{FORMAT}"'.encode())


MODEL_FILE = Output("a model", _begins_as_model, (".json", ".txt"))


def model_text(model: Model, decision: str | None = None, indent: int | None = None) -> str:
    heading = {"format": FORMAT, "version": VERSION, "model": model.name, "decision": checked_decision(decision)}
    content = {"scale": [model.points[0], model.points[-1]], "parameters": model.to_json()}
    return json.dumps(heading | content, allow_nan=False, indent=indent) + "\n"


def save_model(model: Model, path: Path | str, decision: str | None = None) -> None:
    """`decision` is the one that predictions from this file make, unless told otherwise."""
    with atomic_file(Path(path), MODEL_FILE) as scratch:
        scratch.write_text(model_text(model, decision), encoding="utf-8")


def load_model(path: Path | str) -> Model:
    return read_model_file(path)[0]


def read_model_file(path: Path | str) -> tuple[Model, str]:
    """The model and its decision."""
    try:
        if Path(path).stat().st_size > _MOST_BYTES:
            raise InputError(f"is too large for a model file (over {_MOST_BYTES // 1_000_000} MB)", path)
        data = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from error
    except json.JSONDecodeError as error:
        raise InputError(f"is damaged, or is not a model file: {error.msg}", path, error.lineno) from error
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError("is damaged, or is not a model file: it cannot be read as JSON", path) from error
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError("is not a model file. `ifusion train` writes one", path)
    version = data.get("version")
    if isinstance(version, int) and version > VERSION:
        cause = f"was written by a newer iFusion (model format {version}; this one reads {VERSION}). Please upgrade"
        raise InputError(cause, path)
    try:
        if version not in (1, VERSION):
            raise ValueError("it has no valid version")
        if len(data["parameters"].get("signals", ())) > MOST_SIGNALS:
            raise ValueError(f"it has more than {MOST_SIGNALS} signals")
        is_older = version == 1 and data["model"] == OrdinalModel.name
        parameters = from_format_1(data["parameters"]) if is_older else data["parameters"]
        points = checked_points(data["scale"] if version == VERSION else None) or RATING_POINTS
        return MODELS[data["model"]].from_json(parameters, points), checked_decision(data["decision"])
    except KeyError as error:
        raise InputError(f"is damaged: {error} is missing or unknown. Train the model again", path) from error
    except (ValueError, TypeError, AttributeError, OverflowError) as error:
        raise InputError(f"is damaged: {error}. Train the model again", path) from error
