"""What the commands that work on a folder of grades share."""

import getpass
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from nbviva.course.assignment import Assignment
from nbviva.errors import InputError
from nbviva.reports.words import visible

GradesArgument = Annotated[
    Path, typer.Argument(metavar="DIR", help="The folder that `grade` wrote, such as grades/hw1.")
]


def default_out(assignment: Assignment) -> Path:
    return assignment.course / "grades" / assignment.name


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system lets go of the lock when its process ends, so a killed run leaves none."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another nbviva is at work in {folder}. Wait for it to end.") from None
    with lock:
        yield


def marker() -> str:
    """The name under which a decision enters the history."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "instructor"


def say(*notices: str, err: bool = False) -> None:
    """Notices quote file names, which are the students' own text."""
    for notice in notices:
        typer.echo(visible(notice), err=err)
