"""Who is in the class after this run, given who was in it before."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from nbviva.errors import some
from nbviva.gradebook.book import Gradebook
from nbviva.intake.register import Directory, Submission
from nbviva.intake.roster import read_roster
from nbviva.intake.student import Student


def current_roster(book: Gradebook, path: Path | None) -> list[Student]:
    """The roster at `path`, else the last one: read again, or as it was if the file is gone."""
    if path is None and (last := Path(book.fact("roster_file"))).is_file():
        path = last
    if path is None:
        return msgspec.json.decode(book.fact("roster") or "[]", type=list[Student])
    roster = read_roster(path)
    book.note(roster_file=str(path.resolve()), roster=msgspec.json.encode(roster).decode())
    return roster


def enrol(
    book: Gradebook, submissions: Sequence[Submission], roster: Sequence[Student], source: str
) -> tuple[list[Student], list[str]]:
    """Update the class. Returns those who handed in nothing, and what the instructor should know.

    Work that came from another folder or zip stays, so that one late notebook can be added.
    """
    everyone = {student.id: student for student in roster}
    everyone |= {submission.student.id: submission.student for submission in submissions}
    today = Directory(everyone.values())
    by_file_name = {bundle.id: each.student for each in submissions for bundle in each.bundles}
    earlier = {student.id: student for student in book.students() if student.source}
    renamed, kept, gone = {}, [], []
    for old in earlier.values():
        # A new roster may know the same person by another id, and their marks must follow.
        same = [s for id in (old.id, *old.aliases) for s in today.find(id)]
        same += [by_file_name[old.id]] if old.id in by_file_name else []
        new = next((s for s in same if s.id == old.id or s.id not in earlier), None)
        if new and new.id != old.id:
            renamed[old.id] = new.id
        if old.source == source:
            gone += [] if new and new.source else [old.id]
            continue
        new = new or replace(old, unknown=bool(roster), source=None)
        kept += [] if new.source else [new.id]
        everyone[new.id] = replace(
            new,
            name=new.name or old.name,
            source=new.source or old.source,
            flagged_late=old.flagged_late if new.flagged_late is None else new.flagged_late,
            moodle_folder=new.moodle_folder or old.moodle_folder,
        )
    book.enrol(everyone.values(), renamed)
    notices = [f"No longer among the submissions: {some(gone)}."] if gone else []
    notices += [f"Kept from other submissions, not graded again: {some(kept)}."] if kept else []
    return [student for student in everyone.values() if not student.source], notices


def timing_notices(book: Gradebook) -> list[str]:
    """What was assumed about lateness."""
    students, due = [student for student in book.students() if student.source], book.due
    if due is None:
        timed = any(student.submitted_at and not student.due_at for student in students)
        return ["No due time is set, so nobody counts as late. Give --due."] if timed else []
    notices = []
    if any(student.submitted_at and not student.submitted_at.tzinfo for student in students):
        notices.append(f"Times without a zone are read in that of the due time, {due.tzinfo}.")
    untimed = [s.id for s in students if not s.submitted_at and s.flagged_late is None]
    if untimed:
        notices.append(f"The roster has no time, so on time unless corrected: {some(untimed)}.")
    return notices
