"""Which grades may go to an LMS, to whose row, and in what words. Every export shares this."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from nbviva.errors import InputError, some
from nbviva.gradebook.book import Gradebook
from nbviva.gradebook.grade import Grade
from nbviva.intake.register import Directory
from nbviva.reports.feedback import task_marks
from nbviva.reports.words import count, visible
from nbviva.rounding import rounded, shown

SIGNATURE = "Graded with nbviva"


@dataclass
class Posting:
    book: Gradebook
    zeros: bool = False  # send 0 for missing and unreadable work
    scale: bool = False  # convert to the LMS's maximum

    def __post_init__(self) -> None:
        if self.book.fact("unfinished"):
            raise InputError(f"Grading into {self.book.folder} did not finish. Run `grade` again.")
        self._left_out: dict[str, list[str]] = defaultdict(list)
        self._sent = 0

    def pair(self, rows: Mapping[int, Sequence[str]]) -> dict[int, Grade]:
        """The grade that is ready for each row. A row is given as its ids, a kind to a column."""
        grades = {grade.student.id: grade for grade in self.book.grades()}
        directory = Directory(grade.student for grade in grades.values())
        columns = [
            {
                row: found[0]
                for row, id in zip(rows, ids, strict=True)
                if len(found := directory.find(id)) == 1
            }
            for ids in zip(*rows.values(), strict=True)
        ]
        # One student's login may be another's number, so the kind of id that fits best goes first.
        paired: dict[int, Grade] = {}
        for column in sorted(columns, key=lambda c: -sum(bool(s.source) for s in c.values())):
            for row, student in column.items():
                if row not in paired and student.id in grades:
                    paired[row] = grades.pop(student.id)
        for grade in grades.values():
            self._left_out["not found in the LMS"].append(grade.student.id)
        return self._ready(paired)

    def _ready(self, grades: Mapping[int, Grade]) -> dict[int, Grade]:
        statuses = ("final", "excused", *["missing", "unreadable"] * self.zeros)
        self._sent += len(grades)
        for grade in grades.values():
            if grade.status not in statuses:
                self.leave_out(grade, grade.status)
        return {row: grade for row, grade in sorted(grades.items()) if grade.status in statuses}

    def leave_out(self, grade: Grade, why: str) -> None:
        self._sent -= 1
        self._left_out[why].append(grade.student.id)

    def factor(self, theirs: float | None, lms: str) -> float:
        """What turns our points into those of an LMS whose maximum is `theirs`."""
        ours = rounded(self.book.settings.max_points)
        if theirs is None or rounded(theirs) == ours:
            return 1
        if not (self.scale and ours):
            raise InputError(
                f"The assignment is out of {shown(theirs)} in {lms} and {shown(ours)} here. "
                f"Change it in {lms}, or give --scale."
            )
        return theirs / ours

    def summary(self) -> list[str]:
        left_out = [f"  {len(ids)} {why}: {some(ids)}" for why, ids in self._left_out.items()]
        total = sum(map(len, self._left_out.values()))
        return [f"{count(self._sent, 'grade')} ready, {total} left out.", *left_out]


def comment(grade: Grade) -> str:
    """The grade in plain text, with the reason for each lost point."""
    lines = [f"{SIGNATURE}: {shown(grade.total)}/{shown(grade.max_points)}"]
    lines += [grade.problem] if grade.problem else []
    for task in task_marks(grade) if grade.status == "final" else []:
        lines.append(f"{task.id}: {shown(task.points)}/{shown(task.max_points)}")
        for check in task.checks:
            if check.status != "passed":
                score = f"{shown(check.points)}/{shown(check.max_points)}"
                lines.append(f"  {check.title} ({score}) {check.message}")
    lines += [f"{rule}: −{shown(points)}" for rule, points in grade.deductions if points]
    if grade.penalty:
        lines.append(f"{count(grade.late_days or 0, 'day')} late: −{shown(grade.penalty)}")
    return visible("\n".join(lines))
