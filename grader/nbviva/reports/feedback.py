"""What one student is told: a JSON result and a page. Nothing here may be secret."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from nbviva.course.assignment import Settings
from nbviva.gradebook.grade import Grade, GradeLine
from nbviva.reports.pages import render
from nbviva.results import FORMAT, Check, Result
from nbviva.rounding import rounded, shown


@dataclass(frozen=True)
class TaskMarks:
    """The final verdicts on one task."""

    id: str
    checks: Sequence[Check]

    @property
    def points(self) -> float | None:
        if any(check.points is None for check in self.checks):
            return None
        return math.fsum(check.points or 0 for check in self.checks)

    @property
    def max_points(self) -> float:
        return math.fsum(check.max_points for check in self.checks)

    @property
    def lost(self) -> float:
        """The share of the points that is lost for certain."""
        failed = (check for check in self.checks if check.status in ("failed", "blocked"))
        return sum(c.max_points - (c.points or 0) for c in failed) / (self.max_points or 1)

    def has(self, *statuses: str) -> bool:
        return any(check.status in statuses for check in self.checks)


def task_marks(grade: Grade) -> list[TaskMarks]:
    checks: dict[str, list[Check]] = {}
    for line in grade.lines:
        checks.setdefault(line.check.task, []).append(final_check(line))
    return [TaskMarks(*task) for task in checks.items()]


def final_check(line: GradeLine) -> Check:
    """The check as it counts, with a marker's reasons in its message."""
    check = line.check
    if line.by is None and not line.reopened:
        return check
    # The grader's own reason stays for as long as it explains a lost point.
    explains = check.status in ("failed", "blocked") and line.status == "failed"
    reasons = [
        check.message if explains else "",
        "Your work has changed, so a person will look at it again." if line.reopened else "",
        *(f"{item.text} ({signed(item.points)})" for item in line.items),
        line.comment and f"Marker: {line.comment}",
    ]
    return replace(
        check,
        status=line.status,
        points=line.points,
        message="\n".join(filter(None, reasons)),
        mistake=check.mistake if explains else None,
    )


def signed(points: float) -> str:
    return f"{'−' if points < 0 else '+'}{shown(abs(points))}"


def result_json(grade: Grade) -> bytes:
    checks = [
        {
            "task": check.task,
            "title": check.title,
            "status": check.status,
            "points": None if check.points is None else rounded(check.points),
            "max_points": rounded(check.max_points),
            "message": check.message,
            "mistake": check.mistake,
        }
        for check in map(final_check, grade.lines)
    ]
    result = {
        "format": FORMAT,
        "student": grade.student.id,
        "status": grade.status,
        "total": grade.total,
        "max_points": grade.max_points,
        "late_days": grade.late_days,
        "late_penalty": grade.penalty,
        "deductions": [{"rule": r, "points": rounded(points)} for r, points in grade.deductions],
        "problem": grade.problem,
        "notes": grade.notes,
        "checks": checks,
    }
    return msgspec.json.format(msgspec.json.encode(result)) + b"\n"


def feedback_html(grade: Grade, result: Result, settings: Settings) -> str:
    """The cells' outputs stay out of it: they were computed from secret parameters."""
    from nbviva.reports.prose import render_markdown  # slow to import, and pages seldom change

    answers = {check.id: render_markdown(check.answer) for check in result.checks if check.answer}
    tasks = task_marks(grade)
    return render("feedback.html", grade=grade, tasks=tasks, answers=answers, settings=settings)
