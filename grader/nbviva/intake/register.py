"""Gives each bundle of files to a student. What fits nobody, or several, is said."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec.structs import replace

from nbviva.course.assignment import Assignment
from nbviva.errors import InputError
from nbviva.intake.choose import Ambiguous, read_work
from nbviva.intake.layout import Bundle
from nbviva.intake.student import Student, folded
from nbviva.intake.submission import Work


@dataclass
class Submission:
    student: Student
    bundles: list[Bundle] = field(default_factory=list)

    def read(self, assignment: Assignment) -> Work:
        """The work, or its `problem`. Raises Ambiguous where a person must choose."""
        id, works, problems = self.student.id, {}, []
        for bundle in self.bundles:
            try:
                work = read_work(bundle.id, bundle.files, assignment)
                works[frozenset(work.files.values())] = replace(work, student=id)
            except Ambiguous:
                raise
            except InputError as error:
                problems.append(str(error))
        if len(works) > 1:
            labels = " and ".join(f"`{bundle.label}`" for bundle in self.bundles)
            raise Ambiguous(f"{labels} differ, and either could be the work to grade.")
        for work in works.values():
            return replace(work, notes=(*work.notes, *problems))
        return Work(id, "", {}, problem=" ".join(problems))


def works(submissions: Iterable[Submission], assignment: Assignment) -> Iterator[Work]:
    """All that could be run, read one at a time."""
    for submission in submissions:
        with suppress(Ambiguous):
            if not (work := submission.read(assignment)).problem:
                yield work


class Directory:
    """Finds students by id, then regardless of case, then by their other ids."""

    def __init__(self, students: Iterable[Student]) -> None:
        self.exact = {student.id: student for student in students}
        self.ids, self.aliases, self.names = (defaultdict[str, list[Student]](list) for _ in "123")
        for student in self.exact.values():
            self.ids[folded(student.id)].append(student)
            self.names[folded(student.name.replace("_", " "))].append(student)
            for alias in set(map(folded, student.aliases)):
                self.aliases[alias].append(student)

    def find(self, id: str) -> list[Student]:
        if id in self.exact:
            return [self.exact[id]]
        return self.ids.get(folded(id)) or self.aliases.get(folded(id), [])


def register(
    bundles: Sequence[Bundle], roster: Sequence[Student], assignment: Assignment, source: str
) -> tuple[list[Submission], list[str]]:
    """Everyone who handed something in, and what the instructor should know."""
    directory = Directory(roster)
    # A cloned repository is called hw1-jdoe, and a file often jdoe_hw1.
    title = re.compile("[-_ ]".join(map(re.escape, re.split("[-_ ]", folded(assignment.name)))))
    submissions: dict[str, Submission] = {}
    notices = []
    for bundle in bundles:
        bare = title.sub("", folded(bundle.id)).strip("-_ ")
        found = directory.find(bundle.id) or directory.find(bare)
        if bundle.moodle_folder and not found:  # its number is on no roster but Moodle's own
            found = directory.names.get(folded(bundle.name), [])
        if len(found) == 1:
            student = found[0]
        elif bundle.paperwork:
            notices.append(f"Ignored `{bundle.label}`, which is no submission.")
            continue
        else:
            student = Student(id=bundle.id, unknown=bool(roster))
            if found:
                whose = " or ".join(other.id for other in found)
                notices.append(f"`{bundle.label}` could be {whose}. Name it by the exact id.")
            elif roster:
                notices.append(f"`{bundle.label}` is not on the roster. Graded as {bundle.id}.")
        submission = submissions.setdefault(student.id, Submission(student))
        submission.bundles.append(bundle)
        submission.student = replace(
            submission.student,
            name=student.name or bundle.name,
            source=source,
            flagged_late=submission.student.flagged_late or bundle.late,
            moodle_folder=bundle.moodle_folder,
        )
    return list(submissions.values()), notices
