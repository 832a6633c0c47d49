"""The class as a whole: grades.csv, and the figures behind index.html."""

from collections import Counter, defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from nbviva.course.assignment import Settings
from nbviva.gradebook.grade import Grade
from nbviva.reports.escaping import as_csv
from nbviva.reports.feedback import task_marks
from nbviva.reports.pages import render
from nbviva.results import Check, Status
from nbviva.rounding import shown

COLUMNS = ("student", "name", "status", "late_days", "total", "max_points")
BINS = 10


class TaskCell(NamedTuple):
    """Of the class table."""

    points: float | None = None
    lost: float = 0


class Survey:
    """Takes the grades one by one, and keeps of each only what the class's reports show."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.rows: list[tuple[Grade, list[TaskCell]]] = []
        self.checks: dict[str, Check] = {}
        self.verdicts = defaultdict[str, Counter[Status]](Counter)
        self.mistakes = Counter[str]()
        self.examples: dict[str, Check] = {}

    def add(self, grade: Grade) -> None:
        tasks = task_marks(grade)
        cells = {task.id: TaskCell(task.points, task.lost) for task in tasks}
        row = [cells.get(task, TaskCell()) for task in self.settings.tasks]
        self.rows.append((replace(grade, lines=(), notes=()), row))
        if grade.problem or grade.status == "excused":
            return  # work that never ran says nothing about what to teach again
        checks = [check for task in tasks for check in task.checks]
        for check in checks:
            self.checks.setdefault(check.id, check)
            self.verdicts[check.id][check.status] += 1
        made = {check.mistake: check for check in reversed(checks) if check.mistake}
        self.mistakes.update(made.keys())
        self.examples = made | self.examples

    def csv(self) -> str:
        table = [[*COLUMNS, "late_penalty", *self.settings.tasks, "note"]]
        for grade, cells in self.rows:
            who = grade.student.id, grade.student.name
            numbers = (grade.late_days, grade.total, grade.max_points, grade.penalty)
            figures = map(shown, (*numbers, *(cell.points for cell in cells)))
            table.append([*who, grade.status, *figures, grade.reason])
        return as_csv(table)

    def html(self) -> str:
        grades = [grade for grade, _ in self.rows]
        graded = (g for g in grades if g.status in ("final", "provisional") and not g.problem)
        scores = sorted(grade.score for grade in graded)
        most = self.settings.max_points or 1
        bins = Counter(min(int(round(BINS * score / most, 6)), BINS - 1) for score in scores)
        histogram = [bins[n] for n in range(BINS)]
        return render("index.html", **vars(self), grades=grades, scores=scores, histogram=histogram)
