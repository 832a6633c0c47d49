"""One class's results for one assignment, and every decision that people made about them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

import msgspec
import sqlalchemy as sa
from msgspec.structs import replace

from nbviva.course.assignment import Assignment, Settings
from nbviva.errors import InputError
from nbviva.gradebook.database import Database, facts, history, results, students
from nbviva.gradebook.decisions import (
    Decision,
    Due,
    Entry,
    MatchVerdict,
    RubricItem,
)
from nbviva.gradebook.grade import Grade, Policy, derive
from nbviva.gradebook.verdicts import Verdicts, condense
from nbviva.gradebook.vetting import Conflict, vet
from nbviva.intake.student import Student
from nbviva.intake.times import read_due
from nbviva.results import Match, Result

FILE = "gradebook.sqlite"
PAGE = 100  # students read at a time, so that memory does not grow with the class


class Gradebook:
    """Safe to share between threads and processes: each method is one transaction."""

    def __init__(self, folder: Path, assignment: Assignment | None = None) -> None:
        """Open the gradebook in `folder`. Given its assignment, make it or update its settings."""
        if assignment:
            folder.mkdir(parents=True, exist_ok=True)
        elif not (folder / FILE).is_file():
            raise InputError(f"{folder} has no gradebook. Name the folder that `grade` wrote to.")
        self.folder = folder
        self._db = Database(folder / FILE)
        if assignment:
            if (other := self.fact("name")) not in ("", assignment.name):
                raise InputError(f"{folder} holds the grades of {other}. Choose another --out.")
            settings = _json(assignment.settings)
            self.note(name=assignment.name, folder=str(assignment.folder), settings=settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.engine.dispose()

    def fact(self, name: str) -> str:
        with self._db.reading() as db:
            return str(db.scalar(sa.select(facts.c.value).where(facts.c.name == name)) or "")

    def note(self, **values: str) -> None:
        with self._db.writing() as db:
            db.execute(_put(facts), [{"name": n, "value": v} for n, v in values.items()])

    @property
    def name(self) -> str:
        return self.fact("name")

    @property
    def settings(self) -> Settings:
        return msgspec.json.decode(self.fact("settings"), type=Settings)

    @property
    def assignment(self) -> Assignment:
        """As it was when last graded."""
        return Assignment(Path(self.fact("folder")), self.settings)

    @property
    def due(self) -> datetime | None:
        dues = [e.decision for e in self.history(None) if isinstance(e.decision, Due)]
        return read_due(dues[-1].text) if dues else None

    def students(self) -> list[Student]:
        with self._db.reading() as db:
            records = db.scalars(sa.select(students.c.record).order_by(students.c.id))
            return [msgspec.json.decode(record, type=Student) for record in records]

    def enrol(self, everyone: Iterable[Student], renamed: Mapping[str, str] = {}) -> None:
        """Make this the class. Whoever is left out keeps their history, in case they return."""
        rows = [{"id": student.id, "record": _json(student)} for student in everyone]
        with self._db.writing() as db:
            for old, new in renamed.items():
                db.execute(history.update().where(history.c.student == old).values(student=new))
                move = results.update().prefix_with("OR REPLACE").values(student=new)
                db.execute(move.where(results.c.student == old))
            db.execute(students.delete())
            if rows:
                db.execute(students.insert(), rows)

    def record(self, result: Result, *, exam: str = "", key: str = "", helpers: str = "") -> None:
        """Keep `result` in place of the student's last. See `keys` and `condense` for the rest."""
        row = {
            "student": result.student,
            "exam": exam,
            "key": key if result.repeatable else None,
            "verdicts": _json(condense(result, helpers)),
            "whole": msgspec.msgpack.encode(result),
        }
        with self._db.writing() as db:
            db.execute(_put(results), row)

    def keys(self) -> dict[str, str | None]:
        """For each student, the key under which their result may be reused."""
        with self._db.reading() as db:
            return dict(db.execute(sa.select(results.c.student, results.c.key)).all())

    def result(self, student: str) -> Result:
        """The grader's whole result, with cells, answers and log."""
        with self._db.reading() as db:
            whole = db.scalar(sa.select(results.c.whole).where(results.c.student == student))
        if whole is None:
            return Result(student=student, checks=())
        return replace(msgspec.msgpack.decode(whole, type=Result), student=student)

    def grades(self) -> Iterator[Grade]:
        """Everyone's grade, in the order of their ids."""
        with self._db.reading() as db:
            ids = db.scalars(sa.select(students.c.id).order_by(students.c.id)).all()
        return self.grades_of(ids)

    def grade(self, student: str) -> Grade:
        for grade in self.grades_of([student]):
            return grade
        raise self._no_such(student)

    def grades_of(self, ids: Sequence[str]) -> Iterator[Grade]:
        policy = Policy(self.settings, self.due, {item.id: item for item in self.rubric()})
        present_exam = self.fact("exam")
        ungraded = _json(condense(Result(student="", checks=()), ""))
        query = (
            sa.select(students.c.record, results.c.exam, results.c.verdicts)
            .outerjoin(results, results.c.student == students.c.id)
            .order_by(students.c.id)
        )
        for start in range(0, len(ids), PAGE):
            page = ids[start : start + PAGE]
            decided: dict[str | None, dict[str, Entry]] = defaultdict(dict)
            with self._db.reading() as db:
                rows = db.execute(query.where(students.c.id.in_(page))).all()
                for entry in _entries(db, history.c.student.in_(page)):
                    decided[entry.student][entry.decision.subject] = entry
            for record, exam, stored in rows:
                person = msgspec.json.decode(record, type=Student)
                verdicts = msgspec.json.decode(stored or ungraded, type=Verdicts)
                yield derive(person, verdicts, exam != present_exam, decided[person.id], policy)

    def history(self, student: str | None) -> list[Entry]:
        """Every decision about a student, or with None about the whole class, oldest first."""
        with self._db.reading() as db:
            return _entries(db, history.c.student == student)

    def rubric(self, check: str | None = None) -> list[RubricItem]:
        decisions = (entry.decision for entry in self.history(None))
        items = {item.id: item for item in decisions if isinstance(item, RubricItem)}
        return [i for i in items.values() if not i.retired and check in (None, i.check)]

    def accepted_matches(self) -> dict[str, tuple[Match, ...]]:
        """By student. Of two accepted for one name, the later holds."""
        with self._db.reading() as db:
            entries = _entries(db, history.c.subject.startswith("MatchVerdict"))
        accepted: dict[str, dict[str, Match]] = defaultdict(dict)
        for entry in entries:
            if entry.student and isinstance(verdict := entry.decision, MatchVerdict):
                theirs, match = accepted[entry.student], replace(verdict.match, text="")
                if verdict.accepted:
                    theirs[match.name] = match
                elif theirs.get(match.name) == match:
                    del theirs[match.name]
        return {student: tuple(theirs.values()) for student, theirs in accepted.items()}

    def decide(
        self, student: str | None, decision: Decision, *, by: str, version: int | None = None
    ) -> int:
        """Add a decision to the history, and return its version.

        `version` is that of the last entry on the subject which the author saw, 0 for none.
        If there is a later one, nothing is written and `Conflict` carries it.
        """
        return self.decide_together({student: version}, decision, by=by)

    def decide_together(
        self, versions: Mapping[Any, int | None], decision: Decision, *, by: str
    ) -> int:
        """`decide` for each student in `versions`: for all of them, or for none."""
        ids = [student for student in versions if student is not None]
        grades = {grade.student.id: grade for grade in self.grades_of(ids)}
        if unknown := set(ids) - set(grades):
            raise self._no_such(unknown.pop())
        vetted = {student: vet(decision, grades.get(student)) for student in versions}
        regrade = []
        if isinstance(decision, MatchVerdict):
            accepted, match = self.accepted_matches(), replace(decision.match, text="")
            regrade = [id for id in ids if decision.accepted or match in accepted.get(id, ())]
        at, subject, latest = datetime.now(UTC).isoformat(timespec="seconds"), decision.subject, 0
        with self._db.writing() as db:
            for student, version in versions.items():
                same = (history.c.student == student) & (history.c.subject == subject)
                past = [] if version is None else _entries(db, same)
                if past and past[-1].version != version:
                    raise Conflict(f"{past[-1].by} has changed this in the meantime.", past[-1])
                row = {"at": at, "by": by, "student": student, "subject": subject}
                row["decision"] = _json(vetted[student])
                latest = db.execute(history.insert(), row).lastrowid
            outdate = results.update().values(exam=None, key=None)
            db.execute(outdate.where(results.c.student.in_(regrade)))
        return latest

    def _no_such(self, student: str) -> InputError:
        return InputError(f'{self.folder} has no student "{student}". See grades.csv for the ids.')


def _entries(db: sa.Connection, condition: sa.ColumnElement[bool]) -> list[Entry]:
    decode = msgspec.json.Decoder(Decision).decode
    rows = db.execute(sa.select(history).where(condition).order_by(history.c.version))
    return [
        Entry(version, datetime.fromisoformat(at), by, student, decode(decision))
        for version, at, by, student, _, decision in rows
    ]


def _put(table: sa.Table) -> sa.Insert:
    return table.insert().prefix_with("OR REPLACE")


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
