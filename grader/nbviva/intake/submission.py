"""What one student handed in."""

from collections.abc import Sequence

from msgspec import Struct

from nbviva.course.cells import Cell, as_ipynb


class Work(Struct, frozen=True):
    """A submission's files, read into memory so that they can travel to any worker."""

    student: str
    notebook: str  # the key in `files` of the notebook or script to run
    files: dict[str, bytes]  # by safe, relative POSIX path
    notes: tuple[str, ...] = ()  # for the student: a renamed notebook, files ignored
    problem: str | None = None  # why there is nothing to run


def as_work(name: str, cells: Sequence[Cell]) -> Work:
    return Work(name, "notebook.ipynb", {"notebook.ipynb": as_ipynb(cells).encode()})
