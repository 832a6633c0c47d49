"""Marks in the terminal. A student's own check imports this, so it imports nothing heavy."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from nbviva.reports.words import SIGNS, count, score, split_code, summary, visible
from nbviva.results import Check
from nbviva.rounding import shown

if TYPE_CHECKING:
    from nbviva.gradebook.book import Gradebook
    from nbviva.gradebook.grade import Grade

COLOURS = {
    "passed": "green",
    "failed": "red",
    "blocked": "yellow",
    "needs-review": "blue",
    "grader-error": "magenta",
    "final": "green",
    "provisional": "blue",
    "held": "yellow",
    "missing": "red",
    "unreadable": "red",
    "excused": "dim",
}


def print_checks(checks: Sequence[Check], console: Console | None = None) -> None:
    """One student's verdicts, each with its reason, and their sum."""
    console = console or Console()
    width = min(console.width, 100)
    task_width = max((Text(check.task).cell_len for check in checks), default=0)
    for check in checks:
        line = Table.grid(padding=(0, 1), expand=True)
        line.add_column(style=f"bold {COLOURS[check.status]}", width=1)
        line.add_column(style="bold", width=task_width + 1)
        line.add_column(ratio=1, overflow="fold")
        line.add_column(justify="right", no_wrap=True)
        line.add_row(SIGNS[check.status], _text(check.task), _text(check.title), score(check))
        console.print(line, width=width)
        if check.message:
            console.print(Padding(_text(check.message), (0, 0, 0, 4), expand=False), width=width)
    console.print(Text(f"\n{summary(checks)}", "bold"))


def print_class(book: Gradebook, console: Console | None = None) -> None:
    """A row for each student: the total, how settled it is, and where the points went."""
    console = console or Console()
    statuses = Counter[str]()
    rows = [[Text(title, "bold") for title in ("Student", "Total", "Status", "Points lost")]]
    for grade in book.grades():
        statuses[grade.status] += 1
        who = Text.assemble(visible(grade.student.id), (visible(f"  {grade.student.name}"), "dim"))
        who.rstrip()
        total = Text(f"{shown(grade.total) or '–'}/{shown(grade.max_points)}")
        rows.append([who, total, Text(grade.status, COLOURS[grade.status]), _text(_losses(grade))])
    # Rich's own table would take longer than all the rest of a regrade.
    for n in range(3):
        width = min(max(row[n].cell_len for row in rows), 48)
        for row in rows:
            row[n].align("right" if n == 1 else "left", max(width, row[n].cell_len))
    tally = ", ".join(f"{n} {status}" for status, n in statuses.most_common())
    console.print(Text(visible(book.settings.title), "bold"))
    console.print(Text("\n").join(map(Text("   ").join, rows)), soft_wrap=True)
    console.print(Text(f"\n{count(statuses.total(), 'student')}: {tally or 'nobody to grade'}."))


def _losses(grade: Grade) -> str:
    if grade.total is None or grade.status in ("missing", "unreadable"):
        return grade.reason
    lost = defaultdict[str, float](float)
    for line in grade.lines:
        if line.status in ("failed", "blocked"):
            lost[line.check.task] += line.check.max_points - (line.points or 0)
    causes = [f"{task} −{shown(points)}" for task, points in lost.items() if points]
    if len(causes) > 4:
        causes[3:] = [f"{len(causes) - 3} more tasks"]
    if any(points for _, points in grade.deductions):
        causes.append("course rules")
    if grade.late_days:
        causes.append(f"{count(grade.late_days, 'day')} late")
    return ", ".join(causes)


def _text(message: str) -> Text:
    """Never a `str`, in which Rich would look for markup."""
    return Text.assemble(*((text, "cyan" if code else "") for text, code in split_code(message)))
