"""The argument that most commands share."""

from pathlib import Path
from typing import Annotated

import typer

from nbviva.course.assignment import Assignment, read_assignment
from nbviva.errors import InputError

AssignmentArgument = Annotated[
    Path | None,
    typer.Argument(
        metavar="[ASSIGNMENT]",
        help="A folder such as reference/hw1. May be left out in a course with one assignment.",
        show_default=False,
    ),
]


def find_assignment(folder: Path | None) -> Assignment:
    if folder is None:
        found = [*Path().glob("assignment.toml"), *Path().glob("reference/*/assignment.toml")]
        if len(found) != 1:
            names = ", ".join(sorted(str(path.parent) for path in found))
            raise InputError(
                f"Name the assignment: one of {names}."
                if found
                else "There is no reference/<assignment>/ here. `nbviva init DIR` starts a course."
            )
        folder = found[0].parent
    return read_assignment(folder)
