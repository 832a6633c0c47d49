"""Refuses a decision that cannot be right, and ties the others to the work that they judge."""

import math

from msgspec.structs import replace

from nbviva.errors import InputError
from nbviva.gradebook.decisions import (
    Decision,
    Due,
    Entry,
    Extension,
    Mark,
    Override,
    RubricItem,
    SubmissionTime,
)
from nbviva.gradebook.grade import Grade
from nbviva.intake.times import read_due
from nbviva.rounding import rounded, shown


class Conflict(InputError):
    """A decision was refused because its author had not seen the latest state."""

    def __init__(self, message: str, theirs: Entry | None = None) -> None:
        super().__init__(message)
        self.theirs = theirs


def vet(decision: Decision, grade: Grade | None) -> Decision:
    match decision:
        case Due(text):
            read_due(text)
        case RubricItem(points=points) if not math.isfinite(points):
            raise InputError("A rubric item's points must be a number.")
        case Extension(days) if not 0 <= days <= 366:
            raise InputError(f"An extension is 0 to 366 days, not {days:g}.")
        case SubmissionTime() if grade:
            return replace(decision, fingerprint=grade.work)
        case Mark() | Override() if grade:
            return _vet_points(decision, grade)
    return decision


def _vet_points(decision: Mark | Override, grade: Grade) -> Decision:
    line = next((line for line in grade.lines if line.check.id == decision.check), None)
    if line is None:
        raise InputError(f'{grade.student.id} has no check "{decision.check}".')
    if decision.fingerprint not in ("", line.fingerprint):
        raise Conflict("The student's work has changed in the meantime. Look at it again.")
    maximum = line.check.max_points
    if not 0 <= (decision.points or 0) <= max(maximum, rounded(maximum)):
        raise InputError(f"{decision.check} takes 0 to {shown(maximum)} points.")
    if isinstance(decision, Mark):
        if line.status == "passed" and line.by is None:
            raise InputError(f"{decision.check} passed by itself. To change that, override it.")
    elif decision.points is not None and not decision.reason.strip():
        raise InputError("An override needs a reason, which the student will see.")
    return replace(decision, fingerprint=line.fingerprint)
