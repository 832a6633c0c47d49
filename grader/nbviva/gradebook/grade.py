"""A student's grade, derived afresh from the verdicts, people's decisions and the rules."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from nbviva.course.assignment import Settings
from nbviva.gradebook.decisions import (
    Decision,
    Entry,
    Excusal,
    Extension,
    Mark,
    MatchVerdict,
    Override,
    RubricItem,
    SubmissionTime,
)
from nbviva.gradebook.lateness import late_days, penalty
from nbviva.gradebook.verdicts import Verdicts
from nbviva.intake.student import Student
from nbviva.results import Check, Match, Result, Status
from nbviva.rounding import rounded

Standing = Literal[
    "final", "provisional", "held", "missing", "unreadable", "excused", "grader-error"
]
Decided = Mapping[str, Entry]  # the latest entry on each subject
D = TypeVar("D", bound=Decision)


class GradeLine(Struct, frozen=True, kw_only=True):
    """One check as it finally counts."""

    check: Check  # the grader's verdict; a written answer's text is left out, as ""
    status: Status
    points: float | None
    fingerprint: str  # equal for equal answers
    comment: str = ""  # the marker's comment, or the reason for the override
    items: tuple[RubricItem, ...] = ()
    by: str | None = None  # who gave the points, if a person did
    mark: Mark | None = None  # the latest, also when it no longer counts
    override: Override | None = None
    reopened: bool = False  # the work changed after a person judged it
    mark_version: int = 0
    override_version: int = 0


class Grade(Struct, frozen=True, kw_only=True):
    """All that reports and exports say of a student. Totals are rounded; lines are not."""

    student: Student
    status: Standing
    reason: str  # why it is not final
    lines: tuple[GradeLine, ...]
    problem: str | None
    notes: tuple[str, ...]
    proposals: tuple[Match, ...]  # that nobody has accepted or rejected
    deductions: tuple[tuple[str, float], ...]
    score: float  # after deductions, before the late penalty
    submitted_at: datetime | None
    deadline: datetime | None  # with the extension
    extension_days: float
    late_days: int | None  # None when the work is late by an unknown time
    penalty: float
    total: float | None  # None when held, excused or after a grader error
    max_points: float
    work: str  # a fingerprint of what the student wrote
    stamp: str  # changes with the whole result, cells included


@dataclass(frozen=True)
class Policy:
    """What holds for the whole class."""

    settings: Settings
    due: datetime | None
    rubric: Mapping[str, RubricItem]


def derive(
    student: Student, verdicts: Verdicts, outdated: bool, decided: Decided, policy: Policy
) -> Grade:
    result, maximum, rule = verdicts.result, policy.settings.max_points, policy.settings.late
    lines = tuple(
        _line(check, fingerprint, decided, policy.rubric)
        for check, fingerprint in zip(result.checks, verdicts.fingerprints, strict=True)
    )
    earned = math.fsum(line.points or 0 for line in lines)
    score = max(0, earned - math.fsum(points for _, points in result.deductions))

    extension = _latest(decided, Extension)
    extension_days = extension.days if extension else student.extension_days
    due = _zoned(student.due_at, policy.due) or policy.due
    deadline = due and due + timedelta(days=extension_days)
    corrected = _latest(decided, SubmissionTime)
    resubmitted = corrected is not None and corrected.fingerprint not in ("", verdicts.work)
    submitted_at = corrected.at if corrected and not resubmitted else student.submitted_at
    submitted_at = _zoned(submitted_at, due)
    if submitted_at and deadline:
        days: int | None = late_days(submitted_at, deadline, rule)
    else:
        days = None if rule.rate and (student.flagged_late or (resubmitted and due)) else 0
    total = rounded(score - penalty(score, maximum, days or 0, rule))

    proposals = tuple(m for m in result.proposals if MatchVerdict(m, True).subject not in decided)
    excusal = _latest(decided, Excusal)
    status: Standing
    if excusal.excused if excusal else student.excused:
        status, reason = "excused", excusal.reason if excusal else ""
    else:
        status, reason = _standing(student, result, lines, outdated, proposals)
    if days is None and status in ("final", "provisional"):
        status = "held"
        reason = (
            "Late, but no due time is set. Set it with `nbviva due`."
            if deadline is None
            else "Late or handed in again, at an unknown time. Give it with `nbviva submitted`."
        )
    return Grade(
        student=student,
        status=status,
        reason=reason,
        lines=lines,
        problem=result.problem,
        notes=result.notes,
        proposals=proposals,
        deductions=result.deductions,
        score=rounded(score),
        submitted_at=submitted_at,
        deadline=deadline,
        extension_days=extension_days,
        late_days=days,
        penalty=rounded(rounded(score) - total),
        total=None if status in ("held", "excused", "grader-error") else total,
        max_points=rounded(maximum),
        work=verdicts.work,
        stamp=verdicts.stamp,
    )


def _standing(
    student: Student,
    result: Result,
    lines: tuple[GradeLine, ...],
    outdated: bool,
    proposals: tuple[Match, ...],
) -> tuple[Standing, str]:
    waiting = sum(line.status == "needs-review" for line in lines)
    if not lines:
        return "held", "Not graded yet. Run `nbviva grade` again."
    if any(line.status == "grader-error" for line in lines):
        return "grader-error", "The grader failed, through no fault of the student's."
    if result.problem and waiting:
        return "held", result.problem
    if result.problem and not any(line.by for line in lines):
        return "unreadable" if student.source else "missing", result.problem
    if outdated:
        return "provisional", "Checks or matches have changed. Run `nbviva grade` on this work."
    if waiting:
        return "provisional", f"{waiting} to be marked by a person."
    if proposals:
        return "provisional", "A proposed function match waits for a decision."
    return "final", ""


def _line(
    check: Check, fingerprint: str, decided: Decided, rubric: Mapping[str, RubricItem]
) -> GradeLine:
    line = GradeLine(check=check, status=check.status, points=check.points, fingerprint=fingerprint)
    marked, overridden = decided.get(f"Mark {check.id}"), decided.get(f"Override {check.id}")
    if marked and isinstance(mark := marked.decision, Mark):
        line = replace(line, mark=mark, mark_version=marked.version)
        if mark.fingerprint != fingerprint:
            line = replace(line, reopened=check.status == "needs-review")
        elif check.status != "passed" or (overridden and overridden.version < marked.version):
            items = tuple(rubric[item] for item in mark.items if item in rubric)
            points = mark.points + math.fsum(item.points for item in items)
            line = replace(_judged(line, points, mark.comment, marked.by), items=items)
    if overridden and isinstance(override := overridden.decision, Override):
        line = replace(line, override_version=overridden.version)
        if override.points is None:
            return line
        line = replace(line, override=override)
        if override.fingerprint == fingerprint:
            return _judged(line, override.points, override.reason, overridden.by)
        # The override was of other work. Only a person knows whether it still stands.
        if line.by is None and line.points != override.points:
            return replace(line, status="needs-review", points=0, reopened=True)
    return line


def _judged(line: GradeLine, points: float, comment: str, by: str) -> GradeLine:
    maximum = line.check.max_points
    points = min(max(points, 0), maximum)
    status = "passed" if rounded(points) == rounded(maximum) else "failed"
    return replace(
        line, status=status, points=points, comment=comment, by=by, items=(), reopened=False
    )


def _latest(decided: Decided, kind: type[D]) -> D | None:
    entry = decided.get(kind.__name__)
    return entry.decision if entry and isinstance(entry.decision, kind) else None


def _zoned(time: datetime | None, due: datetime | None) -> datetime | None:
    """A time without a zone is in the due time's."""
    return time.replace(tzinfo=due.tzinfo) if time and due and not time.tzinfo else time
