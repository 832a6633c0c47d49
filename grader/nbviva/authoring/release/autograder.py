"""Grades the one submission in Gradescope's container. `run_autograder` starts it."""

import json
import sys
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from nbviva.course.assignment import Assignment
from nbviva.errors import InputError
from nbviva.examiner.exam import Exam
from nbviva.examiner.pool import Desk, Job
from nbviva.examiner.portable import answerable, public_part, unpacked
from nbviva.files import write_whole
from nbviva.gradebook.grade import Policy, derive
from nbviva.gradebook.verdicts import condense
from nbviva.intake.archive import is_clutter, list_path
from nbviva.intake.choose import read_work
from nbviva.intake.student import Student
from nbviva.intake.submission import Work
from nbviva.kernel.launch import why_unconfined
from nbviva.reports import gradescope
from nbviva.results import Result


class Dates(Struct):
    due_date: datetime | None = None


class User(Struct):
    assignment: Dates | None = None  # their own, after an extension


class Metadata(Struct):
    created_at: datetime
    assignment: Dates
    users: list[User] = []

    @property
    def due(self) -> datetime | None:
        dates = [(user.assignment or self.assignment).due_date for user in self.users]
        return max(filter(None, dates), default=self.assignment.due_date)


def autograde(root: Path) -> dict[str, object]:
    if lack := why_unconfined():
        return gradescope.not_graded(f"The hidden checks cannot be kept from its code: {lack}.")
    about = msgspec.json.decode((root / "submission_metadata.json").read_bytes(), type=Metadata)
    exam, started = unpacked(root / "source" / "assignment"), time.monotonic()
    work = handed_in(root / "submission", exam)
    with closing(Desk(exam, confined=True, secrets=[root, root / "source"])) as desk:
        result = desk.examine(Job(work))
        print(result.log, file=sys.stderr)  # only staff see this
        safe = result if result.problem else explained(desk, work, result, started)

    student = Student(id="", submitted_at=about.created_at, source="submission")
    grade = derive(student, condense(result, ""), False, {}, Policy(exam.settings, about.due, {}))
    return gradescope.results(grade, safe)


def handed_in(folder: Path, exam: Exam) -> Work:
    paths = [path for path in sorted(folder.iterdir()) if not is_clutter(path.name)]
    files = [file for path in paths for file in list_path(path, exam.settings.limits)]
    try:
        return read_work("", files, Assignment(folder / exam.name, exam.settings))
    except InputError as error:
        return Work("", "", {}, problem=str(error))


def explained(desk: Desk, work: Work, result: Result, started: float) -> Result | None:
    """Reasons that may be shown at once, from a run that meets nothing secret.

    Reasons quote the student's code, which can put into them whatever it has seen: the inputs of
    hidden checks, or secret parameters.
    """
    exam, limits = desk.exam, desk.exam.settings.limits
    taken = time.monotonic() - started
    seconds = limits.submission_seconds - taken
    lost = any(not c.hidden and c.status in ("failed", "blocked") for c in result.checks)
    if exam.settings.parameters or seconds < taken or not (lost or result.notes):
        return None
    settings = replace(exam.settings, limits=replace(limits, submission_seconds=seconds))
    desk.suite.exam = answerable(public_part(replace(exam, settings=settings)))
    return desk.examine(Job(work))


if __name__ == "__main__":
    write_whole(Path("results/results.json"), json.dumps(autograde(Path.cwd()), indent=1))
