"""An experiment's pages as HTML. The template escapes everything that comes from a catalog or a study file."""

import re
import secrets
from functools import cache
from pathlib import Path
from random import Random
from typing import Any
from urllib.parse import parse_qsl

import jinja2

from ifusion.palette import DARK, LIGHT
from ifusion.study.steps.catalog.experiment import Experiment, ExperimentState
from ifusion.study.steps.catalog.items import embedded_image
from ifusion.study.steps.catalog.pages import Action, CatalogPage
from ifusion.study.steps.run import StudyContext


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.filters.update(
        paragraphs=lambda text: re.split(r"\n\s*\n", text.strip()),
        hue=lambda item: Random(item).randrange(360),
    )
    return environment.get_template("page.html")


def render(study: StudyContext, experiment: Experiment[Any], state: ExperimentState, page: CatalogPage) -> str:
    display = experiment.display(study)
    return _template().render(
        page=page,
        state=state,
        experiment=experiment,
        notice=experiment.shown_notice(study),
        items=[display.item(item) for item in page.items],
        has_details=display.has_details,
        image=lambda name: embedded_image(study.file(name)),
        tr=study.tr,
        right_to_left=study.tr.right_to_left,
        light=LIGHT,
        dark=DARK,
        nonce=secrets.token_hex(12),
    )


def requested_action(path: str, state: ExperimentState) -> Action | None:
    """What a page's script asks for. A request from a page that is done with, as after a double click, is none."""
    asked = dict(parse_qsl(path.partition("?")[2]))
    if asked.get("at") != str(state.at):
        return None
    return Action(asked.get("do", ""), asked.get("item"), asked.get("undecided") == "true")
