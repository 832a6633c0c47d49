"""Grades what has changed, and records each result as it arrives, so a killed run can resume."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from nbviva.course.assignment import Assignment
from nbviva.examiner.exam import Exam
from nbviva.examiner.pool import Job
from nbviva.gradebook.book import Gradebook
from nbviva.gradebook.verdicts import fingerprint
from nbviva.intake.choose import IGNORED, Ambiguous
from nbviva.intake.register import Submission
from nbviva.intake.student import Student
from nbviva.results import Result, Status


@dataclass
class Batch:
    book: Gradebook
    assignment: Assignment
    exam: Exam
    reuse: bool
    advance: Callable[[], object]  # called once for each submission
    examined: int = 0
    reused: int = 0
    notices: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._stored = self.book.keys() if self.reuse else {}
        self._running: dict[str, tuple[str, str]] = {}

    def run(
        self,
        submissions: Sequence[Submission],
        absent: Sequence[Student],
        examine: Callable[[Iterable[Job]], Iterator[Result]],
    ) -> None:
        self.book.note(exam=self.exam.key)
        for student in absent:
            self._settle(student.id, "blocked", "Nothing was handed in.")
        jobs = self._jobs(submissions)
        if first := next(jobs, None):  # with nothing to run, no worker starts
            for result in examine(chain([first], jobs)):
                key, helpers = self._running.pop(result.student)
                self.book.record(result, exam=self.exam.key, key=key, helpers=helpers)
                self.examined += 1
                self.advance()

    def _jobs(self, submissions: Sequence[Submission]) -> Iterator[Job]:
        accepted = self.book.accepted_matches()
        for submission in submissions:
            student = submission.student.id
            matches = accepted.get(student, ())
            try:
                work = submission.read(self.assignment)
            except Ambiguous as doubt:
                self._settle(student, "needs-review", str(doubt))
            else:
                self.notices += [f"{student}: {note}" for note in work.notes if IGNORED in note]
                key = fingerprint(self.exam.key, work, matches)
                if work.problem:
                    self._settle(student, "blocked", work.problem)
                elif self._stored.get(student) == key:
                    self.reused += 1
                else:
                    helpers = {c for name, c in work.files.items() if name != work.notebook}
                    self._running[student] = key, fingerprint(*sorted(helpers))
                    yield Job(work, matches)
                    continue
            self.advance()

    def _settle(self, student: str, status: Status, problem: str) -> None:
        """Record a result for which nothing has to run."""
        key = fingerprint(self.exam.key, status, problem)
        if self._stored.get(student) != key:
            result = self.exam.unexamined(student, status, problem)
            self.book.record(result, exam=self.exam.key, key=key)
