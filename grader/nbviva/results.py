"""What examining one submission yields: the record that every later stage reads."""

from typing import Literal

from msgspec import Struct

FORMAT = 1

Status = Literal["passed", "failed", "blocked", "needs-review", "grader-error"]


class Check(Struct, frozen=True, kw_only=True):
    """The verdict on one check, or on one written answer.

    `message` is for the student and holds nothing secret. It is plain text in which
    `backticks` mark code, and may quote the student, so every output must escape it.
    """

    id: str  # unique in the assignment, and the same from run to run
    task: str
    title: str
    status: Status
    points: float | None  # 0 while it needs review, None after a grader error
    max_points: float
    message: str = ""
    hidden: bool = False
    mistake: str | None = None  # its name in the assignment's catalogue
    answer: str | None = None  # a written answer as Markdown, pasted pictures as data: URLs


class Cell(Struct, frozen=True, kw_only=True):
    """A cell of the submission, with what it showed when it was graded."""

    kind: Literal["code", "markdown"]
    source: str
    task: str | None = None
    output: str = ""
    images: tuple[bytes, ...] = ()  # meant to be PNG, but they come from the student's kernel


class Match(Struct, frozen=True):
    """The student's function `theirs` behaves as the assignment's `name`."""

    name: str
    theirs: str
    order: tuple[int, ...]  # their i-th argument is the assignment's order[i]-th
    text: str = ""  # the proposal in words


class Result(Struct, frozen=True, kw_only=True):
    """Everything that the grader found out about one submission."""

    format: int = FORMAT
    student: str
    checks: tuple[Check, ...]
    problem: str | None = None  # why the submission could not be run at all
    notes: tuple[str, ...] = ()  # for the student: cells that failed, files ignored, …
    deductions: tuple[tuple[str, float], ...] = ()  # (broken course rule, points)
    proposals: tuple[Match, ...] = ()
    cells: tuple[Cell, ...] = ()
    log: str = ""  # for staff alone: the tracebacks behind grader errors
    repeatable: bool = True  # False after a timeout or a grader error: never reused from a cache
