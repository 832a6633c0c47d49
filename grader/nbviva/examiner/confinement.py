"""Whether code may run unconfined."""

from collections.abc import Iterable

from nbviva.course.assignment import Assignment
from nbviva.course.cells import as_ipynb
from nbviva.course.edits import sample_class
from nbviva.errors import InputError
from nbviva.intake.submission import Work
from nbviva.kernel.launch import why_unconfined


def choose_confinement(assignment: Assignment, works: Iterable[Work], unconfined: bool) -> bool:
    """Whether to confine. Where that cannot be done, only the samples run without being told."""
    lack = None if unconfined else why_unconfined()
    if lack:
        own = {as_ipynb(cells).encode() for cells in sample_class(assignment).values()}
        if any(content not in own for work in works for content in work.files.values()):
            raise InputError(
                f"Students' code cannot be confined here: {lack}. It could read the solutions and "
                "change your files. Grade on Linux, or accept that risk with --unconfined."
            )
    return not (unconfined or lack)
