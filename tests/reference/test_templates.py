"""The committed templates are those that the handouts give."""

from pathlib import Path

import pytest

from nbviva.course.assignment import read_assignment
from nbviva.course.cells import as_ipynb
from nbviva.course.handout import read_handout

REFERENCE = Path(__file__).parents[2] / "reference"


@pytest.mark.parametrize("name", ["ee240_hw2", "elm_lab"])
def test_the_template_is_not_stale(name):
    assignment = read_assignment(REFERENCE / name)
    fresh = as_ipynb(read_handout(assignment).template)
    assert assignment.template.read_text("utf-8") == fresh, f"Run nbviva build reference/{name}."
