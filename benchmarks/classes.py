"""Synthetic classes of any size, made from an assignment's catalogue."""

import random
from contextlib import suppress
from pathlib import Path

from nbviva.course.assignment import Assignment
from nbviva.course.catalogue import Mistake
from nbviva.course.cells import Cell, as_ipynb
from nbviva.course.edits import edited, read_catalogue
from nbviva.course.handout import read_handout
from nbviva.errors import InputError


def synthetic_class(assignment: Assignment, size: int, seed: int = 0) -> dict[str, list[Cell]]:
    """Each has up to two mistakes and two variants; a third have no mistake. No two are alike."""
    solution, catalogue = read_handout(assignment).solution, read_catalogue(assignment).values()
    wrong = [entry for entry in catalogue if isinstance(entry, Mistake)]
    right = [entry for entry in catalogue if not isinstance(entry, Mistake)]
    chance, notebooks = random.Random(seed), {}
    for number in range(size):
        cells = [*solution, Cell("code", f"synthetic_student = {number}", id="signature")]
        for entry in chance.sample(right, chance.randint(0, 2)) + chance.sample(wrong, number % 3):
            with suppress(InputError):  # an earlier entry has changed the same lines
                cells = edited(cells, entry.changes, "")
        notebooks[f"synthetic{number:04}"] = cells
    return notebooks


def write_class(notebooks: dict[str, list[Cell]], folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for name, cells in notebooks.items():
        (folder / f"{name}.ipynb").write_text(as_ipynb(cells), "utf-8")
    return folder
