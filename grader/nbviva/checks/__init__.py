"""What an author needs to write checks. `docs/authors.md` shows them at work."""

from collections.abc import Sequence

import pytest

from nbviva.checks.compare import (
    as_array,
    as_number,
    as_parts,
    assert_close,
    is_close,
    numerical_gradient,
)
from nbviva.checks.figures import Axes, Figure
from nbviva.checks.notebook import Notebook
from nbviva.checks.outcomes import needs_review, suspect
from nbviva.checks.strategies import matrices, numbers, vectors
from nbviva.checks.student import Student

__all__ = [
    "Axes",
    "Figure",
    "Notebook",
    "Student",
    "as_array",
    "as_number",
    "as_parts",
    "assert_close",
    "is_close",
    "matrices",
    "needs_review",
    "numbers",
    "numerical_gradient",
    "suspect",
    "task",
    "vectors",
]


def task(
    name: str, *, points: float, about: str | None = None, rests_on: Sequence[str] = ()
) -> pytest.MarkDecorator:
    """Make a test a check of task `name`.

    `about` is the name that it judges, by default the first that it asks for. If it fails after
    a name in `rests_on` was found wrong, the feedback says so.
    """
    rests_on = (rests_on,) if isinstance(rests_on, str) else tuple(rests_on)
    return pytest.mark.task(task=name, points=points, about=about, rests_on=rests_on)
