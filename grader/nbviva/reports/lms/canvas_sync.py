"""Pulls submissions from Canvas, and pushes grades and comments to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from nbviva.course.assignment import MB, Limits
from nbviva.errors import InputError
from nbviva.files import write_whole
from nbviva.gradebook.grade import Grade
from nbviva.gradebook.verdicts import fingerprint
from nbviva.intake.roster import TEST_STUDENT
from nbviva.intake.tables import key
from nbviva.reports.escaping import as_csv, file_stem
from nbviva.reports.lms.canvas_api import Canvas, Submission
from nbviva.reports.lms.posting import Posting, comment
from nbviva.reports.words import count
from nbviva.rounding import rounded, shown

PULLED = re.compile(r"canvas(_LATE)?_\d+_.+", re.DOTALL)
REFERENCE = re.compile(r"\[nbviva (\w{8})\]")  # by which a push knows its own comments


def pull(canvas: Canvas, folder: Path) -> Iterator[str]:
    """Make `folder` a bulk download of the present attempts, with their times in roster.csv."""
    due, limits = canvas.details().due_at, Limits()
    roster = [["student", "name", "login", "submitted_at", "due_at", "excused"]]
    current = set()
    for each in canvas.submissions():
        if key(each.user.name) in TEST_STUDENT:
            continue
        own_due = each.cached_due_date if each.cached_due_date != due else None
        who = str(each.user_id), each.user.name, each.user.login_id or ""
        times = (_iso(time) for time in (each.submitted_at, own_due))
        roster.append([*who, *times, "yes" if each.excused else ""])
        prefix, theirs = f"canvas{'_LATE' * each.late}_{each.user_id}", set()
        for attachment in each.attachments:
            name = Path(attachment.display_name)
            safe = file_stem(attachment.display_name)
            path = folder / f"{prefix}_{attachment.id}_{safe}{name.suffix[:8] * ('%~' in safe)}"
            if not path.is_file():
                if (content := canvas.download(attachment, limits.unpacked_mb * MB)) is None:
                    yield f"{each.user_id}: {name} is over {limits.name('unpacked_mb')}. Left out."
                    continue
                write_whole(path, content)
            theirs.add(path)
        if each.submitted_at and not theirs:  # so that it is not taken for missing work
            write_whole(path := folder / f"{prefix}_text.html", "See this submission in Canvas.")
            theirs.add(path)
        current |= theirs
    write_whole(folder / "roster.csv", as_csv(roster))
    for path in folder.iterdir():
        if PULLED.fullmatch(path.name) and path not in current:
            path.unlink()
    yield f"{count(len(current), 'file')} of {count(len(roster) - 1, 'student')} are in {folder}."
    if due:
        yield f"Grade them with --due {_iso(due)}"


@dataclass(frozen=True)
class Change:
    student: str
    user: int
    form: dict[str, str]
    words: str
    points: float | None


def plan(canvas: Canvas, posting: Posting) -> list[Change]:
    """What a push would change. Nothing is written."""
    details = canvas.details()
    if details.grading_type in ("pass_fail", "not_graded"):
        raise InputError("Canvas would drop points for this assignment. Set it to show points.")
    factor = posting.factor(details.points_possible, "Canvas")
    deducts, rate = canvas.deducts_for_lateness(), posting.book.settings.late.rate
    theirs = {each.user_id: each for each in canvas.submissions()}
    ids = {
        user: [str(user), each.user.login_id or "", each.user.sis_user_id or ""]
        for user, each in theirs.items()
    }
    changes = []
    for user, grade in posting.pair(ids).items():
        each = theirs[user]
        if each.excused:
            if grade.status != "excused":
                posting.leave_out(grade, "excused in Canvas")
        elif grade.status == "excused":
            form = {"submission[excuse]": "true"}
            changes.append(Change(grade.student.id, user, form, "excused", None))
        elif _is_newer(each, grade):
            posting.leave_out(grade, "handed in since the work was fetched")
        else:
            # Lateness is charged once: here if we know the deadline, else by Canvas.
            waive = deducts and each.late and bool(rate and grade.deadline)
            changes.append(_change(each, grade, rounded(factor * (grade.total or 0)), waive))
    return [change for change in changes if change.form]


def _is_newer(submission: Submission, grade: Grade) -> bool:
    ours, theirs = grade.student.submitted_at, submission.submitted_at
    if theirs and ours and ours.tzinfo:
        return theirs - ours >= timedelta(minutes=1)  # a typed time has no seconds
    return bool(theirs) and grade.status == "missing"


def _change(submission: Submission, grade: Grade, points: float, waive: bool) -> Change:
    form, words = {}, []
    if shown(submission.entered) != shown(points):
        form["submission[posted_grade]"] = shown(points)
        words.append(f"{shown(submission.entered) or 'no grade'} → {shown(points)}")
    if waive:
        form["submission[late_policy_status]"] = "none"
        words.append("Canvas's late penalty off")
    text = comment(grade)
    comments = sorted(submission.submission_comments, key=lambda comment: comment.id)
    earlier = REFERENCE.findall(" ".join(each.comment for each in comments))
    if earlier[-1:] != [reference := fingerprint(text)[:8]]:
        form["comment[text_comment]"] = f"{text}\n[nbviva {reference}]"
        words.append("a comment")
    return Change(grade.student.id, submission.user_id, form, ", ".join(words), points)


def push(canvas: Canvas, change: Change) -> bool:
    """Whether Canvas holds the grade afterwards. It accepts some that it then drops."""
    stored = canvas.update(change.user, change.form)
    return (
        bool(stored.excused)
        if change.points is None
        else shown(stored.entered) == shown(change.points)
    )


def _iso(time: datetime | None) -> str:
    return time.isoformat() if time else ""
