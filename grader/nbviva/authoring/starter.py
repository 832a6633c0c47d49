"""`nbviva init`: a course to start from."""

import shutil
from pathlib import Path

import nbviva
from nbviva.authoring.build import write_notebooks, write_samples
from nbviva.course.assignment import read_assignment
from nbviva.course.handout import read_handout
from nbviva.errors import InputError


def write_starter(folder: Path) -> None:
    starter = Path(nbviva.__file__).with_name("starter")
    if not starter.exists():
        raise InputError("This is a students' copy of nbviva, which has no starter course.")
    for name in ["submissions", *(path.name for path in starter.iterdir())]:
        if (folder / name).exists():
            raise InputError(f"{folder / name} is in the way. Name a new or empty folder.")
    shutil.copytree(
        starter, folder, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True
    )
    for path in (folder / "reference").iterdir():
        assignment = read_assignment(path)
        write_notebooks(assignment, read_handout(assignment))
        write_samples(assignment, folder / "submissions")
