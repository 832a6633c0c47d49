"""One notebook's viva: each task is checked when its section has run."""

import traceback
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Protocol

from msgspec.structs import replace

from nbviva.checks import Notebook
from nbviva.checks.outcomes import Raised, Suspected
from nbviva.checks.student import Exchange, Interview
from nbviva.course import code
from nbviva.course.cells import Cell
from nbviva.examiner import behaviour
from nbviva.examiner.causes import Causes
from nbviva.examiner.exam import Exam, Question
from nbviva.examiner.feedback import GRADER_ERROR, Feedback
from nbviva.examiner.suite import Suite
from nbviva.kernel.client import Shown
from nbviva.kernel.line import Line
from nbviva.kernel.run import Accident
from nbviva.kernel.stopped import StoppedError
from nbviva.results import Check, Match


class Candidate(Protocol):
    """A notebook that can be run and questioned, such as a `Run`."""

    cells: list[Cell]
    executed: list[int]
    shown: dict[int, Shown]

    @property
    def accidents(self) -> list[Accident]: ...
    def advance(self, target: int) -> None: ...
    def line(self) -> AbstractContextManager[Line]: ...


@dataclass
class Attempt:
    check: Check
    subject: str | None = None
    timed_out: bool = False
    early: bool = False  # it lacked something that a later cell may bring


@dataclass
class Viva:
    exam: Exam
    run: Candidate
    matches: dict[str, Match] = field(default_factory=dict)
    record: list[tuple[Question, deque[Exchange]]] | None = None  # if all is to be kept
    slow: set[str] = field(default_factory=set)
    log: list[str] = field(default_factory=list)
    repeatable: bool = True

    def hold(self, suite: Suite, questions: Sequence[Question]) -> list[Check]:
        cells = self.run.cells
        attempts: dict[str, Attempt] = {}
        for question in sorted(questions, key=lambda question: self.end_of(question.task)):
            self.run.advance(self.end_of(question.task))
            attempts[question.id] = self.put(suite, question)
        self.run.advance(len(cells))
        for question in questions:
            first = attempts[question.id]
            later = [c.source for c in cells[self.end_of(question.task) :] if c.kind == "code"]
            rebound = any(first.subject in code.names(source).binds for source in later)
            if first.check.status != "passed" and later and (rebound or not first.timed_out):
                second = self.put(suite, question, diagnose=first.early)
                # Where several tasks set the name, its last value is another task's.
                own = len({*self.exam.known_names.get(first.subject or "", ())}) <= 1
                if second.check.status == "passed" or (first.early and own and second.subject):
                    attempts[question.id] = second
        wrong = {a.subject for a in attempts.values() if a.check.status == "failed"}
        return [resting(q, attempts[q.id], wrong) for q in questions]

    def end_of(self, task: str) -> int:
        """How many cells have run when the task is first checked."""
        cells = self.run.cells
        section = [n for n, cell in enumerate(cells) if cell.task == task and cell.kind == "code"]
        return section[-1] + 1 if section else len(cells)

    @contextmanager
    def interview(self) -> Iterator[Interview]:
        with self.run.line() as line:
            interview = Interview(line, self.exam.settings.limits, self.matches, self.slow)
            yield interview
        self.repeatable &= not interview.stop or interview.stop.repeatable

    def notebook(self, task: str, interview: Interview) -> Notebook:
        ran = [self.run.cells[index] for index in self.run.executed]

        def cells_of(task: str) -> list[int] | None:
            if not any(cell.task == task and cell.kind == "code" for cell in self.run.cells):
                return None
            return [count for count, cell in enumerate(ran) if cell.task == task]

        def output_of(count: int) -> str:
            return self.run.shown.get(self.run.executed[count], Shown()).text

        return Notebook(interview, task, [cell.source for cell in ran], cells_of, output_of)

    def put(self, suite: Suite, question: Question, *, diagnose: bool = True) -> Attempt:
        if question.id in self.exam.broken:
            self.log.append(f"{question.where}: {self.exam.broken[question.id]}")
            return Attempt(question.verdict("grader-error", GRADER_ERROR))
        try:
            with self.interview() as interview:
                notebook = self.notebook(question.task, interview)
                if self.record is not None:
                    interview.recent = deque()
                    self.record.append((question, interview.recent))
                error = suite.run(question, notebook)
        except StoppedError as stop:
            self.repeatable &= stop.repeatable
            reason = f"This could not be checked: your code {stop}."
            return Attempt(question.verdict("blocked", reason))

        cells = [cell for cell in self.run.cells if cell.kind == "code"]
        causes = Causes(cells, self.run.accidents if error else [], self.exam.known_names)
        feedback = Feedback(self.exam, question, notebook, causes, self.log)
        status, message = feedback.on(error)
        timed_out = bool(interview.stop and not interview.stop.repeatable)
        mistake = error.mistake if isinstance(error, Suspected) else None
        if status == "failed" and diagnose and not timed_out:
            mistake = mistake or self.mistake_in(feedback.subject)
        if mistake:
            message = f"{message}\n{self.exam.explanations[mistake]}".strip()
        lacking = isinstance(error, Raised) and error.kind == "NameError"
        early = status in ("blocked", "needs-review") or lacking
        subject = feedback.subject or question.id
        # Both lie in cycles, and may hold large arrays.
        interview.forget()
        traceback.clear_frames(error.__traceback__ if error else None)
        return Attempt(
            question.verdict(status, message, mistake=mistake), subject, timed_out, early
        )

    def mistake_in(self, name: str | None) -> str | None:
        probes = self.exam.probes.get(name or "", [])
        if name and behaviour.exposed(probes):
            with suppress(StoppedError, AssertionError), self.interview() as interview:
                if callable(function := interview.get(name)):
                    return behaviour.mistake_like(function, probes)
        return None


def resting(question: Question, attempt: Attempt, wrong: set[str | None]) -> Check:
    """The check, saying so if it rests on something that was found wrong."""
    check = attempt.check
    causes = [f"`{name}`" for name in question.rests_on if name in wrong - {attempt.subject}]
    if check.status != "failed" or not causes:
        return check
    note = f"This rests on {' and '.join(causes)}, which failed a check too. Put that right first."
    return replace(check, message=f"{check.message}\n{note}")
