"""Commands that change a grade without running a notebook."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from nbviva.cli.grades_folder import GradesArgument, locked, marker, say
from nbviva.errors import InputError
from nbviva.gradebook.decisions import (
    Decision,
    Due,
    Excusal,
    Extension,
    Mark,
    MatchVerdict,
    Override,
    SubmissionTime,
)
from nbviva.reports.words import count, visible
from nbviva.rounding import rounded, shown

if TYPE_CHECKING:
    from nbviva.gradebook.book import Gradebook
    from nbviva.gradebook.grade import Grade, GradeLine

app = typer.Typer()

Who = Annotated[str, Argument(metavar="STUDENT", help="An id, or a login from the roster.")]
Which = Annotated[str, Argument(metavar="CHECK", help="Its id, as `show` lists it, or its task.")]
When = Annotated[str, Argument(metavar="TIME", help='Such as "2026-10-05 23:59 Europe/Paris".')]
Reason = Annotated[str, Option(help="Kept in the history.")]


@app.command()
def due(folder: GradesArgument, time: When) -> None:
    """Set the class's due time."""
    with _correcting(folder) as book:
        book.decide(None, Due(time), by=marker())
        typer.echo(f"Due {book.due:%a %d %b %Y %H:%M:%S %Z}.")


@app.command()
def extend(folder: GradesArgument, student: Who, days: float, reason: Reason = "") -> None:
    """Give a student DAYS more, in place of any earlier extension."""
    with _correcting(folder) as book:
        _decide(book, _find(book, student), Extension(days, reason))


@app.command()
def excuse(
    folder: GradesArgument,
    student: Who,
    reason: Reason = "",
    undo: Annotated[bool, Option("--undo", help="Count the assignment again.")] = False,
) -> None:
    """Excuse a student from the assignment."""
    with _correcting(folder) as book:
        _decide(book, _find(book, student), Excusal(not undo, reason))


@app.command()
def submitted(folder: GradesArgument, student: Who, time: When, reason: Reason = "") -> None:
    """Say when a student handed in. A time with no zone is in the due time's."""
    from nbviva.intake.times import read_time

    with _correcting(folder) as book:
        _decide(book, _find(book, student), SubmissionTime(read_time(time), reason))


@app.command()
def mark(
    folder: GradesArgument,
    student: Who,
    check: Which,
    points: float,
    comment: Annotated[str, Option(help="For the student. Needed when points are lost.")] = "",
) -> None:
    """Mark a written answer, or another check that waits for a person."""
    with _correcting(folder) as book:
        grade = _find(book, student)
        line = _line(grade, check, marking=True)
        if line.override and line.override.fingerprint == line.fingerprint:
            raise InputError(f"{line.check.id} is overridden. Change that with `nbviva override`.")
        if 0 <= points < rounded(line.check.max_points) and not comment.strip():
            raise InputError("Tell the student why points are lost, with --comment.")
        _decide(book, grade, Mark(line.check.id, points, comment))


@app.command()
def override(
    folder: GradesArgument,
    student: Who,
    check: Which,
    points: Annotated[float | None, Argument()] = None,
    reason: Annotated[str, Option(help="The student sees it.")] = "",
    undo: Annotated[bool, Option("--undo", help="Withdraw the override.")] = False,
) -> None:
    """Give any check other points, which regrades keep."""
    if undo == (points is not None):
        raise InputError("Give either POINTS or --undo.")
    with _correcting(folder) as book:
        grade = _find(book, student)
        _decide(book, grade, Override(_line(grade, check).check.id, points, reason))


@app.command()
def accept(
    folder: GradesArgument,
    student: Annotated[str | None, Argument(help="Only this student's.")] = None,
    name: Annotated[str | None, Argument(help="Only for this function of the assignment.")] = None,
    everyone: Annotated[bool, Option("--all", help="Those of the whole class.")] = False,
    reject: Annotated[bool, Option("--reject", help="Turn them down instead.")] = False,
) -> None:
    """Accept functions that were proposed under other names. With DIR alone, list them."""
    with _correcting(folder) as book:
        grades = [_find(book, student)] if student else book.grades()
        proposals = [(grade.student.id, match) for grade in grades for match in grade.proposals]
        if student:  # one student's earlier verdicts can be reversed
            id = _find(book, student).student.id
            decisions = (entry.decision for entry in book.history(id))
            verdicts = {d.subject: d for d in decisions if isinstance(d, MatchVerdict)}
            proposals += [(id, d.match) for d in verdicts.values() if d.accepted == reject]
        proposals = [(id, match) for id, match in proposals if name in (None, match.name)]
        for id, match in proposals:
            say(f"{id}: {match.text or f'{match.theirs} as {match.name}'}")
            if student or everyone:
                book.decide(id, MatchVerdict(match, not reject), by=marker())
        if not proposals:
            typer.echo("No proposed match waits.")
        elif student or everyone:
            done = "Rejected" if reject else "Accepted"
            typer.echo(f"{done} {len(proposals)}. Run `nbviva grade` again to score them.")
        else:
            typer.echo("To accept, name a student or give --all.")


@app.command()
def show(folder: GradesArgument, student: Who) -> None:
    """Show a student's checks with their ids, and the history of decisions."""
    from nbviva.gradebook.book import Gradebook

    with Gradebook(folder) as book:
        grade = _find(book, student)
        for line in grade.lines:
            score = f"{shown(line.points) or '–'}/{shown(line.check.max_points)}"
            typer.echo(visible(f"{score:>9}  {line.status:<12}  {line.check.id}"))
        for entry in book.history(grade.student.id):
            typer.echo(visible(f"{entry.at:%Y-%m-%d %H:%M %Z}  {entry.by}  {entry.decision}"))
        _summarise(grade)


@contextmanager
def _correcting(folder: Path) -> Iterator[Gradebook]:
    from nbviva.gradebook.book import Gradebook
    from nbviva.reports.folder import write_reports

    with Gradebook(folder) as book, locked(folder):
        yield book
        write_reports(book, folder)


def _decide(book: Gradebook, grade: Grade, decision: Decision) -> None:
    book.decide(grade.student.id, decision, by=marker())
    _summarise(book.grade(grade.student.id))


def _summarise(grade: Grade) -> None:
    total = f"{shown(grade.total) or '–'}/{shown(grade.max_points)}"
    late = f", {count(grade.late_days, 'day')} late" if grade.late_days else ""
    typer.echo(
        visible(f"{grade.student.id}: {total}{late}, {grade.status}. {grade.reason}".strip())
    )


def _find(book: Gradebook, student: str) -> Grade:
    from nbviva.intake.register import Directory

    found = Directory(book.students()).find(student)
    if len(found) > 1:
        raise InputError(f'"{student}" could be {" or ".join(s.id for s in found)}. Say which.')
    return book.grade(found[0].id if found else student)


def _line(grade: Grade, check: str, marking: bool = False) -> GradeLine:
    """The check with this id, or the only one of this task."""
    lines = [line for line in grade.lines if line.check.id == check]
    lines = lines or [line for line in grade.lines if line.check.task.lower() == check.lower()]
    if marking and len(lines) > 1:
        lines = [line for line in lines if line.check.status == "needs-review"] or lines
    if len(lines) != 1:
        ids = ", ".join(line.check.id for line in lines or grade.lines)
        raise InputError(f'"{check}" does not name one check. Choose from: {ids}.')
    return lines[0]
