"""The templates of the marking and similarity pages, which extend those of the reports."""

import base64
from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader

from nbviva.reports.feedback import signed
from nbviva.reports.pages import templates
from nbviva.reports.prose import render_markdown
from nbviva.review.tray import alias


def render(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)


@cache
def _templates() -> Environment:
    loaders = [PackageLoader("nbviva.review"), PackageLoader("nbviva.reports")]
    environment = templates().overlay(loader=ChoiceLoader(loaders))
    environment.filters = environment.filters | {
        "alias": alias,
        "markdown": render_markdown,
        "png": lambda image: f"data:image/png;base64,{base64.b64encode(image).decode()}",
        "signed": signed,
    }
    return environment
