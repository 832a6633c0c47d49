"""What waits for a person, kept in memory so that a page need not read the whole class."""

import hashlib
import threading
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from nbviva.gradebook.book import FILE, Gradebook
from nbviva.gradebook.decisions import Decision
from nbviva.gradebook.grade import Grade, GradeLine
from nbviva.results import Check

LEASE_SECONDS = 180  # for so long, an answer that was opened is not handed to the next marker


@dataclass
class Pile:
    """A check that a person marks, with the students who gave each distinct answer."""

    check: Check
    answers: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    unmarked: set[str] = field(default_factory=set)

    @property
    def order(self) -> list[str]:
        """By fingerprint, which is the same for every marker and tells nothing of the name."""
        return sorted(self.answers)

    @property
    def marked(self) -> int:
        return len(self.answers) - len(self.unmarked)


class Tray:
    def __init__(self, book: Gradebook) -> None:
        self.book = book
        self._lock = threading.RLock()
        self._grades: dict[str, Grade] = {}
        self._read_at = 0
        self._opened: dict[tuple[str, str], float] = {}

    def changed_at(self) -> int:
        return (self.book.folder / FILE).stat().st_mtime_ns

    def grades(self) -> list[Grade]:
        """Everyone's grade, with only the lines that need or needed a person."""
        with self._lock:
            if (changed_at := self.changed_at()) != self._read_at:
                self._grades = {g.student.id: _open_lines(g) for g in self.book.grades()}
                self._read_at = changed_at
            return list(self._grades.values())

    def piles(self) -> dict[str, Pile]:
        piles: dict[str, Pile] = {}
        for grade in self.grades():
            for line in filter(takes_a_mark, grade.lines):
                if line.check.id not in piles:
                    piles[line.check.id] = Pile(line.check)
                piles[line.check.id].answers[line.fingerprint].append(grade.student.id)
                if line.by is None:
                    piles[line.check.id].unmarked.add(line.fingerprint)
        place = {task: n for n, task in enumerate(self.book.settings.tasks)}
        return dict(sorted(piles.items(), key=lambda item: place.get(item[1].check.task, 0)))

    def decide(self, versions: Mapping[str, int], decision: Decision, by: str) -> None:
        """For all these students or for none, given the versions that the marker saw."""
        with self._lock:
            current = self.changed_at() == self._read_at
            self.book.decide_together(versions, decision, by=by)
            if current:
                self._read_at = self.changed_at()
                self._grades |= {
                    g.student.id: _open_lines(g) for g in self.book.grades_of([*versions])
                }

    def opened(self, pile: Pile, answer: str) -> None:
        self._opened[pile.check.id, answer] = time.monotonic()

    def next_answer(self, pile: Pile, after: str = "") -> str | None:
        """The next unmarked answer, if possible one that nobody else is looking at."""

        def turn(answer: str) -> tuple[bool, bool, str]:
            opened = self._opened.get((pile.check.id, answer), -LEASE_SECONDS)
            return time.monotonic() - opened < LEASE_SECONDS, answer <= after, answer

        return min(pile.unmarked, key=turn, default=None)


def takes_a_mark(line: GradeLine) -> bool:
    overridden = line.override and line.override.fingerprint == line.fingerprint
    return line.check.status == "needs-review" and not overridden


def alias(student: str) -> str:
    """Stands for the id in addresses and, while names are hidden, on the pages."""
    return hashlib.sha256(student.encode()).hexdigest()[:16]


def _open_lines(grade: Grade) -> Grade:
    lines = (
        line
        for line in grade.lines
        if takes_a_mark(line) or line.status in ("needs-review", "grader-error")
    )
    return replace(grade, lines=() if grade.status == "excused" else tuple(lines))
