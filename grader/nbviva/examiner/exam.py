"""An assignment made ready for grading: all that an examiner needs, worked out once."""

from typing import Any

from msgspec import Struct

from nbviva.course.assignment import Settings
from nbviva.course.cells import Cell
from nbviva.results import Check, Result, Status


class Question(Struct, frozen=True):
    """A check before it is put, or a written question."""

    id: str
    task: str
    title: str
    points: float
    hidden: bool = False
    written: bool = False
    about: str | None = None
    rests_on: tuple[str, ...] = ()
    where: str = ""  # its file and line, for the author

    def verdict(self, status: Status, message: str = "", **more: Any) -> Check:
        return Check(
            id=self.id,
            task=self.task,
            title=self.title,
            status=status,
            points={"passed": self.points, "grader-error": None}.get(status, 0),
            max_points=self.points,
            message=message,
            hidden=self.hidden,
            **more,
        )


class Probe(Struct, frozen=True):
    """A call, and digests of what the solution and each known mistake answer to it."""

    call: bytes
    hidden: bool  # a hidden check makes this call, and no public one
    right: str
    mistakes: dict[str, str]


class Exam(Struct, frozen=True, kw_only=True):
    key: str  # changes with everything that can change a mark
    name: str
    folder: str  # holds checks/
    data: str
    secrets: tuple[str, ...]  # folders that no kernel may read
    settings: Settings  # with the parameters and limits in force
    template: tuple[Cell, ...]
    preload: tuple[str, ...]  # the modules that the solution imports
    known_names: dict[str, list[str | None]]  # those that the solution binds, and in which tasks
    explanations: dict[str, str]  # of the known mistakes
    questions: tuple[Question, ...] = ()
    examples: dict[str, list[bytes]] = {}
    probes: dict[str, list[Probe]] = {}  # by function
    forms: dict[str, frozenset[str]] = {}  # the kinds of value that the solution gives, by name
    broken: dict[str, str] = {}  # the checks that the solution does not pass, and why

    @property
    def places(self) -> dict[str, str]:
        """Each check's file and line. A written question has none."""
        return {question.id: question.where for question in self.questions}

    def unpassed(self, result: Result) -> list[Check]:
        """The checks that a right notebook would have passed."""
        places = self.places
        return [c for c in result.checks if c.status != "passed" and places[c.id]]

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(
            f"{self.places[id]}: the solution does not pass this check here, so it is a "
            f"grader-error for everyone. {why}"
            for id, why in self.broken.items()
        )

    def unexamined(self, student: str, status: Status, problem: str, log: str = "") -> Result:
        checks = tuple(question.verdict(status, problem) for question in self.questions)
        sure = status != "grader-error"
        return Result(student=student, checks=checks, problem=problem, log=log, repeatable=sure)
