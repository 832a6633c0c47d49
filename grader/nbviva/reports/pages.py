"""The templates, and a list of checks as HTML. A student's notebook imports this: Jinja2 only."""

from collections.abc import Sequence
from functools import cache
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from nbviva.reports import words
from nbviva.reports.escaping import file_stem
from nbviva.results import Check
from nbviva.rounding import shown


def checks_html(checks: Sequence[Check]) -> str:
    """The verdicts as a fragment that brings its own style, to be shown inside a notebook."""
    return render("notebook.html", checks=checks)


def render(template: str, **values: object) -> str:
    return templates().get_template(template).render(values)


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("nbviva.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals["SIGNS"] = words.SIGNS
    environment.filters |= {
        "counted": words.count,
        "feedback_url": lambda student: f"feedback/{quote(file_stem(student))}.html",
        "message": _message,
        "number": shown,
        "score": words.score,
        "summary": words.summary,
        "visible": words.visible,
    }
    return environment


def _message(text: str) -> Markup:
    return Markup().join(
        Markup("<code>{}</code>").format(piece) if code else escape(piece)
        for piece, code in words.split_code(text)
    )
