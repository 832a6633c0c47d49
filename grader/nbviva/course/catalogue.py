"""Known wrong and known right answers, each kept as its difference from the solution."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

Function = Callable[..., Any]

# Text of the solution notebook → other text, or a function's name → the function in its place.
Changes = Mapping[str, str | Function]


@dataclass(frozen=True)
class Mistake:
    """A wrong answer to `task`, and what to tell the student who gives it."""

    task: str
    explanation: str
    changes: Changes


@dataclass(frozen=True)
class Variant:
    """A right answer in another style, which must lose nothing."""

    about: str
    changes: Changes


def mistake(task: str, name: str) -> Callable[[Function], Mistake]:
    """The decorated function is a wrong `name`; its docstring is the explanation."""
    return lambda function: Mistake(task, docstring(function), {name: function})


def variant(name: str) -> Callable[[Function], Variant]:
    """The decorated function is a right `name`."""
    return lambda function: Variant(docstring(function), {name: function})


def docstring(function: Function) -> str:
    return " ".join((inspect.getdoc(function) or "").split())
